//! Galaxy's pages. Each is a function from what its viewer may know to HTML.
//!
//! Nothing here can fetch data, so nothing here can fetch a secret. Only the islands are built for the browser.

#![recursion_limit = "256"]

#[cfg(feature = "ssr")]
pub mod accounts;
#[cfg(feature = "ssr")]
pub mod campaigns;
#[cfg(feature = "ssr")]
pub mod diplomacy;
#[cfg(feature = "ssr")]
pub mod disputes;
mod escaping;
#[cfg(feature = "ssr")]
pub mod frame;
pub mod galaxy_ii;
pub mod html;
#[cfg(feature = "ssr")]
pub mod intelligence;
#[cfg(feature = "ssr")]
mod keyed;
#[cfg(feature = "ssr")]
pub mod news;
#[cfg(feature = "ssr")]
pub mod notices;
mod rule_links;
#[cfg(feature = "ssr")]
pub mod rules;
#[cfg(feature = "ssr")]
pub mod tabletop;
#[cfg(feature = "ssr")]
pub mod turn;

/// The page's script calls this once, before it wakes each island.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}
