//! New posts, under the same checks as the editor's.

use axum::http::{HeaderMap, StatusCode};
use galaxy_model::{
    accounts::Scope,
    forms::{Action, FormState, field},
};
use galaxy_site::text::tidy;
use jiff::Timestamp;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    Answer, body,
    reading::{Post, summarized},
    repeats::Once,
    require,
};
use crate::{
    blog::editor,
    context::CampaignContext,
    http::{Problem, problem::FieldFault},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPost {
    title: String,
    /// Markdown.
    body: String,
    /// `story`, `announcement`, `guide`, `answers`, `page` or, for a player, `dispatch`. By default, the likeliest for
    /// your roles.
    kind: Option<String>,
    standfirst: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    pen_name: Option<String>,
    /// Without this or `publish_at`, it is saved as a draft.
    publish: Option<bool>,
    /// A time such as 2027-01-31T18:00:00Z.
    publish_at: Option<String>,
}

/// Write a post
#[utoipa::path(post, path = "/api/v1/campaigns/{slug}/posts", operation_id = "create_post", tag = "blog", request_body = NewPost, security(("token" = ["post"])),
    params(("slug" = String, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "Sent again with this key, the request changes nothing and gets its first answer.")),
    responses((status = 201, description = "The post", body = Post), (status = "default", description = "A problem", body = Problem, content_type = "application/problem+json")))]
pub(super) async fn create(ctx: CampaignContext, headers: HeaderMap) -> Answer {
    require(&ctx.request, Scope::Post)?;
    let (new, once) = (body::<NewPost>(&ctx.request)?, Once::new(&ctx, &headers, StatusCode::CREATED)?);
    let fields = [
        (field::TITLE, Some(new.title)),
        (field::BODY, Some(new.body)),
        (field::KIND, new.kind),
        (field::STANDFIRST, new.standfirst),
        (field::TAGS, Some(new.tags.join(","))),
        (field::PEN_NAME, new.pen_name),
    ];
    let mut form = FormState::with(fields.into_iter().filter_map(|(key, value)| Some((key, tidy(&value?)))));
    let action = match new.publish_at.map(|time| time.parse::<Timestamp>()) {
        Some(Ok(time)) => {
            form.set(field::WHEN, ctx.campaign.calendar.zone.to_datetime(time).to_string());
            Action::Schedule
        }
        Some(Err(_)) => {
            form.refuse(field::WHEN, "Write a time with its offset, like this: 2027-01-31T18:00:00Z.");
            Action::Save
        }
        None if new.publish == Some(true) => Action::Publish,
        None => Action::Save,
    };
    let mut db = ctx.request.site.store.begin().await?;
    let campaign = db.lock_campaign(ctx.campaign.id).await?;
    if let Some(earlier) = once.earlier_answer(&mut db).await? {
        return Ok(earlier);
    }
    let Some(post) = editor::write_new(&ctx, &mut db, &campaign, &mut form, action).await? else {
        let detail = form.errors.iter().map(|(_, message)| message.as_str()).collect::<Vec<_>>().join(" ");
        let fault = |(key, detail): (String, String)| FieldFault {
            pointer: format!("#/{}", key.replace("when", "publish_at")),
            detail,
        };
        let errors = form.errors.into_iter().filter(|(key, _)| !key.is_empty()).map(fault).collect();
        return Err(Problem { errors, ..Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", detail) }.into());
    };
    let response = once.answer(&mut db, &summarized(&ctx, &post)).await?;
    db.commit().await?;
    Ok(response)
}
