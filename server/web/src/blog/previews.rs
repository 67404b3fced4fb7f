//! The picture that a chat app shows beside a link.

use axum::{http::header, response::IntoResponse};
use galaxy_site::previews::{self, Preview};
use galaxy_store::posts::Post;

use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
};

/// `page` is an address within the campaign. Any page with no picture of its own has the board.
pub async fn of(ctx: &CampaignContext, page: &str) -> Result<Preview, WebError> {
    let (campaign, mut db) = (&ctx.campaign, ctx.request.db().await?);
    let game = ctx.public_game(&mut db).await?;
    let post = match page.trim_start_matches('/').split_once('/').unwrap_or((page, "")) {
        ("posts" | "pages", slug) => db.post_by_slug(campaign.id, slug).await?,
        ("reports" | "map", week) => db.report(campaign.id, week.parse().or(Err(WebError::NotFound))?).await?,
        ("/book", _) => return Ok(previews::cover(&mut db, campaign, &game).await?),
        _ => return Ok(previews::board(&mut db, campaign, &game).await?),
    };
    Ok(previews::post(&mut db, campaign, &game, &post.filter(Post::is_published).ok_or(WebError::NotFound)?).await?)
}

pub async fn serve(ctx: CampaignContext) -> Reply {
    let picture = of(&ctx, ctx.request.query("of").unwrap_or_default()).await?.draw().await?;
    Ok(([(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "private, max-age=300")], picture)
        .into_response())
}
