//! A group's own game as it is played and read. Orders are kept as they are sent, and can be changed until they close.

use galaxy_app::homebrew::{
    orders::{blank_field, free_text},
    play::{self as pages, Play},
    public,
};
use galaxy_engine::{draft, game::View as _};
use galaxy_homebrew::{design::keyed, language::quoted, orders::Order, script::Hook, view::View, world::RecordId};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    limits::DAY,
    routes::to,
};
use galaxy_site::{
    blog::reports::report_in,
    error::refusal_in,
    play::{
        self,
        orders::{Doubt, Position},
        oversight::PublicGame,
    },
};
use galaxy_store::{Db, Window, tokens};

use crate::{
    context::{CampaignContext, player_nav::Seated},
    http::{Reply, WebError},
};

const LOG_SHOWN: i64 = 8;
const ROLLS_PER_PAGE: i64 = 100;
const MOST_PICKS: usize = 6;

fn base(view: &View) -> String {
    digest_of(&free_text(view))
}

fn digest_of(text: &str) -> String {
    tokens::digest("free text", draft::lines(text).join("\n").trim())
}

/// If the script fails to say, the forms offer all that the design allows.
async fn offered(view: &View, db: &mut Db) -> anyhow::Result<Option<Vec<Order>>> {
    if !view.design.script.as_ref().is_some_and(|script| script.has(Hook::Choices)) {
        return Ok(None);
    }
    db.release().await?;
    let view = view.clone();
    Ok(tokio::task::spawn_blocking(move || view.choices().unwrap_or_default()).await?)
}

pub(super) async fn page(ctx: &CampaignContext, form: FormState) -> Reply {
    let Seated { mut db, seat, view, nav, .. } = ctx.seated().await?;
    let view: &View = view.downcast().ok_or(WebError::NotFound)?;
    let offered = offered(view, &mut db).await?;
    let picks = ctx.request.query("pick").unwrap_or_default().split('-').take(MOST_PICKS).filter_map(RecordId::parse);
    let page = Play {
        view,
        closes_at: ctx.closes_at(&mut db, view.turn.as_ref().and_then(|turn| turn.closes)).await?,
        picks: picks.filter(|id| view.world.get(*id).is_some()).collect(),
        log: db.seat_notices(&ctx.campaign, seat, 0, Window::first(LOG_SHOWN)).await?,
        base: base(view),
        offered,
        form,
    };
    Ok(ctx.form_page(page.form.is_valid(), || pages::play(&nav, &page)))
}

/// The lines that a form spells, or why it is out of date.
fn spell(view: &View, form: &FormState) -> Result<String, &'static str> {
    const MOVED_ON: &str = "The game has moved on since this page was loaded, so nothing was changed. Check your orders, and send this again.";
    let cancelled = form.get(field::ORDER);
    let is_other = |orders: &[Order], number: &str| {
        orders.iter().any(|order| order.number.to_string() == number && order.text != cancelled)
    };
    let would_cancel_another = match form.get(field::MOVE).rsplit_once(' ') {
        Some(("cancel", number)) => is_other(&view.slate.orders, number),
        Some(("cancel standing", number)) => is_other(&view.slate.standing, number),
        _ => false,
    };
    // While orders are closed, the game's own refusal says more.
    let is_late = form.value(field::QUESTION).zip(view.question()).is_some_and(|(asked, now)| *asked != now);
    if is_late || would_cancel_another {
        return Err(MOVED_ON);
    }
    // "I am ready" comes with the free text, and leaves it alone if it was not touched on that page.
    let is_untouched = |text: &&String| form.has(field::MOVE) && digest_of(text) == form.get(field::BASE);
    if let Some(text) = form.value(field::NOTES).filter(|text| !is_untouched(text)) {
        if form.get(field::BASE) != base(view) {
            return Err(
                "Your free text was changed on another device. It is among your orders below. Send this again to replace it.",
            );
        }
        let notes =
            draft::lines(text).into_iter().filter(|line| !line.trim().is_empty()).map(|line| format!("\nnote {line}"));
        return Ok(format!("cancel notes{}\n{}", notes.collect::<String>(), form.get(field::MOVE)));
    }
    if let Some(key) = form.value(field::VERB) {
        let verb = keyed(&view.design.verbs, key).ok_or(MOVED_ON)?;
        let order = verb.spelt((0..verb.blanks.len()).map(|at| quoted(form.get(blank_field(at)))));
        return Ok(if form.has(field::STANDING) { format!("{order}\nstanding {order}") } else { order });
    }
    if let Some(dice) = form.value(field::DICE) {
        let secret = if form.has(field::PRIVATE) { "secret " } else { "" };
        return Ok(format!("{secret}roll {} for {}", quoted(dice), quoted(form.get(field::LABEL))));
    }
    Ok(form.value(field::ORDERS).or(form.value(field::MOVE)).cloned().unwrap_or_default())
}

pub(super) async fn submit(ctx: &CampaignContext) -> Reply {
    let (mut form, sent) = (ctx.request.form(), ctx.request.form());
    let write = move |position: &Position| match position.view.downcast().map(|view| spell(view, &sent)) {
        Some(Ok(orders)) => (orders, None),
        spelt => (String::new(), spelt.and_then(Result::err)),
    };
    let (mut submission, stale) = play::orders::submit(&ctx.request.site, ctx.player()?, write).await?;
    let (key, now) = (ctx.request.repeat_key(), submission.tx.now);
    if let Some(key) = &key
        && submission.tx.db.attempts(key, now).await? > 0
    {
        return ctx.repeated(submission.tx, to::TURN).await;
    }
    let objection = match (stale, submission.doubt(form.get(field::SURE) == "yes")) {
        (Some(stale), _) => Some(stale.to_owned()),
        (_, Some(Doubt::StandIn)) => Some("A stand-in cannot take a seat out of the game.".to_owned()),
        (_, Some(Doubt::Unconfirmed)) => {
            Some("Resigning is final. Use the button under “Resign” to confirm it.".to_owned())
        }
        _ if !submission.has_orders() => Some("There is no order to give.".to_owned()),
        _ => refusal_in(submission.count_move().await)?.map(|excess| excess.message),
    };
    if let Some(objection) = objection {
        submission.tx.commit().await?;
        form.refuse(field::WHOLE_FORM, objection);
        return page(ctx, form).await;
    }
    let mut accepted = submission.accept(String::new(), |_| None).await?;
    let has_begun = !accepted.commit.entries.is_empty();
    if let Some(key) = key.filter(|_| has_begun) {
        accepted.tx.db.count_attempt(&key, now, DAY).await?;
    }
    accepted.mark_seen().await?;
    let reports =
        |tx: &play::CampaignTx| PublicGame::within(tx).reader_view().map(|view| view.latest.map(|it| it.number));
    let before = reports(&accepted.tx)?;
    let has_moved_on = accepted.settle().await? && reports(&accepted.tx)? != before;
    accepted.tx.commit().await?;
    let Some((line, refusal)) = accepted.commit.refusal else {
        let (done, anchor) = match form.has(field::DICE) {
            true => (Done::Rolled, "log"),
            false if has_moved_on => (Done::Resolved, "sheet"),
            false => (Done::Ordered, "given"),
        };
        return Ok(ctx.redirect(to::TURN.done(done).anchor(anchor)));
    };
    let place = match (form.has(field::ORDERS), has_begun) {
        (true, true) => {
            form.set(field::ORDERS, accepted.commit.rest);
            format!("The lines before line {line} stand, and the rest are below. ")
        }
        (true, false) => format!("Line {line} was refused, so none was given. "),
        (false, _) => String::new(),
    };
    form.refuse(field::WHOLE_FORM, place + &refusal.message);
    form.set(field::RULE, refusal.rule().unwrap_or_default());
    page(ctx, form).await
}

/// For any reader: as it stands, or as a report has it.
pub async fn map(ctx: CampaignContext) -> Reply {
    let mut db = ctx.with_phases(ctx.request.db().await?)?;
    let view = ctx.public_game(&mut db).await?.reader_view()?;
    let past = match ctx.request.param("week") {
        "" => None,
        number => {
            let post = db
                .report(ctx.campaign.id, number.parse().or(Err(WebError::NotFound))?)
                .await?
                .ok_or(WebError::NotFound)?;
            Some(report_in(db.catalog(), &post)?)
        }
    };
    let closes_at = ctx.closes_at(&mut db, view.turn.as_ref().and_then(|turn| turn.closes)).await?;
    Ok(ctx.page(|| public::game(&view, closes_at, past.as_ref().and_then(|report| report.downcast()))))
}

pub async fn rolls(ctx: CampaignContext) -> Reply {
    let mut db = ctx.with_phases(ctx.request.db().await?)?;
    let game = ctx.public_game(&mut db).await?;
    let mut rolls = match ctx.referee() {
        Ok(referee) => referee.game(&ctx.request.site, &mut db, &ctx.campaign).await?.rolls()?,
        Err(_) => game.rolls()?,
    };
    rolls.reverse();
    let (view, (rolls, paging)) = (game.reader_view()?, ctx.request.pages(ROLLS_PER_PAGE).of(rolls));
    Ok(ctx.page(|| public::rolls(&view, &rolls, paging)))
}
