//! A tabletop game's card files: members read them, and the host replaces them until the game starts.

use galaxy_app::tabletop::cards::{self as pages, CardFile, Shelf};
use galaxy_engine::{
    kit::{
        fields::Form,
        name::caseless,
        prose::count,
        sheet::{Layout, Sheet},
    },
    tabletop::cards::Files,
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    routes::to,
};
use galaxy_site::{
    error::{CheckOnForm, refused},
    play::settle_and_commit,
};
use galaxy_store::people::Role;

use crate::{
    blog::images,
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, RequestContext, WebError, body::text_file, download, spreadsheet},
};

fn key(layout: &Layout) -> String {
    format!("{}.csv", layout.name)
}

fn asked<'a>(ctx: &CampaignContext, among: impl IntoIterator<Item = &'a Layout>) -> Result<&'a Layout, WebError> {
    among.into_iter().find(|layout| Some(layout.name) == ctx.request.query("file")).ok_or(WebError::NotFound)
}

/// The cards in a form's file or pasted rows. Their text is left in the form, so that a fault can be mended there.
pub fn read_upload(request: &RequestContext, form: &mut FormState, layout: &Layout) -> Option<Sheet> {
    text_file(request, form, field::CARDS);
    if form.is_valid() && form.get(field::CARDS).trim().is_empty() {
        form.refuse(field::FILE, "Choose a file that has cards in it, or paste its rows.");
    }
    let read = form.is_valid().then(|| layout.read(form.get(field::CARDS)))?;
    read.map_err(|faults| faults.iter().for_each(|fault| form.refuse(field::WHOLE_FORM, fault.to_string()))).ok()
}

fn card_file(files: &Form, layout: &'static Layout) -> anyhow::Result<CardFile> {
    let files = Files::among(files);
    Ok(CardFile { layout, is_supplied: files.has(layout), sheet: files.rows(layout)? })
}

async fn page(ctx: &CampaignContext, form: &FormState, checked: Option<&Sheet>) -> Reply {
    let (kind, is_desk) = (ctx.card_files()?, !to::CARDS.is(ctx.request.path()));
    let can_change = is_desk && ctx.is(Role::Host) && !ctx.campaign.has_started();
    let files = ctx.request.db().await?.card_files(ctx.campaign.id).await?;
    if ctx.request.query("file").is_some() {
        let file = card_file(&files, asked(ctx, kind.hosts)?)?;
        let pictures = ctx.request.db().await?.card_pictures(ctx.campaign.id).await?;
        return Ok(ctx.form_page(form.is_valid(), || pages::file(&file, pictures, can_change, is_desk, form, checked)));
    }
    let shelf = Shelf {
        files: kind.hosts.iter().map(|layout| card_file(&files, layout)).collect::<anyhow::Result<_>>()?,
        own_file: kind.own,
        misfit: ctx.campaign.game.rules.check_files(&Files::among(&files)).err().map(|refusal| refusal.message),
        can_change,
    };
    Ok(ctx.page(|| pages::shelf(&shelf, is_desk)))
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::ReadCards>) -> Reply {
    page(&ctx, &FormState::default(), None).await
}

pub async fn show_to_host(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    page(&ctx, &FormState::default(), None).await
}

pub async fn submit(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let (layout, mut form) = (asked(&ctx, ctx.card_files()?.hosts)?, ctx.request.form());
    let (content, deed) = if form.action() == Action::Remove {
        (None, format!("went back to the practice set for {}.", key(layout)))
    } else {
        // A file that comes with “use” has not been previewed.
        let is_confirmed = form.action() == Action::Use && ctx.request.file().is_none();
        match read_upload(&ctx.request, &mut form, layout) {
            Some(sheet) if is_confirmed => (
                Some(form.get(field::CARDS)),
                format!("loaded {}, with {}.", key(layout), count(sheet.rows.len(), "row")),
            ),
            checked => return page(&ctx, &form, checked.as_ref()).await,
        }
    };
    let mut tx = ctx.begin().await?;
    if tx.campaign.has_started() {
        return Err(WebError::Forbidden("The game has started, so its cards are fixed."));
    }
    tx.db.set_card_file(ctx.campaign.id, &key(layout), content).await?;
    ctx.log(&mut tx.db, &deed).await?;
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::SETTINGS_CARDS.done(Done::Saved)))
}

/// A picture changes no rule, so it can be set in the middle of a game.
pub async fn set_picture(Allowed { ctx, user: ref host, .. }: Allowed<can::Host>) -> Reply {
    let (layout, mut form) = (asked(&ctx, ctx.card_files()?.hosts)?, ctx.request.form());
    let file = card_file(&ctx.request.db().await?.card_files(ctx.campaign.id).await?, layout)?;
    let card = caseless(form.get(field::NAME));
    let stored = match form.action() {
        Action::Remove => Ok(None),
        _ if file.sheet.rows.iter().all(|row| caseless(&row.text("name")) != card) => {
            Err(refused("That card is no longer in this file."))
        }
        _ => images::store(&ctx, host.id).await.map(Some),
    };
    let Some(key) = form.check(stored)? else { return page(&ctx, &form, None).await };
    let mut tx = ctx.begin().await?;
    tx.db.set_card_picture(ctx.campaign.id, &card, key.as_deref()).await?;
    tx.commit().await?;
    Ok(ctx.redirect(to::SETTINGS_CARDS.query("file", layout.name).done(Done::Saved)))
}

/// A file's template, its practice set, or what the host supplied.
pub async fn spreadsheet(Allowed { ctx, .. }: Allowed<can::ReadCards>) -> Reply {
    let kind = ctx.card_files()?;
    let layout = asked(&ctx, kind.hosts.iter().chain(kind.own))?;
    let rows = match ctx.request.query("of") {
        Some("template") => Vec::new(),
        Some("practice") => card_file(&Form::new(), layout)?.sheet.rows,
        _ => card_file(&ctx.request.db().await?.card_files(ctx.campaign.id).await?, layout)?.sheet.rows,
    };
    let headings: Vec<&str> = layout.columns.iter().map(|column| column.name).collect();
    let rows = rows.iter().map(|row| headings.iter().map(|heading| row.text(heading)).collect());
    Ok(download(&key(layout), spreadsheet::CSV, spreadsheet::write(&headings, rows)?))
}
