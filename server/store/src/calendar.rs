//! When a campaign's days end, and which of them are paused (G2-R1).

use anyhow::Result;
use galaxy_engine::kit::{
    Moment,
    prose::{day_name, list},
};
use galaxy_model::campaigns::WEEKDAYS;
use jiff::{
    Timestamp,
    civil::{Date, Time},
    tz::TimeZone,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Calendar {
    pub zone: TimeZone,
    pub day_end: Time,
    pub start_date: Date,
    /// A bit for each weekday, Monday lowest.
    pub days_off: u8,
    /// The host has paused the game until further notice.
    pub pause_is_ordered: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holiday {
    pub first_day: Date,
    pub last_day: Date,
    pub reason: String,
}

impl Calendar {
    pub fn zone_name(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }

    /// A day ends the next morning if its end is before noon, else on its own date. When the clocks
    /// skip that time it ends that much later; when they repeat it, at its first coming.
    pub fn end_of(&self, day: Date) -> Result<Moment> {
        let date = if self.day_end.hour() < 12 { day.tomorrow()? } else { day };
        Ok(self.zone.to_ambiguous_timestamp(date.to_datetime(self.day_end)).compatible()?.as_second())
    }

    pub fn start_of(&self, day: Date) -> Result<Moment> {
        self.end_of(day.yesterday()?)
    }

    /// The day that a moment belongs to.
    pub fn day_of(&self, moment: Moment) -> Result<Date> {
        let mut day = Timestamp::from_second(moment)?.to_zoned(self.zone.clone()).date().yesterday()?.yesterday()?;
        while self.end_of(day)? <= moment {
            day = day.tomorrow()?;
        }
        Ok(day)
    }

    pub fn is_paused_on(&self, day: Date, holidays: &[(i64, Holiday)]) -> bool {
        self.pause_is_ordered
            || self.days_off >> day.weekday().to_monday_zero_offset() & 1 == 1
            || holidays.iter().any(|(_, holiday)| (holiday.first_day..=holiday.last_day).contains(&day))
    }

    pub fn weekdays_off(&self) -> impl Iterator<Item = &'static str> {
        WEEKDAYS.into_iter().zip(0..).filter(|(_, bit)| self.days_off >> bit & 1 == 1).map(|(name, _)| name)
    }

    /// "No play on Saturdays and Sundays.", if there are such days.
    pub fn days_off_sentence(&self) -> Option<String> {
        (self.days_off != 0)
            .then(|| format!("No play on {}.", list(self.weekdays_off().map(|day| format!("{day}s")), "and")))
    }
}

impl Holiday {
    /// "Winter break: Thursday 24 December to Sunday 27 December"
    pub fn description(&self) -> String {
        let reason = if self.reason.is_empty() { "Holiday" } else { &self.reason };
        match self.first_day == self.last_day {
            true => format!("{reason}: {}", day_name(self.first_day)),
            false => format!("{reason}: {} to {}", day_name(self.first_day), day_name(self.last_day)),
        }
    }
}
