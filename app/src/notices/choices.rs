//! Which notices go where, and when.

use galaxy_engine::kit::{Moment, prose::count};
use galaxy_model::{
    forms::{Action, FormState, field},
    notices::{Kind, Pace, REMINDER_HOURS},
    routes::to,
};
use leptos::prelude::*;

use super::{Trouble, troubles};
use crate::{
    accounts::own::account_page,
    frame::{
        Html, Page,
        buttons::{ButtonForm, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame,
        parts::Copyable,
        time,
    },
    html::IntoHtml,
};

const PATH: &str = to::ACCOUNT_NOTICES.href();

pub struct Choices {
    pub email: Option<String>,
    pub zone: Option<String>,
    pub push_key: String,
    /// Key, name, and when it was added.
    pub devices: Vec<(String, String, Moment)>,
    pub calendar: Option<String>,
    pub webhook: Option<super::webhooks::Hook>,
    pub failures: Vec<Trouble>,
}

fn kinds(form: &FormState) -> Html {
    let row = |kind: Kind| {
        let paces = kind.paces().iter().map(|pace| {
            let label = match pace {
                Pace::Now => "At once",
                Pace::Digest => "In the daily digest",
                Pace::Never => "Never",
            };
            (pace.key(), label)
        });
        view! {
            <fieldset class="notice-kind">
                <legend>{kind.names()[1]}</legend>
                {form.field(format!("mail_{}", kind.key()), "Mail").select(paces)}
                {form.field(format!("push_{}", kind.key()), "Push").checkbox()}
            </fieldset>
        }
    };
    Kind::ALL.map(row).into_html()
}

fn hours(zone: Option<String>, form: &FormState) -> Html {
    let hours = || (0..24).map(|hour| (hour.to_string(), format!("{hour:02}:00")));
    let or_none = || [(String::new(), "None".to_owned())].into_iter().chain(hours());
    let leads = REMINDER_HOURS.map(|hours| (hours.to_string(), format!("{} before it ends", count(hours, "hour"))));
    view! {
        <h2>"When"</h2>
        <p class="muted">
            {format!("Hours are in {}. ", zone.unwrap_or_else(|| "each campaign’s time zone".to_owned()))}
            <a href=to::ACCOUNT.href()>"Change your zone"</a>"."
        </p>
        <div class="field-grid">
            {form.field(field::REMINDER_HOURS, "Remind me of the day").select(leads)}
            {form.field(field::DIGEST_HOUR, "Send the digest at").select(hours())}
            {form.field(field::QUIET_FROM, "Quiet from").select(or_none())}
            {form.field(field::QUIET_UNTIL, "Quiet until").select(or_none())}
        </div>
        <p class="muted">
            "Mail and pushes wait until quiet hours end. A reminder of the day comes before they begin."
        </p>
        <p>{form.field(field::ATTACKS_BREAK_QUIET, "Let an attack through in quiet hours").checkbox()}</p>
    }
    .into_html()
}

fn devices(push_key: String, devices: Vec<(String, String, Moment)>) -> Html {
    let row = |(key, name, at): (String, String, Moment)| {
        let button = |action: Action, label, class| {
            view! { <ButtonForm action=PATH label class fields=[action.pair(), (field::DEVICE, key.clone())] /> }
                .into_html()
        };
        view! {
            <li>
                <span>
                    <strong>{name}</strong>
                    ", added "
                    {time::date_of(at)}
                </span>
                <span class="actions">
                    {button(Action::Test, "Send a test", "quiet")}{button(Action::Forget, "Remove", "quiet")}
                </span>
            </li>
        }
    };
    let fields = view! {
        <Hidden name=field::DO value=Action::Push.key() />
        <Hidden name=field::ENDPOINT value="" />
        <Hidden name=field::P256DH value="" />
        <Hidden name=field::AUTH value="" />
    };
    view! {
        <section class="panel" id="push" data-key=push_key>
            <h2>"On your phone"</h2>
            <p>
                "Notices can be pushed to any browser that you allow. On an iPhone or iPad, first add this site to the Home Screen from the Share menu, and open it from there."
            </p>
            <ul class="rows">{devices.into_iter().map(row).collect_view()}</ul>
            <p class="muted" role="status" id="push-state">
                "Adding this device needs JavaScript."
            </p>
            <PostForm action=PATH>
                {fields}<button type="submit" hidden>
                    "Push to this device"
                </button>
            </PostForm>
        </section>
    }
    .into_html()
}

fn webhook(hook: Option<super::webhooks::Hook>, form: &FormState) -> Html {
    let content = match hook {
        Some(hook) => view! {
            <p>
                {format!("Your notices go to {} at {}, whenever they would be pushed.", hook.format.label(), hook.host)}
            </p>
            {hook.secret.map(|secret| view! { <Copyable label="Signing secret" value=secret /> })}
            <ButtonForm action=PATH label="Remove this webhook" class="quiet" fields=[Action::Remove.pair()] />
        }
        .into_html(),
        None => view! {
            <p>
                "Notices can go to a Discord or Slack channel. Use one that only you can read: they tell of attacks and offers."
            </p>
            <PostForm action=PATH>
                <Hidden name=field::DO value=Action::Add.key() />
                {super::webhooks::address_fields(form)}
                <button type="submit" class="quiet">
                    "Add it, and send a test"
                </button>
            </PostForm>
        }
        .into_html(),
    };
    view! {
        <section class="panel" id="webhook">
            <h2>"In a chat of your own"</h2>
            {content}
        </section>
    }
    .into_html()
}

fn calendar(link: Option<String>) -> Html {
    let button = |action: Action, label, class| {
        view! { <ButtonForm action=PATH label class fields=[action.pair()] /> }.into_html()
    };
    let content = match link {
        Some(link) => view! {
            <Copyable label="Your calendar’s link" value=link />
            <div class="actions">
                {button(Action::Calendar, "Replace the link", "quiet")}
                {button(Action::NoCalendar, "Turn it off", "quiet")}
            </div>
        }
        .into_html(),
        None => button(Action::Calendar, "Make a calendar link", "quiet"),
    };
    let about = "Subscribe to a link in your calendar app to see when each turn closes, and when an attack must be \
                 answered. Anyone who has the link sees those times.";
    view! {
        <section class="panel">
            <h2>"In your calendar"</h2>
            <p>{about}</p>
            {content}
        </section>
    }
    .into_html()
}

pub fn choices(choices: Choices, form: &FormState) -> Page {
    let mail = match choices.email {
        _ if !frame().has_mail => view! { "This site sends no mail, so only the inbox and pushes apply." }.into_html(),
        Some(email) => view! {
            {format!("Mail goes to {email}. ")}
            <a href=to::ACCOUNT_ADDRESS.href()>"Change it"</a>
            "."
        }
        .into_html(),
        None => view! {
            <a href=to::ACCOUNT_ADDRESS.href()>"Add your address"</a>
            " to get mail."
        }
        .into_html(),
    };
    let what = view! {
        <Hidden name=field::DO value=Action::Choose.key() />
        <h2>"What you are sent"</h2>
        <p>
            "Everything reaches your "<a href=to::INBOX.href()>"inbox"</a>". "{mail}
            " Mail and pushes hold none of your secrets."
        </p>
        {kinds(form)}
        {hours(choices.zone, form)}
        <Submit label="Save choices" />
    };
    let content = (
        troubles(choices.failures, ().into_html()),
        devices(choices.push_key, choices.devices),
        view! {
            <PostForm action=PATH class="panel">
                {what}
            </PostForm>
        }
        .into_html(),
        webhook(choices.webhook, form),
        calendar(choices.calendar),
    );
    Page { script: Some("push.js"), ..account_page("Notices", form, content) }
}
