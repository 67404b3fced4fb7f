//! What must be seen to before the turn.

use galaxy_engine::kit::prose::count;

use super::{Card, Choice, Icon, bulk, planets};
use crate::{model::Progress, order::Order, view::View};

pub(super) fn cards(view: &View) -> Vec<Card> {
    let me = &view.me;
    let mut cards = Vec::new();
    if !view.incoming.is_empty() || view.calendar.paused {
        return cards;
    }
    if me.report_unfiled {
        let mut card = Card::new(Icon::Letter, "Your report", "It must be confirmed before your next turn.");
        card.offer(None, [Choice::new(view, "File the report", &Order::FileReport)], None);
        cards.push(card);
    }
    for planet in me.planets.iter().filter(|planet| planet.excess() > 0) {
        let facts =
            format!("It has lost people. Demolish {} before your other orders.", count(planet.excess(), "improvement"));
        let mut card = Card::new(Icon::Planet(planet.kind), &planet.name, facts);
        card.offer(None, planets::demolitions(view, planet), None);
        cards.push(card);
    }
    if !me.owed.is_empty() && me.catching_up.is_none() && me.today.progress == Progress::NotOpened {
        let mut card = Card::new(
            Icon::Letter,
            count(me.owed.len(), "missed turn"),
            "In each you may still collect, explore and grow. Play them or give them up before today’s.",
        );
        let others = [
            Choice::new(view, "Play the oldest myself", &Order::CatchUp),
            Choice::new(view, "Give them up", &Order::SkipMissedTurns),
        ];
        card.offer(
            None,
            [true, false].into_iter().filter_map(|also_grow| bulk::catch_up(view, also_grow)).chain(others),
            None,
        );
        cards.push(card);
    }
    cards
}
