//! What one player, or any reader, may know.

use std::sync::Arc;

use galaxy_engine::{
    draft::Forecast,
    game::{self, Checker},
    kit::{
        Moment,
        name::Name,
        refusal::{Cause, Refusal},
        seat::Seat,
    },
};
use serde::Serialize;
use serde_json::json;

use crate::{
    board::Board,
    design::Design,
    language::Command,
    limits::{MAX_ORDERS, MAX_ROLLS, at_most},
    orders::{Judge, Order},
    report::Report,
    rows,
    script::{Hook, Scene, Script},
    sight::Viewer,
    state::{Results, State, Turn},
    world::{Record, RecordId, World},
};

#[derive(Clone, Debug, Serialize)]
pub struct PublicPlayer {
    pub name: Name,
    pub side: RecordId,
    pub is_out: bool,
    /// None in a phase that hides it.
    pub is_ready: Option<bool>,
}

/// What a side has given in this phase.
#[derive(Clone, Debug, Default)]
pub struct Slate {
    pub orders: Vec<Order>,
    pub standing: Vec<Order>,
    pub is_ready: bool,
    rolls_made: usize,
}

#[derive(Clone, Debug)]
pub struct View {
    pub design: Arc<Design>,
    pub world: Arc<World>,
    /// None for a reader.
    pub seat: Option<Seat>,
    pub players: Vec<PublicPlayer>,
    /// None before the start.
    pub turn: Option<Turn>,
    pub is_open: bool,
    /// The script referees, and no person does.
    pub is_unattended: bool,
    /// Why the script has stopped the clock.
    pub fault: Option<String>,
    pub former_script: Option<Arc<Script>>,
    is_a_trial: bool,
    pub winners: Option<Vec<Seat>>,
    pub slate: Slate,
    /// The orders that everyone has been shown.
    pub shown: Vec<Order>,
    pub results: Arc<Results>,
    pub latest: Option<Arc<Report>>,
}

impl State {
    pub(crate) fn shown_orders(&self) -> Vec<Order> {
        let Some(turn) = &self.turn else { return Vec::new() };
        let has_gone = |side| self.seat_of(side).is_some_and(|seat| turn.is_closed || !turn.awaited.contains(&seat));
        let is_shown = |order: &&Arc<Order>| {
            (self.is_open() && turn.is_closed)
                || (turn.phase.in_seat_order && order.verb.is_some() && has_gone(order.side))
        };
        self.orders.iter().filter(is_shown).map(|order| (**order).clone()).collect()
    }

    pub fn reader_view(&self) -> View {
        self.view_of(None)
    }

    /// With no fog. It is for the replay of a game that is over.
    pub fn open_view(&self) -> View {
        View { world: Arc::clone(&self.world), ..self.reader_view() }
    }

    pub(crate) fn view_of(&self, seat: Option<Seat>) -> View {
        let own = seat.and_then(|seat| self.players.get(seat.index()));
        let is_hidden = self.turn.as_ref().is_some_and(|turn| turn.hides_who_is_ready);
        let players = self.players.iter().map(|player| PublicPlayer {
            name: player.name.clone(),
            side: player.side,
            is_out: player.is_out,
            is_ready: (!is_hidden).then_some(player.is_ready),
        });
        let slate = own.map(|own| Slate {
            orders: self.orders_of(own.side),
            standing: own.standing.to_vec(),
            is_ready: own.is_ready,
            rolls_made: own.rolls_made,
        });
        View {
            design: Arc::clone(&self.design),
            world: self.seen_by(own.map_or(Viewer::Reader, |own| Viewer::Side(own.side))),
            seat,
            players: players.collect(),
            turn: self.turn.clone(),
            is_open: self.is_open(),
            is_unattended: self.is_unattended(),
            fault: self.fault.clone(),
            former_script: self.former_script.clone(),
            is_a_trial: self.is_a_trial,
            winners: self.winners.clone(),
            slate: slate.unwrap_or_default(),
            shown: self.shown_orders(),
            results: own.map(|own| Arc::clone(&own.results)).unwrap_or_default(),
            latest: self.latest.clone(),
        }
    }
}

/// Gives an order the next number in a list, and adds it.
pub(crate) fn add_order(list: &mut Vec<Order>, order: &mut Order) -> Result<(), Refusal> {
    at_most(list.len() + 1, MAX_ORDERS, "orders and notes")?;
    order.number = list.iter().map(|each| each.number).max().unwrap_or(0) + 1;
    list.push(order.clone());
    Ok(())
}

impl View {
    pub fn side(&self) -> Option<RecordId> {
        Some(self.players.get(self.seat?.index())?.side)
    }

    pub fn judge(&self) -> Option<Judge<'_>> {
        Some(Judge::new(&self.design, &self.world, self.side()?))
    }

    pub fn board(&self) -> Option<Board> {
        Board::of(&self.design, &self.world, &self.players.iter().map(|player| player.side).collect::<Vec<_>>())
    }

    /// The map as a report has it.
    pub fn board_in(&self, report: &Report) -> Option<Board> {
        Some(report.board()?.with_shapes(&self.design, &self.world))
    }

    /// The phase, if the viewer can give orders in it; otherwise why not.
    pub fn open_turn(&self) -> Result<&Turn, Refusal> {
        let (Some(turn), Some(seat)) = (&self.turn, self.seat) else { reject!("The game has not started.") };
        match turn.acting() {
            _ if self.winners.is_some() => reject!("The game is over."),
            acting if acting.contains(&seat) => Ok(turn),
            _ if self.players[seat.index()].is_out => reject!("You have left the game."),
            _ if turn.number == 0 => reject!("The referee is setting the game up. You will be told when orders open."),
            _ if turn.is_closed => reject!("Orders are closed. You will be told when the results are published."),
            [other] if turn.phase.in_seat_order => reject!("It is the go of {}.", self.players[other.index()].name),
            _ => reject!("You are not in play in this phase."),
        }
    }

    /// Why each of the viewer's orders no longer holds, as after a correction.
    pub fn faults(&self) -> Vec<Option<String>> {
        let Some((judge, turn)) = self.judge().zip(self.turn.as_ref()) else { return Vec::new() };
        // The last orders stay listed, and have already had their effect.
        let faults = judge.faults(&self.slate.orders, &turn.phase).into_iter();
        faults.map(|fault| fault.filter(|_| self.winners.is_none())).collect()
    }

    /// For a script, with these as the viewer's orders so far.
    pub(crate) fn scene(&self, orders: &[Order]) -> Scene {
        Scene {
            design: Arc::clone(&self.design),
            world: Arc::clone(&self.world),
            turn: self.turn.as_ref().map_or(0, |turn| turn.number),
            phase: self.turn.as_ref().map(|turn| turn.phase.key.clone()).unwrap_or_default(),
            players: self.players.iter().filter(|player| !player.is_out).map(|player| player.side).collect(),
            orders: orders.to_vec(),
            powers: None,
            is_truth: false,
            memory: Default::default(),
        }
    }

    /// The orders that the script offers the viewer now, if it offers any. This runs it.
    pub fn choices(&self) -> Result<Option<Vec<Order>>, Refusal> {
        let (Some(script), Some(side), Ok(_)) = (self.design.script_with(Hook::Choices), self.side(), self.open_turn())
        else {
            return Ok(None);
        };
        script.choices(self.scene(&[]), side).map_err(|fault| fault.refusal(self.is_a_trial))
    }

    fn check_by_script(&self, order: &Order, earlier: &[Order]) -> Result<(), Refusal> {
        let Some(script) = self.design.script_with(Hook::Check) else { return Ok(()) };
        let verdicts = script.vet(self.scene(earlier), &[order], |_, _| Ok(()));
        verdicts.map_err(|fault| fault.refusal(self.is_a_trial))?.into_iter().collect()
    }

    /// Reads and checks a line, and changes `slate` as it would.
    pub(crate) fn decide(&self, judge: &Judge<'_>, slate: &mut Slate, line: &str) -> Result<Option<Command>, Refusal> {
        let Some(mut command) = judge.read(line)? else { return Ok(None) };
        if self.winners.is_some() || self.seat.is_none_or(|seat| self.players[seat.index()].is_out) {
            self.open_turn()?;
        }
        match &mut command {
            Command::Give(order) | Command::Stand(order) if order.verb.is_none() && self.is_unattended => {
                reject!("The script referees this game, so nobody would read free text.")
            }
            Command::Give(order) => {
                judge.check(order, &self.open_turn()?.phase, &slate.orders)?;
                self.check_by_script(order, &slate.orders)?;
                add_order(&mut slate.orders, order)?;
            }
            Command::Stand(order) => add_order(&mut slate.standing, order)?,
            Command::Cancel(which) => self.open_turn().and_then(|_| which.remove_from(&mut slate.orders))?,
            Command::CancelStanding(which) => which.remove_from(&mut slate.standing)?,
            Command::Ready(is_ready) => self.open_turn().map(|_| slate.is_ready = *is_ready)?,
            Command::Roll { .. } => {
                at_most(slate.rolls_made + 1, MAX_ROLLS, "rolls by one player in a phase")?;
                slate.rolls_made += 1;
            }
            Command::Resign => {}
        }
        Ok(Some(command))
    }
}

/// "Red Guard: strength 3, region Fenmoor (turn 2)"
pub fn in_words(design: &Design, world: &World, record: &Record) -> String {
    let fields = design.kind(&record.kind).into_iter().flat_map(|kind| &kind.fields);
    let facts = fields.filter_map(|field| {
        let value = record.values.get(&field.key).filter(|value| !value.is_blank())?;
        let seen = record.seen.get(&field.key).map(|turn| format!(" (turn {turn})")).unwrap_or_default();
        Some(format!("{} {}{seen}", field.name.to_lowercase(), world.text(value)))
    });
    let facts = facts.collect::<Vec<_>>().join(", ");
    if facts.is_empty() { record.name.to_string() } else { format!("{}: {facts}", record.name) }
}

impl game::View for View {
    fn checker(&self) -> Checker<'_> {
        let (mut slate, judge) = (self.slate.clone(), self.judge());
        // A script that has failed may have been slow to, so it is not run for every later line.
        let mut fault = None::<Refusal>;
        Box::new(move |line| {
            let Some(judge) = &judge else { reject!("You have no seat.") };
            let decided = fault.clone().map_or_else(|| self.decide(judge, &mut slate, line), Err);
            fault = decided.as_ref().err().filter(|refusal| matches!(refusal.cause, Cause::Script(_))).cloned();
            let Some(command) = decided? else { return Ok(None) };
            Ok(Some(Forecast {
                is_final: matches!(command, Command::Roll { .. } | Command::Ready(true) | Command::Resign),
                needs_confirmation: matches!(command, Command::Resign),
                summary: command.summary(),
            }))
        })
    }

    fn in_words(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.turn.iter().map(|turn| turn.title.clone()).collect();
        lines.extend(self.fault.iter().map(|fault| format!("The clock has stopped. {fault}")));
        lines.extend(self.open_turn().err().map(|why| why.message));
        let mut section = |title: &str, items: Vec<String>| {
            lines.extend((!items.is_empty()).then(|| format!("{title}:")));
            lines.extend(items.into_iter().map(|item| format!("  {item}")));
        };
        for kind in &self.design.kinds {
            section(&kind.plural, self.world.of(&kind.key).map(|it| in_words(&self.design, &self.world, it)).collect());
        }
        let numbered = |orders: &[Order]| orders.iter().map(|it| format!("{}. {}", it.number, it.text)).collect();
        section("Your last results", self.results.lines.clone());
        section("Your orders", numbered(&self.slate.orders));
        section("Your standing orders", numbered(&self.slate.standing));
        if let Ok(turn) = self.open_turn() {
            let verbs = self.design.verbs_in(&turn.phase.key).map(|verb| verb.usage());
            let own = ["note ‹free text›", "cancel ‹number›", "roll 2d6 for ‹what›", "ready"];
            let own = own.into_iter().skip(self.is_unattended.into()).map(str::to_owned);
            section("You can type", verbs.chain(own).collect());
        }
        lines
    }

    fn for_programs(&self) -> serde_json::Value {
        let record = |record: &Arc<Record>| json!({"kind": record.kind, "cells": rows::cells(&self.world, record), "seen_in_turn": record.seen});
        let orders = |orders: &[Order]| {
            let order = |it: &Order| json!({"side": self.world.name_of(it.side), "number": it.number, "text": it.text});
            orders.iter().map(order).collect::<Vec<_>>()
        };
        json!({
            "design": self.design,
            "turn": self.turn,
            "players": self.players,
            "records": self.world.all().map(record).collect::<Vec<_>>(),
            "orders": orders(&self.slate.orders),
            "standing_orders": orders(&self.slate.standing),
            "shown_orders": orders(&self.shown),
            "is_ready": self.slate.is_ready,
            "results": self.results,
            "fault": self.fault,
        })
    }

    fn tally(&self) -> Vec<(String, u64)> {
        let Some(side) = self.side().and_then(|side| self.world.get(side)) else { return Vec::new() };
        let numbers = self.design.sides().fields.iter().filter(|field| field.is_number());
        numbers
            .filter_map(|field| Some((field.name.clone(), side.values.get(&field.key)?.number().try_into().ok()?)))
            .collect()
    }

    fn question(&self) -> Option<String> {
        self.open_turn().ok().map(|turn| turn.serial.to_string())
    }

    fn deadline(&self) -> Option<Moment> {
        None
    }

    /// There are no votes: the referee ends the game.
    fn vote_for(&self, _: &[Seat]) -> String {
        String::new()
    }
}
