//! Evidence is the engine's own record: shown by a party that may see it, or unsealed by the moderator.

use anyhow::Result;
use galaxy_engine::kit::{Moment, prose::day_name};
use galaxy_model::{
    campaigns::DatedNotice,
    forms::{FormState, field},
};
use galaxy_site::play::CampaignTx;
use galaxy_store::{
    Db, Window,
    accounts::User,
    disputes::{Deed, Dispute},
};

use crate::context::CampaignContext;

const OFFERED: i64 = 150;

/// A notice that the visitor may read, by its key.
pub(super) async fn notice(ctx: &CampaignContext, db: &mut Db, key: &str) -> Result<Option<DatedNotice>> {
    let Some(moment) = key.split_once('-').and_then(|(moment, _)| moment.parse::<Moment>().ok()) else {
        return Ok(None);
    };
    Ok(db.notices_at(ctx.campaign.id, ctx.seat().ok(), moment).await?.into_iter().find(|each| each.key() == key))
}

/// The visitor's own latest notices.
pub(super) async fn on_offer(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<DatedNotice>> {
    match ctx.seat() {
        Ok(seat) => db.private_notices(ctx.campaign.id, seat, 0, Window::first(OFFERED)).await,
        Err(_) => Ok(Vec::new()),
    }
}

pub(super) fn describe_scope(dispute: &Dispute) -> Option<String> {
    dispute.scope.as_ref().map(|(day, word)| format!("“{word}” orders of {}", day_name(*day)))
}

pub(super) async fn unseal(
    tx: &mut CampaignTx,
    dispute: &Dispute,
    moderator: &User,
    form: &mut FormState,
) -> Result<Option<Deed>> {
    let entrants = tx.db.entrants(tx.campaign.id).await?;
    let owner = entrants
        .iter()
        .find(|entrant| dispute.parties.contains(&entrant.id) && entrant.id.to_string() == form.get(field::OWNER));
    let (Some((owner, seat)), Some((day, word)), Some(what)) =
        (owner.and_then(|owner| Some((owner, owner.seat?))), &dispute.scope, describe_scope(dispute))
    else {
        form.refuse(field::WHOLE_FORM, "Only the parties’ orders that the dispute names can be unsealed.");
        return Ok(None);
    };
    let (orders, notices) = galaxy_site::play::oversight::unseal(tx, seat, *day, word).await?;
    let deed = format!("unsealed the {what} of {}, for dispute {}.", owner.name(), dispute.number);
    tx.log(&moderator.name, &deed).await?;
    tx.announce(format!("The moderator {} has {deed}", moderator.name)).await?;
    tx.tell(
        seat,
        format!(
            "{} has read your {what}, for dispute {}. Its page shows you all that they saw.",
            moderator.name, dispute.number
        ),
    )
    .await?;
    Ok(Some(Deed::Unsealed { owner: owner.id, orders, notices }))
}
