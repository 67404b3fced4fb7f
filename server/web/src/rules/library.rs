//! Reading rulebooks: the library, a book, its search, and the difference between two.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::{
    news::search::Hit,
    rules::{
        book::{self as pages, BookPage, Note, Showing},
        library::{self, Card},
    },
};
use galaxy_model::{
    ids::UserId,
    limits::MAX_SEARCH_CHARS,
    routes::{Link, to},
    rulebooks::{Rulebook, Section},
};
use galaxy_site::{
    markup::{markdown, slug, words::Query},
    rulebooks::{book, comparison::comparison, file, game_file::WholeGame},
};
use galaxy_store::{Db, disputes::Dispute, editions::Edition, people::Role, tokens};

use super::drafting;
use crate::{
    context::CampaignContext,
    http::{Reply, RequestContext, WebError, download},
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
pub async fn all(db: &mut Db, user: Option<UserId>) -> Result<Vec<Edition>> {
    let stored = db.editions_for(user).await?;
    let mut shipped = book::shipped_books(db.catalog());
    shipped.retain(|book| stored.iter().all(|each| each.id() != book.id()));
    Ok(db.catalog().games().iter().map(book::own_book).chain(shipped).chain(stored).collect())
}

pub(super) fn card(edition: &Edition) -> Card {
    Card {
        id: edition.id().to_owned(),
        title: edition.title.clone(),
        note: edition.note.clone(),
        engine: (!edition.game.has_own_rules()).then(|| edition.game.title.clone()),
        author: edition.author.as_ref().map(|(_, name)| (name.clone(), edition.at)),
        parent: edition.parent.clone(),
        is_draft: edition.slug.is_none(),
        is_scripted: book::shipped_game(edition).is_some(),
        has_lab: edition.game.supports.laboratory,
        can_be_practised: edition.game.supports.practice.is_some(),
        has_rows: !edition.game.rules.row_sets(&Default::default()).is_empty(),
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
    let heading = |section: &Section| {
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
    let hit = |section: &Section| Hit {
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
        Some(slug) => book::published(&request.site.books, &mut db, slug, None).await?,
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
            href: ctx.href(to::QUESTION.with(&question.key)),
            text: markdown::render(&answer.text, &ctx.href(to::RULES)),
        }));
    }
    notes.extend(db.disputes(ctx.campaign.id).await?.iter().rev().filter_map(|dispute| precedent(ctx, dispute)));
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
    let about = || {
        if ctx.campaign.game.has_phases() {
            library::above_own_book()
        } else {
            library::in_campaign(&book, is_changing, fork_key)
        }
    };
    Ok(ctx.page(|| pages::rulebook(&book, page, about())))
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
    if let Some(game) = book::shipped_game(&edition) {
        let game = WholeGame::shipped(game, &request.site.store.catalog)?.game;
        return Ok(download(
            &format!("{name}.zip"),
            "application/zip",
            WholeGame::pack(&edition, game, Default::default())?.1,
        ));
    }
    Ok(download(&format!("{name}.md"), "text/markdown; charset=utf-8", file::write(&edition, None)?.into_bytes()))
}

pub fn precedent(ctx: &CampaignContext, dispute: &Dispute) -> Option<Note> {
    let (path, title, text) = dispute.clarification()?;
    Some(Note {
        rules: galaxy_site::disputes::clarification::rules(dispute),
        label: "Precedent",
        title: title.to_owned(),
        href: ctx.href(Link::stored(path)),
        text: markdown::render(text, &ctx.href(to::RULES)),
    })
}
