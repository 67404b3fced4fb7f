//! The blog.

pub mod feed;
pub mod markdown;
pub mod newsroom;
pub mod reading;
pub mod slug;

use anyhow::Result;
use galaxy_app::news::{Headline, PostKind};
use galaxy_engine::{kit::Moment, registry::AnyReport};

use crate::{
    accounts::tokens,
    store::{Db, posts::Post},
    web::encoded,
};

/// Part of the transaction that ends the day, so a report appears exactly once.
pub async fn publish_report(db: &mut Db, campaign: i64, report: &AnyReport, at: Moment) -> Result<()> {
    let post = Post {
        key: tokens::random(),
        slug: None,
        kind: PostKind::Report,
        title: format!("Status report: week {}", report.week()),
        summary: report.summary(),
        body: serde_json::to_string(report)?,
        author: None,
        week: Some(report.week().into()),
        is_published: true,
        at,
    };
    db.save_post(campaign, &post).await
}

/// Stores a written post. It gets its address and its date when first published, and keeps them.
pub async fn save(db: &mut Db, campaign: i64, mut post: Post, now: Moment) -> Result<Post> {
    post.summary = markdown::summary(&post.body);
    if post.slug.is_none() {
        post.at = now;
        if post.is_published {
            post.slug = Some(free_slug(db, campaign, &post.title).await?);
        }
    }
    db.save_post(campaign, &post).await?;
    Ok(post)
}

async fn free_slug(db: &mut Db, campaign: i64, title: &str) -> Result<String> {
    let stem = Some(slug::any_script(title)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "post".to_owned());
    let mut slug = stem.clone();
    let mut numeral = 1;
    while db.post_by_slug(campaign, &slug).await?.is_some() {
        numeral += 1;
        slug = format!("{stem}-{numeral}");
    }
    Ok(slug)
}

impl Post {
    /// Its public address within its campaign.
    fn path(&self) -> String {
        match self.week {
            Some(week) => format!("/reports/{week}"),
            None => format!("/posts/{}", encoded(self.slug.as_deref().unwrap_or_default())),
        }
    }

    fn headline(&self, href: String) -> Headline {
        let author = self.author.as_ref().map(|(_, name)| name.clone());
        Headline {
            href,
            kind: self.kind,
            title: self.title.clone(),
            summary: self.summary.clone(),
            author,
            at: self.at,
        }
    }
}
