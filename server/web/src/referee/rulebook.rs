//! Editing a campaign's own rulebook.

use galaxy_app::referee::rulebook::editor;
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::MAX_STANDFIRST_CHARS,
    routes::to,
};
use galaxy_site::{
    error::{CheckOnForm, refused},
    fields,
    markup::markdown::escape,
    rulebooks::own,
};

use super::Refereeing;
use crate::{blog::images, http::Reply, rules::drafting::check_text};

pub async fn show(at: Refereeing) -> Reply {
    let book = own::current(&mut at.ctx.request.db().await?, &at.ctx.campaign).await?;
    let form = FormState::with([(field::BODY, book.text), (field::VERSION, book.version.to_string())]);
    Ok(at.ctx.page(|| editor(&form)))
}

pub async fn submit(at: Refereeing) -> Reply {
    let (ctx, mut form) = (&at.ctx, at.ctx.request.form());
    if form.action() == Action::Picture || ctx.request.file().is_some() {
        let alt = fields::line(&mut form, field::ALT, "What it shows", true, MAX_STANDFIRST_CHARS);
        if form.is_valid()
            && let Some(address) = form.check_field(field::FILE, images::upload(ctx, ctx.request.user()?.id).await)?
        {
            form.set(field::BODY, format!("{}\n\n![{}]({address})\n", form.get(field::BODY).trim_end(), escape(&alt)));
            form.set(field::ALT, "");
        }
        if form.action() == Action::Picture {
            return Ok(ctx.form_page(form.is_valid(), || editor(&form)));
        }
    }
    let mut book = own::edition_of(&ctx.campaign, form.get(field::BODY).to_owned());
    check_text(&mut book, &mut form, field::BODY);
    let (note, version) = (
        fields::line(&mut form, field::NOTE, "The note", false, MAX_STANDFIRST_CHARS),
        form.get(field::VERSION).to_owned(),
    );
    let done = at.transact(&mut form, Done::Amended, async move |tx| {
        if tx.db.count_rulebook_versions(tx.campaign.id).await?.to_string() != version {
            return Err(refused("The rulebook has been saved elsewhere since this page was loaded. See its history, and send this again to replace that."));
        }
        own::amend(tx, book.text, note).await
    });
    match done.await? {
        Some(done) => at.back(to::RULES.done(done)),
        None => {
            form.set(
                field::VERSION,
                ctx.request.db().await?.count_rulebook_versions(ctx.campaign.id).await?.to_string(),
            );
            Ok(ctx.form_page(false, || editor(&form)))
        }
    }
}
