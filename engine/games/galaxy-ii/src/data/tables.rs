//! The rulebook's tables, drawn from the data that the engine enforces.

use galaxy_engine::{
    draft::{MAX_DRAFT_BYTES, MAX_DRAFT_LINES},
    kit::{
        fields::FieldKind,
        lookup::Vocabulary,
        name::MAX_NAME_CHARS,
        phrase::{MAX_LINE_CHARS, MAX_NUMBER},
        prose::{capitalized, count, list},
    },
};

use super::{limits::*, *};

/// Rows of cells; the first row is the heading.
pub type Rows = Vec<Vec<String>>;

macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($cell.to_string()),+] };
}

fn table(heading: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Rows {
    std::iter::once(heading).chain(rows).collect()
}

/// The table that the rulebook asks for by this name, with the standard numbers.
pub fn named(name: &str) -> Option<Rows> {
    named_under(name, &Numbers::default())
}

pub fn named_under(name: &str, numbers: &Numbers) -> Option<Rows> {
    Some(match name {
        "planet-types" => table(
            row!["Type", "Can yield"],
            PlanetType::ALL.iter().map(|kind| row![capitalized(kind), list(kind.allows(), "and")]),
        ),
        "improvements" => table(
            row!["Improvement", "What it does"],
            Improvement::ALL.iter().map(|&each| row![capitalized(each), purpose_under(each, numbers)]),
        ),
        "exploration" => table(
            row!["2d6", "Find", "Science", "Unique resource (second roll)"],
            (2..=12).map(|total| exploration(total, numbers)),
        ),
        "governments" => {
            table(row!["Government", "For", "Against"], Government::ALL.iter().map(|&each| government(each, numbers)))
        }
        "experience" => table(
            row!["Experience", "Strength in each column"],
            Experience::ALL
                .iter()
                .map(|level| row![capitalized(level), format!("+{}", numbers.experience_bonus(*level))]),
        ),
        "drives" => table(
            row!["Armies", "Fleets", "Columns", "Science", "Energy to fit"],
            Class::A.technologies().zip(Class::C.technologies()).map(|(a, c)| {
                row![
                    a,
                    c,
                    a.level(),
                    for_both([a, c].map(|each| numbers.science(each))),
                    for_both([a, c].map(|each| numbers.energy(each)))
                ]
            }),
        ),
        "army-upgrades" => upgrades(Class::B, numbers),
        "fleet-upgrades" => upgrades(Class::D, numbers),
        "options" => options(),
        "limits" => limits(),
        _ => return None,
    })
}

/// What an improvement does, in a few words (G2-3.5).
pub fn purpose(improvement: Improvement) -> String {
    purpose_under(improvement, &Numbers::default())
}

pub fn purpose_under(improvement: Improvement, numbers: &Numbers) -> String {
    let bonus = numbers.defence_bonus();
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
        Improvement::PlanetaryFortress => format!("+{bonus} for your armies on its planet; copies add up"),
        Improvement::PlanetaryGuns => format!("+{bonus} for your fleets above its planet; copies add up"),
    }
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "–".to_owned(), |value| value.to_string())
}

fn for_both([armies, fleets]: [u32; 2]) -> String {
    if armies == fleets { armies.to_string() } else { format!("{armies} for armies, {fleets} for fleets") }
}

fn exploration(total: u8, numbers: &Numbers) -> Vec<String> {
    let (find, science) = match numbers.find(total) {
        Find::Phenomenon { name, science } => (capitalized(name), Some(science)),
        Find::Void => ("Void".to_owned(), Some(0)),
        Find::Planet(kind) => (format!("{} planet", capitalized(kind)), None),
    };
    row![total, find, or_dash(science), or_dash(numbers.unique(total))]
}

fn government(government: Government, numbers: &Numbers) -> Vec<String> {
    let [good, bad] = terms_under(government, numbers).map(|term| or_dash(term.map(capitalized)));
    row![government, good, bad]
}

/// What speaks for a government, and what against (G2-5).
pub fn terms_of(government: Government) -> [Option<String>; 2] {
    terms_under(government, &Numbers::default())
}

pub fn terms_under(government: Government, numbers: &Numbers) -> [Option<String>; 2] {
    let said = |text: &str| Some(text.to_owned());
    let veto = numbers.democracy_veto();
    let mut terms = match government {
        Government::PlanetaryCouncil => [None, None],
        Government::Democracy => [
            said("upgrades need no unique resources"),
            Some(format!(
                "operations, growth aside, are lost on a d6 roll of {veto}{}",
                if veto < 6 { " or more" } else { "" }
            )),
        ],
        Government::HiveMind => [
            said("a force may do one operation of every type each turn"),
            said("no trade in unique resources, planets or technology"),
        ],
        Government::Bureaucracy => [
            Some(format!(
                "{} from each building",
                count(numbers.operations_per_building(government), "expansion operation")
            )),
            Some(format!("each costs {} energy more, growth aside", numbers.bureaucracy_fee())),
        ],
        Government::WarriorState => [
            None,
            Some(format!(
                "a reactor, factory or biosphere costs {}",
                count(numbers.warrior_building_minerals(), "mineral")
            )),
        ],
        Government::Utopia => [said("a planet may build and collect in one turn"), None],
    };
    let bonus = numbers.combat_bonus(government);
    if bonus != 0 {
        let combat = format!("{bonus:+} strength in every column").replace('-', "−");
        let term = &mut terms[usize::from(bonus < 0)];
        *term = Some(term.take().map_or_else(|| combat.clone(), |other| format!("{other}; {combat}")));
    }
    terms
}

fn upgrades(class: Class, numbers: &Numbers) -> Rows {
    let row = |each| {
        let upgrade = numbers.upgrade(each)?;
        Some(row![
            each,
            numbers.science(each),
            numbers.energy(each),
            or_dash(each.needs()),
            upgrade.attack,
            upgrade.defence,
            upgrade.special
        ])
    };
    table(
        row!["Upgrade", "Science", "Energy", "Needs", "Attack", "Defence", "Special"],
        class.technologies().filter_map(row),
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
