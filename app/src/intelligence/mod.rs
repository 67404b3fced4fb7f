//! Dossiers, private notes and battle reports.

use std::sync::Arc;

use galaxy_engine::{
    game::{Report, View},
    kit::seat::Seat,
};
use galaxy_islands::escaping::textarea_content;
use galaxy_model::{
    campaigns::DatedNotice,
    forms::{FormState, field},
    routes::to,
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html, Page,
        buttons::{ButtonForm, Guarded, Hidden, PostForm, Submit},
        emblem::Emblem,
        forms::FormHtml,
        frame, here,
        notices::notice_list,
        time,
    },
    games,
    html::IntoHtml,
    turn::player_nav::PlayerNav,
};

fn notes(form: &FormState, label: &'static str) -> Html {
    let other = form.value(field::OTHER_NOTES).map(|text| {
        view! {
            <label class="field">
                "The notes that were saved elsewhere"
                <textarea readonly rows="5" inner_html=textarea_content(text)></textarea>
            </label>
        }
    });
    let fields = view! {
        {other}
        <Hidden name=field::BASE value=form.get(field::BASE) />
        {form.field(field::NOTES, label).hint("Nobody else can read them, even after the game.").textarea(5)}
        <Submit label="Save notes" />
    };
    view! {
        <PostForm action=frame().path.clone() class="panel">
            {fields}
        </PostForm>
    }
    .into_html()
}

fn no_findings() -> Html {
    view! { <p class="muted">"Nothing yet. Build black ops and send spies, or meet them in battle."</p> }.into_html()
}

/// `findings` are the player's notices about rivals, newest first.
pub fn intelligence(nav: &PlayerNav, findings: &[DatedNotice], form: &FormState) -> Page {
    const LATEST: usize = 10;
    let dossier = |seat: Seat| {
        let name = nav.name_of(seat);
        view! {
            <a class="button quiet" href=here(to::DOSSIER.with(seat.0))>
                <Emblem seat=seat.index() name />
                {name.to_owned()}
            </a>
        }
    };
    let body = view! {
        {form.summary()}
        <h2>"Dossiers"</h2>
        <div class="actions partners">
            {nav.rivals().map(dossier).collect_view()}<a class="button quiet" href=here(to::SIMULATOR)>
                "Battle simulator"
            </a>
        </div>
        <div class="halves">
            <section>
                <h2>"Latest findings"</h2>
                {findings.is_empty().then(no_findings)}
                {notice_list(findings.iter().take(LATEST))}
            </section>
            {notes(form, "Your notes")}
        </div>
    };
    nav.page("Intelligence", body)
}

pub fn dossier(
    nav: &PlayerNav,
    view: &dyn View,
    seat: Seat,
    reports: &[Arc<dyn Report>],
    findings: &[DatedNotice],
    form: &FormState,
) -> Page {
    let facts = games::draw(|screens| screens.dossier(view, seat, reports));
    let findings: Vec<&DatedNotice> = findings.iter().filter(|each| each.notice.about == Some(seat)).collect();
    let nothing = findings.is_empty().then(no_findings);
    let body = view! {
        {form.summary()}
        <p class="kicker">{format!("Dossier: {}", nav.name_of(seat))}</p>
        <div class="halves">
            <div>
                {facts} <div class="actions partners">
                    <a class="button quiet" href=here(to::TURN_DIPLOMACY.query("with", seat.0).anchor("offer"))>
                        "Make an offer"
                    </a>
                    <a class="button quiet" href=here(to::SIMULATOR)>
                        "Battle simulator"
                    </a>
                </div> {notes(form, "Your notes on them")}
            </div>
            <section>
                <h2>"From spies and battles"</h2>
                {nothing}
                {notice_list(findings)}
            </section>
        </div>
    };
    nav.page("Intelligence", body)
}

/// `is_shared` once either side has given it to the newsroom.
pub fn battle(found: &DatedNotice, is_shared: bool) -> Page {
    let detail = found.notice.detail.as_deref();
    let title = detail.map(crate::frame::battle_headline).unwrap_or_default();
    let working = detail.and_then(|detail| games::draw(|screens| screens.battle(detail)));
    let sharing = match is_shared {
        true => view! {
            <p class="muted">
                "This report has been shared with the newsroom, and anyone who can read the campaign can read it."
            </p>
        }.into_html(),
        false => view! {
            <Guarded
                label="Share with the newsroom"
                warning="Only the two sides can read this now. Sharing shows both formations to everyone who can read the campaign, for good."
            >
                <ButtonForm action=frame().path.clone() label="Share this report" />
            </Guarded>
        }.into_html(),
    };
    let body = view! {
        <article class="narrow">
            <header class="post-head">
                <p class="kicker">"Battle report"</p>
                <h1 class="battle-title">{title}</h1>
                <p class="byline">{time::of_notice(found)}</p>
                {sharing}
            </header>
            {working}
            {crate::disputes::dispute_link("battle", found.battle_key.as_deref().unwrap_or_default())}
        </article>
    };
    Page::new("Battle report", body)
}
