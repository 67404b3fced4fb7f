//! Entrants take their seats: all at once at the start, or one by one later.

use anyhow::Result;
use galaxy_engine::{
    game::Directive,
    kit::{dice::commitment, fields::Form, refusal::Refusal, seat::Seat},
};
use jiff::civil::Date;

use super::CampaignTx;
use crate::store::{
    campaigns::Stage,
    people::{Entrant, Role},
};

impl CampaignTx {
    /// The directive that would start the game now, and who it would seat.
    async fn opening(&mut self, date: Date, paused: bool) -> Result<(Directive, Vec<Entrant>)> {
        let mut entrants = self.db.entrants(self.campaign.id).await?;
        entrants.retain(|entrant| entrant.is_accepted);
        let entries = entrants.iter().map(|entrant| entrant.entry.clone()).collect();
        let mut options = self.campaign.options.clone();
        options.extend(self.db.card_files(self.campaign.id).await?);
        Ok((Directive::Start { date, paused, options, entries }, entrants))
    }

    /// Says why the game could not start, and nothing of what would be dealt.
    pub async fn rehearse_start(&mut self) -> Result<Result<(), Refusal>> {
        let (start, _) = self.opening(self.campaign.calendar.start_date, false).await?;
        Ok(self.rehearse(&start)?.map(drop))
    }

    pub(super) async fn start(&mut self) -> Result<()> {
        let (id, date) = (self.campaign.id, self.campaign.calendar.day_of(self.now)?);
        let paused = self.is_paused_on(date).await?;
        let (start, entrants) = self.opening(date, paused).await?;
        // Players can withdraw while a start date is awaited.
        if let Err(refusal) = self.direct(&start).await? {
            self.campaign.stage = Stage::Lobby;
            return self.announce(format!("The game could not start. {refusal}")).await;
        }
        for (entrant, seat) in entrants.into_iter().zip(0..) {
            self.db.save_entrant(id, &Entrant { seat: Some(Seat(seat)), ..entrant }).await?;
        }
        self.open_first_day(date, paused).await
    }

    async fn open_first_day(&mut self, date: Date, paused: bool) -> Result<()> {
        self.announce(format!(
            "The dice are sealed. The commitment to their seed is {}.",
            commitment(&self.campaign.seed)
        ))
        .await?;
        self.campaign.calendar.start_date = date;
        self.begin_day(date, paused)
    }

    /// Starts the game from positions, and returns its empires' names. Players for them are still to be seated.
    pub async fn move_in(&mut self, positions: String, options: Form) -> Result<Result<Vec<String>, Refusal>> {
        let date = self.campaign.calendar.day_of(self.now)?;
        let paused = self.is_paused_on(date).await?;
        if let Err(refusal) =
            self.direct(&Directive::MoveIn { date, paused, options: options.clone(), positions }).await?
        {
            return Ok(Err(refusal));
        }
        if self.state.status().winners.is_some() {
            return Ok(Err(Refusal::unreadable("In these positions the game is already over.")));
        }
        self.campaign.options = options;
        self.open_first_day(date, paused).await?;
        Ok(Ok(self.state.status().seats.iter().map(|seat| seat.name.to_string()).collect()))
    }

    pub async fn seat_instead_of_lobby(&mut self, players: Vec<Entrant>) -> Result<()> {
        let id = self.campaign.id;
        for entrant in self.db.entrants(id).await? {
            self.db.delete_entrant(id, entrant.user_id).await?;
        }
        for (entrant, seat) in players.into_iter().zip(0..) {
            self.db.grant(id, entrant.user_id, Role::Player).await?;
            self.db.save_entrant(id, &Entrant { is_accepted: true, seat: Some(Seat(seat)), ..entrant }).await?;
        }
        Ok(())
    }

    /// Lets an entrant into the lobby, or into the game if it is running.
    pub async fn admit(&mut self, entrant: Entrant) -> Result<Result<(), Refusal>> {
        let id = self.campaign.id;
        let most = self.campaign.game.forms.max_seats;
        let others = self
            .db
            .entrants(id)
            .await?
            .iter()
            .filter(|other| other.is_accepted && other.user_id != entrant.user_id)
            .count();
        if others >= most {
            return Ok(Err(Refusal::unreadable(format!("This campaign is full: it has room for {most} players."))));
        }
        if let Some(known) = super::empire_known_to(&mut self.db, id, entrant.user_id, entrant.id).await? {
            return Ok(Err(Refusal::unreadable(format!(
                "Someone who has played {} knows its secrets, and cannot play against it.",
                known.name()
            ))));
        }
        let mut seat = None;
        if !matches!(self.campaign.stage, Stage::Lobby | Stage::Starting) {
            seat = Some(Seat(self.state.status().seats.len().try_into()?));
            if let Err(refusal) = self.direct(&Directive::Join(entrant.entry.clone())).await? {
                return Ok(Err(refusal));
            }
        }
        self.db.grant(id, entrant.user_id, Role::Player).await?;
        self.db.save_entrant(id, &Entrant { is_accepted: true, seat, ..entrant }).await.map(Ok)
    }
}
