//! What one viewer may know of a tabletop game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Tabletop, Who,
    clocks::is_aside,
    effects::Ledger,
    game::REFEREE,
    plans::Plan,
    undo::{Undo, UndoRequest},
};
use crate::{
    game::Clock,
    kit::{
        fields::{self, Form},
        lookup::{Slack, hint, matches},
        name::Name,
        phrase::Phrase,
        refusal::Refusal,
        seat::Seat,
    },
};

/// Who plays, and under which settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Players {
    pub names: Vec<Name>,
    /// Every setting, standard or not.
    pub settings: Form,
    /// Those who have resigned or been expelled. The referee gives their safe defaults at once.
    pub gone: Vec<Seat>,
    /// Those who would call the game off.
    pub votes: Vec<Seat>,
    /// A declaration that would end the game, and who made it. It waits to be seconded.
    pub proposal: Option<(Who, String)>,
    /// The seat of a host who made it.
    #[serde(default)]
    pub proposers_seat: Option<Seat>,
    /// Those whose time ran out, and who have given no order since. The referee gives their safe defaults at once.
    #[serde(default)]
    pub away: Vec<Seat>,
    #[serde(default)]
    pub bots: Vec<Seat>,
    #[serde(default)]
    pub undo_request: Option<UndoRequest>,
    #[serde(default)]
    pub ledger: Ledger,
}

impl Players {
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..).map(Seat).take(self.names.len())
    }

    /// Every seat, clockwise, beginning with this one.
    pub fn round_from(&self, first: Seat) -> Vec<Seat> {
        let mut seats: Vec<Seat> = self.seats().collect();
        seats.rotate_left(first.index());
        seats
    }

    pub fn left_of(&self, seat: Seat) -> Seat {
        Seat(if seat.index() + 1 < self.names.len() { seat.0 + 1 } else { 0 })
    }

    pub fn name(&self, who: impl Into<Who>) -> String {
        who.into().and_then(|seat| self.names.get(seat.index())).map_or_else(|| "The host".to_owned(), Name::to_string)
    }

    pub fn number(&self, setting: &str) -> u32 {
        fields::number(&self.settings, setting)
    }

    pub fn is(&self, setting: &str, value: &str) -> bool {
        self.settings.get(setting).is_some_and(|chosen| chosen == value)
    }

    /// Whether the referee plays cards' effects and forced moves.
    pub fn is_automatic(&self) -> bool {
        self.is(REFEREE, "automatic")
    }

    pub(super) fn is_absent(&self, seat: Seat) -> bool {
        self.gone.contains(&seat) || self.away.contains(&seat)
    }

    pub(super) fn is_present_person(&self, seat: Seat) -> bool {
        !self.is_absent(seat) && !self.bots.contains(&seat)
    }

    pub fn seat_named(&self, phrase: Phrase<'_>) -> Result<Seat, Refusal> {
        let typed = phrase.text();
        let found = matches(typed, self.seats().zip(&self.names).collect(), |(_, name)| name, Slack::Article);
        found.first().map(|(seat, _)| *seat).ok_or_else(|| {
            let names: Vec<&str> = self.names.iter().map(Name::as_str).collect();
            Refusal::unknown(format!("No player is called “{typed}”.{}", hint(typed, &names)))
        })
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(bound = "")]
pub struct View<G: Tabletop> {
    #[serde(rename = "seat")]
    pub who: Who,
    #[serde(flatten)]
    pub company: Arc<Players>,
    #[serde(rename = "waiting")]
    pub clocks: Vec<Clock>,
    pub is_paused: bool,
    pub winners: Option<Vec<Seat>>,
    #[serde(rename = "table")]
    pub open: G::Open,
    #[serde(rename = "cards")]
    pub seen: G::PrivateView,
    /// The viewer's advance orders.
    pub plans: Vec<Plan>,
    pub undo: Option<Undo>,
}

impl<G: Tabletop> View<G> {
    /// The viewer's seat, for an order that the host cannot give.
    pub fn me(&self) -> Result<Seat, Refusal> {
        self.who.ok_or_else(|| Refusal::unknown("That is a player’s order, not the host’s."))
    }

    /// For a move, and not only for a word on an undo or a declaration.
    pub fn is_awaited(&self) -> bool {
        self.clocks.iter().any(|clock| clock.wait.who == self.who && !is_aside(&clock.wait))
    }

    /// "Ann must pick a character."
    pub fn waiting(&self) -> String {
        let sentence = |clock: &Clock| format!("{} must {}.", self.company.name(clock.wait.who), clock.wait.what);
        self.clocks.iter().map(sentence).collect::<Vec<_>>().join(" ")
    }

    /// Refuses an order that comes at the wrong time, and says what the game waits for.
    pub fn not_now<T>(&self, rule: &'static str, why: &str) -> Result<T, Refusal> {
        Err(Refusal::by(rule, format!("{why} {}", self.waiting())))
    }

    /// An order as a person would read it, with each card's name for its id.
    pub fn with_names(&self, order: &str) -> String {
        let mut is_quoted = false;
        let part = |part: &str| {
            let word = |word: &str| {
                let id = word.trim_end_matches([' ', ',']);
                G::card_name(self, id).map_or_else(|| word.to_owned(), |name| name + &word[id.len()..])
            };
            match std::mem::replace(&mut is_quoted, false) {
                true => G::card_name(self, part).unwrap_or_else(|| part.to_owned()),
                false => {
                    is_quoted = true;
                    part.split_inclusive(' ').map(word).collect()
                }
            }
        };
        order.split('"').map(part).collect()
    }
}
