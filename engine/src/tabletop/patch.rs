//! The difference between two states, which is what an order's event records.

use std::collections::BTreeMap;

use serde_json::{Map, Value, from_str, value::RawValue};

/// JSON pointers, each with its new value.
pub type Patch = Vec<(String, Value)>;

/// It compares texts, and reads only the parts that differ.
pub fn between(old: &RawValue, new: &RawValue) -> serde_json::Result<Patch> {
    let mut patch = Patch::new();
    compare(old.get(), new.get(), "", &mut patch)?;
    Ok(patch)
}

fn compare(old: &str, new: &str, path: &str, patch: &mut Patch) -> serde_json::Result<()> {
    if old == new {
        return Ok(());
    }
    if old.starts_with('{') && new.starts_with('{') {
        let [old, new]: [BTreeMap<String, &RawValue>; 2] = [from_str(old)?, from_str(new)?];
        if old.keys().all(|key| new.contains_key(key)) {
            for (key, value) in new {
                let before = old.get(&key).map_or("", |before| before.get());
                if before != value.get() {
                    let path = format!("{path}/{}", key.replace('~', "~0").replace('/', "~1"));
                    compare(before, value.get(), &path, patch)?;
                }
            }
            return Ok(());
        }
    }
    if old.starts_with('[') && new.starts_with('[') {
        let [old, new]: [Vec<&RawValue>; 2] = [from_str(old)?, from_str(new)?];
        if old.len() == new.len() && old.iter().all(|item| item.get().starts_with(['{', '['])) {
            for (at, (before, after)) in old.iter().zip(new).enumerate() {
                compare(before.get(), after.get(), &format!("{path}/{at}"), patch)?;
            }
            return Ok(());
        }
    }
    patch.push((path.to_owned(), from_str(new)?));
    Ok(())
}

/// The object at a pointer. One that a log's early events lack, as it came with a later revision, is made.
fn object_at<'a>(state: &'a mut Value, path: &str) -> Option<&'a mut Map<String, Value>> {
    if state.pointer(path).is_none() {
        let (parent, key) = path.rsplit_once('/')?;
        object_at(state, parent)?.insert(key.to_owned(), Map::new().into());
    }
    state.pointer_mut(path)?.as_object_mut()
}

/// Fails with the first pointer that leads nowhere.
pub fn apply<'a>(state: &mut Value, patch: impl IntoIterator<Item = &'a (String, Value)>) -> Result<(), &'a str> {
    for (path, value) in patch {
        if let Some(place) = state.pointer_mut(path) {
            place.clone_from(value);
            continue;
        }
        let (parent, key) = path.rsplit_once('/').ok_or(path.as_str())?;
        let fields = object_at(state, parent).ok_or(path.as_str())?;
        fields.insert(key.replace("~1", "/").replace("~0", "~"), value.clone());
    }
    Ok(())
}
