//! A limit on the memory of large answers, which stay in it for as long as their readers take.

use axum::{
    body::{Bytes, HttpBody, to_bytes},
    response::Response,
};
use galaxy_model::limits::MAX_ANSWERS_BYTES;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::WebError;

/// A smaller answer is not counted.
const UNIT: usize = 256 * 1024;

/// Guests' and users', so that a stranger cannot take the players' room.
static ROOMS: [Semaphore; 2] = [const { Semaphore::const_new(MAX_ANSWERS_BYTES / UNIT) }; 2];

struct Counted {
    bytes: Bytes,
    _room: SemaphorePermit<'static>,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// It does not wait for room, since the answer would be in memory meanwhile.
pub(crate) async fn counted(response: Response, is_signed_in: bool) -> Result<Response, WebError> {
    let length = response.body().size_hint().exact().and_then(|length| usize::try_from(length).ok()).unwrap_or(0);
    if length < UNIT {
        return Ok(response);
    }
    let units = u32::try_from(length.min(MAX_ANSWERS_BYTES / 2) / UNIT).unwrap_or(u32::MAX);
    let _room = ROOMS[usize::from(is_signed_in)].try_acquire_many(units).or(Err(WebError::Busy))?;
    let (head, body) = response.into_parts();
    let bytes = to_bytes(body, length).await.map_err(anyhow::Error::from)?;
    Ok(Response::from_parts(head, Bytes::from_owner(Counted { bytes, _room }).into()))
}
