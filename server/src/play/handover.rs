//! A seat changes hands. Nobody ever comes to know the secrets of two empires that are both in play.

use anyhow::{Context, Result};
use galaxy_app::notices::{Item, Kind};
use galaxy_engine::kit::Moment;

use super::CampaignTx;
use crate::store::{
    Db,
    people::{Entrant, Role},
    seats::Handover,
};

/// An empire in play, other than `except`, that the user plays or has played.
pub async fn empire_known_to(db: &mut Db, campaign: i64, user: i64, except: i64) -> Result<Option<Entrant>> {
    let former = db.former_players(campaign).await?;
    // At a table, a seat whose player has left still holds its cards.
    let is_table = db.campaign_by_id(campaign).await?.is_some_and(|campaign| campaign.game.has_table());
    let is_in_play = |entrant: &Entrant| entrant.has_a_voice() || (is_table && entrant.is_accepted);
    let knows = |entrant: &Entrant| entrant.user_id == user || former.contains(&(entrant.id, user));
    Ok(db
        .entrants(campaign)
        .await?
        .into_iter()
        .find(|entrant| entrant.id != except && is_in_play(entrant) && knows(entrant)))
}

impl CampaignTx {
    /// The empire, if the handover could be made now.
    async fn check_handover(&mut self, handover: &Handover) -> Result<Result<Entrant, String>> {
        let (user, name) = &handover.to;
        let entrant = self
            .db
            .entrants(self.campaign.id)
            .await?
            .into_iter()
            .find(|entrant| entrant.id == handover.entrant)
            .context("a handover's empire is gone")?;
        let is_member = !self.db.roles(self.campaign.id, *user).await?.is_empty();
        Ok(Err(match empire_known_to(&mut self.db, self.campaign.id, *user, entrant.id).await? {
            Some(rival) => {
                format!("{name} knows the secrets of {}, so cannot also play {}.", rival.name(), entrant.name())
            }
            None if !is_member => format!("{name} is no longer a member of the campaign."),
            None if entrant.user_id == *user => format!("{name} already plays {}.", entrant.name()),
            None if !entrant.has_a_voice() => format!("{} is out of the game.", entrant.name()),
            None if entrant.absence.is_some() => {
                format!("{} has a stand-in. Wait until its player is back.", entrant.name())
            }
            None if handover.until.is_some_and(|until| until <= self.now) => "The absence is already over.".to_owned(),
            None => return Ok(Ok(entrant)),
        }))
    }

    /// Makes it now if both sides are ready, and otherwise leaves it waiting.
    pub async fn advance_handover(&mut self, handover: &Handover) -> Result<Result<(), String>> {
        match self.check_handover(handover).await? {
            Ok(_) if handover.is_accepted && handover.due_at <= self.now => self.hand_over(handover).await,
            Ok(_) => self.db.save_handover(handover).await.map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    pub async fn hand_over(&mut self, handover: &Handover) -> Result<Result<(), String>> {
        let entrant = match self.check_handover(handover).await? {
            Ok(entrant) => entrant,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.reseat(&entrant, handover.to.0, handover.until).await?;
        let (new, old, empire) = (&handover.to.1, &entrant.player, entrant.name());
        let news = match handover.until {
            Some(_) => format!("{new} stands in for {old} at {empire}."),
            None => format!("{empire} passes from {old} to {new}."),
        };
        for (user, path) in [(handover.to.0, "/turn"), (entrant.user_id, "/seat")] {
            self.notify(user, Item::new(Kind::Seat, self.now, &news, path)).await?;
        }
        self.announce(news).await.map(Ok)
    }

    pub async fn end_absence(&mut self, entrant: &Entrant) -> Result<()> {
        let Some((user, _)) = entrant.absence else { return Ok(()) };
        // The empire has fallen meanwhile, and its player has another.
        if self.db.entrants(self.campaign.id).await?.iter().any(|each| each.user_id == user && each.has_a_voice()) {
            return self.db.reseat(entrant, None, None).await;
        }
        self.reseat(entrant, user, None).await?;
        let news = format!("{} gives {} back to its player.", entrant.player, entrant.name());
        for (user, path) in [(user, "/turn"), (entrant.user_id, "/seat")] {
            self.notify(user, Item::new(Kind::Seat, self.now, &news, path)).await?;
        }
        self.announce(news).await
    }

    async fn reseat(&mut self, entrant: &Entrant, user: i64, until: Option<Moment>) -> Result<()> {
        let id = self.campaign.id;
        // A user has one entrant at most: a request to join goes, and a fallen empire is left without a player.
        self.db.delete_entrant(id, user).await?;
        for fallen in self.db.entrants(id).await?.iter().filter(|each| each.user_id == user) {
            self.db.reseat(fallen, None, None).await?;
        }
        self.db.reseat(entrant, Some(user), until.map(|until| (entrant.user_id, until))).await?;
        self.db.grant(id, user, Role::Player).await?;
        self.db.grant(id, entrant.user_id, Role::Reader).await?;
        self.db.revoke(id, entrant.user_id, Role::Player).await?;
        match entrant.seat {
            Some(seat) => self.clear_draft(seat).await,
            None => Ok(()),
        }
    }
}
