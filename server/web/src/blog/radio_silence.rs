//! Radio silence: the host gives the newsroom a home planet, and its stories wait while that is blockaded.

use galaxy_app::news::import::blog_settings;
use galaxy_engine::kit::news::Place;
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    limits::{DAY, STATION_MOVE_INTERVAL},
    routes::to,
};
use galaxy_site::play::{radio_silence::move_station, settle_and_commit};
use galaxy_store::{campaigns::Station, people::empire_names};

use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::Reply,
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

pub async fn show(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    page(&ctx, &FormState::with(ctx.campaign.station.as_ref().map(|station| (field::HOME, value_of(&station.home)))))
        .await
}

pub async fn submit(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut form = ctx.request.form();
    let home = ctx.possible_homes().await?.into_iter().find(|place| value_of(place) == form.get(field::HOME));
    if home.is_none() && !form.get(field::HOME).is_empty() {
        form.refuse(field::HOME, "Choose a planet from the list.");
    }
    let mut tx = ctx.begin().await?;
    let is_changed = home.as_ref() != tx.campaign.station.as_ref().map(|station| &station.home);
    // Silence shows a blockade, so a host who could move the station at will could search for one.
    if form.is_valid() && is_changed && home.is_some() && tx.is_running() {
        let subject = format!("station {}", ctx.campaign.id);
        if tx.db.count_attempt(&subject, tx.now, STATION_MOVE_INTERVAL).await?.0 > 1 {
            form.refuse(
                field::HOME,
                format!(
                    "In a running game the newsroom can be given a new home once in {} days.",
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
                |home| format!("based the newsroom on {}.", home.name),
            ),
        )
        .await?;
        move_station(&mut tx, home.map(|home| Station { home, is_silent: false })).await?;
    }
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(if is_changed {
        to::SETTINGS_BLOG.done(Done::Announced)
    } else {
        to::SETTINGS_BLOG.done(Done::Saved)
    }))
}
