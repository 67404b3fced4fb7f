//! Who is in a campaign: roles, invitations, and entrants (an empire, from its request to its seat).

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use galaxy_engine::kit::{Moment, fields::Form, name::caseless, seat::Seat};
use galaxy_model::ids::{CampaignId, EntrantId, UserId};
use serde::{Deserialize, Serialize};

use crate::{
    Db,
    db::{Row, params},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Host,
    Moderator,
    Reporter,
    Player,
    /// May read a private campaign, and ask questions.
    Reader,
}

impl Role {
    pub fn key(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Moderator => "moderator",
            Self::Reporter => "reporter",
            Self::Player => "player",
            Self::Reader => "reader",
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        [Self::Host, Self::Moderator, Self::Reporter, Self::Player, Self::Reader]
            .into_iter()
            .find(|role| role.key() == key)
    }
}

fn role(row: &Row) -> Result<Role> {
    Role::from_key(&row.get::<String>("role")?).context("an unknown role is stored")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub user_id: UserId,
    pub name: String,
    pub has_password: bool,
    pub roles: BTreeSet<Role>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    pub token: String,
    pub role: Role,
    pub note: String,
    pub expires_at: Moment,
    /// How many more people it lets in.
    pub uses_left: i64,
}

fn invitation(row: &Row) -> Result<Invitation> {
    Ok(Invitation {
        token: row.get("token")?,
        role: role(row)?,
        note: row.get("note")?,
        expires_at: row.get("expires_at")?,
        uses_left: row.get("uses_left")?,
    })
}

/// A bot in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pilot {
    pub character: String,
    /// The empire is still its player's.
    pub is_caretaker: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entrant {
    pub id: EntrantId,
    /// None for a fallen empire whose player has moved on.
    pub user_id: Option<UserId>,
    pub player: String,
    /// The ruleset's join form.
    pub entry: Form,
    pub lore: String,
    pub is_accepted: bool,
    pub seat: Option<Seat>,
    pub is_out: bool,
    /// While a stand-in plays: the user who is away, and until when.
    pub absence: Option<(UserId, Moment)>,
    pub bot: Option<Pilot>,
    /// Its player has deleted their account.
    pub is_abandoned: bool,
}

impl Entrant {
    /// It is on the roster and still in the game.
    pub fn has_a_voice(&self) -> bool {
        self.is_accepted && !self.is_out
    }

    pub fn is_seated_bot(&self) -> bool {
        self.bot.as_ref().is_some_and(|bot| !bot.is_caretaker)
    }

    /// Bots and deleted accounts take no part in the players' votes. A player whose empire is being minded keeps
    /// theirs.
    pub fn votes(&self) -> bool {
        self.has_a_voice() && !self.is_seated_bot() && !self.is_abandoned
    }

    /// As readers see it.
    pub fn played_by(&self) -> String {
        if self.bot.as_ref().is_some_and(|bot| bot.is_caretaker) {
            format!("a bot, for {}", self.player)
        } else {
            self.player.clone()
        }
    }

    pub fn name(&self) -> &str {
        self.entry.get("name").map_or("", String::as_str)
    }
}

fn entrant(row: &Row) -> Result<Entrant> {
    Ok(Entrant {
        id: row.get("id")?,
        user_id: row.get("user_id")?,
        absence: row.get::<Option<UserId>>("away_user_id")?.zip(row.get("away_until")?),
        player: row.get("player")?,
        is_abandoned: row.get::<Option<i64>>("is_deleted")? == Some(1)
            && row.get::<Option<String>>("user_key")?.is_some_and(|key| key.starts_with("deleted")),
        bot: row.get::<Option<String>>("bot")?.map(|json| serde_json::from_str(&json)).transpose()?,
        entry: row.json("entry")?,
        lore: row.get("lore")?,
        is_accepted: row.flag("is_accepted")?,
        seat: row.maybe_seat("seat")?,
        is_out: row.flag("is_out")?,
    })
}

impl Db {
    pub async fn roles(&mut self, campaign: CampaignId, user: UserId) -> Result<BTreeSet<Role>> {
        let roles =
            self.all("SELECT role FROM roles WHERE campaign_id = $1 AND user_id = $2", params![campaign, user], role);
        Ok(roles.await?.into_iter().collect())
    }

    /// In order of their accounts' age.
    pub async fn members(&mut self, campaign: CampaignId) -> Result<Vec<Member>> {
        let sql =
            "SELECT users.*, role FROM roles JOIN users ON users.id = user_id WHERE campaign_id = $1 ORDER BY users.id";
        let rows = self.all(sql, params![campaign], |row| {
            let has_password = row.get::<Option<String>>("password_hash")?.is_some();
            Ok(Member { user_id: row.get("id")?, name: row.get("name")?, has_password, roles: [role(row)?].into() })
        });
        let mut members: Vec<Member> = Vec::new();
        for row in rows.await? {
            match members.last_mut().filter(|last| last.user_id == row.user_id) {
                Some(member) => member.roles.extend(row.roles),
                None => members.push(row),
            }
        }
        Ok(members)
    }

    pub async fn grant(&mut self, campaign: CampaignId, user: impl Into<Option<UserId>>, role: Role) -> Result<()> {
        let user = user.into();
        let sql = "INSERT INTO roles (campaign_id, user_id, role) SELECT $1, id, $3 FROM users WHERE id = $2 AND \
                   is_deleted = 0
                   ON CONFLICT DO NOTHING";
        self.run(sql, params![campaign, user, role.key()]).await.map(drop)
    }

    /// A campaign made from the command line has no host until the site has an owner.
    pub async fn give_hostless_campaigns_to_owner(&mut self) -> Result<()> {
        let sql = "INSERT INTO roles (campaign_id, user_id, role) SELECT campaigns.id, users.id, 'host' FROM \
                   campaigns, users
                   WHERE is_owner = 1 AND is_practice = 0 AND is_archived = 0 AND campaigns.id NOT IN (SELECT \
                   campaign_id FROM roles WHERE role = 'host')";
        self.run(sql, params![]).await.map(drop)
    }

    /// None if the campaign has none, or they have left it.
    pub async fn game_master_name(&mut self, campaign: &crate::campaigns::Campaign) -> Result<Option<String>> {
        let Some(user) = campaign.game_masters.current else { return Ok(None) };
        let sql =
            "SELECT name FROM users JOIN roles ON users.id = user_id WHERE campaign_id = $1 AND user_id = $2 LIMIT 1";
        self.first(sql, params![campaign.id, user], |row| row.get("name")).await
    }

    pub async fn is_a_host(&mut self, user: UserId) -> Result<bool> {
        Ok(self.number("SELECT COUNT(*) AS n FROM roles WHERE user_id = $1 AND role = 'host'", params![user]).await?
            > 0)
    }

    pub async fn revoke(&mut self, campaign: CampaignId, user: impl Into<Option<UserId>>, role: Role) -> Result<()> {
        let user = user.into();
        self.run(
            "DELETE FROM roles WHERE campaign_id = $1 AND user_id = $2 AND role = $3",
            params![campaign, user, role.key()],
        )
        .await
        .map(drop)
    }

    pub async fn create_invitation(&mut self, campaign: CampaignId, host: UserId, new: &Invitation) -> Result<()> {
        let sql = "INSERT INTO invitations (token, campaign_id, role, note, expires_at, created_by, uses_left)
                   VALUES ($1, $2, $3, $4, $5, $6, $7)";
        let params = params![&new.token, campaign, new.role.key(), &new.note, new.expires_at, host, new.uses_left];
        self.run(sql, params).await.map(drop)
    }

    /// A former host must not come back by a link of their own making.
    pub async fn revoke_former_hosts_invitations(&mut self, campaign: CampaignId) -> Result<()> {
        let sql = "DELETE FROM invitations WHERE campaign_id = $1
                   AND created_by NOT IN (SELECT user_id FROM roles WHERE campaign_id = $1 AND role = 'host')";
        self.run(sql, params![campaign]).await.map(drop)
    }

    pub async fn invitations(&mut self, campaign: CampaignId, now: Moment) -> Result<Vec<Invitation>> {
        let sql = "SELECT * FROM invitations WHERE campaign_id = $1 AND expires_at > $2 ORDER BY expires_at DESC, note";
        self.all(sql, params![campaign, now], invitation).await
    }

    /// A live invitation, and its campaign's slug.
    pub async fn invitation(&mut self, token: &str, now: Moment) -> Result<Option<(Invitation, String)>> {
        let sql = "SELECT invitations.*, slug FROM invitations JOIN campaigns ON campaigns.id = campaign_id WHERE \
                   token = $1 AND expires_at > $2";
        self.first(sql, params![token, now], |row| Ok((invitation(row)?, row.get("slug")?))).await
    }

    /// No more callers are told that they used it than it has uses.
    pub async fn use_invitation(&mut self, token: &str) -> Result<bool> {
        let sql = "UPDATE invitations SET uses_left = uses_left - 1 WHERE token = $1 AND uses_left > 0";
        let was_used = self.run(sql, params![token]).await? == 1;
        self.run("DELETE FROM invitations WHERE token = $1 AND uses_left = 0", params![token]).await.map(|_| was_used)
    }

    /// Returns whether there was one.
    pub async fn revoke_invitation(&mut self, campaign: CampaignId, token: &str) -> Result<bool> {
        Ok(self.run("DELETE FROM invitations WHERE campaign_id = $1 AND token = $2", params![campaign, token]).await?
            == 1)
    }

    /// By seat, and then in order of asking.
    pub async fn entrants(&mut self, campaign: CampaignId) -> Result<Vec<Entrant>> {
        let sql = "SELECT entrants.*, COALESCE(users.name, last_player) AS player, is_deleted, users.name_key AS \
                   user_key FROM entrants LEFT JOIN users ON users.id = user_id
                   WHERE campaign_id = $1 ORDER BY seat IS NULL, seat, entrants.id";
        self.all(sql, params![campaign], entrant).await
    }

    /// Adds the user's entrant, or changes it.
    pub async fn save_entrant(&mut self, campaign: CampaignId, entrant: &Entrant) -> Result<()> {
        let sql = "INSERT INTO entrants (campaign_id, user_id, name_key, entry, lore, is_accepted, seat, is_out, bot)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (campaign_id, user_id) DO UPDATE
                   SET name_key = $3, entry = $4, lore = $5, is_accepted = $6, seat = $7, is_out = $8, bot = $9";
        let entry = serde_json::to_string(&entrant.entry)?;
        let params = params![
            campaign,
            entrant.user_id,
            &caseless(entrant.name()),
            &entry,
            &entrant.lore,
            entrant.is_accepted,
            entrant.seat,
            entrant.is_out,
            entrant.bot.as_ref().map(serde_json::to_string).transpose()?.as_deref()
        ];
        self.run(sql, params).await.map(drop)
    }

    /// One that has a seat is part of the game, and stays.
    pub async fn delete_entrant(&mut self, campaign: CampaignId, user: impl Into<Option<UserId>>) -> Result<()> {
        let user = user.into();
        self.run(
            "DELETE FROM entrants WHERE campaign_id = $1 AND user_id = $2 AND seat IS NULL",
            params![campaign, user],
        )
        .await
        .map(drop)
    }

    pub async fn mark_out(&mut self, campaign: CampaignId, seat: Seat) -> Result<()> {
        self.run("UPDATE entrants SET is_out = 1 WHERE campaign_id = $1 AND seat = $2", params![campaign, seat])
            .await
            .map(drop)
    }
}

/// The names of the empires that have been let in, by seat.
pub fn empire_names(entrants: &[Entrant]) -> Vec<String> {
    entrants.iter().filter(|entrant| entrant.is_accepted).map(|entrant| entrant.name().to_owned()).collect()
}

/// The moderators; or the hosts, in a campaign that has none.
pub fn moderators_among(members: Vec<Member>) -> Vec<Member> {
    let role =
        if members.iter().any(|member| member.roles.contains(&Role::Moderator)) { Role::Moderator } else { Role::Host };
    members.into_iter().filter(|member| member.roles.contains(&role)).collect()
}
