//! The rulebook's tables, drawn from the data that the engine enforces.

use galaxy_engine::{
    draft::{MAX_DRAFT_BYTES, MAX_DRAFT_LINES},
    game::Rows as Table,
    kit::{
        fields::FieldKind,
        lookup::Vocabulary,
        name::MAX_NAME_CHARS,
        phrase::{MAX_LINE_CHARS, MAX_NUMBER},
        prose::{capitalized, count, list},
    },
};

use super::{limits::*, *};

macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($cell.to_string()),+] };
}

fn table(heading: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Table {
    std::iter::once(heading).chain(rows).collect()
}

/// The table that the rulebook asks for by this name.
pub fn named(name: &str, numbers: &Numbers) -> Option<Table> {
    let rows = &numbers.rows;
    Some(match name {
        "planet-types" => {
            table(row!["Type", "Can yield"], rows.all().map(|kind| row![capitalized(kind), output(kind, numbers)]))
        }
        "improvements" => table(
            row!["Improvement", "What it does"],
            rows.all().map(|each| row![capitalized(each), purpose(each, numbers)]),
        ),
        "exploration" => table(
            row!["2d6", "Find", "Science", "Unique resource (second roll)"],
            (2..=12).map(|total| exploration(total, numbers)),
        ),
        "governments" => table(row!["Government", "For", "Against"], rows.all().map(|each| government(each, numbers))),
        "experience" => table(
            row!["Experience", "Strength in each column"],
            Experience::ALL
                .iter()
                .map(|level| row![capitalized(level), format!("+{}", numbers.experience_bonus(*level))]),
        ),
        "drives" => table(
            row!["Armies", "Fleets", "Columns", "Science", "Energy to fit"],
            rows.technologies(Class::A).zip(rows.technologies(Class::C)).map(|(a, c)| {
                row![
                    a,
                    c,
                    a.level(),
                    for_both([a, c].map(|each| numbers.technology(each).science)),
                    for_both([a, c].map(|each| numbers.technology(each).energy))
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

/// What a type of planet can yield (G2-3.2).
pub(super) fn output(kind: PlanetType, numbers: &Numbers) -> String {
    let collected = list(numbers.rows.planet_type(kind).resources(), "and");
    numbers.rows.flow(kind).phrases().fold(collected, |all, phrase| format!("{all}; a colony also {phrase}"))
}

pub(super) fn found_on(rolls: impl Iterator<Item = u8>) -> String {
    match list(rolls, "or").as_str() {
        "nothing" => "No roll finds it".to_owned(),
        rolls => format!("Found on a roll of {rolls}"),
    }
}

/// What an improvement does, in a few words (G2-3.5).
pub fn purpose(improvement: Improvement, numbers: &Numbers) -> String {
    let (row, bonus) = (numbers.rows.improvement(improvement), numbers.defence_bonus());
    let work = |role: Improvement| match role {
        Improvement::Barracks => "raises and supports one army".to_owned(),
        Improvement::Starbase => "raises and supports one fleet".to_owned(),
        Improvement::Factory => "lets its planet yield minerals".to_owned(),
        Improvement::Reactor => "lets its planet yield energy".to_owned(),
        Improvement::Biosphere => "lets its planet yield food".to_owned(),
        Improvement::Capital => "lets you change government".to_owned(),
        Improvement::Observatory => "explores once a turn".to_owned(),
        Improvement::ColonyCenter => "colonizes once a turn".to_owned(),
        Improvement::BlackOps => "makes one recon a turn".to_owned(),
        Improvement::Laboratory => "researches once a turn".to_owned(),
        Improvement::ShieldBattery => "keeps its planet's population alive under blockade".to_owned(),
        Improvement::PlanetaryFortress => format!("+{bonus} for your armies on its planet; copies add up"),
        Improvement::PlanetaryGuns => format!("+{bonus} for your fleets above its planet; copies add up"),
        Improvement::Added(_) => String::new(),
    };
    let operations =
        [Improvement::Observatory, Improvement::ColonyCenter, Improvement::BlackOps, Improvement::Laboratory];
    let is_shared = row.roles().filter(|role| operations.contains(role)).count() > 1;
    // G2-8.9 names the standard ones that fall.
    let is_fate_news = row.falls_with_its_planet != Rows::default().improvement(improvement).falls_with_its_planet;
    let fate = if row.falls_with_its_planet { "is destroyed by a capture" } else { "survives a capture" };
    let terms = [
        is_shared.then(|| "does only one of its operations in a turn".to_owned()),
        (row.minerals > 0).then(|| format!("takes {} to build", count(row.minerals, "mineral"))),
        row.most.map(|most| format!("at most {most} on a planet")),
        is_fate_news.then(|| fate.to_owned()),
    ];
    let all = row.roles().map(work).chain(numbers.rows.flow(improvement).phrases()).chain(terms.into_iter().flatten());
    capitalized(joined(all).unwrap_or_else(|| "does nothing".to_owned()))
}

fn joined(terms: impl IntoIterator<Item = String>) -> Option<String> {
    terms.into_iter().reduce(|all, term| format!("{all}; {term}"))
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
    let [good, bad] = for_and_against(government, numbers).map(|term| or_dash(term.map(capitalized)));
    row![government, good, bad]
}

/// All that a government does, in a line (G2-5).
pub fn terms(government: Government, numbers: &Numbers) -> String {
    let terms = for_and_against(government, numbers).into_iter().flatten();
    joined(terms).unwrap_or_else(|| "no special powers, and no restrictions".to_owned())
}

fn for_and_against(government: Government, numbers: &Numbers) -> [Option<String>; 2] {
    let (row, [yields, upkeep]) = (numbers.government(government), numbers.rows.flow(government).terms());
    let said = |is_so: bool, text: &str| is_so.then(|| text.to_owned());
    let combat = format!("{:+} strength in every column", row.combat).replace('-', "−");
    let (or_more, each) =
        (if row.veto < 6 { " or more" } else { "" }, if row.operations > 1 { "" } else { " expansion operation" });
    let good = [
        said(row.needs_no_uniques, "upgrades need no unique resources"),
        said(row.every_operation, "a force may do one operation of every type each turn"),
        said(row.operations > 1, &format!("{} from each building", count(row.operations, "expansion operation"))),
        said(row.builds_and_collects, "a planet may build and collect in one turn"),
        yields,
        said(row.combat > 0, &combat),
    ];
    let bad = [
        said(row.votes, &format!("operations, growth aside, are lost on a d6 roll of {}{or_more}", row.veto)),
        said(row.trades_only_resources, "no trade in unique resources, planets or technology"),
        said(row.fee > 0, &format!("each{each} costs {} energy more, growth aside", row.fee)),
        said(
            row.building_minerals > 0,
            &format!("a reactor, factory or biosphere costs {}", count(row.building_minerals, "mineral")),
        ),
        upkeep,
        said(row.combat < 0, &combat),
    ];
    [good, bad].map(|terms| joined(terms.into_iter().flatten()))
}

fn upgrades(class: Class, numbers: &Numbers) -> Table {
    let row = |each| {
        let TechnologyRow { science, energy, needs, attack, defence, special } = numbers.technology(each);
        row![each, science, energy, or_dash(needs), attack, defence, special]
    };
    table(
        row!["Upgrade", "Science", "Energy", "Needs", "Attack", "Defence", "Special"],
        numbers.rows.technologies(class).map(row),
    )
}

fn options() -> Table {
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

fn limits() -> Table {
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
