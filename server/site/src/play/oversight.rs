//! The little that a reader, a host or a moderator may learn from the game.

use galaxy_engine::kit::prose::day_name;
use galaxy_store::campaigns::Stage;
use std::sync::Arc;

use anyhow::Result;
use galaxy_engine::game::PhaseStatus;
use galaxy_engine::{
    game::{Publication, State},
    kit::{lookup::stem, news::Place, notice::Audience, seat::Seat},
    tabletop::TableView,
};
use galaxy_model::campaigns::DatedNotice;
use galaxy_store::{Db, campaigns::Campaign};
use jiff::civil::Date;

use super::CampaignTx;
use super::refereeing::homebrew;
use crate::{games, site::Site};

/// A game, with only its public side showing.
pub struct PublicGame(Arc<dyn State>);

/// Every member sees this.
#[derive(Clone, Copy)]
pub struct Attendance {
    pub has_played: bool,
    /// A paused day is not missed.
    pub missed_turns: usize,
}

impl PublicGame {
    /// It takes no lock.
    pub async fn load(site: &Site, db: &mut Db, campaign: &Campaign) -> Result<Self> {
        Ok(Self(site.games.latest(db, campaign).await?.state))
    }

    pub fn within(tx: &CampaignTx) -> Self {
        Self(Arc::clone(&tx.state))
    }

    /// By seat. A game that is played in phases shows for itself who is ready, when that is no secret.
    pub fn attendance(&self) -> Vec<Attendance> {
        let is_secret = self.reader_view().is_ok_and(|view| view.turn.is_some_and(|turn| turn.hides_who_is_ready));
        let seats = self.0.status().seats.into_iter().filter(|_| !is_secret);
        seats.map(|seat| Attendance { has_played: seat.has_played, missed_turns: seat.missed_turns }).collect()
    }

    /// Whether a report is owed for a day that was not played.
    pub fn is_report_due(&self) -> bool {
        self.0.status().is_report_due
    }

    /// Each vote to end the game, with the winners that it names.
    pub fn votes(&self) -> Vec<(Seat, Vec<Seat>)> {
        self.0.status().votes
    }

    /// Those whom anyone can see that the game waits for. Who is ready, or has taken today's turn, plays no part.
    pub fn openly_awaited(&self, campaign: &Campaign) -> Vec<Seat> {
        let status = self.0.status();
        let seats = status.seats.iter().zip((0..).map(Seat));
        match self.table() {
            _ if status.winners.is_some() || status.paused => Vec::new(),
            Some(table) => table.clocks().iter().filter_map(|clock| clock.wait.who).collect(),
            None if campaign.game.has_phases() => {
                seats.filter(|(own, _)| own.question.is_some()).map(|(_, seat)| seat).collect()
            }
            None => seats.filter(|(own, _)| !own.out).map(|(_, seat)| seat).collect(),
        }
    }

    /// The round, phase or day in play.
    pub fn stage(&self, campaign: &Campaign) -> String {
        match (self.table(), self.phase(), &campaign.stage) {
            (Some(table), ..) => table.stage(),
            (_, Some(phase), _) => phase.title,
            (.., Stage::Running(day)) => day_name(day.date),
            _ => String::new(),
        }
    }

    pub fn phase(&self) -> Option<PhaseStatus> {
        self.0.status().phase
    }

    /// In a group's own game.
    pub fn reader_view(&self) -> Result<galaxy_homebrew::view::View> {
        Ok(homebrew(&*self.0)?.reader_view())
    }

    /// Likewise.
    pub fn rolls(&self) -> Result<Vec<(Option<usize>, galaxy_homebrew::state::Roll)>> {
        Ok(homebrew(&*self.0)?.rolls())
    }

    /// Likewise: its file, as far as any member may know it.
    pub fn file(&self) -> Result<galaxy_homebrew::file::GameFile> {
        Ok(homebrew(&*self.0)?.file(galaxy_homebrew::desk::Access::Own(None)))
    }

    /// Likewise: the number of a turn's last report.
    pub fn report_of_turn(&self, turn: u32) -> Option<u32> {
        homebrew(&*self.0).ok()?.report_of_turn(turn)
    }

    /// What the last map is drawn from; nothing until the game is over.
    pub fn overview(&self) -> Vec<Arc<dyn galaxy_engine::game::View>> {
        if self.0.status().winners.is_some() { super::record::overview(&*self.0) } else { Vec::new() }
    }

    pub fn atlas(&self) -> Vec<Place> {
        self.0.atlas()
    }

    /// None before the start, and in a game that has no table.
    pub fn table(&self) -> Option<Arc<dyn TableView>> {
        self.0.public_view()
    }
}

/// A seat's orders of one kind on one day, and what it was told of them. These are secrets: the caller makes the
/// reading public.
pub async fn unseal(tx: &mut CampaignTx, seat: Seat, day: Date, word: &str) -> Result<(Vec<String>, Vec<DatedNotice>)> {
    let (mut orders, mut notices) = (Vec::new(), Vec::new());
    let mut state = tx.campaign.game.rules.new_state();
    let spelt = |word: &str| stem(word).replace("ise", "ize");
    for row in tx.db.log_of_seat(tx.campaign.id, seat, day).await? {
        if tx.campaign.game.rules.verb_of(&row.input).map(|verb| spelt(&verb)) != Some(spelt(word)) {
            continue;
        }
        // What a step told people is in its own events, so no earlier step is needed.
        let publications = games::replay(&tx.campaign, &mut *state, &row)?;
        orders.push(row.input);
        notices.extend(publications.into_iter().filter_map(|publication| match publication {
            Publication::Notice(notice) if notice.audience == Audience::Only(seat) => {
                Some(DatedNotice { at: row.when.at, day, notice, battle_key: None })
            }
            _ => None,
        }));
    }
    Ok((orders, notices))
}
