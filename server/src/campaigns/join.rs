//! Joining a campaign, and editing one's empire.

use galaxy_app::{
    campaigns::join::{JoinStage, join},
    frame::forms::FormState,
};
use galaxy_engine::kit::name::caseless;

use super::InCampaign;
use crate::{
    limits::{MAX_OPEN_REQUESTS, MAX_PASSAGE_CHARS},
    store::{
        campaigns::Stage,
        people::{Entrant, Role},
    },
    web::{Reply, WebError, fields, redirect},
};

fn stage(at: &InCampaign, entrant: Option<&Entrant>) -> Result<JoinStage, WebError> {
    at.visit.user()?;
    Ok(match entrant {
        Some(entrant) if entrant.seat.is_some() && at.roles.is_empty() => {
            return Err(WebError::Forbidden("You are no longer a member of this campaign."));
        }
        Some(entrant) if entrant.seat.is_some() => JoinStage::Playing,
        _ if matches!(at.campaign.stage, Stage::Finished { .. }) => {
            return Err(WebError::Forbidden("This campaign is over, and takes no new players."));
        }
        _ if !at.campaign.takes_players() => {
            return Err(WebError::Forbidden(
                "The cards have been dealt, so nobody can join. The host can hand over a seat.",
            ));
        }
        Some(entrant) if entrant.is_accepted => JoinStage::InLobby,
        _ if at.is(Role::Player) || at.is(Role::Host) => JoinStage::Invited,
        Some(_) => JoinStage::Asked,
        None => JoinStage::MustAsk,
    })
}

fn page(at: &InCampaign, stage: JoinStage, form: &FormState) -> Reply {
    Ok(at.form_page(form.is_valid(), || join(stage, &at.campaign.ruleset.forms.entry, form)))
}

pub async fn show(at: InCampaign) -> Reply {
    if at.is_away() {
        return Ok(redirect(&at.href("/seat")));
    }
    let entrant = at.entrant().cloned().unwrap_or_default();
    let mut form = FormState::with(entrant.entry);
    form.set("lore", entrant.lore);
    if at.campaign.ruleset.nouns.is_person {
        form.values.entry("name".to_owned()).or_insert(at.visit.user()?.name.clone());
    }
    page(&at, stage(&at, at.entrant())?, &form)
}

pub async fn submit(at: InCampaign) -> Reply {
    let user = at.visit.user()?;
    let mut form = at.visit.form();
    let mut sitting = at.sit().await?;
    let (mine, others): (Vec<Entrant>, Vec<Entrant>) =
        sitting.db.entrants(at.campaign.id).await?.into_iter().partition(|entrant| entrant.user_id == user.id);
    let stage = stage(&at, mine.first())?;
    let mut entrant = Entrant { user_id: user.id, ..mine.into_iter().next().unwrap_or_default() };
    let is_renamed =
        entrant.entry.iter().any(|(key, name)| form.values.get(key).is_some_and(|typed| typed.trim() != name));
    if stage == JoinStage::Playing && is_renamed {
        form.refuse("", "The game has started, so your names are fixed. Send this again to save the history alone.");
    }
    if stage != JoinStage::Playing {
        let cleaned = at.campaign.ruleset.rules.clean_entry(&form.values);
        entrant.entry = form.accept(cleaned).unwrap_or_default();
        if let Some(other) = others.iter().find(|other| caseless(other.name()) == caseless(entrant.name())) {
            form.refuse(
                "name",
                format!(
                    "{} is already called {}. Choose another name.",
                    galaxy_engine::kit::prose::capitalized(&at.campaign.ruleset.nouns.a_side),
                    other.name()
                ),
            );
        }
    }
    entrant.lore = fields::markdown(&mut form, "lore", "The history", false, MAX_PASSAGE_CHARS);
    if stage == JoinStage::MustAsk && others.iter().filter(|other| !other.is_accepted).count() >= MAX_OPEN_REQUESTS {
        form.refuse("", format!("The host already has {MAX_OPEN_REQUESTS} requests to answer. Try again later."));
    }
    if form.is_valid() && stage == JoinStage::Invited {
        if let Err(refusal) = sitting.admit(entrant).await? {
            form.refuse("", refusal.message);
        }
    } else if form.is_valid() {
        sitting.db.save_entrant(at.campaign.id, &entrant).await?;
    }
    if !form.is_valid() {
        return page(&at, stage, &form);
    }
    sitting.close().await?;
    Ok(redirect(&at.href(match stage {
        JoinStage::Invited if at.campaign.ruleset.nouns.is_person => "/players?done=seated",
        JoinStage::Invited => "/players?done=joined",
        JoinStage::MustAsk | JoinStage::Asked => "/join?done=asked",
        JoinStage::InLobby | JoinStage::Playing => "/players?done=saved",
    })))
}

pub async fn leave(at: InCampaign) -> Reply {
    let user = at.visit.user()?;
    let mut sitting = at.sit().await?;
    if sitting
        .db
        .entrants(at.campaign.id)
        .await?
        .iter()
        .any(|entrant| entrant.user_id == user.id && entrant.seat.is_some())
    {
        return Err(WebError::Forbidden(
            "The game has started. To leave it, give the order “resign” on your turn page.",
        ));
    }
    sitting.db.delete_entrant(at.campaign.id, user.id).await?;
    sitting.close().await?;
    Ok(redirect(&at.href("/players?done=removed")))
}
