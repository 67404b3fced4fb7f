use galaxy_engine::kit::Moment;
use leptos::prelude::*;

use super::book::Rulebook;
use crate::{
    frame::{
        Html, Page, Paging, SafeHtml, empty,
        forms::{FormState, button_form, guarded, hidden, post_form, submit},
        frame, heading, here, pager, prose, time,
    },
    rule_links::rule_link,
};

pub struct Question {
    pub key: String,
    pub text: String,
    pub rule: Option<String>,
    pub asker: String,
    pub asked_at: Moment,
    /// Who answered, and what.
    pub answer: Option<(String, SafeHtml)>,
    pub can_withdraw: bool,
}

pub struct Questions {
    pub questions: Vec<Question>,
    pub paging: Paging,
    pub can_ask: bool,
    pub can_answer: bool,
}

fn rule_choice(form: &FormState, book: &Rulebook) -> Html {
    let rules = book.rules.iter().map(|(id, title)| (id.clone(), format!("{id} {title}")));
    form.field("rule", "The rule it concerns").select([(String::new(), "Not sure".to_owned())].into_iter().chain(rules))
}

fn question(question: Question, can_answer: bool) -> Html {
    let href = here(&format!("/questions/{}", question.key));
    let label = if question.answer.is_some() { "Edit the answer" } else { "Answer" };
    let answer = match question.answer {
        Some((by, html)) => {
            view! { <div class="answer">{prose(html)}<p class="byline">{format!("Answered by {by}")}</p></div> }
                .into_any()
        }
        None => view! { <p><span class="tag">"Waiting for an answer"</span></p> }.into_any(),
    };
    let remove = question.can_withdraw.then(|| {
        guarded(
            "Remove",
            "The question goes for good, with any answer.",
            button_form(href.clone(), "Remove this question", "danger", &[("do", "remove".to_owned())]),
        )
    });
    view! {
        <article class="question" id=format!("q-{}", question.key)>
            <h2>{question.text}</h2>
            <p class="byline">{format!("Asked by {} · ", question.asker)}{time::date_of(question.asked_at)}{question.rule.map(|id| (" · ", rule_link(&here("/rules"), &id)))}</p>
            {answer}
            <div class="actions">{can_answer.then(|| view! { <a class="button quiet" href=href>{label}</a> })}{remove}</div>
        </article>
    }
    .into_any()
}

pub fn questions(page: Questions, book: &Rulebook, form: &FormState) -> Page {
    let fields = view! {
        {form.summary()}
        {hidden("key", form.get("key"))}
        {form.field("question", "Your question").hint("Other players will read it, so give away no plans.").required().textarea(3)}
        {rule_choice(form, book)}
        {submit("Ask")}
    };
    let ask = match (page.can_ask, frame().user.is_some()) {
        (true, _) => {
            let is_open = !form.is_valid() || page.questions.is_empty();
            view! { <details class="panel" open=is_open><summary>"Ask a question"</summary>{post_form(here("/questions"), "", fields)}</details> }.into_any()
        }
        (false, true) => view! { <p class="muted">"Members of the campaign can ask."</p> }.into_any(),
        (false, false) => view! { <p class="muted">"Playing in this campaign? "<a href=format!("/sign-in?next={}", frame().path)>"Sign in to ask"</a>"."</p> }.into_any(),
    };
    let list = match page.questions.is_empty() {
        true => empty("No question has been answered yet.", Some(("Read the rules", here("/rules")))),
        false => page.questions.into_iter().map(|each| question(each, page.can_answer)).collect_view().into_any(),
    };
    let lede = "What players asked, and what the moderator ruled.";
    Page::new(
        "Rules Q&A",
        view! { <div class="narrow">{heading("Rules Q&A", lede)}{ask}{list}{pager(page.paging)}</div> },
    )
}

pub fn answer(text: &str, book: &Rulebook, form: &FormState) -> Page {
    let fields = view! {
        {form.summary()}
        <h2>{text.to_owned()}</h2>
        {form.field("answer", "Answer").hint("Markdown works, and a rule’s id becomes a link.").required().textarea(8)}
        {rule_choice(form, book)}
        {submit("Publish the answer")}
    };
    Page::new(
        "Answer a question",
        view! { <div class="narrow">{heading("Answer a question", "")}{post_form(frame().path.clone(), "panel", fields)}</div> },
    )
}
