//! The host's acts on the game. None of them shows a secret.

use anyhow::Result;
use galaxy_app::{
    campaigns::desk::{Applicant, Desk, desk},
    frame::forms::FormState,
};
use galaxy_engine::{
    kit::{fields, seat::Seat},
    ruleset::Directive,
};

use super::{InCampaign, OVERTAKEN, roster::facts};
use crate::{
    accounts::tokens,
    limits::DAY,
    news::markdown,
    play::Sitting,
    store::{
        campaigns::Stage,
        people::{Entrant, Role},
    },
    web::{Reply, redirect},
};

fn page(at: &InCampaign, form: &FormState) -> Reply {
    let mut form = form.clone();
    form.set("key", tokens::random());
    let applicant = |entrant: &Entrant| Applicant {
        id: entrant.id,
        name: entrant.name().to_owned(),
        player: entrant.player.clone(),
        facts: facts(at, entrant),
        lore: markdown::render(&entrant.lore, &at.href("/rules")),
    };
    let forms = (at.campaign.ruleset.forms)();
    let page = Desk {
        standing: at.standing()?,
        min_empires: forms.min_seats,
        pause_is_ordered: at.campaign.calendar.pause_is_ordered,
        requests: at.entrants.iter().filter(|entrant| !entrant.is_accepted).map(applicant).collect(),
        empires: at.entrants.iter().filter(|entrant| entrant.is_accepted && !entrant.is_out).map(applicant).collect(),
        handicap_fields: forms.handicap,
    };
    Ok(at.form_page(form.is_valid(), || desk(page, &form)))
}

pub async fn show(at: InCampaign) -> Reply {
    // A player's settings are their empire's.
    if !at.is(Role::Host) && at.entrant().is_some() {
        return Ok(redirect(&at.href("/join")));
    }
    at.host()?;
    page(&at, &FormState::default())
}

pub async fn submit(at: InCampaign) -> Reply {
    at.host()?;
    let mut sitting = at.sit().await?;
    match act(&at, &mut sitting).await? {
        Ok(done) => {
            sitting.close().await?;
            Ok(redirect(&at.href(&format!("/settings?done={done}"))))
        }
        Err(refusal) => {
            drop(sitting);
            let mut form = FormState::default();
            form.refuse("", refusal);
            page(&at, &form)
        }
    }
}

/// Returns the key of a confirmation, or why not.
async fn act(at: &InCampaign, sitting: &mut Sitting) -> Result<Result<&'static str, String>> {
    let id = at.campaign.id;
    let entrants = sitting.db.entrants(id).await?;
    let unseated =
        entrants.iter().find(|entrant| entrant.id.to_string() == at.visit.field("empire") && entrant.seat.is_none());
    let fewest = (at.campaign.ruleset.forms)().min_seats;
    Ok(Ok(match (at.visit.field("do"), &sitting.campaign.stage, unseated) {
        ("start", Stage::Lobby, _) if entrants.iter().filter(|entrant| entrant.is_accepted).count() < fewest => {
            return Ok(Err(format!(
                "The game needs at least {fewest} {} to start.",
                if at.tabletop().is_ok() { "players" } else { "empires" }
            )));
        }
        ("start", Stage::Lobby, _) if at.campaign.ruleset.is_refereed() => {
            if let Err(refusal) = sitting.rehearse_start().await? {
                return Ok(Err(format!("The game cannot start. {}", refusal.cited())));
            }
            at.log(&mut sitting.db, "started the game.").await?;
            sitting.campaign.stage = Stage::Starting;
            sitting.advance_to(sitting.now).await?;
            if sitting.is_running() { "started" } else { "waiting" }
        }
        ("postpone", Stage::Starting, _) => {
            sitting.campaign.stage = Stage::Lobby;
            at.log(&mut sitting.db, "put off the start.").await?;
            "saved"
        }
        (wish @ ("pause" | "resume"), Stage::Running(_), _) => {
            let pause = wish == "pause";
            if std::mem::replace(&mut sitting.campaign.calendar.pause_is_ordered, pause) != pause {
                let news = if pause {
                    "The host pauses the game, from the end of this day."
                } else {
                    "The host lifts the pause, from the end of this day."
                };
                sitting.announce(news).await?;
                at.log(&mut sitting.db, if pause { "paused the game." } else { "lifted the pause." }).await?;
            }
            "announced"
        }
        ("approve", _, Some(entrant)) => {
            at.log(&mut sitting.db, &format!("let {} join.", entrant.name())).await?;
            return Ok(sitting.admit(entrant.clone()).await?.map(|()| "approved").map_err(|refusal| refusal.message));
        }
        ("remove", _, Some(entrant)) => {
            let deed = if entrant.is_accepted {
                format!("removed {} from the roster.", entrant.name())
            } else {
                "declined a request to join.".to_owned()
            };
            at.log(&mut sitting.db, &deed).await?;
            sitting.db.delete_entrant(id, entrant.user_id).await?;
            sitting.db.revoke(id, entrant.user_id, Role::Player).await?;
            "removed"
        }
        _ => return Ok(Err(OVERTAKEN.to_owned())),
    }))
}

fn chosen_seat(at: &InCampaign, form: &mut FormState, key: &str) -> Option<Seat> {
    let seat =
        at.entrants.iter().find(|entrant| entrant.id.to_string() == form.get(key)).and_then(|entrant| entrant.seat);
    if seat.is_none() {
        form.refuse(key, "Choose one from the list.");
    }
    seat
}

async fn decree(at: &InCampaign, mut form: FormState, directive: Option<Directive>) -> Reply {
    if let Some(directive) = directive.filter(|_| form.is_valid()) {
        let mut sitting = at.sit().await?;
        // A fine cannot be undone, so a double click must not levy it twice.
        let key = tokens::digest("decree", &tokens::given_or_new(form.get("key")));
        if sitting.db.count_attempt(&key, sitting.now, DAY).await?.0 > 1 {
            return Ok(redirect(&at.href("/settings?done=repeat")));
        }
        let announcement = sitting.rehearse(&directive)?.unwrap_or_default();
        at.log(&mut sitting.db, &format!("used the host’s powers. {announcement}")).await?;
        match sitting.direct(&directive).await? {
            Ok(()) => return Ok(sitting.close().await.map(|()| redirect(&at.href("/settings?done=announced")))?),
            Err(refusal) => form.refuse("", refusal.message),
        }
    }
    page(at, &form)
}

pub async fn handicap(at: InCampaign) -> Reply {
    at.host()?;
    let mut form = at.visit.form();
    let seat = chosen_seat(&at, &mut form, "handicapped");
    let cleaned = fields::clean(&(at.campaign.ruleset.forms)().handicap, &form.values);
    let terms = form.accept(cleaned);
    decree(&at, form, seat.zip(terms).map(|(seat, terms)| Directive::Handicap(seat, terms))).await
}

pub async fn expel(at: InCampaign) -> Reply {
    at.host()?;
    let mut form = at.visit.form();
    let seat = chosen_seat(&at, &mut form, "expelled");
    if form.get("sure").is_empty() {
        form.refuse("sure", "Tick the box to confirm the expulsion.");
    }
    decree(&at, form, seat.map(Directive::Expel)).await
}
