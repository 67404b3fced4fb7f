//! Moving a campaign to another edition, at the host's word or by the players' vote.

use anyhow::{Context, Result};
use galaxy_app::{
    frame::forms::FormState,
    news::PostKind,
    rules::{
        library::Comparison,
        moving::{self as pages, EditionPage},
    },
};
use galaxy_engine::kit::fields::Form;
use galaxy_engine::kit::prose::list;

use super::{book, library};
use crate::{
    accounts::tokens,
    campaigns::{
        InCampaign,
        polls::{Motion, Poll},
    },
    news::{markdown::escape, publishing},
    play::Sitting,
    store::{Db, campaigns::Campaign, editions::Edition, posts::Post},
    web::{Reply, WebError, redirect},
};

const CHANGES_ON_THE_WIRE: usize = 5;

async fn edition(db: &mut Db, id: &str) -> Result<Edition> {
    book::find(db, id).await?.with_context(|| format!("the edition {id} is missing"))
}

/// An edition's settings, but for those that a running game has fixed.
fn settings_under(new: &Edition, campaign: &Campaign) -> Form {
    let forms = &campaign.ruleset.forms;
    if !campaign.has_started() {
        return new.settings.clone();
    }
    let fixed = campaign.options.iter().filter(|(key, _)| !forms.can_change_in_play(key));
    let open = new.settings.iter().filter(|(key, _)| forms.can_change_in_play(key));
    fixed.chain(open).map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// From the rules that the campaign was last given.
async fn comparison_with(db: &mut Db, campaign: &Campaign, new: &Edition) -> Result<Comparison> {
    Ok(library::comparison(
        (&edition(db, &campaign.edition).await?, &campaign.options),
        (new, &settings_under(new, campaign)),
    ))
}

/// `by` decided it.
pub async fn carry_out(sitting: &mut Sitting, id: &str, by: &str) -> Result<Result<(), String>> {
    let new = edition(&mut sitting.db, id).await?;
    let compared = comparison_with(&mut sitting.db, &sitting.campaign, &new).await?;
    let from = sitting.campaign.edition.clone();
    sitting.db.open_edition_to(sitting.campaign.id, &from).await?;
    if let Err(refusal) = sitting.change_rules(new.id().to_owned(), settings_under(&new, &sitting.campaign)).await? {
        return Ok(Err(refusal.message));
    }
    let when = if sitting.is_running() { "from the end of this day" } else { "from now" };
    let changes: Vec<String> = compared
        .settings
        .iter()
        .map(|change| format!("“{}” goes from {} to {}", change.label, change.old, change.value))
        .collect();
    let brief = match changes.len() {
        0 => String::new(),
        1..=CHANGES_ON_THE_WIRE => format!(": {}", list(&changes, "and")),
        many => format!(", with {many} settings changed"),
    };
    sitting.announce(format!("The campaign moves to {}, {when}{brief}.", new.title)).await?;
    sitting.log(by, &format!("moved the campaign to the edition {}.", new.title)).await?;

    let cited = compared.settings.iter().map(|change| change.rule.map(|rule| format!(" ({rule})")).unwrap_or_default());
    let settings: String =
        changes.iter().zip(cited).map(|(change, rule)| format!("- {}{rule}\n", escape(change))).collect();
    let passages: String = compared
        .passages
        .iter()
        .map(|(anchor, title, _)| format!("- [{}](/rulesets/{id}#{anchor})\n", escape(title)))
        .collect();
    let part =
        |heading: &str, items: String| if items.is_empty() { items } else { format!("## {heading}\n\n{items}\n") };
    let body = format!(
        "We play [{}](/rulesets/{id}) {when}. Nothing that has already happened changes.\n\n{}\n\n{}{}[The two editions, word by word](/rulesets/{id}/diff?from={from})",
        escape(&new.title),
        escape(&new.note),
        part("Settings", settings),
        part("Passages that read differently", passages),
    );
    let post = Post {
        title: format!("New rules: {}", new.title),
        body,
        ..Post::new(tokens::random(), PostKind::Announcement, sitting.now)
    };
    publishing::send_out_unattended(&mut sitting.db, &sitting.campaign, post, sitting.now).await?;
    Ok(Ok(()))
}

/// The published editions that the campaign's engine can play.
pub async fn choices(at: &InCampaign, db: &mut Db) -> Result<Vec<Edition>> {
    Ok(library::published(&at.visit, db)
        .await?
        .into_iter()
        .filter(|edition| edition.ruleset.id == at.campaign.ruleset.id)
        .collect())
}

async fn chosen(at: &InCampaign, db: &mut Db, id: &str) -> Result<Edition, WebError> {
    let is_offered = choices(at, db).await?.iter().any(|edition| edition.id() == id);
    if is_offered { Ok(edition(db, id).await?) } else { Err(WebError::NotFound) }
}

async fn preview(at: &InCampaign, id: &str, form: &FormState) -> Reply {
    let mut db = at.visit.db().await?;
    let new = chosen(at, &mut db, id).await?;
    let compared = comparison_with(&mut db, &at.campaign, &new).await?;
    Ok(at.form_page(form.is_valid(), || pages::preview(id, compared, at.campaign.has_started(), form)))
}

pub async fn show_move(at: InCampaign) -> Reply {
    at.host()?;
    preview(&at, at.visit.query("to").unwrap_or(&at.campaign.edition), &FormState::default()).await
}

pub async fn submit_move(at: InCampaign) -> Reply {
    let host = at.host()?;
    let id = at.campaign.id;
    let mut sitting = at.sit().await?;
    let under_way = sitting.db.poll(id, 0).await?;
    if at.visit.field("do") == "cancel" {
        if under_way.is_some() {
            sitting.db.delete_poll(id, 0).await?;
            sitting.announce("The host calls off the vote on the rules.").await?;
            sitting.log(&host.name, "called off the vote on the rules.").await?;
        }
        return Ok(sitting.close().await.map(|()| redirect(&at.href("/edition?done=announced")))?);
    }
    let new = chosen(&at, &mut sitting.db, at.visit.field("to")).await?;
    let is_same = new.id() == sitting.campaign.edition
        && super::settings::changes(&new.ruleset, &sitting.campaign.options, &settings_under(&new, &sitting.campaign))
            .is_empty();
    let outcome = match (at.visit.field("do"), under_way) {
        _ if is_same => Err("The campaign has that edition already.".to_owned()),
        (_, Some(_)) => {
            Err("The players are voting on the rules. Wait for the result, or call the vote off.".to_owned())
        }
        ("vote", None) if at.entrants.iter().all(|entrant| !entrant.votes()) => {
            Err("There are no players to vote yet.".to_owned())
        }
        ("vote", None) => {
            sitting.db.open_edition_to(id, new.id()).await?;
            sitting.db.save_poll(id, &Poll::new(Motion::Edition(new.id().to_owned()), sitting.now)).await?;
            sitting
                .announce(format!(
                    "The host asks the players to vote on moving to {}. The vote is on the rules page.",
                    new.title
                ))
                .await?;
            sitting.log(&host.name, &format!("put the edition {} to the players’ vote.", new.title)).await.map(Ok)?
        }
        _ => carry_out(&mut sitting, new.id(), &host.name).await?,
    };
    let Err(refusal) = outcome else {
        return Ok(sitting.close().await.map(|()| redirect(&at.href("/edition?done=announced")))?);
    };
    drop(sitting);
    let mut form = FormState::default();
    form.refuse("", refusal);
    preview(&at, new.id(), &form).await
}

/// What is about to change, for everyone.
pub async fn show(at: InCampaign) -> Reply {
    let mut db = at.visit.db().await?;
    let campaign = &at.campaign;
    let (today, settings) = campaign.rules_in_force();
    let (today, latest) = (edition(&mut db, today).await?, edition(&mut db, &campaign.edition).await?);
    let vote = match db.poll(campaign.id, 0).await? {
        Some(ref poll @ Poll { motion: Motion::Edition(ref id), .. }) => {
            let proposed = edition(&mut db, id).await?;
            let voters: Vec<_> =
                at.entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect();
            Some((poll.shown(&at, &voters, false), comparison_with(&mut db, campaign, &proposed).await?))
        }
        _ => None,
    };
    let page = EditionPage {
        in_force: library::card(&today),
        coming: campaign
            .outgoing_rules
            .is_some()
            .then(|| library::comparison((&today, settings), (&latest, &campaign.options))),
        vote,
    };
    Ok(at.page(|| pages::edition(page)))
}

pub async fn vote(at: InCampaign) -> Reply {
    at.visit.user()?;
    let voter =
        at.entrant().filter(|entrant| entrant.votes()).ok_or(WebError::Forbidden("Only the players can vote."))?;
    let mut sitting = at.sit().await?;
    let done = sitting.cast(0, at.visit.field("poll"), voter.id, at.visit.field("do") == "for").await?;
    sitting.close().await?;
    Ok(redirect(&at.href(&format!("/edition?done={done}"))))
}
