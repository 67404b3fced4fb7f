//! The balance lab: many games between bots, and what they add up to.
//!
//! Each seat is dealt a character and a government at random, and keeps both, so that either can be judged alone.

mod game;

use std::collections::{BTreeMap, BTreeSet};

use galaxy_engine::kit::{
    chance::Chance,
    fields::Form,
    rates::{Rate, percentile},
};
use serde::{Deserialize, Serialize};

use super::{
    bots::{Bot, Character, Skill},
    data::{Class, Listed, Numbers, Technology},
};

pub use self::game::{BotGame, Step, Watcher};

/// Faults kept in words; the rest are only counted.
const FAULTS_KEPT: usize = 10;

#[derive(Clone, Debug)]
pub struct Study {
    /// An edition's house rules and numbers.
    pub settings: Form,
    pub seed: u64,
    /// One for each seat. Without a character, it is dealt one.
    pub seats: Vec<(Option<Character>, Skill)>,
    pub most_days: u32,
    /// Check the invariants after every order.
    pub is_audited: bool,
}

/// Whole numbers only, so that the order in which games are added makes no difference.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The edition's, as the study began: a draft can change afterwards. Older studies have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Form>,
    pub games: u64,
    pub orders: u64,
    /// By number of days: the games that were won then.
    pub lengths: BTreeMap<u32, u64>,
    /// By label, as is the next.
    pub governments: BTreeMap<String, Rate>,
    pub characters: BTreeMap<String, Rate>,
    /// By code: the empires that learnt it, and those that fitted it.
    pub technologies: BTreeMap<String, [u64; 2]>,
    /// A refused order, a broken invariant or a stuck game: how many, and the first few by game.
    pub faulty: u64,
    pub faults: BTreeMap<u64, String>,
}

impl Tally {
    pub fn finished(&self) -> u64 {
        self.lengths.values().sum()
    }

    pub fn seats(&self) -> u64 {
        self.characters.values().map(|rate| rate.seats).sum()
    }

    /// Each technology that can be researched, with the empires that learnt it and those that fitted it.
    pub fn uses(&self) -> Vec<(Technology, [u64; 2])> {
        let numbers = self.settings.as_ref().and_then(|it| Numbers::from_form(it).ok()).unwrap_or_default();
        let all = Class::ALL.into_iter().flat_map(|class| numbers.rows.technologies(class));
        all.filter_map(|each| Some((each, *self.technologies.get(&each.code())?))).collect()
    }

    /// The day by which this percentage of the finished games were won.
    pub fn length(&self, percent: u64) -> Option<u32> {
        percentile(&self.lengths, percent)
    }

    pub fn plus(mut self, other: Self) -> Self {
        (self.games, self.orders, self.faulty) =
            (self.games + other.games, self.orders + other.orders, self.faulty + other.faulty);
        other.lengths.into_iter().for_each(|(days, games)| *self.lengths.entry(days).or_default() += games);
        for (own, more) in [(&mut self.governments, other.governments), (&mut self.characters, other.characters)] {
            more.into_iter().for_each(|(label, rate)| *own.entry(label).or_default() += rate);
        }
        for (code, uses) in other.technologies {
            let sums = self.technologies.entry(code).or_default();
            *sums = [sums[0] + uses[0], sums[1] + uses[1]];
        }
        self.faults.extend(other.faults);
        self.faults = self.faults.into_iter().take(FAULTS_KEPT).collect();
        self
    }
}

impl Study {
    /// Six dealt seats, for a year at most.
    pub fn new(settings: Form, seed: u64) -> Self {
        Self { settings, seed, seats: vec![(None, Skill::Hard); 6], most_days: 365, is_audited: false }
    }

    /// Game `number` depends on nothing but the study and that number.
    pub fn play(&self, number: u64) -> Tally {
        let mut chance = Chance::new(Chance::new(self.seed).bits() ^ Chance::new(number).bits().rotate_left(17));
        let rows = Numbers::from_form(&self.settings).unwrap_or_default().rows;
        let mut deal = |&(given, skill): &(Option<Character>, Skill)| {
            let character = given.or(chance.pick(Character::PLAYING)).unwrap_or(Character::Random);
            Bot { skill, ..Bot::new(character, chance.pick(rows.all()).filter(|_| character != Character::Random)) }
        };
        let bots: Vec<Bot> = self.seats.iter().map(&mut deal).collect();
        let mut fitted = BTreeSet::new();
        let mut watch = |step: Step<'_>| {
            if let Some((seat, _)) = step.order.filter(|(_, line)| line.starts_with("upgrade")) {
                let forces = step.state.empire(seat).forces.iter();
                fitted.extend(
                    forces.flat_map(|force| force.upgrades.iter().chain([&force.class])).map(|each| (*each, seat)),
                );
            }
            self.is_audited.then(|| step.state.fault()).flatten().map_or(Ok(()), Err)
        };
        let played = BotGame::start(bots, self.settings.clone(), chance, &mut watch).and_then(|mut game| {
            let mut days = 0;
            while game.state.winners.is_none() && days < self.most_days {
                game.play_day(&mut watch)?;
                days += 1;
            }
            Ok((game, days))
        });
        let (game, days) = match played {
            Ok(played) => played,
            Err(fault) => return Tally { games: 1, faulty: 1, faults: [(number, fault)].into(), ..Tally::default() },
        };
        let winners = game.state.winners.clone().unwrap_or_default();
        let whole = Tally {
            games: 1,
            orders: game.orders,
            lengths: winners.iter().take(1).map(|_| (days, 1)).collect(),
            ..Tally::default()
        };
        game.state.empires.iter().zip(&game.bots).fold(whole, |sum, (empire, bot)| {
            let rate = Rate { wins: winners.contains(&empire.seat).into(), seats: 1 };
            let researched = rows.all().filter(|each: &Technology| each.level() > 1);
            sum.plus(Tally {
                governments: bot
                    .government
                    .map(|government| (government.label().to_owned(), rate))
                    .into_iter()
                    .collect(),
                characters: [(
                    if bot.skill == Skill::Hard {
                        bot.character.to_string()
                    } else {
                        format!("{} {}", bot.skill, bot.character)
                    },
                    rate,
                )]
                .into(),
                technologies: researched
                    .map(|each| {
                        (each.code(), [empire.knows(each), fitted.contains(&(each, empire.seat))].map(u64::from))
                    })
                    .collect(),
                ..Tally::default()
            })
        })
    }
}
