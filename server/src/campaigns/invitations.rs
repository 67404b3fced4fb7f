//! Opening an invite link.

use galaxy_app::{accounts::invitation, frame::forms::FormState};

use crate::{
    accounts::{begin_session, sign_up},
    store::{
        campaigns::Campaign,
        people::{Invitation, Role},
    },
    web::{Reply, Visit, WebError, redirect},
};

async fn find(visit: &Visit) -> Result<(Invitation, Campaign), WebError> {
    let mut db = visit.db().await?;
    let (invitation, slug) = db.invitation(visit.param("token"), visit.now).await?.ok_or(WebError::DeadLink)?;
    Ok((invitation, db.campaign(&slug).await?.ok_or(WebError::DeadLink)?))
}

pub async fn show(visit: Visit) -> Reply {
    let (found, campaign) = find(&visit).await?;
    Ok(visit.page(|| invitation(&campaign.title, found.role.key(), &FormState::default())))
}

pub async fn accept(visit: Visit) -> Reply {
    let (found, campaign) = find(&visit).await?;
    let mut form = visit.form();
    let (mut db, user) = match visit.user() {
        Ok(user) => (visit.site.store.begin().await?, user.id),
        Err(_) => match sign_up::create(&visit, &mut form, false).await? {
            Some(created) => created,
            None => return Ok(visit.form_page(false, || invitation(&campaign.title, found.role.key(), &form))),
        },
    };
    if !db.take_invitation(campaign.id, &found.token).await? {
        return Err(WebError::DeadLink);
    }
    db.grant(campaign.id, user, found.role).await?;
    let next = format!("/c/{}{}?done=welcome", campaign.slug, if found.role == Role::Player { "/join" } else { "" });
    if visit.user().is_err() {
        return Ok(begin_session(&visit, db, user, &next).await?);
    }
    db.commit().await?;
    Ok(redirect(&next))
}
