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
    Sitting,
    orders::{Freshness, fingerprint, freshness},
    quarters::Seated,
};
use crate::{
    accounts::tokens,
    campaigns::{InCampaign, cards::read_upload},
    limits::{DAY, MAX_MOVES_A_DAY, MAX_ORDERS_IN_A_MOVE},
    store::{Db, Window, people::Role},
    web::{Reply, WebError, redirect},
};

const LOG_SHOWN: usize = 12;
const MOST_FRESH: usize = 60;
const MOVED_ON: &str =
    "The game has moved on since this page was loaded, so nothing was done. Here is the table as it stands.";

impl InCampaign {
    pub fn card_files(&self) -> Result<galaxy_engine::game::CardFiles, WebError> {
        Some(self.campaign.ruleset.supports.cards)
            .filter(|_| self.campaign.ruleset.has_table())
            .ok_or(WebError::NotFound)
    }

    /// What any reader may know; none before the start, and in a game that has no table.
    pub async fn public_sight(&self, db: &mut Db) -> Result<Option<Arc<dyn TableView>>> {
        if !self.campaign.ruleset.has_table() {
            return Ok(None);
        }
        Ok(super::load(db, &self.campaign).await?.0.public_view())
    }
}

pub(super) async fn page(at: &InCampaign, form: FormState) -> Reply {
    let fresh = at.visit.query("fresh").and_then(|count| count.parse().ok()).unwrap_or(0).min(MOST_FRESH);
    let (id, window) = (at.campaign.id, Window::first(fresh.max(LOG_SHOWN) as i64));
    let (mut db, quarters, own, stamp, log) = if at.seat().is_ok() {
        let Seated { mut db, seat, view, quarters, draft, .. } = at.seated().await?;
        let stamp = vec![("revision".to_owned(), draft.generation.to_string())];
        let log = db.seat_notices(&at.campaign, seat, 0, window).await?;
        (db, Some(quarters), view.into_table(), stamp, log)
    } else {
        let mut db = at.visit.db().await?;
        let log = db.public_notices(id, window).await?;
        (db, None, None, Vec::new(), log)
    };
    let public = if own.is_none() || at.is(Role::Host) { at.public_sight(&mut db).await? } else { None };
    let Some(sight) = own.or(public.clone()) else {
        let standing = at.standing()?;
        return Ok(at.page(|| pages::before_the_start(&standing)));
    };
    let host = public.filter(|_| at.is(Role::Host) && !at.campaign.is_archived);
    let host = host.map(|sight| Mover { sight, stamp: vec![("key".to_owned(), tokens::random())] });
    let page = TablePage { sight, stamp, host, log, fresh, form };
    Ok(at.form_page(page.form.is_valid(), || pages::table(quarters.as_ref(), &page)))
}

pub async fn show(at: InCampaign) -> Reply {
    at.card_files()?;
    match at.seat() {
        Ok(_) => Ok(redirect(&at.href("/turn"))),
        Err(_) => page(&at, FormState::default()).await,
    }
}

/// What was typed, or else what a move's form spells.
fn orders(form: &FormState) -> String {
    form.values.get("orders").cloned().unwrap_or_else(|| order_in(&form.values))
}

fn is_late(form: &FormState, sight: &dyn TableView) -> bool {
    form.values.get("question").is_some_and(|asked| sight.question().unwrap_or_default() != *asked)
}

async fn refused(at: &InCampaign, sitting: Sitting, key: &str, message: impl Into<String>) -> Reply {
    sitting.close().await?;
    let mut form = at.visit.form();
    form.refuse(key, message);
    page(at, form).await
}

impl Sitting {
    /// Declarations are free and public, so without a limit one seat could bury the log.
    pub async fn count_move(&mut self, user: i64, orders: &str) -> Result<Result<(), Refusal>> {
        if !self.campaign.ruleset.has_table() {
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

pub(super) async fn submit(at: &InCampaign) -> Reply {
    let form = at.visit.form();
    let (mut sitting, seat, entrant) = at.sit_as_player().await?;
    let (view, orders) = (sitting.view(seat)?, orders(&form));
    let is_grave = view.grave_line(&orders).is_some();
    let sight = view.into_table().context("the game has no table")?;
    let doubt = match freshness(at, &sitting.campaign, &sitting.db.draft(at.campaign.id, seat).await?) {
        Freshness::Repeat => return Ok(redirect(&at.href("/turn?done=repeat"))),
        Freshness::Stale | Freshness::DayHasEnded => Some(("", MOVED_ON)),
        _ if is_late(&form, &*sight) => Some(("", MOVED_ON)),
        _ if is_grave && entrant.absence.is_some() => Some(("", "A stand-in cannot take a seat out of the game.")),
        _ if is_grave && form.get("sure") != "yes" => Some(("sure", "Resigning is final. Tick the box to confirm it.")),
        _ => None,
    };
    if let Some((key, message)) = doubt {
        return refused(at, sitting, key, message).await;
    }
    if let Err(refusal) = sitting.count_move(entrant.user_id, &orders).await? {
        return refused(at, sitting, "", refusal.message).await;
    }
    let (commit, fresh) = sitting.commit_for_player(seat, &orders, fingerprint(at), |_| None).await?;
    if !commit.entries.is_empty() {
        sitting.mark_seen(seat).await?;
    }
    match (commit.refusal, commit.entries.is_empty()) {
        (None, true) => refused(at, sitting, "", "There is no order to carry out.").await,
        (None, false) => Ok(sitting.close().await.map(|()| redirect(&at.href(&format!("/turn?fresh={fresh}"))))?),
        (Some((_, refusal)), true) => refused(at, sitting, "", refusal.cited()).await,
        (Some((line, refusal)), false) => {
            sitting.close().await?;
            let mut form = form;
            form.refuse(
                "",
                format!("The orders before line {line} were carried out. The rest are below. {}", refusal.cited()),
            );
            form.set("orders", commit.rest);
            page(at, form).await
        }
    }
}

/// The host's own orders, which are given from a reader's view.
pub async fn direct(at: InCampaign) -> Reply {
    let host = at.host()?;
    at.card_files()?;
    let (form, mut sitting) = (at.visit.form(), at.sit().await?);
    let back = if at.seat().is_ok() { "/turn" } else { "/table" };
    let key = tokens::digest("host order", &format!("{} {}", tokens::given_or_new(form.get("key")), fingerprint(&at)));
    if sitting.db.count_attempt(&key, sitting.now, DAY).await?.0 > 1 {
        return Ok(redirect(&at.href(&format!("{back}?done=repeat"))));
    }
    let orders = orders(&form);
    let lines: Vec<&str> = draft::lines(&orders).into_iter().map(str::trim).filter(|line| !line.is_empty()).collect();
    let outcome = match (sitting.game.public_view(), &lines[..]) {
        (Some(sight), _) if is_late(&form, &*sight) => Err(Refusal::unreadable(MOVED_ON)),
        (_, [line]) => match sitting.count_move(host.id, line).await? {
            Ok(()) => sitting.direct(&Directive::HostOrder((*line).to_owned())).await?,
            excess => excess,
        },
        _ => Err(Refusal::unreadable("As the host, give one order at a time.")),
    };
    if let Err(refusal) = outcome {
        drop(sitting);
        let mut form = form;
        form.refuse("", refusal.cited());
        return page(&at, form).await;
    }
    at.log(&mut sitting.db, &format!("gave the order “{}” at the table.", lines.concat())).await?;
    sitting.close().await?;
    Ok(redirect(&at.href(&format!("{back}?done=announced"))))
}

async fn own_cards_page(at: &InCampaign, form: &FormState, checked: Option<&Sheet>) -> Reply {
    let layout = at.card_files()?.own.ok_or(WebError::NotFound)?;
    let Seated { view, quarters, .. } = at.seated().await?;
    let sides = view.into_table().map(|sight| sight.sides_to_load()).unwrap_or_default();
    if sides.is_empty() && form.is_valid() {
        return Ok(redirect(&at.href("/turn")));
    }
    Ok(at.form_page(form.is_valid(), || pages::cards::own_file(&quarters, layout, &sides, form, checked)))
}

pub async fn show_own_cards(at: InCampaign) -> Reply {
    at.seat()?;
    own_cards_page(&at, &FormState::default(), None).await
}

pub async fn submit_own_cards(at: InCampaign) -> Reply {
    at.seat()?;
    let (layout, mut form) = (at.card_files()?.own.ok_or(WebError::NotFound)?, at.visit.form());
    let Some(sheet) = read_upload(&at.visit, &mut form, layout) else { return own_cards_page(&at, &form, None).await };
    let (mut sitting, seat, _) = at.sit_as_player().await?;
    let load = Directive::Load { seat, side: form.get("side").to_owned(), text: form.get("cards").to_owned() };
    if let Err(refusal) = sitting.rehearse(&load)? {
        form.refuse("", refusal.cited());
    } else if form.get("do") == "use" && at.visit.file().is_none() {
        sitting.actor = Some(seat);
        sitting.insist(load).await?;
        sitting.close().await?;
        return Ok(redirect(&at.href("/turn?done=saved")));
    }
    drop(sitting);
    own_cards_page(&at, &form, Some(&sheet).filter(|_| form.is_valid())).await
}
