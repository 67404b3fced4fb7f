//! The table `game`. `galaxy.d.luau` gives its types, and `docs/scripts.md` describes it.

use std::{collections::VecDeque, sync::Arc};

use galaxy_engine::kit::{dice::Expression, lookup::hint, name::caseless, prose::list};
use indexmap::IndexMap;
use mlua::{Function, Lua, LuaString, Table, Value as Luau, Variadic};

use super::{
    Deed, Scene,
    records::{Label, Words, charge, described, from_luau, id_in, order_tables, scene, set, sorted_keys, text_of},
    scene::{fail, part},
};
use crate::{
    design::{DISCARDED, Holds, OWNER, Visibility},
    limits::{MAX_RECORDS, MAX_TEXT_CHARS},
    state::{NextPhase, Readers, Reveal, Source},
    world::{RecordId, Value},
};

pub(super) const NAMES: [&str; 22] = [
    "turn",
    "phase",
    "players",
    "all",
    "find",
    "exists",
    "add",
    "remove",
    "neighbours",
    "path",
    "orders",
    "answer",
    "carry_out",
    "roll",
    "consult",
    "shuffle",
    "draw",
    "tell",
    "announce",
    "reveal",
    "refer",
    "go_to",
];

pub(super) fn unknown(name: &str) -> String {
    format!("There is no “game.{name}”.{}", hint(name, &NAMES))
}

pub(super) fn table(lua: &Lua) -> mlua::Result<Table> {
    lua.create_table_from([
        ("players", lua.create_function(|lua, ()| Ok(scene(lua)?.players.clone()))?),
        ("all", lua.create_function(all)?),
        ("find", lua.create_function(find)?),
        ("exists", lua.create_function(|lua, id: RecordId| Ok(scene(lua)?.world.get(id).is_some()))?),
        ("add", lua.create_function(add)?),
        ("remove", lua.create_function(remove)?),
        (
            "neighbours",
            lua.create_function(|lua, id| lua.create_sequence_from(borders(&*scene(lua)?, id)?.iter().copied()))?,
        ),
        ("path", lua.create_function(path)?),
        ("orders", lua.create_function(orders)?),
        ("answer", lua.create_function(answer)?),
        ("carry_out", lua.create_function(carry_out)?),
        ("roll", lua.create_function(roll)?),
        ("consult", lua.create_function(consult)?),
        ("shuffle", lua.create_function(shuffle)?),
        ("draw", lua.create_function(draw)?),
        ("tell", lua.create_function(tell)?),
        ("announce", lua.create_function(|lua, Words(text)| act(lua, Deed::Tell(Readers::Everyone, text)))?),
        ("reveal", lua.create_function(reveal)?),
        ("refer", lua.create_function(|lua, Words(text)| act(lua, Deed::Note(format!("For you to settle: {text}"))))?),
        ("go_to", lua.create_function(go_to)?),
        ("print", lua.create_function(print)?),
    ])
}

fn act(lua: &Lua, deed: Deed) -> mlua::Result<()> {
    scene(lua)?.powers()?.add(deed)
}

/// One record, or a list of them.
fn records_in(given: &Luau) -> mlua::Result<Vec<RecordId>> {
    match (id_in(given), given) {
        (Some(id), _) => Ok(vec![id]),
        (_, Luau::Table(list)) => list.sequence_values().collect(),
        _ => fail(format!("A record or a list of them is needed here, and this is {}.", described(given))),
    }
}

fn sides_in(scene: &Scene, given: &Luau) -> mlua::Result<Vec<RecordId>> {
    let (ids, sides) = (records_in(given)?, scene.design.sides());
    for record in ids.iter().map(|id| scene.record(*id)) {
        let record = record?;
        if record.kind != sides.key {
            return fail(format!("{} is not one of the {}.", record.name, sides.plural));
        }
    }
    Ok(indexmap::IndexSet::<RecordId>::from_iter(ids).into_iter().collect())
}

/// A table's entries by key, in order.
fn entries(lua: &Lua, given: Option<Table>) -> mlua::Result<Vec<(String, Luau)>> {
    let Some(given) = given else { return Ok(Vec::new()) };
    let entry = |key: mlua::Result<String>| key.and_then(|key| Ok((key.clone(), given.raw_get(key)?)));
    sorted_keys(lua, given.clone())?.sequence_values().map(entry).collect()
}

fn all(lua: &Lua, (kind, filter): (LuaString, Option<Table>)) -> mlua::Result<Table> {
    let (filter, mut scene, kind) = (entries(lua, filter)?, scene(lua)?, kind.to_str()?);
    charge(lua, scene.world.all().len())?;
    let world = Arc::clone(&scene.world);
    let mut found: Vec<_> = world.of(&scene.kind(&kind)?.key).map(|record| record.id).collect();
    for (key, given) in filter {
        let holds = &scene.field(&kind, &key)?.holds;
        // A table cannot hold nil, so false asks for an empty field.
        let given = if given == Luau::Boolean(false) && *holds != Holds::YesNo { Luau::Nil } else { given };
        let wanted = from_luau(&scene, holds, &key, &given)?;
        found.retain(|id| match world.get(*id).and_then(|record| record.values.get(&key)) {
            Some(value) => *value == wanted,
            None => scene.missing_value(*id, &key).is_ok_and(|value| value == wanted),
        });
    }
    lua.create_sequence_from(found)
}

fn find(lua: &Lua, (kind, Words(name)): (String, Words)) -> mlua::Result<Option<RecordId>> {
    let (scene, name) = (scene(lua)?, caseless(&name));
    charge(lua, scene.world.all().len())?;
    Ok(scene.world.of(&scene.kind(&kind)?.key).find(|record| record.name.key() == name).map(|record| record.id))
}

fn add(lua: &Lua, (kind, Words(name), fields): (String, Words, Option<Table>)) -> mlua::Result<RecordId> {
    let (fields, mut scene) = (entries(lua, fields)?, scene(lua)?);
    charge(lua, scene.world.all().len())?;
    let id = scene.add(&kind, &name)?;
    fields.iter().try_for_each(|(key, given)| set(&mut scene, id, key, given))?;
    Ok(id)
}

fn remove(lua: &Lua, id: RecordId) -> mlua::Result<()> {
    let mut scene = scene(lua)?;
    charge(lua, scene.world.all().len())?;
    scene.remove(id)
}

fn borders(scene: &Scene, id: RecordId) -> mlua::Result<&[RecordId]> {
    let record = scene.record(id)?;
    if scene.design.is_region(&record.kind) {
        Ok(record.borders())
    } else {
        fail(format!("{} is no region.", record.name))
    }
}

/// The regions after `from`, up to and with `to`.
fn path(
    lua: &Lua,
    (from, to, can_pass): (RecordId, RecordId, Option<Function>),
) -> mlua::Result<Option<Vec<RecordId>>> {
    borders(&*scene(lua)?, to)?;
    let (mut came_from, mut edge) = (IndexMap::from([(from, from)]), VecDeque::from([from]));
    while let Some(here) = edge.pop_front().filter(|_| !came_from.contains_key(&to)) {
        let around = borders(&*scene(lua)?, here)?.to_vec();
        charge(lua, 8 * around.len())?;
        for next in around {
            if came_from.contains_key(&next) {
                continue;
            }
            came_from.insert(next, here);
            if next == to || can_pass.as_ref().map_or(Ok(true), |can_pass| can_pass.call(next))? {
                edge.push_back(next);
            }
        }
    }
    let back = std::iter::successors(Some(to), |at| came_from.get(at).copied()).take_while(|at| *at != from);
    Ok(came_from.contains_key(&to).then(|| back.collect::<Vec<_>>().into_iter().rev().collect()))
}

fn orders(lua: &Lua, verb: Option<String>) -> mlua::Result<Table> {
    let (tables, scene) = (order_tables(lua)?, scene(lua)?);
    charge(lua, scene.orders.len())?;
    if let Some(key) = verb.as_ref().filter(|key| *key != "note") {
        part(&scene.design.verbs, key, "order")?;
    }
    let is_wanted = |key: Option<&str>| verb.as_ref().is_none_or(|verb| verb == key.unwrap_or("note"));
    let wanted = scene.orders.iter().zip(tables.all()).filter(|(order, _)| is_wanted(order.verb.as_deref()));
    lua.create_sequence_from(wanted.map(|(_, table)| table))
}

fn answer(lua: &Lua, (order, text): (Table, Option<Words>)) -> mlua::Result<()> {
    let at = order_tables(lua)?.place_of(&order)?;
    act(lua, Deed::Answer(at, text.map(|Words(text)| text)))
}

/// Returns whether it could be.
fn carry_out(lua: &Lua, order: Table) -> mlua::Result<bool> {
    let at = order_tables(lua)?.place_of(&order)?;
    let mut scene = scene(lua)?;
    charge(lua, scene.world.all().len())?;
    if !scene.memory.carried_out.insert(at) {
        return fail("That order has been carried out already.");
    }
    let outcome = scene.orders[at].outcome(&scene.design, &scene.world);
    let text = match &outcome {
        Ok(changes) => scene.world_mut().map(|world| world.apply(changes)).map(|()| "done.".to_owned())?,
        Err(refusal) => refusal.message.clone(),
    };
    scene.powers()?.add(Deed::Answer(at, Some(text)))?;
    Ok(outcome.is_ok())
}

/// `describe` adds to the working, given the total.
fn roll_dice(
    scene: &mut Scene,
    dice: Expression,
    label: String,
    describe: impl Fn(i64) -> String,
) -> mlua::Result<i64> {
    let (powers, source) = (scene.powers()?, Source::Dice(dice.clone()));
    let faces = powers.faces(&source, 0);
    let total = dice.total(&faces);
    powers.add(Deed::Roll { label, source, result: dice.working(&faces) + &describe(total), faces })?;
    Ok(total)
}

fn roll(lua: &Lua, (dice, Label(label)): (String, Label)) -> mlua::Result<f64> {
    roll_dice(&mut *scene(lua)?, dice.parse().or_else(fail)?, label, |_| String::new()).map(|total| total as f64)
}

fn consult(lua: &Lua, (key, Label(label)): (String, Label)) -> mlua::Result<(String, f64)> {
    let mut scene = scene(lua)?;
    let table = part(&scene.design.tables, &key, "roll table")?.clone();
    let total = roll_dice(&mut scene, table.dice.clone(), label, |total| format!(". {}", table.reading(total)))?;
    Ok((table.row(total).to_owned(), total as f64))
}

/// The first `count` of a shuffle of so many things, each by its place.
fn shuffled(
    scene: &mut Scene,
    size: usize,
    count: usize,
    label: String,
    name: impl Fn(&Scene, usize) -> String,
) -> mlua::Result<Vec<usize>> {
    const MOST_NAMED: usize = 50;
    if size > MAX_RECORDS {
        return fail(format!("At most {MAX_RECORDS} things can be shuffled."));
    }
    let source = Source::Shuffle(size as u32);
    let faces = scene.powers()?.faces(&source, count);
    let places: Vec<usize> = faces.iter().map(|face| *face as usize).collect();
    let names = places.iter().take(MOST_NAMED).map(|at| name(scene, *at).chars().take(60).collect::<String>());
    let result = list(names.chain((places.len() > MOST_NAMED).then(|| "more".to_owned())), "and");
    scene.powers()?.add(Deed::Roll { label, source, faces, result })?;
    Ok(places)
}

fn shuffle(lua: &Lua, (items, Label(label)): (Table, Label)) -> mlua::Result<Table> {
    let (mut scene, size) = (scene(lua)?, items.raw_len());
    charge(lua, 8 * size)?;
    let item = |at: usize| items.raw_get::<Luau>(at + 1).unwrap_or_default();
    let places = shuffled(&mut scene, size, size, label, |scene, at| text_of(scene, &item(at)))?;
    lua.create_sequence_from(places.into_iter().map(item))
}

/// Into a side's hand, or turned up and discarded. None if the deck is empty.
fn draw(lua: &Lua, (kind, side, Label(label)): (String, Luau, Label)) -> mlua::Result<Option<RecordId>> {
    let mut scene = scene(lua)?;
    charge(lua, scene.world.all().len())?;
    if !scene.kind(&kind)?.is_deck {
        return fail(format!("“{kind}” is not a deck."));
    }
    let hand = if side.is_nil() { None } else { sides_in(&scene, &side)?.pop() };
    let deck = scene.world.deck(&kind);
    if deck.is_empty() {
        return Ok(None);
    }
    let card =
        deck[shuffled(&mut scene, deck.len(), 1, label, |scene, at| scene.world.name_of(deck[at]).to_owned())?[0]];
    let (field, value) = hand.map_or((DISCARDED, Value::YesNo(true)), |side| (OWNER, side.into()));
    scene.world_mut()?.set(card, field, value);
    Ok(Some(card))
}

fn tell(lua: &Lua, (sides, Words(text)): (Luau, Words)) -> mlua::Result<()> {
    let sides = sides_in(&*scene(lua)?, &sides)?;
    act(lua, Deed::Tell(Readers::Sides(sides), text))
}

/// Everyone is named in so many words, so that a stray nil gives nothing away.
fn reveal(lua: &Lua, (records, to, field): (Luau, Luau, Option<String>)) -> mlua::Result<()> {
    let (records, mut scene) = (records_in(&records)?, scene(lua)?);
    let to = match &to {
        Luau::String(word) if *word == "everyone" => Readers::Everyone,
        sides => Readers::Sides(sides_in(&scene, sides)?),
    };
    for id in &records {
        let kind = scene.kind(&scene.record(*id)?.kind)?;
        let field = field.as_ref().map(|key| scene.field(&kind.key, key)).transpose()?;
        if field.map_or(kind.seen_by, |field| kind.visibility_of(field)) > Visibility::Revealed {
            return fail(format!("The design does not let “{}” be revealed.", field.map_or(&kind.key, |it| &it.key)));
        }
    }
    scene.powers()?.add(Deed::Reveal(Reveal { records, field, to }))
}

fn go_to(lua: &Lua, (phase, sides): (String, Luau)) -> mlua::Result<()> {
    let mut scene = scene(lua)?;
    part(&scene.design.phases, &phase, "phase")?;
    let sides = (!sides.is_nil()).then(|| sides_in(&scene, &sides)).transpose()?;
    scene.powers()?.add(Deed::GoTo(NextPhase { phase, sides }))
}

fn print(lua: &Lua, values: Variadic<Luau>) -> mlua::Result<()> {
    let mut scene = scene(lua)?;
    let words = values.iter().flat_map(|value| (text_of(&scene, value) + " ").chars().collect::<Vec<_>>());
    let text: String = "Prints: ".chars().chain(words).take(MAX_TEXT_CHARS).collect();
    scene.powers.as_mut().map_or(Ok(()), |powers| powers.add(Deed::Note(text.trim_end().to_owned())))
}
