//! A demo campaign for each tabletop game: its first moves with the practice cards, as bots would make them.

use std::sync::Arc;

use anyhow::{Context, Result};
use galaxy_engine::{
    game::Game,
    kit::{HOUR, Moment, bots::Strength, chance::Chance, fields::Form, seat::Seat},
    tabletop::scenario::seed_of,
};
use galaxy_model::{
    blog::PostKind,
    ids::{CampaignId, UserId},
};
use galaxy_site::{
    blog::publishing,
    play::{
        self, CampaignTx, bots::play_for_the_awaited, clock::advance_to, oversight::PublicGame, seating::admit,
        settle_and_commit,
    },
    site::Site,
};
use galaxy_store::{
    campaigns::{Campaign, Stage},
    people::{Entrant, Role},
    posts::Post,
    seed::Seed,
    tokens,
};
use jiff::ToSpan;
use rust_embed::Embed;
use serde::Deserialize;

use super::new_account;

/// The same friends sit at every table. The first is its host.
const FRIENDS: [&str; 4] = ["Ines", "Marek", "Odile", "Tomas"];
/// Long enough for a report to have come out.
const DAYS_PLAYED: i32 = 9;

#[derive(Embed)]
#[folder = "../content/demo/tables"]
struct Scripts;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    title: String,
    tagline: String,
    options: Form,
    seed: u64,
    /// How many orders have been given.
    moves: u32,
    headline: String,
    story: String,
}

/// Adds those that are missing, unless another campaign has the address. Returns each one's id and slug.
pub(super) async fn install(site: &Site, now: Moment) -> Result<Vec<(CampaignId, String)>> {
    let (mut installed, mut friends) = (Vec::new(), Vec::new());
    for game in site.store.catalog.games() {
        let Some(script) = Scripts::get(&format!("{}.toml", game.id.clone())) else { continue };
        let existing = site.store.connect().await?.campaign(&game.id).await?;
        match existing {
            Some(campaign) if campaign.is_demo => installed.push((campaign.id, game.id.clone())),
            Some(_) => {}
            None => {
                let script = toml::from_slice(&script.data)?;
                installed.push((create(site, Arc::clone(game), script, &mut friends, now).await?, game.id.clone()));
            }
        }
    }
    Ok(installed)
}

/// `friends` are ids and names, and are made by the first campaign that needs them.
async fn create(
    site: &Site,
    game: Arc<Game>,
    script: Script,
    friends: &mut Vec<(UserId, String)>,
    now: Moment,
) -> Result<CampaignId> {
    let mut db = site.store.begin().await?;
    let mut campaign = Campaign {
        title: script.title.clone(),
        tagline: script.tagline.clone(),
        is_demo: true,
        seed: Seed::given(seed_of(script.seed)),
        options: script.options.clone(),
        ..Campaign::new(game.id.clone(), game, Default::default())
    };
    campaign.calendar.start_date = campaign.calendar.day_of(now)? - DAYS_PLAYED.days();
    let id = db.create_campaign(&campaign).await?.context("another server is adding the demo")?.id;
    for name in &FRIENDS[friends.len()..] {
        friends.push(new_account(&mut db, name).await?);
    }
    db.grant(id, friends[0].0, Role::Host).await?;
    let mut tx = play::begin_within(site, db, id, campaign.calendar.start_of(campaign.calendar.start_date)?).await?;
    for (name, (user_id, _)) in FRIENDS.into_iter().zip(friends.iter()) {
        let entry = [("name".to_owned(), name.to_owned())].into();
        admit(&mut tx, Entrant { user_id: Some(*user_id), entry, ..Entrant::default() }).await?;
    }
    tx.campaign.stage = Stage::Starting;
    let start = tx.now;
    advance_to(&mut tx, start).await?;
    let post = Post {
        title: script.headline.clone(),
        body: script.story.clone(),
        author: Some(friends[0].clone()),
        ..Post::new(tokens::random(), PostKind::Story, tx.now)
    };
    publishing::send_out_unattended(&mut tx.db, &tx.campaign, post, tx.now).await?;
    play(&mut tx, &script, now).await?;
    settle_and_commit(tx).await?;
    Ok(id)
}

/// The moves are spread evenly, up to an hour ago. Play then goes on until it is the host's move.
async fn play(tx: &mut CampaignTx, script: &Script, now: Moment) -> Result<()> {
    let (between_moves, mut chance) =
        ((now - HOUR - tx.now) / Moment::from(script.moves.max(1)), Chance::new(script.seed));
    for _ in 0..script.moves {
        advance_to(tx, tx.now + between_moves).await?;
        play_for_the_awaited(tx, Strength::Quick.key(), &mut chance).await?;
    }
    while PublicGame::within(tx).table().is_some_and(|it| it.clocks().iter().all(|it| it.wait.who != Some(Seat(0)))) {
        play_for_the_awaited(tx, Strength::Quick.key(), &mut chance).await?;
    }
    advance_to(tx, now).await
}
