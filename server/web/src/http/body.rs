//! Reads a POST's body: a plain form, or one with a file.

use std::time::Duration;

use axum::{
    body::{BodyDataStream, Bytes},
    http::{header, request::Parts},
};
use futures_util::StreamExt;
use galaxy_engine::kit::fields::Form;
use galaxy_model::{
    forms::{FieldName, FormState, field},
    limits::{
        MAX_FORM_BYTES, MAX_FORM_FIELDS, MAX_IMAGE_BYTES, MAX_IMPORT_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOADS_BYTES, MIB,
        UPLOAD_TIMEOUTS,
    },
    routes::to,
};
use galaxy_site::{
    site::Site,
    text::{Text, decode, tidy},
};
use galaxy_store::accounts::User;
use multer::{Constraints, Multipart, SizeLimit};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{RequestContext, WebError};

/// A permit for each MiB.
static ROOM: Semaphore = Semaphore::const_new(MAX_UPLOADS_BYTES / MIB);

#[derive(Default)]
pub(crate) struct Sent {
    pub form: Form,
    pub file: Option<Bytes>,
    /// Held for as long as the file is.
    pub room: Option<SemaphorePermit<'static>>,
}

/// Reads what is left of a refused body. A proxy that is still sending it would lose the answer, and say 502.
pub(crate) async fn discard(parts: &Parts, body: &mut BodyDataStream) {
    const PAUSE: Duration = Duration::from_millis(500);
    if !parts.headers.contains_key(header::EXPECT) {
        let reading = async { while let Ok(Some(Ok(_))) = tokio::time::timeout(PAUSE, body.next()).await {} };
        let _still_coming = tokio::time::timeout(10 * PAUSE, reading).await;
    }
}

pub(crate) async fn read(
    site: &Site,
    user: Option<&User>,
    parts: &Parts,
    body: &mut BodyDataStream,
) -> Result<Sent, WebError> {
    let text = |name| parts.headers.get(name).and_then(|value| value.to_str().ok());
    let Some(boundary) = text(header::CONTENT_TYPE).and_then(|media_type| multer::parse_boundary(media_type).ok())
    else {
        return plain(site, body).await;
    };
    // The body is held in memory before any handler has checked a role, so the large limit is for hosts alone.
    let (limit, stated) = match user {
        Some(user)
            if to::SETTINGS_IMPORT.is(parts.uri.path()) && site.store.connect().await?.is_a_host(user.id).await? =>
        {
            (MAX_IMPORT_BYTES + MAX_FORM_BYTES, MAX_IMPORT_BYTES)
        }
        _ => (MAX_UPLOAD_BYTES, MAX_IMAGE_BYTES),
    };
    let length = text(header::CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok()).unwrap_or(limit);
    if length > limit {
        return Err(WebError::FileTooLarge(stated));
    }
    let reading = multipart(body, boundary, user.is_some(), (limit, stated));
    tokio::time::timeout(site.setup.timeout * UPLOAD_TIMEOUTS, reading).await.or(Err(WebError::TooSlow))?
}

async fn multipart(
    body: &mut BodyDataStream,
    boundary: String,
    is_signed_in: bool,
    (limit, stated): (usize, usize),
) -> Result<Sent, WebError> {
    let constraints = Constraints::new().size_limit(SizeLimit::new().whole_stream(limit as u64));
    let fault = |error| match error {
        multer::Error::StreamSizeExceeded { .. } => WebError::FileTooLarge(stated),
        _ => WebError::BrokenUpload,
    };
    let mut fields = Multipart::with_constraints(body, boundary, constraints);
    let (mut sent, mut typed_bytes) = (Sent::default(), 0);
    for _ in 0..=MAX_FORM_FIELDS {
        let Some(mut field) = fields.next_field().await.map_err(fault)? else { return Ok(sent) };
        let name = field.name().unwrap_or_default().to_owned();
        match field.file_name().map(str::is_empty) {
            // A guest's file is not kept, but what they typed is, to be shown back to them.
            Some(is_unchosen) if is_unchosen || !is_signed_in => while field.chunk().await.map_err(fault)?.is_some() {},
            Some(_) => {
                let (mut file, mut room) = (Vec::new(), ROOM.acquire_many(0).await.or(Err(WebError::BrokenUpload))?);
                while let Some(chunk) = field.chunk().await.map_err(fault)? {
                    // Room is taken as the bytes come, so a slow sender holds little.
                    while room.num_permits() < (file.len() + chunk.len()) / MIB {
                        room.merge(ROOM.acquire().await.or(Err(WebError::BrokenUpload))?);
                    }
                    file.extend_from_slice(&chunk);
                }
                (sent.file, sent.room) = (Some(file.into()), Some(room));
            }
            None => {
                let mut value = Vec::new();
                while let Some(chunk) = field.chunk().await.map_err(fault)? {
                    typed_bytes += chunk.len();
                    if typed_bytes > MAX_FORM_BYTES {
                        return Err(WebError::TooLarge);
                    }
                    value.extend_from_slice(&chunk);
                }
                sent.form.insert(name, tidy(&String::from_utf8_lossy(&value)));
            }
        }
    }
    Err(WebError::TooLarge)
}

async fn whole(site: &Site, body: &mut BodyDataStream) -> Result<Bytes, WebError> {
    let reading = async {
        let mut bytes = Vec::new();
        while let Some(chunk) = body.next().await {
            bytes.extend_from_slice(&chunk.or(Err(WebError::BrokenUpload))?);
            if bytes.len() > MAX_FORM_BYTES {
                return Err(WebError::TooLarge);
            }
        }
        Ok(bytes.into())
    };
    tokio::time::timeout(site.setup.timeout, reading).await.or(Err(WebError::TooSlow))?
}

/// For the API, which reads it as JSON.
pub(crate) async fn raw(site: &Site, body: &mut BodyDataStream) -> Result<Sent, WebError> {
    Ok(Sent { file: Some(whole(site, body).await?), ..Sent::default() })
}

async fn plain(site: &Site, body: &mut BodyDataStream) -> Result<Sent, WebError> {
    let bytes = whole(site, body).await?;
    let fields: Vec<_> = form_urlencoded::parse(&bytes).take(MAX_FORM_FIELDS + 1).collect();
    if fields.len() > MAX_FORM_FIELDS {
        return Err(WebError::TooLarge);
    }
    Ok(Sent {
        form: fields.into_iter().map(|(key, value)| (key.into_owned(), tidy(&value))).collect(),
        ..Sent::default()
    })
}

/// A file that came with the form takes the place of what was typed in `key`.
pub fn text_file(request: &RequestContext, form: &mut FormState, key: FieldName) {
    match request.file().map(|file| (file.len() <= MAX_FORM_BYTES).then(|| decode(&file, None))) {
        Some(Some(Ok(Text { text, legacy }))) => {
            form.values.extend(legacy.map(|name| ("file_encoding".to_owned(), name.to_owned())));
            form.set(key, tidy(&text.trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n")))
        }
        Some(Some(Err(fault))) => form.refuse(field::FILE, format!("That file {fault}.")),
        Some(None) => {
            form.refuse(field::FILE, format!("That file is larger than the limit of {} MiB.", MAX_FORM_BYTES >> 20))
        }
        None => {}
    }
}
