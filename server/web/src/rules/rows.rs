//! Adding, changing and removing a draft's governments, improvements and other rows.

use galaxy_engine::kit::{
    fields::Form,
    rows::{self, ADDED, CellKind, ON, REMOVED, Row, RowSet},
};
use galaxy_model::{
    forms::{Action, FieldName, FormState, field},
    limits::MAX_TITLE_CHARS,
};
use galaxy_site::fields;
use galaxy_store::editions::Edition;

use crate::http::{RequestContext, WebError};

/// The kind that the address names, and its row. A row that has gone, as from another tab, is a new one.
pub(super) fn addressed(
    request: &RequestContext,
    edition: &Edition,
) -> Result<Option<(RowSet, Option<Row>)>, WebError> {
    let Some(kind) = request.query("kind") else { return Ok(None) };
    let sets = edition.game.rules.row_sets(&edition.settings);
    let set = sets.into_iter().find(|set| set.key == kind).ok_or(WebError::NotFound)?;
    let row = set.rows.iter().find(|row| Some(row.name.as_str()) == request.query("row")).cloned();
    Ok(Some((set, row)))
}

pub(super) fn as_form(set: &RowSet, row: Option<&Row>) -> Form {
    let cells = row.map_or(&set.blank, |row| &row.cells).iter();
    let cells = cells.filter(|cell| !matches!(cell.kind, CellKind::Flag) || cell.value == ON);
    let name = row.map(|row| (field::NAME.name().to_owned(), row.name.clone()));
    cells.map(|cell| (cell.key.to_owned(), cell.value.clone())).chain(name).collect()
}

/// The other rows' cells that choose this one: each row's name, and the cell's key among the settings.
fn references(edition: &Edition, to: &Row) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for set in edition.game.rules.row_sets(&edition.settings) {
        for (row, cell) in set.rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell))) {
            if matches!(cell.kind, CellKind::Choice(_)) && cell.value == to.name && cell.value != cell.standard {
                found.push((row.name.clone(), rows::key(set.key, &row.name, cell.key)));
            }
        }
    }
    found
}

/// The settings as the form leaves them, unchecked.
pub(super) fn edited(edition: &Edition, set: &RowSet, row: Option<&Row>, form: &mut FormState) -> Form {
    let is_of = |key: &str, name: &str| rows::parts(key).is_some_and(|[kind, each, _]| kind == set.key && each == name);
    let mut settings = edition.settings.clone();
    let standard = row.filter(|row| !row.is_added);
    if let Some(row) = standard.filter(|_| form.action() == Action::Remove) {
        settings.insert(rows::key(set.key, &row.name, REMOVED), ON.to_owned());
        return settings;
    }
    settings.retain(|key, _| row.is_none_or(|row| !is_of(key, &row.name)));
    let mut references = row.filter(|row| row.is_added).map(|row| references(edition, row)).unwrap_or_default();
    references.retain(|(_, key)| settings.contains_key(key));
    if form.action() == Action::Remove {
        for (other, _) in references {
            form.refuse(field::WHOLE_FORM, format!("{other} refers to it. Change that first."));
        }
        return settings;
    }
    let name = standard
        .map_or_else(|| fields::line(form, field::NAME, "The name", true, MAX_TITLE_CHARS), |it| it.name.clone());
    if standard.is_none() {
        if settings.keys().any(|key| is_of(key, &name)) {
            form.refuse(field::NAME, format!("This edition already has {} called “{name}”.", set.one));
        }
        settings.insert(rows::key(set.key, &name, ADDED), ON.to_owned());
        settings.extend(references.into_iter().map(|(_, key)| (key, name.clone())));
    }
    for cell in row.map_or(&set.blank, |row| &row.cells) {
        let value = match (form.get(FieldName::listed(cell.key)), &cell.kind) {
            _ if form.action() == Action::Restore => &cell.standard,
            ("", CellKind::Flag) => "off",
            (typed, _) => typed,
        };
        settings.insert(rows::key(set.key, &name, cell.key), value.to_owned());
    }
    settings
}
