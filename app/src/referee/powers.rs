//! A game master's powers in a game that the site referees: to see, give, take, roll and announce.

use std::sync::Arc;

use galaxy_engine::game::{FieldGroups, View};
use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Page,
        buttons::{ActionButton, PostForm},
        forms::FormHtml,
        here,
        parts::Empty,
    },
    games,
    html::IntoHtml,
    turn::player_nav::referee_page,
};

/// `seats` are names and views, by seat.
pub fn powers(seats: &[(String, Arc<dyn View>)], remedies: &FieldGroups, is_running: bool, form: &FormState) -> Page {
    let group = |(title, fields): &(&'static str, Vec<_>)| {
        view! {
            <fieldset>
                <legend>{*title}</legend>
                <div class="field-grid">{form.ruleset_fields(fields, &here(to::RULES))}</div>
            </fieldset>
        }
    };
    let choices = seats.iter().enumerate().map(|(seat, (name, _))| (seat.to_string(), name.clone())).collect();
    let position = |(name, view): &(String, Arc<dyn View>)| {
        view! {
            <details class="panel">
                <summary>{name.clone()}</summary>
                {games::draw(|screens| screens.position(view))}
            </details>
        }
    };
    let tools = match is_running {
        false => view! { <Empty text="The game is not running. Your tools are here while it is." /> }.into_html(),
        true => view! {
            <p>"Use these to referee a house rule by hand. Each takes effect at once, and is announced."</p>
            <details class="panel" open=form.action() == Action::Give>
                <summary>"Give or take"</summary>
                <PostForm action=here(
                    to::REFEREE,
                )>
                    {form.field(field::PARTY, "For whom").choose(choices)} {remedies.iter().map(group).collect_view()}
                    <ActionButton action=Action::Give label="Give or take this" />
                </PostForm>
            </details>
            <details class="panel" open=form.action() == Action::Roll>
                <summary>"Roll"</summary>
                <PostForm action=here(
                    to::REFEREE,
                )>
                    {form
                        .field(field::LABEL, "What it is for")
                        .hint("A roll is public, and cannot be taken back.")
                        .required()
                        .input("text", "off")}
                    {form.field(field::DICE, "Dice").or_value("2d6").required().input("text", "off")}
                    <ActionButton action=Action::Roll label="Roll the dice" />
                </PostForm>
            </details>
            <details class="panel" open=form.action() == Action::Announce>
                <summary>"Announce"</summary>
                <PostForm action=here(
                    to::REFEREE,
                )>
                    {form.field(field::MESSAGE, "Your words").required().textarea(3)}
                    <ActionButton action=Action::Announce label="Put it on the wire" />
                </PostForm>
            </details>
        }
        .into_html(),
    };
    let positions = (!seats.is_empty()).then(|| {
        view! {
            <h2>"What each player has"</h2>
            {seats.iter().map(position).collect_view()}
        }
    });
    referee_page("Turn", None, view! { <div class="narrow">{form.summary()}{tools}{positions}</div> })
}
