//! The map, drawn on the server. Whatever can be tapped is a link, and all of it is also a table.

use std::collections::{HashMap, HashSet};

use galaxy_engine::kit::prose::list;
use galaxy_homebrew::{
    board::{Board, Holder, Region, Spot},
    design::Picture,
    world::RecordId,
};
use galaxy_model::routes::to;
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::colour, here},
    html::IntoHtml,
};

/// The least width of a region on the screen, in pixels. A larger map scrolls.
const REGION_PIXELS: f64 = 64.0;
const MOST_PIECES_DRAWN: usize = 6;

/// From one region to another, in a side's colour.
pub struct Arrow {
    pub from: RecordId,
    pub to: RecordId,
    pub side: usize,
}

#[derive(Default)]
pub struct Marks<'a> {
    /// Where tapping a region or a piece leads. Without it the map is only a picture.
    pub link: Option<&'a dyn Fn(RecordId) -> String>,
    pub picked: &'a [RecordId],
    /// What can be tapped next.
    pub lit: HashSet<RecordId>,
    pub arrows: Vec<Arrow>,
}

/// "House Varn" gives "HV".
fn initials(name: &str) -> String {
    let words: Vec<&str> = name.split_whitespace().filter(|word| !word.starts_with('(')).collect();
    match words[..] {
        [first, .., last] => first.chars().take(1).chain(last.chars().take(1)).collect(),
        _ => name.chars().take(2).collect(),
    }
}

fn as_of(spot: &Spot) -> String {
    spot.seen.map(|turn| format!(", as seen in turn {turn}")).unwrap_or_default()
}

fn holding(board: &Board, spot: &Spot) -> String {
    match spot.holder {
        Holder::Unknown => "in fog".to_owned(),
        Holder::Nobody => format!("held by nobody{}", as_of(spot)),
        holder => format!("held by {}{}", board.holder_name(holder), as_of(spot)),
    }
}

struct Canvas<'a> {
    board: &'a Board,
    marks: &'a Marks<'a>,
    /// The width of a usual region.
    unit: f64,
    has_outlines: bool,
}

impl Canvas<'_> {
    fn size(&self, share: f64) -> i64 {
        (self.unit * share).round().max(1.0) as i64
    }

    fn tappable(&self, spot: &Spot, kind: &str, drawing: Html) -> Html {
        let holder = match spot.holder {
            Holder::Unknown => "fog".to_owned(),
            Holder::Nobody => "free".to_owned(),
            Holder::Side(side) => colour(side),
        };
        let (is_picked, is_lit) = (self.marks.picked.contains(&spot.id), self.marks.lit.contains(&spot.id));
        let states = [(is_picked, " picked"), (is_lit, " lit"), (spot.seen.is_some(), " remembered")];
        let class = format!(
            "{kind} {holder}{}",
            states.iter().filter(|(is_on, _)| *is_on).map(|(_, it)| *it).collect::<String>()
        );
        let state = if is_picked {
            ", chosen"
        } else if is_lit {
            ", can be chosen"
        } else {
            ""
        };
        let label = format!("{}, {}{state}", spot.name, holding(self.board, spot));
        match self.marks.link {
            Some(link) => view! {
                <a class=class href=link(spot.id) aria-label=label>
                    {drawing}
                </a>
            }
            .into_html(),
            None => view! { <g class=class>{drawing}</g> }.into_html(),
        }
    }

    fn land(&self, region: &Region) -> Option<Html> {
        let (x, y) = region.area.centre()?;
        let shape = match region.area.outline.len() {
            1 => view! { <circle cx=x cy=y r=self.size(if self.has_outlines { 0.17 } else { 0.3 }) /> }.into_html(),
            _ => view! { <polygon points=region.area.points() /> }.into_html(),
        };
        Some(self.tappable(&region.spot, if region.is_water { "region water" } else { "region" }, shape))
    }

    fn label(&self, region: &Region) -> Option<Html> {
        let (x, y) = region.area.centre()?;
        let holder = match region.spot.holder {
            Holder::Unknown => "?".to_owned(),
            Holder::Nobody => String::new(),
            holder => initials(self.board.holder_name(holder)),
        };
        let [name_at, holder_at] = [0.08, 0.25].map(|above| i64::from(y) - self.size(above));
        Some(
            view! {
                <text x=x y=name_at>
                    {format!("{}{}", region.spot.name, if region.is_starred { "★" } else { "" })}
                </text>
                <text class="holder" x=x y=holder_at>
                    {holder}
                </text>
            }
            .into_html(),
        )
    }

    fn pieces(&self, region: &Region) -> Html {
        let Some((x, y)) = region.area.centre() else { return ().into_html() };
        let (radius, drawn) = (self.size(0.17), region.pieces.len().min(MOST_PIECES_DRAWN));
        let gap = if drawn > 2 { radius * 3 / (drawn as i64 - 1) } else { 2 * radius };
        let piece = |(at, piece): (i64, &Spot)| {
            let (x, y) = (i64::from(x) + at * gap - (drawn as i64 - 1) * gap / 2, i64::from(y) + radius);
            let more = region.pieces.len() - drawn;
            let letters =
                if more > 0 && at + 1 == drawn as i64 { format!("+{more}") } else { initials(piece.name.as_str()) };
            let drawing = view! {
                <circle cx=x cy=y r=radius />
                <text x=x y=y + self.size(0.055) aria-hidden="true">
                    {letters}
                </text>
            };
            self.tappable(piece, "piece", drawing.into_html())
        };
        (0..).zip(&region.pieces[..drawn]).map(piece).collect_view().into_html()
    }

    fn arrow(&self, from: (u16, u16), to: (u16, u16), side: usize) -> Html {
        let [x, y] = [f64::from(to.0) - f64::from(from.0), f64::from(to.1) - f64::from(from.1)];
        let (length, head) = (x.hypot(y).max(1.0), self.unit * 0.11);
        let at = |along: f64, across: f64| {
            let [across, along] = [across / length, along / length];
            let point = [f64::from(from.0) + x * along - y * across, f64::from(from.1) + y * along + x * across];
            format!("{:.0} {:.0}", point[0], point[1] + self.unit * 0.12)
        };
        let (start, tip) = (self.unit * 0.18, length - self.unit * 0.16);
        let corners = [(start, head / 3.0), (tip - 1.6 * head, head / 3.0), (tip - 1.6 * head, head), (tip, 0.0)];
        let outline = corners.iter().copied().chain(corners.iter().rev().map(|(along, across)| (*along, -across)));
        let path = outline.map(|(along, across)| at(along, across)).collect::<Vec<_>>().join("L");
        view! { <path class=format!("arrow {}", colour(side)) d=format!("M{path}z") /> }.into_html()
    }
}

fn has_outlines(board: &Board) -> bool {
    board.regions.iter().any(|region| region.area.outline.len() > 1)
}

/// Its left, top, width and height.
fn bounds(board: &Board) -> [f64; 4] {
    if let Some(picture) = &board.picture {
        return [0.0, 0.0, Picture::WIDTH.into(), picture.height.into()];
    }
    let points = || board.regions.iter().flat_map(|region| &region.area.outline);
    let [right, bottom] =
        [points().map(|at| at.0).max(), points().map(|at| at.1).max()].map(|it| f64::from(it.unwrap_or(0)));
    let is_near_the_edge = |at: &(u16, u16)| f64::from(at.0) + 60.0 > right || f64::from(at.1) + 60.0 > bottom;
    match board.regions.iter().any(|it| matches!(&it.area.outline[..], [pin] if is_near_the_edge(pin))) || right == 0.0
    {
        // Pins need room around them, and an empty map needs room for the first.
        true => [0.0, 0.0, (right + 60.0).max(Picture::WIDTH.into()), (bottom + 60.0).max(700.0)],
        false => [-2.0, -2.0, right + 4.0, bottom + 4.0],
    }
}

fn drawing(board: &Board, marks: &Marks<'_>) -> Html {
    let [left, top, width, height] = bounds(board);
    let centres: HashMap<RecordId, _> =
        board.regions.iter().filter_map(|it| Some((it.spot.id, it.area.centre()?))).collect();
    let unit = (width * height / centres.len().max(1) as f64).sqrt().min(width.max(height) / 5.0);
    let canvas = Canvas { board, marks, unit, has_outlines: has_outlines(board) };
    // Where there are no outlines to show them, borders are roads.
    let roads = board.regions.iter().filter(|region| region.area.outline.len() == 1).flat_map(|region| {
        let ends = region.area.borders.iter().filter_map(|id| centres.get(id).zip(centres.get(&region.spot.id)));
        ends.map(|(from, to)| format!("M{} {}L{} {}", from.0, from.1, to.0, to.1))
    });
    let roads =
        Some(roads.collect::<String>()).filter(|it| !it.is_empty()).map(|it| view! { <path class="roads" d=it /> });
    let arrows = marks.arrows.iter().filter(|arrow| arrow.from != arrow.to);
    let arrows =
        arrows.filter_map(|arrow| Some(canvas.arrow(*centres.get(&arrow.from)?, *centres.get(&arrow.to)?, arrow.side)));
    let picture = board.picture.as_ref().map(|picture| {
        view! { <image href=here(to::IMAGE.with(&picture.key)) width=width height=height preserveAspectRatio="none" /> }
    });
    view! {
        <svg
            viewBox=format!("{left} {top} {width} {height}")
            width=(width / unit * REGION_PIXELS).round()
            font-size=canvas.size(0.15)
            text-anchor="middle"
            class:pictured=board.picture.is_some()
            role=if marks.link.is_some() { "group" } else { "img" }
            aria-label="The map. It follows as a table."
        >
            {picture}
            {roads}
            {board.regions.iter().map(|region| canvas.land(region)).collect_view()}
            <g class="overlay" aria-hidden="true">
                {board.regions.iter().map(|region| canvas.label(region)).collect_view()}
                {arrows.collect_view()}
            </g>
            {board.regions.iter().map(|region| canvas.pieces(region)).collect_view()}
        </svg>
    }
    .into_html()
}

fn table(board: &Board, marks: &Marks<'_>) -> Html {
    let names: HashMap<RecordId, &str> = board.regions.iter().map(|it| (it.spot.id, it.spot.name.as_str())).collect();
    let named = |spot: &Spot| match marks.link {
        Some(link) => view! { <a href=link(spot.id)>{spot.name.to_string()}</a> }.into_html(),
        None => spot.name.to_string().into_html(),
    };
    let row = |region: &Region| {
        let piece = |piece: &Spot| view! { <div>{named(piece)}{format!(" ({}{})", board.holder_name(piece.holder), as_of(piece))}</div> };
        view! {
            <tr>
                <th scope="row">
                    {named(&region.spot)}{region.is_starred.then_some(" ★")}{region.is_water.then_some(" (water)")}
                    {marks.lit.contains(&region.spot.id).then_some(" (can be chosen)")}
                </th>
                <td>{format!("{}{}", board.holder_name(region.spot.holder), as_of(&region.spot))}</td>
                <td>{region.pieces.iter().map(piece).collect_view()}</td>
                <td>{list(region.area.borders.iter().filter_map(|id| names.get(id)), "and")}</td>
            </tr>
        }
    };
    view! {
        <details>
            <summary>"The map as a table"</summary>
            <div class="scrolls" tabindex="0" role="group" aria-label="Regions">
                <table class="plain">
                    <thead>
                        <tr>
                            {["Region", "Held by", "Pieces", "Borders"].map(|it| view! { <th scope="col">{it}</th> })}
                        </tr>
                    </thead>
                    <tbody>{board.regions.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </details>
    }
    .into_html()
}

/// `panel` stands between the drawing and its key.
pub fn map(board: &Board, marks: &Marks<'_>, panel: impl IntoHtml) -> Html {
    let spots = board.regions.iter().flat_map(|region| region.pieces.iter().chain([&region.spot]));
    let present: HashSet<usize> =
        spots.filter_map(|it| if let Holder::Side(side) = it.holder { Some(side) } else { None }).collect();
    let key = board.sides.iter().enumerate().filter(|(side, _)| present.contains(side)).map(|(side, name)| {
        view! {
            <li class=colour(side)>
                <b aria-hidden="true">{initials(name.as_str())}</b>
                {name.to_string()}
            </li>
        }
    });
    let is_large = board.regions.len() > 30;
    view! {
        <figure class="game-map">
            {is_large
                .then(|| {
                    view! {
                        <label class="check">
                            <input type="checkbox" class="fit" />
                            "Show the whole map"
                        </label>
                    }
                })} <div class="pane" tabindex="0" role="group" aria-label="Map">
                {drawing(board, marks)}
            </div> {panel.into_html()} <ul class="map-key">{key.collect_view()}</ul> {table(board, marks)}
        </figure>
    }
    .into_html()
}
