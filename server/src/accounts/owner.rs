//! The owner's desk, and resets that go through it.
//!
//! A reset link opens an account's secrets. So it is announced, waits for consent or for its notice to run out,
//! and is shown only to someone who does not play against that account.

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
    play,
    store::{Db, accounts::User, campaigns::Stage, recovery::Reset},
    web::{Reply, Visit, WebError, redirect},
};

fn owner(visit: &Visit) -> Result<&User, WebError> {
    Some(visit.user()?).filter(|user| user.is_owner).ok_or(WebError::Forbidden("That page is for the site’s owner."))
}

async fn is_rival(db: &mut Db, carrier: i64, user: i64) -> Result<bool> {
    for campaign in db
        .campaigns_of(user)
        .await?
        .iter()
        .filter(|campaign| !matches!(campaign.stage, Stage::Finished { .. }) && !campaign.is_practice)
    {
        let own = db
            .entrants(campaign.id)
            .await?
            .iter()
            .find(|entrant| entrant.user_id == user)
            .map_or(0, |entrant| entrant.id);
        if play::empire_known_to(db, campaign.id, carrier, own).await?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn shown(reset: Reset, visit: &Visit) -> PendingReset {
    PendingReset {
        id: reset.user.0,
        user: reset.user.1,
        carrier: reset.carrier.1,
        due_at: reset.due_at,
        is_due: reset.due_at <= visit.now,
    }
}

async fn page(visit: &Visit, form: FormState) -> Reply {
    owner(visit)?;
    let mut db = visit.db().await?;
    let desk = OwnersDesk {
        resets: db.resets().await?.into_iter().map(|reset| shown(reset, visit)).collect(),
        notice_days: RESET_NOTICE / DAY,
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
    page(&visit, FormState::default()).await
}

async fn named(db: &mut Db, form: &mut FormState, key: &str) -> Result<Option<User>> {
    let user = db.user_named(&caseless(form.get(key))).await?;
    if user.is_none() {
        form.refuse(key, format!("There is no account named “{}”.", form.get(key).trim()));
    }
    Ok(user)
}

async fn propose(visit: &Visit, owner: &User, form: &mut FormState) -> Result<()> {
    let mut db = visit.site.store.begin().await?;
    let user = named(&mut db, form, "name").await?;
    let carrier = if form.get("carrier").trim().is_empty() {
        Some(owner.clone())
    } else {
        named(&mut db, form, "carrier").await?
    };
    let Some((user, carrier)) = user.zip(carrier) else { return Ok(()) };
    if user.id == carrier.id || user.id == owner.id {
        form.refuse(
            "name",
            "The link must be for one person, and be shown to another. Your own password is on your account page.",
        );
    } else if is_rival(&mut db, carrier.id, user.id).await? {
        form.refuse("carrier", format!("{} plays an empire in a campaign that {} is in, so cannot be shown the link. Name someone who does not.", carrier.name, user.name));
    }
    if !form.is_valid() {
        return Ok(());
    }
    let due_at = visit.now + if db.campaigns_of(user.id).await?.is_empty() { 0 } else { RESET_NOTICE };
    db.drop_reset(user.id).await?;
    db.save_reset(user.id, carrier.id, due_at).await?;
    let deed = format!(
        "asked, as the site’s owner, for a link that resets the password of {}. It will be shown to {} in {} days, unless {0} answers first.",
        user.name,
        carrier.name,
        RESET_NOTICE / DAY
    );
    announce_everywhere(&mut db, user.id, (&owner.name, &deed), visit.now).await?;
    let about = |text: String| Item::new(Kind::Seat, visit.now, text, "/account/resets");
    notify(
        &mut db,
        None,
        user.id,
        about("The site’s owner has asked to reset your password. You can refuse.".to_owned()),
    )
    .await?;
    notify(&mut db, None, carrier.id, about(format!("You are asked to pass a reset link to {}.", user.name))).await?;
    db.commit().await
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
        _ => form.refuse("", OVERTAKEN),
    }
    if form.is_valid() { Ok(redirect("/owner?done=answered")) } else { page(&visit, form).await }
}

/// `link` is one that has just been made, and whom it is for.
async fn resets_page(visit: &Visit, link: Option<(String, String)>, form: FormState) -> Reply {
    let user = visit.user()?.id;
    let involved =
        visit.db().await?.resets().await?.into_iter().filter(|reset| reset.user.0 == user || reset.carrier.0 == user);
    let (own, carried) = involved.map(|reset| shown(reset, visit)).partition(|reset| reset.id == user);
    Ok(visit.form_page(form.is_valid(), || recovery::resets(own, carried, link, &form)))
}

pub async fn show_resets(visit: Visit) -> Reply {
    resets_page(&visit, None, FormState::default()).await
}

pub async fn answer_reset(visit: Visit) -> Reply {
    let user = visit.user()?;
    let mut form = visit.form();
    match (visit.field("do"), in_form(&visit).await?) {
        ("refuse", Some(reset)) if reset.user.0 == user.id => call_off(&visit, user, &reset).await?,
        ("consent", Some(reset)) if reset.user.0 == user.id => {
            let mut db = visit.site.store.begin().await?;
            db.save_reset(user.id, reset.carrier.0, visit.now).await?;
            announce_everywhere(&mut db, user.id, (&user.name, "agreed to the reset of their password."), visit.now)
                .await?;
            db.commit().await?;
        }
        ("show", Some(reset)) if reset.carrier.0 == user.id && reset.due_at <= visit.now => {
            let mut db = visit.db().await?;
            if is_rival(&mut db, user.id, reset.user.0).await? {
                return Err(WebError::Forbidden(
                    "You now play in a campaign that this account is in. Ask the owner to name someone else.",
                ));
            }
            let link = format!("{}{}", visit.origin, reset::issue_link(&mut db, reset.user.0, visit.now).await?);
            drop(db);
            return resets_page(&visit, Some((reset.user.1, link)), form).await;
        }
        _ => form.refuse("", OVERTAKEN),
    }
    if form.is_valid() { Ok(redirect("/account/resets?done=answered")) } else { resets_page(&visit, None, form).await }
}
