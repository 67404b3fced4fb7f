//! Reading stored status reports.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{catalog::Catalog, game::Report, kit::prose::capitalized};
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
    oldest_first(db, campaign, week, WEEKS_IN_A_CHART).await
}

pub async fn all_reports(db: &mut Db, campaign: CampaignId) -> Result<Vec<Arc<dyn Report>>> {
    oldest_first(db, campaign, i64::MAX, i64::MAX).await
}

async fn oldest_first(db: &mut Db, campaign: CampaignId, week: i64, most: i64) -> Result<Vec<Arc<dyn Report>>> {
    let posts = db.reports_until(campaign, week, Window::first(most)).await?;
    posts.iter().rev().map(|post| report_in(db.catalog(), post)).collect()
}

/// A paragraph of plain text for each row of the report's table, less its week and date.
pub fn side_by_side(report: &dyn Report) -> Vec<String> {
    let (headings, rows) = report.table();
    let is_shown = |at: usize| !["week", "turn", "date"].contains(&&*headings[at].to_lowercase());
    let cells = |row: &Vec<String>| {
        let cells = headings.iter().zip(row).enumerate().filter(|(at, (_, cell))| is_shown(*at) && !cell.is_empty());
        cells.map(|(_, (heading, cell))| format!("{}: {cell}", capitalized(heading))).collect::<Vec<_>>().join("\n")
    };
    rows.iter().map(cells).collect()
}
