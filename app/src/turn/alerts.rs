//! What waits for a player.

use leptos::prelude::*;

use crate::{frame::Html, html::IntoHtml};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alert {
    pub text: String,
    pub href: String,
    /// Another player is waiting, as opposed to the calendar.
    pub is_urgent: bool,
}

pub(crate) fn alert_list(alerts: &[Alert]) -> Html {
    let item = |alert: &Alert| {
        view! {
            <li class:urgent=alert.is_urgent>
                <a href=alert.href.clone()>{alert.text.clone()}</a>
            </li>
        }
    };
    (!alerts.is_empty()).then(|| view! { <ul class="alerts">{alerts.iter().map(item).collect_view()}</ul> }).into_html()
}
