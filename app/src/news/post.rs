//! One post, one report, and the list of reports.

use std::sync::Arc;

use galaxy_engine::{
    game::Report,
    kit::{Moment, news::Chart},
};
use galaxy_homebrew::board::Board;
use galaxy_model::{
    blog::PostKind,
    forms::{Action, FormState},
    routes::to,
    text::SafeHtml,
};
use leptos::prelude::*;
use serde_json::Value;

use super::{Headline, chart::chart, comments::Thread, tag_href, teasers};
use crate::{
    frame::has_phases,
    homebrew::map::{Marks, map},
};
use crate::{
    frame::{
        Card, Html, Page, Paging,
        buttons::{ButtonForm, Guarded},
        here,
        parts::{Empty, PageHead, Pager, prose},
        time, worded,
    },
    games,
    html::IntoHtml,
};

/// A run of a post's text, or something embedded in it.
pub enum Block {
    Prose(SafeHtml),
    /// It has a page of its own only if it has been shared with everyone.
    Battle {
        detail: Box<Value>,
        href: Option<String>,
    },
    Fact(String),
    Report(Arc<dyn Report>),
    Chart(Chart),
    /// With the turn that it follows.
    Map(Board, String),
}

/// What stands around the text of any post.
pub struct Article {
    pub headline: Headline,
    pub standfirst: String,
    pub tags: Vec<String>,
    /// When it would have gone out but for radio silence.
    pub filed_at: Option<Moment>,
    /// The address and title of the post before, and of the one after.
    pub neighbours: [Option<(String, String)>; 2],
    pub edit_href: Option<String>,
    /// For a host who may take it down but not edit it.
    pub withdraw_href: Option<String>,
    pub thread: Thread,
}

pub struct ReportHistory {
    pub report: Arc<dyn Report>,
    pub previous: Option<Arc<dyn Report>>,
    pub charts: Vec<Chart>,
    pub board: Option<Board>,
}

fn period() -> &'static str {
    if has_phases() { "turn" } else { "week" }
}

/// "week 3"
pub(super) fn in_a_sentence(report: &dyn Report) -> String {
    let period = report.period();
    period.chars().take(1).flat_map(char::to_lowercase).chain(period.chars().skip(1)).collect()
}

pub(super) fn in_brief(report: &dyn Report) -> Html {
    games::draw(|screens| screens.report_in_brief(report)).unwrap_or_else(|| report.summary().into_html())
}

impl Block {
    fn view(self) -> Html {
        let framed = |label: &'static str, content: Html| {
            view! {
                <div class="embed panel">
                    <p class="kicker">{label}</p>
                    {content}
                </div>
            }
            .into_html()
        };
        match self {
            Self::Prose(html) => prose(html),
            Self::Battle { detail, href } => games::draw(|screens| screens.battle_in_a_post(&detail, href.clone()))
                .map(|battle| framed("Battle report, certified by the referee", battle))
                .into_html(),
            Self::Fact(text) => framed("Certified by the referee", view! { <p class="fact">{text}</p> }.into_html()),
            Self::Report(report) => {
                let link = view! {
                    <p>
                        <a href=here(
                            to::REPORT.with(report.week()),
                        )>{format!("The full report for {}", in_a_sentence(&*report))}</a>
                    </p>
                };
                framed("Status report", (in_brief(&*report), link).into_html())
            }
            Self::Map(board, turn) => view! {
                <div class="embed">
                    <p class="kicker">{format!("The map · {turn}")}</p>
                    {map(&board, &Marks::default(), ())}
                </div>
            }
            .into_html(),
            Self::Chart(figures) => view! { <div class="embed">{chart(&figures)}</div> }.into_html(),
        }
    }
}

pub(super) fn head(headline: &Headline, standfirst: &str, is_preview: bool) -> Html {
    let title = headline.title.clone();
    let title = if is_preview {
        view! {
            <h2 class="headline" dir="auto">
                {title}
            </h2>
        }
        .into_html()
    } else {
        view! { <h1 dir="auto">{title}</h1> }.into_html()
    };
    let is_news = headline.kind != PostKind::Page;
    view! {
        <header class="post-head">
            {is_news.then(|| headline.kicker())} {title}
            {(!standfirst.is_empty()).then(|| view! { <p class="lede">{standfirst.to_owned()}</p> })}
            {is_news.then(|| headline.byline())}
        </header>
    }
    .into_html()
}

pub(super) fn text(blocks: Vec<Block>) -> Html {
    blocks.into_iter().map(Block::view).collect_view().into_html()
}

/// A feed reader has no styles and no charts, so an embed becomes a sentence and a link to the post.
pub fn for_feed(blocks: Vec<Block>, address: &str, is_delayed: bool) -> Html {
    let pointer = |words: String, label: &'static str| {
        view! {
            <blockquote>
                <p>{words}" "<a href=address.to_owned()>{label}</a></p>
            </blockquote>
        }
        .into_html()
    };
    let block = |block| match block {
        Block::Prose(html) => view! { <div inner_html=html.0></div> }.into_html(),
        Block::Battle { detail, .. } => pointer(crate::frame::battle_headline(&detail), "The battle report"),
        Block::Fact(text) => pointer(text, "Certified by the referee"),
        Block::Chart(chart) => {
            pointer(format!("{}, {1} by {1}.", chart.title, chart.period.to_lowercase()), "The chart")
        }
        Block::Map(_, turn) => pointer(format!("{turn}."), "The map"),
        Block::Report(report) => {
            let figures = games::draw(|screens| screens.report_in_a_feed(&*report));
            (pointer(report.summary(), "The report"), figures).into_html()
        }
    };
    (
        is_delayed.then(|| {
            view! {
                <p>
                    <em>"Delayed by radio silence."</em>
                </p>
            }
        }),
        blocks.into_iter().map(block).collect_view(),
    )
        .into_html()
}

fn page(article: Article, class: &'static str, content: Html, form: &FormState) -> Page {
    let Article { headline, standfirst, tags, filed_at, neighbours, edit_href, withdraw_href, thread } = article;
    let delayed = filed_at.map(|at| view! { <p class="banner wary">"This story was filed "{time::moment(at)}", and delayed by radio silence."</p> });
    let tags = (!tags.is_empty()).then(|| {
        view! {
            <ul class="chips" aria-label="Tags">
                {tags
                    .iter()
                    .map(|tag| {
                        view! {
                            <li>
                                <a href=tag_href(tag)>{tag.clone()}</a>
                            </li>
                        }
                    })
                    .collect_view()}
            </ul>
        }
    });
    let withdraw = withdraw_href.map(|href| {
        view! {
            <Guarded label="Unpublish" warning="It becomes a draft, which only its author can see.">
                <ButtonForm action=href label="Unpublish it" class="danger" fields=[Action::Unpublish.pair()] />
            </Guarded>
        }
    });
    let has_neighbours = neighbours.iter().any(Option::is_some);
    let neighbours =
        neighbours.into_iter().zip([("prev", "← Earlier"), ("next", "Later →")]).filter_map(|(post, (rel, label))| {
            post.map(|(href, title)| {
                view! {
                    <a href=href rel=rel>
                        <small>{label}</small>
                        {title}
                    </a>
                }
            })
        });
    let body = view! {
        <article class=format!(
            "post {class} {}",
            headline.classes(),
        )>
            {head(&headline, &standfirst, false)} {delayed} {content}
            <footer>
                {tags}
                {edit_href
                    .map(|href| {
                        view! {
                            <p class="no-print">
                                <a class="button quiet" href=href>
                                    "Edit"
                                </a>
                            </p>
                        }
                    })} {withdraw} {crate::disputes::dispute_link("post", &crate::frame::frame().path)}
            </footer>
        </article>
        <div class="narrow">
            {has_neighbours
                .then(|| {
                    view! {
                        <nav class="neighbours" aria-label="More news">
                            {neighbours.collect_view()}
                        </nav>
                    }
                })} {thread.view(form)}
        </div>
    };
    let card = Card {
        description: headline.summary,
        picture: headline.cover,
        published_at: Some(headline.at),
        address: Some(headline.href),
    };
    Page { card: Some(card), ..Page::new(headline.title, body) }
}

pub fn post(article: Article, blocks: Vec<Block>, form: &FormState) -> Page {
    page(article, "narrow", text(blocks), form)
}

pub fn report(article: Article, history: &ReportHistory, form: &FormState) -> Page {
    let ReportHistory { report, previous, charts, board } = history;
    let board = board.as_ref().map(|board| {
        let link = view! {
            <p>
                <a href=here(to::MAP_IN_REPORT.with(report.week()))>"Step through the turns on the map"</a>
            </p>
        };
        view! { <div class="narrow">{map(board, &Marks::default(), ())}{link}</div> }
    });
    let parts = games::draw(|screens| screens.report(&**report, previous.as_deref()));
    let [totals, details] = parts.unwrap_or_else(|| [in_brief(&**report), ().into_html()]);
    let content = view! {
        {totals}
        {board}
        {(!charts.is_empty()).then(|| view! { <h2>{format!("Across the {}s", period())}</h2> })}
        <div class="cards wide">{charts.iter().map(chart).collect_view()}</div>
        {details}
        <p class="actions no-print">
            <a class="button quiet" href=here(to::REPORTS_CSV.query("week", report.week()))>
                {format!("This {} as CSV", period())}
            </a>
            <a class="button quiet" href=here(to::REPORTS_CSV)>
                {format!("Every {} as CSV", period())}
            </a>
            <a href=here(to::REPORTS)>"All reports"</a>
        </p>
    };
    page(Article { standfirst: article.headline.summary.clone(), ..article }, "", content.into_html(), form)
}

pub fn reports(headlines: Vec<Headline>, paging: Paging, next_at: Option<Moment>, race: Option<Chart>) -> Page {
    let list = match headlines.is_empty() {
        true => view! {
            <Empty
                text=if has_phases() {
                    "There is no report yet. The referee publishes one for each turn."
                } else {
                    "There is no report yet. The first comes when the game’s first report day ends."
                }
                next=("See who plays", here(to::PLAYERS))
            />
        }
        .into_html(),
        false => (
            teasers(headlines),
            view! {
                <p>
                    <a class="button quiet" href=here(to::REPORTS_CSV)>
                        {format!("Every {} as CSV", period())}
                    </a>
                </p>
            },
        )
            .into_html(),
    };
    let body = view! {
        <div class="narrow">
            <PageHead
                title="Status reports"
                lede=worded(
                    "Every week the referee publishes what each empire must declare.",
                    if has_phases() {
                        "After each turn, the referee publishes how the game stands."
                    } else {
                        "Every Friday, and at the end, the referee publishes how the game stands."
                    },
                )
            />
            {next_at.map(|at| view! { <p class="muted">"The next comes "{time::moment(at)}"."</p> })}
            {race.as_ref().map(chart)}
            {list}
            <Pager paging />
        </div>
    };
    Page::new("Status reports", body)
}
