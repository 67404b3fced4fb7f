//! Who is told what: the inbox, and the mail, pushes and webhooks that follow from it.
//!
//! A notice passes through other people's servers, and its failure can be shown to a host. So it says only that
//! there is something to see, and where.

pub mod timing;

use anyhow::Result;
use galaxy_engine::kit::{HOUR, Moment};
use galaxy_model::{
    blog::PostKind,
    ids::UserId,
    notices::{Item, Kind, Pace},
    routes::CampaignLink,
};
use galaxy_store::{
    Db,
    campaigns::Campaign,
    deliveries::{Delivery, Parcel, Target},
    posts::Post,
    recovery::Purpose,
};

use self::timing::Hours;

/// An unread notice is not repeated within this time.
const REPEAT_AFTER: Moment = HOUR;

/// Part of the caller's transaction, so a notice is sent if and only if its cause is stored.
/// The item's path is within the campaign, if there is one.
pub async fn notify(db: &mut Db, campaign: Option<&Campaign>, user: UserId, mut item: Item) -> Result<()> {
    if campaign.is_some_and(|campaign| campaign.is_practice) {
        return Ok(());
    }
    let Some(recipient) = db.recipient(user).await? else { return Ok(()) };
    let (now, kind, preferences) = (item.at, item.kind, &recipient.preferences);
    if let Some(campaign) = campaign {
        item.path = CampaignLink::stored(item.path).of(&campaign.slug).href();
    }
    let pace = if recipient.email.is_some() { preferences.mail_pace(kind) } else { Pace::Never };
    let campaign_id = campaign.map(|campaign| campaign.id);
    let Some(id) = db.add_to_inbox(user, campaign_id, &item, pace == Pace::Digest, now - REPEAT_AFTER).await? else {
        return Ok(());
    };

    let hours = Hours::of(&recipient, campaign.map(|campaign| campaign.calendar.zone_name()));
    let due = if kind == Kind::Attack && preferences.attacks_break_quiet { now } else { hours.after_quiet(now)? };
    let to = |target| Delivery {
        campaign: campaign_id,
        user: Some(user),
        is_open: kind.is_public(),
        ..Delivery::new(target, Parcel::Notice(id))
    };
    match pace {
        Pace::Now => db.post(&to(Target::User(user)), due).await?,
        Pace::Digest => {
            let due = hours.next_digest(now)?;
            let digest = Delivery {
                key: format!("digest-{user}-{due}"),
                user: Some(user),
                ..Delivery::new(Target::User(user), Parcel::Digest)
            };
            db.post(&digest, due).await?;
        }
        Pace::Never => {}
    }
    if preferences.takes_push(kind) {
        for device in db.devices(user).await? {
            db.post(&to(Target::Device(device.key)), due).await?;
        }
        if let Some(hook) = db.own_webhook(user).await? {
            db.post(&Delivery { is_open: false, ..to(Target::Webhook(hook.key)) }, due).await?;
        }
    }
    Ok(())
}

pub fn public(campaign: &Campaign, target: Target, parcel: Parcel) -> Delivery {
    Delivery { campaign: Some(campaign.id), is_open: true, ..Delivery::new(target, parcel) }
}

/// When a post is first published.
pub async fn spread_post(db: &mut Db, campaign: &Campaign, post: &Post, now: Moment) -> Result<()> {
    if post.kind == PostKind::Page {
        return Ok(());
    }
    let mut targets: Vec<Target> = db
        .webhooks(campaign.id)
        .await?
        .into_iter()
        .filter(|hook| !hook.is_gone)
        .map(|hook| Target::Webhook(hook.key))
        .collect();
    if post.kind == PostKind::Story && campaign.is_public {
        targets.extend(db.subscribers(campaign.id).await?.into_iter().map(Target::Subscriber));
    }
    for target in targets {
        db.post(&public(campaign, target, Parcel::Post(post.key.clone())), now).await?;
    }
    if let Some(week) = post.week {
        let text = match campaign.game.has_phases() {
            true => "The referee has published the results.".to_owned(),
            false => format!("The status report for week {week} is out."),
        };
        let item = Item::new(Kind::Report, now, text, post.path());
        for member in db.members(campaign.id).await? {
            notify(db, Some(campaign), member.user_id, item.clone()).await?;
        }
    }
    Ok(())
}

pub async fn spread_wire(db: &mut Db, campaign: &Campaign, texts: &[&str], now: Moment) -> Result<()> {
    if texts.is_empty() {
        return Ok(());
    }
    for hook in db.webhooks(campaign.id).await?.into_iter().filter(|hook| hook.takes_wire && !hook.is_gone) {
        for text in texts {
            let parcel = Parcel::Wire { text: (*text).to_owned(), at: now };
            db.post(&public(campaign, Target::Webhook(hook.key.clone()), parcel), now).await?;
        }
    }
    Ok(())
}

/// Mail about an account or a subscription, which no choice turns off.
pub async fn send_letter(
    db: &mut Db,
    to: &str,
    user: Option<UserId>,
    (subject, text): (&str, String),
    now: Moment,
) -> Result<()> {
    let letter = Delivery::new(Target::Address(to.to_owned()), Parcel::Letter { subject: subject.to_owned(), text });
    db.post(&Delivery { user, ..letter }, now).await
}

/// Stands in a queued letter for its link's token.
pub const TOKEN_PLACE: &str = "{token}";

/// A letter with a link into an account. The token is made as the letter is sent, so the queue holds none, and a
/// delayed letter's link has its whole life.
pub async fn send_link(
    db: &mut Db,
    to: &str,
    user: UserId,
    purpose: Purpose,
    (subject, text): (&str, String),
    now: Moment,
) -> Result<()> {
    // Nobody learns this token. Whatever would revoke the link removes it, and so stops the letter.
    db.new_link(user, purpose, to, Some(now + galaxy_model::limits::CONFIRMATION_LIFE)).await?;
    let letter =
        Delivery::new(Target::Address(to.to_owned()), Parcel::Link { subject: subject.to_owned(), text, purpose });
    db.post(&Delivery { user: Some(user), ..letter }, now).await
}
