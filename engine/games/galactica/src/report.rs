//! The game in words: its status report, and a view for the command line.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        prose::{capitalized, count, list},
        seat::Seat,
    },
    tabletop::{
        Mark, Standing,
        cards::{all_of, names_of},
    },
};

use super::{
    View,
    settings::{BOARDING_END, JUMP_END, KOBOL_DISTANCE, is_in_the_red},
    state::{AREAS, Area, Resource},
};

#[easy_ext::ext(ReportView)]
pub impl View {
    /// As far as everyone knows.
    fn side(&self, seat: Seat) -> &'static str {
        match &self.open.ending {
            Some(ending) if ending.cylons.contains(&seat) => "Cylon",
            Some(_) => "Human",
            None if self.open.player(seat).is_revealed => "Revealed Cylon",
            None => "Unknown",
        }
    }

    fn ships_in(&self, area: Area) -> Option<String> {
        let (open, space) = (&self.open, self.open.space(area));
        let basestars = open.basestars.iter().filter(|basestar| basestar.area == area).count() as u32;
        let ships = [
            (basestars, "Basestar"),
            (space.heavy_raiders, "Heavy Raider"),
            (space.raiders, "Raider"),
            (space.vipers + open.pilots_in(area).len() as u32, "Viper"),
            (space.civilians, "civilian ship"),
        ];
        let ships: Vec<String> =
            ships.into_iter().filter(|(ships, _)| *ships > 0).map(|(ships, noun)| count(ships, noun)).collect();
        (!ships.is_empty()).then(|| format!("Area {area}: {}", list(ships, "and")))
    }
}

pub(super) fn standing(view: &View) -> Standing {
    let (open, company) = (&view.open, &view.company);
    let red: Vec<_> = Resource::ALL.iter().filter(|each| is_in_the_red(company, **each, open.dial(**each))).collect();
    let revealed = open.players.iter().filter(|player| player.is_revealed).count();
    let summary = match &open.ending {
        Some(ending) => format!("{} The {} win.", ending.cause, if ending.humans_win { "humans" } else { "Cylons" }),
        None => format!(
            "In turn {}, the fleet has come {} of the {KOBOL_DISTANCE} to Kobol. In the red: {}. {}",
            open.turn.max(1),
            open.distance,
            list(red, "and"),
            if revealed == 0 {
                "No Cylon has been revealed.".to_owned()
            } else {
                format!("{} revealed.", count(revealed, "Cylon"))
            }
        ),
    };
    let dials = Resource::ALL.iter().map(|each| (capitalized(each), open.dial(*each)));
    let cylon_ships = open.basestars.len() as u32 + open.in_space(|space| space.raiders + space.heavy_raiders);
    let others = [
        ("Distance", format!("{} of {KOBOL_DISTANCE}", open.distance)),
        ("Jump track", format!("{} of {}", open.jump, company.number(JUMP_END))),
        (
            "Boarding track",
            open.centurions
                .iter()
                .max()
                .map_or_else(|| "Clear".to_owned(), |space| format!("{space} of {}", company.number(BOARDING_END))),
        ),
        ("Cylon ships", cylon_ships.to_string()),
        ("Damaged locations", (open.damaged.len() + open.plain_damage).to_string()),
        ("Nukes", open.nukes.to_string()),
    ];
    let row = |seat: Seat| {
        let character = open.character(seat).map(|character| character.name.to_string()).unwrap_or_default();
        let cards = view.seen.held[seat.index()].skills.to_string();
        (
            seat,
            vec![
                company.name(seat),
                character,
                open.place_name(seat),
                open.titles(seat).join(" and "),
                cards,
                view.side(seat).to_owned(),
            ],
        )
    };
    Standing {
        summary,
        figures: dials
            .clone()
            .map(|(label, value)| (label, value.to_string()))
            .chain(others.map(|(label, value)| (label.to_owned(), value)))
            .collect(),
        rows: company.seats().map(row).collect(),
        marks: dials.map(|(name, value)| Mark { name, seat: None, value: value.into() }).collect(),
    }
}

pub(super) fn in_words(view: &View) -> Vec<String> {
    let (cards, seen) = (&view.open.cards, &view.seen);
    let mut lines: Vec<String> = AREAS.filter_map(|area| view.ships_in(area)).collect();
    lines.extend(view.open.crisis().map(|crisis| format!("Crisis: {}. {}", crisis.name, crisis.text)));
    lines.extend(
        view.open.check.iter().filter(|_| view.open.is_checking()).map(|check| format!("Check: {}.", check.terms())),
    );
    if view.who.is_some() {
        lines.push(format!("Your loyalty: {}", list(&seen.hand.loyalty, "and")));
        let skills = all_of(&cards.skills, &seen.hand.skills).map(|card| format!("{} [{}]", card.label(), card.id));
        lines.push(format!("Your skill cards: {}", list(skills, "and")));
    }
    let held = [
        ("Quorum cards", &seen.quorum, names_of(&cards.quorum, &seen.quorum)),
        ("Super Crises", &seen.hand.super_crises, names_of(&cards.crises, &seen.hand.super_crises)),
        ("Destinations", &seen.destinations, names_of(&cards.destinations, &seen.destinations)),
    ];
    lines.extend(
        held.into_iter()
            .filter(|(_, ids, _)| !ids.is_empty())
            .map(|(label, _, names)| format!("Your {label}: {names}")),
    );
    lines
}
