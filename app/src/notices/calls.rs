use galaxy_engine::kit::prose::{count, list};
use galaxy_model::{
    forms::{FormState, field},
    notices::Format,
    routes::to,
};
use leptos::prelude::*;

use crate::{
    accounts::slim,
    frame::{Html, Page, buttons::PostForm, forms::FormHtml, frame, here},
    html::IntoHtml,
};

pub struct Calls {
    pub email: Option<String>,
    pub devices: usize,
    pub own_webhook: Option<Format>,
    /// The chat services that the campaign posts to.
    pub channels: Vec<Format>,
}

/// `state` is how it stands, if it is on.
fn way(title: &'static str, state: Option<String>, label: &'static str, href: String) -> Html {
    let (label, class) = if state.is_some() { ("Change", "") } else { (label, "button quiet") };
    view! {
        <li>
            <span>
                <strong>{title}</strong>
                {state
                    .map(|state| {
                        view! {
                            " "
                            <span class="tag done">"On"</span>
                            {state}
                        }
                    })}
            </span>
            <a class=class href=href>
                {label}
            </a>
        </li>
    }
    .into_html()
}

fn channel(channels: &[Format], form: &FormState) -> Html {
    let hint = |format: &Format| match format {
        Format::Slack => "In Slack, open your profile, then ⋮ and Copy member ID.",
        _ => "In Discord, turn on Developer Mode under Advanced, then open your profile and Copy User ID.",
    };
    let (hints, services): (Vec<_>, Vec<_>) = channels.iter().map(|format| (hint(format), format.label())).unzip();
    view! {
        <PostForm action=here(to::CALLS) class="panel">
            <h2>"In the group’s channel"</h2>
            <p>
                "The channel hears “your move”, with your name, whenever everyone can see that the game waits for you. Leave this blank for no mention."
            </p>
            {form
                .field(field::HANDLE, format!("Your {} id", list(services, "or")))
                .hint(hints.join(" "))
                .input("text", "off")}
            <button type="submit" class="quiet">
                "Mention me"
            </button>
        </PostForm>
    }
    .into_html()
}

pub fn calls(calls: &Calls, form: &FormState) -> Page {
    let devices = (calls.devices > 0).then(|| count(calls.devices, "device"));
    let ways = [
        Some(way("On your phone", devices, "Turn on push", to::ACCOUNT_NOTICES.anchor("push").href())),
        frame()
            .has_mail
            .then(|| way("By mail", calls.email.clone(), "Add your address", to::ACCOUNT_ADDRESS.href().to_owned())),
        Some(way(
            "In a chat of your own",
            calls.own_webhook.map(|it| it.label().to_owned()),
            "Add a webhook",
            to::ACCOUNT_NOTICES.anchor("webhook").href(),
        )),
    ];
    let content = view! {
        {form.summary()}
        {(!calls.channels.is_empty()).then(|| channel(&calls.channels, form))}
        <ul class="rows">{ways}</ul>
        <p>
            <a class="button" href=here(to::PLAYERS)>
                "Done"
            </a>
        </p>
    };
    slim(
        "How shall we call you?",
        "The game is slow, so it tells you when it needs you. Choose any of these, now or later under Your seat.",
        content,
    )
}
