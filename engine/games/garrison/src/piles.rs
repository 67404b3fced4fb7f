//! A seat's own cards: drawing, playing, the two discard piles, and treaties.

use std::sync::Arc;

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        notice::Topic,
        phrase::Phrase,
        prose::count,
        refusal::{Refusal, refuse},
    },
    tabletop::{
        cards::{self, Id, all_of, by_id, find, names_of, sorted, take},
        parsed::{ParsedOrder, optional_number, split},
    },
};

use super::{
    Judged, Referee, View,
    base_game::PLAYS_IN_A_TURN,
    cards::{CARD_VALUES, Card, MISSION_VALUES, Reach, Type},
    state::{Own, Phase, SideId},
};
use crate::{decks::DeckView, effect, seating::SeatingView, turns::TurnView};

vocabulary!(Zone, "a place for a card" {
    Play = "play", Hand = "hand", Tent = "tent" | "Q's Tent", Deck = "deck" | "draw deck", Seeded = "seeded" | "seeded cards",
});

const MOST_DRAWN: u32 = 20;

#[easy_ext::ext(PileView)]
pub(crate) impl View {
    fn own(&self, side: SideId) -> Result<&Own, Refusal> {
        self.seen.own[side].as_ref().map_or_else(|| self.not_now("GG-1.1", "That seat has no cards yet."), Ok)
    }

    fn zone(&self, side: SideId, zone: Zone) -> Vec<&Card> {
        let Ok(own) = self.own(side) else { return Vec::new() };
        match zone {
            Zone::Play => all_of(&own.list, &self.open.sides[side].in_play).collect(),
            Zone::Hand => all_of(&own.list, &own.hand).collect(),
            Zone::Tent => all_of(&own.list, &own.tent).collect(),
            Zone::Deck => all_of(&own.list, &own.deck).collect(),
            Zone::Seeded => own.seeded.iter().filter_map(|(_, id)| by_id(&own.list, id)).collect(),
        }
    }

    /// "CARD", found in the first of `usual` that has it; or "CARD from ZONE".
    fn locate(&self, side: SideId, words: Phrase<'_>, usual: &[Zone]) -> Result<(Card, Zone), Refusal> {
        let named = words
            .cuts(&["from"])
            .last()
            .and_then(|(name, zone)| Some((name, Zone::find(zone.without(&["the", "my"]).text())?)));
        let (name, zones) = named.map_or((words, usual.to_vec()), |(name, zone)| (name, vec![zone]));
        let place =
            format!("in your {}", galaxy_engine::kit::prose::list(zones.iter().map(|zone| zone.in_words()), "or"));
        let mut found =
            zones.iter().map(|zone| find(name, self.zone(side, *zone), &place).map(|card| (card.clone(), *zone)));
        let first = found.next().unwrap_or_else(|| Err(Refusal::unreadable("Say where the card is.")));
        first.or_else(|refusal| found.find_map(Result::ok).ok_or(refusal))
    }

    /// For what a seat may do at any time in play: the first of the speaker's seats for which `suits`, an active one
    /// before the rest.
    fn at_any_time(&self, parsed: &ParsedOrder<'_>, suits: impl Fn(SideId) -> bool) -> Result<SideId, Refusal> {
        let active = self.my_sides().find(|at| self.open.active.contains(at) && suits(*at));
        let side = self.side(parsed, |at| active.map_or_else(|| suits(at), |active| active == at))?;
        if self.open.phase != Phase::Play {
            return self.not_now("GG-1.4", "Play has not begun.");
        }
        if self.open.sides[side].is_eliminated {
            refuse!("GG-R10", "{} has been eliminated.", self.open.sides[side].name());
        }
        Ok(side)
    }

    fn may_sign(&self, side: SideId, card: &Card) -> Result<(), Refusal> {
        if !card.treaty.is_empty() && !card.treaty.contains(&self.open.sides[side].affiliation) {
            refuse!("GG-6.1", "A Treaty is played by one of the two affiliations that it names.");
        }
        Ok(())
    }

    /// In its turn, or at any time if a card is declared to allow it.
    fn with_leave(&self, parsed: &ParsedOrder<'_>, suits: impl Fn(SideId) -> bool) -> Result<SideId, Refusal> {
        if parsed.reason.is_some() { self.at_any_time(parsed, suits) } else { self.in_turn(parsed, suits) }
    }
}

fn known(card: &Card) -> Result<(), Refusal> {
    if card.kind.is_none() {
        refuse!(
            "GG-R7",
            "The referee needs that card’s type. First order “describe {} with type ship, universal yes”, or whatever \
             it is.",
            card.name
        );
    }
    Ok(())
}

impl Referee<'_> {
    pub(super) fn show(&mut self, side: SideId, card: &Card) {
        if by_id(&self.open.sides[side].shown, &card.id).is_none() {
            Arc::make_mut(&mut self.open.sides[side].shown).push(card.face());
        }
    }

    pub(super) fn draw_cards(&mut self, side: SideId, cards: u32) -> usize {
        let (own, recycle, purpose) =
            (&mut self.secret.sides[side], &mut self.open.sides[side].recycle, format!("deck of side {side}"));
        let drawn: Vec<Id> = (0..cards).map_while(|_| self.luck.draw(&purpose, &mut own.deck, recycle)).collect();
        own.hand.extend_from_slice(&drawn);
        if !drawn.is_empty() {
            let (names, seat) = (names_of(&own.list, &sorted(&drawn)), &self.open.sides[side]);
            self.tell(seat.holder, format!("As {}, you draw {names}.", seat.name()));
        }
        drawn.len()
    }

    fn lift(&mut self, side: SideId, card: &Card, zone: Zone) {
        let own = &mut self.secret.sides[side];
        match zone {
            Zone::Play => drop(take(&mut self.open.sides[side].in_play, &card.id)),
            Zone::Hand => drop(take(&mut own.hand, &card.id)),
            Zone::Tent => drop(take(&mut own.tent, &card.id)),
            Zone::Deck => {
                take(&mut own.deck, &card.id);
                self.luck.shuffle(&format!("deck of side {side}"), &mut own.deck);
            }
            Zone::Seeded => {
                let Some(at) = own.seeded.iter().position(|(_, id)| *id == card.id) else { return };
                let marks = &mut self.open.progress[own.seeded.remove(at).0].seeded;
                marks.iter().position(|owner| *owner == side).map(|mark| marks.remove(mark));
            }
        }
    }

    /// Returns the name of the pile.
    pub(super) fn route(&mut self, side: SideId, card: &Card) -> &'static str {
        self.show(side, card);
        let side = &mut self.open.sides[side];
        (if card.recycles() { &mut side.recycle } else { &mut side.unique }).push(card.id.clone());
        if card.recycles() { "Recycle Deck" } else { "Unique Pile" }
    }

    /// Does something, and announces any alliance that it makes or ends.
    pub(super) fn minding_treaties(&mut self, act: impl FnOnce(&mut Self)) {
        let alliances = |referee: &Self| {
            referee.open.treaties().into_iter().filter(|(_, _, is_active)| *is_active).collect::<Vec<_>>()
        };
        let before = alliances(self);
        act(self);
        let after = alliances(self);
        for (these, those, news) in
            [(&after, &before, "are now allied by treaty"), (&before, &after, "are no longer allied")]
        {
            for (a, b, _) in these.iter().filter(|treaty| !those.contains(treaty)) {
                self.announce(Topic::Trade, format!("{a} and {b} {news}."));
            }
        }
    }
}

pub(super) fn draw(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let cards = optional_number(Some(split(parsed.words, &["card"]).0))?.unwrap_or(1);
    let (side, warrant) = (view.with_leave(parsed, |_| true)?, parsed.warrant());
    if view.open.sides[side].is_worked && parsed.reason.is_none() {
        refuse!("GG-9.2", "Under the base game, the referee draws for you as your turn begins.");
    }
    if !(1..=MOST_DRAWN).contains(&cards) {
        return Err(Refusal::unreadable(format!("Draw 1 to {MOST_DRAWN} cards at a time.")));
    }
    let is_rebuilt = cards as usize > view.seen.held[side].deck && !view.open.sides[side].recycle.is_empty();
    effect(move |referee| {
        let drawn = count(referee.draw_cards(side, cards), "card");
        referee.log_side(
            side,
            format!(
                "{}draws {drawn}{warrant}",
                if is_rebuilt { "shuffles its Recycle Deck into a new draw deck, and " } else { "" }
            ),
        );
    })
}

pub(super) fn play(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (words, ship) =
        parsed.words.cuts(&["aboard"]).last().map_or((parsed.words, None), |(card, ship)| (card, Some(ship)));
    let locate = |side| view.locate(side, words, &[Zone::Hand]);
    let side = view.with_leave(parsed, |side| locate(side).is_ok())?;
    let ((card, zone), seat) = (locate(side)?, &view.open.sides[side]);
    let is_at_hand = zone == Zone::Hand || (seat.is_worked && zone == Zone::Tent && !card.treaty.is_empty());
    let warrant = if is_at_hand { parsed.warrant() } else { parsed.needed_warrant("GG-1.4")? };
    if zone == Zone::Play {
        refuse!("GG-1.4", "{} is already in play.", card.name);
    }
    view.unbanned(&card)?;
    known(&card)?;
    view.may_sign(side, &card)?;
    let is_counted = seat.is_worked && parsed.reason.is_none();
    if is_counted && seat.plays >= PLAYS_IN_A_TURN {
        refuse!("GG-9.2", "You can play {PLAYS_IN_A_TURN} cards in a turn.");
    }
    if seat.is_worked {
        view.can_use(&seat.name().to_lowercase(), card.name.as_str(), &card.on_play, "GG-9.7")?;
    }
    let ship = match ship {
        Some(_) if !card.travels() => refuse!("GG-9.3", "Only personnel and equipment go aboard a ship."),
        Some(name) => Some(view.open.ship_named(side, name)?),
        None => seat.fleet.iter().find(|ship| seat.is_worked && card.travels() && seat.has_room(ship, &card).is_ok()),
    };
    ship.map(|ship| seat.has_room(ship, &card)).transpose()?;
    let from = if zone == Zone::Hand { String::new() } else { format!(" from its {}", zone.in_words()) };
    let aboard = ship.map(|ship| format!(" aboard {}", ship.label())).unwrap_or_default();
    let (news, ship) = (format!("plays {}{from}{aboard}{warrant}", card.name), ship.map(|ship| ship.number));
    let is_spent = seat.is_worked && !card.on_play.is_empty() && !card.travels() && card.kind != Some(Type::Ship);
    effect(move |referee| {
        referee.minding_treaties(|referee| {
            referee.lift(side, &card, zone);
            referee.show(side, &card);
            let seat = &mut referee.open.sides[side];
            seat.plays += u32::from(is_counted);
            seat.in_play.push(card.id.clone());
            ship.into_iter().for_each(|number| seat.change_ship(number, |ship| ship.aboard.push(card.id.clone())));
            if is_spent {
                referee.discard_from_play(side, &card.id);
            }
            referee.log_side(side, news);
            let played = referee.open.resolution(side, &card, &card.on_play);
            referee.open.resolving.extend(played.map(|card| card.checked()));
        });
    })
}

impl Zone {
    pub fn in_words(self) -> &'static str {
        ["cards in play", "hand", "Q’s Tent", "draw deck", "seeded cards"][self as usize]
    }
}

pub(super) fn discard(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let locate = |side| view.locate(side, parsed.words, &[Zone::Play, Zone::Hand]);
    let side = view.at_any_time(parsed, |side| locate(side).is_ok())?;
    let (card, zone) = locate(side)?;
    let warrant = if zone <= Zone::Hand { parsed.warrant() } else { parsed.needed_warrant("GG-1.4")? };
    known(&card)?;
    effect(move |referee| {
        referee.minding_treaties(|referee| {
            referee.lift(side, &card, zone);
            let pile = referee.route(side, &card);
            referee
                .log_side(side, format!("discards {} from its {} to its {pile}{warrant}", card.name, zone.in_words()));
        });
    })
}

/// Into the hand, as a card allows.
pub(super) fn take_card(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let locate = |side| view.locate(side, parsed.words, &[Zone::Tent, Zone::Deck, Zone::Play, Zone::Seeded]);
    let side = view.at_any_time(parsed, |side| locate(side).is_ok())?;
    let ((card, zone), warrant) = (locate(side)?, parsed.needed_warrant("GG-1.4")?);
    if zone == Zone::Hand {
        refuse!("GG-1.4", "{} is already in your hand.", card.name);
    }
    effect(move |referee| {
        referee.minding_treaties(|referee| {
            referee.lift(side, &card, zone);
            referee.secret.sides[side].hand.push(card.id.clone());
            let name = if zone == Zone::Play { card.name.as_str() } else { "a card" };
            referee.log_side(side, format!("takes {name} from its {} into hand{warrant}", zone.in_words()));
        });
    })
}

pub(super) fn retrieve(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (name, means) = split(parsed.words, &["using"]);
    if means.is_none() && !parsed.is_granted {
        return Err(Refusal::unreadable("Name the card that retrieves it."));
    }
    let locate = |side| means.map(|means| view.locate(side, means, &[Zone::Hand, Zone::Play])).transpose();
    let side = view.at_any_time(parsed, |side| locate(side).is_ok())?;
    let (means, piles, list) = (locate(side)?, &view.open.sides[side], &view.own(side)?.list);
    let card =
        find(name, all_of(list, &piles.recycle).chain(all_of(list, &piles.unique)), "in your discard piles")?.clone();
    let is_recycled = piles.recycle.contains(&card.id);
    if let Some((means, zone)) = &means {
        view.unbanned(means)?;
        match means.reach().filter(|_| *zone <= Zone::Hand) {
            Some(_) if !means.on_play.is_empty() => {
                refuse!("GG-9.7", "The referee knows what {} does. Play it.", means.name)
            }
            None => refuse!(
                if is_recycled { "GG-5.1" } else { "GG-5.2" },
                "{} is not a card in your hand or in play that fetches from a discard pile.",
                means.name
            ),
            Some(Reach::Recycle) if !is_recycled => {
                refuse!(
                    "GG-5.2",
                    "{} is in the Unique Pile, and {} reaches only the Recycle Deck.",
                    card.name,
                    means.name
                )
            }
            Some(_) => {}
        }
    }
    let how = means.as_ref().map_or_else(|| parsed.warrant(), |(means, _)| format!(" using {}", means.name));
    effect(move |referee| {
        let (piles, own) = (&mut referee.open.sides[side], &mut referee.secret.sides[side]);
        let taken = take(if is_recycled { &mut piles.recycle } else { &mut piles.unique }, &card.id);
        match card.dilemma_pile {
            Some(pile) => {
                own.dilemmas[pile as usize].extend(taken);
                referee.luck.shuffle(&format!("dilemmas of side {side}"), &mut own.dilemmas[pile as usize]);
            }
            None => own.hand.extend(taken),
        }
        // It is played to be used. Its owner discards it if its text says so.
        if let Some((means, zone @ Zone::Hand)) = means {
            referee.lift(side, &means, zone);
            referee.show(side, &means);
            referee.open.sides[side].in_play.push(means.id.clone());
        }
        referee.log_side(side, format!("retrieves {}{how}", card.name));
    })
}

pub(super) fn describe(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (name, values) = split(parsed.words, &["with"]);
    let values = values.ok_or_else(|| Refusal::unreadable("Give the card’s values."))?;
    // A deck and the spaceline may use the same ids. An order that names a seat means that seat's card.
    let own = view.side(parsed, |_| true).and_then(|side| view.own(side));
    let is_own = parsed.side.is_some() && own.is_ok_and(|own| find(name, own.list.iter(), "").is_ok());
    if let Some(mission) = find(name, view.open.missions.iter(), "").ok().filter(|_| !is_own) {
        let ((mission, words), who) = (cards::describe(mission, &MISSION_VALUES, values, "GG-4.1")?, view.who);
        return effect(move |referee| {
            referee.log_of(who, format!("describes {}: {words}", mission.name));
            cards::replace(Arc::make_mut(&mut referee.open.missions).as_mut_slice(), mission);
        });
    }
    let locate = |side| find(name, view.own(side)?.list.iter(), "among your cards, or on the spaceline");
    let side = view.side(parsed, |side| locate(side).is_ok_and(|card| card.kind.is_none()))?;
    let old = locate(side)?;
    if !view.open.sides[side].is_on_trust && old.kind.is_some() {
        refuse!("GG-2.2", "{} was checked as your file has it, and cannot change.", old.name);
    }
    let (card, words) = cards::describe(old, &CARD_VALUES, values, "GG-R7")?;
    if ![0, 2].contains(&card.treaty.len()) {
        refuse!("GG-6.1", "A treaty names two affiliations.");
    }
    let (was, is_shown) = (old.name.clone(), by_id(&view.open.sides[side].shown, &old.id).is_some());
    effect(move |referee| {
        referee.log_side(
            side,
            if is_shown {
                format!("describes {was}: {words}")
            } else {
                "describes one of its hidden cards to the referee".to_owned()
            },
        );
        referee.tell(referee.open.sides[side].holder, format!("You describe {was}: {words}."));
        referee.minding_treaties(|referee| {
            cards::replace(Arc::make_mut(&mut referee.open.sides[side].shown).as_mut_slice(), card.face());
        });
        cards::replace(Arc::make_mut(&mut referee.secret.sides[side].list).as_mut_slice(), card);
    })
}
