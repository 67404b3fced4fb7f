//! Two texts as one, with what was removed and added marked.

use leptos::prelude::*;

use super::Html;
use crate::html::IntoHtml;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Debug)]
pub struct Difference(pub Vec<(Edit, String)>);

impl Difference {
    /// With the middle of each long unchanged stretch left out.
    pub fn abridged(self) -> Self {
        const CONTEXT_WORDS: usize = 14;
        let last = self.0.len().saturating_sub(1);
        let abridge = |(place, (edit, text)): (usize, (Edit, String))| {
            let words: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
            if edit != Edit::Kept || words.len() <= 3 * CONTEXT_WORDS {
                return (edit, text);
            }
            let [head, tail] = [place > 0, place < last].map(|is_kept| if is_kept { CONTEXT_WORDS } else { 0 });
            (edit, format!("{}… {}", words[..head].concat(), words[words.len() - tail..].concat()))
        };
        Self(self.0.into_iter().enumerate().map(abridge).collect())
    }

    pub(crate) fn view(self) -> Html {
        let piece = |(edit, text): (Edit, String)| match edit {
            Edit::Kept => text.into_html(),
            Edit::Removed => view! { <del>{text}</del> }.into_html(),
            Edit::Added => view! { <ins>{text}</ins> }.into_html(),
        };
        view! { <p class="difference">{self.0.into_iter().map(piece).collect_view()}</p> }.into_html()
    }
}
