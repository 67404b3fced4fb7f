//! The referee's screen for the turn.

use galaxy_app::referee::turn::{self as pages, Turn};
use galaxy_engine::kit::seat::Seat;
use galaxy_homebrew::forms::Tool;
use galaxy_model::{
    forms::{FormState, field},
    routes::{CampaignLink, to},
};
use galaxy_store::Window;

use super::{Refereeing, powers};
use crate::{context::CampaignContext, http::Reply};

const LOG_SHOWN: i64 = 8;

fn address(ctx: &CampaignContext) -> CampaignLink {
    to::REFEREE.link().query_if("by", ctx.request.query("by").filter(|by| *by == "region"))
}

async fn page(at: &Refereeing, form: &FormState) -> Reply {
    let (ctx, desk) = (&at.ctx, at.desk().await?);
    let mut db = ctx.request.db().await?;
    let (nav, mut log) = match at.referee.is_game_master() && ctx.campaign.has_started() {
        true => (
            Some(ctx.nav(&mut db).await?),
            db.private_notices(ctx.campaign.id, Seat::GAME_MASTER, 0, Window::first(LOG_SHOWN)).await?,
        ),
        false => (None, Vec::new()),
    };
    log.dedup_by(|older, newer| older.notice.text == newer.notice.text);
    let [tool, order] =
        [field::TOOL, field::ORDER].map(|key| form.value(key).map(String::as_str).or(ctx.request.query(key.name())));
    let page = Turn {
        tools: at.tools(&desk, form, &address(ctx)),
        closes_at: ctx.closes_at(&mut db, desk.view.turn.as_ref().and_then(|turn| turn.closes)).await?,
        is_by_region: ctx.request.query("by") == Some("region"),
        open: tool.and_then(Tool::from_key).zip(order.map(str::to_owned)),
        log,
    };
    Ok(ctx.form_page(form.is_valid(), || pages::turn(nav.as_ref(), &page)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let at = Refereeing { referee: ctx.referee()?, ctx };
    if at.ctx.is_unattended() {
        at.back(to::REFEREE_SCRIPT)
    } else if at.ctx.campaign.game.has_phases() {
        page(&at, &FormState::default()).await
    } else {
        powers::page(&at, &FormState::default()).await
    }
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    let (mut form, at) = (ctx.request.form(), Refereeing { referee: ctx.referee()?, ctx });
    if !at.ctx.campaign.game.has_phases() {
        return powers::submit(&at, form).await;
    }
    let Some(done) = at.use_tool(&mut form).await? else { return page(&at, &form).await };
    let back = address(&at.ctx).done(done);
    at.back(match form.get(field::ORDER) {
        "" => back,
        order => back.anchor(format!("order-{}", galaxy_model::text::segment(order))),
    })
}
