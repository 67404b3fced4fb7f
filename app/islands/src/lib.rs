//! The parts of pages that also run in the browser, and what they share with the other pages.

#![recursion_limit = "256"]
#![expect(clippy::disallowed_methods, reason = "an island is drawn again in the browser, so it must stay a view")]

pub mod colours;
pub mod escaping;
pub mod galaxy_ii;
pub mod rule_links;

/// The page's script calls this once, before it wakes each island.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}
