//! Starting a practice game.

use std::sync::Arc;

use galaxy_engine::{
    game::{BotCharacter, Game},
    kit::prose::{capitalized, count},
};
use galaxy_homebrew::shipped::{GAMES, Shipped};
use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    accounts::{account_fields, no_new_accounts, slim},
    frame::{
        Html, Page,
        buttons::{PostForm, Submit},
        forms::FormHtml,
        frame,
    },
    html::IntoHtml,
};

pub enum Offer {
    /// The title is its edition's.
    BuiltIn {
        title: String,
        game: Arc<Game>,
    },
    Scripted {
        title: String,
        bots: usize,
    },
}

/// None if the game's bots have only one.
pub(crate) fn strength_choice(game: &Game, form: &FormState) -> Option<Html> {
    let strengths = game.rules.bots()?.strengths();
    let control = form.field(field::STRENGTH, "How strong").or_value(strengths.get(strengths.len() / 2)?);
    let hint = "An easy bot grows slowly and fights late. A hard one keeps twice the fleets busy.";
    Some(control.hint(hint).select(strengths.iter().map(|each| (*each, capitalized(each)))))
}

/// `address` is the page's own. `present` is the slug of the visitor's practice game.
pub fn start(offer: &Offer, games: &[Arc<Game>], address: String, present: Option<String>, form: &FormState) -> Page {
    let account = frame().user.is_none().then(|| {
        view! {
            <p>
                "An account keeps your game for you. Have one? "
                <a href=to::SIGN_IN.query("next", &address).href()>"Sign in"</a>"."
            </p>
            {no_new_accounts(false).unwrap_or_else(|| account_fields(form))}
        }
    });
    let (label, bots, lede) = match offer {
        Offer::BuiltIn { title, game }
            if let Some(bots) = game.supports.practice.as_ref().and_then(|it| it.rivals.as_ref()) =>
        {
            let bots = count(bots.len(), "bot");
            let lede =
                format!("A private game of {title} with {bots} and our practice cards. Each move comes with a hint.");
            ("Your name at the table".to_owned(), Vec::new(), lede)
        }
        Offer::BuiltIn { title, game } => {
            let bots = game.rivals_on_offer();
            let lede = format!(
                "A private game of {title} against {} bots. You end each day yourself, and goals lead you to your first capture.",
                bots.len()
            );
            (format!("Your {}’s name", game.nouns.side), bots, lede)
        }
        Offer::Scripted { title, bots } => {
            let lede = format!(
                "A private game of {title} against {}. It moves on whenever you are ready.",
                count(bots, "bot")
            );
            ("Your name in the game".to_owned(), Vec::new(), lede)
        }
    };
    let fields = view! {
        {form.summary()}
        {form.field(field::EMPIRE, label).required().input("text", "off")}
        {if let Offer::BuiltIn { game, .. } = offer { strength_choice(game, form) } else { None }}
        {account}
        {present.is_some().then(|| view! { <p class="muted">"A new game deletes the one that you have."</p> })}
        <Submit label=if present.is_some() { "Start afresh" } else { "Start the game" } />
    };
    let go_on = present.map(|slug| {
        view! {
            <p>
                <a class="button" href=to::TURN.of(&slug).href()>
                    "Go on with your game"
                </a>
            </p>
        }
    });
    let rival = |bot: &BotCharacter| {
        view! {
            <li>
                <strong>{capitalized(&bot.key)}</strong>
                ". "
                {bot.description.clone()}
            </li>
        }
    };
    let rivals = (!bots.is_empty()).then(|| {
        view! {
            <h2>"Your rivals"</h2>
            <ul>{bots.iter().map(rival).collect_view()}</ul>
        }
    });
    let other = |game: &Shipped| {
        view! {
            <li>
                <a href=to::PRACTICE.query("game", game.id).href()>{capitalized(game.id)}</a>
                ". "
                {game.about}
            </li>
        }
    };
    let built_in = games.iter().filter(|game| game.supports.practice.is_some()).map(|game| {
        view! {
            <li>
                <a href=to::PRACTICE.query("game", &game.id).href()>{game.title.clone()}</a>
            </li>
        }
    });
    slim(
        "Practise against bots",
        &lede,
        (
            go_on,
            view! {
                <PostForm action=address class="panel">
                    {fields}
                </PostForm>
            }
            .into_html(),
            view! {
                {rivals}
                <h2>"Built-in games"</h2>
                <ul>{built_in.collect_view()}</ul>
                <h2>"Games with scripts"</h2>
                <ul>{GAMES.iter().map(other).collect_view()}</ul>
            },
        ),
    )
}

/// None outside a practice game.
pub(crate) fn play_again() -> Option<Html> {
    let href = to::PRACTICE.query("edition", frame().campaign.as_ref()?.practised.as_ref()?).href();
    Some(
        view! {
            <p>
                <a class="button" href=href>
                    "Play again"
                </a>
            </p>
        }
        .into_html(),
    )
}
