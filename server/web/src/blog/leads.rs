//! Leads from the public wire and the reports, and the drafts that they start.

use anyhow::Result;
use galaxy_app::news::newsroom::{self as pages, OfferedLead};
use galaxy_engine::kit::{
    news::{Lead, Place, mentions},
    notice::Topic,
};
use galaxy_model::{
    blog::{Occasion, PostKind},
    forms::field,
    ids::UserId,
};
use galaxy_site::{
    blog::{publishing, reports::report_in, revisions::record},
    markup::{article, markdown},
};
use galaxy_store::{Db, Window, posts::Post, tokens};

use super::newsroom::editor_path;
use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

const WIRE_SEARCHED: i64 = 40;
const HEADLINE_CHARS: usize = 110;

/// The last known planet that a text names.
fn place_in<'a>(text: &str, atlas: &'a [Place]) -> Option<&'a str> {
    let names = atlas.iter().map(|place| place.name.as_str());
    let named = names.filter_map(|name| Some((mentions(text, name).last()? + name.len(), name)));
    named.max_by_key(|&(end, name)| (end, name.len())).map(|(_, name)| name)
}

/// So that taking a lead twice opens one draft.
fn draft_key(user: UserId, ctx: &CampaignContext, source: &str) -> String {
    ctx.campaign.seed.key_of("lead", &format!("{user} {source}"))
}

/// Newest first, each with the embeds that go with it.
async fn gather(ctx: &CampaignContext, db: &mut Db, user: UserId) -> Result<Vec<(OfferedLead, Vec<String>)>> {
    let id = ctx.campaign.id;
    let mut found = Vec::new();
    let offer = |source, moment, lead: Lead| OfferedLead {
        key: tokens::key_of("lead", &format!("{moment} {}", lead.facts)),
        source,
        at: moment,
        lead,
        is_taken: false,
    };
    for each in db.public_news(id, Window::first(WIRE_SEARCHED)).await? {
        let battle = each.notice.detail.as_deref().and_then(|detail| ctx.campaign.game.rules.battle_headline(detail));
        let facts = battle.unwrap_or(each.notice.text);
        let source = match (&each.battle_key, each.notice.topic) {
            (Some(_), _) => "Shared battle",
            (None, Topic::War) => "War",
            (None, _) if ctx.empires().any(|empire| facts.contains(empire.name())) => "Wire",
            _ => continue,
        };
        let lead =
            Lead { headline: article::shortened(facts.trim_end_matches('.'), HEADLINE_CHARS), dateline: None, facts };
        found.push((
            offer(source, each.at, lead),
            each.battle_key.iter().map(|key| format!("{{{{battle {key}}}}}")).collect(),
        ));
    }
    let posts = db.reports(id, Window::first(2)).await?;
    let reports =
        posts.iter().map(|post| report_in(&ctx.request.site.store.catalog, post)).collect::<Result<Vec<_>>>()?;
    if let (Some(post), Some(latest)) = (posts.first(), reports.first()) {
        let embeds = vec![format!("{{{{report {}}}}}", latest.week())];
        found.extend(
            latest
                .leads(reports.get(1).map(|previous| &**previous))
                .into_iter()
                .map(|lead| (offer("Report", post.at, lead), embeds.clone())),
        );
    }
    found.sort_by_key(|(offered, _)| std::cmp::Reverse(offered.at));
    for (offered, _) in &mut found {
        offered.is_taken = db.post_by_key(id, &draft_key(user, ctx, &offered.key)).await?.is_some();
    }
    Ok(found)
}

pub async fn list(Allowed { ctx, ref user, .. }: Allowed<can::Write>) -> Reply {
    let mut db = ctx.request.db().await?;
    let leads = gather(&ctx, &mut db, user.id).await?.into_iter().map(|(offered, _)| offered).collect();
    let new_tips = db.count_new_tips(ctx.campaign.id, user.id).await?;
    Ok(ctx.page(|| pages::leads(leads, new_tips)))
}

pub async fn take(Allowed { ctx, ref user, .. }: Allowed<can::Write>) -> Reply {
    let mut db = ctx.request.site.store.begin().await?;
    let found = gather(&ctx, &mut db, user.id)
        .await?
        .into_iter()
        .find(|(offered, _)| offered.key == ctx.request.field(field::LEAD));
    let (offered, embeds) = found.ok_or(WebError::NotFound)?;
    let clues = offered.lead.facts.clone();
    start_draft(&ctx, db, &offered.key, offered.lead, &clues, embeds).await
}

/// Commits `db`. A lead with no dateline takes one from a planet that `clues` names, or from the newsroom's own home.
pub(super) async fn start_draft(
    ctx: &CampaignContext,
    mut db: Db,
    source: &str,
    lead: Lead,
    clues: &str,
    paragraphs: Vec<String>,
) -> Reply {
    let user = ctx.require(can::Write)?;
    let id = db.lock_campaign(ctx.campaign.id).await?.id;
    let mut post = Post::new(draft_key(user.id, ctx, source), PostKind::Story, ctx.request.now);
    if db.post_by_key(id, &post.key).await?.is_none() {
        let atlas = ctx.atlas(&mut db).await?;
        let home = ctx.campaign.station.as_ref().map(|station| station.home.name.as_str());
        let dateline = lead.dateline.as_deref().or(place_in(clues, &atlas)).or(home).unwrap_or("News desk");
        let opening = format!("**{}** — {}", markdown::escape(&dateline.to_uppercase()), markdown::escape(&lead.facts));
        post.body = [opening].into_iter().chain(paragraphs).collect::<Vec<_>>().join("\n\n");
        post.title = lead.headline;
        post.author = Some((user.id, user.name.clone()));
        publishing::store(&mut db, id, &mut post).await?;
        record(&mut db, &post, post.author.clone(), Occasion::Saved, ctx.request.now).await?;
    }
    db.commit().await?;
    Ok(ctx.redirect(editor_path(&post)))
}
