//! The host invites people and gives out roles.

use anyhow::Result;
use galaxy_app::campaigns::people;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FieldName, FormState, field},
    ids::UserId,
    limits::{DAY, INVITATION_DAYS, MAX_INVITATION_USES, MAX_OPEN_INVITATIONS, MAX_TITLE_CHARS},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{fields, notices::notify, play::settle_and_commit};
use galaxy_store::{
    Db,
    people::{Invitation, Member, Role},
    tokens,
};

use crate::{
    context::{
        CampaignContext, OVERTAKEN,
        permissions::{Allowed, can},
    },
    http::Reply,
};

const DUTIES: [Role; 3] = [Role::Host, Role::Moderator, Role::Reporter];

fn is_in_the_game(ctx: &CampaignContext, member: &Member) -> bool {
    ctx.entrants.iter().any(|entrant| {
        (entrant.user_id == member.user_id && entrant.seat.is_some() && !entrant.is_out)
            || entrant.absence.is_some_and(|(away, _)| away == member.user_id)
    })
}

async fn page(ctx: &CampaignContext, form: FormState) -> Reply {
    let host = ctx.require(can::Host)?;
    let mut db = ctx.request.db().await?;
    let invitations =
        db.invitations(ctx.campaign.id, ctx.request.now).await?.into_iter().map(|invitation| people::Invitation {
            url: format!("{}{}", ctx.request.origin, to::INVITE.with(&invitation.token)),
            token: invitation.token,
            note: invitation.note,
            role: invitation.role.key(),
            expires_at: invitation.expires_at,
            uses_left: invitation.uses_left,
        });
    let members = db.members(ctx.campaign.id).await?.into_iter().map(|member| people::Member {
        id: member.user_id,
        empire: ctx
            .entrants
            .iter()
            .find(|entrant| entrant.user_id == member.user_id && entrant.is_accepted)
            .map(|entrant| entrant.name().to_owned()),
        roles: member.roles.iter().map(|role| role.key()).collect(),
        is_removable: member.user_id != host.id && !is_in_the_game(ctx, &member),
        name: member.name,
    });
    Ok(ctx.form_page(form.is_valid(), || people::people(invitations.collect(), members.collect(), &form)))
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    page(&ctx, FormState::default()).await
}

pub async fn submit(Allowed { ctx, user: ref host, .. }: Allowed<can::Host>) -> Reply {
    let id = ctx.campaign.id;
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let db = &mut tx.db;
    let member = db.members(id).await?.into_iter().find(|member| member.user_id.to_string() == form.get(field::MEMBER));
    let done = match (ctx.request.action(), member) {
        (Action::Invite, _) => invite(&ctx, db, host.id, &mut form).await.map(|()| Done::Invited)?,
        (Action::Revoke, _) => {
            if db.revoke_invitation(id, form.get(field::TOKEN)).await? {
                ctx.log(db, "revoked an invitation.").await?;
            }
            Done::Removed
        }
        (Action::Roles, Some(member)) => {
            // A member with no duty left stays a member.
            db.grant(id, member.user_id, Role::Reader).await?;
            for duty in DUTIES {
                let is_wanted = !form.get(FieldName::listed(duty.key())).is_empty();
                if is_wanted != member.roles.contains(&duty) {
                    let deed = if is_wanted {
                        format!("made {} a {}.", member.name, duty.key())
                    } else {
                        format!("ended {}’s time as a {}.", member.name, duty.key())
                    };
                    ctx.log(db, &deed).await?;
                    if member.user_id != host.id {
                        let news = format!("You are {} a {}.", if is_wanted { "now" } else { "no longer" }, duty.key());
                        notify(
                            db,
                            Some(&ctx.campaign),
                            member.user_id,
                            Item::new(Kind::Campaign, ctx.request.now, news, to::PLAYERS),
                        )
                        .await?;
                    }
                }
                match is_wanted {
                    false => db.revoke(id, member.user_id, duty).await?,
                    true => db.grant(id, member.user_id, duty).await?,
                }
            }
            Done::Saved
        }
        (Action::Remove, Some(member)) if !is_in_the_game(&ctx, &member) => {
            ctx.log(db, &format!("removed {} from the campaign.", member.name)).await?;
            db.delete_entrant(id, member.user_id).await?;
            let news = format!("The host has removed you from {}.", ctx.campaign.title);
            notify(db, None, member.user_id, Item::new(Kind::Campaign, ctx.request.now, news, to::HOME.href())).await?;
            for role in member.roles {
                db.revoke(id, member.user_id, role).await?;
            }
            Done::Removed
        }
        _ => {
            form.refuse(field::WHOLE_FORM, OVERTAKEN);
            Done::Saved
        }
    };
    db.revoke_former_hosts_invitations(id).await?;
    galaxy_site::blog::publishing::hold_back_orphans(db, &ctx.campaign, ctx.request.now).await?;
    let hosts: Vec<UserId> = db
        .members(id)
        .await?
        .iter()
        .filter(|member| member.roles.contains(&Role::Host))
        .map(|member| member.user_id)
        .collect();
    if hosts.is_empty() {
        form.refuse(field::WHOLE_FORM, "A campaign needs a host. Make someone else a host first.");
    }
    if !form.is_valid() {
        drop(tx);
        return page(&ctx, form).await;
    }
    settle_and_commit(tx).await?;
    let place = if hosts.contains(&host.id) { to::SETTINGS_PEOPLE } else { to::FRONT };
    Ok(ctx.redirect(place.done(done)))
}

async fn invite(ctx: &CampaignContext, db: &mut Db, host: UserId, form: &mut FormState) -> Result<()> {
    let note = fields::line(form, field::NOTE, "The note", false, MAX_TITLE_CHARS);
    if db.invitations(ctx.campaign.id, ctx.request.now).await?.len() >= MAX_OPEN_INVITATIONS {
        form.refuse(
            field::WHOLE_FORM,
            format!("A campaign can have at most {MAX_OPEN_INVITATIONS} open invitations. Revoke one first."),
        );
    }
    let uses = Some(form.get(field::USES).trim()).filter(|typed| !typed.is_empty()).map_or(Ok(1), str::parse);
    let uses = uses.ok().filter(|uses| (1..=MAX_INVITATION_USES).contains(uses));
    let days = INVITATION_DAYS.into_iter().find(|days| days.to_string() == form.get(field::DAYS));
    match (Role::from_key(form.get(field::ROLE)), uses) {
        (None, _) => form.refuse(field::ROLE, "Choose a role from the list."),
        (_, None) => form.refuse(field::USES, format!("A link can let in from 1 to {MAX_INVITATION_USES} people.")),
        (Some(role), Some(2..)) if DUTIES.contains(&role) => {
            form.refuse(field::USES, "A link for a host, a moderator or a reporter lets in one person.")
        }
        (Some(role), Some(uses_left)) => {
            let people =
                if uses_left == 1 { format!("a {}", role.key()) } else { format!("{uses_left} {}s", role.key()) };
            ctx.log(db, &format!("made an invitation for {people}.")).await?;
            let expires_at = ctx.request.now + days.unwrap_or(INVITATION_DAYS[0]) * DAY;
            let new = Invitation { token: tokens::random(), role, note, expires_at, uses_left };
            db.create_invitation(ctx.campaign.id, host, &new).await?
        }
    }
    Ok(())
}
