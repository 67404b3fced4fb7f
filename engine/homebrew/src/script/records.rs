//! Records and orders as a script holds them. A record is only its id, so nothing is copied and it can be a key.

use std::{ffi::c_void, rc::Rc};

use mlua::{AppDataRefMut, FromLua, IntoLua, LightUserData, Lua, LuaString, Table, Value as Luau};

use super::{
    Scene,
    machine::Meter,
    scene::{fail, part},
};
use crate::{
    design::{Holds, keyed},
    limits::{MAX_NUMBER, short_text},
    orders::{Order, Origin},
    rows::NAME,
    world::{RecordId, Value},
};

/// How many records can be gone through for one unit of fuel.
const RECORDS_PER_FUEL: usize = 8;

/// The tables of the scene's orders, once they have been asked for.
#[derive(Default)]
pub(super) struct Orders(Vec<Table>);

impl IntoLua for RecordId {
    fn into_lua(self, _: &Lua) -> mlua::Result<Luau> {
        Ok(Luau::LightUserData(LightUserData(std::ptr::without_provenance_mut::<c_void>(self.0 as usize))))
    }
}

impl FromLua for RecordId {
    fn from_lua(value: Luau, _: &Lua) -> mlua::Result<Self> {
        id_in(&value).map_or_else(|| fail(format!("A record is needed here, and this is {}.", described(&value))), Ok)
    }
}

/// A text, or a number or record that stands for one.
pub(super) struct Words(pub String);

impl FromLua for Words {
    fn from_lua(value: Luau, lua: &Lua) -> mlua::Result<Self> {
        match value {
            Luau::Nil | Luau::Table(_) | Luau::Function(_) => {
                fail(format!("A text is needed here, and this is {}.", described(&value)))
            }
            _ => Ok(Self(text_of(&*scene(lua)?, &value))),
        }
    }
}

/// What a roll is for.
pub(super) struct Label(pub String);

impl FromLua for Label {
    fn from_lua(value: Luau, lua: &Lua) -> mlua::Result<Self> {
        if value.is_nil() {
            return fail("A label is needed here, which says what the roll or draw is for.");
        }
        Words::from_lua(value, lua).map(|Words(label)| Self(label))
    }
}

pub(super) fn id_in(value: &Luau) -> Option<RecordId> {
    if let Luau::LightUserData(handle) = value { handle.0.addr().try_into().ok().map(RecordId) } else { None }
}

pub(super) fn described(value: &Luau) -> &'static str {
    match value {
        Luau::Nil => "nil",
        Luau::Boolean(_) => "true or false",
        Luau::Integer(_) | Luau::Number(_) => "a number",
        Luau::String(_) => "a text",
        Luau::LightUserData(_) => "a record",
        Luau::Table(_) => "a table",
        _ => "a function",
    }
}

pub(super) fn scene(lua: &Lua) -> mlua::Result<AppDataRefMut<'_, Scene>> {
    lua.app_data_mut().map_or_else(|| fail("No game is running."), Ok)
}

/// Pays for going through so many records.
pub(super) fn charge(lua: &Lua, records: usize) -> mlua::Result<()> {
    lua.app_data_ref::<Rc<Meter>>().map_or(Ok(()), |meter| meter.burn((records / RECORDS_PER_FUEL) as u64))
}

fn to_luau(lua: &Lua, scene: &Scene, value: &Value) -> mlua::Result<Luau> {
    match value {
        Value::YesNo(is_yes) => Ok(Luau::Boolean(*is_yes)),
        Value::Number(number) => Ok(Luau::Number(*number as f64)),
        Value::Text(text) => text.as_str().into_lua(lua),
        Value::Link { link } if scene.is_known(*link) => link.into_lua(lua),
        Value::Link { .. } | Value::Blank => Ok(Luau::Nil),
    }
}

/// For a field or a blank of this name.
pub(super) fn from_luau(scene: &Scene, holds: &Holds, name: &str, given: &Luau) -> mlua::Result<Value> {
    let whole = |number: f64| (number.fract() == 0.0 && number.abs() <= MAX_NUMBER as f64).then_some(number as i64);
    let value = match (holds, given) {
        (Holds::Text | Holds::Choice(_) | Holds::Link(_), Luau::Nil) => Some(Value::Blank),
        (Holds::YesNo, Luau::Boolean(is_yes)) => Some(Value::YesNo(*is_yes)),
        (Holds::Number | Holds::Computed(_), Luau::Integer(number)) => whole(*number as f64).map(Value::Number),
        (Holds::Number | Holds::Computed(_), Luau::Number(number)) => whole(*number).map(Value::Number),
        (Holds::Text | Holds::Choice(_), Luau::String(text)) => {
            let text = short_text(&text.to_str()?).or_else(fail)?;
            Some(if text.is_empty() { Value::Blank } else { Value::Text(text) }).filter(|value| holds.takes(value))
        }
        (Holds::Link(kind), _) => {
            id_in(given).filter(|id| scene.world.get(*id).is_some_and(|it| it.kind == *kind)).map(Value::from)
        }
        _ => None,
    };
    let wanted = || match holds {
        Holds::Number | Holds::Computed(_) => "a whole number of at most a million million".to_owned(),
        Holds::Text => "a text".to_owned(),
        Holds::YesNo => "true or false".to_owned(),
        Holds::Choice(choices) => format!("one of “{}”", choices.join("”, “")),
        Holds::Link(kind) => format!("a record of the kind “{kind}” that has not been removed"),
    };
    value.map_or_else(|| fail(format!("“{name}” takes {}. It was given {}.", wanted(), shown(scene, given))), Ok)
}

fn shown(scene: &Scene, value: &Luau) -> String {
    match value {
        Luau::Table(_) | Luau::Function(_) => described(value).to_owned(),
        Luau::String(text) => format!("“{}”", text.to_string_lossy()),
        _ => text_of(scene, value),
    }
}

/// It never shows an address.
pub(super) fn text_of(scene: &Scene, value: &Luau) -> String {
    match value {
        Luau::LightUserData(_) => {
            id_in(value).and_then(|id| scene.record(id).ok()).map(|it| it.name.to_string()).unwrap_or_default()
        }
        Luau::String(text) => text.to_string_lossy(),
        Luau::Boolean(is_yes) => is_yes.to_string(),
        Luau::Integer(number) => number.to_string(),
        Luau::Number(number) => number.to_string(),
        _ => described(value).to_owned(),
    }
}

fn get(lua: &Lua, (id, key): (RecordId, LuaString)) -> mlua::Result<Luau> {
    let (mut scene, key) = (scene(lua)?, key.to_str()?);
    let record = scene.record(id)?;
    match record.values.get(&*key) {
        Some(value) => to_luau(lua, &scene, value),
        None if &*key == NAME => record.name.as_str().into_lua(lua),
        None => {
            let value = scene.missing_value(id, &key)?;
            to_luau(lua, &scene, &value)
        }
    }
}

pub(super) fn set(scene: &mut Scene, id: RecordId, key: &str, given: &Luau) -> mlua::Result<()> {
    if key == NAME {
        let Luau::String(name) = given else {
            return fail(format!("A name is a text, and this is {}.", described(given)));
        };
        return scene.rename(id, &name.to_str()?);
    }
    let field = scene.field(&scene.record(id)?.kind, key)?;
    if field.is_computed() {
        return fail(format!("“{key}” is worked out by its formula, and cannot be set."));
    }
    let value = from_luau(scene, &field.holds, key, given)?;
    scene.edit(id)?.values.insert(key.to_owned(), value);
    Ok(())
}

pub(super) fn install(lua: &Lua) -> mlua::Result<()> {
    let assign =
        |lua: &Lua, (id, key, given): (RecordId, LuaString, Luau)| set(&mut *scene(lua)?, id, &key.to_str()?, &given);
    let join = |lua: &Lua, (a, b): (Luau, Luau)| scene(lua).map(|scene| text_of(&scene, &a) + &text_of(&scene, &b));
    let methods = lua.create_table_from([
        ("__index", lua.create_function(get)?),
        ("__newindex", lua.create_function(assign)?),
        ("__tostring", lua.create_function(|lua, record: Luau| Ok(text_of(&*scene(lua)?, &record)))?),
        ("__concat", lua.create_function(join)?),
    ])?;
    lua.set_type_metatable::<LightUserData>(Some(methods));
    Ok(())
}

/// Numbers, then texts, then false and true, then records in the order of their making.
pub(super) fn sorted_keys(lua: &Lua, items: Table) -> mlua::Result<Table> {
    #[derive(PartialEq, PartialOrd)]
    enum Key {
        Number(f64),
        Text(Vec<u8>),
        YesNo(bool),
        Record(Option<usize>, RecordId),
    }
    let (scene, mut keys) = (scene(lua)?, Vec::new());
    items.for_each(|key: Luau, _: bool| {
        keys.push(match (&key, id_in(&key)) {
            (_, Some(id)) => Key::Record(scene.world.place_of(id), id),
            (Luau::Integer(number), _) => Key::Number(*number as f64),
            (Luau::Number(number), _) => Key::Number(*number),
            (Luau::String(text), _) => Key::Text(text.as_bytes().to_vec()),
            (Luau::Boolean(is_yes), _) => Key::YesNo(*is_yes),
            _ => return fail("A table whose keys are tables or functions has no order, so it cannot be gone through."),
        });
        charge(lua, RECORDS_PER_FUEL)
    })?;
    keys.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    let sorted = lua.create_table_with_capacity(keys.len(), 0)?;
    for key in keys {
        match key {
            Key::Number(number) => sorted.raw_push(number),
            Key::Text(bytes) => sorted.raw_push(lua.create_string(bytes)?),
            Key::YesNo(is_yes) => sorted.raw_push(is_yes),
            Key::Record(_, id) => sorted.raw_push(id),
        }?;
    }
    Ok(sorted)
}

pub(super) fn order_table(lua: &Lua, scene: &Scene, order: &Order) -> mlua::Result<Table> {
    let table = lua.create_table_with_capacity(0, 3 + order.values.len())?;
    table.raw_set("side", order.side)?;
    table.raw_set("verb", order.verb.as_deref().unwrap_or("note"))?;
    table.raw_set("text", order.text.as_str())?;
    let verb = order.verb.as_ref().and_then(|key| keyed(&scene.design.verbs, key));
    for (blank, value) in verb.iter().flat_map(|verb| &verb.blanks).zip(&order.values) {
        table.raw_set(blank.key.as_str(), to_luau(lua, scene, value)?)?;
    }
    table.set_readonly(true);
    Ok(table)
}

/// One for each of the scene's orders, and the same each time.
pub(super) fn order_tables(lua: &Lua) -> mlua::Result<AppDataRefMut<'_, Orders>> {
    let (scene, mut tables) =
        (scene(lua)?, lua.app_data_mut::<Orders>().map_or_else(|| fail("No game is running."), Ok)?);
    for order in &scene.orders[tables.0.len()..] {
        tables.0.push(order_table(lua, &scene, order)?);
    }
    Ok(tables)
}

impl Orders {
    pub fn all(&self) -> &[Table] {
        &self.0
    }

    pub fn place_of(&self, order: &Table) -> mlua::Result<usize> {
        self.0.iter().position(|each| each == order).map_or_else(|| fail("That is not one of “game.orders()”."), Ok)
    }
}

/// An order that `choices` offers a side.
pub(super) fn offered_order(scene: &Scene, side: RecordId, offer: &Table) -> mlua::Result<Order> {
    let Luau::String(key) = offer.raw_get("verb")? else { return fail("Each choice needs a “verb”.") };
    let verb = part(&scene.design.verbs, &key.to_str()?, "order")?;
    let mut values = Vec::new();
    for blank in &verb.blanks {
        match from_luau(scene, &blank.holds, &blank.key, &offer.raw_get(blank.key.as_str())?)? {
            Value::Blank => return fail(format!("A choice of “{}” needs its “{}”.", verb.key, blank.key)),
            value => values.push(value),
        }
    }
    Ok(Order { side, number: 0, text: String::new(), verb: Some(verb.key.clone()), values, origin: Origin::Player })
}
