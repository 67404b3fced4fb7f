use std::io::Cursor;

use image::{GenericImageView, ImageEncoder, ImageFormat, Rgb, RgbImage};

use crate::harness::{Browser, Database, Page, THURSDAY, War, on_both_databases};

on_both_databases!(a_photograph_is_turned_resized_stripped_and_kept_until_published);

fn encoded(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_fn(width, height, |x, y| Rgb([x.to_le_bytes()[0], y.to_le_bytes()[0], 9]))
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

pub fn add(writer: &Browser, alt: &str, file: &[u8]) -> Page {
    writer.upload("/c/war/newsroom/new", &[("do", "picture"), ("kind", "story"), ("body", "Kept"), ("alt", alt)], file)
}

pub fn small_png() -> Vec<u8> {
    encoded(40, 30, ImageFormat::Png)
}

fn a_photograph_is_turned_resized_stripped_and_kept_until_published(database: Database) {
    let war = War::unstarted(database);
    let (reporter, reader) = (war.invite("reporter", "scribe"), war.server.guest());
    // EXIF that asks for a quarter turn, then stands in for a location.
    let exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0ZQX-771";
    let plain = encoded(400, 2000, ImageFormat::Jpeg);
    let photograph = [&plain[..2], &[0xFF, 0xE1, 0, u8::try_from(exif.len() + 2).unwrap()], exif, &plain[2..]].concat();
    let body = add(&reporter, "A \"tall\" [ship]", &photograph).is(200).typed_in("body");
    let address = body.split_once("](").unwrap().1.trim_end().trim_end_matches(')');
    let size = |address: &str| image::load_from_memory(&reporter.get(address).bytes).unwrap().dimensions();
    assert_eq!([size(address), size(&format!("{address}?size=small"))], [(1600, 320), (720, 144)]);
    reporter.get(address).omits("ZQX-771").omits("Exif");

    reporter.write("save", "Draft", &body);
    for other in [&reader, &war.host] {
        other.get(address).is(404);
    }
    let post = reporter.write("publish", "Ship", &body);
    assert_eq!(post.between("height=\"320\" alt=\"", "\""), "A “tall” [ship]");
    assert!(post.between("og:image\" content=\"", "\"").ends_with(address));
    assert_eq!(reader.get(address).is(200).headers["content-type"], "image/jpeg");
}

#[test]
fn a_bad_picture_is_refused_with_its_cause_and_the_text_is_kept() {
    let war = War::unstarted(Database::sqlite());
    let (png, jpeg) = (encoded(300, 300, ImageFormat::Png), encoded(300, 300, ImageFormat::Jpeg));
    // A few bytes that claim 60000 by 60000 pixels.
    let mut vast = jpeg.clone();
    let frame = vast.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
    vast[frame + 5..frame + 9].copy_from_slice(&[0xEA, 0x60, 0xEA, 0x60]);
    let cases: [(&str, &[u8], &str); 6] = [
        ("", &png, "description cannot be empty"),
        ("Alt", b"<svg onload='alert(1)'/>", "not a JPEG, PNG, GIF or WebP"),
        ("Alt", &png[..png.len() / 2], "cut short"),
        ("Alt", &jpeg[..jpeg.len() / 2], "cut short"),
        ("Alt", &vast, "at most 120 million pixels"),
        ("Alt", &vec![0; 26 << 20], "at most 25 MiB"),
    ];
    for (alt, file, cause) in cases {
        assert_eq!(add(&war.host, alt, file).is(422).says(cause).typed_in("body"), "Kept");
    }
    add(&war.red, "Alt", &png).is(403);
}

#[test]
fn a_private_campaigns_pictures_are_private() {
    let war = War::lobby(Database::sqlite(), THURSDAY, &[("visibility", "private")]);
    let body = add(&war.host, "Alt", &small_png()).typed_in("body");
    let address = war.host.write("publish", "Ship", &body).between("<img src=\"", "\"");
    war.red.get(&address).is(200);
    war.server.guest().get(&address).is(404);
}

fn address_in(page: &Page) -> String {
    page.is(200).typed_in("body").split_once("](").unwrap().1.trim_end().trim_end_matches(')').to_owned()
}

#[test]
fn a_wide_gamut_picture_keeps_its_colours() {
    let war = War::unstarted(Database::sqlite());
    let mut file = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    RgbImage::from_pixel(16, 16, Rgb([234, 51, 35])).write_with_encoder(encoder).unwrap();
    let stored = war.host.get(&address_in(&add(&war.host, "Red", &file))).bytes;
    // That colour of Display P3 is the pure red of sRGB.
    let Rgb([red, green, blue]) = image::load_from_memory(&stored).unwrap().to_rgb8()[(8, 8)];
    assert!(red > 250 && green < 8 && blue < 8, "{red} {green} {blue}");
}

#[test]
fn a_phones_largest_photograph_is_taken() {
    let war = War::unstarted(Database::sqlite());
    let mut file = Cursor::new(Vec::new());
    image::GrayImage::new(8160, 6144).write_to(&mut file, ImageFormat::Png).unwrap();
    let stored = war.host.get(&address_in(&add(&war.host, "Night", file.get_ref()))).bytes;
    assert_eq!(image::load_from_memory(&stored).unwrap().width(), 1600);
}

#[test]
fn an_animation_is_said_to_become_a_still() {
    let war = War::unstarted(Database::sqlite());
    let mut file = Vec::new();
    let frames =
        [0, 255].map(|shade| image::Frame::new(image::RgbaImage::from_pixel(8, 8, image::Rgba([shade, 0, 0, 255]))));
    image::codecs::gif::GifEncoder::new(&mut file).encode_frames(frames).unwrap();
    add(&war.host, "Blink", &file).says("Only its first frame is kept");
}
