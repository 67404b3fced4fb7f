//! An empire's public page.

use galaxy_app::news::empire::{EmpirePage, empire};
use galaxy_engine::{game::Report, kit::seat::Seat};
use galaxy_site::{
    blog::reports::reports_until,
    markup::{article::name_key, words},
};
use galaxy_store::{Window, people::empire_names, posts::Shelf};

use super::{embeds::planet_anchor, reading::POSTS_PER_PAGE};
use crate::{
    campaigns::roster,
    context::CampaignContext,
    http::{Reply, WebError},
};

const DISPATCHES_SHOWN: i64 = 5;

pub async fn show(ctx: CampaignContext) -> Reply {
    let index = ctx
        .request
        .param("number")
        .parse::<u8>()
        .ok()
        .and_then(|number| number.checked_sub(1))
        .ok_or(WebError::NotFound)?;
    let seat = Seat(index);
    let entrant = ctx.empires().nth(seat.index()).ok_or(WebError::NotFound)?;
    let id = ctx.campaign.id;
    let mut db = ctx.request.db().await?;
    let declarations = db.declarations(id).await?;
    let names = empire_names(&ctx.entrants);
    let reports = reports_until(&mut db, ctx.campaign.id, i64::MAX).await?;

    // A story is about an empire if it names it or its homeworld.
    let subjects = [name_key(entrant.name())]
        .into_iter()
        .chain(ctx.campaign.game.forms.home.and_then(|home| entrant.entry.get(home)).cloned());
    let phrases: Vec<_> = subjects.map(|name| words::exact_phrase(&name)).filter(|phrase| !phrase.is_empty()).collect();
    let groups = if phrases.is_empty() { Vec::new() } else { vec![phrases] };
    let pages = ctx.request.pages(POSTS_PER_PAGE);
    let (stories, paging) = pages.cut(db.posts_about(id, &groups, entrant.id, pages.window()).await?);

    let dispatches =
        db.shelf(id, &Shelf { entrant: Some(entrant.id), ..Shelf::default() }, Window::first(DISPATCHES_SHOWN)).await?;

    let planets = ctx.atlas(&mut db).await?.into_iter().filter(|place| place.owner == seat);
    let page = EmpirePage {
        profile: roster::profile(&ctx, seat.index(), entrant, &declarations),
        declared_on: declarations
            .iter()
            .filter(|each| each.to == seat)
            .filter_map(|each| Some((each.stance, names.get(each.from.index())?.clone())))
            .collect(),
        planets: planets.map(|place| (planet_anchor(place.name.as_str()), place.name.to_string())).collect(),
        charts: <dyn Report>::charts_of(&reports),
        reports,
        dispatches: ctx.headlines(&dispatches),
        stories: ctx.headlines(&stories),
        paging,
    };
    Ok(ctx.page(|| empire(page)))
}
