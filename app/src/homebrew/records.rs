//! Records, as a view has them.

use galaxy_homebrew::{
    design::{Design, Field, Kind, OWNER},
    view::View,
    world::{Record, RecordId, World},
};
use leptos::prelude::*;

use crate::{
    frame::Html,
    html::IntoHtml,
    tabletop::pieces::{figures, grid, panel},
};

type Link<'a> = Option<&'a dyn Fn(RecordId) -> String>;

/// With the turn that it is remembered from. None if it is hidden.
pub(crate) fn cell(world: &World, record: &Record, field: &Field) -> Option<String> {
    let text =
        Some(world.text(record.values.get(&field.key)?)).filter(|text| !text.is_empty()).unwrap_or("–".to_owned());
    Some(record.seen.get(&field.key).map_or(text.clone(), |turn| format!("{text} (turn {turn})")))
}

/// Every field that is known of a record.
pub fn facts(design: &Design, world: &World, record: &Record) -> Html {
    let fields = design.kind(&record.kind).into_iter().flat_map(|kind| &kind.fields);
    let known: Vec<_> = fields.filter_map(|field| Some((field.name.clone(), cell(world, record, field)?))).collect();
    (!known.is_empty()).then(|| figures(known)).into_html()
}

fn table(world: &World, kind: &Kind, records: &[&Record], shows_owner: bool, link: Link<'_>) -> Html {
    let is_shown = |field: &&Field| {
        (shows_owner || field.key != OWNER) && records.iter().any(|it| it.values.contains_key(&field.key))
    };
    let fields: Vec<&Field> = kind.fields.iter().filter(is_shown).collect();
    let row = |record: &&Record| {
        let name = match link {
            Some(link) => view! { <a href=link(record.id)>{record.name.to_string()}</a> }.into_html(),
            None => record.name.to_string().into_html(),
        };
        (name, fields.iter().map(|field| cell(world, record, field).unwrap_or("?".to_owned())).collect())
    };
    let headings = [kind.name.as_str()].into_iter().chain(fields.iter().map(|field| field.name.as_str()));
    grid(kind.plural.clone(), headings, records.iter().map(row).collect())
}

/// The viewer's own side.
pub fn sheet(view: &View) -> Html {
    let side = view.side().and_then(|side| view.world.get(side)).filter(|side| !side.values.is_empty());
    // A hand of cards is read often, and belongs with it.
    let hands = view
        .design
        .kinds
        .iter()
        .filter(|kind| kind.is_deck)
        .map(|kind| owned(view, kind, None))
        .collect_view()
        .into_html();
    let has_hand = view
        .world
        .all()
        .any(|it| it.link(OWNER) == view.side() && view.design.kind(&it.kind).is_some_and(|it| it.is_deck));
    (side.is_some() || has_hand)
        .then(|| panel("Your sheet", (side.map(|side| facts(&view.design, &view.world, side)), hands)))
        .into_html()
}

fn owned(view: &View, kind: &Kind, link: Link<'_>) -> Html {
    let own: Vec<&Record> = view
        .world
        .of(&kind.key)
        .filter(|it| it.link(OWNER).is_some() && it.link(OWNER) == view.side())
        .map(|it| &**it)
        .collect();
    (!own.is_empty())
        .then(|| {
            view! {
                <h3 class="owned">{format!("Your {}", kind.plural.to_lowercase())}</h3>
                {table(&view.world, kind, &own, false, link)}
            }
        })
        .into_html()
}

/// What the viewer owns, cards aside.
pub fn holdings(view: &View, link: Link<'_>) -> Html {
    view.design.kinds.iter().filter(|kind| !kind.is_deck).map(|kind| owned(view, kind, link)).collect_view().into_html()
}

/// All that the view holds, a kind to a fold.
pub fn everything(view: &View, link: Link<'_>, is_open: bool) -> Html {
    let fold = |kind: &Kind| {
        let records: Vec<&Record> = view.world.of(&kind.key).map(|record| &**record).collect();
        (!records.is_empty()).then(|| {
            view! {
                <details class="spaced" open=is_open && !view.design.is_region(&kind.key)>
                    <summary>{format!("{} ({})", kind.plural, records.len())}</summary>
                    {table(&view.world, kind, &records, true, link)}
                </details>
            }
        })
    };
    view.design.kinds.iter().map(fold).collect_view().into_html()
}
