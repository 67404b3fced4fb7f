use axum::{http::StatusCode, response::IntoResponse};
use galaxy_app::{accounts, frame::forms::FormState};
use galaxy_engine::kit::name::caseless;

use super::{begin_session, link_hash, local_path, passwords, throttle::Guess, tokens};
use crate::web::{Reply, Visit, WebError, redirect, session_cookie};

pub async fn show(visit: Visit) -> Reply {
    let form = FormState::with([("next", local_path(visit.query("next").unwrap_or_default()))]);
    Ok(visit.page(|| accounts::sign_in(&form)))
}

pub async fn submit(visit: Visit) -> Reply {
    let mut form = visit.form();
    let key = caseless(visit.field("name"));
    let guess = Guess::at(&visit, &key).await?;
    if let Some(refusal) = guess.count(&visit).await? {
        form.refuse("", refusal);
        return Ok((StatusCode::TOO_MANY_REQUESTS, visit.page(|| accounts::sign_in(&form))).into_response());
    }
    let user = visit.db().await?.user_named(&key).await?;
    let is_right =
        passwords::verify(visit.field("password"), user.as_ref().and_then(|user| user.password_hash.clone())).await?;
    let Some(user) = user.filter(|_| is_right) else {
        form.refuse("password", "That name and password do not match an account.");
        return Ok(visit.form_page(false, || accounts::sign_in(&form)));
    };
    guess.forgive(&visit).await?;
    Ok(begin_session(&visit, visit.db().await?, user.id, local_path(visit.field("next"))).await?)
}

pub async fn sign_out(visit: Visit) -> Reply {
    let (old, guests) = (tokens::digest("session", &visit.token), tokens::random());
    let mut db = visit.db().await?;
    db.end_session(&old).await?;
    db.follow_browser(&old, &tokens::digest("session", &guests), None, visit.now).await?;
    // So that the back button on a shared device shows no turn page.
    Ok((session_cookie(&visit, &guests), [("clear-site-data", "\"cache\"")], redirect("/")).into_response())
}

pub async fn show_link(visit: Visit) -> Reply {
    let user = visit.db().await?.user_of_link(&link_hash(&visit), visit.now).await?.ok_or(WebError::DeadLink)?;
    Ok(visit.page(|| accounts::sign_in_link(&user.name)))
}

pub async fn use_link(visit: Visit) -> Reply {
    let mut db = visit.site.store.begin().await?;
    let user = db.user_of_link(&link_hash(&visit), visit.now).await?.ok_or(WebError::DeadLink)?;
    if !db.use_link(&link_hash(&visit)).await? {
        return Err(WebError::DeadLink);
    }
    Ok(begin_session(&visit, db, user.id, "/").await?)
}
