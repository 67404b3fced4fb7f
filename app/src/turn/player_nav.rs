//! The frame of every page that is one empire's alone.

use galaxy_engine::kit::seat::Seat;
use galaxy_model::routes::{InCampaign, Route, to};
use leptos::prelude::*;

use super::alerts::{Alert, alert_list};
use crate::frame::{Html, frame, has_phases};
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

/// Each with its address, and its label in a game without drafts if it is there too.
const TABS: [(&str, Route<InCampaign>, Option<&str>); 5] = [
    ("Turn", to::TURN, Some("Table")),
    ("Diplomacy", to::TURN_DIPLOMACY, Some("Messages")),
    ("Intelligence", to::TURN_INTELLIGENCE, None),
    ("Technology", to::TURN_TECHNOLOGY, None),
    ("History", to::TURN_HISTORY, Some("History")),
];

impl PlayerNav {
    pub fn name_of(&self, seat: Seat) -> &str {
        self.empires
            .get(seat.index())
            .map_or(if seat == Seat::GAME_MASTER { "The game master" } else { "" }, String::as_str)
    }

    /// Those whom the viewer can write to.
    pub fn correspondents(&self) -> impl Iterator<Item = Seat> {
        let has_game_master = frame().campaign.as_ref().is_some_and(|campaign| campaign.game_master.is_some());
        self.rivals().chain((has_game_master && self.seat != Seat::GAME_MASTER).then_some(Seat::GAME_MASTER))
    }

    /// What waits, and where the page hears of news.
    fn alerts(&self) -> Html {
        let alerts: String = self.alerts.iter().map(|alert| alert.text.as_str()).collect();
        view! {
            <div id="alerts" role="status" data-stream=here(to::TURN_LIVE) data-mark=self.mark.clone() data-live=alerts>
                {alert_list(&self.alerts)}
            </div>
        }
        .into_html()
    }

    pub fn rivals(&self) -> impl Iterator<Item = Seat> {
        (0..).map(Seat).take(self.empires.len()).filter(|&seat| seat != self.seat)
    }

    /// `tab` is the label of the tab that the page belongs under.
    pub fn page(&self, tab: &'static str, body: impl IntoHtml) -> Page {
        if self.seat == Seat::GAME_MASTER {
            return referee_page("Messages", Some(self), body);
        }
        let tabs = TABS.into_iter().filter_map(|(key, path, at_table)| {
            let has_own_name = !crate::frame::has_table() && (!has_phases() || key == "Turn");
            Some((key == tab, path, if has_own_name { key } else { at_table? }))
        });
        let title = tabs.clone().find(|(is_current, ..)| *is_current).map_or(tab, |(.., label)| label);
        let link = |(is_current, path, label): (bool, Route<InCampaign>, &'static str)| {
            view! {
                <a href=here(path) aria-current=is_current.then_some("page")>
                    {label}
                </a>
            }
        };
        // A table has a bar of its own at the foot of a phone.
        let (name, has_dock) = (self.name_of(self.seat), !crate::frame::has_table() && !has_phases());
        let body = view! {
            <div class=colour(self.seat.index())>
                <header class="quarters">
                    <div class="with-emblem">
                        <Emblem seat=self.seat.index() name />
                        <h1>{name.to_owned()}</h1>
                    </div>
                    <nav class="tabs" class:dock=has_dock aria-label=worded("Your empire", "Your seat")>
                        {tabs.map(link).collect_view()}
                    </nav>
                </header>
                {(!has_phases()).then(crate::homebrew::public::referee_line)}
                {self.alerts()}
                {body.into_html()}
            </div>
        };
        Page { is_live: true, ..Page::new(if title == "Turn" { "Your turn" } else { title }, body) }
    }
}

/// The frame of the referee's pages. With `nav`, which is a game master's, the page listens for news.
pub(crate) fn referee_page(tab: &'static str, nav: Option<&PlayerNav>, body: impl IntoHtml) -> Page {
    let is_game_master =
        frame().campaign.as_ref().is_some_and(|it| it.game_master.is_some() && it.game_master == frame().user);
    let by_hand = !crate::frame::is_unattended();
    let can_edit = has_phases() && (by_hand || frame().campaign.as_ref().is_some_and(|it| !it.has_started));
    let tabs = [
        ("Turn", to::REFEREE, by_hand),
        ("Publish", to::REFEREE_PUBLISH, has_phases() && by_hand),
        ("Records", to::REFEREE_RECORDS, can_edit),
        ("Map", to::REFEREE_MAP, can_edit),
        ("Design", to::REFEREE_DESIGN, can_edit),
        ("Script", to::REFEREE_SCRIPT, has_phases()),
        ("Lab", to::REFEREE_LAB, has_phases()),
        ("Rulebook", to::REFEREE_RULEBOOK, has_phases()),
        ("File", to::REFEREE_FILE, has_phases()),
        ("Messages", to::TURN_DIPLOMACY, is_game_master),
    ];
    let links = tabs.into_iter().filter(|(.., is_shown)| *is_shown).map(|(label, route, _)| {
        view! {
            <a href=here(route) aria-current=(label == tab).then_some("page")>
                {label}
            </a>
        }
    });
    let body = view! {
        <header class="quarters">
            <h1>"The referee’s desk"</h1>
            <nav class="tabs wrapping" aria-label="The referee’s desk">
                {links.collect_view()}
            </nav>
        </header>
        {nav.map(PlayerNav::alerts)}
        {body.into_html()}
    };
    Page { is_live: nav.is_some(), ..Page::new(format!("{tab} · Referee"), body) }
}
