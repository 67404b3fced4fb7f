//! Reading rulebooks: the library, a book, its search, and the difference between two.

use std::{collections::HashSet, sync::Arc};

use anyhow::Result;
use galaxy_app::{
    news::search::Hit,
    rules::{
        book::{self as pages, BookPage, Note, Rulebook, Showing},
        library::{self, Card, Comparison},
    },
};
use galaxy_engine::kit::fields::Form;

use super::{book, drafting, file, settings, source};
use crate::{
    accounts::tokens,
    campaigns::CampaignContext,
    disputes,
    limits::MAX_SEARCH_CHARS,
    news::{markdown, revisions::compare, slug, words::Query},
    store::{Db, editions::Edition, people::Role},
    web::{Reply, RequestContext, WebError, download},
};

const MOST_HITS: usize = 30;

/// A draft or a private edition does not exist for those who may not read it.
pub async fn visible(request: &RequestContext, db: &mut Db, id: &str) -> Result<Edition, WebError> {
    let edition = book::find(db, id).await?.ok_or(WebError::NotFound)?;
    let user = request.user().ok().map(|user| user.id);
    let is_open = edition.slug.is_some() && !edition.is_private;
    if is_open || db.editions_for(user).await?.iter().any(|each| each.key == edition.key) {
        Ok(edition)
    } else {
        Err(WebError::NotFound)
    }
}

/// The published editions that the visitor may read.
pub async fn published(request: &RequestContext, db: &mut Db) -> Result<Vec<Edition>> {
    let mut editions = all(db, request.user().ok().map(|user| user.id)).await?;
    editions.retain(|edition| edition.slug.is_some());
    Ok(editions)
}

/// The rulesets' own books, then the editions that the user may read.
async fn all(db: &mut Db, user: Option<i64>) -> Result<Vec<Edition>> {
    let stored = db.editions_for(user).await?;
    Ok(db.catalog.games().iter().map(book::own_book).chain(stored).collect())
}

pub(super) fn card(edition: &Edition) -> Card {
    Card {
        id: edition.id().to_owned(),
        title: edition.title.clone(),
        note: edition.note.clone(),
        engine: edition.game.is_refereed().then(|| edition.game.title.clone()),
        author: edition.author.as_ref().map(|(_, name)| (name.clone(), edition.at)),
        parent: edition.parent.clone(),
        is_draft: edition.slug.is_none(),
        has_lab: edition.game.supports.laboratory,
    }
}

pub async fn list(request: RequestContext) -> Reply {
    let mut db = request.db().await?;
    let cards = all(&mut db, request.user().ok().map(|user| user.id)).await?.iter().map(card).collect();
    let can_write = drafting::author(&request, &mut db).await.is_ok();
    Ok(request.page(|| library::library(cards, can_write)))
}

/// Matches in a title come first. `address` is the book's.
pub fn search(book: &Rulebook, query: &Query, address: &str) -> Vec<Hit> {
    let heading = |section: &pages::Section| {
        if section.anchor.contains(char::is_uppercase) {
            format!("{} {}", section.anchor, section.title)
        } else {
            section.title.clone()
        }
    };
    let mut found: Vec<_> = book
        .sections
        .iter()
        .filter(|section| query.matches(&format!("{}\n{}", heading(section), section.text)))
        .collect();
    found.sort_by_cached_key(|section| std::cmp::Reverse(query.terms_in(&heading(section))));
    let hit = |section: &pages::Section| Hit {
        label: if section.is_rule { "Rule" } else { "Chapter" },
        href: format!("{address}#{}", section.anchor),
        title: query.snippet(&heading(section)),
        text: query.snippet(&section.text),
        at: None,
    };
    found.into_iter().take(MOST_HITS).map(hit).collect()
}

fn showing(request: &RequestContext, book: &Rulebook) -> Result<Showing, WebError> {
    if let Some(part) = request.query("part") {
        return book
            .sections
            .iter()
            .position(|section| section.anchor == part)
            .map(Showing::Chapter)
            .ok_or(WebError::NotFound);
    }
    Ok(match request.query("q").map(str::trim).filter(|typed| !typed.is_empty()) {
        Some(typed) => {
            let typed: String = typed.replace(char::is_control, " ").chars().take(MAX_SEARCH_CHARS).collect();
            Showing::Search(search(book, &Query::parse(&typed), request.path()), typed)
        }
        None => Showing::Whole,
    })
}

pub async fn show(request: RequestContext) -> Reply {
    let mut db = request.db().await?;
    let edition = visible(&request, &mut db, request.param("id")).await?;
    let book = match &edition.slug {
        Some(slug) => book::published(&mut db, slug, None).await?,
        None => Arc::new(book::render(&edition, &edition.settings)),
    };
    let fork_key = drafting::author(&request, &mut db).await.is_ok().then(tokens::random);
    let page = BookPage { showing: showing(&request, &book)?, notes: Vec::new(), can_ask: false, can_dispute: false };
    Ok(request.page(|| pages::rulebook(&book, page, library::about(card(&edition), fork_key))))
}

async fn notes(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for question in
        db.questions(ctx.campaign.id).await?.into_iter().rev().filter(|question| question.is_public_answer())
    {
        notes.extend(question.answer.map(|answer| Note {
            rules: question.rules,
            label: "Answer",
            title: question.text,
            href: ctx.href(&format!("/questions/{}", question.key)),
            text: markdown::render(&answer.text, &ctx.href("/rules")),
        }));
    }
    notes.extend(
        db.disputes(ctx.campaign.id)
            .await?
            .iter()
            .rev()
            .filter_map(|dispute| disputes::clarification::precedent(ctx, dispute)),
    );
    Ok(notes)
}

pub async fn of_campaign(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let book = ctx.book(&mut db).await?;
    let page = BookPage {
        showing: showing(&ctx.request, &book)?,
        notes: notes(&ctx, &mut db).await?,
        can_ask: !ctx.roles.is_empty(),
        can_dispute: ctx.entrant().is_some_and(|entrant| entrant.is_accepted),
    };
    let is_changing = ctx.campaign.outgoing_rules.is_some() || db.poll(ctx.campaign.id, 0).await?.is_some();
    let fork_key = ctx.is(Role::Host).then(tokens::random);
    Ok(ctx.page(|| pages::rulebook(&book, page, library::in_campaign(&book, is_changing, fork_key))))
}

/// The lines of a passage that the other side lacks, without the marks of Markdown. All of them, if they were only reordered.
fn lines_not_in(passage: &str, other: &str) -> String {
    let [own, others] = [passage, other].map(|text| text.lines().collect::<HashSet<_>>());
    let plain = |line: &str| line.trim_matches(['|', ' ']).replace(" | ", " · ").replace("**", "").replace('`', "");
    passage.lines().filter(|line| own == others || !others.contains(line)).map(plain).collect::<Vec<_>>().join("\n")
}

/// Each side is an edition and the settings that it is played with.
pub fn comparison((old, old_settings): (&Edition, &Form), (new, new_settings): (&Edition, &Form)) -> Comparison {
    let text_of = |edition: &Edition, in_force| {
        settings::filled(&edition.text, &settings::compared(&edition.game, in_force, in_force)).0
    };
    let (old_text, new_text) = (text_of(old, old_settings), text_of(new, new_settings));
    let (before, after) = (source::cut(&old_text), source::cut(&new_text));
    let words = |cut: &source::Cut<'_>| {
        format!("{}\n\n{}", cut.heading.as_ref().map_or("", |heading| &heading.title), cut.body.trim())
            .trim()
            .to_owned()
    };
    let removed = before.iter().filter(|cut| after.iter().all(|each| each.anchor() != cut.anchor()));
    let passage = |cut: &source::Cut<'_>| {
        let [was, is] = [&before, &after]
            .map(|cuts| cuts.iter().find(|each| each.anchor() == cut.anchor()).map(words).unwrap_or_default());
        (was != is).then(|| {
            (
                cut.anchor().to_owned(),
                cut.title().to_owned(),
                compare(&lines_not_in(&was, &is), &lines_not_in(&is, &was)).abridged(),
            )
        })
    };
    Comparison {
        titles: [old, new].map(|edition| edition.title.clone()),
        settings: if old.game.id == new.game.id {
            settings::changes(&new.game, old_settings, new_settings)
        } else {
            Vec::new()
        },
        passages: after.iter().chain(removed).filter_map(passage).collect(),
    }
}

pub async fn difference(request: RequestContext) -> Reply {
    let mut db = request.db().await?;
    let new = visible(&request, &mut db, request.param("id")).await?;
    let old = match (request.query("from"), &new.parent) {
        (Some(from), _) => visible(&request, &mut db, from).await?,
        // Its parent may be private.
        (None, Some(parent)) => visible(&request, &mut db, parent).await.unwrap_or_else(|_| new.clone()),
        (None, None) => new.clone(),
    };
    let others = all(&mut db, request.user().ok().map(|user| user.id)).await?.iter().map(card).collect();
    let (card, from) = (card(&new), old.id().to_owned());
    let compared = tokio::task::spawn_blocking(move || comparison((&old, &old.settings), (&new, &new.settings)))
        .await
        .map_err(anyhow::Error::from)?;
    Ok(request.page(|| library::difference(card, &from, others, compared)))
}

pub async fn export(request: RequestContext) -> Reply {
    let edition = visible(&request, &mut request.db().await?, request.param("id")).await?;
    let name = Some(slug::ascii(&edition.title)).filter(|name| !name.is_empty()).unwrap_or_else(|| "rules".to_owned());
    Ok(download(&format!("{name}.md"), "text/markdown; charset=utf-8", file::write(&edition)?.into_bytes()))
}
