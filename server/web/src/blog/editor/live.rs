//! What the editor's script asks for while someone types. Each answer is JSON.

use axum::{http::header, response::IntoResponse};
use galaxy_app::news::editor::preview;
use galaxy_engine::kit::refusal::Refusal;
use galaxy_model::{
    blog::{Occasion, PostState},
    forms::{Action, FormState, field},
};
use galaxy_site::{error::refused, markup::html};
use serde_json::{Value, json};

use super::{Writing, add_picture, form};
use crate::{
    context::CampaignContext,
    http::{Reply, WebError},
};

fn faults(form: &FormState) -> Vec<&str> {
    form.errors.iter().map(|(_, message)| message.as_str()).collect()
}

/// A draft is saved as it stands. Typing over a post that is out or due, or over someone else's save, changes nothing
/// for others.
async fn autosave(ctx: &CampaignContext) -> Result<Value, WebError> {
    let mut form = ctx.request.form();
    let mut db = ctx.request.site.store.begin().await?;
    let campaign = db.lock_campaign(ctx.campaign.id).await?;
    let mut writing = Writing::open(ctx, &mut db).await?;
    let mut typed = form::read(&writing, &mut db, &mut form, Action::Autosave).await?;
    let is_blank = writing.post.id.is_unsaved() && typed.title.is_empty() && typed.body.is_empty();
    let clashes = writing.clashes_with(&typed);
    if !form.is_valid() {
        // A fault in a tag or a pen name must not cost the text.
        let is_text_sound = form.errors.iter().all(|(key, _)| key != "title" && key != "body");
        let Some(text) = is_text_sound.then_some(typed) else { return Ok(json!({ "faults": faults(&form) })) };
        typed = galaxy_store::posts::Post { title: text.title, body: text.body, ..writing.post.clone() };
    }
    let mut rate = FormState::default();
    let kept = if is_blank {
        "nothing"
    } else if writing.is_over_rate(&mut db, &mut rate).await? {
        return Ok(json!({ "faults": faults(&rate) }));
    } else if clashes || writing.post.state != PostState::Draft {
        writing.keep_pending(&mut db, &typed).await?;
        db.keep_pending_fields(writing.post.id, writing.user.id, &form::other_fields(&form)).await?;
        "aside"
    } else {
        writing.keep(&mut db, &campaign, typed.clone(), Occasion::Autosave).await?;
        "draft"
    };
    let company = writing.company(&mut db).await?;
    db.commit().await?;
    let shown = writing.preview(&mut ctx.request.db().await?, &typed).await?;
    Ok(json!({
        "kept": kept,
        "version": (kept == "draft").then_some(writing.post.version),
        "clash": clashes,
        "company": company,
        "faults": faults(&form),
        "preview": ctx.fragment(|| preview(shown)),
    }))
}

async fn convert(pasted: String) -> anyhow::Result<html::Converted> {
    static TURNS: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(1);
    galaxy_site::blocking::aside(&TURNS, move || html::convert_pasted(&pasted)).await?.map_err(refused)
}

pub(super) async fn respond(ctx: &CampaignContext, action: Action) -> Reply {
    let writing = Writing::open(ctx, &mut ctx.request.db().await?).await?;
    let answer = match action {
        Action::Autosave => autosave(ctx).await?,
        Action::Watch => json!({ "company": writing.company(&mut ctx.request.db().await?).await? }),
        Action::Paste => match convert(ctx.request.field(field::HTML).to_owned()).await {
            Ok(html::Converted { markdown, losses }) => {
                let lost = (!losses.is_empty()).then(|| format!("This could not be pasted: {}.", losses.join(", ")));
                json!({ "markdown": markdown, "faults": Vec::from_iter(lost) })
            }
            Err(error) => json!({ "faults": [error.downcast::<Refusal>()?.message] }),
        },
        _ => {
            let mut form = ctx.request.form();
            json!({ "markdown": add_picture(ctx, writing.user.id, &mut form).await?, "faults": faults(&form) })
        }
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], answer.to_string()).into_response())
}
