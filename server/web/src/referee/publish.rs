//! Previewing and publishing a turn, or a correction.

use galaxy_app::referee::publish::publish;
use galaxy_engine::kit::{refusal::Refusal, seat::Seat};
use galaxy_model::{confirmations::Done, forms::FormState, routes::to};

use super::Refereeing;
use crate::http::Reply;

async fn page(at: &Refereeing, form: &FormState) -> Reply {
    let (game, seat) = (at.game().await?, at.ctx.request.query("as").and_then(|seat| seat.parse().ok()).map(Seat));
    let desk = game.desk()?;
    let shown = match game.preview(seat, &Default::default()) {
        Ok(view) => Ok(view),
        Err(error) => Err(error.downcast::<Refusal>()?.message),
    };
    let tools = at.tools(&desk, form, &to::REFEREE_PUBLISH.link());
    Ok(at.ctx.form_page(form.is_valid(), || publish(&tools, seat, &shown)))
}

pub async fn show(at: Refereeing) -> Reply {
    if let Some(workshop) = at.workshop_instead() {
        return workshop;
    }
    page(&at, &FormState::default()).await
}

pub async fn submit(at: Refereeing) -> Reply {
    let mut form = at.ctx.request.form();
    match at.use_tool(&mut form).await? {
        Some(Done::Undone) => at.back(to::REFEREE_PUBLISH.done(Done::Undone)),
        Some(done) => at.back(to::REFEREE.done(done)),
        None => page(&at, &form).await,
    }
}
