//! An account's mail address. It counts only once a link sent to it has been opened.

use galaxy_app::{accounts::own, frame::forms::FormState};

use super::{profile, throttle::Attempt};
use crate::{
    limits::{CONFIRMATION_LIFE, DAY},
    notices::{TOKEN_PLACE, send_letter, send_link},
    store::recovery::Purpose,
    web::{Reply, Visit, WebError, fields, redirect},
};

async fn page(visit: &Visit, form: FormState) -> Reply {
    let user = visit.user()?;
    let mut db = visit.db().await?;
    let confirmed = db.recipient(user.id).await?.and_then(|recipient| recipient.email);
    let waiting = db.link_of(user.id, Purpose::Address, visit.now).await?.map(|(_, address)| address);
    Ok(visit.form_page(form.is_valid(), || own::address(confirmed, waiting, user.password_hash.is_some(), &form)))
}

pub async fn show(visit: Visit) -> Reply {
    page(&visit, FormState::default()).await
}

pub async fn submit(visit: Visit) -> Reply {
    let user = visit.user()?;
    if visit.field("do") == "remove" {
        let mut db = visit.db().await?;
        db.drop_link(user.id, Purpose::Address).await?;
        db.set_email(user.id, None).await?;
        return Ok(redirect("/account/address?done=removed"));
    }
    if visit.site.setup.mailer.is_none() {
        return Err(WebError::Forbidden("This site sends no mail."));
    }
    let mut form = visit.form();
    let email = fields::address(&mut form, "email");
    // An address can reset the password, so a borrowed browser must not be enough to set one.
    profile::check_current_password(&visit, user, &mut form).await?;
    let Some(email) = email.filter(|_| form.is_valid()) else { return page(&visit, form).await };
    if let Some(refusal) = Attempt::letter(&visit, &email).count(&visit).await? {
        form.refuse("", refusal);
        return page(&visit, form).await;
    }
    let mut db = visit.site.store.begin().await?;

    let text = format!(
        "The Galaxy account {} asks to use this address. To agree, open this link within {} days:\n\n{}/confirm/{TOKEN_PLACE}\n\n\
         If that was not you, do nothing, and you will hear no more.",
        user.name,
        CONFIRMATION_LIFE / DAY,
        visit.site.setup.origin
    );
    send_link(&mut db, &email, user.id, Purpose::Address, ("Confirm your address", text), visit.now).await?;
    db.commit().await?;
    Ok(redirect("/account/address?done=confirming"))
}

pub async fn show_link(visit: Visit) -> Reply {
    let (user, email) = visit
        .db()
        .await?
        .follow_link(Purpose::Address, visit.param("token"), visit.now)
        .await?
        .ok_or(WebError::DeadLink)?;
    Ok(visit.page(|| own::confirm_address(&user.name, &email)))
}

pub async fn confirm(visit: Visit) -> Reply {
    let mut db = visit.site.store.begin().await?;
    let (user, email) =
        db.follow_link(Purpose::Address, visit.param("token"), visit.now).await?.ok_or(WebError::DeadLink)?;
    if db.user_at(&email).await?.is_some_and(|holder| holder.id != user.id) {
        return Err(WebError::Forbidden(
            "Another account has this address. Remove it there first; “Forgot your password?” will let you in.",
        ));
    }
    if let Some(old) = db.recipient(user.id).await?.and_then(|recipient| recipient.email).filter(|old| *old != email) {
        let text = format!(
            "The Galaxy account {} now uses another address. If that was not your doing, tell the site’s owner.",
            user.name
        );
        send_letter(&mut db, &old, None, ("Your address has been changed", text), visit.now).await?;
    }
    db.drop_link(user.id, Purpose::Address).await?;
    db.set_email(user.id, Some(&email)).await?;
    db.commit().await?;
    Ok(redirect(if visit.user().is_ok_and(|own| own.id == user.id) {
        "/account/notices?done=confirmed"
    } else {
        "/?done=confirmed"
    }))
}
