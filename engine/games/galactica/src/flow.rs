//! Working through the agenda, and the dials.

use galaxy_engine::{
    kit::{lookup::Vocabulary, prose::count},
    tabletop::{ANYONE_SECONDS, Wait, parsed::signed},
};

use super::{
    Referee,
    state::{Open, Resource, Task},
};

const ADD: &str = "add to the skill check, or pass";

pub(super) fn waits(open: &Open) -> Vec<Wait> {
    let Some(task) = open.task().filter(|_| open.ending.is_none()) else { return Vec::new() };
    let (seat, what) = match task {
        Task::OpeningHands(seats) => return seats.iter().map(|seat| Wait::on(*seat, "draw an opening hand")).collect(),
        Task::DiscardTo(seat, most) => {
            return vec![Wait::on(*seat, format!("discard down to {}", count(most, "skill card")))];
        }
        Task::ContributeAtOnce(seats) => return seats.iter().map(|seat| Wait::on(*seat, ADD)).collect(),
        Task::Doubt(declarer) => {
            let others = open.seats().filter(|(seat, _)| Some(*seat) != *declarer);
            return others.map(|(seat, _)| Wait::on(seat, ANYONE_SECONDS)).collect();
        }
        Task::Pick(seat) => (*seat, "pick a character"),
        Task::Skills => (open.current, "draw skill cards"),
        Task::Act => (open.current, "move, act and end the turn"),
        Task::ReadCrisis => (open.current, "type the Crisis card’s values"),
        Task::Choose(seat) => (*seat, "make the Crisis card’s choice"),
        Task::StartCheck => (open.current, "start the skill check"),
        Task::Contribute(seat) => (*seat, ADD),
        Task::Effects(seat) => (*seat, "declare the card’s effects and continue"),
        Task::OrderAreas(_) => (open.current, "put the areas in order"),
        Task::Target(_) => (open.current, "choose the Raider’s target"),
        Task::ChooseDestination => (open.admiral.unwrap_or(open.current), "choose a Destination"),
        Task::GiveSympathizer(seat) => (*seat, "hand on the Sympathizer"),
        _ => return Vec::new(),
    };
    vec![Wait::on(seat, what)]
}

impl Referee<'_> {
    /// Whether a task that would need a player has nothing left to ask.
    fn is_moot(&self, task: &Task) -> bool {
        match task {
            Task::OpeningHands(seats) | Task::ContributeAtOnce(seats) => seats.is_empty(),
            Task::DiscardTo(seat, most) => self.secret.hands[seat.index()].skills.len() <= *most,
            Task::ChooseDestination => self.secret.offered.is_empty(),
            _ => false,
        }
    }

    pub(super) fn run_agenda(&mut self) {
        self.open.letter_civilians();
        while let Some(task) = self.open.task().filter(|_| self.open.ending.is_none()).cloned() {
            let is_resolving = matches!(&task, Task::Cards(cards) if !cards.is_empty());
            if is_resolving || (!waits(self.open).is_empty() && !self.is_moot(&task)) {
                return;
            }
            self.open.agenda.pop_front();
            match task {
                Task::DealLoyalty => self.deal_loyalty(),
                Task::BeginTurn => self.begin_turn(),
                Task::DrawCrisis => self.draw_crisis(),
                Task::OpenCrisis => self.open_crisis(),
                Task::ShowCheck => self.show_check(),
                Task::ResolveCrisis => self.resolve_crisis(),
                Task::ResolveLocation => self.resolve_location(),
                Task::CrisisIcons => self.follow_icons(),
                Task::Activate(kind) => self.activate(kind),
                Task::Ships(kind, area, left) => self.move_ships(kind, area, left),
                Task::PrepareJump => self.prepare_jump(1),
                Task::Jump => self.jump(),
                Task::Thresholds => self.pass_thresholds(),
                Task::ResetMarker => self.open.jump = 0,
                Task::Sympathizer(seat) => self.resolve_sympathizer(seat),
                Task::Defect(seat, takes_super_crisis) => self.defect(seat, takes_super_crisis),
                Task::EndTurn => self.end_turn(),
                Task::NextTurn => {
                    self.open.current = self.company.left_of(self.open.current);
                    self.open.first([Task::BeginTurn]);
                }
                _ => {}
            }
        }
    }

    fn begin_turn(&mut self) {
        (self.open.has_moved, self.open.has_acted, self.open.has_scouted) = (false, false, false);
        self.open.turn += 1;
        self.log(format!("Turn {} is {}’s.", self.open.turn, self.name(self.open.current)));
        let location = self.company.is_automatic().then_some(Task::ResolveLocation);
        self.open.first([Task::Skills].into_iter().chain(location).chain([Task::Act, Task::EndTurn]));
    }

    fn end_turn(&mut self) {
        if !self.is_exhausted(Task::EndTurn) {
            let limit = self.company.number("hand_limit") as usize;
            let discards =
                self.company.round_from(self.open.current).into_iter().map(|seat| Task::DiscardTo(seat, limit));
            self.open.first(discards.chain([Task::NextTurn]));
        }
    }

    /// Returns by how much it moved.
    pub(super) fn turn_dial(&mut self, resource: Resource, change: i32) -> i32 {
        let (before, top) = (self.open.dial(resource), self.company.number("dial_top"));
        let after = before.saturating_add_signed(change).min(top.max(before));
        self.open.dials[resource as usize] = after;
        after as i32 - before as i32
    }

    /// Returns the changes in words: "fuel −1, morale +1".
    pub(super) fn turn_dials(&mut self, changes: [i32; 4]) -> String {
        let changes = Resource::ALL.iter().zip(changes).filter(|(_, change)| *change != 0);
        let turned =
            changes.map(|(resource, change)| format!("{resource} {}", signed(self.turn_dial(*resource, change))));
        Some(turned.collect::<Vec<_>>().join(", "))
            .filter(|words| !words.is_empty())
            .unwrap_or_else(|| "no change to the dials".to_owned())
    }
}
