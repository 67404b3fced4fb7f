//! An account's own settings.

use anyhow::Result;
use galaxy_app::{accounts::own, frame::forms::FormState};
use galaxy_engine::kit::name::caseless;

use super::{begin_session, passwords, throttle::Guess};
use crate::{
    store::accounts::User,
    web::{Reply, Visit, fields, redirect},
};

fn page(visit: &Visit, mut form: FormState) -> Reply {
    let user = visit.user()?;
    form.values.entry("zone".to_owned()).or_insert_with(|| user.zone.clone().unwrap_or_default());
    Ok(visit.form_page(form.is_valid(), || own::account(&form, user.password_hash.is_some())))
}

pub async fn show(visit: Visit) -> Reply {
    page(&visit, FormState::default())
}

pub async fn set_zone(visit: Visit) -> Reply {
    let user = visit.user()?;
    let mut form = visit.form();
    let zone = if visit.field("zone").is_empty() { None } else { fields::zone(&mut form, "zone") };
    if !form.is_valid() {
        return page(&visit, form);
    }
    let mut db = visit.db().await?;
    db.set_zone(user.id, zone.as_ref().and_then(|zone| zone.iana_name())).await?;
    db.review_reminders_of(user.id, visit.now).await?;
    Ok(redirect("/account?done=saved"))
}

pub async fn check_current_password(visit: &Visit, user: &User, form: &mut FormState) -> Result<()> {
    if user.password_hash.is_some() {
        let attempt = Guess::at(visit, &caseless(&user.name)).await?;
        match attempt.count(visit).await? {
            Some(refusal) => form.refuse("", refusal),
            None if passwords::verify(visit.field("current_password"), user.password_hash.clone()).await? => {
                attempt.forgive(visit).await?
            }
            None => form.refuse("current_password", "That is not your current password."),
        }
    }
    Ok(())
}

pub async fn set_password(visit: Visit) -> Reply {
    let user = visit.user()?;
    let mut form = visit.form();
    passwords::check_new(&mut form);
    check_current_password(&visit, user, &mut form).await?;
    if !form.is_valid() {
        return page(&visit, form);
    }
    let hash = passwords::hash(visit.field("password")).await?;
    let mut db = visit.site.store.begin().await?;
    db.set_password(user.id, &hash).await?;
    Ok(begin_session(&visit, db, user.id, "/account?done=password").await?)
}
