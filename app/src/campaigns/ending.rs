//! The host ends, archives, deletes or replays a campaign.

use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::desk::desk_page;
use crate::{
    frame::{
        Page,
        buttons::{ActionButton, ButtonForm, PostForm},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
};

pub struct Ending {
    /// In a running game: the votes to end it.
    pub votes: Option<Vec<String>>,
    pub is_finished: bool,
    pub can_archive: bool,
    pub is_archived: bool,
    /// Its slug.
    pub rematch: Option<String>,
    pub slug: String,
}

pub fn ending(page: Ending, form: &FormState) -> Page {
    let act = |action: Action, label| {
        view! { <ButtonForm action=here(to::SETTINGS_END) label class="quiet" fields=[action.pair()] /> }.into_html()
    };
    let vote = page.votes.filter(|_| !page.is_archived).map(|votes| {
        view! {
            <section class="panel">
                <h2>"End by vote"</h2>
                <p>
                    "The game ends when every player still in it votes for the same result. "
                    {votes.is_empty().then_some("Nobody has voted.")}
                </p>
                <ul>{votes.into_iter().map(|vote| view! { <li>{vote}</li> }).collect_view()}</ul>
                {act(Action::Vote, "Call a vote")}
            </section>
        }
    });
    let rematch = page.is_finished.then(|| {
        let tool = page.rematch.map_or_else(
            || act(Action::Rematch, "Open a rematch"),
            |slug| view! { <a href=to::FRONT.of(&slug).href()>"Go to the rematch"</a> }.into_html(),
        );
        view! {
            <section class="panel">
                <h2>"Rematch"</h2>
                <p>"A new campaign with the same people, names, rules and calendar, and new dice."</p>
                {tool}
            </section>
        }
    });
    let archive = match (page.is_archived, page.can_archive) {
        (true, _) => act(Action::Restore, "Bring it back"),
        (_, true) => act(Action::Archive, "Archive the campaign"),
        _ if crate::frame::has_phases() => view! {
            <p class="muted">
                "First end the game, or pause it. Its referee ends it under "
                <a href=here(to::REFEREE_PUBLISH)>"Referee, Publish"</a>"."
            </p>
        }
        .into_html(),
        _ => view! { <p class="muted">"First end the game, or pause it and wait for the pause to begin."</p> }
            .into_html(),
    };
    let delete = page.is_archived.then(|| {
        let fields = view! {
            <h2>"Delete"</h2>
            <p>
                "The game, the blog, the pictures and the messages go for good. "
                <a href=here(to::SETTINGS_EXPORT)>"Download the blog"</a>" first."
            </p>
            {form.field(field::ADDRESS, format!("Type {} to confirm", page.slug)).required().input("text", "off")}
            <ActionButton action=Action::Delete label="Delete this campaign" class="danger" />
        };
        view! {
            <PostForm action=here(to::SETTINGS_END) class="panel">
                {fields}
            </PostForm>
        }
        .into_html()
    });
    let content = view! {
        {vote}
        {rematch}
        <section class="panel">
            <h2>"Archive"</h2>
            <p>"An archived campaign can be read and not changed. You can bring it back, or then delete it."</p>
            {archive}
        </section>
        {delete}
    };
    desk_page("Ending", form, content)
}
