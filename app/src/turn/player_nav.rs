//! The frame of every page that is one empire's alone.

use galaxy_engine::kit::seat::Seat;
use galaxy_model::routes::{InCampaign, Route, to};
use leptos::prelude::*;

use super::alerts::{Alert, alert_list};
use crate::{
    frame::{
        Page,
        emblem::{Emblem, colour},
        here, worded,
    },
    html::IntoHtml,
};

pub struct PlayerNav {
    pub seat: Seat,
    /// Every empire's name, by seat.
    pub empires: Vec<String>,
    /// Those that are urgent enough to stand on every page.
    pub alerts: Vec<Alert>,
    /// Changes whenever there is news for this seat.
    pub mark: String,
}

/// Each with its address, and its label at a table if it is there too.
const TABS: [(&str, Route<InCampaign>, Option<&str>); 5] = [
    ("Turn", to::TURN, Some("Table")),
    ("Diplomacy", to::TURN_DIPLOMACY, Some("Messages")),
    ("Intelligence", to::TURN_INTELLIGENCE, None),
    ("Technology", to::TURN_TECHNOLOGY, None),
    ("History", to::TURN_HISTORY, Some("History")),
];

impl PlayerNav {
    pub fn name_of(&self, seat: Seat) -> &str {
        self.empires.get(seat.index()).map_or("", String::as_str)
    }

    pub fn rivals(&self) -> impl Iterator<Item = Seat> {
        (0..).map(Seat).take(self.empires.len()).filter(|&seat| seat != self.seat)
    }

    /// `tab` is the label of the tab that the page belongs under.
    pub fn page(&self, tab: &'static str, body: impl IntoHtml) -> Page {
        let tabs = TABS.into_iter().filter_map(|(key, path, at_table)| {
            Some((key == tab, path, if crate::frame::has_table() { at_table? } else { key }))
        });
        let title = tabs.clone().find(|(is_current, ..)| *is_current).map_or(tab, |(.., label)| label);
        let link = |(is_current, path, label): (bool, Route<InCampaign>, &'static str)| {
            view! {
                <a href=here(path) aria-current=is_current.then_some("page")>
                    {label}
                </a>
            }
        };
        let name = self.name_of(self.seat);
        let alerts: String = self.alerts.iter().map(|alert| alert.text.as_str()).collect();
        let body = view! {
            <div class=colour(self.seat.index())>
                <header class="quarters">
                    <div class="with-emblem">
                        <Emblem seat=self.seat.index() name />
                        <h1>{name.to_owned()}</h1>
                    </div>
                    <nav class="tabs" aria-label=worded("Your empire", "Your seat")>
                        {tabs.map(link).collect_view()}
                    </nav>
                </header>
                <div
                    id="alerts"
                    role="status"
                    data-stream=here(to::TURN_LIVE)
                    data-mark=self.mark.clone()
                    data-live=alerts
                >
                    {alert_list(&self.alerts)}
                </div>
                {body.into_html()}
            </div>
        };
        Page { is_live: true, ..Page::new(if title == "Turn" { "Your turn" } else { title }, body) }
    }
}
