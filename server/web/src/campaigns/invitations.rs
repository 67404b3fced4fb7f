//! Opening an invite link.

use galaxy_app::accounts::invitation;
use galaxy_model::{confirmations::Done, forms::FormState, routes::to};
use galaxy_store::{
    campaigns::Campaign,
    people::{Invitation, Role},
};

use crate::{
    accounts::{begin_session, sign_up},
    http::{Reply, RequestContext, WebError, redirect},
};

async fn find(request: &RequestContext) -> Result<(Invitation, Campaign), WebError> {
    let mut db = request.db().await?;
    let (invitation, slug) = db.invitation(request.param("token"), request.now).await?.ok_or(WebError::DeadLink)?;
    Ok((invitation, db.campaign(&slug).await?.ok_or(WebError::DeadLink)?))
}

pub async fn show(request: RequestContext) -> Reply {
    let (found, campaign) = find(&request).await?;
    Ok(request.page(|| invitation(&campaign.title, found.role.key(), &FormState::default())))
}

pub async fn accept(request: RequestContext) -> Reply {
    let (found, campaign) = find(&request).await?;
    let mut form = request.form();
    let (mut db, user) = match request.user() {
        Ok(user) => (request.site.store.begin().await?, user.id),
        Err(_) => match sign_up::create(&request, &mut form, sign_up::Newcomer::Invited).await? {
            Some(created) => created,
            None => return Ok(request.form_page(false, || invitation(&campaign.title, found.role.key(), &form))),
        },
    };
    // Opening a group's link again must not use up a friend's place.
    if !db.roles(campaign.id, user).await?.contains(&found.role) && !db.use_invitation(&found.token).await? {
        return Err(WebError::DeadLink);
    }
    db.grant(campaign.id, user, found.role).await?;
    let next = (if found.role == Role::Player { to::JOIN } else { to::FRONT }).done(Done::Welcome).of(&campaign.slug);
    if request.user().is_err() {
        return begin_session(&request, db, user, &next).await;
    }
    db.commit().await?;
    Ok(redirect(&next))
}
