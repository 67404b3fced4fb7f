//! What a game starts from, and its one file.

use galaxy_engine::kit::prose::capitalized;
use galaxy_homebrew::{desk::Desk, file::TEMPLATES, shipped::GAMES};
use galaxy_model::{
    forms::{Action, FormState, field},
    limits::MAX_IMAGE_BYTES,
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Guarded, PostForm, UploadForm},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
    turn::player_nav::referee_page,
};

fn choices(rulebooks: Vec<(String, String)>, form: &FormState) -> Html {
    let nothing = ("nothing", "Nothing", "Players, one phase, and free text. Add the rest as you go.", "");
    let template = |(id, title, about): (&str, String, String)| {
        view! {
            <article class="panel">
                <h3>{title.clone()}</h3>
                <p>{about}</p>
                <ButtonForm
                    action=here(to::REFEREE_FILE)
                    label=format!("Start from {}", title.to_lowercase())
                    class="quiet"
                    fields=[(field::TEMPLATE, id.to_owned())]
                />
            </article>
        }
    };
    let plain =
        TEMPLATES.into_iter().chain([nothing]).map(|(id, title, about, _)| (id, title.to_owned(), about.to_owned()));
    let scripted =
        GAMES.iter().map(|game| (game.id, capitalized(game.id), format!("{} A script referees it.", game.about)));
    let rulebooks = (!rulebooks.is_empty()).then(|| {
        view! {
            <PostForm action=here(to::REFEREE_FILE) class="panel">
                {form.field(field::EDITION, "A text-only rulebook on this site").select(rulebooks)}
                <ActionButton action=Action::Use label="Start from this rulebook" class="quiet" />
            </PostForm>
        }
    });
    view! {
        <div class="cards">{plain.chain(scripted).map(template).collect_view()}</div>
        {rulebooks}
        <UploadForm action=here(
            to::REFEREE_FILE,
        )>
            {form
                .field(field::FILE, "A game’s file")
                .hint("From this page on any Galaxy site, or a rulebook in Markdown.")
                .required()
                .file(".md,.zip,.txt", MAX_IMAGE_BYTES)}
            <ActionButton action=Action::Upload label="Start from this file" class="quiet" />
        </UploadForm>
    }
    .into_html()
}

/// `rulebooks` are the ids and titles of those that are text only.
pub fn file(desk: &Desk, rulebooks: Vec<(String, String)>, form: &FormState) -> Page {
    let start = match (desk.view.turn.is_some(), desk.is_designed || !desk.work.is_empty()) {
        (true, _) => ().into_html(),
        (false, true) if form.is_valid() => view! {
            <Guarded
                label="Start again from something else"
                warning="That replaces the design, the records and the map. Download the file first if you may want them back."
            >
                {choices(rulebooks, form)}
            </Guarded>
        }
        .into_html(),
        _ => view! {
            <h2>"What do you start from?"</h2>
            <p>"You can change every part of it afterwards."</p>
            {choices(rulebooks, form)}
        }.into_html(),
    };
    let download = desk.is_designed.then(|| {
        view! {
            <section class="panel">
                <h2>"The game as one file"</h2>
                <p>
                    "It holds the rulebook, the design, the script, the map, the cards, and the public records as the game starts. Load it into a new campaign, here or on another site."
                </p>
                <p>
                    "It holds no secret: no hidden record, and no secret field. Move those as CSV, from the Records tab."
                </p>
                {desk
                    .view
                    .is_open
                    .then(|| view! { <p>"With open orders, secret decks are left out until the game is over."</p> })}
                <p>
                    <a class="button" href=here(to::REFEREE_EXPORT)>
                        "Download the game"
                    </a>
                </p>
            </section>
        }
    });
    referee_page("File", None, (form.summary(), download, start))
}
