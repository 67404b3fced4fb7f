//! A battle as the fields of an address.
//!
//! A key is `a` or `d` for the side, then: a column's number for its units, `u` and the number for its upgrade,
//! `x` for experience, `g` for government, `d` for defences, `p` for population.

use galaxy_engine::kit::{
    fields::{FieldKind, Form},
    lookup::Vocabulary,
    refusal::Refusal,
};
use galaxy_ii::{
    battle::{Column, Combatant, Formation, MAX_COLUMNS, Outcome, Pair, Side, fight},
    data::{Experience, ForceKind, Numbers, Options, Rows, Technology, limits::MAX_SIZE},
};
use galaxy_model::forms::{FormState, field};

const MOST_VALUES_TRIED: usize = 11;
pub const BATTLE_OPTIONS: [&str; 2] = ["flank", "casualty_floor"];

/// Present when the address gives all of its own numbers, so that a campaign's do not apply.
pub const OWN_NUMBERS: &str = "numbers";

pub fn is_number(field: &str) -> bool {
    field == OWN_NUMBERS || Numbers::bears_on_battles(field)
}

pub fn key(side: Side, rest: &str) -> String {
    format!("{}{rest}", ["a", "d"][side.index()])
}

pub fn is_of_side(field: &str, side: Side) -> bool {
    field.len() <= 3 && field.starts_with(&key(side, ""))
}

pub fn kind_of(form: &Form) -> ForceKind {
    form.get(field::KIND.name()).and_then(|kind| ForceKind::find(kind)).unwrap_or(ForceKind::Fleet)
}

pub fn address(form: &Form) -> String {
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(form.iter().filter(|(_, value)| !value.is_empty()))
        .finish()
}

/// Writes one side's fields, in place of any that it had.
pub fn write(form: &mut Form, side: Side, combatant: &Combatant) {
    form.retain(|field, _| !is_of_side(field, side));
    let mut put = |rest: &str, value: String| form.insert(key(side, rest), value);
    for (column, number) in combatant.formation.columns().iter().zip(1..) {
        put(&format!("{number}"), column.units.to_string());
        put(&format!("u{number}"), column.upgrade.map(Technology::typed).unwrap_or_default());
    }
    put("x", combatant.experience.to_string());
    put("g", combatant.government.to_string().to_lowercase());
    for (rest, amount) in
        [("d", combatant.defences), ("p", combatant.population)].into_iter().filter(|(_, amount)| *amount > 0)
    {
        put(rest, amount.to_string());
    }
}

/// The address as given, with a starting force for a side that it does not give.
pub fn example(kind: ForceKind, query: &Form) -> Form {
    let mut form = query.clone();
    form.retain(|field, _| {
        Side::BOTH.iter().any(|&side| is_of_side(field, side))
            || BATTLE_OPTIONS.contains(&field.as_str())
            || is_number(field)
    });
    form.insert(field::KIND.name().to_owned(), kind.to_string());
    for side in Side::BOTH.into_iter().filter(|&side| !query.keys().any(|field| is_of_side(field, side))) {
        form.extend([(key(side, "1"), "10".to_owned()), (key(side, "u1"), kind.upgrade_class().first().code())]);
    }
    form
}

fn optional<T>(form: &mut FormState, key: &String, read: impl Fn(&str) -> Result<T, Refusal>) -> Option<T> {
    let typed = Some(form.get(key).trim().to_owned()).filter(|typed| !typed.is_empty())?;
    read(&typed).map_err(|refusal| form.refuse(key, refusal.message)).ok()
}

fn amount(typed: &str) -> Result<u32, Refusal> {
    typed
        .parse()
        .ok()
        .filter(|&amount| amount <= MAX_SIZE)
        .ok_or_else(|| Refusal::unreadable(format!("“{typed}” is not a whole number up to {MAX_SIZE}.")))
}

fn combatant(form: &mut FormState, side: Side, rows: &Rows) -> Option<Combatant> {
    let faults = form.errors.len();
    let mut columns = Vec::new();
    for number in 1..=MAX_COLUMNS {
        let field = key(side, &number.to_string());
        let Some(units) = optional(form, &field, amount).filter(|&units| units > 0) else { continue };
        if columns.len() + 1 < number && form.errors.len() == faults {
            form.refuse(
                &field,
                format!("Columns fill from 1: column {number} needs units in column {}.", columns.len() + 1),
            );
        }
        columns.push(Column { units, upgrade: optional(form, &key(side, &format!("u{number}")), |it| rows.read(it)) });
    }
    let formation = Formation::new(kind_of(&form.values), columns);
    if let Some(refusal) = formation.as_ref().err().filter(|_| form.errors.len() == faults) {
        form.refuse(key(side, "1"), refusal.message.clone());
    }
    Some(Combatant {
        experience: optional(form, &key(side, "x"), Experience::read).unwrap_or_default(),
        government: optional(form, &key(side, "g"), |it| rows.read(it)).unwrap_or_default(),
        defences: optional(form, &key(side, "d"), amount).unwrap_or(0),
        population: optional(form, &key(side, "p"), amount).unwrap_or(0),
        formation: formation.ok()?,
    })
}

pub fn rows_of(form: &Form) -> Rows {
    Numbers::from_form(form).unwrap_or_default().rows
}

/// Notes every fault on the form.
pub fn read(form: &mut FormState) -> Option<(Pair<Combatant>, Options)> {
    let rows = rows_of(&form.values);
    let [attacker, defender] = Side::BOTH.map(|side| combatant(form, side, &rows));
    let options = form.accept(Options::from_form(&form.values.clone()))?;
    form.is_valid().then_some(([attacker?, defender?], options))
}

/// A fought battle, from its working alone: that shows a government's bonus, and not the government.
pub fn address_of_battle(outcome: &Outcome, changed: &Form) -> String {
    let numbers = Numbers::from_form(changed).unwrap_or_default();
    let mut form = Form::from([(field::KIND.name().to_owned(), outcome.kind.to_string())]);
    for side in Side::BOTH {
        let placed = || outcome.columns.iter().rev().filter_map(|column| column.sides[side.index()].as_ref());
        let sums = placed().find_map(|column| column.fight).unwrap_or_default();
        let Ok(formation) = Formation::new(
            outcome.kind,
            placed().map(|column| Column { units: column.units, upgrade: column.upgrade }).collect(),
        ) else {
            continue;
        };
        let combatant = Combatant {
            formation,
            experience: Experience::ALL
                .iter()
                .copied()
                .find(|level| numbers.experience_bonus(*level) == sums.experience)
                .unwrap_or_default(),
            government: numbers
                .rows
                .even_removed()
                .find(|each| numbers.government(*each).combat == sums.government)
                .unwrap_or_default(),
            defences: u32::try_from(sums.defences / numbers.defence_bonus().max(1)).unwrap_or(0),
            population: u32::try_from(sums.population).unwrap_or(0),
        };
        write(&mut form, side, &combatant);
    }
    form.extend(changed.clone());
    form.insert(OWN_NUMBERS.to_owned(), "own".to_owned());
    form.extend(options_that_mattered(&form, outcome));
    address(&form)
}

/// A report does not record its house rules, which may have changed since. These are the ones that its result proves.
fn options_that_mattered(battle: &Form, outcome: &Outcome) -> Form {
    let mut combinations = vec![Form::new()];
    for field in Options::fields().into_iter().filter(|field| BATTLE_OPTIONS.contains(&field.key)) {
        let values: Vec<String> = match field.kind {
            FieldKind::Choice(choices) => choices.iter().map(|(value, _)| (*value).to_owned()).collect(),
            FieldKind::Number { range, .. } => range.take(MOST_VALUES_TRIED).map(|value| value.to_string()).collect(),
            FieldKind::Name { .. } => continue,
        };
        let with = |form: &Form, value: &String| {
            form.clone().into_iter().chain([(field.key.to_owned(), value.clone())]).collect::<Form>()
        };
        combinations = combinations.iter().flat_map(|form| values.iter().map(|value| with(form, value))).collect();
    }
    combinations.retain(|options| {
        let read = read(&mut FormState::with(battle.iter().chain(options)));
        read.is_some_and(|(sides, options)| fight(outcome.kind, &sides, &options) == *outcome)
    });
    let mut proved = combinations.first().cloned().unwrap_or_default();
    proved.retain(|key, value| combinations.iter().all(|options| options.get(key) == Some(value)));
    proved
}
