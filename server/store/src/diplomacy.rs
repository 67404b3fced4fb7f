//! Private messages and public declarations.

use anyhow::{Context, Result};
use galaxy_engine::kit::{Moment, seat::Seat};
use galaxy_model::{
    diplomacy::{Declaration, Message, Stance},
    ids::CampaignId,
};

use crate::{
    Db, Window,
    db::{Row, params},
};

/// The seats that share a conversation, a bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Circle(i64);

impl Circle {
    const SEATS: u8 = 63;

    pub fn of(seats: impl IntoIterator<Item = Seat>) -> Self {
        Self(seats.into_iter().filter(|seat| seat.0 < Self::SEATS).fold(0, |bits, seat| bits | 1 << seat.0))
    }

    pub fn seats(self) -> impl Iterator<Item = Seat> {
        (0..Self::SEATS).filter(move |seat| self.0 >> seat & 1 == 1).map(Seat)
    }
}

fn message(row: &Row) -> Result<Message> {
    Ok(Message { from: row.seat("seat")?, at: row.get("at")?, text: row.get("text")? })
}

impl Db {
    /// Sending twice with one key sends once. Returns whether it was new.
    pub async fn send_message(
        &mut self,
        campaign: CampaignId,
        key: &str,
        circle: Circle,
        message: &Message,
    ) -> Result<bool> {
        let sql = "INSERT INTO messages (campaign_id, form_key, circle, seat, at, text) VALUES ($1, $2, $3, $4, $5, \
                   $6) ON CONFLICT DO NOTHING";
        self.run(sql, params![campaign, key, circle.0, message.from, message.at, &message.text])
            .await
            .map(|rows| rows > 0)
    }

    pub async fn messages_sent_since(&mut self, campaign: CampaignId, seat: Seat, since: Moment) -> Result<i64> {
        self.number(
            "SELECT COUNT(*) AS n FROM messages WHERE campaign_id = $1 AND seat = $2 AND at > $3",
            params![campaign, seat, since],
        )
        .await
    }

    /// A page of a circle's messages, newest first, which `reader` has now read. Nothing if they are not in it.
    pub async fn read_messages(
        &mut self,
        campaign: CampaignId,
        reader: Seat,
        circle: Circle,
        window: Window,
    ) -> Result<Vec<Message>> {
        let sql = "SELECT * FROM messages WHERE campaign_id = $1 AND circle = $2 AND (circle & $3) <> 0 ORDER BY id \
                   DESC LIMIT $4 OFFSET $5";
        let params = params![campaign, circle.0, Circle::of([reader]).0, window.limit, window.offset];
        let rows: Vec<(i64, Message)> = self.all(sql, params, |row| Ok((row.get("id")?, message(row)?))).await?;
        if let Some((newest, _)) = rows.first() {
            let sql = "INSERT INTO message_reads (campaign_id, seat, circle, read_until) VALUES ($1, $2, $3, $4)
                       ON CONFLICT (campaign_id, seat, circle) DO UPDATE SET read_until = $4 WHERE \
                       message_reads.read_until < $4";
            self.run(sql, params![campaign, reader, circle.0, *newest]).await?;
        }
        Ok(rows.into_iter().map(|(_, message)| message).collect())
    }

    /// Each of a seat's circles, its latest message and how many are unread; most recent first.
    pub async fn conversations(&mut self, campaign: CampaignId, seat: Seat) -> Result<Vec<(Circle, Message, i64)>> {
        let sql = "SELECT latest.*, (SELECT COUNT(*) FROM messages later WHERE later.campaign_id = $1 AND \
                   later.circle = latest.circle
                       AND later.seat <> $2 AND later.id > COALESCE(read_until, 0)) AS unread
                   FROM messages latest LEFT JOIN message_reads reads
                       ON reads.campaign_id = $1 AND reads.seat = $2 AND reads.circle = latest.circle
                   WHERE latest.id IN (SELECT MAX(id) FROM messages WHERE campaign_id = $1 AND (circle & $3) <> 0 \
                   GROUP BY circle)
                   ORDER BY latest.id DESC";
        self.all(sql, params![campaign, seat, Circle::of([seat]).0], |row| {
            Ok((Circle(row.get("circle")?), message(row)?, row.get("unread")?))
        })
        .await
    }

    pub async fn count_messages(&mut self, campaign: CampaignId, seat: Seat) -> Result<i64> {
        self.number(
            "SELECT COUNT(*) AS n FROM messages WHERE campaign_id = $1 AND (circle & $2) <> 0",
            params![campaign, Circle::of([seat]).0],
        )
        .await
    }

    /// Oldest first.
    pub async fn declarations(&mut self, campaign: CampaignId) -> Result<Vec<Declaration>> {
        self.all(
            "SELECT * FROM declarations WHERE campaign_id = $1 ORDER BY at, seat, towards",
            params![campaign],
            |row| {
                let stance =
                    Stance::from_key(&row.get::<String>("stance")?).context("an unknown declaration is stored")?;
                Ok(Declaration { from: row.seat("seat")?, to: row.seat("towards")?, stance, at: row.get("at")? })
            },
        )
        .await
    }

    /// Replaces what `from` has declared towards `to`. Returns whether that changed anything.
    pub async fn declare(
        &mut self,
        campaign: CampaignId,
        from: Seat,
        to: Seat,
        stance: Option<Stance>,
        at: Moment,
    ) -> Result<bool> {
        let changed = match stance {
            Some(stance) => {
                let sql = "INSERT INTO declarations (campaign_id, seat, towards, stance, at) VALUES ($1, $2, $3, $4, \
                           $5)
                           ON CONFLICT (campaign_id, seat, towards) DO UPDATE SET stance = $4, at = $5 WHERE \
                           declarations.stance <> $4";
                self.run(sql, params![campaign, from, to, stance.key(), at]).await?
            }
            None => {
                self.run(
                    "DELETE FROM declarations WHERE campaign_id = $1 AND seat = $2 AND towards = $3",
                    params![campaign, from, to],
                )
                .await?
            }
        };
        Ok(changed > 0)
    }
}
