//! Full-text search: FTS5 on SQLite, `tsvector` on PostgreSQL. Words arrive cut and folded, and hold only letters and
//! digits.

use anyhow::Result;
use galaxy_model::ids::{CampaignId, EntrantId, PostId};

use crate::{
    Db, Window,
    db::{Param, params},
    posts::{Post, arrived, post},
};

/// PostgreSQL's last position. Later words are found, but not as phrases.
const LAST_POSITION: usize = 16_383;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub is_prefix: bool,
}

/// Words that must follow each other.
pub type Phrase = Vec<Word>;

/// A post matches if it holds one phrase of every group.
pub type Groups = [Vec<Phrase>];

fn expression(groups: &Groups, word: fn(&Word) -> String, [then, or, and]: [&str; 3]) -> String {
    let phrase = |phrase: &Phrase| format!("({})", phrase.iter().map(word).collect::<Vec<_>>().join(then));
    let group = |group: &Vec<Phrase>| format!("({})", group.iter().map(phrase).collect::<Vec<_>>().join(or));
    groups.iter().map(group).collect::<Vec<_>>().join(and)
}

/// A query for each database.
macro_rules! matching {
    ($rest:literal) => {
        matching!($rest, $rest)
    };
    ($on_sqlite:literal, $on_postgres:literal) => {
        (
            concat!(
                "SELECT posts.*, users.name AS author FROM post_search CROSS JOIN posts ON posts.id = \
                 post_search.rowid
             LEFT JOIN users ON users.id = author_id WHERE post_search MATCH $2 AND campaign_id = $1 AND \
                 is_published = 1 AND ",
                arrived!(),
                " ",
                $on_sqlite,
                " at DESC, posts.id DESC LIMIT $3 OFFSET $4"
            ),
            concat!(
                "SELECT posts.*, users.name AS author FROM post_search JOIN posts ON posts.id = post_id
             LEFT JOIN users ON users.id = author_id WHERE words @@ $2::tsquery AND campaign_id = $1 AND \
                 is_published = 1 AND ",
                arrived!(),
                " ",
                $on_postgres,
                " at DESC, posts.id DESC LIMIT $3 OFFSET $4"
            ),
        )
    };
}

impl Db {
    pub async fn unindex_post(&mut self, post: PostId) -> Result<()> {
        let sql = if self.is_sqlite() {
            "DELETE FROM post_search WHERE rowid = $1"
        } else {
            "DELETE FROM post_search WHERE post_id = $1"
        };
        self.run(sql, params![post]).await.map(drop)
    }

    pub async fn index_post(&mut self, post: PostId, title: &[String], body: &[String]) -> Result<()> {
        if self.is_sqlite() {
            let sql = "INSERT INTO post_search (rowid, title, body) VALUES ($1, $2, $3)";
            return self.run(sql, params![post, &title.join(" "), &body.join(" ")]).await.map(drop);
        }
        // Written as a literal, so that the server's locale has no say in what a word is.
        let in_title = title.iter().zip(1..).map(|(word, at)| format!("'{word}':{at}A"));
        let in_body =
            body.iter().zip(title.len() + 2..).map(|(word, at)| format!("'{word}':{}", at.min(LAST_POSITION)));
        let vector = in_title.chain(in_body).collect::<Vec<_>>().join(" ");
        self.run("INSERT INTO post_search (post_id, words) VALUES ($1, $2::tsvector)", params![post, &vector])
            .await
            .map(drop)
    }

    /// Published posts: those whose title matches, then the rest, each newest first. The databases' own scores would
    /// disagree.
    pub async fn search_posts(&mut self, campaign: CampaignId, groups: &Groups, window: Window) -> Result<Vec<Post>> {
        let (on_sqlite, on_postgres) = matching!(
            "ORDER BY posts.id IN (SELECT rowid FROM post_search WHERE post_search MATCH 'title : (' || $2 || ')') \
             DESC,",
            "ORDER BY ts_filter(words, '{a}') @@ $2::tsquery DESC,"
        );
        self.find(if self.is_sqlite() { on_sqlite } else { on_postgres }, groups, |query| {
            params![campaign, query, window.limit, window.offset]
        })
        .await
    }

    /// Written posts that match, other than an empire's own dispatches; newest first.
    pub async fn posts_about(
        &mut self,
        campaign: CampaignId,
        groups: &Groups,
        empire: EntrantId,
        window: Window,
    ) -> Result<Vec<Post>> {
        let (on_sqlite, on_postgres) =
            matching!("AND kind NOT IN ('report', 'page') AND COALESCE(entrant_id, 0) <> $5 ORDER BY");
        self.find(if self.is_sqlite() { on_sqlite } else { on_postgres }, groups, |query| {
            params![campaign, query, window.limit, window.offset, empire]
        })
        .await
    }

    async fn find(
        &mut self,
        sql: &'static str,
        groups: &Groups,
        params: impl FnOnce(&str) -> Vec<Param>,
    ) -> Result<Vec<Post>> {
        let query = match self.is_sqlite() {
            _ if groups.is_empty() => return Ok(Vec::new()),
            true => expression(
                groups,
                |word| format!("\"{}\"{}", word.text, if word.is_prefix { "*" } else { "" }),
                [" + ", " OR ", " AND "],
            ),
            false => expression(
                groups,
                |word| format!("'{}'{}", word.text, if word.is_prefix { ":*" } else { "" }),
                [" <-> ", " | ", " & "],
            ),
        };
        self.all(sql, params(&query), post).await
    }
}
