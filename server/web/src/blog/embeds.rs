//! Fetches what a post links to and embeds. Only public things resolve, and facts that were tipped to its author.

use std::collections::HashMap;

use anyhow::Result;
use galaxy_app::news::post::Block;
use galaxy_engine::{game::Report, kit::refusal::Refusal};
use galaxy_model::{
    limits::{MAX_EMBEDS, MAX_IMAGES_IN_A_POST},
    routes::{CampaignLink, to},
};
use galaxy_site::{
    blog::reports::{report_in, reports_until},
    error::refused,
    markup::{
        article::{self, Links, Piece, name_key},
        embed::Embed,
        slug,
    },
};
use galaxy_site::{play::oversight::PublicGame, site::Site};
use galaxy_store::{Db, campaigns::Campaign, posts::Post};

use crate::{context::CampaignContext, http::WebError};

/// A chart of a group's own game counts turns, and a turn may have several reports.
async fn last_report(site: &Site, db: &mut Db, campaign: &Campaign, week: Option<i64>) -> Result<i64> {
    let Some(turn) = week.filter(|_| campaign.game.has_phases()) else { return Ok(week.unwrap_or(i64::MAX)) };
    let game = PublicGame::load(site, db, campaign).await?;
    Ok(turn.try_into().ok().and_then(|turn| game.report_of_turn(turn)).map_or(i64::MAX, i64::from))
}

/// A refusal is what to tell the writer.
pub async fn fetch(site: &Site, embed: &Embed, campaign: &Campaign, db: &mut Db, post: &Post) -> Result<Block> {
    let (id, author) = (campaign.id, post.author.as_ref().map(|(id, _)| *id));
    let tip = match (embed, author) {
        (Embed::Battle(key) | Embed::Fact(key), Some(author)) => {
            db.tip_to(id, author, key).await?.and_then(|tip| tip.fact)
        }
        _ => None,
    };
    let block = match embed {
        Embed::Battle(key) => {
            let shared = db.battle(id, key, None).await?.pop().and_then(|found| found.notice.detail);
            let href = shared.is_some().then(|| to::BATTLE.with(key).of(&campaign.slug).href());
            let detail = shared.or(tip.and_then(|fact| fact.detail));
            detail
                .map(|detail| Block::Battle { detail, href })
                .ok_or_else(|| format!("No battle {key} has been shared or tipped to you."))
        }
        Embed::Fact(key) => {
            tip.map(|fact| Block::Fact(fact.text)).ok_or_else(|| format!("No fact {key} has been tipped to you."))
        }
        Embed::Report(week) => {
            let report = db.report(id, *week).await?.as_ref().map(|post| report_in(db.catalog(), post)).transpose()?;
            report.map(Block::Report).ok_or_else(|| format!("There is no report for week {week} yet."))
        }
        Embed::Chart(key, week) => {
            let last = last_report(site, db, campaign, *week).await?;
            let charts = <dyn Report>::charts_of(&reports_until(db, id, last).await?);
            let keys = charts.iter().map(|chart| chart.key.as_str()).collect::<Vec<_>>().join(", ");
            match charts.into_iter().find(|chart| chart.key == *key) {
                None if keys.is_empty() => Err("Charts begin with the first report.".to_owned()),
                Some(chart) => Ok(Block::Chart(chart)),
                None => Err(format!("There is no chart “{key}”. Choose from {keys}.")),
            }
        }
        Embed::OfTheGame(typed) => return super::game_embeds::fetch(site, db, campaign, typed).await,
        Embed::Unreadable(typed) => Err(format!("{typed} cannot be read. Copy one from “Links and embeds”.")),
    };
    block.map_err(refused)
}

/// Every name that can be linked, as it is spelt, and its address within the campaign. Of namesakes, the first counts.
pub async fn linkable_names(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<(String, CampaignLink)>> {
    let empires = ctx.empires().zip(1..).map(|(empire, number)| (empire.name().to_owned(), to::EMPIRE.with(number)));
    let planets = ctx.atlas(db).await?.into_iter().map(|place| {
        (place.name.to_string(), to::EMPIRE.with(place.owner.index() + 1).anchor(planet_anchor(place.name.as_str())))
    });
    Ok(empires.chain(planets).collect())
}

pub fn planet_anchor(name: &str) -> String {
    format!("planet-{}", slug::any_script(name))
}

pub struct Rendered {
    pub blocks: Vec<Block>,
    /// For the writer: what will not work for readers.
    pub warnings: Vec<String>,
}

/// `origin` is empty, except for a feed.
pub async fn render(ctx: &CampaignContext, db: &mut Db, post: &Post, origin: &str) -> Result<Rendered, WebError> {
    let outline = article::outline(&post.body);
    let mut links =
        Links { origin: origin.to_owned(), home: ctx.href(to::FRONT), path: post.path().into(), ..Links::default() };
    let mut warnings = Vec::new();
    if !outline.names.is_empty() {
        let book = ctx.book(db).await?;
        let rules: Vec<_> = book
            .rules()
            .flat_map(|(id, title)| [id, title].map(|name| (name.to_owned(), to::RULES.anchor(id))))
            .collect();
        let all: Vec<_> = linkable_names(ctx, db).await?.into_iter().chain(rules).collect();
        links.names =
            all.into_iter().rev().map(|(name, path)| (name_key(&name), path.into())).collect::<HashMap<_, _>>();
        let unknown = outline.names.iter().filter(|name| !links.names.contains_key(&name_key(name)));
        warnings.extend(unknown.map(|name| {
            format!("“{name}” is not an empire, a publicly known planet or a rule, so it stays plain text.")
        }));
    }
    for image in outline.images.into_iter().take(MAX_IMAGES_IN_A_POST) {
        match db.image_size(ctx.campaign.id, &image.key).await? {
            Some((size, was_animated)) => {
                warnings.extend(
                    was_animated.then(|| {
                        format!("The picture “{}” was an animation. Only its first frame is kept.", image.alt)
                    }),
                );
                links.sizes.insert(image.key, size);
            }
            None => warnings.push(format!("The picture “{}” is not one of this campaign’s.", image.alt)),
        }
    }
    let (mut blocks, mut embeds) = (Vec::new(), 0);
    for piece in article::render(&post.body, &links) {
        match piece {
            Piece::Prose(html) => blocks.push(Block::Prose(html)),
            Piece::Embed(_) if embeds == MAX_EMBEDS => {}
            Piece::Embed(embed) => {
                embeds += 1;
                match fetch(&ctx.request.site, &embed, &ctx.campaign, db, post).await {
                    Ok(block) => blocks.push(block),
                    Err(error) => warnings.push(error.downcast::<Refusal>()?.message),
                }
            }
        }
    }
    warnings.dedup();
    Ok(Rendered { blocks, warnings })
}
