//! Signing in, making an account, and looking after one.

use leptos::prelude::*;

use crate::frame::{
    Html, Page,
    forms::{FormState, button_form, hidden, post_form, submit},
    frame, heading,
    time::zone_choices,
};

pub const MIN_PASSWORD_CHARS: usize = 10;

fn slim(title: impl Into<String>, lede: impl Into<String>, content: impl IntoAny) -> Page {
    let title = title.into();
    Page::new(title.clone(), view! { <div class="slim">{heading(title, lede)}{content.into_any()}</div> })
}

fn password_hint() -> String {
    format!("At least {MIN_PASSWORD_CHARS} characters. A few words in a row work well.")
}

fn new_account_form(form: &FormState, action: String, button: &'static str) -> Html {
    let content = view! {
        {form.summary()}
        {hidden("next", form.get("next"))}
        {form.field("name", "Account name").hint("Other players see it. Your empire gets its own name later.").required().input("text", "username")}
        {form.field("password", "Password").hint(password_hint()).required().input("password", "new-password")}
        {submit(button)}
    };
    post_form(action, "panel", content)
}

pub fn sign_in(form: &FormState) -> Page {
    let fields = view! {
        {form.summary()}
        {hidden("next", form.get("next"))}
        {form.field("name", "Account name").required().input("text", "username")}
        {form.field("password", "Password").required().input("password", "current-password")}
        {submit("Sign in")}
    };
    let register =
        view! { <p>"New here? "<a href=format!("/register?next={}", form.get("next"))>"Make an account"</a>"."</p> };
    slim("Sign in", "", (post_form("/sign-in", "panel", fields), register))
}

pub fn register(form: &FormState) -> Page {
    let sign_in =
        view! { <p>"Been here before? "<a href=format!("/sign-in?next={}", form.get("next"))>"Sign in"</a>"."</p> };
    slim(
        "Make an account",
        "One account serves every campaign on this site.",
        (new_account_form(form, "/register".to_owned(), "Make account"), sign_in),
    )
}

pub fn set_up(form: &FormState) -> Page {
    let lede = "This link works once. The account that you make here owns the site, and creates its campaigns.";
    slim("Set up your site", lede, new_account_form(form, frame().path.clone(), "Become the owner"))
}

/// A button, so that a mail program that previews the link does not use it up.
pub fn sign_in_link(name: &str) -> Page {
    slim("Sign in", "This link works once.", button_form(frame().path.clone(), format!("Sign in as {name}"), "", &[]))
}

pub fn invitation(campaign: &str, role: &str, form: &FormState) -> Page {
    let path = frame().path.clone();
    let content = match frame().user.clone() {
        Some(name) => button_form(path, format!("Accept as {name}"), "", &[]),
        None => {
            let sign_in =
                view! { <p>"Have an account? "<a href=format!("/sign-in?next={path}")>"Sign in"</a>" first."</p> };
            (new_account_form(form, path, "Make account and accept"), sign_in).into_any()
        }
    };
    slim(format!("Join {campaign}"), format!("You are invited as a {role}."), content)
}

pub fn account(form: &FormState, has_password: bool) -> Page {
    let zones = [(String::new(), "Wherever my browser is".to_owned())].into_iter().chain(zone_choices());
    let zone = view! {
        <h2>"Time zone"</h2>
        {form.field("zone", "Show times in").hint("Without JavaScript, “wherever my browser is” means each campaign’s own zone.").select(zones)}
        {submit("Save time zone")}
    };
    let password = view! {
        <h2>"Password"</h2>
        {has_password.then(|| form.field("current_password", "Current password").required().input("password", "current-password"))}
        {form.field("password", "New password").hint(password_hint()).required().input("password", "new-password")}
        {submit("Save password")}
    };
    let lede = format!("Signed in as {}.", frame().user.clone().unwrap_or_default());
    slim(
        "Your account",
        lede,
        (form.summary(), post_form("/account/zone", "panel", zone), post_form("/account/password", "panel", password)),
    )
}
