//! A game that is in progress elsewhere moves in, from a file of its positions.

use galaxy_app::{campaigns::positions::positions, frame::forms::FormState};
use galaxy_engine::kit::fields::{FieldKind, Form};
use serde_json::{Map, Value};

use super::InCampaign;
use crate::{
    commands::input::Input,
    limits::MAX_FORM_BYTES,
    store::{campaigns::Stage, people::Entrant},
    web::{Reply, WebError, fields, redirect},
};

struct Positions {
    json: String,
    entries: Vec<Form>,
    settings: Form,
}

fn read(at: &InCampaign, text: &str) -> Result<Positions, String> {
    let input = Input::of_text("The file", text);
    let mut file: Map<String, Value> =
        input.only_value("game").and_then(|record| record.parse()).map_err(|fault| format!("{fault:#}."))?;
    // It starts today, whenever it began.
    file.insert("start".to_owned(), at.campaign.calendar.start_date.to_string().into());
    let file = Value::Object(file);
    // The engine would give a place in the rewritten text, which the host has never seen.
    at.campaign.ruleset.rules.check_positions(&file)?;
    let given = file["options"].as_object().into_iter().flatten().map(|(key, value)| match value {
        Value::Bool(is_on) => (key.clone(), (if *is_on { "on" } else { "off" }).to_owned()),
        _ => (key.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
    });
    let settings =
        at.campaign.ruleset.rules.clean_settings(&at.campaign.options.clone().into_iter().chain(given).collect());
    let settings = settings.map_err(|faults| faults.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))?;
    // The roster is public, so it takes only the names.
    let entry = |empire: &Value| {
        at.campaign
            .ruleset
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

fn check_stage(at: &InCampaign, stage: &Stage) -> Result<(), WebError> {
    at.host()?;
    let is_open = *stage == Stage::Lobby && at.campaign.ruleset.supports.moving_in;
    is_open
        .then_some(())
        .ok_or(WebError::Forbidden("A game can move only into a refereed campaign that has not started."))
}

async fn page(at: &InCampaign, empires: Vec<String>, form: &FormState) -> Reply {
    let members = at
        .visit
        .db()
        .await?
        .members(at.campaign.id)
        .await?
        .into_iter()
        .map(|member| (member.user_id.to_string(), member.name))
        .collect();
    Ok(at.form_page(form.is_valid(), || positions(empires, members, form, MAX_FORM_BYTES)))
}

pub async fn show(at: InCampaign) -> Reply {
    check_stage(&at, &at.campaign.stage)?;
    page(&at, Vec::new(), &FormState::default()).await
}

pub async fn submit(at: InCampaign) -> Reply {
    let (host, id) = (at.host()?, at.campaign.id);
    let mut form = at.visit.form();
    fields::text_file(&at.visit, &mut form, "body");
    let file = read(&at, form.get("body")).map_err(|fault| form.refuse("body", fault));
    let Some(file) = file.ok().filter(|_| form.is_valid()) else { return page(&at, Vec::new(), &form).await };
    let mut sitting = at.sit().await?;
    check_stage(&at, &sitting.campaign.stage)?;
    // A check is the real thing, left uncommitted.
    let names = sitting
        .move_in(file.json, file.settings)
        .await?
        .map_err(|refusal| form.refuse("body", refusal.message))
        .unwrap_or_default();
    if form.get("do") == "start" && form.is_valid() {
        let (members, lobby) = (sitting.db.members(id).await?, sitting.db.entrants(id).await?);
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
                    players.push(Entrant { user_id: member.user_id, entry, lore, ..Entrant::default() });
                }
                _ => form.refuse(&key, format!("Choose a player for {name}, and a different one for each empire.")),
            }
        }
        if form.is_valid() {
            sitting.seat_instead_of_lobby(players).await?;
            sitting.log(&host.name, "brought in a game in progress, and so has seen its positions.").await?;
            sitting.close().await?;
            return Ok(redirect(&at.href("/settings?done=started")));
        }
    }
    drop(sitting);
    page(&at, names, &form).await
}
