//! The balance lab: many games between bots, and what they add up to.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Instant,
};

use galaxy_engine::kit::{
    rates::{Rate, percentile},
    seat::Seat,
};

pub use galaxy_engine::kit::bots::Lineup;

use super::{
    Playtest, Problem,
    playtest::{Game, Stop},
    table::usual_players,
};
use crate::{bots::Strength, design::Design, events::Event, file::GameFile};

/// Problems kept in words; the rest are only counted.
const PROBLEMS_KEPT: usize = 10;

#[derive(Clone, Debug)]
pub struct Study<'a> {
    pub file: &'a GameFile,
    pub players: usize,
    pub lineup: Lineup,
    /// A game that lasts longer is given up.
    pub most_turns: u32,
    /// Each game is played again, and must come out the same.
    pub is_audited: bool,
}

/// Whole numbers only, so that the order in which games are added makes no difference.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: u64,
    /// By verb's key.
    pub orders: BTreeMap<String, u64>,
    /// By number of turns: the games that ended then.
    pub lengths: BTreeMap<u32, u64>,
    /// Each with its side's name.
    pub seats: BTreeMap<(Seat, String), Rate>,
    /// A team counts once in a game.
    pub teams: BTreeMap<String, Rate>,
    pub strategies: BTreeMap<String, Rate>,
    pub faulty: u64,
    /// The first few, by seed.
    pub problems: BTreeMap<u64, Problem>,
    /// Of every event of every audited game.
    pub digest: u64,
}

impl Tally {
    pub fn finished(&self) -> u64 {
        self.lengths.values().sum()
    }

    /// The turn by which this percentage of the finished games had ended.
    pub fn length(&self, percent: u64) -> Option<u32> {
        percentile(&self.lengths, percent)
    }

    /// The names of the orders that no bot gave.
    pub fn unused<'a>(&self, design: &'a Design) -> Vec<&'a str> {
        design
            .verbs
            .iter()
            .filter(|verb| self.games > self.faulty && !self.orders.contains_key(&verb.key))
            .map(|verb| verb.name.as_str())
            .collect()
    }

    /// As the rows of a table, each with a cell for every tally.
    pub fn compared(tallies: &[Self], design: &Design) -> Vec<(String, Vec<String>)> {
        let row = |label: &str, cell: &dyn Fn(&Self) -> Option<String>| {
            (label.to_owned(), tallies.iter().map(|tally| cell(tally).unwrap_or("–".to_owned())).collect())
        };
        let share = |rate: &Rate| {
            let [low, high] = rate.interval().map(|share| 100.0 * share);
            format!("{:.0}% ({low:.0} to {high:.0})", 100.0 * rate.share())
        };
        let mut rows = vec![
            row("Games", &|it| Some(it.games.to_string())),
            row("Games that ended", &|it| Some(it.finished().to_string())),
            row("Games with a fault", &|it| Some(it.faulty.to_string())),
            row("Turns, the median", &|it| Some(it.length(50)?.to_string())),
            row("Turns, in eight of ten", &|it| Some(format!("{} to {}", it.length(10)?, it.length(90)?))),
        ];
        for team in tallies.iter().flat_map(|tally| tally.teams.keys()).collect::<BTreeSet<_>>() {
            rows.push(row(&format!("Wins of {team}"), &|it| it.teams.get(team).map(share)));
        }
        for key in tallies.iter().flat_map(|tally| tally.seats.keys()).collect::<BTreeSet<_>>() {
            rows.push(row(&format!("Wins of seat {}, {}", key.0.index() + 1, key.1), &|it| {
                it.seats.get(key).map(share)
            }));
        }
        let strategies: BTreeSet<_> = tallies.iter().flat_map(|tally| tally.strategies.keys()).collect();
        for bots in strategies.iter().filter(|_| strategies.len() > 1) {
            rows.push(row(&format!("Wins of {bots} bots"), &|it| it.strategies.get(*bots).map(share)));
        }
        for verb in &design.verbs {
            let each = |it: &Self| it.orders.get(&verb.key).map(|given| *given as f64 / (it.games - it.faulty) as f64);
            let cell = |it: &Self| {
                (it.games > it.faulty).then(|| each(it).map_or("never used".to_owned(), |each| format!("{each:.1}")))
            };
            rows.push(row(&format!("“{}” in a game", verb.name), &cell));
        }
        rows
    }

    pub fn plus(mut self, other: Self) -> Self {
        fn add<K: Ord, V: Default + std::ops::AddAssign>(sums: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
            more.into_iter().for_each(|(key, value)| *sums.entry(key).or_default() += value);
        }
        self.games += other.games;
        self.faulty += other.faulty;
        self.digest = self.digest.wrapping_add(other.digest);
        add(&mut self.orders, other.orders);
        add(&mut self.lengths, other.lengths);
        add(&mut self.seats, other.seats);
        add(&mut self.teams, other.teams);
        add(&mut self.strategies, other.strategies);
        self.problems.extend(other.problems);
        self.problems = self.problems.into_iter().take(PROBLEMS_KEPT).collect();
        self
    }

    fn of(game: &Game, digest: u64) -> Self {
        let (state, mut tally) = (&game.table.state, Self { games: 1, digest, ..Self::default() });
        for event in game.table.log.iter().flat_map(|(_, events)| events) {
            if let Event::Ordered(order) = event {
                order.verb.iter().for_each(|verb| *tally.orders.entry(verb.clone()).or_default() += 1);
            }
        }
        tally.lengths.extend(state.winners.is_some().then(|| (state.turn_number(), 1)));
        for (seat, player) in state.seats() {
            let rate = Rate { wins: state.winners.iter().flatten().any(|winner| *winner == seat).into(), seats: 1 };
            tally.seats.insert((seat, player.name.to_string()), rate);
            *tally.strategies.entry(game.strengths[seat.index()].key().to_owned()).or_default() += rate;
            if let Some(team) = game.teams.get(seat.index()) {
                let sum = tally.teams.entry(team.clone()).or_insert(rate);
                sum.wins = sum.wins.max(rate.wins);
            }
        }
        tally
    }
}

impl<'a> Study<'a> {
    pub const USUAL_TURNS: u32 = 100;

    pub fn of(file: &'a GameFile) -> Self {
        let (players, lineup) = (usual_players(file), Lineup::all(Strength::Quick));
        Self { file, players, lineup, most_turns: Self::USUAL_TURNS, is_audited: false }
    }

    /// One game, which depends on its seed alone. None if the deadline comes first.
    pub fn play(&self, seed: u64, deadline: Option<Instant>) -> Option<Tally> {
        let played = Game::new(self, seed).and_then(|mut game| {
            game.play(self, seed, deadline)?;
            let digest = if self.is_audited { game.replay(seed) } else { Ok(0) };
            Ok(Tally::of(&game, digest.map_err(|why| Stop::Problem(Problem::in_script(1, why)))?))
        });
        match played {
            Ok(tally) => Some(tally),
            Err(Stop::OutOfTime) => None,
            Err(Stop::Problem(problem)) => {
                let problem = Problem { playtest: Some(Playtest { seed, players: self.players }), ..problem };
                Some(Tally { games: 1, faulty: 1, problems: [(seed, problem)].into(), ..Tally::default() })
            }
        }
    }

    /// That game as an example's lines, as far as it goes.
    pub(super) fn transcript(&self, seed: u64, deadline: Instant) -> String {
        let Ok(mut game) = Game::new(self, seed) else { return format!("players {}\nseed {seed}\n", self.players) };
        let _ = game.play(self, seed, Some(deadline));
        game.transcript
    }
}
