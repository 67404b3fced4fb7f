//! Galaxy II behind the game interface.

mod bots;
mod editions;
mod report;
mod state;
mod view;

use std::sync::Arc;

use galaxy_engine::{
    game::{self, Bots, Forms, Game, Nouns, Play, Practice, Rows, Rules, ShippedEdition, Supports, Worked},
    kit::{
        fields::{FieldError, Form},
        rows::RowSet,
    },
};
use jiff::civil::Weekday;
use serde_json::Value;

use self::report::Stored;
use crate::{
    Detail, book,
    data::{
        Numbers, Options,
        limits::{MAX_EMPIRES, MIN_EMPIRES},
        tables,
    },
    examples,
    model::State,
    referee,
    scenario::Scenario,
};

const UNSEALABLE: &str = "collect build demolish explore colonize migrate grow research recon government reinforce \
                          upgrade move attack defend withdraw blockade lift offer accept recall disband";

fn form<const N: usize>(fields: [(&str, &str); N]) -> Form {
    fields.map(|(key, value)| (key.to_owned(), value.to_owned())).into()
}

pub fn game() -> Game {
    let practice = Practice {
        rivals: None,
        // Long enough to learn in. And with four empires, a lucky first week should not end the game.
        settings: form([("truce_days", "7"), ("victory_week", "3")]),
        entry: form([
            ("name", "Terran Union"),
            ("homeworld", "Haven"),
            ("army", "First Army"),
            ("fleet", "Home Fleet"),
        ]),
    };
    Game {
        id: crate::ID.to_owned(),
        title: "Galaxy II".to_owned(),
        revision: 2,
        nouns: Nouns::things("an empire", "empires"),
        supports: Supports {
            late_joining: true,
            moving_in: true,
            radio_silence: true,
            facts: true,
            laboratory: true,
            practice: Some(practice),
            ending_rule: Some("G2-10.4"),
            outage_rule: Some("G2-R1"),
            ..Supports::only(Play::Drafts)
        },
        forms: Forms {
            options: Options::fields(),
            changeable: None,
            numeric_settings: Numbers::numeric_settings().into(),
            entry: referee::entry_fields(),
            home: Some("homeworld"),
            handicap: referee::handicap_fields(),
            remedies: referee::remedy_fields(),
            unsealable: UNSEALABLE.split(' ').map(str::to_owned).collect(),
            min_seats: MIN_EMPIRES,
            max_seats: MAX_EMPIRES,
        },
        rulebook: book::RULEBOOK.into(),
        rules: Box::new(GalaxyII),
    }
}

struct GalaxyII;

impl Rules for GalaxyII {
    fn new_state(&self) -> Box<dyn game::State> {
        Box::new(State::default())
    }

    fn clean_entry(&self, entry: &Form) -> Result<Form, Vec<FieldError>> {
        referee::Entry::clean(entry)
    }

    fn clean_settings(&self, settings: &Form) -> Result<Form, Vec<FieldError>> {
        Options::changes_in(settings)
    }

    fn row_sets(&self, settings: &Form) -> Vec<RowSet> {
        Numbers::from_form(settings).unwrap_or_default().row_sets()
    }

    fn last_chapter(&self, settings: &Form) -> Option<String> {
        book::last_chapter(&Numbers::from_form(settings).ok()?)
    }

    fn doubts(&self, text: &str, settings: &Form) -> Vec<String> {
        book::doubts(text, &Numbers::from_form(settings).unwrap_or_default())
    }

    fn editions(&self) -> &'static [ShippedEdition] {
        editions::EDITIONS
    }

    fn table(&self, name: &str, settings: &Form) -> Option<Rows> {
        tables::named(name, &Numbers::from_form(settings).ok()?)
    }

    fn example(&self, kind: &str, text: &str, settings: &Form) -> Option<Worked> {
        examples::run(kind, text, settings)
    }

    fn report_day(&self, settings: &Form) -> Weekday {
        Numbers::from_form(settings).unwrap_or_default().report_day()
    }

    fn read_report(&self, stored: &str) -> Option<Arc<dyn game::Report>> {
        let Stored::Report::<crate::Report>(report) = serde_json::from_str(stored).ok()?;
        Some(Arc::new(report))
    }

    fn battle_headline(&self, detail: &Value) -> Option<String> {
        Some(Detail::battle_in(detail)?.headline())
    }

    fn check_positions(&self, positions: &Value) -> Result<(), String> {
        serde_path_to_error::deserialize::<_, Scenario>(positions).map(drop).map_err(|fault| format!("{fault}."))
    }

    fn bots(&self) -> Option<&dyn Bots> {
        Some(self)
    }
}
