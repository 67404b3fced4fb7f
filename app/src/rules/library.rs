//! The library of rulebooks, and the difference between two editions.

use galaxy_engine::kit::Moment;
use galaxy_islands::rule_links::rule_link;
use galaxy_model::{
    forms::{FormState, field},
    routes::{OnSite, Template, to},
    rulebooks::{Comparison, Rulebook, Setting},
    text::Difference,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Submit},
        difference::DifferenceHtml,
        forms::FormHtml,
        frame, here,
        parts::PageHead,
        time,
    },
    html::IntoHtml,
};

pub struct Card {
    pub id: String,
    pub title: String,
    pub note: String,
    /// The game that the site referees it as; none if it is text only.
    pub engine: Option<String>,
    /// None for a ruleset's own book.
    pub author: Option<(String, Moment)>,
    pub parent: Option<String>,
    pub is_draft: bool,
    /// It is one of the games that come as files.
    pub is_scripted: bool,
    /// Bots can play it.
    pub has_lab: bool,
    pub can_be_practised: bool,
    /// An edition of it can add things.
    pub has_rows: bool,
}

impl Card {
    pub(super) fn href(&self, page: Template<OnSite>) -> String {
        page.with(&self.id).href()
    }

    /// Ways to try it out, which a draft has too.
    pub(super) fn trials(&self) -> Html {
        let practice = (to::PRACTICE.query("edition", &self.id).href(), "Practise against bots");
        let lab = (self.href(to::RULESET_LAB), "Balance lab");
        let links = self.can_be_practised.then_some(practice).into_iter().chain(self.has_lab.then_some(lab));
        let link = |(href, label): (String, &'static str)| {
            view! {
                <a class="button quiet" href=href>
                    {label}
                </a>
            }
        };
        links.map(link).collect_view().into_html()
    }

    fn byline(&self) -> Html {
        let kind = match (&self.engine, &self.author) {
            _ if self.is_scripted => "Refereed by its script, which a host can change".to_owned(),
            (None, _) => "Text only".to_owned(),
            (Some(_), None) if self.parent.is_none() => "The standard edition, refereed by the site".to_owned(),
            (Some(game), _) => format!("An edition of {game}"),
        };
        let author = self.author.as_ref().map(|(name, at)| (format!(" · {name} · "), time::date_of(*at)));
        view! { <p class="byline">{self.is_draft.then(|| (view! { <span class="tag">"Draft"</span> }, " "))}{kind}{author}</p> }.into_html()
    }
}

pub fn library(cards: Vec<Card>, can_write: bool) -> Page {
    let card = |card: Card| {
        view! {
            <article class="panel">
                <h2>
                    <a href=card
                        .href(if card.is_draft { to::RULESET_EDIT } else { to::RULESET })>{card.title.clone()}</a>
                </h2>
                {card.byline()}
                <p>{card.note}</p>
            </article>
        }
    };
    let new = can_write.then(|| {
        view! {
            <p>"To change a game’s numbers, pieces or wording, open its book and fork it."</p>
            <p>
                <a class="button" href=to::NEW_RULESET.href()>
                    "Import or write a rulebook"
                </a>
            </p>
        }
    });
    let lede = "Every game that this site can host, and the editions that its hosts have published.";
    Page::new(
        "Rulebooks",
        view! {
            <div class="narrow">
                <PageHead title="Rulebooks" lede />
                {cards.into_iter().map(card).collect_view()}
                {new}
            </div>
        },
    )
}

/// Above a book in the library. `fork_key` is given to those who may fork it.
pub fn about(card: Card, fork_key: Option<String>) -> Html {
    let link = |page: Template<OnSite>, label: &'static str| {
        view! {
            <a class="button quiet" href=card.href(page)>
                {label}
            </a>
        }
    };
    let fork_key = fork_key.filter(|_| !card.is_scripted);
    let scripted = card.is_scripted.then(|| {
        let fork = frame().may_create.then(|| {
            view! {
                <a class="button quiet" href=to::NEW_CAMPAIGN.query("edition", &card.id).href()>
                    "Fork it into a campaign"
                </a>
            }
        });
        view! {
            <a class="button" href=to::PRACTICE.query("game", &card.id).href()>
                "Practise against bots"
            </a>
            {fork}
        }
    });
    view! {
        <div class="edition no-print">
            {card.byline()} <p>{card.note.clone()}</p>
            <div class="actions">
                {scripted} {card.is_draft.then(|| link(to::RULESET_EDIT, "Go on editing"))}
                {fork_key
                    .map(|key| {
                        view! {
                            <ButtonForm
                                action=card.href(to::RULESET)
                                label="Fork this edition"
                                class="quiet"
                                fields=[(field::KEY, key)]
                            />
                        }
                    })} {link(to::RULESET_DIFF, "Compare")} {card.trials()} {link(to::RULESET_EXPORT, "Download")}
                <a href=to::RULESETS.href()>"All rulebooks"</a>
            </div>
        </div>
    }
    .into_html()
}

/// Above a campaign's own book.
pub fn above_own_book() -> Html {
    let can_edit = frame().campaign.as_ref().is_some_and(|campaign| campaign.can_referee);
    let edit = can_edit.then(|| {
        view! {
            <a class="button quiet" href=here(to::REFEREE_RULEBOOK)>
                "Edit the rulebook"
            </a>
        }
    });
    view! { <p class="actions no-print">{edit}<a href=here(to::RULES_HISTORY)>"What has changed"</a></p> }.into_html()
}

/// Above a campaign's book.
pub fn in_campaign(book: &Rulebook, is_changing: bool, fork_key: Option<String>) -> Html {
    let fork = fork_key.zip(frame().campaign.as_ref().map(|campaign| campaign.slug.clone())).map(|(key, slug)| {
        let fields = [(field::KEY, key), (field::CAMPAIGN, slug)];
        view! {
            <div class="no-print spaced">
                <ButtonForm action=to::RULESET.with(&book.id).href() label="Fork these rules" class="quiet" fields />
            </div>
        }
    });
    let house_rule = |each: &Setting| view! { <li>{format!("{}: {} ", each.label, each.value)}{each.rule.map(|id| rule_link("", id))}</li> };
    let house_rules = match book.house_rules.is_empty() {
        true => (!book.settings.is_empty())
            .then(|| view! { <p class="muted">"This campaign plays every house rule as its edition has it."</p> })
            .into_html(),
        false => view! {
            <section class="panel">
                <h2>"This campaign’s house rules"</h2>
                <ul>{book.house_rules.iter().map(house_rule).collect_view()}</ul>
            </section>
        }
        .into_html(),
    };
    let is_served = !frame().is_export;
    view! {
        {(is_changing && is_served)
            .then(|| {
                view! {
                    <p class="caution">
                        "The rules may be about to change. This book is what holds today. "
                        <a href=here(to::EDITION)>"See the change, and any vote"</a>"."
                    </p>
                }
            })}
        {is_served
            .then(|| {
                view! {
                    <p class="byline no-print">
                        "Edition: "<a href=to::RULESET.with(&book.id).href()>{book.title.clone()}</a>
                    </p>
                }
            })}
        {house_rules}
        {fork}
    }
    .into_html()
}

/// A number stands out. A piece's description would only be harder to read.
fn emphasized(value: String) -> Html {
    const LONGEST: usize = 40;
    if value.len() > LONGEST { value.into_html() } else { view! { <strong>{value}</strong> }.into_html() }
}

#[easy_ext::ext(ComparisonHtml)]
pub(crate) impl Comparison {
    /// `book` is where its rules link to.
    fn view(self, book: &str) -> Html {
        if self.settings.is_empty() && self.passages.is_empty() {
            return view! { <p class="muted">"The two have the same settings and the same words."</p> }.into_html();
        }
        let row = |each: Setting| view! { <tr class=each.key.contains('.').then_some("wordy")><th scope="row">{each.label}" "{each.rule.map(|id| rule_link(book, id))}</th><td>{each.old}</td><td>{emphasized(each.value)}</td></tr> };
        let settings = (!self.settings.is_empty()).then(|| {
            view! {
                <table class="changes">
                    <thead><tr><th scope="col">"Setting"</th>{self.titles.map(|title| view! { <th scope="col">{title}</th> })}</tr></thead>
                    <tbody>{self.settings.into_iter().map(row).collect_view()}</tbody>
                </table>
            }
        });
        let passage = |(anchor, title, change): (String, String, Difference)| view! { <section><h2 class="passage"><a href=format!("{book}#{anchor}")>{title}</a></h2>{change.view()}</section> };
        (settings, self.passages.into_iter().map(passage).collect_view()).into_html()
    }
}

pub fn difference(card: Card, from: &str, others: Vec<Card>, compared: Comparison) -> Page {
    let title = format!("What changes in {}", card.title);
    let choice = FormState::with([(field::FROM, from)])
        .field(field::FROM, "Compared with")
        .select(others.into_iter().map(|other| (other.id, other.title)));
    let body = view! {
        <div class="narrow">
            <PageHead title=title.clone() lede=card.note.clone() />
            <form class="panel">
                {choice}<div class="actions">
                    <Submit label="Compare" />
                    <a href=card.href(to::RULESET)>"Read the book"</a>
                    {card.is_draft.then(|| view! { <a href=card.href(to::RULESET_EDIT)>"Go on editing"</a> })}
                </div>
            </form>
            {compared.view(&card.href(to::RULESET))}
        </div>
    };
    Page::new(title, body)
}
