//! A game on the table: every step is checked against a replay of its events.

use galaxy_engine::{
    game::{Directive, Failure, Leniency, Publication, State as Rules, View as _},
    kit::{dice::Dice, fields::Form, notice::Audience, seat::Seat},
};
use galaxy_homebrew::{
    NO_GAME_MASTER,
    desk::{Access, Desk},
    file::{GameFile, TEMPLATES},
    forms::{Part, Tool},
    referee::{Act, Instruction},
    rows,
    script::Script,
    state::State,
    view::View,
};
use jiff::civil::date;

pub const NAMES: [&str; 5] = ["Ash", "Birch", "Cedar", "Dogwood", "Elm"];

pub type Fields<'a> = [(&'a str, &'a str)];

pub fn form(fields: &Fields<'_>) -> Form {
    fields.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect()
}

pub fn template(id: &str) -> GameFile {
    parsed(TEMPLATES.iter().find(|(each, ..)| *each == id).unwrap().3)
}

pub fn shipped(id: &str) -> GameFile {
    let game = galaxy_homebrew::shipped::find(id).unwrap();
    scripted(parsed(game.text), game.source, game.examples)
}

pub fn scripted(mut file: GameFile, source: &str, examples: &str) -> GameFile {
    file.design.script = Some(Script::new(source, examples).into());
    file
}

fn parsed(text: &str) -> GameFile {
    toml::from_str::<toml::Table>(text.split("+++").nth(1).unwrap())
        .unwrap()
        .remove("game")
        .unwrap()
        .try_into()
        .unwrap()
}

#[derive(Clone)]
pub struct Table {
    pub state: State,
    replayed: State,
    pub access: Access,
    pub told: Vec<Publication>,
    now: i64,
}

impl Table {
    pub fn of(file: GameFile) -> Self {
        let mut table = Self {
            state: State::default(),
            replayed: State::default(),
            access: Access::Full,
            told: Vec::new(),
            now: 0,
        };
        table.act(Act::Load(Box::new(file))).unwrap();
        table
    }

    /// With the opening published.
    pub fn playing(id: &str, players: usize) -> Self {
        let mut table = Self::of(template(id)).start(players, false);
        table.ok(Tool::Publish, &[]);
        table
    }

    /// With its script, and no game master. The opening is published.
    pub fn unattended(file: GameFile, players: usize) -> Self {
        let mut table = Self::of(file).start(players, true);
        table.resolve().unwrap();
        table
    }

    /// As the site does when a phase has closed.
    pub fn resolve(&mut self) -> Result<(), String> {
        self.direct(&Instruction { access: Access::Full, act: Act::Resolve }.directive().unwrap())
    }

    pub fn all_ready(&mut self) {
        for (_, seat) in self.state.status().seats.iter().zip(0..).filter(|(seat, _)| seat.has_turn_to_take) {
            self.order(seat, "ready").unwrap();
        }
    }

    /// With open orders, the first seat referees.
    pub fn start(mut self, players: usize, is_open: bool) -> Self {
        let entries = NAMES[..players].iter().map(|name| form(&[("name", name)])).collect();
        let options = if is_open { form(&[(NO_GAME_MASTER, "yes")]) } else { Form::new() };
        self.direct(&Directive::Start { date: date(2027, 1, 4), paused: false, options, entries }).unwrap();
        self.access = if is_open { Access::Own(Some(Seat(0))) } else { Access::Full };
        self
    }

    fn note(&mut self, events: &str, publications: Vec<Publication>) {
        self.replayed.audit(events, &mut Dice::seeded([7; 32])).unwrap();
        self.told.extend(publications);
    }

    /// The events alone, and a snapshot, give the same game.
    pub fn check_replay(&self) {
        assert_eq!(self.replayed.snapshot().unwrap(), self.state.snapshot().unwrap());
        let mut restored = State::default();
        restored.restore(&self.state.snapshot().unwrap()).unwrap();
        assert_eq!(restored.desk(self.access).world, self.desk().world);
    }

    pub fn direct(&mut self, directive: &Directive) -> Result<(), String> {
        match (&mut self.state as &mut dyn Rules).direct(directive, &mut Dice::seeded([7; 32]), self.now) {
            Ok(entry) => {
                self.note(&entry.events, entry.publications);
                Ok(())
            }
            Err(Failure::Refused(refusal)) => Err(refusal.message),
            Err(broken) => panic!("{broken}"),
        }
    }

    pub fn act(&mut self, act: Act) -> Result<(), String> {
        self.direct(&Instruction { access: self.access, act }.directive().unwrap())
    }

    pub fn tool(&mut self, tool: Tool, fields: &Fields<'_>) -> Result<(), String> {
        self.act(Act::Use(tool, form(fields)))
    }

    #[track_caller]
    pub fn ok(&mut self, tool: Tool, fields: &Fields<'_>) {
        self.tool(tool, fields).unwrap();
    }

    pub fn edit(&mut self, part: &str, fields: &Fields<'_>) -> Result<(), String> {
        self.act(Act::Edit(Part::parse(part).unwrap(), form(fields)))
    }

    pub fn paste(&mut self, kind: &str, rows: &str) -> Result<(), String> {
        self.tool(Tool::Paste, &[("kind", kind), ("rows", rows)])
    }

    pub fn change(&mut self, target: &str, operation: &str, value: &str, names: &str) -> Result<(), String> {
        self.tool(Tool::Change, &[("target", target), ("operation", operation), ("value", value), ("names", names)])
    }

    pub fn undo_last(&mut self) -> Result<(), String> {
        self.tool(Tool::Undo, &[("step", &self.desk().work.last().unwrap().number.to_string())])
    }

    pub fn order(&mut self, seat: u8, lines: &str) -> Result<(), String> {
        let state = &mut self.state as &mut dyn Rules;
        let commit =
            state.commit(Seat(seat), lines, Leniency::AllOrNothing, &mut Dice::seeded([7; 32]), self.now).unwrap();
        commit.entries.into_iter().for_each(|entry| self.note(&entry.events, entry.publications));
        commit.refusal.map_or(Ok(()), |(_, refusal)| Err(refusal.message))
    }

    pub fn end_days(&mut self, days: usize, pause_next: bool) {
        for _ in 0..days {
            self.now += 86_400;
            self.direct(&Directive::EndDay { lost: false, pause_next, held: Vec::new() }).unwrap();
        }
    }

    pub fn desk(&self) -> Desk {
        Desk::clone(&self.state.desk(self.access))
    }

    pub fn view(&self, seat: u8) -> View {
        self.state.view(Seat(seat)).unwrap().downcast::<View>().unwrap().clone()
    }

    pub fn words(&self, seat: u8) -> String {
        self.view(seat).in_words().join("\n")
    }

    pub fn is_closed(&self) -> bool {
        self.state.status().phase.unwrap().is_with_referee
    }

    /// As the referee sees it.
    pub fn cell(&self, name: &str, column: &str) -> Option<String> {
        let world = self.desk().world;
        rows::cells(&world, world.all().find(|record| record.name.as_str() == name)?).remove(column)
    }

    /// Every notice and report that a seat, or a reader, has been sent.
    pub fn heard(&self, seat: Option<u8>) -> String {
        let text = |told: &Publication| match told {
            Publication::Notice(notice)
                if [Some(Audience::Everyone), seat.map(|it| Audience::Only(Seat(it)))]
                    .contains(&Some(notice.audience)) =>
            {
                Some(notice.text.clone())
            }
            Publication::Notice(_) => None,
            Publication::Report(report) => Some(report.clone()),
        };
        self.told.iter().filter_map(text).collect::<Vec<_>>().join("\n")
    }
}

#[track_caller]
pub fn refused(result: Result<(), String>, words: &str) {
    assert!(result.as_ref().is_err_and(|why| why.contains(words)), "{result:?} lacks “{words}”");
}

#[track_caller]
pub fn holds(text: &str, words: &str) {
    assert!(text.contains(words), "“{words}” is not in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, words: &str) {
    assert!(!text.contains(words), "“{words}” is in:\n{text}");
}
