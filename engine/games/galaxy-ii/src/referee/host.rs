//! What the calendar and the host may ask (G2-2.4, G2-R1). Every act of the host is announced.

use galaxy_engine::{
    game::Directive,
    kit::{
        fields::{self, Field, FieldKind, Form},
        lookup::Vocabulary,
        prose::{count, list},
        refusal::{Refusal, refuse},
        seat::Seat,
    },
};

use super::{Entry, Referee};
use crate::{
    data::{Options, Stock, limits::MAX_SIZE},
    event::{Change, Event},
    model::Calendar,
    scenario,
};

/// A field for an amount that is 0 unless given.
pub(super) fn number(key: &'static str, label: &'static str, hint: &'static str, most: u32) -> Field {
    Field { key, label, hint, rule: None, kind: FieldKind::Number { range: 0..=most, default: 0 } }
}

pub fn handicap_fields() -> Vec<Field> {
    vec![
        number("food", "Fine in food", "", MAX_SIZE),
        number("energy", "Fine in energy", "", MAX_SIZE),
        number("minerals", "Fine in minerals", "", MAX_SIZE),
        number("science", "Fine in science", "", MAX_SIZE),
        number("yield_cut", "Lower yield", "Taken off what each planet yields.", MAX_SIZE),
        number("days", "Days of lower yield", "Today counts as the first.", 365),
    ]
}

impl Referee<'_> {
    pub fn obey(&mut self, directive: &Directive) -> Result<(), Refusal> {
        if self.state().winners.is_some() {
            refuse!("G2-10.4", "The game is over.");
        }
        if self.state().empires.is_empty() && !matches!(directive, Directive::Start { .. } | Directive::MoveIn { .. }) {
            refuse!("G2-R22", "The game has not started.");
        }
        match directive {
            Directive::Start { date, paused, options, entries } => {
                let entries = entries.iter().map(Entry::from_form).collect::<Result<Vec<_>, _>>()?;
                let options = Options::from_form(options)?;
                let empires = entries
                    .iter()
                    .zip(0..=u8::MAX)
                    .map(|(entry, seat)| entry.empire(Seat(seat), 0, &options.numbers))
                    .collect();
                let luck: Vec<&str> = entries.iter().map(|entry| entry.luck.as_str()).collect();
                self.start(Calendar { date: *date, paused: *paused, ..Calendar::default() }, options, empires, &luck)?;
                self.announce(format!(
                    "The game begins, with {}.",
                    list(entries.iter().map(|entry| &entry.name), "and")
                ));
            }
            Directive::MoveIn { date, paused, options, positions } => {
                scenario::move_in(
                    self,
                    positions,
                    Calendar { date: *date, paused: *paused, ..Calendar::default() },
                    options,
                )?;
                let names = list(self.state().empires.iter().map(|empire| &empire.name), "and");
                self.announce(format!(
                    "A game in progress moves in, with {names}. The host entered its positions, and so has seen them."
                ));
            }
            Directive::Remedy { ruling, seat, terms } => self.remedy(Some(*ruling), self.in_play(*seat)?, terms)?,
            Directive::Grant { seat, terms } => self.remedy(None, self.in_play(*seat)?, terms)?,
            Directive::Roll(roll) => {
                let news = roll.announcement(self.dice);
                self.announce(news);
            }
            Directive::Reverse { ruling } => self.reverse(*ruling),
            Directive::CorrectName { seat, from, to } => self.correct_name(self.in_play(*seat)?, from, to)?,
            Directive::ExpelByRuling(seat) => self.remove_empire(self.in_play(*seat)?, "has been expelled by a ruling"),
            Directive::Join(form) => self.join(&Entry::from_form(form)?)?,
            Directive::EndDay { lost, pause_next, held } => self.end_day(*lost, *pause_next, held),
            Directive::PassDeadlines => {}
            Directive::TurnBack { date, seconds } => {
                self.record(Event::Calendar(Calendar { date: *date, ..self.state().calendar }));
                self.record(Event::ClocksStopped { seconds: -seconds });
            }
            Directive::StopClocks { .. } if self.state().attacks.is_empty() => {}
            Directive::StopClocks { seconds } => self.record(Event::ClocksStopped { seconds: *seconds }),
            Directive::ChangeOptions(form) => {
                let (current, mut next) = (self.state().options.clone(), Options::from_form(form)?);
                next.numbers.rows = next.numbers.rows.following(&current.numbers.rows);
                self.record(Event::Options { current: Box::new(current), next: Some(Box::new(next)) });
            }
            Directive::Handicap(seat, form) => self.handicap(self.in_play(*seat)?, form)?,
            Directive::Expel(seat) => self.remove_empire(self.in_play(*seat)?, "has been expelled by the host"),
            Directive::HostOrder(_)
            | Directive::PlayingHostOrder { .. }
            | Directive::Referee(_)
            | Directive::Load { .. } => {
                return Err(Refusal::unreadable("Galaxy II has no cards, and no orders for its host."));
            }
            Directive::OpenHeldTurn(seat) => self.change(self.in_play(*seat)?, Change::HeldTurnResumed),
            Directive::CloseHeldTurn(seat) => self.close_held_turn(self.in_play(*seat)?),
        }
        // Stopping the clocks comes before a deadline that it moves can be judged.
        if !matches!(directive, Directive::StopClocks { .. }) {
            self.settle();
        }
        Ok(())
    }

    fn in_play(&self, seat: Seat) -> Result<Seat, Refusal> {
        match self.state().empires.get(seat.index()) {
            Some(empire) if !empire.out => Ok(seat),
            _ => refuse!("G2-10.3", "That empire is not in the game."),
        }
    }

    /// A fine takes what there is, and the announcement gives only what was asked, so it reveals no stock.
    fn handicap(&mut self, seat: Seat, form: &Form) -> Result<(), Refusal> {
        let form = fields::clean(&handicap_fields(), form)?;
        let fine = Stock::from_fn(|resource| fields::number(&form, resource.label()));
        let (amount, days) = (fields::number(&form, "yield_cut"), fields::number(&form, "days"));
        if (amount == 0) != (days == 0) || (fine.total() == 0 && amount == 0) {
            refuse!("G2-2.4", "Give a fine, or a lower yield with its number of days, or both.");
        }
        let mut terms = Vec::new();
        if fine.total() > 0 {
            self.change(seat, Change::Stock(self.empire(seat).stock.minus(fine)));
            terms.push(format!("a fine of {fine}"));
        }
        if amount > 0 {
            self.cut_yield(seat, amount, days, None);
            terms.push(format!("{amount} less from each planet for {}", count(days, "day")));
        }
        self.announce(format!("The host gives {} a handicap: {}.", self.empire(seat).name, list(terms, "and")));
        Ok(())
    }
}
