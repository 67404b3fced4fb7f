//! A private game against bots, whose days end when its player says so.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::campaigns::practice::{self as pages, Offer};
use galaxy_engine::{
    game::{BotCharacter, Practice},
    kit::{fields::Form, name::Name, prose::capitalized},
};
use galaxy_homebrew::{design::Deadline, referees_itself, shipped, workshop::usual_players};
use galaxy_model::{
    forms::{FormState, field},
    ids::UserId,
    limits::{DAY, MAX_PRACTICE_GAMES_A_DAY},
    routes::{Link, to},
};
use galaxy_site::{
    blocking::aside,
    play::{
        self, CampaignTx,
        bots::seat_bot,
        oversight::PublicGame,
        seating::{admit, start_game},
        settle_and_commit,
    },
    rulebooks::{book, game_file::WholeGame},
};
use galaxy_store::{
    Db,
    campaigns::{Campaign, Stage},
    editions::Edition,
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
    blog::images::DECODING,
    context::CampaignContext,
    http::{Reply, RequestContext, WebError, redirect},
    rules::library,
};

async fn present_game(db: &mut Db, user: Option<UserId>) -> Result<Option<Campaign>> {
    let Some(user) = user else { return Ok(None) };
    Ok(db.campaigns_of(user).await?.into_iter().find(|campaign| campaign.is_practice))
}

/// The edition or built-in game that the address asks for, or else the first game that can be practised.
async fn practised(request: &RequestContext) -> Result<(Edition, Practice), WebError> {
    let edition = match request.query("edition") {
        Some(id) => library::visible(request, &mut request.db().await?, id).await?,
        None => {
            let mut games = request.site.store.catalog.games().iter().filter(|game| game.supports.practice.is_some());
            book::own_book(
                games.find(|it| request.query("game").is_none_or(|id| it.id == id)).ok_or(WebError::NotFound)?,
            )
        }
    };
    let mut practice = edition.game.supports.practice.clone().ok_or(WebError::NotFound)?;
    practice.settings.extend(edition.settings.clone());
    Ok((edition, practice))
}

/// A scripted game, if the address asks for one: one that comes with Galaxy, or a campaign's, for its members.
async fn scripted(request: &RequestContext) -> Result<Option<(String, WholeGame)>, WebError> {
    let catalog = request.site.store.catalog.clone();
    if let Some(id) = request.query("game") {
        let Some(game) = shipped::find(id) else { return Ok(None) };
        return Ok(Some((capitalized(game.id), WholeGame::shipped(game, &catalog)?)));
    }
    let Some(slug) = request.query("campaign") else { return Ok(None) };
    let (user, mut db) = (request.user()?.id, request.db().await?);
    // A game master's file could hold work that they have not published.
    let is_unattended = |it: &Campaign| referees_itself(&it.options) && it.game_masters.current.is_none();
    let campaign = db.campaign(slug).await?.filter(is_unattended).ok_or(WebError::NotFound)?;
    if db.roles(campaign.id, user).await?.is_empty() {
        return Err(WebError::NotFound);
    }
    let file = PublicGame::load(&request.site, &mut db, &campaign).await?.file()?;
    let (_, bytes) = WholeGame::write(&mut db, &campaign, file).await?;
    drop(db);
    Ok(Some((campaign.title, aside(&DECODING, move || WholeGame::read(&bytes, &catalog)).await??)))
}

/// With the player, they fill the game's usual seats.
fn rivals(game: &WholeGame) -> usize {
    usual_players(&game.game).saturating_sub(1)
}

async fn page(request: &RequestContext, form: &FormState) -> Reply {
    let offer = match scripted(request).await? {
        Some((title, game)) => Offer::Scripted { title, bots: rivals(&game) },
        None => practised(request).await.map(|(Edition { title, game, .. }, _)| Offer::BuiltIn { title, game })?,
    };
    let asked = |link: Link<_>, key| link.query_if(key, request.query(key));
    let address = ["game", "edition", "campaign"].into_iter().fold(to::PRACTICE.link(), asked);
    let present = present_game(&mut request.db().await?, request.user().ok().map(|user| user.id)).await?;
    let games = request.site.store.catalog.games();
    Ok(request
        .form_page(form.is_valid(), || pages::start(&offer, games, address.href(), present.map(|it| it.slug), form)))
}

pub async fn show(request: RequestContext) -> Reply {
    let built_in = practised(&request).await.ok().filter(|_| request.query("campaign").is_none());
    let name =
        built_in.as_ref().map_or(Some("Newcomer"), |(_, practice)| practice.entry.get("name").map(String::as_str));
    page(&request, &FormState::with(name.map(|name| (field::EMPIRE, name)))).await
}

/// Returns its bots. No clock runs, so each phase ends when its player is ready.
async fn install(tx: &mut CampaignTx, mut game: WholeGame, user: UserId) -> Result<Vec<BotCharacter>> {
    for phase in &mut game.game.design.phases {
        (phase.deadline, phase.ends_when_ready) = (Deadline::None, true);
    }
    let bots = tx.campaign.game.rivals_on_offer().into_iter().cycle().take(rivals(&game)).collect();
    game.install(tx, user).await.map(|()| bots)
}

/// Its player is no host, so that practice gives a stranger none of a host's powers.
pub async fn start(request: RequestContext) -> Reply {
    let (mut form, scripted) = (request.form(), scripted(&request).await?);
    let plain = Practice { settings: Form::new(), entry: Form::new(), rivals: None };
    let (edition, practice) = match request.site.store.catalog.find(galaxy_homebrew::ID).filter(|_| scripted.is_some())
    {
        Some(game) => (book::own_book(game), plain),
        None => practised(&request).await?,
    };
    let game = &edition.game;
    let name = Name::new(form.get(field::EMPIRE)).map_err(|fault| form.refuse(field::EMPIRE, fault.to_string()));
    let account = match request.user() {
        Ok(user) => Some((request.site.store.begin().await?, user.id)),
        Err(_) => sign_up::create(&request, &mut form, sign_up::Newcomer::Stranger).await?,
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
        // A draft may change or go, so its game has the standard text, with the draft's settings as they now are.
        edition: edition.slug.clone().unwrap_or_else(|| game.id.clone()),
        options: practice.settings.clone(),
        ..Campaign::new(format!("practice-{}", &tokens::random()[..12]), Arc::clone(game), Date::default())
    };
    let campaign = db.create_campaign(&new).await?.ok_or(WebError::NotFound)?;
    let mut tx = play::begin_within(&request.site, db, campaign.id, request.now).await?;
    let mut entry = practice.entry.clone();
    entry.insert("name".to_owned(), name.to_string());
    let bots = match scripted {
        Some((_, game)) => install(&mut tx, game, user).await?,
        None => practice.rivals.clone().unwrap_or_else(|| game.rivals_on_offer()),
    };
    admit(&mut tx, Entrant { user_id: Some(user), entry, ..Entrant::default() }).await?;
    for character in bots {
        let kinds = game.rules.bots().ok_or(WebError::NotFound)?;
        let character = kinds.at_strength(character, form.get(field::STRENGTH));
        seat_bot(&mut tx, character).await?;
    }
    start_game(&mut tx).await?;
    // A script and bots are slow work, which this one long transaction would hold the lock for.
    tx.commit().await?;
    settle_and_commit(play::begin(&request.site, campaign.id).await?).await?;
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
    if status.question.is_some() {
        settle_and_commit(tx).await?;
        let mut form = FormState::default();
        form.refuse(field::WHOLE_FORM, "Answer the attack before you end the day.");
        return turn::page(&ctx, turn::Aftermath { form, ..Default::default() }).await;
    }
    if status.has_turn_to_take {
        play::orders::draft_the_end(&mut tx, player, draft).await?;
    }
    play::clock::end_practice_day(&mut tx, day).await?;
    Ok(settle_and_commit(tx).await.map(|()| ctx.redirect(to::TURN))?)
}
