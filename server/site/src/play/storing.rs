//! What must be stored together with a campaign's changes: who is called, a snapshot, and when to wake it next.

use anyhow::Result;
use galaxy_engine::{
    game::Status,
    kit::{Moment, seat::Seat},
};
use galaxy_store::{campaigns::Campaign, jobs::Job};
use jiff::civil::Date;

use super::{CampaignTx, clock::next_due, notify};
use crate::games::{STEPS_BETWEEN_CHECKPOINTS, STEPS_BETWEEN_SNAPSHOTS};

/// How soon the scheduler takes up work that a server began and did not finish.
const RESUME_AFTER: Moment = 30;

/// A seat's day, if its turns are days, and what it must answer.
type Question = (Option<Date>, Option<String>);

/// How things stood when they were last stored, so that only what has changed is written.
pub(super) struct Stored {
    pub campaign: Campaign,
    pub status: Status,
    pub sequence: i64,
    /// What each seat was being asked when its revision was last looked at.
    questions: Vec<Question>,
    job: ClockJob,
}

#[derive(PartialEq)]
enum ClockJob {
    DueAt(Option<Moment>),
    /// It is set to resume unfinished work.
    Resuming,
    Unknown,
}

impl Stored {
    pub fn of(campaign: &Campaign, sequence: i64, status: Status) -> Result<Self> {
        Ok(Self {
            campaign: campaign.clone(),
            sequence,
            questions: questions(campaign, &status),
            job: ClockJob::DueAt(next_due(campaign, &status)?),
            status,
        })
    }
}

impl CampaignTx {
    /// For the clock's own job, whose time an outage or a failure may have moved.
    pub(crate) fn wind_clock(&mut self) {
        self.stored.job = ClockJob::Unknown;
    }
}

fn questions(campaign: &Campaign, status: &Status) -> Vec<Question> {
    let day = status.date.filter(|_| campaign.game.has_drafts());
    status.seats.iter().map(|seat| (day, seat.question.clone())).collect()
}

/// So that an order which was written for one day or question is refused for the next.
/// `raised` is a seat whose own commit has just done this.
pub(super) async fn raise_revisions(tx: &mut CampaignTx, raised: Option<Seat>) -> Result<()> {
    let now = questions(&tx.campaign, &tx.status());
    for ((old, new), seat) in tx.stored.questions.iter().zip(&now).zip((0..).map(Seat)) {
        if old != new && Some(seat) != raised {
            tx.db.raise_revision(tx.campaign.id, seat).await?;
        }
    }
    tx.stored.questions = now;
    Ok(())
}

async fn save_snapshot(tx: &mut CampaignTx) -> Result<()> {
    let has_passed = |steps| tx.sequence / steps != tx.stored.sequence / steps;
    let (id, revision) = (tx.campaign.id, tx.campaign.game.revision);
    let is_checkpoint = has_passed(STEPS_BETWEEN_CHECKPOINTS);
    if !has_passed(STEPS_BETWEEN_SNAPSHOTS) {
        return Ok(());
    }
    let snapshot = tx.state.snapshot()?;
    tx.db.save_snapshot(id, tx.sequence, revision, &snapshot).await?;
    if is_checkpoint {
        tx.db.save_checkpoint(id, (tx.sequence, tx.campaign.today(tx.now)?), revision, &snapshot).await?;
    }
    Ok(())
}

/// `is_unfinished` if more is to follow in another transaction.
pub(super) async fn write(tx: &mut CampaignTx, is_unfinished: bool) -> Result<()> {
    let (id, status) = (tx.campaign.id, tx.status());
    if tx.sequence != tx.stored.sequence {
        raise_revisions(tx, None).await?;
        save_snapshot(tx).await?;
    }
    notify::call_everyone_concerned(tx, &status, is_unfinished).await?;
    for (own, seat) in status.seats.iter().zip((0..).map(Seat)) {
        if own.out && tx.stored.status.seats.get(seat.index()).is_none_or(|before| !before.out) {
            tx.db.mark_out(id, seat).await?;
        }
    }
    if !tx.campaign.is_same_as(&tx.stored.campaign)? {
        tx.db.save_campaign(&tx.campaign).await?;
    }
    let due_at = next_due(&tx.campaign, &status)?;
    let (job, due_at) = match is_unfinished || super::script::is_waiting(tx) {
        true => (ClockJob::Resuming, Some(due_at.unwrap_or(Moment::MAX).min(tx.now + RESUME_AFTER))),
        false => (ClockJob::DueAt(due_at), due_at),
    };
    if tx.stored.job != job {
        tx.db.schedule(Job::Clock, id, due_at).await?;
    }
    tx.stored = Stored { job, ..Stored::of(&tx.campaign, tx.sequence, status)? };
    Ok(())
}
