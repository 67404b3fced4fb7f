//! Publishing posts and reports.
pub mod publishing;
pub mod reports;
pub mod retrospect;
pub mod revisions;
mod wire_reporter;
