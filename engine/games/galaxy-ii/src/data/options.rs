//! House rules: the rulings that a host can switch.

use galaxy_engine::kit::{
    fields::{self, Field, FieldError, FieldKind, Form},
    lookup::hint,
    refusal::Refusal,
    rows,
};
use serde::{Deserialize, Serialize};

use super::Numbers;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub catch_up_days: u32,
    /// `discount: kinds`
    pub discount_by_kinds: bool,
    /// `wire: public`
    pub public_wire: bool,
    pub answer_hours: u32,
    pub truce_days: u32,
    /// `flank: carry`
    pub flank_carries: bool,
    /// `casualty_floor: both`
    pub floor_before_specials: bool,
    pub blockade_on_arrival: bool,
    /// `reports: filed`
    pub reports_are_filed: bool,
    pub victory_week: u32,
    #[serde(default, skip_serializing_if = "Numbers::is_standard")]
    pub numbers: Numbers,
}

impl Default for Options {
    fn default() -> Self {
        Self::from_cleaned(&Self::fields().iter().map(|field| (field.key.to_owned(), field.default_value())).collect())
    }
}

impl Options {
    pub fn fields() -> Vec<Field> {
        let field = |key, rule, label, hint, kind| Field { key, label, hint, rule: Some(rule), kind };
        let number = |range, default| FieldKind::Number { range, default };
        let choice = FieldKind::Choice;
        vec![
            field(
                "catch_up_days",
                "G2-R3",
                "Missed turns kept",
                "How many missed days a player can still catch up.",
                number(0..=365, 7),
            ),
            field(
                "discount",
                "G2-R5",
                "Research discount",
                "What takes 1 science off research.",
                choice(&[("deposits", "Every deposit"), ("kinds", "Every different kind")]),
            ),
            field(
                "wire",
                "G2-R8",
                "The wire",
                "Whether battles, blockades and captures are announced.",
                choice(&[("public", "Public"), ("off", "Off: news by tips alone")]),
            ),
            field(
                "answer_hours",
                "G2-R11",
                "Hours to answer an attack",
                "Then the defender's standing order is followed.",
                number(1..=720, 24),
            ),
            field(
                "truce_days",
                "G2-R11",
                "Days of truce",
                "How long a new empire cannot be attacked.",
                number(0..=365, 0),
            ),
            field(
                "flank",
                "G2-R14",
                "Flank",
                "What a won column passes inward.",
                choice(&[("carry", "Its own bonus and what it received"), ("adjacent", "Its own bonus only")]),
            ),
            field(
                "casualty_floor",
                "G2-R16",
                "Casualty floor",
                "When casualties below 0 are raised to 0.",
                choice(&[("last", "After specials"), ("both", "Before and after specials")]),
            ),
            field(
                "blockade_on_arrival",
                "G2-R19",
                "Blockade on arrival",
                "Whether an attack may add “then blockade”.",
                choice(&[("on", "On"), ("off", "Off")]),
            ),
            field(
                "reports",
                "G2-R21",
                "Reports",
                "Whether players must confirm their report before their next turn.",
                choice(&[("automatic", "Automatic"), ("filed", "Filed by each player")]),
            ),
            field(
                "victory_week",
                "G2-R22",
                "First week of victory",
                "A majority wins from this week's report on. Use 3 for fewer than four players.",
                number(1..=520, 1),
            ),
        ]
    }

    pub fn from_form(form: &Form) -> Result<Self, Vec<FieldError>> {
        match (fields::clean(&Self::fields(), form), Numbers::from_form(form)) {
            (Ok(cleaned), Ok(numbers)) => Ok(Self { numbers, ..Self::from_cleaned(&cleaned) }),
            (options, numbers) => Err(options.err().into_iter().chain(numbers.err()).flatten().collect()),
        }
    }

    /// The house rules and numbers of a form that are not the standard ones.
    pub fn changes_in(form: &Form) -> Result<Form, Vec<FieldError>> {
        let (numbers, fields) = (Self::from_form(form)?.numbers, Self::fields());
        let mut changes = fields::clean(&fields, form)?;
        changes.retain(|key, value| fields.iter().any(|field| field.key == key && field.default_value() != *value));
        changes.extend(numbers.changes());
        Ok(changes)
    }

    fn from_cleaned(form: &Form) -> Self {
        let is = |key: &str, value: &str| form.get(key).is_some_and(|found| found == value);
        Self {
            catch_up_days: fields::number(form, "catch_up_days"),
            discount_by_kinds: is("discount", "kinds"),
            public_wire: is("wire", "public"),
            answer_hours: fields::number(form, "answer_hours"),
            truce_days: fields::number(form, "truce_days"),
            flank_carries: is("flank", "carry"),
            floor_before_specials: is("casualty_floor", "both"),
            blockade_on_arrival: is("blockade_on_arrival", "on"),
            reports_are_filed: is("reports", "filed"),
            victory_week: fields::number(form, "victory_week"),
            numbers: Numbers::default(),
        }
    }
}

/// House rules as a file gives them: an object of known keys with valid values.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Option<serde_json::Map<String, serde_json::Value>>")]
pub struct GivenOptions {
    pub form: Form,
    pub options: Options,
}

impl TryFrom<Option<serde_json::Map<String, serde_json::Value>>> for GivenOptions {
    type Error = Refusal;

    fn try_from(object: Option<serde_json::Map<String, serde_json::Value>>) -> Result<Self, Refusal> {
        let numeric_settings = Numbers::numeric_settings().iter().map(|setting| setting.key.as_str());
        let keys: Vec<&str> = Options::fields().iter().map(|field| field.key).chain(numeric_settings).collect();
        let mut form = Form::new();
        for (key, value) in object.unwrap_or_default() {
            if !keys.contains(&key.as_str()) && rows::parts(&key).is_none() {
                return Err(Refusal::unreadable(format!("“{key}” is not an option.{}", hint(&key, &keys))));
            }
            let text = match value {
                serde_json::Value::String(text) => text,
                serde_json::Value::Bool(on) => (if on { "on" } else { "off" }).to_owned(),
                serde_json::Value::Null => String::new(),
                other => other.to_string(),
            };
            form.insert(key, text);
        }
        Ok(Self { options: Options::from_form(&form)?, form })
    }
}
