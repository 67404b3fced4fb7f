//! Galaxy II's command screen.

pub mod advice;
pub mod command;
pub mod globe;
