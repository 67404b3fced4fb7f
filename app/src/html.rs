//! Makes one type of every view, so that a function can return any of them.

use leptos::{prelude::*, tachys::html::InertElement};

/// Leptos's own `into_any` compiles code to stream, resolve and rebuild each view. A page calls none of it,
/// and it would be a third of the binary. So a page's view is rendered at once, and only its text is kept.
pub trait IntoHtml {
    fn into_html(self) -> AnyView;
}

impl<T: RenderHtml> IntoHtml for T {
    #[expect(clippy::disallowed_methods, reason = "this is what replaces it")]
    fn into_html(self) -> AnyView {
        InertElement::new(self.to_html()).into_any()
    }
}

/// A component's children, rendered at once. Unlike Leptos's `Children`, they may borrow.
pub struct Content(pub AnyView);

impl<F: FnOnce() -> T, T: RenderHtml> ToChildren<F> for Content {
    fn to_children(children: F) -> Self {
        Self(children().into_html())
    }
}
