//! "Ask the adviser", in a formation on the turn page. It changes nothing.

use galaxy_app::galaxy_ii::advice::Counselling;
use galaxy_engine::{
    galaxy_ii::{battle::Advice, screen::counsel},
    kit::chance::Chance,
    registry::AnyView,
};

use super::{
    bots::findings,
    quarters::empire,
    turn::{Aftermath, page},
};
use crate::{accounts::tokens, campaigns::InCampaign, web::Reply};

/// Off the async threads and one at a time, since anyone can ask, and a search fights thousands of battles.
pub async fn search<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    static SEARCHER: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(1);
    crate::site::aside(&SEARCHER, work).await
}

/// Shows the page again, with one of the formations, drawn by its share, filled in.
pub async fn show(at: &InCampaign) -> Reply {
    let (seat, mut form) = (at.seat()?, at.visit.form());
    let mut db = at.visit.db().await?;
    let AnyView::GalaxyII(view) = empire(super::seat_of(&mut db, &at.campaign, seat).await?.0)?;
    let findings = findings(&mut db, at.campaign.id, &view).await?;
    let unsaved = form.values.get("orders").cloned();
    let draft = match &unsaved {
        Some(text) => text.clone(),
        None => db.draft(at.campaign.id, seat).await?.text,
    };
    let fields = form.values.clone();
    drop(db);
    let searching = move || {
        // Fresh each time: advice that a rival could work out would be worthless.
        let mut chance = Chance::new(u64::from_le_bytes(tokens::random_bytes()));
        counsel(&view, &draft, &fields, &findings, &mut chance)
            .map(|counsel| (Advice::draw(&counsel.advice, &mut chance).cloned(), counsel))
    };
    let counselling = match search(searching).await? {
        Ok((drawn, counsel)) => Some(Counselling::for_slip(&mut form.values, counsel, drawn.as_ref())),
        Err(refusal) => {
            form.refuse("", refusal.cited());
            None
        }
    };
    page(at, Aftermath { form, unsaved, counselling, ..Aftermath::default() }).await
}
