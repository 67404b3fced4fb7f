//! The referee's changes to records: in the grid, from a spreadsheet, and to many at once.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use galaxy_engine::kit::{
    name::caseless,
    prose::{count, list},
    refusal::Refusal,
};

use super::{Done, Referee, step};
use crate::{
    design::{Design, Holds, Kind, OWNER, Routine, Visibility, keyed, new_key},
    forms::{self, Typed},
    formula::{Evaluator, Formula, Scope},
    limits::{MAX_REGIONS, at_most},
    rows::{self, Cells, NAME, Row, Writer},
    state::{State, Step},
    world::{RecordId, Value, World},
};

/// Of the cells that a step's label lists. The record has them all.
const MOST_LISTED: usize = 200;

fn describe(rows: &[Row<'_>], seen: &World, most: usize) -> Vec<String> {
    let row = |row: &Row<'_>| {
        let name = row.id.map_or_else(|| row.cells.get(NAME).map_or("", String::as_str), |id| seen.name_of(id));
        let cells = row.cells.iter().filter(|(key, typed)| row.id.is_some() || (*key != NAME && !typed.is_empty()));
        let cells = cells.map(|(key, typed)| {
            let column = row.kind.field(key).map_or(key, |field| &field.name).to_lowercase();
            format!("{column} {}", if typed.is_empty() { "cleared" } else { typed })
        });
        Some(cells.collect::<Vec<_>>().join(", "))
            .filter(|it| !it.is_empty())
            .map_or(name.to_owned(), |it| format!("{name}: {it}"))
    };
    let more = rows.len().checked_sub(most).filter(|more| *more > 0).map(|more| format!("{more} more"));
    rows.iter().take(most).map(row).chain(more).collect()
}

impl State {
    pub(crate) fn routines_due(&self) -> Vec<Routine> {
        let Some(turn) = self.turn.as_ref().filter(|turn| turn.number > 0) else { return Vec::new() };
        let is_due = |routine: &&Routine| routine.phase == turn.phase.key && !self.is_settled(&routine.key);
        self.design.routines.iter().filter(is_due).cloned().collect()
    }
}

impl Referee<'_> {
    /// A formula has read secrets by who owned what. Were an owner to change now, they could be shown to the wrong side.
    pub(super) fn check_owners_are_free(&self, field: &str) -> Done {
        if field == OWNER && self.is_restricted() && self.state.work.iter().any(|step| step.reads_secrets) {
            reject!(
                "With open orders, change owners before any formula that reads a secret. Undo that step, or publish first."
            );
        }
        Ok(())
    }

    /// The records with these rows written into them.
    pub(super) fn with_rows(&self, seen: &World, rows: &[Row<'_>]) -> Result<World, Refusal> {
        rows.iter().flat_map(|row| row.cells.keys()).try_for_each(|key| self.check_owners_are_free(key))?;
        Writer::write(&self.state.design, &self.state.draft, seen, self.dice, rows)
    }

    fn most_listed(&self) -> usize {
        if self.is_restricted() { MOST_LISTED } else { 6 }
    }

    /// Only the cells that were changed on the page are written, so two devices do not undo each other's work.
    pub(super) fn edit_grid(&mut self, form: Typed<'_>) -> Done {
        let (design, seen) = (Arc::clone(&self.state.design), self.state.working_view(self.access));
        let kind = design.known_kind(form.text(Typed::KIND))?;
        let base: BTreeMap<String, Cells> = serde_json::from_str(form.text(Typed::BASE)).unwrap_or_default();
        let (mut rows, mut removed) = (Vec::new(), HashSet::new());
        for (key, shown) in &base {
            let typed =
                |column: &String| Some((column.clone(), form.0.get(&Typed::cell(key, column))?.trim().to_owned()));
            let cells: Cells = shown.keys().filter_map(typed).filter(|(column, text)| shown[column] != *text).collect();
            let (id, is_deleted) = (RecordId::parse(key), form.is_ticked(&Typed::deletion(key)));
            if cells.is_empty() && !is_deleted {
                continue;
            }
            let record = id.map(|id| seen.get(id).filter(|record| record.kind == kind.key));
            let place = match record {
                Some(None) => {
                    reject!("“{}” has been deleted since this page was loaded.", shown.get(NAME).unwrap_or(key))
                }
                Some(Some(record)) => record.name.to_string(),
                None => "The new row".to_owned(),
            };
            let now = record.flatten().map(|record| rows::cells(&seen, record)).unwrap_or_default();
            let overwritten = now
                .iter()
                .find(|(column, text)| cells.get(*column).is_some_and(|it| it != *text && shown[*column] != **text));
            if let Some((column, text)) = overwritten {
                reject!(
                    "{place}: “{column}” has become “{text}” since this page was loaded. Send this again to replace that."
                );
            }
            let is_taken = |name: &String| seen.of(&kind.key).any(|record| record.name.key() == caseless(name));
            match id {
                Some(id) if is_deleted => drop(removed.insert(id)),
                None if cells.get(NAME).is_some_and(is_taken) => {
                    reject!("Another is already called “{}”.", cells[NAME])
                }
                _ => rows.push(Row { kind, place, id, cells }),
            }
        }
        if rows.is_empty() && removed.is_empty() {
            reject!("Nothing was changed. Type in a cell, or in the empty row at the end, and save again.");
        }
        let mut world = self.with_rows(&seen, &rows)?;
        world.remove(&removed);
        let deleted =
            seen.all().filter(|record| removed.contains(&record.id)).map(|it| format!("{}: deleted", it.name));
        let deeds: Vec<String> = describe(&rows, &seen, self.most_listed()).into_iter().chain(deleted).collect();
        self.work_on(&world, step(form, format!("Edits {}. {}.", kind.plural.to_lowercase(), deeds.join("; "))))
    }

    pub(super) fn paste(&mut self, form: Typed<'_>) -> Done {
        let (design, seen) = (Arc::clone(&self.state.design), self.state.working_view(self.access));
        let kind = design.known_kind(form.text(Typed::KIND))?;
        let mut rows = rows::from_sheet(&design, kind, form.0.get(Typed::ROWS).map_or("", String::as_str))?;
        if design.is_region(&kind.key) {
            at_most(rows.len(), MAX_REGIONS, "regions")?;
        }
        // Their own download leaves blank what they cannot see.
        let is_secret =
            |key: &str| kind.field(key).is_some_and(|field| kind.visibility_of(field) != Visibility::Everyone);
        for row in rows.iter_mut().filter(|_| self.is_restricted()) {
            row.cells.retain(|key, typed| !(typed.is_empty() && is_secret(key)));
        }
        let world = self.with_rows(&seen, &rows)?;
        let deeds = describe(&rows, &seen, self.most_listed()).join("; ");
        self.work_on(
            &world,
            step(form, format!("Brings in {} of {}. {deeds}.", count(rows.len(), "row"), kind.plural.to_lowercase())),
        )
    }

    /// The records that have one of the form's names, if it gives any, and meet its condition; and those in words.
    pub(super) fn chosen(
        &self,
        kind: &Kind,
        names: &str,
        filter: &Formula,
        only_if: &str,
    ) -> Result<(Vec<RecordId>, String), Refusal> {
        let (world, truth) = (&self.state.draft, Evaluator::of_truth(&self.state.design, &self.state.draft));
        let is_blind = self.is_restricted() && kind.seen_by != Visibility::Everyone;
        let known: HashSet<String> = world.of(&kind.key).filter(|_| !is_blind).map(|it| it.name.key()).collect();
        let separator = if names.contains(';') || known.contains(&caseless(names)) { ';' } else { ',' };
        let mut names: Vec<&str> = names.split(separator).map(str::trim).filter(|name| !name.is_empty()).collect();
        if names.len() == 1 && caseless(names[0]) == "all" && !known.contains("all") {
            names.clear();
        }
        if let Some(unknown) = names.iter().find(|name| !is_blind && !known.contains(&caseless(name))) {
            let all: Vec<&str> = world.of(&kind.key).map(|record| record.name.as_str()).collect();
            let is_side = world.of(&self.state.design.sides().key).any(|side| side.name.key() == caseless(unknown));
            let hint = match is_side && kind.field(OWNER).is_some() {
                true => format!(
                    " For those of {unknown}, leave this empty, and under “Only where” put: owner = \"{unknown}\""
                ),
                false => galaxy_engine::kit::lookup::hint(unknown, &all),
            };
            reject!("No {} is called “{unknown}”.{hint}", kind.name.to_lowercase());
        }
        let wanted: HashSet<String> = names.iter().map(|name| caseless(name)).collect();
        let named = world.of(&kind.key).filter(|record| wanted.is_empty() || wanted.contains(&record.name.key()));
        let which = if names.is_empty() { format!("every {}", kind.name.to_lowercase()) } else { list(names, "and") };
        let condition = if only_if.is_empty() { String::new() } else { format!(" where {only_if}") };
        Ok((named.map(|record| record.id).filter(|id| truth.holds(filter, *id)).collect(), which + &condition))
    }

    pub(super) fn apply_routine(&mut self, routine: &Routine, names: &str, base: Step) -> Done {
        let (design, is_restricted) = (Arc::clone(&self.state.design), self.is_restricted());
        let kind = design.known_kind(&routine.kind)?;
        let linked = kind.field(&routine.field).and_then(|field| {
            let Holds::Link(target) = &field.holds else { return None };
            let seen = self.state.working_view(self.access);
            seen.of(target).find(|record| record.name.key() == caseless(&routine.value)).map(|record| record.id)
        });
        let plain =
            Routine { value: if linked.is_some() { "none" } else { &routine.value }.to_owned(), ..routine.clone() };
        let (mut assignment, filter) = design.read_routine(&plain, is_restricted)?;
        linked.into_iter().for_each(|id| assignment.value = Formula::constant(id.into()));
        self.check_owners_are_free(&routine.field)?;
        let reads_secrets = assignment.value.secrecy.max(filter.secrecy) > Visibility::Everyone;
        let (ids, which) = self.chosen(kind, names, &filter, &routine.only_if)?;
        if ids.is_empty() && !is_restricted && base.settles.is_none() {
            reject!("That fits no {}, so nothing would change.", kind.name.to_lowercase());
        }
        let world = assignment.made_to(&design, &self.state.draft, &ids);
        let deed = forms::change_in_words(routine.operation, &assignment.field.name, &routine.value, &which);
        let tally = if is_restricted { String::new() } else { format!(" ({})", count(ids.len(), "record")) };
        self.work_on(&world, Step { label: format!("{}{deed}{tally}.", base.label), reads_secrets, ..base })
    }

    pub(super) fn change(&mut self, form: Typed<'_>) -> Done {
        let (mut routine, names) = (forms::routine_in(form)?, form.text("names"));
        if routine.name.is_empty() {
            return self.apply_routine(&routine, names, step(form, String::new()));
        }
        if !names.is_empty() {
            reject!("A routine picks its records by a condition, and not by name.");
        }
        let mut design = Design::clone(&self.state.design);
        routine.key = new_key(&design.routines, &routine.name);
        routine.phase = self.state.turn.as_ref().map_or(&design.phases[0].key, |turn| &turn.phase.key).clone();
        design.routines.push(routine.clone());
        self.redesign(design, &format!("adds the routine “{}”", routine.name))?;
        self.run_routine(&routine)
    }

    pub(super) fn run_routine(&mut self, routine: &Routine) -> Done {
        let base = Step { label: format!("{}. ", routine.name), settles: Some(routine.key.clone()), ..Step::default() };
        self.apply_routine(routine, "", base)
    }

    pub(super) fn run(&mut self, form: Typed<'_>) -> Done {
        match keyed(&self.state.design.routines, form.text("routine")).cloned() {
            Some(routine) => self.run_routine(&routine),
            None => reject!("Choose a routine from the list."),
        }
    }

    pub(super) fn delete(&mut self, form: Typed<'_>) -> Done {
        let design = Arc::clone(&self.state.design);
        let kind = design.known_kind(form.text(Typed::KIND))?;
        let filter = Scope::of(&design, kind).condition(form.text("only_if"))?;
        if self.is_restricted() && filter.secrecy > kind.seen_by {
            reject!("With open orders, a secret cannot decide what others see deleted.");
        }
        let (ids, which) = self.chosen(kind, form.text("names"), &filter, form.text("only_if"))?;
        if ids.is_empty() && !self.is_restricted() {
            reject!("That fits no {}, so nothing would change.", kind.name.to_lowercase());
        }
        let mut world = World::clone(&self.state.draft);
        world.remove(&ids.into_iter().collect());
        let reads_secrets = filter.secrecy > Visibility::Everyone;
        self.work_on(&world, Step { reads_secrets, ..step(form, format!("Deletes {which}.")) })
    }

    /// A choice that a record has cannot be taken off its field's list.
    pub(super) fn check_choices(&self, new: &Design) -> Done {
        for kind in &self.state.design.kinds {
            for old in &kind.fields {
                let now = new.kind(&kind.key).and_then(|kind| kind.field(&old.key));
                let (Holds::Choice(choices), Some(now)) = (&old.holds, now) else { continue };
                let is_blind = self.is_restricted() && kind.visibility_of(old) != Visibility::Everyone;
                for value in choices.iter().cloned().map(Value::Text).filter(|value| !now.holds.takes(value)) {
                    let mut records = self.state.world.of(&kind.key).chain(self.state.draft.of(&kind.key));
                    if is_blind || records.any(|record| record.values.get(&old.key) == Some(&value)) {
                        let choice = self.state.world.text(&value);
                        reject!("“{choice}” may be in use. Keep it on the list until no published record can have it.");
                    }
                }
            }
        }
        Ok(())
    }
}
