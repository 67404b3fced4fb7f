//! API tokens.

use galaxy_engine::kit::Moment;

use crate::keyed;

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
