//! The host's acts on the game. None of them shows a secret.

use anyhow::Result;
use galaxy_app::{
    campaigns::desk::{Applicant, Desk, desk},
    frame::forms::FormState,
    notices::{Item, Kind},
};
use galaxy_engine::{
    game::Directive,
    kit::{fields, prose::list, seat::Seat},
};

use super::{InCampaign, OVERTAKEN, roster::facts};
use crate::{
    accounts::tokens,
    limits::DAY,
    news::markdown,
    play::Sitting,
    store::{
        Db,
        campaigns::Stage,
        people::{Entrant, Role},
    },
    web::{Reply, redirect},
};

async fn page(at: &InCampaign, form: &FormState) -> Reply {
    let gaps_in_cards = gaps_in_cards(at, &mut at.visit.db().await?).await?;
    let mut form = form.clone();
    form.set("key", tokens::random());
    let applicant = |entrant: &Entrant| Applicant {
        id: entrant.id,
        name: entrant.name().to_owned(),
        player: entrant.player.clone(),
        facts: facts(at, entrant),
        lore: markdown::render(&entrant.lore, &at.href("/rules")),
    };
    let forms = &at.campaign.ruleset.forms;
    let page = Desk {
        standing: at.standing()?,
        min_empires: forms.min_seats,
        pause_is_ordered: at.campaign.calendar.pause_is_ordered,
        requests: at.entrants.iter().filter(|entrant| !entrant.is_accepted).map(applicant).collect(),
        empires: at.entrants.iter().filter(|entrant| entrant.is_accepted && !entrant.is_out).map(applicant).collect(),
        handicap_fields: forms.handicap.clone(),
        gaps_in_cards,
    };
    Ok(at.form_page(form.is_valid(), || desk(page, &form)))
}

pub async fn show(at: InCampaign) -> Reply {
    // A player's settings are their empire's.
    if !at.is(Role::Host) && at.entrant().is_some() {
        return Ok(redirect(&at.href("/join")));
    }
    at.host()?;
    page(&at, &FormState::default()).await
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
            page(&at, &form).await
        }
    }
}

/// The files that the practice set would supply to a game that has some of the host's own.
async fn gaps_in_cards(at: &InCampaign, db: &mut Db) -> Result<Vec<String>> {
    let files = db.card_files(at.campaign.id).await?;
    let wanted = at
        .campaign
        .ruleset
        .supports
        .cards
        .hosts
        .iter()
        .map(|layout| format!("{}.csv", layout.name))
        .collect::<Vec<_>>();
    Ok(wanted.into_iter().filter(|name| !files.is_empty() && !files.contains_key(name)).collect())
}

/// Returns the key of a confirmation, or why not.
async fn act(at: &InCampaign, sitting: &mut Sitting) -> Result<Result<&'static str, String>> {
    let id = at.campaign.id;
    let entrants = sitting.db.entrants(id).await?;
    let unseated =
        entrants.iter().find(|entrant| entrant.id.to_string() == at.visit.field("empire") && entrant.seat.is_none());
    let fewest = at.campaign.ruleset.forms.min_seats;
    Ok(Ok(match (at.visit.field("do"), &sitting.campaign.stage, unseated) {
        ("start", Stage::Lobby, _) if entrants.iter().filter(|entrant| entrant.is_accepted).count() < fewest => {
            return Ok(Err(format!("The game needs at least {fewest} {} to start.", at.campaign.ruleset.nouns.sides)));
        }
        ("start", Stage::Lobby, _) if at.campaign.ruleset.is_refereed() => {
            let gaps = gaps_in_cards(at, &mut sitting.db).await?;
            if !gaps.is_empty() && at.visit.field("practice_cards").is_empty() {
                let gaps = list(gaps, "and");
                return Ok(Err(format!(
                    "You have loaded cards of your own, but no {gaps}. Load those too, or tick the box to start without them."
                )));
            }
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
            sitting
                .notify(entrant.user_id, Item::new(Kind::Campaign, sitting.now, "The host has let you join.", "/turn"))
                .await?;
            return Ok(sitting.admit(entrant.clone()).await?.map(|()| "approved").map_err(|refusal| refusal.message));
        }
        ("remove", _, Some(entrant)) => {
            let deed = if entrant.is_accepted {
                format!("removed {} from the roster.", entrant.name())
            } else {
                "declined a request to join.".to_owned()
            };
            at.log(&mut sitting.db, &deed).await?;
            let news = if entrant.is_accepted {
                "The host has taken you off the roster."
            } else {
                "The host has declined your request to join."
            };
            sitting.notify(entrant.user_id, Item::new(Kind::Campaign, sitting.now, news, "/players")).await?;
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
        let key = tokens::digest("decree", &format!("{} {directive:?}", tokens::given_or_new(form.get("key"))));
        if sitting.db.count_attempt(&key, sitting.now, DAY).await?.0 > 1 {
            return Ok(redirect(&at.href("/settings?done=repeat")));
        }
        let announcement = sitting.rehearse(&directive)?.unwrap_or_default();
        at.log(&mut sitting.db, &format!("used the host’s powers. {announcement}")).await?;
        if let Directive::Handicap(seat, _) | Directive::Expel(seat) = directive {
            sitting.call(seat, Item::new(Kind::Campaign, sitting.now, announcement, "/wire")).await?;
        }
        match sitting.direct(&directive).await? {
            Ok(()) => return Ok(sitting.close().await.map(|()| redirect(&at.href("/settings?done=announced")))?),
            Err(refusal) => form.refuse("", refusal.message),
        }
    }
    page(at, &form).await
}

pub async fn handicap(at: InCampaign) -> Reply {
    at.host()?;
    let mut form = at.visit.form();
    let seat = chosen_seat(&at, &mut form, "handicapped");
    let cleaned = fields::clean(&at.campaign.ruleset.forms.handicap.clone(), &form.values);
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
