//! Posts, comments and tips.

use galaxy_engine::kit::{Moment, name::unaccented, news::Fact};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::keyed;

keyed! {
    /// Its key is also its class.
    PostKind {
        Story = "story",
        Announcement = "announcement",
        Guide = "guide",
        Report = "report",
        Answers = "answers",
        Dispatch = "dispatch",
        /// Stands in the menus, outside the run of news.
        Page = "page",
    }
}

impl PostKind {
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::Story => ["Story", "Stories"],
            Self::Announcement => ["Announcement", "Announcements"],
            Self::Guide => ["Guide", "Guides"],
            Self::Report => ["Status report", "Status reports"],
            Self::Answers => ["Rules Q&A", "Rules Q&A"],
            Self::Dispatch => ["Dispatch", "Dispatches"],
            Self::Page => ["Standing page", "Standing pages"],
        }
    }

    pub fn label(self) -> &'static str {
        self.names()[0]
    }

    pub fn plural(self) -> &'static str {
        self.names()[1]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PostState {
    Draft,
    Scheduled(Moment),
    /// Waiting for radio silence to lift.
    Queued,
    Published,
}

/// One of the campaign's pictures, and its description.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cover {
    pub key: String,
    pub alt: String,
}

/// Tags that differ only in case, accents or spacing are one tag.
pub fn tag_key(tag: &str) -> String {
    unaccented(tag).replace(' ', "-")
}

keyed! {
    CommentState {
        Shown = "shown",
        /// By a moderator.
        Hidden = "hidden",
        /// By its writer.
        Deleted = "deleted",
    }
}

keyed! {
    Occasion {
        Autosave = "autosave",
        /// Typed over a post that is out or due, or over someone else's save, and not yet part of it.
        Pending = "pending",
        Saved = "saved",
        Published = "published",
    }
}

keyed! {
    TipState {
        New = "new",
        Used = "used",
        Spiked = "spiked",
    }
}

/// It holds nothing that names an anonymous sender, not even the time of day.
#[derive(Clone, Debug)]
pub struct Tip {
    pub key: String,
    /// The sender's empire, if they signed.
    pub signature: Option<String>,
    pub day: Date,
    pub text: String,
    pub fact: Option<Fact>,
    pub battle_key: Option<String>,
    pub state: TipState,
}

impl Tip {
    /// What puts its fact in a story.
    pub fn embed(&self) -> Option<String> {
        self.fact.as_ref()?;
        Some(
            self.battle_key
                .as_ref()
                .map_or_else(|| format!("{{{{fact {}}}}}", self.key), |key| format!("{{{{battle {key}}}}}")),
        )
    }
}
