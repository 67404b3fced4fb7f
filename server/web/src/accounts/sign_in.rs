use axum::{http::StatusCode, response::IntoResponse};
use galaxy_app::accounts;
use galaxy_engine::kit::name::caseless;
use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use galaxy_site::accounts::passwords;
use galaxy_store::tokens;

use super::{begin_session, link_hash, local_path, throttle::Guess};
use crate::http::{Reply, RequestContext, WebError, redirect, session_cookie};

pub async fn show(request: RequestContext) -> Reply {
    let form = FormState::with([(field::NEXT, local_path(request.query("next").unwrap_or_default()))]);
    Ok(request.page(|| accounts::sign_in(&form)))
}

pub async fn submit(request: RequestContext) -> Reply {
    let mut form = request.form();
    let typed = request.field(field::NAME).trim();
    let user = request.db().await?.user_known_as(typed).await?;
    // Guesses by name and by address count against the one account.
    let key = caseless(user.as_ref().map_or(typed, |user| &user.name));
    let guess = Guess::at(&request, &key).await?;
    if let Some(refusal) = guess.count(&request).await? {
        form.refuse(field::WHOLE_FORM, refusal);
        return Ok((StatusCode::TOO_MANY_REQUESTS, request.page(|| accounts::sign_in(&form))).into_response());
    }
    let is_right =
        passwords::verify(request.field(field::PASSWORD), user.as_ref().and_then(|user| user.password_hash.clone()))
            .await?;
    let Some(user) = user.filter(|_| is_right) else {
        form.refuse(field::PASSWORD, "That name and password do not match an account.");
        return Ok(request.form_page(false, || accounts::sign_in(&form)));
    };
    guess.forgive(&request).await?;
    begin_session(&request, request.db().await?, user.id, local_path(request.field(field::NEXT))).await
}

pub async fn sign_out(request: RequestContext) -> Reply {
    let (old, guests) = (tokens::digest("session", &request.token), tokens::random());
    let mut db = request.db().await?;
    db.end_session(&old).await?;
    db.follow_browser(&old, &tokens::digest("session", &guests), None, request.now).await?;
    // So that the back button on a shared device shows no turn page.
    Ok((session_cookie(&request, &guests), [("clear-site-data", "\"cache\"")], redirect(to::HOME)).into_response())
}

pub async fn show_link(request: RequestContext) -> Reply {
    let user = request.db().await?.user_of_link(&link_hash(&request), request.now).await?.ok_or(WebError::DeadLink)?;
    Ok(request.page(|| accounts::sign_in_link(&user.name)))
}

pub async fn use_link(request: RequestContext) -> Reply {
    let mut db = request.site.store.begin().await?;
    let user = db.user_of_link(&link_hash(&request), request.now).await?.ok_or(WebError::DeadLink)?;
    if !db.use_link(&link_hash(&request)).await? {
        return Err(WebError::DeadLink);
    }
    begin_session(&request, db, user.id, to::HOME).await
}
