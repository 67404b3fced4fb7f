//! What one viewer may know of a tabletop game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Judged, Tabletop, Verb, Who, parsed::ParsedOrder, shared_orders};
use crate::{
    game::Clock,
    kit::{
        fields::{self, Form},
        lookup::{Slack, hint, matches},
        name::Name,
        phrase::{Line, Phrase},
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
}

impl<G: Tabletop> View<G> {
    /// The viewer's seat, for an order that the host cannot give.
    pub fn me(&self) -> Result<Seat, Refusal> {
        self.who.ok_or_else(|| Refusal::unknown("That is a player’s order, not the host’s."))
    }

    pub fn is_awaited(&self) -> bool {
        self.clocks.iter().any(|clock| clock.wait.who == self.who)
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

    pub(super) fn verbs() -> impl Iterator<Item = &'static Verb<G>> {
        let seconding = if G::SECONDS_ENDINGS { shared_orders::Shared::<G>::SECONDING } else { &[] };
        G::VERBS.iter().chain(shared_orders::Shared::<G>::VERBS).chain(seconding)
    }

    pub fn judge(&self, line: &str) -> Judged<G> {
        let line = Line::new(line)?;
        let parsed = ParsedOrder::of(line.phrase())?;
        let Some(verb) = Self::verbs().find(|verb| parsed.verb.after(verb.word).is_some()) else {
            let (typed, words) = (parsed.verb.text(), Self::verbs().map(|verb| verb.word).collect::<Vec<_>>());
            return Err(Refusal::unreadable(format!("“{typed}” is not an order.{}", hint(typed, &words))));
        };
        let bar = match self.who {
            _ if self.winners.is_some() => Some("The game is over."),
            Some(seat) if self.company.gone.contains(&seat) => Some("You have left the game."),
            _ if self.is_paused && !["vote", "resign"].contains(&verb.word) => Some("The game is paused."),
            _ => None,
        };
        if let Some(bar) = bar {
            return Err(Refusal { is_certain: true, ..Refusal::unknown(bar) });
        }
        (verb.judge)(self, &parsed).map_err(|refusal| match refusal.is_certain && refusal.rule().is_none() {
            true => Refusal { message: format!("{refusal} Write it like this: {}", verb.usage), ..refusal },
            false => refusal,
        })
    }
}
