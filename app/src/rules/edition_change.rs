//! A campaign's move from one edition to another.

use galaxy_model::{
    forms::{Action, FormState, field},
    routes::to,
    rulebooks::Comparison,
};
use leptos::prelude::*;

use super::{
    library::{Card, ComparisonHtml},
    rules_tabs,
};
use crate::{
    campaigns::{desk::desk_page, poll::Ballot},
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame, here,
        parts::PageHead,
    },
    html::IntoHtml,
};

pub struct EditionPage {
    pub in_force: Card,
    /// What changes when this day ends.
    pub coming: Option<Comparison>,
    pub vote: Option<(Ballot, Comparison)>,
}

/// On the host's desk. `editions` are ids and titles.
pub(crate) fn chooser(current: &str, editions: Vec<(String, String)>) -> Html {
    view! {
        <form class="panel" action=here(to::SETTINGS_EDITION)>
            <h2>"Edition"</h2>
            <p>
                "To change the numbers or the wording, "
                <a href=to::RULESET.with(current).href()>"fork this edition"</a>
                " and publish it. Then move the campaign here."
            </p>
            {FormState::with([(field::TO, current)]).field(field::TO, "Move to").select(editions)}
            <Submit label="See what would change" />
        </form>
    }
    .into_html()
}

pub fn preview(id: &str, compared: Comparison, has_started: bool, form: &FormState) -> Page {
    let when = if has_started {
        "It starts at a day’s end, and alters nothing that has happened."
    } else {
        "It starts at once."
    };
    let fields = view! {
        <h2>{format!("Move to {}", compared.titles[1])}</h2>
        <p>
            {format!(
                "The move is announced with the changes below. {when} The edition’s house rules replace the campaign’s.",
            )}
        </p>
        <Hidden name=field::TO value=id />
        <div class="actions">
            <ActionButton action=Action::Move label="Move the campaign" />
            <ActionButton action=Action::Vote label="Put it to the players’ vote" class="quiet" />
        </div>
    };
    desk_page(
        "Rules",
        form,
        (
            view! {
                <PostForm action=here(to::SETTINGS_EDITION) class="panel">
                    {fields}
                </PostForm>
            }
            .into_html(),
            compared.view(&to::RULESET.with(id).href()),
        ),
    )
}

pub fn edition(page: EditionPage) -> Page {
    let book = here(to::RULES);
    let is_settled = page.coming.is_none() && page.vote.is_none();
    let is_host = frame().campaign.as_ref().is_some_and(|campaign| campaign.is_host);
    let coming = page.coming.map(|coming| {
        view! {
            <h2>{format!("From the end of this day: {}", coming.titles[1])}</h2>
            {coming.view(&book)}
        }
    });
    let vote = page.vote.map(|(ballot, compared)| {
        let cancel = is_host.then(|| {
            view! {
                <ButtonForm
                    action=here(to::SETTINGS_EDITION)
                    label="Call off the vote"
                    class="link"
                    fields=[Action::Cancel.pair()]
                />
            }
        });
        view! {
            <section class="panel">
                <h2>{format!("Shall we move to {}?", compared.titles[1])}</h2>
                {ballot.view()}
                {cancel}
            </section>
            {compared.view(&book)}
        }
    });
    let body = view! {
        <div class="narrow">
            <PageHead title="Changes to the rules" />
            {rules_tabs()}
            <p>
                "Today the campaign plays "<a href=page.in_force.href(to::RULESET)>{page.in_force.title.clone()}</a>"."
                {is_settled.then_some(" No change is on its way.")}
            </p>
            {vote}
            {coming}
        </div>
    };
    Page::new("Changes to the rules", body)
}
