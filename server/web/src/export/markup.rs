//! Rewrites the site's own HTML. Its text and attribute values hold no bare `<` or `>`, so tags can be found by those
//! alone.

/// Passes each attribute's name and value through `change`. One for which it gives none is dropped.
pub(super) fn with_attributes(html: &str, mut change: impl FnMut(&str, &str) -> Option<String>) -> String {
    let mut output = String::with_capacity(html.len());
    for piece in html.split_inclusive('>') {
        let (text, tag) = piece.split_at(piece.rfind('<').unwrap_or(piece.len()));
        output.push_str(text);
        let mut parts = tag.split('"');
        while let Some(before) = parts.next() {
            let Some(value) = parts.next() else {
                output.push_str(before);
                break;
            };
            let (start, name) = before.rsplit_once(' ').unwrap_or((before, ""));
            let value = change(name.trim_end_matches('='), value);
            output.push_str(&value.map_or_else(|| start.to_owned(), |value| format!("{before}\"{value}\"")));
        }
    }
    output
}

/// Likewise, each address.
pub(super) fn with_addresses(html: &str, mut change: impl FnMut(&str) -> Option<String>) -> String {
    with_attributes(html, |name, value| match name {
        "href" | "src" => change(value),
        "srcset" => {
            let choices = value.split(", ").filter_map(|choice| choice.split_once(' '));
            let changed = choices.filter_map(|(address, width)| Some(format!("{} {width}", change(address)?)));
            Some(changed.collect::<Vec<_>>().join(", "))
        }
        _ => Some(value.to_owned()),
    })
}
