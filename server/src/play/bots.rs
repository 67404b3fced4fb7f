//! Bots at a campaign's table. Each is handed its own seat's view and notices, and its orders go through the usual door.

use anyhow::{Context, Result};
use galaxy_engine::{
    galaxy_ii::{
        bots::{Bot, Character},
        findings::Findings,
    },
    game::Leniency,
    kit::{chance::Chance, fields::Form, name::caseless, prose::capitalized, refusal::Refusal, seat::Seat},
    registry::AnyView,
};
use sha2::{Digest, Sha256};

use super::Sitting;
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
/// An empire's name, and its homeworld's.
const PEOPLES: [(&str, &str); 8] = [
    ("Ossian Reach", "Ossia"),
    ("Korrath Dominate", "Korr"),
    ("Vellum League", "Vellum"),
    ("Tessaly Compact", "Tessaly"),
    ("Umbral Court", "Umbra"),
    ("Halcyon Union", "Halcyon"),
    ("Ninefold Host", "Ennead"),
    ("Marrow Combine", "Marrow"),
];

pub async fn findings(db: &mut Db, campaign: i64, view: &galaxy_engine::galaxy_ii::View) -> Result<Findings> {
    let mut findings = Findings::default();
    for dated in db.findings(campaign, view.me.seat, Window::first(FINDINGS)).await?.iter().rev() {
        findings.learn(&view.me.name, &dated.notice);
    }
    Ok(findings)
}

impl Sitting {
    /// Its empire's name says that it is a bot, so every report and wire item does too.
    pub async fn seat_bot(&mut self, character: Character) -> Result<Result<String, Refusal>> {
        let id = self.campaign.id;
        let taken: Vec<String> = self.db.entrants(id).await?.iter().map(|entrant| caseless(entrant.name())).collect();
        let mut peoples = (1..).flat_map(|round| {
            let numeral = if round == 1 { String::new() } else { format!(" {round}") };
            PEOPLES.map(|(name, home)| (format!("{name}{numeral} (bot)"), format!("{home}{numeral}")))
        });
        let (name, home) = peoples.find(|(name, _)| !taken.contains(&caseless(name))).context("no name is free")?;
        let entry: Form = [
            ("name", name.clone()),
            ("army", format!("{home} Guard")),
            ("fleet", format!("{home} Navy")),
            ("homeworld", home),
        ]
        .map(|(key, value)| (key.to_owned(), value))
        .into();
        let user_id = self.db.create_bot_user(&format!("{} bot", capitalized(character)), &tokens::random()).await?;
        self.campaign.has_bots = true;
        let bot = Some(Pilot { character, is_caretaker: false });
        Ok(self
            .admit(Entrant { user_id, entry, lore: character.description().to_owned(), bot, ..Entrant::default() })
            .await?
            .map(|()| name))
    }

    /// With no character, the player has their empire back.
    pub async fn let_bot_mind(&mut self, entrant: &Entrant, character: Option<Character>) -> Result<()> {
        self.campaign.has_bots = true;
        let bot = character.map(|character| Pilot { character, is_caretaker: true });
        self.db.save_entrant(self.campaign.id, &Entrant { bot, ..entrant.clone() }).await?;
        let (empire, player) = (entrant.name(), &entrant.player);
        self.announce(if bot.is_some() {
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
            self.let_bot_mind(&entrant, None).await?;
        }
        Ok(())
    }

    /// What all the people in the game have voted for. Seated bots then agree, so that they never keep a game alive;
    /// but one person alone gets only a draw from them.
    fn motion(&self, entrants: &[Entrant]) -> Option<Vec<Seat>> {
        let votes = self.game.votes();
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
        let votes = self.game.votes();
        if votes.is_empty() {
            return Ok(());
        }
        let entrants = self.db.entrants(self.campaign.id).await?;
        let Some(motion) = self.motion(&entrants) else { return Ok(()) };
        let departed = entrants.iter().filter(|entrant| entrant.has_a_voice() && entrant.is_abandoned);
        for seat in departed.filter_map(|entrant| entrant.seat).filter(|seat| !votes.contains(&(*seat, motion.clone())))
        {
            self.announce("A seat that has no player votes as all the others have.").await?;
            let order = self.view(seat)?.vote_for(&motion);
            self.commit(seat, &order, Leniency::AsFarAsLegal).await?;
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
            entrants.iter().filter_map(|entrant| entrant.seat.zip(entrant.bot)).collect();
        chance.shuffle(&mut bots);
        for _ in 0..MOST_ROUNDS {
            let (status, votes) = (self.game.status(), self.game.votes());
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
                bots.iter().filter_map(|bot| Some((urgency(bot)?, *bot))).min_by_key(|(urgency, _)| *urgency)
            else {
                break;
            };
            if pilot.is_caretaker && urgency == 0 && self.send_drafted_answer(seat).await? {
                continue;
            }
            let government = (!pilot.is_caretaker)
                .then(|| pilot.character.governments()[(seat.index() + usize::from(self.campaign.seed[0])) % 2]);
            let bot = Bot {
                character: pilot.character,
                government,
                is_caretaker: pilot.is_caretaker,
                motion: motion.clone().filter(|_| !pilot.is_caretaker),
            };
            let AnyView::GalaxyII(view) = self.empire(seat)?;
            let findings = findings(&mut self.db, self.campaign.id, &view).await?;
            let lines = bot.orders(view, &findings, urgency == 3, &mut chance);
            let commit = self.commit(seat, &lines.join("\n"), Leniency::AsFarAsLegal).await?;
            if commit.refusal.is_some() || commit.entries.is_empty() {
                // The refusal could name a secret.
                tracing::warn!(campaign = self.campaign.id, seat = seat.0, "a bot could not go on");
                bots.retain(|(each, _)| *each != seat);
            }
        }
        Ok(())
    }
}
