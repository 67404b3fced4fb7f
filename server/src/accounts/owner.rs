//! The owner's desk, and resets that go through it.
//!
//! A reset link opens an account's secrets, and an owner can have any number of accounts. So nothing rests on who
//! is shown it: it is announced at each step, and waits for its user's consent or for its notice to run out.

use anyhow::Result;
use galaxy_app::{
    accounts::recovery::{self, OwnersDesk, PendingReset},
    frame::forms::FormState,
    notices::{Item, Kind},
};
use galaxy_engine::kit::name::caseless;

use super::{announce_everywhere, reset};
use crate::{
    campaigns::OVERTAKEN,
    limits::{DAY, RESET_NOTICE},
    notices::{notify, webhooks::troubles},
    store::{accounts::User, recovery::Reset},
    web::{Reply, Visit, WebError, redirect},
};

fn owner(visit: &Visit) -> Result<&User, WebError> {
    Some(visit.user()?).filter(|user| user.is_owner).ok_or(WebError::Forbidden("That page is for the site’s owner."))
}

fn shown(reset: Reset, visit: &Visit) -> PendingReset {
    PendingReset { id: reset.user.0, user: reset.user.1, due_at: reset.due_at, is_due: reset.due_at <= visit.now }
}

/// `link` is one that has just been made, and whom it is for.
async fn page(visit: &Visit, link: Option<(i64, String)>, form: FormState) -> Reply {
    owner(visit)?;
    let mut db = visit.db().await?;
    let desk = OwnersDesk {
        resets: db.resets().await?.into_iter().map(|reset| shown(reset, visit)).collect(),
        notice_days: RESET_NOTICE / DAY,
        link,
        is_holding_deliveries: db.are_deliveries_held().await?,
        backups: visit
            .site
            .setup
            .backups
            .as_ref()
            .map(|schedule| schedule.made().into_iter().map(|(at, _)| at).collect()),
        failures: troubles(db.failed_letters().await?, |_| "Mail with a confirmation or a reset".to_owned()),
    };
    Ok(visit.form_page(form.is_valid(), || recovery::owners_desk(desk, &form)))
}

pub async fn show(visit: Visit) -> Reply {
    page(&visit, None, FormState::default()).await
}

async fn propose(visit: &Visit, owner: &User, form: &mut FormState) -> Result<()> {
    let mut db = visit.site.store.begin().await?;
    let Some(user) = db.user_named(&caseless(form.get("name"))).await? else {
        form.refuse("name", format!("There is no account named “{}”.", form.get("name").trim()));
        return Ok(());
    };
    if user.id == owner.id {
        form.refuse("name", "Your own password is on your account page.");
        return Ok(());
    }
    let due_at = visit.now + if db.campaigns_of(user.id).await?.is_empty() { 0 } else { RESET_NOTICE };
    db.drop_reset(user.id).await?;
    db.save_reset(user.id, due_at).await?;
    let deed = format!(
        "asked, as the site’s owner, for a link that resets the password of {}. It will be shown in {} days, unless {0} answers first.",
        user.name,
        RESET_NOTICE / DAY
    );
    announce_everywhere(&mut db, user.id, (&owner.name, &deed), visit.now).await?;
    let text = "The site’s owner has asked to reset your password. You can refuse.";
    notify(&mut db, None, user.id, Item::new(Kind::Seat, visit.now, text, "/account/resets")).await?;
    db.commit().await
}

async fn take_link(visit: &Visit, owner: &User, reset: &Reset) -> Result<String> {
    let mut db = visit.site.store.begin().await?;
    let path = reset::issue_link(&mut db, reset.user.0, visit.now).await?;
    let deed = format!("has been shown the link that resets the password of {}.", reset.user.1);
    announce_everywhere(&mut db, reset.user.0, (&owner.name, &deed), visit.now).await?;
    let text = "The site’s owner has been shown the link that resets your password.";
    notify(&mut db, None, reset.user.0, Item::new(Kind::Seat, visit.now, text, "/account/resets")).await?;
    db.commit().await.map(|()| format!("{}{path}", visit.origin))
}

async fn call_off(visit: &Visit, by: &User, reset: &Reset) -> Result<()> {
    let mut db = visit.site.store.begin().await?;
    db.drop_reset(reset.user.0).await?;
    announce_everywhere(
        &mut db,
        reset.user.0,
        (&by.name, &format!("called off the reset of {}’s password.", reset.user.1)),
        visit.now,
    )
    .await?;
    db.commit().await
}

async fn in_form(visit: &Visit) -> Result<Option<Reset>> {
    Ok(visit.db().await?.resets().await?.into_iter().find(|reset| reset.user.0.to_string() == visit.field("user")))
}

pub async fn submit(visit: Visit) -> Reply {
    let owner = owner(&visit)?;
    let mut form = visit.form();
    match (visit.field("do"), in_form(&visit).await?) {
        ("propose", _) => propose(&visit, owner, &mut form).await?,
        ("cancel", Some(reset)) => call_off(&visit, owner, &reset).await?,
        ("show", Some(reset)) if reset.due_at <= visit.now => {
            return page(&visit, Some((reset.user.0, take_link(&visit, owner, &reset).await?)), form).await;
        }
        ("resume", _) => {
            return Ok(visit.db().await?.release_deliveries().await.map(|()| redirect("/owner?done=resumed"))?);
        }
        _ => form.refuse("", OVERTAKEN),
    }
    if form.is_valid() { Ok(redirect("/owner?done=answered")) } else { page(&visit, None, form).await }
}

async fn resets_page(visit: &Visit, form: FormState) -> Reply {
    let user = visit.user()?.id;
    let own = visit.db().await?.resets().await?.into_iter().find(|reset| reset.user.0 == user);
    Ok(visit.form_page(form.is_valid(), || recovery::own_reset(own.map(|reset| shown(reset, visit)), &form)))
}

pub async fn show_resets(visit: Visit) -> Reply {
    resets_page(&visit, FormState::default()).await
}

pub async fn answer_reset(visit: Visit) -> Reply {
    let user = visit.user()?;
    let mut form = visit.form();
    match (visit.field("do"), in_form(&visit).await?) {
        ("refuse", Some(reset)) if reset.user.0 == user.id => call_off(&visit, user, &reset).await?,
        ("consent", Some(reset)) if reset.user.0 == user.id => {
            let mut db = visit.site.store.begin().await?;
            db.save_reset(user.id, visit.now).await?;
            for owner in db.owners().await? {
                let text = format!("{} agrees to the reset. You can now see the link.", reset.user.1);
                notify(&mut db, None, owner, Item::new(Kind::Seat, visit.now, text, "/owner")).await?;
            }
            announce_everywhere(&mut db, user.id, (&user.name, "agreed to the reset of their password."), visit.now)
                .await?;
            db.commit().await?;
        }

        _ => form.refuse("", OVERTAKEN),
    }
    if form.is_valid() { Ok(redirect("/account/resets?done=answered")) } else { resets_page(&visit, form).await }
}
