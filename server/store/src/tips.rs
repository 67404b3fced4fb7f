//! Tips to the newsroom. No query gives a reader the sender.

use anyhow::{Context, Result};
use galaxy_model::{
    blog::{Tip, TipState},
    ids::{CampaignId, UserId},
};

use crate::{
    Db, Window,
    db::{Row, params},
};

fn tip(row: &Row) -> Result<Tip> {
    Ok(Tip {
        key: row.get("form_key")?,
        signature: row.get("signature")?,
        day: row.date("day")?,
        text: row.get("text")?,
        fact: row.json("fact")?,
        battle_key: row.get("battle_key")?,
        state: TipState::from_key(&row.get::<String>("state")?).context("an unknown state of tip is stored")?,
    })
}

macro_rules! tips_to_reader {
    ($rest:literal) => {
        concat!(
            "SELECT form_key, signature, day, text, fact, battle_key, state FROM tips JOIN tip_readers ON tip_id = \
             tips.id
             WHERE campaign_id = $1 AND user_id = $2 ",
            $rest
        )
    };
}

impl Db {
    /// Sending twice with one key sends once.
    pub async fn send_tip(
        &mut self,
        campaign: CampaignId,
        sender: UserId,
        new: &Tip,
        readers: &[UserId],
    ) -> Result<()> {
        let sql = "INSERT INTO tips (campaign_id, form_key, sender_id, signature, day, text, fact, battle_key)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING RETURNING id";
        let fact = serde_json::to_string(&new.fact)?;
        let params = params![
            campaign,
            &new.key,
            sender,
            new.signature.as_deref(),
            new.day,
            &new.text,
            &fact,
            new.battle_key.as_deref()
        ];
        let Some(id) = self.first(sql, params, |row| row.get::<i64>("id")).await? else { return Ok(()) };
        for &reader in readers {
            self.run("INSERT INTO tip_readers (tip_id, user_id, state) VALUES ($1, $2, 'new')", params![id, reader])
                .await?;
        }
        Ok(())
    }

    /// New ones first, then newest first.
    pub async fn tips_to(&mut self, campaign: CampaignId, reader: UserId, window: Window) -> Result<Vec<Tip>> {
        let sql = tips_to_reader!("ORDER BY state <> 'new', tips.id DESC LIMIT $3 OFFSET $4");
        self.all(sql, params![campaign, reader, window.limit, window.offset], tip).await
    }

    /// By its own key, or by that of the battle that it carries.
    pub async fn tip_to(&mut self, campaign: CampaignId, reader: UserId, key: &str) -> Result<Option<Tip>> {
        self.first(tips_to_reader!("AND (form_key = $3 OR battle_key = $3)"), params![campaign, reader, key], tip).await
    }

    /// Each unread tip's key, with a reader.
    pub async fn new_tips(&mut self, campaign: CampaignId) -> Result<Vec<(String, UserId)>> {
        let sql = "SELECT form_key, user_id FROM tips JOIN tip_readers ON tip_id = tips.id WHERE campaign_id = $1 AND \
                   state = 'new'";
        self.all(sql, params![campaign], |row| Ok((row.get("form_key")?, row.get("user_id")?))).await
    }

    /// The unused tips whose readers have all left the newsroom, each with its sender, who alone may be told.
    pub async fn stranded_tips(&mut self, campaign: CampaignId) -> Result<Vec<(String, UserId)>> {
        let sql = "SELECT form_key, sender_id FROM tips WHERE campaign_id = $1 AND NOT EXISTS (
                   SELECT 1 FROM tip_readers WHERE tip_id = tips.id AND (state = 'used' OR user_id IN
                   (SELECT user_id FROM roles WHERE campaign_id = $1 AND role IN ('host', 'reporter'))))";
        self.all(sql, params![campaign], |row| Ok((row.get("form_key")?, row.get("sender_id")?))).await
    }

    pub async fn send_tip_on(&mut self, campaign: CampaignId, sender: UserId, key: &str, reader: UserId) -> Result<()> {
        let sql = "INSERT INTO tip_readers (tip_id, user_id, state) SELECT id, $4, 'new' FROM tips
                   WHERE campaign_id = $1 AND sender_id = $2 AND form_key = $3 ON CONFLICT DO NOTHING";
        self.run(sql, params![campaign, sender, key, reader]).await.map(drop)
    }

    pub async fn count_new_tips(&mut self, campaign: CampaignId, reader: UserId) -> Result<i64> {
        let sql = "SELECT COUNT(*) AS n FROM tips JOIN tip_readers ON tip_id = tips.id WHERE campaign_id = $1 AND \
                   user_id = $2 AND state = 'new'";
        self.number(sql, params![campaign, reader]).await
    }

    pub async fn mark_tip(&mut self, campaign: CampaignId, reader: UserId, key: &str, state: TipState) -> Result<()> {
        let sql = "UPDATE tip_readers SET state = $4 WHERE user_id = $2 AND tip_id IN (SELECT id FROM tips WHERE \
                   campaign_id = $1 AND form_key = $3)";
        self.run(sql, params![campaign, reader, key, state.key()]).await.map(drop)
    }

    /// Newest first. A sender is told only whether a tip has been taken up.
    pub async fn tips_from(&mut self, campaign: CampaignId, sender: UserId, window: Window) -> Result<Vec<Tip>> {
        let sql = "SELECT tips.*, CASE WHEN id IN (SELECT tip_id FROM tip_readers WHERE state = 'used') THEN 'used' \
                   ELSE 'new' END AS state
                   FROM tips WHERE campaign_id = $1 AND sender_id = $2 ORDER BY id DESC LIMIT $3 OFFSET $4";
        self.all(sql, params![campaign, sender, window.limit, window.offset], tip).await
    }

    /// Returns whether it was still the sender's to withdraw.
    pub async fn withdraw_tip(&mut self, campaign: CampaignId, sender: UserId, key: &str) -> Result<bool> {
        let sql = "DELETE FROM tips WHERE campaign_id = $1 AND sender_id = $2 AND form_key = $3
                   AND id NOT IN (SELECT tip_id FROM tip_readers WHERE state = 'used')";
        Ok(self.run(sql, params![campaign, sender, key]).await? == 1)
    }
}
