//! Galaxy's pages. Each is a function from what its viewer may know to HTML.
//!
//! Nothing here can fetch data, so nothing here can fetch a secret.

#![recursion_limit = "256"]

pub mod accounts;
pub mod campaigns;
pub mod diplomacy;
pub mod disputes;
pub mod frame;
pub mod games;
pub mod homebrew;
pub mod html;
pub mod intelligence;
pub mod manual;
pub mod news;
pub mod notices;
pub mod owner;
pub mod referee;
pub mod rules;
pub mod tabletop;
pub mod turn;
