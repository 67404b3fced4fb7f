//! Whose move it is, and what the table still has open: cards being resolved, debts, proposals and absences.

use galaxy_engine::{
    kit::prose::{capitalized, list},
    tabletop::{Clock, TableView, effects::Resolution},
};
use galaxy_model::{forms::Action, routes::to};
use leptos::prelude::*;

use super::pieces::{Face, faces, panel};
use crate::{
    frame::{Html, buttons::ButtonForm, here, time},
    html::IntoHtml,
};

fn result(table_view: &dyn TableView) -> Option<Html> {
    let (winners, summary) = (table_view.winners()?, table_view.standing().summary);
    let names = list(winners.iter().map(|seat| table_view.company().name(*seat)), "and");
    let result = match winners {
        [] => "Nobody wins.".to_owned(),
        _ if summary.contains(&names) => String::new(),
        _ => format!("The game is won by {names}."),
    };
    let result = view! {
        <h2>"The game is over"</h2>
        <p>
            {summary.trim_start_matches("The game is over. ").to_owned()}" "{result}" "
            <a href=here(to::RECORD)>"Step through it"</a>
        </p>
        {crate::campaigns::practice::play_again()}
    };
    Some(result.into_html())
}

/// No clock runs in practice.
pub(super) fn whose_move(table_view: &dyn TableView, is_practice: bool) -> Html {
    if let Some(result) = result(table_view) {
        return result;
    }
    let (company, is_seated) = (table_view.company(), table_view.who().is_some());
    let name = |clock: &Clock| {
        if is_seated && clock.wait.who == table_view.who() { "You".to_owned() } else { company.name(clock.wait.who) }
    };
    let line = |alike: &[Clock]| {
        let due = (!table_view.is_paused() && !is_practice)
            .then(|| view! { <span class="byline">"Due "{time::moment(alike[0].deadline)}</span> });
        view! {
            <li>
                <strong>{list(alike.iter().map(name), "and")}</strong>
                {format!(" must {}. ", alike[0].wait.what)}
                {due}
            </li>
        }
    };
    let mut clocks = table_view.clocks().to_vec();
    clocks.sort_by_key(|clock| clock.wait.who != table_view.who());
    let lines =
        clocks.chunk_by(|a, b| (&a.wait.what, a.deadline) == (&b.wait.what, b.deadline)).map(line).collect_view();
    let title = match table_view.own_clock().filter(|_| is_seated) {
        _ if table_view.is_paused() => "The game is paused".to_owned(),
        Some(_) => "It is your move".to_owned(),
        None => capitalized(table_view.waiting_for()),
    };
    let votes = (!company.votes.is_empty()).then(|| {
        format!("Voting to call the game off: {}.", list(company.votes.iter().map(|seat| company.name(*seat)), "and"))
    });
    let proposal = company.proposal.as_ref().map(|(who, order)| {
        let order = table_view.with_names(order);
        format!("{} has declared “{order}”. It waits for another player to second it.", company.name(*who))
    });
    let undo = company.undo_request.as_ref().map(|request| match request.by == table_view.who() {
        true => "You have asked to undo your last move, and every move since.".to_owned(),
        false => format!("{} asks to undo their last move, and every move since.", company.name(request.by)),
    });
    let away = table_view
        .who()
        .filter(|me| company.away.contains(me))
        .map(|_| "Your time ran out, so the referee gives safe defaults for you until your next order.".to_owned());
    let cautions = [away, proposal, undo, votes].into_iter().flatten();
    view! {
        <p class="kicker">{table_view.stage()}</p>
        <h2>{title}</h2>
        <ul>{lines}</ul>
        {cautions.map(|text| view! { <p class="caution">{text}</p> }).collect_view()}
    }
    .into_html()
}

pub(super) fn minded() -> Html {
    view! {
        <p class="caution">"A bot is minding your seat, and makes your moves."</p>
        <ButtonForm action=here(to::SEAT) label="Take it back" fields=[Action::Unmind.pair()] />
    }
    .into_html()
}

/// Cards whose effects someone has still to declare.
pub(super) fn owed(table_view: &dyn TableView) -> Html {
    let company = table_view.company();
    let face = |card: &Resolution, kind: fn(bool, String) -> String| {
        let owed = card.owed.as_ref()?;
        let declared = owed.declared.iter().map(|order| table_view.as_an_effect(order));
        let face = Face::new(&owed.title, kind(owed.asks_everyone, company.name(card.who)), &owed.text);
        Some(face.with("Declared:", (!owed.declared.is_empty()).then(|| list(declared, "and"))))
    };
    let now = table_view.resolutions().iter().filter_map(|card| {
        face(card, |is_open, name| format!("To be declared by {}", if is_open { "anyone" } else { &name }))
    });
    let debts =
        company.ledger.debts.iter().filter_map(|card| face(card, |_, name| format!("Still owed from {name}’s turn")));
    let cards: Vec<Face> = now.chain(debts).collect();
    let how = (table_view.who().is_some() && !company.ledger.debts.is_empty()).then(|| {
        view! {
            <p>
                <a href="#other-moves">"Declare what is still owed, then mark it as settled"</a>
            </p>
        }
    });
    let is_shown = !cards.is_empty() && table_view.winners().is_none();
    is_shown.then(|| panel("Effects owed", (faces(cards, ""), how))).into_html()
}
