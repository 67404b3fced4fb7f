//! The base game's battles, and the fall of an outpost.

use galaxy_engine::{
    kit::{notice::Topic, refusal::refuse},
    tabletop::parsed::{ParsedOrder, split},
};

use super::{
    Judged, Referee, View,
    cards::Skill,
    fleet::Ship,
    state::{Open, SideId},
};
use crate::{effect, missions::MissionView};

pub const OUTPOST_HITS: u32 = 3;
pub(super) const OUTPOST_STRENGTH: u32 = 3;
const POINTS_FOR_A_HIT: i32 = 10;

impl Open {
    pub fn strength(&self, side: SideId, ship: &Ship) -> u32 {
        ship.weapons + self.team(side, [ship]).skills[Skill::Guard as usize]
    }
}

impl Referee<'_> {
    /// A damaged ship is destroyed, with all aboard. Returns what happened, in words.
    fn hit_ship(&mut self, side: SideId, number: u32) -> String {
        let Some(ship) = self.open.sides[side].ship(number).cloned() else { return String::new() };
        let whose = format!("{}’s {}", self.open.sides[side].name(), ship.label());
        if !ship.is_damaged {
            self.open.sides[side].change_ship(number, |ship| ship.is_damaged = true);
            return format!("{whose} is damaged");
        }
        self.open.sides[side].fleet.retain(|each| each.number != number);
        ship.aboard.iter().chain(&ship.card).for_each(|card| self.discard_from_play(side, card));
        format!("{whose} is destroyed with all aboard")
    }
}

pub(super) fn attack(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (target, own) = split(parsed.words, &["with"]);
    let (open, side) = (&view.open, view.free_to_set_out(parsed)?);
    let ((enemy, defender), ship) =
        (open.target_named(target)?, open.ship_named(side, own.unwrap_or(target.split_at(0).0))?);
    let (ours, theirs) = (&open.sides[side], &open.sides[enemy]);
    if !ours.is_worked || !theirs.is_worked {
        refuse!("GG-9.6", "The referee fights only between seats under the base game. Declare this battle.");
    }
    if theirs.is_eliminated
        || theirs.holder == ours.holder
        || theirs.affiliation == ours.affiliation
        || open.are_allied(side, enemy)
    {
        refuse!("GG-9.6", "You can attack only a rival: not an ally, your own affiliation or another seat of yours.");
    }
    if ship.has_acted
        || ours.personnel_on(ship) == 0
        || ship.at != defender.map_or_else(|| open.home(enemy), |it| it.at)
    {
        refuse!("GG-9.6", "That takes a ship at the same mission, with a crew, that has not had its task this turn.");
    }
    if defender.is_none() && theirs.fleet.iter().any(|guard| guard.at == ship.at && theirs.personnel_on(guard) > 0) {
        refuse!("GG-9.6", "An outpost cannot be attacked while a crewed ship of its own is there.");
    }
    let strengths = [open.strength(side, ship), defender.map_or(OUTPOST_STRENGTH, |it| open.strength(enemy, it))];
    let what = defender.map_or_else(|| "outpost".to_owned(), Ship::label);
    let opening = format!("{} attacks {}’s {what} with {}", ours.name(), theirs.name(), ship.label());
    let (number, defender) = (ship.number, defender.map(|ship| ship.number));
    effect(move |referee| {
        referee.open.sides[side].change_ship(number, |ship| ship.has_acted = true);
        let rolls = strengths.map(|_| u32::from(referee.luck.roll(&format!("battles of side {side}"), 6)));
        let [attack, defence] = [0, 1].map(|at| strengths[at] + rolls[at]);
        let result = match defender {
            _ if attack == defence => "Neither gives way".to_owned(),
            _ if attack < defence => referee.hit_ship(side, number),
            Some(defender) => referee.hit_ship(enemy, defender),
            None => {
                referee.open.sides[enemy].outpost_hits += 1;
                format!("The outpost has taken {} of {OUTPOST_HITS} hits", referee.open.sides[enemy].outpost_hits)
            }
        };
        let score = if attack > defence {
            format!(", for {} points", referee.award(side, POINTS_FOR_A_HIT, "A hit in battle".to_owned()))
        } else {
            String::new()
        };
        let sums = format!("{} + {} against {} + {}", strengths[0], rolls[0], strengths[1], rolls[1]);
        referee.announce(Topic::War, format!("{opening}: {sums}. {result}{score}."));
        if referee.open.sides[enemy].outpost_hits >= OUTPOST_HITS {
            referee.knock_out(enemy, Some(side));
        }
    })
}
