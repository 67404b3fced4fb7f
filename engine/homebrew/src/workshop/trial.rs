//! What a script must pass before it is published.

use std::time::Instant;

use galaxy_engine::kit::{
    prose::{count, list},
    refusal::Refusal,
};

use super::{Problem, Study, Tally, examples};
use crate::file::GameFile;

const MOST_PROBLEMS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub problems: Vec<Problem>,
    /// How many were played.
    pub examples: usize,
    pub playtests: Tally,
    /// What is worth knowing, and is no fault.
    pub remarks: Vec<String>,
}

/// Reads the script, plays its examples, and then has bots play so many games, or as many as there is time for.
pub fn trial(file: &GameFile, playtests: u64, deadline: Option<Instant>) -> Trial {
    let (mut trial, script) = (Trial::default(), file.design.script.as_deref());
    let faults = script.into_iter().flat_map(|script| script.faults());
    trial.problems.extend(faults.map(|fault| Problem::in_script(fault.line, fault.detail)));
    if !trial.problems.is_empty() {
        return trial;
    }
    let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
    for example in examples(script.map_or("", |script| script.examples())) {
        if is_late() {
            trial
                .problems
                .push(Problem::of(Refusal::unreadable("The examples take too long to play."), example.first_line));
            return trial;
        }
        trial.examples += 1;
        let Some(mut problem) = example.work(file).problem else { continue };
        let is_known = |known: &Problem| (known.file, known.line) == (problem.file, problem.line);
        if trial.problems.len() < MOST_PROBLEMS && !trial.problems.iter().any(is_known) {
            problem.message += &format!(" (in the example “{}”)", example.title);
            trial.problems.push(problem);
        }
    }
    if trial.problems.is_empty() {
        trial.play(file, playtests, deadline);
    }
    trial
}

impl Trial {
    /// The number of players goes round all that the game takes, starting with the usual one.
    fn play(&mut self, file: &GameFile, games: u64, deadline: Option<Instant>) {
        let usual = Study { is_audited: true, ..Study::of(file) };
        let sizes = file.design.players.map_or(2..=usual.players, |_| file.design.seats());
        let sizes = [usual.players].into_iter().chain(sizes).cycle();
        // With nothing to end it, a game is only sampled.
        let most_turns = if file.design.referees_itself() { usual.most_turns } else { 10 };
        for (seed, players) in (1..=games).zip(sizes) {
            let Some(game) = (Study { players, most_turns, ..usual.clone() }).play(seed, deadline) else { break };
            self.problems.extend(game.problems.values().cloned());
            self.playtests = std::mem::take(&mut self.playtests).plus(game);
            if !self.problems.is_empty() {
                return;
            }
        }
        let (played, unused) = (self.playtests.games, self.playtests.unused(&file.design));
        if played == 0 && games > 0 {
            self.remarks.push("The script is so slow that no playtest ended in time.".to_owned());
        } else if played > 0 && !unused.is_empty() {
            self.remarks.push(format!("No bot gave {}.", list(unused.iter().map(|name| format!("“{name}”")), "or")));
        }
        if let Some(left) =
            Some(played - self.playtests.finished()).filter(|left| *left > 0 && file.design.referees_itself())
        {
            self.remarks.push(format!("{} had not ended after {most_turns} turns.", count(left, "playtest")));
        }
    }

    /// For one with no problem.
    pub fn summary(&self) -> String {
        let ran = format!(
            "{} and {} ran with no fault.",
            count(self.examples, "example"),
            count(self.playtests.games, "playtest")
        );
        [&[ran], &self.remarks[..]].concat().join(" ")
    }
}
