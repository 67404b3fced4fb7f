//! Finishes the word or name that a player is typing.

use galaxy_engine::kit::{lookup::Vocabulary, name::unaccented};

use crate::{
    data::{Government, Improvement, Kind, Resource, Technology, Unique},
    language::verbs,
    view::View,
};

const MOST: usize = 6;
const LONGEST_NAME_WORDS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The end of the line that `text` replaces.
    pub typed: String,
    pub text: String,
}

fn labels<T: Kind>(view: &View) -> impl Iterator<Item = String> {
    view.rows().all::<T>().map(|word| word.label().to_lowercase())
}

/// Only among the names that the view holds. `line` is the line up to the caret.
pub fn complete(view: &View, line: &str) -> Vec<Completion> {
    let me = &view.me;
    let line = line.trim_start();
    let own = me.public_names().map(|thing| thing.name).chain(me.uncolonized.iter().map(|survey| survey.name.clone()));
    let names =
        own.chain(me.known.iter().map(|thing| thing.name.clone())).chain(view.rivals().map(|rival| rival.name.clone()));
    let words = (Resource::ALL.iter().map(ToString::to_string))
        .chain(labels::<Improvement>(view))
        .chain(labels::<Government>(view))
        .chain(labels::<Unique>(view));
    let later: Vec<String> = names.map(|name| name.typed()).chain(words).chain(labels::<Technology>(view)).collect();
    let first: Vec<String> = verbs().map(str::to_owned).collect();

    let mut starts: Vec<usize> =
        line.rmatch_indices(' ').take(LONGEST_NAME_WORDS).map(|(space, _)| space + 1).chain([0]).collect();
    starts.reverse();
    let key = |text: &str| unaccented(text.trim_start_matches(['"', '“']));
    // The longest ending that begins something wins, so "Axis Sq" is one name and not two.
    let from = |start: usize| {
        let (typed, mut found) = (&line[start..], Vec::new());
        let wanted = key(typed);
        let begins = |text: &&String| {
            key(text).starts_with(&wanted)
                || key(text).strip_prefix("the ").is_some_and(|rest| rest.starts_with(&wanted))
        };
        for text in (if start == 0 { &first } else { &later })
            .iter()
            .filter(begins)
            .filter(|text| !wanted.is_empty() && text.as_str() != typed.trim_end())
        {
            let completion = Completion { typed: typed.to_owned(), text: text.clone() };
            if found.len() < MOST && !found.contains(&completion) {
                found.push(completion);
            }
        }
        (!found.is_empty()).then_some(found)
    };
    if line.contains('#') { Vec::new() } else { starts.into_iter().find_map(from).unwrap_or_default() }
}
