//! A user's deadlines as an iCalendar feed. Its link is its only key, so it names no attacker and no planet.

use anyhow::Result;
use axum::{http::header, response::IntoResponse};
use galaxy_engine::kit::Moment;
use galaxy_model::routes::to;
use galaxy_site::{play::Player, site::Site};
use galaxy_store::{
    Db,
    accounts::User,
    campaigns::{Campaign, Stage},
    recovery::Purpose,
};
use icalendar::{Calendar, Component, Event};
use jiff::{Timestamp, ToSpan};

use crate::http::{Reply, RequestContext, WebError, cache::entity_tag};

const DAYS_AHEAD: usize = 14;

/// Each with a name that stays the same if its time moves, its time, and what it is.
async fn deadlines(
    site: &Site,
    db: &mut Db,
    campaign: &Campaign,
    user: &User,
) -> Result<Vec<(String, Moment, &'static str)>> {
    let mut entrants = db.entrants(campaign.id).await?;
    entrants.retain(|entrant| !entrant.is_out);
    let player = Player::among(&entrants, campaign.id, user);
    let (Stage::Running(today), Some(player), false) = (&campaign.stage, player, campaign.is_practice) else {
        return Ok(Vec::new());
    };
    let (view, own) = player.view(site, db, campaign).await?;
    if campaign.game.has_phases() {
        let closing = galaxy_site::play::oversight::PublicGame::load(site, db, campaign)
            .await?
            .phase()
            .and_then(|phase| phase.closes);
        let holidays = db.holidays(campaign.id).await?;
        let deadline = closing.and_then(|closing| campaign.closes_at(closing, &holidays)).zip(own.question);
        return Ok(deadline.map(|(at, phase)| (format!("orders-{phase}"), at, "orders close")).into_iter().collect());
    }
    if campaign.game.has_table() {
        let deadline = view.deadline().filter(|_| !today.is_paused);
        return Ok(deadline.map(|deadline| ("move".to_owned(), deadline, "your move is due")).into_iter().collect());
    }
    let (calendar, holidays) = (&campaign.calendar, db.holidays(campaign.id).await?);
    let mut deadlines = Vec::new();
    for date in today.date.series(1.day()).take(DAYS_AHEAD) {
        let (ends_at, is_paused) = match date == today.date {
            true => (today.ends_at, today.is_paused),
            false => (calendar.end_of(date)?, calendar.is_paused_on(date, &holidays)),
        };
        deadlines.extend((!is_paused).then(|| (format!("turn-{date}"), ends_at, "the turn closes")));
    }
    deadlines
        .extend(view.deadline().map(|deadline| ("answer".to_owned(), deadline, "last moment to answer an attack")));
    Ok(deadlines)
}

fn stamp(time: Moment) -> Result<String> {
    Ok(Timestamp::from_second(time)?.strftime("%Y%m%dT%H%M%SZ").to_string())
}

pub async fn feed(request: RequestContext) -> Reply {
    let origin = request.site.id_origin(&request.origin).await?;
    let mut db = request.db().await?;
    let (user, _) =
        db.follow_link(Purpose::Calendar, request.param("token"), request.now).await?.ok_or(WebError::DeadLink)?;
    let mut calendar = Calendar::new();
    calendar
        .name(&format!("{} deadlines", request.site.settings().name()))
        .append_property(("X-PUBLISHED-TTL", "PT1H"));
    let mut listed = String::new();
    let host = origin.rsplit('/').next().unwrap_or_default();
    for campaign in db.campaigns_of(user.id).await? {
        for (name, time, what) in deadlines(&request.site, &mut db, &campaign, &user).await? {
            listed += &format!("{} {} {name} {time}\n", campaign.slug, campaign.title);
            let mut event = Event::new();
            event
                .uid(&format!("{name}-{}@{host}", campaign.slug))
                .summary(&format!("{}: {what}", campaign.title))
                .url(&format!("{}{}", request.origin, to::TURN.of(&campaign.slug)))
                .add_property("DTSTAMP", stamp(request.now)?)
                .add_property("DTSTART", stamp(time)?)
                .add_property("TRANSP", "TRANSPARENT");
            calendar.push(event.done());
        }
    }
    Ok((
        [(header::CONTENT_TYPE, "text/calendar; charset=utf-8")],
        entity_tag(&format!("{} {listed}", request.origin)),
        calendar.to_string(),
    )
        .into_response())
}
