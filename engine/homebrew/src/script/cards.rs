//! The script of a tabletop card, which runs in the same machine and sees no game but its facts.

use super::{Hook, Script};

const MOST_RETURNED_BYTES: usize = 2000;

/// `source` is the body of a function that has `facts`, and returns the card's effect as a text.
pub fn card_effect(source: &str, facts: &[(&str, i64)]) -> Result<String, String> {
    let script = Script::new(&format!("function resolve(facts) {source}\nend"), "");
    let returned = script.run(Hook::Resolve, None, |run| {
        let facts = run.lua.create_table_from(facts.iter().map(|(name, value)| (name.replace(' ', "_"), *value)))?;
        run.call::<String>(Hook::Resolve, facts)
    });
    match returned.map_err(|fault| fault.detail)?.unwrap_or_default() {
        effect if effect.len() > MOST_RETURNED_BYTES => Err("It returned too long a text.".to_owned()),
        effect => Ok(effect),
    }
}
