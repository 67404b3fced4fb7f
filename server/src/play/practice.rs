//! A private game against bots, whose days end when its player says so.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::{campaigns::practice as pages, frame::forms::FormState};
use galaxy_engine::{
    game::{Game, Practice},
    kit::name::Name,
};
use jiff::civil::Date;

use super::{
    Sitting,
    orders::{self, Freshness},
    turn,
};
use crate::{
    accounts::{begin_session, sign_up, tokens},
    campaigns::InCampaign,
    limits::{DAY, MAX_PRACTICE_GAMES_A_DAY},
    store::{
        Db,
        campaigns::{Campaign, Stage},
        people::Entrant,
    },
    web::{Reply, Visit, WebError, redirect},
};

async fn present_game(db: &mut Db, user: i64) -> Result<Option<Campaign>> {
    Ok(db.campaigns_of(user).await?.into_iter().find(|campaign| campaign.is_practice))
}

/// The first game that can be practised.
fn practised(visit: &Visit) -> Result<(&Arc<Game>, &Practice), WebError> {
    let mut games = visit.site.store.catalog.games().iter();
    games.find_map(|game| Some((game, game.supports.practice.as_ref()?))).ok_or(WebError::NotFound)
}

async fn page(visit: &Visit, form: &FormState) -> Reply {
    let (game, _) = practised(visit)?;
    let present = present_game(&mut visit.db().await?, visit.user().map_or(0, |user| user.id)).await?;
    Ok(visit.form_page(form.is_valid(), || pages::start(game, present.map(|campaign| campaign.slug), form)))
}

pub async fn show(visit: Visit) -> Reply {
    page(&visit, &FormState::with(practised(&visit)?.1.entry.get("name").map(|name| ("empire", name)))).await
}

/// Its player is no host, so that practice gives a stranger none of a host's powers.
pub async fn start(visit: Visit) -> Reply {
    let mut form = visit.form();
    let (game, practice) = practised(&visit)?;
    let name = Name::new(form.get("empire")).map_err(|fault| form.refuse("empire", fault.to_string()));
    let account = match visit.user() {
        Ok(user) => Some((visit.site.store.begin().await?, user.id)),
        Err(_) => sign_up::create(&visit, &mut form, false).await?,
    };
    let (Ok(name), Some((mut db, user))) = (name, account) else { return page(&visit, &form).await };
    if db.count_attempt(&format!("practice {user}"), visit.now, DAY).await?.0 > MAX_PRACTICE_GAMES_A_DAY {
        drop(db);
        form.refuse("", format!("You can start {MAX_PRACTICE_GAMES_A_DAY} practice games in a day."));
        return page(&visit, &form).await;
    }
    if let Some(old) = present_game(&mut db, user).await? {
        db.delete_campaign(&old).await?;
    }
    let new = Campaign {
        title: "Practice game".to_owned(),
        is_public: false,
        is_practice: true,
        options: practice.settings.clone(),
        ..Campaign::new(format!("practice-{}", &tokens::random()[..12]), Arc::clone(game), Date::default())
    };
    let campaign = db.create_campaign(&new).await?.ok_or(WebError::NotFound)?;
    let mut sitting = Sitting::within(db, campaign.id, visit.now).await?;
    let mut entry = practice.entry.clone();
    entry.insert("name".to_owned(), name.to_string());
    sitting.admit(Entrant { user_id: user, entry, ..Entrant::default() }).await?.map_err(anyhow::Error::from)?;
    for character in game.rivals_on_offer() {
        sitting.seat_bot(character).await?.map_err(anyhow::Error::from)?;
    }
    sitting.start().await?;
    sitting.close().await?;
    let turn = format!("/c/{}/turn", campaign.slug);
    Ok(if visit.user().is_ok() {
        redirect(&turn)
    } else {
        begin_session(&visit, visit.db().await?, user, &turn).await?
    })
}

pub async fn end_day(at: InCampaign) -> Reply {
    at.seat()?;
    if !at.campaign.is_practice {
        return Ok(redirect(&at.href("/turn")));
    }
    let (mut sitting, seat, _) = at.sit_as_player().await?;
    // A double click ends one day.
    let day = match sitting.campaign.stage {
        Stage::Running(day) if day.date.to_string() == at.visit.field("day") => day,
        _ => {
            if orders::has_unsent_text(&at, &mut sitting, seat).await? {
                return orders::refuse(&at, sitting, &Freshness::DayHasEnded).await;
            }
            return Ok(redirect(&at.href("/turn")));
        }
    };
    if let Err(freshness) = orders::save_text(&at, &mut sitting, seat).await? {
        return orders::refuse(&at, sitting, &freshness).await;
    }
    let has_no_turn = sitting.db.draft(at.campaign.id, seat).await?.text.trim().is_empty()
        && sitting.seats().any(|(each, status)| each == seat && status.has_turn_to_take);
    let would_lose_turn = has_no_turn && at.visit.field("sure") != "yes";
    let (doubt, would_lose_turn) = match sitting.view(seat)?.question() {
        Some(_) => ("Answer the attack before you end the day.", false),
        None if would_lose_turn => {
            ("You have not ended your turn, and your draft is empty. End the day all the same?", true)
        }
        None => {
            sitting.end_day(day, false).await?;
            return Ok(sitting.close().await.map(|()| redirect(&at.href("/turn")))?);
        }
    };
    sitting.close().await?;
    let mut form = FormState::default();
    form.refuse("", doubt);
    turn::page(&at, turn::Aftermath { form, would_lose_turn, ..Default::default() }).await
}
