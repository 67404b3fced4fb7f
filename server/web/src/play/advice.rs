//! "Ask the adviser", in a formation on the turn page. It changes nothing.

use galaxy_engine::{draft::Way, kit::chance::Chance};
use galaxy_model::forms::field;
use galaxy_site::play::bots::findings;
use galaxy_store::tokens;

use super::turn::{Aftermath, page};
use crate::{context::CampaignContext, http::Reply};

/// Off the async threads and one at a time, since anyone can ask, and a search fights thousands of battles.
pub async fn search<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    static SEARCHER: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(1);
    galaxy_site::blocking::aside(&SEARCHER, work).await
}

/// Shows the page again, with one of the formations, drawn by its share, filled in.
pub async fn show(ctx: &CampaignContext) -> Reply {
    let (seat, mut form) = (ctx.seat()?, ctx.request.form());
    let mut db = ctx.request.db().await?;
    let view = ctx.with_drafts(ctx.view(&mut db).await?.0)?;
    let findings = findings(&mut db, ctx.campaign.id, seat).await?;
    let unsaved = form.value(field::ORDERS).cloned();
    let draft = match &unsaved {
        Some(text) => text.clone(),
        None => db.draft(ctx.campaign.id, seat).await?.text,
    };
    let (fields, seed) = (form.values.clone(), form.get(field::SEED).parse().ok());
    drop(db);
    let searching = move || {
        // Advice that a rival could work out would be worthless. A page brings a random number of its own, so that
        // the odds of one formation can be set beside those of the next.
        let mut chance = Chance::new(seed.unwrap_or_else(|| u64::from_le_bytes(tokens::random_bytes())));
        view.advise(&draft, &fields, &findings, &mut chance)
    };
    let advice = match search(searching).await? {
        Ok(advice) => {
            if let Some(Way::Fields(drawn)) =
                advice.options.iter().find(|option| option.is_drawn).map(|option| &option.way)
            {
                form.values.extend(drawn.clone());
            }
            Some(advice)
        }
        Err(refusal) => {
            form.refuse(field::WHOLE_FORM, refusal.cited());
            None
        }
    };
    page(ctx, Aftermath { form, unsaved, advice, ..Aftermath::default() }).await
}
