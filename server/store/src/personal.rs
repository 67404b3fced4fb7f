//! All that is one user's own: to take away, and to erase.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::ids::UserId;
use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::{
    Db,
    db::{Row, params},
};

/// A column named `at` is a time, and the rest are text.
fn record(row: &Row) -> Result<Value> {
    let field = |name: &str| {
        let value = match name {
            "at" => Timestamp::from_second(row.get(name)?)?.to_string().into(),
            _ => row.get::<Option<String>>(name)?.into(),
        };
        Ok((name.to_owned(), value))
    };
    Ok(row.names().into_iter().map(field).collect::<Result<Map<_, _>>>()?.into())
}

impl Db {
    /// What an empire holds is given only to whoever plays it now.
    pub async fn personal_records(&mut self, user: UserId) -> Result<Map<String, Value>> {
        const QUERIES: [(&str, &str); 14] = [
            (
                "mentions",
                "SELECT slug AS campaign, handle FROM mentions JOIN campaigns ON campaigns.id = campaign_id WHERE \
                 user_id = $1 ORDER BY slug",
            ),
            (
                "roles",
                "SELECT slug AS campaign, role FROM roles JOIN campaigns ON campaigns.id = campaign_id WHERE user_id \
                 = $1 ORDER BY slug, role",
            ),
            (
                "empires",
                "SELECT slug AS campaign, entry, lore FROM entrants JOIN campaigns ON campaigns.id = campaign_id \
                 WHERE user_id = $1 ORDER BY slug",
            ),
            (
                "orders",
                "SELECT slug AS campaign, at, input AS text FROM entrants JOIN game_log USING (campaign_id, seat)
                        JOIN campaigns ON campaigns.id = campaign_id WHERE user_id = $1 ORDER BY slug, sequence",
            ),
            (
                "drafts",
                "SELECT slug AS campaign, text FROM entrants JOIN drafts USING (campaign_id, seat)
                        JOIN campaigns ON campaigns.id = campaign_id WHERE user_id = $1 AND text <> '' ORDER BY slug",
            ),
            (
                "messages",
                "SELECT slug AS campaign, at, text FROM entrants JOIN messages USING (campaign_id, seat)
                          JOIN campaigns ON campaigns.id = campaign_id WHERE user_id = $1 ORDER BY messages.id",
            ),
            (
                "notes",
                "SELECT slug AS campaign, text FROM player_notes JOIN campaigns ON campaigns.id = campaign_id WHERE \
                 user_id = $1 ORDER BY slug, about",
            ),
            (
                "posts",
                "SELECT campaigns.slug AS campaign, at, kind, posts.title, standfirst, byline, body FROM posts
                       JOIN campaigns ON campaigns.id = campaign_id WHERE author_id = $1 ORDER BY posts.id",
            ),
            (
                "comments",
                "SELECT campaigns.slug AS campaign, posts.slug AS post, comments.at, text FROM comments JOIN posts ON \
                 posts.id = post_id
                          JOIN campaigns ON campaigns.id = campaign_id WHERE user_id = $1 ORDER BY comments.id",
            ),
            (
                "questions",
                "SELECT slug AS campaign, asked_at AS at, text, answer FROM questions JOIN campaigns ON campaigns.id \
                 = campaign_id
                           WHERE asker_id = $1 ORDER BY questions.id",
            ),
            (
                "tips",
                "SELECT slug AS campaign, day, signature, text FROM tips JOIN campaigns ON campaigns.id = campaign_id \
                 WHERE sender_id = $1 ORDER BY tips.id",
            ),
            (
                "editions",
                "SELECT at, title, note, settings, text FROM editions WHERE author_id = $1 ORDER BY at, form_key",
            ),
            ("inbox", "SELECT at, text, path FROM inbox WHERE user_id = $1 ORDER BY id"),
            ("tokens", "SELECT at, name, scopes FROM api_tokens WHERE user_id = $1 ORDER BY at, name"),
        ];
        let mut records = Map::new();
        for (name, sql) in QUERIES {
            records.insert(name.to_owned(), self.all(sql, params![user], record).await?.into());
        }
        Ok(records)
    }

    /// Leaves what others have read, and the game's history, under `new_name`.
    pub async fn erase_user(&mut self, user: UserId, new_name: &str, now: Moment) -> Result<()> {
        self.end_all_access(user).await?;
        let sql = "UPDATE entrants SET last_player = $2 WHERE user_id IS NULL AND last_player = (SELECT name FROM \
                   users WHERE id = $1)";
        self.run(sql, params![user, new_name]).await?;
        let sql = "DELETE FROM entrants WHERE user_id = $1 AND seat IS NULL
                   AND (is_accepted = 0 OR campaign_id IN (SELECT id FROM campaigns WHERE ruleset <> $2))";
        self.run(sql, params![user, &self.catalog().text_only().id.clone()]).await?;
        // A stand-in's time is up; one who stood in for this user keeps the seat.
        self.run(
            "UPDATE entrants SET away_until = $2 WHERE user_id = $1 AND away_user_id IS NOT NULL",
            params![user, now],
        )
        .await?;
        for sql in [
            "UPDATE entrants SET away_user_id = NULL, away_until = NULL WHERE away_user_id = $1",
            "UPDATE drafts SET text = '', earlier = NULL WHERE (campaign_id, seat) IN (SELECT campaign_id, seat FROM \
             entrants WHERE user_id = $1)",
            "DELETE FROM subscribers WHERE email = (SELECT email FROM users WHERE id = $1)",
            "DELETE FROM posts WHERE author_id = $1 AND is_published = 0 AND is_shared = 0",
            "UPDATE posts SET is_indexed = 0 WHERE author_id = $1",
            "DELETE FROM post_revisions WHERE user_id = $1 AND is_open = 0",
            "DELETE FROM editions WHERE author_id = $1 AND slug IS NULL",
            "DELETE FROM invitations WHERE created_by = $1",
            "DELETE FROM duties_told WHERE user_id = $1",
            "DELETE FROM mentions WHERE user_id = $1",
            "DELETE FROM handovers WHERE user_id = $1",
            "DELETE FROM roles WHERE user_id = $1",
            "DELETE FROM player_notes WHERE user_id = $1",
            "DELETE FROM inbox WHERE user_id = $1",
            "DELETE FROM deliveries WHERE user_id = $1",
            "DELETE FROM user_links WHERE user_id = $1",
            "DELETE FROM api_replies WHERE user_id = $1",
        ] {
            self.run(sql, params![user]).await?;
        }
        // No name can hold a line break, so nobody can take or type this key.
        let sql = "UPDATE users SET name = $2, name_key = $3, password_hash = NULL, zone = NULL, email = NULL, \
                   preferences = '{}',
                   is_owner = 0, is_deleted = 1 WHERE id = $1";
        self.run(sql, params![user, new_name, &format!("deleted\n{user}")]).await.map(drop)
    }
}
