//! Rules that the site hosts and does not referee: their campaigns have a roster, and no game ever starts.

use std::sync::Arc;

use crate::{
    game::{Directive, Failure, Forms, Game, Nouns, Outcome, Play, Publication, Rules, State, Status, Supports, View},
    kit::{
        Moment,
        dice::Dice,
        fields::{self, Field, FieldError, FieldKind, Form},
        refusal::Refusal,
        seat::Seat,
    },
};

const MAX_SIDES: usize = 24;

const ENTRY: [Field; 1] = [Field {
    key: "name",
    label: "Empire",
    hint: "Your side, as it will stand on the roster.",
    rule: None,
    kind: FieldKind::Name { required: true },
}];

pub fn game() -> Game {
    Game {
        id: "text-only".to_owned(),
        title: "Text only".to_owned(),
        revision: 1,
        nouns: Nouns::things("an empire", "empires"),
        supports: Supports { late_joining: true, ..Supports::only(Play::Unrefereed) },
        forms: Forms { entry: ENTRY.into(), min_seats: 1, max_seats: MAX_SIDES, ..Forms::default() },
        rulebook: "".into(),
        rules: Box::new(TextOnly),
    }
}

struct TextOnly;

fn unrefereed() -> Failure {
    Refusal::unreadable("This campaign’s rules are text only, so the site does not referee it.").into()
}

impl Rules for TextOnly {
    fn new_state(&self) -> Box<dyn State> {
        Box::new(Self)
    }

    fn clean_entry(&self, entry: &Form) -> Result<Form, Vec<FieldError>> {
        fields::clean(&ENTRY, entry)
    }
}

impl State for TextOnly {
    fn play(&mut self, _: Seat, _: &str, _: &mut Dice, _: Moment) -> Result<Outcome, Failure> {
        Err(unrefereed())
    }

    fn obey(&mut self, _: &Directive, _: &mut Dice, _: Moment) -> Result<Outcome, Failure> {
        Err(unrefereed())
    }

    fn replay(&mut self, _: &str) -> serde_json::Result<Vec<Publication>> {
        Ok(Vec::new())
    }

    fn audit(&mut self, _: &str, _: &mut Dice) -> Result<u64, String> {
        Ok(0)
    }

    fn snapshot(&self) -> serde_json::Result<String> {
        Ok(String::new())
    }

    fn restore(&mut self, _: &str) -> serde_json::Result<()> {
        Ok(())
    }

    fn copy(&self) -> Box<dyn State> {
        Box::new(Self)
    }

    fn view(&self, _: Seat) -> Option<Arc<dyn View>> {
        None
    }

    fn status(&self) -> Status {
        Status::default()
    }
}
