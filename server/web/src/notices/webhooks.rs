//! The host's page for webhooks, subscribers and failed deliveries.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use galaxy_app::notices::webhooks::{self as pages, Hook};
use galaxy_engine::kit::refusal::Refusal;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{ATTEMPT_WINDOW, DELIVERY_TESTS, MAX_WEBHOOKS},
    notices::Format,
    routes::to,
};
use galaxy_site::{
    error::{CheckOnForm, refused},
    notices::public,
};
use galaxy_store::{
    deliveries::{Parcel, Target},
    subscriptions::Webhook,
    tokens,
};
use url::Url;

use crate::{
    context::{
        CampaignContext, OVERTAKEN,
        permissions::{Allowed, can},
    },
    http::{Reply, RequestContext, troubles::troubles},
};

/// The rest of a webhook's address is its password.
fn host_of(hook: &Webhook) -> String {
    Url::parse(&hook.url).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default()
}

async fn page(ctx: &CampaignContext, form: FormState) -> Reply {
    ctx.require(can::Host)?;
    let mut db = ctx.request.db().await?;
    let hooks = db.webhooks(ctx.campaign.id).await?;
    let failures = troubles(db.failures_in(ctx.campaign.id).await?, |failure| {
        let user = failure.user.as_deref().unwrap_or("subscribers");
        match &failure.target {
            Target::Webhook(key) => {
                format!("Webhook to {}", hooks.iter().find(|hook| hook.key == *key).map(host_of).unwrap_or_default())
            }
            Target::Device(_) => format!("Push to {user}"),
            _ => format!("Mail to {user}"),
        }
    });
    let subscribers = db.subscribers(ctx.campaign.id).await?.len();
    Ok(ctx.form_page(form.is_valid(), || pages::desk(hooks.iter().map(shown).collect(), subscribers, failures, &form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::default()).await
}

/// The webhook that a form describes. None if the form is refused.
pub(super) async fn in_form(request: &RequestContext, form: &mut FormState) -> Result<Option<Webhook>> {
    let url = request.site.setup.egress.check(form.get(field::URL).trim()).await;
    let url = form.check_field(
        field::URL,
        url.map_err(|error| match error.downcast::<Refusal>() {
            Ok(fault) => refused(format!("That address cannot be used: {fault}.")),
            Err(error) => error,
        }),
    )?;
    let format = Format::from_key(form.get(field::FORMAT));
    if format.is_none() {
        form.refuse(field::FORMAT, "Choose a kind from the list.");
    }
    Ok(url.zip(format).map(|(url, format)| Webhook {
        key: tokens::random(),
        format,
        url: url.into(),
        secret: BASE64_STANDARD.encode(tokens::random_bytes::<32>()),
        takes_wire: !form.get(field::WIRE).is_empty(),
        delivered_at: None,
        is_gone: false,
    }))
}

pub(super) fn shown(hook: &Webhook) -> Hook {
    Hook {
        key: hook.key.clone(),
        format: hook.format,
        host: host_of(hook),
        secret: (hook.format == Format::Signed).then(|| format!("whsec_{}", hook.secret)),
        takes_wire: hook.takes_wire,
        delivered_at: hook.delivered_at,
        is_gone: hook.is_gone,
    }
}

async fn add(ctx: &CampaignContext, hooks: &[Webhook], form: &mut FormState) -> Result<()> {
    let hook = in_form(&ctx.request, form).await?;
    if hooks.len() >= MAX_WEBHOOKS {
        form.refuse(field::WHOLE_FORM, format!("A campaign can have {MAX_WEBHOOKS} webhooks. Remove one first."));
    }
    if hook.as_ref().is_some_and(|new| hooks.iter().any(|hook| hook.url == new.url)) {
        form.refuse(field::URL, "The campaign has that webhook already.");
    }
    let Some(hook) = hook.filter(|_| form.is_valid()) else { return Ok(()) };
    let mut db = ctx.request.site.store.begin().await?;
    db.add_webhook(ctx.campaign.id, ctx.request.now, &hook).await?;
    ctx.log(&mut db, &format!("added a webhook, which sends the campaign’s news to {}.", host_of(&hook))).await?;
    db.commit().await
}

pub async fn submit(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let (id, now) = (ctx.campaign.id, ctx.request.now);
    let mut form = ctx.request.form();
    let hooks = ctx.request.db().await?.webhooks(id).await?;
    let done = match (ctx.request.action(), hooks.iter().find(|hook| hook.key == ctx.request.field(field::HOOK))) {
        (Action::Add, _) => add(&ctx, &hooks, &mut form).await.map(|()| Done::Logged)?,
        (Action::Remove, Some(hook)) => {
            let mut db = ctx.request.site.store.begin().await?;
            db.delete_webhook(&hook.key).await?;
            ctx.log(&mut db, &format!("removed a webhook to {}.", host_of(hook))).await?;
            db.commit().await.map(|()| Done::Removed)?
        }
        (action @ Action::Retry, _) | (action @ Action::Test, Some(_)) => {
            let mut db = ctx.request.db().await?;
            if db.count_attempt(&format!("webhook tests {id}"), now, ATTEMPT_WINDOW).await?.0 > DELIVERY_TESTS {
                form.refuse(
                    field::WHOLE_FORM,
                    format!("You can test or retry {DELIVERY_TESTS} times in {} minutes.", ATTEMPT_WINDOW / 60),
                );
            } else if action == Action::Test {
                db.post(
                    &public(&ctx.campaign, Target::Webhook(ctx.request.field(field::HOOK).to_owned()), Parcel::Test),
                    now,
                )
                .await?;
            } else {
                db.retry_failures_in(id, now).await?;
            }
            if action == Action::Test { Done::Testing } else { Done::Retrying }
        }
        _ => {
            form.refuse(field::WHOLE_FORM, OVERTAKEN);
            Done::Saved
        }
    };
    if form.is_valid() { Ok(ctx.redirect(to::SETTINGS_NOTICES.done(done))) } else { page(&ctx, form).await }
}
