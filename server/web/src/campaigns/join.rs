//! Joining a campaign, and editing one's empire.

use galaxy_app::campaigns::join::{JoinStage, join};
use galaxy_engine::kit::name::caseless;
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    limits::{MAX_OPEN_REQUESTS, MAX_PASSAGE_CHARS},
    routes::to,
};
use galaxy_site::{
    error::CheckOnForm,
    fields,
    play::{seating::admit, settle_and_commit},
};
use galaxy_store::{
    campaigns::Stage,
    people::{Entrant, Role},
};

use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
};

fn stage(ctx: &CampaignContext, entrant: Option<&Entrant>) -> Result<JoinStage, WebError> {
    ctx.request.user()?;
    Ok(match entrant {
        Some(entrant) if entrant.seat.is_some() && ctx.roles.is_empty() => {
            return Err(WebError::Forbidden("You are no longer a member of this campaign."));
        }
        Some(entrant) if entrant.seat.is_some() => JoinStage::Playing,
        _ if matches!(ctx.campaign.stage, Stage::Finished { .. }) => {
            return Err(WebError::Forbidden("This campaign is over, and takes no new players."));
        }
        _ if ctx.request.user().is_ok_and(|user| ctx.campaign.bars_from_a_seat(user.id)) => {
            return Err(WebError::Forbidden(
                "A game master holds no seat. To play, choose open orders before the start, on the host’s desk.",
            ));
        }
        _ if !ctx.campaign.takes_players() => {
            return Err(WebError::Forbidden(
                "The cards have been dealt, so nobody can join. The host can hand over a seat.",
            ));
        }
        Some(entrant) if entrant.is_accepted => JoinStage::InLobby,
        _ if ctx.is(Role::Player) || ctx.is(Role::Host) => JoinStage::Invited,
        Some(_) => JoinStage::Asked,
        None => JoinStage::MustAsk,
    })
}

fn page(ctx: &CampaignContext, stage: JoinStage, form: &FormState) -> Reply {
    Ok(ctx.form_page(form.is_valid(), || join(stage, &ctx.campaign.game.forms.entry, form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    if ctx.is_away() {
        return Ok(ctx.redirect(to::SEAT));
    }
    let entrant = ctx.entrant().cloned().unwrap_or_default();
    let mut form = FormState::with(entrant.entry);
    form.set(field::LORE, entrant.lore);
    if ctx.campaign.game.nouns.is_person {
        form.set_if_missing(field::NAME, ctx.request.user()?.name.clone());
    }
    page(&ctx, stage(&ctx, ctx.entrant())?, &form)
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    let user = ctx.request.user()?;
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let (mine, others): (Vec<Entrant>, Vec<Entrant>) =
        tx.db.entrants(ctx.campaign.id).await?.into_iter().partition(|entrant| entrant.user_id == user.id);
    let stage = stage(&ctx, mine.first())?;
    let mut entrant = Entrant { user_id: Some(user.id), ..mine.into_iter().next().unwrap_or_default() };
    let is_renamed =
        entrant.entry.iter().any(|(key, name)| form.values.get(key).is_some_and(|typed| typed.trim() != name));
    if stage == JoinStage::Playing && is_renamed {
        form.refuse(
            field::WHOLE_FORM,
            "The game has started, so your names are fixed. Send this again to save the history alone.",
        );
    }
    if stage != JoinStage::Playing {
        let cleaned = ctx.campaign.game.rules.clean_entry(&form.values);
        entrant.entry = form.accept(cleaned).unwrap_or_default();
        if let Some(other) = others.iter().find(|other| caseless(other.name()) == caseless(entrant.name())) {
            form.refuse(
                field::NAME,
                format!(
                    "{} is already called {}. Choose another name.",
                    galaxy_engine::kit::prose::capitalized(&ctx.campaign.game.nouns.a_side),
                    other.name()
                ),
            );
        }
    }
    entrant.lore = fields::markdown(&mut form, field::LORE, "The history", false, MAX_PASSAGE_CHARS);
    if stage == JoinStage::MustAsk && others.iter().filter(|other| !other.is_accepted).count() >= MAX_OPEN_REQUESTS {
        form.refuse(
            field::WHOLE_FORM,
            format!("The host already has {MAX_OPEN_REQUESTS} requests to answer. Try again later."),
        );
    }
    if form.is_valid() && stage == JoinStage::Invited {
        form.check(admit(&mut tx, entrant).await)?;
    } else if form.is_valid() {
        tx.db.save_entrant(ctx.campaign.id, &entrant).await?;
    }
    if !form.is_valid() {
        return page(&ctx, stage, &form);
    }
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(match stage {
        JoinStage::Invited if ctx.campaign.game.nouns.is_person => to::CALLS.done(Done::Seated),
        JoinStage::Invited => to::CALLS.done(Done::Joined),
        JoinStage::MustAsk | JoinStage::Asked => to::JOIN.done(Done::Asked),
        JoinStage::InLobby | JoinStage::Playing => to::PLAYERS.done(Done::Saved),
    }))
}

pub async fn leave(ctx: CampaignContext) -> Reply {
    let user = ctx.request.user()?;
    let mut tx = ctx.begin().await?;
    if tx.db.entrants(ctx.campaign.id).await?.iter().any(|entrant| entrant.user_id == user.id && entrant.seat.is_some())
    {
        return Err(WebError::Forbidden(
            "The game has started. To leave it, give the order “resign” on your turn page.",
        ));
    }
    tx.db.delete_entrant(ctx.campaign.id, user.id).await?;
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::PLAYERS.done(Done::Removed)))
}
