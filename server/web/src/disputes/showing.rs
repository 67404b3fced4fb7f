//! Disputes as each visitor may read them. The public sees that there is one, its state, its rules and any
//! clarification.

use galaxy_app::disputes::{
    self as pages, Docket,
    hearing::{self, Hearing, Item, Powers},
};
use galaxy_engine::kit::{prose::list, refusal::Refusal};
use galaxy_model::{
    disputes::State,
    forms::{FormState, field},
    ids::EntrantId,
    routes::{Link, to},
    text::SafeHtml,
};
use galaxy_site::{
    disputes::{bench::Bench, ruling},
    markup::markdown,
};
use galaxy_store::{
    disputes::{Deed, Dispute, Entry, Ruling},
    polls::Motion,
    tokens,
};

use super::{evidence, find, part::Part};
use crate::{context::CampaignContext, http::Reply};

const DISPUTES_PER_PAGE: i64 = 30;

fn docket(ctx: &CampaignContext, dispute: &Dispute, part: Part) -> Docket {
    let name = |party: &EntrantId| {
        ctx.entrants
            .iter()
            .find(|entrant| entrant.id == *party)
            .map(|entrant| (entrant.id.to_string(), entrant.name().to_owned()))
    };
    Docket {
        number: dispute.number,
        state: dispute.state(),
        opened_at: dispute.opened_at,
        rules: dispute.rulings().next_back().map_or(&dispute.rules, |(_, ruling)| &ruling.rules).clone(),
        clarification: dispute.clarification().map(|(path, title, _)| (ctx.href(Link::stored(path)), title.to_owned())),
        title: part.may_read().then(|| dispute.title.clone()),
        parties: dispute.parties.iter().filter(|_| part.may_read()).filter_map(name).collect(),
    }
}

pub async fn list_all(ctx: CampaignContext) -> Reply {
    let mut db = ctx.request.db().await?;
    let (disputes, paging) = ctx.request.pages(DISPUTES_PER_PAGE).of(db.disputes(ctx.campaign.id).await?);
    let mut dockets = Vec::new();
    for dispute in &disputes {
        dockets.push(docket(
            &ctx,
            dispute,
            Part::of(&ctx, dispute, &Bench::of(&mut db, ctx.campaign.id, dispute).await?),
        ));
    }
    Ok(ctx.page(|| pages::disputes(dockets, paging)))
}

fn prose(ctx: &CampaignContext, text: &str) -> Option<SafeHtml> {
    Some(markdown::render(text, &ctx.href(to::RULES)))
}

fn ruled(ctx: &CampaignContext, ruling: &Ruling, sentences: Vec<String>) -> Item {
    Item {
        text: prose(ctx, &ruling.text),
        rules: ruling.rules.clone(),
        lines: sentences,
        is_ruling: true,
        ..Item::default()
    }
}

fn item(ctx: &CampaignContext, dispute: &Dispute, entry: &Entry, part: Part) -> Item {
    let (did, item) = match &entry.deed {
        Deed::Stated(text) => ("wrote".to_owned(), Item { text: prose(ctx, text), ..Item::default() }),
        Deed::Appealed(text) => ("appealed".to_owned(), Item { text: prose(ctx, text), ..Item::default() }),
        Deed::Showed(notice) => (
            "showed this, from the referee’s own record".to_owned(),
            Item { notices: vec![notice.clone()], ..Item::default() },
        ),
        Deed::Ruled(ruling, sentences) => ("ruled".to_owned(), ruled(ctx, ruling, sentences.clone())),
        Deed::Added(name) => (format!("added {name} as a party"), Item::default()),
        Deed::Withdrew => ("withdrew".to_owned(), Item::default()),
        Deed::BecameFinal => ("The ruling is final".to_owned(), Item::default()),
        Deed::Published { .. } => ("published a Rule Clarification".to_owned(), Item::default()),
        Deed::Unsealed { owner, orders, notices } => {
            let name = ctx.entrants.iter().find(|entrant| entrant.id == *owner).map_or("", |entrant| entrant.name());
            let did = format!("unsealed the {} of {name}", evidence::describe_scope(dispute).unwrap_or_default());
            let lines = if orders.is_empty() { vec!["There were no such orders.".to_owned()] } else { orders.clone() };
            let may_read =
                part.party == Some(*owner) || ctx.request.user().is_ok_and(|user| Some(user.id) == entry.user);
            (did, if may_read { Item { lines, notices: notices.clone(), ..Item::default() } } else { Item::default() })
        }
    };
    Item { at: Some(entry.at), heading: format!("{} {did}", entry.by).trim_start().to_owned(), ..item }
}

fn who_rules(bench: &Bench) -> String {
    match (&bench.moderators[..], bench.needs_all) {
        ([], true) => "Every player is a party, so a ruling needs the agreement of all. The host can also make an \
                       outsider a moderator."
            .to_owned(),
        ([], false) => "No moderator is free to rule, so the players who are not parties vote. Any of them can \
                        propose a ruling."
            .to_owned(),
        (moderators, _) => format!("Heard by {}.", list(moderators.iter().map(|(_, name)| name), "or")),
    }
}

/// `preview` is what the ruling on the form would do.
pub(super) async fn page(ctx: &CampaignContext, mut form: FormState, preview: Option<Vec<String>>) -> Reply {
    let mut db = ctx.request.db().await?;
    let dispute = find(ctx, &mut db).await?;
    let bench = Bench::of(&mut db, ctx.campaign.id, &dispute).await?;
    let (part, state) = (Part::of(ctx, &dispute, &bench), dispute.state());
    if !part.may_read() {
        return Ok(ctx.page(|| pages::closed_doors(docket(ctx, &dispute, part))));
    }
    let (is_heard, is_party) = (state.is_being_heard(), part.party.is_some());
    let poll = db.poll(ctx.campaign.id, dispute.number).await?;
    let powers = Powers {
        can_write: is_heard && (is_party || part.is_on_the_bench()),
        exhibits: if is_heard && is_party { evidence::on_offer(ctx, &mut db).await? } else { Vec::new() },
        can_withdraw: is_heard && is_party && part.party == dispute.mover(),
        can_appeal: state == State::Ruled && part.party.is_some_and(|party| !dispute.has_appealed(party)),
        addable: ctx
            .empires()
            .filter(|_| matches!(state, State::Open | State::Statements))
            .filter(|_| part.is_on_the_bench() || part.party == dispute.mover())
            .filter(|entrant| !dispute.parties.contains(&entrant.id))
            .map(|entrant| (entrant.id.to_string(), entrant.name().to_owned()))
            .collect(),
        can_unseal: is_heard && part.is_moderator,
        can_rule: is_heard && (part.is_moderator || (part.voter.is_some() && poll.is_none())),
        is_by_vote: bench.moderators.is_empty(),
        can_publish: state.is_ruled() && part.is_on_the_bench() && dispute.clarification().is_none(),
        remedies: ctx.campaign.game.forms.remedies.clone(),
    };
    let book = ctx.book(&mut db).await?;
    drop(db);
    let mut vote = None;
    if let Some((poll, Motion::Ruling(_, proposed))) = poll.as_ref().map(|poll| (poll, &poll.motion)) {
        let mut rehearsal = galaxy_site::play::peek(&ctx.request.site, ctx.campaign.id).await?;
        let sentences = match ruling::plan(&mut rehearsal, &dispute, proposed).await {
            Ok(plan) => plan.sentences(),
            Err(error) => vec![error.downcast::<Refusal>()?.message],
        };
        vote = Some((
            crate::context::ballot(poll, ctx, &bench.voters, bench.needs_all),
            Item { heading: "A proposed ruling".to_owned(), ..ruled(ctx, proposed, sentences) },
        ));
    }
    let latest = dispute.rulings().next_back().map(|(_, ruling)| ruling);
    let rules = latest.map_or(&dispute.rules, |ruling| &ruling.rules);
    let more_rules = rules.get(1..).unwrap_or_default().join(", ");
    for (key, value) in [
        ("rule", rules.first()),
        ("more_rules", Some(&more_rules)),
        ("title", Some(&dispute.title)),
        ("body", latest.map(|ruling| &ruling.text)),
    ] {
        form.values.entry(key.to_owned()).or_insert_with(|| value.cloned().unwrap_or_default());
    }
    form.set(field::KEY, tokens::random());
    let page = Hearing {
        docket: docket(ctx, &dispute, part),
        post: dispute.post.clone(),
        scope: evidence::describe_scope(&dispute),
        bench: is_heard.then(|| who_rules(&bench)),
        final_at: dispute.final_at(),
        items: dispute.entries.iter().map(|entry| item(ctx, &dispute, entry, part)).collect(),
        vote,
        preview,
        powers,
    };
    Ok(ctx.form_page(form.is_valid(), || hearing::hearing(page, &book, &form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::default(), None).await
}
