//! A rulebook's worked examples, run under its edition's settings.

use galaxy_engine::{game::Example, kit::fields::Form};
use serde_json::{Value, json};

use super::{battle::BattleFile, data::Options, scenario::Scenario};

const MAX_BYTES: usize = 4000;
const MAX_HOURS: i64 = 30 * 24;

pub struct BattleExample {
    pub outcome: crate::battle::Outcome,
    /// Those that are not standard.
    pub numbers: Form,
}

/// `kind` is `battle` or `play`, and `source` is JSON as the command of that name reads it, less what the book
/// supplies.
pub(super) fn run(kind: &str, source: &str, settings: &Form) -> Option<Result<Example, String>> {
    ["battle", "play"].contains(&kind).then(|| {
        if source.len() > MAX_BYTES {
            return Err(format!("An example can have at most {MAX_BYTES} bytes."));
        }
        let unreadable = |error: serde_json::Error| format!("It cannot be read: {error}.");
        let mut object: serde_json::Map<String, Value> = serde_json::from_str(source).map_err(unreadable)?;
        object.insert("options".to_owned(), json!(settings));
        if kind == "battle" {
            let outcome = serde_json::from_value::<BattleFile>(object.into())
                .map_err(unreadable)?
                .work()
                .map_err(|refusal| refusal.message)?;
            let numbers = Options::from_form(settings).map(|options| options.numbers.changes()).unwrap_or_default();
            return Ok(Example::Own(std::sync::Arc::new(BattleExample { outcome, numbers })));
        }
        let first_shown = object.remove("show_from").and_then(|step| step.as_u64()).unwrap_or(1);
        object.insert("start".to_owned(), json!("2008-12-13"));
        object.entry("empires").or_insert_with(|| {
            json!([{"name": "Dominion", "homeworld": "Axis", "army": "Axis Guard", "fleet": "Axis Squadron"},
                   {"name": "Republic", "homeworld": "Thain", "army": "Crusaders", "fleet": "High Fleet"}])
        });
        let scenario: Scenario = serde_json::from_value(object.into()).map_err(unreadable)?;
        if scenario.hours() > MAX_HOURS {
            return Err(format!("An example can last at most {} days.", MAX_HOURS / 24));
        }
        let mut lines = scenario.play().map_err(|error| error.to_string())?.transcript;
        lines.retain(|line| line.step as u64 >= first_shown);
        Ok(Example::Play(lines))
    })
}
