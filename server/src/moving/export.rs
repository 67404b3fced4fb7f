//! A campaign's blog as files: Markdown, or a site that reads from disk.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
    sync::Arc,
};

use anyhow::Result;
use galaxy_app::news::{PostKind, comments::CommentState};
use galaxy_engine::registry::AnyReport;
use jiff::Timestamp;
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::static_site;
use crate::{
    campaigns::InCampaign,
    news::{article, markdown::escape, reports::report_in, slug},
    site::Site,
    store::{campaigns::Campaign, posts::Post},
    web::{Reply, download},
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

fn report_as_markdown(report: &AnyReport) -> String {
    let (headings, rows) = report.table();
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rows: String = rows.iter().map(|row| line(row.iter().map(|cell| escape(cell)).collect())).collect();
    let heading = line(headings.iter().map(|heading| (*heading).to_owned()).collect());
    format!("{}\n\n{heading}{}|\n{rows}", escape(&report.summary()), "|---".repeat(headings.len()))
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
async fn as_markdown(site: &Site, campaign: &Campaign, viewer: Option<i64>) -> Result<Files> {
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
            Some(_) => report_as_markdown(&report_in(&post)?),
            None => post.body.replace(&format!("(/c/{}/images/", campaign.slug), "(../images/"),
        };
        files.insert(format!("{name}.md"), format!("{}{}\n", front_matter(&post), body.trim_end()).into_bytes());
        for image in article::outline(&post.body).images {
            let bytes = db.image_for(campaign.id, &image.key, false, viewer, false).await?;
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

pub async fn files(site: &Arc<Site>, campaign: &Campaign, shape: Shape, viewer: Option<i64>) -> Result<Files> {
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

pub async fn download_zip(at: InCampaign) -> Reply {
    let host = at.host()?.id;
    let (shape, suffix) =
        if at.visit.query("as") == Some("site") { (Shape::Site, "site") } else { (Shape::Markdown, "markdown") };
    let name = format!("{}-{suffix}", at.campaign.slug);
    let (files, folder) = (files(&at.visit.site, &at.campaign, shape, Some(host)).await?, name.clone());
    let zip = tokio::task::spawn_blocking(move || zipped(files, &folder)).await.map_err(anyhow::Error::from)??;
    Ok(download(&format!("{name}.zip"), "application/zip", zip))
}
