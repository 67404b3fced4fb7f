//! The pages of one's own account.

use galaxy_engine::kit::Moment;
use galaxy_model::{
    forms::{Action, FormState, field},
    routes::{OnSite, Route, to},
};
use leptos::prelude::*;

use super::{password_hint, slim};
use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, PostForm, Submit},
        forms::FormHtml,
        frame,
        parts::{Empty, PageHead},
        time::{self, zone_choices},
    },
    html::IntoHtml,
};

pub(crate) fn account_page(title: &'static str, form: &FormState, content: impl IntoHtml) -> Page {
    let tabs = [
        (to::ACCOUNT, "Account"),
        (to::ACCOUNT_NOTICES, "Notices"),
        (to::ACCOUNT_ADDRESS, "Address"),
        (to::ACCOUNT_SESSIONS, "Sessions"),
        (to::ACCOUNT_TOKENS, "API tokens"),
        (to::ACCOUNT_DATA, "Your data"),
    ];
    let tab = |(path, label): (Route<OnSite>, &'static str)| {
        view! {
            <a href=path.href() aria-current=(label == title).then_some("page")>
                {label}
            </a>
        }
    };
    let body = view! {
        <div class="narrow">
            <PageHead title="Your account" lede=format!("Signed in as {}.", frame().user.clone().unwrap_or_default()) />
            <nav class="tabs wrapping" aria-label="Your account">
                {tabs.map(tab)}
            </nav>
            {form.summary()}
            {content.into_html()}
        </div>
    };
    Page::new(format!("{title} · Your account"), body)
}

pub(super) fn current_password(has_password: bool, form: &FormState) -> Option<Html> {
    has_password.then(|| {
        form.field(field::CURRENT_PASSWORD, "Current password").required().input("password", "current-password")
    })
}

pub fn account(form: &FormState, has_password: bool) -> Page {
    let zones = [(String::new(), "Wherever my browser is".to_owned())].into_iter().chain(zone_choices());
    let zone = view! {
        <h2>"Time zone"</h2>
        {form
            .field(field::ZONE, "Show times in")
            .hint("In mail, and without JavaScript, “wherever my browser is” means each campaign’s own zone.")
            .select(zones)}
        <Submit label="Save time zone" />
    };
    let password = view! {
        <h2>"Password"</h2>
        <p class="muted">
            "A new one signs your other devices out, and ends your API tokens, pushes, private webhook and calendar link."
        </p>
        {current_password(has_password, form)}
        {form.field(field::PASSWORD, "New password").hint(password_hint()).required().input("password", "new-password")}
        <Submit label="Save password" />
    };
    account_page(
        "Account",
        form,
        (
            view! {
                <PostForm action=to::ACCOUNT_ZONE.href() class="panel">
                    {zone}
                </PostForm>
            }
            .into_html(),
            view! {
                <PostForm action=to::ACCOUNT_PASSWORD.href() class="panel">
                    {password}
                </PostForm>
            }
            .into_html(),
        ),
    )
}

pub fn address(confirmed: Option<String>, waiting: Option<String>, has_password: bool, form: &FormState) -> Page {
    let present = (confirmed.is_some() || waiting.is_some()).then(|| {
        view! {
            <section class="panel">
                <h2>"Your address"</h2>
                {confirmed.map(|email| view! { <p>{email}" "<span class="tag done">"Confirmed"</span></p> })}
                {waiting.map(|email| view! { <p>{email}" "<span class="tag">"Waiting for its link"</span></p> })}
                <ButtonForm
                    action=to::ACCOUNT_ADDRESS.href()
                    label="Remove"
                    class="quiet"
                    fields=[Action::Remove.pair()]
                />
            </section>
        }
    });
    let new = view! {
        <h2>{if present.is_some() { "Use another" } else { "Add your address" }}</h2>
        {form
            .field(field::EMAIL, "Mail address")
            .hint("For notices, and for a forgotten password. No other user sees it.")
            .required()
            .input("email", "email")}
        {current_password(has_password, form)}
        <Submit label="Send a link to confirm it" />
    };
    let new = match frame().has_mail {
        true => view! {
            <PostForm action=to::ACCOUNT_ADDRESS.href() class="panel">
                {new}
            </PostForm>
        }
        .into_html(),
        false => {
            view! { <Empty text="This site sends no mail. If you forget your password, ask its owner." /> }.into_html()
        }
    };
    account_page("Address", form, (present, new))
}

pub fn confirm_address(name: &str, email: &str) -> Page {
    slim(
        "Confirm your address",
        format!("The account {name} will use {email}."),
        view! { <ButtonForm action=frame().path.clone() label="Confirm" /> }.into_html(),
    )
}

pub struct Session {
    pub key: String,
    pub device: String,
    pub began_at: Option<Moment>,
    /// To within a day.
    pub seen_at: Moment,
    pub is_this_one: bool,
}

pub fn sessions(sessions: Vec<Session>) -> Page {
    let others = (sessions.len() > 1).then(|| {
        view! {
            <ButtonForm
                action=to::ACCOUNT_SESSIONS.href()
                label="Sign out all the others"
                fields=[Action::Others.pair()]
            />
        }
    });
    let row = |session: Session| {
        let action = match session.is_this_one {
            true => view! { <span class="tag done">"This one"</span> }.into_html(),
            false => view! {
                <ButtonForm
                    action=to::ACCOUNT_SESSIONS.href()
                    label="Sign it out"
                    class="quiet"
                    fields=[(field::SESSION, session.key)]
                />
            }
            .into_html(),
        };
        let began = session.began_at.map(|at| ("Signed in ", time::date_of(at), ". "));
        let device = if session.device.is_empty() { "A browser".to_owned() } else { session.device };
        view! {
            <li>
                <span>
                    <strong>{device}</strong>
                    <br />
                    <small class="muted">{began}"Last used about "{time::date_of(session.seen_at)}"."</small>
                </span>
                {action}
            </li>
        }
    };
    let list = view! {
        <section class="panel">
            <h2>"Where you are signed in"</h2>
            <ul class="rows">{sessions.into_iter().map(row).collect_view()}</ul>
            {others}
        </section>
    };
    account_page("Sessions", &FormState::default(), list)
}

pub fn data(has_password: bool, form: &FormState) -> Page {
    let export = view! {
        <section class="panel">
            <h2>"Take a copy"</h2>
            <p>
                "One JSON file with your account, posts, comments, questions, tips and notes, and the orders and messages of the empires that you play. It holds your secrets."
            </p>
            <a class="button quiet" href=to::ACCOUNT_EXPORT.href()>
                "Download your data"
            </a>
        </section>
    };
    let delete = view! {
        <h2>"Delete your account"</h2>
        <p>
            "Your name, address, notes and unpublished writing are erased, and you leave every campaign. This cannot be undone."
        </p>
        <p>
            "What you play and its history stay, for the host to hand on, as do your published posts and comments, under “Former player”. Where the wire, the public log or a dispute has already named you, those words stay too. If you are a game master, the players must agree on another referee."
        </p>
        {form.field(field::NAME, "Type your account’s name").required().input("text", "off")}
        {current_password(has_password, form)}
        <button type="submit" class="danger">
            "Delete my account"
        </button>
    };
    account_page(
        "Your data",
        form,
        (
            export,
            view! {
                <PostForm action=to::ACCOUNT_DATA.href() class="panel">
                    {delete}
                </PostForm>
            }
            .into_html(),
        ),
    )
}
