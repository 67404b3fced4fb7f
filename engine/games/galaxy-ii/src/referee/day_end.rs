//! The end of a day: missed turns, losses, the report, victory, and the next day.

use galaxy_engine::kit::{notice::Topic, seat::Seat};

use super::Referee;
use crate::{
    event::{Change, Event},
    model::{Calendar, MissedDay, Progress},
    report::Report,
};

impl Referee<'_> {
    pub(super) fn end_day(&mut self, lost: bool, pause_next: bool, held: &[Seat]) {
        let today = self.state().calendar;
        // G2-R1: a paused day brings no turn, loss or report.
        let counts = !today.paused && !lost;
        let mut report_due = today.report_due || today.date.weekday() == self.state().options.numbers.report_day();
        for seat in self.state().seats_in_play() {
            self.close_turn(seat, counts, held.contains(&seat));
        }
        if counts {
            self.state().seats_in_play().into_iter().for_each(|seat| self.demolish_excess(seat));
            self.starve_blockaded_planets();
            self.end_the_trading_day();
            self.settle();
            if std::mem::take(&mut report_due) {
                self.publish_report();
            }
            self.judge_majority();
        }
        if self.state().winners.is_some() {
            return;
        }
        self.record(Event::Calendar(Calendar {
            date: today.date.tomorrow().unwrap_or(today.date),
            day: today.day + u32::from(counts),
            paused: pause_next,
            report_due,
            ..self.state().calendar
        }));
        if counts && !self.rows().is_standard() {
            self.state().seats_in_play().into_iter().for_each(|seat| self.settle_accounts(seat));
        }
        if self.state().calendar.week > today.week {
            self.draw_event();
        }
        if let Some(current) = self.state().next_options.clone() {
            self.record(Event::Options { current: Box::new(current), next: None });
        }
    }

    /// G2-R3
    fn close_turn(&mut self, seat: Seat, counts: bool, hold: bool) {
        let me = self.empire(seat);
        let free = me.planets.iter().filter(|planet| !planet.is_blockaded());
        let today = self.state().calendar;
        let planets = free.map(|planet| planet.name.clone()).collect();
        let day = MissedDay { date: today.date, planets, number: Some(today.day), is_whole: false };
        if hold && me.held.is_none() && me.today.progress != Progress::Ended {
            self.change(seat, Change::TurnHeld(day));
        } else if counts && me.has_lost(today.day) {
            let turns = me.lost_turns.iter().cloned().chain([MissedDay { is_whole: true, ..day }]).collect();
            self.change(seat, Change::LostTurns(turns));
        } else if counts && me.today.progress == Progress::NotOpened {
            self.owe(seat, day);
        }
        self.change(seat, Change::NewDay);
    }

    fn owe(&mut self, seat: Seat, day: MissedDay) {
        self.change(seat, Change::Owed(day));
        let given_back = self.empire(seat).owed.iter().filter(|day| day.is_whole).count();
        let kept = self.state().options.catch_up_days as usize + given_back;
        if let lapsed @ 1.. = self.empire(seat).owed.len().saturating_sub(kept) {
            self.change(seat, Change::MissedLapsed(lapsed));
        }
    }

    /// A held turn in which no order was accepted is an ordinary missed one.
    pub(super) fn close_held_turn(&mut self, seat: Seat) {
        let Some(held) = self.empire(seat).held.clone() else { return };
        if self.empire(seat).catching_up.is_some() {
            self.change(seat, Change::TurnEnded);
        }
        self.change(seat, Change::HeldTurnDropped);
        if held.turn.progress == Progress::NotOpened {
            self.owe(seat, held.day);
        }
    }

    /// G2-10.1, G2-R21
    fn publish_report(&mut self) {
        let mut report = Report::of(self.state());
        // G2-4.2
        self.record(Event::Calendar(Calendar {
            week: report.week,
            cap_closed: report.cap_closed(),
            ..self.state().calendar
        }));
        self.record(Event::Census(self.state().in_play().flat_map(|empire| empire.public_names()).collect()));
        report.winner = self.majority_winner().map(|seat| self.empire(seat).name.clone());
        self.record(Event::Reported(report));
        if self.state().options.reports_are_filed {
            for seat in self.state().seats_in_play() {
                self.change(seat, Change::ReportUnfiled(true));
                self.tell(
                    seat,
                    Topic::Campaign,
                    "Confirm this week's report with “file report” before your next turn.".to_owned(),
                );
            }
        }
    }
}
