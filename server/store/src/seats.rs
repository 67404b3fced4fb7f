//! Seats that change hands.

use anyhow::Result;
use galaxy_engine::kit::{Moment, name::caseless, seat::Seat};
use galaxy_model::ids::{CampaignId, EntrantId, UserId};

use crate::{Db, db::params, people::Entrant};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handover {
    pub entrant: EntrantId,
    /// Id and name.
    pub to: (UserId, String),
    /// For a stand-in: when the seat goes back.
    pub until: Option<Moment>,
    /// When it goes ahead without its player's consent.
    pub due_at: Moment,
    /// By the one it goes to. Nobody is seated unasked, since that bars them from every other seat.
    pub is_accepted: bool,
}

impl Db {
    /// Replaces any other for its empire.
    pub async fn save_handover(&mut self, new: &Handover) -> Result<()> {
        let sql = "INSERT INTO handovers (entrant_id, user_id, until, due_at, is_accepted) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (entrant_id) DO UPDATE SET user_id = $2, until = $3, due_at = $4, is_accepted = $5";
        self.run(sql, params![new.entrant, new.to.0, new.until, new.due_at, new.is_accepted]).await.map(drop)
    }

    pub async fn handovers(&mut self, campaign: CampaignId) -> Result<Vec<Handover>> {
        let sql = "SELECT handovers.*, name FROM handovers JOIN entrants ON entrants.id = entrant_id JOIN users ON \
                   users.id = handovers.user_id
                   WHERE campaign_id = $1 ORDER BY due_at";
        self.all(sql, params![campaign], |row| {
            Ok(Handover {
                entrant: row.get("entrant_id")?,
                to: (row.get("user_id")?, row.get("name")?),
                until: row.get("until")?,
                is_accepted: row.flag("is_accepted")?,
                due_at: row.get("due_at")?,
            })
        })
        .await
    }

    pub async fn is_being_handed_over(&mut self, campaign: CampaignId, seat: Seat) -> Result<bool> {
        let sql = "SELECT COUNT(*) AS n FROM entrants JOIN handovers ON entrants.id = entrant_id WHERE campaign_id = \
                   $1 AND seat = $2";
        Ok(self.number(sql, params![campaign, seat]).await? > 0)
    }

    pub async fn drop_handover(&mut self, entrant: EntrantId) -> Result<()> {
        self.run("DELETE FROM handovers WHERE entrant_id = $1", params![entrant]).await.map(drop)
    }

    /// Gives an empire to `user`, or to nobody. With `away`, a user and a time, it goes back to that user then.
    pub async fn reseat(
        &mut self,
        entrant: &Entrant,
        user: Option<UserId>,
        away: Option<(UserId, Moment)>,
    ) -> Result<()> {
        let sql = "INSERT INTO former_players (entrant_id, user_id) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![entrant.id, entrant.user_id]).await?;
        let sql = "UPDATE entrants SET user_id = $2, last_player = $3, away_user_id = $4, away_until = $5, bot = NULL \
                   WHERE id = $1";
        let (away_user, until) = away.unzip();
        self.run(sql, params![entrant.id, user, &entrant.player, away_user, until]).await?;
        self.drop_handover(entrant.id).await
    }

    /// Each entrant with a user who used to play it.
    pub async fn former_players(&mut self, campaign: CampaignId) -> Result<Vec<(EntrantId, UserId)>> {
        let sql = "SELECT entrant_id, former_players.user_id FROM former_players JOIN entrants ON entrants.id = \
                   entrant_id WHERE campaign_id = $1";
        self.all(sql, params![campaign], |row| Ok((row.get("entrant_id")?, row.get("user_id")?))).await
    }

    /// Stores its names, and signs its dispatches afresh.
    pub async fn rename_entrant(&mut self, entrant: &Entrant) -> Result<()> {
        let sql = "UPDATE entrants SET name_key = $2, entry = $3 WHERE id = $1";
        self.run(sql, params![entrant.id, &caseless(entrant.name()), &serde_json::to_string(&entrant.entry)?]).await?;
        self.run("UPDATE posts SET byline = $2 WHERE entrant_id = $1", params![entrant.id, entrant.name()])
            .await
            .map(drop)
    }

    pub async fn retire(&mut self, entrant: EntrantId) -> Result<()> {
        self.run("UPDATE entrants SET is_out = 1 WHERE id = $1", params![entrant]).await.map(drop)
    }
}
