//! A private game against bots, whose days end when its player says so.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::campaigns::practice as pages;
use galaxy_engine::{
    game::{Game, Practice},
    kit::name::Name,
};
use galaxy_model::{
    forms::{FormState, field},
    ids::UserId,
    limits::{DAY, MAX_PRACTICE_GAMES_A_DAY},
    routes::to,
};
use galaxy_site::play::{
    self,
    bots::seat_bot,
    seating::{admit, start_game},
    settle_and_commit,
};
use galaxy_store::{
    Db,
    campaigns::{Campaign, Stage},
    people::Entrant,
    tokens,
};
use jiff::civil::Date;

use super::{
    orders::{self, Freshness},
    turn,
};
use crate::{
    accounts::{begin_session, sign_up},
    context::CampaignContext,
    http::{Reply, RequestContext, WebError, redirect},
};

async fn present_game(db: &mut Db, user: Option<UserId>) -> Result<Option<Campaign>> {
    let Some(user) = user else { return Ok(None) };
    Ok(db.campaigns_of(user).await?.into_iter().find(|campaign| campaign.is_practice))
}

/// The first game that can be practised.
fn practised(request: &RequestContext) -> Result<(&Arc<Game>, &Practice), WebError> {
    let mut games = request.site.store.catalog.games().iter();
    games.find_map(|game| Some((game, game.supports.practice.as_ref()?))).ok_or(WebError::NotFound)
}

async fn page(request: &RequestContext, form: &FormState) -> Reply {
    let (game, _) = practised(request)?;
    let present = present_game(&mut request.db().await?, request.user().ok().map(|user| user.id)).await?;
    Ok(request.form_page(form.is_valid(), || pages::start(game, present.map(|campaign| campaign.slug), form)))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, &FormState::with(practised(&request)?.1.entry.get("name").map(|name| (field::EMPIRE, name)))).await
}

/// Its player is no host, so that practice gives a stranger none of a host's powers.
pub async fn start(request: RequestContext) -> Reply {
    let mut form = request.form();
    let (game, practice) = practised(&request)?;
    let name = Name::new(form.get(field::EMPIRE)).map_err(|fault| form.refuse(field::EMPIRE, fault.to_string()));
    let account = match request.user() {
        Ok(user) => Some((request.site.store.begin().await?, user.id)),
        Err(_) => sign_up::create(&request, &mut form, false).await?,
    };
    let (Ok(name), Some((mut db, user))) = (name, account) else { return page(&request, &form).await };
    if db.count_attempt(&format!("practice {user}"), request.now, DAY).await?.0 > MAX_PRACTICE_GAMES_A_DAY {
        drop(db);
        form.refuse(field::WHOLE_FORM, format!("You can start {MAX_PRACTICE_GAMES_A_DAY} practice games in a day."));
        return page(&request, &form).await;
    }
    if let Some(old) = present_game(&mut db, Some(user)).await? {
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
    let mut tx = play::begin_within(&request.site, db, campaign.id, request.now).await?;
    let mut entry = practice.entry.clone();
    entry.insert("name".to_owned(), name.to_string());
    admit(&mut tx, Entrant { user_id: Some(user), entry, ..Entrant::default() }).await?;
    for character in game.rivals_on_offer() {
        seat_bot(&mut tx, character).await?;
    }
    start_game(&mut tx).await?;
    settle_and_commit(tx).await?;
    let turn = to::TURN.of(&campaign.slug);
    Ok(if request.user().is_ok() {
        redirect(&turn)
    } else {
        begin_session(&request, request.db().await?, user, &turn).await?
    })
}

pub async fn end_day(ctx: CampaignContext) -> Reply {
    ctx.seat()?;
    if !ctx.campaign.is_practice {
        return Ok(ctx.redirect(to::TURN));
    }
    let player = ctx.player()?;
    let mut tx = play::orders::begin_as(&ctx.request.site, player).await?;
    let mut draft = tx.db.draft(ctx.campaign.id, player.seat()).await?;
    // A double click ends one day.
    let day = match tx.campaign.stage {
        Stage::Running(day) if day.date.to_string() == ctx.request.field(field::DAY) => day,
        _ => {
            if orders::has_unsent_text(&ctx, &draft) {
                return orders::refuse(&ctx, tx, &Freshness::DayHasEnded).await;
            }
            return Ok(ctx.redirect(to::TURN));
        }
    };
    if let Some(freshness) = orders::save_text(&ctx, &mut tx, &mut draft).await? {
        return orders::refuse(&ctx, tx, &freshness).await;
    }
    let status = play::orders::status_of(&tx, player).ok_or(WebError::NO_SEAT)?;
    let has_no_turn = draft.text.trim().is_empty() && status.has_turn_to_take;
    let would_lose_turn = has_no_turn && ctx.request.field(field::SURE) != "yes";
    let (doubt, would_lose_turn) = match status.question {
        Some(_) => ("Answer the attack before you end the day.", false),
        None if would_lose_turn => {
            ("You have not ended your turn, and your draft is empty. End the day all the same?", true)
        }
        None => {
            play::clock::end_practice_day(&mut tx, day).await?;
            return Ok(settle_and_commit(tx).await.map(|()| ctx.redirect(to::TURN))?);
        }
    };
    settle_and_commit(tx).await?;
    let mut form = FormState::default();
    form.refuse(field::WHOLE_FORM, doubt);
    turn::page(&ctx, turn::Aftermath { form, would_lose_turn, ..Default::default() }).await
}
