//! Uploading and serving pictures.

use anyhow::Result;
use axum::{http::header, response::IntoResponse};
use galaxy_model::{
    ids::UserId,
    limits::{MAX_IMAGE_BYTES, MAX_IMAGE_BYTES_PER_CAMPAIGN, MIB},
    routes::to,
};
use galaxy_site::{blocking::aside, error::refused, markup::pictures::prepare};
use galaxy_store::images::Viewer;
use tokio::sync::Semaphore;

use crate::{
    context::{CampaignContext, permissions::can},
    http::{Reply, WebError},
};

/// One at a time, since a decoded picture can take hundreds of megabytes.
pub static DECODING: Semaphore = Semaphore::const_new(1);

/// Stores the form's file, and returns its address or why not.
pub async fn upload(ctx: &CampaignContext, uploader: UserId) -> Result<String> {
    Ok(ctx.href(to::IMAGE.with(&store(ctx, uploader).await?)))
}

/// Likewise, and returns its key.
pub async fn store(ctx: &CampaignContext, uploader: UserId) -> Result<String> {
    if ctx.campaign.is_practice {
        return Err(refused("A practice game takes no pictures."));
    }

    let Some(bytes) = ctx.request.file() else { return Err(refused("Choose a picture first.")) };
    if bytes.len() > MAX_IMAGE_BYTES {
        return Err(refused(format!("A picture can be at most {} MiB.", MAX_IMAGE_BYTES / MIB)));
    }
    if ctx.request.db().await?.bytes_of_images(ctx.campaign.id).await? >= MAX_IMAGE_BYTES_PER_CAMPAIGN {
        return Err(refused(format!(
            "This campaign has used its {} MiB for pictures.",
            MAX_IMAGE_BYTES_PER_CAMPAIGN / MIB
        )));
    }
    let image = aside(&DECODING, move || prepare(&bytes)).await?.map_err(refused)?;
    let key = image.key.clone();
    ctx.request.db().await?.add_image(ctx.campaign.id, uploader, ctx.request.now, image).await?;
    Ok(key)
}

pub async fn serve(ctx: CampaignContext) -> Reply {
    let key = ctx.request.param("key");
    let user = ctx.request.user().ok().map(|user| user.id);
    let viewer = Viewer { user, is_staff: ctx.may(can::Write), is_member: ctx.may(can::ReadCards) };
    let is_small = ctx.request.query("size") == Some("small");
    let bytes =
        ctx.request.db().await?.image_for(ctx.campaign.id, key, is_small, viewer).await?.ok_or(WebError::NotFound)?;
    let media_type = if key.ends_with(".png") { "image/png" } else { "image/jpeg" };
    Ok(([(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "private, max-age=86400")], bytes).into_response())
}
