use std::time::Duration;

use galaxy_model::text::{Difference, Edit};
use similar::{ChangeTag, TextDiff};

/// After this the comparison is coarser, but still right.
const PATIENCE: Duration = Duration::from_millis(300);

/// Word by word.
pub fn compare(old: &str, new: &str) -> Difference {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_words(old, new);
    let (mut pieces, mut removed, mut added) = (Vec::<(Edit, String)>::new(), String::new(), String::new());
    let mut push = |edit: Edit, text: String| match pieces.last_mut().filter(|(last, _)| *last == edit) {
        Some((_, so_far)) => so_far.push_str(&text),
        None => pieces.extend((!text.is_empty()).then_some((edit, text))),
    };
    let mut changes = diff.iter_all_changes().peekable();
    while let Some(change) = changes.next() {
        // A space that two rewritten passages happen to share would interleave them word by word.
        let is_inside = change.value() == " "
            && !(removed.is_empty() && added.is_empty())
            && changes.peek().is_some_and(|next| next.tag() != ChangeTag::Equal);
        match change.tag() {
            ChangeTag::Delete => removed.push_str(change.value()),
            ChangeTag::Insert => added.push_str(change.value()),
            ChangeTag::Equal if is_inside => [&mut removed, &mut added].into_iter().for_each(|side| side.push(' ')),
            ChangeTag::Equal => {
                push(Edit::Removed, std::mem::take(&mut removed));
                push(Edit::Added, std::mem::take(&mut added));
                push(Edit::Kept, change.value().to_owned());
            }
        }
    }
    push(Edit::Removed, removed);
    push(Edit::Added, added);
    Difference(pieces)
}

/// The lines that differ, each with its number and a few around it. It is empty if none does.
pub fn compare_lines(old: &str, new: &str) -> Difference {
    const CONTEXT: usize = 3;
    let [old, new] = [old, new].map(|text| text.trim_end().lines().collect::<Vec<_>>());
    let (diff, mut pieces) = (TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new), Vec::new());
    for group in diff.grouped_ops(CONTEXT) {
        pieces.extend((!pieces.is_empty()).then(|| (Edit::Kept, "     …\n".to_owned())));
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            let (edit, sign) = match change.tag() {
                ChangeTag::Delete => (Edit::Removed, '−'),
                ChangeTag::Insert => (Edit::Added, '+'),
                ChangeTag::Equal => (Edit::Kept, ' '),
            };
            let number = change.new_index().map(|at| (at + 1).to_string()).unwrap_or_default();
            pieces.push((edit, format!("{number:>4} {sign} {}\n", change.value())));
        }
    }
    Difference(pieces)
}
