//! The referee's pages. Each needs a `Referee`, the proof of what its visitor may see.

pub mod design;
pub mod file;
pub mod lab;
pub mod map;
mod powers;
pub mod publish;
pub mod records;
pub mod rulebook;
pub mod turn;
pub mod workshop;

use axum::{extract::FromRequestParts, http::request::Parts};
use galaxy_app::referee::Tools;
use galaxy_engine::kit::fields::Form;
use galaxy_homebrew::{desk::Desk, forms::Tool, referee::Act};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    limits::DAY,
    routes::{CampaignLink, to},
};
use galaxy_site::{
    error::CheckOnForm,
    play::{
        CampaignTx,
        refereeing::{Referee, RefereedGame},
        settle_and_commit,
    },
};
use std::sync::Arc;

use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
};

/// A request by whoever referees a group's own game.
pub struct Refereeing {
    ctx: CampaignContext,
    referee: Referee,
}

impl<S: Send + Sync> FromRequestParts<S> for Refereeing {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, WebError> {
        let ctx = CampaignContext::from_request_parts(parts, state).await?;
        let referee = ctx.referee()?;
        Ok(Self { referee, ctx: ctx.with_phases(()).map(|()| ctx)? })
    }
}

/// A form as the game's log keeps it.
fn without_tokens(form: &FormState) -> Form {
    let is_kept = |key: &String| ![field::CSRF, field::ONCE].iter().any(|token| token.name() == key);
    form.values.iter().filter(|(key, _)| is_kept(key)).map(|(key, value)| (key.clone(), value.clone())).collect()
}

impl Refereeing {
    async fn game(&self) -> Result<RefereedGame, WebError> {
        Ok(self.referee.game(&self.ctx.request.site, &mut self.ctx.request.db().await?, &self.ctx.campaign).await?)
    }

    async fn desk(&self) -> Result<Arc<Desk>, WebError> {
        Ok(self.game().await?.desk()?)
    }

    /// Whether this very form has been carried out. A roll must not be made twice, however long after it is sent again.
    async fn is_repeat(&self, tx: &mut CampaignTx) -> Result<bool, WebError> {
        let key = self.ctx.request.repeat_key().filter(|_| self.ctx.request.file().is_none());
        Ok(match key {
            Some(key) => tx.db.count_attempt(&key, tx.now, DAY).await?.0 > 1,
            None => false,
        })
    }

    /// Locks the campaign for `work`. None if that is refused, which `form` then says; otherwise how it ended.
    async fn transact(
        &self,
        form: &mut FormState,
        done: Done,
        work: impl AsyncFnOnce(&mut CampaignTx) -> anyhow::Result<()>,
    ) -> Result<Option<Done>, WebError> {
        self.transact_as(form, async move |tx| work(tx).await.map(|()| done)).await
    }

    /// For work that says how it ended.
    async fn transact_as(
        &self,
        form: &mut FormState,
        work: impl AsyncFnOnce(&mut CampaignTx) -> anyhow::Result<Done>,
    ) -> Result<Option<Done>, WebError> {
        if !form.is_valid() {
            return Ok(None);
        }
        let mut tx = self.referee.begin(&self.ctx.request.site).await?;
        if self.is_repeat(&mut tx).await? {
            return Ok(tx.commit().await.map(|()| Some(Done::Repeat))?);
        }
        match form.check(work(&mut tx).await)? {
            Some(done) => Ok(settle_and_commit(tx).await.map(|()| Some(done))?),
            None => Ok(None),
        }
    }

    async fn act(&self, form: &mut FormState, done: Done, act: Act) -> Result<Option<Done>, WebError> {
        let referee = self.referee;
        self.transact(form, done, async move |tx| referee.act(tx, act).await).await
    }

    /// The one that the form names.
    async fn use_tool(&self, form: &mut FormState) -> Result<Option<Done>, WebError> {
        let tool = Tool::from_key(form.get(field::TOOL)).ok_or(WebError::NotFound)?;
        let done = match tool {
            Tool::Undo => Done::Undone,
            Tool::Close | Tool::Extend => Done::Announced,
            Tool::Enter => Done::Entered,
            Tool::Publish => Done::TurnPublished,
            Tool::Correct => Done::Corrected,
            _ => Done::Kept,
        };
        let act = Act::Use(tool, without_tokens(form));
        self.act(form, done, act).await
    }

    /// Once a game that its script referees has started, nothing is done by hand, and the desk is the workshop.
    fn workshop_instead(&self) -> Option<Reply> {
        (self.ctx.is_unattended() && self.ctx.campaign.has_started()).then(|| self.back(to::REFEREE_SCRIPT))
    }

    fn tools<'a>(&self, desk: &'a Desk, form: &'a FormState, address: &CampaignLink) -> Tools<'a> {
        Tools { desk, address: self.ctx.href(address), form }
    }

    fn back(&self, to: impl Into<CampaignLink>) -> Reply {
        Ok(self.ctx.redirect(to))
    }
}
