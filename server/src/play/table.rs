//! A tabletop game's table. Everyone sees each move, so there are no drafts: an order is carried out as it is sent.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_app::{
    frame::forms::FormState,
    tabletop::{self as pages, Mover, TablePage},
};
use galaxy_engine::{
    draft,
    game::Directive,
    kit::{refusal::Refusal, sheet::Sheet},
    tabletop::{TableView, moves::order_in},
};

use super::{
    CampaignTx,
    orders::{Freshness, fingerprint, freshness},
    player_nav::Seated,
};
use crate::{
    accounts::tokens,
    campaigns::{CampaignContext, cards::read_upload},
    limits::{DAY, MAX_MOVES_A_DAY, MAX_ORDERS_IN_A_MOVE},
    store::{Db, Window, people::Role},
    web::{Reply, WebError, redirect},
};

const LOG_SHOWN: usize = 12;
const MOST_FRESH: usize = 60;
const MOVED_ON: &str =
    "The game has moved on since this page was loaded, so nothing was done. Here is the table as it stands.";

impl CampaignContext {
    pub fn card_files(&self) -> Result<galaxy_engine::game::CardFiles, WebError> {
        Some(self.campaign.game.supports.cards).filter(|_| self.campaign.game.has_table()).ok_or(WebError::NotFound)
    }

    /// What any reader may know; none before the start, and in a game that has no table.
    pub async fn public_table(&self, db: &mut Db) -> Result<Option<Arc<dyn TableView>>> {
        if !self.campaign.game.has_table() {
            return Ok(None);
        }
        Ok(super::load(db, &self.campaign).await?.0.public_view())
    }
}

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
    let page = TablePage { table_view, stamp, host, log, fresh, form };
    Ok(ctx.form_page(page.form.is_valid(), || pages::table(nav.as_ref(), &page)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    ctx.card_files()?;
    match ctx.seat() {
        Ok(_) => Ok(redirect(&ctx.href("/turn"))),
        Err(_) => page(&ctx, FormState::default()).await,
    }
}

/// What was typed, or else what a move's form spells.
fn orders(form: &FormState) -> String {
    form.values.get("orders").cloned().unwrap_or_else(|| order_in(&form.values))
}

fn is_late(form: &FormState, table_view: &dyn TableView) -> bool {
    form.values.get("question").is_some_and(|asked| table_view.question().unwrap_or_default() != *asked)
}

async fn refused(ctx: &CampaignContext, tx: CampaignTx, key: &str, message: impl Into<String>) -> Reply {
    tx.commit().await?;
    let mut form = ctx.request.form();
    form.refuse(key, message);
    page(ctx, form).await
}

impl CampaignTx {
    /// Declarations are free and public, so without a limit one seat could bury the log.
    pub async fn count_move(&mut self, user: i64, orders: &str) -> Result<Result<(), Refusal>> {
        if !self.campaign.game.has_table() {
            return Ok(Ok(()));
        }
        let (made, _) = self.db.count_attempt(&format!("moves {} {user}", self.campaign.id), self.now, DAY).await?;
        let excess = match orders.lines().filter(|line| !line.trim().is_empty()).count() {
            lines if lines > MAX_ORDERS_IN_A_MOVE => {
                format!("At a table, send at most {MAX_ORDERS_IN_A_MOVE} orders at a time.")
            }
            _ if made > MAX_MOVES_A_DAY => {
                format!("A player can send orders at most {MAX_MOVES_A_DAY} times in 24 hours.")
            }
            _ => return Ok(Ok(())),
        };
        Ok(Err(Refusal::unreadable(excess)))
    }
}

pub(super) async fn submit(ctx: &CampaignContext) -> Reply {
    let form = ctx.request.form();
    let (mut tx, seat, entrant) = ctx.begin_as_player().await?;
    let (view, orders) = (tx.view(seat)?, orders(&form));
    let needs_confirmation = view.line_to_confirm(&orders).is_some();
    let table_view = view.into_table().context("the game has no table")?;
    let doubt = match freshness(ctx, &tx.campaign, &tx.db.draft(ctx.campaign.id, seat).await?) {
        Freshness::Repeat => return Ok(redirect(&ctx.href("/turn?done=repeat"))),
        Freshness::Stale | Freshness::DayHasEnded => Some(("", MOVED_ON)),
        _ if is_late(&form, &*table_view) => Some(("", MOVED_ON)),
        _ if needs_confirmation && entrant.absence.is_some() => {
            Some(("", "A stand-in cannot take a seat out of the game."))
        }
        _ if needs_confirmation && form.get("sure") != "yes" => {
            Some(("sure", "Resigning is final. Tick the box to confirm it."))
        }
        _ => None,
    };
    if let Some((key, message)) = doubt {
        return refused(ctx, tx, key, message).await;
    }
    if let Err(refusal) = tx.count_move(entrant.user_id, &orders).await? {
        return refused(ctx, tx, "", refusal.message).await;
    }
    let (commit, fresh) = tx.commit_for_player(seat, &orders, fingerprint(ctx), |_| None).await?;
    if !commit.entries.is_empty() {
        tx.mark_seen(seat).await?;
    }
    match (commit.refusal, commit.entries.is_empty()) {
        (None, true) => refused(ctx, tx, "", "There is no order to carry out.").await,
        (None, false) => Ok(tx.commit().await.map(|()| redirect(&ctx.href(&format!("/turn?fresh={fresh}"))))?),
        (Some((_, refusal)), true) => refused(ctx, tx, "", refusal.cited()).await,
        (Some((line, refusal)), false) => {
            tx.commit().await?;
            let mut form = form;
            form.refuse(
                "",
                format!("The orders before line {line} were carried out. The rest are below. {}", refusal.cited()),
            );
            form.set("orders", commit.rest);
            page(ctx, form).await
        }
    }
}

/// The host's own orders, which are given from a reader's view.
pub async fn direct(ctx: CampaignContext) -> Reply {
    let host = ctx.host()?;
    ctx.card_files()?;
    let (form, mut tx) = (ctx.request.form(), ctx.begin().await?);
    let back = if ctx.seat().is_ok() { "/turn" } else { "/table" };
    let key = tokens::digest("host order", &format!("{} {}", tokens::given_or_new(form.get("key")), fingerprint(&ctx)));
    if tx.db.count_attempt(&key, tx.now, DAY).await?.0 > 1 {
        return Ok(redirect(&ctx.href(&format!("{back}?done=repeat"))));
    }
    let orders = orders(&form);
    let lines: Vec<&str> = draft::lines(&orders).into_iter().map(str::trim).filter(|line| !line.is_empty()).collect();
    let outcome = match (tx.state.public_view(), &lines[..]) {
        (Some(table_view), _) if is_late(&form, &*table_view) => Err(Refusal::unreadable(MOVED_ON)),
        (_, [line]) => match tx.count_move(host.id, line).await? {
            Ok(()) => tx.direct(&Directive::HostOrder((*line).to_owned())).await?,
            excess => excess,
        },
        _ => Err(Refusal::unreadable("As the host, give one order at a time.")),
    };
    if let Err(refusal) = outcome {
        drop(tx);
        let mut form = form;
        form.refuse("", refusal.cited());
        return page(&ctx, form).await;
    }
    ctx.log(&mut tx.db, &format!("gave the order “{}” at the table.", lines.concat())).await?;
    tx.commit().await?;
    Ok(redirect(&ctx.href(&format!("{back}?done=announced"))))
}

async fn own_cards_page(ctx: &CampaignContext, form: &FormState, checked: Option<&Sheet>) -> Reply {
    let layout = ctx.card_files()?.own.ok_or(WebError::NotFound)?;
    let Seated { view, nav, .. } = ctx.seated().await?;
    let sides = view.into_table().map(|table_view| table_view.sides_to_load()).unwrap_or_default();
    if sides.is_empty() && form.is_valid() {
        return Ok(redirect(&ctx.href("/turn")));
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
    let (mut tx, seat, _) = ctx.begin_as_player().await?;
    let load = Directive::Load { seat, side: form.get("side").to_owned(), text: form.get("cards").to_owned() };
    if let Err(refusal) = tx.rehearse(&load)? {
        form.refuse("", refusal.cited());
    } else if form.get("do") == "use" && ctx.request.file().is_none() {
        tx.actor = Some(seat);
        tx.insist(load).await?;
        tx.commit().await?;
        return Ok(redirect(&ctx.href("/turn?done=saved")));
    }
    drop(tx);
    own_cards_page(&ctx, &form, Some(&sheet).filter(|_| form.is_valid())).await
}
