use galaxy_ii::data::PlanetType;
use leptos::prelude::*;

/// A small drawn globe. Each type has its own markings as well as its own colour.
pub fn globe(kind: PlanetType) -> AnyView {
    view! {
        <svg class=globe_class(kind) viewBox="0 0 32 32" aria-hidden="true">
            {globe_shapes(kind)}
        </svg>
    }
    .into_any()
}

/// The types that an edition adds share one look, so that their names are never classes.
pub fn globe_class(kind: PlanetType) -> String {
    if let PlanetType::Added(_) = kind { "globe added".to_owned() } else { format!("globe {kind}") }
}

/// In a 32 by 32 box, inside something of its `globe_class`.
pub fn globe_shapes(kind: PlanetType) -> AnyView {
    let markings = match kind {
        PlanetType::Fertile => {
            "M8 8c3-2 7-1 7 2s-4 3-4 6-5 2-6-1 1-6 3-7zM19 16c3-2 8-1 7 3s-4 7-7 6-2-7 0-9zM20 6l4 3-3 2z"
        }
        PlanetType::Jungle => {
            "M10 7a3 3 0 1 0 .1 0zM20 6a3.5 3.5 0 1 0 .1 0zM15 14a4 4 0 1 0 .1 0zM7 16a2.5 2.5 0 1 0 .1 0zM24 16a3 3 0 \
             1 0 .1 0zM18 24a2 2 0 1 0 .1 0z"
        }
        PlanetType::Ash => "M13 3l3 8-4 5 5 4-2 9 4-9-4-4 4-5 8 1-8-3zM4 19l8-3-7 5z",
        PlanetType::Ice => {
            "M6.2 6a14 14 0 0 1 19.6 0L21 10l-5-3-5 3zM7.3 27l4.7-4 4 2 5-3 3.7 5a14 14 0 0 1-17.4 0zM9 15h12l-6 2z"
        }
        PlanetType::Added(_) => "M4 9h24l1.4 3H2.6zM2 15h28v2H2zM3 21h26l-2 3H5z",
        PlanetType::Desert => {
            "M4 11c7-4 13 4 24-1l.7 2C17 17 11 9 3 13zM2.5 19c8-4 15 5 27-1l-.5 2c-12 6-18-3-26 1zM10 25c4-1 7 2 12 \
             1-5 3-8 0-12-1z"
        }
    };
    view! {
        <circle cx="16" cy="16" r="14" />
        <path class="markings" d=markings />
        <path class="night" d="M24 4.5A14 14 0 1 1 4.5 24 15 15 0 0 0 24 4.5z" />
    }
    .into_any()
}
