//! The base game's allowances and the effects of cards, which players declare. Each is logged with its reason.

use std::sync::Arc;

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{self, Id, all_of, find, find_each, names_of, take},
        parsed::{ParsedOrder, change, signed, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{CARD_VALUES, Order},
    state::Phase,
};
use crate::effect;

vocabulary!(Counter, "something that can be adjusted" {
    Energy = "energy", Ap = "action points" | "ap", Surge = "surge tokens" | "surge", Points = "points" | "ep" | "empire points",
    Senate = "senate", Science = "science", Merchant = "merchant", Mining = "mining", Knighthood = "knighthood", Mystic = "mystic",
    Credit = "credit", RavenFleet = "raven fleet", RavenGround = "raven ground", RavenPoints = "raven points",
});
vocabulary!(Zone, "a place for a card" {
    Hand = "hand", Discards = "discards" | "discard pile", Warzone = "warzone", Central = "central zone" | "central", Removed = "box" | "removed",
});

#[easy_ext::ext(DeclarationView)]
pub(crate) impl View {
    fn declaration(&self, parsed: &ParsedOrder<'_>) -> Result<String, Refusal> {
        let warrant = parsed.needed_warrant("GO-R1")?;
        if self.open.phase <= Phase::Pregame {
            self.not_now("GO-R1", "Declarations begin with the first Round.")
        } else {
            Ok(warrant)
        }
    }

    fn zone(&self, me: Seat, zone: Zone) -> &[Id] {
        match zone {
            Zone::Hand => &self.seen.hand,
            Zone::Discards => &self.open.player(me).discards,
            Zone::Warzone => &self.open.player(me).warzone,
            Zone::Central => &self.open.central,
            Zone::Removed => &self.open.removed,
        }
    }
}

impl Counter {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Energy => "Energy",
            Self::Ap => "Action Points",
            Self::Surge => "Energy Surge Tokens",
            Self::Credit => "credit towards the next Unit deployed this Round",
            _ => self.label(),
        }
    }
}

impl Referee<'_> {
    /// Returns by how much it really changed.
    pub(super) fn count(&mut self, seat: Seat, counter: Counter, by: i32, reason: &str) -> i32 {
        let player = self.open.player_mut(seat);
        let (value, by) = match (counter, Order::find(counter.label())) {
            (_, Some(order)) => {
                let by = by.clamp(-(player.on(order) as i32), player.pool as i32);
                player.pool = player.pool.saturating_add_signed(-by);
                (&mut player.tokens[order as usize], by)
            }
            (Counter::Energy, _) => (&mut player.energy, by),
            (Counter::Ap, _) => (&mut player.ap, by),
            (Counter::Surge, _) => (&mut player.surge, by),
            (Counter::Credit, _) => (&mut player.credit, by),
            (Counter::RavenFleet, _) => (&mut player.raven[0], by),
            (Counter::RavenGround, _) => (&mut player.raven[1], by),
            (Counter::RavenPoints, _) => (&mut player.raven[2], by),
            _ => {
                player.ledger.push((reason.to_owned(), by));
                return by;
            }
        };
        let before = std::mem::replace(value, value.saturating_add_signed(by));
        *value as i32 - before as i32
    }

    fn zone(&mut self, seat: Seat, zone: Zone) -> &mut Vec<Id> {
        match zone {
            Zone::Hand => &mut self.secret.players[seat.index()].hand,
            Zone::Discards => &mut self.open.player_mut(seat).discards,
            Zone::Warzone => &mut self.open.player_mut(seat).warzone,
            Zone::Central => &mut self.open.central,
            Zone::Removed => &mut self.open.removed,
        }
    }
}

pub(super) fn adjust(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (what, whose) = split(parsed.words, &["for"]);
    let (what, by) = change(what)?;
    let (counter, who, warrant) = (Counter::read(what.text())?, view.who, view.declaration(parsed)?);
    let seat = whose.map_or_else(|| view.me(), |name| view.company.seat_named(name))?;
    let (player, order) = (view.open.player(seat), Order::find(counter.label()));
    let held = match counter {
        Counter::Energy => Some(player.energy),
        Counter::Ap => Some(player.ap),
        Counter::Surge => Some(player.surge),
        Counter::Credit => Some(player.credit),
        Counter::RavenFleet => Some(player.raven[0]),
        Counter::RavenGround => Some(player.raven[1]),
        Counter::RavenPoints => Some(player.raven[2]),
        _ => order.map(|order| player.on(order)),
    };
    if let Some(held) = held.filter(|held| held.checked_add_signed(by).is_none()) {
        refuse!("GO-R1", "No counter goes below 0, and that one stands at {held}.");
    }
    if order.is_some() && by > player.pool as i32 {
        refuse!("GO-R4", "The pool holds only {}.", player.pool);
    }
    let reason = parsed.reason.clone().unwrap_or_default();
    effect(move |referee| {
        referee.count(seat, counter, by, &reason);
        let what = order.map_or_else(|| counter.title().to_owned(), |order| format!("tokens on the {}", order.title()));
        let whose = if who == Some(seat) { "their".to_owned() } else { format!("{}’s", referee.name(seat)) };
        referee.log_of(who, format!("changes {whose} {what} by {}{warrant}", signed(by)));
    })
}

pub(super) fn discard(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, warrant) = (view.me()?, parsed.warrant());
    let cards = find_each(parsed.words, &view.open.cards, &view.seen.hand, "in your hand")?;
    if cards.is_empty() {
        return Err(Refusal::unreadable("Name the cards to discard."));
    }
    effect(move |referee| {
        referee.discard_from_hand(me, &cards);
        referee.log_of(me, format!("discards {}{warrant}", names_of(&referee.open.cards, &cards)));
    })
}

pub(super) fn shift(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let unreadable = || Refusal::unreadable("Name the card, where it is and where it goes.");
    let (name, way) = parsed.words.cuts(&["from"]).last().ok_or_else(unreadable)?;
    let (from, to) = split(way, &["to"]);
    let zone = |phrase: galaxy_engine::kit::phrase::Phrase<'_>| Zone::read(phrase.without(&["the", "my"]).text());
    let (from, to) = (zone(from)?, zone(to.ok_or_else(unreadable)?)?);
    let (me, warrant) = (view.me()?, view.declaration(parsed)?);
    let player = view.open.player(me);
    let tucked =
        player.garrisons.iter().map(|(_, unit)| unit).chain(&player.under_capital).filter_map(|id| view.open.card(id));
    let card = match find(name, all_of(&view.open.cards, view.zone(me, from)), &format!("in the {from}")) {
        Err(_) if find(name, tucked, "").is_ok() => {
            refuse!("GO-6.5", "A card under a World or a Capital City has left the deck for good.")
        }
        found => found?.clone(),
    };
    if from == to {
        refuse!("GO-R1", "{} is already there.", card.name);
    }
    effect(move |referee| {
        let taken = take(referee.zone(me, from), &card.id);
        referee.zone(me, to).extend(taken);
        referee.log_of(me, format!("moves {} from the {from} to the {to}{warrant}", card.name));
    })
}

pub(super) fn describe(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (name, values) = split(parsed.words, &["with"]);
    let values = values.ok_or_else(|| Refusal::unreadable("Give the card’s values."))?;
    let (card, words) =
        cards::describe(find(name, view.open.cards.iter(), "in the card file")?, &CARD_VALUES, values, "GO-R12")?;
    let who = view.who;
    effect(move |referee| {
        referee.log_of(who, format!("describes {}: {words}", card.name));
        cards::replace(Arc::make_mut(&mut referee.open.cards).as_mut_slice(), card);
    })
}
