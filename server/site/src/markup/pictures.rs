//! Pictures. An upload is decoded and encoded afresh, so nothing of the file survives but its pixels.

use std::io::Cursor;

use anyhow::Result;
use galaxy_model::limits::{MAX_DECODED_IMAGE_BYTES, MAX_IMAGE_PIXELS};
use galaxy_store::{images::Image, tokens};
use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage,
    codecs::{
        gif::GifDecoder,
        jpeg::JpegEncoder,
        png::{PngDecoder, PngEncoder},
        webp::WebPDecoder,
    },
    metadata::Orientation,
};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

pub const SMALL_WIDTH: u32 = 720;

const LARGEST: (u32, u32) = (1600, 3200);

const JPEG_QUALITY: u8 = 85;

/// A drawing is kept sharp as PNG if that takes no more than this.
const LARGEST_OPAQUE_PNG: usize = 300 * 1024;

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

fn limits() -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_DECODED_IMAGE_BYTES);
    limits
}

fn is_animated(bytes: &[u8], format: ImageFormat) -> bool {
    let file = Cursor::new(bytes);
    let answer = match format {
        ImageFormat::Png => PngDecoder::with_limits(file, limits()).and_then(|png| png.is_apng()),
        ImageFormat::WebP => WebPDecoder::new(file).map(|webp| webp.has_animation()),
        ImageFormat::Gif => GifDecoder::new(file).and_then(|mut gif| {
            gif.set_limits(limits())?;
            Ok(gif.into_frames().nth(1).is_some_and(|frame| frame.is_ok()))
        }),
        _ => Ok(false),
    };
    answer.unwrap_or(false)
}

/// A picture with no profile is taken to be sRGB, so its colours are converted before the profile goes.
fn in_srgb(picture: &DynamicImage, profile: &[u8]) -> Option<DynamicImage> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let (layout, pixels) = match profile.color_space {
        DataColorSpace::Rgb => (Layout::Rgba, picture.to_rgba8().into_raw()),
        DataColorSpace::Gray => (Layout::GrayAlpha, picture.to_luma_alpha8().into_raw()),
        _ => return None,
    };
    let transform =
        profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgba, TransformOptions::default());
    let mut converted = RgbaImage::new(picture.width(), picture.height());
    transform.ok()?.transform(&pixels, &mut converted).ok()?;
    Some(converted.into())
}

/// The picture at no more than its largest size, upright and in sRGB.
fn decode(bytes: &[u8]) -> Result<(DynamicImage, ImageFormat), String> {
    const DAMAGED: &str = "The picture is damaged or cut short. Save it again, and choose the new file.";
    let is_known = |format: &ImageFormat| {
        matches!(format, ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::Gif | ImageFormat::WebP)
    };
    let format =
        image::guess_format(bytes).ok().filter(is_known).ok_or("That file is not a JPEG, PNG, GIF or WebP picture.")?;
    let too_large = || format!("A picture can have at most {} million pixels.", MAX_IMAGE_PIXELS / 1_000_000);
    let fault = |error| if matches!(error, ImageError::Limits(_)) { too_large() } else { DAMAGED.to_owned() };

    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits());
    let mut decoder = reader.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS {
        return Err(format!("{} This one is {width} by {height}.", too_large()));
    }
    if decoder.total_bytes() > MAX_DECODED_IMAGE_BYTES {
        return Err(format!(
            "At {width} by {height}, this picture is too large for its depth of colour. Save it as a JPEG."
        ));
    }
    if width == 0 || height == 0 || (format == ImageFormat::Jpeg && !is_whole_jpeg(bytes)) {
        return Err(DAMAGED.to_owned());
    }
    // The metadata goes, so the turn that it asks for is made first.
    let orientation = decoder.orientation().map_err(fault)?;
    let profile = decoder.icc_profile().unwrap_or_default();
    let is_sideways = matches!(
        orientation,
        Orientation::Rotate90 | Orientation::Rotate270 | Orientation::Rotate90FlipH | Orientation::Rotate270FlipH
    );
    let largest = if is_sideways { (LARGEST.1, LARGEST.0) } else { LARGEST };
    let mut picture = within(&DynamicImage::from_decoder(decoder).map_err(fault)?, largest);
    picture.apply_orientation(orientation);
    Ok((profile.and_then(|profile| in_srgb(&picture, &profile)).unwrap_or(picture), format))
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
    let (large, format) = decode(bytes)?;
    let is_transparent = large.has_alpha() && large.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX);
    let png = (format != ImageFormat::Jpeg).then(|| encode(&large, true)).transpose()?;
    let png = png.filter(|png| is_transparent || png.len() <= LARGEST_OPAQUE_PNG);
    Ok(Image {
        key: format!("{}.{}", tokens::random(), if png.is_some() { "png" } else { "jpg" }),
        width: large.width(),
        height: large.height(),
        was_animated: is_animated(bytes, format),
        small: encode(&within(&large, (SMALL_WIDTH, LARGEST.1)), png.is_some())?,
        large: png.map_or_else(|| encode(&large, false), Ok)?,
    })
}
