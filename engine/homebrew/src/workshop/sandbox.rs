//! The sandbox is an example that is being written: each press adds lines to it, and it is played again from its start.

use std::{
    fmt::Write,
    time::{Duration, Instant},
};

use galaxy_engine::kit::{chance::Chance, name::tidy, refusal::Refusal, seat::Seat};

use super::{
    Playtest, Problem,
    example::{Example, Worked},
    lab::{Lineup, Study},
    lines::{HEADING, quoted},
};
use crate::{
    bots::{self, Strength},
    file::GameFile,
    rows,
    sight::Viewer,
    view::View,
};

const MOST_ORDERS_OFFERED: usize = 300;
const MOST_EXPECTED: usize = 30;
const MOST_THINKING: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub enum Press {
    Look,
    Order(Seat, String),
    /// The next rolls.
    Dice(String),
    /// They give the orders of every seat that has given none.
    Bots,
    Resolve,
    StepBack,
    Restart(Playtest),
    /// Plays it as far as its problem, or its end.
    Replay(Playtest, Lineup),
}

#[derive(Clone, Debug)]
pub struct Sandbox {
    /// Its lines.
    pub text: String,
    /// Why it could not be played to their end.
    pub problem: Option<Problem>,
    /// Why the press added nothing.
    pub refusal: Option<String>,
    /// A seat's or, with no seat, the whole truth. None if the game could not start.
    pub view: Option<View>,
    /// Some of the orders that the seat could give.
    pub orders: Vec<String>,
    /// What the last phase's resolution did.
    pub deeds: Vec<String>,
    /// The lines that would hold an example to that.
    expectations: String,
}

fn bot_lines(worked: &Worked<'_>, seed: u64) -> Result<String, Refusal> {
    let (mut lines, deadline) = (String::new(), Instant::now() + MOST_THINKING);
    let Some(table) = &worked.table else { return Ok(lines) };
    for view in table.unready().into_iter().map(|seat| table.state.view_of(Some(seat))) {
        let Some(seat) = view.seat.filter(|_| view.slate.orders.is_empty() && Instant::now() < deadline) else {
            continue;
        };
        let (name, mut chance) =
            (quoted(view.players[seat.index()].name.as_str()), Chance::new(seed + u64::from(seat.0)));
        let orders = bots::plan(&view, view.choices()?, Strength::Searching, &mut chance);
        lines.extend(orders.iter().map(|order| format!("{name}: {order}\n")));
    }
    if lines.is_empty() {
        reject!("The bots have no order to add. Resolve the phase.");
    }
    Ok(lines)
}

/// What the last `resolve` changed, as lines that expect it.
fn expectations(worked: &Worked<'_>) -> String {
    let (Some(table), before, after) = (&worked.table, &worked.before, worked.world()) else { return String::new() };
    let changed = after.all().filter_map(|record| {
        let old = before.get(record.id).map(|old| rows::cells(before, old)).unwrap_or_default();
        let cells = rows::cells(&after, record).into_iter().filter(|(key, _)| record.values.contains_key(key));
        let cells = cells.filter(|(key, text)| old.get(key) != Some(text) && !text.contains('\n'));
        let cells: Vec<String> = cells
            .map(|(key, text)| format!("{key} = {}", if text.is_empty() { "\"\"".to_owned() } else { quoted(&text) }))
            .collect();
        (!cells.is_empty()).then(|| format!("{} {}: {}", record.kind, quoted(record.name.as_str()), cells.join(", ")))
    });
    let gone = before.all().filter(|old| after.of(&old.kind).all(|record| record.name != old.name));
    let gone = gone.map(|record| format!("no {} {}", record.kind, quoted(record.name.as_str())));
    let news = table.state.latest.iter().flat_map(|report| &report.news).map(|line| format!("news: {}", tidy(line)));
    let winners = table.state.winners.as_ref().map(|seats| {
        let names: Vec<_> = seats.iter().map(|seat| quoted(table.state.players[seat.index()].name.as_str())).collect();
        if names.is_empty() { "no winner".to_owned() } else { format!("winners {}", names.join(", ")) }
    });
    let all = winners.into_iter().chain(news).chain(gone).chain(changed).take(MOST_EXPECTED);
    all.fold(String::new(), |mut lines, line| {
        let _ = writeln!(lines, "expect {line}");
        lines
    })
}

/// The lines after a press.
fn pressed(file: &GameFile, text: &str, press: Press) -> Result<String, Refusal> {
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let added = match press {
        Press::Look => String::new(),
        Press::Restart(Playtest { seed, players }) => return Ok(format!("players {players}\nseed {seed}\n")),
        Press::Replay(Playtest { seed, players }, lineup) => {
            return Ok(Study { players, lineup, ..Study::of(file) }.transcript(seed, Instant::now() + MOST_THINKING));
        }
        Press::StepBack => match lines.pop_if(|line| !line.starts_with("players ") && !line.starts_with("seed ")) {
            Some(_) => String::new(),
            None => reject!("This is the start."),
        },
        Press::Dice(faces) if faces.trim().is_empty() => reject!("Type what the next dice give, like 6, 1."),
        Press::Dice(faces) => format!("dice {}\n", tidy(&faces)),
        Press::Resolve => "resolve\n".to_owned(),
        Press::Bots => bot_lines(&Example::untitled(text).work(file), text.len() as u64)?,
        Press::Order(_, order) if order.trim().is_empty() => reject!("Choose or type an order first."),
        Press::Order(seat, order) => {
            let table = Example::untitled(text).work(file).table;
            let player = table.and_then(|table| table.state.players.get(seat.index()).cloned());
            let Some(player) = player else { reject!("Choose whose order it is.") };
            format!("{}: {}\n", quoted(player.name.as_str()), tidy(&order))
        }
    };
    Ok(lines.iter().flat_map(|line| [line, "\n"]).collect::<String>() + &added)
}

impl Sandbox {
    /// A line that the game refuses is not kept. One that the script fails on is, so that its mending can be tried.
    pub fn press(file: &GameFile, text: &str, press: Press, viewer: Option<Seat>) -> Self {
        let adds = matches!(press, Press::Order(..) | Press::Dice(_) | Press::Resolve | Press::Bots);
        let (mut lines, mut refusal) = match pressed(file, text, press) {
            Ok(lines) => (lines, None),
            Err(refusal) => (text.to_owned(), Some(refusal.message)),
        };
        let mut worked = Example::untitled(&lines).work(file);
        if let Some(problem) = worked.problem.clone().filter(|_| adds && refusal.is_none()) {
            let earlier = Example::untitled(text).work(file);
            if earlier.problem.is_some() || !problem.is_in_script() {
                refusal = Some(
                    earlier
                        .problem
                        .as_ref()
                        .map_or(problem.message, |_| "Mend the problem below, or step back.".to_owned()),
                );
                (lines, worked) = (text.to_owned(), earlier);
            }
        }
        let view = worked.table.as_ref().map(|table| {
            let seat = viewer.filter(|seat| seat.index() < table.state.players.len());
            let mut view = table.state.view_of(seat);
            if seat.is_none() {
                view.world = table.state.seen_by(Viewer::GameMaster);
                view.shown = table.state.orders.iter().map(|order| (**order).clone()).collect();
            }
            view
        });
        Self {
            orders: view.as_ref().map(|view| bots::legal_orders(view, MOST_ORDERS_OFFERED)).unwrap_or_default(),
            expectations: if lines.trim_end().ends_with("\nresolve") || lines.trim() == "resolve" {
                expectations(&worked)
            } else {
                String::new()
            },
            text: lines,
            problem: worked.problem,
            deeds: worked.deeds,
            refusal,
            view,
        }
    }

    /// This moment, as it is added to a script's examples.
    pub fn as_example(&self, title: &str) -> Result<String, Refusal> {
        if self.problem.is_some() || self.expectations.is_empty() {
            reject!("Keep a moment just after a phase is resolved, when something has come of it.");
        }
        Ok(format!("{HEADING} {}\n{}\n{}", tidy(title), self.text.trim(), self.expectations))
    }
}
