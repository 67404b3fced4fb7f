//! Argon2id, at the crate's defaults (19 MiB, two passes), off the async threads.

use anyhow::{Result, anyhow};
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier, password_hash::SaltString};
use galaxy_model::{
    forms::{FormState, field},
    limits::{MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS},
};
use galaxy_store::tokens;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

/// Bounds the memory that a flood of sign-ins can take.
static HASHERS: Semaphore = Semaphore::const_new(2);

/// Phones and desktops can compose the same accent differently.
async fn off_thread<T: Send + 'static>(password: &str, work: impl FnOnce(&[u8]) -> T + Send + 'static) -> Result<T> {
    let password: String = password.nfkc().collect();
    crate::blocking::aside(&HASHERS, move || work(password.as_bytes())).await
}

pub fn check_new(form: &mut FormState) {
    match form.get(field::PASSWORD).chars().count() {
        length if length < MIN_PASSWORD_CHARS => {
            form.refuse(
                field::PASSWORD,
                format!("A password needs at least {MIN_PASSWORD_CHARS} characters; this has {length}."),
            );
        }
        length if length > MAX_PASSWORD_CHARS => {
            form.refuse(field::PASSWORD, format!("A password can have at most {MAX_PASSWORD_CHARS} characters."))
        }
        _ => {}
    }
}

pub async fn hash(password: &str) -> Result<String> {
    let hashed = off_thread(password, |password| {
        let salt = SaltString::encode_b64(&tokens::random_bytes::<16>())?;
        Argon2::default().hash_password(password, &salt).map(|hash| hash.to_string())
    });
    hashed.await?.map_err(|error| anyhow!("a password could not be hashed: {error}"))
}

/// Takes as long without a stored hash as with one.
pub async fn verify(password: &str, stored: Option<String>) -> Result<bool> {
    let Some(stored) = stored else { return hash(password).await.map(|_| false) };
    off_thread(password, move |password| {
        PasswordHash::new(&stored).is_ok_and(|hash| Argon2::default().verify_password(password, &hash).is_ok())
    })
    .await
}
