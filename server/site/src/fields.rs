//! Checks that many forms share. Each notes its complaint on the form.

use galaxy_model::{
    forms::{FieldName, FormState},
    limits::{MAX_ADDRESS_CHARS, MAX_DAYS_AHEAD},
};
use jiff::{ToSpan, civil::Date, tz::TimeZone};

use crate::markup::markdown;

/// `what` names the field in a sentence: "The headline".
fn within(form: &mut FormState, key: FieldName, what: &str, text: String, is_required: bool, most: usize) -> String {
    match text.chars().count() {
        0 if is_required => form.refuse(key, format!("{what} cannot be empty.")),
        length if length > most => {
            form.refuse(key, format!("{what} can have at most {most} characters; this has {length}."))
        }
        _ => {}
    }
    text
}

/// Text on one line, with single spaces.
pub fn line(form: &mut FormState, key: FieldName, what: &str, is_required: bool, most: usize) -> String {
    let text = form.get(key).split_whitespace().collect::<Vec<_>>().join(" ");
    within(form, key, what, text, is_required, most)
}

/// Plain text, which keeps its line breaks.
pub fn text(form: &mut FormState, key: FieldName, what: &str, is_required: bool, most: usize) -> String {
    within(form, key, what, form.get(key).trim().to_owned(), is_required, most)
}

pub fn markdown(form: &mut FormState, key: FieldName, what: &str, is_required: bool, most: usize) -> String {
    let faults = form.errors.len();
    // An indent means something, also on the first line.
    let typed = form.get(key).trim_end();
    let first_line = typed[..typed.len() - typed.trim_start().len()].rfind('\n').map_or(0, |end| end + 1);
    let text = typed[first_line..].to_owned();
    let text = within(form, key, what, text, is_required, most);
    if form.errors.len() == faults
        && let Err(fault) = markdown::check_depth(&text)
    {
        form.refuse(key, fault);
    }
    text
}

/// In lower case, and without the name or `mailto:` that a pasted one can have.
pub fn address(form: &mut FormState, key: FieldName) -> Option<String> {
    let typed = form.get(key).trim();
    let bare =
        typed.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map_or(typed, |(_, bare)| bare).to_lowercase();
    let bare = bare.trim_start_matches("mailto:");
    let address = bare
        .parse::<lettre::Address>()
        .ok()
        .filter(|_| bare.len() <= MAX_ADDRESS_CHARS && !bare.contains(char::is_whitespace));
    if address.is_none() {
        form.refuse(key, "That is not a mail address. Write it like this: name@example.org.");
    }
    address.map(|address| address.to_string())
}

pub fn zone(form: &mut FormState, key: FieldName) -> Option<TimeZone> {
    let zone = TimeZone::get(form.get(key).trim()).ok().filter(|zone| zone.iana_name().is_some());
    if zone.is_none() {
        form.refuse(key, format!("“{}” is not a time zone. Choose one from the list.", form.get(key)));
    }
    zone
}

/// A date from `earliest` on, and not too far ahead.
pub fn date(form: &mut FormState, key: FieldName, earliest: Date) -> Option<Date> {
    let latest = earliest.saturating_add(MAX_DAYS_AHEAD.days());
    let fault = match form.get(key).trim().parse::<Date>() {
        Ok(date) if (earliest..=latest).contains(&date) => return Some(date),
        Ok(date) => format!("Choose a date from {earliest} to {latest}, not {date}."),
        Err(_) => format!("“{}” is not a date. Write it like this: {earliest}.", form.get(key)),
    };
    form.refuse(key, fault);
    None
}
