//! Campaigns: who may see one, and creating, joining and hosting it.

pub mod calendar;
pub mod cards;
pub mod create;
pub mod desk;
mod due_work;
pub mod duties;
pub mod ending;
pub mod home;
pub mod invitations;
pub mod join;
pub mod log;
pub mod members;
pub mod polls;
pub mod positions;
pub mod roster;
pub mod seat;
pub mod seat_admin;
pub mod settings;

use std::{collections::BTreeSet, sync::Arc};

use anyhow::Result;
use axum::{extract::FromRequestParts, http::request::Parts, response::Response};
use galaxy_app::{
    campaigns::Standing,
    frame::{CampaignFrame, Html, Page, render_part},
};
use galaxy_engine::kit::{Moment, fields::Form};
use jiff::civil::Date;

use crate::{
    limits::MAX_PAGES_IN_MENUS,
    play::CampaignTx,
    store::{
        accounts::User,
        campaigns::{Campaign, Stage},
        people::{Entrant, Member, Role},
        posts::Stub,
    },
    web::{RequestContext, WebError},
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
        if campaign.is_archived
            && !parts.method.is_safe()
            && request.path() != format!("/c/{}/settings/end", campaign.slug)
        {
            return Err(WebError::Forbidden("This campaign is archived, so nothing in it can be changed."));
        }
        let entrants = db.entrants(campaign.id).await?;
        let standing_pages = db.standing_pages(campaign.id, MAX_PAGES_IN_MENUS).await?;
        Ok(Self { request, campaign, roles, entrants, standing_pages })
    }
}

impl CampaignContext {
    pub fn is(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// The visitor, if they hold one of these roles; `why` is what anyone else is told.
    pub fn require(&self, roles: &[Role], why: &'static str) -> Result<&User, WebError> {
        let user = self.request.user()?;
        if roles.iter().any(|&role| self.is(role)) { Ok(user) } else { Err(WebError::Forbidden(why)) }
    }

    pub fn host(&self) -> Result<&User, WebError> {
        self.require(&[Role::Host], "Only the campaign’s host can do that.")
    }

    pub fn member(&self, why: &'static str) -> Result<&User, WebError> {
        let user = self.request.user()?;
        if self.roles.is_empty() { Err(WebError::Forbidden(why)) } else { Ok(user) }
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
        CampaignTx::open(&self.request.site, self.campaign.id).await
    }

    pub fn href(&self, path: &str) -> String {
        format!("/c/{}{path}", self.campaign.slug)
    }

    /// With the site's origin, for links that leave it.
    pub fn url(&self, path: &str) -> String {
        format!("{}{}", self.request.origin, self.href(path))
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

    fn frame(&self) -> CampaignFrame {
        let campaign = &self.campaign;
        let has_empire = self.entrant().is_some_and(|entrant| entrant.is_accepted);
        CampaignFrame {
            slug: campaign.slug.clone(),
            title: campaign.title.clone(),
            tagline: campaign.tagline.clone(),
            is_public: campaign.is_public,
            game: Arc::clone(&campaign.game),
            is_archived: campaign.is_archived,
            is_member: !self.roles.is_empty(),
            has_empire,
            can_join: !has_empire && !self.is_away() && !campaign.is_archived && campaign.takes_players(),
            can_write: self.is(Role::Host) || self.is(Role::Reporter),
            is_host: self.is(Role::Host),
            can_moderate: self.is(Role::Host) || self.is(Role::Moderator),
            pages: self.standing_pages.iter().map(|page| (self.href(&page.path()), page.title.clone())).collect(),
        }
    }
}

impl Campaign {
    pub fn has_started(&self) -> bool {
        matches!(self.stage, Stage::Running(_) | Stage::Finished { .. })
    }

    pub fn takes_players(&self) -> bool {
        match self.stage {
            Stage::Lobby | Stage::Starting => true,
            Stage::Running(_) => self.game.supports.late_joining,
            Stage::Finished { .. } => false,
        }
    }

    pub fn day_ends_at(&self) -> Option<Moment> {
        if let (Stage::Running(day), false) = (&self.stage, self.is_practice) { Some(day.ends_at) } else { None }
    }

    /// The edition and the settings that hold today.
    pub fn rules_in_force(&self) -> (&str, &Form) {
        self.outgoing_rules.as_ref().map_or((&self.edition, &self.options), |(edition, options)| (edition, options))
    }

    /// The day in play, or the one that it would be.
    pub fn today(&self, now: Moment) -> Result<Date> {
        match self.stage {
            Stage::Running(day) => Ok(day.date),
            _ => self.calendar.day_of(now),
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

/// The names of the empires that have been let in, by seat.
pub fn empire_names(entrants: &[Entrant]) -> Vec<String> {
    entrants.iter().filter(|entrant| entrant.is_accepted).map(|entrant| entrant.name().to_owned()).collect()
}

/// The moderators; or the hosts, in a campaign that has none.
pub fn moderators_among(members: Vec<Member>) -> Vec<Member> {
    let role =
        if members.iter().any(|member| member.roles.contains(&Role::Moderator)) { Role::Moderator } else { Role::Host };
    members.into_iter().filter(|member| member.roles.contains(&role)).collect()
}
