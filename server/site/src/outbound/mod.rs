//! The only ways out of the site: to its mail server, and to an address that a user gave.

pub mod egress;
pub mod mail;

use anyhow::Result;
use galaxy_engine::kit::Moment;

/// Why something was not delivered, in words that hold no address and no secret.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub enum Fault {
    /// With the seconds that the receiver asked for, if it did.
    Passing(String, Option<Moment>),
    Lasting(String),
    /// The receiver no longer exists.
    Gone(String),
}

/// Ok also when there turned out to be nothing to send.
pub type Outcome = Result<(), Fault>;
