//! A draft's governments, improvements and other rows: their list, and the form for one.

use galaxy_engine::kit::{
    prose::capitalized,
    rows::{Cell, CellKind, Row, RowSet},
};
use galaxy_model::{
    forms::{Action, FieldName, FormState, field},
    text::segment,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html,
        buttons::{ActionButton, Guarded},
        forms::FormHtml,
    },
    html::IntoHtml,
};

/// The end of the address of a row's form. Without a row, it is for a new one.
pub(super) fn query(set: &RowSet, row: Option<&Row>) -> String {
    format!("?tab=rows&kind={}{}", set.key, row.map(|row| format!("&row={}", segment(&row.name))).unwrap_or_default())
}

fn state(row: &Row) -> Option<&'static str> {
    [(row.is_removed, "Removed"), (row.is_added, "New"), (row.is_changed, "Changed")]
        .into_iter()
        .find_map(|(is_so, label)| is_so.then_some(label))
}

fn items<'a>(set: &RowSet, rows: impl Iterator<Item = &'a Row>) -> Html {
    let item = |row: &Row| {
        view! {
            <li>
                <a href=query(set, Some(row))>{capitalized(&row.name)}</a>
                " "
                {state(row).map(|state| view! { <span class="tag">{state}</span> })}
                {(!row.is_removed).then(|| view! { <p class="muted">{format!("{}.", row.words)}</p> })}
            </li>
        }
    };
    let items: Vec<_> = rows.map(item).collect();
    (!items.is_empty()).then(|| view! { <ul class="edition-rows">{items}</ul> }).into_html()
}

pub(super) fn list(sets: &[RowSet]) -> Html {
    let section = |set: &RowSet| {
        let standard = || set.rows.iter().filter(|row| state(row).is_none());
        let folded = (standard().count() > 0).then(|| {
            view! {
                <details>
                    <summary>{format!("The {} standard ones", standard().count())}</summary>
                    {items(set, standard())}
                </details>
            }
        });
        view! {
            <section class="panel" id=set.key>
                <h2>{set.title}</h2>
                {items(set, set.rows.iter().filter(|row| state(row).is_some()))}
                {folded}
                <a class="button quiet" href=query(set, None)>
                    {format!("Add {}", set.one)}
                </a>
            </section>
        }
    };
    view! {
        <p>"The referee, the buttons, the bots and the book’s tables all follow what is here."</p>
        {sets.iter().map(section).collect_view()}
    }
    .into_html()
}

fn control(form: &FormState, cell: &Cell, is_standard_row: bool) -> Html {
    let control = form.field(FieldName::listed(cell.key), cell.label.clone());
    let is_flag = matches!(cell.kind, CellKind::Flag);
    let has_moved = is_standard_row && !is_flag && cell.value != cell.standard;
    let control = if has_moved { control.hint(format!("Standard: {}.", cell.standard)) } else { control };
    match &cell.kind {
        CellKind::Flag => control.checkbox(),
        // A phone's number pad has no minus sign.
        CellKind::Number(range) if *range.start() < 0 => control.input("text", "off"),
        CellKind::Number(_) => control.number(),
        CellKind::Choice(choices) => control.select(choices.iter().map(|choice| (choice.clone(), capitalized(choice)))),
        CellKind::Text => control.textarea(3),
    }
}

/// What goes inside the form.
pub(super) fn fields(set: &RowSet, row: Option<&Row>, form: &FormState) -> Html {
    let standard = row.filter(|row| !row.is_added);
    let group = |cells: &[Cell]| {
        let (flags, others): (Vec<&Cell>, Vec<&Cell>) = cells.iter().partition(|it| matches!(it.kind, CellKind::Flag));
        let (texts, others): (Vec<&Cell>, Vec<&Cell>) = others.iter().partition(|it| matches!(it.kind, CellKind::Text));
        let controls =
            |cells: Vec<&Cell>| cells.iter().map(|cell| control(form, cell, standard.is_some())).collect_view();
        view! {
            <fieldset class="cells">
                <legend>{cells[0].group}</legend>
                {controls(flags)}
                {controls(texts)}
                <div class="field-grid dials">{controls(others)}</div>
            </fieldset>
        }
    };
    let groups = row.map_or(&set.blank, |row| &row.cells).chunk_by(|a, b| a.group == b.group).map(group).collect_view();
    let is_removed = row.is_some_and(|row| row.is_removed);
    let restore = standard
        .filter(|row| row.is_changed || row.is_removed)
        .map(|_| view! { <ActionButton action=Action::Restore label="Back to standard" class="quiet" /> });
    let remove = row.filter(|row| row.can_be_removed && !row.is_removed).map(|row| {
        let warning = if row.is_added { "It goes for good." } else { "“Back to standard” brings it back." };
        view! {
            <Guarded label="Remove" warning>
                <ActionButton action=Action::Remove label="Remove it" class="danger" />
            </Guarded>
        }
    });
    view! {
        <h2>{row.map_or_else(|| format!("Add {}", set.one), |row| capitalized(&row.name))}</h2>
        {is_removed.then(|| view! { <p class="caution">"It is removed. Saving it brings it back."</p> })}
        {standard.is_none().then(|| form.field(field::NAME, "Name").required().input("text", "off"))}
        {groups}
        <div class="actions">
            <ActionButton action=Action::Save label="Save" />
            {restore}
            <a href=format!("?tab=rows#{}", set.key)>"Cancel"</a>
        </div>
        {remove}
    }
    .into_html()
}

/// Places where the text and the rows seem to disagree.
pub(super) fn doubts(doubts: &[String]) -> Html {
    let warning = view! {
        <section class="banner wary" id="doubts">
            <h2>"The text and the referee may disagree"</h2>
            <ul>{doubts.iter().map(|doubt| view! { <li>{doubt.clone()}</li> }).collect_view()}</ul>
            <p>
                "The referee follows the "<a href="?tab=rows">"pieces"</a>", not the words. Add what is missing, or "
                <a href="?tab=text">"mend the text"</a>"."
            </p>
        </section>
    };
    (!doubts.is_empty()).then_some(warning).into_html()
}
