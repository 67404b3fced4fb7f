//! Whom a bot fears, and whom it preys on. It counts only the planets that it has heard of.

use galaxy_engine::kit::seat::Seat;

use super::Plan;
use crate::{View, model::PlanetRef};

impl View {
    pub fn known_planets(&self, owner: Seat) -> impl Iterator<Item = PlanetRef> {
        let planets = self.me.known.iter().filter(move |known| known.owner == owner && known.force.is_none());
        planets.map(move |known| PlanetRef { owner, name: known.name.clone() })
    }

    /// A rival who is on the way to victory: larger than the viewer, and with two fifths of all colonies or more.
    pub fn runaway(&self) -> Option<Seat> {
        let (own, sizes) =
            (self.me.planets.len(), || self.rivals().map(|it| (self.known_planets(it.seat).count(), it.seat)));
        let all = own + sizes().map(|(planets, _)| planets).sum::<usize>();
        sizes().max().filter(|(planets, _)| *planets > own && 5 * planets >= 2 * all).map(|(_, seat)| seat)
    }
}

impl Plan<'_> {
    /// The one against whom all others should stand together.
    pub(super) fn common_enemy(&self) -> Option<Seat> {
        let is_open = |seat: &Seat| self.view.rivals().any(|rival| rival.seat == *seat && rival.truce_days_left == 0);
        self.view.runaway().filter(|seat| self.temper().gangs_up && is_open(seat))
    }

    /// The common enemy, or else the smallest rival within reach.
    pub(super) fn prey(&self) -> Option<Seat> {
        let sizes = self
            .view
            .rivals()
            .filter(|rival| rival.truce_days_left == 0)
            .map(|rival| (self.view.known_planets(rival.seat).count(), rival.seat));
        // Among equals, each bot starts from the seat after its own, so that no seat is everyone's first choice.
        let smallest =
            || sizes.min_by_key(|(planets, seat)| (*planets == 0, *planets, seat.0.wrapping_sub(self.view.me.seat.0)));
        self.common_enemy().or_else(|| smallest().map(|(_, seat)| seat))
    }
}
