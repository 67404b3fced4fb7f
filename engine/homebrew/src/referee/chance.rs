//! Rolls and draws. Each is labelled before it is seen, and stays in the record whatever is done with it.

use std::sync::Arc;

use galaxy_engine::kit::prose::capitalized;
use galaxy_engine::kit::{
    dice::Expression,
    notice::{Audience, Topic},
    prose::{count, list},
    seat::Seat,
};

use super::{Done, Referee, step};
use crate::{
    design::{DISCARDED, OWNER, keyed},
    events::Event,
    forms::Typed,
    state::{Readers, Roll, Source, State, Step},
    world::{RecordId, Value, World},
};

impl State {
    pub(crate) fn is_draw(&self, step: &Step) -> bool {
        step.roll.and_then(|at| self.rolls.get(at)).is_some_and(|roll| matches!(roll.source, Source::Deck(_)))
    }
}

impl Referee<'_> {
    /// Returns its place among the rolls, and it in words.
    pub(super) fn record_roll(
        &mut self,
        by: Option<Seat>,
        label: String,
        source: Source,
        faces: Vec<u32>,
        result: String,
    ) -> (usize, String) {
        let when = self.state.turn.as_ref().map(|turn| turn.title.clone()).unwrap_or_default();
        let roll = Roll { when, by, label, source, faces, result, is_discarded: false };
        let sentence = roll.sentence();
        self.record(Event::Rolled(roll));
        (self.state.rolls.len() - 1, sentence)
    }

    pub(super) fn roll_as_player(&mut self, seat: Seat, dice: Expression, label: String, is_secret: bool) -> Done {
        let source = Source::Dice(dice.clone());
        let faces = self.state.next_faces(self.dice, Some(seat), &source, 0);
        let result = dice.working(&faces);
        let (at, sentence) = self.record_roll(Some(seat), label, source, faces, result);
        let news = format!("{} rolls for {sentence}.", self.state.players[seat.index()].name);
        if is_secret {
            self.say(Audience::Only(seat), Topic::Spies, format!("You roll in secret for {sentence}."));
            self.tell_game_master(news);
        } else {
            self.record(Event::RollShown(at));
            self.log(news);
        }
        Ok(())
    }

    pub(super) fn roll_as_referee(&mut self, form: Typed<'_>) -> Done {
        let (label, design) = (form.required("label", "What it is for")?, Arc::clone(&self.state.design));
        let table = keyed(&design.tables, form.text("table"));
        let dice: Expression = match (table, form.text("dice")) {
            (Some(table), "") => table.dice.clone(),
            (_, typed) => typed.parse()?,
        };
        let source = Source::Dice(dice.clone());
        let faces = self.state.next_faces(self.dice, None, &source, 0);
        let mut result = dice.working(&faces);
        if let Some(table) = table {
            result += &format!(". {}", table.reading(dice.total(&faces)));
        }
        let (at, sentence) = self.record_roll(None, label, source, faces, result);
        // With open orders it is on the wire at once.
        let readers = if self.is_restricted() { Readers::Everyone } else { self.readers(form) };
        if self.is_restricted() {
            self.record(Event::RollShown(at));
        }
        let label = format!("Rolls for {sentence}. For {}.", self.name_readers(&readers));
        self.work(Step { roll: Some(at), results: vec![(readers, capitalized(&sentence) + ".")], ..step(form, label) })
    }

    pub(super) fn draw(&mut self, form: Typed<'_>) -> Done {
        let (label, design) = (form.required("label", "What it is for")?, Arc::clone(&self.state.design));
        let Some(kind) = design.kind(form.text(Typed::KIND)).filter(|kind| kind.is_deck) else {
            reject!("Choose a deck from the list.")
        };
        let each = form.number("cards", "How many", 1, 200)? as usize;
        let side = RecordId::parse(form.text("side"))
            .filter(|id| self.state.draft.of(&design.sides().key).any(|it| it.id == *id));
        let hands: Vec<Option<RecordId>> = match form.text("side") {
            "players" => self.state.players.iter().filter(|it| !it.is_out).map(|player| Some(player.side)).collect(),
            "" => vec![None],
            _ if side.is_none() => reject!("Choose who draws from the list."),
            _ => vec![side],
        };
        if hands != [None] {
            self.check_owners_are_free(OWNER)?;
        }
        let (left, wanted) = (self.state.draft.deck(&kind.key).len(), each * hands.len());
        if left < wanted && !self.is_restricted() {
            reject!(
                "That takes {}, and the deck has {left}. Add cards, or put discarded ones back.",
                count(wanted, "card")
            );
        }
        let source = Source::Deck(kind.key.clone());
        let faces = self.state.next_faces(self.dice, None, &source, wanted);
        let (mut world, mut results, mut deals) = (World::clone(&self.state.draft), Vec::new(), Vec::new());
        for (at, hand) in hands.iter().enumerate() {
            let cards: Vec<RecordId> = faces.iter().skip(at * each).take(each).copied().map(RecordId).collect();
            let (field, value) = hand.map_or((DISCARDED, Value::YesNo(true)), |side| (OWNER, side.into()));
            cards.iter().for_each(|card| world.set(*card, field, value.clone()));
            let names = list(cards.iter().map(|card| world.name_of(*card)), "and");
            deals.push(
                hand.map_or(format!("{names} turned up"), |side| format!("{} draws {names}", world.name_of(side))),
            );
            results.push(match hand {
                Some(side) => (Readers::Sides(vec![*side]), format!("{label}: you draw {names}.")),
                None => (Readers::Everyone, format!("{label}: {names}.")),
            });
        }
        let (at, sentence) = self.record_roll(None, label.clone(), source, faces, deals.join("; "));
        let names = list(hands.iter().flatten().map(|side| world.name_of(*side)), "and");
        let label = match self.is_restricted() && hands != [None] {
            true => format!("Draws for {label}: {} of {} to {names}.", count(each, "card"), kind.plural),
            false => format!("Draws for {sentence}."),
        };
        self.work_on(&world, Step { roll: Some(at), results, ..step(form, label) })
    }
}
