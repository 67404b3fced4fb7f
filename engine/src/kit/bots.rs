//! The general bots, which play any game by trying its moves: their strengths, names and seats.

use std::str::FromStr;

use super::{fields::Form, lookup::hint, name::caseless};
use crate::game::BotCharacter;

const NAMES: [&str; 12] =
    ["Alder", "Bracken", "Clover", "Damson", "Fennel", "Gorse", "Hazel", "Ivy", "Juniper", "Larch", "Myrtle", "Nettle"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Searching,
    Quick,
    Random,
}

impl Strength {
    pub const ALL: [Self; 3] = [Self::Searching, Self::Quick, Self::Random];

    pub fn key(self) -> &'static str {
        match self {
            Self::Searching => "searching",
            Self::Quick => "quick",
            Self::Random => "random",
        }
    }

    pub fn characters() -> Vec<BotCharacter> {
        let character = |strength: Self| BotCharacter {
            key: strength.key().to_owned(),
            description: strength.description().to_owned(),
            plays_to_win: strength != Self::Random,
        };
        Self::ALL.map(character).into()
    }

    fn description(self) -> &'static str {
        match self {
            Self::Searching => "It tries hundreds of plans before each move.",
            Self::Quick => "It tries a few plans, and takes the best.",
            Self::Random => "It gives any legal orders.",
        }
    }
}

impl FromStr for Strength {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|each| each.key().eq_ignore_ascii_case(typed.trim()));
        found.ok_or_else(|| format!("“{typed}” is not a bot for this game.{}", hint(typed, &Self::ALL.map(Self::key))))
    }
}

pub fn entries() -> impl Iterator<Item = Form> {
    let numeral = |round: u32| if round == 1 { String::new() } else { format!(" {round}") };
    let names = (1..).flat_map(move |round| NAMES.map(|name| format!("{name}{} (bot)", numeral(round))));
    names.map(|name| [("name".to_owned(), name)].into())
}

/// Which bot plays each seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineup {
    /// By seat, the last for all that follow. They move round by a seat with each game.
    seats: Vec<Strength>,
    /// These count over the seats.
    teams: Vec<(String, Strength)>,
}

impl Lineup {
    pub fn all(strength: Strength) -> Self {
        Self { seats: vec![strength], teams: Vec::new() }
    }

    pub fn teams(&self) -> impl Iterator<Item = &str> {
        self.teams.iter().map(|(team, _)| team.as_str())
    }

    pub fn seats(&self) -> usize {
        self.seats.len()
    }

    pub fn strength(&self, seat: usize, players: usize, team: Option<&String>, seed: u64) -> Strength {
        let of_team = self.teams.iter().find(|(each, _)| team.is_some_and(|team| caseless(team) == caseless(each)));
        let place = (seat + (seed % players as u64) as usize) % players;
        let of_seat = self.seats.get(place).or(self.seats.last()).copied();
        of_team.map(|(_, strength)| *strength).or(of_seat).unwrap_or(Strength::Quick)
    }
}

/// "searching,random" or "wolves=searching,random"
impl FromStr for Lineup {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let mut lineup = Self { seats: Vec::new(), teams: Vec::new() };
        for part in typed.split(',') {
            match part.split_once('=') {
                Some((team, strength)) => lineup.teams.push((team.trim().to_owned(), strength.parse()?)),
                None => lineup.seats.push(part.parse()?),
            }
        }
        Ok(lineup)
    }
}
