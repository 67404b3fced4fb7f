//! A tabletop game as the site sees it.

use std::{borrow::Cow, marker::PhantomData, sync::Arc};

use super::{
    Report, Tabletop,
    bots::Bots,
    cards::Files,
    lab::{self, Study, Tally},
    scenario::{self, Played, Scenario},
    shared_orders::verb_of,
    state::TableState,
};
use crate::{
    game::{self, CardFiles, FieldGroups, Forms, Game, Nouns, Play, Practice, Rows, Rules, State, Supports, Worked},
    kit::{
        bots::Strength,
        fields::{self, Field, FieldError, FieldKind, Form},
        refusal::Refusal,
    },
};

/// The setting for how long a seat has.
pub(super) const CLOCK: &str = "clock_hours";

/// The setting for how much the referee plays.
pub const REFEREE: &str = "referee";

pub(super) fn entry_fields() -> Vec<Field> {
    let name = |key, label, hint, required| Field { key, label, hint, rule: None, kind: FieldKind::Name { required } };
    vec![
        name("name", "Name at the table", "As it will stand on the roster and in the log.", true),
        name(
            "motto",
            "Motto",
            "Optional. Your words are mixed into every shuffle and roll, so that whoever chose the seed did not \
             choose the cards.",
            false,
        ),
    ]
}

pub(super) fn option_fields<G: Tabletop>() -> Vec<Field> {
    let hint = "When they run out, the referee gives a safe default for the seat.";
    let referee = Field::choice(
        REFEREE,
        "Cards’ effects and forced moves",
        "A card whose file gives no effect is declared either way.",
        None,
        &[("automatic", "The referee plays them"), ("manual", "Players declare and make them all")],
    );
    let shared = [Field::number(CLOCK, "Hours for a move", hint, None, 1..=336, 24)];
    shared.into_iter().chain(G::EFFECTS.map(|_| referee)).chain(G::options()).collect()
}

fn remedies<G: Tabletop>() -> FieldGroups {
    let amount = |key, label| Field::number(key, label, "", None, 0..=1000, 0);
    let counter = Field::choice("counter", "What to correct", "", None, G::COUNTERS);
    vec![
        ("Correction", vec![counter, amount("raise", "Raise it by"), amount("lower", "Lower it by")]),
        ("More time", vec![Field::number("hours", "Hours added to the party’s clock", "", None, 0..=336, 0)]),
    ]
}

fn practice<G: Tabletop>() -> Option<Practice> {
    let mind = G::MIND?;
    let settings = mind.practice_settings.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned()));
    let rivals = Strength::characters().into_iter().take(1).cycle().take(mind.usual_players - 1);
    let entry = [("name".to_owned(), "Newcomer".to_owned())].into();
    Some(Practice { settings: settings.collect(), entry, rivals: Some(rivals.collect()) })
}

struct TableRules<G>(Bots<G>);

/// `rulebook` is Markdown.
pub fn game<G: Tabletop>(rulebook: impl Into<Cow<'static, str>>) -> Game {
    Game {
        id: G::ID.to_owned(),
        title: G::TITLE.to_owned(),
        revision: G::REVISION,
        nouns: Nouns::players(),
        supports: Supports {
            cards: CardFiles { hosts: G::FILES, own: G::OWN_FILE },
            practice: practice::<G>(),
            ..Supports::only(Play::Table)
        },
        forms: Forms {
            options: option_fields::<G>(),
            changeable: Some([CLOCK].iter().chain(G::CHANGEABLE).map(|&key| key.to_owned()).collect()),
            entry: entry_fields(),
            remedies: remedies::<G>(),
            unsealable: G::UNSEALABLE.iter().map(|&verb| verb.to_owned()).collect(),
            min_seats: *G::PLAYERS.start(),
            max_seats: *G::PLAYERS.end(),
            ..Forms::default()
        },
        rulebook: rulebook.into(),
        rules: Box::new(TableRules::<G>(Bots(PhantomData))),
    }
}

impl<G: Tabletop> Rules for TableRules<G> {
    fn new_state(&self) -> Box<dyn State> {
        Box::new(TableState::<G>::default())
    }

    fn clean_entry(&self, entry: &Form) -> Result<Form, Vec<FieldError>> {
        fields::clean(&entry_fields(), entry)
    }

    fn clean_settings(&self, settings: &Form) -> Result<Form, Vec<FieldError>> {
        let fields = option_fields::<G>();
        let mut settings = fields::clean(&fields, settings)?;
        settings.retain(|key, value| fields.iter().any(|field| field.key == key && field.default_value() != *value));
        Ok(settings)
    }

    fn table(&self, name: &str, _: &Form) -> Option<Rows> {
        G::table(name).or_else(|| G::EFFECTS?.language.table(name))
    }

    fn example(&self, kind: &str, text: &str, settings: &Form) -> Option<Worked> {
        scenario::example::<G>(kind, text, settings)
    }

    fn verb_of(&self, order: &str) -> Option<String> {
        verb_of(order)
    }

    fn read_report(&self, stored: &str) -> Option<Arc<dyn game::Report>> {
        let report = serde_json::from_str(stored).ok().filter(|report: &Report| report.ruleset == G::ID)?;
        Some(Arc::new(Report { headings: G::REPORT_HEADINGS, chart: G::CHART, ..report }))
    }

    fn check_files(&self, files: &Files) -> Result<(), Refusal> {
        G::check_files(files)
    }

    fn play_scenario(&self, scenario: &Scenario) -> Result<Played, String> {
        scenario::play::<G>(scenario)
    }

    fn study_table(&self, study: &Study, seed: u64) -> Result<Tally, String> {
        lab::play::<G>(study, seed)
    }

    fn bots(&self) -> Option<&dyn game::Bots> {
        G::MIND.map(|_| &self.0 as _)
    }
}
