//! Who can make an account, and API tokens.

use galaxy_engine::kit::Moment;
use serde::{Deserialize, Serialize};

use crate::keyed;

keyed! {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    Registration {
        #[default]
        Open = "open",
        ByInvitation = "by-invitation",
        Closed = "closed",
    }
}

impl Registration {
    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Anyone",
            Self::ByInvitation => "Only people with a campaign’s invite link",
            Self::Closed => "Nobody, even with an invite link",
        }
    }

    /// Why someone cannot make an account, if they cannot.
    pub fn refusal(self, is_invited: bool) -> Option<&'static str> {
        match self {
            Self::ByInvitation if !is_invited => {
                Some("Accounts here are by invitation. Ask a host for an invite link.")
            }
            Self::Closed => Some("This site takes no new accounts."),
            _ => None,
        }
    }
}

keyed! {
    /// Every token can also read what its user can.
    Scope {
        View = "view",
        Play = "play",
        Post = "post",
    }
}

impl Scope {
    pub fn label(self) -> &'static str {
        match self {
            Self::View => "See my empire, and check orders",
            Self::Play => "Commit orders, and see what comes of them",
            Self::Post => "Write and publish posts",
        }
    }
}

pub struct Token {
    pub key: String,
    pub name: String,
    pub scopes: Vec<Scope>,
    /// Its title.
    pub campaign: Option<String>,
    pub at: Moment,
    pub used_at: Option<Moment>,
    pub expires_at: Option<Moment>,
}
