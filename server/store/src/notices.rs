//! What a game has told each seat, and everyone. Every query names its audience.

use anyhow::Result;
use galaxy_engine::kit::{
    Moment,
    notice::{Audience, Notice},
    seat::Seat,
};
use galaxy_model::{campaigns::DatedNotice, ids::CampaignId};
use jiff::civil::Date;
use sqlx::AssertSqlSafe;

use crate::{
    Db, Window,
    campaigns::Campaign,
    db::{Row, params},
    games::When,
};

fn notice(row: &Row) -> Result<DatedNotice> {
    Ok(DatedNotice {
        at: row.get("at")?,
        day: row.date("day")?,
        notice: row.json("notice")?,
        battle_key: row.get("battle_key")?,
    })
}

/// Which notices make up the log of the seat `$2`. In a game without drafts, that is the wire too.
fn audience(campaign: &Campaign) -> &'static str {
    if !campaign.game.has_drafts() { "(seat = $2 OR seat IS NULL)" } else { "seat = $2" }
}

fn latest(campaign: &Campaign) -> String {
    format!("SELECT COALESCE(MAX(id), 0) AS n FROM notices WHERE campaign_id = $1 AND {}", audience(campaign))
}

/// Every list is newest first.
impl Db {
    /// Each with its battle's key, if it has one.
    pub async fn add_notices(
        &mut self,
        campaign: CampaignId,
        when: When,
        notices: &[(&Notice, Option<String>)],
    ) -> Result<()> {
        let row = |(notice, battle_key): &(&Notice, Option<String>)| {
            let seat = match notice.audience {
                Audience::Everyone => None,
                Audience::Only(seat) => Some(seat),
            };
            Ok(params![
                campaign,
                seat,
                when.at,
                when.day,
                notice.about,
                battle_key.as_deref(),
                &serde_json::to_string(notice)?
            ])
        };
        self.insert(
            "notices (campaign_id, seat, at, day, about, battle_key, notice)",
            notices.iter().map(row).collect::<Result<_>>()?,
        )
        .await
    }

    pub async fn public_notices(&mut self, campaign: CampaignId, window: Window) -> Result<Vec<DatedNotice>> {
        let sql = "SELECT * FROM notices WHERE campaign_id = $1 AND seat IS NULL ORDER BY id DESC LIMIT $2 OFFSET $3";
        self.all(sql, params![campaign, window.limit, window.offset], notice).await
    }

    /// The wire, less a table's everyday moves.
    pub async fn public_news(&mut self, campaign: CampaignId, window: Window) -> Result<Vec<DatedNotice>> {
        let sql = r#"SELECT * FROM notices WHERE campaign_id = $1 AND seat IS NULL AND notice NOT LIKE '%"topic":"order"%'
                     ORDER BY id DESC LIMIT $2"#;
        self.all(sql, params![campaign, window.limit], notice).await
    }

    /// Those after the notice `after`, which may be 0.
    pub async fn private_notices(
        &mut self,
        campaign: CampaignId,
        seat: Seat,
        after: i64,
        window: Window,
    ) -> Result<Vec<DatedNotice>> {
        let sql = "SELECT * FROM notices WHERE campaign_id = $1 AND seat = $2 AND id > $3 ORDER BY id DESC LIMIT $4 \
                   OFFSET $5";
        self.all(sql, params![campaign, seat, after, window.limit, window.offset], notice).await
    }

    /// A seat's log, after the notice `after`, which may be 0.
    pub async fn seat_notices(
        &mut self,
        campaign: &Campaign,
        seat: Seat,
        after: i64,
        window: Window,
    ) -> Result<Vec<DatedNotice>> {
        let sql = format!(
            "SELECT * FROM notices WHERE campaign_id = $1 AND {} AND id > $3 ORDER BY id DESC LIMIT $4 OFFSET $5",
            audience(campaign)
        );
        self.all(AssertSqlSafe(sql), params![campaign.id, seat, after, window.limit, window.offset], notice).await
    }

    pub async fn notices_of_day(&mut self, campaign: &Campaign, seat: Seat, day: Date) -> Result<Vec<DatedNotice>> {
        let sql = format!(
            "SELECT * FROM notices WHERE campaign_id = $1 AND {} AND day = $3 ORDER BY id DESC",
            audience(campaign)
        );
        self.all(AssertSqlSafe(sql), params![campaign.id, seat, day], notice).await
    }

    /// Those of one moment that this viewer may read.
    pub async fn notices_at(
        &mut self,
        campaign: CampaignId,
        viewer: Option<Seat>,
        at: Moment,
    ) -> Result<Vec<DatedNotice>> {
        let sql =
            "SELECT * FROM notices WHERE campaign_id = $1 AND (seat IS NULL OR seat = $2) AND at = $3 ORDER BY id DESC";
        self.all(sql, params![campaign, viewer, at], notice).await
    }

    /// A seat's latest notices that could be news.
    pub async fn newsworthy_notices(
        &mut self,
        campaign: CampaignId,
        seat: Seat,
        most: i64,
    ) -> Result<Vec<DatedNotice>> {
        let sql = r#"SELECT * FROM notices WHERE campaign_id = $1 AND seat = $2 AND notice NOT LIKE '%"topic":"order"%'
                     ORDER BY id DESC LIMIT $3"#;
        self.all(sql, params![campaign, seat, most], notice).await
    }

    /// What spies and battles have told a seat of its rivals.
    pub async fn findings(&mut self, campaign: CampaignId, seat: Seat, window: Window) -> Result<Vec<DatedNotice>> {
        self.all(
            "SELECT * FROM notices WHERE campaign_id = $1 AND seat = $2 AND about IS NOT NULL ORDER BY id DESC LIMIT \
             $3",
            params![campaign, seat, window.limit],
            notice,
        )
        .await
    }

    /// The id of the latest notice that a seat may read. Ids count everyone's notices, so they are never shown.
    pub async fn latest_notice(&mut self, campaign: CampaignId, seat: Seat) -> Result<i64> {
        let sql = "SELECT COALESCE(MAX(id), 0) AS n FROM (
                   SELECT MAX(id) AS id FROM notices WHERE campaign_id = $1 AND seat = $2 UNION ALL
                   SELECT MAX(id) FROM notices WHERE campaign_id = $1 AND seat IS NULL) latest";
        self.number(sql, params![campaign, seat]).await
    }

    pub async fn trade_notices(&mut self, campaign: CampaignId, seat: Seat, most: i64) -> Result<Vec<DatedNotice>> {
        let sql = r#"SELECT * FROM notices WHERE campaign_id = $1 AND seat = $2 AND notice LIKE '%"topic":"trade"%' ORDER BY id DESC LIMIT $3"#;
        self.all(sql, params![campaign, seat, most], notice).await
    }

    pub async fn mark_notices_seen(&mut self, campaign: &Campaign, seat: Seat) -> Result<()> {
        let sql = format!(
            "INSERT INTO drafts (campaign_id, seat, text, writer, revision, last_commit, seen_notice)
             VALUES ($1, $2, '', '', 0, '', ({})) ON CONFLICT (campaign_id, seat) DO UPDATE
             SET seen_notice = excluded.seen_notice",
            latest(campaign)
        );
        self.run(AssertSqlSafe(sql), params![campaign.id, seat]).await.map(drop)
    }

    /// A battle's notices that this viewer may read: their own, and the public one if it has been shared.
    pub async fn battle(&mut self, campaign: CampaignId, key: &str, viewer: Option<Seat>) -> Result<Vec<DatedNotice>> {
        let sql = "SELECT * FROM notices WHERE campaign_id = $1 AND battle_key = $2 AND (seat IS NULL OR seat = $3) \
                   ORDER BY id DESC";
        self.all(sql, params![campaign, key, viewer], notice).await
    }

    pub async fn shared_battles(&mut self, campaign: CampaignId, window: Window) -> Result<Vec<DatedNotice>> {
        let sql = "SELECT * FROM notices WHERE campaign_id = $1 AND seat IS NULL AND battle_key IS NOT NULL ORDER BY \
                   id DESC LIMIT $2 OFFSET $3";
        self.all(sql, params![campaign, window.limit, window.offset], notice).await
    }
}
