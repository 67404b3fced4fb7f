//! Calling a player in the group's channel, or by a webhook of their own.

use futures_util::stream;
use serde_json::Value;

use crate::harness::{Database, Outside, Request, War};

const RED: &str = "80351110224678912";

/// The message and any picture, if Discord would take them. The limits are those of its "Execute Webhook", "Allowed
/// Mentions" and "Uploading Files".
fn as_discord_reads(request: &Request) -> (Value, Option<Vec<u8>>) {
    let (mut message, mut picture) = (serde_json::from_slice(&request.body).unwrap_or(Value::Null), None);
    if let Ok(boundary) = multer::parse_boundary(&request.headers["content-type"]) {
        let mut form = multer::Multipart::new(stream::iter([Ok::<_, std::io::Error>(request.body.clone())]), boundary);
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            while let Some(part) = form.next_field().await.unwrap() {
                match (part.name().unwrap(), part.file_name()) {
                    ("payload_json", None) => message = serde_json::from_slice(&part.bytes().await.unwrap()).unwrap(),
                    ("files[0]", Some(name)) if message["attachments"][0]["filename"] == name => {
                        picture = Some(part.bytes().await.unwrap().to_vec())
                    }
                    other => panic!("Discord knows no part {other:?}"),
                }
            }
        });
    }
    assert!((1..=2000).contains(&message["content"].as_str().unwrap().chars().count()));
    assert!(message["allowed_mentions"]["parse"].as_array().unwrap().is_empty());
    assert!(message["allowed_mentions"]["users"].as_array().map_or(0, Vec::len) <= 100);
    assert!(request.body.len() <= 10 << 20);
    (message, picture)
}

fn next_day(war: &War, day: u8) {
    war.server.set_clock(&format!("2027-01-{day:02}T12:00:00Z"));
}

#[test]
fn the_channel_calls_only_those_who_ask_and_shows_the_public_board() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    for format in ["discord", "slack"] {
        outside.add_webhook(&war.host, format);
    }
    war.red.post("/c/war/calls", &[("handle", "@everyone")]).says("That is not an id");
    war.red.post("/c/war/calls", &[("handle", &format!("<@{RED}>"))]).says("Saved");
    war.blue.post("/c/war/calls", &[("handle", "U024BE7LH")]).says("Saved");
    // An attack waits for its defender, which is no business of the channel's.
    war.blue.commit("attack Axis with Blue Fleet");
    war.host.publish(&[("title", "Marker"), ("body", &format!("<@{RED}> {}", "*@".repeat(3000)))]);
    let (story, _) = as_discord_reads(&outside.web.request("/discord", "Marker"));
    assert!(story["allowed_mentions"]["users"].is_null() && !outside.everything().contains("your move"));
    war.red.commit("defend with Red Fleet");

    next_day(&war, 8);
    let (message, picture) = as_discord_reads(&outside.web.request("/discord", "your move"));
    assert!(message["content"].as_str().unwrap().starts_with(&format!("<@{RED}>, your move.")));
    assert_eq!(message["allowed_mentions"]["users"], serde_json::json!([RED]));
    assert_eq!(picture.unwrap(), war.server.guest().get("/c/war/card.png").bytes);
    let slack = outside.web.request("/slack", "your move").text();
    assert!(slack.contains("<@U024BE7LH>, your move.") && !slack.contains(RED));

    war.red.post("/c/war/calls", &[("handle", "")]);
    next_day(&war, 9);
    outside.web.request("/discord", "Status report");
    let calls =
        outside.web.all().into_iter().filter(|each| each.path == "/discord" && each.text().contains("your move"));
    assert_eq!(calls.count(), 1);
}

#[test]
fn a_private_webhook_gets_its_owners_notices_alone() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    for (player, path) in [(&war.red, "/red"), (&war.blue, "/blue")] {
        let hook = [
            ("do", "add"),
            ("format", "discord"),
            ("url", &outside.web.url(path)),
            ("current_password", crate::harness::PASSWORD),
        ];
        player.post("/account/notices", &hook).is(200);
        outside.web.request(path, "This is a test");
    }
    war.blue.commit("attack Axis with Blue Fleet");
    as_discord_reads(&outside.web.request("/red", "attack"));
    assert_eq!(outside.web.all().iter().filter(|each| each.path == "/blue").count(), 1);
    war.host.get("/owner").omits("/red");
    war.host.get("/c/war/settings/notices").omits("/red");
}

#[test]
fn a_mailed_report_holds_the_report() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    outside.confirm_address(&war.red, "red@players.test");
    next_day(&war, 9);
    let mail = outside.smtp.mail("red@players.test", "Empire: Blue");
    assert!(mail.text.contains("Empire: Red"), "{}", mail.text);
}
