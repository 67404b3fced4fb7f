//! Bots for any game, with no code from its author. Each has only its own view.

mod imagining;
mod options;
mod search;

use std::time::Duration;

use galaxy_engine::{
    game::{self, BotCall, BotCharacter},
    kit::{bots, chance::Chance, fields::Form},
};

pub use galaxy_engine::kit::bots::Strength;

pub(crate) use self::{imagining::dice_of, options::legal_orders};
use crate::{orders::Order, view::View};

/// Of the processor's, for one search. Only a slow script comes near it.
const MOST_TIME: Duration = Duration::from_secs(5);

/// How many times it plays the phase out.
fn trials(strength: Strength) -> usize {
    match strength {
        Strength::Searching => 300,
        Strength::Quick => 6,
        Strength::Random => 0,
    }
}

/// A bot's orders for the phase, as they are typed. `offered` is what the view's `choices` gave.
pub(crate) fn plan(view: &View, offered: Option<Vec<Order>>, strength: Strength, chance: &mut Chance) -> Vec<String> {
    let orders = search::best_orders(view, offered, trials(strength), chance);
    orders.iter().map(|order| order.typed(&view.design, &view.world)).collect()
}

pub(crate) struct Bots;

impl game::Bots for Bots {
    fn characters(&self) -> Vec<BotCharacter> {
        Strength::characters()
    }

    fn entries(&self) -> Box<dyn Iterator<Item = Form>> {
        Box::new(bots::entries())
    }

    /// A caretaker lets whatever its player has ordered stand.
    fn orders(&self, call: BotCall<'_>, chance: &mut Chance) -> String {
        let Some(view) = call.view.downcast::<View>().filter(|_| call.takes_turn) else { return String::new() };
        let strength = call.character.parse().unwrap_or(Strength::Searching);
        let orders = match view.slate.orders.is_empty() {
            true => plan(view, view.choices().unwrap_or_default(), strength, chance),
            false => Vec::new(),
        };
        orders.into_iter().chain(["ready".to_owned()]).collect::<Vec<_>>().join("\n")
    }
}
