//! Card files: which are in use, what is in one, and bringing one's own.

use galaxy_engine::kit::{
    fields::Form,
    name::caseless,
    prose::{capitalized, count, list},
    sheet::{Column, Kind, Layout, MAX_SHEET_BYTES, Row, Sheet},
};
use galaxy_model::{
    forms::{Action, FormState, field},
    limits::MAX_IMAGE_BYTES,
    routes::to,
};
use leptos::prelude::*;

use super::pieces::{Face, faces, grid, panel, provide_pictures};
use crate::{
    campaigns::desk::desk_page,
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Guarded, Hidden, Submit, UploadForm},
        forms::FormHtml,
        here,
        parts::PageHead,
    },
    html::IntoHtml,
    turn::player_nav::PlayerNav,
};

pub struct CardFile {
    pub layout: &'static Layout,
    /// The host's, and not the practice set.
    pub is_supplied: bool,
    pub sheet: Sheet,
}

pub struct Shelf {
    pub files: Vec<CardFile>,
    /// The file that each player brings.
    pub own_file: Option<&'static Layout>,
    /// Why the files do not fit each other.
    pub misfit: Option<String>,
    /// The visitor is the host, and the game has not started.
    pub can_change: bool,
}

fn size(sheet: &Sheet) -> String {
    match sheet.copies() {
        copies if copies == sheet.rows.len() as i64 => count(sheet.rows.len(), "row"),
        copies => format!("{}, {}", count(sheet.rows.len(), "row"), count(copies, "card")),
    }
}

/// A cell, with an effect put into words.
fn in_words(row: &Row, column: &Column) -> String {
    let text = row.text(column.name);
    match column.kind {
        Kind::Effect(in_words) if !text.is_empty() => in_words(&text).unwrap_or(text),
        Kind::Words(_) | Kind::Names => text.replace(';', ", "),
        _ => text.replace(';', "; ").replace(";  ", "; "),
    }
}

fn rows(layout: &Layout, sheet: &Sheet) -> Html {
    let columns: Vec<&Column> =
        layout.columns.iter().filter(|column| sheet.rows.iter().any(|row| row.has(column.name))).collect();
    let rows = sheet
        .rows
        .iter()
        .map(|row| (row.number.to_string().into_html(), columns.iter().map(|column| in_words(row, column)).collect()));
    view! {
        <div class="sheet">
            {grid("The cards", ["Row"].into_iter().chain(columns.iter().map(|column| column.name)), rows.collect())}
        </div>
    }
    .into_html()
}

fn value_on_a_face(row: &Row, column: &Column) -> Option<String> {
    let words = column.name.split('_').map(|word| if word == "ep" { "EP" } else { word });
    let (label, value) = (capitalized(words.collect::<Vec<_>>().join(" ")), row.text(column.name));
    match column.kind {
        Kind::YesNo => (value == "yes").then_some(label),
        _ => row.has(column.name).then(|| format!("{label}: {}", in_words(row, column))),
    }
}

/// For looking a card up, which a wide table makes hard on a phone.
fn as_faces(layout: &Layout, sheet: &Sheet) -> Html {
    let face = |row: &Row| {
        let columns = layout.columns.iter().filter(|column| !["id", "name", "text"].contains(&column.name));
        let values = columns.filter_map(|column| value_on_a_face(row, column)).collect();
        Face { values, ..Face::new(row.text("name"), row.text("id"), &row.text("text")) }
    };
    faces(sheet.rows.iter().map(face), "")
}

fn downloads(layout: &Layout) -> Html {
    let link =
        |of: &str, label| view! { <a href=here(to::CARDS_CSV.query("file", layout.name).query("of", of))>{label}</a> };
    view! {
        <p class="actions">
            {link("template", "Download the template")}{link("practice", "Download the practice set")}
        </p>
    }
    .into_html()
}

fn guide(layout: &Layout) -> Html {
    let columns = layout.columns.iter().map(|column| {
        let need = if column.is_required { "Yes" } else { "No" };
        (view! { <code>{column.name}</code> }.into_html(), vec![need.to_owned(), capitalized(column.takes())])
    });
    view! {
        <p>{layout.about}</p>
        {downloads(layout)}
        <details class="pile">
            <summary>"Its columns"</summary>
            {grid("Columns", ["Column", "Needed", "Takes"], columns.collect())}
        </details>
    }
    .into_html()
}

/// `checked` is what the form's text holds, once it has passed.
fn upload(action: String, layout: &Layout, form: &FormState, checked: Option<&Sheet>, more: Html) -> Html {
    let preview = checked.map(|sheet| {
        let ignored = (!sheet.ignored.is_empty())
            .then(|| format!(" These columns are not used: {}.", list(&sheet.ignored, "and")));
        view! {
            <div class="banner good" role="status">
                {format!("The file is sound: {}. It is not in use yet.", size(sheet))}
                {ignored}
            </div>
            {rows(layout, sheet)}
            <p>
                <ActionButton action=Action::Use label="Use these cards" />
            </p>
        }
    });
    let content = view! {
        {preview}
        {more}
        {form
            .field(field::FILE, "A CSV file")
            .hint("As any spreadsheet saves it, with commas, semicolons or tabs, or as LackeyCCG does.")
            .file(".csv,.tsv,.txt,text/csv", 2 * MAX_SHEET_BYTES + 2)}
        {form.field(field::CARDS, "Or paste the rows, with their headings").textarea(6)}
        <ActionButton
            action=Action::Check
            label="Check and preview"
            class=if checked.is_some() { "quiet" } else { "" }
        />
    };
    view! { <UploadForm action>{content}</UploadForm> }.into_html()
}

fn framed(is_desk: bool, form: &FormState, content: impl IntoHtml) -> Page {
    match is_desk {
        true => desk_page("Cards", form, content),
        false => Page::new(
            "Cards",
            view! {
                <div class="narrow">
                    <PageHead title="This game’s cards" />
                    {content.into_html()}
                </div>
            },
        ),
    }
}

fn address(is_desk: bool, query: &str) -> String {
    here(if is_desk { to::SETTINGS_CARDS } else { to::CARDS }) + query
}

pub fn shelf(shelf: &Shelf, is_desk: bool) -> Page {
    let file = |file: &CardFile| {
        let source = if file.is_supplied { "The host’s cards" } else { "Practice set" };
        view! {
            <li>
                <a href=address(is_desk, &format!("?file={}", file.layout.name))>{capitalized(file.layout.name)}</a>
                <span class="byline">{format!("{source}: {}", size(&file.sheet))}</span>
            </li>
        }
    };
    let advice = match shelf.can_change {
        true => {
            "The practice set is our own, and plays at once. To play with the cards of your copy, open a file and \
             replace it. The files are fixed when the game starts. Cards show on the table to whoever can read the \
             campaign, and the whole files are in its record once the game is over."
        }
        false => "Look up any card here. Nothing tells where it lies.",
    };
    let content = view! {
        {shelf
            .misfit
            .as_ref()
            .map(|fault| {
                view! { <p class="banner">"The game cannot start until the files fit each other. "{fault.clone()}</p> }
            })}
        <section class="panel">
            <h2>"Card files"</h2>
            <p>{advice}</p>
            <ul class="rows">{shelf.files.iter().map(file).collect_view()}</ul>
        </section>
        {shelf
            .own_file
            .map(|layout| {
                view! {
                    <section class="panel">
                        <h2>"What each player brings"</h2>
                        {guide(layout)}
                    </section>
                }
            })}
    };
    framed(is_desk, &FormState::default(), content)
}

/// The form offers the first card that has none.
fn picture_forms(file: &CardFile, pictures: &Form, form: &FormState) -> Option<Html> {
    let mut names: Vec<String> =
        file.sheet.rows.iter().map(|row| row.text("name")).filter(|it| !it.is_empty()).collect();
    names.sort();
    names.dedup();
    let (pictured, bare): (Vec<&String>, Vec<&String>) =
        names.iter().partition(|name| pictures.contains_key(&caseless(name)));
    let first = bare.first().or(pictured.first())?;
    let action = here(to::SETTINGS_CARD_PICTURES.query("file", file.layout.name));
    let shown = |name: &&String| {
        let fields = [Action::Remove.pair(), (field::NAME, (*name).clone())];
        view! {
            <div>
                {faces([Face::new(name, "", "")], "")}
                <ButtonForm action=action.clone() label="Remove the picture" class="quiet" fields />
            </div>
        }
    };
    let shown = pictured.iter().map(shown).collect_view();
    let fields = view! {
        {form.field(field::NAME, "Card").or_value(first).select(names.iter().map(|name| (name, name)))}
        {form.field("picture".to_owned(), "Its picture").named(field::FILE).file("image/*", MAX_IMAGE_BYTES)}
        <Submit label="Add the picture" />
    };
    let content = view! {
        <p>"Pictures of your own cards show on their faces. Only the campaign’s members see them."</p>
        <UploadForm action>{fields}</UploadForm>
        <div class="pictured">{shown}</div>
    };
    Some(panel("Pictures", content))
}

pub fn file(
    file: &CardFile,
    pictures: Form,
    can_change: bool,
    is_desk: bool,
    form: &FormState,
    checked: Option<&Sheet>,
) -> Page {
    let action = address(true, &format!("?file={}", file.layout.name));
    provide_pictures(pictures.clone());
    let back = (can_change && file.is_supplied).then(|| {
        let button = view! {
            <ButtonForm
                action=action.clone()
                label="Use the practice set"
                class="danger"
                fields=[Action::Remove.pair()]
            />
        };
        view! {
            <Guarded label="Go back to the practice set" warning="Your file is deleted from the site.">
                {button}
            </Guarded>
        }
        .into_html()
    });
    let source = if file.is_supplied { "the host’s cards" } else { "the practice set" };
    let own_copy = file.is_supplied.then(|| {
        view! {
            <p>
                <a href=here(to::CARDS_CSV.query("file", file.layout.name))>"Download this file"</a>
            </p>
        }
    });
    let content = view! {
        <p>
            <a href=address(is_desk, "")>"← All card files"</a>
        </p>
        <section class="panel">
            <h2>{capitalized(file.layout.name)}</h2>
            {guide(file.layout)}
        </section>
        {can_change.then(|| upload(action.clone(), file.layout, form, checked, ().into_html()))}
        <h2>{format!("In use: {source}")}</h2>
        {if is_desk { rows(file.layout, &file.sheet) } else { as_faces(file.layout, &file.sheet) }}
        {own_copy}
        {back}
        {is_desk.then(|| picture_forms(file, &pictures, form))}
    };
    framed(is_desk, form, content)
}

/// `sides` are those of the player's that still want a file.
pub fn own_file(nav: &PlayerNav, layout: &Layout, sides: &[String], form: &FormState, checked: Option<&Sheet>) -> Page {
    let side = match sides {
        [only] => view! { <Hidden name=field::SIDE value=only.clone() /> }.into_html(),
        _ => form.field(field::SIDE, "For").select(sides.iter().map(|side| (side, side))),
    };
    let body = view! {
        <div class="narrow">
            {form.summary()} <section class="panel">
                <h2>"Bring your own cards"</h2>
                <p>"Nobody else sees this file until the game is over."</p>
                {guide(layout)}
            </section> {upload(here(to::TURN_CARDS), layout, form, checked, side)}
        </div>
    };
    nav.page("Turn", body)
}
