//! The owner's desk.

pub mod accounts;
pub mod mail;
pub mod site;

use galaxy_engine::kit::{Moment, prose::count};
use galaxy_model::{
    forms::{Action, FormState},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{Html, Page, buttons::ButtonForm, forms::FormHtml, frame, parts::PageHead, time},
    html::IntoHtml,
    notices::{Trouble, troubles},
};

/// Below this much free disk, the desk warns.
const LITTLE_ROOM: u64 = 1 << 30;

pub(crate) fn desk_page(tab: &'static str, form: &FormState, content: impl IntoHtml) -> Page {
    let tabs = [
        ("Health", to::OWNER),
        ("Site", to::OWNER_SITE),
        ("Accounts", to::OWNER_ACCOUNTS),
        ("Passwords", to::OWNER_PASSWORDS),
        ("Mail", to::OWNER_MAIL),
    ];
    let link = |(label, route): (&'static str, galaxy_model::routes::Route<_>)| {
        view! {
            <a href=route.href() aria-current=(label == tab).then_some("page")>
                {label}
            </a>
        }
    };
    let body = view! {
        <div class="narrow">
            <PageHead title="Owner’s desk" />
            <nav class="tabs wrapping" aria-label="Owner’s desk">
                {tabs.map(link)}
            </nav>
            {form.summary()}
            {content.into_html()}
        </div>
    };
    Page::new(format!("{tab} · Owner’s desk"), body)
}

pub struct Health {
    /// Since a restore.
    pub is_holding_deliveries: bool,
    /// When each was made, oldest first; none if they are off.
    pub backups: Option<Vec<Moment>>,
    pub database_bytes: u64,
    /// On the disk that this server writes to.
    pub free_bytes: Option<u64>,
    pub failures: Vec<Trouble>,
}

fn size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ ..1000.0 => format!("{megabytes:.1} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1000.0),
    }
}

fn panel(title: &'static str, content: impl IntoHtml) -> Html {
    view! {
        <section class="panel">
            <h2>{title}</h2>
            {content.into_html()}
        </section>
    }
    .into_html()
}

pub fn health(health: Health, form: &FormState) -> Page {
    let held = health.is_holding_deliveries.then(|| {
        let about = "This site was restored from a backup. If it is only a copy, leave it so. If it is now the real \
                     site, turn sending on, or players will miss their warnings.";
        view! {
            <section class="panel alarm">
                <h2>"Nothing is being sent"</h2>
                <p>{about}</p>
                <ButtonForm
                    action=to::OWNER.href()
                    label="Send mail, pushes and webhooks"
                    fields=[Action::Resume.pair()]
                />
            </section>
        }
    });
    let backups = match health.backups.as_deref() {
        None => "Automatic backups are off.".into_html(),
        Some([]) => "No automatic backup has been made yet. The first comes ten minutes after the server starts; if \
                     it fails, the log says why."
            .into_html(),
        Some(all @ [.., last]) => {
            let held = count(all.len(), "automatic backup");
            (
                "The latest was made ",
                time::moment(*last),
                format!(". This server holds {held}: copy them to another machine too."),
            )
                .into_html()
        }
    };
    let free = health.free_bytes.map(|free| {
        let warning =
            (free < LITTLE_ROOM).then(|| view! { <strong class="warning">" That is little: make room soon."</strong> });
        (format!(" The disk has {} free.", size(free)), warning)
    });
    let mail = if frame().has_mail { "The site sends mail." } else { "The site sends no mail." };
    let none_failed = health.failures.is_empty().then_some(" No public news has failed to go out.");
    let content = (
        held,
        troubles(health.failures, ().into_html()),
        panel("Disk", view! { <p>{format!("The database takes {}.", size(health.database_bytes))}{free}</p> }),
        panel(
            "Backups",
            view! {
                <p>{backups}</p>
                <p class="muted">"A backup holds every player’s secrets, so it cannot be downloaded here."</p>
            },
        ),
        panel("Deliveries", view! { <p>{mail}{none_failed}</p> }),
    );
    desk_page("Health", form, content)
}
