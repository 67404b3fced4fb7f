//! Storing an import. It goes in short transactions, unseen, and one last statement shows all of it.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Context, Result, ensure};
use galaxy_engine::kit::Moment;
use galaxy_model::{
    blog::Occasion,
    ids::{CampaignId, PostId},
    import::ImportSummary,
    limits::MIB,
};
use galaxy_store::{Store, comments::Comment, posts::Post, shifts::Shifts, tokens};

use super::plan::{NewPost, Plan, Progress};
use crate::blog::{publishing, revisions::imported};

/// Posts that are prepared together, outside any transaction.
const POSTS_AT_ONCE: usize = 200;
/// A batch that is given up has the time 0.
const GIVEN_UP: Moment = 1;
const OVERTAKEN: &str = "another import into this campaign began meanwhile, so nothing was imported";

pub async fn save_file(store: &Store, campaign: CampaignId, key: &str, file: &[u8], now: Moment) -> Result<()> {
    let mut shifts = Shifts::new(store);
    for (part, number) in file.chunks(MIB).zip(0..) {
        shifts.db().await?.save_upload_part(campaign, key, number, now, part.to_vec()).await?;
    }
    shifts.finish().await
}

pub async fn read_file(store: &Store, campaign: CampaignId, key: &str) -> Result<Vec<u8>> {
    let (mut db, mut file, mut number) = (store.connect().await?, Vec::new(), 0);
    while let Some(part) = db.upload_part(campaign, key, number).await? {
        file.extend(part);
        number += 1;
    }
    ensure!(number > 0, "the upload is gone; send it again");
    Ok(file)
}

/// Removes the file of an upload that is done with, and any from before a time that nothing waits for.
pub async fn clear_files(store: &Store, key: &str, before: Moment) -> Result<()> {
    let mut shifts = Shifts::new(store);
    while shifts.db().await?.delete_some_upload_parts(key, before).await? {}
    shifts.finish().await
}

/// Removes what was stored by imports that were given up, or began before a time and never finished.
pub async fn clear_away(store: &Store, before: Moment) -> Result<()> {
    loop {
        let Some((batch, campaign)) = store.connect().await?.dead_batch(before).await? else { return Ok(()) };
        let mut shifts = Shifts::new(store);
        while shifts.db().await?.delete_some_of_batch(campaign, &batch).await? {}
        shifts.finish().await?;
    }
}

struct Storing<'a> {
    store: &'a Store,
    campaign: CampaignId,
    batch: String,
    now: Moment,
    progress: &'a Progress,
    /// By key.
    ids: HashMap<String, PostId>,
}

impl Storing<'_> {
    async fn add_posts(&mut self, posts: Vec<NewPost>) -> Result<()> {
        let (mut posts, mut shifts) = (posts.into_iter().peekable(), Shifts::new(self.store));
        while posts.peek().is_some() {
            let some: Vec<NewPost> = posts.by_ref().take(POSTS_AT_ONCE).collect();
            // No transaction is held while the words are worked out.
            shifts.pause().await?;
            let derive = |mut new: NewPost| Ok((publishing::derive(&mut new.post), new));
            let derived = tokio::task::spawn_blocking(move || some.into_iter().map(derive).collect::<Result<Vec<_>>>());
            for (derived, NewPost { mut post, old_addresses }) in derived.await?? {
                self.progress.step();
                let db = shifts.db().await?;
                ensure!(db.touch_batch(&self.batch, self.now).await?, OVERTAKEN);
                ensure!(
                    !db.is_slug_taken(self.campaign, post.slug.as_deref().unwrap_or_default()).await?,
                    "“{}” was added by someone else during the import; nothing was imported, so start it again",
                    post.title
                );
                post.batch.clone_from(&self.batch);
                publishing::store_derived(db, self.campaign, &mut post, &derived).await?;
                for address in &old_addresses {
                    db.add_old_address(post.id, address).await?;
                }
                db.save_revision(post.id, &imported(&post, 1, post.at)).await?;
                self.ids.insert(post.key, post.id);
            }
        }
        shifts.finish().await
    }

    async fn add_comments(&self, comments: &[(String, Comment)]) -> Result<()> {
        let mut shifts = Shifts::new(self.store);
        for (post, comment) in comments {
            self.progress.step();
            let db = shifts.db().await?;
            ensure!(db.touch_batch(&self.batch, self.now).await?, OVERTAKEN);
            db.add_comment(*self.ids.get(post).context("a comment's post is gone")?, comment, &self.batch).await?;
        }
        shifts.finish().await
    }

    /// Each is whole by itself, and one that is cut off is made by the next import.
    async fn mend(&self, posts: Vec<Post>, comments: &[(String, Comment)]) -> Result<()> {
        let mut shifts = Shifts::new(self.store);
        for Post { key, title, standfirst, body, takes_comments, version, .. } in posts {
            let db = shifts.db().await?;
            db.lock_campaign(self.campaign).await?;
            let Some(old) = db.post_by_key(self.campaign, &key).await? else { continue };
            let latest = db.latest_revision(old.id).await?;
            // Someone may have edited it since the plan was made.
            if latest.as_ref().is_some_and(|latest| latest.user.is_some() && latest.occasion != Occasion::Pending) {
                continue;
            }
            let takes_comments = if old.version == version { takes_comments } else { old.takes_comments };
            let mut post = Post { title, standfirst, body, takes_comments, ..old };
            publishing::store(db, self.campaign, &mut post).await?;
            db.save_revision(post.id, &imported(&post, latest.map_or(0, |latest| latest.number) + 1, self.now)).await?;
        }
        for (post, comment) in comments {
            if let Some(&post) = self.ids.get(post) {
                shifts.db().await?.mend_comment(post, &comment.key, &comment.text).await?;
            }
        }
        shifts.finish().await
    }
}

pub async fn carry_out(
    store: &Store,
    campaign: CampaignId,
    plan: Plan,
    now: Moment,
    progress: &Arc<Progress>,
) -> Result<ImportSummary> {
    store.connect().await?.give_up_batches(campaign).await?;
    clear_away(store, GIVEN_UP).await?;
    let batch = tokens::random();
    store.connect().await?.open_batch(campaign, &batch, now).await?;
    let ids = store.connect().await?.residents(campaign).await?.into_iter().map(|post| (post.key, post.id)).collect();
    let mut storing = Storing { store, campaign, batch, now, progress, ids };
    let added = async {
        ensure!(plan.posts.iter().all(|new| !storing.ids.contains_key(&new.post.key)), OVERTAKEN);
        storing.add_posts(plan.posts).await?;
        storing.add_comments(&plan.comments).await?;
        ensure!(store.connect().await?.close_batch(&storing.batch).await?, OVERTAKEN);
        Ok(())
    };
    if let Err(error) = added.await {
        store.connect().await?.give_up_batch(&storing.batch).await?;
        return clear_away(store, GIVEN_UP).await.and(Err(error));
    }
    storing.mend(plan.mended_posts, &plan.mended_comments).await?;
    Ok(plan.summary)
}
