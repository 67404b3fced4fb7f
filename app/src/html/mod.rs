//! Makes one type of every view, so that a function can return any of them.

use leptos::prelude::*;

/// Leptos's own `into_any` compiles code to stream, resolve and rebuild each view. The server calls none of it,
/// and it would be a third of the binary. So the server renders a view at once, and keeps only its text.
pub trait IntoHtml {
    fn into_html(self) -> AnyView;
}

#[expect(clippy::disallowed_methods, reason = "this is what replaces it")]
impl<T: RenderHtml> IntoHtml for T {
    fn into_html(self) -> AnyView {
        #[cfg(feature = "ssr")]
        return rendered::Rendered::of(self).into_any();
        #[cfg(not(feature = "ssr"))]
        return self.into_any();
    }
}

#[cfg(feature = "ssr")]
mod rendered;
