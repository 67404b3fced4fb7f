//! The last step of joining: how a player is to be called to this campaign.

use galaxy_app::notices::calls::{Calls, calls};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    notices::Format,
    routes::to,
};

use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::Reply,
};

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let (user, id, mut db) = (ctx.request.user()?.id, ctx.campaign.id, ctx.request.db().await?);
    form.set_if_missing(field::HANDLE, db.handle_of(id, user).await?.unwrap_or_default());
    let hooks = db.webhooks(id).await?;
    let has_channel = |format: &Format| hooks.iter().any(|hook| hook.format == *format && !hook.is_gone);
    let page = Calls {
        email: db.recipient(user).await?.and_then(|recipient| recipient.email),
        devices: db.devices(user).await?.len(),
        own_webhook: db.own_webhook(user).await?.map(|hook| hook.format),
        channels: [Format::Discord, Format::Slack].into_iter().filter(has_channel).collect(),
    };
    Ok(ctx.form_page(form.is_valid(), || calls(&page, &form)))
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::ManageOwnSeat>) -> Reply {
    page(&ctx, FormState::default()).await
}

pub async fn submit(Allowed { ctx, user, .. }: Allowed<can::ManageOwnSeat>) -> Reply {
    let mut form = ctx.request.form();
    // A copied mention is the id between "<@" and ">".
    let handle = ctx.request.field(field::HANDLE).trim().trim_matches(['<', '@', '!', '>']).to_ascii_uppercase();
    if !handle.is_empty() && !Format::ALL.iter().any(|format| format.has_handle(&handle)) {
        form.refuse(field::HANDLE, "That is not an id. Discord’s is 17 to 20 digits, and Slack’s starts with U or W.");
        return page(&ctx, form).await;
    }
    ctx.request.db().await?.set_handle(ctx.campaign.id, user.id, Some(&*handle).filter(|it| !it.is_empty())).await?;
    Ok(ctx.redirect(to::CALLS.done(Done::Saved)))
}
