//! One request, as a handler sees it.

use std::{net::IpAddr, ops::Deref, sync::Arc};

use anyhow::{Context, Result};
use axum::{
    body::Bytes,
    extract::{FromRequestParts, Path},
    http::{HeaderValue, StatusCode, request::Parts},
    response::{Html, IntoResponse, Response},
};
use galaxy_app::frame::{CampaignFrame, Frame, Page, Paging, render};
use galaxy_engine::kit::{Moment, fields::Form};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FieldName, FormState, Key, field},
    routes::to,
};
use galaxy_store::{Db, Window, accounts::User, api::Grant, tokens};
use jiff::tz::TimeZone;

use super::{WebError, assets, session_cookie};
use crate::http::server::Server;

pub struct RequestData {
    pub site: Arc<Server>,
    pub now: Moment,
    pub address: Option<IpAddr>,
    /// Scheme and host, for links that leave the site.
    pub origin: String,
    /// The cookie. A guest gets one with their first form, and a new one on signing in.
    pub token: String,
    /// Set when the site is reading its own pages of this campaign, to export them. No request from outside can set
    /// it.
    pub exporting: Option<crate::http::Exporting>,
    pub(crate) token_is_new: bool,
    pub user_agent: Option<HeaderValue>,
    pub user: Option<User>,
    /// Notices in their inbox.
    pub(crate) unread: i64,
    /// What an API token allows.
    pub grant: Option<Grant>,
    pub(crate) path: String,
    pub(crate) query: Form,
    pub(crate) form: Form,
    pub(crate) file: Option<Bytes>,
    pub(crate) room: Option<tokio::sync::SemaphorePermit<'static>>,
    /// The browser reached the site by HTTPS.
    pub(crate) is_secure: bool,
}

#[derive(Clone)]
pub struct RequestContext {
    data: Arc<RequestData>,
    params: Form,
}

impl Deref for RequestContext {
    type Target = RequestData;

    fn deref(&self) -> &RequestData {
        &self.data
    }
}

impl<S: Send + Sync> FromRequestParts<S> for RequestContext {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, WebError> {
        let request = parts.extensions.get::<Self>().cloned().context("a route is outside the guard")?;
        let Path(params) = Path::from_request_parts(parts, state).await.or(Err(WebError::NotFound))?;
        Ok(Self { params, ..request })
    }
}

impl RequestContext {
    pub(crate) fn new(data: RequestData) -> Self {
        Self { data: Arc::new(data), params: Form::new() }
    }

    pub async fn db(&self) -> Result<Db> {
        self.site.store.connect().await
    }

    pub fn user(&self) -> Result<&User, WebError> {
        self.data.user.as_ref().ok_or(WebError::MustSignIn)
    }

    pub fn path(&self) -> &str {
        &self.data.path
    }

    /// A part of the path, by its name in the route.
    pub fn param(&self, name: &str) -> &str {
        self.params.get(name).map_or("", String::as_str)
    }

    pub fn query(&self, name: &str) -> Option<&str> {
        self.data.query.get(name).map(String::as_str)
    }

    pub fn whole_query(&self) -> &Form {
        &self.data.query
    }

    pub fn field(&self, name: impl Key) -> &str {
        self.data.form.get(name.key()).map_or("", String::as_str)
    }

    pub fn action(&self) -> Action {
        Action::from_key(self.field(field::DO)).unwrap_or(Action::Submit)
    }

    /// The file that came with the form.
    pub fn file(&self) -> Option<Bytes> {
        self.data.file.clone()
    }

    pub fn form(&self) -> FormState {
        FormState { values: self.data.form.clone(), errors: Vec::new() }
    }

    /// The same for a form that is sent again from the same page. None for one that carries no mark of its page.
    pub(crate) fn repeat_key(&self) -> Option<String> {
        let sent = || format!("{} {:?} {:?}", self.path(), self.whole_query(), self.data.form);
        tokens::is_well_formed(self.field(field::ONCE)).then(|| tokens::digest("repeat", &sent()))
    }

    pub(crate) fn csrf(&self) -> String {
        tokens::digest("csrf", &self.token)
    }

    /// The writing in a form, which must not be lost with it.
    pub(crate) fn typed(&self) -> Vec<(String, String)> {
        let fields = field::WRITING.iter().map(|&(key, label)| (label.to_owned(), self.field(key).to_owned()));
        // The form that joins a game also has the game's own fields.
        let games = self.site.store.catalog.games().iter().filter(|_| self.form.contains_key(field::LORE.name()));
        let mut entry: Vec<_> = games.flat_map(|game| &game.forms.entry).collect();
        entry.sort_by_key(|each| each.key);
        entry.dedup_by_key(|each| each.key);
        let entry =
            entry.into_iter().map(|each| (each.label.to_owned(), self.field(FieldName::listed(each.key)).to_owned()));
        fields.chain(entry).filter(|(_, text)| !text.is_empty()).collect()
    }

    /// The page that this request's form stands on. A few forms post to an address of their own.
    pub(crate) fn form_address(&self) -> String {
        let path = self.path();
        let in_campaign = [
            (to::TURN_ANSWER, to::TURN.link()),
            (to::TURN_END_DAY, to::TURN.link()),
            (to::TURN_DECLARE, to::TURN_DIPLOMACY.link()),
            (to::TURN_MESSAGES, to::TURN_DIPLOMACY.link()),
            (to::SETTINGS_HANDICAP, to::SETTINGS.link()),
            (to::SETTINGS_EXPEL, to::SETTINGS.link()),
            (to::LEAVE, to::FRONT.link()),
        ];
        let on_site = [(to::ACCOUNT_ZONE, to::ACCOUNT), (to::ACCOUNT_PASSWORD, to::ACCOUNT), (to::SIGN_OUT, to::HOME)];
        let page = match super::campaign_in(path) {
            Some(slug) => in_campaign.into_iter().find(|(form, _)| form.is(path)).map(|(_, page)| page.of(slug)),
            None => on_site.into_iter().find(|(form, _)| form.href() == path).map(|(_, page)| page.link()),
        };
        page.map_or_else(|| if path.starts_with("//") { "/" } else { path }.to_owned(), |page| page.href())
    }

    pub fn pages(&self, size: i64) -> Pages {
        Pages { page: self.query("page").and_then(|page| page.parse().ok()).unwrap_or(1).clamp(1, 1_000_000), size }
    }

    pub fn page(&self, page: impl FnOnce() -> Page) -> Response {
        self.framed(None, TimeZone::UTC, true, page)
    }

    /// A page with a form, which was refused unless `is_valid`.
    pub fn form_page(&self, is_valid: bool, page: impl FnOnce() -> Page) -> Response {
        self.framed(None, TimeZone::UTC, is_valid, page)
    }

    pub fn frame(&self, campaign: Option<CampaignFrame>, zone: TimeZone) -> Frame {
        let (user, settings) = (self.data.user.as_ref(), self.site.settings());
        let chosen = user.and_then(|user| TimeZone::get(user.zone.as_deref()?).ok());
        Frame {
            user: user.map(|user| user.name.clone()),
            unread: self.unread,
            is_owner: user.is_some_and(|user| user.is_owner),
            may_create: user.is_some_and(User::can_create),
            is_suspended: user.is_some_and(|user| user.is_suspended),
            site_name: settings.name().to_owned(),
            registration: settings.chosen.registration,
            has_front_campaign: settings.front.is_some(),
            has_mail: self.site.mailer().is_some(),
            csrf: self.csrf(),
            once: if self.exporting.is_some() { String::new() } else { tokens::random() },
            origin: self.origin.clone(),
            path: self.path().to_owned(),
            is_export: self.exporting.is_some(),
            campaign,
            zone_is_chosen: chosen.is_some(),
            zone: chosen.unwrap_or(zone),
            confirmation: self.query("done").and_then(Done::from_key).map(Done::text),
            asset_version: assets::version(),
        }
    }

    pub fn framed(
        &self,
        campaign: Option<CampaignFrame>,
        zone: TimeZone,
        is_valid: bool,
        page: impl FnOnce() -> Page,
    ) -> Response {
        let (frame, csrf) = (self.frame(campaign, zone), self.csrf());
        let html = render(frame, page);
        // A reader who is shown no form gets no cookie.
        let cookie = (self.token_is_new && html.contains(&csrf)).then(|| session_cookie(self, &self.token));
        (if is_valid { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY }, cookie, Html(html)).into_response()
    }
}

/// The page of a long list that a visitor asked for.
#[derive(Clone, Copy)]
pub struct Pages {
    page: u32,
    size: i64,
}

impl Pages {
    /// One row more than fits, to learn whether there is a next page.
    pub fn window(self) -> Window {
        Window { limit: self.size + 1, offset: i64::from(self.page - 1) * self.size }
    }

    /// From a whole list.
    pub fn of<T>(self, rows: Vec<T>) -> (Vec<T>, Paging) {
        let [offset, limit] =
            [self.window().offset, self.window().limit].map(|number| usize::try_from(number).unwrap_or(0));
        self.cut(rows.into_iter().skip(offset).take(limit).collect())
    }

    pub fn cut<T>(self, mut rows: Vec<T>) -> (Vec<T>, Paging) {
        let has_more = i64::try_from(rows.len()).is_ok_and(|rows| rows > self.size);
        rows.truncate(rows.len() - usize::from(has_more));
        (rows, Paging { page: self.page, has_more })
    }
}
