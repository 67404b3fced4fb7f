//! The one standing exception to the game's secrets: a game master, or a host who referees with open orders.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result};
use galaxy_engine::{
    game::{Directive, GameMastersRoll, State, View},
    kit::{dice::Expression, fields::Form, seat::Seat},
};
use galaxy_homebrew::{
    desk::{Access, Desk},
    file::GameFile,
    referee::{Act, Instruction},
    state::{self, Roll},
    view,
};
use galaxy_model::ids::{CampaignId, UserId};
use galaxy_store::{
    Db,
    campaigns::{Campaign, Stage},
    people::{Entrant, Role},
};

use super::CampaignTx;
use crate::{error::refused, site::Site};

/// Proof that a user referees a campaign, and how much they may see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Referee {
    campaign: CampaignId,
    user: UserId,
    access: Access,
    is_game_master: bool,
}

/// A game as its referee may know it.
pub struct RefereedGame {
    state: Arc<dyn State>,
    access: Access,
}

pub(super) fn homebrew(state: &dyn State) -> Result<&state::State> {
    state.downcast().context("the campaign does not play a game of its own")
}

impl Referee {
    /// `roles` are the user's.
    pub fn of(campaign: &Campaign, roles: &BTreeSet<Role>, entrants: &[Entrant], user: UserId) -> Option<Self> {
        let (masters, is_over) = (&campaign.game_masters, matches!(campaign.stage, Stage::Finished { .. }));
        let is_game_master = masters.current == user && !roles.is_empty();
        let is_host =
            campaign.game.has_phases() && roles.contains(&Role::Host) && (masters.current.is_none() || is_over);
        // Before the start there is only what its makers have typed.
        let is_maker = !campaign.has_started() && masters.all.iter().all(|each| *each == user);
        let access = match is_game_master || is_over || is_maker {
            true => Access::Full,
            false => {
                Access::Own(entrants.iter().find(|entrant| entrant.user_id == user).and_then(|entrant| entrant.seat))
            }
        };
        (is_game_master || is_host).then_some(Self { campaign: campaign.id, user, access, is_game_master })
    }

    pub fn is_game_master(self) -> bool {
        self.is_game_master
    }

    /// It takes no lock.
    pub async fn game(self, site: &Site, db: &mut Db, campaign: &Campaign) -> Result<RefereedGame> {
        anyhow::ensure!(campaign.id == self.campaign, "a referee is used in another campaign");
        // As far as the log went when the campaign was read, which is when the access held.
        Ok(RefereedGame { state: site.games.load(db, campaign, campaign.log_length).await?.state, access: self.access })
    }

    pub fn game_within(self, tx: &CampaignTx) -> RefereedGame {
        RefereedGame { state: Arc::clone(&tx.state), access: self.access }
    }

    /// Locks the campaign, if they still referee it as they did.
    pub async fn begin(self, site: &Site) -> Result<CampaignTx> {
        let mut tx = super::begin(site, self.campaign).await?;
        let (roles, entrants) = (tx.db.roles(self.campaign, self.user).await?, tx.db.entrants(self.campaign).await?);
        if Self::of(&tx.campaign, &roles, &entrants, self.user) != Some(self) {
            return Err(refused("Your part in this game has just changed, so nothing was done."));
        }
        tx.referee = Some(self.user);
        Ok(tx)
    }

    pub async fn act(self, tx: &mut CampaignTx, act: Act) -> Result<()> {
        instruct(tx, self.access, act).await
    }

    /// In a game that the site referees.
    pub async fn roll(self, tx: &mut CampaignTx, label: String, dice: Expression) -> Result<()> {
        tx.direct(&Directive::Roll(GameMastersRoll { step: tx.sequence + 1, label, dice })).await
    }
}

impl CampaignTx {
    /// Refuses a design through which a host who plays could learn a secret.
    pub(crate) fn check_needs_no_game_master(&self) -> Result<()> {
        Ok(homebrew(&*self.state)?.design().check_for(true)?)
    }

    /// Gives a campaign that was text only a game. Its log is empty.
    pub fn take_up(&mut self, game: Arc<galaxy_engine::game::Game>) {
        self.state = game.rules.new_state().into();
        self.campaign.game = game;
    }
}

pub(crate) async fn instruct(tx: &mut CampaignTx, access: Access, act: Act) -> Result<()> {
    let picture = |tx: &CampaignTx| homebrew(&*tx.state).ok()?.design().map.clone()?.picture.map(|it| it.key);
    let old = picture(tx);
    tx.direct(&Instruction { access, act }.directive()?).await?;
    if let Some(key) = old.filter(|old| Some(old) != picture(tx).as_ref()) {
        tx.db.take_image_from_game(tx.campaign.id, &key).await?;
    }
    tx.campaign.options = galaxy_homebrew::settings(homebrew(&*tx.state)?.design());
    Ok(())
}

impl RefereedGame {
    pub fn desk(&self) -> Result<Arc<Desk>> {
        Ok(homebrew(&*self.state)?.desk(self.access))
    }

    pub fn file(&self) -> Result<GameFile> {
        Ok(homebrew(&*self.state)?.file(self.access))
    }

    pub fn file_for_rematch(&self) -> Result<GameFile> {
        Ok(homebrew(&*self.state)?.file_for_rematch(self.access))
    }

    pub fn rolls(&self) -> Result<Vec<(Option<usize>, Roll)>> {
        Ok(homebrew(&*self.state)?.rolls_for(self.access))
    }

    pub fn preview(&self, seat: Option<Seat>, form: &Form) -> Result<view::View> {
        Ok(homebrew(&*self.state)?.preview(self.access, seat, form)?)
    }

    /// In a game that the site referees: every seat's.
    pub fn views(&self) -> Vec<Arc<dyn View>> {
        let seats = (0..).map(Seat).take(self.state.status().seats.len());
        seats.filter(|_| self.access == Access::Full).filter_map(|seat| self.state.view(seat)).collect()
    }
}
