//! Forgotten passwords, and the owner's part in them.

use galaxy_engine::kit::{Moment, prose::count};
use galaxy_model::{
    forms::{Action, FormState, field},
    ids::UserId,
    routes::to,
};
use leptos::prelude::*;

use super::{password_hint, slim};
use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame,
        parts::{Copyable, Empty, PageHead},
        time,
    },
    html::IntoHtml,
    notices::{Trouble, troubles},
};

pub fn forgot(form: &FormState) -> Page {
    let by_mail = view! {
        {form.summary()}
        {form.field(field::NAME, "Account name, or mail address").required().input("text", "username")}
        <Submit label="Mail me a link" />
    };
    let lede = if frame().has_mail {
        "If your account has a confirmed address, a link can be sent there."
    } else {
        "This site sends no mail."
    };
    let by_owner = view! {
        <p>
            "Without mail, ask the site’s owner for a reset link. So that nobody can peek, it is announced in your campaigns, and takes three days."
        </p>
    };
    slim(
        "Forgot your password?",
        lede,
        (
            frame().has_mail.then(|| {
                view! {
                    <PostForm action=to::FORGOT.href() class="panel">
                        {by_mail}
                    </PostForm>
                }
            }),
            by_owner,
        ),
    )
}

pub fn new_password(name: &str, form: &FormState) -> Page {
    let fields = view! {
        {form.summary()}
        {form.field(field::PASSWORD, "New password").hint(password_hint()).required().input("password", "new-password")}
        <Submit label="Save password" />
    };
    slim(
        "Choose a new password",
        format!("For the account {name}. This link works once."),
        view! {
            <PostForm action=frame().path.clone() class="panel">
                {fields}
            </PostForm>
        }
        .into_html(),
    )
}

pub struct PendingReset {
    /// The user's.
    pub id: UserId,
    pub user: String,

    pub due_at: Moment,
    pub is_due: bool,
}

impl PendingReset {
    fn button(&self, path: &str, action: Action, label: &str, class: &'static str) -> Html {
        view! { <ButtonForm action=path label class fields=[action.pair(), (field::USER, self.id.to_string())] /> }
            .into_html()
    }

    fn when(&self) -> Html {
        if self.is_due { "now".into_html() } else { ("from ", time::moment(self.due_at)).into_html() }
    }
}

pub struct OwnersDesk {
    pub resets: Vec<PendingReset>,
    pub notice_days: i64,
    /// One that has just been made, with its user's id.
    pub link: Option<(UserId, String)>,
    /// Since a restore.
    pub is_holding_deliveries: bool,
    /// When each was made, oldest first; none if they are off.
    pub backups: Option<Vec<Moment>>,
    pub failures: Vec<Trouble>,
}

pub fn owners_desk(desk: OwnersDesk, form: &FormState) -> Page {
    let pending = desk.resets.into_iter().map(|reset| {
        let link = desk.link.clone().filter(|(user, _)| *user == reset.id).map(|(_, link)| {
            view! {
                <Copyable label="The reset link" value=link />
                <p class="muted">"Pass it to them alone. It works once, for three days, and its use is announced."</p>
            }
        });
        view! {
            <li>
                <span>
                    <strong>{reset.user.clone()}</strong>
                    ": you can see the link "
                    {reset.when()}
                    "."
                </span>
                <span class="actions">
                    {reset
                        .is_due
                        .then(|| {
                            reset
                                .button(
                                    to::OWNER.href(),
                                    Action::Show,
                                    if link.is_some() { "Show a new link" } else { "Show the link" },
                                    "",
                                )
                        })}{reset.button(to::OWNER.href(), Action::Cancel, "Call it off", "quiet")}
                </span>
                {link}
            </li>
        }
    });
    let held = desk.is_holding_deliveries.then(|| {
        view! {
            <section class="panel alarm">
                <h2>"Nothing is being sent"</h2>
                <p>
                    "This site was restored from a backup. If it is only a copy, leave it so. If it is now the real site, turn sending on, or players will miss their warnings."
                </p>
                <ButtonForm
                    action=to::OWNER.href()
                    label="Send mail, pushes and webhooks"
                    fields=[Action::Resume.pair()]
                />
            </section>
        }
    });
    let about = format!(
        "A reset link opens an account’s secrets. So it is announced in that account’s campaigns, and is shown only \
         after {} days, or once its user agrees.",
        desk.notice_days
    );
    let propose = view! {
        <Hidden name=field::DO value=Action::Propose.key() />
        {form.field(field::NAME, "The account").required().input("text", "off")}

        <Submit label="Ask for a reset link" />
    };
    let backups = match desk.backups.as_deref() {
        None => "Automatic backups are off.".into_html(),
        Some([]) => "No automatic backup has been made yet. The first comes ten minutes after the server starts; if \
                     it fails, the log says why."
            .into_html(),
        Some(all @ [.., last]) => view! {
            "The latest was made "
            {time::moment(*last)}
            {format!(". This server holds {}: copy them to another machine too.", count(all.len(), "automatic backup"))}
        }
        .into_html(),
    };
    let body = view! {
        <div class="narrow">
            <PageHead title="Owner’s desk" />
            {form.summary()}
            {held}
            {troubles(desk.failures, ().into_html())}
            <section class="panel">
                <h2>"Forgotten passwords"</h2>
                <p>{about}</p>
                <ul class="rows">{pending.collect_view()}</ul>
                <PostForm action=to::OWNER.href()>{propose}</PostForm>
            </section>
            <section class="panel">
                <h2>"Backups"</h2>
                <p>{backups}</p>
            </section>
            <section class="panel">
                <h2>"Mail"</h2>
                <p>
                    {if frame().has_mail {
                        "The site sends mail."
                    } else {
                        "The site sends no mail. To turn it on, start the server with --smtp and --mail-from."
                    }}
                </p>
            </section>
        </div>
    };
    Page::new("Owner’s desk", body)
}

pub fn own_reset(own: Option<PendingReset>, form: &FormState) -> Page {
    const PATH: &str = to::ACCOUNT_RESETS.href();
    let nothing = own.is_none().then(|| view! { <Empty text="No reset is waiting for you." /> });
    let own = own.map(|reset| {
        view! {
            <section class="panel">
                <h2>"Your password"</h2>
                <p>
                    "The site’s owner has asked for a link that sets a new password for you. It will be shown to them "
                    {reset.when()}". If you did not ask for it, refuse."
                </p>
                <div class="actions">
                    {reset.button(PATH, Action::Refuse, "Refuse", "")}
                    {(!reset.is_due).then(|| reset.button(PATH, Action::Consent, "Agree, without the wait", "quiet"))}
                </div>
            </section>
        }
    });

    Page::new(
        "Password resets",
        view! {
            <div class="narrow">
                <PageHead title="Password resets" />
                {form.summary()}
                {nothing}
                {own}
            </div>
        },
    )
}
