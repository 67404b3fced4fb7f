//! Gathers the book: published posts and public lore, and secrets only from a record that is open to its reader.

use galaxy_app::news::book::{self, Book, Chapter};
use galaxy_model::blog::PostKind;
use galaxy_site::{blocking::aside, blog::reports::report_in, play::record::secret_history};
use galaxy_store::{Window, people::empire_names, posts::Shelf};

use crate::{
    blog::{embeds, victory::victory},
    campaigns::roster::profile,
    context::CampaignContext,
    http::{Reply, WebError},
    play::record::{REPLAYS, may_read},
};

/// With the referee's own headline, if it has one.
fn titled(report: &dyn galaxy_engine::game::Report) -> String {
    let (period, headline) = (report.period(), report.headline());
    if headline.contains(&period) { headline } else { format!("{period}: {headline}") }
}

pub(super) async fn gather(ctx: &CampaignContext) -> Result<Book, WebError> {
    let (id, names) = (ctx.campaign.id, empire_names(&ctx.entrants));
    let is_open = may_read(ctx, &mut ctx.request.db().await?).await?;
    let mut secrets = Default::default();
    if is_open {
        let (site, campaign, runtime) =
            (ctx.request.site.clone(), ctx.campaign.clone(), tokio::runtime::Handle::current());
        secrets = aside(&REPLAYS, move || runtime.block_on(secret_history(&site, &campaign))).await??;
    }
    let mut secrets_until = |report: i64| {
        let later = secrets.split_off(&(report.saturating_add(1), 0));
        let due = std::mem::replace(&mut secrets, later).into_iter();
        due.filter_map(|((_, seat), happenings)| Some((names.get(seat)?.clone(), happenings))).collect()
    };
    let mut db = ctx.request.db().await?;
    let (mut chapters, mut stories) = (Vec::new(), Vec::new());
    for post in db.shelf(id, &Shelf::default(), Window::first(i64::MAX)).await?.into_iter().rev() {
        if let Some(number) = post.week {
            let report = report_in(db.catalog(), &post)?;
            let paragraphs = [report.summary()].into_iter().chain(report.paragraphs()).collect();
            let (stories, secrets) = (std::mem::take(&mut stories), secrets_until(number));
            chapters.push(Chapter {
                title: if ctx.campaign.game.has_phases() { titled(&*report) } else { report.period() },
                stories,
                report: Some((number, paragraphs)),
                secrets,
            });
        } else if [PostKind::Story, PostKind::Dispatch, PostKind::Announcement].contains(&post.kind) {
            stories.push((ctx.headline(&post), embeds::render(ctx, &mut db, &post, "").await?.blocks));
        }
    }
    let title = if chapters.is_empty() { "The story" } else { "After the last report" };
    let last = Chapter { title: title.to_owned(), stories, report: None, secrets: secrets_until(i64::MAX - 1) };
    chapters.extend((!last.stories.is_empty() || !last.secrets.is_empty()).then_some(last));
    let sides = ctx.empires().enumerate().map(|(seat, entrant)| profile(ctx, seat, entrant, &[])).collect();
    Ok(Book { sides, chapters, victory: victory(ctx, &mut db).await? })
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let book = gather(&ctx).await?;
    Ok(ctx.page(|| book::page(book)))
}
