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
    /// What the map is drawn from.
    pub overview: Vec<Arc<dyn View>>,
}

pub struct EmpireDay {
    pub seat: Seat,
    pub name: String,
    pub orders: Vec<String>,
    pub notices: Vec<DatedNotice>,
    /// As the day ended.
    pub view: Arc<dyn View>,
}

pub struct Honour {
    pub title: String,
    pub seat: Seat,
    pub reason: String,
}

/// What one side alone was told between two reports.
#[derive(Default)]
pub struct Happenings {
    /// In order, each with whether it is only what came of an order.
    pub lines: Vec<(bool, String)>,
    pub left_out: usize,
}

impl Happenings {
    /// Past the limit, routine gives way to news, and a short line to a longer one.
    pub fn add(&mut self, is_routine: bool, line: String) {
        self.lines.push((is_routine, line));
        if self.lines.len() > crate::limits::MAX_SECRETS_IN_A_CHAPTER {
            let weights = self.lines.iter().map(|(is_routine, line)| (!is_routine, line.len())).enumerate();
            let least = weights.min_by_key(|(_, weight)| *weight).map_or(0, |(at, _)| at);
            self.lines.remove(least);
            self.left_out += 1;
        }
    }
}

/// The wire's first line, up to the hash.
pub const SEALED_DICE: [&str; 2] = ["The dice are sealed.", " The commitment to their seed is "];
