//! The site's one error type is `anyhow::Error`. One that holds a `Refusal` is the user's to put right, and its
//! words are shown to them; any other is the site's own fault, and goes to its log.

use anyhow::{Error, Result};
use galaxy_engine::kit::refusal::Refusal;
use galaxy_model::forms::{FieldName, FormState, field};

/// For what no rule of a game forbids.
pub fn refused(why: impl Into<String>) -> Error {
    Refusal::unreadable(why).into()
}

/// The refusal, if that is how it ended. A fault is passed on.
pub fn refusal_in<T>(result: Result<T>) -> Result<Option<Refusal>> {
    result.err().map(Error::downcast).transpose()
}

#[easy_ext::ext(CheckOnForm)]
pub impl FormState {
    /// Notes a refusal against the whole form. A fault is passed on.
    fn check<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        self.check_field(field::WHOLE_FORM, result)
    }

    fn check_field<T>(&mut self, key: FieldName, result: Result<T>) -> Result<Option<T>> {
        result.map(Some).or_else(|error| {
            self.refuse(key, error.downcast::<Refusal>()?.message);
            Ok(None)
        })
    }
}
