//! Signing in, and making an account.

pub mod own;
pub mod recovery;
pub mod tokens;

use galaxy_model::{
    forms::{FormState, field},
    limits::MIN_PASSWORD_CHARS,
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame,
        parts::PageHead,
    },
    html::IntoHtml,
};

pub(crate) fn slim(title: impl Into<String>, lede: impl Into<String>, content: impl IntoHtml) -> Page {
    let title = title.into();
    Page::new(
        title.clone(),
        view! {
            <div class="slim">
                <PageHead title lede />
                {content.into_html()}
            </div>
        },
    )
}

fn password_hint() -> String {
    format!("At least {MIN_PASSWORD_CHARS} characters. A few words in a row work well.")
}

/// In place of a form that would only be refused.
pub(crate) fn no_new_accounts(is_invited: bool) -> Option<Html> {
    frame().registration.refusal(is_invited).map(|refusal| view! { <p class="banner">{refusal}</p> }.into_html())
}

pub(crate) fn account_fields(form: &FormState) -> Html {
    view! {
        {form
            .field(field::NAME, "Account name")
            .hint("Other players see it. It need not be your name in a game.")
            .required()
            .input("text", "username")}
        {form.field(field::PASSWORD, "Password").hint(password_hint()).required().input("password", "new-password")}
    }
    .into_html()
}

fn new_account_form(form: &FormState, action: String, button: &'static str, more: Option<Html>) -> Html {
    let content = view! {
        {form.summary()}
        <Hidden name=field::NEXT value=form.get(field::NEXT) />
        {more}
        {account_fields(form)}
        <Submit label=button />
    };
    view! {
        <PostForm action class="panel">
            {content}
        </PostForm>
    }
    .into_html()
}

pub fn sign_in(form: &FormState) -> Page {
    let fields = view! {
        {form.summary()}
        <Hidden name=field::NEXT value=form.get(field::NEXT) />
        {form.field(field::NAME, "Account name, or mail address").required().input("text", "username")}
        {form.field(field::PASSWORD, "Password").required().input("password", "current-password")}
        <Submit label="Sign in" />
    };
    let register = view! { <p>"New here? "<a href=to::REGISTER.query("next", form.get(field::NEXT)).href()>"Make an account"</a>"."</p> };
    slim(
        "Sign in",
        "",
        (
            view! {
                <PostForm action=to::SIGN_IN.href() class="panel">
                    {fields}
                </PostForm>
            }
            .into_html(),
            view! {
                <p>
                    <a href=to::FORGOT.href()>"Forgot your password?"</a>
                </p>
            },
            frame().registration.refusal(false).is_none().then_some(register),
        ),
    )
}

pub fn register(form: &FormState) -> Page {
    let sign_in = view! { <p>"Been here before? "<a href=to::SIGN_IN.query("next", form.get(field::NEXT)).href()>"Sign in"</a>"."</p> };
    slim(
        "Make an account",
        "One account serves every campaign on this site.",
        (
            no_new_accounts(false)
                .unwrap_or_else(|| new_account_form(form, to::REGISTER.href().to_owned(), "Make account", None)),
            sign_in,
        ),
    )
}

pub fn set_up(form: &FormState) -> Page {
    let lede = "This link works once. The account that you make here owns the site, and creates its campaigns.";
    let name = form.field(field::TITLE, "The site’s name").hint("You can change it later.").input("text", "off");
    slim("Set up your site", lede, new_account_form(form, frame().path.clone(), "Become the owner", Some(name)))
}

/// A button, so that a mail program that previews the link does not use it up.
pub fn sign_in_link(name: &str) -> Page {
    slim(
        "Sign in",
        "This link works once.",
        view! { <ButtonForm action=frame().path.clone() label=format!("Sign in as {name}") /> }.into_html(),
    )
}

pub fn invitation(campaign: &str, role: &str, form: &FormState) -> Page {
    let path = frame().path.clone();
    let content = match frame().user.clone() {
        Some(name) => view! { <ButtonForm action=path label=format!("Accept as {name}") /> }.into_html(),
        None => {
            let sign_in = view! { <p>"Have an account? "<a href=to::SIGN_IN.query("next", &path).href()>"Sign in"</a>" first."</p> };
            (
                no_new_accounts(true).unwrap_or_else(|| new_account_form(form, path, "Make account and accept", None)),
                sign_in,
            )
                .into_html()
        }
    };
    slim(format!("Join {campaign}"), format!("You are invited as a {role}."), content)
}
