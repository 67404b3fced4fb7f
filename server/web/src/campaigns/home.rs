use anyhow::Result;
use galaxy_app::{
    campaigns::home::{CampaignCard, Home, home},
    turn::alerts::Alert,
};
use galaxy_engine::kit::prose::count;
use galaxy_engine::kit::seat::Seat;
use galaxy_model::routes::{Link, to};
use galaxy_site::play::{oversight::PublicGame, refereeing::Referee};
use galaxy_site::{
    campaigns::duties::{self, Task},
    play::Player,
    site::Site,
};
use galaxy_store::{
    Db,
    accounts::User,
    campaigns::Campaign,
    people::{Entrant, empire_names},
};

use crate::{
    context::{player_nav, standing},
    http::{Reply, RequestContext},
};

/// What waits for a user in one campaign, in each of their roles.
async fn alerts(
    site: &Site,
    db: &mut Db,
    campaign: &Campaign,
    entrants: &[Entrant],
    user: &User,
) -> Result<Vec<Alert>> {
    let mut alerts = match Player::among(entrants, campaign.id, user) {
        Some(player) => player_nav::alerts(site, db, campaign, player).await?,
        None => Vec::new(),
    };
    if campaign.game_masters.current == user.id || campaign.game.has_phases() {
        let referee = Referee::of(campaign, &db.roles(campaign.id, user.id).await?, entrants, user.id);
        if referee.is_some() && PublicGame::load(site, db, campaign).await?.phase().is_some_and(|it| it.is_with_referee)
        {
            let (text, href) =
                ("The game waits for you to referee it".to_owned(), to::REFEREE.of(&campaign.slug).href());
            alerts.push(Alert { text, href, is_urgent: true });
        }
        if referee.is_some_and(Referee::is_game_master) {
            alerts.extend(player_nav::unread_messages(db, campaign, Seat::GAME_MASTER).await?);
        }
    }
    let mut own = duties::all(db, campaign).await?;
    own.retain(|duty| duty.user == user.id);
    for alike in own.chunk_by(|a, b| a.task == b.task) {
        let many = |noun| count(alike.len(), noun);
        let (text, list) = match alike[0].task {
            Task::AnswerRequest => (format!("{} to join", many("request")), None),
            Task::AnswerQuestion => (format!("{} to answer", many("question")), Some(to::QUESTIONS)),
            Task::ResendQuestion => (format!("{} to send on", many("question")), None),
            Task::HearDispute | Task::StateCase => (format!("{} waiting for you", many("dispute")), Some(to::DISPUTES)),
            Task::Vote if *alike[0].path == *to::EDITION.link() => ("A vote on the rules".to_owned(), None),
            Task::Vote if *alike[0].path == *to::GAME_MASTER.link() => ("A vote on who referees".to_owned(), None),
            Task::FindGameMaster => ("The game has no referee".to_owned(), None),
            Task::Vote => ("A vote on a ruling".to_owned(), None),
            Task::AnswerSeatOffer => ("You are offered a seat".to_owned(), None),
            Task::FillSeat => (format!("{} with no player", many("seat")), None),
            Task::ReadTip => (many("new tip"), None),
            Task::ResendTip => (format!("{} to send on", many("tip")), None),
        };
        let href = list.map_or_else(|| alike[0].path.clone(), Link::from).of(&campaign.slug).href();
        alerts.push(Alert { text, href, is_urgent: false });
    }
    Ok(alerts)
}

pub async fn show(request: RequestContext) -> Reply {
    if let Some(moved) = crate::import::addresses::by_number(&request, None).await? {
        return Ok(moved);
    }
    let user = request.user().ok();
    let mut db = request.db().await?;
    let mut campaigns = Vec::new();
    for campaign in db.campaigns_for(user.map(|user| user.id)).await? {
        let read = async {
            let entrants = db.entrants(campaign.id).await?;
            let alerts = match user {
                Some(user) => alerts(&request.site, &mut db, &campaign, &entrants, user).await?,
                None => Vec::new(),
            };
            anyhow::Ok((entrants, alerts))
        };
        // One campaign's trouble must not take the page from everyone.
        let (entrants, alerts) = read.await.unwrap_or_else(|error| {
            tracing::error!(campaign = campaign.id.stored(), "its card cannot be drawn: {error:#}");
            let text = "This game cannot be read just now".to_owned();
            (Vec::new(), vec![Alert { text, href: to::TURN.of(&campaign.slug).href(), is_urgent: true }])
        });
        campaigns.push(CampaignCard {
            alerts,
            standing: standing(&campaign, &entrants)?,
            empires: empire_names(&entrants),
            has_empire: entrants
                .iter()
                .any(|entrant| entrant.is_accepted && user.is_some_and(|user| entrant.user_id == user.id)),
            game: campaign.game,
            slug: campaign.slug,
            title: campaign.title,
            tagline: campaign.tagline,
            is_public: campaign.is_public,
        });
    }
    campaigns.sort_by_key(|card| !card.has_empire);
    let page = Home { campaigns, has_owner: db.has_owner().await?, catalog: db.catalog().clone() };
    Ok(request.page(|| home(page)))
}
