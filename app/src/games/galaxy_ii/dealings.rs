//! Offers, loans and the vote, on the diplomacy page.

use galaxy_engine::kit::seat::Seat;
use galaxy_ii::{
    View,
    screen::{Card, dealings},
};
use galaxy_islands::galaxy_ii::command::{Post, cards::cards};
use galaxy_model::routes::to;
use leptos::prelude::*;

use crate::{
    frame::{Html, emblem::Emblem, here},
    html::IntoHtml,
};

/// Changes whenever the cards do.
fn state(cards: &[Card]) -> String {
    let state = |card: &Card| {
        let legal = card.groups.iter().flat_map(|group| &group.choices).filter(|choice| choice.commits.is_ok()).count();
        format!("{} {} {legal} ", card.title, card.facts)
    };
    cards.iter().map(state).collect()
}

/// `partner` is the empire that a new offer is being made to.
pub fn dealings(view: &View, partner: Option<Seat>, post: &Post) -> [Html; 2] {
    if view.me.out || view.winners.is_some() {
        return [().into_html(), ().into_html()];
    }
    let offers =
        |are_mine| view.offers.iter().filter(move |it| it.is_mine == are_mine).map(|it| dealings::offer_card(view, it));
    let waiting: Vec<Card> = offers(false).collect();
    let open: Vec<Card> = offers(true).chain(view.loans.iter().map(|loan| dealings::loan_card(view, loan))).collect();
    let partner = view.rivals().find(|rival| Some(rival.seat) == partner).map(|rival| rival.seat);
    let link = |seat: Seat| {
        let href = here(to::TURN_DIPLOMACY.query("with", seat.0).anchor("offer"));
        view! {
            <a class="button quiet" href=href aria-current=(Some(seat) == partner).then_some("true")>
                <Emblem seat=seat.index() name=view.name_of(seat) />
                {view.name_of(seat).to_owned()}
            </a>
        }
    };
    let mut offer_post = post.clone();
    offer_post.hidden.extend(partner.map(|seat| ("with".to_owned(), seat.0.to_string())));
    let vote = dealings::vote_card(view);
    let waiting = view! {
        <section id="offers" data-live=state(&waiting)>
            {(!waiting.is_empty()).then(|| view! { <h2>"Offers to answer"</h2> })}
            {cards(&waiting, "waiting", post)}
        </section>
    };
    let rest = view! {
        <form method="post" action=post.action.clone() id=post.form_id.clone()>
            {post.hidden_fields()}
        </form>
        <section id="loans" data-live=state(&open)>
            {(!open.is_empty()).then(|| view! { <h2>"Your offers, and loans"</h2> })}
            {cards(&open, "dealing", post)}
        </section>
        <section id="offer">
            <h2>"Make an offer"</h2>
            <div class="actions partners">{view.rivals().map(|rival| link(rival.seat)).collect_view()}</div>
            {partner.map(|seat| cards(&[dealings::new_offer_card(view, seat)], "offer", &offer_post))}
        </section>
        <section id="ending" data-live=vote.facts.clone()>
            <h2>"The end of the game"</h2>
            {cards(std::slice::from_ref(&vote), "vote", post)}
        </section>
    };
    [waiting.into_html(), rest.into_html()]
}
