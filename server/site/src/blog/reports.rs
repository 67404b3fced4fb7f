//! Reading stored status reports.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{catalog::Catalog, game::Report};
use galaxy_model::ids::CampaignId;
use galaxy_store::{Db, Window, posts::Post};

const WEEKS_IN_A_CHART: i64 = 104;

pub fn report_in(catalog: &Catalog, post: &Post) -> Result<Arc<dyn Report>> {
    catalog.games().iter().find_map(|game| game.rules.read_report(&post.body)).context("a stored report cannot be read")
}

pub async fn latest_report(db: &mut Db, campaign: CampaignId) -> Result<Option<Arc<dyn Report>>> {
    db.reports(campaign, Window::first(1)).await?.first().map(|post| report_in(db.catalog(), post)).transpose()
}

/// As many as a chart shows, oldest first.
pub async fn reports_until(db: &mut Db, campaign: CampaignId, week: i64) -> Result<Vec<Arc<dyn Report>>> {
    db.reports_until(campaign, week, Window::first(WEEKS_IN_A_CHART))
        .await?
        .iter()
        .rev()
        .map(|post| report_in(db.catalog(), post))
        .collect()
}
