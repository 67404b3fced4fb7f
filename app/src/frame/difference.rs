//! Two texts as one, with what was removed and added marked.

use galaxy_model::text::{Difference, Edit};
use leptos::prelude::*;

use super::Html;
use crate::html::IntoHtml;

#[easy_ext::ext(DifferenceHtml)]
pub(crate) impl Difference {
    fn view(self) -> Html {
        let piece = |(edit, text): (Edit, String)| match edit {
            Edit::Kept => text.into_html(),
            Edit::Removed => view! { <del>{text}</del> }.into_html(),
            Edit::Added => view! { <ins>{text}</ins> }.into_html(),
        };
        view! { <p class="difference">{self.0.into_iter().map(piece).collect_view()}</p> }.into_html()
    }
}
