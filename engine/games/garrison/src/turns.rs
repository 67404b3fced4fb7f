//! Seeding, and whose turn it is.

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        notice::Topic,
        prose::list,
        refusal::{Refusal, refuse},
    },
    tabletop::{
        Wait,
        cards::{all_of, find, take},
        parsed::{ParsedOrder, split},
    },
};

use super::{
    Judged, Referee, View,
    affiliation::{Affiliation, Role},
    cards::Type,
    state::{Open, Phase, SideId},
};
use crate::{decks::DeckView, effect, piles::PileView, seating::SeatingView};

vocabulary!(Direction, "a direction" {
    Clockwise = "clockwise" | "left", CounterClockwise = "counter-clockwise" | "anticlockwise" | "right",
});

pub(super) fn waits(open: &Open) -> Vec<Wait> {
    let on = |at: SideId, what: &str| Wait::on(open.sides[at].holder, format!("{what} as {}", open.sides[at].name()));
    match open.phase {
        _ if open.winners.is_some() => Vec::new(),
        Phase::Claiming => {
            let fewest = open.everyone().map(|person| open.seats_held(person)).min();
            open.everyone()
                .filter(|person| Some(open.seats_held(*person)) == fewest)
                .map(|person| Wait::on(person, "claim a seat"))
                .collect()
        }
        Phase::Decks => {
            (0..open.sides.len()).filter(|at| !open.sides[*at].has_deck).map(|at| on(at, "bring a deck")).collect()
        }
        Phase::Direction => vec![on(0, "choose the direction of play")],
        Phase::Seeding => open.active.iter().take(1).map(|at| on(*at, "seed")).collect(),
        Phase::Play => {
            let turn = |at: &SideId| match open.attempt_of(*at) {
                Some(attempt) if attempt.dilemma.is_none() && attempt.owed > 0 => {
                    on(open.dealer_for(*at), "reveal a dilemma")
                }
                Some(attempt) if attempt.dilemma.is_some() => on(*at, "resolve the dilemma"),
                _ => on(*at, "take the turn"),
            };
            open.accusations
                .iter()
                .map(|(victim, _)| on(*victim, "confirm or deny the elimination"))
                .chain(open.active.iter().map(turn))
                .collect()
        }
    }
}

impl Referee<'_> {
    /// Takes one step that needs nobody, and returns whether there was one.
    pub(super) fn advance(&mut self) -> bool {
        let open = &*self.open;
        match open.phase {
            _ if open.winners.is_some() || !open.resolving.is_empty() => return false,
            Phase::Claiming => return self.close_claims(),
            Phase::Decks if open.is_skirmish && open.sides.iter().all(|side| side.has_deck) => {
                (0..open.sides.len()).for_each(|side| self.scatter_seeds(side));
                self.begin_play();
            }
            Phase::Decks if open.sides.iter().all(|side| side.has_deck) => match self.company.is("paired", "on") {
                true => self.open.phase = Phase::Direction,
                false => self.begin_seeding(),
            },
            Phase::Seeding if open.active.is_empty() => self.begin_play(),
            Phase::Play => return self.advance_play(),
            _ => return false,
        }
        true
    }

    fn advance_play(&mut self) -> bool {
        let open = &*self.open;
        let (is_alone, is_all_done) = (open.has_no_rivals(), open.completed() == open.missions.len());
        let is_last = (is_alone && (is_all_done || open.is_timed() || self.company.is("end", "last_standing")))
            || (is_all_done && open.is_skirmish);
        if let Some(gone) =
            open.sides.iter().position(|side| !side.is_eliminated && self.company.gone.contains(&side.holder))
        {
            self.knock_out(gone, None);
        } else if is_last || open.standing().is_empty() {
            self.finish();
        } else if open.active.is_empty() {
            self.next_turn(1);
        } else {
            self.count_dilemmas();
            return false;
        }
        true
    }

    fn begin_seeding(&mut self) {
        let step = if self.open.is_clockwise { 7 } else { 1 };
        let order = (0..Affiliation::ALL.len()).map(|seats| Affiliation::Federation.after(seats * step));
        self.open.active = order.flat_map(|affiliation| self.open.sides_of(affiliation)).collect();
        self.open.phase = Phase::Seeding;
    }

    fn begin_play(&mut self) {
        (self.open.phase, self.open.list) = (Phase::Play, Default::default());
        for at in 0..self.open.sides.len() {
            if self.open.sides[at].is_worked {
                self.fit_out(at);
            }
            self.draw_cards(at, self.company.number("opening_hand"));
        }
        self.announce(Topic::Campaign, "Seeding is over, and every seat draws its opening hand.");
        self.next_turn(0);
    }

    fn first_standing(&self, affiliation: Affiliation, after: Option<SideId>) -> Option<SideId> {
        self.open.sides_of(affiliation).find(|at| Some(*at) > after && !self.open.sides[*at].is_eliminated)
    }

    fn next_turn(&mut self, skip: usize) {
        let (step, is_paired) = (if self.open.is_clockwise { 7 } else { 1 }, self.company.is("paired", "on"));
        for seats in skip..=Affiliation::ALL.len() {
            let leader = Affiliation::Federation.after(self.open.position + seats * step);
            let pair = [leader].into_iter().chain(is_paired.then(|| leader.facing()));
            let mut active: Vec<SideId> =
                pair.filter_map(|affiliation| self.first_standing(affiliation, None)).collect();
            if !active.is_empty() {
                active.sort_unstable();
                if self.is_time_up(active[0]) {
                    return self.finish();
                }
                self.open.turn += 1;
                self.log(format!(
                    "Turn {}: {}.",
                    self.open.turn,
                    list(active.iter().map(|at| self.open.sides[*at].name()), "and")
                ));
                (self.open.position, self.open.active) = (leader as usize, active.clone());
                active.into_iter().for_each(|side| self.begin_turn(side));
                return;
            }
        }
    }

    /// A Militia hands on to its Bureaucracy (GG-R8).
    pub(super) fn leave_turn(&mut self, side: SideId) {
        self.break_off(side);
        if let Some(at) = self.open.active.iter().position(|each| *each == side) {
            let next = self.first_standing(self.open.sides[side].affiliation, Some(side));
            self.open.active.splice(at..=at, next);
            next.into_iter().for_each(|side| self.begin_turn(side));
        }
    }
}

#[easy_ext::ext(TurnView)]
pub(crate) impl View {
    fn in_turn(&self, parsed: &ParsedOrder<'_>, suits: impl Fn(SideId) -> bool) -> Result<SideId, Refusal> {
        let is_active = |at: SideId| self.open.phase == Phase::Play && self.open.active.contains(&at);
        let best = self.my_sides().find(|at| is_active(*at) && suits(*at));
        let side = self.side(parsed, |at| best.map_or_else(|| is_active(at), |best| best == at))?;
        let rule = if self.company.is("paired", "on") { "GG-8.2" } else { "GG-1.3" };
        if is_active(side) {
            Ok(side)
        } else {
            self.not_now(rule, &format!("It is not {}’s turn.", self.open.sides[side].name()))
        }
    }

    fn seeder(&self, parsed: &ParsedOrder<'_>) -> Result<SideId, Refusal> {
        let is_next = |at: SideId| self.open.phase == Phase::Seeding && self.open.active.first() == Some(&at);
        let side = self.side(parsed, is_next)?;
        if is_next(side) {
            Ok(side)
        } else {
            self.not_now("GG-1.3", &format!("It is not {}’s turn to seed.", self.open.sides[side].name()))
        }
    }

    /// A mission's place on the spaceline, by its id, name or number.
    fn mission(&self, phrase: galaxy_engine::kit::phrase::Phrase<'_>) -> Result<usize, Refusal> {
        let missions = &self.open.missions;
        let by_number = || phrase.text().parse::<usize>().ok()?.checked_sub(1).filter(|at| *at < missions.len());
        match find(phrase, missions.iter(), "on the spaceline") {
            Ok(mission) => Ok(missions.iter().position(|each| each.id == mission.id).unwrap_or(0)),
            Err(refusal) => by_number().ok_or(refusal),
        }
    }
}

pub(super) fn direction(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let direction = Direction::read(parsed.words.text())?;
    if !view.company.is("paired", "on") {
        refuse!("GG-R16", "The direction is chosen only in paired play. Otherwise the turn travels counter-clockwise.");
    }
    if view.open.phase != Phase::Direction || !view.is_awaited() {
        return view.not_now("GG-8.1", "The Federation chooses the direction, once, before seeding.");
    }
    effect(move |referee| {
        referee.open.is_clockwise = direction == Direction::Clockwise;
        referee.log_side(0, format!("has the turn travel {direction}"));
        referee.begin_seeding();
    })
}

pub(super) fn seed(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let side = view.seeder(parsed)?;
    let (name, mission) = split(parsed.words, &["under"]);
    let own = view.own(side)?;
    let card = match find(name, all_of(&own.list, &own.unseeded), "among your cards to seed") {
        Err(_) if find(name, own.list.iter().filter(|card| card.kind == Some(Type::Dilemma)), "").is_ok() => {
            refuse!("GG-4.2", "Dilemmas never go under missions. Yours are already in their three piles.")
        }
        found => found?.clone(),
    };
    view.unbanned(&card)?;
    if card.kind == Some(Type::Dilemma) {
        refuse!("GG-4.2", "Dilemmas are not seeded, and never go under missions.");
    }
    view.may_sign(side, &card)?;
    let mission = mission.map(|mission| view.mission(mission)).transpose()?;
    effect(move |referee| {
        take(&mut referee.secret.sides[side].unseeded, &card.id);
        let Some(mission) = mission else {
            return referee.minding_treaties(|referee| {
                referee.show(side, &card);
                referee.open.sides[side].in_play.push(card.id.clone());
                referee.log_side(side, format!("seeds {} face up", card.name));
            });
        };
        let place = referee.open.missions[mission].name.clone();
        referee.tell(referee.open.sides[side].holder, format!("You seed {} under {place}.", card.name));
        referee.secret.sides[side].seeded.push((mission, card.id));
        referee.open.progress[mission].seeded.push(side);
        referee.log_side(side, format!("seeds a card under {place}"));
    })
}

pub(super) fn outpost(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (at, mission) = (view.seeder(parsed)?, view.mission(parsed.words.without(&["at"]))?);
    let (side, missions) = (&view.open.sides[at], &view.open.missions);
    if side.role != Role::Militia || side.start.is_some() {
        refuse!("GG-3.4", "That places a Militia’s one starting Outpost. Any other is a card, to seed or play.");
    }
    if !missions[mission].is_in_sector_of(side.affiliation)
        && missions.iter().any(|each| each.is_in_sector_of(side.affiliation))
    {
        refuse!("GG-3.4", "The Militia starts within the {} sector.", side.affiliation);
    }
    let place = format!("an Outpost at {}", missions[mission].name);
    effect(move |referee| {
        referee.log_side(at, format!("starts from {place}"));
        (referee.open.sides[at].start, referee.open.sides[at].home) = (Some(place), Some(mission));
    })
}

pub(super) fn finish_seeding(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["seeding"])?;
    let side = view.seeder(parsed)?;
    if view.open.sides[side].role == Role::Militia && view.open.sides[side].start.is_none() {
        refuse!(
            "GG-3.4",
            "A Militia starts at an Outpost in its own sector. First order “outpost at” a mission there."
        );
    }
    effect(move |referee| {
        referee.open.active.remove(0);
        referee.log_side(side, "has finished seeding");
    })
}

pub(super) fn end(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["turn"])?;
    let side = view.in_turn(parsed, |at| view.open.attempt_of(at).is_none())?;
    if view.open.attempt_of(side).is_some() {
        refuse!("GG-4.4", "Your attempt is still open. Complete it, or order “stop”.");
    }
    effect(move |referee| {
        referee.log_side(side, "ends its turn");
        referee.leave_turn(side);
    })
}
