//! Forgotten passwords, and the owner's part in them.

use galaxy_engine::kit::Moment;
use galaxy_model::{
    forms::{Action, FormState, field},
    ids::UserId,
    limits::{DAY, RESET_NOTICE},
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

/// `link` is one that has just been made, with its user's id.
pub fn owners_resets(resets: Vec<PendingReset>, link: Option<(UserId, String)>, form: &FormState) -> Page {
    let pending = resets.into_iter().map(|reset| {
        let link = link.clone().filter(|(user, _)| *user == reset.id).map(|(_, link)| {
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
                                    to::OWNER_PASSWORDS.href(),
                                    Action::Show,
                                    if link.is_some() { "Show a new link" } else { "Show the link" },
                                    "",
                                )
                        })}{reset.button(to::OWNER_PASSWORDS.href(), Action::Cancel, "Call it off", "quiet")}
                </span>
                {link}
            </li>
        }
    });
    let about = format!(
        "A reset link opens an account’s secrets. So it is announced in that account’s campaigns, and is shown only \
         after {} days, or once its user agrees.",
        RESET_NOTICE / DAY
    );
    let propose = view! {
        <Hidden name=field::DO value=Action::Propose.key() />
        {form.field(field::NAME, "The account").required().input("text", "off")}

        <Submit label="Ask for a reset link" />
    };
    let content = view! {
        <section class="panel">
            <h2>"Forgotten passwords"</h2>
            <p>{about}</p>
            <ul class="rows">{pending.collect_view()}</ul>
            <PostForm action=to::OWNER_PASSWORDS.href()>{propose}</PostForm>
        </section>
    };
    crate::owner::desk_page("Passwords", form, content)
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
