//! What a finished game's front page and book say of it.

use galaxy_app::news::victory::Victory;
use galaxy_engine::{game::Report, kit::prose::list};
use galaxy_site::blog::{reports::all_reports, retrospect};
use galaxy_store::{Db, campaigns::Stage, people::empire_names};

use crate::{context::CampaignContext, http::WebError, play::record::may_read};

/// None until the game is over.
pub async fn victory(ctx: &CampaignContext, db: &mut Db) -> Result<Option<Victory>, WebError> {
    let Stage::Finished { winners } = &ctx.campaign.stage else { return Ok(None) };
    let (id, names) = (ctx.campaign.id, empire_names(&ctx.entrants));
    let winners: Vec<usize> = winners.iter().map(|seat| seat.index()).collect();
    let charts = <dyn Report>::charts_of(&all_reports(db, id).await?);
    let overview = match may_read(ctx, db).await? {
        // The news is still to be read if the game's log is damaged.
        true => ctx.public_game(db).await.map(|game| game.overview()).unwrap_or_default(),
        false => Vec::new(),
    };
    Ok(Some(Victory {
        headline: match winners.is_empty() {
            true => "It ends with no winner".to_owned(),
            false => format!("Victory for {}", list(winners.iter().filter_map(|seat| names.get(*seat)), "and")),
        },
        turning_points: charts.first().map(retrospect::turning_points).unwrap_or_default(),
        honours: retrospect::honours(&charts, db.orders_by_seat(id).await?),
        race: charts.into_iter().next().filter(|chart| chart.weeks.len() > 1),
        winners,
        names,
        overview,
    }))
}
