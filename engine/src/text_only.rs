//! A ruleset that the site hosts and does not referee: its campaigns have a roster, and no game ever starts.

use crate::{
    game::{Commit, Entry, Game, Leniency},
    kit::{
        Moment,
        dice::Dice,
        fields::{self, Field, FieldKind},
        refusal::Refusal,
        seat::Seat,
    },
    registry::{AnyView, Editions, Registered},
    ruleset::{Directive, Forms, Publication, Status},
};

const MAX_SIDES: usize = 24;

pub const TEXT_ONLY: Registered = Registered {
    id: "text-only",
    title: "Text only",
    revision: 1,
    forms,
    rulebook_table: |_| None,
    new_game: || Box::new(NoGame),
    editions: Editions::NONE,
};

fn entry() -> Vec<Field> {
    vec![Field {
        key: "name",
        label: "Empire",
        hint: "Your side, as it will stand on the roster.",
        rule: None,
        kind: FieldKind::Name { required: true },
    }]
}

fn forms() -> Forms {
    Forms {
        options: Vec::new(),
        entry: entry(),
        clean_entry: |form| fields::clean(&entry(), form),
        handicap: Vec::new(),
        min_seats: 1,
        max_seats: MAX_SIDES,
    }
}

struct NoGame;

impl Game for NoGame {
    fn commit(&mut self, _: Seat, draft: &str, _: Leniency, _: &mut Dice, _: Moment) -> serde_json::Result<Commit> {
        Ok(Commit { entries: Vec::new(), refusal: Some((1, unrefereed())), rest: draft.to_owned() })
    }

    fn direct(&mut self, _: &Directive, _: &mut Dice, _: Moment) -> serde_json::Result<Result<Entry, Refusal>> {
        Ok(Err(unrefereed()))
    }

    fn replay(&mut self, _: &str) -> serde_json::Result<Vec<Publication>> {
        Ok(Vec::new())
    }

    fn snapshot(&self) -> serde_json::Result<String> {
        Ok(String::new())
    }

    fn restore(&mut self, _: &str) -> serde_json::Result<()> {
        Ok(())
    }

    fn view(&self, _: Seat) -> Option<AnyView> {
        None
    }

    fn status(&self) -> Status {
        Status::default()
    }
}

fn unrefereed() -> Refusal {
    Refusal::unreadable("This campaign’s rules are text only, so the site does not referee it.")
}
