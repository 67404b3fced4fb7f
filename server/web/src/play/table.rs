//! A tabletop game's table. Everyone sees each move, so there are no drafts: an order is carried out as it is sent.

use galaxy_app::tabletop::{self as pages, Mover, TablePage};
use galaxy_engine::{
    draft,
    game::{Directive, View},
    kit::{fields::Form, refusal::Refusal, sheet::Sheet},
    tabletop::moves::{has_a_tick, order_in},
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FieldName, FormState, field},
    limits::DAY,
    routes::to,
};
use galaxy_site::{
    error::refusal_in,
    play::{
        self, CampaignTx,
        orders::{Doubt, Position},
        oversight::PublicGame,
        settle_and_commit,
    },
};
use galaxy_store::{Window, people::Role, tokens};

use super::{
    live::public_mark,
    orders::{Freshness, fingerprint, freshness},
};
use crate::{
    campaigns::cards::read_upload,
    context::{
        CampaignContext,
        permissions::{Allowed, can},
        player_nav::Seated,
    },
    http::{Reply, WebError},
};

const LOG_SHOWN: usize = 12;
const MOST_FRESH: usize = 60;
const MOVED_ON: &str =
    "The game has moved on since this page was loaded, so nothing was done. Here is the table as it stands.";

pub(super) async fn page(ctx: &CampaignContext, form: FormState) -> Reply {
    let fresh = ctx.request.query("fresh").and_then(|count| count.parse().ok()).unwrap_or(0).min(MOST_FRESH);
    let (id, window) = (ctx.campaign.id, Window::first(fresh.max(LOG_SHOWN) as i64));
    let (mut db, nav, own, stamp, log) = if ctx.seat().is_ok() {
        let Seated { mut db, seat, view, nav, draft, .. } = ctx.seated().await?;
        let stamp = vec![("revision".to_owned(), draft.generation.to_string())];
        let log = db.seat_notices(&ctx.campaign, seat, 0, window).await?;
        (db, Some(nav), view.into_table(), stamp, log)
    } else {
        let mut db = ctx.request.db().await?;
        let log = db.public_notices(id, window).await?;
        (db, None, None, Vec::new(), log)
    };
    let public = if own.is_none() || ctx.is(Role::Host) { ctx.public_table(&mut db).await? } else { None };
    let Some(table_view) = own.or(public.clone()) else {
        let standing = ctx.standing()?;
        return Ok(ctx.page(|| pages::before_the_start(&standing)));
    };
    let host = public.filter(|_| ctx.is(Role::Host) && !ctx.campaign.is_archived);
    let host = host.map(|table_view| Mover { table_view, stamp: vec![("key".to_owned(), tokens::random())] });
    let pictures = if ctx.may(can::ReadCards) { db.card_pictures(id).await? } else { Form::new() };
    drop(db);
    let is_practice = ctx.campaign.is_practice;
    let mark = (ctx.request.exporting.is_none() && table_view.winners().is_none()).then(|| public_mark(log.first()));
    let is_minded = ctx.entrant().is_some_and(|entrant| entrant.bot.is_some());
    let page = TablePage { is_minded, table_view, stamp, host, log, fresh, form, pictures, is_practice, mark };
    Ok(ctx.form_page(page.form.is_valid(), || pages::table(nav.as_ref(), &page)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    ctx.card_files()?;
    match ctx.seat() {
        Ok(_) => Ok(ctx.redirect(to::TURN)),
        Err(_) => page(&ctx, FormState::default()).await,
    }
}

/// What was typed, or else what a move's form spells.
fn orders(form: &FormState) -> String {
    form.value(field::ORDERS).cloned().unwrap_or_else(|| order_in(&form.values))
}

fn is_late(form: &FormState, view: &dyn View) -> bool {
    form.value(field::QUESTION).is_some_and(|asked| view.question().unwrap_or_default() != *asked)
}

async fn refused(ctx: &CampaignContext, tx: CampaignTx, key: FieldName, message: impl Into<String>) -> Reply {
    tx.commit().await?;
    let mut form = ctx.request.form();
    form.refuse(key, message);
    page(ctx, form).await
}

pub(super) async fn submit(ctx: &CampaignContext) -> Reply {
    let mut form = ctx.request.form();
    let text = orders(&form);
    let write = move |_: &Position| (text.clone(), ());
    let (mut submission, ()) = play::orders::submit(&ctx.request.site, ctx.player()?, write).await?;
    let doubt = submission.doubt(form.get(field::SURE) == "yes");
    let objection = match (freshness(ctx, &submission.tx.campaign, &submission.draft), doubt) {
        (Freshness::Repeat, _) => return ctx.repeated(submission.tx, to::TURN).await,
        (Freshness::Stale | Freshness::DayHasEnded, _) => Some((field::WHOLE_FORM, MOVED_ON)),
        _ if is_late(&form, &*submission.view) => Some((field::WHOLE_FORM, MOVED_ON)),
        _ if form.has(field::NEEDS_A_TICK) && !has_a_tick(&form.values) => {
            Some((field::WHOLE_FORM, "No card was ticked, so nothing was done."))
        }
        (_, Some(Doubt::StandIn)) => Some((field::WHOLE_FORM, "A stand-in cannot take a seat out of the game.")),
        (_, Some(Doubt::Unconfirmed)) => Some((field::SURE, "Resigning is final. Tick the box to confirm it.")),
        (_, None) => None,
    };
    if let Some((key, message)) = objection {
        return refused(ctx, submission.tx, key, message).await;
    }
    if let Some(excess) = refusal_in(submission.count_move().await)? {
        return refused(ctx, submission.tx, field::WHOLE_FORM, excess.message).await;
    }
    let mut accepted = submission.accept(fingerprint(ctx), |_| None).await?;
    if accepted.commit.entries.is_empty() {
        let refusal = accepted.commit.refusal.map(|(_, refusal)| refusal.cited());
        return refused(
            ctx,
            accepted.tx,
            field::WHOLE_FORM,
            refusal.as_deref().unwrap_or("There is no order to carry out."),
        )
        .await;
    }
    accepted.settle().await?;
    accepted.mark_seen().await?;
    let fresh = accepted.news();
    accepted.tx.commit().await?;
    let Some((line, refusal)) = accepted.commit.refusal else {
        return Ok(ctx.redirect(to::TURN.query("fresh", fresh)));
    };
    form.refuse(
        field::WHOLE_FORM,
        format!("The orders before line {line} were carried out. The rest are below. {}", refusal.cited()),
    );
    form.set(field::ORDERS, accepted.commit.rest);
    page(ctx, form).await
}

/// The host's own orders, which are given from a reader's view.
pub async fn direct(Allowed { ctx, user: ref host, .. }: Allowed<can::Host>) -> Reply {
    ctx.card_files()?;
    let (form, mut tx) = (ctx.request.form(), ctx.begin().await?);
    let back = if ctx.seat().is_ok() { to::TURN } else { to::TABLE };
    let key =
        tokens::digest("host order", &format!("{} {}", tokens::given_or_new(form.get(field::KEY)), fingerprint(&ctx)));
    if tx.db.count_attempt(&key, tx.now, DAY).await?.0 > 1 {
        return ctx.repeated(tx, back).await;
    }
    let orders = orders(&form);
    let lines: Vec<&str> = draft::lines(&orders).into_iter().map(str::trim).filter(|line| !line.is_empty()).collect();
    let refusal = match (PublicGame::within(&tx).table(), &lines[..]) {
        (Some(table), _) if is_late(&form, &*table) => Some(Refusal::unreadable(MOVED_ON)),
        (_, [line]) => match refusal_in(play::orders::count_move(&mut tx, host.id, line).await)? {
            None => {
                let order = (*line).to_owned();
                let directive = match ctx.seat() {
                    Ok(seat) => Directive::PlayingHostOrder { seat, order },
                    Err(_) => Directive::HostOrder(order),
                };
                refusal_in(tx.direct(&directive).await)?
            }
            excess => excess,
        },
        _ => Some(Refusal::unreadable("As the host, give one order at a time.")),
    };
    if let Some(refusal) = refusal {
        drop(tx);
        let mut form = form;
        form.refuse(field::WHOLE_FORM, refusal.cited());
        return page(&ctx, form).await;
    }
    ctx.log(&mut tx.db, &format!("gave the order “{}” at the table.", lines.concat())).await?;
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(back.done(Done::Announced)))
}

async fn own_cards_page(ctx: &CampaignContext, form: &FormState, checked: Option<&Sheet>) -> Reply {
    let layout = ctx.card_files()?.own.ok_or(WebError::NotFound)?;
    let Seated { view, nav, .. } = ctx.seated().await?;
    let sides = view.into_table().map(|table_view| table_view.sides_to_load()).unwrap_or_default();
    if sides.is_empty() && form.is_valid() {
        return Ok(ctx.redirect(to::TURN));
    }
    Ok(ctx.form_page(form.is_valid(), || pages::cards::own_file(&nav, layout, &sides, form, checked)))
}

pub async fn show_own_cards(ctx: CampaignContext) -> Reply {
    ctx.seat()?;
    own_cards_page(&ctx, &FormState::default(), None).await
}

pub async fn submit_own_cards(ctx: CampaignContext) -> Reply {
    ctx.seat()?;
    let (layout, mut form) = (ctx.card_files()?.own.ok_or(WebError::NotFound)?, ctx.request.form());
    let Some(sheet) = read_upload(&ctx.request, &mut form, layout) else {
        return own_cards_page(&ctx, &form, None).await;
    };
    let mut tx = play::orders::begin_as(&ctx.request.site, ctx.player()?).await?;
    // A preview is the real thing, left uncommitted.
    let loaded = play::orders::load_cards(&mut tx, ctx.player()?, form.get(field::SIDE), form.get(field::CARDS)).await;
    if let Some(refusal) = refusal_in(loaded)? {
        form.refuse(field::WHOLE_FORM, refusal.cited());
    } else if form.action() == Action::Use && ctx.request.file().is_none() {
        settle_and_commit(tx).await?;
        return Ok(ctx.redirect(to::TURN.done(Done::Saved)));
    }
    drop(tx);
    own_cards_page(&ctx, &form, Some(&sheet).filter(|_| form.is_valid())).await
}
