//! Who may do what. A handler names its permission in its signature, as `Allowed<can::Host>`.
//!
//! No permission shows hidden state: that takes a `Player`, the proof of a seat, or a `Referee`.

use std::marker::PhantomData;

use axum::{extract::FromRequestParts, http::request::Parts};
use galaxy_site::play::refereeing::Referee;
use galaxy_store::{accounts::User, people::Role};

use super::CampaignContext;
use crate::http::{RequestContext, WebError};

pub trait Permission {
    /// Any one of them will do.
    const ROLES: &[Role];
    /// What anyone else is told.
    const REFUSAL: &str;
}

pub mod can {
    use galaxy_store::people::Role;

    const MEMBERS: &[Role] = &[Role::Host, Role::Moderator, Role::Reporter, Role::Player, Role::Reader];
    const HOSTS: &[Role] = &[Role::Host];
    const MODERATORS: &[Role] = &[Role::Moderator, Role::Host];
    const REPORTERS: &[Role] = &[Role::Reporter, Role::Host];

    macro_rules! permissions {
        ($($name:ident: $roles:ident, $refusal:literal;)+) => {$(
            pub struct $name;

            impl super::Permission for $name {
                const ROLES: &[Role] = $roles;
                const REFUSAL: &str = $refusal;
            }
        )+};
    }

    permissions! {
        Host: HOSTS, "Only the campaign’s host can do that.";
        Write: REPORTERS, "The newsroom is for the campaign’s reporter and host.";
        ModerateComments: MODERATORS, "Only the campaign’s moderator or host can moderate comments.";
        Answer: MODERATORS, "Only the campaign’s moderator or host can answer.";
        Comment: MEMBERS, "Only members of the campaign can comment.";
        Ask: MEMBERS, "Only members of the campaign can ask.";
        FollowUpQuestions: MEMBERS, "Only members of the campaign can do that.";
        Dispute: MEMBERS, "Only a player can open a dispute.";
        ManageOwnSeat: MEMBERS, "Only members of the campaign have a seat.";
        ReadCards: MEMBERS, "Only the campaign’s members can read its cards.";
        ReadRecordWithCards: MEMBERS,
            "This game was played with its group’s own cards, so only its members can read its record.";
    }
}

impl CampaignContext {
    pub fn may<P: Permission>(&self, _: P) -> bool {
        P::ROLES.iter().any(|role| self.roles.contains(role))
    }

    /// For a handler whose permission depends on what is asked.
    pub fn require<P: Permission>(&self, _: P) -> Result<&User, WebError> {
        self.user_who_may::<P>()
    }

    /// Unlike a permission, this can show hidden state.
    pub fn referee(&self) -> Result<Referee, WebError> {
        let referee = Referee::of(&self.campaign, &self.roles, &self.entrants, self.request.user()?.id);
        referee.ok_or(WebError::Forbidden("Only whoever referees this game can do that."))
    }

    fn user_who_may<P: Permission>(&self) -> Result<&User, WebError> {
        let user = self.request.user()?;
        P::ROLES.iter().any(|role| self.roles.contains(role)).then_some(user).ok_or(WebError::Forbidden(P::REFUSAL))
    }
}

/// A request by a user who has the permission in this campaign.
pub struct Allowed<P> {
    pub ctx: CampaignContext,
    pub user: User,
    pub permission: PhantomData<fn() -> P>,
}

impl<S: Send + Sync, P: Permission> FromRequestParts<S> for Allowed<P> {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, WebError> {
        let ctx = CampaignContext::from_request_parts(parts, state).await?;
        let user = ctx.user_who_may::<P>()?.clone();
        Ok(Self { ctx, user, permission: PhantomData })
    }
}

/// A request by the site's owner.
pub struct Owner {
    pub request: RequestContext,
    pub user: User,
}

impl<S: Send + Sync> FromRequestParts<S> for Owner {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, WebError> {
        let request = RequestContext::from_request_parts(parts, state).await?;
        let user = request.user()?.clone();
        if !user.is_owner {
            return Err(WebError::Forbidden("Only the site’s owner can do that."));
        }
        Ok(Self { request, user })
    }
}

pub fn creator(request: &RequestContext) -> Result<&User, WebError> {
    let refusal = WebError::Forbidden("Only the site’s owner, and those whom they allow, can create a campaign.");
    Some(request.user()?).filter(|user| user.can_create()).ok_or(refusal)
}

/// What a suspended user can still send: their own account's forms, and whatever a game or its players wait for.
pub(crate) fn is_open_to_the_suspended(path: &str) -> bool {
    const PLAY: [&str; 9] =
        ["turn", "table", "seat", "calls", "edition", "game-master", "script", "referee", "disputes"];
    match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["sign-in" | "sign-out" | "account" | "unsubscribe", ..] => true,
        ["c", _, part, ..] => PLAY.contains(&part),
        ["api", _, "campaigns", _, part, ..] => part != "posts",
        _ => false,
    }
}
