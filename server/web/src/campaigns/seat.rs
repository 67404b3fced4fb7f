//! A player's say over their own seat: answering a handover, and going away.

use anyhow::Result;
use galaxy_app::campaigns::seats::{self as pages, OwnSeat};
use galaxy_engine::kit::Moment;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    ids::{CampaignId, EntrantId, UserId},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{
    error::{CheckOnForm, refused},
    fields,
    play::{
        CampaignTx,
        bots::let_bot_mind,
        handover::{advance_handover, end_absence},
        settle_and_commit,
    },
};
use galaxy_store::{Db, accounts::User, people::Entrant, seats::Handover};

use crate::{
    context::{
        CampaignContext, OVERTAKEN,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

/// The empire that the visitor plays, or is away from.
fn own<'a>(ctx: &CampaignContext, entrants: &'a [Entrant]) -> Result<&'a Entrant, WebError> {
    let user = ctx.request.user()?.id;
    let is_own = |entrant: &&Entrant| {
        entrant.is_accepted && (entrant.user_id == user || entrant.absence.is_some_and(|(away, _)| away == user))
    };
    entrants.iter().find(is_own).ok_or(WebError::Forbidden("You have no seat in this game."))
}

/// The members who play no empire that is in the game: ids and names.
pub(super) async fn bystanders(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<(String, String)>> {
    let members = db.members(ctx.campaign.id).await?.into_iter();
    let is_free = |user| ctx.entrants.iter().all(|entrant| entrant.user_id != user || !entrant.has_a_voice());
    Ok(members
        .filter(|member| is_free(member.user_id))
        .map(|member| (member.user_id.to_string(), member.name))
        .collect())
}

/// From the fields `to` and, for a stand-in, `last_day`.
pub(super) async fn read_handover(
    tx: &mut CampaignTx,
    form: &mut FormState,
    entrant: EntrantId,
    due_at: Moment,
    is_temporary: bool,
) -> Result<Option<Handover>> {
    let member = tx
        .db
        .members(tx.campaign.id)
        .await?
        .into_iter()
        .find(|member| member.user_id.to_string() == form.get(field::TO));
    if member.is_none() {
        form.refuse(field::TO, "Choose a member of the campaign.");
    }
    let calendar = &tx.campaign.calendar;
    let earliest = calendar.day_of(due_at)?;
    let until = is_temporary
        .then(|| fields::date(form, field::LAST_DAY, earliest))
        .flatten()
        .map(|day| calendar.end_of(day))
        .transpose()?;
    Ok(member.filter(|_| form.is_valid()).map(|member| Handover {
        entrant,
        to: (member.user_id, member.name),
        until,
        due_at,
        is_accepted: false,
    }))
}

pub(super) fn pending(handover: &Handover, entrant: &Entrant) -> pages::Pending {
    pages::Pending {
        id: entrant.id,
        empire: entrant.name().to_owned(),
        to: handover.to.clone(),
        until: handover.until,
        due_at: handover.due_at,
        is_accepted: handover.is_accepted,
    }
}

/// The handovers to the visitor, accepted or not.
async fn offers(db: &mut Db, campaign: CampaignId, user: UserId) -> Result<Vec<Handover>> {
    Ok(db.handovers(campaign).await?.into_iter().filter(|each| each.to.0 == user).collect())
}

async fn page(ctx: &CampaignContext, form: &FormState) -> Reply {
    let user = ctx.require(can::ManageOwnSeat)?;
    let mut db = ctx.request.db().await?;
    let shown = |handover: &Handover| {
        Some(pending(handover, ctx.entrants.iter().find(|entrant| entrant.id == handover.entrant)?))
    };
    let offers = offers(&mut db, ctx.campaign.id, user.id).await?.iter().filter_map(shown).collect();
    let seat = match own(ctx, &ctx.entrants).ok() {
        Some(entrant) => Some(OwnSeat {
            empire: entrant.name().to_owned(),
            pending: db
                .handovers(ctx.campaign.id)
                .await?
                .iter()
                .find(|each| each.entrant == entrant.id)
                .and_then(shown),
            stand_in: entrant.absence.map(|(_, until)| (entrant.player.clone(), until)),
            members: bystanders(ctx, &mut db).await?,
            is_minded: (entrant.seat.is_some()
                && entrant.has_a_voice()
                && !ctx.campaign.is_practice
                && ctx.campaign.game.rules.bots().is_some())
            .then_some(entrant.bot.is_some()),
        }),
        None => None,
    };
    Ok(ctx.form_page(form.is_valid(), || pages::own_seat(seat, offers, form)))
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::ManageOwnSeat>) -> Reply {
    page(&ctx, &FormState::default()).await
}

async fn answer_offer(tx: &mut CampaignTx, user: &User, form: &FormState) -> Result<()> {
    let offer = offers(&mut tx.db, tx.campaign.id, user.id)
        .await?
        .into_iter()
        .find(|each| each.entrant.to_string() == form.get(field::EMPIRE));
    let Some(offer) = offer else { return Err(refused(OVERTAKEN)) };
    if form.action() == Action::Accept {
        return advance_handover(tx, &Handover { is_accepted: true, ..offer }).await;
    }
    tx.db.drop_handover(offer.entrant).await?;
    let news = format!("{} declines the seat that was offered.", user.name);
    if let Some(entrant) = tx.find_entrant(|entrant| entrant.id == offer.entrant).await? {
        tx.notify(entrant.user_id, Item::new(Kind::Seat, tx.now, &news, to::SEAT)).await?;
    }
    tx.announce(news).await
}

async fn act_on_own(ctx: &CampaignContext, tx: &mut CampaignTx, form: &mut FormState, entrant: &Entrant) -> Result<()> {
    let now = tx.now;
    let proposed = tx
        .db
        .handovers(ctx.campaign.id)
        .await?
        .into_iter()
        .find(|each| each.entrant == entrant.id && each.to.0.to_string() == form.get(field::TO));
    match (ctx.request.action(), proposed) {
        (Action::Consent, Some(handover)) => advance_handover(tx, &Handover { due_at: now, ..handover }).await?,
        (Action::Refuse, Some(handover)) => {
            let news = format!("The handover of {} is off.", entrant.name());
            tx.notify(handover.to.0, Item::new(Kind::Seat, now, news, to::SEAT)).await?;
            tx.db.drop_handover(entrant.id).await?;
            tx.announce(format!("{} keeps {}: the handover is off.", entrant.player, entrant.name())).await?
        }
        (Action::Return, _) if entrant.absence.is_some() => end_absence(tx, entrant).await?,
        (action @ (Action::Mind | Action::Unmind), _)
            if !ctx.campaign.is_practice
                && entrant.seat.is_some()
                && entrant.has_a_voice()
                && ctx.campaign.game.rules.bots().is_some()
                && entrant.bot.is_some() == (action == Action::Unmind) =>
        {
            let_bot_mind(tx, entrant, action == Action::Mind).await?
        }
        (Action::Away, _) => {
            if let Some(handover) = read_handover(tx, form, entrant.id, now, true).await? {
                advance_handover(tx, &handover).await?;
            }
        }
        _ => return Err(refused(OVERTAKEN)),
    }
    Ok(())
}

pub async fn submit(Allowed { ctx, ref user, .. }: Allowed<can::ManageOwnSeat>) -> Reply {
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let outcome = match ctx.request.action() {
        Action::Accept | Action::Decline => answer_offer(&mut tx, user, &form).await,
        _ => {
            let entrants = tx.db.entrants(ctx.campaign.id).await?;
            act_on_own(&ctx, &mut tx, &mut form, own(&ctx, &entrants)?).await
        }
    };
    form.check(outcome)?;
    if !form.is_valid() {
        drop(tx);
        return page(&ctx, &form).await;
    }
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::SEAT.done(Done::Saved)))
}
