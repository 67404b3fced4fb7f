//! A game that is in progress elsewhere moves in, from a file of its positions.

use galaxy_app::campaigns::positions::positions;
use galaxy_engine::kit::fields::{FieldKind, Form};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::MAX_FORM_BYTES,
    routes::to,
};
use galaxy_site::{
    error::CheckOnForm,
    json_input::Input,
    play::{
        seating::{move_in, seat_instead_of_lobby},
        settle_and_commit,
    },
};
use galaxy_store::{campaigns::Stage, people::Entrant};
use serde_json::{Map, Value};

use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError, body::text_file},
};

struct Positions {
    json: String,
    entries: Vec<Form>,
    settings: Form,
}

fn read(ctx: &CampaignContext, text: &str) -> Result<Positions, String> {
    let input = Input::of_text("The file", text);
    let mut file: Map<String, Value> =
        input.only_value("game").and_then(|record| record.parse()).map_err(|fault| format!("{fault:#}."))?;
    // It starts today, whenever it began.
    file.insert("start".to_owned(), ctx.campaign.calendar.start_date.to_string().into());
    let file = Value::Object(file);
    // The engine would give a place in the rewritten text, which the host has never seen.
    ctx.campaign.game.rules.check_positions(&file)?;
    let given = file["options"].as_object().into_iter().flatten().map(|(key, value)| match value {
        Value::Bool(is_on) => (key.clone(), (if *is_on { "on" } else { "off" }).to_owned()),
        _ => (key.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
    });
    let settings =
        ctx.campaign.game.rules.clean_settings(&ctx.campaign.options.clone().into_iter().chain(given).collect());
    let settings = settings.map_err(|faults| faults.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))?;
    // The roster is public, so it takes only the names.
    let entry = |empire: &Value| {
        ctx.campaign
            .game
            .forms
            .entry
            .iter()
            .filter(|field| matches!(field.kind, FieldKind::Name { required: true }))
            .map(|field| field.key)
            .filter_map(|key| Some((key.to_owned(), empire[key].as_str()?.trim().to_owned())))
            .collect()
    };
    Ok(Positions {
        entries: file["empires"].as_array().into_iter().flatten().map(entry).collect(),
        settings,
        json: file.to_string(),
    })
}

fn check_stage(ctx: &CampaignContext, stage: &Stage) -> Result<(), WebError> {
    let is_open = *stage == Stage::Lobby && ctx.campaign.game.supports.moving_in;
    is_open
        .then_some(())
        .ok_or(WebError::Forbidden("A game can move only into a refereed campaign that has not started."))
}

async fn page(ctx: &CampaignContext, empires: Vec<String>, form: &FormState) -> Reply {
    let members = ctx
        .request
        .db()
        .await?
        .members(ctx.campaign.id)
        .await?
        .into_iter()
        .map(|member| (member.user_id.to_string(), member.name))
        .collect();
    Ok(ctx.form_page(form.is_valid(), || positions(empires, members, form, MAX_FORM_BYTES)))
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    check_stage(&ctx, &ctx.campaign.stage)?;
    page(&ctx, Vec::new(), &FormState::default()).await
}

pub async fn submit(Allowed { ctx, user: ref host, .. }: Allowed<can::Host>) -> Reply {
    let id = ctx.campaign.id;
    let mut form = ctx.request.form();
    text_file(&ctx.request, &mut form, field::BODY);
    let file = read(&ctx, form.get(field::BODY)).map_err(|fault| form.refuse(field::BODY, fault));
    let Some(file) = file.ok().filter(|_| form.is_valid()) else { return page(&ctx, Vec::new(), &form).await };
    let mut tx = ctx.begin().await?;
    check_stage(&ctx, &tx.campaign.stage)?;
    // A check is the real thing, left uncommitted.
    let names = form.check_field(field::BODY, move_in(&mut tx, file.json, file.settings).await)?.unwrap_or_default();
    if form.action() == Action::Start && form.is_valid() {
        let (members, lobby) = (tx.db.members(id).await?, tx.db.entrants(id).await?);
        let mut players: Vec<Entrant> = Vec::new();
        for (at, (mut entry, name)) in file.entries.into_iter().zip(&names).enumerate() {
            let key = format!("player_{at}");
            entry.insert("name".to_owned(), name.clone());
            match members.iter().find(|member| member.user_id.to_string() == form.get(&key)) {
                Some(member) if players.iter().all(|each| each.user_id != member.user_id) => {
                    let lore = lobby
                        .iter()
                        .find(|each| each.user_id == member.user_id)
                        .map(|each| each.lore.clone())
                        .unwrap_or_default();
                    players.push(Entrant { user_id: Some(member.user_id), entry, lore, ..Entrant::default() });
                }
                _ => form.refuse(&key, format!("Choose a player for {name}, and a different one for each empire.")),
            }
        }
        if form.is_valid() {
            seat_instead_of_lobby(&mut tx, players).await?;
            tx.log(&host.name, "brought in a game in progress, and so has seen its positions.").await?;
            settle_and_commit(tx).await?;
            return Ok(ctx.redirect(to::SETTINGS.done(Done::Started)));
        }
    }
    drop(tx);
    page(&ctx, names, &form).await
}
