//! Friday's status report (G2-10.1). All of it is public.

use galaxy_engine::kit::{
    name::Name,
    prose::{count, list},
    seat::Seat,
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    data::{Experience, ForceKind, Government},
    model::{Empire, State},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub week: u32,
    pub date: Date,
    pub colonized: usize,
    pub total: usize,
    pub allowed: usize,
    pub needed: usize,
    pub empires: Vec<EmpireReport>,
    /// Set if the game ends with this report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EmpireReport {
    pub seat: Seat,
    pub name: Name,
    pub government: Government,
    pub planets: Vec<Name>,
    pub uncolonized: usize,
    pub armies: Vec<ForceReport>,
    pub fleets: Vec<ForceReport>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForceReport {
    pub name: Name,
    pub experience: Experience,
}

pub(super) fn colonized_planets(state: &State) -> usize {
    state.in_play().map(|empire| empire.planets.len()).sum()
}

/// G2-10.4
pub(super) fn needed_to_win(colonized: usize) -> usize {
    2 * colonized / 3 + 1
}

impl Report {
    pub(super) fn of(state: &State) -> Self {
        let colonized = colonized_planets(state);
        Self {
            week: state.calendar.week + 1,
            date: state.calendar.date,
            colonized,
            total: colonized + state.in_play().map(|empire| empire.uncolonized.len()).sum::<usize>(),
            // G2-4.2, G2-10.3
            allowed: state.options.numbers.planets_per_player() as usize * state.in_play().count(),
            needed: needed_to_win(colonized),
            empires: state.in_play().map(EmpireReport::of).collect(),
            winner: None,
        }
    }

    /// G2-4.2
    pub fn cap_closed(&self) -> bool {
        self.total > self.allowed
    }

    pub fn summary(&self) -> String {
        let most = self.empires.iter().map(|empire| empire.planets.len()).max().unwrap_or(0);
        if let Some(winner) = &self.winner {
            return format!("{winner} wins the game, with {most} of the {} colonized planets.", self.colonized);
        }
        let leaders: Vec<&Name> =
            self.empires.iter().filter(|empire| empire.planets.len() == most).map(|empire| &empire.name).collect();
        let lead = match leaders.len() {
            1 => format!("{} leads with {}", list(&leaders, "and"), count(most, "planet")),
            tied if tied == self.empires.len() => format!("All are level on {}", count(most, "planet")),
            _ => format!("{} share the lead with {} each", list(&leaders, "and"), count(most, "planet")),
        };
        let cap = if self.cap_closed() { " The galaxy is full: exploring finds no more planets." } else { "" };
        format!("{lead}, of {} colonized. It takes {} to win.{cap}", self.colonized, self.needed)
    }
}

impl EmpireReport {
    fn of(empire: &Empire) -> Self {
        let forces = |kind| {
            empire
                .forces_of(kind)
                .map(|force| ForceReport { name: force.name.clone(), experience: force.experience })
                .collect()
        };
        Self {
            seat: empire.seat,
            name: empire.name.clone(),
            government: empire.government,
            planets: empire.planets.iter().map(|planet| planet.name.clone()).collect(),
            uncolonized: empire.uncolonized.len(),
            armies: forces(ForceKind::Army),
            fleets: forces(ForceKind::Fleet),
        }
    }
}
