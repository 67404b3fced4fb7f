//! Seats, orders and deadlines: a phase from its opening until its orders close.

use std::sync::Arc;

use galaxy_engine::{
    game::Closing,
    kit::{
        HOUR,
        dice::mix,
        fields::Form,
        name::{Name, caseless},
        notice::{Audience, Topic},
        prose::count,
        refusal::Refusal,
        seat::Seat,
    },
};
use jiff::{ToSpan, civil::Date};

use super::{Done, Referee};
use crate::{
    NO_GAME_MASTER,
    design::{Deadline, FOR_A_PLAYER, Phase, keyed},
    events::Event,
    forms::Typed,
    formula::{Evaluator, Scope},
    language::Command,
    limits::at_most,
    orders::{Judge, Order, Origin},
    rows::new_id,
    sight::Viewer,
    state::{Calendar, NextPhase, Player, Turn},
    view::add_order,
    world::{Record, RecordId, Value},
};

/// A day that is further gone than this does not count towards a deadline.
const HALF_A_DAY: i64 = 12 * HOUR;

impl Referee<'_> {
    pub(super) fn turn(&self) -> Result<Turn, Refusal> {
        self.state.turn.clone().ok_or_else(|| Refusal::unreadable("The game has not started."))
    }

    fn player(&self, seat: Seat) -> Result<Player, Refusal> {
        self.state.players.get(seat.index()).cloned().ok_or_else(|| Refusal::unknown("Nobody has that seat."))
    }

    pub(super) fn start(&mut self, date: Date, is_paused: bool, options: &Form, entries: &[Form]) -> Done {
        if self.has_started() {
            reject!("The game has started already.");
        }
        let has_no_game_master = options.contains_key(NO_GAME_MASTER);
        self.state.design.check_for(has_no_game_master)?;
        let fewest = *self.state.design.seats().start();
        if entries.len() < fewest {
            reject!("This game needs at least {}, and has {}.", count(fewest, "player"), entries.len());
        }
        let mottoes = entries.iter().map(|entry| entry.get("motto").map_or("", String::as_str));
        self.record(Event::Started { mix: mix(mottoes) });
        self.record(Event::NoGameMaster(has_no_game_master));
        self.record(Event::Day(Calendar { date, is_paused, began_at: None }));
        let names: Vec<String> = entries.iter().filter_map(|entry| entry.get("name")).map(|it| caseless(it)).collect();
        entries.iter().try_for_each(|entry| self.seat(entry, &names))?;
        self.record(Event::Turn(Turn {
            number: 0,
            serial: 0,
            title: "The opening".to_owned(),
            phase: self.state.design.phases[0].clone(),
            awaited: Vec::new(),
            is_closed: true,
            closes: None,
            hides_who_is_ready: false,
            called: None,
        }));
        Ok(())
    }

    /// Gives the next seat the side of its name, or the first that waits for a player, or a new one.
    /// `asked_for` are the names of those who are seated with it.
    fn seat(&mut self, entry: &Form, asked_for: &[String]) -> Done {
        at_most(self.state.players.len() + 1, *self.state.design.seats().end(), "seats")?;
        let name = Name::new(entry.get("name").map_or("", String::as_str))
            .map_err(|it| Refusal::unreadable(it.to_string()))?;
        let (state, kind) = (&self.state, &self.state.design.sides().key);
        let is_free = |side: &&Arc<Record>| {
            state.seat_of(side.id).is_none()
                && state.draft.get(side.id).is_some()
                && side.values.get(FOR_A_PLAYER) == Some(&Value::YesNo(true))
        };
        let namesake = state.world.of(kind).find(|side| side.name.key() == name.key());
        if namesake.is_some_and(|side| !is_free(&side)) {
            reject!("The game already has “{name}”, and it is not for a player. Choose another name.");
        }
        let waiting = state.world.of(kind).filter(is_free).find(|side| !asked_for.contains(&side.name.key()));
        let mut side = Arc::new(match namesake.or(waiting) {
            Some(side) => Record { name, ..(**side).clone() },
            None => Record::new(new_id(self.dice, |id| state.draft.get(id).is_some(), kind, &name), kind, name),
        });
        side.conform(&state.design);
        Arc::make_mut(&mut side).values.insert(FOR_A_PLAYER.to_owned(), Value::YesNo(true));
        self.record(Event::Seated(side));
        Ok(())
    }

    pub(super) fn join(&mut self, entry: &Form) -> Done {
        self.seat(entry, &[])?;
        self.announce(format!("{} joins the game.", self.state.players[self.state.players.len() - 1].name));
        self.review_turn()
    }

    pub(super) fn dismiss(&mut self, seat: Seat, fate: &str) -> Done {
        let player = self.player(seat)?;
        if player.is_out {
            reject!("{} has left the game already.", player.name);
        }
        self.record(Event::Left(seat));
        let rest = if self.state.is_unattended() { "" } else { " What it held is the referee’s to settle." };
        self.announce(format!("{} {fate}.{rest}", player.name));
        self.review_turn()
    }

    pub(super) fn rename(&mut self, seat: Seat, from: &str, to: &Name) -> Done {
        let player = self.player(seat)?;
        if caseless(from) != player.name.key() {
            reject!("Only the name “{}” can be corrected here. The referee renames records.", player.name);
        }
        if self
            .state
            .draft
            .of(&self.state.design.sides().key)
            .any(|it| it.id != player.side && it.name.key() == to.key())
        {
            reject!("Another is already called “{to}”.");
        }
        self.record(Event::Renamed(seat, to.clone()));
        self.announce(format!("{} is now called {to}.", player.name));
        Ok(())
    }

    pub(super) fn in_play(&self) -> Vec<Seat> {
        let (design, truth) = (&*self.state.design, Evaluator::of_truth(&self.state.design, &self.state.world));
        let condition = Scope::of(design, design.sides()).condition(&design.in_play).ok();
        let is_in = |player: &Player| !player.is_out && condition.iter().all(|it| truth.holds(it, player.side));
        self.state.seats().filter(|(_, player)| is_in(player)).map(|(seat, _)| seat).collect()
    }

    fn closing(&self, deadline: Deadline) -> Option<Closing> {
        let today = self.state.calendar?;
        let is_early = today.began_at.is_some_and(|began_at| self.now - began_at <= HALF_A_DAY);
        let mut days = today.date.series(1.day()).skip(usize::from(!is_early));
        Some(match deadline {
            Deadline::Days(length) => Closing { not_before: days.next()?, days: length.into() },
            Deadline::Weekday(day) => {
                Closing { not_before: days.find(|it| it.weekday().to_monday_one_offset() == day)?, days: 1 }
            }
            Deadline::DayOfMonth(day) => Closing { not_before: days.find(|it| it.day() == day)?, days: 1 },
            Deadline::None => return None,
        })
    }

    fn hides_who_is_ready(&self, phase: &Phase) -> bool {
        !phase.in_seat_order && (phase.hides_who_is_ready || self.state.design.has_secret_orders(&phase.key))
    }

    /// The one that the script has asked for, or else the next in the design.
    pub(super) fn open_next_phase(&mut self, asked: Option<NextPhase>) -> Done {
        let (last, design) = (self.turn()?, Arc::clone(&self.state.design));
        let place = |key: &str| design.phases.iter().position(|phase| phase.key == key);
        let now = place(&last.phase.key).filter(|_| last.number > 0);
        let following = now.map_or(0, |at| (at + 1) % design.phases.len());
        let next = asked.as_ref().and_then(|asked| place(&asked.phase)).unwrap_or(following);
        let called = asked.and_then(|asked| asked.sides);
        let called = called.map(|sides| sides.iter().filter_map(|side| self.state.seat_of(*side)).collect());
        self.open_phase(last.number + u32::from(now.is_none_or(|now| next <= now)), &design.phases[next], called)
    }

    fn awaited(&self, called: Option<&Vec<Seat>>) -> Vec<Seat> {
        self.in_play().into_iter().filter(|seat| called.is_none_or(|called| called.contains(seat))).collect()
    }

    pub(super) fn open_phase(&mut self, number: u32, phase: &Phase, called: Option<Vec<Seat>>) -> Done {
        let (last, design) = (self.turn()?, Arc::clone(&self.state.design));
        let title =
            if design.phases.len() > 1 { format!("Turn {number}, {}", phase.name) } else { format!("Turn {number}") };
        let awaited = self.awaited(called.as_ref());
        self.record(Event::PhaseOver);
        self.log(format!("{title}: orders are open."));
        self.record(Event::Turn(Turn {
            number,
            serial: last.serial + 1,
            title,
            is_closed: awaited.is_empty(),
            closes: self.closing(phase.deadline).filter(|_| !awaited.is_empty()),
            awaited,
            hides_who_is_ready: self.hides_who_is_ready(phase),
            phase: phase.clone(),
            called,
        }));
        Ok(())
    }

    /// After a change to who is in play, or to the design. The deadline and the order of play stay.
    pub(super) fn review_turn(&mut self) -> Done {
        let mut turn = self.turn()?;
        if turn.is_closed {
            return Ok(());
        }
        let (first, mut awaited) = (turn.awaited.first().copied(), self.awaited(turn.called.as_ref()));
        awaited.retain(|seat| !turn.phase.in_seat_order || Some(*seat) >= first);
        if let Some(now) = keyed(&self.state.design.phases, &turn.phase.key) {
            turn.phase =
                Phase { deadline: turn.phase.deadline, in_seat_order: turn.phase.in_seat_order, ..now.clone() };
            turn.phase.ends_when_ready |= turn.closes.is_none();
        }
        if turn.phase.in_seat_order && awaited.first().copied() != first {
            (turn.serial, turn.closes) = (turn.serial + 1, self.closing(turn.phase.deadline));
        }
        turn.hides_who_is_ready |= self.hides_who_is_ready(&turn.phase);
        self.record(Event::Turn(Turn { awaited, ..turn }));
        self.close_if_ready()
    }

    fn close_if_ready(&mut self) -> Done {
        let turn = self.turn()?;
        let all_are_ready = turn.acting().iter().all(|seat| self.state.players[seat.index()].is_ready);
        let ends = turn.phase.ends_when_ready || turn.phase.in_seat_order || turn.awaited.is_empty();
        if !turn.is_closed && all_are_ready && ends { self.close() } else { Ok(()) }
    }

    fn give(&mut self, mut order: Order) -> Done {
        add_order(&mut self.state.orders_of(order.side), &mut order)?;
        self.record(Event::Ordered(Arc::new(order)));
        Ok(())
    }

    fn use_standing_orders(&mut self, seat: Seat, phase: &Phase) -> Done {
        let (player, design) = (self.player(seat)?, Arc::clone(&self.state.design));
        if player.is_ready || player.standing.is_empty() || !self.state.orders_of(player.side).is_empty() {
            return Ok(());
        }
        let seen = self.state.seen_by(Viewer::Side(player.side));
        let judge = Judge::new(&design, &seen, player.side);
        let is_for_now = |order: &&Order| {
            order
                .verb
                .as_ref()
                .and_then(|key| keyed(&design.verbs, key))
                .is_none_or(|it| it.phase.is_empty() || it.phase == phase.key)
        };
        for order in player.standing.iter().filter(is_for_now) {
            let news = match judge.check(order, phase, &self.state.orders_of(player.side)) {
                Ok(()) => self
                    .give(Order { origin: Origin::Standing, ..order.clone() })
                    .map(|()| "was given for you.".to_owned())?,
                Err(refusal) => format!("could not be given. {refusal}"),
            };
            self.say(Audience::Only(seat), Topic::Campaign, format!("Your standing order “{}” {news}", order.text));
        }
        Ok(())
    }

    /// Ends the go of all who are acting.
    fn close(&mut self) -> Done {
        let mut turn = self.turn()?;
        let (acting, shown) = (turn.acting().to_vec(), self.state.shown_orders());
        acting.iter().try_for_each(|seat| self.use_standing_orders(*seat, &turn.phase))?;
        turn.awaited.retain(|seat| !(turn.phase.in_seat_order && acting.contains(seat)));
        turn.is_closed = turn.awaited.is_empty() || !turn.phase.in_seat_order;
        turn.closes = self.closing(turn.phase.deadline).filter(|_| !turn.is_closed);
        turn.serial += 1;
        self.log(match turn.acting() {
            [next] => format!("{}: it is the go of {}.", turn.title, self.player(*next)?.name),
            _ => format!("{}: orders are closed.", turn.title),
        });
        self.record(Event::Turn(turn));
        let mut newly_shown = self.state.shown_orders();
        newly_shown.retain(|order| !shown.contains(order));
        newly_shown.sort_by_key(|order| self.state.seat_of(order.side));
        for orders in newly_shown.chunk_by(|a, b| a.side == b.side) {
            let lines: Vec<&str> = orders.iter().map(|order| order.text.as_str()).collect();
            self.log(format!("The orders of {}:\n{}", self.state.world.name_of(orders[0].side), lines.join("\n")));
        }
        Ok(())
    }

    pub(super) fn close_early(&mut self) -> Done {
        if self.turn()?.is_closed {
            reject!("Orders are closed already.");
        }
        self.announce("The referee closes orders before their deadline.");
        self.close()
    }

    pub(super) fn extend(&mut self, form: Typed<'_>) -> Done {
        let (mut turn, days) = (self.turn()?, form.number("days", "Days", 1, 31)? as u8);
        if turn.is_closed {
            let is_answered =
                self.state.has_script_run || self.state.orders.iter().any(|order| self.state.is_settled(&order.key()));
            if turn.number == 0 || turn.phase.in_seat_order || self.state.is_open() || is_answered {
                reject!("Orders can be opened again only if they are still sealed, and none has been answered.");
            }
            let standing = self.state.orders.iter().filter(|order| order.origin == Origin::Standing);
            for (side, number) in standing.map(|order| (order.side, order.number)).collect::<Vec<_>>() {
                self.record(Event::Cancelled(side, vec![number]));
            }
            (turn.is_closed, turn.serial) = (false, turn.serial + 1);
            // Otherwise it would close again at the next word from anyone.
            turn.phase.ends_when_ready &= turn.awaited.iter().any(|seat| !self.state.players[seat.index()].is_ready);
        }
        let later = turn.closes.map(|closes| Closing { days: closes.days + u32::from(days), ..closes });
        turn.closes = later.or(self.closing(Deadline::Days(days)));
        self.announce(format!("{}: the referee allows {} more for orders.", turn.title, count(days, "day")));
        self.record(Event::Turn(turn));
        Ok(())
    }

    pub(super) fn end_day(&mut self, is_lost: bool, pause_next: bool) -> Done {
        let (Some(today), mut turn) = (self.state.calendar, self.turn()?) else { return Ok(()) };
        let date = today.date.tomorrow().unwrap_or(today.date);
        self.record(Event::Day(Calendar { date, is_paused: pause_next, began_at: Some(self.now) }));
        let counts = !is_lost && !today.is_paused && self.state.fault.is_none();
        match &mut turn.closes {
            Some(closes) if counts && today.date >= closes.not_before => match closes.days {
                ..=1 => return self.close(),
                _ => closes.days -= 1,
            },
            _ => return Ok(()),
        }
        self.record(Event::Turn(turn));
        Ok(())
    }

    pub(super) fn turn_back(&mut self, date: Date) -> Done {
        let (Some(today), mut turn) = (self.state.calendar, self.turn()?) else { return Ok(()) };
        turn.closes
            .iter_mut()
            .for_each(|closes| closes.not_before = closes.not_before.saturating_add(date - today.date));
        self.record(Event::Day(Calendar { date, began_at: None, ..today }));
        self.record(Event::Turn(turn));
        Ok(())
    }

    fn cancel(&mut self, side: RecordId, kept: &[Order]) {
        let gone = self.state.orders_of(side).into_iter().filter(|order| !kept.contains(order));
        self.record(Event::Cancelled(side, gone.map(|order| order.number).collect()));
    }

    pub fn play(&mut self, seat: Seat, line: &str) -> Done {
        let (player, view) = (self.player(seat)?, self.state.view_of(Some(seat)));
        let (mut slate, judge) = (view.slate.clone(), Judge::new(&view.design, &view.world, player.side));
        let Some(command) = view.decide(&judge, &mut slate, line)? else { return Ok(()) };
        let summary = command.summary();
        match command {
            Command::Roll { dice, label, is_secret } => return self.roll_as_player(seat, dice, label, is_secret),
            Command::Resign => return self.dismiss(seat, "resigns"),
            Command::Give(order) => self.record(Event::Ordered(Arc::new(order))),
            Command::Cancel(_) => self.cancel(player.side, &slate.orders),
            Command::Stand(_) | Command::CancelStanding(_) => {
                self.record(Event::Standing(seat, Arc::new(slate.standing)))
            }
            Command::Ready(is_ready) => self.record(Event::Ready(seat, is_ready)),
        }
        self.say(Audience::Only(seat), Topic::Order, summary);
        let readiness = format!("{} is {}ready.", player.name, if slate.is_ready { "" } else { "no longer " });
        match (slate.is_ready == player.is_ready, self.turn()?.hides_who_is_ready) {
            (true, _) => self.tell_game_master(format!("{} has changed their orders.", player.name)),
            (false, true) => self.tell_game_master(readiness),
            (false, false) => self.log(readiness),
        }
        self.close_if_ready()
    }

    /// For a player who sent them some other way, or for a side that has none.
    pub(super) fn enter_orders(&mut self, form: Typed<'_>) -> Done {
        let (turn, design) = (self.turn()?, Arc::clone(&self.state.design));
        let side = RecordId::parse(form.text("side")).and_then(|id| self.state.world.get(id)).cloned();
        let Some(side) = side.filter(|side| side.kind == design.sides().key && turn.number > 0) else {
            reject!("Choose whose orders these are. Both the side and the first turn must have been published.");
        };
        let lines = galaxy_engine::draft::lines(form.text("orders"));
        if lines.is_empty() {
            reject!("Type the orders, one to a line.");
        }
        let seen = self.state.seen_by(Viewer::Side(side.id));
        let judge = Judge::new(&design, &seen, side.id);
        for (line, number) in lines.into_iter().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let news = self
                .enter_order(&judge, &turn.phase, line)
                .map_err(|it| Refusal::unreadable(format!("Line {number}: {it}")))?;
            if let Some(seat) = self.state.seat_of(side.id) {
                self.say(Audience::Only(seat), Topic::Campaign, format!("The referee, for you: {news}"));
            }
            if self.is_restricted() {
                self.log(format!("The referee enters an order for {}: {}", side.name, line.trim()));
            }
        }
        Ok(())
    }

    fn enter_order(&mut self, judge: &Judge<'_>, phase: &Phase, line: &str) -> Result<String, Refusal> {
        // Checking it would show a referee who plays what that side sees.
        let command =
            if self.is_restricted() { Some(Command::Give(judge.note(line.trim())?)) } else { judge.read(line)? };
        let mut orders = self.state.orders_of(judge.side);
        match command {
            Some(Command::Give(order)) => {
                judge.check(&order, phase, &orders)?;
                self.give(Order { origin: Origin::Referee, ..order.clone() })?;
                Ok(order.text)
            }
            Some(command @ Command::Cancel(which)) => {
                if orders.iter().any(|order| which.picks(order) && self.state.is_settled(&order.key())) {
                    reject!("That order has been answered. Undo the answer first.");
                }
                which.remove_from(&mut orders)?;
                self.cancel(judge.side, &orders);
                Ok(command.summary())
            }
            _ => reject!("For someone else, you can only give and cancel orders."),
        }
    }
}
