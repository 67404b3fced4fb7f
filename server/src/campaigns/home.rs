use galaxy_app::campaigns::home::{CampaignCard, Home, home};

use super::{empire_names, standing};
use crate::web::{Reply, Visit};

pub async fn show(visit: Visit) -> Reply {
    let user = visit.user().ok();
    let mut db = visit.db().await?;
    let mut campaigns = Vec::new();
    for campaign in db.campaigns_for(user.map(|user| user.id)).await? {
        let entrants = db.entrants(campaign.id).await?;
        campaigns.push(CampaignCard {
            standing: standing(&campaign, &entrants)?,
            empires: empire_names(&entrants),
            has_empire: entrants
                .iter()
                .any(|entrant| entrant.is_accepted && user.is_some_and(|user| user.id == entrant.user_id)),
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
