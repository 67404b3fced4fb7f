//! Lists of what has happened: the public wire, and an empire's own log.

use galaxy_engine::kit::notice::Topic;
use galaxy_islands::rule_links::with_rule_links;
use galaxy_model::{
    campaigns::{DatedNotice, SEALED_DICE},
    routes::to,
};
use leptos::prelude::*;

use super::{Html, Page, Paging, frame, here, keeps_its_own_days, time, worded};
use crate::{
    disputes::{can_dispute, dispute_link},
    frame::parts::{Empty, PageHead, Pager},
    games,
    html::IntoHtml,
};

pub(crate) fn notice_list<'a>(notices: impl IntoIterator<Item = &'a DatedNotice>) -> Html {
    let book = here(to::RULES);
    let mut previous = None;
    let offers_disputes = [to::WIRE, to::TURN_LOG].into_iter().any(|path| frame().path == here(path));
    let item = |dated @ DatedNotice { at, day, notice, battle_key, .. }: &DatedNotice| {
        let dispute = offers_disputes.then(|| dispute_link("event", &dated.key()));
        let commitment = notice.text.strip_prefix(&SEALED_DICE.concat()).map(|hash| {
            view! {
                <details>
                    <summary>"Check the dice"</summary>
                    <p>
                        {SEALED_DICE[1]}<code>{hash.trim_end_matches('.').to_owned()}</code>". "
                        <a href=here(to::RECORD)>"What that proves"</a>
                    </p>
                </details>
            }
        });
        let text = if commitment.is_some() { SEALED_DICE[0] } else { &notice.text };
        let (class, label) = match notice.topic {
            Topic::Order => ("order", worded("Order", "")),
            Topic::War => ("war", worded("War", "News")),
            Topic::Spies => ("spies", worded("Spies", "Secrets")),
            Topic::Trade => ("trade", "Trade"),
            Topic::Loss => ("loss", "Loss"),
            Topic::Campaign => ("campaign", "Notice"),
        };
        let href = battle_key.as_ref().map(|key| here(to::BATTLE.with(key)));
        let detail =
            notice.detail.as_deref().and_then(|detail| games::draw(|screens| screens.detail(detail, href.clone())));
        let heading = (keeps_its_own_days().then_some(*day), (!keeps_its_own_days()).then_some(*at));
        let when = (previous.replace(heading) != Some(heading)).then(|| time::of_notice(dated));
        view! {
            <li class=class>
                {when}
                <p>
                    {(!label.is_empty())
                        .then(|| {
                            view! {
                                <span class="tag">{label}</span>
                                " "
                            }
                        })}{with_rule_links(&book, text)}
                </p>{commitment}{detail}{dispute}
            </li>
        }
    };
    let flagging = (offers_disputes && can_dispute()).then(|| {
        view! {
            <details class="flagging no-print">
                <summary>"Flag something in this log"</summary>
                <p class="hint" id="flag">
                    "Choose the line that you think is wrong."
                </p>
            </details>
        }
    });
    view! {
        {flagging}
        <ol class="notices">{notices.into_iter().map(item).collect_view()}</ol>
    }
    .into_html()
}

pub fn wire(notices: &[DatedNotice], paging: Paging) -> Page {
    let (title, lede) = (
        "The wire",
        worded(
            "What everyone knows, as it happens: battles, blockades, captures and the host’s decisions.",
            "What everyone knows, as it happens: every move, every roll and the host’s decisions.",
        ),
    );
    let list = match notices {
        [] => view! { <Empty text="Nothing has happened here yet." next=("Read the news", here(to::FRONT)) /> }
            .into_html(),
        _ => notice_list(notices),
    };
    Page::new(
        title,
        view! {
            <div class="narrow">
                <PageHead title lede />
                {list}
                <Pager paging />
            </div>
        },
    )
}
