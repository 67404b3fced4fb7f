use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, Mac};
use serde_json::{Value, json};

use crate::harness::{Database, Mock, Outside, Server, THURSDAY, War, eventually, on_both_databases};

on_both_databases!(a_failure_backs_off_obeys_retry_after_and_keeps_the_order);

const DESK: &str = "/c/war/settings/notices";

#[test]
fn news_goes_out_in_three_forms_and_pings_nobody() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    for format in ["discord", "slack", "signed"] {
        outside.add_webhook(&war.host, format).says("It is in the public log").omits(&format!("/{format}\""));
    }
    war.server.guest().get("/c/war/log").says("added a webhook").omits("/discord");
    war.host.write("save", "Unfinished", "Text");
    war.host.publish(&[
        ("title", "@everyone *Star* <!channel>"),
        ("body", "Hello <@123> @here"),
        ("pen_name", "Ghost"),
    ]);
    let [discord, slack, signed] = ["/discord", "/slack", "/signed"].map(|path| outside.web.request(path, "Star"));
    let read = |body: &[u8]| serde_json::from_slice::<Value>(body).unwrap();
    assert_eq!(read(&discord.body)["allowed_mentions"], json!({"parse": []}));
    assert!(
        read(&discord.body)["content"].as_str().unwrap().starts_with("**@\u{200B}everyone \\*Star\\* \\<!channel\\>**")
    );
    assert_eq!(read(&slack.body)["blocks"][0]["text"]["type"], "plain_text");
    assert!(["<!", "<@", "@here", "@everyone"].iter().all(|ping| !slack.text().contains(ping)));
    assert_eq!(
        (&read(&signed.body)["data"]["title"], &read(&signed.body)["data"]["author"]),
        (&json!("@everyone *Star* <!channel>"), &json!("Ghost"))
    );

    let secret = BASE64_STANDARD.decode(war.host.get(DESK).between("whsec_", "\"")).unwrap();
    let content = format!("{}.{}.{}", signed.headers["webhook-id"], signed.headers["webhook-timestamp"], signed.text());
    let signature = BASE64_STANDARD.decode(signed.headers["webhook-signature"].strip_prefix("v1,").unwrap()).unwrap();
    Hmac::<sha2::Sha256>::new_from_slice(&secret).unwrap().chain_update(content).verify_slice(&signature).unwrap();

    war.red.commit("attack Thain with Red Fleet");
    war.blue.commit("defend with Blue Fleet");
    outside.web.request("/signed", "wire.item");
    assert!(!outside.everything().contains("Unfinished") && !outside.everything().contains("owner"));
}

fn a_failure_backs_off_obeys_retry_after_and_keeps_the_order(database: Database) {
    let (outside, war) = Outside::and_war(database);
    outside.add_webhook(&war.host, "signed");
    let answers = [
        "500 Oops",
        "503 Busy",
        "429 Slow\r\nretry-after: 90",
        "429 Slow\r\nretry-after: Thu, 07 Jan 2027 13:00:00 GMT",
    ];
    answers.into_iter().for_each(|answer| outside.web.answer_next(answer));
    war.host.publish(&[("title", "First")]);
    for (tries, next) in (1..).zip(["12:01:00", "12:06:00", "12:07:30", "13:00:00"]) {
        eventually(next, || war.host.get(DESK).has(&format!("Next try Thu 7 Jan, {}", &next[..5])));
        if tries == 1 {
            war.host.publish(&[("title", "Second")]);
        }
        assert_eq!(outside.web.all().len(), tries);
        war.server.set_clock(&format!("2027-01-07T{next}Z"));
    }
    outside.web.request("/signed", "Second");
    let sent = outside.web.all();
    assert_eq!(sent.len(), 6);
    assert!(
        sent[..5]
            .iter()
            .all(|each| each.text().contains("First") && each.headers["webhook-id"] == sent[0].headers["webhook-id"])
    );

    outside.web.answer_next("302 Found\r\nlocation: /elsewhere");
    war.host.publish(&[("title", "Third")]);
    eventually("it is given up", || {
        war.host.get(DESK).has("302 Found (1 notice). Last tried Thu 7 Jan, 13:00 UTC . Given up")
    });
    war.host.post(DESK, &[("do", "retry")]);
    eventually("it is delivered", || !war.host.get(DESK).has("Not delivered"));
    assert!(outside.web.all().iter().all(|request| request.path == "/signed"));
}

/// Every name here leads to this test's own mocks, so a guard that failed would reach nothing else.
#[test]
fn a_private_address_is_refused_unless_allowed_and_is_checked_again_at_each_delivery() {
    let (web, hosts) = (Mock::http(), tempfile::NamedTempFile::new().unwrap());
    let stand_in = ["--hosts-file", hosts.path().to_str().unwrap()];
    fs::write(&hosts, "127.0.0.1 hook.test").unwrap();
    let mut war = War::on(Server::start(Database::sqlite(), THURSDAY, &stand_in), THURSDAY, &[]);
    let add = |war: &War, host: &str| {
        war.host.post(DESK, &[("do", "add"), ("format", "slack"), ("url", &format!("{host}:{}/in", web.port))])
    };
    for host in [
        "https://hook.test",
        "http://hook.test",
        "https://127.0.0.1",
        "https://2130706433",
        "https://0x7f.1",
        "https://[::ffff:127.0.0.1]",
    ] {
        assert!(add(&war, host).is(422).says("private network").html.contains(host), "the form keeps {host}");
    }
    add(&war, "https://unknown.test").says("cannot be found");
    add(&war, "ftp://hook.test").says("must start with https://");
    let key = "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU";
    let device = [
        ("do", "push"),
        ("endpoint", &format!("https://hook.test:{}/", web.port)),
        ("p256dh", key),
        ("auth", "AAAAAAAAAAAAAAAAAAAAAA"),
    ];
    war.red.post("/account/notices", &device).is(422).says("private network");

    war.server.restart_with(&[&stand_in[..], &["--allow-private", "127.0.0.1/32"]].concat());
    add(&war, "http://hook.test").says("It is in the public log");
    war.host.publish(&[("title", "Allowed")]);
    web.request("/in", "Allowed");
    eventually("it is noted", || war.host.get(DESK).has("Last delivered"));
    war.server.restart_with(&stand_in);
    war.host.publish(&[("title", "Refused")]);
    eventually("it is refused", || war.host.get(DESK).has("private network"));
    assert_eq!(web.all().len(), 1);
}
