//! The balance lab for a group's own game: its script in force, beside its draft.

use std::time::{Duration, Instant};

use galaxy_app::referee::lab::{self as pages, Findings};
use galaxy_homebrew::{
    bots::Strength,
    file::GameFile,
    workshop::{Lineup, Study, Tally, usual_players},
};
use galaxy_model::forms::{FormState, field};
use galaxy_site::blocking::aside;
use tokio::sync::Semaphore;

use super::{Refereeing, workshop::Draft};
use crate::http::Reply;

static LAB: Semaphore = Semaphore::const_new(1);
const MOST_TIME: Duration = Duration::from_secs(20);
const MOST_GAMES: u64 = 1000;

/// Each edition plays the same seeds. A seed counts only if all of them finish it in time.
fn study(editions: &[GameFile], players: usize, bots: Strength, games: u64) -> Vec<Tally> {
    let deadline = Some(Instant::now() + MOST_TIME);
    let play = |file, seed| Study { players, lineup: Lineup::all(bots), ..Study::of(file) }.play(seed, deadline);
    let rounds = (1..=games).map_while(|seed| editions.iter().map(|file| play(file, seed)).collect::<Option<Vec<_>>>());
    rounds.fold(vec![Tally::default(); editions.len()], |sums, round| {
        sums.into_iter().zip(round).map(|(a, b)| a.plus(b)).collect()
    })
}

pub async fn show(at: Refereeing) -> Reply {
    let draft = Draft::load(&at).await?;
    let form = FormState::with([
        (field::GAMES, "100".to_owned()),
        (field::PLAYERS, usual_players(&draft.file).to_string()),
        (field::CHARACTER, Strength::Quick.key().to_owned()),
    ]);
    Ok(at.ctx.page(|| pages::lab(&draft.file.design, !draft.is_in_force(), &form, None)))
}

pub async fn submit(at: Refereeing) -> Reply {
    let (draft, mut form) = (Draft::load(&at).await?, at.ctx.request.form());
    let (design, has_draft) = (&draft.file.design, !draft.is_in_force());
    let games = form.get(field::GAMES).trim().parse().ok().filter(|games| (1..=MOST_GAMES).contains(games));
    let players = form.get(field::PLAYERS).trim().parse().ok().filter(|players| design.seats().contains(players));
    if games.is_none() {
        form.refuse(field::GAMES, format!("Give a number of games from 1 to {MOST_GAMES}."));
    }
    if players.is_none() {
        form.refuse(
            field::PLAYERS,
            format!("This game takes {} to {} players.", design.seats().start(), design.seats().end()),
        );
    }
    let mut findings = None;
    if let Some((games, players)) = games.zip(players) {
        let bots = form.get(field::CHARACTER).parse().unwrap_or(Strength::Quick);
        let editions: Vec<GameFile> = [draft.file.clone()].into_iter().chain(has_draft.then(|| draft.game())).collect();
        let tallies = aside(&LAB, move || study(&editions, players, bots, games)).await?;
        findings = Some(Findings { asked: games, bots, tallies });
    }
    Ok(at.ctx.form_page(form.is_valid(), || pages::lab(design, has_draft, &form, findings)))
}
