//! The rules Q&A.

use galaxy_engine::kit::{
    Moment,
    prose::{count, list},
};
use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
    rulebooks::Rulebook,
    text::SafeHtml,
};
use leptos::prelude::*;

use super::{cited, rule_choice, rule_choices, rules_tabs};
use crate::{
    frame::{
        Html, Page, Paging,
        buttons::{ActionButton, ButtonForm, Guarded, Hidden, PostForm},
        forms::FormHtml,
        frame, here,
        parts::{Empty, PageHead, Pager, prose},
        time,
    },
    html::IntoHtml,
};

pub struct Question {
    pub key: String,
    pub text: String,
    pub rules: Vec<String>,
    pub asker: String,
    pub asked_at: Moment,
    pub is_private: bool,
    /// Who answered, and what.
    pub answer: Option<(String, SafeHtml)>,
    /// Who answered, when that was superseded, and what; newest first.
    pub old_answers: Vec<(String, Moment, SafeHtml)>,
    /// The key and text of the question that it repeats.
    pub merged_into: Option<(String, String)>,
    pub can_withdraw: bool,
    pub can_make_public: bool,
    /// Those who could be sent it, if the visitor asked it and its readers have all stepped down.
    pub heirs: Option<String>,
}

pub struct Questions {
    pub questions: Vec<Question>,
    /// To what is on the form.
    pub similar: Vec<Question>,
    /// Who reads a private question.
    pub moderators: Vec<String>,
    /// Answers that no digest has carried.
    pub undigested: usize,
    pub paging: Paging,
    pub can_ask: bool,
    pub can_answer: bool,
}

fn href(key: &str) -> String {
    here(to::QUESTION.with(key))
}

fn question(question: Question, offers_answering: bool) -> Html {
    let href = href(&question.key);
    let act = |action: Action, label, class| {
        view! { <ButtonForm action=href.clone() label class fields=[action.pair()] /> }.into_html()
    };
    let label = if question.answer.is_some() || question.merged_into.is_some() { "Edit the answer" } else { "Answer" };
    let answer = match (question.merged_into, question.answer) {
        (Some((key, text)), _) => {
            view! { <p class="answer">"Already answered: "<a href=self::href(&key)>{text}</a></p> }.into_html()
        }
        (_, Some((by, html))) => {
            view! { <div class="answer">{prose(html)}<p class="byline">{format!("Answered by {by}")}</p></div> }
                .into_html()
        }
        _ => view! {
            <p>
                <span class="tag">"Waiting for an answer"</span>
            </p>
        }
        .into_html(),
    };
    let old = |(by, at, html): (String, Moment, SafeHtml)| {
        view! {
            <details class="rule-note">
                <summary>{format!("An answer by {by}, superseded on ")}{time::date_of(at)}</summary>
                {prose(html)}
            </details>
        }
    };
    view! {
        <article class="question" id=format!("q-{}", question.key)>
            <h2>{question.text}</h2>
            <p class="byline">
                {question.is_private.then(|| (view! { <span class="tag">"Private"</span> }, " "))}
                {format!("Asked by {} · ", question.asker)}{time::date_of(question.asked_at)}{cited(&question.rules)}
            </p>
            {answer}
            {question.old_answers.into_iter().map(old).collect_view()}
            <div class="actions">
                {offers_answering
                    .then(|| {
                        view! {
                            <a class="button quiet" href=href.clone()>
                                {label}
                            </a>
                        }
                    })}
                {question
                    .heirs
                    .as_ref()
                    .map(|heirs| {
                        view! {
                            <Guarded
                                label="Send it on"
                                warning=format!("Whoever you asked has stepped down. It would go to {heirs}.")
                            >
                                {act(Action::Resend, "Send this question on", "")}
                            </Guarded>
                        }
                    })}
                {question
                    .can_make_public
                    .then(|| {
                        view! {
                            <Guarded label="Make it public" warning="Everyone will read the question and its answer.">
                                {act(Action::Open, "Make this question public", "")}
                            </Guarded>
                        }
                    })}
                {question
                    .can_withdraw
                    .then(|| {
                        view! {
                            <Guarded label="Remove" warning="The question goes for good, with any answer.">
                                {act(Action::Remove, "Remove this question", "danger")}
                            </Guarded>
                        }
                    })}
            </div>
        </article>
    }
    .into_html()
}

pub fn similar(found: Vec<Question>) -> Html {
    let item = |question: Question| {
        view! {
            <details class="rule-note">
                <summary>{question.text}</summary>
                {question.answer.map(|(_, html)| prose(html))}
            </details>
        }
    };
    (!found.is_empty())
        .then(|| {
            view! {
                <p class="kicker">"Already answered"</p>
                {found.into_iter().map(item).collect_view()}
            }
        })
        .into_html()
}

pub fn questions(page: Questions, book: &Rulebook, form: &FormState) -> Page {
    let none_is_similar = (form.action() == Action::Check && page.similar.is_empty())
        .then(|| view! { <p class="muted">"Nothing like it has been answered."</p> });
    let fields = view! {
        {form.summary()}
        <Hidden name=field::KEY value=form.get(field::KEY) />
        {form
            .field(field::QUESTION, "Your question")
            .hint("Unless it is private, other players will read it, so give away no plans.")
            .required()
            .textarea(3)}
        {rule_choice(form, book, "Not sure")}
        <div id="similar" aria-live="polite">
            {similar(page.similar)}
            {none_is_similar}
        </div>
        {form.field(field::PRIVATE, format!("Private: only {} will read it", list(&page.moderators, "and"))).checkbox()}
        <div class="actions">
            <ActionButton action=Action::Ask label="Ask" />
            <ActionButton action=Action::Check label="Look for similar questions" class="quiet" />
        </div>
    };
    let ask = match (page.can_ask, frame().user.is_some()) {
        _ if frame().is_export => ().into_html(),
        (true, _) => {
            let is_open = !form.is_valid() || page.questions.is_empty() || form.has(field::RULE);
            view! {
                <details class="panel" open=is_open>
                    <summary>"Ask a question"</summary>
                    <PostForm action=here(to::QUESTIONS)>{fields}</PostForm>
                </details>
            }
            .into_html()
        }
        (false, true) => view! { <p class="muted">"Members of the campaign can ask."</p> }.into_html(),
        (false, false) => view! {
            <p class="muted">
                "Playing in this campaign? "<a href=to::SIGN_IN.query("next", &frame().path).href()>"Sign in to ask"</a>
                "."
            </p>
        }
        .into_html(),
    };
    let digest = (page.can_answer && page.undigested > 0).then(|| {
        view! {
            <ButtonForm
                action=here(to::QUESTIONS)
                label=format!("Publish {} as a post", count(page.undigested, "new answer"))
                class="quiet"
                fields=[Action::Digest.pair()]
            />
        }
    });
    let list = match page.questions.is_empty() {
        true => view! { <Empty text="No question has been answered yet." next=("Read the rules", here(to::RULES)) /> }
            .into_html(),
        false => page.questions.into_iter().map(|each| question(each, page.can_answer)).collect_view().into_html(),
    };
    let lede = "What players asked, and what the moderator ruled.";
    let body = view! {
        <div class="narrow">
            <PageHead title="Rules Q&A" lede />
            {rules_tabs()}
            {ask}
            <div class="actions spaced">{digest}</div>
            {list}
            <Pager paging=page.paging />
        </div>
    };
    Page { script: page.can_ask.then_some("questions.js"), ..Page::new("Rules Q&A", body) }
}

/// `originals` are given to those who may answer: the keys and texts of questions that it could be merged into.
pub fn question_page(
    asked: Question,
    originals: Option<Vec<(String, String)>>,
    book: &Rulebook,
    form: &FormState,
) -> Page {
    let forms = originals.map(|originals| {
        let path = frame().path.clone();
        if asked.merged_into.is_some() {
            return view! { <ButtonForm action=path label="Undo the merge" class="quiet" fields=[Action::Unmerge.pair()] /> }.into_html();
        }
        let buttons = match (&asked.answer, asked.is_private) {
            (Some(_), _) => view! {
                <ActionButton action=Action::Answer label="Save the correction" />
                <ActionButton action=Action::Supersede label="Supersede the old answer" class="quiet" />
            }.into_html(),
            (None, true) => view! { <ActionButton action=Action::Answer label="Send the answer" /> }.into_html(),
            (None, false) => view! { <ActionButton action=Action::Answer label="Publish the answer" /> }.into_html(),
        };
        let answer = view! {
            {form
                .field(field::ANSWER, "Answer")
                .hint("Markdown works, and a rule’s id becomes a link.")
                .required()
                .textarea(8)}
            {rule_choices(form, book, "Not sure")}
            {asked
                .answer
                .is_some()
                .then(|| {
                    view! {
                        <p class="hint">
                            "A correction replaces the text. Superseding keeps the old answer on show, and puts the new one in the next digest."
                        </p>
                    }
                })}
            <div class="actions">{buttons}</div>
        };
        let merge = (!originals.is_empty()).then(|| {
            let fields = view! {
                {form.field(field::ORIGINAL, "It is answered by").select(originals)}
                <ActionButton action=Action::Merge label="Merge" class="quiet" />
            };
            view! {
                <details class="panel" open=form.has(field::ORIGINAL)>
                    <summary>"Merge with another question"</summary>
                    <PostForm action=path.clone()>{fields}</PostForm>
                </details>
            }
        });
        view! {
            <PostForm action=path.clone() class="panel">
                {answer}
            </PostForm>
            {merge}
        }.into_html()
    });
    let title = asked.text.clone();
    Page::new(
        title,
        view! {
            <div class="narrow">
                <PageHead title="Rules Q&A" />
                {rules_tabs()}
                {form.summary()}
                {question(asked, false)}
                {forms}
            </div>
        },
    )
}
