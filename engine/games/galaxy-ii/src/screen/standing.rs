//! Where an empire stands, and what is most worth doing besides its routine.

use galaxy_engine::kit::{
    lookup::Vocabulary,
    prose::{count, list},
};

use super::{Focus, guide};
use crate::{
    View,
    data::{ForceKind, Improvement},
    model::Planet,
    report::needed_to_win,
};

const MOST_TIPS: usize = 2;
/// Fewer than this, and rivals will find the galaxy first.
const ENOUGH_OBSERVATORIES: usize = 3;

pub struct Tip {
    pub text: String,
    /// The label of a link, and what it opens.
    pub link: (String, Focus),
}

/// It counts only the planets that the viewer has heard of.
pub fn standing(view: &View) -> String {
    let own = view.me.planets.len();
    let sizes: Vec<_> = view.rivals().map(|rival| (view.known_planets(rival.seat).count(), &rival.name)).collect();
    let all = own + sizes.iter().map(|(planets, _)| planets).sum::<usize>();
    let most = sizes.iter().map(|(planets, _)| *planets).max().unwrap_or(0);
    let leaders: Vec<_> = sizes.iter().filter(|(planets, _)| *planets == most).map(|(_, name)| name).collect();
    let race = match leaders.len() {
        _ if own > most => "You lead.".to_owned(),
        _ if own == most => "You share the lead.".to_owned(),
        1 => format!("{} leads with {most}.", leaders[0]),
        _ => format!("{} lead with {most}.", list(leaders, "and")),
    };
    format!("You hold {own} of the {all} colonies that you know of. {race} It takes {} to win.", needed_to_win(all))
}

/// Dangers come before chances.
pub fn tips(view: &View) -> Vec<Tip> {
    let me = &view.me;
    let at = |planet: &Planet, text: String| Tip {
        text,
        link: (format!("Show {}", planet.name), Focus::Planet(me.refer_to(planet))),
    };
    let besieged = me.planets.iter().find_map(|planet| {
        let fleet = &view.enemy_fleet_at(&me.refer_to(planet))?.fleet;
        let harm = if planet.is_blockaded() { "blockades" } else { "is above" };
        Some(at(
            planet,
            format!("{} of {} {harm} {}. Drive it off.", fleet.name, view.name_of(fleet.owner), planet.name),
        ))
    });
    let is_unguarded =
        |planet: &&Planet| ForceKind::ALL.iter().all(|kind| me.forces_at(*kind, &me.refer_to(planet)).next().is_none());
    let unguarded = me.planets.iter().filter(is_unguarded).max_by_key(|planet| planet.population);
    let unguarded = unguarded.filter(|_| view.days_of_peace() <= 1).map(|planet| {
        at(
            planet,
            format!("Nothing guards {}, so any army could take it. Move a force there, or raise one.", planet.name),
        )
    });
    let runaway = view.runaway().filter(|_| view.calendar.week > 0).map(|seat| Tip {
        text: format!("{} is on the way to victory. Take colonies from it, and find allies.", view.name_of(seat)),
        link: ("Show its planets".to_owned(), Focus::Rival(seat)),
    });
    let build = |role, enough, why: &str| {
        let kind = view.building_as(role).filter(|_| view.buildings_as(role).count() < enough)?;
        let planet = me.planets.iter().max_by_key(|planet| planet.spare_population())?;
        Some(at(planet, format!("Build {}: {why}.", kind.one())))
    };
    let observatory = build(Improvement::Observatory, ENOUGH_OBSERVATORIES, "whoever finds planets first keeps them");
    let laboratory = build(Improvement::Laboratory, 1, "without one, your science buys nothing");
    let fit = guide::fitting(view).map(|(force, choice)| Tip {
        text: format!("{}: no force has it yet.", choice.label),
        link: (format!("Show {}", force.name), Focus::Force(force.name.clone())),
    });
    let raid = me.forces_of(ForceKind::Fleet).find_map(|fleet| {
        let target = guide::softest_target(view, fleet)?;
        Some(Tip {
            text: format!("{} carries an army, and could invade {}.", fleet.name, target.name),
            link: (format!("Show {}", target.name), Focus::Planet(target.clone())),
        })
    });
    let idle = me
        .forces_of(ForceKind::Army)
        .max_by_key(|army| army.units)
        .filter(|_| raid.is_none() && view.days_of_peace() == 0);
    let idle = idle.filter(|army| me.carrier_of(army).is_none()).map(|army| Tip {
        text: format!("To take a colony, put an army aboard a fleet. {} has {}.", army.name, count(army.units, "unit")),
        link: (format!("Show {}", army.name), Focus::Force(army.name.clone())),
    });
    let observatory = observatory.filter(|_| !view.calendar.cap_closed);
    [besieged, runaway, unguarded, observatory, laboratory, fit, raid, idle]
        .into_iter()
        .flatten()
        .take(MOST_TIPS)
        .collect()
}
