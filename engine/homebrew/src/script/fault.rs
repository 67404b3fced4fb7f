//! Why a script failed, and where.

use galaxy_engine::kit::refusal::{Cause, Refusal};

use super::SOURCE_FILE;

const MOST_DETAIL_CHARS: usize = 300;

/// A limit that a script has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Excess {
    #[error("It took too many steps, as an endless loop does.")]
    Fuel,
    #[error("It ran for too long.")]
    Time,
    #[error("It used too much memory.")]
    Memory,
    #[error("It told, rolled or offered too much.")]
    Output,
    #[error("It made the game’s records too large.")]
    State,
}

impl From<Excess> for mlua::Error {
    fn from(excess: Excess) -> Self {
        Self::external(excess)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    /// It can quote a secret.
    pub detail: String,
    is_excess: bool,
}

/// "script.luau:12: words" gives 12 and the words.
fn placed<'a>(text: &'a str, chunk: &str) -> Option<(usize, &'a str)> {
    let (line, rest) = text.strip_prefix(chunk)?.strip_prefix(':')?.split_once(|letter: char| !letter.is_numeric())?;
    Some((line.parse().ok()?, rest.trim_start()))
}

fn root(error: &mlua::Error) -> &mlua::Error {
    match error {
        mlua::Error::CallbackError { cause, .. } | mlua::Error::WithContext { cause, .. } => root(cause),
        error => error,
    }
}

impl Fault {
    pub(super) fn at(line: usize, detail: impl Into<String>) -> Self {
        Self { line, detail: detail.into(), is_excess: false }
    }

    /// `line` stands if the error names none.
    pub(super) fn of(error: &mlua::Error, line: usize) -> Self {
        let whole = error.to_string();
        let mut places = whole.match_indices(SOURCE_FILE).filter_map(|(at, _)| placed(&whole[at..], SOURCE_FILE));
        let line = places.next().map_or(line, |(line, _)| line);
        let message = match root(error) {
            mlua::Error::MemoryError(_) => return Self { line, detail: Excess::Memory.to_string(), is_excess: true },
            mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => message.clone(),
            mlua::Error::BadArgument { pos, cause, .. } => match &**cause {
                mlua::Error::RuntimeError(message) => format!("Argument {pos}: {message}"),
                mlua::Error::FromLuaConversionError { from, to, .. } => {
                    let wanted = if to.to_lowercase().contains("string") { "text" } else { to };
                    format!(
                        "Argument {pos} must be a {wanted}, and it is {}.",
                        from.replace("lightuserdata", "a record")
                    )
                }
                other => other.to_string(),
            },
            other => other.to_string(),
        };
        let message = message.lines().next().unwrap_or_default();
        let message = [SOURCE_FILE, "kit", ""].iter().find_map(|it| placed(message, it)).map_or(message, |it| it.1);
        // What is thrown in place of a text is shown by its address.
        let is_address = message.starts_with("table: 0x") || message.starts_with("function: 0x");
        let message = if is_address { "It stopped with an error that is not a text." } else { message };
        let is_excess = root(error).downcast_ref::<Excess>().is_some();
        Self { line, detail: message.chars().take(MOST_DETAIL_CHARS).collect(), is_excess }
    }

    /// Only where nothing is secret does it say more than the place, and any limit that was passed.
    pub(crate) fn refusal(&self, shows_values: bool) -> Refusal {
        let message = match (shows_values, self.is_excess) {
            (true, _) => self.detail.clone(),
            (false, true) => format!("The script failed in {SOURCE_FILE}, line {}. {}", self.line, self.detail),
            (false, false) => format!("The script failed in {SOURCE_FILE}, line {}.", self.line),
        };
        Refusal { cause: Cause::Script(self.line), message, is_certain: true }
    }
}
