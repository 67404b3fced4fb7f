//! A tabletop game's card files: members read them, and the host replaces them until the game starts.

use galaxy_app::{
    frame::forms::FormState,
    tabletop::cards::{self as pages, CardFile, Shelf},
};
use galaxy_engine::{
    kit::{
        fields::Form,
        prose::count,
        sheet::{Layout, Sheet},
    },
    tabletop::cards::Files,
};

use super::InCampaign;
use crate::{
    store::people::Role,
    web::{Reply, Visit, WebError, download, fields, redirect, spreadsheet},
};

const MEMBERS_ONLY: &str = "Only the campaign’s members can read its cards.";

fn key(layout: &Layout) -> String {
    format!("{}.csv", layout.name)
}

fn asked<'a>(at: &InCampaign, among: impl IntoIterator<Item = &'a Layout>) -> Result<&'a Layout, WebError> {
    among.into_iter().find(|layout| Some(layout.name) == at.visit.query("file")).ok_or(WebError::NotFound)
}

/// The cards in a form's file or pasted rows. Their text is left in the form, so that a fault can be mended there.
pub fn read_upload(visit: &Visit, form: &mut FormState, layout: &Layout) -> Option<Sheet> {
    fields::text_file(visit, form, "cards");
    if form.is_valid() && form.get("cards").trim().is_empty() {
        form.refuse("file", "Choose a file that has cards in it, or paste its rows.");
    }
    let read = form.is_valid().then(|| layout.read(form.get("cards")))?;
    read.map_err(|faults| faults.iter().for_each(|fault| form.refuse("", fault.to_string()))).ok()
}

fn card_file(files: &Form, layout: &'static Layout) -> anyhow::Result<CardFile> {
    let files = Files::among(files);
    Ok(CardFile { layout, is_supplied: files.has(layout), sheet: files.sheet(layout)? })
}

async fn page(at: &InCampaign, form: &FormState, checked: Option<&Sheet>) -> Reply {
    let (kind, is_desk) = (at.card_files()?, at.visit.path().ends_with("/settings/cards"));
    let can_change = is_desk && at.is(Role::Host) && !at.campaign.has_started();
    let files = at.visit.db().await?.card_files(at.campaign.id).await?;
    if at.visit.query("file").is_some() {
        let file = card_file(&files, asked(at, kind.hosts)?)?;
        return Ok(at.form_page(form.is_valid(), || pages::file(&file, can_change, is_desk, form, checked)));
    }
    let shelf = Shelf {
        files: kind.hosts.iter().map(|layout| card_file(&files, layout)).collect::<anyhow::Result<_>>()?,
        own_file: kind.own,
        misfit: at.campaign.ruleset.rules.check_files(&Files::among(&files)).err().map(|refusal| refusal.message),
        can_change,
    };
    Ok(at.page(|| pages::shelf(&shelf, is_desk)))
}

pub async fn show(at: InCampaign) -> Reply {
    at.member(MEMBERS_ONLY)?;
    page(&at, &FormState::default(), None).await
}

pub async fn show_to_host(at: InCampaign) -> Reply {
    at.host()?;
    page(&at, &FormState::default(), None).await
}

pub async fn submit(at: InCampaign) -> Reply {
    at.host()?;
    let (layout, mut form) = (asked(&at, at.card_files()?.hosts)?, at.visit.form());
    let (content, deed) = if form.get("do") == "remove" {
        (None, format!("went back to the practice set for {}.", key(layout)))
    } else {
        // A file that comes with “use” has not been previewed.
        let is_confirmed = form.get("do") == "use" && at.visit.file().is_none();
        match read_upload(&at.visit, &mut form, layout) {
            Some(sheet) if is_confirmed => {
                (Some(form.get("cards")), format!("loaded {}, with {}.", key(layout), count(sheet.rows.len(), "row")))
            }
            checked => return page(&at, &form, checked.as_ref()).await,
        }
    };
    let mut sitting = at.sit().await?;
    if sitting.campaign.has_started() {
        return Err(WebError::Forbidden("The game has started, so its cards are fixed."));
    }
    sitting.db.set_card_file(at.campaign.id, &key(layout), content).await?;
    at.log(&mut sitting.db, &deed).await?;
    sitting.close().await?;
    Ok(redirect(&at.href("/settings/cards?done=saved")))
}

/// A file's template, its practice set, or what the host supplied.
pub async fn spreadsheet(at: InCampaign) -> Reply {
    at.member(MEMBERS_ONLY)?;
    let kind = at.card_files()?;
    let layout = asked(&at, kind.hosts.iter().chain(kind.own))?;
    let rows = match at.visit.query("of") {
        Some("template") => Vec::new(),
        Some("practice") => card_file(&Form::new(), layout)?.sheet.rows,
        _ => card_file(&at.visit.db().await?.card_files(at.campaign.id).await?, layout)?.sheet.rows,
    };
    let headings: Vec<&str> = layout.columns.iter().map(|column| column.name).collect();
    let rows = rows.iter().map(|row| headings.iter().map(|heading| row.text(heading)).collect());
    Ok(download(&key(layout), spreadsheet::CSV, spreadsheet::write(&headings, rows)?))
}
