//! The grid in which records are edited, and the way in for a spreadsheet's rows.

use std::collections::{BTreeMap, BTreeSet};

use galaxy_engine::kit::prose::count;
use galaxy_homebrew::{
    design::{Holds, Kind, Visibility},
    forms::{Part, Tool, Typed, What},
    rows::{self, BORDERS, Cells, NAME, OUTLINE},
    world::Record,
};
use galaxy_model::{
    forms::{FormState, field},
    limits::MAX_FORM_BYTES,
    routes::to,
};
use leptos::prelude::*;

use super::Tools;
use crate::{
    frame::{
        Html, Page, Paging,
        buttons::{PostForm, Submit, UploadForm},
        forms::FormHtml,
        here,
        parts::Pager,
    },
    homebrew::inputs::inputs,
    html::IntoHtml,
    turn::player_nav::referee_page,
};

/// A link to one of more records than this is typed, with suggestions.
const LONGEST_LIST: usize = 30;
const NEW_ROW: &str = "new";

pub struct Grid<'a> {
    pub tools: Tools<'a>,
    pub kind: &'a Kind,
    pub records: Vec<&'a Record>,
    pub sought: &'a str,
    pub paging: Paging,
}

impl Grid<'_> {
    fn names_of(&self, kind: &str) -> Vec<String> {
        self.tools.desk.world.of(kind).map(|record| record.name.to_string()).collect()
    }

    fn table(&self) -> Html {
        let (desk, kind, typed) = (self.tools.desk, self.kind, self.tools.typed(Tool::Grid, ""));
        let mut columns = rows::columns(desk.design(), kind);
        columns.retain(|(key, _)| key != OUTLINE && key != BORDERS);
        let linked = kind
            .fields
            .iter()
            .filter_map(|it| if let Holds::Link(kind) = &it.holds { Some(kind.as_str()) } else { None });
        let names: BTreeMap<&str, Vec<String>> =
            linked.collect::<BTreeSet<_>>().into_iter().map(|it| (it, self.names_of(it))).collect();
        let is_stored = |key: &String| kind.field(key).is_none_or(|field| !field.is_computed());
        let shown = self.records.iter().map(|record| (record.id.to_string(), rows::cells(&desk.world, record)));
        let shown: Vec<(String, Cells)> = shown.chain([(NEW_ROW.to_owned(), Cells::new())]).collect();
        let editable = |cells: &Cells| -> Cells {
            columns
                .iter()
                .filter(|(key, _)| is_stored(key))
                .map(|(key, _)| (key.clone(), cells.get(key).cloned().unwrap_or_default()))
                .collect()
        };
        let base: BTreeMap<&String, Cells> = shown.iter().map(|(row, cells)| (row, editable(cells))).collect();
        // After a refusal, only what was changed is put back, over the records as they now are.
        let sent: BTreeMap<String, Cells> =
            typed.and_then(|form| serde_json::from_str(form.get(field::BASE)).ok()).unwrap_or_default();
        let row = |(row, cells): &(String, Cells)| {
            let title = cells.get(NAME).map_or("the new row", String::as_str);
            let cell = |(key, heading): &(String, String)| {
                let (name, label) = (Typed::cell(row, key), format!("{heading} of {title}"));
                let changed = typed
                    .and_then(|form| form.value(&name))
                    .filter(|text| sent.get(row).and_then(|it| it.get(key)) != Some(text));
                let value = changed.or(cells.get(key)).cloned().unwrap_or_default();
                let hidden = (row != NEW_ROW && !cells.contains_key(key)).then_some("secret");
                let select = |choices: &[String]| {
                    let all = [String::new()].into_iter().chain(choices.iter().cloned());
                    let all: Vec<String> =
                        all.chain((!value.is_empty() && !choices.contains(&value)).then(|| value.clone())).collect();
                    let option = |choice: String| {
                        let text = if choice.is_empty() { hidden.unwrap_or("–").to_owned() } else { choice.clone() };
                        view! {
                            <option selected=choice == value value=choice.clone()>
                                {text}
                            </option>
                        }
                    };
                    view! {
                        <select name=name.clone() aria-label=label.clone()>
                            {all.into_iter().map(option).collect_view()}
                        </select>
                    }
                    .into_html()
                };
                let holds = kind.field(key).map(|field| &field.holds);
                let control = match holds {
                    Some(Holds::Computed(_)) => hidden.map_or(value.clone(), str::to_owned).into_html(),
                    Some(Holds::YesNo) => select(&["yes".to_owned(), "no".to_owned()]),
                    Some(Holds::Choice(choices)) => select(choices),
                    Some(Holds::Link(kind)) if names[kind.as_str()].len() <= LONGEST_LIST => {
                        select(&names[kind.as_str()])
                    }
                    _ => {
                        let list =
                            if let Some(Holds::Link(kind)) = holds { Some(format!("names-{kind}")) } else { None };
                        let placeholder = hidden.or((key == NAME).then_some("Add one…"));
                        view! {
                            <input
                                type="text"
                                name=name.clone()
                                value=value.clone()
                                aria-label=label.clone()
                                list=list
                                placeholder=placeholder
                                autocomplete="off"
                                class:number=holds == Some(&Holds::Number)
                            />
                        }
                        .into_html()
                    }
                };
                view! { <td>{control}</td> }
            };
            let is_ticked = typed.is_some_and(|form| form.has(Typed::deletion(row)));
            let deletion = (row != NEW_ROW).then(|| {
                view! {
                    <input
                        type="checkbox"
                        name=Typed::deletion(row)
                        value="yes"
                        checked=is_ticked
                        aria-label=format!("Delete {title}")
                    />
                }
            });
            view! { <tr>{columns.iter().map(cell).collect_view()}<td>{deletion}</td></tr> }
        };
        let heading = |(key, heading): &(String, String)| {
            let is_secret = kind.field(key).is_some_and(|field| kind.visibility_of(field) != Visibility::Everyone);
            view! {
                <th scope="col">
                    {heading.clone()}
                    {is_secret
                        .then(|| {
                            view! {
                                " "
                                <span class="tag">"Secret"</span>
                            }
                        })}
                </th>
            }
        };
        let lists = names.iter().filter(|(_, names)| names.len() > LONGEST_LIST).map(|(kind, names)| {
            view! {
                <datalist id=format!(
                    "names-{kind}",
                )>{names.iter().map(|name| view! { <option value=name.clone()></option> }).collect_view()}</datalist>
            }
        });
        let base = serde_json::to_string(&base).unwrap_or_default();
        let (headings, rows) = (columns.iter().map(heading).collect_view(), shown.iter().map(row).collect_view());
        view! {
            <PostForm action=&self
                .tools
                .address>
                {self.tools.marks(Tool::Grid, &[(Typed::KIND, &kind.key), (Typed::BASE, &base)])}
                <div class="scrolls" tabindex="0" role="group" aria-label=kind.plural.clone()>
                    <table class="plain record-grid">
                        <thead>
                            <tr>{headings}<th scope="col">"Delete"</th></tr>
                        </thead>
                        <tbody>{rows}</tbody>
                    </table>
                </div> {lists.collect_view()} <p class="actions">
                    <Submit label=Tool::Grid.names()[1] />
                    <a href=here(
                        to::REFEREE_DESIGN.query("part", Part::new(What::Field, &kind.key, "").address()),
                    )>"Add a field"</a>
                    <a href=here(to::REFEREE_CSV.query("kind", &kind.key))>"Download as CSV"</a>
                </p>
            </PostForm>
        }
        .into_html()
    }
}

pub fn records(grid: &Grid<'_>) -> Page {
    let (tools, desk, kind) = (&grid.tools, grid.tools.desk, grid.kind);
    let tab = |each: &Kind| {
        view! {
            <li>
                <a
                    href=here(to::REFEREE_RECORDS.query("kind", &each.key))
                    aria-current=(each.key == kind.key).then_some("true")
                >
                    {each.plural.clone()}
                </a>
            </li>
        }
    };
    let (total, pasted) = (desk.world.of(&kind.key).count(), tools.typed(Tool::Paste, ""));
    let search = (grid.paging.has_more || grid.paging.page > 1 || !grid.sought.is_empty()).then(|| {
        view! {
            <form class="actions spaced" role="search">
                <input type="hidden" name="kind" value=kind.key.clone() />
                {FormState::with([(field::Q, grid.sought)])
                    .field(field::Q, format!("Find among {}", count(total, "record")))
                    .input("search", "off")}
                <button type="submit" class="quiet">
                    "Find"
                </button>
            </form>
        }
    });
    let note = desk.is_restricted.then(|| {
        view! {
            <p class="hint">
                "With open orders you see what your own seat sees, and its secrets as they were last published. You can still type over a secret."
            </p>
        }
    });
    let query = form_urlencoded::Serializer::new(String::new())
        .append_pair("kind", &kind.key)
        .append_pair("q", grid.sought)
        .finish()
        + "&";
    let body = view! {
        {tools.form.summary()}
        <ul class="chips" aria-label="Kinds of record">
            {desk.design().kinds.iter().map(tab).collect_view()}
        </ul>
        <h2>{kind.plural.clone()}</h2>
        {note}
        {search}
        {grid.table()}
        <Pager paging=grid.paging query labels=["← Before", "More →"] />
        <div class="play">
            <div>
                <details class="panel" open=pasted.is_some()>
                    <summary>{Tool::Paste.names()[0]}</summary>
                    <UploadForm action=&tools
                        .address>
                        {tools.marks(Tool::Paste, &[(Typed::KIND, &kind.key)])}
                        {inputs("paste", &Tool::Paste.inputs(desk), pasted)}
                        {tools.form.field(field::FILE, "Or a CSV file").file(".csv,.tsv,.txt", MAX_FORM_BYTES)}
                        <Submit label=Tool::Paste.names()[1] />
                    </UploadForm>
                </details>
                <section class="panel">
                    <h2>"Many at once"</h2>
                    {[Tool::Change, Tool::Run, Tool::Delete].map(|tool| tools.fold(tool))}
                </section>
            </div>
            {tools.work()}
        </div>
    };
    referee_page("Records", None, body)
}
