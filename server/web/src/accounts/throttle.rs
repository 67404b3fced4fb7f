//! Limits on guessing passwords, making accounts and asking for mail. The counts are in the database, so a restart
//! keeps them.

use std::{net::IpAddr, time::Duration};

use anyhow::Result;
use galaxy_engine::kit::prose::count;
use galaxy_model::limits::{
    ATTEMPT_WINDOW, GUESS_INTERVAL, LETTERS_PER_ADDRESS, LETTERS_PER_RECIPIENT, NEW_ACCOUNTS_PER_ADDRESS,
    WRONG_PASSWORDS_PER_ACCOUNT, WRONG_PASSWORDS_PER_ADDRESS,
};
use galaxy_site::outbound::egress;
use galaxy_store::{Db, tokens};

use crate::http::RequestContext;

const LONGEST_QUEUE: Duration = Duration::from_secs(15);

/// What an attempt is counted against, and how many each allows.
pub struct Attempt(Vec<(String, i64)>);

/// One IPv6 customer holds a whole /64.
fn network(request: &RequestContext) -> String {
    match request.address.map(|address| address.to_canonical()) {
        Some(IpAddr::V6(address)) => format!("{:x}", address.to_bits() >> 64),
        Some(IpAddr::V4(address)) => address.to_string(),
        None => String::new(),
    }
}

impl Attempt {
    pub fn new_account(request: &RequestContext) -> Self {
        Self(vec![(tokens::digest("account from", &network(request)), NEW_ACCOUNTS_PER_ADDRESS)])
    }

    /// Mail that anyone can ask for.
    pub fn letter(request: &RequestContext, recipient: &str) -> Self {
        Self(vec![
            (tokens::digest("letter from", &network(request)), LETTERS_PER_ADDRESS),
            (tokens::digest("letter to", recipient), LETTERS_PER_RECIPIENT),
        ])
    }

    /// Counts it before it is tried, so that attempts made at once cannot slip past. Returns why it is refused, if it
    /// is.
    pub async fn count(&self, request: &RequestContext) -> Result<Option<String>> {
        let mut db = request.db().await?;
        for (subject, most) in &self.0 {
            let (attempts, until) = db.count_attempt(subject, request.now, ATTEMPT_WINDOW).await?;
            if attempts > *most {
                return Ok(Some(format!(
                    "There have been too many attempts. Try again in {}.",
                    count((until - request.now + 59) / 60, "minute")
                )));
            }
        }
        Ok(None)
    }
}

/// A try at an account's password. Strangers can slow an account's guesses, but not in a browser that it has used.
pub struct Guess {
    account: String,
    /// Set for a browser in which the account has signed in.
    browser: Option<Attempt>,
}

fn guesses_at(account_key: &str) -> String {
    tokens::digest("password for", account_key)
}

fn guesses_from(request: &RequestContext) -> Attempt {
    Attempt(vec![(tokens::digest("password from", &network(request)), WRONG_PASSWORDS_PER_ADDRESS)])
}

/// After a reset.
pub async fn forget_guesses(db: &mut Db, account_key: &str) -> Result<()> {
    db.forget_attempts(&guesses_at(account_key)).await
}

impl Guess {
    pub async fn at(request: &RequestContext, account_key: &str) -> Result<Self> {
        let (cookie, account) = (tokens::digest("session", &request.token), guesses_at(account_key));
        let is_known = request.db().await?.is_known_browser(&cookie, account_key).await?;
        let browser = is_known.then(|| Attempt(vec![(format!("{account} {cookie}"), WRONG_PASSWORDS_PER_ACCOUNT)]));
        Ok(Self { account, browser })
    }

    /// Returns why it is refused, if it is.
    pub async fn count(&self, request: &RequestContext) -> Result<Option<String>> {
        if let Some(browser) = &self.browser {
            return browser.count(request).await;
        }
        match guesses_from(request).count(request).await? {
            // That may be a proxy's address, which everyone shares. So it is slowed, and not shut out.
            Some(_) if request.address.is_some_and(|address| !egress::is_public(address)) => {
                static QUEUE: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
                let Ok(_turn) = tokio::time::timeout(LONGEST_QUEUE, QUEUE.lock()).await else {
                    return Ok(Some("Many people are signing in just now. Try again in a moment.".to_owned()));
                };
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            Some(refusal) => return Ok(Some(refusal)),
            None => {}
        }
        let mut db = request.db().await?;
        let (guesses, _) = db.count_attempt(&self.account, request.now, ATTEMPT_WINDOW).await?;
        if guesses < WRONG_PASSWORDS_PER_ACCOUNT {
            return Ok(None);
        }
        let (lately, until) =
            db.count_attempt(&format!("{} lately", self.account), request.now, GUESS_INTERVAL).await?;
        Ok((lately > 1 && guesses > WRONG_PASSWORDS_PER_ACCOUNT).then(|| {
            format!(
                "There have been too many attempts. Try again in {}, or in a browser that you have used before.",
                count(until - request.now, "second")
            )
        }))
    }

    /// A right password is not held against anyone.
    pub async fn forgive(&self, request: &RequestContext) -> Result<()> {
        let mut db = request.db().await?;
        let subjects = match &self.browser {
            Some(browser) => vec![browser.0[0].0.clone()],
            None => vec![guesses_from(request).0.remove(0).0, self.account.clone(), format!("{} lately", self.account)],
        };
        for subject in &subjects {
            db.forgive_attempt(subject).await?;
        }
        Ok(())
    }
}
