//! The grid of records, and their CSV.

use galaxy_app::referee::records::{self as pages, Grid};
use galaxy_engine::kit::name::unaccented;
use galaxy_homebrew::{design::Kind, desk::Desk, rows};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    limits::MAX_FORM_FIELDS,
    routes::{CampaignLink, to},
};
use galaxy_site::markup::slug;

use super::Refereeing;
use crate::http::{Reply, WebError, download, spreadsheet, text_file};

const MOST_ROWS: usize = 30;

fn asked<'a>(at: &Refereeing, desk: &'a Desk) -> Result<&'a Kind, WebError> {
    at.ctx
        .request
        .query("kind")
        .map_or(Some(desk.design().sides()), |key| desk.design().kind(key))
        .ok_or(WebError::NotFound)
}

fn address(at: &Refereeing) -> CampaignLink {
    ["kind", "q", "page"]
        .into_iter()
        .fold(to::REFEREE_RECORDS.link(), |link, name| link.query_if(name, at.ctx.request.query(name)))
}

async fn page(at: &Refereeing, form: &FormState) -> Reply {
    let (desk, sought) = (at.desk().await?, at.ctx.request.query("q").unwrap_or_default());
    let (kind, wanted) = (asked(at, &desk)?, unaccented(sought));
    let found = desk
        .world
        .of(&kind.key)
        .filter(|record| wanted.is_empty() || unaccented(record.name.as_str()).contains(&wanted));
    // Each cell is a field of one form, and there is a new row too.
    let size = (MAX_FORM_FIELDS / (kind.fields.len() + 3) - 1).min(MOST_ROWS);
    let (records, paging) = at.ctx.request.pages(size as i64).of(found.map(|record| &**record).collect());
    let grid = Grid { tools: at.tools(&desk, form, &address(at)), kind, records, sought, paging };
    Ok(at.ctx.form_page(form.is_valid(), || pages::records(&grid)))
}

pub async fn show(at: Refereeing) -> Reply {
    if let Some(workshop) = at.workshop_instead() {
        return workshop;
    }
    page(&at, &FormState::default()).await
}

pub async fn submit(at: Refereeing) -> Reply {
    let mut form = at.ctx.request.form();
    text_file(&at.ctx.request, &mut form, field::ROWS);
    match at.use_tool(&mut form).await? {
        Some(Done::Kept) if form.has(field::FILE_ENCODING) => at.back(address(&at).done(Done::RowsDecoded)),
        Some(done) => at.back(address(&at).done(done)),
        None => page(&at, &form).await,
    }
}

pub async fn spreadsheet(at: Refereeing) -> Reply {
    let desk = at.desk().await?;
    let kind = asked(&at, &desk)?;
    let columns = rows::columns(desk.design(), kind);
    let lines = desk.world.of(&kind.key).map(|record| {
        let mut cells = rows::cells(&desk.world, record);
        columns.iter().map(|(key, _)| cells.remove(key).unwrap_or_default()).collect()
    });
    let name = Some(slug::ascii(&kind.plural)).filter(|name| !name.is_empty()).unwrap_or_else(|| "records".to_owned());
    let file = spreadsheet::write(&columns.iter().map(|(_, heading)| heading).collect::<Vec<_>>(), lines)?;
    Ok(download(&format!("{name}.csv"), spreadsheet::CSV, file))
}
