//! Bringing in a game that is in progress elsewhere.

use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::desk::desk_page;
use crate::{
    frame::{
        Page,
        buttons::{ActionButton, UploadForm},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
};

const EXAMPLE: &str = r#"{"week": 3, "empires": [
  {"name": "Dominion", "homeworld": "Axis", "army": "Guard", "fleet": "Wing",
   "resources": {"food": 12, "energy": 4}},
  {"name": "Republic", "homeworld": "Thain", "army": "Host", "fleet": "Navy"}
]}"#;

/// `empires` are those of a file that has been read; `members` are ids and names.
pub fn positions(empires: Vec<String>, members: Vec<(String, String)>, form: &FormState, largest: usize) -> Page {
    let player = |(at, name): (usize, &String)| {
        form.field(format!("player_{at}"), format!("Player of {name}")).choose(members.clone())
    };
    let fields = view! {
        <h2>"Bring in a game in progress"</h2>
        <p>
            "Give each empire’s position as JSON, in the form that “galaxy play” reads. Invite the players first. These empires replace any in the lobby, and everyone is told that you have seen their positions."
        </p>
        <details>
            <summary>"An example"</summary>
            <pre tabindex="0">{EXAMPLE}</pre>
        </details>
        {form.field(field::FILE, "A file").file(".json,.txt", largest)}
        {form.field(field::BODY, "Or paste it here").textarea(10)}
        {empires.iter().enumerate().map(player).collect_view()}
        <div class="actions">
            <ActionButton action=Action::Check label="Check the positions" class="quiet" />
            {(!empires.is_empty())
                .then(|| view! { <ActionButton action=Action::Start label="Start the game from here" /> })}
        </div>
    };
    desk_page("Game", form, view! { <UploadForm action=here(to::SETTINGS_POSITIONS)>{fields}</UploadForm> }.into_html())
}
