//! The scheduler: day ends, deadlines, reports, pauses and outages.

use galaxy_store::calendar::Calendar;
use jiff::{
    Timestamp,
    civil::{date, time},
    tz::TimeZone,
};

use crate::harness::{Database, War, on_both_databases};

on_both_databases!(fridays_report_is_published_once_across_restarts, fifteen_days_down_cost_nobody_anything);

fn fridays_report_is_published_once_across_restarts(database: Database) {
    let mut war = War::started(database);
    war.red.commit("government utopia");
    war.pass_to("2027-01-09T03:59:59Z", "Friday’s turn");
    war.server.guest().get("/c/war/reports/1").is(404);
    war.pass_to("2027-01-09T04:00:00Z", "Status report: week 1");
    for _ in 0..2 {
        war.server.restart();
    }
    war.server
        .guest()
        .get("/c/war/reports/1")
        .says("Red Utopia")
        .says("Colonized 2 All planets 2 Allowed 20 Needed to win 2");
    assert_eq!(war.server.guest().get("/c/war/reports").text().matches("Status report: week").count(), 1);
}

fn fifteen_days_down_cost_nobody_anything(database: Database) {
    let mut war = War::started(database);
    war.red.commit("attack Thain with Red Fleet");
    war.server.kill();
    war.server.set_clock("2027-01-22T12:00:00Z");
    war.server.restart();
    war.blue.turn().says("Friday’s turn").says("Answer by Sat 23 Jan, 12:00 UTC").omits("missed turn");
    war.server.guest().get("/c/war/reports/1").is(404);
    // That Friday was itself down for eight hours, so the one overdue report comes a day later.
    war.pass_to("2027-01-23T11:59:00Z", "Saturday’s turn");
    war.blue.turn().says("You are under attack");
    war.pass_to("2027-01-24T04:00:00Z", "Status report: week 1");
    war.blue.turn().says("You have 1 missed turn").omits("You are under attack");
    war.server.guest().get("/c/war/reports/2").is(404);
}

#[test]
fn a_short_outage_stops_answer_clocks_but_not_the_day() {
    let mut war = War::started(Database::sqlite());
    war.red.commit("attack Thain with Red Fleet");
    war.server.kill();
    war.server.set_clock("2027-01-07T15:00:00Z");
    war.server.restart();
    war.blue.turn().says("Answer by Fri 8 Jan, 15:00 UTC");
    war.pass_to("2027-01-08T14:59:59Z", "Friday’s turn");
    war.blue.turn().says("You are under attack").says("1 missed turn");
    war.pass_to("2027-01-08T15:00:00Z", "Blue Fleet of Blue repels Red Fleet of Red");
    war.blue.get("/c/war/turn/log").says("You did not answer the attack on Thain in time");
}

#[test]
fn an_order_after_the_days_end_belongs_to_the_new_day() {
    let war = War::started(Database::sqlite());
    war.red.commit("end");
    let revision = war.red.turn().value_of("revision");
    war.server.set_clock("2027-01-08T04:00:00Z");
    war.red
        .post("/c/war/turn", &[("revision", &revision), ("orders", "grow Axis"), ("do", "commit")])
        .says("Axis grows");
}

#[test]
fn pauses_days_off_and_holidays_bring_no_turn_deadline_or_report() {
    let war = War::started(Database::sqlite());
    let calendar = |form: &[(&str, &str)]| war.host.post("/c/war/settings/calendar", form);
    calendar(&[("do", "week"), ("zone", "UTC"), ("day_end", "04:00"), ("Saturday", "yes")]).says("announced");
    calendar(&[("do", "holiday"), ("first_day", "2027-01-07"), ("last_day", "2027-01-10")])
        .is(422)
        .says("from 2027-01-08");
    calendar(&[("do", "holiday"), ("first_day", "2027-01-10"), ("last_day", "2027-01-10"), ("reason", "Feast")])
        .says("Feast: Sunday 10 January");
    war.host.post("/c/war/settings", &[("do", "pause")]);
    war.red.commit("attack Thain with Red Fleet").is(200);

    war.pass_to("2027-01-08T12:00:00Z", "Friday is a paused day");
    war.red.commit("grow Axis").is(422).says("G2-R1");
    war.red.save_draft("");
    war.host.post("/c/war/settings", &[("do", "resume")]);
    war.host.get("/c/war").says("Next report: Tue 12 Jan, 04:00 UTC");
    war.pass_to("2027-01-11T05:00:00Z", "Monday’s turn");
    war.red.turn().omits("missed turn");
    war.blue.turn().says("Answer by Mon 11 Jan, 12:00 UTC");
    war.server.guest().get("/c/war/reports/1").is(404);
    war.pass_to("2027-01-12T04:00:00Z", "Status report: week 1");
}

#[test]
fn a_day_ends_exactly_once_when_the_clocks_change() {
    for (start, ends, next_ends) in [
        ("2027-03-27T12:00:00Z", ("2027-03-28T01:30:00Z", "Sun 28 Mar, 03:30 CEST"), "Mon 29 Mar, 02:30 CEST"),
        ("2027-10-30T12:00:00Z", ("2027-10-31T00:30:00Z", "Sun 31 Oct, 02:30 CEST"), "Mon 1 Nov, 02:30 CET"),
    ] {
        let war = War::lobby(Database::sqlite(), start, &[("zone", "Europe/Berlin"), ("day_end", "02:30")]).start();
        for page in [war.red.turn(), war.red.get("/c/war"), war.host.get("/c/war/settings")] {
            page.says(&format!("Saturday’s turn closes {}", ends.1));
        }
        war.pass_to(ends.0, &format!("Sunday’s turn closes {next_ends}"));
        war.server.set_clock(&format!("{}T12:00:00Z", &ends.0[..10]));
        war.red.save_draft("").says("You have 1 missed turn").says("Sunday’s turn");
    }
}

#[test]
fn times_follow_the_readers_own_zone() {
    let war = War::started(Database::sqlite());
    war.red.post("/account/zone", &[("zone", "Asia/Tokyo")]).says("Saved");
    war.red.turn().says("closes Fri 8 Jan, 13:00 JST");
    war.blue.turn().says("closes Fri 8 Jan, 04:00 UTC");
}

#[test]
fn a_late_night_turn_belongs_to_the_day_before_and_an_evening_end_to_its_own_date() {
    let calendar = |hour| Calendar {
        zone: TimeZone::UTC,
        day_end: time(hour, 0, 0, 0),
        start_date: date(2027, 1, 1),
        days_off: 0,
        pause_is_ordered: false,
    };
    let day_of =
        |hour, moment: &str| calendar(hour).day_of(moment.parse::<Timestamp>().unwrap().as_second()).unwrap().day();
    assert_eq!([day_of(4, "2027-01-09T01:00Z"), day_of(4, "2027-01-09T04:00Z")], [8, 9]);
    assert_eq!([day_of(0, "2027-01-08T23:59Z"), day_of(0, "2027-01-09T00:00Z")], [8, 9]);
    assert_eq!([day_of(22, "2027-01-08T21:59Z"), day_of(22, "2027-01-08T22:00Z")], [8, 9]);
}
