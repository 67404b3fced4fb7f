//! The forms on a dispute's page, and who may send each.

use galaxy_model::{
    confirmations::Done,
    disputes::State,
    forms::{Action, FormState, field},
    limits::{MAX_DEEDS_PER_PERSON, MAX_PASSAGE_CHARS},
    routes::to,
};
use galaxy_site::{
    campaigns::polls::cast_vote,
    disputes::{bench::Bench, clarification, ruling, tell_parties},
    error::{CheckOnForm, refused},
    fields,
    play::{CampaignTx, settle_and_commit},
};
use galaxy_store::{
    disputes::{Deed, Dispute},
    people::Entrant,
    polls::{Motion, Poll},
    tokens,
};

use super::{evidence, find, part::Part, showing};
use crate::{
    context::{CampaignContext, OVERTAKEN},
    http::{Reply, WebError},
};

fn check_right(action: Action, part: Part, dispute: &Dispute) -> Result<(), WebError> {
    let (is_allowed, why) = match action {
        Action::Preview | Action::Rule | Action::Publish if part.party.is_some() => {
            (part.is_on_the_bench(), "You are a party to this dispute, so you cannot rule on it.")
        }
        Action::Preview | Action::Rule | Action::Publish => {
            (part.is_on_the_bench(), "Only those who hear this dispute can do that.")
        }
        Action::Unseal => (part.is_moderator, "Only a moderator who is not a party can unseal anything."),
        Action::For | Action::Against => (part.voter.is_some(), "You have no vote in this dispute."),
        Action::Withdraw => {
            (part.party.is_some() && part.party == dispute.mover(), "Only the party that brought it can withdraw it.")
        }
        Action::Add => (
            part.is_on_the_bench() || (part.party.is_some() && part.party == dispute.mover()),
            "Only the party that brought it, and those who hear it, can add a party.",
        ),
        Action::State => (
            part.party.is_some() || part.is_on_the_bench(),
            "Only the parties, and those who hear them, can write here.",
        ),
        _ => (part.party.is_some(), "Only a party to the dispute can do that."),
    };
    is_allowed.then_some(()).ok_or(WebError::Forbidden(why))
}

/// A ruling is given only as it was previewed. Returns a preview instead, with its seal set on the form.
async fn rule(
    ctx: &CampaignContext,
    tx: &mut CampaignTx,
    dispute: &mut Dispute,
    part: Part,
    form: &mut FormState,
) -> Result<Option<Vec<String>>, WebError> {
    let user = ctx.request.user()?;
    let ruling = ruling::read(&ctx.campaign, dispute, &*ctx.book(&mut tx.db).await?, form);
    if part.voter.is_some() && tx.db.poll(ctx.campaign.id, dispute.number).await?.is_some() {
        form.refuse(field::WHOLE_FORM, "A ruling is already being voted on. Vote it down to propose another.");
    }
    if !form.is_valid() {
        return Ok(None);
    }
    let Some(plan) = form.check(ruling::plan(tx, dispute, &ruling).await)? else {
        return Ok(None);
    };
    let seal = tokens::digest("ruling", &format!("{} {ruling:?}", dispute.rulings().count()));
    if form.action() != Action::Rule || form.get(field::PREVIEWED) != seal {
        form.set(field::PREVIEWED, seal);
        return Ok(Some(plan.sentences()));
    }
    match part.voter {
        Some(voter) => {
            let poll = Poll::new(Motion::Ruling(dispute.number, ruling), tx.now);
            tx.db.save_poll(ctx.campaign.id, &poll).await?;
            tx.announce(format!("A ruling in dispute {} is put to the players’ vote.", dispute.number)).await?;
            cast_vote(tx, dispute.number, &poll.key, voter, true).await?;
        }
        None => drop(form.check(ruling::hand_down(tx, dispute, ruling, (Some(user.id), &user.name)).await)?),
    }
    Ok(None)
}

async fn add_party(tx: &mut CampaignTx, dispute: &mut Dispute, form: &FormState) -> anyhow::Result<Option<Deed>> {
    let is_chosen = |entrant: &Entrant| {
        entrant.is_accepted
            && entrant.id.to_string() == form.get(field::ADDED)
            && !dispute.parties.contains(&entrant.id)
    };
    let Some(added) = tx.find_entrant(is_chosen).await? else {
        return Err(refused("Choose a player who is not a party yet."));
    };
    dispute.parties.push(added.id);
    dispute.users.extend(added.user_id);
    // Its voters have changed.
    tx.db.delete_poll(tx.campaign.id, dispute.number).await?;
    tell_parties(tx, dispute, &format!("{} is now a party.", added.name()), false).await?;
    Ok(Some(Deed::Added(added.name().to_owned())))
}

/// Everything that adds one entry.
async fn add(
    ctx: &CampaignContext,
    tx: &mut CampaignTx,
    dispute: &mut Dispute,
    part: Part,
    form: &mut FormState,
) -> Result<(), WebError> {
    let (user, state) = (ctx.request.user()?, dispute.state());
    let sent =
        [field::DO, field::STATEMENT, field::EXHIBIT, field::OWNER, field::ADDED].map(|name| form.get(name)).join("\0");
    let key = tokens::key_of("deed", &format!("{} {} {sent}", user.id, tokens::given_or_new(form.get(field::KEY))));
    if dispute.entries.iter().any(|entry| entry.key == key) {
        return Ok(());
    }
    let is_full = dispute.entries.iter().filter(|entry| entry.user == Some(user.id)).count() >= MAX_DEEDS_PER_PERSON;
    let deed = match ctx.request.action() {
        Action::State | Action::Show | Action::Unseal if is_full => {
            Err(refused(format!("One person can add at most {MAX_DEEDS_PER_PERSON} things to a dispute.")))
        }
        Action::State if state.is_being_heard() => {
            Ok(Some(Deed::Stated(fields::markdown(form, field::STATEMENT, "Your statement", true, MAX_PASSAGE_CHARS))))
        }
        Action::Show if state.is_being_heard() => {
            let notice = evidence::notice(ctx, &mut tx.db, form.get(field::EXHIBIT)).await?;
            notice.map(|notice| Some(Deed::Showed(notice))).ok_or_else(|| refused("Choose an event from your own log."))
        }
        Action::Unseal if state.is_being_heard() => Ok(evidence::unseal(tx, dispute, user, form).await?),
        Action::Add if matches!(state, State::Open | State::Statements) => add_party(tx, dispute, form).await,
        Action::Appeal if part.party.is_some_and(|party| dispute.has_appealed(party)) && state == State::Ruled => {
            Err(refused("You have used your appeal."))
        }
        Action::Appeal if dispute.final_at().is_some_and(|at| tx.now < at) => {
            Ok(Some(Deed::Appealed(fields::markdown(form, field::STATEMENT, "Your grounds", true, MAX_PASSAGE_CHARS))))
        }
        Action::Withdraw if state.is_being_heard() => Ok(Some(Deed::Withdrew)),
        Action::Publish if state.is_ruled() && dispute.clarification().is_none() => {
            Ok(clarification::publish(tx, dispute, (user.id, user.name.clone()), form).await?)
        }
        _ => Err(refused(OVERTAKEN)),
    };
    let Some(Some(deed)) = form.check(deed)? else { return Ok(()) };
    match deed {
        Deed::Appealed(_) => tell_parties(tx, dispute, "the ruling is appealed.", false).await?,
        Deed::Withdrew => {
            tx.db.delete_poll(ctx.campaign.id, dispute.number).await?;
            tell_parties(
                tx,
                dispute,
                if state == State::Appealed {
                    "the appeal is withdrawn. A party that has not appealed still can."
                } else {
                    "it is withdrawn."
                },
                false,
            )
            .await?;
        }
        _ => {}
    }
    let name = ctx.entrant().filter(|_| part.party.is_some()).map_or(user.name.as_str(), |entrant| entrant.name());
    let entry = dispute.add(tx.now, (Some(user.id), name), deed);
    (entry.key, entry.party) = (key, part.party);
    if dispute.state() == State::Ruled && dispute.parties.iter().all(|party| dispute.has_appealed(*party)) {
        ruling::make_final(tx, dispute).await?;
    }
    Ok(tx.db.save_dispute(ctx.campaign.id, dispute).await?)
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    ctx.request.user()?;
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let mut dispute = find(&ctx, &mut tx.db).await?;
    let part = Part::of(&ctx, &dispute, &Bench::of(&mut tx.db, ctx.campaign.id, &dispute).await?);
    let action = ctx.request.action();
    check_right(action, part, &dispute)?;
    let (mut preview, mut done) = (None, Done::Saved);
    match (action, part.voter) {
        (Action::Preview | Action::Rule, _) if dispute.state().is_being_heard() => {
            preview = rule(&ctx, &mut tx, &mut dispute, part, &mut form).await?
        }
        (Action::For | Action::Against, Some(voter)) => {
            done = cast_vote(&mut tx, dispute.number, form.get(field::POLL), voter, action == Action::For).await?
        }
        _ => add(&ctx, &mut tx, &mut dispute, part, &mut form).await?,
    }
    if preview.is_some() || !form.is_valid() {
        drop(tx);
        return showing::page(&ctx, form, preview).await;
    }
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::DISPUTE.with(dispute.number).done(done)))
}
