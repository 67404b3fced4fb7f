//! What search engines are told. A private campaign has no sitemap, even for its members.

use axum::response::IntoResponse;
use galaxy_engine::kit::Moment;
use galaxy_model::routes::{Link, to};
use jiff::Timestamp;
use quick_xml::escape::escape;

use super::feed::xml;
use crate::{
    context::CampaignContext,
    http::{Reply, RequestContext, WebError},
};

/// The sitemap protocol's limit for one file.
const MOST_ADDRESSES: usize = 50_000;

fn document(root: &str, item: &str, addresses: impl Iterator<Item = (String, Option<Moment>)>) -> Reply {
    let entry = |(address, changed): (String, Option<Moment>)| {
        let changed =
            changed.and_then(|at| Timestamp::from_second(at).ok()).map(|at| format!("<lastmod>{at}</lastmod>"));
        format!("<{item}><loc>{}</loc>{}</{item}>\n", escape(address), changed.unwrap_or_default())
    };
    let entries: String = addresses.take(MOST_ADDRESSES).map(entry).collect();
    let text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{entries}</{root}>\n"
    );
    Ok(xml("application/xml; charset=utf-8", &text))
}

pub async fn robots(request: RequestContext) -> Reply {
    Ok(format!("User-agent: *\nDisallow: /c/*/search\nDisallow: /sign-in\nSitemap: {}/sitemap.xml\n", request.origin)
        .into_response())
}

pub async fn of_site(request: RequestContext) -> Reply {
    let campaigns = request.db().await?.campaigns_for(None).await?;
    document(
        "sitemapindex",
        "sitemap",
        campaigns.iter().map(|campaign| (format!("{}{}", request.origin, to::SITEMAP.of(&campaign.slug)), None)),
    )
}

pub async fn of_campaign(ctx: CampaignContext) -> Reply {
    if !ctx.campaign.is_public {
        return Err(WebError::NotFound);
    }
    let sections = [to::FRONT, to::ARCHIVE, to::REPORTS, to::PLAYERS, to::RULES, to::QUESTIONS].map(Link::from);
    let empires = (1..=ctx.empires().count()).map(|number| to::EMPIRE.with(number));
    let posts = ctx
        .request
        .db()
        .await?
        .stubs(ctx.campaign.id)
        .await?
        .into_iter()
        .map(|stub| (stub.path(), Some(stub.updated_at)));
    let paths = sections.into_iter().chain(empires).map(|path| (path, None)).chain(posts);
    document("urlset", "url", paths.map(|(path, changed)| (ctx.url(&path), changed)))
}
