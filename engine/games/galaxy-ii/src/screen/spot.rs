//! Where a player is on the command screen: how far through the routine, and what is open.

use std::fmt;

use galaxy_engine::kit::{
    lookup::{Vocabulary, vocabulary},
    name::Name,
    seat::Seat,
};

use crate::model::PlanetRef;

vocabulary!(
    /// The routine of a turn. Only a guided game has `Build`, `Prepare` and `Attack`.
    #[derive(Default)]
    Step, "a step" {
    #[default]
    Build = "build",
    Collect = "collect",
    Grow = "grow",
    Explore = "explore",
    Colonize = "colonize",
    Research = "research",
    Prepare = "prepare",
    Attack = "attack",
    Reinforce = "reinforce",
    End = "end",
});

impl Step {
    pub fn following(self) -> Option<Self> {
        Self::ALL.iter().copied().find(|each| *each > self)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Chart,
    /// What must be settled before the turn.
    Waiting,
    Planets,
    Forces,
    /// What its buildings do, and its government.
    Empire,
    Rivals,
    Unused,
    /// The draft as text.
    Orders,
    Planet(PlanetRef),
    Force(Name),
    Rival(Seat),
}

const PLAIN: [(&str, Focus); 8] = [
    ("chart", Focus::Chart),
    ("waiting", Focus::Waiting),
    ("planets", Focus::Planets),
    ("forces", Focus::Forces),
    ("empire", Focus::Empire),
    ("rivals", Focus::Rivals),
    ("unused", Focus::Unused),
    ("orders", Focus::Orders),
];

impl Focus {
    fn read(text: &str) -> Option<Self> {
        let seat = |number: &str| number.parse().ok().map(Seat);
        Some(match text.split_once('.') {
            None => PLAIN.into_iter().find(|(word, _)| *word == text)?.1,
            Some(("force", name)) => Self::Force(Name::new(name).ok()?),
            Some(("rival", number)) => Self::Rival(seat(number)?),
            Some((owner, name)) => Self::Planet(PlanetRef { owner: seat(owner)?, name: Name::new(name).ok()? }),
        })
    }
}

impl fmt::Display for Focus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Planet(planet) => write!(out, "{}.{}", planet.owner.0, planet.name),
            Self::Force(name) => write!(out, "force.{name}"),
            Self::Rival(seat) => write!(out, "rival.{}", seat.0),
            plain => out.write_str(PLAIN.iter().find(|(_, focus)| focus == plain).map_or("", |(word, _)| word)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    /// The steps before it have been skipped.
    pub step: Step,
    pub focus: Focus,
}

impl Spot {
    /// From "grow~0.Axis", or a focus alone, which stays at this step. What cannot be read opens nothing.
    pub fn going_to(&self, text: &str) -> Self {
        let stepped = text.split_once('~').and_then(|(step, focus)| Some((Step::find(step)?, focus)));
        let (step, focus) = stepped.unwrap_or((self.step, text));
        Self { step, focus: Focus::read(focus).unwrap_or_default() }
    }

    pub fn read(text: &str) -> Self {
        Self::default().going_to(text)
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}~{}", self.step, self.focus)
    }
}
