//! Playing a campaign's game: the only door between the site and the engine's hidden state.

pub mod advice;
mod bots;
mod clock;
mod drafts;
mod handover;
pub mod live;
mod loading;
mod notify;
pub mod orders;
mod oversight;
pub mod player_nav;
pub mod practice;
mod radio_silence;
pub mod record;
mod seating;
pub mod table;
pub mod turn;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result};
use galaxy_app::notices::Kind;
use galaxy_engine::{
    game::{Commit, Directive, Entry, Failure, Leniency, Publication, SeatStatus, State, View},
    kit::{
        Moment,
        dice::Dice,
        fields::Form,
        notice::{Audience, Notice, Topic},
        refusal::Refusal,
        seat::Seat,
    },
    tabletop::Clock,
};
use jiff::civil::Date;
use tokio::sync::OwnedMutexGuard;

use self::loading::load;
use crate::{
    accounts::tokens,
    news, notices,
    site::Site,
    store::{
        Db,
        campaigns::{Campaign, Stage},
        games::When,
        jobs::Job,
        people::Entrant,
    },
};

pub use self::handover::empire_known_to;

/// The log is replayed from the last snapshot, so one is not needed at every commit.
const STEPS_BETWEEN_SNAPSHOTS: i64 = 128;
/// A day of the record is replayed from the last of these before it.
const STEPS_BETWEEN_CHECKPOINTS: i64 = 16 * STEPS_BETWEEN_SNAPSHOTS;

/// What a seat may know, without taking the campaign's lock.
pub async fn seat_of(db: &mut Db, campaign: &Campaign, seat: Seat) -> Result<(Arc<dyn View>, SeatStatus)> {
    let (game, _) = load(db, campaign).await?;
    game.view(seat).zip(game.status().seats.get(seat.index()).cloned()).context("an entrant's seat is not in the game")
}

/// One transaction on a campaign, which every other writer waits for. Dropping it changes nothing.
pub struct CampaignTx {
    pub db: Db,
    pub campaign: Campaign,
    /// The time at which things now happen.
    pub now: Moment,
    state: Box<dyn State>,
    dice: Dice,
    sequence: i64,
    opened: Opening,
    /// Notices that each seat has been sent in this transaction.
    told: BTreeMap<Seat, i64>,
    to_call: Vec<(Seat, Kind)>,
    /// What each seat was being asked when its revision was last looked at.
    questions: Vec<Question>,
    /// The player whose order this is, who needs no calling.
    actor: Option<Seat>,
    _place: Option<OwnedMutexGuard<()>>,
}

/// Transactions queue here, so that those who wait for one campaign do not take all the connections.
async fn wait_for(campaign: i64) -> OwnedMutexGuard<()> {
    static QUEUES: Mutex<BTreeMap<i64, Arc<tokio::sync::Mutex<()>>>> = Mutex::new(BTreeMap::new());
    let queue = {
        let mut queues = crate::site::locked(&QUEUES);
        queues.retain(|_, queue| Arc::strong_count(queue) > 1);
        Arc::clone(queues.entry(campaign).or_default())
    };
    queue.lock_owned().await
}

/// A seat's day, unless it is at a table, and what it must answer.
type Question = (Option<Date>, Option<String>);

/// How things stood, so that only what has changed is written.
struct Opening {
    campaign: Campaign,
    sequence: i64,
    seats: Vec<SeatStatus>,
    /// At a table.
    clocks: Vec<Clock>,
    votes: Vec<(Seat, Vec<Seat>)>,
    /// When the clock's job is due; none if that is not known.
    due_at: Option<Option<Moment>>,
}

impl CampaignTx {
    /// Brings the clock up to date first, so that no order can land in a day that has ended.
    pub async fn open(site: &Site, campaign: i64) -> Result<Self> {
        let _place = Some(wait_for(campaign).await);
        let now = site.game_time().await?;
        if !loading::is_kept(campaign) {
            // A long log is read before the lock is taken.
            let mut db = site.store.connect().await?;
            let found = db.campaign_by_id(campaign).await?.context("the campaign is gone")?;
            load(&mut db, &found).await?;
        }
        Ok(Self { _place, ..Self::within(site.store.begin().await?, campaign, now).await? })
    }

    pub async fn within(mut db: Db, campaign: i64, now: Moment) -> Result<Self> {
        let campaign = db.lock_campaign(campaign).await?;
        let (game, sequence) = load(&mut db, &campaign).await?;
        let (game, dice) = (game.copy(), Dice::seeded(campaign.seed));
        let clocks = game.public_view().map(|table_view| table_view.clocks().to_vec()).unwrap_or_default();
        let opened = Opening {
            campaign: campaign.clone(),
            sequence,
            seats: game.status().seats,
            clocks,
            votes: game.status().votes,
            due_at: None,
        };
        let mut tx = Self {
            db,
            campaign,
            now,
            state: game,
            dice,
            sequence,
            opened,
            told: BTreeMap::new(),
            to_call: Vec::new(),
            questions: Vec::new(),
            actor: None,
            _place: None,
        };
        tx.opened.due_at = Some(tx.next_due()?);
        tx.questions = tx.questions_now();
        tx.advance_to(now).await?;
        if tx.sequence != sequence {
            tx.raise_revisions(None).await?;
        }
        Ok(tx)
    }

    fn questions_now(&self) -> Vec<Question> {
        let (status, is_table) = (self.state.status(), self.campaign.game.has_table());
        let question = |(own, seat): (&SeatStatus, Seat)| {
            let is_asked = own.must_answer || (is_table && own.has_turn_to_take);
            let asked = is_asked.then(|| self.state.view(seat)?.question()).flatten();
            (status.date.filter(|_| !is_table), asked)
        };
        status.seats.iter().zip((0..).map(Seat)).map(question).collect()
    }

    /// So that an order which was written for one day or question is refused for the next.
    /// `raised` is a seat whose own commit has just done this.
    async fn raise_revisions(&mut self, raised: Option<Seat>) -> Result<()> {
        let now = self.questions_now();
        for ((old, new), seat) in self.questions.iter().zip(&now).zip((0..).map(Seat)) {
            if old != new && Some(seat) != raised {
                self.db.raise_revision(self.campaign.id, seat).await?;
            }
        }
        self.questions = now;
        Ok(())
    }

    /// For the clock's own job, whose time an outage or a failure may have moved.
    pub fn wind_clock(&mut self) {
        self.opened.due_at = None;
    }

    pub async fn commit(mut self) -> Result<()> {
        self.vote_for_the_departed().await?;
        self.play_bots(false).await?;
        let before = self.sequence;
        self.run_held_drafts().await?;
        if self.sequence != before {
            // A held draft may have attacked a bot.
            self.play_bots(false).await?;
        }
        if self.sequence != self.opened.sequence {
            self.raise_revisions(None).await?;
        }
        self.call_players().await?;
        self.call_about_the_game().await?;
        self.call_to_the_table().await?;
        let has_table_moved = self.campaign.game.has_table() && self.sequence != self.opened.sequence;
        if has_table_moved || self.campaign.day_ends_at() != self.opened.campaign.day_ends_at() {
            self.remind_players().await?;
        }
        let (id, game) = (self.campaign.id, Arc::clone(&self.campaign.game));
        if self.sequence / STEPS_BETWEEN_SNAPSHOTS != self.opened.sequence / STEPS_BETWEEN_SNAPSHOTS {
            let state = self.state.snapshot()?;
            self.db.save_snapshot(id, self.sequence, game.revision, &state).await?;
            if self.sequence / STEPS_BETWEEN_CHECKPOINTS != self.opened.sequence / STEPS_BETWEEN_CHECKPOINTS {
                let day = self.when()?.day;
                self.db.save_checkpoint(id, (self.sequence, day), game.revision, &state).await?;
            }
        }
        for (status, seat) in self.state.status().seats.into_iter().zip((0..).map(Seat)) {
            if status.out && self.opened.seats.get(seat.index()).is_none_or(|before| !before.out) {
                self.db.mark_out(id, seat).await?;
            }
        }
        self.db.save_campaign_if_changed(&self.opened.campaign, &self.campaign).await?;
        let due_at = self.next_due()?;
        if self.opened.due_at != Some(due_at) {
            self.db.schedule(Job::Clock, id, due_at).await?;
        }
        self.db.commit().await?;
        loading::keep(&self.campaign, (self.state.into(), self.sequence));
        Ok(())
    }

    pub fn view(&self, seat: Seat) -> Result<Arc<dyn View>> {
        self.state.view(seat).context("an entrant's seat is not in the game")
    }

    /// As they stand under the lock, which may not be as the request first read them.
    pub async fn find_entrant(&mut self, is_wanted: impl Fn(&Entrant) -> bool) -> Result<Option<Entrant>> {
        Ok(self.db.entrants(self.campaign.id).await?.into_iter().find(is_wanted))
    }

    pub async fn direct(&mut self, directive: &Directive) -> Result<Result<(), Refusal>> {
        match split(self.state.direct(directive, &mut self.dice, self.now))? {
            Ok(entry) => self.record(&[entry]).await.map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    pub async fn play(&mut self, seat: Seat, text: &str, leniency: Leniency) -> Result<Commit> {
        let commit = self.state.commit(seat, text, leniency, &mut self.dice, self.now)?;
        self.record(&commit.entries).await?;
        Ok(commit)
    }

    /// In a running game the old rules hold until the day ends.
    pub async fn change_rules(&mut self, edition: String, options: Form) -> Result<Result<(), Refusal>> {
        if self.campaign.has_started()
            && let Err(refusal) = self.direct(&Directive::ChangeOptions(options.clone())).await?
        {
            return Ok(Err(refusal));
        }
        let old = (
            std::mem::replace(&mut self.campaign.edition, edition),
            std::mem::replace(&mut self.campaign.options, options),
        );
        if self.is_running() {
            self.campaign.outgoing_rules.get_or_insert(old);
        }
        Ok(Ok(()))
    }

    /// Gives the next rolls in advance, for the demo's opening. The log marks each as scripted.
    pub fn script_dice(&mut self, rolls: &[u8]) {
        self.dice = Dice::scripted(self.campaign.seed, rolls);
    }

    fn when(&self) -> Result<When> {
        Ok(When { at: self.now, day: self.campaign.today(self.now)? })
    }

    async fn record(&mut self, entries: &[Entry]) -> Result<()> {
        let when = self.when()?;
        self.db.append(self.campaign.id, self.sequence + 1, when, entries, self.campaign.game.revision).await?;
        let mut notices = Vec::new();
        for entry in entries {
            self.sequence += 1;
            for publication in &entry.publications {
                match publication {
                    Publication::Notice(notice) => {
                        self.note_for_calling(notice, entry.seat);
                        notices.push((notice, self.battle_key(notice)));
                    }
                    Publication::Report(report) => self.publish(report).await?,
                }
            }
        }
        self.send_all(&notices).await?;
        if let Some(winners) = self.state.status().winners {
            self.campaign.stage = Stage::Finished { winners };
        }
        self.watch_station().await
    }

    async fn publish(&mut self, report: &str) -> Result<()> {
        news::publishing::publish_report(&mut self.db, &self.campaign, report, self.now).await
    }

    /// The same for both sides of a battle. The seed keeps it from telling how much has happened before.
    fn battle_key(&self, notice: &Notice) -> Option<String> {
        let headline = self.campaign.game.rules.battle_headline(notice.detail.as_ref()?)?;
        Some(
            tokens::digest("battle", &format!("{} {} {headline}", hex::encode(self.campaign.seed), self.sequence))
                [..20]
                .to_owned(),
        )
    }

    async fn send_all(&mut self, notices: &[(&Notice, Option<String>)]) -> Result<()> {
        let mut wire = Vec::new();
        for (notice, _) in notices {
            // At a table, the wire is part of each seat's log.
            let reader = match notice.audience {
                Audience::Everyone => self.actor.filter(|_| self.campaign.game.has_table()),
                Audience::Only(seat) => Some(seat),
            };
            reader.into_iter().for_each(|seat| *self.told.entry(seat).or_default() += 1);
            if notice.audience == Audience::Everyone && notice.topic != Topic::Order {
                wire.push(notice.text.as_str());
            }
        }
        notices::spread_wire(&mut self.db, &self.campaign, &wire, self.now).await?;
        let when = self.when()?;
        self.db.add_notices(self.campaign.id, when, notices).await
    }

    pub async fn send(&mut self, notice: &Notice, battle_key: Option<&str>) -> Result<()> {
        self.send_all(&[(notice, battle_key.map(str::to_owned))]).await
    }

    pub async fn announce(&mut self, text: impl Into<String>) -> Result<()> {
        self.send(&Notice::new(Audience::Everyone, Topic::Campaign, text), None).await
    }
}

fn split<T>(result: Result<T, Failure>) -> Result<Result<T, Refusal>> {
    match result {
        Ok(done) => Ok(Ok(done)),
        Err(Failure::Refused(refusal)) => Ok(Err(refusal)),
        Err(Failure::Broken(error)) => Err(error.into()),
    }
}
