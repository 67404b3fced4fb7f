//! Public news in Discord's form, in Slack's, or signed as the Standard Webhooks specification describes.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use galaxy_engine::kit::Moment;
use galaxy_model::{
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
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::Sha256;

use super::letters::published;
use crate::{markup::article::shortened, notices::notify, outbound::Outcome, site::Site};

/// Even with every character escaped, a message stays under Discord's 2,000 and Slack's 3,000.
const LONGEST_TEXT: usize = 400;

struct News {
    event: &'static str,
    kind: Option<&'static str>,
    title: String,
    text: String,
    author: Option<String>,
    url: String,
    at: Moment,
}

/// Each form also turns mentions off. This covers a bridge that copies the text elsewhere.
fn without_mentions(text: &str) -> String {
    text.replace('@', "@\u{200B}")
}

fn for_discord(news: &News) -> Value {
    let plain = |text: &str| {
        let escaped = |letter: char| "\\*_~`|<>[]()#-:".contains(letter).then_some('\\').into_iter().chain([letter]);
        without_mentions(&text.chars().flat_map(escaped).collect::<String>())
    };
    let content = format!("**{}**\n{}\n{}", plain(&news.title), plain(&shortened(&news.text, LONGEST_TEXT)), news.url);
    json!({"content": content, "allowed_mentions": {"parse": []}})
}

fn for_slack(news: &News) -> Value {
    let escaped = |text: &str| without_mentions(&html_escape::encode_text(text));
    let section = |kind: &str, text: String| json!({"type": "section", "text": {"type": kind, "text": text}});
    let words = format!("{}\n{}", escaped(&news.title), escaped(&shortened(&news.text, LONGEST_TEXT)));
    json!({
        "text": escaped(&news.title),
        "mrkdwn": false,
        "blocks": [section("plain_text", words), section("mrkdwn", format!("<{}|Read it on the site>", news.url))],
    })
}

fn for_anyone(news: &News, campaign: &Campaign) -> Result<Value> {
    let News { event, kind, title, text, author, url, at } = news;
    Ok(json!({
        "type": event,
        "timestamp": Timestamp::from_second(*at)?.to_string(),
        "data": {"campaign": campaign.slug, "kind": kind, "title": title, "text": text, "author": author, "url": url},
    }))
}

/// With no version in its address, Discord answers as v6, whose `Retry-After` is in milliseconds.
fn address(hook: &Webhook) -> String {
    let older =
        ["/api/webhooks/", "/api/v6/webhooks/", "/api/v7/webhooks/"].into_iter().find(|path| hook.url.contains(path));
    older
        .filter(|_| hook.format == Format::Discord)
        .map_or_else(|| hook.url.clone(), |path| hook.url.replacen(path, "/api/v10/webhooks/", 1))
}

/// The receiver says that it no longer exists. Nothing more is posted to it, and the hosts are told.
pub(super) async fn give_up(db: &mut Db, delivery: &Delivery, key: &str, now: Moment) -> Result<()> {
    let Some(campaign) = db.campaign_by_id(delivery.campaign.unwrap_or_default()).await? else { return Ok(()) };
    db.mark_gone(key).await?;
    let text = "A webhook no longer exists, so nothing more is sent to it.";
    for host in db.members(campaign.id).await?.iter().filter(|member| member.roles.contains(&Role::Host)) {
        notify(db, Some(&campaign), host.user_id, Item::new(Kind::Desk, now, text, to::SETTINGS_NOTICES)).await?;
    }
    Ok(())
}

pub(super) async fn send(site: &Site, delivery: &Delivery, key: &str) -> Result<Outcome> {
    let (now, id) = (site.clock.now(), delivery.campaign.unwrap_or_default());
    let mut db = site.store.connect().await?;
    // A test is how a host brings back one that was gone.
    let is_test = matches!(delivery.parcel, Parcel::Test);
    let hook = db.webhooks(id).await?.into_iter().find(|hook| hook.key == key && (is_test || !hook.is_gone));
    let Some((hook, campaign)) = hook.zip(db.campaign_by_id(id).await?) else { return Ok(Ok(())) };
    let url = |path: CampaignLink| format!("{}{}", site.setup.origin, path.of(&campaign.slug));
    let of_campaign = |event, text: &str, path, at| News {
        event,
        kind: None,
        title: campaign.title.clone(),
        text: text.to_owned(),
        author: None,
        url: url(path),
        at,
    };
    let news = match &delivery.parcel {
        Parcel::Post(key) => {
            let Some((_, post)) = published(&mut db, delivery, key).await? else { return Ok(Ok(())) };
            let (author, url) = (post.shown_author().map(str::to_owned), url(post.path()));
            News {
                event: "post.published",
                kind: Some(post.kind.key()),
                title: post.title,
                text: post.summary,
                author,
                url,
                at: post.at,
            }
        }
        Parcel::Wire { text, at } => of_campaign("wire.item", text, to::WIRE.link(), *at),
        _ => of_campaign("test", "This is a test. The campaign’s news will arrive here.", to::FRONT.link(), now),
    };
    drop(db);
    let body = match hook.format {
        Format::Discord => for_discord(&news),
        Format::Slack => for_slack(&news),
        Format::Signed => for_anyone(&news, &campaign)?,
    };
    let (body, mut headers) = (body.to_string(), vec![("content-type", "application/json".to_owned())]);
    if hook.format == Format::Signed {
        let signed = format!("{}.{now}.{body}", delivery.key);
        let signature =
            Hmac::<Sha256>::new_from_slice(&BASE64_STANDARD.decode(&hook.secret)?)?.chain_update(signed).finalize();
        headers.extend([
            ("webhook-id", delivery.key.clone()),
            ("webhook-timestamp", now.to_string()),
            ("webhook-signature", format!("v1,{}", BASE64_STANDARD.encode(signature.into_bytes()))),
        ]);
    }
    let outcome = site.setup.egress.post(&address(&hook), headers, body.into_bytes(), now).await?;
    if outcome.is_ok() {
        site.store.connect().await?.mark_delivered(key, now).await?;
    }
    Ok(outcome)
}
