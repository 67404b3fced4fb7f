//! A forgotten password, and the link that sets a new one.

use anyhow::Result;
use galaxy_app::accounts::recovery;
use galaxy_engine::kit::name::caseless;
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    routes::to,
};
use galaxy_site::{
    accounts::{announce_everywhere, passwords},
    notices::{TOKEN_PLACE, send_link},
};
use galaxy_store::{Db, accounts::User, recovery::Purpose};

use super::{
    begin_session,
    throttle::{Attempt, forget_guesses},
};
use crate::http::{Reply, RequestContext, WebError, redirect};

pub async fn show_request(request: RequestContext) -> Reply {
    Ok(request.page(|| recovery::forgot(&FormState::default())))
}

/// The answer is the same whether or not there is such an account.
pub async fn send_request(request: RequestContext) -> Reply {
    let mut form = request.form();
    let typed = request.field(field::NAME).trim();
    let mut db = request.db().await?;
    let user = db.user_known_as(typed).await?;
    let email = db.recipient(user.as_ref().map(|user| user.id)).await?.and_then(|recipient| recipient.email);
    drop(db);
    if typed.is_empty() {
        form.refuse(field::NAME, "Give your account’s name, or its address.");
    } else if request.site.resets_held_until(request.now).is_some() {
        form.refuse(
            field::WHOLE_FORM,
            "The site’s mail server has changed, so no reset is mailed for three days. Ask the owner for a link.",
        );
    } else if let Some(refusal) = Attempt::letter(&request, &caseless(typed)).count(&request).await? {
        form.refuse(field::WHOLE_FORM, refusal);
    }
    if !form.is_valid() {
        return Ok(request.form_page(false, || recovery::forgot(&form)));
    }
    if let Some((user, email)) = user.zip(email).filter(|_| request.site.mailer().is_some()) {
        let mut db = request.site.store.begin().await?;

        let text = format!(
            "Someone asked for a new password for the {} account {}. To choose one, open this link within an \
             hour:\n\n{}/reset/{TOKEN_PLACE}\n\nIf that was not you, do nothing. Your password has not changed.",
            request.site.settings().name(),
            user.name,
            request.site.setup.origin
        );
        send_link(&mut db, &email, user.id, Purpose::MailedReset, ("Choose a new password", text), request.now).await?;
        db.commit().await?;
    }
    Ok(redirect(to::FORGOT.done(Done::Mailed)))
}

async fn link(request: &RequestContext, db: &mut Db) -> Result<(User, Purpose), WebError> {
    for purpose in [Purpose::MailedReset, Purpose::IssuedReset] {
        if let Some((user, _)) = db.follow_link(purpose, request.param("token"), request.now).await? {
            return Ok((user, purpose));
        }
    }
    Err(WebError::DeadLink)
}

pub async fn show(request: RequestContext) -> Reply {
    let (user, _) = link(&request, &mut request.db().await?).await?;
    Ok(request.page(|| recovery::new_password(&user.name, &FormState::default())))
}

pub async fn submit(request: RequestContext) -> Reply {
    let (user, _) = link(&request, &mut request.db().await?).await?;
    let mut form = request.form();
    passwords::check_new(&mut form);
    if !form.is_valid() {
        return Ok(request.form_page(false, || recovery::new_password(&user.name, &form)));
    }
    let hash = passwords::hash(request.field(field::PASSWORD)).await?;
    let mut db = request.site.store.begin().await?;
    let (_, purpose) = link(&request, &mut db).await?;
    if !db.drop_link(user.id, purpose).await? {
        return Err(WebError::DeadLink);
    }
    db.set_password(user.id, &hash).await?;
    forget_guesses(&mut db, &caseless(&user.name)).await?;
    if matches!(purpose, Purpose::IssuedReset) {
        announce_everywhere(
            &mut db,
            user.id,
            (&user.name, "had their password set anew, by the link that was announced."),
            request.now,
        )
        .await?;
    }
    begin_session(&request, db, user.id, to::HOME.done(Done::Password)).await
}
