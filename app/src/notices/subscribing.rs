//! A reader's subscription, and the way out of any mail.

use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    accounts::slim,
    frame::{
        Page,
        buttons::{ButtonForm, PostForm, Submit},
        forms::FormHtml,
        frame, here,
        parts::Empty,
    },
    html::IntoHtml,
};

pub fn subscribe(form: &FormState) -> Page {
    let is_public = frame().campaign.as_ref().is_some_and(|campaign| campaign.is_public);
    if !frame().has_mail || !is_public {
        return slim(
            "Stories by mail",
            "",
            view! {
                <Empty
                    text="This campaign’s stories are not sent by mail."
                    next=is_public.then(|| ("Follow its feed", here(to::FEED)))
                />
            }
            .into_html(),
        );
    }
    let fields = view! {
        {form.summary()}
        {form
            .field(field::EMAIL, "Your address")
            .hint("The host sees how many subscribe, and not who.")
            .required()
            .input("email", "email")}
        <Submit label="Subscribe" />
    };
    slim(
        "Stories by mail",
        "Get each story as it goes out. You need no account.",
        view! {
            <PostForm action=here(to::SUBSCRIBE) class="panel">
                {fields}
            </PostForm>
        }
        .into_html(),
    )
}

pub fn confirm(campaign: &str, email: &str) -> Page {
    slim(
        "Confirm your subscription",
        format!("The stories of {campaign} will be sent to {email}."),
        view! { <ButtonForm action=frame().path.clone() label="Confirm" /> }.into_html(),
    )
}

pub fn leave(is_user: bool) -> Page {
    let lede = if is_user {
        "You will get no more notices by mail. They will still reach your inbox on the site."
    } else {
        "You will get no more of this campaign’s stories."
    };
    slim("Stop this mail", lede, view! { <ButtonForm action=frame().path.clone() label="Unsubscribe" /> }.into_html())
}

pub fn left(way_back: Option<String>) -> Page {
    slim(
        "You are unsubscribed",
        "No more of that mail will be sent.",
        way_back.map(|href| view! { <p>"A mistake? "<a href=href>"Turn it back on"</a>"."</p> }),
    )
}
