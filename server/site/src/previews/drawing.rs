//! Lays a preview out as SVG, and turns that into pixels.

use std::{
    cmp::Reverse,
    sync::{Arc, LazyLock},
};

use anyhow::{Context, Result};
use galaxy_homebrew::board::{Board, Holder};
use galaxy_model::paper::Colour;
use resvg::{tiny_skia, usvg};

use super::{Figure, Preview};
use crate::markup::article::shortened;

/// The day colours of `style/base/empire-colours.css`.
const SIDES: [u32; 12] = [
    0xb3261e, 0x9a5300, 0x0b7268, 0x7338b8, 0x36741c, 0x1d56b8, 0xb0216f, 0x756a00, 0x006c8f, 0x7a4a2b, 0x4b5563,
    0x4338ca,
];
/// The size that Open Graph recommends.
const CARD: (u32, u32) = (1200, 630);
const COVER: (u32, u32) = (1200, 1800);
const MARGIN: f64 = 64.0;
/// A little over the width of an average letter, as a share of its height.
const LETTER: f64 = 0.5;
const MOST_ROWS: usize = 8;
const MOST_NAMED_REGIONS: usize = 40;

/// Newsreader from `app/public/fonts`, fixed at weight 600.
static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_data(include_bytes!("../../fonts/newsreader.ttf").to_vec());
    let family = fonts.faces().next().map(|face| face.families[0].0.clone());
    fonts.set_serif_family(family.unwrap_or_default());
    fonts.load_font_data(include_bytes!("../../fonts/newsreader-extended.ttf").to_vec());
    Arc::new(fonts)
});

/// Left, top, width and height.
type Area = [f64; 4];

/// The face has only Latin letters. Words in another script are left out, since a chat app shows them as text anyway.
fn drawable(text: &str) -> String {
    let is_known =
        |letter: &char| matches!(letter, ' '..='~' | '\u{A0}'..='\u{17F}' | '\u{1E00}'..='\u{1E9F}' | '–'..='…');
    if text.chars().any(|letter| letter.is_alphabetic() && !is_known(&letter)) {
        return String::new();
    }
    text.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter }).filter(is_known).collect()
}

fn text((x, y): (f64, f64), size: f64, attributes: &str, words: &str) -> String {
    format!(
        r#"<text x="{x}" y="{y}" font-size="{size}" {attributes}>{}</text>"#,
        html_escape::encode_text(&drawable(words))
    )
}

fn wrapped(words: &str, size: f64, width: f64, most_lines: usize) -> Vec<String> {
    let room = width / size / LETTER;
    let length = |line: &str| line.chars().map(|letter| if letter.is_uppercase() { 1.4 } else { 1.0 }).sum::<f64>();
    let mut lines: Vec<String> = Vec::new();
    for word in drawable(words).split_whitespace() {
        match lines.last_mut() {
            Some(line) if length(line) + 1.0 + length(word) <= room => *line += &format!(" {word}"),
            _ => lines.push(shortened(word, room as usize)),
        }
    }
    if lines.len() > most_lines {
        lines.truncate(most_lines);
        lines.last_mut().into_iter().for_each(|line| line.push('…'));
    }
    lines
}

fn side_colour(side: usize, ground: Colour) -> Colour {
    Colour::of(SIDES[side % SIDES.len()]).readable_on(ground)
}

fn map(board: &Board, [left, top, width, height]: Area, [ground, ink, _]: [Colour; 3]) -> String {
    let points = || board.regions.iter().flat_map(|region| &region.area.outline);
    let [right, bottom] =
        [points().map(|at| at.0).max(), points().map(|at| at.1).max()].map(|end| f64::from(end.unwrap_or(0)));
    let unit = (right.max(100.0) * bottom.max(100.0) / board.regions.len() as f64).sqrt();
    let colour = |holder| if let Holder::Side(side) = holder { side_colour(side, ground) } else { ground };
    let (mut land, mut marks) = (String::new(), String::new());
    for region in &board.regions {
        let Some((x, y)) = region.area.centre().map(|(x, y)| (f64::from(x), f64::from(y))) else { continue };
        let fill = if region.is_water { "#4a86c5".to_owned() } else { colour(region.spot.holder).to_string() };
        let shape = match region.area.outline.len() {
            1 => format!(r#"circle cx="{x}" cy="{y}" r="{}""#, unit * 0.3),
            _ => format!(r#"polygon points="{}""#, region.area.points()),
        };
        land += &format!(r#"<{shape} fill="{fill}" fill-opacity=".4" stroke="{ink}" stroke-width="{}"/>"#, unit / 90.0);
        if board.regions.len() <= MOST_NAMED_REGIONS {
            marks += &text(
                (x, y - unit * 0.05),
                unit * 0.17,
                r#"text-anchor="middle""#,
                &shortened(region.spot.name.as_str(), 14),
            );
        }
        let pieces = &region.pieces[..region.pieces.len().min(4)];
        for (at, piece) in pieces.iter().enumerate() {
            let (x, y) = (x + (at as f64 - (pieces.len() - 1) as f64 / 2.0) * unit * 0.2, y + unit * 0.14);
            marks += &format!(
                r#"<circle cx="{x}" cy="{y}" r="{}" fill="{}" stroke="{ink}"/>"#,
                unit * 0.09,
                colour(piece.holder)
            );
        }
    }
    let edge = if board.regions.iter().any(|region| region.area.outline.len() == 1) { unit * 0.4 } else { 4.0 };
    let view = format!("{} {} {} {}", -edge, -edge, right + 2.0 * edge, bottom + 2.0 * edge);
    format!(r#"<svg x="{left}" y="{top}" width="{width}" height="{height}" viewBox="{view}">{land}{marks}</svg>"#)
}

fn bars(title: &str, rows: &[(usize, String, i64)], [left, top, width, height]: Area, ground: Colour) -> String {
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by_key(|(.., figure)| Reverse(*figure));
    rows.truncate(MOST_ROWS);
    let peak = rows.first().map_or(1, |(.., figure)| *figure).max(1) as f64;
    let step = ((height - 50.0) / rows.len().max(1) as f64).min(96.0);
    let bar = |(at, (seat, name, figure)): (usize, &&(usize, String, i64))| {
        let (y, size) = (top + 50.0 + step * (at as f64 + 0.5), (step * 0.45).min(34.0));
        let (length, fill) = ((width * *figure as f64 / peak).max(3.0), side_colour(*seat, ground));
        text((left, y), size, "", &shortened(name, 24))
            + &text((left + width, y), size, r#"text-anchor="end""#, &figure.to_string())
            + &format!(
                r#"<rect x="{left}" y="{}" width="{length}" height="{}" fill="{fill}"/>"#,
                y + step * 0.14,
                step * 0.18
            )
    };
    text((left, top + 26.0), 26.0, r#"opacity=".75""#, &shortened(title, 40))
        + &rows.iter().enumerate().map(bar).collect::<String>()
}

fn figure(preview: &Preview, area @ [left, top, ..]: Area) -> String {
    match &preview.figure {
        Figure::None => String::new(),
        Figure::Map(board) => map(board, area, preview.colours),
        Figure::Bars(title, rows) => bars(title, rows, area, preview.colours[0]),
        Figure::Lines(lines) => {
            let line = |(at, line): (usize, &String)| {
                text((left, top + 50.0 + 58.0 * at as f64), 34.0, "", &shortened(line, 30))
            };
            lines.iter().take(MOST_ROWS).enumerate().map(line).collect()
        }
    }
}

fn svg(preview: &Preview, (width, height): (u32, u32)) -> String {
    let ([ground, ink, accent], right, foot) = (preview.colours, f64::from(width) - MARGIN, f64::from(height) - MARGIN);
    let (room, size, mut y, area) = match (preview.is_cover, &preview.figure) {
        (true, _) => (right - MARGIN, 120.0, 230.0, [MARGIN, 930.0, right - MARGIN, foot - 930.0]),
        (_, Figure::None) => (right - MARGIN, 76.0, 120.0, Area::default()),
        _ => (500.0, 56.0, 120.0, [600.0, MARGIN, right - 600.0, foot - MARGIN]),
    };
    let in_accent = format!(r#"fill="{accent}" letter-spacing="3""#);
    let mut words =
        text((MARGIN, y - 24.0), 26.0, &in_accent, &shortened(&preview.paper.to_uppercase(), (room / 20.0) as usize));
    for (part, size, attributes) in [(&preview.title, size, ""), (&preview.note, size * 0.45, r#"opacity=".75""#)] {
        for line in wrapped(part, size, room, 3) {
            y += size * 1.15;
            words += &text((MARGIN, y), size, attributes, &line);
        }
        y += 24.0;
    }
    words += &text(
        (MARGIN, foot + 8.0),
        30.0,
        &format!(r#"fill="{accent}""#),
        &shortened(&preview.foot, (room / 15.0) as usize),
    );
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="serif" fill="{ink}">
           <rect width="100%" height="100%" fill="{ground}"/><rect width="100%" height="14" fill="{accent}"/>{words}{}</svg>"#,
        figure(preview, area)
    )
}

pub(super) fn png(preview: &Preview) -> Result<Vec<u8>> {
    let size = if preview.is_cover { COVER } else { CARD };
    let fonts = usvg::FontdbResolver::new(|| Arc::clone(&FONTS));
    let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(&svg(preview, size), &usvg::Options::default(), &resolvers)?;
    let mut pixels = tiny_skia::Pixmap::new(size.0, size.1).context("a picture has no size")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
