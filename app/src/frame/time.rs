//! Times are written in the account's or the campaign's zone; `site.js` then moves them to the browser's.

use galaxy_engine::kit::{Moment, prose::day_name};
use galaxy_model::campaigns::DatedNotice;
use jiff::{Timestamp, civil::Date};
use leptos::prelude::*;

use super::{Html, frame, keeps_its_own_days};
use crate::html::IntoHtml;

fn element(at: Moment, style: &'static str, format: &str) -> Html {
    let instant = Timestamp::from_second(at).unwrap_or_default();
    let text = instant.to_zoned(frame().zone.clone()).strftime(format).to_string();
    view! {
        <time datetime=instant.to_string() data-style=style>
            {text}
        </time>
    }
    .into_html()
}

/// "Fri 19 Dec, 04:00 CET"
pub fn moment(at: Moment) -> Html {
    element(at, "moment", "%a %-d %b, %H:%M %Z")
}

/// "19 December 2008"
pub fn date_of(at: Moment) -> Html {
    element(at, "date", "%-d %B %Y")
}

/// The date in a byline. None where the game keeps its own days.
pub(crate) fn dateline(at: Moment) -> Option<Html> {
    (!keeps_its_own_days()).then(|| date_of(at))
}

/// Likewise, the time of a message.
pub(crate) fn stamp(at: Moment) -> Option<Html> {
    (!keeps_its_own_days()).then(|| moment(at))
}

/// Its moment, or its day where the game keeps its own.
pub(crate) fn of_notice(notice: &DatedNotice) -> Html {
    if keeps_its_own_days() { view! { <time>{day_name(notice.day)}</time> }.into_html() } else { moment(notice.at) }
}

/// "19 Dec"
pub fn short_day(date: Date) -> String {
    date.strftime("%-d %b").to_string()
}

/// Every zone that a person would choose from, as select options.
pub fn zone_choices() -> Vec<(String, String)> {
    const REGIONS: [&str; 10] =
        ["Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"];
    let is_listed = |name: &String| name.split_once('/').is_some_and(|(region, _)| REGIONS.contains(&region));
    let mut names: Vec<String> =
        jiff::tz::db().available().map(|name| name.as_str().to_owned()).filter(is_listed).collect();
    names.sort();
    ["UTC".to_owned()].into_iter().chain(names).map(|name| (name.clone(), name.replace('_', " "))).collect()
}
