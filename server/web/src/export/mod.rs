//! A campaign's blog as files: Markdown, or a site that reads from disk.

pub mod book;
pub mod epub;
mod markup;
pub mod static_site;

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
    sync::Arc,
};

use anyhow::Result;
use galaxy_app::news::post::Block;
use galaxy_engine::{
    game::{Game, Report},
    kit::news::Series,
};
use galaxy_model::{
    blog::{CommentState, PostKind},
    ids::UserId,
};
use galaxy_site::{
    blog::reports::report_in,
    markup::{article, embed::Embed, markdown::escape, slug},
    site::Site,
};
use galaxy_store::images::Viewer;
use galaxy_store::{Db, campaigns::Campaign, posts::Post};
use jiff::Timestamp;
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    context::permissions::{Allowed, can},
    http::{Reply, download, server::Server},
};

/// Contents by relative path.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Shape {
    /// A Markdown file for each post, with front matter
    Markdown,
    /// HTML pages that read from disk
    Site,
}

fn stamp(at: i64) -> String {
    Timestamp::from_second(at).unwrap_or_default().to_string()
}

fn table(headings: Vec<String>, rows: Vec<Vec<String>>) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    format!("{}{}|\n{}", line(&headings), "|---".repeat(headings.len()), rows.iter().map(line).collect::<String>())
}

fn report_as_markdown(report: &dyn Report) -> String {
    let (headings, rows) = report.table();
    let text: String =
        [report.summary()].iter().chain(&report.paragraphs()).map(|text| escape(text) + "\n\n").collect();
    text + &table(headings, rows)
}

fn embed_as_markdown(game: &Game, block: Block) -> String {
    match block {
        Block::Prose(_) => String::new(),
        Block::Map(board, turn) => {
            let row = |region: &galaxy_homebrew::board::Region| {
                vec![region.spot.name.to_string(), board.holder_name(region.spot.holder).to_owned()]
            };
            table(vec![turn, "Held by".to_owned()], board.regions.iter().map(row).collect())
        }
        Block::Battle { detail, .. } => {
            format!("> {}", escape(&game.rules.battle_headline(&detail).unwrap_or_default()))
        }
        Block::Fact(text) => format!("> Certified by the referee: {}", escape(&text)),
        Block::Report(report) => report_as_markdown(&*report),
        Block::Chart(chart) => {
            let headings = [chart.title.to_owned()]
                .into_iter()
                .chain(chart.weeks.iter().map(|week| format!("{} {week}", chart.period)));
            let row = |series: Series| {
                [series.name]
                    .into_iter()
                    .chain(series.values.iter().map(|value| value.map(|value| value.to_string()).unwrap_or_default()))
                    .collect()
            };
            table(headings.collect(), chart.series.into_iter().map(row).collect())
        }
    }
}

/// With its embeds written out, and its pictures beside it.
async fn body_of(site: &Site, db: &mut Db, campaign: &Campaign, post: &Post) -> Result<String> {
    let embeds = article::outline(&post.body).embeds;
    let mut lines = Vec::new();
    for line in post.body.lines() {
        lines.push(
            match Embed::parse(line).filter(|embed| {
                embeds.contains(embed) && (campaign.game.has_phases() || !matches!(embed, Embed::OfTheGame(_)))
            }) {
                Some(embed) => match crate::blog::embeds::fetch(site, &embed, campaign, db, post).await {
                    Err(error) if error.is::<galaxy_engine::kit::refusal::Refusal>() => String::new(),
                    block => embed_as_markdown(&campaign.game, block?),
                },
                None => line.replace(&format!("(/c/{}/images/", campaign.slug), "(../images/"),
            },
        );
    }
    Ok(lines.join("\n"))
}

/// JSON's strings and lists are YAML's too.
fn front_matter(post: &Post) -> String {
    let fields = [
        ("title", json!(post.title)),
        ("date", json!(stamp(post.at))),
        ("author", json!(post.shown_author())),
        ("kind", json!(post.kind.key())),
        ("slug", json!(post.slug)),
        ("tags", json!(post.tags)),
        ("description", json!(Some(&post.standfirst).filter(|text| !text.is_empty()))),
        ("pinned", json!(post.is_pinned.then_some(true))),
        ("draft", json!((!post.is_published()).then_some(true))),
    ];
    let lines: String =
        fields.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| format!("{key}: {value}\n")).collect();
    format!("---\n{lines}---\n\n")
}

/// Published posts, imported drafts and `viewer`'s own drafts. Nobody else's draft leaves this way.
async fn as_markdown(site: &Site, campaign: &Campaign, viewer: Option<UserId>) -> Result<Files> {
    let mut db = site.store.connect().await?;
    let mut files = Files::new();
    for post in db.exportable_posts(campaign.id, viewer).await? {
        let day = campaign.calendar.zone.to_datetime(Timestamp::from_second(post.at)?).date();
        let name = match (post.week, post.slug.as_ref().filter(|_| post.is_published())) {
            (Some(week), _) => format!("reports/week-{week}"),
            (_, Some(slug)) if post.kind == PostKind::Page => format!("pages/{slug}"),
            (_, Some(slug)) => format!("posts/{day}-{slug}"),
            (_, None) => format!("drafts/{}-{}", slug::of_post(&post.title), &post.key[..8]),
        };
        let body = match post.week {
            Some(_) => report_as_markdown(&*report_in(db.catalog(), &post)?),
            None => body_of(site, &mut db, campaign, &post).await?,
        };
        files.insert(format!("{name}.md"), format!("{}{}\n", front_matter(&post), body.trim_end()).into_bytes());
        for image in article::outline(&post.body).images {
            let bytes =
                db.image_for(campaign.id, &image.key, false, Viewer { user: viewer, ..Viewer::default() }).await?;
            files.extend(bytes.map(|bytes| (format!("images/{}", image.key), bytes)));
        }
        let comments = db.comments(post.id).await?.into_iter().filter(|comment| comment.state == CommentState::Shown);
        let comments: Vec<String> = comments
            .map(|comment| format!("## {}, {}\n\n{}\n", escape(&comment.name), stamp(comment.at), comment.text))
            .collect();
        if !comments.is_empty() {
            files.insert(format!("comments/{name}.md"), comments.join("\n").into_bytes());
        }
    }
    Ok(files)
}

pub async fn files(site: &Arc<Server>, campaign: &Campaign, shape: Shape, viewer: Option<UserId>) -> Result<Files> {
    match shape {
        Shape::Markdown => as_markdown(site, campaign, viewer).await,
        Shape::Site => static_site::build(site, campaign).await,
    }
}

pub fn zipped(files: Files, folder: &str) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(format!("{folder}/{name}"), SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub async fn download_zip(Allowed { ctx, user, .. }: Allowed<can::Host>) -> Reply {
    let host = user.id;
    let (shape, suffix) =
        if ctx.request.query("as") == Some("site") { (Shape::Site, "site") } else { (Shape::Markdown, "markdown") };
    let name = format!("{}-{suffix}", ctx.campaign.slug);
    let (files, folder) = (files(&ctx.request.site, &ctx.campaign, shape, Some(host)).await?, name.clone());
    let zip = tokio::task::spawn_blocking(move || zipped(files, &folder)).await.map_err(anyhow::Error::from)??;
    Ok(download(&format!("{name}.zip"), "application/zip", zip))
}
