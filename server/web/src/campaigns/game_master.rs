//! Choosing a game master, the players' consent to one, and a text-only campaign's taking up a game.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::campaigns::game_master::{self as pages, NOBODY};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    routes::to,
};
use galaxy_site::{
    campaigns::{game_master::propose, polls::cast_vote},
    error::{CheckOnForm, refused},
    play::{CampaignTx, settle_and_commit},
};
use galaxy_store::{
    accounts::User,
    polls::{Motion, ON_A_GAME_MASTER, Poll},
};

use crate::{
    context::{
        CampaignContext, OVERTAKEN, ballot,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

pub async fn show(ctx: CampaignContext) -> Reply {
    let voters: Vec<_> = ctx.entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect();
    let vote = match ctx.request.db().await?.poll(ctx.campaign.id, ON_A_GAME_MASTER).await? {
        Some(ref poll @ Poll { motion: Motion::GameMaster(ref choice), .. }) => {
            Some((choice.clone().map(|(_, name)| name), ballot(poll, &ctx, &voters, true)))
        }
        _ => None,
    };
    Ok(ctx.page(|| pages::game_master(vote)))
}

pub async fn vote(ctx: CampaignContext) -> Reply {
    ctx.request.user()?;
    let voter =
        ctx.entrant().filter(|entrant| entrant.votes()).ok_or(WebError::Forbidden("Only the players can vote."))?;
    let (mut tx, is_for) = (ctx.begin().await?, ctx.request.action() == Action::For);
    let done = cast_vote(&mut tx, ON_A_GAME_MASTER, ctx.request.field(field::POLL), voter.id, is_for).await?;
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::GAME_MASTER.done(done)))
}

async fn page(ctx: &CampaignContext, form: &FormState) -> Reply {
    let mut db = ctx.request.db().await?;
    let mut members = db.members(ctx.campaign.id).await?;
    members.retain(|member| ctx.entrants.iter().all(|entrant| entrant.user_id != member.user_id));
    let candidates = members.into_iter().map(|member| (member.user_id.to_string(), member.name)).collect();
    let has_vote = db.poll(ctx.campaign.id, ON_A_GAME_MASTER).await?.is_some();
    Ok(ctx.form_page(form.is_valid(), || pages::choice(candidates, has_vote, form)))
}

pub async fn show_choice(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    page(&ctx, &FormState::default()).await
}

/// It keeps its edition, whose text is the first of its own rulebook.
async fn take_up_a_game(tx: &mut CampaignTx, host: &User) -> Result<Done> {
    let game = tx.db.catalog().games().iter().find(|game| game.has_phases()).map(Arc::clone);
    tx.take_up(game.ok_or_else(|| refused("This site cannot run a group’s own game."))?);
    if tx.db.poll(tx.campaign.id, 0).await?.is_some() {
        return Err(refused("The players are voting on the rules. Wait for the result, or call the vote off."));
    }
    if tx.find_entrant(|entrant| entrant.user_id == host.id).await?.is_none() {
        galaxy_site::campaigns::game_master::appoint(tx, Some((host.id, host.name.clone())), &host.name).await?;
    }
    tx.announce("From now on the game is run here. The host will start it when it is ready.").await?;
    tx.log(&host.name, "took up a game master’s tools.").await.map(|()| Done::Announced)
}

async fn act(ctx: &CampaignContext, tx: &mut CampaignTx, host: &User) -> Result<Done> {
    let (id, chosen) = (ctx.campaign.id, ctx.request.field(field::MEMBER));
    match (ctx.request.action(), tx.campaign.game.is_refereed()) {
        (Action::Use, false) => take_up_a_game(tx, host).await,
        (Action::Cancel, true) if tx.db.poll(id, ON_A_GAME_MASTER).await?.is_some() => {
            tx.db.delete_poll(id, ON_A_GAME_MASTER).await?;
            tx.announce("The host calls off the vote on who referees.").await.map(|()| Done::Announced)
        }
        (Action::Appoint, true) => {
            let member = tx.db.members(id).await?.into_iter().find(|member| member.user_id.to_string() == chosen);
            if member.is_none() && chosen != NOBODY {
                return Err(refused("Choose someone from the list."));
            }
            propose(tx, member.map(|member| (member.user_id, member.name)), &host.name).await
        }
        _ => Err(refused(OVERTAKEN)),
    }
}

pub async fn submit_choice(Allowed { ctx, ref user, .. }: Allowed<can::Host>) -> Reply {
    let (mut form, mut tx) = (ctx.request.form(), ctx.begin().await?);
    let Some(done) = form.check(act(&ctx, &mut tx, user).await)? else {
        drop(tx);
        return page(&ctx, &form).await;
    };
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(if form.action() == Action::Use { to::REFEREE_FILE } else { to::SETTINGS_GAME_MASTER }.done(done)))
}
