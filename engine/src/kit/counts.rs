//! Counts in files that people bring.

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::Value;

fn plain(value: Value) -> Value {
    let typed = match value {
        Value::Array(items) => return items.into_iter().map(plain).collect(),
        Value::Number(ref number) if number.is_f64() => number.to_string(),
        Value::String(ref text) => text.trim().to_owned(),
        _ => return value,
    };
    typed.strip_suffix(".0").unwrap_or(&typed).parse::<u64>().map_or(value, Value::from)
}

/// For a field that is a count, or a list of them. Spreadsheets write 30 as `30.0` or `"30"`.
pub fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    T::deserialize(plain(Value::deserialize(deserializer)?)).map_err(D::Error::custom)
}
