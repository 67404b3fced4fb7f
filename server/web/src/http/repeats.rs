//! A form that is sent twice, as by a double click, is carried out once, and both sendings get its answer.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::{
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use galaxy_site::blocking::locked;
use tokio::sync::OwnedMutexGuard;

use super::RequestContext;

const LIFE: Duration = Duration::from_secs(60);

/// The headers of a redirect, once there has been one.
type Answer = Option<HeaderMap>;
type Sending = (Instant, Arc<tokio::sync::Mutex<Answer>>);

#[derive(Default)]
pub struct Repeats(Mutex<HashMap<String, Sending>>);

/// While this is held, the same form waits.
pub(crate) struct Turn(OwnedMutexGuard<Answer>);

impl Repeats {
    /// None for a form that carries no mark of its page. The key holds every field, the secret `csrf` among them,
    /// but not the cookie, which the first sending may have changed.
    pub(crate) async fn wait_turn(&self, request: &RequestContext) -> Option<Turn> {
        let key = request.repeat_key().filter(|_| request.file.is_none())?;
        let answer = Arc::clone(&locked(&self.0).entry(key).or_insert_with(|| (Instant::now(), Arc::default())).1);
        Some(Turn(answer.lock_owned().await))
    }

    pub fn forget_old(&self) {
        locked(&self.0).retain(|_, (began, answer)| began.elapsed() < LIFE || Arc::strong_count(answer) > 1);
    }
}

impl Turn {
    pub fn earlier_answer(&self) -> Option<Response> {
        self.0.clone().map(|headers| (StatusCode::SEE_OTHER, headers).into_response())
    }

    /// Only a success is kept: a refused form may be sent again.
    pub fn finish(mut self, response: &Response) {
        *self.0 = (response.status() == StatusCode::SEE_OTHER).then(|| response.headers().clone());
    }
}
