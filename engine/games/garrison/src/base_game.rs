//! Our own small base game, by which the referee works a deck that has values for it: the start, a turn's allowances,
//! a crew's abilities, and the end.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        notice::Topic,
        prose::count,
        refusal::{Refusal, refuse},
    },
    tabletop::{
        cards::{Id, by_id, take},
        effects::{Condition, Resolution},
        parsed::{self, ParsedOrder},
    },
};

use super::{
    Judged, Referee, View,
    cards::{Card, Skill, Type},
    effects::{LANGUAGE, POINTS},
    fleet::Ship,
    state::{Open, SideId},
};
use crate::{effect, piles::PileView};

pub const PLAYS_IN_A_TURN: u32 = 2;
const DRAWN_IN_A_TURN: u32 = 2;
const FIRST_CREW: usize = 3;
const ALLYS_SHARE: i32 = 5;

/// What some ships' crews can do together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Team {
    pub personnel: u32,
    pub cunning: u32,
    pub best_cunning: u32,
    /// In the order of `Skill`.
    pub skills: [u32; 6],
}

impl Team {
    pub(super) fn fact(&self, fact: &str) -> i64 {
        i64::from(match fact {
            "crew" => self.personnel,
            "cunning" => self.cunning,
            "best cunning" => self.best_cunning,
            skill => Skill::find(skill).map_or(0, |skill| self.skills[skill as usize]),
        })
    }

    pub fn meets(&self, needs: &str) -> bool {
        Condition::read(needs, &LANGUAGE).is_ok_and(|needs| needs.holds(&LANGUAGE, |fact| self.fact(fact)))
    }
}

impl Open {
    pub fn are_allied(&self, a: SideId, b: SideId) -> bool {
        let [a, b] = [a, b].map(|side| self.sides[side].affiliation);
        a != b && self.stands(a) && self.stands(b) && self.signatory(a, b).is_some() && self.signatory(b, a).is_some()
    }

    /// Equipment needs someone to use it.
    pub fn team<'a>(&'a self, side: SideId, ships: impl IntoIterator<Item = &'a Ship>) -> Team {
        let (side, mut team) = (&self.sides[side], Team::default());
        for card in
            ships.into_iter().filter(|ship| side.personnel_on(ship) > 0).flat_map(|ship| side.cards_aboard(ship))
        {
            let cunning = card.base_cunning.unwrap_or(0);
            team.personnel += u32::from(card.kind == Some(Type::Personnel));
            (team.cunning, team.best_cunning) = (team.cunning + cunning, team.best_cunning.max(cunning));
            card.base_skills.iter().for_each(|skill| team.skills[*skill as usize] += 1);
        }
        team
    }

    /// The ships that are attempting a mission, or else those there that could. Allies there lend their skills.
    pub fn team_at(&self, side: SideId, mission: usize) -> Team {
        let attempt = self.attempt_of(side).filter(|attempt| attempt.mission == mission);
        let is_in =
            |ship: &&Ship| attempt.map_or(ship.at == mission && !ship.has_acted, |it| it.ships.contains(&ship.number));
        let mut team = self.team(side, self.sides[side].fleet.iter().filter(is_in));
        for ally in (0..self.sides.len())
            .filter(|other| self.sides[*other].fleet.iter().any(|it| it.at == mission) && self.are_allied(side, *other))
        {
            let lent = self.team(ally, self.sides[ally].fleet.iter().filter(|ship| ship.at == mission));
            team.skills.iter_mut().zip(lent.skills).for_each(|(own, lent)| *own += lent);
        }
        Team { cunning: team.cunning + self.sides[side].inspiration, ..team }
    }

    /// Refuses a seat under the base game whose crew there is not up to a mission.
    pub(super) fn can_do(&self, side: SideId, at: usize) -> Result<(), Refusal> {
        if !self.sides[side].is_worked {
            return Ok(());
        }
        let (mission, team) = (&self.missions[at], self.team_at(side, at));
        if team.personnel == 0 {
            refuse!(
                "GG-9.5",
                "That takes a ship at {}, with a crew, that has not had its task this turn.",
                mission.name
            );
        }
        if !team.meets(&mission.base_needs) {
            let needs = LANGUAGE.condition_in_words(&mission.base_needs).unwrap_or_default();
            refuse!("GG-9.5", "Your crew is not up to {}. It needs this: {needs}", mission.name);
        }
        Ok(())
    }

    /// What a mission of variable worth scores for this seat, if its file says.
    pub(super) fn worked_points(&self, side: SideId, at: usize) -> Option<u32> {
        let team = self.team_at(side, at);
        let steps = POINTS.applying(&self.missions[at].on_score, |fact| team.fact(fact));
        let points = steps.iter().flatten().filter_map(|order| order.split(' ').nth(1)?.parse().ok()).max();
        points.filter(|_| self.sides[side].is_worked)
    }

    /// Whether the game ends after so many rounds.
    pub fn is_timed(&self) -> bool {
        self.is_skirmish || self.sides.iter().all(|side| side.is_worked || side.is_eliminated)
    }

    pub(super) fn resolution(&self, side: SideId, card: &Card, effect: &str) -> Option<Resolution> {
        let seat = &self.sides[side];
        let card = (seat.is_worked && !effect.is_empty()).then(|| Resolution::new(seat.holder, &card.name, effect));
        card.map(|card| card.for_side(seat.name().to_lowercase()))
    }

    pub(super) fn resolve(&mut self, side: SideId, card: &Card, effect: &str) {
        self.resolving.extend(self.resolution(side, card, effect));
    }

    /// All of a turn's start but its draw.
    pub(super) fn refit(&mut self, side: SideId) {
        let docks = (0..self.sides.len()).filter(|other| *other == side || self.are_allied(side, *other));
        let (docks, home): (Vec<usize>, _) = (docks.map(|other| self.home(other)).collect(), self.home(side));
        let seat = &mut self.sides[side];
        (seat.plays, seat.inspiration) = (0, 0);
        if seat.is_worked && seat.fleet.is_empty() {
            seat.commission(None, home);
        }
        for ship in &mut seat.fleet {
            ship.range_left = if std::mem::take(&mut ship.is_held) { 0 } else { ship.range };
            (ship.has_acted, ship.is_damaged) = (false, ship.is_damaged && !docks.contains(&ship.at));
        }
    }
}

impl Referee<'_> {
    /// A seat's first ship and crew come out of its deck, and its Treaties go to its Tent, to be at hand.
    pub(super) fn fit_out(&mut self, at: SideId) {
        let (list, home) = (self.secret.sides[at].list.clone(), self.open.home(at));
        let first = |kind, most| {
            list.iter().filter(move |card| card.kind == Some(kind) && card.universal == Some(true)).take(most)
        };
        let mut taken = Vec::new();
        for card in first(Type::Ship, 1).chain(first(Type::Personnel, FIRST_CREW)) {
            if let Some(id) = take(&mut self.secret.sides[at].deck, &card.id) {
                self.show(at, card);
                self.open.sides[at].in_play.push(id);
                taken.push(card);
            }
        }
        let (side, own) = (&mut self.open.sides[at], &mut self.secret.sides[at]);
        let number = side.commission(taken.iter().copied().find(|card| card.kind == Some(Type::Ship)), home);
        side.change_ship(number, |ship| {
            ship.aboard.extend(taken.iter().filter(|card| card.travels()).map(|card| card.id.clone()))
        });
        own.tent.extend(own.deck.extract_if(.., |id| by_id(&list, id).is_some_and(|card| !card.treaty.is_empty())));
        side.home = Some(home);
    }

    /// In the short game the referee hides each seat's seed cards.
    pub(super) fn scatter_seeds(&mut self, side: SideId) {
        let places = self.shuffled(&format!("seeds of side {side}"), 0..self.open.missions.len());
        let own = &mut self.secret.sides[side];
        for mission in places.into_iter().take(own.unseeded.len()) {
            own.seeded.extend(own.unseeded.pop().map(|card| (mission, card)));
            self.open.progress[mission].seeded.push(side);
        }
    }

    pub(super) fn begin_turn(&mut self, side: SideId) {
        self.open.sides[side].turns += 1;
        self.open.refit(side);
        if self.open.sides[side].is_worked {
            let drawn = count(self.draw_cards(side, DRAWN_IN_A_TURN), "card");
            self.log_side(side, format!("draws {drawn}"));
        }
    }

    /// Between rounds: the last has been played or, in the short game, someone has the points to win.
    pub(super) fn is_time_up(&self, next: SideId) -> bool {
        let (open, turns) = (&*self.open, self.open.sides[next].turns);
        let target = i64::from(self.company.number("skirmish_points"));
        open.is_timed()
            && open.sides.iter().all(|side| side.is_eliminated || side.turns <= turns)
            && (turns >= self.company.number("rounds")
                || (open.is_skirmish && (0..open.sides.len()).any(|at| open.total(at) >= target)))
    }

    /// Cards under the mission and in play do their part, and allies get their share.
    pub(super) fn reward(&mut self, side: SideId, mission: usize) {
        if !self.open.sides[side].is_worked {
            return;
        }
        self.open.sides[side].last_mission = Some(mission);
        for owner in 0..self.open.sides.len() {
            if self.open.are_allied(side, owner) {
                self.award(owner, ALLYS_SHARE, format!("Its ally completed {}", self.open.missions[mission].name));
                self.log_side(owner, format!("scores {ALLYS_SHARE} as its ally"));
            }
            let own = &mut self.secret.sides[owner];
            let is_found = |(at, id): &mut (usize, Id)| {
                *at == mission && by_id(&own.list, id).is_some_and(|it| !it.on_play.is_empty())
            };
            let found: Vec<(usize, Id)> = own.seeded.extract_if(.., is_found).collect();
            for card in found.iter().filter_map(|(_, id)| by_id(&own.list, id).cloned()).collect::<Vec<_>>() {
                let marks = &mut self.open.progress[mission].seeded;
                marks.iter().position(|each| *each == owner).map(|mark| marks.remove(mark));
                self.route(owner, &card);
                self.announce(Topic::War, format!("{} uncovers {}.", self.open.sides[side].name(), card.name));
                self.open.resolve(side, &card, &card.on_play);
            }
        }
        let in_play: Vec<Card> = self.open.sides[side].cards_in_play().cloned().collect();
        in_play.iter().for_each(|card| self.open.resolve(side, card, &card.on_complete));
    }
}

pub(super) fn inspire(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (side, by, warrant) =
        (view.at_any_time(parsed, |_| true)?, parsed::number(parsed.words)?, parsed.needed_warrant("GG-9.7")?);
    effect(move |referee| {
        referee.open.sides[side].inspiration += by;
        referee.log_side(side, format!("adds {by} to its crews’ Cunning this turn{warrant}"));
    })
}
