//! A game's script as anyone reads it, the vote on a new edition, and running it again after a fault.

use galaxy_app::homebrew::script::{self as pages, ScriptPage};
use galaxy_homebrew::referee::Act;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, field},
    routes::to,
    text::Difference,
};
use galaxy_site::{
    campaigns::{polls::cast_vote, script_change::text_of},
    error::refusal_in,
    markup::difference::compare_lines,
    play::settle_and_commit,
};
use galaxy_store::{
    polls::{Motion, ON_A_SCRIPT, Poll},
    script_drafts::ScriptText,
};

use crate::{
    context::{CampaignContext, ballot},
    http::{Reply, WebError},
};

fn changes(old: &ScriptText, new: &ScriptText) -> [Difference; 2] {
    [compare_lines(&old.source, &new.source), compare_lines(&old.examples, &new.examples)]
}

pub async fn show(ctx: CampaignContext) -> Reply {
    let mut db = ctx.with_phases(ctx.request.db().await?)?;
    let (view, poll) = (ctx.public_game(&mut db).await?.reader_view()?, db.poll(ctx.campaign.id, ON_A_SCRIPT).await?);
    drop(db);
    let voters: Vec<_> = ctx.entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect();
    let (ballot, proposed) = match poll {
        Some(ref poll @ Poll { motion: Motion::Script(ref text), .. }) => {
            (Some(ballot(poll, &ctx, &voters, false)), Some(text.clone()))
        }
        _ => (None, None),
    };
    let now = text_of(view.design.script.as_deref());
    let former = view.former_script.as_deref().map(|script| text_of(Some(script)));
    let compare = move || (proposed.map(|new| changes(&now, &new)), former.map(|old| changes(&old, &now)));
    let (proposal, last_change) = tokio::task::spawn_blocking(compare).await.map_err(anyhow::Error::from)?;
    let page = ScriptPage { view: &view, vote: ballot.zip(proposal), last_change };
    Ok(ctx.page(|| pages::script(page)))
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    ctx.with_phases(ctx.request.user()?)?;
    let action = ctx.request.action();
    let (tx, done) = if matches!(action, Action::For | Action::Against) {
        let voter =
            ctx.entrant().filter(|entrant| entrant.votes()).ok_or(WebError::Forbidden("Only the players can vote."))?;
        let mut tx = ctx.begin().await?;
        let done =
            cast_vote(&mut tx, ON_A_SCRIPT, ctx.request.field(field::POLL), voter.id, action == Action::For).await?;
        (tx, done)
    } else {
        let referee = ctx.referee()?;
        let mut tx = referee.begin(&ctx.request.site).await?;
        let done = match action {
            Action::Resume => {
                refusal_in(referee.act(&mut tx, Act::Resume).await)?.map_or(Done::RunAgain, |_| Done::Repeat)
            }
            Action::Cancel if tx.db.poll(ctx.campaign.id, ON_A_SCRIPT).await?.is_some() => {
                tx.db.delete_poll(ctx.campaign.id, ON_A_SCRIPT).await?;
                tx.announce("The host calls off the vote on the script.").await.map(|()| Done::Announced)?
            }
            _ => Done::Repeat,
        };
        (tx, done)
    };
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::SCRIPT.done(done)))
}
