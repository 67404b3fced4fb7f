//! Galaxy II's parts of pages that only the server draws.

mod answer;
mod battle;
mod chart;
mod dealings;
mod dossier;
mod empire;
mod finds;
pub mod lab;
mod report;
pub mod simulator;
mod technology;
mod turn;

pub(crate) use self::{
    battle::{battle_embed, battle_example, battle_page, battle_summary},
    chart::chart,
    dealings::dealings,
    dossier::dossier,
    empire::at_a_glance,
    finds::exploration,
    report::{empire_by_week, report_empires, report_totals, standings},
    technology::technology,
    turn::turn,
};
