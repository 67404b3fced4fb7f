//! Offers and loans (G2-6, G2-R7). Each check looks only at its own side of a trade.

use galaxy_engine::kit::{
    prose::{capitalized, list, with_article},
    refusal::{Refusal, refuse},
    seat::Seat,
};

use super::{Action, Checked, Verdict, on_offer, rival};
use crate::{
    data::{Unique, limits::MAX_OPEN_OFFERS},
    model::Goods,
    order::{Reply, WhichOffer},
    view::{OfferView, View},
};

fn tradeable(view: &View, goods: &Goods) -> Result<(), Refusal> {
    if goods.stock.science > 0 {
        refuse!(
            "G2-6.1",
            "Science cannot be traded. Food, minerals, energy, technologies, uncolonized planets and unique resources \
             can."
        );
    }
    if view.regime().trades_only_resources && !goods.is_only_resources() {
        let government = view.me.government;
        refuse!(government.rule(), "{} trades only food, minerals and energy.", capitalized(with_article(government)));
    }
    goods.technologies.iter().try_for_each(|each| on_offer(view, *each, "G2-6.1"))
}

/// Whether the viewer could hand over these goods now; their planets aside.
fn has(view: &View, goods: &Goods) -> Result<(), Refusal> {
    tradeable(view, goods)?;
    let me = &view.me;
    if let Some((resource, _)) = goods.stock.minus(me.stock).amounts().next() {
        refuse!(
            "G2-R7",
            "You would give {} {resource}, and you have {}.",
            goods.stock.of(resource),
            me.stock.of(resource)
        );
    }
    if let Some(technology) = goods.technologies.iter().find(|&&technology| !me.knows(technology)) {
        refuse!("G2-R7", "You do not have {technology}, so you cannot give it.");
    }
    let mut spare = view.own_deposits();
    for unique in &goods.loans {
        match spare.iter().position(|each| each == unique) {
            Some(found) => drop(spare.swap_remove(found)),
            None if view.loans.iter().any(|loan| !loan.is_lent_by_me && loan.unique == *unique) => {
                refuse!("G2-R7", "Your {unique} is borrowed, and a loan cannot be lent on.")
            }
            None => refuse!(
                "G2-6.2",
                "You have no {unique} to lend. It must be on a colonized planet of yours, and not lent already."
            ),
        }
    }
    Ok(())
}

/// Whether the viewer could now hand over their side of an open offer.
pub fn can_give(view: &View, goods: &Goods, to: Seat) -> Result<(), Refusal> {
    has(view, goods)?;
    let mut names = Vec::new();
    for survey in &goods.planets {
        let showing = view.shown_by_me.iter().find(|showing| showing.to == to && showing.survey == *survey);
        match showing.and_then(|showing| showing.now_called.as_ref()).filter(|name| !names.contains(name)) {
            Some(name) => names.push(name),
            None => {
                refuse!("G2-R7", "{} is no longer among your uncolonized planets, so you cannot give it.", survey.name)
            }
        }
    }
    Ok(())
}

pub fn can_receive(view: &View, goods: &Goods) -> Result<(), Refusal> {
    tradeable(view, goods)?;
    for &technology in &goods.technologies {
        if let Some(missing) =
            view.rows().previous(technology).filter(|&each| !view.me.knows(each) && !goods.technologies.contains(&each))
        {
            refuse!("G2-R7", "To receive {technology} you need {missing} first, or in the same trade.");
        }
    }
    Ok(())
}

pub(super) fn offer(view: &View, to: Seat, gives: &Goods, asks: &Goods) -> Verdict {
    rival(view, to, "G2-R7", "trade with")?;
    tradeable(view, asks)?;
    has(view, gives)?;
    if let Some(survey) = gives.planets.iter().find(|survey| !view.me.uncolonized.contains(survey)) {
        refuse!("G2-6.1", "{} is not one of your uncolonized planets.", survey.name);
    }
    if *gives == Goods::default() && *asks == Goods::default() {
        refuse!("G2-R7", "An offer must give something or ask for something.");
    }
    if view.offers.iter().filter(|offer| offer.is_mine).count() >= MAX_OPEN_OFFERS {
        refuse!("G2-R7", "You can have at most {MAX_OPEN_OFFERS} offers open. Cancel one first.");
    }
    let price = if *asks == Goods::default() { "as a gift".to_owned() } else { format!("for {asks}") };
    let warning = can_receive(view, asks).err().map(|refusal| format!(" {refusal} Otherwise it lapses when accepted."));
    let summary = format!("You offer {} {gives} {price}.{}", view.name_of(to), warning.unwrap_or_default());
    Ok(Checked::new(summary).then(Action::Offer { to, gives: gives.clone(), asks: asks.clone() }))
}

fn open_offer(view: &View, which: WhichOffer, is_mine: bool) -> Result<&OfferView, Refusal> {
    let open = || view.offers.iter().filter(|offer| offer.is_mine == is_mine);
    let others = || match list(open().map(|offer| offer.number), "and").as_str() {
        "nothing" => "There is none.".to_owned(),
        numbers => format!("Open: {numbers}."),
    };
    match which {
        WhichOffer::NewestWith(seat) => open().rfind(|offer| offer.partner == seat).ok_or_else(|| {
            let way = if is_mine { "to" } else { "from" };
            Refusal::by(
                "G2-R7",
                format!("No offer {way} {} is open: it may have lapsed or been withdrawn.", view.name_of(seat)),
            )
        }),
        WhichOffer::Number(number) => match view.offers.iter().find(|offer| offer.number == number) {
            Some(offer) if offer.is_mine == is_mine => Ok(offer),
            Some(_) if is_mine => refuse!("G2-R7", "Offer {number} was made to you. You can accept or decline it."),
            Some(_) => refuse!("G2-R7", "Offer {number} is your own. You can cancel it."),
            None if (1..=view.me.last_offer_number).contains(&number) => {
                refuse!(
                    "G2-R7",
                    "Offer {number} has been settled, withdrawn or has lapsed. Name an open one. {}",
                    others()
                )
            }
            None => Err(Refusal::unknown(format!("You have no offer {number}. Name an open one. {}", others()))),
        },
    }
}

pub(super) fn reply(view: &View, reply: Reply, which: WhichOffer) -> Verdict {
    let offer = open_offer(view, which, reply == Reply::Cancel)?;
    let (number, partner) = (offer.number, view.name_of(offer.partner));
    let summary = match reply {
        Reply::Accept => {
            can_receive(view, &offer.i_get)?;
            can_give(view, &offer.i_give, offer.partner)?;
            format!("You accept offer {number} from {partner}: {} for {}.", offer.i_get, offer.i_give)
        }
        Reply::Decline => format!("You decline offer {number} from {partner}."),
        Reply::Cancel => format!("You cancel offer {number} to {partner}."),
    };
    Ok(Checked::new(summary).then(Action::Reply { reply, number }))
}

pub(super) fn call_off(view: &View, unique: Unique, partner: Seat, is_lent_by_me: bool) -> Verdict {
    let way = if is_lent_by_me { "to" } else { "from" };
    let name = view.name_of(partner);
    let loans = || {
        view.loans
            .iter()
            .filter(|loan| (loan.unique, loan.partner, loan.is_lent_by_me) == (unique, partner, is_lent_by_me))
    };
    match loans().map(|loan| loan.called_off).min() {
        None => refuse!("G2-6.2", "There is no loan of {unique} {way} {name}. A lender recalls; a borrower returns."),
        Some(true) => {
            refuse!("G2-R7", "The loan of {unique} {way} {name} is already called off, and ends with the day.")
        }
        Some(false) => {}
    }
    let summary = format!("The loan of {unique} {way} {name} ends with the day.");
    Ok(Checked::new(summary).then(Action::CallOffLoan { unique, partner, is_lent_by_me }))
}
