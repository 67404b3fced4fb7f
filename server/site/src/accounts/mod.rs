//! Accounts: their links and passwords, and what is announced of them.

pub mod passwords;
pub mod removal;

use anyhow::Result;
use galaxy_engine::kit::{
    Moment,
    notice::{Audience, Notice, Topic},
};
use galaxy_model::{
    ids::UserId,
    limits::{ISSUED_RESET_LIFE, LINK_LIFE},
    routes::to,
};
use galaxy_store::{Db, campaigns::Campaign, games::When, recovery::Purpose, tokens};

/// The path of a one-time link that signs a user in, or, without one, makes the site's owner.
pub async fn issue_link(db: &mut Db, user: Option<UserId>, now: Moment) -> Result<String> {
    let token = tokens::random();
    db.create_link(&tokens::digest("link", &token), user, now + LINK_LIFE).await?;
    Ok((if user.is_some() { to::LINK } else { to::SETUP }).with(token).href())
}

/// Puts an act on the wire and in the public log. It opens no transaction, so a command cannot move a campaign's clock
/// by it.
pub async fn announce_in(db: &mut Db, campaign: &Campaign, (actor, deed): (&str, &str), now: Moment) -> Result<()> {
    db.log_act(campaign.id, now, actor, deed).await?;
    let notice = Notice::new(Audience::Everyone, Topic::Campaign, format!("{actor} {deed}"));
    crate::notices::spread_wire(db, campaign, &[&notice.text], now).await?;
    db.add_notices(campaign.id, When { at: now, day: campaign.today(now)? }, &[(&notice, None)]).await
}

/// In each campaign that the user is a member of.
pub async fn announce_everywhere(db: &mut Db, user: UserId, act: (&str, &str), now: Moment) -> Result<()> {
    for campaign in db.campaigns_of(user).await? {
        announce_in(db, &campaign, act, now).await?;
    }
    Ok(())
}

pub async fn issue_reset_link(db: &mut Db, user: UserId, now: Moment) -> Result<String> {
    Ok(to::RESET.with(db.new_link(user, Purpose::IssuedReset, "", Some(now + ISSUED_RESET_LIFE)).await?).href())
}
