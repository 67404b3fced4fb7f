//! Mail servers, push services, webhooks and feed readers, as their own documents have them.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;

use crate::harness::{Database, Outside, Server, THURSDAY, War, eventually, opened, run};

const BLUE: &str = "blue@players.test";

fn message_blue(war: &War) {
    war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "Hello")]);
}

#[test]
fn mail_greets_with_a_domain_and_says_that_it_is_mime() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.confirm_address(&war.blue, BLUE);
    let mail = outside.smtp.mail(BLUE, "Confirm your address");
    assert_eq!((mail.greeting.as_str(), mail.header("MIME-Version").as_deref()), ("EHLO galaxy.test", Some("1.0")));
}

#[test]
fn mail_over_a_quota_is_tried_again() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.confirm_address(&war.blue, BLUE);
    outside.smtp.answer_next("550 5.4.5 Try tomorrow");
    outside.smtp.answer_next("554 5.2.0 STOREDRV.Submission.Exception");
    war.red.commit("attack Thain with Red Fleet");
    for (refusal, time) in [("5.4.5", "2027-01-07T12:01:00Z"), ("5.2.0", "2027-01-07T12:06:00Z")] {
        eventually(refusal, || war.blue.get("/account/notices").has(refusal));
        war.server.set_clock(time);
    }
    outside.smtp.mail(BLUE, "You are under attack");
}

#[test]
fn a_slow_mail_server_is_waited_for() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.confirm_address(&war.blue, BLUE);
    outside.smtp.answer_next(crate::harness::SLOW);
    message_blue(&war);
    outside.smtp.mail(BLUE, "a new message");
    // The mock serves one at a time, so this comes once the first is done with.
    outside.confirm_address(&war.red, "red@players.test");
    war.server.set_clock("2027-01-07T12:20:00Z");
    war.red.commit("offer Blue 1 food");
    outside.smtp.mail(BLUE, "An offer waits");
    assert_eq!(outside.smtp.count(BLUE, "a new message"), 1);
}

#[test]
fn a_delayed_reset_arrives_alive_and_the_queue_holds_no_link() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.confirm_address(&war.blue, BLUE);
    outside.smtp.answer_next("451 busy");
    war.server.guest().post("/forgot", &[("name", "blue")]);
    eventually("it is put off", || war.blue.get("/account/notices").has("busy"));
    let queued = crate::backups::rows(&war.server.database).join("\n");
    war.server.set_clock("2027-01-07T14:00:00Z");
    let link = outside.smtp.mail(BLUE, "Choose a new password").link("/reset/");
    war.server.guest().get(&link).is(200);
    assert!(queued.contains("Choose a new password") && !queued.contains(&link));
}

#[test]
fn discord_is_asked_in_the_version_that_counts_in_seconds() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    let url = outside.web.url("/api/webhooks/1/key");
    war.host.post("/c/war/settings/notices", &[("do", "add"), ("format", "discord"), ("url", &url)]);
    war.host.publish(&[]);
    assert_eq!(outside.web.wait_for("a post", |_| true).path, "/api/v10/webhooks/1/key");
}

#[test]
fn a_webhook_that_is_gone_is_left_alone_and_its_host_is_told() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.add_webhook(&war.host, "slack");
    outside.web.answer_next("404 Not Found");
    war.host.publish(&[("title", "First")]);
    eventually("the host is told", || war.host.get("/inbox").has("A webhook no longer exists"));
    outside.add_webhook(&war.host, "signed");
    war.host.publish(&[("title", "Second")]);
    outside.web.request("/signed", "Second");
    assert_eq!(outside.web.all().iter().filter(|request| request.path == "/slack").count(), 1);
}

#[test]
fn a_push_has_a_contact_a_roomy_record_and_one_token_an_hour() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.add_device(&war.blue, "/phone");
    message_blue(&war);
    let first = outside.web.wait_for("a push", |push| opened(push).contains("new message"));
    war.server.set_clock("2027-01-07T12:30:00Z");
    war.red.commit("offer Blue 1 food");
    let second = outside.web.wait_for("another", |push| opened(push).contains("An offer"));

    let claims = BASE64_URL_SAFE_NO_PAD.decode(first.headers["authorization"].split('.').nth(1).unwrap()).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&claims).unwrap()["sub"], "mailto:gnn@galaxy.test");
    assert_eq!(first.headers["authorization"], second.headers["authorization"]);
    // RFC 8188: salt, record size, and a key id with its length.
    let size = u32::from_be_bytes(first.body[16..20].try_into().unwrap());
    assert!(size as usize > first.body.len() - 21 - usize::from(first.body[20]));
}

#[test]
fn pushes_end_with_their_session() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    let phone = war.server.sign_in("blue");
    outside.add_device(&phone, "/phone");
    outside.add_device(&war.blue, "/desk");
    phone.post("/sign-out", &[]);
    assert_eq!(war.blue.get("/account/notices").html.matches("Send a test").count(), 1);
    message_blue(&war);
    assert_eq!(outside.web.wait_for("a push", |push| opened(push).contains("new message")).path, "/desk");
}

#[test]
fn a_restored_copy_lets_nobody_in_and_sends_nothing_until_its_owner_says() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.add_webhook(&war.host, "signed");
    let program = war.red.program(&war.server, &[("play", "yes")]);
    let (folder, database) = (tempfile::TempDir::new().unwrap(), Database::sqlite());
    let file = folder.path().join("backup").display().to_string();
    run(&["backup", "--database", &war.server.database.url, &file], "").exits(0, "Backed up");
    run(&["restore", "--database", &database.url, &file], "").exits(0, "Restored");
    let copy = Server::start(database, THURSDAY, &["--allow-private", "127.0.0.1"]);

    let returning = copy.guest();
    returning.cookie.lock().unwrap().clone_from(&war.red.cookie.lock().unwrap());
    assert!(returning.turn().path.starts_with("/sign-in"));
    crate::harness::Program { browser: copy.guest(), ..program }.get("/view").json(401);

    let owner = copy.sign_in("owner");
    owner.publish(&[("title", "From the copy")]);
    war.host.publish(&[("title", "From the original")]);
    outside.web.request("/signed", "From the original");
    assert!(!outside.everything().contains("From the copy"));
    owner.send_slip(owner.get("/owner").says("Nothing is being sent"), "Send mail, pushes and webhooks", &[]);
    outside.web.request("/signed", "From the copy");
}

#[test]
fn a_feed_that_has_not_changed_is_not_sent_again() {
    let war = War::unstarted(Database::sqlite());
    war.host.publish(&[]);
    let reader = war.server.guest();
    let tag = reader.get("/c/war/feed.atom").headers["etag"].to_str().unwrap().to_owned();
    let ask = || reader.send("/c/war/feed.atom", None, &[("if-none-match", &tag)]).unwrap().status;
    assert_eq!(ask(), 304);
    war.host.publish(&[("title", "Fresh")]);
    assert_eq!(ask(), 200);
}

#[test]
fn ids_in_feeds_and_calendars_outlive_a_change_of_address() {
    let mut war = War::started(Database::sqlite());
    war.host.publish(&[]);
    let calendar = war.blue.post("/account/notices", &[("do", "calendar")]).between("/calendar/", "\"");
    let reader = war.server.guest();
    let ids = || {
        [
            reader.get("/c/war/feed.atom").between("<entry>", "</id>"),
            reader.get(&format!("/calendar/{calendar}")).between("UID:", "\r"),
        ]
    };
    reader.send("/c/war/feed.atom", None, &[("host", "stranger.test")]).unwrap();
    let before = ids();
    assert!(before[0].ends_with(&format!("<id>{}/c/war/posts/title", war.server.origin)), "{before:?}");
    war.server.restart_with(&["--base-url", "https://galaxy.test"]);
    assert_eq!(ids(), before);
}
