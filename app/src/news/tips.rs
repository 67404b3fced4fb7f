//! Tips: the player's press office, and the newsroom's tip box.

use galaxy_engine::kit::{
    news::Fact,
    prose::{day_name, list},
};
use galaxy_model::{
    blog::{Tip, TipState},
    forms::{Action, FieldName, FormState, field},
    routes::to,
};
use jiff::civil::Date;
use leptos::prelude::*;

use super::newsroom::{Row, post_rows, room};
use crate::{
    frame::{
        Html, Page, Paging,
        buttons::{ButtonForm, Hidden, PostForm, Submit},
        forms::FormHtml,
        here,
        parts::{Empty, PageHead, Pager},
        worded,
    },
    html::IntoHtml,
};

/// Something that the viewer may have certified.
pub struct OfferedFact {
    pub key: String,
    pub day: Date,
    pub fact: Fact,
    pub battle_key: Option<String>,
}

pub struct PressOffice {
    pub empire: String,
    /// Who will read a tip.
    pub readers: Vec<String>,
    pub facts: Vec<OfferedFact>,
    pub sent: Vec<Tip>,
    /// The keys of those whose readers have all left the newsroom.
    pub stranded: Vec<String>,
    pub dispatches: Vec<Row>,
    pub paging: Paging,
}

fn radio(form: &FormState, name: FieldName, value: &str, label: Html) -> Html {
    view! {
        <label class="option">
            <input type="radio" name=name.name() value=value.to_owned() checked=form.get(name) == value />
            <span>{label}</span>
        </label>
    }
    .into_html()
}

fn tip_form(office: &PressOffice, form: &FormState) -> Html {
    let fact = |offered: &OfferedFact| {
        let label = view! {
            {offered.fact.text.clone()}
            <small>{day_name(offered.day)}</small>
            <small class="giveaway">{offered.fact.giveaway.clone()}</small>
        };
        radio(form, field::FACT, &offered.key, label.into_html())
    };
    let facts = match office.facts.is_empty() {
        true => view! { <p class="hint">"Your battles, your spies’ reports and the spies that you catch will be offered here."</p> }.into_html(),
        false => view! {
            <p class="hint">"The referee vouches for it, and the reporter may publish it."</p>
            <div class="options">
                {radio(form, field::FACT, "", "None".into_html())}{office.facts.iter().map(fact).collect_view()}
            </div>
        }
        .into_html(),
    };
    let fields = view! {
        <h2>"Send a tip to the newsroom"</h2>
        <p class="muted">{format!("It goes to {}.", list(&office.readers, "and"))}</p>
        <Hidden name=field::KEY value=form.get(field::KEY) />
        <Hidden name=field::WARNED value=form.get(field::WARNED) />
        {form.field(field::TIP, "Your tip").hint("News, rumour or outright lies.").textarea(4)}
        {crate::frame::supports(|game| game.facts)
            .then(|| {
                view! {
                    <fieldset id="fact">
                        <legend>"A certified fact"</legend>
                        {facts}
                    </fieldset>
                }
            })}
        <fieldset>
            <legend>"From"</legend>
            {radio(
                form,
                field::SIGNED,
                "",
                view! {
                    "Anonymous"
                    <small>"The reporter sees only the day."</small>
                }
                    .into_html(),
            )}
            {radio(form, field::SIGNED, "yes", format!("Signed by {}", office.empire).into_html())}
        </fieldset>
        <Submit label=if form.get(field::WARNED).is_empty() { "Send the tip" } else { "Send the tip anyway" } />
    };
    view! {
        <PostForm action=here(to::PRESS) class="panel">
            {fields}
        </PostForm>
    }
    .into_html()
}

pub fn press_office(office: PressOffice, form: &FormState) -> Page {
    let tip_form = tip_form(&office, form);
    let sent = |tip: Tip| match tip.state {
        TipState::Used => tip.view(Some("Taken up"), ().into_html()),
        _ => {
            let withdraw = view! {
                <ButtonForm
                    action=here(to::PRESS)
                    label="Withdraw"
                    class="link"
                    fields=[Action::Withdraw.pair(), (field::KEY, tip.key.clone())]
                />
            };
            let is_stranded = office.stranded.contains(&tip.key);
            let resend = is_stranded.then(|| {
                let label = format!("Send it to {}", list(&office.readers, "and"));
                view! { <ButtonForm action=here(to::PRESS) label fields=[Action::Resend.pair(), (field::KEY, tip.key.clone())] /> }.into_html()
            });
            tip.view(is_stranded.then_some("Its reader has stepped down"), (resend, withdraw).into_html())
        }
    };
    let body = view! {
        <div class="narrow">
            <PageHead title="Press office" lede=format!("How {} gets into the news.", office.empire) />
            {form.summary()}
            <section class="panel">
                <h2>"Your dispatches"</h2>
                <p class="muted">
                    {worded(
                        "A dispatch is your empire’s own post, under its name and emblem.",
                        "A dispatch is your own post, under your name and emblem at the table.",
                    )}
                </p>
                {post_rows(office.dispatches)}
                <Pager paging=office.paging />
                <a class="button quiet" href=here(to::DISPATCH_EDITOR.with("new"))>
                    "Write a dispatch"
                </a>
            </section>
            {tip_form}
            {(!office.sent.is_empty())
                .then(|| {
                    view! {
                        <h2>"Tips that you have sent"</h2>
                        {office.sent.into_iter().map(sent).collect_view()}
                    }
                })}
        </div>
    };
    Page::new("Press office", body)
}

pub fn tip_box(tips: Vec<Tip>, paging: Paging, new_tips: i64) -> Page {
    let card = |tip: Tip| {
        let button = |pressed: Action, label, class| {
            view! {
                <ButtonForm
                    action=here(to::NEWSROOM_TIPS)
                    label
                    class
                    fields=[pressed.pair(), (field::TIP, tip.key.clone())]
                />
            }
            .into_html()
        };
        let (state, tools) = match tip.state {
            TipState::New => (
                "New",
                (button(Action::Draft, "Start a draft", ""), button(Action::Spike, "Discard it", "quiet")).into_html(),
            ),
            TipState::Used => ("Taken up", button(Action::Draft, "Open your draft", "quiet")),
            TipState::Spiked => ("Discarded", button(Action::Revive, "Bring it back", "quiet")),
        };
        tip.view(Some(state), tools)
    };
    let list = match tips.is_empty() {
        true => view! {
            <Empty
                text="No tips yet. Players send them to the reporter from their press office."
                next=("Find a lead", here(to::NEWSROOM_LEADS))
            />
        }
        .into_html(),
        false => tips.into_iter().map(card).collect_view().into_html(),
    };
    room("Tips", new_tips, (list, view! { <Pager paging /> }.into_html()))
}

#[easy_ext::ext(TipHtml)]
pub(crate) impl Tip {
    fn view(self, state: Option<&'static str>, tools: Html) -> Html {
        let fact = self.fact.map(|fact| {
            let label = if fact.detail.is_some() { "Certified, with the battle’s working" } else { "Certified" };
            view! { <p><span class="tag done">{label}</span>" "{fact.text}</p> }
        });
        let from = self.signature.map_or_else(|| "Anonymous".to_owned(), |name| format!("From {name}"));
        view! {
            <article class="panel tip">
                <p class="byline"><strong>{from}</strong>" · "{day_name(self.day)}{state.map(|state| view! { " "<span class="tag">{state}</span> })}</p>
                {(!self.text.is_empty()).then(|| view! { <p class="fact">{self.text}</p> })}
                {fact}
                <div class="actions">{tools}</div>
            </article>
        }
        .into_html()
    }
}
