//! Battlestar Galactica: dials, tracks, the six space areas, the ships' locations, the Crisis and the crew.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        prose::{capitalized, count, list},
        seat::Seat,
    },
    tabletop::{
        TableView,
        cards::{all_of, name_of},
        parsed::{signed, typed},
    },
};
use galaxy_galactica::{
    BOARDING_END, Galactica, JUMP_END, KOBOL_DISTANCE, ReportView, SLEEPER_DISTANCE, View,
    cards::{Character, Crisis, Destination, Location, Ship, Skill, SkillCard},
    ftl_loss, is_in_the_red, is_launch_area,
    state::{AREAS, Area, Check, Loyalty, Resource, Task},
};
use leptos::prelude::*;

use crate::{
    frame::Html,
    html::IntoHtml,
    tabletop::{
        Board,
        pieces::{Face, faces, figures, panel, pile, player, track},
        taps::tap,
    },
};

const GALACTICA: &str =
    "M30 2l9 14v22l-3 6v14h10l4-8 6 8v52l-6 8-4-8H36v12l6 8v26H18v-26l6-8v-12H14l-4 8-6-8V58l6-8 4 8h10V44l-3-6V16z";
const BASESTAR: &str = "M8 0l2 6 6-2-5 5 2 7-5-5-5 5 2-7-5-5 6 2z";
const HEAVY_RAIDER: &str = "M3 2h10l2 12-7-3-7 3z";
const RAIDER: &str = "M1 2c0 8 3 12 7 12s7-4 7-12c-2 4-4 6-7 6S3 6 1 2z";
const VIPER: &str = "M8 0l2 9 5 6H1l5-6z";
const CIVILIAN: &str = "M8 3a7 5 0 1 0 .01 0z";

fn skill_colour(skill: Skill) -> usize {
    [4, 3, 7, 0, 5][skill as usize]
}

fn skill_face(card: &SkillCard) -> Face {
    Face::new(&card.name, format!("{} {}", card.skill, card.value), &card.text)
        .coloured(skill_colour(card.skill))
        .tappable(&card.id)
}

fn crisis_face(card: &Crisis) -> Face {
    Face::new(&card.name, if card.is_super { "Super Crisis" } else { "Crisis" }, &card.text)
        .with("Chosen by:", card.chooser)
        .with("Difficulty", card.difficulty.map(|number| format!("{number} in {}", list(&card.colours, "and"))))
        .with("Partial pass", card.partial_at)
        .with("Cylons:", card.activation)
        .with("", card.jump.filter(|has_icon| *has_icon).map(|_| "Prepare to jump"))
        .tappable(&card.id)
}

fn destination_face(card: &Destination) -> Face {
    let face = Face::new(&card.name, "Destination", &card.text).with("Distance", card.distance).tappable(&card.id);
    Resource::ALL
        .iter()
        .zip(card.changes())
        .fold(face, |face, (resource, change)| face.with(&capitalized(resource), (change != 0).then(|| signed(change))))
}

fn character_face(card: &Character) -> Face {
    Face::new(&card.name, card.role, &card.text)
        .with("Draws", Some(card.skills.replace(':', " ").replace(';', ", ").replace('/', " or ")))
        .with("Starts in", Some(&card.start_location))
        .tappable(&card.id)
}

fn dial(view: &View, resource: Resource) -> Html {
    let (value, top) = (view.open.dial(resource), view.company.number("dial_top").max(1));
    let is_red = is_in_the_red(&view.company, resource, value);
    let arc = "M6 44a26 26 0 1 1 44 0";
    view! {
        <div class="dial" class:red=is_red>
            <dt>{capitalized(resource)}</dt>
            <dd>
                <svg viewBox="-2 0 60 50" aria-hidden="true">
                    <path d=arc />
                    <path class="level" d=arc pathLength=top stroke-dasharray=format!("{value} {top}") />
                </svg>
                {value}
                {is_red.then(|| view! { <small>"in the red"</small> })}
            </dd>
        </div>
    }
    .into_html()
}

fn tracks(view: &View) -> Html {
    let (open, company) = (&view.open, &view.company);
    let (jump_end, boarding_end) = (company.number(JUMP_END), company.number(BOARDING_END));
    let jump = (0..=jump_end).map(|space| {
        let label = match ftl_loss(company, space) {
            _ if space == jump_end => "Jump".to_owned(),
            Some(loss) => format!("−{loss} pop"),
            None => space.to_string(),
        };
        (label, usize::from(space == open.jump))
    });
    let boarding = (0..=boarding_end).map(|space| {
        let label = if space == boarding_end { "Lost".to_owned() } else { space.to_string() };
        (label, open.centurions.iter().filter(|each| **each == space).count())
    });
    let distance = (0..=KOBOL_DISTANCE).map(|space| {
        let label = match space {
            SLEEPER_DISTANCE => "Sleepers".to_owned(),
            KOBOL_DISTANCE => "Kobol".to_owned(),
            _ => space.to_string(),
        };
        (label, usize::from(space == open.distance.min(KOBOL_DISTANCE)))
    });
    let aboard = format!("Boarding party: {} aboard", count(open.centurions.len(), "Centurion"));
    (track("Jump preparation", jump), track(aboard, boarding), track("Distance", distance)).into_html()
}

/// Its letter, and its name if the viewer has looked at it.
fn civilian(view: &View, letter: char) -> String {
    let known = view.seen.inspected.iter().find(|(each, _)| *each == letter);
    known
        .map_or_else(|| letter.to_string(), |(_, id)| format!("{letter} ({})", name_of(&view.open.cards.civilians, id)))
}

fn area(view: &View, area: Area) -> Html {
    let (open, space) = (&view.open, view.open.space(area));
    let ship = |class: &'static str, shape: &'static str, label: String| {
        view! {
            <li class=class>
                <svg viewBox="0 0 16 16" aria-hidden="true">
                    <path d=shape />
                </svg>
                {label}
            </li>
        }
    };
    let basestars = open.basestars.iter().zip(1..).filter(|(each, _)| each.area == area).map(|(each, number)| {
        let damage =
            if each.damage.is_empty() { String::new() } else { format!(" (damage: {})", list(&each.damage, "and")) };
        ship("cylon", BASESTAR, format!("Basestar {number}{damage}"))
    });
    let kinds = [
        ("cylon", HEAVY_RAIDER, space.heavy_raiders, "Heavy Raider"),
        ("cylon", RAIDER, space.raiders, "Raider"),
        ("colonial", VIPER, space.vipers, "Viper"),
    ];
    let others = kinds
        .into_iter()
        .filter(|kind| kind.2 > 0)
        .map(|(class, shape, ships, noun)| ship(class, shape, count(ships, noun)));
    let letters: Vec<String> = open.civilians_in(area).map(|letter| civilian(view, letter)).collect();
    let civilians = (space.civilians > 0).then(|| {
        let letters = if letters.is_empty() { String::new() } else { format!(": {}", letters.join(", ")) };
        ship("civilian", CIVILIAN, count(space.civilians, "civilian") + &letters)
    });
    let targets = open.basestars.iter().zip(1..).filter(|(each, _)| each.area == area);
    let targets = targets.map(|(_, number)| format!("basestar {number}"));
    let targets = targets.chain([format!("raider in {area}"), format!("heavy raider in {area}")]);
    let subjects: Vec<String> =
        targets.flat_map(|target| [format!("{target} with viper"), target]).chain([area.to_string()]).collect();
    let pilots = open.pilots_in(area).into_iter().map(|seat| ship("colonial", VIPER, view.company.name(seat)));
    view! {
        <div class=format!("area area-{area}")>
            <h3>
                {format!("Area {area}")}
                {is_launch_area(&view.company, area)
                    .then(|| {
                        view! {
                            " "
                            <small>"launch"</small>
                        }
                    })}
            </h3>
            <ul>{basestars.chain(others).chain(civilians).chain(pilots).collect_view()}</ul>
            {tap(format!("Area {area}"), &subjects)}
        </div>
    }
    .into_html()
}

fn space(view: &View) -> Html {
    let open = &view.open;
    let stores = figures([
        ("Vipers in reserve", open.vipers_in_reserve),
        ("Vipers damaged", open.vipers_damaged),
        ("Raptors", open.raptors),
        ("Nukes", open.nukes),
        ("Civilians lost", open.civilians_lost.len() as u32),
        ("Hits on Galactica", (open.damaged.len() + open.plain_damage) as u32),
    ]);
    view! {
        <div class="space">
            {AREAS.map(|each| area(view, each)).collect_view()}
            <svg class="battlestar" viewBox="0 0 60 160" role="img" aria-label="Galactica, pointing at area 1">
                <path d=GALACTICA />
            </svg>
        </div>
        {stores}
    }
    .into_html()
}

/// One ship's locations, each with those who stand in it.
fn deck_plan(view: &View, ship: Ship) -> Html {
    let open = &view.open;
    let room = |place: &Location| {
        let is_here = |seat: &Seat| open.location_of(*seat).is_some_and(|here| here.id == place.id);
        let is_damaged = open.damaged.contains(&place.id);
        let pawns = view.company.seats().filter(is_here).map(|seat| player(&view.company, seat)).collect_view();
        view! {
            <li class:damaged=is_damaged aria-current=view.who.filter(is_here).map(|_| "location")>
                <strong>{place.name.to_string()}</strong>
                {is_damaged.then(|| view! { <span class="tag loss">"Damaged"</span> })}
                <small>{place.text.clone()}</small>
                {pawns}
                {tap(&place.name, &[typed(&place.id)])}
            </li>
        }
    };
    let name = match ship {
        Ship::Galactica => "Galactica",
        Ship::ColonialOne => "Colonial One",
        Ship::Cylon => "Among the Cylons",
    };
    view! {
        <div class="hull" class:cylon=ship == Ship::Cylon>
            <h3>{name}</h3>
            <ul>{open.cards.locations.iter().filter(|place| place.ship == ship).map(room).collect_view()}</ul>
        </div>
    }
    .into_html()
}

fn check(view: &View, check: &Check) -> Html {
    let added = check.added.iter().map(|(seat, cards)| format!("{} {cards}", view.company.name(*seat)));
    let added = (!check.added.is_empty())
        .then(|| view! { <p class="hint">{format!("Cards added: {}.", list(added, "and"))}</p> });
    let cards = match &check.result {
        None => {
            let backs = (0..view.seen.pile).map(|_| view! { <span></span> }).collect_view();
            view! {
                <div class="backs" aria-hidden="true">
                    {backs}
                </div>
                <p>{format!("{} face down.", count(view.seen.pile, "card"))}</p>
            }
            .into_html()
        }
        Some(result) => {
            let shown = all_of(&view.open.cards.skills, &result.cards).map(|card| {
                view! {
                    <li class=crate::frame::emblem::colour(
                        skill_colour(card.skill),
                    )>{format!("{} {}", card.skill, signed(check.worth(card)))}</li>
                }
            });
            let verdict = format!("Strength {}: {}.", result.strength, result.verdict).replace('-', "−");
            view! {
                <ul class="chips skills">{shown.collect_view()}</ul>
                <p>
                    <strong>{verdict}</strong>
                </p>
            }
            .into_html()
        }
    };
    // A Crisis card that is shown above says the same.
    let heading = view.open.crisis().is_none_or(|crisis| crisis.name.as_str() != check.title).then(|| {
        let title = if check.result.is_some() { "The last one" } else { "Under way" };
        view! {
            <h3>{format!("{title}: {}", check.title)}</h3>
            <p>{format!("{}.", capitalized(check.terms()))}</p>
        }
    });
    (heading, cards, added).into_html()
}

fn crisis(view: &View) -> Html {
    let open = &view.open;
    let is_stale = |check: &&Check| {
        check.result.is_some() && open.crisis().is_some_and(|crisis| crisis.name.as_str() != check.title)
    };
    let latest = open.check.as_ref().filter(|each| !is_stale(each));
    let content = (faces(open.crisis().map(crisis_face), ""), latest.map(|each| check(view, each)));
    let title = if open.crisis.is_some() { "The Crisis" } else { "Skill checks" };
    (open.crisis.is_some() || open.check.is_some()).then(|| panel(title, content)).into_html()
}

fn crew(view: &View) -> Html {
    let open = &view.open;
    let member = |seat: Seat| {
        let held = view.seen.held[seat.index()];
        let side = Some(view.side(seat)).filter(|side| *side != "Unknown");
        let tags = open
            .titles(seat)
            .into_iter()
            .chain(side)
            .chain((open.turn > 0 && open.current == seat).then_some("Current"));
        let tags = tags.map(|tag| {
            view! {
                " "
                <span class="tag" class:loss=tag.contains("Cylon")>
                    {tag}
                </span>
            }
        });
        let place = open.character(seat).map(|character| format!("{} · {} · ", character.name, open.place_name(seat)));
        let cards = format!("{}, {}", count(held.skills, "skill card"), count(held.loyalty, "loyalty card"));
        view! {
            <li>
                <span>{player(&view.company, seat)}{tags.collect_view()}</span>
                <span class="byline">{place}{cards}</span>
            </li>
        }
    };
    let content = view! {
        <ul class="rows crew">{view.company.seats().map(member).collect_view()}</ul>
        {pile("Characters", view.company.seats().filter_map(|seat| open.character(seat)).map(character_face))}
        {pile("Destinations reached", all_of(&open.cards.destinations, &open.destinations).map(destination_face))}
        <details class="pile">
            <summary>"The decks"</summary>
            {figures(view.seen.decks.iter().copied())}
        </details>
    };
    panel("The crew", content)
}

fn own(view: &View, me: Seat) -> Html {
    let (cards, seen) = (&view.open.cards, &view.seen);
    let loyalty = |card: &Loyalty| {
        let (text, colour) = match card {
            Loyalty::Cylon => ("You are a Cylon, whatever else you hold. You win if the fleet fails.", 0),
            Loyalty::NotACylon => ("Unless another card says otherwise, you win if the fleet reaches Kobol.", 5),
            Loyalty::Sympathizer => ("This card is shown as soon as it is dealt.", 1),
        };
        Face::new(card, "Loyalty", text).coloured(colour)
    };
    let mut skills: Vec<&SkillCard> = all_of(&cards.skills, &seen.hand.skills).collect();
    skills.sort_by_key(|card| (card.skill, card.value));
    let special = all_of(&cards.quorum, &seen.quorum)
        .map(|card| Face::new(&card.name, "Quorum", &card.text).tappable(&card.id))
        .chain(all_of(&cards.crises, &seen.hand.super_crises).map(crisis_face));
    // Loyalty is folded away, since a phone is often read in company.
    let content = (
        pile("Show my loyalty", seen.hand.loyalty.iter().map(loyalty)),
        faces(special.chain(skills.into_iter().map(skill_face)), "No skill cards."),
        faces(view.open.character(me).map(character_face), ""),
    );
    panel("Your cards", content)
}

/// The cards that the viewer is to choose among.
fn on_offer(view: &View) -> Option<Html> {
    let (open, me) = (&view.open, view.who?);
    if matches!(open.task(), Some(Task::Pick(_))) && open.character(me).is_none() {
        let is_free = |each: &&Character| open.players.iter().all(|player| player.character.as_ref() != Some(&each.id));
        return Some(panel(
            "The characters",
            faces(open.cards.characters.iter().filter(is_free).map(character_face), ""),
        ));
    }
    let destinations = all_of(&open.cards.destinations, &view.seen.destinations).map(destination_face);
    (!view.seen.destinations.is_empty()).then(|| panel("Where to jump", faces(destinations, "")))
}

fn board(table_view: &dyn TableView) -> Option<Board> {
    let view = table_view.of::<Galactica>()?;
    let dials =
        view! { <dl class="fleet-dials">{Resource::ALL.iter().map(|each| dial(view, *each)).collect_view()}</dl> };
    let is_pressing = view.open.crisis.is_some() || view.open.is_checking();
    let is_open = |ship: &&Ship| **ship != Ship::Cylon || view.open.players.iter().any(|player| player.is_revealed);
    let ships = Ship::ALL.iter().filter(is_open).map(|ship| deck_plan(view, *ship)).collect_view();
    Some(Board {
        focus: (on_offer(view), is_pressing.then(|| crisis(view))).into_html(),
        main: (panel("The fleet", (dials, space(view), tracks(view))), panel("On board", ships)).into_html(),
        own: view.who.map(|me| own(view, me)).into_html(),
        rest: (crew(view), (!is_pressing).then(|| crisis(view))).into_html(),
    })
}

pub(super) struct Screens;

impl crate::games::Screens for Screens {
    fn board(&self, table_view: &dyn TableView) -> Option<Board> {
        board(table_view)
    }
}
