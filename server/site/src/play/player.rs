use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{
    game::{SeatStatus, View},
    kit::seat::Seat,
};
use galaxy_model::ids::{CampaignId, UserId};
use galaxy_store::{Db, accounts::User, campaigns::Campaign, people::Entrant};

use crate::site::Site;

/// Proof that a user holds a seat. A handler gets a running game's view, and submits orders, with one.
#[derive(Clone, Copy, Debug)]
pub struct Player {
    pub(super) campaign: CampaignId,
    pub(super) seat: Seat,
    pub(super) user: UserId,
}

impl Player {
    /// `entrants` are the campaign's.
    pub fn among(entrants: &[Entrant], campaign: CampaignId, user: &User) -> Option<Self> {
        let seat = entrants.iter().find(|entrant| entrant.user_id == user.id)?.seat?;
        Some(Self { campaign, seat, user: user.id })
    }

    pub fn seat(self) -> Seat {
        self.seat
    }

    /// It takes no lock.
    pub async fn view(self, site: &Site, db: &mut Db, campaign: &Campaign) -> Result<(Arc<dyn View>, SeatStatus)> {
        anyhow::ensure!(campaign.id == self.campaign, "a seat is used in another campaign");
        let state = site.games.latest(db, campaign).await?.state;
        let status = state.status().seats.into_iter().nth(self.seat.index());
        state.view(self.seat).zip(status).context("an entrant's seat is not in the game")
    }

    pub async fn status(self, site: &Site, db: &mut Db, campaign: &Campaign) -> Result<SeatStatus> {
        anyhow::ensure!(campaign.id == self.campaign, "a seat is used in another campaign");
        let seats = site.games.latest(db, campaign).await?.state.status().seats;
        seats.into_iter().nth(self.seat.index()).context("an entrant's seat is not in the game")
    }
}
