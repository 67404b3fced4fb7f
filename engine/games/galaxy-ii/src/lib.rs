//! Galaxy II: a free-for-all of space empires, one turn a day.
//!
//! A typed line passes through `language` (read), `check` (legal? from the view alone) and
//! `referee` (what happens), and ends as events, which `apply` folds into the state.

mod apply;
pub mod battle;
mod book;
pub mod bots;
mod briefing;
mod check;
pub mod data;
mod event;
mod examples;
pub mod findings;
mod game;
pub mod intelligence;
pub mod lab;
mod language;
pub mod model;
mod news;
pub mod order;
mod referee;
mod renaming;
mod report;
pub mod scenario;
pub mod screen;
pub mod view;

pub use self::{
    check::Checked,
    event::{Change, Event},
    examples::BattleExample,
    game::game,
    intelligence::{Detail, Notice},
    news::Movement,
    referee::Referee,
    report::{EmpireReport, ForceReport, Report},
    view::View,
};

pub const ID: &str = "galaxy-ii";
