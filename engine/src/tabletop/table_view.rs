//! A view of any tabletop game, as the site draws it.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::Value;

use super::{
    Players, Standing, Tabletop, Undo, View, Wait,
    clocks::{is_aside, is_for_anyone},
    effects::Resolution,
    moves::Move,
    shared_orders::is_resignation,
};
use crate::{
    draft::{self, Forecast},
    game::{self, Checker, Clock, Who},
    kit::{
        Moment,
        bots::Strength,
        chance::Chance,
        phrase::Line,
        prose::{capitalized, list},
        seat::Seat,
    },
};

/// The first to run out, for someone who holds several sides.
fn clock_of(clocks: &[Clock], who: Who) -> Option<&Clock> {
    clocks.iter().filter(|clock| clock.wait.who == who).min_by_key(|clock| clock.deadline)
}

pub(super) fn question_of(clocks: &[Clock], who: Who) -> Option<String> {
    clock_of(clocks, who).map(|clock| format!("{}: {} by {}", clock.stage, clock.wait.what, clock.deadline))
}

pub trait TableView: game::View {
    fn ruleset(&self) -> &'static str;
    fn who(&self) -> Who;
    fn company(&self) -> &Players;
    fn clocks(&self) -> &[Clock];
    fn winners(&self) -> Option<&[Seat]>;
    fn is_paused(&self) -> bool;
    fn stage(&self) -> String;
    /// The legal ones.
    fn moves(&self) -> Vec<Move>;
    /// The order that the referee would give for the viewer.
    fn fallback(&self) -> Option<String>;
    /// An order, with each card's name for its id.
    fn with_names(&self, order: &str) -> String;
    /// What a bot would do in the viewer's place, in words. It is the same for as long as the view is.
    fn hint(&self) -> Option<String>;
    /// An order that is awaited, by the name of its button.
    fn as_a_move(&self, order: &str) -> String;
    /// A declaration, in the words of a card.
    fn as_an_effect(&self, order: &str) -> String;
    /// The viewer's advance orders, in words.
    fn plans(&self) -> Vec<String>;
    fn undo(&self) -> Option<&Undo>;
    /// The cards that are being resolved.
    fn resolutions(&self) -> &[Resolution];
    /// An example of each kind of order.
    fn usages(&self) -> Vec<&'static str>;
    /// The viewer's sides that still want a file of their own.
    fn sides_to_load(&self) -> Vec<String>;
    fn standing(&self) -> Standing;
    /// It changes whenever the view does.
    fn to_json(&self) -> String;

    /// Whether all that is asked of a seat is also asked of one of `people`, who can answer for it.
    fn can_leave_to(&self, seat: Seat, people: &[Seat]) -> bool {
        let waits = || self.clocks().iter().map(|clock| &clock.wait);
        let is_shared = |own: &Wait| waits().any(|it| it.what == own.what && people.iter().any(|p| it.who == Some(*p)));
        waits().filter(|wait| wait.who == Some(seat)).all(|own| is_for_anyone(own) && is_shared(own))
    }

    fn own_clock(&self) -> Option<&Clock> {
        clock_of(self.clocks(), self.who())
    }

    /// "waiting for Ann and the host"
    fn waiting_for(&self) -> String {
        let awaited: BTreeSet<Who> = self.clocks().iter().map(|clock| clock.wait.who).collect();
        let name = |who: &Who| who.map_or_else(|| "the host".to_owned(), |seat| self.company().name(seat));
        match awaited.len() {
            ..=3 => format!("waiting for {}", list(awaited.iter().map(name), "and")),
            many => format!("waiting for {many} players"),
        }
    }
}

impl dyn TableView {
    /// The view itself, if it is of this game.
    pub fn of<G: Tabletop>(&self) -> Option<&View<G>> {
        (self as &dyn game::View).downcast()
    }
}

impl<G: Tabletop> TableView for View<G> {
    fn ruleset(&self) -> &'static str {
        G::ID
    }

    fn who(&self) -> Who {
        self.who
    }

    fn company(&self) -> &Players {
        &self.company
    }

    fn clocks(&self) -> &[Clock] {
        &self.clocks
    }

    fn winners(&self) -> Option<&[Seat]> {
        self.winners.as_deref()
    }

    fn is_paused(&self) -> bool {
        self.is_paused
    }

    fn stage(&self) -> String {
        G::stage(&self.open)
    }

    fn moves(&self) -> Vec<Move> {
        self.moves()
    }

    fn fallback(&self) -> Option<String> {
        let own = self.clocks.iter().map(|clock| &clock.wait).filter(|wait| wait.who == self.who);
        self.fallback_for(own.min_by_key(|wait| is_aside(wait))?)
    }

    fn with_names(&self, order: &str) -> String {
        self.with_names(order)
    }

    fn hint(&self) -> Option<String> {
        Some(self.as_a_move(&self.bots_order(Strength::Quick, &mut Chance::new(0))?))
    }

    fn as_a_move(&self, order: &str) -> String {
        let rest_after = |offer: &Move| {
            let rest = order.strip_prefix(&offer.order).filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
            (rest.is_empty() || !offer.blanks.is_empty()).then(|| (offer.label.clone(), rest.trim().to_owned()))
        };
        let offers = self.awaited_moves();
        let plain = |text: String| G::SHORTHAND.iter().fold(text, |text, (short, long)| text.replace(short, long));
        match offers.iter().filter_map(rest_after).min_by_key(|(_, rest)| rest.len()) {
            _ if order == "defer" => "Leave it to the others".to_owned(),
            Some((label, rest)) if rest.is_empty() => label,
            Some((label, rest)) => label + &plain(format!(": {}", self.with_names(&rest))),
            None => capitalized(self.with_names(order.trim_start_matches("answer "))),
        }
    }

    fn as_an_effect(&self, order: &str) -> String {
        self.as_an_effect(order)
    }

    fn plans(&self) -> Vec<String> {
        self.plans.iter().map(|plan| self.plan_in_words(plan)).collect()
    }

    fn undo(&self) -> Option<&Undo> {
        self.undo.as_ref()
    }

    fn resolutions(&self) -> &[Resolution] {
        self.resolutions()
    }

    fn usages(&self) -> Vec<&'static str> {
        let mut usages = Self::usages();
        usages.retain({
            let mut seen = BTreeSet::new();
            move |(word, _)| seen.insert(*word)
        });
        usages.into_iter().map(|(_, usage)| usage).collect()
    }

    fn sides_to_load(&self) -> Vec<String> {
        if self.winners.is_some() { Vec::new() } else { G::sides_to_load(self) }
    }

    fn standing(&self) -> Standing {
        G::standing(self)
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl<G: Tabletop> game::View for View<G> {
    /// Every order is carried out as it is sent, so each is final.
    fn checker(&self) -> Checker<'_> {
        Box::new(|text| {
            let line = Line::new(text)?;
            if line.phrase().is_empty() {
                return Ok(None);
            }
            let _allowed = self.judge(line.phrase().text())?;
            let summary = "It is legal now, and is carried out at once.".to_owned();
            Ok(Some(Forecast { summary, is_final: true, needs_confirmation: is_resignation(text) }))
        })
    }

    fn in_words(&self) -> Vec<String> {
        let Standing { summary, figures, rows, .. } = G::standing(self);
        let row = |(_, cells): (Seat, Vec<String>)| {
            let cells = G::REPORT_HEADINGS[1..].iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
            cells.map(|(heading, cell)| format!("{heading}: {cell}")).collect::<Vec<_>>().join("; ")
        };
        let figures = figures.into_iter().map(|(label, value)| format!("{label}: {value}"));
        let lines = [summary].into_iter().chain(figures).chain(rows.into_iter().map(row));
        lines.chain(G::in_words(self)).chain([self.waiting()]).filter(|line| !line.is_empty()).collect()
    }

    /// The view, with its legal moves.
    fn for_programs(&self) -> Value {
        let mut json = serde_json::to_value(self).unwrap_or_default();
        json["moves"] = serde_json::to_value(self.moves()).unwrap_or_default();
        json["default"] = TableView::fallback(self).into();
        json
    }

    /// The viewer's own marks in the reports' chart, or else the whole game's.
    fn tally(&self) -> Vec<(String, u64)> {
        let marks = G::standing(self).marks.into_iter().filter(|mark| mark.seat.is_none() || mark.seat == self.who);
        let label = |name: String| if name == self.company.name(self.who) { "Points".to_owned() } else { name };
        marks.map(|mark| (label(mark.name), u64::try_from(mark.value).unwrap_or(0))).collect()
    }

    fn question(&self) -> Option<String> {
        question_of(&self.clocks, self.who)
    }

    fn deadline(&self) -> Option<Moment> {
        self.own_clock().map(|clock| clock.deadline)
    }

    fn vote_for(&self, _: &[Seat]) -> String {
        "vote draw".to_owned()
    }

    /// Whatever stands before it: an earlier line could make it legal.
    fn line_to_confirm(&self, text: &str) -> Option<usize> {
        draft::lines(text).into_iter().position(is_resignation).map(|at| at + 1)
    }

    fn into_table(self: Arc<Self>) -> Option<Arc<dyn TableView>> {
        Some(self)
    }
}
