//! An account's own settings.

use anyhow::Result;
use galaxy_app::accounts::own;
use galaxy_engine::kit::name::caseless;
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    routes::to,
};
use galaxy_site::{accounts::passwords, fields};
use galaxy_store::accounts::User;

use super::{begin_session, throttle::Guess};
use crate::http::{Reply, RequestContext, redirect};

fn page(request: &RequestContext, mut form: FormState) -> Reply {
    let user = request.user()?;
    form.set_if_missing(field::ZONE, user.zone.clone().unwrap_or_default());
    Ok(request.form_page(form.is_valid(), || own::account(&form, user.password_hash.is_some())))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, FormState::default())
}

pub async fn set_zone(request: RequestContext) -> Reply {
    let user = request.user()?;
    let mut form = request.form();
    let zone = if request.field(field::ZONE).is_empty() { None } else { fields::zone(&mut form, field::ZONE) };
    if !form.is_valid() {
        return page(&request, form);
    }
    let mut db = request.db().await?;
    db.set_zone(user.id, zone.as_ref().and_then(|zone| zone.iana_name())).await?;
    db.review_reminders_of(user.id, request.now).await?;
    Ok(redirect(to::ACCOUNT.done(Done::Saved)))
}

pub async fn check_current_password(request: &RequestContext, user: &User, form: &mut FormState) -> Result<()> {
    if user.password_hash.is_some() {
        let attempt = Guess::at(request, &caseless(&user.name)).await?;
        match attempt.count(request).await? {
            Some(refusal) => form.refuse(field::WHOLE_FORM, refusal),
            None if passwords::verify(request.field(field::CURRENT_PASSWORD), user.password_hash.clone()).await? => {
                attempt.forgive(request).await?
            }
            None => form.refuse(field::CURRENT_PASSWORD, "That is not your current password."),
        }
    }
    Ok(())
}

pub async fn set_password(request: RequestContext) -> Reply {
    let user = request.user()?;
    let mut form = request.form();
    passwords::check_new(&mut form);
    check_current_password(&request, user, &mut form).await?;
    if !form.is_valid() {
        return page(&request, form);
    }
    let hash = passwords::hash(request.field(field::PASSWORD)).await?;
    let mut db = request.site.store.begin().await?;
    db.set_password(user.id, &hash).await?;
    begin_session(&request, db, user.id, to::ACCOUNT.done(Done::Password)).await
}
