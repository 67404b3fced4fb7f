//! Taking one's data away, and deleting one's account.

use anyhow::Result;
use axum::response::IntoResponse;
use galaxy_app::accounts::own;
use galaxy_engine::kit::{name::caseless, prose::list};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    ids::UserId,
    routes::to,
};
use galaxy_site::{accounts::announce_in, blog::publishing, changes::EVERYTHING};
use galaxy_store::{Db, jobs::Job, people::Role};
use serde_json::json;

use super::profile;
use crate::http::{Reply, RequestContext, WebError, download, redirect, session_cookie};

/// With a number, this is the name of a deleted account.
pub const FORMER_PLAYER: &str = "Former player";

pub async fn export(request: RequestContext) -> Reply {
    let user = request.user()?;
    let mut db = request.site.store.snapshot().await?;
    let recipient = db.recipient(user.id).await?.ok_or(WebError::MustSignIn)?;
    let mut records = db.personal_records(user.id).await?;
    records.insert(
        "account".to_owned(),
        json!({"name": user.name, "email": recipient.email, "zone": user.zone, "notices": recipient.preferences}),
    );
    Ok(download(
        "galaxy-account.json",
        "application/json",
        serde_json::to_vec_pretty(&records).map_err(anyhow::Error::from)?,
    ))
}

/// The titles of the campaigns that would be left without a host.
async fn hosted_alone(db: &mut Db, user: UserId) -> Result<Vec<String>> {
    let mut titles = Vec::new();
    for campaign in db.campaigns_of(user).await? {
        let members = db.members(campaign.id).await?;
        if members.iter().filter(|member| member.roles.contains(&Role::Host)).map(|member| member.user_id).eq([user]) {
            titles.push(campaign.title);
        }
    }
    Ok(titles)
}

fn page(request: &RequestContext, form: &FormState) -> Reply {
    let has_password = request.user()?.password_hash.is_some();
    Ok(request.form_page(form.is_valid(), || own::data(has_password, form)))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, &FormState::default())
}

pub async fn delete(request: RequestContext) -> Reply {
    let user = request.user()?;
    let mut form = request.form();
    if caseless(form.get(field::NAME)) != caseless(&user.name) {
        form.refuse(field::NAME, format!("Type {} to show that you mean it.", user.name));
    }
    profile::check_current_password(&request, user, &mut form).await?;
    let mut db = request.site.store.begin().await?;
    let mut campaigns = Vec::new();
    for campaign in db.campaigns_of(user.id).await? {
        campaigns.push(db.lock_campaign(campaign.id).await?);
    }
    let hosted = hosted_alone(&mut db, user.id).await?;
    if !hosted.is_empty() {
        form.refuse(
            field::WHOLE_FORM,
            format!(
                "You are the only host of {}. Make someone else a host, or delete the campaign, first.",
                list(hosted, "and")
            ),
        );
    }
    if !form.is_valid() {
        return page(&request, &form);
    }
    let new_name = format!("{FORMER_PLAYER} {}", user.id);
    for campaign in &campaigns {
        // Votes are counted again without them, and what waited for them goes to others.
        db.schedule(Job::Clock, campaign.id, Some(request.now)).await?;
        if campaign.game_masters.current == user.id && campaign.day_ends_at().is_some() {
            let deed = "deleted their account, and was the game master. The host can propose another referee.";
            announce_in(&mut db, campaign, (&new_name, deed), request.now).await?;
        }
        let entrants = db.entrants(campaign.id).await?;
        if let Some(empire) = entrants
            .iter()
            .find(|entrant| entrant.user_id == user.id && entrant.has_a_voice() && entrant.absence.is_none())
            && campaign.day_ends_at().is_some()
        {
            let deed = format!(
                "deleted their account. {} stays in the game, and the host can hand it to someone else.",
                empire.name()
            );
            announce_in(&mut db, campaign, (&new_name, &deed), request.now).await?;
        }
    }
    db.erase_user(user.id, &new_name, request.now).await?;
    publishing::index_missing(&mut db).await?;
    db.commit().await?;
    request.site.changes.announce(EVERYTHING);
    Ok((
        session_cookie(&request, ""),
        [("clear-site-data", "\"cache\", \"storage\"")],
        redirect(to::HOME.done(Done::Deleted)),
    )
        .into_response())
}
