//! Resets of a password that go through the owner.
//!
//! A reset link opens an account's secrets, and an owner can have any number of accounts. So nothing rests on who
//! is shown it: it is announced at each step, and waits for its user's consent or for its notice to run out.

use anyhow::Result;
use galaxy_app::accounts::recovery::{self, PendingReset};
use galaxy_engine::kit::name::caseless;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    ids::UserId,
    limits::{DAY, RESET_NOTICE},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{
    accounts::{announce_everywhere, issue_reset_link},
    notices::notify,
};
use galaxy_store::{accounts::User, recovery::Reset};

use crate::{
    context::{OVERTAKEN, permissions::Owner},
    http::{Reply, RequestContext, redirect},
};

fn shown(reset: Reset, request: &RequestContext) -> PendingReset {
    PendingReset { id: reset.user.0, user: reset.user.1, due_at: reset.due_at, is_due: reset.due_at <= request.now }
}

/// `link` is one that has just been made, and whom it is for.
async fn page(request: &RequestContext, link: Option<(UserId, String)>, form: FormState) -> Reply {
    let resets = request.db().await?.resets().await?.into_iter().map(|reset| shown(reset, request)).collect();
    Ok(request.form_page(form.is_valid(), || recovery::owners_resets(resets, link, &form)))
}

pub async fn show(Owner { request, .. }: Owner) -> Reply {
    page(&request, None, FormState::default()).await
}

async fn propose(request: &RequestContext, owner: &User, form: &mut FormState) -> Result<()> {
    let mut db = request.site.store.begin().await?;
    let Some(user) = db.user_named(&caseless(form.get(field::NAME))).await? else {
        form.refuse(field::NAME, format!("There is no account named “{}”.", form.get(field::NAME).trim()));
        return Ok(());
    };
    if user.id == owner.id {
        form.refuse(field::NAME, "Your own password is on your account page.");
        return Ok(());
    }
    let due_at = request.now + if db.campaigns_of(user.id).await?.is_empty() { 0 } else { RESET_NOTICE };
    db.drop_reset(user.id).await?;
    db.save_reset(user.id, due_at).await?;
    let deed = format!(
        "asked, as the site’s owner, for a link that resets the password of {}. It will be shown in {} days, unless \
         {0} answers first.",
        user.name,
        RESET_NOTICE / DAY
    );
    announce_everywhere(&mut db, user.id, (&owner.name, &deed), request.now).await?;
    let text = "The site’s owner has asked to reset your password. You can refuse.";
    notify(&mut db, None, user.id, Item::new(Kind::Seat, request.now, text, to::ACCOUNT_RESETS.href())).await?;
    db.commit().await
}

async fn take_link(request: &RequestContext, owner: &User, reset: &Reset) -> Result<String> {
    let mut db = request.site.store.begin().await?;
    let path = issue_reset_link(&mut db, reset.user.0, request.now).await?;
    let deed = format!("has been shown the link that resets the password of {}.", reset.user.1);
    announce_everywhere(&mut db, reset.user.0, (&owner.name, &deed), request.now).await?;
    let text = "The site’s owner has been shown the link that resets your password.";
    notify(&mut db, None, reset.user.0, Item::new(Kind::Seat, request.now, text, to::ACCOUNT_RESETS.href())).await?;
    db.commit().await.map(|()| format!("{}{path}", request.origin))
}

async fn call_off(request: &RequestContext, by: &User, reset: &Reset) -> Result<()> {
    let mut db = request.site.store.begin().await?;
    db.drop_reset(reset.user.0).await?;
    announce_everywhere(
        &mut db,
        reset.user.0,
        (&by.name, &format!("called off the reset of {}’s password.", reset.user.1)),
        request.now,
    )
    .await?;
    db.commit().await
}

async fn in_form(request: &RequestContext) -> Result<Option<Reset>> {
    Ok(request
        .db()
        .await?
        .resets()
        .await?
        .into_iter()
        .find(|reset| reset.user.0.to_string() == request.field(field::USER)))
}

pub async fn submit(Owner { request, user: ref owner }: Owner) -> Reply {
    let mut form = request.form();
    match (request.action(), in_form(&request).await?) {
        (Action::Propose, _) => propose(&request, owner, &mut form).await?,
        (Action::Cancel, Some(reset)) => call_off(&request, owner, &reset).await?,
        (Action::Show, Some(reset)) if reset.due_at <= request.now => {
            return page(&request, Some((reset.user.0, take_link(&request, owner, &reset).await?)), form).await;
        }
        _ => form.refuse(field::WHOLE_FORM, OVERTAKEN),
    }
    if form.is_valid() {
        Ok(redirect(to::OWNER_PASSWORDS.done(Done::Answered)))
    } else {
        page(&request, None, form).await
    }
}

async fn resets_page(request: &RequestContext, form: FormState) -> Reply {
    let user = request.user()?.id;
    let own = request.db().await?.resets().await?.into_iter().find(|reset| reset.user.0 == user);
    Ok(request.form_page(form.is_valid(), || recovery::own_reset(own.map(|reset| shown(reset, request)), &form)))
}

pub async fn show_own(request: RequestContext) -> Reply {
    resets_page(&request, FormState::default()).await
}

pub async fn answer(request: RequestContext) -> Reply {
    let user = request.user()?;
    let mut form = request.form();
    match (request.action(), in_form(&request).await?) {
        (Action::Refuse, Some(reset)) if reset.user.0 == user.id => call_off(&request, user, &reset).await?,
        (Action::Consent, Some(reset)) if reset.user.0 == user.id => {
            let mut db = request.site.store.begin().await?;
            db.save_reset(user.id, request.now).await?;
            for owner in db.owners().await? {
                let text = format!("{} agrees to the reset. You can now see the link.", reset.user.1);
                notify(&mut db, None, owner, Item::new(Kind::Seat, request.now, text, to::OWNER_PASSWORDS.href()))
                    .await?;
            }
            announce_everywhere(&mut db, user.id, (&user.name, "agreed to the reset of their password."), request.now)
                .await?;
            db.commit().await?;
        }

        _ => form.refuse(field::WHOLE_FORM, OVERTAKEN),
    }
    if form.is_valid() {
        Ok(redirect(to::ACCOUNT_RESETS.done(Done::Answered)))
    } else {
        resets_page(&request, form).await
    }
}
