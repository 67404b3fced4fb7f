//! The visitor's own seat, and what waits for it.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_app::turn::{alerts::Alert, player_nav::PlayerNav};
use galaxy_engine::{
    game::{SeatStatus, View},
    kit::{prose::count, seat::Seat},
};

use super::CampaignTx;
use crate::{
    accounts::tokens,
    campaigns::{CampaignContext, empire_names},
    store::{
        Db,
        campaigns::{Campaign, Stage},
        games::Draft,
        people::Entrant,
    },
    web::WebError,
};

const NO_SEAT: WebError = WebError::Forbidden("You have no seat in this game.");

/// What every private page starts from.
pub struct Seated {
    pub db: Db,
    pub seat: Seat,
    pub view: Arc<dyn View>,
    /// Changes whenever the game does, as far as the seat can tell.
    pub news: String,
    pub draft: Draft,
    pub nav: PlayerNav,
}

impl CampaignContext {
    /// For a page that only a game with drafts has.
    pub fn with_drafts<T>(&self, view: T) -> Result<T, WebError> {
        self.campaign.game.has_drafts().then_some(view).ok_or(WebError::NotFound)
    }

    /// The visitor's own seat: the only one that any route acts on or shows.
    pub fn seat(&self) -> Result<Seat, WebError> {
        self.request.user()?;
        self.entrant().and_then(|entrant| entrant.seat).ok_or(NO_SEAT)
    }

    /// Takes the lock, and checks that the seat did not change hands while this waited for it.
    pub async fn begin_as_player(&self) -> Result<(CampaignTx, Seat, Entrant), WebError> {
        let (seat, user) = (self.seat()?, self.request.user()?.id);
        let mut tx = self.begin().await?;
        let entrant = tx.find_entrant(|entrant| entrant.seat == Some(seat) && entrant.user_id == user).await?;
        Ok((tx, seat, entrant.ok_or(NO_SEAT)?))
    }

    /// Another seat of this game, by its number as typed.
    pub fn rival(&self, typed: &str) -> Option<Seat> {
        let seat = Seat(typed.parse().ok()?);
        (self.seat().ok()? != seat && self.entrants.iter().any(|entrant| entrant.seat == Some(seat))).then_some(seat)
    }

    pub async fn seated(&self) -> Result<Seated, WebError> {
        let seat = self.seat()?;
        let mut db = self.request.db().await?;
        // Taken first: news that comes while the page is being made then shows as a change.
        let (news, draft) = (news_mark(&mut db, &self.campaign, seat).await?, db.draft(self.campaign.id, seat).await?);
        let mark = page_mark(&news, &draft);
        let (view, status) = super::seat_of(&mut db, &self.campaign, seat).await?;
        let mut alerts = alerts_from(&mut db, &self.campaign, seat, &status).await?;
        alerts.retain(|alert| alert.is_urgent);
        Ok(Seated {
            db,
            seat,
            view,
            news,
            draft,
            nav: PlayerNav { seat, empires: empire_names(&self.entrants), alerts, mark },
        })
    }
}

/// It changes only with what the seat may read. A notice's id would count everyone's, so it is hashed with the seed.
pub(super) async fn news_mark(db: &mut Db, campaign: &Campaign, seat: Seat) -> Result<String> {
    let (notice, messages) = (db.latest_notice(campaign.id, seat).await?, db.count_messages(campaign.id, seat).await?);
    let day = if let Stage::Running(day) = campaign.stage { Some(day.date) } else { None };
    Ok(tokens::key_of("mark", &format!("{} {notice} {messages} {day:?}", hex::encode(campaign.seed))))
}

/// Changes whenever anything on the seat's pages does.
pub(super) fn page_mark(news: &str, draft: &Draft) -> String {
    tokens::key_of("page", &format!("{news} {} {}", draft.generation, draft.text))
}

pub async fn alerts(db: &mut Db, campaign: &Campaign, seat: Seat) -> Result<Vec<Alert>> {
    let (game, _) = super::load(db, campaign).await?;
    let status = game.status();
    let votes = &status.votes;
    let own = status.seats.get(seat.index()).context("an entrant's seat is not in the game")?;
    let mut alerts = alerts_from(db, campaign, seat, own).await?;
    if status.winners.is_none() && !own.out && !votes.is_empty() && votes.iter().all(|(voter, _)| *voter != seat) {
        let href = format!("/c/{}{}", campaign.slug, ending_path(campaign));
        alerts.push(Alert { text: "A vote on ending the game".to_owned(), href, is_urgent: false });
    }
    Ok(alerts)
}

/// Where a player votes to end the game.
pub(super) fn ending_path(campaign: &Campaign) -> &'static str {
    if campaign.game.has_table() { "/turn" } else { "/turn/diplomacy#ending" }
}

async fn alerts_from(db: &mut Db, campaign: &Campaign, seat: Seat, status: &SeatStatus) -> Result<Vec<Alert>> {
    let unread: i64 = db.conversations(campaign.id, seat).await?.iter().map(|(_, _, unread)| unread).sum();
    let is_handed_over = db.is_being_handed_over(campaign.id, seat).await?;
    let handover = Alert {
        text: "A handover of your seat is proposed".to_owned(),
        href: format!("/c/{}/seat", campaign.slug),
        is_urgent: true,
    };
    let all = [
        (status.must_answer, "An attack waits for your answer".to_owned(), "#answer", true),
        (unread > 0, count(unread, "new message"), "/diplomacy", true),
        (
            status.offers_to_answer > 0,
            format!("{} to answer", count(status.offers_to_answer, "offer")),
            "/diplomacy#offers",
            true,
        ),
        (status.missed_turns > 0, format!("{} to catch up", count(status.missed_turns, "day")), "", false),
        match campaign.game.has_table() {
            true => (status.has_turn_to_take, "It is your move".to_owned(), "", true),
            false => (status.has_turn_to_take, "Today’s turn is not finished".to_owned(), "", false),
        },
    ];
    let alert =
        |(_, text, path, is_urgent)| Alert { text, href: format!("/c/{}/turn{path}", campaign.slug), is_urgent };
    Ok(all.into_iter().filter(|(applies, ..)| *applies).map(alert).chain(is_handed_over.then_some(handover)).collect())
}
