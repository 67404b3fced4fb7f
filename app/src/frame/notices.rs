//! Lists of what has happened: the public wire, and an empire's own log.

use galaxy_engine::{
    kit::{
        Moment,
        notice::{Notice, Topic},
    },
    registry::Detail,
};
use leptos::prelude::*;

use super::{Html, Page, Paging, empty, heading, here, pager, time};
use crate::{galaxy_ii, rule_links::with_rule_links};

#[derive(Clone, Debug)]
pub struct DatedNotice {
    pub at: Moment,
    pub notice: Notice,
}

pub(crate) fn notice_list<'a>(notices: impl IntoIterator<Item = &'a DatedNotice>) -> Html {
    let book = here("/rules");
    let mut previous = None;
    let item = |DatedNotice { at, notice }: &DatedNotice| {
        let (class, label) = match notice.topic {
            Topic::Order => ("order", "Order"),
            Topic::War => ("war", "War"),
            Topic::Spies => ("spies", "Spies"),
            Topic::Trade => ("trade", "Trade"),
            Topic::Loss => ("loss", "Loss"),
            Topic::Campaign => ("campaign", "Notice"),
        };
        let detail = notice.detail.as_deref().map(|detail| match detail {
            Detail::GalaxyIIBattle(report) => galaxy_ii::battle_report(report),
        });
        let when = (previous.replace(*at) != Some(*at)).then(|| time::moment(*at));
        view! { <li class=class>{when}<p><span class="tag">{label}</span>" "{with_rule_links(&book, &notice.text)}</p>{detail}</li> }
    };
    view! { <ol class="notices">{notices.into_iter().map(item).collect_view()}</ol> }.into_any()
}

pub fn notices_page(title: &'static str, lede: &'static str, notices: &[DatedNotice], paging: Paging) -> Page {
    let list = match notices {
        [] => empty("Nothing has happened here yet.", Some(("Read the news", here("")))),
        _ => notice_list(notices),
    };
    Page::new(title, view! { <div class="narrow">{heading(title, lede)}{list}{pager(paging)}</div> })
}
