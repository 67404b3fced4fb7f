//! A user's hours: when to keep quiet, when to remind, and when to send the digest.

use anyhow::Result;
use galaxy_engine::kit::{HOUR, Moment};
use galaxy_model::notices::Preferences;
use galaxy_store::inbox::Recipient;
use jiff::{Timestamp, ToSpan, tz::TimeZone};

pub struct Hours<'a> {
    zone: TimeZone,
    preferences: &'a Preferences,
}

impl<'a> Hours<'a> {
    /// In the account's zone, or else the campaign's.
    pub fn of(recipient: &'a Recipient, campaign_zone: Option<&str>) -> Self {
        let zone = recipient.zone.as_deref().or(campaign_zone).and_then(|name| TimeZone::get(name).ok());
        Self { zone: zone.unwrap_or(TimeZone::UTC), preferences: &recipient.preferences }
    }

    /// The times at which the clocks show `hour`, from yesterday to tomorrow.
    fn strikes(&self, hour: i8, around: Moment) -> Result<Vec<Moment>> {
        let today = self.zone.to_datetime(Timestamp::from_second(around)?).date();
        let strike = |days: i32| {
            Ok(self.zone.to_timestamp(today.checked_add(days.days())?.at(hour.clamp(0, 23), 0, 0, 0))?.as_second())
        };
        (-1..=1).map(strike).collect()
    }

    fn next(&self, hour: i8, after: Moment) -> Result<Moment> {
        Ok(self.strikes(hour, after)?.into_iter().find(|time| *time > after).unwrap_or(after))
    }

    /// The start and end of the quiet hours that hold this time.
    fn quiet_around(&self, time: Moment) -> Result<Option<(Moment, Moment)>> {
        let Some((from, until)) = self.preferences.quiet else { return Ok(None) };
        let start = self.strikes(from, time)?.into_iter().rfind(|start| *start <= time).unwrap_or(time);
        let end = self.next(until, start)?;
        Ok((time < end).then_some((start, end)))
    }

    pub fn after_quiet(&self, time: Moment) -> Result<Moment> {
        Ok(self.quiet_around(time)?.map_or(time, |(_, end)| end))
    }

    pub fn next_digest(&self, now: Moment) -> Result<Moment> {
        self.next(self.preferences.digest_hour, now)
    }

    /// A reminder that would fall in quiet hours comes an hour before them, since after them may be too late.
    pub fn reminder_for(&self, deadline: Moment) -> Result<Moment> {
        let time = deadline - i64::from(self.preferences.reminder_hours) * HOUR;
        Ok(self.quiet_around(time)?.map_or(time, |(start, _)| start - HOUR))
    }

    /// "Fri 19 Dec, 04:00 CET"
    pub fn written(&self, time: Moment) -> Result<String> {
        Ok(Timestamp::from_second(time)?.to_zoned(self.zone.clone()).strftime("%a %-d %b, %H:%M %Z").to_string())
    }
}
