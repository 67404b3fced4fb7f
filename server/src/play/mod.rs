//! Playing a campaign's game: the only door between the site and the engine's hidden state.

mod calling;
mod clock;
mod drafts;
mod handover;
pub mod live;
pub mod orders;
mod oversight;
pub mod quarters;
pub mod record;
mod seating;
mod station;
pub mod turn;

use anyhow::{Context, Result};
use galaxy_app::notices::Kind;
use galaxy_engine::{
    game::{Commit, Entry, Game, Leniency},
    kit::{
        Moment,
        dice::Dice,
        fields::Form,
        notice::{Audience, Notice, Topic},
        refusal::Refusal,
        seat::Seat,
    },
    registry::AnyView,
    ruleset::{Directive, Publication, SeatStatus},
};

pub use self::handover::empire_known_to;
use crate::{
    accounts::tokens,
    news, notices,
    site::Site,
    store::{
        Db,
        campaigns::{Campaign, Stage},
        games::When,
        jobs::Job,
    },
};

/// A game as its log leaves it, and the log's length.
async fn load(db: &mut Db, campaign: &Campaign) -> Result<(Box<dyn Game>, i64)> {
    let mut game = (campaign.ruleset.new_game)();
    let snapshot = db.snapshot(campaign.id, campaign.ruleset.revision).await?;
    // A snapshot is only a cache: without a readable one, the whole log is replayed.
    let mut sequence = snapshot.filter(|(_, state)| game.restore(state).is_ok()).map_or(0, |(sequence, _)| sequence);
    for row in db.log_after(campaign.id, sequence).await? {
        // Serde's own message could quote a secret.
        game.replay(&row.events)
            .ok()
            .with_context(|| format!("step {} of the game's log cannot be read", row.sequence))?;
        sequence = row.sequence;
    }
    Ok((game, sequence))
}

/// What a seat may know, without taking the campaign's lock.
pub async fn seat_of(db: &mut Db, campaign: &Campaign, seat: Seat) -> Result<(AnyView, SeatStatus)> {
    let (game, _) = load(db, campaign).await?;
    game.view(seat).zip(game.status().seats.get(seat.index()).cloned()).context("an entrant's seat is not in the game")
}

/// One transaction on a campaign, which every other writer waits for. Dropping it changes nothing.
pub struct Sitting {
    pub db: Db,
    pub campaign: Campaign,
    /// The time at which things now happen.
    pub now: Moment,
    game: Box<dyn Game>,
    dice: Dice,
    sequence: i64,
    opened_at_sequence: i64,
    /// When the day in play then ended.
    opened_in_day: Option<Moment>,
    to_call: Vec<(Seat, Kind)>,
}

impl Sitting {
    /// Brings the clock up to date first, so that no order can land in a day that has ended.
    pub async fn open(site: &Site, campaign: i64) -> Result<Self> {
        let now = site.game_time().await?;
        Self::within(site.store.begin().await?, campaign, now).await
    }

    pub async fn within(mut db: Db, campaign: i64, now: Moment) -> Result<Self> {
        let campaign = db.lock_campaign(campaign).await?;
        let (game, sequence) = load(&mut db, &campaign).await?;
        let dice = Dice::seeded(campaign.seed);
        let opened_in_day = campaign.day_ends_at();
        let mut sitting = Self {
            db,
            campaign,
            now,
            game,
            dice,
            sequence,
            opened_at_sequence: sequence,
            opened_in_day,
            to_call: Vec::new(),
        };
        sitting.advance_to(now).await?;
        Ok(sitting)
    }

    pub async fn close(mut self) -> Result<()> {
        self.run_held_drafts().await?;
        self.call_players().await?;
        if self.campaign.day_ends_at() != self.opened_in_day {
            self.remind_players().await?;
        }
        let Campaign { id, ruleset, .. } = self.campaign;
        if self.sequence != self.opened_at_sequence {
            self.db.save_snapshot(id, self.sequence, ruleset.revision, &self.game.snapshot()?).await?;
            for (_, seat) in self.game.status().seats.into_iter().zip(0..).filter(|(status, _)| status.out) {
                self.db.mark_out(id, Seat(seat)).await?;
            }
        }
        self.db.save_campaign(&self.campaign).await?;
        let due_at = self.next_due()?;
        self.db.schedule(Job::Clock, id, due_at).await?;
        self.db.commit().await
    }

    pub fn view(&self, seat: Seat) -> Result<AnyView> {
        self.game.view(seat).context("an entrant's seat is not in the game")
    }

    pub async fn direct(&mut self, directive: &Directive) -> Result<Result<(), Refusal>> {
        match self.game.direct(directive, &mut self.dice, self.now)? {
            Ok(entry) => self.record(&entry).await.map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    pub async fn commit(&mut self, seat: Seat, text: &str, leniency: Leniency) -> Result<Commit> {
        let commit = self.game.commit(seat, text, leniency, &mut self.dice, self.now)?;
        for entry in &commit.entries {
            self.record(entry).await?;
        }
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

    async fn record(&mut self, entry: &Entry) -> Result<()> {
        self.sequence += 1;
        let when = self.when()?;
        self.db.append(self.campaign.id, self.sequence, when, entry, self.campaign.ruleset.revision).await?;
        for publication in &entry.publications {
            match publication {
                Publication::Notice(notice) => {
                    self.note_for_calling(notice, entry.seat);
                    self.send(notice, self.battle_key(notice).as_deref()).await?
                }
                Publication::Report(report) => {
                    news::publishing::publish_report(&mut self.db, &self.campaign, report, self.now).await?
                }
            }
        }
        if let Some(winners) = self.game.status().winners {
            self.campaign.stage = Stage::Finished { winners };
        }
        self.watch_station().await
    }

    /// The same for both sides of a battle. The seed keeps it from telling how much has happened before.
    fn battle_key(&self, notice: &Notice) -> Option<String> {
        let headline = notice.detail.as_ref()?.battle_headline()?;
        Some(
            tokens::digest("battle", &format!("{} {} {headline}", hex::encode(self.campaign.seed), self.sequence))
                [..20]
                .to_owned(),
        )
    }

    pub async fn send(&mut self, notice: &Notice, battle_key: Option<&str>) -> Result<()> {
        let when = self.when()?;
        if notice.audience == Audience::Everyone {
            notices::spread_wire(&mut self.db, &self.campaign, &notice.text, self.now).await?;
        }
        self.db.add_notice(self.campaign.id, when, notice, battle_key).await
    }

    pub async fn announce(&mut self, text: impl Into<String>) -> Result<()> {
        self.send(&Notice::new(Audience::Everyone, Topic::Campaign, text), None).await
    }
}
