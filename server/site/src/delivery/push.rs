//! Web Push: encrypted for one browser (RFC 8291), and signed as this site (RFC 8292).

use anyhow::{Context, Result, anyhow};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use galaxy_engine::kit::{HOUR, Moment};
use galaxy_model::{limits::DAY, routes::to};
use galaxy_store::{
    Db,
    deliveries::{Delivery, Parcel},
    subscriptions::Subscription,
    tokens,
};
use p256::{
    PublicKey,
    ecdsa::{Signature, SigningKey, signature::Signer},
};
use serde_json::json;
use url::Url;

use super::letters::sentence;
use crate::{outbound::Outcome, site::Site};

/// A push service refuses a signature that lasts over 24 hours.
const SIGNATURE_LIFE: Moment = 12 * HOUR;

async fn signing_key(db: &mut Db) -> Result<SigningKey> {
    // About one in four billion random strings is too large to be a key.
    let new = || {
        std::iter::repeat_with(tokens::random_bytes::<32>)
            .find(|bytes| SigningKey::from_slice(bytes).is_ok())
            .map(hex::encode)
            .unwrap_or_default()
    };
    Ok(SigningKey::from_slice(&hex::decode(db.site_key("push", new).await?)?)?)
}

fn public_part(key: &SigningKey) -> String {
    BASE64.encode(key.verifying_key().to_encoded_point(false))
}

/// What a browser needs in order to subscribe.
pub async fn public_key(db: &mut Db) -> Result<String> {
    Ok(public_part(&signing_key(db).await?))
}

pub fn keys_of(subscription: &Subscription) -> Option<(PublicKey, [u8; 16])> {
    let bytes = |text: &str| BASE64.decode(text.trim_end_matches('=')).ok();
    Some((PublicKey::from_sec1_bytes(&bytes(&subscription.p256dh)?).ok()?, bytes(&subscription.auth)?.try_into().ok()?))
}

/// RFC 8292, section 2.1: a `mailto:` or `https:` address.
fn contact(site: &Site, subscription: &Subscription) -> String {
    let setup = &site.setup;
    match (setup.origin.split_once("://"), site.mailer()) {
        (Some(("https", _)), _) => setup.origin.clone(),
        (_, Some(mailer)) => format!("mailto:{}", mailer.sender()),
        (own, None) => {
            format!("https://{}", subscription.site.as_deref().or(own.map(|(_, host)| host)).unwrap_or_default())
        }
    }
}

/// Apple asks for no more than one new token an hour. Signing is deterministic, so within an hour they are the same.
fn authorization(key: &SigningKey, endpoint: &str, contact: &str, now: Moment) -> Result<String> {
    let now = now - now % HOUR;
    let claims = json!({"aud": Url::parse(endpoint)?.origin().ascii_serialization(), "exp": now + SIGNATURE_LIFE, "sub": contact});
    let signed = format!("{}.{}", BASE64.encode(r#"{"typ":"JWT","alg":"ES256"}"#), BASE64.encode(claims.to_string()));
    let signature: Signature = key.sign(signed.as_bytes());
    Ok(format!("vapid t={signed}.{}, k={}", BASE64.encode(signature.to_bytes()), public_part(key)))
}

pub(super) async fn send(site: &Site, delivery: &Delivery, device: &str) -> Result<Outcome> {
    let (now, user) = (site.clock.now(), delivery.user.unwrap_or_default());
    let mut db = site.store.connect().await?;
    let device = db.devices(user).await?.into_iter().find(|each| each.key == device);
    let Some((device, recipient)) = device.zip(db.recipient(user).await?) else { return Ok(Ok(())) };
    let settings = site.settings();
    let (message, deadline) = match delivery.parcel {
        Parcel::Notice(id) => match db.unread_item(user, id).await?.pop().filter(|item| !item.has_lapsed(now)) {
            Some(item) => (
                json!({"title": item.source(settings.name()), "body": sentence(&item, &recipient)?, "path": item.path}),
                item.deadline,
            ),
            None => return Ok(Ok(())),
        },
        _ => (json!({"title": settings.name(), "body": "Notices reach this device.", "path": to::INBOX.href()}), None),
    };
    let key = signing_key(&mut db).await?;
    drop(db);
    let subscription = &device.subscription;
    let (public_key, auth) = keys_of(subscription).context("a device's keys cannot be read")?;
    let mut body = web_push_native::encrypt(message.to_string().into_bytes(), &public_key, &auth.into())
        .map_err(|error| anyhow!("{error}"))?;
    // RFC 8291, section 4, wants a record size greater than the record, and the library writes one that is equal.
    body.get_mut(16..20).context("a push has no header")?.copy_from_slice(&4096_u32.to_be_bytes());
    let headers = vec![
        ("authorization", authorization(&key, &subscription.endpoint, &contact(site, subscription), now)?),
        ("content-encoding", "aes128gcm".to_owned()),
        ("content-type", "application/octet-stream".to_owned()),
        ("ttl", deadline.map_or(DAY, |deadline| (deadline - now).min(DAY)).to_string()),
        ("urgency", (if deadline.is_some() { "high" } else { "normal" }).to_owned()),
    ];
    site.setup.egress.post(&subscription.endpoint, headers, body, now).await
}
