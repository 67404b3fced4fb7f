//! The difference between two editions.

use std::collections::HashSet;

use galaxy_engine::kit::fields::Form;
use galaxy_model::rulebooks::Comparison;
use galaxy_store::editions::Edition;

use super::{settings, source};
use crate::markup::difference::compare;

/// The lines of a passage that the other side lacks, without the marks of Markdown. All of them, if they were only
/// reordered.
fn lines_not_in(passage: &str, other: &str) -> String {
    let [own, others] = [passage, other].map(|text| text.lines().collect::<HashSet<_>>());
    let plain = |line: &str| line.trim_matches(['|', ' ']).replace(" | ", " · ").replace("**", "").replace('`', "");
    passage.lines().filter(|line| own == others || !others.contains(line)).map(plain).collect::<Vec<_>>().join("\n")
}

/// Each side is an edition and the settings that it is played with.
pub fn comparison((old, old_settings): (&Edition, &Form), (new, new_settings): (&Edition, &Form)) -> Comparison {
    let text_of = |edition: &Edition, in_force| {
        settings::filled(&edition.text, &settings::compared(&edition.game, in_force, in_force)).0
    };
    let (old_text, new_text) = (text_of(old, old_settings), text_of(new, new_settings));
    let (before, after) = (source::cut(&old_text), source::cut(&new_text));
    let words = |cut: &source::Cut<'_>| {
        format!("{}\n\n{}", cut.heading.as_ref().map_or("", |heading| &heading.title), cut.body.trim())
            .trim()
            .to_owned()
    };
    let removed = before.iter().filter(|cut| after.iter().all(|each| each.anchor() != cut.anchor()));
    let passage = |cut: &source::Cut<'_>| {
        let [was, is] = [&before, &after]
            .map(|cuts| cuts.iter().find(|each| each.anchor() == cut.anchor()).map(words).unwrap_or_default());
        (was != is).then(|| {
            (
                cut.anchor().to_owned(),
                cut.title().to_owned(),
                compare(&lines_not_in(&was, &is), &lines_not_in(&is, &was)).abridged(),
            )
        })
    };
    Comparison {
        titles: [old, new].map(|edition| edition.title.clone()),
        settings: if old.game.id == new.game.id {
            settings::changes(&new.game, old_settings, new_settings)
        } else {
            Vec::new()
        },
        passages: after.iter().chain(removed).filter_map(passage).collect(),
    }
}
