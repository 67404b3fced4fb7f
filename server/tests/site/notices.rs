//! The inbox, mail and pushes.

use crate::harness::{Database, Outside, PASSWORD, War, eventually, on_both_databases, opened};

on_both_databases!(
    each_kind_of_news_reaches_the_inbox_the_mailbox_and_the_phone,
    quiet_hours_hold_mail_and_a_digest_gathers_it,
    a_reader_subscribes_and_leaves
);

const BLUE: &str = "blue@players.test";

fn each_kind_of_news_reaches_the_inbox_the_mailbox_and_the_phone(database: Database) {
    let (outside, war) = Outside::and_war(database);
    outside.confirm_address(&war.blue, BLUE);
    outside.add_device(&war.blue, "/phone");
    let arrives = |words: &str| {
        outside.web.wait_for(words, |push| opened(push).contains(words));
        outside.smtp.mail(BLUE, words)
    };
    war.red.commit("offer Blue 1 food");
    arrives("An offer waits for your answer");
    for message in ["One", "Two"] {
        war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", message)]);
    }
    arrives("You have a new message");
    war.red.commit("attack Thain with Red Fleet");
    let mail = arrives("You are under attack, and must answer. Time runs out Fri 8 Jan, 12:00 UTC.");
    assert_eq!(mail.link("/c/war"), "/c/war/turn#answer");
    war.blue.commit("defend with Blue Fleet");
    war.red.commit("end");
    war.server.set_clock("2027-01-07T22:00:00Z");
    arrives("The day is ending, and your turn is not finished. Time runs out Fri 8 Jan, 04:00 UTC.");
    war.red.get("/inbox").says("There is news of the war").omits("The day is ending");
    war.server.set_clock("2027-01-09T05:00:00Z");
    arrives("The status report for week 1 is out");
    war.red.post(
        "/c/war/disputes/new",
        &[("title", "Foul"), ("statement", "Foul."), (&format!("party_{}", war.entrant("Blue")), "yes")],
    );
    arrives("Dispute 1: there is news for you");
    let ruling = [("ruling", "No foul."), ("rule", "G2-4.5")];
    let seal = war.host.post("/c/war/disputes/1", &[&ruling[..], &[("do", "preview")]].concat()).value_of("previewed");
    war.host.post("/c/war/disputes/1", &[&ruling[..], &[("do", "rule"), ("previewed", &seal)]].concat());
    arrives("Dispute 1: there is a ruling");

    assert_eq!(outside.smtp.count(BLUE, "a new message"), 1);
    assert_eq!(outside.smtp.count(BLUE, "The day is ending"), 1);
    war.blue.get("/").says("Inbox 8 unread");
    war.blue.get("/inbox").says("You are under attack").says("Time ran out");
    war.blue.get("/").omits("unread");

    // A push service that has forgotten the device says so, and the site forgets it too.
    outside.web.answer_next("410 Gone");
    war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "Three")]);
    eventually("the device is dropped", || !war.blue.get("/account/notices").has("Send a test"));
}

fn quiet_hours_hold_mail_and_a_digest_gathers_it(database: Database) {
    let (outside, war) = Outside::and_war(database);
    outside.confirm_address(&war.blue, BLUE);
    war.blue.post("/account/zone", &[("zone", "Europe/Berlin")]);
    let choices = [
        ("do", "choose"),
        ("mail_offer", "digest"),
        ("mail_report", "never"),
        ("digest_hour", "9"),
        ("reminder_hours", "4"),
        ("quiet_from", "22"),
    ];
    war.blue.post("/account/notices", &choices).is(422).says("Quiet hours need a start and a different end");
    war.blue
        .post("/account/notices", &[&choices[..], &[("quiet_until", "7"), ("attacks_break_quiet", "yes")]].concat())
        .says("Saved");

    // The day ends at 05:00 in Berlin. Four hours before is quiet, so the reminder comes at 21:00.
    war.server.set_clock("2027-01-07T20:00:00Z");
    outside.smtp.mail(BLUE, "Time runs out Fri 8 Jan, 05:00 CET");
    war.server.set_clock("2027-01-07T23:00:00Z");
    war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "Asleep?")]);
    war.red.commit("offer Blue 1 food\nattack Thain with Red Fleet");
    outside.smtp.mail(BLUE, "You are under attack");
    assert_eq!(outside.smtp.count(BLUE, "new message") + outside.smtp.count(BLUE, "An offer"), 0);
    war.server.set_clock("2027-01-08T06:00:00Z");
    outside.smtp.mail(BLUE, "You have a new message");
    assert_eq!(outside.smtp.count(BLUE, "An offer"), 0);
    war.server.set_clock("2027-01-08T08:00:00Z");
    let digest = outside.smtp.mail(BLUE, "Your Galaxy digest: 1 notice");
    assert!(digest.text.contains("An offer waits"));

    // As a mail program does it: no cookie, no form token, and no redirect.
    assert_eq!(digest.header("List-Unsubscribe-Post").unwrap(), "List-Unsubscribe=One-Click");
    let address =
        digest.header("List-Unsubscribe").unwrap().trim_matches(['<', '>', ' ']).replace(&war.server.origin, "");
    war.server.guest().get(&address).says("Stop this mail");
    assert!(war.blue.get("/account/notices").html.contains("selected value=\"digest\""));
    war.server
        .guest()
        .send(&address, Some(&[("List-Unsubscribe", "One-Click")]), &[])
        .unwrap()
        .is(200)
        .says("You are unsubscribed");
    assert_eq!(war.blue.get("/account/notices").html.matches("selected value=\"never\"").count(), 11);
}

fn a_reader_subscribes_and_leaves(database: Database) {
    let (outside, war) = Outside::and_war(database);
    let (reader, fan, idler) = (war.server.guest(), "fan@readers.test", "idler@readers.test");
    reader.get("/c/war").says("Get the stories by mail");
    reader.post("/c/war/subscribe", &[("email", "a@b.test\nBcc: c@d.test")]).is(422).says("not a mail address");
    for typed in [" Fan <FAN@Readers.test> ", idler] {
        reader.post("/c/war/subscribe", &[("email", typed)]).says("A link is on its way");
    }
    reader
        .post(&outside.smtp.mail(fan, "Confirm your subscription").link("/subscription/"), &[])
        .says("You are subscribed");
    war.host.get("/c/war/settings/notices").says("go to 1 reader.").omits(fan);

    war.host.publish(&[
        ("title", "*Star* <b>_1_\r\nBcc: spy@x.test"),
        ("body", "War <script>x</script> came."),
        ("pen_name", "Ghost"),
    ]);
    let story = outside.smtp.mail(fan, "By Ghost");
    assert_eq!(story.header("Subject").unwrap(), "War: *Star* <b>_1_ Bcc: spy@x.test");
    assert_eq!(story.header("Bcc"), None);
    assert!(
        story.text.contains("<h1>*Star* &lt;b&gt;_1_")
            && story.text.contains("<p>War &lt;script&gt;")
            && !story.text.contains("owner")
    );

    reader.post(&story.link("/unsubscribe/"), &[]).says("You are unsubscribed");
    war.host.publish(&[("title", "Later")]);
    // Mail goes in order, so once this has come, so would the story have.
    outside.confirm_address(&war.red, "red@players.test");
    assert_eq!((outside.smtp.count(fan, "Later"), outside.smtp.count(idler, "Read it all")), (0, 0));
    let asks = (0..4).map(|_| reader.post("/c/war/subscribe", &[("email", fan)]).status);
    assert_eq!(asks.collect::<Vec<_>>(), [200, 200, 422, 422]);
}

#[test]
fn the_host_sees_failed_mail_but_not_that_a_message_was_sent() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.confirm_address(&war.blue, BLUE);
    outside.smtp.answer_next("550 no mailbox <blue@players.test> here");
    war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "Psst")]);
    eventually("the failure is shown", || war.blue.get("/account/notices").has("no mailbox"));
    war.host.get("/c/war/settings/notices").omits("Not delivered");

    outside.smtp.answer_next("451 busy, <blue@players.test>");
    war.server.set_clock("2027-01-09T05:00:00Z");
    eventually("the failure is shown", || war.host.get("/c/war/settings/notices").has("Mail to blue"));
    war.host
        .get("/c/war/settings/notices")
        .says("busy")
        .says("Next try Sat 9 Jan, 05:01")
        .omits(BLUE)
        .omits("no mailbox");
    war.server.set_clock("2027-01-09T05:01:00Z");
    outside.smtp.mail(BLUE, "status report for week 1");
    assert!(!war.server.log().contains(BLUE));
}

#[test]
fn a_calendar_link_lists_deadlines_until_it_is_replaced() {
    let war = War::started(Database::sqlite());
    war.red.commit("attack Thain with Red Fleet");
    let link = || {
        format!("/calendar/{}", war.blue.post("/account/notices", &[("do", "calendar")]).between("/calendar/", "\""))
    };
    let first = link();
    let feed = war.server.guest().get(&first);
    assert_eq!(feed.html.matches("SUMMARY:War: the turn closes").count(), 14);
    assert!(
        feed.html.contains("DTSTART:20270108T040000Z")
            && feed.html.contains("DTSTART:20270108T120000Z")
            && !feed.html.contains("Red")
    );
    let second = link();
    war.server.guest().get(&first).is(404);
    war.blue.post("/account/password", &[("current_password", PASSWORD), ("password", "another long password")]);
    war.server.guest().get(&second).is(404);
}
