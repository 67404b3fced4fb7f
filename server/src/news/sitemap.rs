//! What search engines are told. A private campaign has no sitemap, even for its members.

use axum::response::IntoResponse;
use galaxy_engine::kit::Moment;
use jiff::Timestamp;
use quick_xml::escape::escape;

use super::feed::xml;
use crate::{
    campaigns::InCampaign,
    web::{Reply, Visit, WebError},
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

pub async fn robots(visit: Visit) -> Reply {
    Ok(format!("User-agent: *\nDisallow: /c/*/search\nDisallow: /sign-in\nSitemap: {}/sitemap.xml\n", visit.origin)
        .into_response())
}

pub async fn of_site(visit: Visit) -> Reply {
    let campaigns = visit.db().await?.campaigns_for(None).await?;
    document(
        "sitemapindex",
        "sitemap",
        campaigns.iter().map(|campaign| (format!("{}/c/{}/sitemap.xml", visit.origin, campaign.slug), None)),
    )
}

pub async fn of_campaign(at: InCampaign) -> Reply {
    if !at.campaign.is_public {
        return Err(WebError::NotFound);
    }
    let sections = ["", "/archive", "/reports", "/players", "/rules", "/questions"].map(str::to_owned);
    let empires = (1..=at.empires().count()).map(|number| format!("/empires/{number}"));
    let posts =
        at.visit.db().await?.stubs(at.campaign.id).await?.into_iter().map(|stub| (stub.path(), Some(stub.updated_at)));
    let paths = sections.into_iter().chain(empires).map(|path| (path, None)).chain(posts);
    document("urlset", "url", paths.map(|(path, changed)| (at.url(&path), changed)))
}
