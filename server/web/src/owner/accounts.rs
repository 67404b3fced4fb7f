//! Every account, by name alone: suspending, removing, and letting someone create campaigns.

use anyhow::Result;
use galaxy_app::owner::accounts::{Account, accounts};
use galaxy_engine::kit::name::caseless;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{
    accounts::{announce_everywhere, announce_in, removal},
    changes::EVERYTHING,
    notices::notify,
};
use galaxy_store::{Db, accounts::User};

use crate::{
    context::{OVERTAKEN, permissions::Owner},
    http::{Reply, RequestContext, redirect},
};

const PER_PAGE: i64 = 50;

async fn page(request: &RequestContext, mut form: FormState) -> Reply {
    let (wanted, pages) = (request.query("q").unwrap_or_default(), request.pages(PER_PAGE));
    form.set(field::Q, wanted);
    let (users, paging) = pages.cut(request.db().await?.accounts(&caseless(wanted.trim()), pages.window()).await?);
    let shown = |User { id, name, is_owner, may_create, is_suspended, .. }| Account {
        id,
        name,
        is_owner,
        may_create,
        is_suspended,
    };
    Ok(request.form_page(form.is_valid(), || accounts(users.into_iter().map(shown).collect(), paging, &form)))
}

pub async fn show(Owner { request, .. }: Owner) -> Reply {
    page(&request, FormState::default()).await
}

/// Someone whom a game needs keeps their sessions and their seat, so that an owner cannot cost a rival a turn.
async fn set_suspended(request: &RequestContext, db: &mut Db, owner: &User, user: User) -> Result<()> {
    db.save_standing(&user).await?;
    let games = removal::games_needing(db, user.id).await?;
    let (deed, news) = match user.is_suspended {
        true => (
            format!(
                "suspended the account of {}, as the site’s owner. They play on, and can do nothing else.",
                user.name
            ),
            "The site’s owner has suspended your account. You can still play your games.",
        ),
        false => (format!("ended the suspension of {}.", user.name), "Your account is no longer suspended."),
    };
    for campaign in &games {
        announce_in(db, campaign, (&owner.name, &deed), request.now).await?;
    }
    if user.is_suspended && games.is_empty() {
        return db.end_all_access(user.id).await;
    }
    notify(db, None, user.id, Item::new(Kind::Seat, request.now, news, to::HOME.href())).await
}

async fn remove(request: &RequestContext, db: &mut Db, owner: &User, user: &User, form: &mut FormState) -> Result<()> {
    let (name, campaigns) = (&user.name, removal::lock_campaigns(db, user.id).await?);
    if !removal::games_needing(db, user.id).await?.is_empty() {
        form.refuse(field::WHOLE_FORM, format!("{name} has a part in a game that is not over. You can suspend them."));
    } else if !removal::hosted_alone(db, user.id).await?.is_empty() {
        form.refuse(field::WHOLE_FORM, format!("{name} is the only host of a campaign. You can suspend them."));
    } else {
        let deed = format!("removed the account of {name}, as the site’s owner.");
        announce_everywhere(db, user.id, (&owner.name, &deed), request.now).await?;
        removal::erase(db, user.id, &campaigns, request.now).await?;
    }
    Ok(())
}

pub async fn submit(Owner { request, user: ref owner }: Owner) -> Reply {
    let (mut form, mut db) = (request.form(), request.site.store.begin().await?);
    let user = db.account(request.field(field::USER).parse().unwrap_or_default()).await?.filter(|user| !user.is_owner);
    match (request.action(), user) {
        (action @ (Action::Allow | Action::Revoke), Some(user)) => {
            db.save_standing(&User { may_create: action == Action::Allow, ..user }).await?;
            if action == Action::Allow && !user.may_create {
                let news = Item::new(Kind::Seat, request.now, "You can now create campaigns.", to::NEW_CAMPAIGN.href());
                notify(&mut db, None, user.id, news).await?;
            }
        }
        (action @ (Action::Pause | Action::Resume), Some(user)) if user.is_suspended != (action == Action::Pause) => {
            set_suspended(&request, &mut db, owner, User { is_suspended: action == Action::Pause, ..user }).await?;
        }
        (Action::Remove, Some(user)) => remove(&request, &mut db, owner, &user, &mut form).await?,
        _ => form.refuse(field::WHOLE_FORM, OVERTAKEN),
    }
    if !form.is_valid() {
        drop(db);
        return page(&request, form).await;
    }
    db.commit().await?;
    request.site.changes.announce(EVERYTHING);
    Ok(redirect(to::OWNER_ACCOUNTS.done(if request.action() == Action::Remove { Done::Removed } else { Done::Saved })))
}
