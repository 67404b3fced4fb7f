//! A message in Discord's form, in Slack's, or as JSON for anyone.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_store::tokens;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::markup::article::shortened;

/// Even with every character escaped, a message stays under Discord's 2,000 and Slack's 3,000.
const LONGEST_TEXT: usize = 400;

#[derive(Default)]
pub(super) struct News {
    pub event: &'static str,
    pub kind: Option<&'static str>,
    /// Its slug.
    pub campaign: Option<String>,
    pub title: String,
    pub text: String,
    pub author: Option<String>,
    pub url: String,
    pub at: Moment,
    /// The ids of those who are called. Nothing else in a message can mention anyone.
    pub called: Vec<String>,
    /// A PNG.
    pub picture: Option<Vec<u8>>,
}

/// Each form also turns mentions off. This covers a bridge that copies the text elsewhere.
fn without_mentions(text: &str) -> String {
    text.replace('@', "@\u{200B}")
}

impl News {
    fn call(&self) -> String {
        let names: Vec<String> = self.called.iter().map(|id| format!("<@{id}>")).collect();
        if names.is_empty() { String::new() } else { format!("{}, your move.\n", names.join(" ")) }
    }

    /// Its media type and body. A picture makes it a multipart form.
    pub fn for_discord(&self) -> (String, Vec<u8>) {
        let plain = |text: &str| {
            let escaped =
                |letter: char| "\\*_~`|<>[]()#-:".contains(letter).then_some('\\').into_iter().chain([letter]);
            without_mentions(&text.chars().flat_map(escaped).collect::<String>())
        };
        let (title, text) = (plain(&self.title), plain(&shortened(&self.text, LONGEST_TEXT)));
        let mut message = json!({"content": format!("{}**{title}**\n{text}\n{}", self.call(), self.url), "allowed_mentions": {"parse": []}});
        if !self.called.is_empty() {
            message["allowed_mentions"]["users"] = json!(self.called);
        }
        let Some(picture) = &self.picture else { return ("application/json".to_owned(), message.to_string().into()) };
        message["attachments"] =
            json!([{"id": 0, "filename": "board.png", "description": "The board, as everyone sees it"}]);
        let boundary = tokens::random();
        let head = |name: &str, media_type: &str| {
            format!("--{boundary}\r\nContent-Disposition: form-data; name={name}\r\nContent-Type: {media_type}\r\n\r\n")
        };
        let words = format!("{}{message}\r\n", head("\"payload_json\"", "application/json"));
        let (file, end) =
            (head("\"files[0]\"; filename=\"board.png\"", "image/png"), format!("\r\n--{boundary}--\r\n"));
        let body = [words.as_bytes(), file.as_bytes(), picture, end.as_bytes()].concat();
        (format!("multipart/form-data; boundary={boundary}"), body)
    }

    /// Slack's webhooks take no files.
    pub fn for_slack(&self) -> Value {
        let escaped = |text: &str| without_mentions(&html_escape::encode_text(text));
        let section = |kind: &str, text: String| json!({"type": "section", "text": {"type": kind, "text": text}});
        let words = format!("{}\n{}", escaped(&self.title), escaped(&shortened(&self.text, LONGEST_TEXT)));
        let link = format!("{}<{}|Read it on the site>", self.call(), self.url);
        json!({
            "text": format!("{}{}", self.call(), escaped(&self.title)),
            "mrkdwn": false,
            "blocks": [section("plain_text", words), section("mrkdwn", link)],
        })
    }

    pub fn for_anyone(&self) -> Result<Value> {
        let Self { event, kind, campaign, title, text, author, url, at, .. } = self;
        Ok(json!({
            "type": event,
            "timestamp": Timestamp::from_second(*at)?.to_string(),
            "data": {"campaign": campaign, "kind": kind, "title": title, "text": text, "author": author, "url": url},
        }))
    }
}
