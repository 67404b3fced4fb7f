//! How bots play the base game. With any other deck they cannot read the cards, and give the safe defaults.

use galaxy_engine::{
    kit::{chance::Chance, seat::Seat},
    tabletop::{Session, bots::Mind, cards::all_of, parsed::typed},
};

use super::{
    Garrison, View,
    base_game::Team,
    effects::rival_ships,
    fleet::Ship,
    state::{Open, Own, Phase, Secret, SideId},
};
use crate::seating::SeatingView;

pub(super) const MIND: Mind<Garrison> = Mind {
    imagine,
    worth,
    instinct,
    ideas,
    finish,
    teams: &[],
    team: |_, _, _| None,
    standing_orders: |_| ["reveal any", "finish"].map(str::to_owned).into(),
    rounds: |open| open.sides.iter().map(|side| u64::from(side.turns)).max().unwrap_or(0) * 100,
    usual_players: 4,
    practice_settings: &[("length", "skirmish")],
};

/// How far off a mission still draws a ship.
const HORIZON: u32 = 5;

fn imagine(view: &View, chance: &mut Chance) -> Secret {
    let own = |(at, own): (SideId, &Option<Own>)| {
        let mut own = own.clone().unwrap_or_else(|| Own { list: view.open.sides[at].shown.clone(), ..Own::default() });
        own.dilemmas.iter_mut().chain([&mut own.deck]).for_each(|pile| chance.shuffle(pile));
        own
    };
    Secret { sides: view.seen.own.iter().enumerate().map(own).collect() }
}

/// The most that a ship can hope for from a mission, less for each turn that it takes to get there.
fn prospect(open: &Open, side: SideId, ship: &Ship) -> f64 {
    let seat = &open.sides[side];
    let team: Team = open.team(side, [ship]);
    let luck = 0.45 + 0.07 * team.skills.iter().filter(|held| **held > 0).count() as f64;
    let is_near =
        |at: &usize| !open.progress[*at].is_done() && open.distance(ship.at, *at) <= HORIZON + ship.range_left;
    let hope = |at: usize| {
        let (mission, distance) = (&open.missions[at], open.distance(ship.at, at));
        let left = mission.dilemmas().saturating_sub(seat.faced.get(&mission.id).copied().unwrap_or(0));
        let delay = match distance {
            0 => {
                if ship.has_acted {
                    0.6
                } else {
                    1.0
                }
            }
            _ if distance <= ship.range_left && !ship.has_acted => 0.9,
            _ => 0.55 * 0.9f64.powi(distance as i32),
        };
        (f64::from(mission.points.unwrap_or(0)) * luck.powi(left as i32).max(0.3) * delay, mission)
    };
    let mut hopes: Vec<_> = (0..open.missions.len()).filter(is_near).map(hope).collect();
    hopes.sort_by(|a, b| b.0.total_cmp(&a.0));
    hopes
        .iter()
        .find(|(_, mission)| team.personnel > 0 && team.meets(&mission.base_needs))
        .map_or(0.0, |(hope, _)| *hope)
}

fn standing(open: &Open, at: SideId) -> f64 {
    let side = &open.sides[at];
    let ship = |ship: &Ship| {
        let team = open.team(at, [ship]);
        let crew = 1.5 * f64::from(team.personnel) + 1.5 * team.skills.iter().filter(|held| **held > 0).count() as f64;
        (3.0 + crew) * if ship.is_damaged { 0.6 } else { 1.0 }
    };
    open.total(at) as f64 + side.fleet.iter().map(ship).sum::<f64>() - 8.0 * f64::from(side.outpost_hits.pow(2))
}

fn worth(session: &Session<Garrison>, seat: Seat) -> f64 {
    let open = &session.open;
    let of_side = |at: SideId| {
        let side = &open.sides[at];
        if side.holder != seat {
            return -standing(open, at) / open.sides.len() as f64;
        }
        let allies = (0..open.sides.len()).filter(|other| open.are_allied(at, *other)).count().min(1);
        let offers = side.cards_in_play().filter(|card| !card.treaty.is_empty()).count().min(1);
        let lasting = side.cards_in_play().filter(|card| !card.on_complete.is_empty()).count();
        standing(open, at)
            + side.fleet.iter().map(|ship| prospect(open, at, ship)).sum::<f64>()
            + 6.0 * allies as f64
            + 0.3 * offers as f64
            + 2.0 * lasting as f64
            + 0.5 * session.secret.sides[at].hand.len().min(8) as f64
    };
    (0..open.sides.len()).map(of_side).sum()
}

fn in_turn(view: &View) -> Option<(SideId, String)> {
    let is_free = |at: &SideId| {
        view.open.active.contains(at) && view.open.attempt_of(*at).is_none() && view.open.sides[*at].is_worked
    };
    let side = view.my_sides().find(is_free).filter(|_| view.open.phase == Phase::Play)?;
    Some((side, format!("as {}: ", view.open.sides[side].name().to_lowercase())))
}

fn instinct(view: &View, chance: &mut Chance) -> Option<String> {
    match view.open.phase {
        Phase::Claiming => chance.pick(super::moves::claimable(view)).map(|seat| format!("claim {}", seat.value)),
        Phase::Play if view.judge("reveal any").is_ok() => Some("reveal any".to_owned()),
        _ if in_turn(view).is_some() => None,
        _ => super::moves::fallback(view),
    }
}

fn ideas(view: &View) -> Option<Vec<String>> {
    let ((at, opening), open) = (in_turn(view)?, &view.open);
    let (side, own) = (&open.sides[at], view.seen.own[at].as_ref()?);
    let mut ideas: Vec<String> = Vec::new();
    for card in all_of(&own.list, &own.hand) {
        let ships = side.fleet.iter().filter(|_| card.travels()).map(|ship| format!(" aboard ship {}", ship.number));
        ideas.extend(
            ships.chain((!card.travels()).then(String::new)).map(|ship| format!("play {}{ship}", typed(&card.id))),
        );
    }
    ideas.extend(
        all_of(&own.list, &own.tent)
            .filter(|it| !it.treaty.is_empty())
            .map(|it| format!("play {} from tent", typed(&it.id))),
    );
    let rivals: Vec<_> = rival_ships(view, at).collect();
    for ship in side.fleet.iter().filter(|ship| !ship.has_acted) {
        let fly = |to: usize| format!("fly ship {} to {}", ship.number, typed(&open.missions[to].id));
        let is_in_range = |to: &usize| open.distance(ship.at, *to) <= ship.range_left;
        ideas.extend((0..open.missions.len()).filter(is_in_range).map(fly));
        let enemies = (0..open.sides.len())
            .filter(|each| open.sides[*each].holder != side.holder && !open.sides[*each].is_eliminated);
        let places = enemies.clone().flat_map(|each| open.sides[each].fleet.iter().map(|it| it.at));
        let outposts = enemies.map(|each| (format!("{} outpost", open.sides[each].name()), open.home(each)));
        let targets = rivals.iter().map(|it| it.value.clone()).zip(places).chain(outposts);
        for (target, place) in targets.filter(|(_, place)| is_in_range(place)) {
            let approach = if place == ship.at { String::new() } else { format!("{}\n{opening}", fly(place)) };
            ideas.push(format!("{approach}attack {target} with ship {}", ship.number));
        }
        let near = side
            .fleet
            .iter()
            .filter(|other| other.at == ship.at && other.number != ship.number)
            .flat_map(|it| it.aboard.clone());
        ideas
            .extend(near.chain(side.ashore()).map(|card| format!("transfer {} to ship {}", typed(&card), ship.number)));
    }
    ideas.sort();
    ideas.dedup();
    Some(ideas.into_iter().map(|idea| format!("{opening}{idea}")).collect())
}

/// A ship that has nothing better to do attempts the mission where it is.
fn finish(view: &View) -> Option<String> {
    let (at, opening) = in_turn(view)?;
    let attempts = view.open.sides[at]
        .fleet
        .iter()
        .map(|ship| &view.open.missions[ship.at])
        .filter(|it| !it.base_needs.is_empty());
    let mut attempts = attempts.map(|mission| format!("{opening}attempt {}", typed(&mission.id)));
    attempts.find(|order| view.judge(order).is_ok()).or(Some(format!("{opening}end")))
}
