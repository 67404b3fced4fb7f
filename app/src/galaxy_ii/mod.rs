//! The parts of pages that know Galaxy II.

#[cfg(feature = "ssr")]
mod answer;
#[cfg(feature = "ssr")]
mod battle;
#[cfg(feature = "ssr")]
mod empire;
#[cfg(feature = "ssr")]
mod globe;
pub mod live_check;
#[cfg(feature = "ssr")]
mod report;
#[cfg(feature = "ssr")]
mod turn;

#[cfg(feature = "ssr")]
pub(crate) use self::{
    answer::answer_order,
    battle::battle_report,
    report::{report, standings},
    turn::turn,
};
