//! Makes maps, and suggests borders. It uses only arithmetic that every machine does alike, so that a record replays.

use std::collections::HashSet;

use galaxy_engine::kit::{chance::Chance, name::Name};

use crate::world::{Area, Point};

const CELL: f64 = 100.0;
/// How near two outlines must run to count as touching.
const TOUCHING: f64 = 12.0;

type Vector = (f64, f64);

/// A new region. Its borders are places in the list that holds it.
pub(crate) struct Drawn {
    pub name: String,
    pub outline: Vec<Point>,
    pub borders: Vec<usize>,
}

/// Named as in a spreadsheet: A1, B1 and so on.
pub(crate) fn hexes(columns: usize, rows: usize) -> Vec<Drawn> {
    let letter = |at: usize| char::from(b'A' + (at % 26) as u8);
    let hex = |at: usize| {
        let (column, row) = (at % columns, at / columns);
        let (x, y) = ((column * 100 + row % 2 * 50) as u16, (row * 87) as u16);
        let corners = [(50, 0), (100, 29), (100, 87), (50, 116), (0, 87), (0, 29)];
        let below = [column + row % 2, (column + row % 2).wrapping_sub(1)].map(|column| (column, row + 1));
        let later = below.into_iter().chain([(column + 1, row)]).filter(|at| at.0 < columns && at.1 < rows);
        let prefix = (column >= 26).then(|| letter(column / 26 - 1));
        Drawn {
            name: format!("{}{}{}", String::from_iter(prefix), letter(column), row + 1),
            outline: corners.map(|corner| (x + corner.0, y + corner.1)).into(),
            borders: later.map(|(column, row)| row * columns + column).collect(),
        }
    };
    (0..columns * rows).map(hex).collect()
}

fn place_name(chance: &mut Chance) -> Name {
    const STARTS: &str = "Ash Bar Bel Black Bram Cal Cold Dun Elm Fair Fen Gar Glen Grey Har High Holl Iron Kel Lang \
                          Mar Mere Nor Oak Pen Rav Red Ross Sel Stan Thorn Tor Ul Wen West Whit Wyn Yar";
    const ENDS: &str = "bury by combe dale den fell field ford gate ham haven holt hope ley mark mere moor mouth \
                        ridge shaw stead ton vale wick wood worth";
    let [start, end] = [STARTS, ENDS].map(|words| chance.pick(words.split(' ')).unwrap_or_default());
    Name::coined(format!("{start}{end}"))
}

fn squared_distance(a: Vector, b: Vector) -> f64 {
    (a.0 - b.0) * (a.0 - b.0) + (a.1 - b.1) * (a.1 - b.1)
}

/// Keeps the part of a polygon that is nearer `own` than `other`. Each corner names what lies beyond the edge from it.
fn clip(
    polygon: &[(Vector, Option<usize>)],
    own: Vector,
    other: Vector,
    beyond: usize,
) -> Vec<(Vector, Option<usize>)> {
    let lead = |at: Vector| squared_distance(at, own) - squared_distance(at, other);
    let mut clipped = Vec::new();
    for (&(from, edge), &(to, _)) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (a, b) = (lead(from), lead(to));
        clipped.extend((a <= 0.0).then_some((from, edge)));
        if (a <= 0.0) != (b <= 0.0) {
            let crossing = (from.0 + (to.0 - from.0) * a / (a - b), from.1 + (to.1 - from.1) * a / (a - b));
            clipped.push((crossing, if a <= 0.0 { Some(beyond) } else { edge }));
        }
    }
    clipped
}

/// Each region is the land nearest to one point of a shaken grid.
pub(crate) fn regions(columns: usize, rows: usize, chance: &mut Chance) -> Vec<Drawn> {
    let mut shaken = |at: usize| at as f64 * CELL + f64::from(20 + chance.below(61));
    let seeds: Vec<Vector> = (0..columns * rows).map(|at| (shaken(at % columns), shaken(at / columns))).collect();
    let (width, height) = (columns as f64 * CELL, rows as f64 * CELL);
    let mut names = HashSet::new();
    let region = |at: usize| {
        let mut polygon = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)].map(|at| (at, None)).to_vec();
        let near = |middle: usize, length: usize| middle.saturating_sub(2)..length.min(middle + 3);
        for other in
            near(at / columns, rows).flat_map(|row| near(at % columns, columns).map(move |it| row * columns + it))
        {
            if other != at {
                polygon = clip(&polygon, seeds[at], seeds[other], other);
            }
        }
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        // A border too short to see would surprise a player.
        let borders = edges.filter(|(from, to)| squared_distance(from.0, to.0) > 36.0).filter_map(|(from, _)| from.1);
        let name = place_name(chance).made_unique(|name| names.contains(name));
        names.insert(name.clone());
        Drawn {
            name: name.to_string(),
            outline: polygon.iter().map(|((x, y), _)| (x.round() as u16, y.round() as u16)).collect(),
            borders: borders.collect(),
        }
    };
    (0..seeds.len()).map(region).collect()
}

fn vector((x, y): Point) -> Vector {
    (x.into(), y.into())
}

fn corners_along(corners: &[Point], outline: &[Point]) -> Vec<Vector> {
    let is_near = |at: &Vector| {
        outline.iter().zip(outline.iter().cycle().skip(1)).any(|(from, to)| {
            let (from, to) = (vector(*from), vector(*to));
            let along = (at.0 - from.0) * (to.0 - from.0) + (at.1 - from.1) * (to.1 - from.1);
            let share = (along / squared_distance(from, to).max(1.0)).clamp(0.0, 1.0);
            let nearest = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
            squared_distance(*at, nearest) <= TOUCHING * TOUCHING
        })
    };
    corners.iter().copied().map(vector).filter(is_near).collect()
}

/// The places in `others` of the regions that seem to border this one. Outlines do if they run together for more than
/// a corner. A pin does if no third region stands between the two.
pub(crate) fn suggest_borders(area: &Area, others: &[(Point, &Area)]) -> Vec<usize> {
    const NEAREST: usize = 24;
    let Some(centre) = area.centre().map(vector) else { return Vec::new() };
    let mut near: Vec<(usize, Vector)> = others.iter().map(|(centre, _)| vector(*centre)).enumerate().collect();
    near.retain(|(_, at)| *at != centre);
    near.sort_by_key(|(place, at)| (squared_distance(centre, *at) as u64, *place));
    near.truncate(NEAREST);
    let borders = |&&(place, at): &&(usize, Vector)| {
        let (own, other) = (&area.outline, &others[place].1.outline);
        if own.len() > 1 && other.len() > 1 {
            let shared = [corners_along(own, other), corners_along(other, own)].concat();
            return shared.iter().any(|corner| squared_distance(*corner, shared[0]) > 4.0 * TOUCHING * TOUCHING);
        }
        let is_between = |third: Vector| {
            squared_distance(centre, third) + squared_distance(at, third) <= squared_distance(centre, at)
        };
        !near.iter().any(|&(third, there)| third != place && is_between(there))
    };
    near.iter().filter(borders).map(|(place, _)| *place).collect()
}
