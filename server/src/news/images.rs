//! Pictures. An upload is decoded and encoded afresh, so nothing of the file survives but its pixels.

use std::io::Cursor;

use anyhow::Result;
use axum::{http::header, response::IntoResponse};
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use tokio::sync::Semaphore;

use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    limits::{MAX_IMAGE_BYTES, MAX_IMAGE_BYTES_PER_CAMPAIGN, MAX_IMAGE_PIXELS, MIB},
    store::{images::Image, people::Role},
    web::{Reply, WebError},
};

pub const SMALL_WIDTH: u32 = 720;
const LARGEST: (u32, u32) = (1600, 3200);
const JPEG_QUALITY: u8 = 85;
/// A drawing is kept sharp as PNG if that takes no more than this.
const LARGEST_OPAQUE_PNG: usize = 300 * 1024;
/// Four channels of 16 bits.
const MOST_BYTES_A_PIXEL: u64 = 8;

/// The key in the address of one of this site's pictures.
pub fn key_in(address: &str) -> Option<&str> {
    let (_, key) = address.strip_prefix("/c/")?.split_once("/images/")?;
    key.strip_suffix(".jpg").or(key.strip_suffix(".png")).filter(|token| tokens::is_well_formed(token)).map(|_| key)
}

/// The JPEG decoder would paint the missing part of a cut file grey.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const SCAN: u8 = 0xDA;
    // A thumbnail inside an earlier segment has an end marker of its own.
    let mut rest = &bytes[2..];
    while let [0xFF, marker, high, low, ..] = *rest
        && marker != SCAN
    {
        let length = if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xFF, 0xD9])
}

fn decode(bytes: &[u8]) -> Result<(DynamicImage, ImageFormat), String> {
    const DAMAGED: &str = "The picture is damaged or cut short. Save it again, and choose the new file.";
    let is_known = |format: &ImageFormat| {
        matches!(format, ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::Gif | ImageFormat::WebP)
    };
    let format =
        image::guess_format(bytes).ok().filter(is_known).ok_or("That file is not a JPEG, PNG, GIF or WebP picture.")?;
    let too_large = || format!("A picture can have at most {} million pixels.", MAX_IMAGE_PIXELS / 1_000_000);
    let fault = |error| if matches!(error, ImageError::Limits(_)) { too_large() } else { DAMAGED.to_owned() };
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_IMAGE_PIXELS * MOST_BYTES_A_PIXEL);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS {
        return Err(format!("{} This one is {width} by {height}.", too_large()));
    }
    if width == 0 || height == 0 || (format == ImageFormat::Jpeg && !is_whole_jpeg(bytes)) {
        return Err(DAMAGED.to_owned());
    }
    // The metadata goes, so the turn that it asks for is made first.
    let orientation = decoder.orientation().map_err(fault)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(fault)?;
    picture.apply_orientation(orientation);
    Ok((picture, format))
}

fn within(picture: &DynamicImage, (width, height): (u32, u32)) -> DynamicImage {
    if picture.width() > width || picture.height() > height {
        picture.thumbnail(width, height)
    } else {
        picture.clone()
    }
}

fn encode(picture: &DynamicImage, as_png: bool) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let written = match as_png {
        true => picture.to_rgba8().write_with_encoder(PngEncoder::new(&mut bytes)),
        false => picture.to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)),
    };
    written.map(|()| bytes).map_err(|error| format!("The picture cannot be converted: {error}."))
}

pub fn prepare(bytes: &[u8]) -> Result<Image, String> {
    let (original, format) = decode(bytes)?;
    let large = within(&original, LARGEST);
    drop(original);
    let is_transparent = large.has_alpha() && large.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX);
    let png = (format != ImageFormat::Jpeg).then(|| encode(&large, true)).transpose()?;
    let png = png.filter(|png| is_transparent || png.len() <= LARGEST_OPAQUE_PNG);
    Ok(Image {
        key: format!("{}.{}", tokens::random(), if png.is_some() { "png" } else { "jpg" }),
        width: large.width(),
        height: large.height(),
        small: encode(&within(&large, (SMALL_WIDTH, LARGEST.1)), png.is_some())?,
        large: png.map_or_else(|| encode(&large, false), Ok)?,
    })
}

/// Stores the form's file, and returns its address or why not.
pub async fn upload(at: &InCampaign, uploader: i64) -> Result<Result<String, String>> {
    if at.campaign.is_practice {
        return Ok(Err("A practice game takes no pictures.".to_owned()));
    }
    // One at a time, since a decoded picture can take hundreds of megabytes.
    static TURNS: Semaphore = Semaphore::const_new(1);
    let Some(bytes) = at.visit.file() else { return Ok(Err("Choose a picture first.".to_owned())) };
    if bytes.len() > MAX_IMAGE_BYTES {
        return Ok(Err(format!("A picture can be at most {} MiB.", MAX_IMAGE_BYTES / MIB)));
    }
    if at.visit.db().await?.bytes_of_images(at.campaign.id).await? >= MAX_IMAGE_BYTES_PER_CAMPAIGN {
        return Ok(Err(format!("This campaign has used its {} MiB for pictures.", MAX_IMAGE_BYTES_PER_CAMPAIGN / MIB)));
    }
    let _turn = TURNS.acquire().await?;
    let image = match tokio::task::spawn_blocking(move || prepare(&bytes)).await? {
        Ok(image) => image,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let address = at.href(&format!("/images/{}", image.key));
    at.visit.db().await?.add_image(at.campaign.id, uploader, at.visit.now, image).await?;
    Ok(Ok(address))
}

pub async fn serve(at: InCampaign) -> Reply {
    let key = at.visit.param("key");
    let viewer = at.visit.user().ok().map(|user| user.id);
    let (is_small, is_staff) = (at.visit.query("size") == Some("small"), at.is(Role::Host) || at.is(Role::Reporter));
    let bytes = at
        .visit
        .db()
        .await?
        .image_for(at.campaign.id, key, is_small, viewer, is_staff)
        .await?
        .ok_or(WebError::NotFound)?;
    let media_type = if key.ends_with(".png") { "image/png" } else { "image/jpeg" };
    Ok(([(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "private, max-age=86400")], bytes).into_response())
}
