//! The API, from the outside.

use std::{thread, time::Duration};

use anyhow::{Context, Result};
use galaxy_store::tokens;
use galaxy_web::http::Problem;
use serde::{Serialize, de::DeserializeOwned};
use ureq::{Agent, http::Request};

/// Between tries. Each carries the same idempotency key, so orders are not doubled.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    agent: Agent,
    site: String,
    token: String,
}

impl Client {
    pub fn new(site: String, token: &str) -> Self {
        let config =
            Agent::config_builder().http_status_as_error(false).max_redirects(0).timeout_global(Some(PATIENCE));
        Self { agent: config.build().into(), site, token: token.trim().to_owned() }
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.ask("GET", path, String::new())
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        self.ask("POST", path, serde_json::to_string(body)?)
    }

    /// What the site refuses is a `Problem`.
    fn ask<T: DeserializeOwned>(&self, method: &str, path: &str, body: String) -> Result<T> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}/api/v1{path}", self.site))
            .header("authorization", format!("Bearer {}", self.token))
            .header("content-type", "application/json")
            .header("idempotency-key", tokens::random())
            .body(body)
            .context("the site, campaign or token holds a character that it cannot")?;
        let mut pauses = PAUSES.iter();
        let (status, text) = loop {
            let answer = self
                .agent
                .run(request.clone())
                .and_then(|mut response| Ok((response.status(), response.body_mut().read_to_string()?)));
            match pauses.next().filter(|_| !answer.as_ref().is_ok_and(|(status, _)| !status.is_server_error())) {
                Some(pause) => thread::sleep(*pause),
                None => break answer.with_context(|| format!("{} does not answer", self.site))?,
            }
        };
        let read = if status.is_success() {
            serde_json::from_str(&text).map(Ok)
        } else {
            serde_json::from_str::<Problem>(&text).map(|problem| Err(problem.into()))
        };
        read.ok().with_context(|| format!("{} answered {status}, and not as Galaxy would; check --site", self.site))?
    }
}
