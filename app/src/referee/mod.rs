//! The referee's pages, on which a group's own game is made and run.

pub mod design;
pub mod file;
pub mod lab;
pub mod map;
pub mod powers;
pub mod publish;
pub mod records;
pub mod rulebook;
mod sandbox;
pub mod turn;
pub mod workshop;

use galaxy_homebrew::{
    desk::{Desk, WorkItem},
    forms::{Input, Tool, Typed},
};
use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html,
        buttons::{Hidden, PostForm},
        here,
    },
    homebrew::inputs::{hidden, inputs},
    html::IntoHtml,
};

/// How many steps of the work a page lists. The review before publishing has them all.
const WORK_SHOWN: usize = 8;

/// What every one of these pages is made from.
pub struct Tools<'a> {
    pub desk: &'a Desk,
    /// Where their forms post, which is the page itself.
    pub address: String,
    /// The one that was refused, if one was.
    pub form: &'a FormState,
}

impl Tools<'_> {
    /// What was typed, if this is the form that was refused.
    fn typed(&self, tool: Tool, order: &str) -> Option<&FormState> {
        Some(self.form).filter(|form| form.get(field::TOOL) == tool.key() && form.get(field::ORDER) == order)
    }

    fn marks(&self, tool: Tool, fields: &[(&str, &str)]) -> Html {
        let fields = fields.iter().map(|(name, value)| (*name, (*value).to_owned()));
        view! {
            <Hidden name=field::TOOL value=tool.key() />
            {hidden(fields.chain([(Typed::VERSION, self.desk.version.clone())]))}
        }
        .into_html()
    }

    /// A tool that is only a button.
    fn button(&self, tool: Tool, label: impl Into<String>, class: &'static str, fields: &[(&str, &str)]) -> Html {
        view! {
            <PostForm action=&self.address class="inline">
                {self.marks(tool, fields)}
                <button type="submit" class=class>
                    {label.into()}
                </button>
            </PostForm>
        }
        .into_html()
    }

    fn form_with(&self, tool: Tool, described: &[Input], fields: &[(&str, &str)]) -> Html {
        self.form_labelled(tool, tool.names()[1], described, fields)
    }

    fn form_labelled(&self, tool: Tool, label: &'static str, described: &[Input], fields: &[(&str, &str)]) -> Html {
        let order = fields.iter().find(|(name, _)| *name == Typed::ORDER).map_or("", |(_, key)| key);
        view! {
            <PostForm action=&self
                .address>
                {self.marks(tool, fields)}
                {inputs(&format!("{}{order}", tool.key()), described, self.typed(tool, order))} <p class="actions">
                    <button type="submit">{label}</button>
                </p>
            </PostForm>
        }
        .into_html()
    }

    /// A tool under its heading, if the game has a use for it.
    fn fold(&self, tool: Tool) -> Html {
        let form = || self.form_with(tool, &tool.inputs(self.desk), &[]);
        tool.is_useful(self.desk)
            .then(|| {
                view! {
                    <details class="tool" open=self.typed(tool, "").is_some()>
                        <summary>{tool.names()[0]}</summary>
                        {form()}
                    </details>
                }
            })
            .into_html()
    }

    fn steps<'b>(&self, steps: impl Iterator<Item = &'b WorkItem>) -> Html {
        let item = |step: &WorkItem| {
            let label = if step.is_roll { "Set aside" } else { "Undo" };
            let undo = (!step.is_draw)
                .then(|| self.button(Tool::Undo, label, "link", &[(Typed::STEP, &step.number.to_string())]));
            view! {
                <li>
                    <span>{step.label.clone()}</span>
                    {undo}
                </li>
            }
        };
        view! { <ul class="rows work">{steps.map(item).collect_view()}</ul> }.into_html()
    }

    /// The latest of the work, and the way to publish it.
    fn work(&self) -> Html {
        let (work, has_started) = (&self.desk.work, self.desk.view.turn.is_some());
        let more = work
            .len()
            .checked_sub(WORK_SHOWN)
            .filter(|more| *more > 0)
            .map(|more| format!(" There are {more} earlier steps."));
        let state = match (work.is_empty(), has_started, self.desk.is_restricted) {
            (true, ..) => "Nothing yet. Each step is saved as you take it, and can be undone.",
            (_, false, _) => "Saved. This is how the game will start.",
            (_, _, true) => "Saved, and listed on the wire. It takes effect when you publish.",
            _ => "Saved. Nobody else sees it until you publish.",
        };
        view! {
            <section class="panel" id="work">
                <h2>"Your work"</h2>
                <p class="muted">{state}{more}</p>
                {self.steps(work.iter().rev().take(WORK_SHOWN))}
                {(has_started && self.desk.view.winners.is_none())
                    .then(|| {
                        view! {
                            <p>
                                <a class="button" href=here(to::REFEREE_PUBLISH)>
                                    "Review and publish"
                                </a>
                            </p>
                        }
                    })}
            </section>
        }
        .into_html()
    }
}
