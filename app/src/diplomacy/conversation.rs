//! The messages of one circle of empires.

use galaxy_engine::kit::{prose::list, seat::Seat};
use galaxy_model::{
    diplomacy::Message,
    forms::{FormState, field},
};
use leptos::prelude::*;

use crate::{
    frame::{
        Page, Paging,
        buttons::{Hidden, PostForm, Submit},
        emblem::{Emblem, colour},
        forms::FormHtml,
        frame,
        parts::Pager,
        time,
    },
    html::IntoHtml,
    turn::player_nav::PlayerNav,
};

/// `messages` are newest first.
pub fn conversation(nav: &PlayerNav, others: &[Seat], messages: &[Message], paging: Paging, form: &FormState) -> Page {
    let message = |message: &Message| {
        let name = nav.name_of(message.from);
        view! {
            <li class=colour(message.from.index()) class:mine=message.from == nav.seat>
                <p class="byline">
                    <Emblem seat=message.from.index() name />
                    <strong>{name.to_owned()}</strong>
                    {time::stamp(message.at)}
                </p>
                <p>{message.text.clone()}</p>
            </li>
        }
    };
    let reply = (
        view! { <Hidden name=field::KEY value=form.get(field::KEY) /> }.into_html(),
        form.field(field::MESSAGE, "Your reply").required().textarea(2),
        view! { <Submit label="Send" /> }.into_html(),
    );
    let state = format!("{} {}", messages.len(), messages.first().map_or(0, |latest| latest.at));
    let body = view! {
        <div class="narrow">
            <h2>{format!("With {}", list(others.iter().map(|&seat| nav.name_of(seat)), "and"))}</h2>
            {form.summary()}
            <PostForm action=frame().path.clone() class="panel">
                {reply}
            </PostForm>
            <ol class="messages" id="messages" data-live=state aria-live="polite">
                {messages.iter().map(message).collect_view()}
            </ol>
            <Pager paging />
        </div>
    };
    nav.page("Diplomacy", body)
}
