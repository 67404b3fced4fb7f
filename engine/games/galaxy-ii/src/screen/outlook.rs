//! The game as a draft would leave it, at each point where a button can put an order.

use galaxy_engine::{
    draft::{self, PreviewLine, Verdict},
    kit::refusal::Refusal,
};

use super::editing::read;
use crate::{
    check::check,
    model::Phase,
    order::{Order, Timing},
    view::View,
};

/// None is before the turn opens.
const POINTS: [Option<Phase>; 4] = [None, Some(Phase::Economy), Some(Phase::Expansion), Some(Phase::Military)];

pub struct Outlook {
    /// For each of `POINTS`: the index of the line that its orders go before, and the view as the lines above leave it.
    places: [(usize, View); 4],
    pub lines: Vec<PreviewLine>,
    pub after: View,
}

/// A point's orders go before those of later phases, and before the `end` of the turn in play.
fn comes_after(order: &Order, point: Option<Phase>) -> bool {
    match order.timing() {
        _ if *order == Order::End => true,
        Timing::InPhase(phase) => Some(phase) > point,
        Timing::InTurn => point.is_none(),
        _ => false,
    }
}

fn places(view: &View, lines: &[&str]) -> [(usize, View); 4] {
    let lines = if view.incoming.is_empty() { lines } else { &[] };
    let mut view = view.clone();
    let mut places: [Option<(usize, View)>; 4] = Default::default();
    for (at, line) in lines.iter().enumerate() {
        let Ok(order) = read(&view, line) else { continue };
        let ends_a_missed_turn = order == Order::End && view.me.catching_up.is_some();
        for (place, point) in places.iter_mut().zip(POINTS) {
            if ends_a_missed_turn {
                *place = None;
            } else if place.is_none() && comes_after(&order, point) {
                *place = Some((at, view.clone()));
            }
        }
        if let Ok(checked) = check(&view, &order) {
            checked.apply_to(&mut view);
        }
    }
    places.map(|place| place.unwrap_or_else(|| (lines.len(), view.clone())))
}

impl Outlook {
    /// A draft that is past its limits counts as empty.
    pub fn of(view: &View, draft: &str) -> Self {
        let lines = draft::check_size(draft).map(|()| draft::lines(draft.trim_end())).unwrap_or_default();
        let mut after = view.clone();
        let checked = after.rehearse(&lines, 1).collect();
        Self { places: places(view, &lines), lines: checked, after }
    }

    fn place(&self, point: Option<Phase>) -> &(usize, View) {
        &self.places[point.map_or(0, |phase| phase as usize + 1)]
    }

    pub fn before_the_turn(&self) -> &View {
        &self.place(None).1
    }

    pub fn during(&self, phase: Phase) -> &View {
        &self.place(Some(phase)).1
    }

    /// Where lines that open with this one belong.
    pub(super) fn place_for(&self, line: &str) -> Result<&(usize, View), Refusal> {
        let order = read(&self.after, line).or_else(|_| read(self.before_the_turn(), line))?;
        let must_shed = self.before_the_turn().me.planets.iter().any(|planet| planet.excess() > 0);
        Ok(self.place(match (order.timing(), order) {
            (Timing::InPhase(phase), _) => Some(phase),
            (_, Order::Demolish { .. }) if !must_shed => Some(Phase::Economy),
            (_, Order::Migrate { .. } | Order::Rename { .. }) => Some(Phase::Expansion),
            (_, Order::Lift { .. } | Order::Disband { .. } | Order::Standing { .. } | Order::End) => {
                Some(Phase::Military)
            }
            _ => None,
        }))
    }

    /// The first, with its number.
    pub fn refused(&self) -> Option<(usize, &Refusal)> {
        self.lines.iter().find_map(|line| match &line.verdict {
            Verdict::Refused(refusal) => Some((line.number, refusal)),
            _ => None,
        })
    }
}
