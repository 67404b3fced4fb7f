//! The jump track, Destinations and the way to Kobol.

use std::sync::Arc;

use galaxy_engine::{
    kit::{notice::Topic, refusal::refuse},
    tabletop::{
        cards::{all_of, describe, find, replace, take},
        effects::Resolution,
        parsed::{ParsedOrder, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{DESTINATION_VALUES, Deal, FTL_CONTROL},
    settings::{JUMP_END, KOBOL_DISTANCE, SLEEPER_DISTANCE, ftl_loss},
    state::{AREAS, Place, Resource, Task},
};
use crate::{actions::ActionView, effect};

/// The highest roll that loses population.
const BAD_JUMP: u8 = 6;
const DESTINATIONS_DRAWN: usize = 2;

impl Referee<'_> {
    pub(super) fn prepare_jump(&mut self, spaces: i32) {
        let end = self.company.number(JUMP_END);
        self.open.jump = self.open.jump.saturating_add_signed(spaces).min(end);
        self.log(format!("The fleet marker is on space {} of {end}.", self.open.jump));
        self.open.first((self.open.jump == end).then_some(Task::Jump));
    }

    pub(super) fn jump(&mut self) {
        if self.open.distance >= KOBOL_DISTANCE {
            if !self.is_exhausted(Task::Jump) {
                self.finish(true, "The fleet makes its last jump, and reaches Kobol.");
            }
            return;
        }
        for seat in self.company.seats() {
            if let (Place::Space(_), Some(hangar)) = (&self.open.player(seat).place, self.landing_place()) {
                self.put(seat, hangar);
            }
        }
        for area in AREAS {
            self.recall_civilians(area, self.open.space(area).civilians, None);
            self.open.vipers_in_reserve += std::mem::take(self.open.space_mut(area)).vipers;
        }
        self.open.basestars.clear();
        self.secret.offered = (0..DESTINATIONS_DRAWN).map_while(|_| self.secret.destinations.pop()).collect();
        self.announce(Topic::War, "The fleet jumps, and leaves the Cylon ships behind.");
        self.open.first([Task::ChooseDestination, Task::Thresholds, Task::ResetMarker]);
    }

    pub(super) fn pass_thresholds(&mut self) {
        if self.open.distance >= SLEEPER_DISTANCE && !std::mem::replace(&mut self.open.have_sleepers_woken, true) {
            self.announce(Topic::Spies, "Sleeper Agents: every player is dealt another loyalty card.");
            let sympathizer = self.deal_round(Deal::Sleeper);
            self.open.first(sympathizer.map(Task::Sympathizer));
        }
        if self.open.distance >= KOBOL_DISTANCE {
            self.announce(Topic::War, "Kobol is within reach: the next jump wins the game for the humans.");
        }
    }
}

pub(super) fn order(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&[])?;
    let action = view.human_action(parsed)?;
    view.stands_at(&action, FTL_CONTROL, "BSG-8.1")?;
    let Some(loss) = ftl_loss(&view.company, view.open.jump) else {
        let end = view.company.number(JUMP_END);
        refuse!(
            "BSG-R2",
            "FTL Control works only on spaces {} and {}, and the marker is on {}.",
            end - 2,
            end - 1,
            view.open.jump
        );
    };
    effect(move |referee| {
        let roll = referee.d8("jumps");
        let lost = -referee.turn_dial(Resource::Population, if roll <= BAD_JUMP { -(loss as i32) } else { 0 });
        let cost =
            if lost > 0 { format!("{lost} population is left behind") } else { "nobody is left behind".to_owned() };
        referee.act(&action, &format!("orders an early jump, and rolls {roll}: {cost}"));
        referee.open.first([Task::Jump]);
    })
}

pub(super) fn keep(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.me()?;
    if view.open.task() != Some(&Task::ChooseDestination) || !view.is_awaited() {
        return view.not_now("BSG-8.2", "You have no Destination to choose.");
    }
    let (name, values) = split(parsed.words, &["with"]);
    let mut kept =
        find(name, all_of(&view.open.cards.destinations, &view.seen.destinations), "among the two that you drew")?
            .clone();
    let values = values.filter(|values| !values.is_empty());
    let is_described = values.is_some();
    if let Some(values) = values {
        kept = describe(&kept, &DESTINATION_VALUES, values, "BSG-8.2")?.0;
    }
    let Some(distance) = kept.distance else {
        refuse!("BSG-8.2", "Type that card’s values: add “with distance 2, fuel -1”, or whatever it shows.")
    };
    effect(move |referee| {
        referee.open.destinations.extend(take(&mut referee.secret.offered, &kept.id));
        referee.secret.destinations.splice(..0, referee.secret.offered.drain(..));
        referee.open.distance += distance;
        let changes = referee.turn_dials(kept.changes());
        let news = format!(
            "{} takes the fleet to {}: {changes}. The distance travelled is {}.",
            referee.name(me),
            kept.name,
            referee.open.distance
        );
        referee.announce(Topic::War, news);
        let arrival = (referee.company.is_automatic() && !kept.on_arrival.is_empty())
            .then(|| Task::Cards(vec![Resolution::new(me, &kept.name, &kept.on_arrival)]));
        // The safe default gives 0 for want of the card, and that must not bind its other copies.
        if is_described && distance > 0 {
            replace(&mut Arc::make_mut(&mut referee.open.cards).destinations, kept);
        }
        referee.open.then(arrival);
    })
}
