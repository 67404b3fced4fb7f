//! An edition's Markdown as a book: its values filled in, its tables drawn and its examples run by the engine.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{catalog::Catalog, game::Game, kit::fields::Form};
use galaxy_homebrew::shipped::{self, Shipped};
use galaxy_model::{
    limits::MAX_EXAMPLES,
    rulebooks::{Part, Rulebook, Section},
    text::SafeHtml,
};
use galaxy_store::{Db, editions::Edition};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::{settings, source};
use crate::markup::{article, markdown};

pub fn own_book(game: &Arc<Game>) -> Edition {
    Edition {
        key: game.id.clone(),
        slug: Some(game.id.clone()),
        title: game.title.to_owned(),
        note: String::new(),
        game: Arc::clone(game),
        parent: None,
        author: None,
        at: 0,
        version: 0,
        is_private: false,
        settings: Form::new(),
        text: game.rulebook.to_string(),
    }
}

/// Published or not.
pub async fn find(db: &mut Db, id: &str) -> Result<Option<Edition>> {
    match db.catalog().games().iter().find(|game| game.id == id) {
        Some(game) => Ok(Some(own_book(game))),
        None => Ok(db.edition(id).await?.or_else(|| shipped_books(db.catalog()).into_iter().find(|it| it.key == id))),
    }
}

/// The editions and scripted games that come with Galaxy. A stored edition that had one's id first keeps it.
pub fn shipped_books(catalog: &Catalog) -> Vec<Edition> {
    let editions = catalog.games().iter().flat_map(|game| {
        game.rules.editions().iter().map(|edition| Edition {
            key: edition.id.to_owned(),
            slug: Some(edition.id.to_owned()),
            title: edition.title.to_owned(),
            note: edition.note.to_owned(),
            parent: Some(game.id.clone()),
            settings: edition.settings(),
            ..own_book(game)
        })
    });
    editions.chain(shipped::GAMES.iter().filter_map(|game| scripted_book(catalog, game))).collect()
}

fn scripted_book(catalog: &Catalog, game: &Shipped) -> Option<Edition> {
    let (head, text) = game.text.split_once("\n+++")?;
    let title = head.lines().find_map(|line| line.strip_prefix("title = "))?.trim_matches('"');
    Some(Edition {
        key: game.id.to_owned(),
        slug: Some(game.id.to_owned()),
        title: title.to_owned(),
        note: game.about.to_owned(),
        text: text.trim().to_owned(),
        ..own_book(catalog.find(galaxy_homebrew::ID)?)
    })
}

/// The scripted game whose book this is.
pub fn shipped_game(edition: &Edition) -> Option<&'static Shipped> {
    shipped::find(&edition.key)
}

/// Replaces each line like `{{exploration}}` with the engine's table of that name.
fn with_tables(text: &str, game: &Game, settings: &Form) -> String {
    let mut room = MAX_EXAMPLES;
    let mut expand = |line: &str| {
        let name = line.trim().strip_prefix("{{")?.strip_suffix("}}")?;
        room = room.checked_sub(1)?;
        let rows = game.rules.table(name, settings)?;
        let mut lines: Vec<String> = rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect();
        lines.insert(1, format!("{}|", "|---".repeat(rows.first()?.len())));
        Some(format!("\n{}\n", lines.join("\n")))
    };
    text.lines().map(|line| expand(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

fn prose(text: &str, game: &Game) -> Option<Part> {
    let is_shown: fn(&str) -> bool =
        if game.has_phases() { |address| crate::markup::pictures::key_in(address).is_some() } else { |_| false };
    // Wide tables and long orders scroll, so the keyboard must be able to reach them.
    let html = markdown::render_with_pictures(text, "", is_shown)
        .0
        .replace("<table>", r#"<table tabindex="0">"#)
        .replace("<pre>", r#"<pre tabindex="0">"#);
    (!html.is_empty()).then_some(Part::Prose(SafeHtml(html)))
}

/// Also returns the words, without the examples. `room` is how many more examples may be run.
fn parts(body: &str, game: &Game, settings: &Form, room: &mut usize) -> (Vec<Part>, String) {
    let (mut parts, mut words, mut done) = (Vec::new(), String::new(), 0);
    for (event, span) in Parser::new_ext(body, markdown::EXTENSIONS).into_offset_iter() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) = event else { continue };
        let fenced =
            body[span.clone()].trim_end().split_once('\n').map_or("", |(_, rest)| rest).trim_end_matches(['`', '~']);
        let Some(worked) = game.rules.example(&kind, if *room > 0 { fenced } else { "" }, settings) else {
            continue;
        };
        let before = &body[std::mem::replace(&mut done, span.end)..span.start];
        words.push_str(before);
        parts.extend(prose(before, game));
        parts.push(match worked {
            _ if *room == 0 => Part::Fault(format!("A book can have at most {MAX_EXAMPLES} examples.")),
            Ok(example) => Part::Example(example),
            Err(fault) => Part::Fault(fault),
        });
        *room = room.saturating_sub(1);
    }
    parts.extend(prose(&body[done..], game));
    (parts, article::outline(&(words + &body[done..])).text)
}

/// `in_force` are the edition's settings, or a campaign's on top of them.
pub fn render(edition: &Edition, in_force: &Form) -> Rulebook {
    let values = settings::compared(&edition.game, &Form::new(), in_force);
    let (text, unknown) = settings::filled(&with_tables(&edition.text, &edition.game, in_force), &values);
    let text = text + "\n" + &edition.game.rules.last_chapter(in_force).unwrap_or_default();
    let cuts = source::cut(&text);
    let top = cuts.iter().filter_map(|cut| cut.heading.as_ref()).map(|heading| heading.level).min().unwrap_or(2);
    let mut room = MAX_EXAMPLES;
    let section = |cut: &source::Cut<'_>| {
        let (parts, text) = parts(cut.body, &edition.game, in_force, &mut room);
        let anchor = cut.anchor().to_owned();
        let is_rule = cut.heading.is_some() && (anchor.contains(char::is_uppercase) || edition.game.has_own_rules());
        let is_ruling = is_rule && anchor.split_once("-R").is_some_and(|(_, number)| number.parse::<u32>().is_ok());
        let label = match (is_ruling, cut.heading.as_ref().is_some_and(|heading| heading.departs)) {
            (true, true) => Some("Ruling: departs from the original"),
            (true, false) => Some("Ruling"),
            (false, _) => None,
        };
        Section {
            depth: cut.heading.as_ref().map(|heading| heading.level - top),
            title: cut.title().to_owned(),
            anchor,
            is_rule,
            label,
            parts,
            text,
        }
    };
    Rulebook {
        id: edition.id().to_owned(),
        title: edition.title.clone(),
        sections: cuts.iter().map(section).collect(),
        house_rules: settings::changes(&edition.game, &edition.settings, in_force),
        settings: values.into_iter().filter(|setting| setting.is_option || setting.old != setting.value).collect(),
        unknown_keys: if edition.game.has_own_rules() { Vec::new() } else { unknown },
    }
}

/// A published edition never changes, so its book is made once for each set of house rules.
pub async fn published(books: &Books, db: &mut Db, id: &str, in_force: Option<&Form>) -> Result<Arc<Rulebook>> {
    let key = (id.to_owned(), in_force.cloned());
    if let Some(book) = books.get(&key) {
        return Ok(book);
    }
    let edition = find(db, id)
        .await?
        .filter(|edition| edition.slug.is_some())
        .with_context(|| format!("the edition {id} is missing"))?;
    let in_force = in_force.unwrap_or(&edition.settings).clone();
    let book = Arc::new(tokio::task::spawn_blocking(move || render(&edition, &in_force)).await?);

    books.insert(key, Arc::clone(&book));
    Ok(book)
}

/// By edition and house rules.
pub type Books = quick_cache::sync::Cache<(String, Option<Form>), Arc<Rulebook>>;
