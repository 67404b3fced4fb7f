//! Limits on guessing passwords, making accounts and asking for mail. The counts are in the database, so a restart keeps them.

use std::net::IpAddr;

use anyhow::Result;
use galaxy_engine::kit::prose::count;

use super::tokens;
use crate::{
    limits::{
        ATTEMPT_WINDOW, LETTERS_PER_ADDRESS, LETTERS_PER_RECIPIENT, NEW_ACCOUNTS_PER_ADDRESS,
        WRONG_PASSWORDS_PER_ACCOUNT, WRONG_PASSWORDS_PER_ADDRESS,
    },
    web::Visit,
};

/// What an attempt is counted against, and how many each allows.
pub struct Attempt(Vec<(String, i64)>);

/// One IPv6 customer holds a whole /64.
fn network(visit: &Visit) -> String {
    match visit.address.map(|address| address.to_canonical()) {
        Some(IpAddr::V6(address)) => format!("{:x}", address.to_bits() >> 64),
        Some(IpAddr::V4(address)) => address.to_string(),
        None => String::new(),
    }
}

impl Attempt {
    pub fn password(visit: &Visit, account_key: &str) -> Self {
        Self(vec![
            (tokens::digest("password from", &network(visit)), WRONG_PASSWORDS_PER_ADDRESS),
            (tokens::digest("password for", account_key), WRONG_PASSWORDS_PER_ACCOUNT),
        ])
    }

    pub fn new_account(visit: &Visit) -> Self {
        Self(vec![(tokens::digest("account from", &network(visit)), NEW_ACCOUNTS_PER_ADDRESS)])
    }

    /// Mail that anyone can ask for.
    pub fn letter(visit: &Visit, recipient: &str) -> Self {
        Self(vec![
            (tokens::digest("letter from", &network(visit)), LETTERS_PER_ADDRESS),
            (tokens::digest("letter to", recipient), LETTERS_PER_RECIPIENT),
        ])
    }

    /// Counts it before it is tried, so that attempts made at once cannot slip past. Returns why it is refused, if it is.
    pub async fn count(&self, visit: &Visit) -> Result<Option<String>> {
        let mut db = visit.db().await?;
        for (subject, most) in &self.0 {
            let (attempts, until) = db.count_attempt(subject, visit.now, ATTEMPT_WINDOW).await?;
            if attempts > *most {
                return Ok(Some(format!(
                    "There have been too many attempts. Try again in {}.",
                    count((until - visit.now + 59) / 60, "minute")
                )));
            }
        }
        Ok(None)
    }

    /// A right password is not held against anyone.
    pub async fn forgive(&self, visit: &Visit) -> Result<()> {
        let mut db = visit.db().await?;
        for (subject, _) in &self.0 {
            db.forgive_attempt(subject).await?;
        }
        Ok(())
    }
}
