//! The page on which a user chooses their notices, devices and calendar link.

use anyhow::Result;
use galaxy_app::{
    frame::forms::FormState,
    notices::{
        Preferences, Trouble,
        choices::{self, Choices},
    },
};

use crate::{
    accounts::{sessions::device_name, tokens},
    delivery::push,
    limits::{ATTEMPT_WINDOW, DELIVERY_TESTS, MAX_DEVICES},
    notices::webhooks::troubles,
    store::{
        deliveries::{Delivery, Parcel, Target},
        outlets::{Device, Subscription},
        recovery::Purpose,
    },
    web::{Reply, Visit, WebError, redirect},
};

async fn page(visit: &Visit, mut form: FormState) -> Reply {
    let user = visit.user()?.id;
    let mut db = visit.db().await?;
    let recipient = db.recipient(user).await?.ok_or(WebError::MustSignIn)?;
    if form.get("do") != "choose" {
        form.values = recipient.preferences.as_form();
    }
    let devices = db.devices(user).await?;
    let failures: Vec<Trouble> = troubles(db.failures_for(user).await?, |failure| match &failure.target {
        Target::Device(key) => format!(
            "Push to {}",
            devices.iter().find(|device| device.key == *key).map_or("a device", |device| &device.name)
        ),
        _ => "Mail to you".to_owned(),
    });
    let choices = Choices {
        email: recipient.email,
        zone: recipient.zone,
        push_key: push::public_key(&mut db).await?,
        devices: devices.into_iter().map(|device| (device.key, device.name, device.at)).collect(),
        calendar: db
            .link_of(user, Purpose::Calendar, visit.now)
            .await?
            .map(|(token, _)| format!("{}/calendar/{token}/galaxy.ics", visit.origin)),
        failures,
    };
    Ok(visit.form_page(form.is_valid(), || choices::choices(choices, &form)))
}

pub async fn show(visit: Visit) -> Reply {
    page(&visit, FormState::default()).await
}

async fn add_device(visit: &Visit, user: i64, form: &mut FormState) -> Result<()> {
    let [endpoint, p256dh, auth] = ["endpoint", "p256dh", "auth"].map(|key| form.get(key).trim().to_owned());
    let site = visit.origin.split_once("://").map(|(_, host)| host.to_owned());
    let subscription = Subscription { endpoint, p256dh, auth, site };
    let key = tokens::key_of("device", &subscription.endpoint);
    let others = visit.db().await?.devices(user).await?.iter().filter(|device| device.key != key).count();
    let fault = match push::keys_of(&subscription) {
        None => Err("The browser gave keys that cannot be used.".to_owned()),
        Some(_) if others >= MAX_DEVICES => {
            Err(format!("An account can have {MAX_DEVICES} devices. Remove one first."))
        }
        Some(_) => visit
            .site
            .setup
            .egress
            .check(&subscription.endpoint)
            .await?
            .map_err(|fault| format!("This browser’s push service cannot be used: {fault}.")),
    };
    match fault {
        Ok(_) => {
            visit
                .db()
                .await?
                .save_device(
                    user,
                    &tokens::digest("session", &visit.token),
                    &Device { key, name: device_name(visit), at: visit.now, subscription },
                )
                .await?
        }
        Err(fault) => form.refuse("", fault),
    }
    Ok(())
}

pub async fn submit(visit: Visit) -> Reply {
    let user = visit.user()?.id;
    let mut form = visit.form();
    let device = visit.db().await?.devices(user).await?.into_iter().find(|device| device.key == form.get("device"));
    let done = match (visit.field("do"), device) {
        ("choose", _) => {
            if let Some(preferences) = Preferences::read(&mut form) {
                let mut db = visit.site.store.begin().await?;
                db.save_preferences(user, &preferences).await?;
                db.review_reminders_of(user, visit.now).await?;
                db.commit().await?;
            }
            "saved"
        }
        ("push", _) => add_device(&visit, user, &mut form).await.map(|()| "push")?,
        ("test", _)
            if visit.db().await?.count_attempt(&format!("push tests {user}"), visit.now, ATTEMPT_WINDOW).await?.0
                > DELIVERY_TESTS =>
        {
            form.refuse("", format!("You can send {DELIVERY_TESTS} tests in {} minutes.", ATTEMPT_WINDOW / 60));
            ""
        }
        ("test", Some(device)) => {
            let test = Delivery {
                key: format!("test-{}", device.key),
                user: Some(user),
                ..Delivery::new(Target::Device(device.key), Parcel::Test)
            };
            let mut db = visit.db().await?;
            db.finish_delivery(&test.key).await?;
            db.post(&test, visit.now).await.map(|()| "testing")?
        }
        ("forget", Some(device)) => visit.db().await?.delete_device(&device.key).await.map(|()| "removed")?,
        ("calendar", _) => visit.db().await?.new_link(user, Purpose::Calendar, "", None).await.map(|_| "saved")?,
        ("no-calendar", _) => visit.db().await?.drop_link(user, Purpose::Calendar).await.map(|_| "revoked")?,
        _ => "removed",
    };
    if form.is_valid() { Ok(redirect(&format!("/account/notices?done={done}"))) } else { page(&visit, form).await }
}
