//! An account's mail address. It counts only once a link sent to it has been opened.

use galaxy_app::accounts::own;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{CONFIRMATION_LIFE, DAY},
    routes::to,
};
use galaxy_site::{
    fields,
    notices::{TOKEN_PLACE, send_letter, send_link},
};
use galaxy_store::recovery::Purpose;

use super::{profile, throttle::Attempt};
use crate::http::{Reply, RequestContext, WebError, redirect};

async fn page(request: &RequestContext, form: FormState) -> Reply {
    let user = request.user()?;
    let mut db = request.db().await?;
    let confirmed = db.recipient(user.id).await?.and_then(|recipient| recipient.email);
    let waiting = db.link_of(user.id, Purpose::Address, request.now).await?.map(|(_, address)| address);
    Ok(request.form_page(form.is_valid(), || own::address(confirmed, waiting, user.password_hash.is_some(), &form)))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, FormState::default()).await
}

pub async fn submit(request: RequestContext) -> Reply {
    let user = request.user()?;
    if request.action() == Action::Remove {
        let mut db = request.db().await?;
        db.drop_link(user.id, Purpose::Address).await?;
        db.set_email(user.id, None).await?;
        return Ok(redirect(to::ACCOUNT_ADDRESS.done(Done::Removed)));
    }
    if request.site.mailer().is_none() {
        return Err(WebError::Forbidden("This site sends no mail."));
    }
    let mut form = request.form();
    let email = fields::address(&mut form, field::EMAIL);
    // An address can reset the password, so a borrowed browser must not be enough to set one.
    profile::check_current_password(&request, user, &mut form).await?;
    let Some(email) = email.filter(|_| form.is_valid()) else { return page(&request, form).await };
    if let Some(refusal) = Attempt::letter(&request, &email).count(&request).await? {
        form.refuse(field::WHOLE_FORM, refusal);
        return page(&request, form).await;
    }
    let mut db = request.site.store.begin().await?;

    let text = format!(
        "The {} account {} asks to use this address. To agree, open this link within {} \
         days:\n\n{}/confirm/{TOKEN_PLACE}\n\nIf that was not you, do nothing, and you will hear no more.",
        request.site.settings().name(),
        user.name,
        CONFIRMATION_LIFE / DAY,
        request.site.setup.origin
    );
    send_link(&mut db, &email, user.id, Purpose::Address, ("Confirm your address", text), request.now).await?;
    db.commit().await?;
    Ok(redirect(to::ACCOUNT_ADDRESS.done(Done::Confirming)))
}

pub async fn show_link(request: RequestContext) -> Reply {
    let (user, email) = request
        .db()
        .await?
        .follow_link(Purpose::Address, request.param("token"), request.now)
        .await?
        .ok_or(WebError::DeadLink)?;
    Ok(request.page(|| own::confirm_address(&user.name, &email)))
}

pub async fn confirm(request: RequestContext) -> Reply {
    let mut db = request.site.store.begin().await?;
    let (user, email) =
        db.follow_link(Purpose::Address, request.param("token"), request.now).await?.ok_or(WebError::DeadLink)?;
    if db.user_at(&email).await?.is_some_and(|holder| holder.id != user.id) {
        return Err(WebError::Forbidden(
            "Another account has this address. Remove it there first; “Forgot your password?” will let you in.",
        ));
    }
    if let Some(old) = db.recipient(user.id).await?.and_then(|recipient| recipient.email).filter(|old| *old != email) {
        let text = format!(
            "The {} account {} now uses another address. If that was not your doing, tell the site’s owner.",
            request.site.settings().name(),
            user.name
        );
        send_letter(&mut db, &old, None, ("Your address has been changed", text), request.now).await?;
    }
    db.drop_link(user.id, Purpose::Address).await?;
    db.set_email(user.id, Some(&email)).await?;
    db.commit().await?;
    Ok(redirect(if request.user().is_ok_and(|own| own.id == user.id) {
        to::ACCOUNT_NOTICES.done(Done::Confirmed)
    } else {
        to::HOME.done(Done::Confirmed)
    }))
}
