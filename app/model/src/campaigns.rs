//! A campaign's calendar, log and figures.

use std::sync::Arc;

use galaxy_engine::{
    game::View,
    kit::{
        Moment,
        notice::{Notice, Topic},
        seat::Seat,
    },
};
use jiff::civil::Date;

pub struct Act {
    pub at: Moment,
    pub actor: String,
    pub text: String,
}

/// Monday first. Each is also the key of its checkbox.
pub const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// A day, and its closing figures by label.
pub type Tally = (Date, Vec<(String, u64)>);

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct DatedNotice {
    pub at: Moment,
    /// The campaign's day.
    pub day: Date,
    pub notice: Notice,
    /// For a battle: the last part of its page's address.
    pub battle_key: Option<String>,
}

impl DatedNotice {
    /// Names it among the notices that one viewer may read. A row's id would tell how many others there are.
    pub fn key(&self) -> String {
        let hash = self
            .notice
            .text
            .bytes()
            .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        format!("{}-{hash:x}", self.at)
    }

    /// The echo of an order that held no surprise.
    pub fn is_routine(&self) -> bool {
        self.notice.topic == Topic::Order && self.notice.detail.is_none()
    }
}

pub struct OpenRecord {
    pub seed: String,
    /// Every day on which something happened, earliest first.
    pub days: Vec<Date>,
    pub day: Date,
    pub wire: Vec<DatedNotice>,
    pub empires: Vec<EmpireDay>,
}

pub struct EmpireDay {
    pub seat: Seat,
    pub name: String,
    pub orders: Vec<String>,
    pub notices: Vec<DatedNotice>,
    /// As the day ended.
    pub view: Arc<dyn View>,
}
