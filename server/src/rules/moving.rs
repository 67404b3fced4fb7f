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
        CampaignContext,
        polls::{Motion, Poll},
    },
    news::{markdown::escape, publishing},
    play::CampaignTx,
    store::{Db, campaigns::Campaign, editions::Edition, posts::Post},
    web::{Reply, WebError, redirect},
};

const CHANGES_ON_THE_WIRE: usize = 5;

async fn edition(db: &mut Db, id: &str) -> Result<Edition> {
    book::find(db, id).await?.with_context(|| format!("the edition {id} is missing"))
}

/// An edition's settings, but for those that a running game has fixed.
fn settings_under(new: &Edition, campaign: &Campaign) -> Form {
    let forms = &campaign.game.forms;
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
pub async fn carry_out(tx: &mut CampaignTx, id: &str, by: &str) -> Result<Result<(), String>> {
    let new = edition(&mut tx.db, id).await?;
    let compared = comparison_with(&mut tx.db, &tx.campaign, &new).await?;
    let from = tx.campaign.edition.clone();
    tx.db.open_edition_to(tx.campaign.id, &from).await?;
    if let Err(refusal) = tx.change_rules(new.id().to_owned(), settings_under(&new, &tx.campaign)).await? {
        return Ok(Err(refusal.message));
    }
    let when = if tx.is_running() { "from the end of this day" } else { "from now" };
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
    tx.announce(format!("The campaign moves to {}, {when}{brief}.", new.title)).await?;
    tx.log(by, &format!("moved the campaign to the edition {}.", new.title)).await?;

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
        ..Post::new(tokens::random(), PostKind::Announcement, tx.now)
    };
    publishing::send_out_unattended(&mut tx.db, &tx.campaign, post, tx.now).await?;
    Ok(Ok(()))
}

/// The published editions that the campaign's engine can play.
pub async fn choices(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<Edition>> {
    Ok(library::published(&ctx.request, db)
        .await?
        .into_iter()
        .filter(|edition| edition.game.id == ctx.campaign.game.id)
        .collect())
}

async fn chosen(ctx: &CampaignContext, db: &mut Db, id: &str) -> Result<Edition, WebError> {
    let is_offered = choices(ctx, db).await?.iter().any(|edition| edition.id() == id);
    if is_offered { Ok(edition(db, id).await?) } else { Err(WebError::NotFound) }
}

async fn preview(ctx: &CampaignContext, id: &str, form: &FormState) -> Reply {
    let mut db = ctx.request.db().await?;
    let new = chosen(ctx, &mut db, id).await?;
    let compared = comparison_with(&mut db, &ctx.campaign, &new).await?;
    Ok(ctx.form_page(form.is_valid(), || pages::preview(id, compared, ctx.campaign.has_started(), form)))
}

pub async fn show_move(ctx: CampaignContext) -> Reply {
    ctx.host()?;
    preview(&ctx, ctx.request.query("to").unwrap_or(&ctx.campaign.edition), &FormState::default()).await
}

pub async fn submit_move(ctx: CampaignContext) -> Reply {
    let host = ctx.host()?;
    let id = ctx.campaign.id;
    let mut tx = ctx.begin().await?;
    let under_way = tx.db.poll(id, 0).await?;
    if ctx.request.field("do") == "cancel" {
        if under_way.is_some() {
            tx.db.delete_poll(id, 0).await?;
            tx.announce("The host calls off the vote on the rules.").await?;
            tx.log(&host.name, "called off the vote on the rules.").await?;
        }
        return Ok(tx.commit().await.map(|()| redirect(&ctx.href("/edition?done=announced")))?);
    }
    let new = chosen(&ctx, &mut tx.db, ctx.request.field("to")).await?;
    let is_same = new.id() == tx.campaign.edition
        && super::settings::changes(&new.game, &tx.campaign.options, &settings_under(&new, &tx.campaign)).is_empty();
    let outcome = match (ctx.request.field("do"), under_way) {
        _ if is_same => Err("The campaign has that edition already.".to_owned()),
        (_, Some(_)) => {
            Err("The players are voting on the rules. Wait for the result, or call the vote off.".to_owned())
        }
        ("vote", None) if ctx.entrants.iter().all(|entrant| !entrant.votes()) => {
            Err("There are no players to vote yet.".to_owned())
        }
        ("vote", None) => {
            tx.db.open_edition_to(id, new.id()).await?;
            tx.db.save_poll(id, &Poll::new(Motion::Edition(new.id().to_owned()), tx.now)).await?;
            tx.announce(format!(
                "The host asks the players to vote on moving to {}. The vote is on the rules page.",
                new.title
            ))
            .await?;
            tx.log(&host.name, &format!("put the edition {} to the players’ vote.", new.title)).await.map(Ok)?
        }
        _ => carry_out(&mut tx, new.id(), &host.name).await?,
    };
    let Err(refusal) = outcome else {
        return Ok(tx.commit().await.map(|()| redirect(&ctx.href("/edition?done=announced")))?);
    };
    drop(tx);
    let mut form = FormState::default();
    form.refuse("", refusal);
    preview(&ctx, new.id(), &form).await
}

/// What is about to change, for everyone.
pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let campaign = &ctx.campaign;
    let (today, settings) = campaign.rules_in_force();
    let (today, latest) = (edition(&mut db, today).await?, edition(&mut db, &campaign.edition).await?);
    let vote = match db.poll(campaign.id, 0).await? {
        Some(ref poll @ Poll { motion: Motion::Edition(ref id), .. }) => {
            let proposed = edition(&mut db, id).await?;
            let voters: Vec<_> =
                ctx.entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect();
            Some((poll.shown(&ctx, &voters, false), comparison_with(&mut db, campaign, &proposed).await?))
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
    Ok(ctx.page(|| pages::edition(page)))
}

pub async fn vote(ctx: CampaignContext) -> Reply {
    ctx.request.user()?;
    let voter =
        ctx.entrant().filter(|entrant| entrant.votes()).ok_or(WebError::Forbidden("Only the players can vote."))?;
    let mut tx = ctx.begin().await?;
    let done = tx.cast(0, ctx.request.field("poll"), voter.id, ctx.request.field("do") == "for").await?;
    tx.commit().await?;
    Ok(redirect(&ctx.href(&format!("/edition?done={done}"))))
}
