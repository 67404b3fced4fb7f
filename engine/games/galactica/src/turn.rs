//! A player's own steps: drawing, moving, discarding and ending the turn.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        phrase::Phrase,
        prose::{count, list},
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{Id, by_id, find, find_each, take},
        parsed::{self, ParsedOrder, counted, several, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{BRIG, Location, SICKBAY, Ship, Skill},
    settings::OPENING_HAND,
    state::{AREAS, Area, Open, Place, Task},
};
use crate::{actions::ActionView, effect};

const CYLON_DRAW: usize = 2;
/// No card draws more.
const MOST_DRAWN: usize = 10;

pub(super) fn area(phrase: Phrase<'_>) -> Result<Area, Refusal> {
    let number = parsed::number(phrase.without(&["area"]))?;
    let area = Area::try_from(number).ok().filter(|area| AREAS.contains(area));
    area.ok_or_else(|| Refusal::by("BSG-R1", "The areas are numbered 1 to 6."))
}

/// Steps clockwise from one area to another.
pub(super) fn clockwise(from: Area, to: Area) -> u8 {
    (to + 6 - from) % 6
}

/// "2 politics and 1 tactics"
pub(super) fn in_words(skills: &[Skill]) -> String {
    let counts = Skill::ALL.iter().map(|skill| (skills.iter().filter(|each| *each == skill).count(), skill));
    list(counts.filter(|(count, _)| *count > 0).map(|(count, skill)| format!("{count} {skill}")), "and")
}

/// Every way to fill these slots, without repeats.
pub(super) fn draws(slots: &[Vec<Skill>]) -> Vec<Vec<Skill>> {
    slots.iter().fold(vec![Vec::new()], |hands, slot| {
        let with = |hand: &Vec<Skill>, skill: &Skill| {
            let mut hand = [hand.as_slice(), &[*skill]].concat();
            hand.sort();
            hand
        };
        let mut hands: Vec<_> = hands.iter().flat_map(|hand| slot.iter().map(move |skill| with(hand, skill))).collect();
        hands.sort();
        hands.dedup();
        hands
    })
}

impl Open {
    pub(super) fn turn_draw(&self, seat: Seat) -> Vec<Vec<Skill>> {
        match self.player(seat).is_revealed {
            true => vec![Skill::ALL.to_vec(); CYLON_DRAW],
            false => self.character(seat).map(|character| character.skill_set()).unwrap_or_default(),
        }
    }
}

#[easy_ext::ext(TurnView)]
pub(crate) impl View {
    /// The cards that the viewer must now draw, each with the skills that it may be; and the rule.
    fn due_draw(&self) -> Option<(Vec<Vec<Skill>>, &'static str)> {
        let me = self.who?;
        let set = self.open.character(me)?.skill_set();
        match self.open.task()? {
            Task::OpeningHands(seats) if seats.contains(&me) => Some((vec![set.concat(); OPENING_HAND], "BSG-2.6")),
            Task::Skills if self.open.current != me => None,
            Task::Skills => Some((self.open.turn_draw(me), "BSG-4.1")),
            _ => None,
        }
    }

    fn mover(&self) -> Result<Seat, Refusal> {
        let me = self.me()?;
        if self.open.task() != Some(&Task::Act) || self.open.current != me {
            return self.not_now("BSG-4.2", "You cannot move now.");
        }
        if self.open.has_moved || self.open.has_acted {
            refuse!("BSG-4.2", "You have one move in a turn, and it comes before your action.");
        }
        Ok(me)
    }
}

impl Referee<'_> {
    pub(super) fn draw_skill(&mut self, skill: Skill) -> Option<Id> {
        let deck = &mut self.secret.skills[skill as usize];
        self.luck.draw(skill.label(), &mut deck.cards, &mut deck.discards)
    }

    fn draw_into_hand(&mut self, seat: Seat, skills: &[Skill], warrant: &str) {
        let mut drawn = Vec::new();
        for skill in skills {
            if let Some(card) = self.draw_skill(*skill) {
                self.secret.hands[seat.index()].skills.push(card);
                drawn.push(*skill);
            }
        }
        self.log_of(seat, format!("draws {}{warrant}", in_words(&drawn)));
    }

    pub(super) fn discard_skill(&mut self, id: Id) {
        let skill = by_id(&self.open.cards.skills, &id).map_or(0, |card| card.skill as usize);
        self.secret.skills[skill].discards.push(id);
    }

    pub(super) fn discard_from_hand(&mut self, seat: Seat, cards: &[Id]) {
        for id in cards {
            if let Some(card) = take(&mut self.secret.hands[seat.index()].skills, id) {
                self.discard_skill(card);
            }
        }
    }

    /// A pilot's Viper goes back to the reserves.
    pub(super) fn put(&mut self, seat: Seat, location: Id) {
        let before = std::mem::replace(&mut self.open.players[seat.index()].place, Place::Location(location));
        self.open.vipers_in_reserve += u32::from(matches!(before, Place::Space(_)));
    }

    pub(super) fn put_at(&mut self, seat: Seat, name: &str) {
        if let Some(id) = self.open.cards.location(name).map(|place| place.id.clone()) {
            self.put(seat, id);
        }
    }
}

fn declared_draw(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, warrant) = (view.me()?, view.declaration(parsed)?);
    let (cards, what) = counted(parsed.words)?;
    let player = view.open.player(me);
    if what.after("super crisis").or(what.after("super crises")).is_some() {
        if !player.is_revealed {
            refuse!("BSG-4.8", "Only a revealed Cylon draws a Super Crisis.");
        }
        if player.is_sympathizer {
            refuse!("BSG-3.6", "The Sympathizer never draws a Super Crisis.");
        }
        return effect(move |referee| {
            let drawn =
                if referee.draw_super_crisis(me) { "a Super Crisis" } else { "nothing, as no Super Crisis is left" };
            referee.log_of(me, format!("draws {drawn}{warrant}"));
        });
    }
    if what.after("quorum").is_some() {
        return effect(move |referee| {
            let drawn = count(referee.draw_quorum(cards.min(MOST_DRAWN as u32)), "Quorum card");
            referee.log_of(me, format!("draws {drawn} for the President{warrant}"));
        });
    }
    let (skills, whose) = split(parsed.words, &["for"]);
    let (skills, me): (Vec<Skill>, _) = (several(skills)?, whose.map_or(Ok(me), |name| view.company.seat_named(name))?);
    if whose.is_some() && view.open.player(me).is_revealed {
        refuse!("BSG-4.10", "A revealed Cylon cannot be the target of that.");
    }
    if !(1..=MOST_DRAWN).contains(&skills.len()) {
        return Err(Refusal::unreadable(format!("Name 1 to {MOST_DRAWN} cards to draw.")));
    }
    effect(move |referee| referee.draw_into_hand(me, &skills, &warrant))
}

pub(super) fn draw(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    if parsed.reason.is_some() {
        return declared_draw(view, parsed);
    }
    let me = view.me()?;
    let Some((slots, rule)) = view.due_draw() else {
        let rule = if view.open.turn == 0 { "BSG-2.6" } else { "BSG-4.1" };
        return view.not_now(
            rule,
            "You have no skill cards to draw now. A draw that a card allows ends with “because” and its name.",
        );
    };
    let (allowed, mut skills) = (draws(&slots), several::<Skill>(parsed.words.without(&["skills"]))?);
    skills.sort();
    let skills = match &allowed[..] {
        [only] if skills.is_empty() => only.clone(),
        _ if allowed.contains(&skills) => skills,
        [only] => refuse!(rule, "You draw {}.", in_words(only)),
        _ if allowed.len() <= 4 => refuse!(
            rule,
            "Say which you draw: {}.",
            allowed.iter().map(|each| in_words(each)).collect::<Vec<_>>().join("; or ")
        ),
        _ => {
            let kinds = Skill::ALL.iter().filter(|skill| slots.iter().any(|slot| slot.contains(skill)));
            refuse!(rule, "Name the {} cards that you draw, from {}.", slots.len(), list(kinds, "and"))
        }
    };
    effect(move |referee| {
        match referee.open.agenda.front_mut() {
            Some(Task::OpeningHands(seats)) => seats.retain(|seat| *seat != me),
            _ => referee.open.then([]),
        }
        referee.draw_into_hand(me, &skills, "");
    })
}

fn go_to(view: &View, parsed: &ParsedOrder<'_>, me: Seat, rule: &'static str) -> Judged {
    let (place, fare) = split(parsed.words.without(&["to", "at", "on"]), &["discarding"]);
    let to: &Location = find(place, &view.open.cards.locations, "among the locations")?;
    let from = view.open.location_of(me);
    if from.is_some_and(|from| from.is(BRIG)) {
        refuse!("BSG-R8", "Nobody walks out of the Brig. A declared effect must send you elsewhere.");
    }
    if to.is(BRIG) || to.is(SICKBAY) {
        refuse!("BSG-R8", "Nobody enters the Brig or Sickbay by choice.");
    }
    match (view.open.player(me).is_revealed, to.ship == Ship::Cylon) {
        (true, false) => refuse!(rule, "A revealed Cylon moves only among the Cylon locations."),
        (false, true) => refuse!(rule, "Only a revealed Cylon can go to {}.", to.name),
        _ if from.is_some_and(|from| from.id == to.id) => refuse!(rule, "You are already at {}.", to.name),
        _ => {}
    }
    let fare = fare
        .map(|cards| find_each(cards, &view.open.cards.skills, &view.seen.hand.skills, "in your hand"))
        .transpose()?
        .unwrap_or_default();
    match (from.is_none_or(|from| from.ship != to.ship), fare.len()) {
        (true, 1) | (false, 0) => {}
        (true, _) => refuse!(rule, "Changing ship costs 1 skill card. Add “discarding” and its name."),
        (false, _) => refuse!(rule, "Moving within a ship costs no card."),
    }
    let (id, way) = (to.id.clone(), format!("{} {}", if from.is_some() { "moves to" } else { "lands at" }, to.name));
    effect(move |referee| {
        referee.open.has_moved = true;
        referee.discard_from_hand(me, &fare);
        referee.put(me, id);
        referee.log_of(me, format!("{way}{}", if fare.is_empty() { "" } else { ", discarding a card" }));
    })
}

pub(super) fn walk(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.mover()?;
    go_to(view, parsed, me, if view.open.location_of(me).is_some() { "BSG-4.2" } else { "BSG-4.7" })
}

pub(super) fn land(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.mover()?;
    if view.open.location_of(me).is_some() {
        refuse!("BSG-4.7", "You are not in a Viper.");
    }
    go_to(view, parsed, me, "BSG-4.7")
}

/// A pilot's flight is their move if they still have it, and otherwise their action.
pub(super) fn fly(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (viper, to) = split(parsed.words, &["to"]);
    let to = area(to.unwrap_or(viper))?;
    let unpiloted = split(viper, &["from"]).1.map(area).transpose()?;
    let (me, is_move) = (view.me()?, unpiloted.is_none() && parsed.reason.is_none() && view.mover().is_ok());
    let action = if is_move { None } else { Some(view.human_action(parsed)?) };
    action.iter().filter(|_| unpiloted.is_some()).try_for_each(|action| view.needs_leave(action))?;
    let from = match (unpiloted, &view.open.player(me).place) {
        (Some(from), _) if view.open.space(from).vipers == 0 => {
            refuse!("BSG-4.7", "There is no unpiloted Viper in area {from}.")
        }
        (Some(from), _) | (None, &Place::Space(from)) => from,
        (None, _) => {
            refuse!("BSG-4.7", "You are not in a Viper. To fly an unpiloted one, write “fly viper from 5 to 4”.")
        }
    };
    if ![1, 5].contains(&clockwise(from, to)) {
        refuse!(
            "BSG-4.7",
            "A Viper flies to an adjacent area: from {from}, that is {} or {}.",
            (from + 4) % 6 + 1,
            from % 6 + 1
        );
    }
    effect(move |referee| {
        let words = if unpiloted.is_some() {
            referee.open.space_mut(from).vipers -= 1;
            referee.open.space_mut(to).vipers += 1;
            format!("flies an unpiloted Viper from area {from} to area {to}")
        } else {
            referee.open.players[me.index()].place = Place::Space(to);
            format!("flies to area {to}")
        };
        match action {
            Some(action) => referee.act(&action, &words),
            None => {
                referee.open.has_moved = true;
                referee.log_of(me, words);
            }
        }
    })
}

pub(super) fn end(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["turn"])?;
    let me = view.me()?;
    if view.open.task() != Some(&Task::Act) || view.open.current != me {
        return view.not_now("BSG-4.3", "You cannot end the turn now.");
    }
    effect(move |referee| {
        referee.log_of(me, if referee.open.has_acted { "has finished acting" } else { "takes no action" });
        referee.open.then((!referee.open.player(me).is_revealed).then_some(Task::DrawCrisis));
    })
}

pub(super) fn discard(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, warrant) = (view.me()?, parsed.warrant());
    let cards = match view.open.task() {
        _ if parsed.words.after("lowest").is_none_or(|rest| !rest.is_empty()) => {
            find_each(parsed.words, &view.open.cards.skills, &view.seen.hand.skills, "in your hand")?
        }
        Some(&Task::DiscardTo(seat, most)) if seat == me => {
            let hand = super::moves::hand(view);
            hand[..hand.len().saturating_sub(most)].iter().map(|card| card.id.clone()).collect()
        }
        _ => return view.not_now("BSG-R7", "You have no cards to give up now."),
    };
    if cards.is_empty() {
        return Err(Refusal::unreadable("Name the cards to discard."));
    }
    if let Some(&Task::DiscardTo(seat, most)) = view.open.task()
        && seat == me
        && view.seen.hand.skills.len() - cards.len() < most
    {
        refuse!("BSG-R7", "You keep {most}, so discard only {}.", view.seen.hand.skills.len() - most);
    }
    effect(move |referee| {
        referee.discard_from_hand(me, &cards);
        referee.log_of(me, format!("discards {}{warrant}", count(cards.len(), "skill card")));
    })
}
