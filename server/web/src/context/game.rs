//! What a request may learn of its campaign's game and rules.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::campaigns::log::Attendance;
use galaxy_engine::{
    game::CardFiles,
    kit::{name::Name, news::Place, prose::list, seat::Seat},
    tabletop::TableView,
};
use galaxy_engine::{
    game::{Closing, PhaseStatus},
    kit::Moment,
};
use galaxy_model::rulebooks::Rulebook;
use galaxy_site::{play::oversight::PublicGame, rulebooks::book};
use galaxy_store::{
    Db,
    campaigns::Stage,
    people::{Entrant, empire_names},
};

use super::CampaignContext;
use crate::http::WebError;

impl CampaignContext {
    pub async fn public_game(&self, db: &mut Db) -> Result<PublicGame> {
        PublicGame::load(&self.request.site, db, &self.campaign).await
    }

    /// The rules as they hold today.
    pub async fn book(&self, db: &mut Db) -> Result<Arc<Rulebook>> {
        if self.campaign.game.has_phases() {
            return galaxy_site::rulebooks::own::rendered(&self.request.site.books, db, &self.campaign).await;
        }
        let (edition, settings) = self.campaign.rules_in_force();
        book::published(&self.request.site.books, db, edition, Some(settings)).await
    }

    /// Its game's script referees it, and no person does.
    pub fn is_unattended(&self) -> bool {
        self.campaign.game_masters.current.is_none() && galaxy_homebrew::referees_itself(&self.campaign.options)
    }

    /// For a page that only a game with drafts has.
    pub fn with_drafts<T>(&self, view: T) -> Result<T, WebError> {
        self.campaign.game.has_drafts().then_some(view).ok_or(WebError::NotFound)
    }

    /// For a page that only a group's own game has.
    pub fn with_phases<T>(&self, part: T) -> Result<T, WebError> {
        self.campaign.game.has_phases().then_some(part).ok_or(WebError::NotFound)
    }

    pub async fn closes_at(&self, db: &mut Db, closing: Option<Closing>) -> Result<Option<Moment>> {
        let Some(closing) = closing else { return Ok(None) };
        Ok(self.campaign.closes_at(closing, &db.holidays(self.campaign.id).await?))
    }

    /// In a game without drafts, its stage and whom it waits for.
    pub async fn waiting(&self, db: &mut Db) -> Result<Option<String>> {
        if self.campaign.game.has_phases() {
            let whom = |phase: &PhaseStatus| match (phase.is_halted, phase.is_with_referee) {
                (true, _) => "its script to be mended",
                (_, true) => "the referee",
                _ => "orders",
            };
            return Ok(self
                .public_game(db)
                .await?
                .phase()
                .map(|phase| format!("{}: waiting for {}.", phase.title, whom(&phase))));
        }
        let table = self.public_table(db).await?.filter(|table| table.winners().is_none() && !table.is_paused());
        Ok(table.map(|table| format!("{}: {}.", table.stage(), table.waiting_for())))
    }

    /// For a page that only a table has.
    pub fn card_files(&self) -> Result<CardFiles, WebError> {
        self.campaign.game.has_table().then_some(self.campaign.game.supports.cards).ok_or(WebError::NotFound)
    }

    /// None before the start, and in a game that has no table.
    pub async fn public_table(&self, db: &mut Db) -> Result<Option<Arc<dyn TableView>>> {
        if !self.campaign.game.has_table() {
            return Ok(None);
        }
        Ok(self.public_game(db).await?.table())
    }

    /// Empty unless the game is running.
    pub async fn attendance(&self, db: &mut Db) -> Result<Vec<Attendance>> {
        let Stage::Running(_) = self.campaign.stage else { return Ok(Vec::new()) };
        let seats = self.public_game(db).await?.attendance();
        let row = |entrant: &Entrant| {
            let seat = seats.get(entrant.seat?.index())?;
            Some(Attendance {
                id: entrant.id,
                empire: entrant.name().to_owned(),
                player: entrant.played_by(),
                is_stand_in: entrant.absence.is_some(),
                has_played: seat.has_played,
                missed: seat.missed_turns,
            })
        };
        Ok(self.entrants.iter().filter(|entrant| entrant.has_a_voice()).filter_map(row).collect())
    }

    /// A game that cannot be read owes no report.
    pub async fn is_report_due(&self, db: &mut Db) -> bool {
        self.public_game(db).await.is_ok_and(|game| game.is_report_due())
    }

    /// Each vote to end the game, in words.
    pub async fn votes_to_end(&self, db: &mut Db) -> Result<Vec<String>> {
        let names = empire_names(&self.entrants);
        let name = |seat: &Seat| names.get(seat.index()).map_or("", String::as_str);
        let sentence = |(voter, winners): &(Seat, Vec<Seat>)| match winners.is_empty() {
            true => format!("{} votes for a draw.", name(voter)),
            false => format!("{} votes for a win by {}.", name(voter), list(winners.iter().map(name), "and")),
        };
        Ok(self.public_game(db).await?.votes().iter().map(sentence).collect())
    }

    /// Before the game starts, these are the homes on the roster.
    pub async fn atlas(&self, db: &mut Db) -> Result<Vec<Place>> {
        if self.campaign.has_started() {
            return Ok(self.public_game(db).await?.atlas());
        }
        let home = |(entrant, seat): (&Entrant, u8)| {
            let name = Name::new(entrant.entry.get(self.campaign.game.forms.home?)?).ok()?;
            Some(Place { name, owner: Seat(seat) })
        };
        Ok(self.empires().zip(0..).filter_map(home).collect())
    }
}
