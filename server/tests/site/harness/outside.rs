//! A site that can reach the outside: mail, pushes and webhooks, all to mocks.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use serde_json::Value;
use web_push_native::p256::{SecretKey, elliptic_curve::sec1::ToEncodedPoint};

use super::{
    Browser, Database, Fields, PASSWORD, Page, Server, THURSDAY, War,
    mocks::{Mail, Mock, Request},
};

const PUSH_KEY: [u8; 32] = [7; 32];
const PUSH_AUTH: [u8; 16] = [9; 16];

pub struct Outside {
    pub smtp: Mock<Mail>,
    pub web: Mock<Request>,
}

impl Outside {
    pub fn and_war(database: Database) -> (Self, War) {
        let (outside, server) = Self::and_server(database);
        (outside, War::on(server, THURSDAY, &[]).start())
    }

    pub fn and_server(database: Database) -> (Self, Server) {
        let outside = Self { smtp: Mock::smtp(), web: Mock::http() };
        let smtp = format!("smtp://127.0.0.1:{}", outside.smtp.port);
        let flags = [
            "--smtp",
            &smtp,
            "--mail-from",
            "GNN <gnn@galaxy.test>",
            "--allow-private",
            "127.0.0.1",
            "--log-level",
            "debug",
        ];
        (outside, Server::start(database, THURSDAY, &flags))
    }

    pub fn confirm_address(&self, browser: &Browser, email: &str) {
        browser
            .post("/account/address", &[("email", email), ("current_password", PASSWORD)])
            .says("Waiting for its link");
        browser
            .post(&self.smtp.mail(email, "Confirm your address").link("/confirm/"), &[])
            .says("Your address is confirmed");
    }

    pub fn add_device(&self, browser: &Browser, path: &str) {
        let key = BASE64.encode(SecretKey::from_slice(&PUSH_KEY).unwrap().public_key().to_encoded_point(false));
        let fields =
            [("do", "push"), ("endpoint", &self.web.url(path)), ("p256dh", &key), ("auth", &BASE64.encode(PUSH_AUTH))];
        browser.post("/account/notices", &fields).says("This device will get your notices");
    }

    pub fn add_webhook(&self, host: &Browser, format: &str) -> Page {
        let fields =
            [("do", "add"), ("format", format), ("url", &self.web.url(&format!("/{format}"))), ("wire", "yes")];
        host.post("/c/war/settings/notices", &fields)
    }

    /// All that has left the site, with pushes decrypted.
    pub fn everything(&self) -> String {
        let mail = self.smtp.all().into_iter().map(|mail| mail.raw + &mail.text);
        mail.chain(self.web.all().iter().map(|request| format!("{:?}{}", request.headers, opened(request)))).collect()
    }
}

pub fn opened(request: &Request) -> String {
    if !request.headers.contains_key("content-encoding") {
        return request.text();
    }
    String::from_utf8(
        web_push_native::decrypt(request.body.clone(), &SecretKey::from_slice(&PUSH_KEY).unwrap(), &PUSH_AUTH.into())
            .unwrap(),
    )
    .unwrap()
}

/// A program with a token.
#[derive(Clone)]
pub struct Program {
    pub browser: Browser,
    pub token: String,
}

impl Browser {
    pub fn program(&self, server: &Server, fields: &Fields<'_>) -> Program {
        self.program_through(server.guest(), fields)
    }

    pub fn program_through(&self, browser: Browser, fields: &Fields<'_>) -> Program {
        let token = self
            .post(
                "/account/tokens",
                &[&[("name", "test"), ("days", "365"), ("current_password", PASSWORD)], fields].concat(),
            )
            .between("value=\"galaxy_", "\"");
        Program { browser, token: format!("galaxy_{token}") }
    }
}

impl Program {
    pub fn send(&self, path: &str, body: Option<String>, headers: &Fields<'_>) -> Page {
        let bearer = format!("Bearer {}", self.token);
        self.browser
            .request(path, body.map(String::into_bytes), &[headers, &[("authorization", &bearer)]].concat())
            .unwrap()
    }

    /// Within the campaign, as is the next.
    pub fn get(&self, path: &str) -> Page {
        self.send(&format!("/api/v1/campaigns/war{path}"), None, &[])
    }

    pub fn post(&self, path: &str, body: Value, key: Option<&str>) -> Page {
        self.send(
            &format!("/api/v1/campaigns/war{path}"),
            Some(body.to_string()),
            key.map(|key| ("idempotency-key", key)).as_slice(),
        )
    }
}

impl Page {
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}: {}", self.path, self.html);
        let media_type = if status < 400 { "application/json" } else { "application/problem+json" };
        assert_eq!(self.headers["content-type"], media_type);
        serde_json::from_str(&self.html).unwrap()
    }
}
