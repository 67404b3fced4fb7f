//! The buttons of the table, and the safe defaults. Each names its seat, since a person may hold several.

use galaxy_engine::{
    kit::{lookup::Vocabulary, prose::capitalized},
    tabletop::{
        cards::{all_of, blanks_for},
        moves::{Choice, DECLARE, Move, NOW},
        parsed::typed,
    },
};

use super::{
    View,
    affiliation::{Affiliation, Role},
    cards::{CARD_VALUES, Card, MISSION_VALUES, Mission, Pile},
    effects::rival_ships,
    piles::Zone,
    state::{Attempt, Phase, SideId},
};
use crate::{piles::PileView, seating::SeatingView};

const CARDS: &str = "Your cards";
const VALUES: &str = "Type a card’s missing values";
const HOSTING: &str = "The host’s powers";

struct Seated<'a> {
    view: &'a View,
    side: SideId,
}

fn named<'a>(cards: impl IntoIterator<Item = &'a Card>) -> Vec<Choice> {
    cards.into_iter().map(|card| Choice::named(&card.id, card.name.as_str())).collect()
}

fn missions(view: &View, keep: impl Fn(usize) -> bool) -> Vec<Choice> {
    let label = |at: usize, mission: &Mission| {
        let most = if mission.variable == Some(true) { "up to " } else { "" };
        let values = mission.kind.zip(mission.points).map(|(kind, points)| format!(" ({kind}, {most}{points})"));
        format!("{}. {}{}", at + 1, mission.name, values.unwrap_or_default())
    };
    view.open
        .missions
        .iter()
        .enumerate()
        .filter(|(at, _)| keep(*at))
        .map(|(at, mission)| Choice::named(&mission.id, label(at, mission)))
        .collect()
}

/// The viewer's own come first, or else last, and of those the one that is to play.
fn sides(view: &View, own_first: bool, keep: impl Fn(SideId) -> bool) -> Vec<Choice> {
    let mut sides: Vec<SideId> = (0..view.open.sides.len()).filter(|at| keep(*at)).collect();
    sides.sort_by_key(|at| {
        ((Some(view.open.sides[*at].holder) == view.who) != own_first, !view.open.active.contains(at))
    });
    sides.into_iter().map(|at| Choice::word(view.open.sides[at].name())).collect()
}

pub(super) fn claimable(view: &View) -> Vec<Choice> {
    let seats = Affiliation::ALL.iter().map(Choice::word);
    seats.filter(|seat| view.judge(&format!("claim {}", seat.value)).is_ok()).collect()
}

impl Seated<'_> {
    fn offer(&self, group: &'static str, label: &str, order: &str) -> Move {
        let name = self.view.open.sides[self.side].name();
        let label = if self.view.my_sides().count() == 1 {
            label.to_owned()
        } else {
            format!("{name}: {}", label[..1].to_lowercase() + &label[1..])
        };
        Move::new(group, label, format!("as {}: {order}", name.to_lowercase()))
    }

    fn from(&self, zones: &[Zone]) -> Vec<Choice> {
        let of_zone = |zone: &Zone| {
            let cards = named(self.view.zone(self.side, *zone)).into_iter();
            cards
                .map(|card| {
                    Choice::new(
                        format!("{} from {zone}", card.value),
                        format!("{}, from your {}", card.label, zone.in_words()),
                    )
                })
                .collect::<Vec<_>>()
        };
        zones.iter().flat_map(of_zone).collect()
    }

    fn reveals(&self, group: &'static str) -> Vec<Move> {
        let open = &self.view.open;
        let is_own = |attempt: &Attempt| {
            open.dealer_for(attempt.side) == self.side && Some(open.sides[attempt.side].holder) == self.view.who
        };
        if open.attempts.iter().any(is_own) {
            return vec![self.offer(group, "Reveal, as the die chooses", "reveal any")];
        }
        let reveal = |pile: &Pile| {
            self.offer(group, &format!("Reveal from the {} pile", pile.title()), &format!("reveal {pile}"))
        };
        Pile::ALL.iter().map(reveal).collect()
    }

    fn set_up(&self) -> Vec<Move> {
        let (view, offer) = (self.view, |label: &str, order: &str| self.offer(NOW, label, order));
        match view.open.phase {
            Phase::Decks if !view.open.sides[self.side].has_deck => {
                let sizes = [
                    ("Draw deck", "draw", 40),
                    ("Space dilemmas", "space", 10),
                    ("Space/Planet dilemmas", "dual", 10),
                    ("Planet dilemmas", "planet", 10),
                    ("Other seed cards", "seed", 0),
                    ("Q’s Tent", "tent", 0),
                ];
                let numbered = self.offer("Play your own cards on trust", "Take numbered cards", "deck numbered");
                vec![
                    offer("Take the practice deck", "deck practice"),
                    sizes.into_iter().fold(numbered, |offer, (label, lead, size)| offer.number(label, lead, size)),
                ]
            }
            Phase::Direction if self.side == 0 => vec![
                offer("Play counter-clockwise", "direction counter-clockwise"),
                offer("Play clockwise", "direction clockwise"),
            ],
            Phase::Seeding if view.open.active.first() == Some(&self.side) => {
                let cards = view.own(self.side).map(|own| named(all_of(&own.list, &own.unseeded))).unwrap_or_default();
                vec![
                    offer("Place your Outpost", "outpost at").one(
                        "Mission",
                        "",
                        missions(view, |_| view.open.sides[self.side].role == Role::Militia),
                    ),
                    offer("Finish seeding", "finish"),
                    offer("Seed a card", "seed").one("Card", "", cards).one(
                        "Face down under",
                        "under",
                        missions(view, |_| true).into_iter().chain([Choice::new("", "No mission: face up")]),
                    ),
                ]
            }
            _ => Vec::new(),
        }
    }

    fn attempt(&self, attempt: &Attempt) -> Vec<Move> {
        let (mission, offer) =
            (&self.view.open.missions[attempt.mission], |label: &str, order: &str| self.offer(NOW, label, order));
        let complete = offer("Complete the mission", "complete");
        vec![
            offer("Get past it", "continue"),
            if mission.variable == Some(true) {
                complete.number("Points scored", "", mission.points.map(|points| points as i32))
            } else {
                complete
            },
            offer(if attempt.dilemma.is_some() { "Be stopped" } else { "Break off the attempt" }, "stop"),
        ]
    }

    fn turn(&self) -> Vec<Move> {
        let (view, open, offer) =
            (self.view, &self.view.open, |label: &str, order: &str| self.offer(NOW, label, order));
        let mut moves = open.attempt_of(self.side).map(|attempt| self.attempt(attempt)).unwrap_or_default();
        let (side, hand) = (&open.sides[self.side], view.zone(self.side, Zone::Hand));
        let ships = || side.fleet.iter().map(|ship| Choice::new(format!("ship {}", ship.number), ship.label()));
        let (crew, others): (Vec<&Card>, _) = hand.into_iter().partition(|card| card.travels() && side.is_worked);
        let treaties =
            view.zone(self.side, Zone::Tent).into_iter().filter(|card| side.is_worked && !card.treaty.is_empty());
        let treaties = named(treaties).into_iter().map(|it| Choice::new(format!("{} from tent", it.value), it.label));
        let travellers = side.cards_in_play().filter(|card| card.travels());
        moves.extend([
            offer("Add to a crew", "play").one("Card", "", named(crew)).one("Aboard", "aboard", ships()),
            offer("Play a card", "play").one("Card", "", named(others)),
            offer("Draw a card", "draw"),
        ]);
        for ship in &side.fleet {
            let is_in_range = |at: usize| !side.is_worked || open.distance(ship.at, at) <= ship.range_left;
            moves.push(offer(&format!("Fly {}", ship.label()), &format!("fly ship {} to", ship.number)).one(
                "To",
                "",
                missions(view, is_in_range),
            ));
        }
        let outposts = open
            .sides
            .iter()
            .map(|it| Choice::new(format!("{} outpost", it.name().to_lowercase()), format!("{}’s outpost", it.name())));
        let targets = rival_ships(view, self.side).chain(outposts).filter(|_| side.is_worked);
        moves.extend([
            offer("Change ship", "transfer").one("Who", "", named(travellers)).one("To", "to", ships()),
            offer("Attack", "attack").one("Target", "", targets).one("With", "with", ships()),
            offer("Play a Treaty", "play").one("Treaty", "", treaties),
        ]);
        if open.attempt_of(self.side).is_none() {
            let most = open.missions.iter().filter_map(|mission| mission.points).max().unwrap_or(0) as i32;
            moves.extend([
                offer("Attempt a mission", "attempt").one(
                    "Mission",
                    "",
                    missions(view, |at| {
                        !open.progress[at].is_done() && (!side.is_worked || side.fleet.iter().any(|ship| ship.at == at))
                    }),
                ),
                offer("Annex", "annex")
                    .one("Mission", "", missions(view, |_| view.company.number("annex_value") > 0))
                    .number("Your Cunning", "cunning", most + 1),
                offer("End the turn", "end"),
            ]);
        }
        moves
    }

    fn cards(&self) -> Vec<Move> {
        let (view, side) = (self.view, &self.view.open.sides[self.side]);
        let Some(own) = view.seen.own[self.side].as_ref().filter(|_| !side.is_eliminated) else { return Vec::new() };
        let at_hand = [view.zone(self.side, Zone::Hand), view.zone(self.side, Zone::Play)].concat();
        let discards = all_of(&own.list, &side.recycle).chain(all_of(&own.list, &side.unique));
        let mut moves = vec![
            self.offer(CARDS, "Discard", "discard").one("Card", "", self.from(&[Zone::Play, Zone::Hand])),
            self.offer(CARDS, "Retrieve", "retrieve").one("Card", "", named(discards)).one(
                "Using",
                "using",
                named(at_hand.iter().copied().filter(|card| card.reach().is_some())),
            ),
            self.offer(CARDS, "Play as a card allows", "play")
                .one("Card", "", self.from(&[Zone::Hand, Zone::Seeded, Zone::Tent]))
                .because(),
            self.offer(CARDS, "Take into hand", "take")
                .one("Card", "", self.from(&[Zone::Tent, Zone::Play, Zone::Seeded, Zone::Deck]))
                .because(),
            self.offer(CARDS, "Draw as a card allows", "draw").number("How many", "", 1).because(),
        ];
        let describe = |card: &&Card| {
            self.offer(VALUES, &format!("Describe {}", card.name), &format!("describe {} with", typed(&card.id)))
                .and(blanks_for(*card, &CARD_VALUES))
                .vouched()
        };
        moves.extend(at_hand.iter().filter(|card| card.kind.is_none()).map(describe));
        moves
    }

    fn moves(&self) -> Vec<Move> {
        let open = &self.view.open;
        if open.phase != Phase::Play {
            return self.set_up();
        }
        let mut moves = Vec::new();
        if open.accusations.iter().any(|(victim, _)| *victim == self.side) {
            moves.extend([
                self.offer(NOW, "Deny the elimination", "deny"),
                self.offer(NOW, "Confirm the elimination", "confirm").grave(),
            ]);
        }
        moves.extend(
            open.attempts
                .iter()
                .filter(|attempt| open.dealer_for(attempt.side) == self.side)
                .take(1)
                .flat_map(|_| self.reveals(NOW)),
        );
        if open.active.contains(&self.side) {
            moves.extend(self.turn());
        }
        moves
    }
}

fn hosting(view: &View) -> Vec<Move> {
    let (open, offer) = (&view.open, |label: &str, order: &str| Move::new(HOSTING, label, order));
    let accused = || sides(view, true, |at| open.accusations.iter().any(|(victim, _)| *victim == at));
    let mut moves = vec![
        offer("Confirm an elimination", "confirm").one("Of", "", accused()).grave(),
        offer("Dismiss an elimination", "deny").one("Of", "", accused()),
        offer("Reinstate a seat", "reinstate").one("Seat", "", sides(view, true, |at| open.sides[at].is_eliminated)),
        offer("Close the game", "close").grave(),
        offer("Ban a card", "ban").text("Its name", ""),
        offer("Lift a ban", "unban").one("Card", "", open.bans.iter().map(|name| Choice::named(name, name.as_str()))),
        offer("Post a scenario", "scenario").text("Its text", ""),
    ];
    moves.extend(
        open.attempts.iter().flat_map(|attempt| Seated { view, side: open.dealer_for(attempt.side) }.reveals(HOSTING)),
    );
    moves
}

pub(super) fn awaited(view: &View) -> Vec<Move> {
    let open = &view.open;
    if open.phase == Phase::Claiming && view.who.is_some() {
        let bureaucracies = Affiliation::ALL.iter().map(|each| format!("{each} {}", Role::Bureaucracy));
        let seats = Affiliation::ALL.iter().map(capitalized).chain(bureaucracies).map(Choice::word);
        return vec![
            Move::new(NOW, "Claim the seat", "claim").one("Seat", "", seats),
            Move::new("Change your mind", "Release the seat", "release").one("Seat", "", sides(view, true, |_| true)),
        ];
    }
    view.my_sides().flat_map(|side| Seated { view, side }.moves()).collect()
}

pub(super) fn at_any_time(view: &View) -> Vec<Move> {
    let open = &view.open;
    if open.phase == Phase::Claiming && view.who.is_some() {
        return Vec::new();
    }
    let seated = view.my_sides().filter(|_| open.phase == Phase::Play);
    let mut moves: Vec<Move> = seated.flat_map(|side| Seated { view, side }.cards()).collect();
    let standing = |own_first| sides(view, own_first, |at| !open.sides[at].is_eliminated);
    moves.extend([
        Move::new(DECLARE, "Declare points", "adjust points")
            .number("Points, or a loss such as -5", "", 5)
            .one("For", "for", sides(view, true, |_| true))
            .because(),
        Move::new(DECLARE, "Declare an elimination", "eliminate").one("Of", "", standing(false)).one(
            "By",
            "by",
            standing(true),
        ),
    ]);
    let unknown = open.missions.iter().filter(|mission| mission.kind.is_none() || mission.points.is_none());
    moves.extend(unknown.map(|mission| {
        Move::new(VALUES, format!("Describe {}", mission.name), format!("describe {} with", typed(&mission.id)))
            .and(blanks_for(mission, &MISSION_VALUES))
            .vouched()
    }));
    if view.who.is_none() {
        moves.extend(hosting(view));
    }
    moves
}

/// Nobody is eliminated, and no mission completed, by default.
pub(super) fn fallback(view: &View) -> Option<String> {
    if view.open.phase != Phase::Play {
        return view.first_move();
    }
    let orders = ["deny", "reveal space planet", "reveal space", "reveal planet", "stop", "end"];
    let is_waiting = |side: SideId, order: &str| {
        order == "stop"
            && view.open.attempt_of(side).is_some_and(|attempt| attempt.dilemma.is_none() && attempt.owed > 0)
    };
    let lines = orders
        .into_iter()
        .flat_map(|order| view.my_sides().filter(move |side| !is_waiting(*side, order)).map(move |side| (side, order)));
    lines
        .map(|(side, order)| format!("as {}: {order}", view.open.sides[side].name().to_lowercase()))
        .find(|line| view.judge(line).is_ok())
}
