use galaxy_engine::kit::Moment;
use galaxy_model::{notices::Item, routes::to};
use leptos::prelude::*;

use crate::{
    frame::{
        Page, Paging,
        parts::{Empty, PageHead, Pager},
        time,
    },
    html::IntoHtml,
};

pub fn inbox(items: Vec<Item>, paging: Paging, now: Moment) -> Page {
    let row = |item: Item| {
        let deadline = item
            .deadline
            .map(|at| (if item.has_lapsed(now) { " Time ran out " } else { " Time runs out " }, time::moment(at), "."));
        view! {
            <li class:unread=!item.is_read>
                <p class="kicker">
                    {format!("{} · {}", item.source(&crate::frame::frame().site_name), item.kind.names()[0])}
                    {(!item.is_read).then(|| (" ", view! { <span class="tag">"New"</span> }))}
                </p>
                <p>
                    <a href=item.path>{item.text}</a>
                    {deadline}
                </p>
                <small class="muted">{time::moment(item.at)}</small>
            </li>
        }
    };
    let list = match items.is_empty() {
        true => {
            view! { <Empty text="Nothing yet. Attacks, offers, messages, reports and rulings will appear here." /> }
                .into_html()
        }
        false => view! { <ol class="inbox">{items.into_iter().map(row).collect_view()}</ol> }.into_html(),
    };
    let more = view! {
        <p>
            <a href=to::ACCOUNT_NOTICES.href()>"Get these by mail, on your phone or in your calendar"</a>
        </p>
    };
    Page::new(
        "Inbox",
        view! {
            <div class="narrow">
                <PageHead title="Inbox" />
                {more}
                {list}
                <Pager paging />
            </div>
        },
    )
}
