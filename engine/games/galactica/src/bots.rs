//! How bots play. Each plays for the side that its own loyalty cards give it, and suspects nobody.

use galaxy_engine::{
    kit::{chance::Chance, lookup::Vocabulary, seat::Seat},
    tabletop::{
        Session,
        bots::Mind,
        cards::{Deck, Id, all_of, copies},
        parsed::typed,
    },
};

use super::{
    Galactica, View,
    cards::{BRIG, Skill},
    settings::{JUMP_END, KOBOL_DISTANCE},
    state::{AREAS, Hand, Loyalty, Open, Place, Resource, Secret, Task},
};

pub(super) const MIND: Mind<Galactica> = Mind {
    imagine,
    worth,
    instinct,
    ideas,
    finish: |view| (view.open.task() == Some(&Task::Act)).then(|| "end".to_owned()),
    teams: &["Humans", "Cylons"],
    team: |open, secret, seat| {
        Some(if is_cylon(open, &secret.hands[seat.index()], seat) { "Cylons" } else { "Humans" })
    },
    standing_orders,
    rounds: |open| u64::from(open.turn) * 100 / open.players.len() as u64,
    usual_players: 4,
    practice_settings: &[],
};

/// No move that a bot tries draws more from one deck.
const CARDS_IMAGINED: usize = 6;
/// A hidden Cylon does more harm in checks than an open one, until the end is near.
const DISTANCE_TO_REVEAL: u32 = 6;

fn is_cylon(open: &Open, hand: &Hand, seat: Seat) -> bool {
    open.player(seat).is_revealed || hand.loyalty.contains(&Loyalty::Cylon)
}

fn imagine(view: &View, chance: &mut Chance) -> Secret {
    let (open, cards, seen) = (&view.open, &*view.open.cards, &view.seen);
    let mut some = |of: Vec<(&Id, u32)>, number: usize| {
        let all: Vec<Id> = of.into_iter().flat_map(|(id, count)| copies(id, count)).collect();
        (0..number).filter_map(|_| all.get(chance.index(all.len())).cloned()).collect::<Vec<Id>>()
    };
    let deck = |cards| Deck { cards, discards: Vec::new() };
    let skills = |skill: Option<Skill>| {
        cards.skills.iter().filter(|it| skill.is_none_or(|skill| it.skill == skill)).map(|it| (&it.id, 1)).collect()
    };
    let crises =
        |is_super| cards.crises.iter().filter(|it| it.is_super == is_super).map(|it| (&it.id, it.count)).collect();
    let quorum = || cards.quorum.iter().map(|it| (&it.id, it.count)).collect();
    let destinations = || cards.destinations.iter().map(|it| (&it.id, it.count)).collect();
    let civilians = || cards.civilians.iter().map(|it| (&it.id, it.count)).collect();
    let mut hands = Vec::new();
    for (seat, held) in view.company.seats().zip(&seen.held) {
        hands.push(match view.who == Some(seat) {
            true => seen.hand.clone(),
            false => Hand {
                loyalty: vec![Loyalty::NotACylon; held.loyalty],
                skills: some(skills(None), held.skills),
                super_crises: some(crises(true), held.super_crises),
            },
        });
    }
    let held_quorum = seen.held.iter().map(|held| held.quorum).sum();
    let is_choosing = open.task() == Some(&Task::ChooseDestination);
    Secret {
        hands,
        skills: std::array::from_fn(|at| deck(some(skills(Some(Skill::ALL[at])), CARDS_IMAGINED))),
        destiny: some(skills(None), CARDS_IMAGINED),
        pile: some(skills(None), seen.pile),
        loyalty: vec![Loyalty::NotACylon; 2 * seen.held.len()],
        crises: deck(some(crises(false), 2)),
        super_crises: deck(some(crises(true), 1)),
        quorum: deck(some(quorum(), 2)),
        quorum_hand: if open.president == view.who { seen.quorum.clone() } else { some(quorum(), held_quorum) },
        destinations: some(destinations(), 2),
        offered: if seen.destinations.is_empty() {
            some(destinations(), 2 * usize::from(is_choosing))
        } else {
            seen.destinations.clone()
        },
        civilians: some(civilians(), seen.civilians_in_pool),
        civilians_in_space: some(civilians(), open.in_space(|space| space.civilians) as usize),
        inspected: Vec::new(),
    }
}

/// What the ships in space will cost before the next jump.
fn threat(open: &Open) -> f64 {
    let area = |area: u8| {
        let (space, guards) = (open.space(area), open.space(area).vipers + open.pilots_in(area).len() as u32);
        let near = [(area + 4) % 6 + 1, area % 6 + 1].map(|each| f64::from(open.space(each).raiders));
        let hunters = (f64::from(space.raiders) + 0.5 * (near[0] + near[1]) - 1.5 * f64::from(guards)).max(0.0);
        0.2 * f64::from(space.raiders) + 0.5 * f64::from(space.heavy_raiders) - 0.2 * f64::from(guards)
            + 0.9 * hunters.min(f64::from(space.civilians))
    };
    let basestars = open.basestars.iter().map(|basestar| 2.0 - 0.6 * basestar.damage.len() as f64);
    AREAS.map(area).chain(basestars).sum()
}

/// In units of about one resource, for the humans.
fn prospects(session: &Session<Galactica>) -> f64 {
    let (open, end) = (&session.open, f64::from(session.company.number(JUMP_END)));
    let is_jumping = open.task() == Some(&Task::ChooseDestination);
    let (distance, jump) = (f64::from(open.distance), f64::from(open.jump));
    let (distance, jump) = if is_jumping { (distance + 1.7, 0.0) } else { (distance, jump) };
    let left = (f64::from(KOBOL_DISTANCE) - distance).max(0.0);
    let dial = |resource: &Resource| {
        let value = f64::from(open.dial(*resource)) - if is_jumping && *resource == Resource::Fuel { 1.6 } else { 0.0 };
        let spare = (value - left * if *resource == Resource::Fuel { 0.7 } else { 0.3 }).max(0.0);
        0.6 * value - 8.0 / (spare + 1.0) - if value <= 0.0 { 40.0 } else { 0.0 }
    };
    let hits = (open.damaged.len() + open.plain_damage) as f64;
    let boarders: f64 = open.centurions.iter().map(|space| 0.8 + 0.5 * f64::from(space * space)).sum();
    let hand = |(seat, player): (Seat, &super::state::Player)| {
        let is_held = open.location_of(seat).is_some_and(|place| place.is(BRIG));
        let cards = 0.15 * session.secret.hands[seat.index()].skills.len().min(10) as f64;
        if player.is_revealed {
            -1.5 * session.secret.hands[seat.index()].super_crises.len() as f64
        } else {
            cards - f64::from(is_held)
        }
    };
    let owed = |task: &Task| match task {
        Task::DiscardTo(seat, most) => {
            0.15 * session.secret.hands[seat.index()].skills.len().saturating_sub(*most) as f64
        }
        _ => 0.0,
    };
    let crisis = open.crisis().map_or(0.0, |it| 0.4 + f64::from(it.difficulty.unwrap_or(0)).powi(2) / 110.0);
    Resource::ALL.iter().map(dial).sum::<f64>() + open.seats().map(hand).sum::<f64>() + 1.0 * jump
        - 3.2 * left
        - threat(open) * (0.3 + (end - jump) / end)
        - open.agenda.iter().map(owed).sum::<f64>()
        - (0.25 * hits + 0.12 * hits * hits + boarders + crisis)
        + 0.25 * session.secret.quorum_hand.len().min(3) as f64
        + 0.5 * f64::from(open.nukes)
        - 0.1 * f64::from(open.vipers_damaged)
}

fn worth(session: &Session<Galactica>, seat: Seat) -> f64 {
    let for_humans =
        session.open.ending.as_ref().map_or_else(|| prospects(session), |it| if it.humans_win { 1e3 } else { -1e3 });
    if is_cylon(&session.open, &session.secret.hands[seat.index()], seat) { -for_humans } else { for_humans }
}

/// A human gives its share of what the check still seems to need.
fn contribution(view: &View, me: Seat) -> Option<String> {
    let (open, check) = (&view.open, view.open.check.as_ref()?);
    if is_cylon(open, &view.seen.hand, me) {
        return Some("contribute harm 2".to_owned());
    }
    let so_far: f64 = check
        .added
        .iter()
        .map(|(seat, cards)| *cards as f64 * if open.player(*seat).is_revealed { -2.5 } else { 1.3 })
        .sum();
    let to_come = open.seats().filter(|(seat, it)| !it.is_revealed && check.added.iter().all(|(each, _)| each != seat));
    let (needed, sharers) = (f64::from(check.difficulty) + 2.0 - so_far, to_come.count() as f64);
    let mut values: Vec<i32> =
        all_of(&open.cards.skills, &view.seen.hand.skills).map(|card| check.worth(card)).collect();
    values.retain(|value| *value > 0);
    values.sort_by_key(|value| -value);
    let given = |cards: usize| f64::from(values[..cards].iter().sum::<i32>());
    let is_hopeless = given(values.len()) + 5.0 * (sharers - 1.0) < needed - 5.0;
    let cards =
        (0..values.len()).find(|cards| given(*cards) >= 1.3 * needed / sharers.max(1.3)).unwrap_or(values.len());
    Some(if is_hopeless || cards == 0 { "contribute nothing".to_owned() } else { format!("contribute help {cards}") })
}

fn instinct(view: &View, chance: &mut Chance) -> Option<String> {
    let (open, me) = (&view.open, view.who?);
    let is_held = open.location_of(me).is_some_and(|place| place.is(BRIG));
    Some(match open.task()? {
        Task::Pick(_) => {
            let picks = open.cards.characters.iter().map(|each| format!("pick {}", typed(&each.id)));
            chance.pick(picks.filter(|order| view.judge(order).is_ok()))?
        }
        Task::Contribute(_) | Task::ContributeAtOnce(_) => contribution(view, me)?,
        Task::DiscardTo(..) => "discard lowest".to_owned(),
        Task::OrderAreas(_) => "areas".to_owned(),
        Task::Doubt(_) => "second".to_owned(),
        Task::ReadCrisis => "continue".to_owned(),
        Task::Act if view.judge("reveal").is_ok() && (is_held || open.distance >= DISTANCE_TO_REVEAL) => {
            "reveal".to_owned()
        }
        Task::Act if is_held => "use location".to_owned(),
        _ => return None,
    })
}

/// Each action, here and after each move.
fn ideas(view: &View) -> Option<Vec<String>> {
    let (open, me) = (&view.open, view.who.filter(|_| view.open.task() == Some(&Task::Act))?);
    let mut hand: Vec<_> = all_of(&open.cards.skills, &view.seen.hand.skills).collect();
    hand.sort_by_key(|card| card.value);
    let fare = hand.first().map(|card| format!(" discarding {}", typed(&card.id))).unwrap_or_default();
    let shots = ["attack raider", "attack heavy raider", "attack basestar"];
    let mut ideas: Vec<String> =
        ["use location", "use character", "nuke basestar 1"].into_iter().chain(shots).map(str::to_owned).collect();
    let playable = hand.iter().map(|card| &card.id).chain(&view.seen.quorum);
    ideas.extend(playable.map(|id| format!("play {}", typed(id))));
    for place in open.cards.locations.iter().filter(|_| !open.has_moved && !open.has_acted) {
        let is_crossing = open.location_of(me).is_none_or(|here| here.ship != place.ship);
        ideas.push(format!("move to {}{}\nuse location", typed(&place.id), if is_crossing { &fare } else { "" }));
    }
    if let Place::Space(here) = open.player(me).place {
        let near = [(here + 4) % 6 + 1, here % 6 + 1];
        ideas.extend(near.iter().flat_map(|area| shots.map(|shot| format!("fly to {area}\n{shot}"))));
    }
    ideas.sort();
    ideas.dedup();
    Some(ideas)
}

fn standing_orders(view: &View) -> Vec<String> {
    let is_cylon = view.who.is_some_and(|me| is_cylon(&view.open, &view.seen.hand, me));
    let draw = view.who.and_then(|me| super::moves::turn_draws(view, me).into_iter().next());
    let others = [if is_cylon { "contribute harm 2" } else { "contribute help 2" }, "discard lowest", "areas"];
    others.map(str::to_owned).into_iter().chain(draw.map(|choice| format!("draw {}", choice.value))).collect()
}
