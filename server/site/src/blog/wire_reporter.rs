//! A practice game has no reporter, so this writes up each week. It reads only the reports and the public wire.

use anyhow::Result;
use galaxy_engine::kit::{Moment, news::Lead, notice::Topic, prose::count};
use galaxy_model::blog::PostKind;
use galaxy_store::{Db, Window, campaigns::Campaign, posts::Post, tokens};

use super::{publishing::send_out_unattended, reports::report_in};
use crate::markup::markdown::escape;

const WIRE_SEARCHED: i64 = 400;
const MOST_FROM_THE_FRONTS: usize = 6;

/// `war` is the week's public fighting, oldest first.
fn story(lead: &Lead, others: &[Lead], war: &[&str]) -> String {
    let dateline = lead.dateline.as_ref().map(|place| format!("**{}** — ", escape(place))).unwrap_or_default();
    let mut paragraphs = vec![format!("{dateline}{}", escape(&lead.facts))];
    let latest = &war[war.len().saturating_sub(MOST_FROM_THE_FRONTS)..];
    match war.len() {
        0 => paragraphs.push("No fighting has been reported this week.".to_owned()),
        items => {
            let dispatches: Vec<String> = latest.iter().map(|text| format!("- {}", escape(text))).collect();
            let opening = format!("The wire carried {} of war this week. The latest:", count(items, "report"));
            paragraphs.extend(["## From the fronts".to_owned(), opening, dispatches.join("\n")]);
        }
    }
    paragraphs.extend((!others.is_empty()).then(|| "## Elsewhere".to_owned()));
    paragraphs.extend(others.iter().map(|other| escape(&other.facts)));
    paragraphs.join("\n\n")
}

/// Follows the latest report with a story.
pub(super) async fn write_up(db: &mut Db, campaign: &Campaign, at: Moment) -> Result<()> {
    let posts = db.reports(campaign.id, Window::first(2)).await?;
    let reports = posts.iter().map(|post| report_in(db.catalog(), post)).collect::<Result<Vec<_>>>()?;
    let Some((report, earlier)) = reports.split_first() else { return Ok(()) };
    let previous = earlier.first().map(|previous| &**previous);
    let leads = report.leads(previous);
    let level = Lead { headline: "Nobody leads".to_owned(), dateline: None, facts: report.summary() };
    let (lead, others) = match leads.split_first() {
        Some((first, others)) if first.facts == level.facts => (first, others),
        _ => (&level, &leads[..]),
    };
    let wire = db.public_notices(campaign.id, Window::first(WIRE_SEARCHED)).await?;
    let this_week = wire.iter().rev().filter(|each| previous.is_none_or(|previous| each.day > previous.date()));
    let war: Vec<&str> =
        this_week.filter(|it| it.notice.topic == Topic::War).map(|it| it.notice.text.as_str()).collect();
    let post = Post {
        title: format!("Week {}: {}", report.week(), lead.headline),
        summary: report.summary(),
        body: story(lead, others, &war),
        byline: Some("The wire reporter (bot)".to_owned()),
        ..Post::new(tokens::random(), PostKind::Story, at)
    };
    send_out_unattended(db, campaign, post, at).await.map(drop)
}
