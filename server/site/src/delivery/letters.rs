//! What each mail says.

use anyhow::Result;
use galaxy_engine::kit::prose::count;
use galaxy_model::{
    ids::UserId,
    limits::{CONFIRMATION_LIFE, MAILED_RESET_LIFE},
    notices::{Item, Kind, Pace},
    routes::to,
};
use galaxy_store::{
    Db,
    campaigns::Campaign,
    deliveries::{Delivery, Parcel, Target},
    inbox::Recipient,
    posts::Post,
    recovery::Purpose,
};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text};

use crate::{
    blog::reports::{report_in, side_by_side},
    markup::article::{self, Links, Piece},
    notices::{TOKEN_PLACE, timing::Hours},
    outbound::{Fault, Outcome, mail::Mail},
    site::Site,
};

/// "Your turn is still to be finished. Time runs out Fri 19 Dec, 04:00 CET."
pub(super) fn sentence(item: &Item, recipient: &Recipient) -> Result<String> {
    Ok(match item.deadline {
        Some(deadline) => format!(
            "{} Time runs out {}.",
            item.text,
            Hours::of(recipient, item.campaign_zone.as_deref()).written(deadline)?
        ),
        None => item.text.clone(),
    })
}

/// The whole of the report that a notice is about, as lines of text.
async fn report_for(db: &mut Db, item: &Item) -> Result<Option<String>> {
    let (Kind::Report, ["", "c", slug, "reports", week]) = (item.kind, &item.path.split('/').collect::<Vec<_>>()[..])
    else {
        return Ok(None);
    };
    let Some((campaign, week)) = db.campaign(slug).await?.zip(week.parse().ok()) else { return Ok(None) };
    let Some(post) = db.report(campaign.id, week).await? else { return Ok(None) };
    let report = report_in(db.catalog(), &post)?;
    let parts = [report.summary()].into_iter().chain(report.paragraphs()).chain(side_by_side(&*report));
    Ok(Some(format!("\n{}\n\n", parts.collect::<Vec<_>>().join("\n\n"))))
}

/// With the id of the last notice in it.
async fn of_notices(site: &Site, db: &mut Db, user: UserId, parcel: &Parcel) -> Result<Option<(Mail, i64)>> {
    let (origin, now, settings) = (&site.setup.origin, site.clock.now(), site.settings());
    let Some(recipient) = db.recipient(user).await? else { return Ok(None) };
    let mut items = match parcel {
        Parcel::Notice(id) => db.unread_item(user, *id).await?,
        _ => db.unread_for_digest(user).await?,
    };
    items.retain(|item| !item.has_lapsed(now) && recipient.preferences.mail_pace(item.kind) != Pace::Never);
    let (Some(to), Some(last)) = (recipient.email.clone(), items.last()) else { return Ok(None) };
    let mut paragraphs = Vec::new();
    for item in &items {
        let (source, report) = (item.source(settings.name()), report_for(db, item).await?.unwrap_or_default());
        paragraphs.push(format!("{source}: {}\n{report}{origin}{}", sentence(item, &recipient)?, item.path));
    }
    let text = paragraphs.join("\n\n");
    let token = match db.link_of(user, Purpose::Unsubscribe, now).await? {
        Some((token, _)) => token,
        None => db.new_link(user, Purpose::Unsubscribe, "", None).await?,
    };
    let subject = match parcel {
        Parcel::Notice(_) => format!("{}: {}", last.source(settings.name()), last.text.trim_end_matches('.')),
        _ => format!("Your {} digest: {}", settings.name(), count(items.len(), "notice")),
    };
    let text = format!("{text}\n\nChoose what you are sent: {origin}/account/notices");
    Ok(Some((
        Mail { to, subject, text, html: None, unsubscribe: Some(format!("{origin}{}", to::UNSUBSCRIBE.with(token))) },
        last.id,
    )))
}

/// A post that is still published, and its campaign.
pub(super) async fn published(db: &mut Db, delivery: &Delivery, key: &str) -> Result<Option<(Campaign, Post)>> {
    let Some(campaign) = db.campaign_by_id(delivery.campaign.unwrap_or_default()).await? else { return Ok(None) };
    Ok(db.post_by_key(campaign.id, key).await?.filter(Post::is_published).map(|post| (campaign, post)))
}

/// Pictures and embeds stay on the site, so that opening the mail tells nobody.
fn of_story(origin: &str, campaign: &Campaign, post: &Post, to: String, token: &str) -> Mail {
    let home = to::FRONT.of(&campaign.slug).href();
    let (address, unsubscribe) =
        (format!("{origin}{home}{}", post.path()), format!("{origin}{}", to::UNSUBSCRIBE.with(token)));
    let byline = post
        .shown_author()
        .map_or_else(|| campaign.title.clone(), |author| format!("By {author}, for {}", campaign.title));
    let link = |href: &str, label: &str| format!("<p><a href=\"{}\">{label}</a></p>", attribute(href));
    let pieces = article::render(
        &post.body,
        &Links { origin: origin.to_owned(), home, path: post.path().into(), ..Links::default() },
    )
    .into_iter()
    .map(|piece| match piece {
        Piece::Prose(html) => html.0,
        Piece::Embed(_) => link(&address, "See this part on the site"),
    });
    let html = format!(
        "<!DOCTYPE html><html lang=\"en\"><body style=\"max-width:40em;margin:auto;font:18px/1.5 \
         Georgia,serif\"><h1>{}</h1><p><i>{}</i></p><p>{}</p>{}<hr>{}{}</body></html>",
        encode_text(&post.title),
        encode_text(&post.standfirst),
        encode_text(&byline),
        pieces.collect::<String>(),
        link(&address, "Read it on the site"),
        link(&unsubscribe, "Stop this mail")
    );
    let text = format!("{}\n{byline}\n\n{}\n\nRead it all: {address}", post.title, post.summary);
    Mail {
        to,
        subject: format!("{}: {}", campaign.title, post.title),
        text,
        html: Some(html),
        unsubscribe: Some(unsubscribe),
    }
}

pub(super) async fn send(site: &Site, delivery: &Delivery) -> Result<Outcome> {
    let Some(mailer) = site.mailer() else {
        return Ok(Err(Fault::Lasting("the site has no mail server".to_owned())));
    };
    let mut db = site.store.connect().await?;
    let (mut digested, mut unsent_link) = (None, None);
    let mail = match (&delivery.target, &delivery.parcel) {
        (Target::Address(to), Parcel::Letter { subject, text }) => {
            Some(Mail { to: to.clone(), subject: subject.clone(), text: text.clone(), html: None, unsubscribe: None })
        }
        (Target::Address(to), Parcel::Link { subject, text, purpose }) => {
            let (user, now) = (delivery.user.unwrap_or_default(), site.clock.now());
            let life = if matches!(purpose, Purpose::MailedReset) { MAILED_RESET_LIFE } else { CONFIRMATION_LIFE };
            if matches!(purpose, Purpose::MailedReset) && site.resets_held_until(now).is_some() {
                return db.drop_link(user, *purpose).await.map(|_| Ok(()));
            }
            if db.link_of(user, *purpose, now).await?.is_none_or(|(_, address)| address != *to) {
                return Ok(Ok(()));
            }
            let token = db.new_link(user, *purpose, to, Some(now + life)).await?;
            unsent_link = Some((user, *purpose, to));
            let text = text.replace(&format!("/{TOKEN_PLACE}"), &format!("/{token}"));
            Some(Mail { to: to.clone(), subject: subject.clone(), text, html: None, unsubscribe: None })
        }
        (Target::User(user), parcel) => of_notices(site, &mut db, *user, parcel).await?.map(|(mail, last)| {
            digested = matches!(parcel, Parcel::Digest).then_some((*user, last));
            mail
        }),
        (Target::Subscriber(token), Parcel::Post(key)) => {
            let subscriber = db.subscriber(token, site.clock.now()).await?.filter(|subscriber| subscriber.is_confirmed);
            let story = published(&mut db, delivery, key).await?.filter(|(campaign, _)| campaign.is_public);
            subscriber.zip(story).map(|(subscriber, (campaign, post))| {
                of_story(&site.setup.origin, &campaign, &post, subscriber.email, token)
            })
        }
        _ => None,
    };
    drop(db);
    let Some(mail) = mail else { return Ok(Ok(())) };
    let outcome = mailer.send(mail, &delivery.key).await?;
    if let (Err(_), Some((user, purpose, to))) = (&outcome, unsent_link) {
        // The request must outlast the wait for the next try, and this token must not.
        let (now, mut db) = (site.clock.now(), site.store.connect().await?);
        if db.link_of(user, purpose, now).await?.is_some_and(|(_, address)| address == *to) {
            db.new_link(user, purpose, to, Some(now + CONFIRMATION_LIFE)).await?;
        }
    }
    if let (Ok(()), Some((user, last))) = (&outcome, digested) {
        site.store.connect().await?.mark_digested(user, last).await?;
    }
    Ok(outcome)
}
