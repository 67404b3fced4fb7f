//! Worlds that agree with a view, and what a phase would make of them.

use std::{collections::BTreeMap, sync::Arc};

use galaxy_engine::kit::{chance::Chance, dice::Dice};

use crate::{
    design::{Field, Kind, Visibility},
    formula::Evaluator,
    orders::Order,
    script::{Deed, Hook, Powers, Scene},
    view::View,
    world::{Record, RecordId, World},
};

/// More than any score is likely to be.
const VICTORY: f64 = 1e6;

/// They give `first` before anything from their seed.
pub(crate) fn dice_of(number: u64, first: &[u8]) -> Dice {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&number.to_le_bytes());
    Dice::scripted(seed, first)
}

/// Runs a hook on a world that stands for the truth.
fn act(view: &View, hook: Hook, world: &Arc<World>, orders: &[Order], seed: u64) -> Option<Scene> {
    let scene = Scene { world: Arc::clone(world), is_truth: true, ..view.scene(orders) };
    let scene = if hook == Hook::Setup { Scene { turn: 0, ..scene } } else { scene };
    view.design.script_with(hook)?.act(hook, scene, Powers::new(dice_of(seed, &[]), "", &BTreeMap::new())).ok()
}

/// Gives a secret field its known values by swapping, so that there stay as many of each as were dealt.
fn reconcile(world: &mut World, seen: &World, kind: &Kind, field: &Field, chance: &mut Chance) {
    let known = |id: RecordId| seen.get(id)?.values.get(&field.key);
    let ids: Vec<RecordId> = seen.of(&kind.key).map(|record| record.id).collect();
    for (id, value) in ids.iter().filter_map(|id| Some((*id, known(*id)?))) {
        let dealt = world.value(id, &field.key);
        if dealt == *value {
            continue;
        }
        let holders = ids.iter().filter(|id| known(**id) != Some(value) && world.value(**id, &field.key) == *value);
        if let Some(holder) = chance.pick(holders) {
            world.set(*holder, &field.key, dealt);
        }
        world.set(id, &field.key, value.clone());
    }
}

/// What the viewer cannot see is dealt by the script's `setup`, with other dice, or else has its first value.
pub(super) fn world(view: &View, chance: &mut Chance) -> World {
    let design = &*view.design;
    let is_public = |record: &Record| design.kind(&record.kind).is_some_and(|it| it.seen_by == Visibility::Everyone);
    let whole = |record: &Arc<Record>| {
        let mut record = Arc::clone(record);
        record.conform(design).then_some(record)
    };
    let mut world: World = view.world.all().filter_map(whole).collect();
    let secrets = design.kinds.iter().filter(|kind| kind.seen_by == Visibility::Everyone).flat_map(|kind| {
        kind.fields
            .iter()
            .filter(|it| it.seen_by != Visibility::Everyone && !it.is_computed())
            .map(move |it| (kind, it))
    });
    let mut bare: World = world.all().filter(|record| is_public(record)).cloned().collect();
    for (kind, field) in secrets.clone() {
        world.of(&kind.key).for_each(|record| bare.set(record.id, &field.key, field.first_value()));
    }
    let Some(Scene { world: dealt, .. }) = act(view, Hook::Setup, &Arc::new(bare), &[], chance.bits()) else {
        return world;
    };
    for (kind, field) in secrets {
        dealt.of(&kind.key).for_each(|record| world.set(record.id, &field.key, dealt.value(record.id, &field.key)));
        reconcile(&mut world, &view.world, kind, field, chance);
    }
    let is_unseen = |record: &&Arc<Record>| {
        !is_public(record)
            && record.owner(design) != view.side()
            && view.world.of(&record.kind).all(|it| it.name != record.name)
    };
    dealt.all().filter(is_unseen).for_each(|record| world.put(Arc::clone(record)));
    world
}

/// How well the viewer's side stands once these orders are resolved. None if the script fails, as it may in a world
/// that could never be.
pub(super) fn worth(view: &View, world: &Arc<World>, orders: &[Order], seed: u64) -> Option<f64> {
    let (design, side, phase) = (&*view.design, view.side()?, &view.turn.as_ref()?.phase);
    let (mut world, deeds) = match design.script_with(Hook::Resolve) {
        Some(_) => act(view, Hook::Resolve, world, orders, seed).and_then(|it| Some((it.world, it.powers?.deeds)))?,
        None => (Arc::clone(world), Vec::new()),
    };
    // What the script leaves, a game master is taken to carry out.
    let is_answered = |at: usize| deeds.iter().any(|deed| matches!(deed, Deed::Answer(each, _) if *each == at));
    for (_, order) in orders.iter().enumerate().filter(|(at, _)| !view.is_unattended && !is_answered(*at)) {
        order.outcome(design, &world).iter().for_each(|changes| Arc::make_mut(&mut world).apply(changes));
    }
    for routine in design.routines.iter().filter(|routine| routine.phase == phase.key) {
        let (assignment, filter) = design.read_routine(routine, false).ok()?;
        let truth = Evaluator::of_truth(design, &world);
        let ids: Vec<_> = world.of(&routine.kind).map(|it| it.id).filter(|id| truth.holds(&filter, *id)).collect();
        drop(truth);
        world = Arc::new(assignment.made_to(design, &world, &ids));
    }
    let scene = || Scene { world: Arc::clone(&world), is_truth: true, ..view.scene(&[]) };
    let score = match (design.script_with(Hook::Score), design.standings.first()) {
        (Some(script), _) => script.score(scene(), side).ok()?,
        (None, Some(field)) => Evaluator::of_truth(design, &world).field(world.get(side)?, field).number() as f64,
        (None, None) => 0.0,
    };
    Some(match design.script_with(Hook::Winners).map(|script| script.winners(scene())).transpose().ok()?.flatten() {
        Some(winners) if winners.contains(&side) => score + VICTORY / winners.len() as f64,
        Some(_) => score - VICTORY,
        None => score,
    })
}
