//! Editing the design, a part at a time.

use galaxy_app::referee::design as pages;
use galaxy_homebrew::{
    forms::{Part, What},
    referee::Act,
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState},
    routes::to,
};

use super::{Refereeing, without_tokens};
use crate::http::{Reply, WebError};

fn asked(at: &Refereeing) -> Option<Part> {
    at.ctx.request.query("part").and_then(Part::parse)
}

async fn page(at: &Refereeing, form: &FormState) -> Reply {
    let view = at.ctx.public_game(&mut at.ctx.request.db().await?).await?.reader_view()?;
    let part = asked(at).and_then(|part| Some((part.inputs(&view.design)?, part)));
    Ok(at.ctx.form_page(form.is_valid(), || match part {
        Some((inputs, part)) => pages::part(&part, &inputs, form),
        None => pages::outline(&view.design, form),
    }))
}

pub async fn show(at: Refereeing) -> Reply {
    if let Some(workshop) = at.workshop_instead() {
        return workshop;
    }
    page(&at, &FormState::default()).await
}

pub async fn submit(at: Refereeing) -> Reply {
    let (part, mut form) = (asked(&at).ok_or(WebError::NotFound)?, at.ctx.request.form());
    let card = match part.what {
        What::Field => Part::new(What::Kind, "", &part.parent),
        What::Blank | What::Effect => Part::new(What::Order, "", &part.parent),
        _ => part.clone(),
    };
    let act = match form.action() {
        Action::Remove => Act::Remove(part),
        Action::Raise => Act::Raise(part),
        _ => Act::Edit(part, without_tokens(&form)),
    };
    match at.act(&mut form, Done::Designed, act).await? {
        Some(done) => at.back(to::REFEREE_DESIGN.done(done).anchor(galaxy_model::text::segment(&card.address()))),
        None => page(&at, &form).await,
    }
}
