use std::sync::Arc;

use galaxy_engine::{
    game::{self, Directive, Failure, Outcome, Publication, SeatStatus, Status},
    kit::{
        Moment,
        dice::{D6, Dice},
        news::Place,
        seat::Seat,
    },
};

use super::report::Stored;
use crate::{
    Detail, Event, Referee, View,
    model::{Progress, State},
    news, referee,
};

impl Event {
    /// What it tells people, if anything.
    fn publication(&self) -> Option<serde_json::Result<Publication>> {
        match self {
            Self::Told(notice) => Some(Ok(Publication::Notice(notice.convert(Detail::to_json)))),
            Self::Reported(report) => Some(serde_json::to_string(&Stored::Report(report)).map(Publication::Report)),
            _ => None,
        }
    }
}

impl State {
    pub fn view_of(&self, seat: Seat) -> Option<View> {
        self.empires.get(seat.index()).map(|empire| View::of(self, empire))
    }
}

impl game::State for State {
    fn play(&mut self, seat: Seat, line: &str, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure> {
        let mut referee = Referee::new(self, dice, now);
        referee.play(seat, line)?;
        Ok(Outcome::of(&referee.into_events(), Event::publication)?)
    }

    fn obey(&mut self, directive: &Directive, dice: &mut Dice, now: Moment) -> Result<Outcome, Failure> {
        let mut referee = Referee::new(self, dice, now);
        referee.obey(directive)?;
        Ok(Outcome::of(&referee.into_events(), Event::publication)?)
    }

    fn replay(&mut self, events: &str) -> serde_json::Result<Vec<Publication>> {
        let events: Vec<Event> = serde_json::from_str(events)?;
        events.iter().for_each(|event| self.apply(event));
        events.iter().filter_map(Event::publication).collect()
    }

    fn audit(&mut self, events: &str, dice: &mut Dice) -> Result<u64, String> {
        let events: Vec<Event> = serde_json::from_str(events).map_err(|error| format!("it cannot be read: {error}"))?;
        for event in &events {
            let rolled = match *event {
                Event::Rolled { seat, purpose, value, scripted } => {
                    let luck = self.luck.get(seat.index()).ok_or("it rolls for an empire that is not in the game.")?;
                    Some((referee::next_roll(luck, seat, purpose), D6, value, scripted))
                }
                Event::Drew { sides, value, scripted, .. } => Some((referee::next_draw(self), sides, value, scripted)),
                _ => None,
            };
            if let Some(((stream, index), sides, value, scripted)) = rolled {
                let roll = dice.roll(&stream, index, sides);
                if (roll.value, roll.scripted) != (value, scripted) {
                    return Err(format!("it records a roll of {value}, and the seed gives {}.", roll.value));
                }
            }
            self.apply(event);
        }
        self.fault().map_or(Ok(0), |fault| Err(format!("its events do not add up: {fault}")))
    }

    fn snapshot(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }

    fn restore(&mut self, snapshot: &str) -> serde_json::Result<()> {
        *self = serde_json::from_str(snapshot)?;
        Ok(())
    }

    fn copy(&self) -> Box<dyn game::State> {
        Box::new(self.clone())
    }

    fn view(&self, seat: Seat) -> Option<Arc<dyn game::View>> {
        Some(Arc::new(self.view_of(seat)?))
    }

    fn status(&self) -> Status {
        let is_live = self.winners.is_none() && !self.calendar.paused;
        let seats = self.empires.iter().map(|empire| {
            let must_answer = self.attacks_on(empire.seat).next().is_some();
            SeatStatus {
                name: empire.name.clone(),
                out: empire.out,
                must_answer,
                question: must_answer.then(|| game::View::question(&View::of(self, empire))).flatten(),
                has_turn_to_take: is_live
                    && !empire.out
                    && empire.today.progress != Progress::Ended
                    && !empire.has_lost(self.calendar.day),
                has_played: empire.today.progress != Progress::NotOpened,
                has_held_turn: empire.held.is_some(),
                missed_turns: if is_live { empire.owed.len() } else { 0 },
                offers_to_answer: self.offers.iter().filter(|offer| is_live && offer.to.seat == empire.seat).count(),
            }
        });
        // An attack that waits in a queue cannot be settled before the one under way.
        let under_way = self.attacks.iter().filter(|attack| is_live && attack.defender.is_some());
        Status {
            date: (!self.empires.is_empty()).then_some(self.calendar.date),
            paused: self.calendar.paused,
            is_report_due: self.calendar.report_due,
            winners: self.winners.clone(),
            next_deadline: under_way.map(|attack| attack.deadline).min(),
            clocks: Vec::new(),
            votes: self.in_play().filter_map(|empire| Some((empire.seat, empire.vote.clone()?))).collect(),
            seats: seats.collect(),
            phase: None,
        }
    }

    fn atlas(&self) -> Vec<Place> {
        news::atlas(self)
    }

    fn is_cut_off(&self, place: &Place) -> bool {
        news::is_cut_off(self, place)
    }
}
