//! What is on the table, what is hidden, and what one viewer sees of that.

use std::sync::Arc;

use galaxy_engine::{
    kit::{chance::Chance, lookup::vocabulary, name::Name, seat::Seat},
    tabletop::{
        Who,
        cards::{Id, all_of, by_id, redeal, sorted, tally},
        effects::Resolution,
    },
};
use serde::{Deserialize, Serialize};

use super::cards::{Card, Figures, Order, Special, Type};

// A player who has drawn goes on to their Energy Phase at once, so the two are one here.
vocabulary!(#[derive(Default)] Phase, "a phase" {
    #[default] Factions = "factions", Pregame = "pregame", Figures = "figures", Draw = "draw", Galactic = "galactic",
    Event = "event", Action = "action", Scoring = "scoring", Over = "over",
});

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Player {
    pub faction: Option<Name>,
    pub pool: u32,
    /// In the order of `Order`.
    pub tokens: [u32; 6],
    pub ap: u32,
    pub energy: u32,
    pub surge: u32,
    pub has_drawn: bool,
    pub has_used_home: bool,
    pub has_used_capital: bool,
    /// Done with the Energy Phase, or with declaring a score.
    pub is_ready: bool,
    pub has_passed: bool,
    pub warzone: Vec<Id>,
    /// Each World, and the Unit under it.
    pub garrisons: Vec<(Id, Id)>,
    pub under_capital: Vec<Id>,
    pub discards: Vec<Id>,
    /// The Core World that their token is on, until they try for it.
    pub claim: Option<Id>,
    pub has_claimed: bool,
    pub consul_of: Option<Id>,
    /// Declared points, each with its reason.
    pub ledger: Vec<(String, i32)>,
    /// In this Round.
    pub conquests: u32,
    pub drafts: u32,
    pub deploys: u32,
    /// It comes off the next Unit that they deploy in this Round.
    pub credit: u32,
    /// On their Raven Token: the Fleet and Ground that Raven needs of them beyond its own, and its bonus points.
    pub raven: [u32; 3],
}

impl Player {
    pub fn on(&self, order: Order) -> u32 {
        self.tokens[order as usize]
    }

    /// All of the Empire's cards that lie face up.
    pub fn shown(&self) -> impl Iterator<Item = &Id> {
        let garrisons = self.garrisons.iter().map(|(_, unit)| unit);
        self.warzone.iter().chain(garrisons).chain(&self.under_capital).chain(&self.discards)
    }
}

/// One that has succeeded, and whose Units have yet to be put away. They lie in the discards meanwhile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invasion {
    pub by: Seat,
    pub world: Id,
    pub units: Vec<Id>,
    pub is_claim: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Open {
    pub cards: Arc<Vec<Card>>,
    pub rounds: Vec<Figures>,
    pub figures: Figures,
    pub round: u32,
    pub phase: Phase,
    /// Within the Action Phase.
    pub turn: u32,
    pub destiny: Seat,
    pub active: Seat,
    pub has_acted: bool,
    /// Those still to pick in the Pregame Draft, to answer an Event, or to answer `offer`.
    pub queue: Vec<Seat>,
    /// The Core World that can be claimed.
    pub offer: Option<Id>,
    pub invasion: Option<Invasion>,
    pub is_dealt: bool,
    pub central: Vec<Id>,
    /// The top last.
    pub events: Vec<Id>,
    pub removed: Vec<Id>,
    pub players: Vec<Player>,
    pub winners: Vec<Seat>,
    #[serde(default)]
    pub resolving: Vec<Resolution>,
}

impl Open {
    pub fn seats(&self) -> impl Iterator<Item = (Seat, &Player)> {
        (0..).map(Seat).zip(&self.players)
    }

    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    pub(super) fn player_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[seat.index()]
    }

    pub fn card(&self, id: &Id) -> Option<&Card> {
        by_id(&self.cards, id)
    }

    pub fn event(&self) -> Option<&Card> {
        self.card(self.events.last()?)
    }

    pub fn in_warzone(&self, seat: Seat, kind: Type) -> impl Iterator<Item = &Card> {
        all_of(&self.cards, &self.player(seat).warzone).filter(move |card| card.is(kind))
    }

    /// The Fleet and Ground that a World needs of this seat.
    pub fn needed_for(&self, seat: Seat, world: &Card) -> [u32; 2] {
        let raven = if world.special == Some(Special::Raven) { self.player(seat).raven } else { [0; 3] };
        [0, 1].map(|arm| world.strength()[arm] + raven[arm])
    }

    pub fn phase_name(&self) -> &'static str {
        match self.phase {
            Phase::Factions => "Choosing factions",
            Phase::Pregame => "Pregame Draft",
            Phase::Figures => "Draw Phase",
            Phase::Draw if self.players.iter().any(|player| !player.has_drawn) => "Draw Phase",
            Phase::Draw => "Energy Phase",
            Phase::Galactic | Phase::Event => "Galactic Phase",
            Phase::Action => "Action Phase",
            Phase::Scoring | Phase::Over => "Final scoring",
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Own {
    /// The top last.
    pub deck: Vec<Id>,
    pub hand: Vec<Id>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    pub players: Vec<Own>,
    /// Galactic Decks 0 to 5, the top last.
    pub decks: [Vec<Id>; 6],
}

impl Secret {
    pub(super) fn inventory(&self, open: &Open) -> Vec<(String, i64)> {
        let hidden = self.decks.iter().chain(self.players.iter().flat_map(|own| [&own.deck, &own.hand])).flatten();
        let shown =
            open.players.iter().flat_map(Player::shown).chain(&open.central).chain(&open.events).chain(&open.removed);
        let tokens = open.seats().map(|(seat, player)| {
            let on_a_world = u32::from(player.claim.is_some() || player.consul_of.is_some());
            (
                format!("tokens of seat {}", seat.0),
                (player.pool + player.tokens.iter().sum::<u32>() + on_a_world).into(),
            )
        });
        tally("card", hidden.chain(shown)).into_iter().chain(tokens).collect()
    }

    /// Every card that enters an Empire does so in the open, so only where each lies is a secret.
    pub(super) fn scramble(&mut self, who: Who, chance: &mut Chance) {
        redeal(self.decks.iter_mut().collect(), chance);
        for (seat, own) in (0..).map(Seat).zip(&mut self.players) {
            redeal([&mut own.deck].into_iter().chain((Some(seat) != who).then_some(&mut own.hand)).collect(), chance);
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Held {
    pub hand: usize,
    pub deck: usize,
    /// The two together, which anyone who has followed the game could list. It is for the bots, and is not sent.
    #[serde(skip)]
    pub cards: Vec<Id>,
    /// Their printed points.
    pub points: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct PrivateView {
    pub hand: Vec<Id>,
    pub held: Vec<Held>,
    pub decks: [usize; 6],
}

impl PrivateView {
    pub(super) fn of(open: &Open, secret: &Secret, who: Who) -> Self {
        let points = |ids: &[Id]| all_of(&open.cards, ids).filter_map(|card| card.ep).sum::<u32>();
        let held = |own: &Own| Held {
            hand: own.hand.len(),
            deck: own.deck.len(),
            cards: sorted(&[&own.hand[..], &own.deck].concat()),
            points: points(&own.hand) + points(&own.deck),
        };
        Self {
            hand: who
                .and_then(|seat| secret.players.get(seat.index()))
                .map(|own| sorted(&own.hand))
                .unwrap_or_default(),
            held: secret.players.iter().map(held).collect(),
            decks: secret.decks.each_ref().map(Vec::len),
        }
    }
}
