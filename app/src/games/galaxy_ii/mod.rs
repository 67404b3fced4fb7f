//! Galaxy II's parts of pages that only the server draws.

mod answer;
mod battle;
mod dealings;
mod dossier;
mod empire;
mod finds;
mod guide;
mod hearsay;
pub mod lab;
mod realms;
mod report;
mod screens;
pub mod simulator;
mod technology;
mod turn;

pub(super) use self::screens::Screens;
