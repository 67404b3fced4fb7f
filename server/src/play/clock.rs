//! Time passing in a campaign: its start, deadlines, outages and day ends, in the order in which they fell.

use std::ops::Range;

use anyhow::{Context, Result};
use galaxy_app::frame::time::day_name;
use galaxy_engine::{
    game::Directive,
    kit::{HOUR, Moment},
};
use jiff::civil::Date;

use super::CampaignTx;
use crate::{
    limits::CLOCK_SLACK,
    store::campaigns::{Day, Stage},
};

/// G2-R1: a day on which the site was down for longer counts as paused.
const LONGEST_HARMLESS_OUTAGE: Moment = 6 * HOUR;

fn overlap(a: &Range<Moment>, b: Range<Moment>) -> Range<Moment> {
    a.start.max(b.start)..a.end.min(b.end)
}

impl CampaignTx {
    pub(super) fn next_due(&self) -> Result<Option<Moment>> {
        let calendar = &self.campaign.calendar;
        Ok(match self.campaign.stage {
            Stage::Lobby | Stage::Finished { .. } => None,
            _ if self.campaign.is_practice => None,
            Stage::Starting => Some(calendar.start_of(calendar.start_date)?),
            Stage::Running(day) => {
                Some(self.state.status().next_deadline.map_or(day.ends_at, |deadline| deadline.min(day.ends_at)))
            }
        })
    }

    pub async fn advance_to(&mut self, now: Moment) -> Result<()> {
        self.now = now;
        if self.campaign.stage == Stage::Starting && self.next_due()?.is_some_and(|start| start <= now) {
            self.start().await?;
        }
        if let Stage::Running(day) = self.campaign.stage
            && day.began_at > now + CLOCK_SLACK
            && !self.campaign.is_practice
        {
            self.turn_back(day).await?;
        }
        let Stage::Running(Day { began_at, .. }) = self.campaign.stage else { return Ok(()) };
        let outages = self.db.outages_since(self.campaign.id, began_at).await?;
        let mut reached = began_at;
        while let (&Stage::Running(day), Some(due)) = (&self.campaign.stage, self.next_due()?) {
            let uncounted = outages
                .iter()
                .map(|outage| overlap(outage, day.outages_counted_until..day.ends_at))
                .find(|part| !part.is_empty());
            if let Some(outage) = uncounted.filter(|outage| outage.start < due && !day.is_paused) {
                self.campaign.stage = Stage::Running(Day { outages_counted_until: outage.end, ..day });
                self.insist(Directive::StopClocks { seconds: outage.end - outage.start }).await?;
                continue;
            }
            if due > now {
                break;
            }
            reached = reached.max(due);
            self.now = reached;
            if due < day.ends_at {
                self.send_drafted_answers().await?;
                if self.is_running() {
                    self.call_the_late().await?;
                    self.insist(Directive::PassDeadlines).await?;
                }
            } else {
                let down: Moment = outages
                    .iter()
                    .map(|outage| overlap(outage, day.began_at..day.ends_at))
                    .map(|part| (part.end - part.start).max(0))
                    .sum();
                self.end_day(day, down > LONGEST_HARMLESS_OUTAGE && !day.is_paused).await?;
            }
            self.run_held_drafts().await?;
        }
        self.now = now;
        Ok(())
    }

    /// The day in play began in the future, so the site's clock was ahead. The same turn goes on under the true date.
    async fn turn_back(&mut self, day: Day) -> Result<()> {
        let date = self.campaign.calendar.day_of(self.now)?;
        self.insist(Directive::TurnBack { date, seconds: day.began_at - self.now }).await?;
        let outgoing_rules = self.campaign.outgoing_rules.take();
        self.begin_day(date, day.is_paused)?;
        self.campaign.outgoing_rules = outgoing_rules;
        self.announce(format!("The site’s clock was wrong, and has been corrected. Today is {}.", day_name(date))).await
    }

    /// For what the calendar asks, which a running game never refuses.
    pub(super) async fn insist(&mut self, directive: Directive) -> Result<()> {
        self.direct(&directive).await?.context("the game refused its own calendar")
    }

    pub(super) async fn is_paused_on(&mut self, date: Date) -> Result<bool> {
        Ok(self.campaign.calendar.is_paused_on(date, &self.db.holidays(self.campaign.id).await?))
    }

    pub(super) fn begin_day(&mut self, date: Date, is_paused: bool) -> Result<()> {
        // The host may have moved the day's end; no day is over before it has begun.
        let ends_at = self.campaign.calendar.end_of(date)?.max(self.now + 1);
        self.campaign.stage =
            Stage::Running(Day { date, began_at: self.now, ends_at, is_paused, outages_counted_until: self.now });
        self.campaign.outgoing_rules = None;
        Ok(())
    }

    pub(super) async fn end_day(&mut self, day: Day, lost: bool) -> Result<()> {
        let held = match day.is_paused {
            true => {
                self.insist(Directive::StopClocks { seconds: day.ends_at - day.began_at }).await.map(|()| Vec::new())?
            }
            false => self.commit_waiting_drafts().await?,
        };
        self.play_bots(true).await?;
        let tomorrow = day.date.tomorrow()?;
        let pause_next = self.is_paused_on(tomorrow).await?;
        if self.is_running() {
            self.insist(Directive::EndDay { lost, pause_next, held }).await?;
        }
        for (seat, _) in self.seats().filter(|_| !day.is_paused) {
            let figures = self.view(seat)?.tally();
            self.db.add_tally(self.campaign.id, seat, &(day.date, figures)).await?;
        }
        if !self.is_running() {
            return Ok(());
        }
        if lost {
            self.announce(format!(
                "The site was down for over six hours on {}, so that day counts as paused{}.",
                day_name(day.date),
                self.campaign.game.supports.outage_rule.map(|rule| format!(" ({rule})")).unwrap_or_default()
            ))
            .await?;
        }
        match (day.is_paused, pause_next) {
            (false, true) => self.announce(format!("The game is paused from {}.", day_name(tomorrow))).await?,
            (true, false) => self.announce(format!("Play resumes on {}.", day_name(tomorrow))).await?,
            _ => {}
        }
        self.begin_day(tomorrow, pause_next)
    }

    pub fn is_running(&self) -> bool {
        matches!(self.campaign.stage, Stage::Running(_))
    }
}
