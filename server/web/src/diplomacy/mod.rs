//! The diplomacy page: trade by form, and public declarations.

pub mod messages;

use galaxy_app::diplomacy::{Diplomacy, Thread, diplomacy};
use galaxy_engine::kit::seat::Seat;
use galaxy_model::{
    confirmations::Done,
    diplomacy::Stance,
    forms::{FieldName, FormState, field},
    limits::{DAY, MAX_DECLARATIONS_A_DAY},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::play::settle_and_commit;
use galaxy_store::{Window, tokens};

use crate::{
    context::{CampaignContext, player_nav::Seated},
    http::Reply,
    play::orders::{Alone, commit_alone, stamp},
};

const EXCERPT_CHARS: usize = 120;
const MOST_NOTICES: i64 = 20;
const TRADES_SHOWN: i64 = 4;

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let (mut db, view, nav, draft) = match ctx.correspondent()? {
        Seat::GAME_MASTER => {
            let mut db = ctx.request.db().await?;
            let nav = ctx.nav(&mut db).await?;
            (db, None, nav, Default::default())
        }
        _ => ctx.seated().await.map(|Seated { db, view, nav, draft, .. }| (db, Some(view), nav, draft))?,
    };
    let seat = nav.seat;
    let id = ctx.campaign.id;
    let threads = db.conversations(id, seat).await?.into_iter().map(|(circle, latest, unread)| Thread {
        href: messages::address(ctx, circle),
        others: circle.seats().filter(|&each| each != seat).collect(),
        latest: latest.text.chars().take(EXCERPT_CHARS).collect(),
        at: latest.at,
        unread,
    });
    let fresh = ctx.request.query("fresh").and_then(|count| count.parse().ok()).unwrap_or(0);
    let mut latest = db.private_notices(id, seat, 0, Window::first(MOST_NOTICES.min(fresh).max(0))).await?;
    latest.reverse();
    form.set(field::KEY, tokens::random());
    let page = Diplomacy {
        view,
        trades: db
            .trade_notices(id, seat, TRADES_SHOWN)
            .await?
            .into_iter()
            .filter(|trade| latest.iter().all(|shown| shown.key() != trade.key()))
            .collect(),
        latest,
        threads: threads.collect(),
        declarations: db.declarations(id).await?,
        partner: ctx.rival(ctx.request.query("with").unwrap_or(form.get(field::WITH))),
        stamp: stamp(&ctx.campaign, &draft),
        form,
    };
    Ok(ctx.form_page(page.form.is_valid(), || diplomacy(&nav, &page)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::default()).await
}

async fn refused(ctx: &CampaignContext, key: FieldName, message: impl Into<String>) -> Reply {
    let mut form = ctx.request.form();
    form.refuse(key, message);
    page(ctx, form).await
}

pub async fn deal(ctx: CampaignContext) -> Reply {
    match commit_alone(&ctx, false).await? {
        Alone::Repeat => Ok(ctx.redirect(to::TURN_DIPLOMACY.done(Done::Repeat))),
        // A vote is told on the wire, and brings no private notice.
        Alone::Done(0) => Ok(ctx.redirect(to::TURN_DIPLOMACY.done(Done::Voted))),
        Alone::Done(fresh) => Ok(ctx.redirect(to::TURN_DIPLOMACY.query("fresh", fresh))),
        Alone::Refused(message) => refused(&ctx, field::WHOLE_FORM, message).await,
    }
}

pub async fn declare(ctx: CampaignContext) -> Reply {
    let seat = ctx.seat()?;
    let stance = Stance::from_key(ctx.request.field(field::STANCE));
    let Some(to) = ctx.rival(ctx.request.field(field::TOWARDS)) else {
        return refused(&ctx, field::TOWARDS, "Choose another empire.").await;
    };
    if stance.is_none() && ctx.request.field(field::STANCE) != "none" {
        return refused(&ctx, field::STANCE, "Choose what to declare.").await;
    }
    let (made, _) = ctx
        .request
        .db()
        .await?
        .count_attempt(&format!("declarations {} {}", ctx.campaign.id, seat.0), ctx.request.now, DAY)
        .await?;
    if made > MAX_DECLARATIONS_A_DAY {
        return refused(
            &ctx,
            field::WHOLE_FORM,
            format!("An empire can make at most {MAX_DECLARATIONS_A_DAY} declarations a day."),
        )
        .await;
    }
    let mut tx = ctx.begin().await?;
    if tx.db.declare(ctx.campaign.id, seat, to, stance, tx.now).await? {
        let name =
            |seat| ctx.entrants.iter().find(|entrant| entrant.seat == Some(seat)).map_or("", |entrant| entrant.name());
        let deed = stance.map_or_else(
            || format!("takes back its declaration towards {}", name(to)),
            |stance| format!("declares {}", stance.towards(name(to))),
        );
        let news = format!("{} {deed}.", name(seat));
        tx.call(to, Item::new(Kind::Campaign, tx.now, &news, to::TURN_DIPLOMACY)).await?;
        tx.announce(news).await?;
    }
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::TURN_DIPLOMACY.done(Done::Announced)))
}
