//! The balance lab: starting a study, and its charts.

use std::collections::BTreeMap;

use galaxy_engine::kit::rates::Rate;
use galaxy_engine::kit::{
    Moment,
    prose::{capitalized, count},
};
use galaxy_ii::{
    data::{Listed, Technology},
    lab::Tally,
};
use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame,
        parts::{Empty, PageHead},
        time,
    },
    html::IntoHtml,
};

/// Games of each edition.
pub const SIZES: [i64; 4] = [200, 10, 50, 1000];
const LEDE: &str = "Six bots play whole games. Each is dealt a strategy and a government at random, and keeps them.";

pub struct Findings {
    pub key: String,
    pub at: Moment,
    pub seed: i64,
    pub games: i64,
    pub played: i64,
    /// Titles and results.
    pub editions: Vec<(String, Tally)>,
}

impl Findings {
    fn title(&self) -> String {
        self.editions.iter().map(|(title, _)| title.as_str()).collect::<Vec<_>>().join(" against ")
    }

    fn progress(&self) -> String {
        if self.played < self.games {
            format!("{} of {} games played", self.played, self.games)
        } else {
            count(self.games, "game")
        }
    }

    /// A table whose rows each have a line for every edition.
    fn table(
        &self,
        heads: [&'static str; 3],
        rows: Vec<String>,
        line: impl Fn(&str, &Tally) -> (Html, String),
    ) -> Html {
        let row = |label: String| {
            let lines = self.editions.iter().zip(["first", "second"]).map(|((title, tally), class)| {
                let (chart, figure) = line(&label, tally);
                let whose = (self.editions.len() > 1)
                    .then(|| view! { <span class="visually-hidden">{format!("{title}: ")}</span> });
                (
                    view! {
                        <svg class=class width="100%" height="18" aria-hidden="true">
                            {chart}
                        </svg>
                    },
                    view! { <div>{whose}{figure}</div> },
                )
            });
            let (charts, figures): (Vec<_>, Vec<_>) = lines.unzip();
            view! {
                <tr>
                    <th scope="row">{capitalized(&label)}</th>
                    <td>{charts}</td>
                    <td>{figures}</td>
                </tr>
            }
        };
        view! {
            <table class="study">
                <thead>
                    <tr>{heads.map(|head| view! { <th scope="col">{head}</th> })}</tr>
                </thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        }
        .into_html()
    }

    fn rates(&self, what: &'static str, of: fn(&Tally) -> &BTreeMap<String, Rate>) -> Html {
        let all = || self.editions.iter().flat_map(|(_, tally)| of(tally));
        let scale = all().map(|(_, rate)| rate.interval()[1]).fold(0.3, f64::max) * 1.05;
        let mut labels: Vec<String> = all().map(|(label, _)| label.clone()).collect();
        labels.sort();
        labels.dedup();
        self.table([what, "Wins, beside an even share", "95% interval"], labels, |label, tally| {
            let rate = of(tally).get(label).copied().unwrap_or_default();
            let ([low, high], even) = (rate.interval(), tally.finished() as f64 / tally.seats().max(1) as f64);
            let [from, to, at, even] = [low, high, rate.share(), even].map(|share| percent(share / scale));
            let chart = view! {
                <line class="even" x1=even.clone() x2=even y1="0" y2="18" />
                <line x1=from x2=to y1="9" y2="9" />
                <circle cx=at cy="9" r="5" />
            };
            (chart.into_html(), format!("{} ({:.0}–{})", whole(rate.share()), 100.0 * low, whole(high)))
        })
    }

    fn lengths(&self) -> Html {
        const BANDS: [(&str, u32); 6] = [
            ("1 to 20", 20),
            ("21 to 40", 40),
            ("41 to 60", 60),
            ("61 to 90", 90),
            ("91 to 180", 180),
            ("181 to 365", 365),
        ];
        let labels = BANDS.iter().map(|(label, _)| (*label).to_owned()).chain(["Unfinished".to_owned()]).collect();
        self.table(["Days", "Games", "Share"], labels, |label, tally| {
            let band = |days: u32| BANDS.iter().find(|(_, last)| days <= *last).map(|(label, _)| *label);
            let games = match label {
                "Unfinished" => tally.games - tally.finished(),
                _ => tally.lengths.iter().filter(|(days, _)| band(**days) == Some(label)).map(|(_, games)| games).sum(),
            };
            let share = games as f64 / tally.games.max(1) as f64;
            (bar(share, "whole"), whole(share))
        })
    }

    fn technologies(&self) -> Html {
        let label_of = |each: Technology| format!("{} {}", each.code(), each.label());
        let mut all: Vec<Technology> = self.editions.iter().flat_map(|(_, it)| it.uses()).map(|(it, _)| it).collect();
        all.sort();
        all.dedup();
        let labels = all.into_iter().map(label_of).collect();
        self.table(["Technology", "Empires that knew it, and fitted it", "Knew, fitted"], labels, |label, tally| {
            let uses = tally.uses().into_iter().find(|(each, _)| label_of(*each) == label).map_or([0; 2], |(_, it)| it);
            let [known, fitted] = uses.map(|empires| empires as f64 / tally.seats().max(1) as f64);
            ((bar(known, "faint"), bar(fitted, "whole")).into_html(), format!("{}, {}", whole(known), whole(fitted)))
        })
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn whole(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn bar(share: f64, class: &'static str) -> Html {
    view! { <rect class=class x="0" y="3" width=percent(share) height="12" /> }.into_html()
}

/// `others` are the ids and titles of the editions to compare with, for a visitor who may start a study.
pub fn lab(
    (id, title): (&str, &str),
    others: Option<Vec<(String, String)>>,
    studies: Vec<Findings>,
    form: &FormState,
) -> Page {
    let new = match others {
        Some(others) => {
            let fields = view! {
                <Hidden name=field::KEY value=form.get(field::KEY) />
                <h2>"Start a study"</h2>
                {form
                    .field(field::OTHER, "Compare with")
                    .select([(String::new(), "No other edition".to_owned())].into_iter().chain(others))}
                <div class="field-grid">
                    {form
                        .field(field::GAMES, "Games")
                        .hint("200 games show a gap of about ten points.")
                        .select(SIZES.map(|games| (games.to_string(), games.to_string())))}
                    {form.field(field::SEED, "Seed").hint("The same seed gives the same games.").number()}
                </div>
                <Submit label="Start" />
            };
            view! {
                <PostForm action=frame().path.clone() class="panel">
                    {fields}
                </PostForm>
            }
            .into_html()
        }
        None => view! {
            <p class="muted">
                "A campaign’s host can start a study here. Anyone can run one with "<code>"galaxy simulate"</code>"."
            </p>
        }
        .into_html(),
    };
    let row = |study: &Findings| {
        view! {
            <li>
                <a href=format!("?study={}", study.key)>{study.title()}</a>
                <span class="muted">{study.progress()}", "{time::date_of(study.at)}</span>
            </li>
        }
    };
    let list = if studies.is_empty() {
        view! { <Empty text="This edition has not been studied yet." /> }.into_html()
    } else {
        view! { <ul class="rows">{studies.iter().map(row).collect_view()}</ul> }.into_html()
    };
    let body = view! {
        <div class="narrow">
            <PageHead title=format!("Balance lab: {title}") lede=LEDE />
            {form.summary()}
            {new}
            {list}
            <p>
                <a href=to::RULESET.with(id).href()>"Read the book"</a>
            </p>
        </div>
    };
    Page::new("Balance lab", body)
}

pub fn study(study: Findings, can_stop: bool) -> Page {
    let running = (study.played < study.games).then(|| {
        let stop = can_stop.then(|| {
            view! {
                <ButtonForm
                    action=frame().path.clone()
                    label="Stop here"
                    class="quiet"
                    fields=[Action::Stop.pair(), (field::KEY, study.key.clone())]
                />
            }
        });
        view! {
            <section class="panel">
                <p>{study.progress()}". It goes on if you leave."</p>
                <progress max=study.games value=study.played aria-label="Games played"></progress>
                {stop}
            </section>
        }
    });
    let key = study.editions.iter().zip(["first", "second"]).map(|((title, tally), class)| {
        let length = tally.length(50).map(|days| format!(", half of them by day {days}")).unwrap_or_default();
        let faults = (tally.faulty > 0).then(|| format!(" {} could not be played out.", count(tally.faulty, "game")));
        view! {
            <li>
                <svg class=class width="14" height="14" aria-hidden="true">
                    <circle cx="7" cy="7" r="5" />
                </svg>
                " "
                <strong>{title.clone()}</strong>
                {format!(": {} of {} won{length}.", tally.finished(), count(tally.games, "game"))}
                {faults}
            </li>
        }
    });
    let charts = (study.played > 0).then(|| {
        view! {
            <ul class="study-key">{key.collect_view()}</ul>
            <h2>"Governments"</h2>
            {study.rates("Government", |tally| &tally.governments)}
            <h2>"Strategies"</h2>
            {study.rates("Strategy", |tally| &tally.characters)}
            <h2>"Length"</h2>
            {study.lengths()}
            <h2>"Technologies"</h2>
            {study.technologies()}
        }
    });
    let note = format!(
        "Seed {}. These are the bots’ results: they make no alliances, and people may find what they miss. ",
        study.seed
    );
    let body = view! {
        <div class="narrow">
            <PageHead title=study.title() lede=LEDE />
            {running}
            {charts}
            <p class="muted">{note}<a href=frame().path.clone()>"All studies of this edition"</a>"."</p>
        </div>
    };
    Page::new("Balance lab", body)
}
