//! Galaxy Garrison: the seats, attempts and their dilemmas, the spaceline with its ships, treaties and the ledger.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        prose::{capitalized, count, list},
    },
    tabletop::{
        TableView,
        cards::{Id, all_of, by_id},
        parsed::{signed, typed},
    },
};
use galaxy_garrison::{
    Garrison, OUTPOST_HITS, ReportView, SeatingView, View,
    affiliation::{Affiliation, Role},
    cards::{Card, Mission, Pile, Skill},
    fleet::Ship,
    state::{Attempt, Own, Phase, Progress, SideId},
};
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::colour},
    html::IntoHtml,
    tabletop::{
        Board,
        pieces::{Face, faces, figures, grid, panel, pile, player},
        taps::tap,
    },
};

const SHIP: &str = "M8 0l7 15-7-4-7 4z";
const OUTPOST: &str = "M4 1h8l4 7-4 7H4L0 8z";

fn colour_of(affiliation: Affiliation) -> usize {
    [5, 10, 0, 4, 7, 9, 3, 6][affiliation as usize]
}

fn face(card: &Card) -> Face {
    let border = card.border.as_deref().and_then(Affiliation::find);
    Face::new(&card.name, card.kind.map_or("card", Vocabulary::label), &card.text)
        .with("", card.border.as_ref().map(capitalized))
        .with("", (!card.titles.is_empty()).then(|| list(&card.titles, "and")))
        .with("", card.dilemma_pile.map(Pile::title))
        .with("", (!card.base_skills.is_empty()).then(|| list(card.base_skills.iter().map(capitalized), "and")))
        .with("Cunning", card.base_cunning)
        .with("Range", card.base_range)
        .with("Carries", card.base_capacity)
        .with("Weapons", card.base_weapons)
        .with("", card.universal.filter(|is_universal| *is_universal).map(|_| "Universal"))
        .coloured(border.map(colour_of))
}

fn terms(mission: &Mission) -> String {
    let points =
        mission.points.map(|points| format!("{}{points}", if mission.variable == Some(true) { "up to " } else { "" }));
    [mission.kind.map(capitalized), points].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn side(view: &View, at: SideId) -> Html {
    let (open, side, held) = (&view.open, &view.open.sides[at], view.seen.held[at]);
    let is_playing = open.phase == Phase::Play;
    let tags = [
        (side.role != Role::Whole).then(|| side.role.label()),
        (is_playing && open.winners.is_none() && open.active.contains(&at)).then_some("To play"),
        side.is_eliminated.then_some("Eliminated"),
        (side.eliminations > 0 && !open.is_skirmish).then_some("May win"),
        side.is_on_trust.then_some("Deck on trust"),
        (open.phase == Phase::Decks && !side.has_deck).then_some("No deck yet"),
    ];
    let dilemmas = Pile::ALL.iter().zip(held.dilemmas).map(|(pile, cards)| {
        view! { <span>{pile.title()}" "<strong>{cards}</strong></span> }
    });
    let piles = side.has_deck.then(|| {
        view! {
            <p>{format!("Hand {} · Deck {} · Tent {}", held.hand, held.deck, held.tent)}</p>
            <p class="dilemma-piles">"Dilemmas"{dilemmas.collect_view()}</p>
        }
    });
    let shown = |name: &str, ids: &[Id]| pile(name, all_of(&side.shown, ids).map(face));
    view! {
        <div class="side" class:fallen=side.is_eliminated>
            <p class="actions">
                {player(&view.company, side.holder)}
                {is_playing.then(|| view! { <strong>{count(open.total(at), "point")}</strong> })}
                {tags.into_iter().flatten().map(|tag| view! { <span class="tag">{tag}</span> }).collect_view()}
            </p>
            {side.start.as_ref().map(|start| view! { <p>{format!("Starts at {start}")}</p> })}
            {piles}
            {(!side.fleet.is_empty() && Some(side.holder) != view.who)
                .then(|| {
                    view! {
                        <details class="pile">
                            <summary>"Ships"</summary>
                            {fleet(view, at)}
                        </details>
                    }
                })}
            {shown("In play", &side.in_play)}
            {shown("Recycle Deck", &side.recycle)}
            {shown("Unique Pile", &side.unique)}
        </div>
    }
    .into_html()
}

fn seats(view: &View) -> Html {
    let open = &view.open;
    let is_shown = |each: &&Affiliation| open.phase == Phase::Claiming || open.sides_of(**each).next().is_some();
    let seat = |affiliation: &Affiliation| {
        let sides: Vec<Html> = open.sides_of(*affiliation).map(|at| side(view, at)).collect();
        let seated = open.sides_of(*affiliation).next().filter(|_| open.phase != Phase::Claiming);
        let facing = seated.map_or(affiliation.facing(), |at| open.sides[open.dealer_for(at)].affiliation);
        let facts = format!("Faces the {facing}. Its fall pays {}.", affiliation.victory_points());
        view! {
            <li class=colour(colour_of(*affiliation))>
                <h3>{format!("{}. {affiliation}", *affiliation as usize + 1)}</h3>
                <p>{facts}</p>
                {sides
                    .is_empty()
                    .then(|| {
                        view! {
                            <p>
                                <span class="tag">"Free"</span>
                            </p>
                        }
                    })}
                {sides}
                {(open.phase == Phase::Claiming).then(|| tap(affiliation, &[capitalized(affiliation)]))}
            </li>
        }
    };
    let watchers = view.watchers().into_iter().map(|line| view! { <p class="hint">{line}</p> }).collect_view();
    panel(
        "The seats",
        (
            watchers,
            view! { <ol class="garrison-seats">{Affiliation::ALL.iter().filter(is_shown).map(seat).collect_view()}</ol> },
        ),
    )
}

fn attempt(view: &View, attempt: &Attempt) -> Html {
    let (open, mission) = (&view.open, &view.open.missions[attempt.mission]);
    let dealer = &open.sides[open.dealer_for(attempt.side)];
    let dilemma = attempt.dilemma.as_ref().and_then(|id| by_id(&dealer.shown, id)).map(face);
    let cards =
        [Face::new(&mission.name, "Mission", &mission.text).with("", Some(terms(mission)))].into_iter().chain(dilemma);
    let owed = match attempt.owed {
        0 => "No more dilemmas are to come.".to_owned(),
        owed => format!("{} to come from the {}.", count(owed, "more dilemma"), dealer.name()),
    };
    panel(format!("The {} attempt", open.sides[attempt.side].name()), (faces(cards, ""), view! { <p>{owed}</p> }))
}

/// The outposts and ships at one mission, and how an order names each as a target.
fn pieces_at(view: &View, mission: usize) -> (Vec<Html>, Vec<String>) {
    let (open, mut pieces, mut targets) = (&view.open, Vec::new(), Vec::new());
    for (at, side) in open.sides.iter().enumerate().filter(|(_, side)| side.has_deck && !side.is_eliminated) {
        let mut add = |shape: &'static str, target: String, label: String| {
            let piece = view! {
                <span
                    class=format!("piece {}", colour(colour_of(side.affiliation)))
                    class:own=Some(side.holder) == view.who
                >
                    <svg viewBox="0 0 16 16" aria-hidden="true">
                        <path d=shape />
                    </svg>
                    {format!("{} {label}", side.name())}
                </span>
            };
            pieces.push(piece.into_html());
            targets.push(format!("{} {target}", side.name().to_lowercase()));
        };
        if open.home(at) == mission {
            let hits = (side.outpost_hits > 0).then(|| format!(", {} of {OUTPOST_HITS} hits", side.outpost_hits));
            add(OUTPOST, "outpost".to_owned(), format!("outpost{}", hits.unwrap_or_default()));
        }
        for ship in side.fleet.iter().filter(|ship| ship.at == mission) {
            let name = format!("ship {}", ship.number);
            let label =
                format!("{name}, crew {}{}", side.personnel_on(ship), if ship.is_damaged { ", damaged" } else { "" });
            add(SHIP, name, label);
        }
    }
    (pieces, targets)
}

/// A seat's ships, with what their crews can do.
fn fleet(view: &View, at: SideId) -> Html {
    let (open, side) = (&view.open, &view.open.sides[at]);
    let ship = |ship: &Ship| {
        let (team, crew) = (open.team(at, [ship]), side.cards_aboard(ship).map(|card| card.name.to_string()));
        let skills = Skill::ALL.iter().zip(team.skills).filter(|(_, held)| *held > 0);
        let skills = skills.map(|(skill, held)| format!("{} {held}", capitalized(skill)));
        let mut face =
            Face::new(ship.label(), format!("At {}. {}", ship.at + 1, open.missions[ship.at].name), &list(crew, "and"))
                .with("", ship.is_damaged.then_some("Damaged"))
                .with("", ship.has_acted.then_some("Has had its task"));
        if side.is_worked {
            face = face
                .with("Can fly", Some(ship.range_left))
                .with("Crew", Some(format!("{} of {}", team.personnel, ship.capacity)))
                .with("Strength", Some(open.strength(at, ship)))
                .with("Cunning", Some(team.cunning));
            face.values.extend(skills);
        }
        face.coloured(colour_of(side.affiliation))
    };
    let ashore = side.ashore();
    let ashore = all_of(&side.shown, &ashore).map(|card| face(card).tappable(&card.id));
    (faces(side.fleet.iter().map(ship), ""), pile("At the outpost", ashore)).into_html()
}

fn spaceline(view: &View) -> Html {
    let open = &view.open;
    let stop = |(at, (mission, progress)): (usize, (&Mission, &Progress))| {
        let taker = progress.annexed_by.or(progress.completed_by).map(|side| &open.sides[side]);
        let deed = if progress.annexed_by.is_some() { "Annexed" } else { "Done" };
        let marks = [
            taker.map(|side| format!("{deed}: {}", side.name())),
            (!progress.seeded.is_empty()).then(|| format!("{} seeded", progress.seeded.len())),
        ];
        let is_attempted = open.attempts.iter().any(|attempt| attempt.mission == at);
        let (pieces, mut subjects) = pieces_at(view, at);
        subjects.push(typed(&mission.id));
        let needs = (taker.is_none() && !mission.base_needs.is_empty()).then(|| mission.text.clone());
        view! {
            <li
                class=taker.map(|side| format!("taken {}", colour(colour_of(side.affiliation))))
                aria-current=is_attempted.then_some("step")
            >
                <small>{format!("{}. {}", at + 1, terms(mission))}</small>
                {mission.name.to_string()}
                {needs
                    .into_iter()
                    .chain(marks.into_iter().flatten())
                    .map(|mark| view! { <small>{mark}</small> })
                    .collect_view()}
                {pieces}
                {tap(&mission.name, &subjects)}
            </li>
        }
    };
    let stops = open.missions.iter().zip(&open.progress).enumerate().map(stop).collect_view();
    let missions = open.missions.iter().map(|mission| {
        Face::new(&mission.name, terms(mission), &mission.text)
            .with("", (!mission.icons.is_empty()).then(|| list(&mission.icons, "and")))
            .with("Sector:", mission.sector.as_ref())
    });
    let scores = (0..open.sides.len()).filter(|_| open.phase == Phase::Play);
    let content = view! {
        {figures(scores.map(|at| (open.sides[at].name(), open.total(at))))}
        <p class="hint">
            {format!(
                "{} of {} missions are done. The line’s two ends are joined.",
                open.completed(),
                open.missions.len(),
            )}
        </p>
        <ol class="spaceline">{stops}</ol>
        {pile("Each mission in full", missions)}
    };
    panel("The spaceline", content)
}

fn treaties(view: &View) -> Html {
    let treaty = |(own, other, is_active): (Affiliation, Affiliation, bool)| {
        let state = if is_active { "In force".to_owned() } else { format!("Played by the {own} alone") };
        view! {
            <li>
                <span>{format!("{own} and {other}")}</span>
                <span class="tag" class:done=is_active>
                    {state}
                </span>
            </li>
        }
    };
    let treaties: Vec<_> = view.open.treaties().into_iter().map(treaty).collect();
    let none = treaties.is_empty().then(|| view! { <p class="muted">"No Treaty card is in play."</p> });
    panel("Treaties", (none, view! { <ul class="rows">{treaties}</ul> }))
}

fn ledger(view: &View) -> Html {
    let open = &view.open;
    let entries = open
        .ledger
        .iter()
        .rev()
        .map(|entry| (open.sides[entry.side].name().into_html(), vec![signed(entry.points), entry.reason.clone()]));
    let content = match open.ledger.is_empty() {
        true => view! { <p class="muted">"Nobody has scored."</p> }.into_html(),
        false => grid("Each entry", ["Seat", "Points", "For"], entries.collect()),
    };
    panel("The score ledger", content)
}

fn own(view: &View, at: SideId, own: &Own) -> Html {
    let tappable =
        |card: &Card| Face { subjects: vec![typed(&card.id), format!("{} from tent", typed(&card.id))], ..face(card) };
    let (open, of) = (&view.open, |ids: &[Id]| all_of(&own.list, ids).map(tappable).collect::<Vec<_>>());
    let seeded = own.seeded.iter().filter_map(|(place, id)| {
        Some(face(by_id(&own.list, id)?).with("Under", open.missions.get(*place).map(|mission| &mission.name)))
    });
    // Someone who holds several seats sees the hand of the one that is to play.
    let is_open = open.active.contains(&at) || view.my_sides().count() == 1;
    view! {
        <details class="pile" open=is_open>
            <summary>{format!("{}: {} in hand", open.sides[at].name(), own.hand.len())}</summary>
            {fleet(view, at)}
            {faces(of(&own.hand), "")}
            {pile(if open.phase == Phase::Play { "Never seeded" } else { "Still to seed" }, of(&own.unseeded))}
            {pile("Seeded face down", seeded)}
            {pile("Tent", of(&own.tent))}
        </details>
    }
    .into_html()
}

fn board(table_view: &dyn TableView) -> Option<Board> {
    let view = table_view.of::<Garrison>()?;
    let open = &view.open;
    let held = view.seen.own.iter().enumerate().filter(|(at, _)| open.sides[*at].has_deck);
    let hands: Vec<Html> = held.filter_map(|(at, cards)| Some(own(view, at, cards.as_ref()?))).collect();
    let bans = (!open.bans.is_empty()).then(|| format!("Banned: {}.", list(&open.bans, "and")));
    let terms: Vec<_> =
        [Some(open.scenario.clone()).filter(|text| !text.is_empty()), bans].into_iter().flatten().collect();
    let terms = (!terms.is_empty())
        .then(|| panel("The host’s terms", terms.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()));
    let attempts = open.attempts.iter().map(|each| attempt(view, each)).collect_view();
    let (main, other) = (spaceline(view), seats(view));
    let (main, other) = if open.phase == Phase::Claiming { (other, main) } else { (main, other) };
    Some(Board {
        focus: attempts.into_html(),
        main,
        own: (!hands.is_empty()).then(|| panel("Your ships and cards", hands)).into_html(),
        rest: (terms, other, treaties(view), ledger(view)).into_html(),
    })
}

pub(super) struct Screens;

impl crate::games::Screens for Screens {
    fn board(&self, table_view: &dyn TableView) -> Option<Board> {
        board(table_view)
    }
}
