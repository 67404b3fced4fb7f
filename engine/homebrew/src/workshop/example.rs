//! An example: a position, some orders, and what must come of them. It is a test, and players can read it.

use std::{collections::HashSet, sync::Arc, time::Duration};

use cpu_time::ThreadTime;
use galaxy_engine::kit::{
    lookup::hint,
    name::{caseless, tidy},
    prose::list,
    refusal::{Cause, Refusal},
    seat::Seat,
};

use super::{
    Problem,
    lines::{self, Cells, Expectation, Line, Mood, Named},
    table::{Input, Table, player_names, usual_players},
};
use crate::{
    bots::dice_of,
    design::{Kind, keyed},
    file::GameFile,
    limits::{MAX_EXAMPLE_LINES, at_most},
    rows::{self, Row},
    sight::Viewer,
    world::{Record, World},
};

const MOST_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct Example<'a> {
    pub title: String,
    /// The number of the first of `lines`.
    pub(super) first_line: usize,
    pub lines: Vec<&'a str>,
}

/// Each begins at its line "example". Lines before the first make one with no title.
pub fn examples(text: &str) -> Vec<Example<'_>> {
    let mut examples = vec![Example { title: String::new(), first_line: 1, lines: Vec::new() }];
    for (line, number) in text.lines().zip(1..) {
        match lines::title(line) {
            Some(title) => examples.push(Example { title, first_line: number + 1, lines: Vec::new() }),
            None => examples.last_mut().into_iter().for_each(|example| example.lines.push(line)),
        }
    }
    examples.retain(|example| example.lines.iter().any(|line| !matches!(lines::read(line), Ok(None))));
    examples
}

/// An example that has been played, as far as its first problem.
pub struct Worked<'a> {
    file: &'a GameFile,
    names: Vec<String>,
    seed: u64,
    /// Those that were set before the start.
    dice: Vec<u8>,
    pub(super) table: Option<Table>,
    /// The whole truth before the last `resolve`.
    pub(super) before: Arc<World>,
    /// What that did, step by step.
    pub deeds: Vec<String>,
    pub problem: Option<Problem>,
}

impl Example<'_> {
    pub fn work<'f>(&self, file: &'f GameFile) -> Worked<'f> {
        let (mut worked, began) = (Worked::new(file), ThreadTime::now());
        for (at, line) in self.lines.iter().copied().chain([""]).enumerate() {
            let done = match at {
                _ if began.elapsed() > MOST_TIME => Err(Refusal::unreadable("The example takes too long to play.")),
                _ if at == self.lines.len() => worked.started().map(drop),
                _ => at_most(at + 1, MAX_EXAMPLE_LINES, "lines in an example").and_then(|()| worked.take(line)),
            };
            if let Err(refusal) = done {
                worked.problem =
                    Some(Problem::of(refusal, self.first_line + at.min(self.lines.len().saturating_sub(1))));
                break;
            }
        }
        worked
    }

    pub(super) fn untitled(text: &str) -> Example<'_> {
        Example { title: String::new(), first_line: 1, lines: text.lines().collect() }
    }
}

impl<'a> Worked<'a> {
    fn new(file: &'a GameFile) -> Self {
        let names = player_names(file, usual_players(file));
        Self {
            file,
            names,
            seed: 1,
            dice: Vec::new(),
            table: None,
            before: Arc::default(),
            deeds: Vec::new(),
            problem: None,
        }
    }

    /// The whole truth, with its computed fields.
    pub fn world(&self) -> Arc<World> {
        self.table.as_ref().map(|table| table.state.seen_by(Viewer::GameMaster)).unwrap_or_default()
    }

    fn started(&mut self) -> Result<&mut Table, Refusal> {
        let table = match self.table.take() {
            Some(table) => table,
            None => {
                let mut table = Table::new(self.file, &self.names, self.seed)?;
                table.dice = dice_of(self.seed, &self.dice);
                self.deeds = table.resolve()?;
                table
            }
        };
        Ok(self.table.insert(table))
    }

    fn kind(&self, key: &str) -> Result<&'a Kind, Refusal> {
        let kinds = &self.file.design.kinds;
        let keys: Vec<&str> = kinds.iter().map(|kind| kind.key.as_str()).collect();
        keyed(kinds, key).ok_or_else(|| Refusal::unreadable(format!("There is no kind “{key}”.{}", hint(key, &keys))))
    }

    fn find(&mut self, Named(kind, name): &Named) -> Result<Option<Arc<Record>>, Refusal> {
        let (kind, name) = (self.kind(kind)?, caseless(name));
        self.started()?;
        Ok(self.world().of(&kind.key).find(|record| record.name.key() == name).cloned())
    }

    fn record(&mut self, named: &Named) -> Result<Arc<Record>, Refusal> {
        let (found, world) = (self.find(named)?, self.world());
        let names: Vec<&str> = world.of(&named.0).map(|record| record.name.as_str()).collect();
        found.ok_or_else(|| {
            Refusal::unreadable(format!("There is no {} “{}”.{}", named.0, named.1, hint(&named.1, &names)))
        })
    }

    fn seat(&self, name: &str) -> Result<Seat, Refusal> {
        let seat = (0..).map(Seat).zip(&self.names).find(|(_, each)| caseless(each) == caseless(name));
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        Ok(seat.ok_or_else(|| Refusal::unreadable(format!("No player is called “{name}”.{}", hint(name, &names))))?.0)
    }

    fn take(&mut self, line: &str) -> Result<(), Refusal> {
        let Some(line) = lines::read(line)? else { return Ok(()) };
        match line {
            Line::Players(_) | Line::Seed(_) if self.table.is_some() => reject!("“players” and “seed” come first."),
            Line::Players(names) => {
                let count = names.first().filter(|_| names.len() == 1).and_then(|count| count.parse::<usize>().ok());
                let seats = self.file.design.seats();
                if !seats.contains(&count.unwrap_or(names.len())) {
                    reject!("This game takes {} to {} players.", seats.start(), seats.end());
                }
                if names.iter().map(|name| caseless(name)).collect::<HashSet<_>>().len() < names.len() {
                    reject!("Two players have the same name.");
                }
                self.names = count.map_or(names, |count| player_names(self.file, count));
            }
            Line::Seed(seed) => self.seed = seed,
            Line::Dice(faces) if faces.contains(&0) => reject!("No die gives 0."),
            Line::Dice(faces) => match &mut self.table {
                Some(table) => table.dice = dice_of(self.seed, &faces),
                None => self.dice = faces,
            },
            Line::Set(named, cells) => self.set(named, cells)?,
            Line::Remove(named) => {
                let id = self.record(&named)?.id;
                self.started()?.work(|referee| referee.stage_removal(vec![id]))?;
            }
            Line::RemoveEvery(kind) => {
                let (kind, table) = (self.kind(&kind)?, self.started()?);
                let ids = table.state.draft.of(&kind.key).map(|record| record.id).collect();
                table.work(|referee| referee.stage_removal(ids))?;
            }
            Line::Turn(number, key) => {
                let phases = &self.file.design.phases;
                let phase = if key.is_empty() { phases.first() } else { keyed(phases, &key) };
                let Some(phase) = phase.filter(|_| (1..=1_000_000).contains(&number)) else {
                    reject!("Give a turn from 1, and then one of {}.", list(phases.iter().map(|it| &it.key), "or"))
                };
                self.started()?.work(|referee| referee.stage_turn(number, phase))?;
            }
            Line::Order(player, mood, order) => {
                let seat = self.seat(&player)?;
                let mood = if crate::language::has_a_verb(&self.file.design, &order) { mood } else { Mood::Must };
                match (self.started()?.take(Input::Line(seat, order)), mood) {
                    (Ok(()), Mood::Cannot) => reject!("That order should be refused, and it is taken."),
                    (Err(refusal), _) if mood == Mood::Must || matches!(refusal.cause, Cause::Script(_)) => {
                        return Err(refusal);
                    }
                    _ => {}
                }
            }
            Line::Resolve => {
                let before = self.started()?.state.seen_by(Viewer::GameMaster);
                self.deeds = self.started()?.resolve()?;
                self.before = before;
            }
            Line::Expect(expectation) => self.expect(expectation)?,
        }
        Ok(())
    }

    fn set(&mut self, named: Named, cells: Cells) -> Result<(), Refusal> {
        let kind = self.kind(&named.0)?;
        // A side that is not there is far more often a slip than a new one.
        if kind == self.file.design.sides() {
            self.record(&named)?;
        }
        if let Some((key, _)) = cells.iter().find(|(key, _)| kind.field(key).is_some_and(|field| field.is_computed())) {
            reject!("“{key}” is worked out by its formula, and cannot be set.");
        }
        let cells = cells.into_iter().chain([(rows::NAME.to_owned(), named.1.clone())]).collect();
        self.started()?.work(|referee| referee.stage_row(Row { kind, place: named.1, id: None, cells })).map(drop)
    }

    fn expect_cells(&mut self, named: &Named, cells: Cells) -> Result<(), Refusal> {
        let (record, kind) = (self.record(named)?, self.kind(&named.0)?);
        let found = rows::cells(&self.world(), &record);
        for (key, wanted) in cells {
            let Some(text) = found.get(&key) else {
                let keys: Vec<&str> = found.keys().map(String::as_str).collect();
                reject!("{} have no field “{key}”.{}", kind.plural, hint(&key, &keys));
            };
            if caseless(text) != caseless(&wanted) {
                reject!("{}: “{key}” should be “{wanted}”, and it is “{text}”.", record.name);
            }
        }
        Ok(())
    }

    fn expect(&mut self, expectation: Expectation) -> Result<(), Refusal> {
        let state = self.started()?.state.clone();
        let holds =
            |told: &[String], words: &str| match told.iter().any(|line| caseless(line).contains(&caseless(words))) {
                true => Ok(()),
                false => reject!("“{words}” was not said. What was: “{:.300}”", tidy(&told.join(" "))),
            };
        match expectation {
            Expectation::Record(named, cells) => self.expect_cells(&named, cells),
            Expectation::NoRecord(named) => {
                self.find(&named)?.map_or(Ok(()), |it| reject!("{} is still there.", it.name))
            }
            Expectation::Phase(key) => match state.turn.filter(|turn| turn.phase.key != key) {
                Some(turn) => reject!("The phase should be “{key}”, and it is “{}”.", turn.phase.key),
                None => Ok(()),
            },
            Expectation::Winners(names) => {
                let seats =
                    |names: Vec<String>| names.iter().map(|name| self.seat(name)).collect::<Result<Vec<_>, _>>();
                let mut wanted = names.map(seats).transpose()?;
                wanted.iter_mut().for_each(|seats| seats.sort());
                match &state.winners {
                    found if *found == wanted => Ok(()),
                    None => reject!("The game should be over, and it goes on."),
                    Some(seats) if seats.is_empty() => reject!("The game is over, with no winner."),
                    Some(seats) => reject!(
                        "The game is over, won by {}.",
                        list(seats.iter().map(|it| &self.names[it.index()]), "and")
                    ),
                }
            }
            Expectation::News(words) => holds(
                &state.latest.map(|report| [&report.news[..], &report.conquests].concat()).unwrap_or_default(),
                &words,
            ),
            Expectation::Told(name, words) => holds(&state.players[self.seat(&name)?.index()].results.lines, &words),
        }
    }
}
