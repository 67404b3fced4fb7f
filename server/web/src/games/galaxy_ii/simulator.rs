//! The battle simulator.

use galaxy_app::games::galaxy_ii::simulator::{Start, simulator, starts};
use galaxy_engine::kit::fields::Form;
use galaxy_model::routes::to;

use crate::{
    context::{CampaignContext, player_nav::Seated},
    http::{Reply, RequestContext, WebError},
    intelligence::reports,
};

async fn fought(
    request: &RequestContext,
    rules: Form,
    starts: Vec<Start>,
    book: String,
) -> anyhow::Result<(bool, impl FnOnce() -> galaxy_app::frame::Page + use<>)> {
    let query = request.whole_query().clone();
    let fighting = move || simulator(&query, &rules, &starts, &book);
    if request.query("advise").is_some() { crate::play::advice::search(fighting).await } else { Ok(fighting()) }
}

pub async fn simulate(request: RequestContext) -> Reply {
    let (is_valid, page) = fought(&request, Form::new(), Vec::new(), to::RULESET.with(galaxy_ii::ID).href()).await?;
    Ok(request.form_page(is_valid, page))
}

/// Under the campaign's house rules; a player can start from what they know.
pub async fn simulate_in_campaign(ctx: CampaignContext) -> Reply {
    if ctx.campaign.game.id != galaxy_ii::ID {
        return Err(WebError::NotFound);
    }
    let mut known = Vec::new();
    if ctx.seat().is_ok() {
        let Seated { mut db, seat, view, .. } = ctx.seated().await?;
        let view = view.downcast().ok_or(WebError::NotFound)?;
        known = starts(
            view,
            &db.findings(ctx.campaign.id, seat, galaxy_store::Window::first(i64::MAX)).await?,
            reports(&mut db, ctx.campaign.id, 1).await?.first().and_then(|report| report.downcast()),
        );
    }
    let (is_valid, page) =
        fought(&ctx.request, ctx.campaign.rules_in_force().1.clone(), known, ctx.href(to::RULES)).await?;
    Ok(ctx.form_page(is_valid, page))
}
