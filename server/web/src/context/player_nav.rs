//! The visitor's own seat, and what waits for it.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::turn::{alerts::Alert, player_nav::PlayerNav};
use galaxy_engine::{
    game::{SeatStatus, View},
    kit::{prose::count, seat::Seat},
};
use galaxy_model::routes::{CampaignLink, to};
use galaxy_site::{
    play::{Player, notify::ending_path, oversight::PublicGame},
    site::Site,
};
use galaxy_store::{
    Db,
    campaigns::{Campaign, Stage},
    games::Draft,
    people::empire_names,
    tokens,
};

use super::CampaignContext;
use crate::http::WebError;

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
    /// The visitor's own seat: the only one that any route acts on or shows.
    pub fn player(&self) -> Result<Player, WebError> {
        Player::among(&self.entrants, self.campaign.id, self.request.user()?).ok_or(WebError::NO_SEAT)
    }

    pub fn seat(&self) -> Result<Seat, WebError> {
        self.player().map(Player::seat)
    }

    pub async fn view(&self, db: &mut Db) -> Result<(Arc<dyn View>, SeatStatus), WebError> {
        Ok(self.player()?.view(&self.request.site, db, &self.campaign).await?)
    }

    /// The visitor's seat or, for the game master, the one that stands for them.
    pub fn correspondent(&self) -> Result<Seat, WebError> {
        if self.referee().is_ok_and(|referee| referee.is_game_master()) { Ok(Seat::GAME_MASTER) } else { self.seat() }
    }

    /// Someone whom the visitor can write to, by their number as typed.
    pub fn addressee(&self, typed: &str) -> Option<Seat> {
        let seat = Seat(typed.parse().ok()?);
        let is_there = match seat {
            Seat::GAME_MASTER => !self.campaign.game_masters.all.is_empty(),
            _ => self.entrants.iter().any(|entrant| entrant.seat == Some(seat)),
        };
        (self.correspondent().ok()? != seat && is_there).then_some(seat)
    }

    /// For a player or the game master, on a page that needs no view.
    pub async fn nav(&self, db: &mut Db) -> Result<PlayerNav, WebError> {
        let seat = self.correspondent()?;
        let mark = page_mark(&news_mark(db, &self.campaign, seat).await?, &db.draft(self.campaign.id, seat).await?);
        let mut alerts = match self.player() {
            Ok(player) => {
                let status = player.status(&self.request.site, db, &self.campaign).await?;
                alerts_from(db, &self.campaign, seat, &status).await?
            }
            Err(_) => unread_messages(db, &self.campaign, seat).await?.into_iter().collect(),
        };
        alerts.retain(|alert| alert.is_urgent);
        let seated = self.entrants.iter().filter(|entrant| entrant.seat.is_some());
        Ok(PlayerNav { seat, empires: seated.map(|entrant| entrant.name().to_owned()).collect(), alerts, mark })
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
        let news = news_mark(&mut db, &self.campaign, seat).await?;
        let draft = db.draft(self.campaign.id, seat).await?;
        let (view, status) = self.view(&mut db).await?;
        let mut alerts = alerts_from(&mut db, &self.campaign, seat, &status).await?;
        alerts.retain(|alert| alert.is_urgent);
        let nav = PlayerNav { seat, empires: empire_names(&self.entrants), alerts, mark: page_mark(&news, &draft) };
        Ok(Seated { db, seat, view, news, draft, nav })
    }
}

/// It changes only with what the seat may read. A notice's id would count everyone's, so it is hashed with the seed.
pub async fn news_mark(db: &mut Db, campaign: &Campaign, seat: Seat) -> Result<String> {
    let (notice, messages) = (db.latest_notice(campaign.id, seat).await?, db.count_messages(campaign.id, seat).await?);
    let day = if let Stage::Running(day) = campaign.stage { Some(day.date) } else { None };
    Ok(campaign.seed.key_of("mark", &format!("{notice} {messages} {day:?}")))
}

/// Changes whenever anything on the seat's pages does.
pub fn page_mark(news: &str, draft: &Draft) -> String {
    tokens::key_of("page", &format!("{news} {} {}", draft.generation, draft.text))
}

pub async fn alerts(site: &Site, db: &mut Db, campaign: &Campaign, player: Player) -> Result<Vec<Alert>> {
    let (seat, own) = (player.seat(), player.status(site, db, campaign).await?);
    let votes = PublicGame::load(site, db, campaign).await?.votes();
    let mut alerts = alerts_from(db, campaign, seat, &own).await?;
    if matches!(campaign.stage, Stage::Running(_))
        && !own.out
        && !votes.is_empty()
        && votes.iter().all(|(voter, _)| *voter != seat)
    {
        let href = ending_path(campaign).of(&campaign.slug).href();
        alerts.push(Alert { text: "A vote on ending the game".to_owned(), href, is_urgent: false });
    }
    Ok(alerts)
}

pub async fn unread_messages(db: &mut Db, campaign: &Campaign, seat: Seat) -> Result<Option<Alert>> {
    let unread: i64 = db.conversations(campaign.id, seat).await?.iter().map(|(_, _, unread)| unread).sum();
    let href = to::TURN_DIPLOMACY.of(&campaign.slug).href();
    Ok((unread > 0).then(|| Alert { text: count(unread, "new message"), href, is_urgent: true }))
}

async fn alerts_from(db: &mut Db, campaign: &Campaign, seat: Seat, status: &SeatStatus) -> Result<Vec<Alert>> {
    let unread = unread_messages(db, campaign, seat).await?;
    let is_handed_over = db.is_being_handed_over(campaign.id, seat).await?;
    let handover = Alert {
        text: "A handover of your seat is proposed".to_owned(),
        href: to::SEAT.of(&campaign.slug).href(),
        is_urgent: true,
    };
    let all = [
        (status.must_answer, "An attack waits for your answer".to_owned(), to::TURN.anchor("answer"), true),
        (
            status.offers_to_answer > 0,
            format!("{} to answer", count(status.offers_to_answer, "offer")),
            to::TURN_DIPLOMACY.anchor("offers"),
            true,
        ),
        (status.missed_turns > 0, format!("{} to catch up", count(status.missed_turns, "day")), to::TURN.link(), false),
        match campaign.game.has_table() {
            true => (status.has_turn_to_take, "It is your move".to_owned(), to::TURN.link(), true),
            false if campaign.game.has_phases() => {
                (status.has_turn_to_take, "Your orders are wanted".to_owned(), to::TURN.link(), false)
            }
            false => (status.has_turn_to_take, "Today’s turn is not finished".to_owned(), to::TURN.link(), false),
        },
    ];
    let alert = |(_, text, link, is_urgent): (bool, String, CampaignLink, bool)| Alert {
        text,
        href: link.of(&campaign.slug).href(),
        is_urgent,
    };
    let mut alerts: Vec<Alert> = all.into_iter().filter(|(applies, ..)| *applies).map(alert).collect();
    unread.into_iter().for_each(|unread| alerts.insert(status.must_answer.into(), unread));
    Ok(alerts.into_iter().chain(is_handed_over.then_some(handover)).collect())
}
