//! What an import of a blog adds.

use galaxy_engine::kit::{
    Moment,
    prose::{count, list},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skipped {
    pub what: String,
    pub why: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub title: String,
    pub author: String,
    pub at: Moment,
    pub opening: String,
}

/// What an import adds. `posts` and `pages` are the published ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImportSummary {
    pub posts: usize,
    pub drafts: usize,
    pub pages: usize,
    pub comments: usize,
    /// Posts and comments of an earlier import whose words are put right.
    #[serde(default)]
    pub repaired: usize,
    /// The file's, if it is not Unicode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    pub skipped: Vec<Skipped>,
    pub remote_images: Vec<String>,
    pub format: String,
    /// The old blog's.
    pub title: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<Sample>,
}

impl ImportSummary {
    pub fn counts(&self) -> String {
        list(
            [(self.posts, "post"), (self.drafts, "draft"), (self.pages, "page"), (self.comments, "comment")]
                .map(|(number, noun)| count(number, noun)),
            "and",
        )
    }

    pub fn repairs(&self) -> Option<String> {
        (self.repaired > 0).then(|| {
            format!(
                "Repaired from this file, where nobody has edited them: {} of the posts and comments that were \
                 imported before.",
                self.repaired
            )
        })
    }
}
