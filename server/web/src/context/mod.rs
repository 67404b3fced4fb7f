//! A request within a campaign: who asks, and what they may do and know there.

pub mod game;
pub mod permissions;
pub mod player_nav;

use std::{collections::BTreeSet, sync::Arc};

use anyhow::Result;
use axum::{extract::FromRequestParts, http::request::Parts, response::Response};
use galaxy_app::{
    campaigns::{Standing, poll::Ballot},
    frame::{CampaignFrame, Html, Page, render_part, render_parts},
    news::Headline,
};
use galaxy_model::{
    confirmations::Done,
    ids::EntrantId,
    limits::MAX_PAGES_IN_MENUS,
    routes::{CampaignLink, to},
};
use galaxy_site::play::CampaignTx;
use galaxy_store::{
    Db,
    campaigns::{Campaign, Stage},
    people::{Entrant, Role},
    polls::Poll,
    posts::{Post, Stub},
};

use crate::{
    context::permissions::can,
    http::{RequestContext, WebError},
};

pub const OVERTAKEN: &str = "That can no longer be done: things have changed since the page was loaded.";

/// A visit to a campaign that the visitor may read. A private one does not exist for anyone else.
pub struct CampaignContext {
    pub request: RequestContext,
    pub campaign: Campaign,
    pub roles: BTreeSet<Role>,
    pub entrants: Vec<Entrant>,
    /// For the menus.
    standing_pages: Vec<Stub>,
    /// Their name.
    pub game_master: Option<String>,
}

impl<S: Send + Sync> FromRequestParts<S> for CampaignContext {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, WebError> {
        let request = RequestContext::from_request_parts(parts, state).await?;
        let mut db = request.db().await?;
        let campaign = db.campaign(request.param("slug")).await?.ok_or(WebError::NotFound)?;
        if request.grant.as_ref().is_some_and(|grant| grant.campaign.is_some_and(|only| only != campaign.id)) {
            return Err(WebError::NotFound);
        }
        let roles = match request.user() {
            Ok(user) => db.roles(campaign.id, user.id).await?,
            Err(_) => BTreeSet::new(),
        };
        if !campaign.is_public
            && roles.is_empty()
            && request.exporting.as_ref().is_none_or(|export| export.campaign != campaign.id)
        {
            return Err(WebError::NotFound);
        }
        if campaign.is_archived && !parts.method.is_safe() && !to::SETTINGS_END.is(request.path()) {
            return Err(WebError::Forbidden("This campaign is archived, so nothing in it can be changed."));
        }
        let entrants = db.entrants(campaign.id).await?;
        // A program is shown no menus.
        let (standing_pages, game_master) = match request.path().starts_with("/api/") {
            true => (Vec::new(), None),
            false => (db.standing_pages(campaign.id, MAX_PAGES_IN_MENUS).await?, db.game_master_name(&campaign).await?),
        };
        Ok(Self { request, campaign, roles, entrants, standing_pages, game_master })
    }
}

impl CampaignContext {
    pub fn is(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// The visitor's own.
    pub fn entrant(&self) -> Option<&Entrant> {
        let user = self.request.user().ok()?;
        self.entrants.iter().find(|entrant| entrant.user_id == user.id)
    }

    /// A stand-in is playing the visitor's seat.
    pub fn is_away(&self) -> bool {
        let user = self.request.user().ok().map(|user| user.id);
        self.entrants.iter().any(|entrant| entrant.absence.is_some_and(|(away, _)| Some(away) == user))
    }

    pub async fn begin(&self) -> Result<CampaignTx> {
        galaxy_site::play::begin(&self.request.site, self.campaign.id).await
    }

    pub fn href(&self, link: impl Into<CampaignLink>) -> String {
        link.into().of(&self.campaign.slug).href()
    }

    /// After a form.
    pub fn redirect(&self, link: impl Into<CampaignLink>) -> Response {
        crate::http::redirect(link.into().of(&self.campaign.slug))
    }

    /// After a form whose work `tx` has found done already, which may not be on disk yet.
    pub async fn repeated(&self, tx: CampaignTx, link: impl Into<CampaignLink>) -> Result<Response, WebError> {
        tx.commit().await?;
        Ok(self.redirect(link.into().done(Done::Repeat)))
    }

    /// With the site's origin, for links that leave it.
    pub fn url(&self, link: impl Into<CampaignLink>) -> String {
        format!("{}{}", self.request.origin, self.href(link))
    }

    pub fn standing(&self) -> Result<Standing> {
        standing(&self.campaign, &self.entrants)
    }

    pub fn page(&self, page: impl FnOnce() -> Page) -> Response {
        self.form_page(true, page)
    }

    pub fn form_page(&self, is_valid: bool, page: impl FnOnce() -> Page) -> Response {
        self.request.framed(Some(self.frame()), self.campaign.calendar.zone.clone(), is_valid, page)
    }

    /// Part of a page, by itself.
    pub fn fragment(&self, part: impl FnOnce() -> Html) -> String {
        render_part(self.request.frame(Some(self.frame()), self.campaign.calendar.zone.clone()), part)
    }

    /// Several, each with its title.
    pub fn fragments(&self, parts: impl FnOnce() -> Vec<(String, Html)>) -> Vec<(String, String)> {
        render_parts(self.request.frame(Some(self.frame()), self.campaign.calendar.zone.clone()), parts)
    }

    fn frame(&self) -> CampaignFrame {
        let campaign = &self.campaign;
        let has_empire = self.entrant().is_some_and(|entrant| entrant.is_accepted);
        CampaignFrame {
            slug: campaign.slug.clone(),
            title: campaign.title.clone(),
            tagline: campaign.tagline.clone(),
            paper: campaign.paper.clone(),
            emblems: self.empires().map(|entrant| campaign.paper.emblems.get(&entrant.id).cloned()).collect(),
            is_staff_only: !self.roles.is_empty() && !self.is(Role::Player),
            is_public: campaign.is_public,
            game: Arc::clone(&campaign.game),
            is_archived: campaign.is_archived,
            is_member: !self.roles.is_empty(),
            has_empire,
            can_referee: self.referee().is_ok(),
            game_master: self.game_master.clone(),
            has_open_orders: campaign.game.has_phases()
                && campaign.game_masters.current.is_none()
                && !self.is_unattended(),
            is_unattended: self.is_unattended(),
            needs_no_game_master: galaxy_homebrew::referees_itself(&campaign.options),
            has_started: campaign.has_started(),
            is_over: matches!(campaign.stage, Stage::Finished { .. }),
            practised: campaign.is_practice.then(|| campaign.edition.clone()),
            can_join: !has_empire
                && !self.request.user().is_ok_and(|user| campaign.bars_from_a_seat(user.id))
                && !self.is_away()
                && !campaign.is_archived
                && campaign.takes_players(),
            can_write: self.may(can::Write),
            is_host: self.is(Role::Host),
            can_moderate: self.may(can::ModerateComments),
            pages: self.standing_pages.iter().map(|page| (self.href(page.path()), page.title.clone())).collect(),
        }
    }
}

pub fn standing(campaign: &Campaign, entrants: &[Entrant]) -> Result<Standing> {
    Ok(match &campaign.stage {
        _ if !campaign.game.is_refereed() => Standing::Unrefereed,
        Stage::Lobby => Standing::Lobby,
        Stage::Starting => Standing::Starting { at: campaign.calendar.start_of(campaign.calendar.start_date)? },
        Stage::Running(day) if campaign.is_practice => Standing::Practice { today: day.date },
        Stage::Running(day) => Standing::Running { today: day.date, ends_at: day.ends_at, is_paused: day.is_paused },
        Stage::Finished { winners } => {
            let won = entrants.iter().filter(|entrant| entrant.seat.is_some_and(|seat| winners.contains(&seat)));
            Standing::Finished { winners: won.map(|entrant| entrant.name().to_owned()).collect() }
        }
    })
}

pub fn ballot(poll: &Poll, ctx: &CampaignContext, voters: &[EntrantId], needs_all: bool) -> Ballot {
    let [ayes, noes] = poll.ayes_and_noes(voters);
    let voter = ctx.entrant().filter(|entrant| voters.contains(&entrant.id));
    let mine = voter.map(|voter| poll.ballots.get(&voter.id).copied());
    Ballot { key: poll.key.clone(), closes_at: poll.closes_at, voters: voters.len(), ayes, noes, needs_all, mine }
}

impl CampaignContext {
    /// `text` follows the visitor's name: "paused the game."
    pub async fn log(&self, db: &mut Db, text: &str) -> Result<()> {
        db.log_act(self.campaign.id, self.request.now, self.request.user().map_or("", |user| &user.name), text).await
    }
}

impl CampaignContext {
    /// The empires that have been let in, by seat.
    pub fn empires(&self) -> impl Iterator<Item = &galaxy_store::people::Entrant> {
        self.entrants.iter().filter(|entrant| entrant.is_accepted)
    }

    pub fn headline(&self, post: &Post) -> Headline {
        Headline {
            href: self.href(post.path()),
            kind: post.kind,
            title: post.title.clone(),
            summary: post.summary.clone(),
            author: post.shown_author().map(str::to_owned),
            empire: self.empires().position(|entrant| Some(entrant.id) == post.entrant),
            at: post.at,
            cover: post.cover.clone(),
            is_delayed: post.filed_at.is_some(),
            is_pinned: post.is_pinned,
        }
    }

    pub fn headlines(&self, posts: &[Post]) -> Vec<Headline> {
        posts.iter().map(|post| self.headline(post)).collect()
    }
}
