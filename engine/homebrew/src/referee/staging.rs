//! Setting up a position in the workshop. No campaign can do this.

use std::sync::Arc;

use super::{Done, Referee};
use crate::{
    design::Phase,
    events::Event,
    rows::{Row, Writer},
    sight::look_around,
    state::Step,
    world::{RecordId, World},
};

impl Referee<'_> {
    /// Players see it at once.
    fn stage(&mut self, world: &World) -> Done {
        self.check_sides_are_kept(world)?;
        let state = &self.state;
        let sightings = look_around(&state.design, world, &state.sightings, state.turn_number());
        self.record(Event::Worked(Arc::new(Step { changes: state.draft.changes_to(world), ..Step::default() })));
        self.record(Event::Published(sightings));
        Ok(())
    }

    pub fn stage_row(&mut self, row: Row<'_>) -> Done {
        let world = Writer::write(&self.state.design, &self.state.draft, &self.state.draft, self.dice, &[row])?;
        self.stage(&world)
    }

    pub fn stage_removal(&mut self, ids: Vec<RecordId>) -> Done {
        let mut world = World::clone(&self.state.draft);
        world.remove(&ids.into_iter().collect());
        self.stage(&world)
    }

    /// With those who are in play as the records now stand.
    pub fn stage_turn(&mut self, number: u32, phase: &Phase) -> Done {
        self.open_phase(number, phase, None)
    }
}
