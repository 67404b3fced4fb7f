//! The rulebook's tables, drawn from the data that the engine enforces.

use super::{limits::*, *};
use crate::{
    draft::{MAX_DRAFT_BYTES, MAX_DRAFT_LINES},
    kit::{
        fields::FieldKind,
        lookup::Vocabulary,
        name::MAX_NAME_CHARS,
        phrase::{MAX_LINE_CHARS, MAX_NUMBER},
        prose::{capitalized, list},
    },
};

/// Rows of cells; the first row is the heading.
pub type Rows = Vec<Vec<String>>;

macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($cell.to_string()),+] };
}

fn table(heading: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Rows {
    std::iter::once(heading).chain(rows).collect()
}

/// The table that the rulebook asks for by this name.
pub fn named(name: &str) -> Option<Rows> {
    Some(match name {
        "planet-types" => table(
            row!["Type", "Can yield"],
            PlanetType::ALL.iter().map(|kind| row![capitalized(kind), list(kind.allows(), "and")]),
        ),
        "improvements" => table(
            row!["Improvement", "What it does"],
            Improvement::ALL.iter().map(|&each| row![capitalized(each), purpose(each)]),
        ),
        "exploration" => {
            table(row!["2d6", "Find", "Science", "Unique resource (second roll)"], (2..=12).map(exploration))
        }
        "governments" => {
            table(row!["Government", "For", "Against"], Government::ALL.iter().map(|&each| government(each)))
        }
        "experience" => table(
            row!["Experience", "Strength in each column"],
            Experience::ALL.iter().map(|level| row![capitalized(level), format!("+{}", level.bonus())]),
        ),
        "drives" => table(
            row!["Armies", "Fleets", "Columns", "Science", "Energy to fit"],
            Class::A
                .technologies()
                .zip(Class::C.technologies())
                .map(|(a, c)| row![a, c, a.level(), a.science(), a.energy()]),
        ),
        "army-upgrades" => upgrades(Class::B),
        "fleet-upgrades" => upgrades(Class::D),
        "options" => options(),
        "limits" => limits(),
        _ => return None,
    })
}

/// What an improvement does, in a few words (G2-3.5).
pub fn purpose(improvement: Improvement) -> String {
    match improvement {
        Improvement::Barracks => "Raises and supports one army".to_owned(),
        Improvement::Starbase => "Raises and supports one fleet".to_owned(),
        Improvement::Factory | Improvement::Reactor | Improvement::Biosphere => {
            format!("Lets its planet yield {}", list(improvement.allows(), "and"))
        }
        Improvement::Capital => "Lets you change government".to_owned(),
        Improvement::Observatory => "Explores once a turn".to_owned(),
        Improvement::ColonyCenter => "Colonizes once a turn".to_owned(),
        Improvement::BlackOps => "Makes one recon a turn".to_owned(),
        Improvement::Laboratory => "Researches once a turn".to_owned(),
        Improvement::ShieldBattery => "Keeps its planet's population alive under blockade".to_owned(),
        Improvement::PlanetaryFortress => format!("+{DEFENCE_BONUS} for your armies on its planet; copies add up"),
        Improvement::PlanetaryGuns => format!("+{DEFENCE_BONUS} for your fleets above its planet; copies add up"),
    }
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "–".to_owned(), |value| value.to_string())
}

fn exploration(total: u8) -> Vec<String> {
    let (find, science) = match Find::rolled(total) {
        Find::Phenomenon { name, science } => (capitalized(name), Some(science)),
        Find::Void => ("Void".to_owned(), Some(0)),
        Find::Planet(kind) => (format!("{} planet", capitalized(kind)), None),
    };
    row![total, find, or_dash(science), or_dash(Unique::rolled(total))]
}

fn government(government: Government) -> Vec<String> {
    let [good, bad] = terms_of(government).map(|term| or_dash(term.map(capitalized)));
    row![government, good, bad]
}

/// What speaks for a government, and what against (G2-5).
pub fn terms_of(government: Government) -> [Option<String>; 2] {
    let combat = format!("{:+} strength in every column", government.combat_bonus()).replace('-', "−");
    let terms = match government {
        Government::PlanetaryCouncil => return [None, None],
        Government::Democracy => [
            "upgrades need no unique resources".to_owned(),
            format!("operations, growth aside, are lost on a d6 roll of {DEMOCRACY_VETO}"),
        ],
        Government::HiveMind => [
            "a force may do one operation of every type each turn".to_owned(),
            "no trade in unique resources, planets or technology".to_owned(),
        ],
        Government::Bureaucracy => [
            format!("{} expansion operations from each building", government.operations_per_building()),
            format!("each costs {BUREAUCRACY_FEE} energy more, growth aside"),
        ],
        Government::WarriorState => {
            [combat, format!("a reactor, factory or biosphere costs {WARRIOR_BUILDING_COST} minerals")]
        }
        Government::Utopia => ["a planet may build and collect in one turn".to_owned(), combat],
    };
    terms.map(Some)
}

fn upgrades(class: Class) -> Rows {
    table(
        row!["Upgrade", "Science", "Energy", "Needs", "Attack", "Defence", "Special"],
        class.technologies().filter_map(|each| {
            let upgrade = each.upgrade()?;
            Some(row![
                each,
                each.science(),
                each.energy(),
                or_dash(each.needs()),
                upgrade.attack,
                upgrade.defence,
                upgrade.special
            ])
        }),
    )
}

fn options() -> Rows {
    table(
        row!["House rule", "Option", "Values", "Default", "Ruling"],
        Options::fields().into_iter().map(|field| {
            let values = match &field.kind {
                FieldKind::Number { range, .. } => format!("{} to {}", range.start(), range.end()),
                FieldKind::Choice(choices) => list(choices.iter().map(|(value, _)| value), "or"),
                FieldKind::Name { .. } => "a name".to_owned(),
            };
            row![field.label, format!("`{}`", field.key), values, field.default_value(), or_dash(field.rule)]
        }),
    )
}

fn limits() -> Rows {
    vec![
        row!["What", "At most"],
        row!["Characters in a name", MAX_NAME_CHARS],
        row!["Characters in an order", MAX_LINE_CHARS],
        row!["Lines in a draft", MAX_DRAFT_LINES],
        row!["Bytes in a draft", MAX_DRAFT_BYTES],
        row!["Orders in a day", MAX_ORDERS_A_DAY],
        row!["Any number in an order", MAX_NUMBER],
        row!["Units in a force, or population on a planet", MAX_SIZE],
        row!["Upgrades on a force", MAX_UPGRADES],
        row!["Stock of one resource", MAX_STOCK],
        row!["Your open offers", MAX_OPEN_OFFERS],
        row!["Empires in a game", MAX_EMPIRES],
    ]
}
