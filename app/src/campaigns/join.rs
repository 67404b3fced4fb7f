//! The join form, which is also where a player edits their empire's names and lore.

use galaxy_engine::kit::fields::Field;
use galaxy_model::{
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::frame::has_phases;
use crate::frame::{
    Page,
    buttons::{ButtonForm, Guarded, PostForm, Submit},
    forms::FormHtml,
    has_table, here,
    parts::PageHead,
    worded,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinStage {
    Invited,
    MustAsk,
    Asked,
    InLobby,
    /// The names are part of the game now; the lore can still change.
    Playing,
}

pub fn join(stage: JoinStage, fields: &[Field], form: &FormState) -> Page {
    let (title, lede, button) = match stage {
        JoinStage::Invited if has_phases() => {
            ("Join the game", "Choose the name that the others will know you by.", "Join")
        }
        JoinStage::MustAsk if has_phases() => {
            ("Ask to join", "Choose your name in the game. The host decides who comes in.", "Send request")
        }
        JoinStage::Invited if has_table() => {
            ("Take a seat", "Choose the name that the table will know you by.", "Join")
        }
        JoinStage::MustAsk if has_table() => {
            ("Ask to join", "Choose your name at the table. The host decides who comes in.", "Send request")
        }
        JoinStage::InLobby if has_table() || has_phases() => {
            ("Your place", "You can change your name until the game starts.", "Save")
        }
        JoinStage::Playing if has_table() || has_phases() => {
            ("Your profile", "It stands on the roster, for all to read.", "Save")
        }
        JoinStage::Invited => ("Found your empire", "Name it, and tell everyone where it came from.", "Join"),
        JoinStage::MustAsk => ("Ask to join", "Name your empire. The host decides who comes in.", "Send request"),
        JoinStage::Asked => ("Your request", "It is waiting for the host. You can change it until then.", "Save"),
        JoinStage::InLobby => ("Your empire", "You can change its names until the game starts.", "Save"),
        JoinStage::Playing => ("Your empire’s lore", "It stands on the roster, for all to read.", "Save"),
    };
    let content = view! {
        {form.summary()}
        {(stage != JoinStage::Playing).then(|| form.ruleset_fields(fields, &here(to::RULES)))}
        {form
            .field(field::LORE, worded("History", "About you"))
            .hint("Optional, and you can rewrite it at any time. Markdown works: **bold**, *italic*.")
            .textarea(9)}
        <Submit label=button />
    };
    let leave = matches!(stage, JoinStage::Asked | JoinStage::InLobby).then(|| {
        view! {
            <Guarded
                label="Withdraw"
                warning=worded("This removes your empire and its history.", "This gives up your place.")
            >
                <ButtonForm
                    action=here(to::LEAVE)
                    label=worded("Withdraw my empire", "Give up my place")
                    class="danger"
                />
            </Guarded>
        }
    });
    Page::new(
        title,
        view! {
            <div class="slim">
                <PageHead title lede />
                {crate::homebrew::public::referee_line()}
                <PostForm action=here(to::JOIN) class="panel">
                    {content}
                </PostForm>
                {leave}
            </div>
        },
    )
}
