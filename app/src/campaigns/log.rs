//! The public log, and who has played today.

use galaxy_engine::kit::prose::count;
use galaxy_islands::rule_links::with_rule_links;
use galaxy_model::{campaigns::Act, ids::EntrantId, routes::to};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page, Paging, here,
        parts::{Empty, PageHead, Pager},
        time, worded,
    },
    html::IntoHtml,
    rules::rules_tabs,
};

pub struct Attendance {
    pub id: EntrantId,
    pub empire: String,
    pub player: String,
    pub is_stand_in: bool,
    pub has_played: bool,
    /// Turns that it can still catch up.
    pub missed: usize,
}

pub(super) fn attendance(rows: &[Attendance], tool: impl Fn(&Attendance) -> Html) -> Html {
    let row = |row: &Attendance| {
        let behind = (row.missed > 0).then(|| {
            (" ", view! { <span class="tag refused">{format!("{} behind", count(row.missed, "turn"))}</span> })
        });
        view! {
            <li>
                <span>
                    <strong>{row.empire.clone()}</strong>
                    {(row.player != row.empire)
                        .then(|| format!(", {}{} ", row.player, if row.is_stand_in { " (standing in)" } else { "" }))}
                </span>
                <span class="actions">
                    <span class="tag" class:done=row.has_played>
                        {if row.has_played {
                            worded("Has played", "Nothing due")
                        } else {
                            worded("Not yet", "To move")
                        }}
                    </span>
                    {behind}
                    {tool(row)}
                </span>
            </li>
        }
    };
    (!rows.is_empty())
        .then(|| {
            view! {
                <section class="panel">
                    <h2>{worded("Today", "Who is awaited")}</h2>
                    <ul class="rows">{rows.iter().map(row).collect_view()}</ul>
                </section>
            }
        })
        .into_html()
}

pub fn log(acts: Vec<Act>, paging: Paging, today: &[Attendance]) -> Page {
    let act = |act: Act| {
        view! {
            <li>
                {time::moment(act.at)}<p>
                    <strong>{act.actor}</strong>
                    " "
                    {with_rule_links(&here(to::RULES), &act.text)}
                </p>
            </li>
        }
    };
    let list = match acts.is_empty() {
        true => view! { <Empty text="No host or moderator has done anything yet." /> }.into_html(),
        false => view! { <ol class="notices">{acts.into_iter().map(act).collect_view()}</ol> }.into_html(),
    };
    let lede = "Hosts and moderators play too, so all that they do in those roles is listed here.";
    Page::new(
        "Public log",
        view! {
            <div class="narrow">
                <PageHead title="Public log" lede />
                {rules_tabs()}
                {list}
                <Pager paging />
                {attendance(today, |_| ().into_html())}
            </div>
        },
    )
}
