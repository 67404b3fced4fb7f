//! The plain values that the pages and the server both speak of: ids, routes, forms and limits. It does no I/O.

pub mod accounts;
pub mod blog;
pub mod campaigns;
pub mod confirmations;
pub mod diplomacy;
pub mod disputes;
pub mod forms;
pub mod ids;
pub mod import;
mod keyed;
pub mod limits;
pub mod notices;
pub mod paper;
pub mod routes;
pub mod rulebooks;
pub mod text;
