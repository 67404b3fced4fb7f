//! The page on which a user chooses their notices, devices and calendar link.

use anyhow::Result;
use galaxy_app::notices::{
    Trouble,
    choices::{self, Choices},
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    ids::UserId,
    limits::{ATTEMPT_WINDOW, DELIVERY_TESTS, MAX_DEVICES},
    notices::Preferences,
    routes::to,
};
use galaxy_site::{delivery::push, error::refusal_in};
use galaxy_store::{
    deliveries::{Delivery, Parcel, Target},
    recovery::Purpose,
    subscriptions::{Device, Subscription},
    tokens,
};

use crate::{
    accounts::sessions::device_name,
    http::{Reply, RequestContext, WebError, redirect, troubles::troubles},
};

async fn page(request: &RequestContext, mut form: FormState) -> Reply {
    let user = request.user()?.id;
    let mut db = request.db().await?;
    let recipient = db.recipient(user).await?.ok_or(WebError::MustSignIn)?;
    if form.action() != Action::Choose {
        form.values.extend(recipient.preferences.as_form());
    }
    let devices = db.devices(user).await?;
    let failures: Vec<Trouble> = troubles(db.failures_for(user).await?, |failure| match &failure.target {
        Target::Device(key) => format!(
            "Push to {}",
            devices.iter().find(|device| device.key == *key).map_or("a device", |device| &device.name)
        ),
        Target::Webhook(_) => "Your webhook".to_owned(),
        _ => "Mail to you".to_owned(),
    });
    let choices = Choices {
        email: recipient.email,
        zone: recipient.zone,
        push_key: push::public_key(&mut db).await?,
        devices: devices.into_iter().map(|device| (device.key, device.name, device.at)).collect(),
        calendar: db
            .link_of(user, Purpose::Calendar, request.now)
            .await?
            .map(|(token, _)| format!("{}{}", request.origin, to::CALENDAR_FEED.with(token))),
        webhook: db.own_webhook(user).await?.as_ref().map(super::webhooks::shown),
        failures,
    };
    Ok(request.form_page(form.is_valid(), || choices::choices(choices, &form)))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, FormState::default()).await
}

async fn add_device(request: &RequestContext, user: UserId, form: &mut FormState) -> Result<()> {
    let [endpoint, p256dh, auth] =
        [field::ENDPOINT, field::P256DH, field::AUTH].map(|key| form.get(key).trim().to_owned());
    let site = request.origin.split_once("://").map(|(_, host)| host.to_owned());
    let subscription = Subscription { endpoint, p256dh, auth, site };
    let key = tokens::key_of("device", &subscription.endpoint);
    let others = request.db().await?.devices(user).await?.iter().filter(|device| device.key != key).count();
    let fault = match push::keys_of(&subscription) {
        None => Err("The browser gave keys that cannot be used.".to_owned()),
        Some(_) if others >= MAX_DEVICES => {
            Err(format!("An account can have {MAX_DEVICES} devices. Remove one first."))
        }
        Some(_) => match refusal_in(request.site.setup.egress.check(&subscription.endpoint).await)? {
            Some(fault) => Err(format!("This browser’s push service cannot be used: {fault}.")),
            None => Ok(()),
        },
    };
    match fault {
        Ok(_) => {
            request
                .db()
                .await?
                .save_device(
                    user,
                    &tokens::digest("session", &request.token),
                    &Device { key, name: device_name(request), at: request.now, subscription },
                )
                .await?
        }
        Err(fault) => form.refuse(field::WHOLE_FORM, fault),
    }
    Ok(())
}

pub async fn submit(request: RequestContext) -> Reply {
    let user = request.user()?.id;
    let mut form = request.form();
    let device =
        request.db().await?.devices(user).await?.into_iter().find(|device| device.key == form.get(field::DEVICE));
    let done = match (request.action(), device) {
        (Action::Choose, _) => {
            if let Some(preferences) = Preferences::read(&mut form) {
                let mut db = request.site.store.begin().await?;
                db.save_preferences(user, &preferences).await?;
                db.review_reminders_of(user, request.now).await?;
                db.commit().await?;
            }
            Done::Saved
        }
        (Action::Push, _) => add_device(&request, user, &mut form).await.map(|()| Done::Push)?,
        (Action::Test | Action::Add, _)
            if request
                .db()
                .await?
                .count_attempt(&format!("push tests {user}"), request.now, ATTEMPT_WINDOW)
                .await?
                .0
                > DELIVERY_TESTS =>
        {
            form.refuse(
                field::WHOLE_FORM,
                format!("You can send {DELIVERY_TESTS} tests in {} minutes.", ATTEMPT_WINDOW / 60),
            );
            Done::Saved
        }
        (Action::Test, Some(device)) => {
            let test = Delivery {
                key: format!("test-{}", device.key),
                user: Some(user),
                ..Delivery::new(Target::Device(device.key), Parcel::Test)
            };
            let mut db = request.db().await?;
            db.finish_delivery(&test.key).await?;
            db.post(&test, request.now).await.map(|()| Done::Testing)?
        }
        (Action::Add, _) => {
            if let Some(hook) = super::webhooks::in_form(&request, &mut form).await? {
                let mut db = request.site.store.begin().await?;
                db.set_own_webhook(user, Some(&hook)).await?;
                let test = Delivery { user: Some(user), ..Delivery::new(Target::Webhook(hook.key), Parcel::Test) };
                db.post(&test, request.now).await?;
                db.commit().await?;
            }
            Done::Testing
        }
        (Action::Remove, _) => request.db().await?.set_own_webhook(user, None).await.map(|()| Done::Removed)?,
        (Action::Forget, Some(device)) => {
            request.db().await?.delete_device(&device.key).await.map(|()| Done::Removed)?
        }
        (Action::Calendar, _) => {
            request.db().await?.new_link(user, Purpose::Calendar, "", None).await.map(|_| Done::Saved)?
        }
        (Action::NoCalendar, _) => {
            request.db().await?.drop_link(user, Purpose::Calendar).await.map(|_| Done::Revoked)?
        }
        _ => Done::Removed,
    };
    if form.is_valid() { Ok(redirect(to::ACCOUNT_NOTICES.done(done))) } else { page(&request, form).await }
}
