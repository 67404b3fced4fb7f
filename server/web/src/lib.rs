//! HTTP: who asks, and what they sent. A handler reads a request, calls the site, and renders a page.

pub mod accounts;
pub mod api;
pub mod blog;
pub mod campaigns;
pub mod certificates;
pub mod context;
pub mod diplomacy;
pub mod disputes;
pub mod export;
pub mod games;
pub mod http;
pub mod import;
pub mod intelligence;
pub mod listening;
pub mod manual;
pub mod notices;
pub mod owner;
pub mod play;
pub mod referee;
pub mod router;
pub mod rules;
