//! The buttons of the table, and the safe defaults.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        prose::{capitalized, list},
        seat::Seat,
    },
    tabletop::{
        cards::{all_of, blanks_for},
        moves::{Choice, DECLARE, Move, NOW},
        parsed::typed,
    },
};

use super::{
    View,
    cards::{Activation, CRISIS_VALUES, DESTINATION_VALUES, Ship, Skill, SkillCard},
    combat::Piece,
    declarations::Counter,
    state::{AREAS, Place, Task},
    turn::{draws, in_words},
};
use crate::turn::TurnView;

const CYLONS: &str = "Only for a Cylon";
const ALLOWED: &str = "An action that a card allows";

pub(super) fn hand(view: &View) -> Vec<&SkillCard> {
    let mut cards: Vec<&SkillCard> = all_of(&view.open.cards.skills, &view.seen.hand.skills).collect();
    cards.sort_by_key(|card| (card.value, card.skill));
    cards
}

pub(super) fn hand_choices(view: &View) -> Vec<Choice> {
    let mut cards = hand(view);
    cards.sort_by_key(|card| card.skill);
    cards.into_iter().map(|card| Choice::named(&card.id, card.label())).collect()
}

/// What the check asks, and the hand with what each card would count, the most helpful first.
pub(super) fn for_the_check(view: &View) -> (String, Vec<Choice>) {
    let Some(check) = &view.open.check else { return ("Cards to add face down".to_owned(), hand_choices(view)) };
    let mut cards = hand(view);
    cards.sort_by_key(|card| -check.worth(card));
    let label = |card: &SkillCard| format!("{:+} ", check.worth(card)).replace('-', "−") + card.name.as_str();
    let asked =
        format!("{} needs {} in {}. Add, face down:", check.title, check.difficulty, list(&check.colours, "and"));
    (asked, cards.into_iter().map(|card| Choice::named(&card.id, label(card))).collect())
}

pub(super) fn areas() -> impl Iterator<Item = Choice> {
    AREAS.map(|area| Choice::new(area.to_string(), format!("Area {area}")))
}

fn locations(view: &View, keep: impl Fn(Ship) -> bool) -> Vec<Choice> {
    let places = view.open.cards.locations.iter().filter(|place| keep(place.ship));
    places.map(|place| Choice::named(&place.id, place.name.as_str())).collect()
}

/// Those of these pieces that are in space, area by area.
pub(super) fn in_space(view: &View, pieces: &[Piece]) -> Vec<Choice> {
    let mut choices = Vec::new();
    for piece in pieces {
        if *piece == Piece::Basestar {
            let basestars = view.open.basestars.iter().zip(1..);
            choices.extend(basestars.map(|(each, number)| {
                Choice::new(format!("basestar {number}"), format!("Basestar {number}, in area {}", each.area))
            }));
        } else if *piece == Piece::Civilian && !view.open.convoy.is_empty() {
            choices.extend(view.open.convoy.iter().map(|(letter, area)| {
                Choice::new(format!("civilian {letter}"), format!("Civilian ship {letter}, in area {area}"))
            }));
        } else {
            let held = AREAS.filter(|area| view.open.pieces(*piece, *area) > 0);
            choices.extend(held.map(|area| {
                Choice::new(
                    format!("{piece} in {area}").to_lowercase(),
                    format!("{} in area {area}", capitalized(piece)),
                )
            }));
        }
    }
    choices
}

fn actions(view: &View, group: &'static str) -> Vec<Move> {
    let (open, offer) = (&view.open, |label: &str, order: &str| Move::new(group, label, order));
    let targets = || in_space(view, &[Piece::Raider, Piece::HeavyRaider, Piece::Basestar]);
    let unpiloted = AREAS.filter(|from| open.space(*from).vipers > 0).flat_map(|from| {
        [(from + 4) % 6 + 1, from % 6 + 1]
            .map(|to| Choice::new(format!("from {from} to {to}"), format!("From area {from} to area {to}")))
    });
    let quorum = all_of(&open.cards.quorum, &view.seen.quorum)
        .map(|card| Choice::named(&card.id, format!("{} (Quorum)", card.name)));
    let damaged =
        all_of(&open.cards.locations, &open.damaged).map(|place| Choice::named(&place.id, place.name.as_str()));
    let with_viper = |target: Choice| Choice { value: format!("{} with viper", target.value), ..target };
    vec![
        offer("Fly", "fly to").one("To", "", areas()),
        offer("Attack", "attack").one("Target", "", targets().into_iter().chain([Choice::word("centurion")])),
        offer("Fire a nuke", "nuke").one("Target", "", in_space(view, &[Piece::Basestar])),
        offer("Jump early", "jump"),
        offer("Play a card", "play").one("Card", "", quorum.chain(hand_choices(view))),
        offer("Launch in a Viper", "launch myself in").one("Into", "", areas()),
        offer("Launch an unpiloted Viper", "launch viper in").one("Into", "", areas()),
        offer("Fly an unpiloted Viper", "fly viper").one("Course", "", unpiloted),
        offer("Attack with an unpiloted Viper", "attack").one("Target", "", targets().into_iter().map(with_viper)),
        offer("Repair", "repair").one("What", "", damaged.chain([Choice::new("viper", "A Viper")])),
        offer("Call on the Cylon ships", "activate").one(
            "To",
            "",
            Activation::ALL.iter().map(|kind| Choice::new(kind.label(), capitalized(kind.in_words()))),
        ),
    ]
}

/// The ways in which a seat can draw at the start of its turn.
pub(super) fn turn_draws(view: &View, seat: Seat) -> Vec<Choice> {
    draws(&view.open.turn_draw(seat)).iter().map(|hand| Choice::word(in_words(hand))).collect()
}

fn turn(view: &View, me: Seat) -> Vec<Move> {
    let (open, offer) = (&view.open, |label: &str, order: &str| Move::new(NOW, label, order));
    let ship = open.location_of(me).map(|place| place.ship);
    let crossing = if matches!(open.player(me).place, Place::Space(_)) {
        offer("Land", "land at")
    } else {
        offer("Change ship", "move to")
    };
    let supers = all_of(&open.cards.crises, &view.seen.hand.super_crises)
        .map(|card| Choice::named(&card.id, card.name.as_str()));
    let mut moves = vec![
        offer("Move", "move to").one("To", "", locations(view, |each| Some(each) == ship)),
        crossing.one("To", "", locations(view, |each| Some(each) != ship)).one(
            "Discarding",
            "discarding",
            hand_choices(view),
        ),
        offer("Use your character", "use character").about(open.player(me).character.as_ref()),
        offer("Use Caprica", "caprica").one(
            "For",
            "",
            [Choice::new("crisis", "The top Crisis")].into_iter().chain(supers),
        ),
    ];
    moves.extend(actions(view, NOW));
    // A location has one button: its effect, or else the order that the rules know it by.
    if let Some(here) = open.location_of(me) {
        let has_effect = view.company.is_automatic() && !here.on_use.is_empty();
        let is_its_own = |each: &Move| here.own_order() == Some(&*each.order) && !each.label.contains("Viper");
        moves.retain(|each| !(has_effect && is_its_own(each)));
        if has_effect || here.own_order().is_none() {
            moves.insert(0, offer(&format!("Use {}", here.name), "use location").about(Some(&here.id)));
        }
    }
    moves.push(offer(if open.player(me).is_revealed { "End the turn" } else { "End, and draw the Crisis" }, "end"));
    moves
}

pub(super) fn awaited(view: &View, me: Seat) -> Vec<Move> {
    let (open, offer) = (&view.open, |label: &str, order: &str| Move::new(NOW, label, order));
    match open.task() {
        Some(Task::Pick(_)) => {
            let characters = open
                .cards
                .characters
                .iter()
                .map(|each| Choice::named(&each.id, format!("{} ({})", each.name, each.role)));
            vec![offer("Pick", "pick").one("Character", "", characters)]
        }
        Some(Task::OpeningHands(_) | Task::Skills) => {
            let hands = draws(&view.due_draw().map(|(slots, _)| slots).unwrap_or_default());
            vec![offer("Draw", "draw").one("Skill cards", "", hands.iter().map(|hand| Choice::word(in_words(hand))))]
        }
        Some(Task::Act) => turn(view, me),
        Some(Task::ReadCrisis) => {
            let blanks = open.crisis().map(|crisis| blanks_for(crisis, &CRISIS_VALUES)).unwrap_or_default();
            vec![
                offer("Describe the card", "describe with").and(blanks).vouched(),
                offer("It has no values", "continue"),
            ]
        }
        Some(Task::Choose(_)) => vec![
            offer("Take the check", "choose check"),
            offer("Take the alternative", "choose alternative"),
            offer("Take the first option", "choose first"),
            offer("Take the second option", "choose second"),
        ],
        Some(Task::StartCheck) => vec![offer("Start the check", "check")],
        Some(Task::Doubt(_)) => {
            vec![offer("Second the declaration", "second").grave(), offer("Object to it", "object")]
        }
        Some(Task::Contribute(_) | Task::ContributeAtOnce(_)) if open.player(me).is_revealed => {
            vec![offer("Add to the check", "contribute").one(
                "Card",
                "",
                [Choice::new("nothing", "Nothing")].into_iter().chain(hand_choices(view)),
            )]
        }
        Some(Task::Contribute(_) | Task::ContributeAtOnce(_)) => {
            let (label, cards) = for_the_check(view);
            let add = (!cards.is_empty()).then(|| offer("Add to the check", "contribute").some(&label, "", cards));
            add.into_iter().chain([offer("Pass", "contribute nothing")]).collect()
        }
        Some(Task::Effects(_)) => vec![offer("Continue", "continue")],
        Some(Task::OrderAreas(kind)) => {
            let held: Vec<_> = open.activated(*kind).into_iter().map(|(area, _)| area).collect();
            let places = ["First", "Second", "Third", "Fourth", "Fifth"].into_iter().take(held.len().saturating_sub(1));
            let choices = || {
                [Choice::new("", "The lowest left")]
                    .into_iter()
                    .chain(areas().filter(|area| held.iter().any(|each| each.to_string() == area.value)))
            };
            vec![
                places
                    .fold(offer("Activate in this order", "areas"), |offer, place| offer.one(place, ",", choices()))
                    .vouched(),
            ]
        }
        Some(Task::Target(_)) => vec![offer("Choose the target", "target").one("Pilot", "", view.players())],
        Some(Task::ChooseDestination) => {
            let keep = |card: &super::cards::Destination| match card.distance {
                Some(_) => {
                    offer(&format!("Go to {}", card.name), &format!("keep {}", typed(&card.id))).about(Some(&card.id))
                }
                None => offer(&format!("Go to {}", card.name), &format!("keep {} with", typed(&card.id)))
                    .and(blanks_for(card, &DESTINATION_VALUES))
                    .vouched(),
            };
            let mut moves: Vec<Move> = all_of(&open.cards.destinations, &view.seen.destinations).map(keep).collect();
            moves.dedup();
            moves
        }
        Some(Task::GiveSympathizer(_)) => {
            vec![offer("Hand it on", "give sympathizer to").one("To", "", view.players())]
        }
        Some(Task::DiscardTo(_, most)) => {
            let label = format!("Choose {}", view.seen.hand.skills.len().saturating_sub(*most));
            vec![offer("Discard", "discard").some(&label, "", hand_choices(view)).vouched()]
        }
        _ => Vec::new(),
    }
}

/// Humans are offered these too, so that an onlooker learns nothing from a screen.
fn reveals(view: &View) -> Vec<Move> {
    let Some(me) = view.who.filter(|me| view.open.turn > 0 && !view.open.player(*me).is_revealed) else {
        return Vec::new();
    };
    let can_act = view.open.task() == Some(&Task::Act) && view.open.current == me && !view.open.has_acted;
    let offer = |label: &str| Move::new(CYLONS, label, "reveal").grave().vouched();
    can_act
        .then(|| offer("Reveal, as your action"))
        .into_iter()
        .chain([offer("Reveal, as a card allows").because()])
        .collect()
}

pub(super) fn at_any_time(view: &View) -> Vec<Move> {
    let offer = |label: &str, order: &str| Move::new(DECLARE, label, order);
    let placeable =
        [Piece::Raider, Piece::HeavyRaider, Piece::Basestar, Piece::Civilian, Piece::Viper, Piece::Centurion];
    let in_reserve = [Choice::new("viper", "A Viper in the reserves")];
    let destroyable = [Choice::new("civilian", "A civilian ship from the pool"), Choice::new("raptor", "A Raptor")];
    let drawable = Skill::ALL.iter().map(Choice::word).chain([Choice::word("quorum"), Choice::word("super crisis")]);
    let mut moves = vec![
        offer("Change a dial or a track", "adjust")
            .one("What", "", Counter::ALL.iter().map(Choice::word))
            .number("By", "", -1),
        offer("Place ships", "place")
            .number("How many", "", 1)
            .one("What", "", placeable.iter().map(Choice::word))
            .one("Where", "in", areas()),
        offer("Remove ships", "remove").number("How many", "", 1).one(
            "What",
            "",
            in_space(view, &placeable).into_iter().chain([Choice::word("centurion")]),
        ),
        offer("Destroy", "destroy").one(
            "What",
            "",
            in_space(view, &[Piece::Civilian, Piece::Viper]).into_iter().chain(destroyable).chain(in_reserve.clone()),
        ),
        offer("Damage", "damage").one(
            "What",
            "",
            [Choice::word("galactica")]
                .into_iter()
                .chain(in_space(view, &[Piece::Basestar, Piece::Viper]))
                .chain(in_reserve),
        ),
        offer("Send a player", "send").one("Who", "", view.players()).one("To", "to", locations(view, |_| true)),
        offer("Have a player discard", "force").one("Who", "", view.players()).number("How many", "to discard", 1),
        offer("Pass a title", "give").one("Title", "", ["president", "admiral"].map(Choice::word)).one(
            "To",
            "to",
            view.players(),
        ),
        offer("Draw cards", "draw").number("How many", "", 1).one("Deck", "", drawable),
        offer("Move a ship", "shift")
            .one("What", "", in_space(view, &[Piece::Civilian, Piece::Viper, Piece::Raider, Piece::HeavyRaider]))
            .one("To", "to", areas()),
        offer("Look at a civilian ship", "inspect").one("Which", "", in_space(view, &[Piece::Civilian])),
        offer("Bury the Crisis", "bury crisis"),
        offer("Roll the die", "roll"),
    ];
    if view.judge("check politics difficulty 1 because it is offered").is_ok() {
        let colours = Skill::ALL.iter().map(Choice::word);
        moves.push(
            offer("Call a skill check", "check")
                .many("Colours", "", colours)
                .number("Difficulty", "difficulty", 7)
                .number("Partial pass at", "partial", None)
                .vouched(),
        );
    }
    moves.extend(actions(view, ALLOWED));
    let mut moves: Vec<Move> = moves.into_iter().map(Move::because).collect();
    if !view.seen.hand.skills.is_empty() {
        moves.push(offer("Discard", "discard").some("Cards", "", hand_choices(view)).because().vouched());
    }
    moves.extend(reveals(view));
    match view.open.crisis().filter(|_| matches!(view.open.task(), Some(Task::Effects(_)))) {
        Some(crisis) => moves.into_iter().map(|each| each.likely_because(crisis.name.as_str())).collect(),
        None => moves,
    }
}

/// None depends on a loyalty, so none gives one away.
pub(super) fn fallback(view: &View) -> Option<String> {
    Some(match view.open.task()? {
        Task::Act => "end".to_owned(),
        Task::ReadCrisis => "continue".to_owned(),
        Task::Contribute(_) | Task::ContributeAtOnce(_) => "contribute nothing".to_owned(),
        Task::Doubt(_) => "second".to_owned(),
        Task::OrderAreas(_) => "areas".to_owned(),
        Task::ChooseDestination => {
            let first = all_of(&view.open.cards.destinations, &view.seen.destinations).next()?;
            format!("keep {}{}", typed(&first.id), if first.distance.is_some() { "" } else { " with distance 0" })
        }
        Task::DiscardTo(..) => "discard lowest".to_owned(),
        _ => return view.first_move(),
    })
}
