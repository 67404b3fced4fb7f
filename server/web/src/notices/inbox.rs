use galaxy_app::notices::inbox::inbox;

use crate::http::{Reply, RequestContext};

const ITEMS_PER_PAGE: i64 = 50;

pub async fn show(request: RequestContext) -> Reply {
    let user = request.user()?.id;
    let mut db = request.db().await?;
    let pages = request.pages(ITEMS_PER_PAGE);
    let (items, paging) = pages.cut(db.inbox(user, pages.window()).await?);
    if let Some(newest) = items.iter().find(|item| !item.is_read) {
        db.mark_read(user, newest.id).await?;
    }
    Ok(request.page(|| inbox(items, paging, request.now)))
}
