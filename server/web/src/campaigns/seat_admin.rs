//! The host looks after the seats: reminders, handovers, misspelt names and fresh starts.

use anyhow::Result;
use galaxy_app::campaigns::seats::{self as pages, Seats};
use galaxy_engine::{
    game::Directive,
    kit::name::{Name, caseless},
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{DAY, HANDOVER_NOTICE, MISSED_TURNS_FOR_A_BOT, REMINDER_INTERVAL},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{
    error::{CheckOnForm, refused},
    play::{
        CampaignTx,
        bots::{let_bot_mind, seat_bot},
        handover::advance_handover,
        oversight::PublicGame,
        settle_and_commit,
    },
};
use galaxy_store::people::{Entrant, Role};

use super::seat;
use crate::{
    context::{
        CampaignContext, OVERTAKEN,
        permissions::{Allowed, can},
    },
    http::Reply,
};

async fn page(ctx: &CampaignContext, form: &FormState) -> Reply {
    let mut db = ctx.request.db().await?;
    let handovers = db.handovers(ctx.campaign.id).await?;
    let choices = |is_wanted: fn(&Entrant) -> bool| {
        ctx.entrants
            .iter()
            .filter(|each| is_wanted(each))
            .map(|each| (each.id.to_string(), each.name().to_owned()))
            .collect()
    };
    let mut seats = Seats {
        attendance: ctx.attendance(&mut db).await?,
        pending: handovers
            .iter()
            .filter_map(|each| {
                Some(seat::pending(each, ctx.entrants.iter().find(|entrant| entrant.id == each.entrant)?))
            })
            .collect(),
        empires: choices(Entrant::has_a_voice),
        fallen: choices(|entrant| entrant.is_out && entrant.user_id.is_some()),
        members: seat::bystanders(ctx, &mut db).await?,
        unminded: choices(|entrant| entrant.has_a_voice() && entrant.bot.is_none() && entrant.seat.is_some()),
    };
    if ctx.campaign.game.rules.bots().is_none() {
        seats.unminded.clear();
    }
    if !ctx.campaign.game.supports.late_joining {
        seats.fallen.clear();
    }
    Ok(ctx.form_page(form.is_valid(), || pages::seats(seats, form)))
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    page(&ctx, &FormState::default()).await
}

/// This and the next return what to log, or why not.
async fn propose(tx: &mut CampaignTx, entrant: &Entrant, form: &mut FormState) -> Result<String> {
    let (due_at, is_temporary) = (tx.now + HANDOVER_NOTICE, !form.get(field::LAST_DAY).is_empty());
    let Some(handover) = seat::read_handover(tx, form, entrant.id, due_at, is_temporary).await? else {
        return Ok(String::new());
    };
    advance_handover(tx, &handover).await?;
    let plan =
        format!("that {} {} {}", handover.to.1, if is_temporary { "stand in at" } else { "take over" }, entrant.name());
    let days = HANDOVER_NOTICE / DAY;
    tx.announce(format!(
        "The host proposes {plan}. If they accept, that happens in {days} days, unless {} answers first. Both answer \
         under “Your seat”.",
        entrant.player
    ))
    .await?;
    let about = |text: String| Item::new(Kind::Seat, due_at - HANDOVER_NOTICE, text, to::SEAT);
    tx.notify(
        entrant.user_id,
        Item { deadline: Some(due_at), ..about(format!("The host proposes {plan}. You can refuse.")) },
    )
    .await?;

    Ok(format!("proposed {plan}."))
}

async fn correct(tx: &mut CampaignTx, entrant: &Entrant, form: &mut FormState) -> Result<String> {
    let from = Some(form.get(field::WRONG).trim()).filter(|from| !from.is_empty()).unwrap_or(entrant.name()).to_owned();
    let (to, seat) = match (Name::new(form.get(field::RIGHT)), entrant.seat) {
        (Ok(to), Some(seat)) => (to, seat),
        (Err(fault), _) => return Err(refused(fault.to_string())),
        (_, None) => return Err(refused("Until the game starts, players change their own names.")),
    };
    let is_taken = tx
        .db
        .entrants(tx.campaign.id)
        .await?
        .iter()
        .any(|other| other.id != entrant.id && caseless(other.name()) == to.key());
    if is_taken && caseless(&from) == caseless(entrant.name()) {
        return Err(refused(format!("An empire is already called {to}. Choose another name.")));
    }
    let is_of_empire = caseless(&from) == caseless(entrant.name());
    if is_of_empire && entrant.is_seated_bot() && !to.as_str().ends_with("(bot)") {
        return Err(refused("A bot’s empire keeps “(bot)” at the end of its name."));
    }
    let station =
        tx.campaign.station.as_mut().filter(|station| {
            !is_of_empire && station.home.owner == seat && station.home.name.key() == caseless(&from)
        });
    station.into_iter().for_each(|station| station.home.name = to.clone());
    tx.direct(&Directive::CorrectName { seat, from: from.clone(), to: to.clone() }).await?;
    let mut entrant = entrant.clone();
    let misspelt = entrant
        .entry
        .iter_mut()
        .filter(|(key, name)| (*key == "name") == is_of_empire && caseless(name) == caseless(&from));
    misspelt.for_each(|(_, name)| *name = to.to_string());
    tx.db.rename_entrant(&entrant).await?;
    Ok(format!("corrected the name {from} to {to}."))
}

pub async fn submit(Allowed { ctx, user: ref host, .. }: Allowed<can::Host>) -> Reply {
    let id = ctx.campaign.id;
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let entrant =
        tx.find_entrant(|entrant| entrant.is_accepted && entrant.id.to_string() == form.get(field::EMPIRE)).await?;
    let is_pending = tx.db.handovers(id).await?.iter().any(|each| each.entrant.to_string() == form.get(field::EMPIRE));
    let outcome = match (ctx.request.action(), &entrant) {
        (Action::SeatBot, _) => {
            let character = ctx.campaign.game.rules.bots().and_then(|bots| {
                let character = bots.characters().into_iter().find(|bot| bot.key == form.get(field::CHARACTER))?;
                Some(bots.at_strength(character, form.get(field::STRENGTH)))
            });
            match character {
                Some(character) => seat_bot(&mut tx, character).await.map(|name| format!("seated a bot, as {name}.")),
                None => Err(refused("Choose a bot from the list.")),
            }
        }
        (_, None) => Err(refused("Choose one from the list.")),
        (Action::Remind, Some(entrant @ Entrant { seat: Some(seat), is_out: false, .. })) => {
            if tx.db.count_attempt(&format!("reminder {}", entrant.id), tx.now, REMINDER_INTERVAL).await?.0 > 1 {
                Err(refused(format!(
                    "{} has been reminded in the last {} hours.",
                    entrant.name(),
                    REMINDER_INTERVAL * 24 / DAY
                )))
            } else {
                tx.tell(*seat, "The host reminds you to take your turn.".to_owned()).await?;
                tx.notify(
                    entrant.user_id,
                    Item::new(Kind::Turn, tx.now, "The host reminds you to take your turn.", to::TURN),
                )
                .await?;
                Ok(format!("reminded {} of its turn.", entrant.name()))
            }
        }
        (Action::Mind, Some(entrant @ Entrant { seat: Some(seat), is_out: false, bot: None, .. })) => {
            // Every phase would otherwise run to its deadline.
            let is_deserted = entrant.is_abandoned && tx.campaign.game.has_phases();
            let table = PublicGame::within(&tx).table();
            if is_deserted
                || table.as_ref().is_some_and(|table| table.company().away.contains(seat))
                || PublicGame::within(&tx)
                    .attendance()
                    .get(seat.index())
                    .is_some_and(|own| own.missed_turns >= MISSED_TURNS_FOR_A_BOT)
            {
                let_bot_mind(&mut tx, entrant, true).await?;
                let text = match tx.campaign.game.has_phases() || table.is_some() {
                    true => "A bot is minding your seat. Give any order to take it back.",
                    false => "A bot is minding your empire. Give any order to take it back.",
                };
                tx.notify(entrant.user_id, Item::new(Kind::Seat, tx.now, text, to::SEAT)).await?;
                Ok(format!("had a bot mind {}.", entrant.name()))
            } else if table.is_some() {
                Err(refused(format!(
                    "{} has not run out of time. They can call a bot under “Your seat”.",
                    entrant.name()
                )))
            } else {
                Err(refused(format!(
                    "{} is not yet {MISSED_TURNS_FOR_A_BOT} turns behind. Its player can call a bot under “Your seat”.",
                    entrant.name()
                )))
            }
        }
        (Action::Propose, Some(entrant)) => propose(&mut tx, entrant, &mut form).await,
        (Action::Cancel, Some(entrant)) if is_pending => {
            tx.db.drop_handover(entrant.id).await?;
            tx.announce(format!("The host calls off the handover of {}.", entrant.name())).await?;
            Ok(format!("called off the handover of {}.", entrant.name()))
        }
        (Action::Correct, Some(entrant)) => correct(&mut tx, entrant, &mut form).await,
        (Action::Afresh, Some(entrant))
            if entrant.is_out
                && entrant.user_id.is_some()
                && entrant.absence.is_none()
                && tx.campaign.takes_players() =>
        {
            tx.db.reseat(entrant, None, None).await?;
            tx.db.grant(id, entrant.user_id, Role::Player).await?;
            tx.announce(format!(
                "The host lets {}, who played {}, join again with a new empire.",
                entrant.player,
                entrant.name()
            ))
            .await?;
            tx.notify(
                entrant.user_id,
                Item::new(Kind::Seat, tx.now, "You can join again, with a new empire.", to::JOIN),
            )
            .await?;
            Ok(format!("let {} start afresh.", entrant.player))
        }
        _ => Err(refused(OVERTAKEN)),
    };
    let deed = form.check(outcome)?.unwrap_or_default();
    if !form.is_valid() {
        drop(tx);
        return page(&ctx, &form).await;
    }
    tx.log(&host.name, &deed).await?;
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::SETTINGS_SEATS.done(Done::Logged)))
}
