//! What a form holds, and what is wrong with it.

mod action;
pub mod field;

use galaxy_engine::kit::fields::{FieldError, Form};

pub use self::action::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldName(&'static str);

impl FieldName {
    /// A field whose name comes from a list, such as a game's settings or the days of the week.
    pub fn listed(key: &'static str) -> Self {
        Self(key)
    }

    pub fn name(self) -> &'static str {
        self.0
    }
}

/// Names a field: a constant from `field`, or a name that is made at run time, such as one for each seat.
pub trait Key {
    fn key(&self) -> &str;
}

impl Key for FieldName {
    fn key(&self) -> &str {
        self.0
    }
}

impl Key for String {
    fn key(&self) -> &str {
        self
    }
}

impl Key for &String {
    fn key(&self) -> &str {
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct FormState {
    pub values: Form,
    /// Field key and message. An empty key is about the whole form.
    pub errors: Vec<(String, String)>,
}

impl FormState {
    pub fn with(values: impl IntoIterator<Item = (impl Key, impl Into<String>)>) -> Self {
        let values = values.into_iter().map(|(key, value)| (key.key().to_owned(), value.into())).collect();
        Self { values, errors: Vec::new() }
    }

    /// None if the form has no such field.
    pub fn value(&self, key: impl Key) -> Option<&String> {
        self.values.get(key.key())
    }

    pub fn has(&self, key: impl Key) -> bool {
        self.value(key).is_some()
    }

    /// A box that is not ticked is not sent, so a field that is missing is empty.
    pub fn get(&self, key: impl Key) -> &str {
        self.value(key).map_or("", String::as_str)
    }

    pub fn action(&self) -> Action {
        Action::from_key(self.get(field::DO)).unwrap_or(Action::Submit)
    }

    pub fn set(&mut self, key: impl Key, value: impl Into<String>) {
        self.values.insert(key.key().to_owned(), value.into());
    }

    pub fn set_if_missing(&mut self, key: impl Key, value: impl Into<String>) {
        self.values.entry(key.key().to_owned()).or_insert(value.into());
    }

    pub fn refuse(&mut self, key: impl Key, message: impl Into<String>) {
        self.errors.push((key.key().to_owned(), message.into()));
    }

    /// Notes a game's complaints, and passes on what it accepted.
    pub fn accept<T>(&mut self, result: Result<T, Vec<FieldError>>) -> Option<T> {
        let note = |error: FieldError| self.refuse(FieldName::listed(error.key), error.message);
        result.map_err(|errors| errors.into_iter().for_each(note)).ok()
    }

    pub fn is_valid(&self) -> bool {
        self.errors.is_empty()
    }
}
