//! What the blog may learn from the game: its public places, and whether the newsroom is cut off.

use anyhow::Result;
use galaxy_store::campaigns::Station;

use super::CampaignTx;
use crate::blog::publishing;

/// Everyone is told at once, so that the reporter learns nothing that others do not.
pub(super) async fn watch_station(tx: &mut CampaignTx) -> Result<()> {
    let Some(station) = &mut tx.campaign.station else { return Ok(()) };
    let is_silent = tx.state.is_cut_off(&station.home);
    if std::mem::replace(&mut station.is_silent, is_silent) == is_silent {
        return Ok(());
    }
    let home = station.home.name.clone();
    if is_silent {
        return tx.announce(format!("The newsroom’s station on {home} is blockaded, and under radio silence.")).await;
    }
    tx.announce(format!("The newsroom’s station on {home} is back on the air.")).await?;
    publishing::send_out_queue(&mut tx.db, &tx.campaign, tx.now).await
}

pub async fn move_station(tx: &mut CampaignTx, station: Option<Station>) -> Result<()> {
    let news = match &station {
        Some(station) => format!(
            "The host bases the newsroom on {}. While that planet is blockaded, its stories will wait.",
            station.home.name
        ),
        None => "The host ends the rule of radio silence.".to_owned(),
    };
    tx.campaign.station = station;
    tx.announce(news).await?;
    watch_station(tx).await?;
    if tx.campaign.station.as_ref().is_none_or(|station| !station.is_silent) {
        publishing::send_out_queue(&mut tx.db, &tx.campaign, tx.now).await?;
    }
    Ok(())
}
