use anyhow::Result;
use galaxy_app::{
    campaigns::home::{CampaignCard, Home, home},
    turn::alerts::Alert,
};
use galaxy_engine::kit::prose::count;

use super::{empire_names, standing};
use crate::{
    disputes,
    play::quarters,
    rules::questions::may_read,
    store::{
        Db,
        campaigns::Campaign,
        people::{Entrant, Role},
    },
    web::{Reply, Visit},
};

/// What waits for a user in one campaign, in each of their roles.
async fn alerts(db: &mut Db, campaign: &Campaign, entrants: &[Entrant], user: i64) -> Result<Vec<Alert>> {
    let mut alerts = match entrants.iter().find(|entrant| entrant.user_id == user).and_then(|entrant| entrant.seat) {
        Some(seat) => quarters::alerts(db, campaign, seat).await?,
        None => Vec::new(),
    };
    let roles = db.roles(campaign.id, user).await?;
    let duty = |text, path| Alert { text, href: format!("/c/{}/{path}", campaign.slug), is_urgent: false };
    let requests = entrants.iter().filter(|entrant| !entrant.is_accepted).count();
    if roles.contains(&Role::Host) && requests > 0 {
        alerts.push(duty(format!("{} to join", count(requests, "request")), "settings"));
    }
    if (roles.contains(&Role::Host) || roles.contains(&Role::Moderator))
        && let questions @ 1.. = db
            .questions(campaign.id)
            .await?
            .iter()
            .filter(|question| question.is_waiting() && may_read(question, Some(user), true))
            .count()
    {
        alerts.push(duty(format!("{} to answer", count(questions, "question")), "questions"));
    }
    let own = entrants.iter().find(|entrant| entrant.user_id == user).map(|entrant| entrant.id);
    if let disputes @ 1.. = disputes::showing::waiting_for(db, campaign.id, user, own).await? {
        alerts.push(duty(format!("{} waiting for you", count(disputes, "dispute")), "disputes"));
    }
    if !super::seat::offers(db, campaign.id, user).await?.is_empty() {
        alerts.push(duty("You are offered a seat".to_owned(), "seat"));
    }
    if own.is_some() && db.poll(campaign.id, 0).await?.is_some() {
        alerts.push(duty("A vote on the rules".to_owned(), "edition"));
    }
    if let tips @ 1.. = db.count_new_tips(campaign.id, user).await?
        && (roles.contains(&Role::Host) || roles.contains(&Role::Reporter))
    {
        alerts.push(duty(count(tips, "new tip"), "newsroom/tips"));
    }
    Ok(alerts)
}

pub async fn show(visit: Visit) -> Reply {
    if let Some(moved) = crate::moving::addresses::by_number(&visit, None).await? {
        return Ok(moved);
    }
    let user = visit.user().ok();
    let mut db = visit.db().await?;
    let mut campaigns = Vec::new();
    for campaign in db.campaigns_for(user.map(|user| user.id)).await? {
        let entrants = db.entrants(campaign.id).await?;
        let alerts = match user {
            Some(user) => alerts(&mut db, &campaign, &entrants, user.id).await?,
            None => Vec::new(),
        };
        campaigns.push(CampaignCard {
            alerts,
            standing: standing(&campaign, &entrants)?,
            empires: empire_names(&entrants),
            has_empire: entrants
                .iter()
                .any(|entrant| entrant.is_accepted && user.is_some_and(|user| user.id == entrant.user_id)),
            is_tabletop: campaign.ruleset.tabletop().is_some(),
            game: campaign.ruleset.is_refereed().then_some(campaign.ruleset.title),
            slug: campaign.slug,
            title: campaign.title,
            tagline: campaign.tagline,
            is_public: campaign.is_public,
        });
    }
    campaigns.sort_by_key(|card| !card.has_empire);
    let page = Home { campaigns, is_owner: user.is_some_and(|user| user.is_owner), has_owner: db.has_owner().await? };
    Ok(visit.page(|| home(page)))
}
