//! The end of a campaign: a vote, the archive, deletion and a rematch.

use std::sync::Arc;

use anyhow::Result;
use galaxy_app::{
    campaigns::ending::{Ending, ending},
    frame::forms::FormState,
};

use super::{InCampaign, OVERTAKEN, calendar::Calendar};
use crate::{
    limits::{DAY, MAX_SLUG_CHARS, MAX_TITLE_CHARS},
    play::Sitting,
    store::{
        campaigns::{Campaign, Stage},
        people::Entrant,
    },
    web::{Reply, redirect},
};

/// Nobody can act in an archive, so no clock may be running.
fn can_archive(campaign: &Campaign) -> bool {
    match campaign.stage {
        Stage::Running(day) => day.is_paused && campaign.calendar.pause_is_ordered,
        Stage::Starting => false,
        Stage::Lobby | Stage::Finished { .. } => true,
    }
}

async fn is_awaiting_answers(sitting: &mut Sitting) -> Result<bool> {
    let (db, id) = (&mut sitting.db, sitting.campaign.id);
    let can_be_appealed = db.disputes(id).await?.iter().any(|dispute| dispute.final_at().is_some());
    Ok(can_be_appealed || !db.polls(id).await?.is_empty() || !db.handovers(id).await?.is_empty())
}

async fn page(at: &InCampaign, form: &FormState) -> Reply {
    let campaign = &at.campaign;
    let page = Ending {
        votes: match campaign.stage {
            Stage::Running(_) => Some(at.votes_to_end(&mut at.visit.db().await?).await?),
            _ => None,
        },
        is_finished: matches!(campaign.stage, Stage::Finished { .. }),
        can_archive: can_archive(campaign),
        is_archived: campaign.is_archived,
        rematch: campaign.rematch.clone(),
        slug: campaign.slug.clone(),
    };
    Ok(at.form_page(form.is_valid(), || ending(page, form)))
}

pub async fn show(at: InCampaign) -> Reply {
    at.host()?;
    page(&at, &FormState::default()).await
}

/// A new lobby with the same people, empires, rules and calendar. Returns its slug.
async fn rematch(sitting: &mut Sitting) -> Result<String> {
    let old = sitting.campaign.clone();
    let start_date = old.calendar.day_of(sitting.now)?;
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
            is_public: old.is_public,
            edition: old.edition.clone(),
            options: old.options.clone(),
            calendar: Calendar { start_date, pause_is_ordered: false, ..old.calendar.clone() },
            ..Campaign::new(slug, Arc::clone(&old.ruleset), start_date)
        };
        match sitting.db.create_campaign(&new).await? {
            Some(new) => break new,
            None => numeral += 1,
        }
    };
    for (name, content) in sitting.db.card_files(old.id).await? {
        sitting.db.set_card_file(new.id, &name, Some(&content)).await?;
    }
    let members = sitting.db.members(old.id).await?;
    for member in &members {
        for &role in &member.roles {
            sitting.db.grant(new.id, member.user_id, role).await?;
        }
    }
    for entrant in sitting.db.entrants(old.id).await?.into_iter().filter(|entrant| entrant.is_accepted) {
        let user_id = entrant.absence.map_or(entrant.user_id, |(away, _)| away);
        // A game that moved in has entries that a new one could not start from.
        if members.iter().any(|member| member.user_id == user_id)
            && old.ruleset.rules.clean_entry(&entrant.entry).is_ok()
        {
            sitting
                .db
                .save_entrant(new.id, &Entrant { user_id, seat: None, is_out: false, bot: None, ..entrant })
                .await?;
        }
    }
    sitting.announce(format!("The host opens a rematch, at /c/{}.", new.slug)).await?;
    Ok(sitting.campaign.rematch.insert(new.slug).clone())
}

pub async fn submit(at: InCampaign) -> Reply {
    let (host, id) = (at.host()?, at.campaign.id);
    let mut form = at.visit.form();
    let mut sitting = at.sit().await?;
    let campaign = sitting.campaign.clone();
    let mut next = at.href("/settings/end?done=logged");
    let outcome = match (at.visit.field("do"), &campaign.stage) {
        ("vote", Stage::Running(_)) if !campaign.is_archived => {
            if sitting.db.count_attempt(&format!("end vote {id}"), sitting.now, DAY).await?.0 > 1 {
                Err("You have already called a vote in the last day.")
            } else {
                let how = match campaign.ruleset.supports.ending_rule {
                    Some(rule) => format!("Each {} votes on its diplomacy page ({rule}).", campaign.ruleset.nouns.side),
                    None => "Each player votes at the table.".to_owned(),
                };
                sitting.announce(format!("The host calls a vote on ending the game. {how}")).await?;
                sitting.call_to_vote_on_ending().await?;
                Ok("called a vote on ending the game.")
            }
        }
        ("archive", _) if is_awaiting_answers(&mut sitting).await? => {
            Err("A vote, a handover or a time to appeal is still open. Archiving would keep players from answering.")
        }
        (wish @ ("archive" | "restore"), _)
            if can_archive(&campaign) && campaign.is_archived != (wish == "archive") =>
        {
            sitting.campaign.is_archived = !campaign.is_archived;
            Ok(if campaign.is_archived {
                "brought the campaign back from the archive."
            } else {
                "archived the campaign."
            })
        }
        ("rematch", Stage::Finished { .. }) if campaign.rematch.is_none() => {
            next = format!("/c/{}/settings?done=created", rematch(&mut sitting).await?);
            Ok("opened a rematch.")
        }
        ("delete", _) if campaign.is_archived && form.get("address").trim().eq_ignore_ascii_case(&campaign.slug) => {
            sitting.db.delete_campaign(&campaign).await?;
            sitting.db.commit().await?;
            crate::housekeeping::purge(&at.visit.site.store).await?;
            return Ok(redirect("/?done=removed"));
        }
        ("delete", _) if campaign.is_archived => Err("That is not the campaign’s address. Nothing was deleted."),
        _ => Err(OVERTAKEN),
    };
    let Ok(deed) = outcome.map_err(|refusal| form.refuse("", refusal)) else {
        drop(sitting);
        return page(&at, &form).await;
    };
    sitting.log(&host.name, deed).await?;
    sitting.close().await?;
    Ok(redirect(&next))
}
