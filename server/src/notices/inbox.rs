use galaxy_app::notices::inbox::inbox;

use crate::web::{Reply, Visit};

const ITEMS_PER_PAGE: i64 = 50;

pub async fn show(visit: Visit) -> Reply {
    let user = visit.user()?.id;
    let mut db = visit.db().await?;
    let pages = visit.pages(ITEMS_PER_PAGE);
    let (items, paging) = pages.cut(db.inbox(user, pages.window()).await?);
    if let Some(newest) = items.iter().find(|item| !item.is_read) {
        db.mark_read(user, newest.id).await?;
    }
    Ok(visit.page(|| inbox(items, paging, visit.now)))
}
