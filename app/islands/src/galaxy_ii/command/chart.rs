//! Draws the star chart. `chart.js` pans and zooms it.

use galaxy_engine::kit::{name::Name, prose::count};
use galaxy_ii::{
    data::ForceKind,
    screen::{
        Focus,
        chart::{Body, Mark, Place, SPACING, chart},
    },
};
use leptos::{prelude::*, svg};

use super::{Post, ScreenState, cards::shape_of};
use crate::{
    colours::colour,
    galaxy_ii::globe::{globe_class, globe_shapes},
};

const LONGEST_LABEL: usize = 12;
/// How far up the opening view reaches, which takes in the rivals' names and their nearest worlds.
const RIVALS_IN_VIEW: i32 = 205;

fn group(class: String, transform: String, content: Vec<AnyView>) -> AnyView {
    svg::g().class(class).attr("transform", transform).child(content).into_any()
}

fn circle(class: &'static str, radius: i32) -> AnyView {
    svg::circle().class(class).attr("r", radius).into_any()
}

fn text(class: &'static str, (x, y): (i32, i32), words: String) -> AnyView {
    svg::text().class(class).attr("x", x).attr("y", y).child(words).into_any()
}

/// A shape of 32 units square, at half its size.
fn sign(class: String, (x, y): (i32, i32), shape: &'static str) -> AnyView {
    let transform = format!("translate({} {}) scale(.5)", x - 8, y - 8);
    group(class, transform, vec![svg::path().attr("d", shape).into_any()])
}

/// The keyboard reaches the same things through the lists.
fn link(focus: &Focus, title: String, content: Vec<AnyView>, post: &Post) -> AnyView {
    let link = svg::a().attr("href", post.address_of(focus)).attr("data-go", focus.to_string()).attr("tabindex", "-1");
    link.child((svg::title().child(title), content)).into_any()
}

/// It turns there and back, so that what stands there is upright.
fn standing_at(Place { degrees, radius }: Place) -> String {
    format!("rotate({degrees}) translate(0 {radius}) rotate({})", -degrees)
}

fn label(name: &Name) -> String {
    let mut letters = name.as_str().chars();
    let start: String = letters.by_ref().take(LONGEST_LABEL - 1).collect();
    if letters.count() > 1 { format!("{}…", start.trim_end()) } else { name.to_string() }
}

fn title(mark: &Mark) -> String {
    let facts = [
        Some(mark.name.to_string()),
        mark.population.map(|population| format!("population {population}")),
        matches!(mark.body, Body::Uncolonized(_)).then(|| "uncolonized".to_owned()),
        mark.has_worked.then(|| "has worked today".to_owned()),
        mark.is_blockaded.then(|| "blockaded".to_owned()),
        (!mark.rival_fleets.is_empty()).then(|| count(mark.rival_fleets.len(), "rival fleet")),
        mark.has_news.then(|| "news".to_owned()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// One sign for the armies there and one for the fleets. Several share it, and it then opens their planet.
fn forces(mark: &Mark, kind: ForceKind, post: &Post) -> Option<AnyView> {
    let here: Vec<_> = mark.forces.iter().filter(|(each, ..)| *each == kind).collect();
    let units: u32 = here.iter().map(|(.., units)| units).sum();
    let (focus, name) = match here[..] {
        [] => return None,
        [(_, name, _)] => (Focus::Force(name.clone()), name.to_string()),
        _ => (
            mark.focus.clone(),
            format!("{} at {}", if kind == ForceKind::Army { "Armies" } else { "Fleets" }, mark.name),
        ),
    };
    let content = vec![
        circle("reach", 13),
        sign("force".to_owned(), (0, -3), shape_of(kind)),
        text("units", (0, 13), units.to_string()),
    ];
    let link = link(&focus, format!("{name}, {}", count(units, "unit")), content, post);
    Some(group(String::new(), format!("translate({} -9)", if kind == ForceKind::Army { -26 } else { 26 }), vec![link]))
}

fn mark(mark: &Mark, post: &Post) -> AnyView {
    let globe = |kind, transform: &str| group(globe_class(kind), transform.to_owned(), vec![globe_shapes(kind)]);
    let (class, body) = match mark.body {
        Body::Colony(kind) => ("name", globe(kind, "translate(-16 -16)")),
        Body::Uncolonized(kind) => ("name found", globe(kind, "scale(.6) translate(-16 -16)")),
        Body::Unseen => ("name", circle("star", 5)),
        Body::Empire => ("name realm", circle("banner-ring", 8)),
    };
    let rival_fleet = |(at, owner): (usize, &galaxy_engine::kit::seat::Seat)| {
        sign(format!("force {}", colour(owner.index())), (10 * at as i32 - 4, -24), shape_of(ForceKind::Fleet))
    };
    let parts = [
        Some(circle("reach", 27)),
        mark.has_news.then(|| circle("news", 21)),
        Some(body),
        mark.is_blockaded.then(|| circle("blockade", 18)),
        mark.population.map(|population| text("people", (0, 4), population.to_string())),
        mark.has_worked.then(|| text("worked", (-17, 19), "✓".to_owned())),
        Some(text(class, (0, 30), label(&mark.name))),
    ];
    let parts = parts.into_iter().flatten().chain(mark.rival_fleets.iter().take(3).enumerate().map(rival_fleet));
    let glow = svg::circle().class("glow").attr("r", SPACING).attr("fill", format!("url(#glow-{})", mark.owner.0));
    let content = [
        Some(glow.into_any()),
        Some(link(&mark.focus, title(mark), parts.collect(), post)),
        forces(mark, ForceKind::Army, post),
        forces(mark, ForceKind::Fleet, post),
    ];
    group(colour(mark.owner.index()), standing_at(mark.place), content.into_iter().flatten().collect())
}

fn is_picked(mark: &Mark, focus: &Focus) -> bool {
    mark.focus == *focus || matches!(focus, Focus::Force(name) if mark.forces.iter().any(|(_, each, _)| each == name))
}

pub(super) fn star_chart(screen: ScreenState) -> AnyView {
    let marks = Memo::new(move |_| chart(&screen.outlook.read().after, &screen.given.read().hearsay));
    // Each is drawn again only if it has changed, so that a tap costs a large empire little more than a small one.
    let each = move |at: usize| {
        let own = Memo::new(move |_| marks.read().get(at).cloned());
        move || own.read().as_ref().map(|own| mark(own, &screen.given.read_untracked().post)).into_any()
    };
    let number = Memo::new(move |_| marks.read().len());
    let picked = move || {
        let place = marks.read().iter().find(|mark| is_picked(mark, &screen.focus.read())).map(|mark| mark.place);
        place.map(|place| group(String::new(), standing_at(place), vec![circle("picked", 24)])).into_any()
    };
    let me = screen.given.read_untracked().view.me.seat;
    let is_own_colony = |mark: &&Mark| mark.owner == me && mark.population.is_some();
    let reach = marks.read_untracked().iter().filter(is_own_colony).map(|mark| mark.place.radius).max();
    let reach = reach.unwrap_or(0).max(3 * SPACING - 24) + SPACING / 2 + 8;
    let zoom = |by: &'static str, label: &'static str, sign: &'static str| {
        view! {
            <button type="button" class="quiet" data-zoom=by aria-label=label>
                {sign}
            </button>
        }
    };
    view! {
        <section class="star-chart">
            <svg
                viewBox=format!("{} {} {} {}", -reach, -RIVALS_IN_VIEW, 2 * reach, reach + RIVALS_IN_VIEW)
                role="group"
                aria-label="Star chart. Every planet is one move from every other."
                tabindex="0"
            >
                {move || (0..number.get()).map(each).collect_view().into_any()}
                {picked}
            </svg>
            <div class="zoom scripted">
                {zoom("in", "Zoom in", "+")}{zoom("out", "Zoom out", "−")}{zoom("all", "Show all", "⤢")}
            </div>
        </section>
    }
    .into_any()
}
