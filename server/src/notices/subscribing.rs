//! Readers take a campaign's stories by mail; and anyone stops the site's mail in one step.

use galaxy_app::{frame::forms::FormState, notices::subscribing as pages};

use super::send_letter;
use crate::{
    accounts::{throttle::Attempt, tokens},
    campaigns::InCampaign,
    limits::{CONFIRMATION_LIFE, DAY, MAX_SUBSCRIBERS},
    store::{campaigns::Campaign, deliveries::Target, outlets::Subscriber, recovery::Purpose},
    web::{Reply, Visit, WebError, fields, redirect},
};

fn page(at: &InCampaign, form: &FormState) -> Reply {
    Ok(at.form_page(form.is_valid(), || pages::subscribe(form)))
}

pub async fn show(at: InCampaign) -> Reply {
    page(&at, &FormState::default())
}

/// The answer is the same whether or not the address is subscribed already.
pub async fn submit(at: InCampaign) -> Reply {
    let (visit, campaign) = (&at.visit, &at.campaign);
    if visit.site.setup.mailer.is_none() || !campaign.is_public {
        return Err(WebError::Forbidden("This campaign’s stories are not sent by mail."));
    }
    let mut form = visit.form();
    let Some(email) = fields::address(&mut form, "email") else { return page(&at, &form) };
    if let Some(refusal) = Attempt::letter(visit, &email).count(visit).await? {
        form.refuse("", refusal);
    } else if visit.db().await?.subscribers(campaign.id).await?.len() >= MAX_SUBSCRIBERS {
        form.refuse("", format!("This campaign has its full {MAX_SUBSCRIBERS} subscribers. Follow its feed instead."));
    }
    if !form.is_valid() {
        return page(&at, &form);
    }
    let mut db = visit.site.store.begin().await?;
    if let Some(token) =
        db.add_subscriber(campaign.id, &email, &tokens::random(), visit.now + CONFIRMATION_LIFE).await?
    {
        let text = format!(
            "Someone asked for the stories of {} to be sent to this address. To agree, open this link within {} days:\n\n\
             {}/subscription/{token}\n\nIf that was not you, do nothing, and you will hear no more.",
            campaign.title,
            CONFIRMATION_LIFE / DAY,
            visit.site.setup.origin
        );
        send_letter(
            &mut db,
            &email,
            None,
            (&format!("Confirm your subscription to {}", campaign.title), text),
            visit.now,
        )
        .await?;
    }
    db.commit().await?;
    Ok(redirect(&at.href("?done=subscribing")))
}

async fn subscriber(visit: &Visit) -> Result<Option<(Subscriber, Campaign)>, WebError> {
    let mut db = visit.db().await?;
    let Some(subscriber) = db.subscriber(visit.param("token"), visit.now).await? else { return Ok(None) };
    let campaign = db.campaign_by_id(subscriber.campaign).await?;
    Ok(Some(subscriber).zip(campaign))
}

pub async fn show_link(visit: Visit) -> Reply {
    let (subscriber, campaign) =
        subscriber(&visit).await?.filter(|(_, campaign)| campaign.is_public).ok_or(WebError::DeadLink)?;
    Ok(visit.page(|| pages::confirm(&campaign.title, &subscriber.email)))
}

pub async fn confirm(visit: Visit) -> Reply {
    let (_, campaign) =
        subscriber(&visit).await?.filter(|(_, campaign)| campaign.is_public).ok_or(WebError::DeadLink)?;
    visit.db().await?.confirm_subscriber(visit.param("token")).await?;
    Ok(redirect(&format!("/c/{}?done=subscribed", campaign.slug)))
}

/// A button, since mail programs open links to look for viruses.
pub async fn show_leaving(visit: Visit) -> Reply {
    let is_user = visit.db().await?.follow_link(Purpose::Unsubscribe, visit.param("token"), visit.now).await?.is_some();
    let is_live = is_user || subscriber(&visit).await?.is_some();
    Ok(visit.page(|| if is_live { pages::leave(is_user) } else { pages::left(None) }))
}

/// Answers with a page and no redirect, as RFC 8058 asks.
pub async fn leave(visit: Visit) -> Reply {
    let token = visit.param("token");
    let subscribed = subscriber(&visit).await?;
    let mut db = visit.db().await?;
    let mut way_back = subscribed
        .filter(|(_, campaign)| campaign.is_public)
        .map(|(_, campaign)| format!("/c/{}/subscribe", campaign.slug));
    db.delete_subscriber(token).await?;
    if let Some((user, _)) = db.follow_link(Purpose::Unsubscribe, token, visit.now).await?
        && let Some(recipient) = db.recipient(user.id).await?
    {
        db.save_preferences(user.id, &recipient.preferences.without_mail()).await?;
        db.drop_deliveries_to(&Target::User(user.id)).await?;
        way_back = Some("/account/notices".to_owned());
    }
    Ok(visit.page(|| pages::left(way_back)))
}
