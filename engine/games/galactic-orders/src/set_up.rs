//! Laying the game out, choosing factions, and the Pregame Draft.

use std::sync::Arc;

use galaxy_engine::{
    kit::{
        lookup::{Slack, hint, matches},
        name::Name,
        notice::Topic,
        prose::list,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{Files, Id, copies},
        parsed::ParsedOrder,
    },
};

use super::{
    Judged, Referee, TOKENS, View,
    cards::{self, Card, Special, factions},
    state::{Own, Phase, Player},
};
use crate::effect;

fn ids(cards: &[Card], keep: impl Fn(&Card) -> bool) -> Vec<Id> {
    cards.iter().filter(|card| keep(card)).flat_map(|card| copies(&card.id, card.count)).collect()
}

impl Referee<'_> {
    pub(super) fn lay_out(&mut self, files: &Files) -> Result<(), Refusal> {
        let ((mut cards, rounds), players) = (cards::read(files)?, self.company.names.len());
        if !self.company.is_automatic() {
            cards.iter_mut().for_each(Card::forget_effects);
        }
        if factions(&cards).len() < players {
            refuse!("GO-2.1", "There are {players} players, and only {} Starting Decks.", factions(&cards).len());
        }
        let is_opening = |card: &Card| card.special == Some(Special::FirstBlood);
        for sector in 0..self.secret.decks.len() {
            let deck = ids(&cards, |card| card.deck == sector.to_string() && !is_opening(card));
            self.secret.decks[sector] = self.shuffled(&format!("deck {sector}"), deck);
        }
        self.open.events = ids(&cards, is_opening);
        (self.open.cards, self.open.rounds) = (Arc::new(cards), rounds);
        self.open.players = vec![Player { pool: TOKENS, ..Player::default() }; players];
        self.secret.players = vec![Own::default(); players];
        self.open.destiny = Seat(self.luck.pick("first player", players) as u8);
        for (seat, place) in self.company.round_from(self.open.destiny).into_iter().zip(1..) {
            let is_forced = place == 4 && players == 4 && self.company.is("consuls", "on");
            self.open.player_mut(seat).surge =
                if is_forced { 1 } else { self.company.number(&format!("surge_{place}")) };
        }
        let (all, first) = (list(self.company.names.iter(), "and"), self.name(self.open.destiny));
        self.announce(
            Topic::Campaign,
            format!("The game begins, with {all}. The die gives {first} the Destiny Marker."),
        );
        Ok(())
    }

    pub(super) fn begin_pregame(&mut self) {
        let picks = self.company.number("pregame_picks") as usize;
        self.open.phase = Phase::Pregame;
        if picks > 0 {
            self.open.central = std::mem::take(&mut self.secret.decks[0]);
            self.open.central.sort();
            self.open.queue = self.company.round_from(self.open.destiny).repeat(picks);
            self.log("Galactic Deck 0 is laid face up for the Pregame Draft.");
        }
    }

    /// What was picked is shuffled into each Starting Deck.
    pub(super) fn end_pregame(&mut self) {
        self.open.queue.clear();
        self.open.removed.append(&mut self.open.central);
        for seat in self.company.seats() {
            let deck = &mut self.secret.players[seat.index()].deck;
            deck.append(&mut self.open.player_mut(seat).discards);
            self.luck.shuffle(&format!("deck of seat {}", seat.0), deck);
        }
    }
}

pub(super) fn faction(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.me()?;
    if view.open.phase != Phase::Factions || view.open.player(me).faction.is_some() {
        return view.not_now("GO-2.1", "You already have a faction.");
    }
    let (typed, all) = (parsed.words.text(), factions(&view.open.cards));
    let Some(faction) = matches(typed, all.clone(), |name| name, Slack::Article).pop() else {
        return Err(Refusal::unknown(format!(
            "No faction is called “{typed}”.{}",
            hint(typed, &all.iter().map(Name::as_str).collect::<Vec<_>>())
        )));
    };
    if view.open.players.iter().any(|player| player.faction.as_ref() == Some(&faction)) {
        refuse!("GO-2.1", "{faction} has been chosen. Each faction has one player.");
    }
    effect(move |referee| {
        let [deck, home, capital] = ["start", "home", "advancement"]
            .map(|deck| ids(&referee.open.cards, |card| card.deck == deck && card.is_of(&faction)));
        referee.secret.players[me.index()].deck = deck;
        referee.log_of(me, format!("leads {faction}"));
        let player = referee.open.player_mut(me);
        (player.faction, player.warzone) =
            (Some(faction), home.into_iter().take(1).chain(capital.into_iter().take(1)).collect());
    })
}
