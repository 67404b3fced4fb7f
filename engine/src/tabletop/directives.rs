//! What the calendar, the host and a moderator do to a tabletop game.

use std::sync::Arc;

use jiff::civil::Weekday;
use serde::{Deserialize, Serialize};

use super::{
    Session, Tabletop,
    cards::in_file,
    game::{CLOCK, option_fields},
    parsed::signed,
    session::Occasion,
    shared_orders::with_parts,
};
use crate::{
    game::Directive,
    kit::{
        HOUR, Moment,
        fields::{self, Form},
        name::Name,
        notice::Topic,
        prose::{count, list},
        refusal::Refusal,
        seat::Seat,
    },
};

/// What a ruling really changed, which is what its reversal changes back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Correction {
    ruling: u32,
    seat: Seat,
    counter: String,
    change: i32,
}

impl<G: Tabletop> Session<G> {
    /// After a change that no player made, and that none may undo.
    fn go_on(&mut self, at: &mut Occasion<'_>) {
        self.forget_moves();
        self.settle(at);
    }

    fn end_day(&mut self, is_lost: bool, pause_next: bool, at: &mut Occasion<'_>) {
        self.is_report_due |= self.date.weekday() == Weekday::Friday;
        if self.is_report_due && !self.is_paused && !is_lost {
            self.report(at);
        }
        let was_paused = self.is_paused;
        (self.date, self.is_paused) = (self.date.tomorrow().unwrap_or(self.date), pause_next);
        if let Some(settings) = self.next_settings.take() {
            Arc::make_mut(&mut self.company).settings = settings;
            self.go_on(at);
        } else if was_paused && !pause_next {
            self.go_on(at);
        }
    }

    fn change_settings(&mut self, options: &Form) -> Result<(), Refusal> {
        let fields = option_fields::<G>();
        let mut settings = fields::clean(&fields, options)?;
        let is_fixed = |key: &str| key != CLOCK && !G::CHANGEABLE.contains(&key);
        // A game keeps to the rules that it began with, whatever settings have been added since.
        settings.retain(|key, _| !is_fixed(key) || self.company.settings.contains_key(key));
        let changed = fields
            .iter()
            .filter(|field| is_fixed(field.key) && settings.get(field.key) != self.company.settings.get(field.key));
        let changed: Vec<String> = changed.map(|field| format!("“{}”", field.label)).collect();
        if !changed.is_empty() {
            return Err(Refusal::unreadable(format!(
                "The game has started, so {} can no longer change.",
                list(changed, "and")
            )));
        }
        self.next_settings = Some(settings);
        Ok(())
    }

    /// With no ruling, it is the game master's.
    fn remedy(&mut self, ruling: Option<u32>, seat: Seat, terms: &Form, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        let amount = |key| i32::try_from(fields::number(terms, key)).unwrap_or_default();
        let (change, hours, name) = (amount("raise") - amount("lower"), amount("hours"), self.company.name(seat));
        let counter =
            G::COUNTERS.iter().skip(1).find(|(key, _)| terms.get("counter").is_some_and(|chosen| chosen == key));
        if counter.is_some() != (change != 0) {
            return Err(Refusal::unreadable("A correction needs both what to correct and by how much."));
        }
        if hours > 0 && self.clocks.iter().all(|clock| clock.wait.who != Some(seat)) {
            return Err(Refusal::unreadable(format!(
                "The game is not waiting for {name}, so there is no time to add."
            )));
        }
        counter.map(|(key, _)| G::check_correction(&self.open, seat, key)).transpose()?;
        let mut deeds = Vec::new();
        let told = at.events.len();
        if let Some(&(counter, label)) = counter {
            let change = G::correct(&mut self.referee(at), seat, counter, change);
            self.corrections.extend(ruling.map(|ruling| Correction {
                ruling,
                seat,
                counter: counter.to_owned(),
                change,
            }));
            deeds.push(format!("corrects “{label}” by {}", signed(change)));
        }
        if hours > 0 {
            let own = self.clocks.iter_mut().filter(|clock| clock.wait.who == Some(seat));
            own.for_each(|clock| clock.deadline += Moment::from(hours) * HOUR);
            deeds.push(format!("allows {} more", count(hours, "hour")));
        }
        if ruling.is_none() && deeds.is_empty() {
            return Err(Refusal::unreadable("Fill in what is given or taken."));
        }
        let by = if ruling.is_some() { format!("A ruling on {name}") } else { format!("For {name}, the game master") };
        self.referee(at).announce(Topic::Campaign, format!("{by} {}.", list(deeds, "and")));
        // A preview shows the first announcement.
        at.events[told..].rotate_right(1);
        Ok(())
    }

    fn reverse(&mut self, ruling: u32, at: &mut Occasion<'_>) {
        for undone in self.corrections.extract_if(.., |each| each.ruling == ruling).collect::<Vec<_>>() {
            let label = G::COUNTERS.iter().find(|(key, _)| *key == undone.counter).map_or("", |(_, label)| label);
            let mut referee = self.referee(at);
            let change = G::correct(&mut referee, undone.seat, &undone.counter, -undone.change);
            let news = format!(
                "The ruling on {} is reversed: “{label}” changes by {}.",
                referee.name(undone.seat),
                signed(change)
            );
            referee.announce(Topic::Campaign, news);
        }
    }

    fn rename(&mut self, seat: Seat, from: &str, to: &Name, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        let old = self.company.name(seat);
        if crate::kit::name::caseless(from) != crate::kit::name::caseless(&old) {
            return Err(Refusal::unknown(format!("Only the player’s own name, {old}, can be corrected.")));
        }
        Arc::make_mut(&mut self.company).names[seat.index()] = to.clone();
        self.referee(at).announce(Topic::Campaign, format!("The host corrects the name {old} to {to}."));
        Ok(())
    }

    fn present(&self, seat: Seat) -> Result<Seat, Refusal> {
        let is_present = seat.index() < self.company.names.len() && !self.company.gone.contains(&seat);
        is_present.then_some(seat).ok_or_else(|| Refusal::unknown("That player is not in the game."))
    }

    fn order_of_a_playing_host(&mut self, seat: Seat, line: &str, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        if with_parts(line, |parsed| G::PARTIAL.iter().any(|verb| parsed.verb.after(verb).is_some())) != Some(true) {
            return self.play(None, line, at);
        }
        self.view(None).judge(line)?;
        self.propose(None, Some(seat), line, "The host also plays", at)?;
        self.settle(at);
        Ok(())
    }

    /// A refused directive changes nothing.
    pub fn direct(&mut self, directive: &Directive, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        if self.winners.is_some() {
            return Err(Refusal::unknown("The game is over."));
        }
        match directive {
            Directive::EndDay { lost, pause_next, .. } => self.end_day(*lost, *pause_next, at),
            Directive::PassDeadlines if self.is_paused => {}
            Directive::PassDeadlines => self.pass_deadlines(at),
            Directive::StopClocks { seconds } => {
                self.clocks.iter_mut().chain(&mut self.set_aside).for_each(|clock| clock.deadline += seconds)
            }
            Directive::TurnBack { date, seconds } => {
                self.date = *date;
                self.clocks.iter_mut().chain(&mut self.set_aside).for_each(|clock| clock.deadline -= seconds);
            }
            Directive::ChangeOptions(options) => self.change_settings(options)?,
            Directive::HostOrder(line) => self.play(None, line, at)?,
            Directive::PlayingHostOrder { seat, order } => self.order_of_a_playing_host(*seat, order, at)?,
            Directive::CorrectName { seat, from, to } => self.rename(self.present(*seat)?, from, to, at)?,
            Directive::Load { seat, side, text } => {
                let layout =
                    G::OWN_FILE.ok_or_else(|| Refusal::unreadable("In this game the host supplies all the cards."))?;
                let sheet = layout.read(text).map_err(|faults| in_file(layout, faults))?;
                G::load(&self.view(Some(self.present(*seat)?)), side, &sheet)?(&mut self.referee(at));
                self.go_on(at);
            }
            Directive::Expel(seat) | Directive::ExpelByRuling(seat) => {
                let seat = self.present(*seat)?;
                self.referee(at).dismiss(seat, "is expelled");
                self.go_on(at);
            }
            Directive::Remedy { ruling, seat, terms } => {
                self.remedy(Some(*ruling), self.present(*seat)?, terms, at)?;
                self.go_on(at);
            }
            Directive::Grant { seat, terms } => {
                self.remedy(None, self.present(*seat)?, terms, at)?;
                self.go_on(at);
            }
            Directive::Roll(roll) => {
                let news = roll.announcement(at.dice);
                self.referee(at).announce(Topic::Campaign, news);
            }
            Directive::Reverse { ruling } => {
                self.reverse(*ruling, at);
                self.go_on(at);
            }
            Directive::Join(_) => {
                return Err(Refusal::unreadable(
                    "The cards have been dealt, so nobody can join. The host can hand over a seat.",
                ));
            }
            _ => return Err(Refusal::unreadable(format!("That cannot be done in {}.", G::TITLE))),
        }
        Ok(())
    }
}
