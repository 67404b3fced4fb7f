//! Searching a campaign's posts, and with them its empires, answers and rules.

use anyhow::Result;
use galaxy_app::news::search::{self, Hit, Results};
use galaxy_engine::catalog::Catalog;
use galaxy_model::{
    limits::MAX_SEARCH_CHARS,
    routes::{CampaignLink, to},
};
use galaxy_site::{
    blog::{publishing::report_text, reports::report_in},
    markup::{article, words::Query},
};
use galaxy_store::{Db, posts::Post};

use super::reading::POSTS_PER_PAGE;
use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
    rules::library,
};

const OTHERS_OF_A_KIND: usize = 4;

fn text_of(catalog: &Catalog, post: &Post) -> Result<String> {
    Ok(match post.week {
        Some(_) => report_text(&*report_in(catalog, post)?),
        None => format!("{} {}", post.standfirst, article::outline(&post.body).text),
    })
}

async fn others(ctx: &CampaignContext, db: &mut Db, query: &Query) -> Result<Vec<Hit>, WebError> {
    let hit = |label, path: CampaignLink, title: &str, text: &str| {
        let is_hit = query.matches(&format!("{title}\n{text}"));
        is_hit.then(|| Hit {
            label,
            href: ctx.href(&path),
            title: query.snippet(title),
            text: query.snippet(text),
            at: None,
        })
    };
    let empires = ctx.empires().zip(1..).filter_map(|(empire, number)| {
        let facts =
            crate::campaigns::roster::facts(ctx, empire).into_iter().map(|(label, name)| format!("{label}: {name}. "));
        hit(
            "Empire",
            to::EMPIRE.with(number),
            empire.name(),
            &(facts.collect::<String>() + &article::outline(&empire.lore).text),
        )
    });
    let questions = db.questions(ctx.campaign.id).await?;
    let answers = questions.iter().filter(|question| question.is_public_answer()).filter_map(|question| {
        hit(
            "Answer",
            to::QUESTION.with(&question.key),
            &question.text,
            &article::outline(&question.answer.as_ref()?.text).text,
        )
    });
    let rules = library::search(&*ctx.book(db).await?, query, &ctx.href(to::RULES)).into_iter();
    Ok(empires
        .take(OTHERS_OF_A_KIND)
        .chain(answers.take(OTHERS_OF_A_KIND))
        .chain(rules.take(OTHERS_OF_A_KIND))
        .collect())
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let typed = ctx.request.query("q").unwrap_or_default().trim().replace(char::is_control, " ");
    let is_too_long = typed.chars().count() > MAX_SEARCH_CHARS;
    let query = Query::parse(if is_too_long { "" } else { &typed });
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(POSTS_PER_PAGE);
    let (posts, paging) = pages.cut(db.search_posts(ctx.campaign.id, &query.0, pages.window()).await?);
    let hit = |post: &Post| {
        Ok(Hit {
            label: post.kind.label(),
            href: ctx.href(post.path()),
            title: query.snippet(&post.title),
            text: query.snippet(text_of(db.catalog(), post)?.trim()),
            at: Some(post.at),
        })
    };
    let results = Results {
        posts: posts.iter().map(hit).collect::<Result<_>>()?,
        others: if paging.page == 1 { others(&ctx, &mut db, &query).await? } else { Vec::new() },
        fault: is_too_long.then(|| format!("A search can have at most {MAX_SEARCH_CHARS} characters.")),
        typed,
        paging,
    };
    Ok(ctx.form_page(!is_too_long, || search::search(results)))
}
