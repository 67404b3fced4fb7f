//! The balance lab for a group's own game.

use galaxy_engine::kit::prose::{capitalized, count};
use galaxy_homebrew::{bots::Strength, design::Design, workshop::Tally};
use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::workshop::problem;
use crate::{
    frame::{
        Html, Page,
        buttons::{PostForm, Submit},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
    tabletop::pieces::grid,
    turn::player_nav::referee_page,
};

pub struct Findings {
    /// How many games.
    pub asked: u64,
    pub bots: Strength,
    /// Of the script in force, and then of the draft.
    pub tallies: Vec<Tally>,
}

fn findings(design: &Design, Findings { asked, bots, tallies }: Findings) -> Html {
    let played = tallies.first().map_or(0, |tally| tally.games);
    let short = (played < asked).then(|| {
        let text = format!(
            "There was time for {} of {asked}. Choose quicker bots, or download the game and run galaxy simulate.",
            count(played, "game")
        );
        view! { <p class="banner wary">{text}</p> }
    });
    let rows = Tally::compared(&tallies, design).into_iter().map(|(label, cells)| (label.into_html(), cells));
    let headings = ["Measure", "In force", "Draft"].into_iter().take(1 + tallies.len());
    let faults = tallies.last().into_iter().flat_map(|tally| tally.problems.values().take(3));
    view! {
        <section id="findings">
            <h2>"What the bots found"</h2>
            {short}
            <ul class="problems">{faults.map(|each| problem(each, bots, None)).collect_view()}</ul>
            {grid("Findings".to_owned(), headings, rows.collect())}
            <p class="muted">
                "The brackets hold the 95% interval. Where two overlap, the difference may be luck. Bots do not talk, so they show a game’s arithmetic and not its politics."
            </p>
        </section>
    }
    .into_html()
}

pub fn lab(design: &Design, has_draft: bool, form: &FormState, found: Option<Findings>) -> Page {
    let about = match (has_draft, design.referees_itself()) {
        (true, _) => "Bots play the script in force and your saved draft, on the same seeds.",
        (false, true) => {
            "Bots play whole games. Save a draft in the workshop, and it is compared with the script in force."
        }
        (false, false) => {
            "Bots play the game, with every order carried out. A game ends only if a script names its winners."
        }
    };
    let bots = Strength::ALL.map(|bots| (bots.key(), capitalized(bots.key())));
    let body = view! {
        <div class="narrow">
            {form.summary()} <PostForm action=here(to::REFEREE_LAB.anchor("findings")) class="panel">
                <h2>"The balance lab"</h2>
                <p>{about}" It takes up to 20 seconds."</p>
                <div class="field-grid">
                    {form.field(field::GAMES, "Games").number()} {form.field(field::PLAYERS, "Players").number()}
                    {form.field(field::CHARACTER, "Bots").select(bots)}
                </div>
                <Submit label="Play the games" />
            </PostForm> {found.map(|found| findings(design, found))}
        </div>
    };
    referee_page("Lab", None, body)
}
