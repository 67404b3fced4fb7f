//! Unguessable tokens. Sessions and links are stored only as digests of theirs.

use sha2::{Digest, Sha256};

const TOKEN_BYTES: usize = 20;

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    // Without the system's randomness there is no safe way to go on.
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}

pub fn random() -> String {
    hex::encode(random_bytes::<TOKEN_BYTES>())
}

pub fn is_well_formed(token: &str) -> bool {
    token.len() == 2 * TOKEN_BYTES && token.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `purpose` keeps one use of a token from standing in for another.
pub fn digest(purpose: &str, token: &str) -> String {
    hex::encode(Sha256::new().chain_update(purpose).chain_update([0]).chain_update(token).finalize())
}

/// The key that a form was shown with, by which sending it twice does one thing; a new one if it has none.
pub fn given_or_new(key: &str) -> String {
    if is_well_formed(key) { key.to_owned() } else { random() }
}

/// A well-formed key that is the same whenever `source` is.
pub fn key_of(purpose: &str, source: &str) -> String {
    digest(purpose, source)[..2 * TOKEN_BYTES].to_owned()
}
