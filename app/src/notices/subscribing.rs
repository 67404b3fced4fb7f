//! A reader's subscription, and the way out of any mail.

use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    accounts::slim,
    frame::{
        Page, empty,
        forms::{FormHtml, button_form, post_form, submit},
        frame, here,
    },
};

pub fn subscribe(form: &FormState) -> Page {
    let is_public = frame().campaign.as_ref().is_some_and(|campaign| campaign.is_public);
    if !frame().has_mail || !is_public {
        return slim(
            "Stories by mail",
            "",
            empty(
                "This campaign’s stories are not sent by mail.",
                is_public.then(|| ("Follow its feed", here(to::FEED))),
            ),
        );
    }
    let fields = view! {
        {form.summary()}
        {form.field(field::EMAIL, "Your address").hint("The host sees how many subscribe, and not who.").required().input("email", "email")}
        {submit("Subscribe")}
    };
    slim(
        "Stories by mail",
        "Get each GNN story as it goes out. You need no account.",
        post_form(here(to::SUBSCRIBE), "panel", fields),
    )
}

pub fn confirm(campaign: &str, email: &str) -> Page {
    slim(
        "Confirm your subscription",
        format!("The stories of {campaign} will be sent to {email}."),
        button_form(frame().path.clone(), "Confirm", "", &[]),
    )
}

pub fn leave(is_user: bool) -> Page {
    let lede = if is_user {
        "You will get no more notices by mail. They will still reach your inbox on the site."
    } else {
        "You will get no more of this campaign’s stories."
    };
    slim("Stop this mail", lede, button_form(frame().path.clone(), "Unsubscribe", "", &[]))
}

pub fn left(way_back: Option<String>) -> Page {
    slim(
        "You are unsubscribed",
        "No more of that mail will be sent.",
        way_back.map(|href| view! { <p>"A mistake? "<a href=href>"Turn it back on"</a>"."</p> }),
    )
}
