//! Taking one's data away, and deleting one's account.

use axum::response::IntoResponse;
use galaxy_app::accounts::own;
use galaxy_engine::kit::{name::caseless, prose::list};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    routes::to,
};
use galaxy_site::{accounts::removal, changes::EVERYTHING};
use serde_json::json;

use super::profile;
use crate::http::{Reply, RequestContext, WebError, download, redirect, session_cookie};

pub async fn export(request: RequestContext) -> Reply {
    let user = request.user()?;
    let mut db = request.site.store.snapshot().await?;
    let recipient = db.recipient(user.id).await?.ok_or(WebError::MustSignIn)?;
    let mut records = db.personal_records(user.id).await?;
    records.insert(
        "account".to_owned(),
        json!({"name": user.name, "email": recipient.email, "zone": user.zone, "notices": recipient.preferences}),
    );
    Ok(download(
        "galaxy-account.json",
        "application/json",
        serde_json::to_vec_pretty(&records).map_err(anyhow::Error::from)?,
    ))
}

fn page(request: &RequestContext, form: &FormState) -> Reply {
    let has_password = request.user()?.password_hash.is_some();
    Ok(request.form_page(form.is_valid(), || own::data(has_password, form)))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, &FormState::default())
}

pub async fn delete(request: RequestContext) -> Reply {
    let user = request.user()?;
    let mut form = request.form();
    if caseless(form.get(field::NAME)) != caseless(&user.name) {
        form.refuse(field::NAME, format!("Type {} to show that you mean it.", user.name));
    }
    profile::check_current_password(&request, user, &mut form).await?;
    let mut db = request.site.store.begin().await?;
    let campaigns = removal::lock_campaigns(&mut db, user.id).await?;
    let hosted = removal::hosted_alone(&mut db, user.id).await?;
    if !hosted.is_empty() {
        form.refuse(
            field::WHOLE_FORM,
            format!(
                "You are the only host of {}. Make someone else a host, or delete the campaign, first.",
                list(hosted, "and")
            ),
        );
    }
    if !form.is_valid() {
        return page(&request, &form);
    }
    removal::erase(&mut db, user.id, &campaigns, request.now).await?;
    db.commit().await?;
    request.site.changes.announce(EVERYTHING);
    Ok((
        session_cookie(&request, ""),
        [("clear-site-data", "\"cache\", \"storage\"")],
        redirect(to::HOME.done(Done::Deleted)),
    )
        .into_response())
}
