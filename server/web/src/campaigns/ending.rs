//! The end of a campaign: a vote, the archive, deletion and a rematch.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::campaigns::ending::{Ending, ending};
use galaxy_model::ids::UserId;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{DAY, MAX_SLUG_CHARS, MAX_TITLE_CHARS},
    routes::to,
};
use galaxy_site::play::{CampaignTx, notify::call_to_vote_on_ending, settle_and_commit};
use galaxy_site::{blocking::aside, rulebooks::game_file::WholeGame};
use galaxy_store::campaigns::GameMasters;
use galaxy_store::{
    calendar::Calendar,
    campaigns::{Campaign, Stage},
    people::Entrant,
};

use crate::{blog::images::DECODING, http::WebError};
use crate::{
    context::{
        CampaignContext, OVERTAKEN,
        permissions::{Allowed, can},
    },
    http::{Reply, redirect},
};

/// Nobody can act in an archive, so no clock may be running.
fn can_archive(campaign: &Campaign) -> bool {
    match campaign.stage {
        Stage::Running(day) => day.is_paused && campaign.calendar.pause_is_ordered,
        Stage::Starting => false,
        Stage::Lobby | Stage::Finished { .. } => true,
    }
}

async fn is_awaiting_answers(tx: &mut CampaignTx) -> Result<bool> {
    let (db, id) = (&mut tx.db, tx.campaign.id);
    let can_be_appealed = db.disputes(id).await?.iter().any(|dispute| dispute.final_at().is_some());
    Ok(can_be_appealed || !db.polls(id).await?.is_empty() || !db.handovers(id).await?.is_empty())
}

async fn page(ctx: &CampaignContext, form: &FormState) -> Reply {
    let campaign = &ctx.campaign;
    let page = Ending {
        votes: match campaign.stage {
            Stage::Running(_) if !campaign.game.has_phases() => {
                Some(ctx.votes_to_end(&mut ctx.request.db().await?).await?)
            }
            _ => None,
        },
        is_finished: matches!(campaign.stage, Stage::Finished { .. }),
        can_archive: can_archive(campaign),
        is_archived: campaign.is_archived,
        rematch: campaign.rematch.clone(),
        slug: campaign.slug.clone(),
    };
    Ok(ctx.form_page(form.is_valid(), || ending(page, form)))
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    page(&ctx, &FormState::default()).await
}

/// A new lobby with the same people, empires, rules and calendar. Returns its slug.
async fn rematch(tx: &mut CampaignTx) -> Result<String> {
    let old = tx.campaign.clone();
    let start_date = old.calendar.day_of(tx.now)?;
    let stem: String = old.slug.chars().take(MAX_SLUG_CHARS - 15).collect();
    let mut numeral = 1;
    let new = loop {
        let slug = format!(
            "{}-rematch{}",
            stem.trim_end_matches('-'),
            if numeral == 1 { String::new() } else { format!("-{numeral}") }
        );
        let new = Campaign {
            title: format!("{}: the rematch", old.title).chars().take(MAX_TITLE_CHARS).collect(),
            tagline: old.tagline.clone(),
            paper: old.paper.without_pictures(),
            is_public: old.is_public,
            edition: old.edition.clone(),
            options: old.options.clone(),
            game_masters: GameMasters {
                current: old.game_masters.current,
                all: old.game_masters.current.into_iter().collect(),
            },
            calendar: Calendar { start_date, pause_is_ordered: false, ..old.calendar.clone() },
            ..Campaign::new(slug, Arc::clone(&old.game), start_date)
        };
        match tx.db.create_campaign(&new).await? {
            Some(new) => break new,
            None => numeral += 1,
        }
    };
    for (name, content) in tx.db.card_files(old.id).await? {
        tx.db.set_card_file(new.id, &name, Some(&content)).await?;
    }
    let members = tx.db.members(old.id).await?;
    for member in &members {
        for &role in &member.roles {
            tx.db.grant(new.id, member.user_id, role).await?;
        }
    }
    for entrant in tx.db.entrants(old.id).await?.into_iter().filter(|entrant| entrant.is_accepted) {
        let user_id = entrant.absence.map_or(entrant.user_id, |(away, _)| Some(away));
        // A game that moved in has entries that a new one could not start from.
        if members.iter().any(|member| user_id == member.user_id) && old.game.rules.clean_entry(&entrant.entry).is_ok()
        {
            tx.db.save_entrant(new.id, &Entrant { user_id, seat: None, is_out: false, bot: None, ..entrant }).await?;
        }
    }
    tx.announce(format!("The host opens a rematch, at /c/{}.", new.slug)).await?;
    Ok(tx.campaign.rematch.insert(new.slug).clone())
}

/// Gives a rematch its own game, set up as this one started.
async fn copy_game(ctx: &CampaignContext, slug: &str, host: UserId) -> Result<(), WebError> {
    let (site, mut db) = (&ctx.request.site, ctx.request.db().await?);
    let game = ctx.referee()?.game(site, &mut db, &ctx.campaign).await?.file_for_rematch()?;
    let ((_, file), catalog) = (WholeGame::write(&mut db, &ctx.campaign, game).await?, db.catalog().clone());
    let new = db.campaign(slug).await?.ok_or(WebError::NotFound)?;
    drop(db);
    let game = aside(&DECODING, move || WholeGame::read(&file, &catalog)).await??;
    let mut tx = galaxy_site::play::begin(site, new.id).await?;
    game.install(&mut tx, host).await?;
    Ok(settle_and_commit(tx).await?)
}

pub async fn submit(Allowed { ctx, user: ref host, .. }: Allowed<can::Host>) -> Reply {
    let id = ctx.campaign.id;
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let campaign = tx.campaign.clone();
    let mut next = to::SETTINGS_END.done(Done::Logged).of(&ctx.campaign.slug);
    let outcome = match (ctx.request.action(), &campaign.stage) {
        (Action::Vote, Stage::Running(_)) if !campaign.is_archived && !campaign.game.has_phases() => {
            if tx.db.count_attempt(&format!("end vote {id}"), tx.now, DAY).await?.0 > 1 {
                Err("You have already called a vote in the last day.")
            } else {
                let how = match campaign.game.supports.ending_rule {
                    Some(rule) => format!("Each {} votes on its diplomacy page ({rule}).", campaign.game.nouns.side),
                    None => "Each player votes at the table.".to_owned(),
                };
                tx.announce(format!("The host calls a vote on ending the game. {how}")).await?;
                call_to_vote_on_ending(&mut tx).await?;
                Ok("called a vote on ending the game.")
            }
        }
        (Action::Archive, _) if is_awaiting_answers(&mut tx).await? => {
            Err("A vote, a handover or a time to appeal is still open. Archiving would keep players from answering.")
        }
        (wish @ (Action::Archive | Action::Restore), _)
            if can_archive(&campaign) && campaign.is_archived != (wish == Action::Archive) =>
        {
            tx.campaign.is_archived = !campaign.is_archived;
            Ok(if campaign.is_archived {
                "brought the campaign back from the archive."
            } else {
                "archived the campaign."
            })
        }
        (Action::Rematch, Stage::Finished { .. }) if campaign.rematch.is_none() => {
            next = to::SETTINGS.done(Done::Created).of(&rematch(&mut tx).await?);
            Ok("opened a rematch.")
        }
        (Action::Delete, _)
            if campaign.is_archived && form.get(field::ADDRESS).trim().eq_ignore_ascii_case(&campaign.slug) =>
        {
            tx.db.delete_campaign(&campaign).await?;
            tx.db.commit().await?;
            galaxy_site::jobs::housekeeping::purge(&ctx.request.site.store).await?;
            return Ok(redirect(to::HOME.done(Done::Removed)));
        }
        (Action::Delete, _) if campaign.is_archived => Err("That is not the campaign’s address. Nothing was deleted."),
        _ => Err(OVERTAKEN),
    };
    let Ok(deed) = outcome.map_err(|refusal| form.refuse(field::WHOLE_FORM, refusal)) else {
        drop(tx);
        return page(&ctx, &form).await;
    };
    tx.log(&host.name, deed).await?;
    let rematch = tx.campaign.rematch.clone().filter(|_| campaign.rematch.is_none() && campaign.game.has_phases());
    settle_and_commit(tx).await?;
    if let Some(slug) = rematch {
        copy_game(&ctx, &slug, host.id).await?;
    }
    Ok(redirect(&next))
}
