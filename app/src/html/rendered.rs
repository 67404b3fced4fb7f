//! A view's HTML, byte for byte as Leptos would write it in place. An island hydrates only if the markers match.

use leptos::tachys::{
    html::{InertElement, InertElementState, attribute::any_attribute::AnyAttribute},
    hydration::Cursor,
    no_attrs,
    view::{Position, PositionState, Render, RenderHtml},
};

pub(super) struct Rendered {
    html: String,
    /// Whether it ends in text, which the next view must know.
    end: Position,
}

impl Rendered {
    pub(super) fn of<T: RenderHtml>(view: T) -> Self {
        let (mut html, mut end) = (String::with_capacity(view.html_len()), Position::NextChild);
        view.to_html_with_buf(&mut html, &mut end, true, false, Vec::new());
        if !T::EXISTS {
            html.push_str("<!--<() />-->");
        }
        Self { html, end }
    }
}

impl RenderHtml for Rendered {
    type AsyncOutput = Self;
    type Owned = Self;

    const MIN_LENGTH: usize = 0;

    fn html_len(&self) -> usize {
        self.html.len()
    }

    fn to_html_with_buf(self, buf: &mut String, position: &mut Position, _: bool, _: bool, _: Vec<AnyAttribute>) {
        // Text is escaped, so only a tag or a marker starts with `<`.
        if *position == Position::NextChildAfterText && !self.html.starts_with('<') {
            buf.push_str("<!>");
        }
        buf.push_str(&self.html);
        *position = self.end;
    }

    fn dry_resolve(&mut self) {}

    async fn resolve(self) -> Self {
        self
    }

    fn hydrate<const FROM_SERVER: bool>(self, cursor: &Cursor, position: &PositionState) -> Self::State {
        InertElement::new(self.html).hydrate::<FROM_SERVER>(cursor, position)
    }

    fn into_owned(self) -> Self {
        self
    }
}

impl Render for Rendered {
    type State = InertElementState;

    fn build(self) -> Self::State {
        InertElement::new(self.html).build()
    }

    fn rebuild(self, state: &mut Self::State) {
        InertElement::new(self.html).rebuild(state);
    }
}

no_attrs!(Rendered);

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "it is the yardstick")]
mod tests {
    use leptos::prelude::*;

    use crate::html::IntoHtml;

    macro_rules! parts {
        ($erase:ident) => {
            [
                || "<b> & text".$erase(),
                || "".$erase(),
                || 7_u8.$erase(),
                || ().$erase(),
                || None::<&str>.$erase(),
                || Vec::<&str>::new().$erase(),
                || vec!["one", "two"].$erase(),
                || view! { <i title="\"">"element"</i> }.$erase(),
                || view! { "before"<br /> }.$erase(),
                || view! { <br />"after" }.$erase(),
                || ("nested".$erase(), "twice".$erase()).$erase(),
                || (|| "late").$erase(),
            ] as [fn() -> AnyView; 12]
        };
    }

    #[test]
    fn any_two_neighbours_are_written_as_leptos_writes_them() {
        let pairs = |parts: [fn() -> AnyView; 12]| -> Vec<String> {
            let between = |first: AnyView, second: AnyView| view! { <p>{"start"}{first}{second}{"end"}</p> }.to_html();
            parts.iter().flat_map(|first| parts.map(|second| between(first(), second()))).collect()
        };
        assert_eq!(pairs(parts!(into_html)), pairs(parts!(into_any)));
    }
}
