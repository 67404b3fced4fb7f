//! The battle simulator.

use galaxy_app::games::galaxy_ii::simulator::{Start, simulator, starts};
use galaxy_engine::kit::fields::Form;

use crate::{
    campaigns::InCampaign,
    intelligence::reports,
    play::quarters::Seated,
    web::{Reply, Visit, WebError},
};

async fn fought(
    visit: &Visit,
    rules: Form,
    starts: Vec<Start>,
    book: String,
) -> anyhow::Result<(bool, impl FnOnce() -> galaxy_app::frame::Page + use<>)> {
    let query = visit.whole_query().clone();
    let fighting = move || simulator(&query, &rules, &starts, &book);
    if visit.query("advise").is_some() { crate::play::advice::search(fighting).await } else { Ok(fighting()) }
}

pub async fn simulate(visit: Visit) -> Reply {
    let (is_valid, page) = fought(&visit, Form::new(), Vec::new(), "/rulesets/galaxy-ii".to_owned()).await?;
    Ok(visit.form_page(is_valid, page))
}

/// Under the campaign's house rules; a player can start from what they know.
pub async fn simulate_in_campaign(at: InCampaign) -> Reply {
    if at.campaign.ruleset.id != galaxy_ii::ID {
        return Err(WebError::NotFound);
    }
    let mut known = Vec::new();
    if at.seat().is_ok() {
        let Seated { mut db, seat, view, .. } = at.seated().await?;
        let view = view.downcast().ok_or(WebError::NotFound)?;
        known = starts(
            view,
            &db.findings(at.campaign.id, seat, crate::store::Window::first(i64::MAX)).await?,
            reports(&mut db, at.campaign.id, 1).await?.first().and_then(|report| report.downcast()),
        );
    }
    let (is_valid, page) = fought(&at.visit, at.campaign.rules_in_force().1.clone(), known, at.href("/rules")).await?;
    Ok(at.form_page(is_valid, page))
}
