//! Galaxy Garrison: the eight seats, attempts and their dilemmas, the spaceline, treaties and the ledger.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        prose::{capitalized, count, list},
    },
    tabletop::{
        TableView,
        cards::{Id, all_of, by_id},
        parsed::signed,
    },
};
use galaxy_garrison::{
    Garrison, MISSIONS, ReportView, SeatingView, View,
    affiliation::{Affiliation, Role},
    cards::{Card, Mission, Pile},
    state::{Attempt, Own, Phase, Progress, SideId},
};
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::colour},
    html::IntoHtml,
    tabletop::{
        Board,
        pieces::{Face, faces, grid, panel, pile, player},
    },
};

fn colour_of(affiliation: Affiliation) -> usize {
    [5, 10, 0, 4, 7, 9, 3, 6][affiliation as usize]
}

fn face(card: &Card) -> Face {
    let border = card.border.as_deref().and_then(Affiliation::find);
    Face::new(&card.name, card.kind.map_or("card", Vocabulary::label), &card.text)
        .with("", card.border.as_ref().map(capitalized))
        .with("", (!card.titles.is_empty()).then(|| list(&card.titles, "and")))
        .with("", card.dilemma_pile.map(Pile::title))
        .with("", card.universal.filter(|is_universal| *is_universal).map(|_| "Universal"))
        .coloured(border.map(colour_of))
}

fn terms(mission: &Mission) -> String {
    let points =
        mission.points.map(|points| format!("{points}{}", if mission.variable == Some(true) { "+" } else { "" }));
    [mission.kind.map(capitalized), points].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn side(view: &View, at: SideId) -> Html {
    let (open, side, held) = (&view.open, &view.open.sides[at], view.seen.held[at]);
    let is_playing = open.phase == Phase::Play;
    let tags = [
        (side.role != Role::Whole).then(|| side.role.label()),
        (is_playing && open.winners.is_none() && open.active.contains(&at)).then_some("To play"),
        side.is_eliminated.then_some("Eliminated"),
        (side.eliminations > 0).then_some("May win"),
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
            {shown("In play", &side.in_play)}
            {shown("Recycle Deck", &side.recycle)}
            {shown("Unique Pile", &side.unique)}
        </div>
    }
    .into_html()
}

fn seats(view: &View) -> Html {
    let seat = |affiliation: &Affiliation| {
        let sides: Vec<Html> = view.open.sides_of(*affiliation).map(|at| side(view, at)).collect();
        let facts = format!("Faces the {}. Its fall pays {}.", affiliation.facing(), affiliation.victory_points());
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
            </li>
        }
    };
    let watchers = view.watchers().into_iter().map(|line| view! { <p class="hint">{line}</p> }).collect_view();
    panel(
        "The eight seats",
        (watchers, view! { <ol class="garrison-seats">{Affiliation::ALL.iter().map(seat).collect_view()}</ol> }),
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
        view! {
            <li
                class=taker.map(|side| format!("taken {}", colour(colour_of(side.affiliation))))
                aria-current=is_attempted.then_some("step")
            >
                <small>{format!("{}. {}", at + 1, terms(mission))}</small>
                {mission.name.to_string()}
                {marks.into_iter().flatten().map(|mark| view! { <small>{mark}</small> }).collect_view()}
            </li>
        }
    };
    let stops = open.missions.iter().zip(&open.progress).enumerate().map(stop).collect_view();
    let missions = open.missions.iter().map(|mission| {
        Face::new(&mission.name, terms(mission), &mission.text)
            .with("", (!mission.icons.is_empty()).then(|| list(&mission.icons, "and")))
            .with("Sector:", mission.sector.as_ref())
    });
    let content = view! {
        <p class="hint">{format!("{} of {MISSIONS} missions are done.", open.completed())}</p>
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
    let (open, of) = (&view.open, |ids: &[Id]| all_of(&own.list, ids).map(face).collect::<Vec<_>>());
    let seeded = own.seeded.iter().filter_map(|(place, id)| {
        Some(face(by_id(&own.list, id)?).with("Under", open.missions.get(*place).map(|mission| &mission.name)))
    });
    // Someone who holds several seats sees the hand of the one that is to play.
    let is_open = open.active.contains(&at) || view.my_sides().count() == 1;
    view! {
        <details class="pile" open=is_open>
            <summary>{format!("{}: {} in hand", open.sides[at].name(), own.hand.len())}</summary>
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
    Some(Board {
        focus: attempts.into_html(),
        own: (!hands.is_empty()).then(|| panel("Your cards", hands)).into_html(),
        common: (terms, seats(view), spaceline(view), treaties(view), ledger(view)).into_html(),
    })
}

pub(super) struct Screens;

impl crate::games::Screens for Screens {
    fn board(&self, table_view: &dyn TableView) -> Option<Board> {
        board(table_view)
    }
}
