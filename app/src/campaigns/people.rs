//! Invitations and roles.

use galaxy_engine::kit::Moment;
use galaxy_engine::kit::prose::count;
use galaxy_model::limits::INVITATION_DAYS;
use galaxy_model::{
    forms::{Action, FormState, field},
    ids::UserId,
    routes::to,
};
use leptos::prelude::*;

use super::desk::desk_page;
use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Guarded, Hidden, PostForm, Submit},
        forms::FormHtml,
        here, time,
    },
    html::IntoHtml,
};

pub struct Invitation {
    pub token: String,
    pub url: String,
    pub note: String,
    pub role: &'static str,
    pub expires_at: Moment,
    pub uses_left: i64,
}

pub struct Member {
    pub id: UserId,
    pub name: String,
    pub empire: Option<String>,
    pub roles: Vec<&'static str>,
    pub is_removable: bool,
}

const DUTIES: [(&str, &str); 3] = [("host", "Host"), ("moderator", "Moderator"), ("reporter", "Reporter")];

/// Black on white in every theme, as cameras expect.
fn qr_code(url: &str) -> Option<Html> {
    const QUIET_ZONE: usize = 4;
    let code = qrcode::QrCode::new(url).ok()?;
    let (width, modules) = (code.width(), code.to_colors().into_iter().enumerate());
    let dark = modules.filter(|(_, colour)| *colour == qrcode::Color::Dark);
    let path: String =
        dark.map(|(at, _)| format!("M{} {}h1v1h-1z", at % width + QUIET_ZONE, at / width + QUIET_ZONE)).collect();
    let side = width + 2 * QUIET_ZONE;
    let drawing = view! {
        <svg class="qr-code" viewBox=format!("0 0 {side} {side}") role="img" aria-label="The link as a QR code">
            <path d=path />
        </svg>
    };
    Some(drawing.into_html())
}

fn invitation(invitation: Invitation) -> Html {
    let note = if invitation.note.is_empty() { "Invitation".to_owned() } else { invitation.note };
    let revoke = view! {
        <ButtonForm
            action=here(to::SETTINGS_PEOPLE)
            label="Revoke"
            class="link"
            fields=[Action::Revoke.pair(), (field::TOKEN, invitation.token)]
        />
    };
    let places =
        if invitation.uses_left > 1 { format!(", {} places left", invitation.uses_left) } else { String::new() };
    let (code, is_for_a_group) = (qr_code(&invitation.url), invitation.uses_left > 1);
    view! {
        <li class="invitation">
            <span>
                <strong>{note.clone()}</strong>
                {format!(", as {}{places}, until ", invitation.role)}
                {time::date_of(invitation.expires_at)}
            </span>
            {revoke}
            <input type="text" readonly value=invitation.url aria-label=format!("Link for {note}") data-copy="yes" />
            <details class="guarded" open=is_for_a_group>
                <summary>"QR code"</summary>
                {code}
            </details>
        </li>
    }
    .into_html()
}

fn member(member: Member) -> Html {
    let duty = |(role, label): (&'static str, &'static str)| {
        view! {
            <label class="check">
                <input type="checkbox" name=role value="yes" checked=member.roles.contains(&role) />
                {label}
            </label>
        }
    };
    let roles = view! {
        <Hidden name=field::DO value=Action::Roles.key() />
        <Hidden name=field::MEMBER value=member.id.to_string() />
        {DUTIES.map(duty)}
        <button type="submit" class="quiet" aria-label=format!("Save roles of {}", member.name)>
            "Save"
        </button>
    };
    let remove = member.is_removable.then(|| {
        let form = view! {
            <ButtonForm
                action=here(to::SETTINGS_PEOPLE)
                label=format!("Remove {}", member.name)
                class="danger"
                fields=[Action::Remove.pair(), (field::MEMBER, member.id.to_string())]
            />
        };
        view! {
            <Guarded label="Remove" warning="They lose every role here, and need a new invitation to come back.">
                {form}
            </Guarded>
        }
        .into_html()
    });
    let empire = member.empire.map(|empire| format!(", of {empire}"));
    view! {
        <li>
            <span>
                <strong>{member.name}</strong>
                {empire}
            </span>
            {remove}
            <PostForm action=here(to::SETTINGS_PEOPLE) class="actions">
                {roles}
            </PostForm>
        </li>
    }
    .into_html()
}

pub fn people(invitations: Vec<Invitation>, members: Vec<Member>, form: &FormState) -> Page {
    let roles = [("player", "Player")].into_iter().chain(DUTIES.into_iter().rev()).chain([("reader", "Reader")]);
    let invite = view! {
        <Hidden name=field::DO value=Action::Invite.key() />
        <div class="field-grid">
            {form.field(field::NOTE, "Who is it for?").input("text", "off")}
            {form.field(field::ROLE, "As").select(roles)}
            {form.field(field::USES, "How many people").or_value("1").number()}
            {form
                .field(field::DAYS, "It works for")
                .select(INVITATION_DAYS.map(|days| (days.to_string(), count(days, "day"))))}
        </div>
        <Submit label="Make an invite link" />
    };
    let content = view! {
        <section class="panel">
            <h2>"Invitations"</h2>
            <p>"One link can let in your whole group. Send it any way you like, or show its QR code."</p>
            <PostForm action=here(to::SETTINGS_PEOPLE)>{invite}</PostForm>
            <ul class="rows">{invitations.into_iter().map(invitation).collect_view()}</ul>
        </section>
        <section class="panel">
            <h2>"Members"</h2>
            <p>
                "The reporter writes the news, and the moderator answers questions. One person can hold several roles, and play too: none of these roles sees a player’s secrets."
            </p>
            <ul class="rows">{members.into_iter().map(member).collect_view()}</ul>
        </section>
    };
    desk_page("People", form, content)
}
