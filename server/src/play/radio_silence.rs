//! What the blog may learn from the game: its public places, and whether the GNN is cut off.

use anyhow::Result;
use galaxy_engine::kit::{name::Name, news::Place, seat::Seat};

use super::CampaignTx;
use crate::{
    campaigns::CampaignContext,
    news::publishing,
    store::{Db, campaigns::Station},
};

impl CampaignContext {
    /// Before the game starts, these are the homeworlds on the roster.
    pub async fn atlas(&self, db: &mut Db) -> Result<Vec<Place>> {
        if self.campaign.has_started() {
            return Ok(super::load(db, &self.campaign).await?.0.atlas());
        }
        let homeworld = |(empire, seat): (&crate::store::people::Entrant, u8)| {
            Some(Place { name: Name::new(empire.entry.get(self.campaign.game.forms.home?)?).ok()?, owner: Seat(seat) })
        };
        Ok(self.empires().zip(0..).filter_map(homeworld).collect())
    }
}

impl CampaignTx {
    /// Everyone is told at once, so that the reporter learns nothing that others do not.
    pub(super) async fn watch_station(&mut self) -> Result<()> {
        let Some(station) = &mut self.campaign.station else { return Ok(()) };
        let is_silent = self.state.is_cut_off(&station.home);
        if std::mem::replace(&mut station.is_silent, is_silent) == is_silent {
            return Ok(());
        }
        let home = station.home.name.clone();
        if is_silent {
            return self.announce(format!("The GNN’s station on {home} is blockaded, and under radio silence.")).await;
        }
        self.announce(format!("The GNN’s station on {home} is back on the air.")).await?;
        publishing::send_out_queue(&mut self.db, &self.campaign, self.now).await
    }

    pub async fn move_station(&mut self, station: Option<Station>) -> Result<()> {
        let news = match &station {
            Some(station) => format!(
                "The host bases the GNN on {}. While that planet is blockaded, its stories will wait.",
                station.home.name
            ),
            None => "The host ends the rule of radio silence.".to_owned(),
        };
        self.campaign.station = station;
        self.announce(news).await?;
        self.watch_station().await?;
        if self.campaign.station.as_ref().is_none_or(|station| !station.is_silent) {
            publishing::send_out_queue(&mut self.db, &self.campaign, self.now).await?;
        }
        Ok(())
    }
}
