//! A campaign's public news, or a user's own notices, posted to a webhook. JSON is signed as the Standard Webhooks
//! specification describes.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use galaxy_engine::kit::{Moment, seat::Seat};
use galaxy_model::{
    ids::UserId,
    notices::{Format, Item, Kind},
    routes::{CampaignLink, to},
};
use galaxy_store::{
    Db,
    campaigns::Campaign,
    deliveries::{Delivery, Parcel},
    people::Role,
    subscriptions::Webhook,
};
use hmac::{Hmac, Mac};
use sha2::Sha256;

use super::{
    chat::News,
    letters::{published, sentence},
};
use crate::{notices::notify, outbound::Outcome, play::oversight::PublicGame, previews, site::Site};

/// With no version in its address, Discord answers as v6, whose `Retry-After` is in milliseconds.
fn address(hook: &Webhook) -> String {
    let older =
        ["/api/webhooks/", "/api/v6/webhooks/", "/api/v7/webhooks/"].into_iter().find(|path| hook.url.contains(path));
    older
        .filter(|_| hook.format == Format::Discord)
        .map_or_else(|| hook.url.clone(), |path| hook.url.replacen(path, "/api/v10/webhooks/", 1))
}

/// The receiver says that it no longer exists. Nothing more is posted to it, and whoever set it up is told.
pub(super) async fn give_up(db: &mut Db, delivery: &Delivery, key: &str, now: Moment) -> Result<()> {
    let text = "A webhook no longer exists, so nothing more is sent to it.";
    if let Some(user) = delivery.user {
        db.set_own_webhook(user, None).await?;
        return notify(db, None, user, Item::new(Kind::Desk, now, text, to::ACCOUNT_NOTICES)).await;
    }
    let Some(campaign) = db.campaign_by_id(delivery.campaign.unwrap_or_default()).await? else { return Ok(()) };
    db.mark_gone(key).await?;
    for host in db.members(campaign.id).await?.iter().filter(|member| member.roles.contains(&Role::Host)) {
        notify(db, Some(&campaign), host.user_id, Item::new(Kind::Desk, now, text, to::SETTINGS_NOTICES)).await?;
    }
    Ok(())
}

/// None if the game has moved on, or they no longer ask for it.
async fn mention(
    site: &Site,
    db: &mut Db,
    campaign: &Campaign,
    format: Format,
    seats: &[Seat],
) -> Result<Option<News>> {
    let game = PublicGame::load(site, db, campaign).await?;
    let awaited = game.openly_awaited(campaign);
    let mut called = Vec::new();
    for entrant in db.entrants(campaign.id).await? {
        let is_called = entrant.seat.is_some_and(|seat| seats.contains(&seat) && awaited.contains(&seat));
        if let Some(user) = entrant.user_id.filter(|_| is_called) {
            called.extend(db.handle_of(campaign.id, user).await?.filter(|handle| format.has_handle(handle)));
        }
    }
    if called.is_empty() {
        return Ok(None);
    }
    let picture = match format {
        Format::Discord => Some(previews::board(db, campaign, &game).await?.draw().await?),
        _ => None,
    };
    Ok(Some(News { called, picture, text: game.stage(campaign), ..News::default() }))
}

async fn of_campaign(site: &Site, db: &mut Db, delivery: &Delivery, key: &str) -> Result<Option<(Webhook, News)>> {
    let (now, id) = (site.clock.now(), delivery.campaign.unwrap_or_default());
    // A test is how a host brings back one that was gone.
    let is_test = matches!(delivery.parcel, Parcel::Test);
    let hook = db.webhooks(id).await?.into_iter().find(|hook| hook.key == key && (is_test || !hook.is_gone));
    let Some((hook, campaign)) = hook.zip(db.campaign_by_id(id).await?) else { return Ok(None) };
    let url = |path: CampaignLink| format!("{}{}", site.setup.origin, path.of(&campaign.slug));
    let plain = |event, text: &str, path, at| {
        let (title, campaign) = (campaign.title.clone(), Some(campaign.slug.clone()));
        News { event, campaign, title, text: text.to_owned(), url: url(path), at, ..News::default() }
    };
    let news = match &delivery.parcel {
        Parcel::Post(key) => published(db, delivery, key).await?.map(|(_, post)| News {
            kind: Some(post.kind.key()),
            title: post.title.clone(),
            author: post.shown_author().map(str::to_owned),
            ..plain("post.published", &post.summary, post.path(), post.at)
        }),
        Parcel::Wire { text, at } => Some(plain("wire.item", text, to::WIRE.link(), *at)),
        Parcel::Mention(seats) => {
            mention(site, db, &campaign, hook.format, seats).await?.map(|News { called, picture, text, .. }| News {
                called,
                picture,
                ..plain("move", &text, to::TURN.link(), now)
            })
        }
        _ => Some(plain("test", "This is a test. The campaign’s news will arrive here.", to::FRONT.link(), now)),
    };
    Ok(news.map(|news| (hook, news)))
}

async fn of_user(
    site: &Site,
    db: &mut Db,
    user: UserId,
    delivery: &Delivery,
    key: &str,
) -> Result<Option<(Webhook, News)>> {
    let (now, origin, settings) = (site.clock.now(), &site.setup.origin, site.settings());
    let hook = db.own_webhook(user).await?.filter(|hook| hook.key == key);
    let Some((hook, recipient)) = hook.zip(db.recipient(user).await?) else { return Ok(None) };
    let (event, item) = match delivery.parcel {
        Parcel::Notice(id) => ("notice", db.unread_item(user, id).await?.pop().filter(|item| !item.has_lapsed(now))),
        _ => ("test", Some(Item::new(Kind::Seat, now, "This is a test. Your notices will arrive here.", to::INBOX))),
    };
    let Some(item) = item else { return Ok(None) };
    let (title, text) = (item.source(settings.name()).to_owned(), sentence(&item, &recipient)?);
    let url = format!("{origin}{}", item.path);
    Ok(Some((hook, News { event, kind: Some(item.kind.key()), title, text, url, at: item.at, ..News::default() })))
}

pub(super) async fn send(site: &Site, delivery: &Delivery, key: &str) -> Result<Outcome> {
    let (now, mut db) = (site.clock.now(), site.store.connect().await?);
    let found = match delivery.user {
        Some(user) => of_user(site, &mut db, user, delivery, key).await?,
        None => of_campaign(site, &mut db, delivery, key).await?,
    };
    drop(db);
    let Some((hook, news)) = found else { return Ok(Ok(())) };
    let as_json = |value: serde_json::Value| ("application/json".to_owned(), value.to_string().into_bytes());
    let (media_type, body) = match hook.format {
        Format::Discord => news.for_discord(),
        Format::Slack => as_json(news.for_slack()),
        Format::Signed => as_json(news.for_anyone()?),
    };
    let mut headers = vec![("content-type", media_type)];
    if hook.format == Format::Signed {
        let signing = Hmac::<Sha256>::new_from_slice(&BASE64_STANDARD.decode(&hook.secret)?)?;
        let signature = signing.chain_update(format!("{}.{now}.", delivery.key)).chain_update(&body).finalize();
        headers.extend([
            ("webhook-id", delivery.key.clone()),
            ("webhook-timestamp", now.to_string()),
            ("webhook-signature", format!("v1,{}", BASE64_STANDARD.encode(signature.into_bytes()))),
        ]);
    }
    let outcome = site.setup.egress.post(&address(&hook), headers, body, now).await?;
    if outcome.is_ok() {
        site.store.connect().await?.mark_delivered(key, now).await?;
    }
    Ok(outcome)
}
