//! What a form holds, and what is wrong with it.

use galaxy_engine::kit::fields::{FieldError, Form};

#[derive(Clone, Debug, Default)]
pub struct FormState {
    pub values: Form,
    /// Field key and message. An empty key is about the whole form.
    pub errors: Vec<(String, String)>,
}

impl FormState {
    pub fn with(values: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        Self { values: values.into_iter().map(|(key, value)| (key.into(), value.into())).collect(), errors: Vec::new() }
    }

    pub fn get(&self, key: &str) -> &str {
        self.values.get(key).map_or("", String::as_str)
    }

    pub fn set(&mut self, key: &str, value: impl Into<String>) {
        self.values.insert(key.to_owned(), value.into());
    }

    pub fn refuse(&mut self, key: &str, message: impl Into<String>) {
        self.errors.push((key.to_owned(), message.into()));
    }

    /// Notes a ruleset's complaints, and passes on what it accepted.
    pub fn accept<T>(&mut self, result: Result<T, Vec<FieldError>>) -> Option<T> {
        result.map_err(|errors| errors.into_iter().for_each(|error| self.refuse(error.key, error.message))).ok()
    }

    pub fn is_valid(&self) -> bool {
        self.errors.is_empty()
    }
}
