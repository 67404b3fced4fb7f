//! What a card file can say that a card does, under the base game.

use galaxy_engine::{
    kit::phrase::Line,
    tabletop::{
        cards::{Id, all_of},
        effects::{Effects, Fact, Language, Target},
        moves::Choice,
    },
};

use super::{
    Garrison, View,
    cards::{Card, Type},
    state::SideId,
};
use crate::seating::SeatingView;

const FACTS: &[Fact] = &[
    Fact::amount("crew", "the number of personnel"),
    Fact::amount("cunning", "the crew’s Cunning"),
    Fact::amount("best cunning", "the highest Cunning"),
    Fact::whether("navigator", "there is a Navigator", "there is no Navigator"),
    Fact::whether("engineer", "there is an Engineer", "there is no Engineer"),
    Fact::whether("scientist", "there is a Scientist", "there is no Scientist"),
    Fact::whether("medic", "there is a Medic", "there is no Medic"),
    Fact::whether("envoy", "there is an Envoy", "there is no Envoy"),
    Fact::whether("guard", "there is a Guard", "there is no Guard"),
    Fact::whether("abroad", "the mission is outside your sector", "the mission is in your sector"),
];

pub(super) const LANGUAGE: Language = Language {
    orders: &[
        ("stop", "be stopped"),
        ("discard CARD from hand", "discard $1"),
        ("discard CARD from play", "discard $1"),
        ("draw N", "draw $1 card(s)"),
        ("take CARD from tent", "take $1 into your hand"),
        ("retrieve CARD", "take $1 into your hand"),
        ("adjust points +N", "score $1 point(s)"),
        ("adjust points -N", "lose $1 point(s)"),
        ("boost SHIP by N", "let $1 fly $2 further this turn"),
        ("ready SHIP", "give $1 another task this turn"),
        ("hold RIVAL", "keep $1 from flying in its next turn"),
        ("inspire N", "add $1 to your crews’ Cunning this turn"),
    ],
    targets: &[
        Target::secret("card", "CARD", "a card from your hand"),
        Target::secret("tent card", "CARD", "a card from your Tent"),
        Target::open("crew member", "CARD", "one of the crew"),
        Target::open("equipment", "CARD", "a piece of the crew’s equipment"),
        Target::open("recycled card", "CARD", "a card from your Recycle Deck"),
        Target::open("discarded card", "CARD", "a card from either discard pile"),
        Target::open("ship", "SHIP", "one of your ships"),
        Target::open("rival ship", "RIVAL", "a rival’s ship"),
    ],
    facts: FACTS,
    slot: |_, typed| Ok(typed.to_owned()),
};

pub(super) const POINTS: Language =
    Language { orders: &[("score N", "score $1")], targets: &[], facts: FACTS, slot: LANGUAGE.slot };

pub(super) const EFFECTS: Effects<Garrison> = Effects {
    language: &LANGUAGE,
    in_hand: |open| &open.resolving,
    in_hand_mut: |open| Some(&mut open.resolving),
    targets: |view, side, target| side_of(view, side).map(|side| targets(view, side, target)).unwrap_or_default(),
    fact: |view, side, name| side_of(view, side).and_then(|side| fact(view, side, name)).unwrap_or(0),
};

fn side_of(view: &View, name: &str) -> Option<SideId> {
    match name {
        "" => view.my_sides().min_by_key(|side| !view.open.active.contains(side)),
        _ => view.open.side_named(Line::new(name).ok()?.phrase()).ok(),
    }
}

pub(super) fn rival_ships(view: &View, side: SideId) -> impl Iterator<Item = Choice> {
    let rivals =
        view.open.sides.iter().filter(move |each| each.holder != view.open.sides[side].holder && !each.is_eliminated);
    rivals.flat_map(|rival| {
        let name = rival.name();
        rival.fleet.iter().map(move |ship| {
            Choice::new(format!("{} ship {}", name.to_lowercase(), ship.number), format!("{name}’s {}", ship.label()))
        })
    })
}

fn targets(view: &View, at: SideId, target: &str) -> Vec<Choice> {
    let (side, Some(own)) = (&view.open.sides[at], &view.seen.own[at]) else { return Vec::new() };
    let away = || {
        let ships =
            view.open.attempt_of(at).into_iter().flat_map(|attempt| &attempt.ships).filter_map(|it| side.ship(*it));
        ships.flat_map(|ship| ship.aboard.clone()).collect()
    };
    let (ids, kind): (Vec<Id>, _) = match target {
        "ship" => {
            return side.fleet.iter().map(|ship| Choice::new(format!("ship {}", ship.number), ship.label())).collect();
        }
        "rival ship" => return rival_ships(view, at).collect(),
        "card" => (own.hand.clone(), None),
        "tent card" => (own.tent.clone(), None),
        "crew member" => (away(), Some(Type::Personnel)),
        "equipment" => (away(), Some(Type::Equipment)),
        "recycled card" => (side.recycle.clone(), None),
        _ => ([&side.recycle[..], &side.unique].concat(), None),
    };
    let mut cards: Vec<&Card> = all_of(&own.list, &ids).filter(|card| kind.is_none() || card.kind == kind).collect();
    cards.sort_by_key(|card| &card.id);
    cards.into_iter().map(|card| Choice::named(&card.id, card.name.as_str())).collect()
}

/// Of the crews that are attempting a mission, or have just completed one, or else of those that have had no task.
fn fact(view: &View, at: SideId, fact: &str) -> Option<i64> {
    let (open, side) = (&view.open, &view.open.sides[at]);
    let ships = || side.fleet.iter().filter(|ship| side.last_mission.map_or(!ship.has_acted, |done| ship.at == done));
    let (mission, team) = match open.attempt_of(at) {
        Some(attempt) => (attempt.mission, open.team_at(at, attempt.mission)),
        None => (side.last_mission.or(ships().next().map(|ship| ship.at))?, open.team(at, ships())),
    };
    Some(match fact {
        "abroad" => (!open.missions.get(mission)?.is_in_sector_of(side.affiliation)).into(),
        _ => team.fact(fact),
    })
}
