//! Readers take a campaign's stories by mail; and anyone stops the site's mail in one step.

use galaxy_app::notices::subscribing as pages;
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    limits::{CONFIRMATION_LIFE, DAY, MAX_SUBSCRIBERS},
    routes::to,
};
use galaxy_site::{fields, notices::send_letter};
use galaxy_store::{campaigns::Campaign, deliveries::Target, recovery::Purpose, subscriptions::Subscriber, tokens};

use crate::{
    accounts::throttle::Attempt,
    context::CampaignContext,
    http::{Reply, RequestContext, WebError, redirect},
};

fn page(ctx: &CampaignContext, form: &FormState) -> Reply {
    Ok(ctx.form_page(form.is_valid(), || pages::subscribe(form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    page(&ctx, &FormState::default())
}

/// The answer is the same whether or not the address is subscribed already.
pub async fn submit(ctx: CampaignContext) -> Reply {
    let (request, campaign) = (&ctx.request, &ctx.campaign);
    if request.site.mailer().is_none() || !campaign.is_public {
        return Err(WebError::Forbidden("This campaign’s stories are not sent by mail."));
    }
    let mut form = request.form();
    let Some(email) = fields::address(&mut form, field::EMAIL) else { return page(&ctx, &form) };
    if let Some(refusal) = Attempt::letter(request, &email).count(request).await? {
        form.refuse(field::WHOLE_FORM, refusal);
    } else if request.db().await?.subscribers(campaign.id).await?.len() >= MAX_SUBSCRIBERS {
        form.refuse(
            field::WHOLE_FORM,
            format!("This campaign has its full {MAX_SUBSCRIBERS} subscribers. Follow its feed instead."),
        );
    }
    if !form.is_valid() {
        return page(&ctx, &form);
    }
    let mut db = request.site.store.begin().await?;
    if let Some(token) =
        db.add_subscriber(campaign.id, &email, &tokens::random(), request.now + CONFIRMATION_LIFE).await?
    {
        let text = format!(
            "Someone asked for the stories of {} to be sent to this address. To agree, open this link within {} \
             days:\n\n{}/subscription/{token}\n\nIf that was not you, do nothing, and you will hear no more.",
            campaign.title,
            CONFIRMATION_LIFE / DAY,
            request.site.setup.origin
        );
        send_letter(
            &mut db,
            &email,
            None,
            (&format!("Confirm your subscription to {}", campaign.title), text),
            request.now,
        )
        .await?;
    }
    db.commit().await?;
    Ok(ctx.redirect(to::FRONT.done(Done::Subscribing)))
}

async fn subscriber(request: &RequestContext) -> Result<Option<(Subscriber, Campaign)>, WebError> {
    let mut db = request.db().await?;
    let Some(subscriber) = db.subscriber(request.param("token"), request.now).await? else { return Ok(None) };
    let campaign = db.campaign_by_id(subscriber.campaign).await?;
    Ok(Some(subscriber).zip(campaign))
}

pub async fn show_link(request: RequestContext) -> Reply {
    let (subscriber, campaign) =
        subscriber(&request).await?.filter(|(_, campaign)| campaign.is_public).ok_or(WebError::DeadLink)?;
    Ok(request.page(|| pages::confirm(&campaign.title, &subscriber.email)))
}

pub async fn confirm(request: RequestContext) -> Reply {
    let (_, campaign) =
        subscriber(&request).await?.filter(|(_, campaign)| campaign.is_public).ok_or(WebError::DeadLink)?;
    request.db().await?.confirm_subscriber(request.param("token")).await?;
    Ok(redirect(to::FRONT.done(Done::Subscribed).of(&campaign.slug)))
}

/// A button, since mail programs open links to look for viruses.
pub async fn show_leaving(request: RequestContext) -> Reply {
    let is_user =
        request.db().await?.follow_link(Purpose::Unsubscribe, request.param("token"), request.now).await?.is_some();
    let is_live = is_user || subscriber(&request).await?.is_some();
    Ok(request.page(|| if is_live { pages::leave(is_user) } else { pages::left(None) }))
}

/// Answers with a page and no redirect, as RFC 8058 asks.
pub async fn leave(request: RequestContext) -> Reply {
    let token = request.param("token");
    let subscribed = subscriber(&request).await?;
    let mut db = request.db().await?;
    let mut way_back = subscribed
        .filter(|(_, campaign)| campaign.is_public)
        .map(|(_, campaign)| to::SUBSCRIBE.of(&campaign.slug).href());
    db.delete_subscriber(token).await?;
    if let Some((user, _)) = db.follow_link(Purpose::Unsubscribe, token, request.now).await?
        && let Some(recipient) = db.recipient(user.id).await?
    {
        db.save_preferences(user.id, &recipient.preferences.without_mail()).await?;
        db.drop_deliveries_to(&Target::User(user.id)).await?;
        way_back = Some(to::ACCOUNT_NOTICES.href().to_owned());
    }
    Ok(request.page(|| pages::left(way_back)))
}
