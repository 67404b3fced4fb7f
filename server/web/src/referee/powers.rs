//! A game master's powers in a game that the site referees.

use galaxy_app::referee::powers::powers;
use galaxy_engine::{
    game::Directive,
    kit::{fields::clean, seat::Seat},
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{MAX_MESSAGE_CHARS, MAX_TITLE_CHARS},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{error::refused, fields};
use galaxy_store::{campaigns::Stage, people::empire_names};

use super::Refereeing;
use crate::http::Reply;

pub(super) async fn page(at: &Refereeing, form: &FormState) -> Reply {
    let (ctx, views) = (&at.ctx, at.game().await?.views());
    let seats: Vec<_> = empire_names(&ctx.entrants).into_iter().zip(views).collect();
    let is_running = matches!(ctx.campaign.stage, Stage::Running(_));
    Ok(ctx.form_page(form.is_valid(), || powers(&seats, &ctx.campaign.game.forms.remedies, is_running, form)))
}

pub(super) async fn submit(at: &Refereeing, mut form: FormState) -> Reply {
    let referee = at.referee;
    let done = match form.action() {
        Action::Give => {
            let term_fields: Vec<_> =
                at.ctx.campaign.game.forms.remedies.iter().flat_map(|(_, it)| it.clone()).collect();
            let cleaned = clean(&term_fields, &form.values);
            let (mut terms, seat) =
                (form.accept(cleaned).unwrap_or_default(), form.get(field::PARTY).parse().map(Seat));
            terms.retain(|_, value| !["", "0"].contains(&value.as_str()));
            at.transact(&mut form, Done::Announced, async move |tx| {
                let seat = seat.map_err(|_| refused("Choose whom it is for."))?;
                tx.direct(&Directive::Grant { seat, terms }).await?;
                tx.call(
                    seat,
                    Item::new(
                        Kind::Campaign,
                        tx.now,
                        "The game master has given or taken something of yours.",
                        to::WIRE,
                    ),
                )
                .await
            })
            .await?
        }
        Action::Roll => {
            let (label, dice) = (
                fields::line(&mut form, field::LABEL, "What it is for", true, MAX_TITLE_CHARS),
                form.get(field::DICE).parse(),
            );
            at.transact(&mut form, Done::Announced, async move |tx| referee.roll(tx, label, dice?).await).await?
        }
        _ => {
            let text = fields::text(&mut form, field::MESSAGE, "The announcement", true, MAX_MESSAGE_CHARS);
            at.transact(&mut form, Done::Announced, async move |tx| {
                for entrant in tx.db.entrants(tx.campaign.id).await?.iter().filter(|entrant| entrant.has_a_voice()) {
                    tx.notify(
                        entrant.user_id,
                        Item::new(Kind::Campaign, tx.now, "The game master has made an announcement.", to::WIRE),
                    )
                    .await?;
                }
                tx.announce(format!("The game master: {text}")).await
            })
            .await?
        }
    };
    match done {
        Some(done) => at.back(to::WIRE.done(done)),
        None => page(at, &form).await,
    }
}
