//! The demo's map campaign: a group's own game, with a game master.

use anyhow::{Context, Result, bail};
use galaxy_engine::{
    kit::{HOUR, Moment, fields::Form, seat::Seat},
    tabletop::scenario::seed_of,
};
use galaxy_homebrew::{file::TEMPLATES, forms::Tool, referee::Act};
use galaxy_model::{blog::PostKind, ids::CampaignId};
use galaxy_site::{
    blog::publishing,
    play::{self, clock::advance_to, refereeing::Referee, seating::admit, settle_and_commit},
    rulebooks::game_file::WholeGame,
    site::Site,
};
use galaxy_store::{
    campaigns::{Campaign, GameMasters, Stage},
    people::{Entrant, Role},
    posts::Post,
    seed::Seed,
    tokens,
};
use jiff::ToSpan;
use serde::Deserialize;

use super::new_account;

pub(super) const SLUG: &str = "marches";
const DAYS_TO_A_TURN: i32 = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    title: String,
    tagline: String,
    seed: u64,
    game_master: String,
    houses: Vec<House>,
    turns: Vec<Turn>,
    post: Story,
}

#[derive(Deserialize)]
struct House {
    player: String,
    name: String,
    lore: String,
}

#[derive(Deserialize)]
struct Turn {
    /// By seat.
    #[serde(default)]
    orders: Vec<Vec<String>>,
    /// The game master's forms, each with its `tool`.
    work: Vec<Form>,
}

#[derive(Deserialize)]
struct Story {
    title: String,
    body: String,
}

/// Adds it if it is missing, unless another campaign has the address.
pub(super) async fn install(site: &Site, now: Moment) -> Result<Option<(CampaignId, String)>> {
    let existing = site.store.connect().await?.campaign(SLUG).await?;
    let id = match existing {
        Some(campaign) => campaign.is_demo.then_some(campaign.id),
        None => Some(create(site, toml::from_str(include_str!("../../../content/demo/marches.toml"))?, now).await?),
    };
    Ok(id.map(|id| (id, SLUG.to_owned())))
}

async fn create(site: &Site, script: Script, now: Moment) -> Result<CampaignId> {
    let mut db = site.store.begin().await?;
    let master = new_account(&mut db, &script.game_master).await?;
    let game = db.catalog().find(galaxy_homebrew::ID).cloned().context("the demo's ruleset")?;
    let mut campaign = Campaign {
        title: script.title,
        tagline: script.tagline,
        is_demo: true,
        seed: Seed::given(seed_of(script.seed)),
        game_masters: GameMasters { current: Some(master.0), all: [master.0].into() },
        ..Campaign::new(SLUG.to_owned(), game, Default::default())
    };
    let days = DAYS_TO_A_TURN * (i32::try_from(script.turns.len())? - 1) + 1;
    campaign.calendar.start_date = campaign.calendar.day_of(now)? - days.days();
    let campaign = db.create_campaign(&campaign).await?.context("another server is adding the demo")?;
    db.grant(campaign.id, master.0, Role::Host).await?;
    let referee = Referee::of(&campaign, &[Role::Host].into(), &[], master.0).context("the demo's game master")?;
    let start = campaign.calendar.start_of(campaign.calendar.start_date)?;
    let mut tx = play::begin_within(site, db, campaign.id, start).await?;
    WholeGame::read(TEMPLATES[0].3.as_bytes(), &site.store.catalog)?.install(&mut tx, master.0).await?;
    for House { player, name, lore } in script.houses {
        let (user_id, entry) = (Some(new_account(&mut tx.db, &player).await?.0), [("name".to_owned(), name)].into());
        admit(&mut tx, Entrant { user_id, entry, lore, ..Entrant::default() }).await?;
    }
    tx.campaign.stage = Stage::Starting;
    advance_to(&mut tx, start).await?;
    for (turn, number) in script.turns.into_iter().zip(0..) {
        advance_to(&mut tx, start + Moment::from(number * DAYS_TO_A_TURN * 24 + 14) * HOUR).await?;
        for (orders, seat) in turn.orders.iter().zip((0..).map(Seat)) {
            if let Some((_, refusal)) = tx.play(seat, orders.join("\n")).await?.refusal {
                bail!("the demo’s orders {orders:?} are refused: {refusal}");
            }
        }
        for form in turn.work {
            let tool = form.get("tool").and_then(|key| Tool::from_key(key)).context("a demo step has no tool")?;
            referee.act(&mut tx, Act::Use(tool, form)).await?;
        }
    }
    let (Story { title, body }, at) = (script.post, tx.now + HOUR);
    let post = Post { title, body, author: Some(master), ..Post::new(tokens::random(), PostKind::Story, at) };
    publishing::send_out_unattended(&mut tx.db, &tx.campaign, post, at).await?;
    advance_to(&mut tx, now).await?;
    settle_and_commit(tx).await.map(|()| campaign.id)
}
