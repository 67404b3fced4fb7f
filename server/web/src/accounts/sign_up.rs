//! New accounts: anyone's, and the owner's.

use anyhow::Result;
use galaxy_app::accounts;
use galaxy_engine::kit::name::{Name, caseless};
use galaxy_model::{
    confirmations::Done,
    forms::{FormState, field},
    ids::UserId,
    limits::MAX_PAPER_NAME_CHARS,
    routes::to,
};
use galaxy_site::{
    accounts::{passwords, removal::FORMER_PLAYER},
    fields,
};
use galaxy_store::{Db, site_settings::Chosen};

use super::{begin_session, link_hash, local_path, throttle::Attempt};
use crate::http::{Reply, RequestContext, WebError};

/// By what right someone makes an account.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Newcomer {
    Stranger,
    Invited,
    Owner,
}

/// Makes the account that a form describes, in a transaction that the caller finishes. None if the form is refused.
pub async fn create(
    request: &RequestContext,
    form: &mut FormState,
    newcomer: Newcomer,
) -> Result<Option<(Db, UserId)>> {
    let is_owner = newcomer == Newcomer::Owner;
    let refusal = request.site.settings().chosen.registration.refusal(newcomer == Newcomer::Invited);
    refusal.filter(|_| !is_owner).into_iter().for_each(|refusal| form.refuse(field::WHOLE_FORM, refusal));
    let name = Name::new(form.get(field::NAME)).map_err(|error| form.refuse(field::NAME, error.to_string()));
    if caseless(form.get(field::NAME)).starts_with(&caseless(FORMER_PLAYER)) {
        form.refuse(field::NAME, format!("Names that start with “{FORMER_PLAYER}” are kept for deleted accounts."));
    }
    passwords::check_new(form);
    let Some(name) = name.ok().filter(|_| form.is_valid()) else { return Ok(None) };
    if let Some(refusal) = Attempt::new_account(request).count(request).await? {
        form.refuse(field::WHOLE_FORM, refusal);
        return Ok(None);
    }
    let hash = passwords::hash(form.get(field::PASSWORD)).await?;
    let mut db = request.site.store.begin().await?;
    let user = db.create_user(&name, Some(&hash), is_owner).await?;
    if user.is_none() {
        form.refuse(field::NAME, format!("The name {name} is taken. Choose another, or sign in if it is yours."));
    }
    Ok(user.map(|user| (db, user.id)))
}

pub async fn show(request: RequestContext) -> Reply {
    let form = FormState::with([(field::NEXT, local_path(request.query("next").unwrap_or_default()))]);
    Ok(request.page(|| accounts::register(&form)))
}

pub async fn submit(request: RequestContext) -> Reply {
    let mut form = request.form();
    match create(&request, &mut form, Newcomer::Stranger).await? {
        Some((db, user)) => begin_session(&request, db, user, local_path(request.field(field::NEXT))).await,
        None => Ok(request.form_page(false, || accounts::register(&form))),
    }
}

async fn check_owner_link(request: &RequestContext) -> Result<(), WebError> {
    request.db().await?.is_owner_link(&link_hash(request), request.now).await?.then_some(()).ok_or(WebError::DeadLink)
}

pub async fn show_setup(request: RequestContext) -> Reply {
    check_owner_link(&request).await?;
    Ok(request.page(|| accounts::set_up(&FormState::default())))
}

pub async fn submit_setup(request: RequestContext) -> Reply {
    check_owner_link(&request).await?;
    let mut form = request.form();
    let name = fields::line(&mut form, field::TITLE, "The site’s name", false, MAX_PAPER_NAME_CHARS);
    let Some((mut db, user)) = create(&request, &mut form, Newcomer::Owner).await? else {
        return Ok(request.form_page(false, || accounts::set_up(&form)));
    };
    if !db.use_link(&link_hash(&request)).await? {
        return Err(WebError::DeadLink);
    }
    db.give_hostless_campaigns_to_owner().await?;
    if !name.is_empty() {
        let chosen = Chosen { name: Some(name), ..db.site_settings().await? };
        db.save_site_settings(&chosen).await?;
    }
    let response = begin_session(&request, db, user, to::HOME.done(Done::Owner)).await?;
    request.site.read_settings().await?;
    Ok(response)
}
