//! The difference between two states, which is what an order's event records.

use serde_json::Value;

/// JSON pointers, each with its new value.
pub type Patch = Vec<(String, Value)>;

pub fn between(old: &Value, new: &Value) -> Patch {
    let mut patch = Patch::new();
    compare(old, new, "", &mut patch);
    patch
}

fn compare(old: &Value, new: &Value, path: &str, patch: &mut Patch) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) if old.keys().all(|key| new.contains_key(key)) => {
            for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
                let path = format!("{path}/{}", key.replace('~', "~0").replace('/', "~1"));
                match old.get(key) {
                    Some(before) => compare(before, value, &path, patch),
                    None => patch.push((path, value.clone())),
                }
            }
        }
        (Value::Array(old), Value::Array(new))
            if old.len() == new.len() && old.iter().all(|item| item.is_object() || item.is_array()) =>
        {
            for (at, (before, after)) in old.iter().zip(new).enumerate() {
                compare(before, after, &format!("{path}/{at}"), patch);
            }
        }
        _ => patch.push((path.to_owned(), new.clone())),
    }
}

/// Fails with the first pointer that leads nowhere.
pub fn apply<'a>(state: &mut Value, patch: impl IntoIterator<Item = &'a (String, Value)>) -> Result<(), &'a str> {
    for (path, value) in patch {
        if let Some(place) = state.pointer_mut(path) {
            place.clone_from(value);
            continue;
        }
        let (parent, key) = path.rsplit_once('/').ok_or(path.as_str())?;
        let fields = state.pointer_mut(parent).and_then(Value::as_object_mut).ok_or(path.as_str())?;
        fields.insert(key.replace("~1", "/").replace("~0", "~"), value.clone());
    }
    Ok(())
}
