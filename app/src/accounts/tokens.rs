//! API tokens.

use galaxy_engine::kit::prose::list;
use galaxy_model::{
    accounts::{Scope, Token},
    forms::{Action, FieldName, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use super::own::{account_page, current_password};
use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, PostForm, Submit},
        forms::FormHtml,
        frame,
        parts::Copyable,
        time,
    },
    html::IntoHtml,
};

/// Days, and their label.
pub const LIFETIMES: [(&str, &str); 3] = [("365", "A year"), ("30", "30 days"), ("", "Until I revoke it")];

fn row(token: Token) -> Html {
    let scopes = list(["read"].into_iter().chain(token.scopes.iter().map(|scope| scope.key())), "and");
    let used = token
        .used_at
        .map_or_else(|| "Never used.".into_html(), |at| ("Last used ", time::date_of(at), ".").into_html());
    view! {
        <li>
            <span>
                <strong>{token.name}</strong>
                {format!(" can {scopes}, in {}.", token.campaign.as_deref().unwrap_or("every campaign"))}
                <br />
                <small class="muted">{used}{token.expires_at.map(|at| (" Ends ", time::date_of(at), "."))}</small>
            </span>
            <ButtonForm
                action=to::ACCOUNT_TOKENS.href()
                label="Revoke"
                class="quiet"
                fields=[Action::Revoke.pair(), (field::TOKEN, token.key)]
            />
        </li>
    }
    .into_html()
}

/// `campaigns` are slugs and titles.
pub fn tokens(
    tokens: Vec<Token>,
    campaigns: Vec<(String, String)>,
    fresh: Option<String>,
    has_password: bool,
    form: &FormState,
) -> Page {
    let fresh = fresh.map(|token| {
        view! {
            <section class="panel" role="status">
                <h2>"Your new token"</h2>
                <p>"Copy it now. It is not shown again."</p>
                <Copyable label="Your new token" value=token />
                <p>
                    "To play from a terminal, put it in "<code>"GALAXY_TOKEN"</code>" and run "
                    <code>{format!("galaxy turn --site {}", frame().origin)}</code>"."
                </p>
            </section>
        }
    });
    let form = &if form.values.is_empty() { FormState::with([(field::DAYS, LIFETIMES[0].0)]) } else { form.clone() };
    let new = view! {
        <h2>"Make a token"</h2>
        <p>
            "A token lets a program, such as "<code>"galaxy turn"</code>", read what you can. The API is described in "
            <a href="/api/v1/openapi.json">"OpenAPI"</a>"."
        </p>
        {form.field(field::NAME, "Name").hint("What it is for, such as “laptop”.").required().input("text", "off")}
        <fieldset>
            <legend>"It can also"</legend>
            {Scope::ALL
                .map(|scope| {
                    view! { <div>{form.field(FieldName::listed(scope.key()), scope.label()).checkbox()}</div> }
                })}
        </fieldset>
        <div class="field-grid">
            {form
                .field(field::CAMPAIGN, "In")
                .select([(String::new(), "Every campaign".to_owned())].into_iter().chain(campaigns))}
            {form.field(field::DAYS, "For").select(LIFETIMES)}
        </div>
        {current_password(has_password, form)}
        <Submit label="Make token" />
    };
    let list = (!tokens.is_empty()).then(|| {
        view! {
            <section class="panel">
                <h2>"Your tokens"</h2>
                <ul class="rows">{tokens.into_iter().map(row).collect_view()}</ul>
            </section>
        }
    });
    account_page(
        "API tokens",
        form,
        (
            fresh,
            list,
            view! {
                <PostForm action=to::ACCOUNT_TOKENS.href() class="panel">
                    {new}
                </PostForm>
            }
            .into_html(),
        ),
    )
}
