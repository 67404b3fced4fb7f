//! A ruling: read from its form, previewed, handed down, and in time final.

use anyhow::Result;
use galaxy_engine::{
    game::Directive,
    kit::{fields::clean, prose::count},
};
use galaxy_model::{
    disputes::State,
    forms::{FormState, field},
    ids::UserId,
    limits::{MAX_PASSAGE_CHARS, MAX_PAUSE_DAYS},
    notices::{Item, Kind},
    routes::to,
    rulebooks::Rulebook,
};
use galaxy_store::{
    calendar::Holiday,
    campaigns::Campaign,
    disputes::{Deed, Dispute, Ruling},
    people::Entrant,
};
use jiff::ToSpan;

use super::tell_parties;
use crate::{
    error::{refusal_in, refused},
    fields,
    play::CampaignTx,
    rulebooks::cited_rules,
};

pub fn read(campaign: &Campaign, dispute: &Dispute, book: &Rulebook, form: &mut FormState) -> Ruling {
    let term_fields: Vec<_> = campaign.game.forms.remedies.iter().flat_map(|(_, fields)| fields.clone()).collect();
    let cleaned = clean(&term_fields, &form.values);
    let mut terms = form.accept(cleaned).unwrap_or_default();
    terms.retain(|_, value| !["", "0"].contains(&value.as_str()));
    let pause_days = Some(form.get(field::PAUSE_DAYS).trim())
        .filter(|days| !days.is_empty())
        .map_or(Some(0), |days| days.parse().ok().filter(|days| *days <= MAX_PAUSE_DAYS));
    if pause_days.is_none() {
        form.refuse(field::PAUSE_DAYS, format!("A pause is a whole number of days, from 0 to {MAX_PAUSE_DAYS}."));
    }
    let ruling = Ruling {
        text: fields::markdown(form, field::RULING, "The ruling", true, MAX_PASSAGE_CHARS),
        rules: cited_rules(book, form),
        reverses: dispute.state() == State::Appealed && form.get(field::VERDICT) == "reverse",
        party: dispute.parties.iter().copied().find(|party| party.to_string() == form.get(field::PARTY)),
        terms,
        warns: !form.get(field::WARNS).is_empty(),
        expels: !form.get(field::EXPELS).is_empty(),
        pause_days: pause_days.unwrap_or(0),
    };
    if ruling.rules.is_empty() && book.rules().next().is_some() {
        form.refuse(field::RULE, "A ruling cites at least one rule.");
    }
    if ruling.party.is_none() && (ruling.warns || ruling.expels || !ruling.terms.is_empty()) {
        form.refuse(field::PARTY, "Choose the party that the remedies fall on.");
    }
    ruling
}

/// The engine's number for a dispute's first ruling; the appeal's is the next.
fn first_ruling(dispute: &Dispute) -> u32 {
    dispute.number * 2
}

/// How the reason for a ruling's pause begins.
pub const PAUSE_REASON: &str = "A ruling in dispute";

fn pause_reason(dispute: &Dispute) -> String {
    format!("{PAUSE_REASON} {}", dispute.number)
}

async fn party(tx: &mut CampaignTx, ruling: &Ruling) -> Result<Option<Entrant>> {
    Ok(tx.db.entrants(tx.campaign.id).await?.into_iter().find(|entrant| Some(entrant.id) == ruling.party))
}

/// What a ruling would do, in the words that everyone will read.
pub struct Plan {
    remedy: Option<(Directive, String)>,
    /// Those that the site announces, not the engine.
    others: Vec<String>,
}

impl Plan {
    pub fn sentences(self) -> Vec<String> {
        self.others.into_iter().chain(self.remedy.map(|(_, sentence)| sentence)).collect()
    }
}

/// Changes nothing, and tells nothing that is not public.
pub async fn plan(tx: &mut CampaignTx, dispute: &Dispute, ruling: &Ruling) -> Result<Plan> {
    let is_appeal = dispute.state() == State::Appealed;
    let party = party(tx, ruling).await?.unwrap_or_default();
    if !tx.is_running() && (ruling.pause_days > 0 || !ruling.terms.is_empty()) {
        return Err(refused("The game is not running, so a ruling can only warn or expel."));
    }
    let mut remedy = None;
    if let Some(seat) = party.seat.filter(|_| !ruling.terms.is_empty()) {
        let directive = Directive::Remedy {
            ruling: first_ruling(dispute) + u32::from(is_appeal),
            seat,
            terms: ruling.terms.clone(),
        };
        remedy = Some((directive.clone(), tx.rehearse(&directive)?));
    }
    let others = [
        is_appeal.then(|| {
            format!(
                "The appeal in dispute {} {} the ruling.",
                dispute.number,
                if ruling.reverses { "reverses" } else { "upholds" }
            )
        }),
        ruling.warns.then(|| format!("A ruling warns {}.", party.name())),
        ruling.expels.then(|| {
            format!(
                "A ruling expels {}{}.",
                party.name(),
                if is_appeal { "" } else { ", unless an appeal reverses it" }
            )
        }),
        (ruling.pause_days > 0)
            .then(|| format!("A ruling pauses the game for {}, from tomorrow.", count(ruling.pause_days, "day"))),
    ];
    Ok(Plan { remedy, others: others.into_iter().flatten().collect() })
}

/// A refused ruling changes nothing. `by` is a user's id, if one person gave it, and a name.
pub async fn hand_down(
    tx: &mut CampaignTx,
    dispute: &mut Dispute,
    ruling: Ruling,
    by: (Option<UserId>, &str),
) -> Result<()> {
    let id = tx.campaign.id;
    let plan = plan(tx, dispute, &ruling).await?;
    for sentence in &plan.others {
        tx.announce(sentence).await?;
    }
    if ruling.reverses && tx.is_running() {
        tx.direct(&Directive::Reverse { ruling: first_ruling(dispute) }).await?;
        for (holiday, _) in
            tx.db.holidays(id).await?.iter().filter(|(_, holiday)| holiday.reason == pause_reason(dispute))
        {
            tx.db.delete_holiday(id, *holiday).await?;
        }
    }
    if let Some((directive, _)) = &plan.remedy {
        tx.direct(directive).await?;
    }
    if ruling.pause_days > 0 {
        let today = tx.campaign.today(tx.now)?;
        let holiday = Holiday {
            first_day: today.tomorrow()?,
            last_day: today.saturating_add(i64::from(ruling.pause_days).days()),
            reason: pause_reason(dispute),
        };
        tx.db.add_holiday(id, &holiday).await?;
    }
    let is_appeal = dispute.state() == State::Appealed;
    tx.log(by.1, &format!("ruled on {}dispute {}.", if is_appeal { "the appeal in " } else { "" }, dispute.number))
        .await?;
    if let Some(first_judge) = dispute.rulings().next().and_then(|(entry, _)| entry.user).filter(|_| is_appeal) {
        let (text, path) = ("The appeal against your ruling is decided.", to::DISPUTE.with(dispute.number));
        tx.notify(first_judge, Item::new(Kind::Ruling, tx.now, text, path)).await?;
    }
    tell_parties(
        tx,
        dispute,
        if is_appeal { "the appeal is decided." } else { "there is a ruling, which a party can appeal." },
        true,
    )
    .await?;
    dispute.add(tx.now, by, Deed::Ruled(ruling, plan.sentences()));
    tx.db.delete_poll(id, dispute.number).await?;
    if is_appeal { make_final(tx, dispute).await } else { tx.db.save_dispute(id, dispute).await }
}

/// An expulsion cannot be undone, so it waits for this.
pub async fn make_final(tx: &mut CampaignTx, dispute: &mut Dispute) -> Result<()> {
    for ruling in dispute.standing_rulings().filter(|ruling| ruling.expels).cloned().collect::<Vec<_>>() {
        match party(tx, &ruling).await? {
            // Refused only if the empire is out already, or the game is over.
            Some(Entrant { seat: Some(seat), .. }) => {
                drop(refusal_in(tx.direct(&Directive::ExpelByRuling(seat)).await)?)
            }
            Some(entrant) if tx.campaign.game.is_refereed() => {
                tx.db.delete_entrant(tx.campaign.id, entrant.user_id).await?
            }
            Some(entrant) => tx.db.retire(entrant.id).await?,
            None => {}
        }
    }
    dispute.add(dispute.final_at().unwrap_or(tx.now), (None, ""), Deed::BecameFinal);
    tx.db.save_dispute(tx.campaign.id, dispute).await
}
