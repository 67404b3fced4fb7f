//! A ruling, published as a Rule Clarification and kept beside its rules as a precedent.

use anyhow::Result;
use galaxy_engine::kit::prose::list;
use galaxy_model::{
    blog::PostKind,
    forms::{FormState, field},
    ids::UserId,
    limits::{MAX_PASSAGE_CHARS, MAX_TITLE_CHARS},
};
use galaxy_store::{
    disputes::{Deed, Dispute},
    posts::Post,
    tokens,
};

use crate::{
    blog::publishing,
    fields,
    markup::{markdown, words},
    play::CampaignTx,
};

pub fn rules(dispute: &Dispute) -> Vec<String> {
    dispute.rulings().next_back().map(|(_, ruling)| ruling.rules.clone()).unwrap_or_default()
}

/// From the fields `title`, `body` and `named`.
pub async fn publish(
    tx: &mut CampaignTx,
    dispute: &Dispute,
    author: (UserId, String),
    form: &mut FormState,
) -> Result<Option<Deed>> {
    let title = fields::line(form, field::TITLE, "The title", true, MAX_TITLE_CHARS - 20);
    let text = fields::markdown(form, field::BODY, "The text", true, MAX_PASSAGE_CHARS);
    let mut parties = tx.db.entrants(tx.campaign.id).await?;
    parties.retain(|entrant| dispute.parties.contains(&entrant.id));
    let is_named = !form.get(field::NAMED).is_empty();
    let written = words::of(&format!("{title} {text}"));
    let is_written = |name: &&str| {
        Some(words::of(name.strip_prefix("The ").unwrap_or(name)))
            .is_some_and(|name| !name.is_empty() && written.windows(name.len()).any(|each| each == name))
    };
    if let Some(name) =
        parties.iter().flat_map(|party| [party.name(), &party.player]).find(is_written).filter(|_| !is_named)
    {
        form.refuse(
            field::BODY,
            format!("This names {name}. Take the name out, or tick the box that names the parties."),
        );
    }
    if !form.is_valid() {
        return Ok(None);
    }
    let names = if is_named {
        format!(" The parties: {}.", markdown::escape(&list(parties.iter().map(|party| party.name()), "and")))
    } else {
        String::new()
    };
    let cited: String = rules(dispute).iter().map(|rule| format!(" See [[{rule}]].")).collect();
    let body =
        format!("{text}\n\nFrom [dispute {0}](/c/{1}/disputes/{0}).{names}{cited}", dispute.number, tx.campaign.slug);
    tx.log(&author.1, &format!("published the ruling in dispute {} as a Rule Clarification.", dispute.number)).await?;
    let post = Post {
        title: format!("Rule Clarification: {title}"),
        body,
        author: Some(author),
        ..Post::new(tokens::random(), PostKind::Answers, tx.now)
    };
    let post = publishing::send_out_unattended(&mut tx.db, &tx.campaign, post, tx.now).await?;
    Ok(Some(Deed::Published { path: post.path().into(), title, text }))
}
