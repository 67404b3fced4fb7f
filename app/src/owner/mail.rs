use galaxy_engine::kit::Moment;
use galaxy_model::{
    forms::{Action, FormState, field},
    keyed,
    routes::to,
};
use leptos::prelude::*;

use super::{desk_page, panel};
use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Guarded, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame, time,
    },
    html::IntoHtml,
};

const PATH: &str = to::OWNER_MAIL.href();

keyed! {
    Security {
        Tls = "tls",
        StartTls = "starttls",
        None = "none",
    }
}

pub struct MailDesk {
    /// It is set by flags, and cannot be changed here.
    pub is_the_operators: bool,
    pub resets_held_until: Option<Moment>,
    /// The site's address in mail, if it is not the one that the owner is using.
    pub links_lead_to: Option<String>,
}

fn server_form(form: &FormState) -> Html {
    let kinds = Security::ALL.map(|kind| {
        let label = match kind {
            Security::Tls => "TLS (usually port 465)",
            Security::StartTls => "STARTTLS (usually port 587)",
            Security::None => "None, for a server on this machine",
        };
        (kind.key(), label)
    });
    let about = "Whoever runs the mail server can read password resets. So a change is announced in every campaign, \
                 and no reset is mailed for the next three days.";
    let stop = frame().has_mail.then(|| {
        view! {
            <Guarded
                label="Stop sending mail"
                warning="Players then get notices only in their inbox, by push and by webhook."
            >
                <ButtonForm action=PATH label="Forget this server" class="danger" fields=[Action::Remove.pair()] />
            </Guarded>
        }
    });
    view! {
        <p>{about}</p>
        <PostForm action=PATH class="spaced">
            <div class="field-grid">
                {form.field(field::ADDRESS, "Server").required().input("text", "off")}
                {form.field(field::PORT, "Port").number()}
            </div>
            {form.field(field::KIND, "Encryption").select(kinds)}
            <div class="field-grid">
                {form.field(field::USER, "User name").input("text", "off")}
                {form
                    .field(field::PASSWORD, "Password")
                    .hint("Blank keeps the one that you gave.")
                    .input("password", "new-password")}
            </div>
            {form
                .field(field::FROM, "Send as")
                .hint("An address, or a name and <address>.")
                .required()
                .input("text", "off")}
            <Submit label="Save the server" />
        </PostForm>
        {stop}
    }
    .into_html()
}

pub fn mail(desk: &MailDesk, form: &FormState) -> Page {
    let server = match desk.is_the_operators {
        true => view! { <p>"It is set where the site is started, with --smtp and --mail-from."</p> }.into_html(),
        false => server_form(form),
    };
    let held = desk
        .resets_held_until
        .map(|until| view! { <p>"Password resets are not mailed until "{time::moment(until)}"."</p> });
    let elsewhere = desk.links_lead_to.as_ref().map(|origin| {
        let text = format!("Links in mail lead to {origin}. If people use another address, start the server with --domain or --base-url.");
        view! { <p class="warning">{text}</p> }
    });
    let test = view! {
        {held}
        {elsewhere}
        <PostForm action=PATH>
            <Hidden name=field::DO value=Action::Test.key() />
            {form.field(field::EMAIL, "Send a test to").required().input("email", "email")}
            <button type="submit" class="quiet">
                "Send a test"
            </button>
        </PostForm>
    };
    desk_page("Mail", form, (frame().has_mail.then(|| panel("Try it", test)), panel("The mail server", server)))
}
