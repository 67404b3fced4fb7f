//! The design: its outline, and the form for one part.

use galaxy_engine::kit::prose::with_article;
use galaxy_homebrew::forms::{Typed, base_of, merged};
use galaxy_homebrew::{
    design::Design,
    forms::{Entry, Input, Part, What},
};
use galaxy_model::{
    forms::{Action, FormState},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Guarded, PostForm, Submit},
        forms::FormHtml,
        here,
    },
    homebrew::inputs::{hidden, inputs},
    html::IntoHtml,
    turn::player_nav::referee_page,
};

const SECTIONS: [(What, &str, &str); 6] = [
    (
        What::Kind,
        "Records",
        "The things in your game, and their fields. Each field says who sees it. Rename the first kind to give the players their noun.",
    ),
    (What::Order, "Orders", "A verb and its blanks. Players can always write free text too."),
    (What::Phase, "Phases", "A turn is these, in order. You publish after each."),
    (What::Routine, "Routines", "A change to many records, made every turn."),
    (What::Table, "Roll tables", "Dice, and what each total means."),
    (What::Standings, "Standings", "What each turn’s post shows."),
];

fn href(part: &Part) -> String {
    here(to::REFEREE_DESIGN.query("part", part.address()))
}

fn addition(part: &Part, to: &str) -> Html {
    let label = format!("Add {}", with_article(part.what.noun()));
    let whole = (!to.is_empty()).then(|| format!("{label} to {to}"));
    view! {
        <a class="button quiet" href=href(part) aria-label=whole>
            {label}
        </a>
    }
    .into_html()
}

fn entry(entry: &Entry) -> Html {
    let child = |child: &Entry| {
        view! {
            <li>
                <a href=href(&child.part)>{child.title.clone()}</a>
                " "
                <span class="muted">{child.summary.clone()}</span>
            </li>
        }
    };
    view! {
        <article class="panel" id=entry.part.address()>
            <h3>
                <a href=href(&entry.part)>{entry.title.clone()}</a>
            </h3>
            <p class="muted">{entry.summary.clone()}</p>
            <ul class="results">{entry.children.iter().map(child).collect_view()}</ul>
            <div class="actions">{entry.additions.iter().map(|part| addition(part, &entry.title)).collect_view()}</div>
        </article>
    }
    .into_html()
}

pub fn outline(design: &Design, form: &FormState) -> Page {
    let section = |(what, title, about): (What, &'static str, &'static str)| {
        view! {
            <section class="spaced">
                <h2>{title}</h2>
                <p class="muted">{about}</p>
                <div class="cards">{design.outline(what).iter().map(entry).collect_view()}</div>
                {(what != What::Standings).then(|| view! { <p>{addition(&Part::new(what, "", ""), "")}</p> })}
            </section>
        }
    };
    referee_page("Design", None, (form.summary(), SECTIONS.map(section)))
}

pub fn part(part: &Part, described: &[Input], form: &FormState) -> Page {
    let title = match part.is_new() {
        true => format!("Add {}", with_article(part.what.noun())),
        false => format!("Change the {}", part.what.noun()),
    };
    let typed = (!form.is_valid() && form.action() == Action::Submit)
        .then(|| FormState::with(merged(described, &form.values).0));
    let warning = match part.what {
        What::Kind => {
            "Every record of this kind goes with it, for good. Download them first if you may want them back."
        }
        What::Field => {
            "Its value in every record goes with it, for good. Download the records first if you may want it back."
        }
        _ => "To have it back, you would add it again.",
    };
    let others = (!part.key.is_empty()).then(|| {
        view! {
            <p>
                <ButtonForm action=href(part) label="Move it up its list" class="link" fields=[Action::Raise.pair()] />
            </p>
            <Guarded label="Remove" warning>
                <ButtonForm
                    action=href(part)
                    label=format!("Remove the {}", part.what.noun())
                    class="danger"
                    fields=[Action::Remove.pair()]
                />
            </Guarded>
        }
    });
    let body = view! {
        <div class="narrow">
            {form.summary()} <h2>{title}</h2> <PostForm action=href(part) class="panel">
                {hidden([(Typed::BASE, base_of(described))])}
                {inputs("part", described, typed.as_ref())}
                <p class="actions">
                    <Submit label="Save" />
                    <a href=here(to::REFEREE_DESIGN)>"Back to the design"</a>
                </p>
            </PostForm> {others}
        </div>
    };
    referee_page("Design", None, body)
}
