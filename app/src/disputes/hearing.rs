//! A dispute, for its parties and those who hear it.

use galaxy_engine::{game::FieldGroups, kit::Moment};
use galaxy_model::{
    campaigns::DatedNotice,
    disputes::State,
    forms::{Action, FieldName, FormState, field},
    routes::{Link, to},
    rulebooks::Rulebook,
    text::SafeHtml,
};
use leptos::prelude::*;

use super::Docket;
use crate::{
    campaigns::poll::Ballot,
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Guarded, Hidden, PostForm},
        forms::FormHtml,
        frame, here,
        notices::notice_list,
        parts::{PageHead, prose},
        time,
    },
    html::IntoHtml,
    rules::{cited, rule_choices, rules_tabs},
};

const EXHIBIT_LABEL_CHARS: usize = 90;

/// One thing that was done.
#[derive(Default)]
pub struct Item {
    pub at: Option<Moment>,
    pub heading: String,
    pub text: Option<SafeHtml>,
    pub rules: Vec<String>,
    /// Remedies, or unsealed orders.
    pub lines: Vec<String>,
    pub notices: Vec<DatedNotice>,
    pub is_ruling: bool,
}

pub struct Powers {
    pub can_write: bool,
    /// What the visitor could show.
    pub exhibits: Vec<DatedNotice>,
    pub can_withdraw: bool,
    pub can_appeal: bool,
    /// The ids and names of those whom the visitor could make a party.
    pub addable: Vec<(String, String)>,
    pub can_unseal: bool,
    pub can_rule: bool,
    pub is_by_vote: bool,
    pub can_publish: bool,
    pub remedies: FieldGroups,
}

pub struct Hearing {
    pub docket: Docket,
    /// Path and title.
    pub post: Option<(String, String)>,
    /// The orders that can be unsealed, in words.
    pub scope: Option<String>,
    /// Who rules, in words.
    pub bench: Option<String>,
    pub final_at: Option<Moment>,
    pub items: Vec<Item>,
    pub vote: Option<(Ballot, Item)>,
    /// What the ruling on the form would announce.
    pub preview: Option<Vec<String>>,
    pub powers: Powers,
}

fn bullets(lines: &[String]) -> Html {
    (!lines.is_empty())
        .then(|| view! { <ul>{lines.iter().map(|line| view! { <li>{line.clone()}</li> }).collect_view()}</ul> })
        .into_html()
}

fn item(item: &Item) -> Html {
    view! {
        <article class="deed" class:ruling=item.is_ruling>
            <p class="byline">
                <strong>{item.heading.clone()}</strong>
                {item.at.map(|at| (" · ", time::moment(at)))}
                {cited(&item.rules)}
            </p>
            {item.text.clone().map(prose)}
            {bullets(&item.lines)}
            {(!item.notices.is_empty()).then(|| notice_list(&item.notices))}
        </article>
    }
    .into_html()
}

fn ruling_fields(page: &Hearing, book: &Rulebook, form: &FormState) -> Html {
    let preview = page.preview.as_ref().map(|sentences| {
        view! {
            <div class="banner" role="status" tabindex="-1" autofocus>
                <h2>"Preview: nothing has been done yet"</h2>
                <p>
                    {if sentences.is_empty() {
                        "This ruling has no remedy."
                    } else {
                        "Everyone will be told this. A remedy takes what the party has, up to the amount, and you are not told how much that was."
                    }}
                </p>
                {bullets(sentences)}
                <Hidden name=field::PREVIEWED value=form.get(field::PREVIEWED) />
                <ActionButton
                    action=Action::Rule
                    label=if page.powers.is_by_vote { "Put it to the vote" } else { "Give this ruling" }
                />
            </div>
        }
    });
    let group = |(name, fields): &(&'static str, Vec<_>)| {
        let is_used = fields.iter().any(|field: &galaxy_engine::kit::fields::Field| {
            !["", "0"].contains(&form.get(FieldName::listed(field.key)))
        });
        view! {
            <details class="spaced" open=is_used>
                <summary>{*name}</summary>
                <div class="field-grid dials">{form.ruleset_fields(fields, &here(to::RULES))}</div>
            </details>
        }
    };
    let has_remedy = !form.is_valid() || [field::PARTY, field::PAUSE_DAYS].iter().any(|key| !form.get(*key).is_empty());
    let verdicts = [("uphold", "Uphold it"), ("reverse", "Reverse it, and undo its remedies")];
    view! {
        {preview}
        {(page.docket.state == State::Appealed)
            .then(|| form.field(field::VERDICT, "The first ruling").select(verdicts))}
        {form
            .field(field::RULING, "The ruling")
            .hint("Say who is right, and why. You see a preview before anything is done.")
            .required()
            .textarea(6)}
        {rule_choices(form, book, "Choose…")}
        <details class="spaced" open=has_remedy>
            <summary>"Add a remedy"</summary>
            {form
                .field(field::PARTY, "Remedies fall on")
                .select([(String::new(), "Nobody".to_owned())].into_iter().chain(page.docket.parties.clone()))}
            {page.powers.remedies.iter().map(group).collect_view()}
            {form.field(field::WARNS, "A warning").checkbox()}
            {form.field(field::EXPELS, "Expulsion, once the ruling is final").checkbox()}
            {(!page.powers.remedies.is_empty())
                .then(|| form.field(field::PAUSE_DAYS, "Days to pause the whole game").number())}
        </details>
        <ActionButton action=Action::Preview label="Preview the ruling" class="quiet" />
    }
    .into_html()
}

fn forms(page: &Hearing, book: &Rulebook, form: &FormState) -> Html {
    let (powers, path) = (&page.powers, frame().path.clone());
    let panel = |is_offered: bool, actions: &[Action], title: &'static str, fields: Html| {
        let is_open = actions.contains(&form.action());
        is_offered.then(|| {
            view! {
                <details class="panel" open=is_open>
                    <summary>{title}</summary>
                    <PostForm action=path.clone()>
                        <Hidden name=field::KEY value=form.get(field::KEY) />
                        {fields}
                    </PostForm>
                </details>
            }
        })
    };
    let statement = |label, action, button| {
        view! {
            {form.field(field::STATEMENT, label).required().textarea(5)}
            <ActionButton action label=button />
        }
        .into_html()
    };
    let exhibit = |notice: &DatedNotice| {
        (
            notice.key(),
            format!(
                "{}: {}",
                time::short_day(notice.day),
                notice.notice.text.chars().take(EXHIBIT_LABEL_CHARS).collect::<String>()
            ),
        )
    };
    let exhibits = form
        .field(field::EXHIBIT, "From your own log")
        .hint("The other parties, and whoever rules, will read it with its working.")
        .choose(powers.exhibits.iter().map(exhibit).collect());
    let unseal = view! {
        <p>
            {format!(
                "You will read one party’s {}, and what came of them. That is announced and logged, and its player is told.",
                page.scope.clone().unwrap_or_default(),
            )}
        </p>
        {form.field(field::OWNER, "Whose orders").choose(page.docket.parties.clone())}
        <ActionButton action=Action::Unseal label="Unseal them" class="danger" />
    };
    let adding = view! {
        <p>"They will read all that has been said here, and a ruling can fall on them."</p>
        {form.field(field::ADDED, "Who").choose(powers.addable.clone())}
        <ActionButton action=Action::Add label="Add them as a party" />
    };
    let publish = view! {
        <p>"It goes on the blog, and stands beside its rules as a precedent. Take out anything secret."</p>
        {form.field(field::TITLE, "Title").required().input("text", "off")}
        {form.field(field::BODY, "Text").required().textarea(6)}
        {form.field(field::NAMED, "Name the parties").checkbox()}
        <ActionButton action=Action::Publish label="Publish the clarification" />
    };
    let is_offered = match form.action() {
        Action::State => powers.can_write,
        Action::Preview | Action::Rule => powers.can_rule,
        Action::Appeal => powers.can_appeal,
        Action::Publish => powers.can_publish,
        _ => true,
    };
    let typed = if form.action() == Action::Publish {
        field::BODY
    } else if form.get(field::RULING).is_empty() {
        field::STATEMENT
    } else {
        field::RULING
    };
    let orphan = (!is_offered)
        .then(|| view! { <section class="panel">{form.field(typed, "What you typed").textarea(6)}</section> });
    let withdraw = view! { <ButtonForm action=path.clone() label="Withdraw it" class="danger" fields=[Action::Withdraw.pair()] /> };
    view! {
        {orphan}
        {panel(
            powers.can_write,
            &[Action::State],
            "Add a statement",
            statement("Your statement", Action::State, "Add the statement"),
        )}
        {panel(
            !powers.exhibits.is_empty(),
            &[Action::Show],
            "Attach evidence",
            view! {
                {exhibits}
                <ActionButton action=Action::Show label="Attach it" />
            }
                .into_html(),
        )}
        {panel(!powers.addable.is_empty(), &[Action::Add], "Add a party", adding.into_html())}
        {panel(
            powers.can_unseal && page.scope.is_some(),
            &[Action::Unseal],
            "Unseal the disputed orders",
            unseal.into_html(),
        )}
        {panel(
            powers.can_rule,
            &[Action::Preview, Action::Rule],
            if powers.is_by_vote { "Propose a ruling" } else { "Give a ruling" },
            ruling_fields(page, book, form),
        )}
        {panel(
            powers.can_appeal,
            &[Action::Appeal],
            "Appeal",
            statement("Your grounds", Action::Appeal, "Send the appeal"),
        )}
        {panel(powers.can_publish, &[Action::Publish], "Publish as a Rule Clarification", publish.into_html())}
        {powers
            .can_withdraw
            .then(|| {
                view! {
                    <Guarded
                        label="Withdraw"
                        warning="What you brought is closed for good. Any ruling already given stands."
                    >
                        {withdraw}
                    </Guarded>
                }
            })}
    }
    .into_html()
}

pub fn hearing(mut page: Hearing, book: &Rulebook, form: &FormState) -> Page {
    let vote = page
        .vote
        .take()
        .map(|(ballot, proposal)| view! { <section class="panel">{item(&proposal)}{ballot.view()}</section> });
    let body = view! {
        <div class="narrow">
            <PageHead title=page.docket.heading() lede=page.bench.clone().unwrap_or_default() />
            {rules_tabs()}
            {form.summary()}
            {page.docket.facts()}
            {page
                .post
                .clone()
                .map(|(path, title)| view! { <p>"About the post "<a href=here(Link::stored(path))>{title}</a>"."</p> })}
            {page.scope.as_ref().map(|scope| view! { <p>{format!("In dispute: the {scope}.")}</p> })}
            {page.items.iter().map(item).collect_view()}
            {page.final_at.map(|at| view! { <p>"A party can appeal, once, until "{time::moment(at)}"."</p> })}
            {vote}
            {forms(&page, book, form)}
        </div>
    };
    Page::new(page.docket.heading(), body)
}
