//! One game between bots, through the same door as a player's orders.

use galaxy_engine::{
    game::Directive,
    kit::{
        HOUR, Moment,
        chance::Chance,
        dice::{Dice, Seed},
        fields::Form,
        notice::Audience,
        refusal::Refusal,
        seat::Seat,
    },
};
use jiff::civil::date;

use crate::{
    Event, Referee,
    bots::Bot,
    findings::Findings,
    model::{Progress, State},
};

/// No turn needs a tenth of this many rounds of orders.
const MOST_ROUNDS: usize = 2000;

/// One accepted order or directive, for whoever checks the game as it goes.
pub struct Step<'a> {
    pub state: &'a State,
    /// None for a directive.
    pub order: Option<(Seat, &'a str)>,
    pub events: &'a [Event],
}

pub type Watcher<'a> = &'a mut dyn FnMut(Step<'_>) -> Result<(), String>;

pub struct BotGame {
    pub state: State,
    pub bots: Vec<Bot>,
    pub chance: Chance,
    pub orders: u64,
    findings: Vec<Findings>,
    dice: Dice,
    now: Moment,
}

impl BotGame {
    pub fn start(bots: Vec<Bot>, options: Form, mut chance: Chance, watch: Watcher<'_>) -> Result<Self, String> {
        let seed: Seed = std::array::from_fn(|_| chance.bits() as u8);
        let entry = |number: usize| {
            [("name", "Empire"), ("homeworld", "Home"), ("army", "Army"), ("fleet", "Fleet")]
                .map(|(key, word)| (key.to_owned(), format!("{word} {number}")))
                .into()
        };
        let entries = (1..=bots.len()).map(entry).collect();
        let mut game = Self {
            state: State::default(),
            findings: vec![Findings::default(); bots.len()],
            bots,
            chance,
            orders: 0,
            dice: Dice::seeded(seed),
            now: 0,
        };
        // A Saturday, so that the first week is a whole one.
        game.direct(&Directive::Start { date: date(2008, 12, 13), paused: false, options, entries }, watch)?
            .map_err(|refusal| refusal.message)?;
        Ok(game)
    }

    /// The outer error is the watcher's.
    fn at_table(
        &mut self,
        order: Option<(Seat, &str)>,
        act: impl FnOnce(&mut Referee<'_>) -> Result<(), Refusal>,
        watch: Watcher<'_>,
    ) -> Result<Result<(), Refusal>, String> {
        let mut table = Referee::new(&mut self.state, &mut self.dice, self.now);
        let result = act(&mut table);
        let events = table.into_events();
        for event in &events {
            if let Event::Told(notice) = event
                && let Audience::Only(seat) = notice.audience
            {
                self.findings[seat.index()].learn(&self.state.empire(seat).name, notice);
            }
        }
        if result.is_ok() {
            watch(Step { state: &self.state, order, events: &events })?;
        }
        Ok(result)
    }

    pub fn direct(&mut self, directive: &Directive, watch: Watcher<'_>) -> Result<Result<(), Refusal>, String> {
        self.at_table(None, |table| table.obey(directive), watch)
    }

    /// Fails if the order is refused.
    pub fn give(&mut self, seat: Seat, line: &str, watch: Watcher<'_>) -> Result<(), String> {
        self.orders += 1;
        let day = self.state.calendar.day;
        self.at_table(Some((seat, line)), |table| table.play(seat, line), watch)?
            .map_err(|refusal| format!("on day {day}, “{line}” was refused: {refusal}"))
    }

    /// Returns whether the bot gave any order.
    fn ask(&mut self, seat: Seat, takes_turn: bool, watch: Watcher<'_>) -> Result<bool, String> {
        let Some(view) = self.state.view_of(seat) else { return Ok(false) };
        let lines = self.bots[seat.index()].orders(view, &self.findings[seat.index()], takes_turn, &mut self.chance);
        lines.iter().try_for_each(|line| self.give(seat, line, watch))?;
        Ok(!lines.is_empty())
    }

    /// Attacks and offers are answered at once.
    pub fn play_turn(&mut self, seat: Seat, watch: Watcher<'_>) -> Result<(), String> {
        for _ in 0..MOST_ROUNDS {
            let state = &self.state;
            let attacked = state.attacks.iter().find_map(|attack| attack.defender);
            let offered = state
                .offers
                .iter()
                .map(|offer| offer.to.seat)
                .find(|seat| !state.calendar.paused && !self.bots[seat.index()].is_caretaker);
            let me = state.empire(seat);
            let has_turn = !me.out
                && !state.calendar.paused
                && me.today.progress != Progress::Ended
                && !me.has_lost(state.calendar.day);
            let Some(next) = attacked.or(offered).or(has_turn.then_some(seat)).filter(|_| state.winners.is_none())
            else {
                return Ok(());
            };
            if !self.ask(next, attacked.or(offered).is_none(), watch)? {
                break;
            }
        }
        Err(format!("on day {}, the game is stuck in the turn of seat {}", self.state.calendar.day, seat.0))
    }

    pub fn end_day(&mut self, pause_next: bool, watch: Watcher<'_>) -> Result<(), String> {
        self.now += 24 * HOUR;
        match self.state.winners {
            Some(_) => Ok(()),
            None => self
                .direct(&Directive::EndDay { lost: false, pause_next, held: Vec::new() }, watch)?
                .map_err(|refusal| refusal.message),
        }
    }

    /// Players take their turns in a fresh order each day, as people do.
    pub fn play_day(&mut self, watch: Watcher<'_>) -> Result<(), String> {
        let mut seats = self.state.seats_in_play();
        self.chance.shuffle(&mut seats);
        seats.into_iter().try_for_each(|seat| self.play_turn(seat, watch))?;
        self.end_day(false, watch)
    }
}
