//! A transaction on one campaign.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result};
use galaxy_engine::{
    game::{Commit, Directive, Failure, Leniency, Publication, State, Status, View},
    kit::{
        Moment,
        dice::Dice,
        notice::{Audience, Notice, Topic},
        refusal::Cause,
        seat::Seat,
    },
};
use galaxy_model::{
    ids::{CampaignId, UserId},
    notices::{Item, Kind},
};
use galaxy_store::{
    Db,
    campaigns::{Campaign, Damaged, Stage},
    people::Entrant,
};
use tokio::sync::OwnedMutexGuard;

use super::{
    recording,
    storing::{self, Stored},
};
use crate::{
    games::{Games, Loaded},
    notices,
    site::Site,
};

/// While it is locked, every other writer of the campaign waits. Dropping it undoes what it has not stored.
pub struct CampaignTx {
    pub db: Db,
    pub campaign: Campaign,
    /// The time at which things now happen.
    pub now: Moment,
    pub(super) state: Arc<dyn State>,
    pub(super) sequence: i64,
    dice: Dice,
    pub(super) stored: Stored,
    /// How many notices each seat has been sent.
    pub(super) told: BTreeMap<Seat, i64>,
    pub(super) to_call: Vec<(Seat, Kind)>,
    /// The player whose order this is, who needs no calling.
    pub(super) actor: Option<Seat>,
    /// Likewise, the referee whose act this is.
    pub(super) referee: Option<UserId>,
    games: Games,
    /// Its turn among this server's writers. None within a larger transaction, which is never unlocked.
    turn: Option<OwnedMutexGuard<()>>,
}

/// Another writer changed the campaign while it was unlocked. The transaction is locked again, and up to date.
#[derive(Debug, thiserror::Error)]
#[error("another writer came first")]
struct Overtaken;

/// Any other error is passed on.
pub(super) fn is_overtaken(result: Result<()>) -> Result<bool> {
    result.map(|()| false).or_else(|error| error.downcast().map(|Overtaken| true))
}

/// Orders that the engine has worked on a copy of the game. Nothing of them is stored until they are accepted.
pub(super) struct Resolved {
    state: Box<dyn State>,
    dice: Dice,
    pub commit: Commit,
}

impl Resolved {
    pub fn view(&self, seat: Seat) -> Option<Arc<dyn View>> {
        self.state.view(seat)
    }
}

impl CampaignTx {
    /// It is not locked yet.
    pub(super) async fn open(site: &Site, campaign: CampaignId) -> Result<Self> {
        let turn = site.games.wait_turn(campaign).await;
        let now = site.game_time().await?;
        Ok(Self { turn: Some(turn), ..Self::within(site, site.store.connect().await?, campaign, now).await? })
    }

    pub(super) async fn within(site: &Site, mut db: Db, campaign: CampaignId, now: Moment) -> Result<Self> {
        let campaign = db.campaign_by_id(campaign).await?.context("the campaign is gone")?;
        let Loaded { state, sequence } = site.games.load(&mut db, &campaign, campaign.log_length).await?;
        Ok(Self {
            stored: Stored::of(&campaign, sequence, state.status())?,
            dice: campaign.seed.dice(&[]),
            db,
            campaign,
            now,
            state,
            sequence,
            told: BTreeMap::new(),
            to_call: Vec::new(),
            actor: None,
            referee: None,
            games: site.games.clone(),
            turn: None,
        })
    }

    /// Fails with `Overtaken` unless the campaign is as it was left.
    pub(super) async fn lock(&mut self) -> Result<()> {
        if self.db.is_transaction() {
            return Ok(());
        }
        self.db.begin().await?;
        let found = self.db.lock_campaign(self.campaign.id).await?;
        if found.log_length == self.sequence && found.is_same_as(&self.campaign)? {
            return Ok(());
        }
        Loaded { state: self.state, sequence: self.sequence } =
            self.games.load(&mut self.db, &found, found.log_length).await?;
        self.stored = Stored::of(&found, self.sequence, self.status())?;
        self.campaign = found;
        Err(Overtaken.into())
    }

    /// Stores what has been done so far, before slow work. Should the server die, the clock's job takes up the rest.
    pub(super) async fn unlock(&mut self) -> Result<()> {
        if self.turn.is_none() || !self.db.is_transaction() {
            return Ok(());
        }
        storing::write(self, true).await?;
        self.release().await
    }

    /// It leaves the campaign unlocked.
    pub(super) async fn store(&mut self) -> Result<()> {
        storing::write(self, false).await?;
        self.release().await
    }

    async fn release(&mut self) -> Result<()> {
        self.db.release().await?;
        self.games.keep(&self.campaign, Loaded { state: Arc::clone(&self.state), sequence: self.sequence });
        Ok(())
    }

    /// Returns once it is on disk.
    pub async fn commit(mut self) -> Result<()> {
        self.store().await
    }

    /// The path of every order, whoever gives it. `write` gives the orders, from the seat's view, and anything else
    /// that it has worked out. All that runs off the async threads, and the campaign is locked only afterwards.
    pub(super) async fn resolve<T: Send + 'static>(
        &mut self,
        seat: Seat,
        leniency: Leniency,
        write: impl FnOnce(&Arc<dyn View>) -> (String, T) + Send + 'static,
    ) -> Result<(Resolved, T)> {
        if !self.db.is_transaction() {
            self.db.release().await?;
        }
        let (before, mut dice, now) = (Arc::clone(&self.state), self.dice.clone(), self.now);
        let work = tokio::task::spawn_blocking(move || {
            let (orders, rest) = write(&before.view(seat)?);
            let mut state = before.copy();
            let commit = state.commit(seat, &orders, leniency, &mut dice, now).ok()?;
            Some((Resolved { state, dice, commit }, rest))
        });
        let resolved = work.await.ok().flatten().ok_or_else(|| self.referee_failed())?;
        self.lock().await?;
        Ok(resolved)
    }

    pub(super) async fn accept(&mut self, Resolved { state, dice, commit }: Resolved) -> Result<Commit> {
        if !commit.entries.is_empty() {
            self.state = state.into();
            self.dice = dice;
            recording::record(self, &commit.entries).await?;
        }
        if let Some((_, fault)) = commit.refusal.as_ref().filter(|(_, it)| matches!(it.cause, Cause::Script(_))) {
            super::script::halt(self, fault).await?;
        }
        Ok(commit)
    }

    /// For orders that the site gives on a seat's behalf. Every line before the first that is refused stands.
    pub async fn play(&mut self, seat: Seat, orders: String) -> Result<Commit> {
        let (resolved, ()) = self.resolve(seat, Leniency::AsFarAsLegal, |_| (orders, ())).await?;
        self.accept(resolved).await
    }

    pub async fn direct(&mut self, directive: &Directive) -> Result<()> {
        let mut state = self.state.copy();
        let entry = state.direct(directive, &mut self.dice, self.now).map_err(|failure| self.error_of(failure))?;
        self.state = state.into();
        recording::record(self, &[entry]).await
    }

    /// For one that is slow. It is worked off the async threads, and the campaign is locked only afterwards.
    pub(super) async fn direct_aside(&mut self, directive: Directive) -> Result<()> {
        self.unlock().await?;
        if !self.db.is_transaction() {
            self.db.release().await?;
        }
        let (mut state, mut dice, now) = (self.state.copy(), self.dice.clone(), self.now);
        let work = tokio::task::spawn_blocking(move || (state.direct(&directive, &mut dice, now), state, dice));
        let (entry, state, dice) = work.await.map_err(|_| self.referee_failed())?;
        self.lock().await?;
        let entry = entry.map_err(|failure| self.error_of(failure))?;
        (self.state, self.dice) = (state.into(), dice);
        recording::record(self, &[entry]).await
    }

    /// Tries a directive on a copy of the game, and returns how it would be announced. What follows from it could
    /// depend on a secret, and is left out.
    pub fn rehearse(&self, directive: &Directive) -> Result<String> {
        let entry = self.state.copy().direct(directive, &mut self.campaign.seed.dice(&[]), self.now);
        let public = |publication| match publication {
            Publication::Notice(notice) if notice.audience == Audience::Everyone => Some(notice.text),
            _ => None,
        };
        Ok(entry
            .map_err(|failure| self.error_of(failure))?
            .publications
            .into_iter()
            .find_map(public)
            .unwrap_or_default())
    }

    fn error_of(&self, failure: Failure) -> anyhow::Error {
        match failure {
            Failure::Refused(refusal) => refusal.into(),
            Failure::Broken(_) => self.referee_failed().into(),
        }
    }

    fn referee_failed(&self) -> Damaged {
        Damaged { campaign: self.campaign.id, cause: "the referee failed on it".to_owned() }
    }

    /// Gives the next rolls in advance, for the demo's opening. The log marks each as scripted.
    pub fn script_dice(&mut self, rolls: &[u8]) {
        self.dice = self.campaign.seed.dice(rolls);
    }

    pub(super) fn status(&self) -> Status {
        self.state.status()
    }

    pub(super) fn view_of(&self, seat: Seat) -> Result<Arc<dyn View>> {
        self.state.view(seat).context("an entrant's seat is not in the game")
    }

    pub fn is_running(&self) -> bool {
        matches!(self.campaign.stage, Stage::Running(_))
    }

    /// As they stand under the lock, which may not be as the request first read them.
    pub async fn find_entrant(&mut self, is_wanted: impl Fn(&Entrant) -> bool) -> Result<Option<Entrant>> {
        Ok(self.db.entrants(self.campaign.id).await?.into_iter().find(is_wanted))
    }

    /// In the public log. `text` follows the name: "paused the game."
    pub async fn log(&mut self, by: &str, text: &str) -> Result<()> {
        self.db.log_act(self.campaign.id, self.now, by, text).await
    }

    pub async fn send(&mut self, notice: &Notice, battle_key: Option<&str>) -> Result<()> {
        recording::send(self, &[(notice, battle_key.map(str::to_owned))]).await
    }

    /// On the wire.
    pub async fn announce(&mut self, text: impl Into<String>) -> Result<()> {
        self.send(&Notice::new(Audience::Everyone, Topic::Campaign, text), None).await
    }

    /// All that the seat has been told so far no longer counts as having happened while it was away.
    pub async fn mark_seen(&mut self, seat: Seat) -> Result<()> {
        self.db.mark_notices_seen(&self.campaign, seat).await
    }

    /// In a seat's own log.
    pub async fn tell(&mut self, seat: Seat, text: String) -> Result<()> {
        self.send(&Notice::new(Audience::Only(seat), Topic::Campaign, text), None).await
    }

    /// In a user's inbox, if there is a user.
    pub async fn notify(&mut self, user: impl Into<Option<UserId>>, item: Item) -> Result<()> {
        let Some(user) = user.into() else { return Ok(()) };
        notices::notify(&mut self.db, Some(&self.campaign), user, item).await
    }

    /// In the inbox of a seat's player.
    pub async fn call(&mut self, seat: Seat, item: Item) -> Result<()> {
        let entrant = self.find_entrant(|entrant| entrant.seat == Some(seat)).await?;
        self.notify(entrant.and_then(|entrant| entrant.user_id), item).await
    }
}
