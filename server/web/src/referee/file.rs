//! Starting a game from a template, a rulebook or a file, and downloading it as one.

use galaxy_app::referee::file::file;
use galaxy_homebrew::{file::TEMPLATES, shipped};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    routes::to,
};
use galaxy_site::{
    blocking::aside,
    error::{CheckOnForm, refused},
    markup::slug,
    rulebooks::{game_file::WholeGame, own},
};

use super::Refereeing;
use crate::{
    blog::images::DECODING,
    http::{Reply, WebError, download},
    rules::{drafting::check_text, library},
};

async fn page(at: &Refereeing, form: &FormState) -> Reply {
    let (desk, editions) =
        (at.desk().await?, library::published(&at.ctx.request, &mut at.ctx.request.db().await?).await?);
    let rulebooks =
        editions.iter().filter(|it| !it.game.is_refereed()).map(|it| (it.id().to_owned(), it.title.clone()));
    Ok(at.ctx.form_page(form.is_valid(), || file(&desk, rulebooks.collect(), form)))
}

pub async fn show(at: Refereeing) -> Reply {
    page(&at, &FormState::default()).await
}

async fn chosen(at: &Refereeing, form: &mut FormState) -> Result<Option<WholeGame>, WebError> {
    let (request, catalog) = (&at.ctx.request, at.ctx.request.site.store.catalog.clone());
    let template = TEMPLATES.iter().find(|(id, ..)| *id == form.get(field::TEMPLATE));
    let game = match (form.action(), request.file(), template) {
        (Action::Upload, Some(bytes), _) => aside(&DECODING, move || WholeGame::read(&bytes, &catalog)).await?,
        (Action::Upload, None, _) => Err(refused("Choose a file first.")),
        (Action::Use, ..) => {
            let edition = library::visible(request, &mut request.db().await?, form.get(field::EDITION)).await?;
            Ok(WholeGame { rulebook: edition.text, ..WholeGame::default() })
        }
        (.., Some((.., text))) => WholeGame::read(text.as_bytes(), &catalog),
        _ => shipped::find(form.get(field::TEMPLATE))
            .map_or(Ok(WholeGame::default()), |game| WholeGame::shipped(game, &catalog)),
    };
    Ok(form.check_field(field::FILE, game)?)
}

pub async fn submit(at: Refereeing) -> Reply {
    let (mut form, user) = (at.ctx.request.form(), at.ctx.request.user()?.id);
    let Some(mut game) = chosen(&at, &mut form).await? else { return page(&at, &form).await };
    // A campaign that was text only keeps its own rules under a template.
    let edition = &at.ctx.campaign.edition;
    if form.has(field::TEMPLATE) && *edition != at.ctx.campaign.game.id && shipped::find(edition).is_none() {
        game.rulebook.clear();
    }
    if !game.rulebook.is_empty() {
        let mut book = own::edition_of(&at.ctx.campaign, game.rulebook);
        check_text(&mut book, &mut form, field::FILE);
        game.rulebook = book.text;
    }
    match at.transact(&mut form, Done::Loaded, async move |tx| game.install(tx, user).await).await? {
        Some(done) => at.back(to::REFEREE_DESIGN.done(done)),
        None => page(&at, &form).await,
    }
}

pub async fn export(at: Refereeing) -> Reply {
    let (campaign, game) = (&at.ctx.campaign, at.game().await?.file()?);
    let (extension, bytes) = WholeGame::write(&mut at.ctx.request.db().await?, campaign, game).await?;
    let media_type = if extension == "zip" { "application/zip" } else { "text/markdown; charset=utf-8" };
    Ok(download(&format!("{}.{extension}", slug::ascii(&campaign.slug)), media_type, bytes))
}
