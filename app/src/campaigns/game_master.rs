//! Who referees: the page that says so, and the host's form that changes it.

use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::{desk::desk_page, poll::Ballot};
use crate::{
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Guarded, PostForm},
        forms::FormHtml,
        frame, game, has_phases, here,
        parts::PageHead,
    },
    html::IntoHtml,
};

/// The value that stands for no game master.
pub const NOBODY: &str = "nobody";

fn needs_nobody() -> bool {
    frame().campaign.as_ref().is_some_and(|campaign| campaign.needs_no_game_master)
}

fn as_it_is() -> Html {
    let campaign = frame().campaign.clone();
    let text = match campaign.as_ref().map(|campaign| (&campaign.game_master, campaign.has_open_orders)) {
        Some((Some(name), _)) => format!(
            "{name} is the game master. They see every secret of the game, hold no seat, and can never take one. They \
             cannot read players’ messages to each other, or choose what the dice give."
        ),
        Some((None, true)) => "There is no game master. A host referees, and may play too. Every order is revealed to all \
                               when orders close, each edit is put on the wire, and the host sees no more than their own \
                               seat does. They do know whatever set-up they typed themselves."
            .to_owned(),
        _ if crate::frame::is_unattended() => "There is no game master. The game’s script referees it, and publishes each \
                               turn. Orders stay sealed, and no host sees more than their own seat does. Anyone can read \
                               the script, and once the game has started it changes only by the players’ vote."
            .to_owned(),
        _ if has_phases() => "The game master has left. Nobody can referee until the players agree to another, or to open orders.".to_owned(),
        _ => "There is no game master, so nobody sees a player’s secrets.".to_owned(),
    };
    view! { <p>{text}</p> }.into_html()
}

/// `vote` has the name that is proposed, or none for open orders.
pub fn game_master(vote: Option<(Option<String>, Ballot)>) -> Page {
    let vote = vote.map(|(name, ballot)| {
        let (title, effect) = match name {
            Some(name) => (
                format!("Shall {name} be the game master?"),
                "They would see every secret of the game, yours included.",
            ),
            None if needs_nobody() => (
                "Shall the script referee alone?".to_owned(),
                "It would publish each turn by itself, and nobody would read free text. Every member could learn which cards the decks began with.",
            ),
            None => (
                "Shall a host referee, with open orders?".to_owned(),
                "Every order would be revealed to all when orders close, those already given included.",
            ),
        };
        view! {
            <section class="panel">
                <h2>{title}</h2>
                <p>{effect}</p>
                {ballot.view()}
            </section>
        }
    });
    Page::new(
        "Who referees",
        view! {
            <div class="narrow">
                <PageHead title="Who referees" />
                {as_it_is()}
                {vote}
            </div>
        },
    )
}

/// `candidates` are the ids and names of the members who hold no seat.
pub fn choice(candidates: Vec<(String, String)>, has_vote: bool, form: &FormState) -> Page {
    let address = here(to::SETTINGS_GAME_MASTER);
    if game().is_some_and(|game| !game.is_refereed()) {
        let content = view! {
            <section class="panel">
                <h2>"Run the game here"</h2>
                <p>
                    "Give this campaign turns, sheets, dice, a map and reports, with you or a friend as its referee. Its posts, roster, questions, disputes and rulebook all stay."
                </p>
                <Guarded
                    label="Take up a game master’s tools"
                    warning="The campaign gathers its players again, until you start the game. It cannot go back to being text only."
                >
                    <ButtonForm action=address label="Run the game here" fields=[Action::Use.pair()] />
                </Guarded>
            </section>
        };
        return desk_page("Referee", form, content);
    }
    let nobody = match has_phases() {
        _ if needs_nobody() => "Nobody: the script referees, and a host may play",
        true => "Nobody: a host referees, and may play, with open orders",
        false => "Nobody",
    };
    let change = match has_vote {
        true => view! {
            <p>"The players are voting on a change. "<a href=here(to::GAME_MASTER)>"See the vote"</a></p>
            <ButtonForm action=address label="Call the vote off" class="quiet" fields=[Action::Cancel.pair()] />
        }
        .into_html(),
        false => view! {
            <PostForm action=address>
                {form
                    .field(field::MEMBER, "The game master")
                    .hint(
                        "Any member who holds no seat. Once the game has started, a change needs every player’s consent.",
                    )
                    .choose(candidates.into_iter().chain([(NOBODY.to_owned(), nobody.to_owned())]).collect())}
                <ActionButton action=Action::Appoint label="Choose" />
            </PostForm>
        }
        .into_html(),
    };
    let use_of_one = (!has_phases()).then(|| view! {
        <p>
            "In this game a game master can give, take, roll and announce, so that a house rule can be refereed by hand."
        </p>
    });
    desk_page(
        "Referee",
        form,
        view! {
            <section class="panel">
                <h2>"Who referees"</h2>
                {as_it_is()}
                {use_of_one}
                {change}
            </section>
        },
    )
}
