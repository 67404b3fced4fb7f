//! What the star chart shows from a player's notices: planets as spies last saw them, and where there is news.

use galaxy_engine::kit::{news::mentions, prose::day_name};
use galaxy_ii::{Detail, View, data::PlanetType, intelligence::Recon, model::PlanetRef, screen::Hearsay};
use galaxy_model::campaigns::DatedNotice;

use crate::turn::Turn;

const MOST_NEWS_OF_A_PLANET: usize = 2;

fn sighting(found: &DatedNotice) -> Option<(PlanetRef, PlanetType, String)> {
    let Detail::Recon(Recon::Planet { name, kind, unique, population, fortresses, guns }) =
        Detail::read(found.notice.detail.as_deref()?)?
    else {
        return None;
    };
    let deposit = unique.map(|unique| format!(", with {unique}")).unwrap_or_default();
    let day = day_name(found.day);
    let seen =
        format!("As seen on {day}: {kind}{deposit}, population {population}. Fortresses: {fortresses}. Guns: {guns}.");
    Some((PlanetRef { owner: found.notice.about?, name }, kind, seen))
}

pub fn hearsay(view: &View, turn: &Turn) -> Hearsay {
    let mut hearsay = Hearsay::default();
    for seen in turn.findings.iter().filter_map(sighting) {
        if hearsay.seen.iter().all(|(planet, ..)| *planet != seen.0) {
            hearsay.seen.push(seen);
        }
    }
    let news: Vec<&String> =
        turn.latest.iter().rev().filter(|each| !each.is_routine()).map(|each| &each.notice.text).collect();
    for planet in view.charted.colonies() {
        let about = news.iter().filter(|text| mentions(text, planet.name.as_str()).next().is_some());
        hearsay.news.extend(about.take(MOST_NEWS_OF_A_PLANET).map(|text| (planet.clone(), (*text).clone())));
    }
    hearsay
}
