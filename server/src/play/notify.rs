//! Calling a player back to the game: to an attack, an offer, a move, or a turn that is about to close.

use anyhow::Result;
use galaxy_app::notices::{Item, Kind};
use galaxy_engine::{
    kit::{
        Moment,
        notice::{Audience, Notice, Topic},
        seat::Seat,
    },
    tabletop::{Clock, TableView, Wait},
};

use super::CampaignTx;
use crate::{
    notices::{self, timing::Hours},
    store::{campaigns::Stage, jobs::Job, people::Role},
};

impl CampaignTx {
    /// Notes a notice that its player did not cause, and so is not there to read.
    pub(super) fn note_for_calling(&mut self, notice: &Notice, actor: Option<Seat>) {
        let kind = match notice.topic {
            Topic::War | Topic::Loss => Kind::Attack,
            Topic::Trade => Kind::Offer,
            Topic::Order | Topic::Spies | Topic::Campaign => return,
        };
        if let Audience::Only(seat) = notice.audience
            && Some(seat) != actor
            && !self.to_call.contains(&(seat, kind))
        {
            self.to_call.push((seat, kind));
        }
    }

    pub(super) async fn call_players(&mut self) -> Result<()> {
        for (seat, kind) in std::mem::take(&mut self.to_call) {
            let Some(status) = self.state.status().seats.get(seat.index()).cloned() else { continue };
            let (text, path) = match kind {
                Kind::Attack if status.must_answer => ("You are under attack, and must answer.", "/turn#answer"),
                Kind::Attack => ("There is news of the war for you.", "/turn"),
                _ if status.offers_to_answer > 0 => ("An offer waits for your answer.", "/turn/diplomacy#offers"),
                _ => ("There is news of a trade for you.", "/turn/diplomacy"),
            };
            let deadline = if kind == Kind::Attack { self.view(seat)?.deadline() } else { None };
            self.call(seat, Item { deadline, ..Item::new(kind, self.now, text, path) }).await?;
        }
        Ok(())
    }

    /// Tells the members that the game has started or ended, and the players of a new vote to end it.
    pub(super) async fn call_about_the_game(&mut self) -> Result<()> {
        let has_ended = |stage: &Stage| matches!(stage, Stage::Finished { .. });
        let news = if has_ended(&self.campaign.stage) && !has_ended(&self.opened.campaign.stage) {
            Some(("The game is over.", "/record"))
        } else if self.campaign.has_started() && !self.opened.campaign.has_started() {
            Some(("The game has started.", "/turn"))
        } else {
            None
        };
        if let Some((text, path)) = news {
            for member in self.db.members(self.campaign.id).await? {
                let path =
                    if member.roles.contains(&Role::Player) || has_ended(&self.campaign.stage) { path } else { "" };
                self.notify(member.user_id, Item::new(Kind::Campaign, self.now, text, path)).await?;
            }
        }
        let votes = self.state.status().votes;
        if votes.iter().any(|(_, motion)| self.opened.votes.iter().all(|(_, old)| old != motion)) {
            self.call_to_vote_on_ending().await?;
        }
        Ok(())
    }

    pub async fn call_to_vote_on_ending(&mut self) -> Result<()> {
        let votes = self.state.status().votes;
        let path = super::player_nav::ending_path(&self.campaign);
        for (seat, _) in self.seats().filter(|(seat, _)| votes.iter().all(|(voter, _)| voter != seat)) {
            if self.is_running() {
                self.call(seat, Item::new(Kind::Vote, self.now, "There is a vote on ending the game.", path)).await?;
            }
        }
        Ok(())
    }

    /// Tells each seat at a table whose time has run out, before the referee moves for it.
    pub(super) async fn call_the_late(&mut self) -> Result<()> {
        let clocks = self.state.public_view().map(|table_view| table_view.clocks().to_vec()).unwrap_or_default();
        for clock in clocks {
            if let Some(seat) = clock.wait.who.filter(|_| clock.deadline <= self.now) {
                let text = "Your time ran out, so the referee made a safe move for you.";
                self.call(seat, Item::new(Kind::Turn, self.now, text, "/turn")).await?;
            }
        }
        Ok(())
    }

    /// Tells each player, or the host, for whom a table has begun to wait.
    pub(super) async fn call_to_the_table(&mut self) -> Result<()> {
        let Some(table_view) = self.state.public_view().filter(|table_view| !table_view.is_paused()) else {
            return Ok(());
        };
        let was_paused = matches!(self.opened.campaign.stage, Stage::Running(day) if day.is_paused);
        for clock in table_view.clocks() {
            let is_same = |old: &Clock| old.wait == clock.wait && old.stage == clock.stage;
            let is_known = !was_paused && self.opened.clocks.iter().any(is_same);
            if is_known || (self.actor.is_some() && clock.wait.who == self.actor) {
                continue;
            }
            let item =
                |text, path| Item { deadline: Some(clock.deadline), ..Item::new(Kind::Turn, self.now, text, path) };
            let (own, hosts) =
                (item("It is your move.", "/turn"), item("The table is waiting for the host.", "/table"));
            if let Some(seat) = clock.wait.who {
                self.call(seat, own).await?;
                continue;
            }
            for host in
                self.db.members(self.campaign.id).await?.iter().filter(|member| member.roles.contains(&Role::Host))
            {
                self.notify(host.user_id, hosts.clone()).await?;
            }
        }
        Ok(())
    }

    pub async fn call(&mut self, seat: Seat, item: Item) -> Result<()> {
        match self.find_entrant(|entrant| entrant.seat == Some(seat)).await? {
            Some(entrant) => self.notify(entrant.user_id, item).await,
            None => Ok(()),
        }
    }

    pub async fn notify(&mut self, user: i64, item: Item) -> Result<()> {
        notices::notify(&mut self.db, Some(&self.campaign), user, item).await
    }

    /// Once for each clock, unless the move was announced so late that a reminder would only repeat that.
    async fn remind_the_table(&mut self, table_view: &dyn TableView) -> Result<()> {
        let (id, mut next) = (self.campaign.id, None::<Moment>);
        for &Clock { wait: Wait { who, .. }, deadline, .. } in
            table_view.clocks().iter().filter(|_| !table_view.is_paused())
        {
            let Some(entrant) = self.find_entrant(|entrant| who.is_some() && entrant.seat == who).await? else {
                continue;
            };
            let Some(recipient) = self.db.recipient(entrant.user_id).await? else { continue };
            let due = Hours::of(&recipient, Some(self.campaign.calendar.zone_name())).reminder_for(deadline)?;
            if due > self.now {
                next = Some(next.map_or(due, |next| next.min(due)));
            } else if who != self.actor && !self.db.has_been_called(id, recipient.id, deadline, due).await? {
                let item = Item::new(Kind::Turn, self.now, "The time for your move is running out.", "/turn");
                self.notify(recipient.id, Item { deadline: Some(deadline), ..item }).await?;
            }
        }
        self.db.schedule(Job::Reminder, id, next).await
    }

    /// Reminds each player whose hour has come, once a day, unless they have ended their turn or left a draft to run.
    pub async fn remind_players(&mut self) -> Result<()> {
        let id = self.campaign.id;
        let Stage::Running(day) = self.campaign.stage else { return self.db.schedule(Job::Reminder, id, None).await };
        if let Some(table_view) = self.state.public_view() {
            return self.remind_the_table(&*table_view).await;
        }
        let (reminded, seats) = (self.db.reminded(id, day.ends_at).await?, self.state.status().seats);
        let mut next: Moment = day.ends_at;
        for entrant in self.db.entrants(id).await?.iter().filter(|entrant| !reminded.contains(&entrant.user_id)) {
            let seat =
                entrant.seat.filter(|seat| seats.get(seat.index()).is_some_and(|status| status.has_turn_to_take));
            let Some((seat, recipient)) = seat.zip(self.db.recipient(entrant.user_id).await?) else { continue };
            let due = Hours::of(&recipient, Some(self.campaign.calendar.zone_name())).reminder_for(day.ends_at)?;
            if due > self.now {
                next = next.min(due);
            } else if self.db.draft(id, seat).await?.text.trim().is_empty() {
                let item =
                    Item::new(Kind::Turn, self.now, "The day is ending, and your turn is not finished.", "/turn");
                self.notify(recipient.id, Item { deadline: Some(day.ends_at), ..item }).await?;
            }
        }
        self.db.schedule(Job::Reminder, id, Some(next)).await
    }
}
