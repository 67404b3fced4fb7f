//! Radio silence: the host gives the GNN a home planet, and its stories wait while that is blockaded.

use galaxy_app::{frame::forms::FormState, news::moving::blog_settings};
use galaxy_engine::kit::news::Place;

use crate::{
    campaigns::{CampaignContext, empire_names},
    limits::{DAY, STATION_MOVE_INTERVAL},
    store::campaigns::Station,
    web::{Reply, redirect},
};

fn value_of(place: &Place) -> String {
    format!("{} {}", place.owner.0, place.name)
}

impl CampaignContext {
    /// The station's planet, while it is off the air.
    pub fn silenced_station(&self) -> Option<String> {
        self.campaign.station.as_ref().filter(|station| station.is_silent).map(|station| station.home.name.to_string())
    }

    /// The publicly known planets, and the station's own even if it is known no longer.
    async fn possible_homes(&self) -> anyhow::Result<Vec<Place>> {
        let mut places = self.atlas(&mut self.request.db().await?).await?;
        places.extend(
            self.campaign.station.as_ref().map(|station| station.home.clone()).filter(|home| !places.contains(home)),
        );
        Ok(places)
    }
}

async fn page(ctx: &CampaignContext, form: &FormState) -> Reply {
    let empires = empire_names(&ctx.entrants);
    let choice = |place: &Place| {
        (value_of(place), format!("{} ({})", place.name, empires.get(place.owner.index()).map_or("", String::as_str)))
    };
    let homes = ctx.possible_homes().await?.iter().map(choice).collect();
    Ok(ctx.form_page(form.is_valid(), || blog_settings(form, homes)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    ctx.host()?;
    page(&ctx, &FormState::with(ctx.campaign.station.as_ref().map(|station| ("home", value_of(&station.home))))).await
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    ctx.host()?;
    let mut form = ctx.request.form();
    let home = ctx.possible_homes().await?.into_iter().find(|place| value_of(place) == form.get("home"));
    if home.is_none() && !form.get("home").is_empty() {
        form.refuse("home", "Choose a planet from the list.");
    }
    let mut tx = ctx.begin().await?;
    let is_changed = home.as_ref() != tx.campaign.station.as_ref().map(|station| &station.home);
    // Silence shows a blockade, so a host who could move the station at will could search for one.
    if form.is_valid() && is_changed && home.is_some() && tx.is_running() {
        let subject = format!("station {}", ctx.campaign.id);
        if tx.db.count_attempt(&subject, tx.now, STATION_MOVE_INTERVAL).await?.0 > 1 {
            form.refuse(
                "home",
                format!(
                    "In a running game the GNN can be given a new home once in {} days.",
                    STATION_MOVE_INTERVAL / DAY
                ),
            );
        }
    }
    if !form.is_valid() {
        drop(tx);
        return page(&ctx, &form).await;
    }
    if is_changed {
        ctx.log(
            &mut tx.db,
            &home.as_ref().map_or_else(
                || "ended the rule of radio silence.".to_owned(),
                |home| format!("based the GNN on {}.", home.name),
            ),
        )
        .await?;
        tx.move_station(home.map(|home| Station { home, is_silent: false })).await?;
    }
    tx.commit().await?;
    Ok(redirect(&ctx.href(if is_changed { "/settings/blog?done=announced" } else { "/settings/blog?done=saved" })))
}
