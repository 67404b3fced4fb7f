//! Moving a campaign to another edition, at the host's word or by the players' vote.

use anyhow::Result;
use galaxy_app::rules::edition_change::{self as pages, EditionPage};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    routes::to,
};
use galaxy_site::{
    campaigns::{
        edition_change::{carry_out, comparison_with, edition, settings_under},
        polls::cast_vote,
    },
    error::{refusal_in, refused},
    play::settle_and_commit,
    rulebooks::comparison::comparison,
};
use galaxy_store::{
    Db,
    editions::Edition,
    polls::{Motion, Poll},
};

use super::library;
use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

/// The published editions that the campaign's engine can play.
pub async fn choices(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<Edition>> {
    Ok(library::published(&ctx.request, db)
        .await?
        .into_iter()
        .filter(|edition| edition.game.id == ctx.campaign.game.id && !edition.game.has_phases())
        .collect())
}

async fn chosen(ctx: &CampaignContext, db: &mut Db, id: &str) -> Result<Edition, WebError> {
    let is_offered = choices(ctx, db).await?.iter().any(|edition| edition.id() == id);
    if is_offered { Ok(edition(db, id).await?) } else { Err(WebError::NotFound) }
}

async fn preview(ctx: &CampaignContext, id: &str, form: &FormState) -> Reply {
    let mut db = ctx.request.db().await?;
    let new = chosen(ctx, &mut db, id).await?;
    let compared = comparison_with(&mut db, &ctx.campaign, &new).await?;
    Ok(ctx.form_page(form.is_valid(), || pages::preview(id, compared, ctx.campaign.has_started(), form)))
}

pub async fn show_move(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    preview(&ctx, ctx.request.query("to").unwrap_or(&ctx.campaign.edition), &FormState::default()).await
}

pub async fn submit_move(Allowed { ctx, user: ref host, .. }: Allowed<can::Host>) -> Reply {
    let id = ctx.campaign.id;
    let mut tx = ctx.begin().await?;
    let under_way = tx.db.poll(id, 0).await?;
    if ctx.request.action() == Action::Cancel {
        if under_way.is_some() {
            tx.db.delete_poll(id, 0).await?;
            tx.announce("The host calls off the vote on the rules.").await?;
            tx.log(&host.name, "called off the vote on the rules.").await?;
        }
        return Ok(settle_and_commit(tx).await.map(|()| ctx.redirect(to::EDITION.done(Done::Announced)))?);
    }
    let new = chosen(&ctx, &mut tx.db, ctx.request.field(field::TO)).await?;
    let is_same = new.id() == tx.campaign.edition
        && galaxy_site::rulebooks::settings::changes(
            &new.game,
            &tx.campaign.options,
            &settings_under(&new, &tx.campaign),
        )
        .is_empty();
    let outcome = match (ctx.request.action(), under_way) {
        _ if is_same => Err(refused("The campaign has that edition already.")),
        (_, Some(_)) => Err(refused("The players are voting on the rules. Wait for the result, or call the vote off.")),
        (Action::Vote, None) if ctx.entrants.iter().all(|entrant| !entrant.votes()) => {
            Err(refused("There are no players to vote yet."))
        }
        (Action::Vote, None) => {
            tx.db.open_edition_to(id, new.id()).await?;
            tx.db.save_poll(id, &Poll::new(Motion::Edition(new.id().to_owned()), tx.now)).await?;
            tx.announce(format!(
                "The host asks the players to vote on moving to {}. The vote is on the rules page.",
                new.title
            ))
            .await?;
            tx.log(&host.name, &format!("put the edition {} to the players’ vote.", new.title)).await.map(Ok)?
        }
        _ => carry_out(&mut tx, new.id(), &host.name).await,
    };
    let Some(refusal) = refusal_in(outcome)? else {
        return Ok(settle_and_commit(tx).await.map(|()| ctx.redirect(to::EDITION.done(Done::Announced)))?);
    };
    drop(tx);
    let mut form = FormState::default();
    form.refuse(field::WHOLE_FORM, refusal.message);
    preview(&ctx, new.id(), &form).await
}

/// What is about to change, for everyone.
pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let campaign = &ctx.campaign;
    let (today, settings) = campaign.rules_in_force();
    let (today, latest) = (edition(&mut db, today).await?, edition(&mut db, &campaign.edition).await?);
    let vote = match db.poll(campaign.id, 0).await? {
        Some(ref poll @ Poll { motion: Motion::Edition(ref id), .. }) => {
            let proposed = edition(&mut db, id).await?;
            let voters: Vec<_> =
                ctx.entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect();
            Some((
                crate::context::ballot(poll, &ctx, &voters, false),
                comparison_with(&mut db, campaign, &proposed).await?,
            ))
        }
        _ => None,
    };
    let page = EditionPage {
        in_force: library::card(&today),
        coming: campaign.outgoing_rules.is_some().then(|| comparison((&today, settings), (&latest, &campaign.options))),
        vote,
    };
    Ok(ctx.page(|| pages::edition(page)))
}

pub async fn vote(ctx: CampaignContext) -> Reply {
    ctx.request.user()?;
    let voter =
        ctx.entrant().filter(|entrant| entrant.votes()).ok_or(WebError::Forbidden("Only the players can vote."))?;
    let mut tx = ctx.begin().await?;
    let done =
        cast_vote(&mut tx, 0, ctx.request.field(field::POLL), voter.id, ctx.request.action() == Action::For).await?;
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::EDITION.done(done)))
}
