//! Time passing in a campaign: its start, deadlines, outages and day ends, in the order in which they fell.

use std::ops::Range;

use anyhow::Result;
use galaxy_engine::{
    game::{Directive, Status},
    kit::{HOUR, Moment, fields::Form, prose::day_name},
};
use galaxy_model::limits::CLOCK_SLACK;
use galaxy_store::campaigns::{Campaign, Day, Stage};
use jiff::civil::Date;

use super::{
    CampaignTx,
    bots::play_bots,
    drafts::{commit_waiting_drafts, run_held_drafts, seats_in_play, send_drafted_answers},
    notify::call_the_late,
    seating::start_game,
};
use crate::error::refusal_in;

/// G2-R1: a day on which the site was down for longer counts as paused.
const LONGEST_HARMLESS_OUTAGE: Moment = 6 * HOUR;

fn overlap(a: &Range<Moment>, b: Range<Moment>) -> Range<Moment> {
    a.start.max(b.start)..a.end.min(b.end)
}

pub(super) fn next_due(campaign: &Campaign, status: &Status) -> Result<Option<Moment>> {
    Ok(match campaign.stage {
        Stage::Lobby | Stage::Finished { .. } => None,
        _ if campaign.is_practice => None,
        Stage::Starting => Some(campaign.calendar.start_of(campaign.calendar.start_date)?),
        Stage::Running(day) => Some(status.next_deadline.map_or(day.ends_at, |deadline| deadline.min(day.ends_at))),
    })
}

/// Whether `advance_to` may have anything to do.
pub(super) async fn is_behind(tx: &mut CampaignTx) -> Result<bool> {
    let Some(due) = next_due(&tx.campaign, &tx.stored.status)? else { return Ok(false) };
    let Stage::Running(day) = tx.campaign.stage else { return Ok(due <= tx.now) };
    if due <= tx.now || day.began_at > tx.now + CLOCK_SLACK {
        return Ok(true);
    }
    Ok(!day.is_paused && !tx.db.outages_since(tx.campaign.id, day.outages_counted_until).await?.is_empty())
}

pub async fn advance_to(tx: &mut CampaignTx, now: Moment) -> Result<()> {
    tx.now = now;
    if tx.campaign.stage == Stage::Starting && next_due(&tx.campaign, &tx.status())?.is_some_and(|start| start <= now) {
        start_game(tx).await?;
    }
    if let Stage::Running(day) = tx.campaign.stage
        && day.began_at > now + CLOCK_SLACK
        && !tx.campaign.is_practice
    {
        turn_back(tx, day).await?;
    }
    let Stage::Running(Day { began_at, .. }) = tx.campaign.stage else { return Ok(()) };
    let outages = tx.db.outages_since(tx.campaign.id, began_at).await?;
    let mut reached = began_at;
    while let (&Stage::Running(day), Some(due)) = (&tx.campaign.stage, next_due(&tx.campaign, &tx.status())?) {
        let uncounted = outages
            .iter()
            .map(|outage| overlap(outage, day.outages_counted_until..day.ends_at))
            .find(|part| !part.is_empty());
        if let Some(outage) = uncounted.filter(|outage| outage.start < due && !day.is_paused) {
            tx.campaign.stage = Stage::Running(Day { outages_counted_until: outage.end, ..day });
            insist(tx, Directive::StopClocks { seconds: outage.end - outage.start }).await?;
            continue;
        }
        if due > now {
            break;
        }
        reached = reached.max(due);
        tx.now = reached;
        if due < day.ends_at {
            send_drafted_answers(tx).await?;
            if tx.is_running() {
                call_the_late(tx).await?;
                insist(tx, Directive::PassDeadlines).await?;
            }
        } else {
            let down: Moment = outages
                .iter()
                .map(|outage| overlap(outage, day.began_at..day.ends_at))
                .map(|part| (part.end - part.start).max(0))
                .sum();
            close_day(tx, day, down > LONGEST_HARMLESS_OUTAGE && !day.is_paused).await?;
        }
        run_held_drafts(tx).await?;
    }
    tx.now = now;
    Ok(())
}

/// The day in play began in the future, so the site's clock was ahead. The same turn goes on under the true date.
async fn turn_back(tx: &mut CampaignTx, day: Day) -> Result<()> {
    let date = tx.campaign.calendar.day_of(tx.now)?;
    insist(tx, Directive::TurnBack { date, seconds: day.began_at - tx.now }).await?;
    let outgoing_rules = tx.campaign.outgoing_rules.take();
    begin_day(tx, date, day.is_paused)?;
    tx.campaign.outgoing_rules = outgoing_rules;
    tx.announce(format!("The site’s clock was wrong, and has been corrected. Today is {}.", day_name(date))).await
}

/// For what the calendar asks, which a running game never refuses.
pub(super) async fn insist(tx: &mut CampaignTx, directive: Directive) -> Result<()> {
    match refusal_in(tx.direct(&directive).await)? {
        Some(refusal) => anyhow::bail!("the game refused its own calendar: {refusal}"),
        None => Ok(()),
    }
}

pub(super) async fn is_paused_on(tx: &mut CampaignTx, date: Date) -> Result<bool> {
    Ok(tx.campaign.calendar.is_paused_on(date, &tx.db.holidays(tx.campaign.id).await?))
}

pub(super) fn begin_day(tx: &mut CampaignTx, date: Date, is_paused: bool) -> Result<()> {
    // The host may have moved the day's end; no day is over before it has begun.
    let ends_at = tx.campaign.calendar.end_of(date)?.max(tx.now + 1);
    tx.campaign.stage =
        Stage::Running(Day { date, began_at: tx.now, ends_at, is_paused, outages_counted_until: tx.now });
    tx.campaign.outgoing_rules = None;
    Ok(())
}

pub(super) async fn close_day(tx: &mut CampaignTx, day: Day, lost: bool) -> Result<()> {
    let held = if day.is_paused { Vec::new() } else { commit_waiting_drafts(tx).await? };
    play_bots(tx, true).await?;
    // From here on it is one transaction.
    crate::play::drafts::tell_the_barred(tx, &held).await?;
    if day.is_paused && tx.is_running() {
        insist(tx, Directive::StopClocks { seconds: day.ends_at - day.began_at }).await?;
    }
    let tomorrow = day.date.tomorrow()?;
    let pause_next = is_paused_on(tx, tomorrow).await?;
    if tx.is_running() {
        insist(tx, Directive::EndDay { lost, pause_next, held }).await?;
    }
    for (seat, _) in seats_in_play(tx).filter(|_| !day.is_paused) {
        let figures = tx.view_of(seat)?.tally();
        tx.db.add_tally(tx.campaign.id, seat, &(day.date, figures)).await?;
    }
    if !tx.is_running() {
        return Ok(());
    }
    if lost {
        tx.announce(format!(
            "The site was down for over six hours on {}, so that day counts as paused{}.",
            day_name(day.date),
            tx.campaign.game.supports.outage_rule.map(|rule| format!(" ({rule})")).unwrap_or_default()
        ))
        .await?;
    }
    match (day.is_paused, pause_next) {
        (false, true) => tx.announce(format!("The game is paused from {}.", day_name(tomorrow))).await?,
        (true, false) => tx.announce(format!("Play resumes on {}.", day_name(tomorrow))).await?,
        _ => {}
    }
    begin_day(tx, tomorrow, pause_next)
}

/// Ends a practice game's day, unless another request has just done so.
pub async fn end_practice_day(tx: &mut CampaignTx, day: Day) -> Result<()> {
    while tx.campaign.stage == Stage::Running(day) && crate::play::is_overtaken(close_day(tx, day, false).await)? {}
    Ok(())
}

/// In a running game the old rules hold until the day ends.
pub async fn change_rules(tx: &mut CampaignTx, edition: String, options: Form) -> Result<()> {
    if tx.campaign.has_started() {
        tx.direct(&Directive::ChangeOptions(options.clone())).await?;
    }
    let old_edition = std::mem::replace(&mut tx.campaign.edition, edition);
    let old_options = std::mem::replace(&mut tx.campaign.options, options);
    if tx.is_running() {
        tx.campaign.outgoing_rules.get_or_insert((old_edition, old_options));
    }
    Ok(())
}
