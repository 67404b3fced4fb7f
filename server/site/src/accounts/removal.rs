//! Deleting an account, by its user or by the site's owner.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::UserId;
use galaxy_store::{
    Db,
    campaigns::{Campaign, Stage},
    jobs::Job,
    people::Role,
};

use super::announce_in;
use crate::blog::publishing;

pub const FORMER_PLAYER: &str = "Former player";

/// The titles of the campaigns that would be left without a host.
pub async fn hosted_alone(db: &mut Db, user: UserId) -> Result<Vec<String>> {
    let mut titles = Vec::new();
    for campaign in db.campaigns_of(user).await? {
        let members = db.members(campaign.id).await?;
        if members.iter().filter(|member| member.roles.contains(&Role::Host)).map(|member| member.user_id).eq([user]) {
            titles.push(campaign.title);
        }
    }
    Ok(titles)
}

/// The games with other people, not yet over, in which the user plays, referees or rules.
pub async fn games_needing(db: &mut Db, user: UserId) -> Result<Vec<Campaign>> {
    let mut games = Vec::new();
    for campaign in db.campaigns_of(user).await? {
        let entrants = db.entrants(campaign.id).await?;
        let mut seats = entrants.iter().filter(|entrant| entrant.has_a_voice());
        let plays = seats.any(|it| it.user_id == user || it.absence.is_some_and(|(away, _)| away == user));
        let is_live =
            !campaign.is_practice && !campaign.is_archived && !matches!(campaign.stage, Stage::Finished { .. });
        // A host or a moderator may have to referee, or to rule on the owner's own dispute.
        let runs_it = campaign.has_started()
            && db.roles(campaign.id, user).await?.iter().any(|role| matches!(role, Role::Host | Role::Moderator));
        if is_live && (plays || runs_it || campaign.game_masters.current == user) {
            games.push(campaign);
        }
    }
    Ok(games)
}

/// Locks the user's campaigns, so that no seat changes hands meanwhile.
pub async fn lock_campaigns(db: &mut Db, user: UserId) -> Result<Vec<Campaign>> {
    let mut campaigns = Vec::new();
    for campaign in db.campaigns_of(user).await? {
        campaigns.push(db.lock_campaign(campaign.id).await?);
    }
    Ok(campaigns)
}

pub async fn erase(db: &mut Db, user: UserId, campaigns: &[Campaign], now: Moment) -> Result<()> {
    let new_name = format!("{FORMER_PLAYER} {user}");
    for campaign in campaigns {
        // Votes are counted again without them, and what waited for them goes to others.
        db.schedule(Job::Clock, campaign.id, Some(now)).await?;
        if campaign.game_masters.current == user && campaign.day_ends_at().is_some() {
            let deed = "deleted their account, and was the game master. The host can propose another referee.";
            announce_in(db, campaign, (&new_name, deed), now).await?;
        }
        let entrants = db.entrants(campaign.id).await?;
        if let Some(empire) = entrants
            .iter()
            .find(|entrant| entrant.user_id == user && entrant.has_a_voice() && entrant.absence.is_none())
            && campaign.day_ends_at().is_some()
        {
            let deed = format!(
                "deleted their account. {} stays in the game, and the host can hand it to someone else.",
                empire.name()
            );
            announce_in(db, campaign, (&new_name, &deed), now).await?;
        }
    }
    db.erase_user(user, &new_name, now).await?;
    publishing::index_missing(db).await
}
