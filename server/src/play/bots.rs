//! Bots at a campaign's table. Each is handed its own seat's view and notices, and its orders go through the usual door.

use anyhow::{Context, Result};
use galaxy_engine::{
    game::{BotCall, BotCharacter, Leniency},
    kit::{
        chance::Chance, fields::Form, name::caseless, notice::Notice, prose::capitalized, refusal::Refusal, seat::Seat,
    },
};
use sha2::{Digest, Sha256};

use super::CampaignTx;
use crate::{
    accounts::tokens,
    store::{
        Db, Window,
        people::{Entrant, Pilot},
    },
};

/// No day needs a tenth of this many rounds of orders.
const MOST_ROUNDS: usize = 5000;
const FINDINGS: i64 = 24;

/// A seat's latest notices about rivals, oldest first.
pub async fn findings(db: &mut Db, campaign: i64, seat: Seat) -> Result<Vec<Notice>> {
    Ok(db
        .findings(campaign, seat, Window::first(FINDINGS))
        .await?
        .into_iter()
        .rev()
        .map(|dated| dated.notice)
        .collect())
}

impl CampaignTx {
    /// Its empire's name says that it is a bot, so every report and wire item does too.
    pub async fn seat_bot(&mut self, character: BotCharacter) -> Result<Result<String, Refusal>> {
        let id = self.campaign.id;
        let taken: Vec<String> = self.db.entrants(id).await?.iter().map(|entrant| caseless(entrant.name())).collect();
        let bots = self.campaign.game.rules.bots().context("the game has no bots")?;
        let is_free = |entry: &Form| entry.get("name").is_some_and(|name| !taken.contains(&caseless(name)));
        let entry = bots.entries().find(is_free).context("no name is free")?;
        let name = entry["name"].clone();
        let user_id =
            self.db.create_bot_user(&format!("{} bot", capitalized(&character.key)), &tokens::random()).await?;
        self.campaign.has_bots = true;
        let bot = Some(Pilot { character: character.key, is_caretaker: false });
        Ok(self
            .admit(Entrant { user_id, entry, lore: character.description, bot, ..Entrant::default() })
            .await?
            .map(|()| name))
    }

    /// Or gives the seat back to its player.
    pub async fn let_bot_mind(&mut self, entrant: &Entrant, is_minded: bool) -> Result<()> {
        self.campaign.has_bots = true;
        let character = self.campaign.game.rules.bots().and_then(|bots| bots.characters().into_iter().next());
        let bot =
            character.filter(|_| is_minded).map(|character| Pilot { character: character.key, is_caretaker: true });
        self.db.save_entrant(self.campaign.id, &Entrant { bot, ..entrant.clone() }).await?;
        let (empire, player) = (entrant.name(), &entrant.player);
        self.announce(if is_minded {
            format!("A bot minds {empire} while {player} is away.")
        } else {
            format!("{player} takes {empire} back from its bot.")
        })
        .await
    }

    /// An order of their own shows that a player is back.
    pub(super) async fn dismiss_caretaker(&mut self, seat: Seat) -> Result<()> {
        if self.campaign.has_bots
            && let Some(entrant) =
                self.find_entrant(|entrant| entrant.seat == Some(seat) && entrant.bot.is_some()).await?
        {
            self.let_bot_mind(&entrant, false).await?;
        }
        Ok(())
    }

    /// What all the people in the game have voted for. Seated bots then agree, so that they never keep a game alive;
    /// but one person alone gets only a draw from them.
    fn motion(&self, entrants: &[Entrant]) -> Option<Vec<Seat>> {
        let votes = self.state.status().votes;
        let mut wishes = entrants
            .iter()
            .filter(|entrant| entrant.votes())
            .map(|entrant| votes.iter().find(|(voter, _)| Some(*voter) == entrant.seat).map(|(_, winners)| winners));
        let first = wishes.next()??;
        let is_fair = first.is_empty() || wishes.clone().next().is_some();
        (is_fair && wishes.all(|wish| wish == Some(first))).then(|| first.clone())
    }

    /// A seat whose account is deleted votes as everyone else does, so that it keeps no game alive.
    pub(super) async fn vote_for_the_departed(&mut self) -> Result<()> {
        let votes = self.state.status().votes;
        if votes.is_empty() {
            return Ok(());
        }
        let entrants = self.db.entrants(self.campaign.id).await?;
        let Some(motion) = self.motion(&entrants) else { return Ok(()) };
        let departed = entrants.iter().filter(|entrant| entrant.has_a_voice() && entrant.is_abandoned);
        for seat in departed.filter_map(|entrant| entrant.seat).filter(|seat| !votes.contains(&(*seat, motion.clone())))
        {
            let order = self.view(seat)?.vote_for(&motion);
            if !self.play(seat, &order, Leniency::AsFarAsLegal).await?.entries.is_empty() {
                self.announce("A seat that has no player votes as all the others have.").await?;
            }
        }
        Ok(())
    }

    /// Bots answer at once, and take their turns as the day begins. A caretaker leaves the turn to its player until the day ends.
    pub(super) async fn play_bots(&mut self, is_day_ending: bool) -> Result<()> {
        if !self.campaign.has_bots || !self.is_running() {
            return Ok(());
        }
        let entrants = self.db.entrants(self.campaign.id).await?;
        let motion = self.motion(&entrants);
        let seed = Sha256::new().chain_update(self.campaign.seed).chain_update(self.sequence.to_le_bytes()).finalize();
        let mut chance = Chance::new(seed.iter().take(8).fold(0, |bits, byte| bits << 8 | u64::from(*byte)));
        let mut bots: Vec<(Seat, Pilot)> =
            entrants.iter().filter_map(|entrant| entrant.seat.zip(entrant.bot.clone())).collect();
        chance.shuffle(&mut bots);
        for _ in 0..MOST_ROUNDS {
            let (status, votes) = (self.state.status(), self.state.status().votes);
            let takes_turn = |pilot: &Pilot| is_day_ending || !pilot.is_caretaker;
            let urgency = |(seat, pilot): &(Seat, Pilot)| {
                let own = status.seats.get(seat.index()).filter(|own| !own.out && status.winners.is_none())?;
                let must_vote = !status.paused
                    && !pilot.is_caretaker
                    && motion.as_ref().is_some_and(|motion| !votes.contains(&(*seat, motion.clone())));
                [
                    own.must_answer,
                    must_vote,
                    own.offers_to_answer > 0 && !pilot.is_caretaker,
                    own.has_turn_to_take && takes_turn(pilot),
                ]
                .iter()
                .position(|is_due| *is_due)
            };
            let Some((urgency, (seat, pilot))) =
                bots.iter().filter_map(|bot| Some((urgency(bot)?, bot.clone()))).min_by_key(|(urgency, _)| *urgency)
            else {
                break;
            };
            if pilot.is_caretaker && urgency == 0 && self.send_drafted_answer(seat).await? {
                continue;
            }
            let (view, findings) = (self.view(seat)?, findings(&mut self.db, self.campaign.id, seat).await?);
            let call = BotCall {
                character: &pilot.character,
                is_caretaker: pilot.is_caretaker,
                motion: motion.clone().filter(|_| !pilot.is_caretaker),
                takes_turn: urgency == 3,
                view: &*view,
                findings: &findings,
                leaning: self.campaign.seed[0],
            };
            let orders = self.campaign.game.rules.bots().map(|bots| bots.orders(call, &mut chance)).unwrap_or_default();
            let commit = self.play(seat, &orders, Leniency::AsFarAsLegal).await?;
            if commit.refusal.is_some() || commit.entries.is_empty() {
                // The refusal could name a secret.
                tracing::warn!(campaign = self.campaign.id, seat = seat.0, "a bot could not go on");
                bots.retain(|(each, _)| *each != seat);
            }
        }
        Ok(())
    }
}
