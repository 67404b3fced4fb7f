//! An empire's public page.

use galaxy_app::news::empire::{EmpirePage, empire};
use galaxy_engine::{game::Report, kit::seat::Seat};

use super::{article::name_key, embeds::planet_anchor, reading::POSTS_PER_PAGE, reports::reports_until, words};
use crate::{
    campaigns::{InCampaign, empire_names, roster},
    store::{Window, posts::Shelf},
    web::{Reply, WebError},
};

const DISPATCHES_SHOWN: i64 = 5;

pub async fn show(at: InCampaign) -> Reply {
    let index = at
        .visit
        .param("number")
        .parse::<u8>()
        .ok()
        .and_then(|number| number.checked_sub(1))
        .ok_or(WebError::NotFound)?;
    let seat = Seat(index);
    let entrant = at.empires().nth(seat.index()).ok_or(WebError::NotFound)?;
    let id = at.campaign.id;
    let mut db = at.visit.db().await?;
    let declarations = db.declarations(id).await?;
    let names = empire_names(&at.entrants);
    let reports = reports_until(&mut db, at.campaign.id, i64::MAX).await?;

    // A story is about an empire if it names it or its homeworld.
    let subjects = [name_key(entrant.name())]
        .into_iter()
        .chain(at.campaign.ruleset.forms.home.and_then(|home| entrant.entry.get(home)).cloned());
    let phrases: Vec<_> = subjects.map(|name| words::exact_phrase(&name)).filter(|phrase| !phrase.is_empty()).collect();
    let groups = if phrases.is_empty() { Vec::new() } else { vec![phrases] };
    let pages = at.visit.pages(POSTS_PER_PAGE);
    let (stories, paging) = pages.cut(db.posts_about(id, &groups, entrant.id, pages.window()).await?);

    let dispatches =
        db.shelf(id, &Shelf { entrant: Some(entrant.id), ..Shelf::default() }, Window::first(DISPATCHES_SHOWN)).await?;

    let planets = at.atlas(&mut db).await?.into_iter().filter(|place| place.owner == seat);
    let page = EmpirePage {
        profile: roster::profile(&at, seat.index(), entrant, &declarations),
        declared_on: declarations
            .iter()
            .filter(|each| each.to == seat)
            .filter_map(|each| Some((each.stance, names.get(each.from.index())?.clone())))
            .collect(),
        planets: planets.map(|place| (planet_anchor(place.name.as_str()), place.name.to_string())).collect(),
        charts: <dyn Report>::charts_of(&reports),
        reports,
        dispatches: at.headlines(&dispatches),
        stories: at.headlines(&stories),
        paging,
    };
    Ok(at.page(|| empire(page)))
}
