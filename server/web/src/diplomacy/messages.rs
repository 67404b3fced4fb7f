//! Private messages. A conversation is its circle of empires, which never changes.

use galaxy_app::diplomacy::conversation::conversation;
use galaxy_engine::kit::seat::Seat;
use galaxy_model::{
    diplomacy::Message,
    forms::{FormState, field},
    limits::{DAY, MAX_MESSAGE_CHARS, MAX_MESSAGES_A_DAY},
    notices::{Item, Kind},
    routes::{Link, to},
};
use galaxy_site::{fields, notices::notify};
use galaxy_store::{diplomacy::Circle, tokens};

use crate::{
    context::CampaignContext,
    http::{Reply, WebError, redirect},
};

const MESSAGES_PER_PAGE: i64 = 50;

pub(super) fn address(ctx: &CampaignContext, circle: Circle) -> String {
    ctx.href(to::CONVERSATION.with(circle.seats().map(|seat| seat.0.to_string()).collect::<Vec<_>>().join("-")))
}

/// The other seats that the address names. It must name the visitor's own too.
fn others_in_address(ctx: &CampaignContext) -> Result<Vec<Seat>, WebError> {
    let me = ctx.correspondent()?.0.to_string();
    let (mine, theirs): (Vec<&str>, Vec<&str>) = ctx.request.param("circle").split('-').partition(|seat| *seat == me);
    let others: Option<Vec<Seat>> = theirs.into_iter().map(|seat| ctx.addressee(seat)).collect();
    others.filter(|others| !others.is_empty() && !mine.is_empty()).ok_or(WebError::NotFound)
}

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let (seat, others) = (ctx.correspondent()?, others_in_address(ctx)?);
    let pages = ctx.request.pages(MESSAGES_PER_PAGE);
    let circle = Circle::of(others.iter().copied().chain([seat]));
    // Read first, so that the page's alerts do not count these messages as new.
    let (messages, paging) =
        pages.cut(ctx.request.db().await?.read_messages(ctx.campaign.id, seat, circle, pages.window()).await?);
    let nav = ctx.nav(&mut ctx.request.db().await?).await?;
    form.set(field::KEY, tokens::random());
    Ok(ctx.form_page(form.is_valid(), || conversation(&nav, &others, &messages, paging, &form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::default()).await
}

/// The conversation's address if the message went; otherwise the form says why not.
async fn send(ctx: &CampaignContext, others: Vec<Seat>, form: &mut FormState) -> Result<Option<String>, WebError> {
    let (seat, now) = (ctx.correspondent()?, ctx.request.now);
    let text = fields::text(form, field::MESSAGE, "The message", true, MAX_MESSAGE_CHARS);
    if others.contains(&Seat::GAME_MASTER) && ctx.game_master.is_none() {
        form.refuse(field::WHOLE_FORM, "There is no game master now, so nobody would read this.");
    }
    let mut db = ctx.request.site.store.begin().await?;
    if db.messages_sent_since(ctx.campaign.id, seat, now - DAY).await? >= MAX_MESSAGES_A_DAY {
        form.refuse(field::WHOLE_FORM, format!("A player can send at most {MAX_MESSAGES_A_DAY} messages in 24 hours."));
    }
    if !form.is_valid() {
        return Ok(None);
    }
    let circle = Circle::of(others.iter().copied().chain([seat]));
    db.send_message(
        ctx.campaign.id,
        &tokens::given_or_new(form.get(field::KEY)),
        circle,
        &Message { from: seat, at: now, text },
    )
    .await?;
    let players = ctx.entrants.iter().filter(|entrant| entrant.seat.is_some_and(|seat| others.contains(&seat)));
    let game_master = ctx.campaign.game_masters.current.filter(|_| others.contains(&Seat::GAME_MASTER));
    for user in players.filter_map(|entrant| entrant.user_id).chain(game_master) {
        notify(
            &mut db,
            Some(&ctx.campaign),
            user,
            Item::new(Kind::Message, now, "You have a new message.", to::TURN_DIPLOMACY),
        )
        .await?;
    }
    db.commit().await?;
    Ok(Some(address(ctx, circle)))
}

pub async fn start(ctx: CampaignContext) -> Reply {
    let mut form = ctx.request.form();
    let others: Vec<Seat> = form.values.keys().filter_map(|key| ctx.addressee(key.strip_prefix("to-")?)).collect();
    if others.is_empty() {
        form.refuse(field::TO, "Tick at least one player to write to.");
    }
    match send(&ctx, others, &mut form).await? {
        Some(address) => Ok(redirect(Link::stored(address))),
        None => crate::diplomacy::page(&ctx, form).await,
    }
}

pub async fn reply(ctx: CampaignContext) -> Reply {
    let mut form = ctx.request.form();
    match send(&ctx, others_in_address(&ctx)?, &mut form).await? {
        Some(address) => Ok(redirect(Link::stored(address))),
        None => page(&ctx, form).await,
    }
}
