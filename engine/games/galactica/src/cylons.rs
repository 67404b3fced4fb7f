//! The Cylon fleet, which moves by rule.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        notice::Topic,
        prose::{count, list},
        refusal::refuse,
        seat::Seat,
    },
    tabletop::parsed::{ParsedOrder, items},
};

use super::{
    Judged, Referee, View,
    cards::{Activation, CYLON_FLEET},
    combat::Piece,
    settings::{BOARDING_END, CENTURIONS, HEAVY_RAIDERS, RAIDERS, hits, is_launch_area},
    state::{AREAS, Area, Damage, Open, Task},
    turn::{area, clockwise},
};
use crate::{actions::ActionView, effect};

const RAIDERS_IN_A_LAUNCH: u32 = 3;

/// One step towards the nearest of these areas, clockwise on a tie.
fn towards(from: Area, goals: impl Iterator<Item = Area>) -> Option<Area> {
    let ways = goals.flat_map(|goal| [(clockwise(from, goal), false), (clockwise(goal, from), true)]);
    ways.min().map(|(_, is_backwards)| if is_backwards { (from + 4) % 6 + 1 } else { from % 6 + 1 })
}

impl Open {
    /// The areas in which an activation finds ships to act, and how many.
    pub fn activated(&self, kind: Activation) -> Vec<(Area, u32)> {
        let piece = match kind {
            Activation::Raiders => Piece::Raider,
            Activation::Heavy if self.in_space(|space| space.heavy_raiders) > 0 => Piece::HeavyRaider,
            _ => Piece::Basestar,
        };
        AREAS.map(|area| (area, self.pieces(piece, area))).filter(|(_, ships)| *ships > 0).collect()
    }

    /// Counted before any moves, so that each acts once and no new ship acts. No ships at all means that Basestars
    /// launch Heavy Raiders.
    fn actions_of(&self, kind: Activation, order: &[Area]) -> Vec<Task> {
        let (ships, is_launch) =
            (self.activated(kind), kind == Activation::Heavy && self.in_space(|space| space.heavy_raiders) == 0);
        let task = |area: &Area| {
            ships
                .iter()
                .find(|(each, _)| each == area)
                .map(|(_, ships)| Task::Ships(kind, *area, if is_launch { 0 } else { *ships }))
        };
        order.iter().filter_map(task).collect()
    }
}

impl Referee<'_> {
    pub(super) fn advance_centurions(&mut self) {
        self.open.centurions.iter_mut().for_each(|space| *space += 1);
        let Some(&foremost) = self.open.centurions.iter().max() else { return };
        self.announce(Topic::War, format!("The Centurions advance. The foremost is on space {foremost}."));
        if foremost >= self.company.number(BOARDING_END) {
            self.finish(false, "Centurions have taken Galactica.");
        }
    }

    pub(super) fn activate(&mut self, kind: Activation) {
        if kind == Activation::Heavy {
            self.advance_centurions();
        }
        let areas: Vec<Area> = self.open.activated(kind).into_iter().map(|(area, _)| area).collect();
        self.open.first(if areas.len() > 1 {
            vec![Task::OrderAreas(kind)]
        } else {
            self.open.actions_of(kind, &areas)
        });
    }

    pub(super) fn move_ships(&mut self, kind: Activation, area: Area, ships: u32) {
        match kind {
            Activation::Raiders => {
                self.open.first((ships > 1).then(|| Task::Ships(kind, area, ships - 1)));
                self.move_raider(area);
            }
            Activation::Heavy if ships > 0 => (0..ships).for_each(|_| self.move_heavy_raider(area)),
            _ => {
                let damage =
                    self.open.basestars.iter().filter(|each| each.area == area).map(|each| each.damage.clone());
                damage.collect::<Vec<_>>().iter().for_each(|damage| self.use_basestar(kind, area, damage));
            }
        }
    }

    fn move_raider(&mut self, area: Area) {
        let (space, pilots) = (*self.open.space(area), self.open.pilots_in(area));
        let civilians = AREAS.filter(|each| self.open.space(*each).civilians > 0);
        match (&pilots[..], towards(area, civilians)) {
            _ if space.raiders == 0 => {}
            _ if space.vipers > 0 => self.attack_viper(area, None),
            ([only], _) => self.attack_viper(area, Some(*only)),
            ([_, ..], _) => self.open.first([Task::Target(area)]),
            _ if space.civilians > 0 => {
                self.log(format!("A Raider falls on a civilian ship in area {area}."));
                self.destroy_civilian(Some(area), None);
            }
            (_, Some(next)) => {
                self.open.space_mut(area).raiders -= 1;
                self.open.space_mut(next).raiders += 1;
                self.log(format!("A Raider moves from area {area} to area {next}."));
            }
            (_, None) => self.attack_galactica(Piece::Raider, area, hits::GALACTICA_BY_RAIDER),
        }
    }

    fn attack_viper(&mut self, area: Area, pilot: Option<Seat>) {
        let roll = self.d8("cylons");
        let target =
            pilot.map_or_else(|| "an unpiloted Viper".to_owned(), |pilot| format!("{}’s Viper", self.name(pilot)));
        let result = if roll >= hits::VIPER_DAMAGED {
            self.lose_viper(area, pilot, roll >= hits::VIPER_DESTROYED)
        } else {
            "a miss".to_owned()
        };
        self.log(format!("A Raider attacks {target} in area {area}, and rolls {roll}: {result}."));
    }

    fn attack_galactica(&mut self, attacker: Piece, area: Area, needed: u8) {
        let roll = self.d8("cylons");
        self.log(format!(
            "A {attacker} in area {area} attacks Galactica, and rolls {roll}: a {}.",
            if roll >= needed { "hit" } else { "miss" }
        ));
        if roll >= needed {
            self.damage_galactica();
        }
    }

    fn move_heavy_raider(&mut self, area: Area) {
        if self.open.space(area).heavy_raiders == 0 {
            return;
        }
        if !is_launch_area(self.company, area) {
            let next = towards(area, AREAS.filter(|each| is_launch_area(self.company, *each))).unwrap_or(area);
            self.open.space_mut(area).heavy_raiders -= 1;
            self.open.space_mut(next).heavy_raiders += 1;
            self.log(format!("A Heavy Raider moves from area {area} to area {next}."));
        } else if self.open.centurions.len() < CENTURIONS {
            self.open.space_mut(area).heavy_raiders -= 1;
            self.open.centurions.push(0);
            self.announce(
                Topic::War,
                format!("A Heavy Raider docks from area {area}, and a Centurion boards Galactica."),
            );
        } else {
            self.log(format!("A Heavy Raider waits in area {area}, as every Centurion is aboard."));
        }
    }

    fn use_basestar(&mut self, kind: Activation, area: Area, damage: &[Damage]) {
        let disabled = if kind == Activation::Basestars { Damage::Weapons } else { Damage::Hangar };
        if self.open.ending.is_some() {
            return;
        }
        if damage.contains(&disabled) {
            return self.log(format!("The Basestar in area {area} does nothing, because of its {disabled} damage."));
        }
        let launched = match kind {
            Activation::Basestars => return self.attack_galactica(Piece::Basestar, area, hits::GALACTICA_BY_BASESTAR),
            Activation::Heavy => {
                let ships = HEAVY_RAIDERS.saturating_sub(self.open.in_space(|space| space.heavy_raiders)).min(1);
                self.open.space_mut(area).heavy_raiders += ships;
                count(ships, "Heavy Raider")
            }
            Activation::Launch | Activation::Raiders => {
                let ships = RAIDERS.saturating_sub(self.open.in_space(|space| space.raiders)).min(RAIDERS_IN_A_LAUNCH);
                self.open.space_mut(area).raiders += ships;
                count(ships, "Raider")
            }
        };
        self.log(format!("The Basestar in area {area} launches {launched}."));
    }
}

/// The Cylon Fleet's action, or a card's effect.
pub(super) fn activate(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (kind, action) = (Activation::read(parsed.words.text())?, view.action(parsed)?);
    view.stands_at(&action, CYLON_FLEET, "BSG-4.3")?;
    let player = view.open.player(action.seat);
    if player.is_sympathizer && action.warrant.is_empty() {
        refuse!("BSG-3.6", "The Sympathizer cannot use the Cylon Fleet.");
    }
    effect(move |referee| {
        referee.act(&action, &format!("calls on the Cylon ships to {}", kind.in_words()));
        referee.open.first([Task::Activate(kind)]);
    })
}

impl Activation {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Raiders => "activate Raiders",
            Self::Launch => "launch Raiders",
            Self::Heavy => "activate Heavy Raiders",
            Self::Basestars => "activate Basestars",
        }
    }
}

/// Areas that are left out follow, lowest first.
pub(super) fn areas(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.me()?;
    let Some(&Task::OrderAreas(kind)) = view.open.task().filter(|_| view.open.current == me) else {
        return view.not_now("BSG-6.1", "You have no areas to put in order.");
    };
    let (mut left, mut order) =
        (view.open.activated(kind).into_iter().map(|(area, _)| area).collect::<Vec<_>>(), Vec::new());
    for item in items(parsed.words) {
        let area = area(item)?;
        let Some(at) = left.iter().position(|each| *each == area) else {
            refuse!("BSG-6.1", "Area {area} has no ships left to activate. Those that do: {}.", list(&left, "and"));
        };
        order.push(left.remove(at));
    }
    order.extend(left);
    effect(move |referee| {
        referee.log_of(me, format!("takes the areas in the order {}", list(&order, "and")));
        referee.open.then(referee.open.actions_of(kind, &order));
    })
}

pub(super) fn target(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.me()?;
    let Some(&Task::Target(area)) = view.open.task().filter(|_| view.open.current == me) else {
        return view.not_now("BSG-R10", "You have no target to choose.");
    };
    let pilot = view.company.seat_named(parsed.words)?;
    if !view.open.pilots_in(area).contains(&pilot) {
        refuse!("BSG-R10", "{} is not flying in area {area}.", view.company.name(pilot));
    }
    effect(move |referee| {
        referee.open.then([]);
        referee.attack_viper(area, Some(pilot));
    })
}
