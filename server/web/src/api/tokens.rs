//! The page on which a user makes and revokes API tokens.

use galaxy_app::accounts::tokens::{self as pages, LIFETIMES};
use galaxy_model::{
    accounts::{Scope, Token},
    confirmations::Done,
    forms::{Action, FieldName, FormState, field},
    limits::{DAY, MAX_TAG_CHARS, MAX_TOKENS},
    routes::to,
};
use galaxy_site::fields;
use galaxy_store::tokens;

use crate::{
    accounts::profile,
    http::{Reply, RequestContext, bearer::token_digest, redirect},
};

/// So that a scanner for leaked secrets can know one.
const PREFIX: &str = "galaxy_";

/// `fresh` is a token that has just been made. It is never shown again.
async fn page(request: &RequestContext, fresh: Option<String>, form: FormState) -> Reply {
    let user = request.user()?.id;
    let mut db = request.db().await?;
    let campaigns = db.campaigns_of(user).await?.into_iter().map(|campaign| (campaign.slug, campaign.title)).collect();
    let tokens = db.tokens(user, request.now).await?;
    Ok(request.form_page(form.is_valid(), || {
        pages::tokens(tokens, campaigns, fresh, request.user().is_ok_and(|user| user.password_hash.is_some()), &form)
    }))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, None, FormState::default()).await
}

pub async fn submit(request: RequestContext) -> Reply {
    let user = request.user()?.id;
    if request.action() == Action::Revoke {
        request.db().await?.revoke_token(user, request.field(field::TOKEN)).await?;
        return Ok(redirect(to::ACCOUNT_TOKENS.done(Done::Revoked)));
    }
    let mut form = request.form();
    // A token outlasts its session, so a borrowed browser must not be enough to make one.
    profile::check_current_password(&request, request.user()?, &mut form).await?;
    let mut db = request.db().await?;
    let name = fields::line(&mut form, field::NAME, "The name", true, MAX_TAG_CHARS);
    let campaign = db.campaigns_of(user).await?.into_iter().find(|campaign| campaign.slug == form.get(field::CAMPAIGN));
    if campaign.is_none() && !form.get(field::CAMPAIGN).is_empty() {
        form.refuse(field::CAMPAIGN, "Choose a campaign from the list.");
    }
    if LIFETIMES.iter().all(|(days, _)| *days != form.get(field::DAYS)) {
        form.refuse(field::DAYS, "Choose a time from the list.");
    }
    if db.tokens(user, request.now).await?.len() >= MAX_TOKENS {
        form.refuse(field::WHOLE_FORM, format!("An account can have {MAX_TOKENS} tokens. Revoke one first."));
    }
    if !form.is_valid() {
        drop(db);
        return page(&request, None, form).await;
    }
    let is_ticked = |scope: Scope| !form.get(FieldName::listed(scope.key())).is_empty();
    // What comes of an order is part of the view.
    let scopes = Scope::ALL
        .into_iter()
        .filter(|scope| is_ticked(*scope) || (*scope == Scope::View && is_ticked(Scope::Play)))
        .collect();
    let secret = format!("{PREFIX}{}", tokens::random());
    let expires_at = form.get(field::DAYS).parse::<i64>().ok().map(|days| request.now + days * DAY);
    let token =
        Token { key: token_digest(&secret), name, scopes, campaign: None, at: request.now, used_at: None, expires_at };
    db.create_token(user, campaign.map(|campaign| campaign.id), &token).await?;
    drop(db);
    page(&request, Some(secret), FormState::default()).await
}
