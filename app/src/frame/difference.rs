//! Two texts as one, with what was removed and added marked.

use leptos::prelude::*;

use super::Html;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Debug)]
pub struct Difference(pub Vec<(Edit, String)>);

impl Difference {
    pub(crate) fn view(self) -> Html {
        let piece = |(edit, text): (Edit, String)| match edit {
            Edit::Kept => text.into_any(),
            Edit::Removed => view! { <del>{text}</del> }.into_any(),
            Edit::Added => view! { <ins>{text}</ins> }.into_any(),
        };
        view! { <p class="difference">{self.0.into_iter().map(piece).collect_view()}</p> }.into_any()
    }
}
