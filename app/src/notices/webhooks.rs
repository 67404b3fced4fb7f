//! The host's view of where the campaign's news goes.

use galaxy_engine::kit::{Moment, prose::count};
use galaxy_model::{
    forms::{Action, FormState, field},
    notices::Format,
    routes::to,
};
use leptos::prelude::*;

use super::{Trouble, troubles};
use crate::{
    campaigns::desk::desk_page,
    frame::{
        Html, Page,
        buttons::{ButtonForm, Guarded, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame, here,
        parts::Copyable,
        time,
    },
    html::IntoHtml,
};

pub struct Hook {
    pub key: String,
    pub format: Format,
    pub host: String,
    pub secret: Option<String>,
    pub takes_wire: bool,
    pub delivered_at: Option<Moment>,
    /// It no longer exists, by its own answer.
    pub is_gone: bool,
}

fn row(hook: Hook) -> Html {
    let button = |action: Action, label, class| {
        view! {
            <ButtonForm
                action=here(to::SETTINGS_NOTICES)
                label
                class
                fields=[action.pair(), (field::HOOK, hook.key.clone())]
            />
        }
        .into_html()
    };
    let last = match hook.delivered_at {
        _ if hook.is_gone => {
            "It no longer exists, so nothing is sent to it. A test that arrives starts it again.".into_html()
        }
        Some(at) => view! {
            "Last delivered "
            {time::moment(at)}
            "."
        }
        .into_html(),
        None => "Nothing delivered yet.".into_html(),
    };
    view! {
        <li>
            <span>
                <strong>{hook.format.label()}</strong>
                {format!(" at {}: posts{}", hook.host, if hook.takes_wire { " and the wire" } else { "" })}
                <br />
                <small class="muted">{last}</small>
            </span>
            {button(Action::Test, "Send a test", "quiet")}
            {hook
                .secret
                .map(|secret| {
                    view! {
                        <details class="guarded">
                            <summary>"Signing secret"</summary>
                            <Copyable label="Signing secret" value=secret />
                        </details>
                    }
                })}
            <Guarded label="Remove" warning="News that is waiting for it is dropped.">
                {button(Action::Remove, "Remove this webhook", "danger")}
            </Guarded>
        </li>
    }
    .into_html()
}

pub(super) fn address_fields(form: &FormState) -> Html {
    let hint = "In Discord: Edit Channel, Integrations, Webhooks. In Slack: an app’s Incoming Webhooks. It is not shown again.";
    let kind = form.field(field::FORMAT, "Kind").select(Format::ALL.map(|format| (format.key(), format.label())));
    (kind, form.field(field::URL, "Address").hint(hint).required().input("url", "off")).into_html()
}

pub fn desk(hooks: Vec<Hook>, subscribers: usize, failures: Vec<Trouble>, form: &FormState) -> Page {
    let (path, is_public) =
        (here(to::SETTINGS_NOTICES), frame().campaign.as_ref().is_some_and(|campaign| campaign.is_public));
    let new = view! {
        <Hidden name=field::DO value=Action::Add.key() />
        <h2>"Add a webhook"</h2>
        <p>
            "It is sent each new post and report, as readers see them. On Discord and Slack, players can ask to be told there that it is their move."
            {(!is_public).then_some(" This campaign is private: whoever can read the channel will read its news.")}
        </p>
        {address_fields(form)}
        <p>
            {form
                .field(
                    field::WIRE,
                    crate::frame::worded(
                        "Send the wire too: battles, captures and the host’s decisions",
                        "Send the wire too: the game’s big moments and the host’s decisions",
                    ),
                )
                .checkbox()}
        </p>
        <Submit label="Add webhook" />
    };
    let mail = match (frame().has_mail, is_public) {
        (false, _) => {
            view! { "This site has no mail server, so players get notices in their inbox and by push." }.into_html()
        }
        (true, false) => {
            view! { "Members choose their own notices. A private campaign has no subscribers." }.into_html()
        }
        (true, true) => view! {
            {format!("Members choose their own notices. Stories go to {}. Anyone can ", count(subscribers, "reader"))}
            <a href=here(to::SUBSCRIBE)>"subscribe here"</a>
            "."
        }
        .into_html(),
    };
    let content = view! {
        {troubles(
            failures,
            view! {
                <ButtonForm
                    action=path.clone()
                    label="Try them again now"
                    class="quiet"
                    fields=[Action::Retry.pair()]
                />
            }
                .into_html(),
        )}
        {(!hooks.is_empty())
            .then(|| {
                view! {
                    <section class="panel">
                        <h2>"Webhooks"</h2>
                        <ul class="rows">{hooks.into_iter().map(row).collect_view()}</ul>
                    </section>
                }
            })}
        <PostForm action=path class="panel">
            {new}
        </PostForm>
        <section class="panel">
            <h2>"Mail"</h2>
            <p>{mail}</p>
            <p class="muted">
                "Failures appear on this page only for news that everyone knows of. That a player was sent word of a message or an offer is their secret."
            </p>
        </section>
    };
    desk_page("Notices", form, content)
}
