//! The rulebook of a group's own game. It belongs to its campaign, and can be amended during play.

use std::sync::Arc;

use anyhow::Result;
use galaxy_model::{
    limits::{MAX_BOOK_VERSIONS, MAX_PICTURES_IN_A_GAME},
    notices::{Item, Kind},
    routes::to,
    rulebooks::Rulebook,
};
use galaxy_store::{Db, Window, campaigns::Campaign, editions::Edition, rulebook_versions::RulebookVersion};

use super::{
    book::{self, Books},
    comparison::comparison,
};
use crate::{error::refused, markup::article, play::CampaignTx};

/// With this text.
pub fn edition_of(campaign: &Campaign, text: String) -> Edition {
    Edition { title: campaign.title.clone(), text, ..book::own_book(&campaign.game) }
}

/// The text that the campaign had before its first version.
pub async fn first_text(db: &mut Db, campaign: &Campaign) -> Result<String> {
    Ok(book::find(db, &campaign.edition).await?.map(|edition| edition.text).unwrap_or_default())
}

/// Its version is 0 until it has been saved.
pub async fn current(db: &mut Db, campaign: &Campaign) -> Result<Edition> {
    Ok(match db.rulebook_versions(campaign.id, Window::first(1)).await?.pop() {
        Some(latest) => Edition { version: latest.number, ..edition_of(campaign, latest.text) },
        None => edition_of(campaign, first_text(db, campaign).await?),
    })
}

pub async fn rendered(books: &Books, db: &mut Db, campaign: &Campaign) -> Result<Arc<Rulebook>> {
    let version = db.count_rulebook_versions(campaign.id).await?;
    let key = (format!("{} {} {version} {}", campaign.id, campaign.seed.commitment(), campaign.title), None);
    if let Some(book) = books.get(&key) {
        return Ok(book);
    }
    let edition = current(db, campaign).await?;
    let book = Arc::new(tokio::task::spawn_blocking(move || book::render(&edition, &edition.settings)).await?);
    books.insert(key, Arc::clone(&book));
    Ok(book)
}

/// The keys of the site's pictures in a text.
pub fn pictures_in(text: &str) -> Vec<String> {
    article::outline(text).images.into_iter().map(|image| image.key).collect()
}

/// `text` has been checked. Once there are players, the change is announced.
pub async fn amend(tx: &mut CampaignTx, text: String, note: String) -> Result<()> {
    let (id, old) = (tx.campaign.id, current(&mut tx.db, &tx.campaign).await?);
    let pictures = pictures_in(&text);
    if old.text.trim() == text.trim() {
        return Ok(());
    }
    if old.version >= MAX_BOOK_VERSIONS || pictures.len() >= MAX_PICTURES_IN_A_GAME {
        return Err(refused(format!(
            "A rulebook can be saved {MAX_BOOK_VERSIONS} times, and can hold {} pictures.",
            MAX_PICTURES_IN_A_GAME - 1
        )));
    }
    for key in pictures {
        tx.db.put_image_in_game(id, &key).await?;
    }
    let new = edition_of(&tx.campaign, text.clone());
    let changed = comparison((&old, &old.settings), (&new, &new.settings)).passages;
    let why = if note.is_empty() { String::new() } else { format!(" {}.", note.trim_end_matches('.')) };
    tx.db.add_rulebook_version(id, &RulebookVersion { number: old.version + 1, at: tx.now, note, text }).await?;
    if tx.campaign.has_started() {
        let titles =
            galaxy_engine::kit::prose::list(changed.iter().take(5).map(|(_, title, _)| format!("“{title}”")), "and");
        let place = match changed.len() {
            1..=5 => format!(", in {titles}"),
            _ => String::new(),
        };
        tx.announce(format!("The rulebook is amended{place}.{why} Its history shows the change, word by word."))
            .await?;
        for entrant in tx.db.entrants(id).await?.iter().filter(|entrant| entrant.has_a_voice()) {
            tx.notify(
                entrant.user_id,
                Item::new(Kind::Campaign, tx.now, "The rulebook has been amended.", to::RULES_HISTORY),
            )
            .await?;
        }
    }
    Ok(())
}
