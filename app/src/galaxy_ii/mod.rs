//! The parts of pages that know Galaxy II. Only `command` and what it draws with are built for the browser.

pub mod advice;
pub mod command;
mod globe;
#[cfg(feature = "ssr")]
pub mod pages;
