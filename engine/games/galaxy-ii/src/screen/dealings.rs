//! Cards for offers, loans and the vote to end the game.

use galaxy_engine::kit::{
    lookup::Vocabulary,
    prose::{capitalized, count, list},
    seat::Seat,
};

use super::{Card, Choice, Icon, OrderForm, Part};
use crate::{
    data::{Resource, Technology, Unique},
    model::{Goods, Survey},
    order::{Order, Reply, WhichOffer},
    view::{LoanView, OfferView, View},
};

pub fn offer_card(view: &View, offer: &OfferView) -> Card {
    let way = if offer.is_mine { "to" } else { "from" };
    let title = format!("Offer {} {way} {}", offer.number, view.name_of(offer.partner));
    let mut card = Card::new(
        Icon::Letter,
        title,
        format!("You get {}, and give {}. It lapses in {}.", offer.i_get, offer.i_give, count(offer.days_left, "day")),
    );
    let reply =
        |label, reply| Choice::new(view, label, &Order::Reply { reply, offer: WhichOffer::Number(offer.number) });
    if offer.is_mine {
        card.offer(None, [reply("Cancel", Reply::Cancel)], None);
        return card;
    }
    card.offer(None, [reply("Accept", Reply::Accept), reply("Decline", Reply::Decline)], None);
    let mut counter = offer_slip(view, offer.partner, &offer.i_give, &offer.i_get);
    counter.parts.push(Part::words(format!("\ndecline {}", offer.number)));
    card.offer(Some("Counter-offer…"), [], Some(OrderForm { button: "Decline, and offer this".to_owned(), ..counter }));
    card
}

pub fn loan_card(view: &View, loan: &LoanView) -> Card {
    let (way, label) = if loan.is_lent_by_me { ("lent to", "Recall") } else { ("borrowed from", "Return") };
    let facts =
        if loan.called_off { "It ends with the day." } else { "Either side can end it, from the end of the day." };
    let mut card =
        Card::new(Icon::Letter, format!("{} {way} {}", capitalized(loan.unique), view.name_of(loan.partner)), facts);
    let order = Order::CallOffLoan { unique: loan.unique, partner: loan.partner, is_lent_by_me: loan.is_lent_by_me };
    card.offer(None, (!loan.called_off).then(|| Choice::new(view, label, &order)), None);
    card
}

pub fn new_offer_card(view: &View, partner: Seat) -> Card {
    let mut card = Card::new(
        Icon::Letter,
        format!("Trade with {}", view.name_of(partner)),
        "Both sides change hands at once, or neither does. Ask for nothing to make a gift.",
    );
    card.offer(None, [], Some(offer_slip(view, partner, &Goods::default(), &Goods::default())));
    card
}

/// One side of a trade. `start` is what is filled in at first.
fn side(
    view: &View,
    way: &str,
    start: &Goods,
    technologies: Vec<Technology>,
    planets: Vec<&Survey>,
    uniques: Vec<Unique>,
) -> Vec<Part> {
    let tradeable = Resource::ALL.iter().filter(|&&resource| resource != Resource::Science);
    let mut parts: Vec<Part> = tradeable
        .flat_map(|&each| {
            [Part::number(format!("{} to {way}", capitalized(each)), start.stock.of(each)), Part::words(each.label())]
        })
        .collect();
    // Each item after the first opens with its comma, so that any of them can be left out.
    for part in parts.iter_mut().rev().skip(2) {
        if let Part::Words(words) = part {
            words.push(',');
        }
    }
    if view.regime().trades_only_resources {
        return parts;
    }
    let tick = |label, words, is_ticked| Part::Tick { label, words: format!(", {words}"), is_ticked };
    parts.extend(technologies.into_iter().map(|each| {
        tick(each.to_string(), format!("technology {}", each.typed()), start.technologies.contains(&each))
    }));
    parts.extend(
        uniques.into_iter().map(|each| tick(format!("Loan of {each}"), each.to_string(), start.loans.contains(&each))),
    );
    parts.extend(planets.into_iter().map(|each| {
        tick(
            format!("{} ({})", each.name, each.description()),
            format!("planet {}", each.name.typed()),
            start.planets.contains(each),
        )
    }));
    parts
}

fn offer_slip(view: &View, partner: Seat, gives: &Goods, asks: &Goods) -> OrderForm {
    let me = &view.me;
    let mine = view.rows().all().filter(|&each: &Technology| each.level() > 1 && me.knows(each)).collect();
    let mut deposits = view.own_deposits();
    deposits.sort();
    deposits.dedup();
    let is_next =
        |each: &Technology| !me.knows(*each) && view.rows().previous(*each).is_none_or(|previous| me.knows(previous));
    let wanted = view.rows().all().filter(|each| is_next(each) || asks.technologies.contains(each)).collect();
    let shown = view
        .shown_to_me
        .iter()
        .filter(|(owner, survey)| *owner == partner && !me.uncolonized.contains(survey))
        .map(|(_, survey)| survey);

    let mut parts = vec![Part::words(format!("offer {}", view.typed_empire(partner))), Part::Heading("You give")];
    parts.extend(side(view, "give", gives, mine, me.uncolonized.iter().collect(), deposits));
    parts.extend([Part::words("for"), Part::Heading("You ask for")]);
    parts.extend(side(view, "get", asks, wanted, shown.collect(), view.rows().all().collect()));
    OrderForm { commits: true, ..OrderForm::new("Make the offer", parts) }
}

/// G2-R22
pub fn vote_card(view: &View) -> Card {
    let wish = |winners: &[Seat]| match winners {
        [] => "a draw".to_owned(),
        winners => format!("a win for {}", list(winners.iter().map(|&seat| view.name_of(seat)), "and")),
    };
    let playing = || view.roster.iter().filter(|entry| !entry.out);
    let votes: String = playing()
        .filter_map(|entry| Some(format!(" {} votes for {}.", entry.name, wish(entry.vote.as_ref()?))))
        .collect();
    let mut card = Card::new(
        Icon::Letter,
        "End the game by vote",
        format!("It ends as soon as every empire votes the same way.{votes}"),
    );
    let mut motions: Vec<Vec<Seat>> = playing()
        .filter_map(|entry| entry.vote.clone())
        .chain([Vec::new()])
        .chain(playing().map(|entry| vec![entry.seat]))
        .collect();
    motions.sort();
    motions.dedup();
    motions.retain(|motion| view.me.vote.as_ref() != Some(motion));
    card.offer(None, view.me.vote.as_ref().map(|_| Choice::new(view, "Take back my vote", &Order::Vote(None))), None);
    card.offer(
        Some("Vote…"),
        motions
            .into_iter()
            .map(|winners| Choice::new(view, format!("Vote for {}", wish(&winners)), &Order::Vote(Some(winners)))),
        None,
    );
    card
}
