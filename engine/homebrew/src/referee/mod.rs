//! Carries out what players, the calendar and the referee ask, as events.

mod chance;
mod maps;
mod publishing;
mod records;
mod rulings;
mod scripting;
mod staging;
mod turns;

use std::sync::Arc;

use galaxy_engine::{
    game::Directive,
    kit::{
        Moment,
        dice::Dice,
        fields::Form,
        notice::{Audience, Notice, Topic},
        refusal::Refusal,
        seat::Seat,
    },
};
use serde::{Deserialize, Serialize};

use crate::{
    design::{Design, Picture},
    desk::Access,
    events::Event,
    file::GameFile,
    forms::{Part, Tool, Typed, merged},
    limits::{MAX_STEPS, at_most},
    script::Script,
    state::{Readers, State, Step},
    world::World,
};

/// What whoever referees asks for. The log holds it as it was sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instruction {
    pub access: Access,
    pub act: Act,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Act {
    Load(Box<GameFile>),
    Edit(Part, Form),
    Remove(Part),
    /// Moves a part up its list.
    Raise(Part),
    SetPicture(Option<Picture>),
    Use(Tool, Form),
    NoGameMaster(bool),
    /// Puts a script in force, or does away with it.
    Script(Option<Arc<Script>>),
    /// Runs the script on a phase that has closed. It is slow work.
    Resolve,
    /// Stops the clock, with the refusal that the script's fault gave.
    Halt(String),
    Resume,
}

impl Instruction {
    pub fn directive(&self) -> serde_json::Result<Directive> {
        serde_json::to_value(self).map(Directive::Referee)
    }
}

type Done = Result<(), Refusal>;

pub(crate) struct Referee<'a> {
    state: State,
    events: Vec<Event>,
    dice: &'a mut Dice,
    now: Moment,
    pub access: Access,
}

impl<'a> Referee<'a> {
    pub fn new(state: State, dice: &'a mut Dice, now: Moment) -> Self {
        Self { state, events: Vec::new(), dice, now, access: Access::Full }
    }

    pub fn finish(self) -> (State, Vec<Event>) {
        (self.state, self.events)
    }

    fn record(&mut self, event: Event) {
        self.state.apply(&event);
        self.events.push(event);
    }

    fn say(&mut self, audience: Audience, topic: Topic, text: impl Into<String>) {
        self.record(Event::Told(Notice::new(audience, topic, text)));
    }

    fn announce(&mut self, text: impl Into<String>) {
        self.say(Audience::Everyone, Topic::Campaign, text);
    }

    /// On the wire, and not on the front page.
    fn log(&mut self, text: impl Into<String>) {
        self.say(Audience::Everyone, Topic::Order, text);
    }

    fn tell_game_master(&mut self, text: String) {
        if !self.state.has_no_game_master {
            self.say(Audience::Only(Seat::GAME_MASTER), Topic::Order, text);
        }
    }

    /// In a game that no person referees, all work is the script's, and nobody who plays sees it.
    fn is_restricted(&self) -> bool {
        self.state.is_restricted(self.access) && !self.state.is_unattended()
    }

    fn has_started(&self) -> bool {
        self.state.calendar.is_some()
    }

    pub fn obey(&mut self, directive: &Directive) -> Done {
        if self.state.winners.is_some() {
            reject!("The game is over.");
        }
        match directive {
            Directive::Referee(instruction) => {
                let Ok(Instruction { access, act }) = Instruction::deserialize(instruction) else {
                    reject!("That instruction cannot be read.")
                };
                self.access = access;
                self.act(&act)
            }
            Directive::Start { date, paused, options, entries } => self.start(*date, *paused, options, entries),
            _ if !self.has_started() => reject!("The game has not started."),
            Directive::Join(entry) => self.join(entry),
            Directive::EndDay { lost, pause_next, .. } => self.end_day(*lost, *pause_next),
            Directive::TurnBack { date, .. } => self.turn_back(*date),
            Directive::Expel(seat) | Directive::ExpelByRuling(seat) => self.dismiss(*seat, "is expelled"),
            Directive::CorrectName { seat, from, to } => self.rename(*seat, from, to),
            Directive::PassDeadlines | Directive::StopClocks { .. } | Directive::Reverse { .. } => Ok(()),
            _ => reject!("In this game that is the referee’s to do, by hand."),
        }
    }

    pub fn act(&mut self, act: &Act) -> Done {
        let design = Arc::clone(&self.state.design);
        let is_by_hand =
            matches!(act, Act::Edit(..) | Act::Remove(_) | Act::Raise(_) | Act::SetPicture(_) | Act::Use(..));
        if is_by_hand && self.state.is_unattended() {
            reject!(
                "The script referees this game. To change anything by hand, the players must agree to a game master."
            );
        }
        match act {
            Act::Load(file) => self.load(file),
            Act::Edit(part, form) => {
                let inputs = part.inputs(&design).unwrap_or_default();
                let (form, conflict) = merged(&inputs, form);
                if let Some(input) = conflict {
                    reject!(
                        "Since this page was loaded, “{}” was changed elsewhere to “{}”. Save again to put yours in \
                         its place.",
                        input.label,
                        input.value.trim()
                    );
                }
                let (new, name) = part.edit(&design, Typed(&form))?;
                self.check_choices(&new)?;
                self.redesign(new, &format!("{} {name}", if part.is_new() { "adds" } else { "changes" }))
            }
            Act::Remove(part) => {
                part.remove(&design).and_then(|(new, name)| self.redesign(new, &format!("removes {name}")))
            }
            Act::Raise(part) => {
                part.raise(&design).and_then(|(new, name)| self.redesign(new, &format!("moves up {name}")))
            }
            Act::SetPicture(picture) => self.set_picture(picture.clone()),
            Act::NoGameMaster(has_none) => {
                design.check_for(*has_none)?;
                self.record(Event::NoGameMaster(*has_none));
                Ok(())
            }
            Act::Script(script) => self.change_script(script.clone()),
            Act::Resolve => self.resolve(),
            Act::Halt(fault) => self.halt(fault),
            Act::Resume => self.resume(),
            Act::Use(tool, form) => self.use_tool(*tool, Typed(form)),
        }
    }

    fn use_tool(&mut self, tool: Tool, form: Typed<'_>) -> Done {
        let (asked, version) = (form.text(Typed::VERSION), self.state.version());
        // Work is meant for one phase, and a publication for the work that was reviewed.
        let is_stale = match tool {
            Tool::Publish | Tool::Correct => asked != version,
            _ => tool.needs_a_turn() && asked.split('-').next() != version.split('-').next(),
        };
        if is_stale && !asked.is_empty() {
            reject!(
                "The game has moved on since this page was loaded, so nothing was done. Check it, and send this again."
            );
        }
        if tool.needs_a_turn() && !self.has_started() {
            reject!("That waits until the game has started.");
        }
        match tool {
            Tool::Grid => self.edit_grid(form),
            Tool::Paste => self.paste(form),
            Tool::Change => self.change(form),
            Tool::Delete => self.delete(form),
            Tool::Run => self.run(form),
            Tool::Generate => self.generate(form),
            Tool::Region => self.place_region(form),
            Tool::Borders => self.suggest_all_borders(),
            Tool::Roll => self.roll_as_referee(form),
            Tool::Draw => self.draw(form),
            Tool::Reveal => self.reveal(form),
            Tool::Tell => self.tell(form),
            Tool::Answer => self.answer(form),
            Tool::CarryOut => self.carry_out(form),
            Tool::Enter => self.enter_orders(form),
            Tool::Undo => self.undo(form),
            Tool::Close => self.close_early(),
            Tool::Extend => self.extend(form),
            Tool::Publish => self.publish(form),
            Tool::Correct => self.correct(form),
        }
    }

    fn load(&mut self, file: &GameFile) -> Done {
        if self.has_started() {
            reject!("The game has started, so it cannot be replaced.");
        }
        let world = file.world(self.dice)?;
        self.record(Event::Loaded(Arc::new(file.design.clone()), Arc::new(world)));
        Ok(())
    }

    /// `deed` follows "The referee".
    fn redesign(&mut self, design: Design, deed: &str) -> Done {
        design.check(self.is_restricted())?;
        if self.is_restricted() {
            design.check_keeps_secrets_of(&self.state.design)?;
        }
        if design == *self.state.design && self.state.is_designed {
            return Ok(());
        }
        self.record(Event::Designed(Arc::new(design)));
        if self.has_started() {
            self.announce(format!("The referee {deed}."));
            self.review_turn()?;
        }
        Ok(())
    }

    /// Adds a step to the work.
    fn work(&mut self, step: Step) -> Done {
        at_most(self.state.work.len() + 1, MAX_STEPS, "steps of work between two publications")?;
        let is_logged = self.is_restricted();
        if is_logged && self.has_started() {
            self.log(format!("The referee, not yet published: {}", step.label));
        }
        self.record(Event::Worked(Arc::new(Step { number: self.state.edits, is_logged, ..step })));
        Ok(())
    }

    /// Adds a step that leaves the records as `world` has them.
    fn work_on(&mut self, world: &World, step: Step) -> Done {
        self.check_sides_are_kept(world)?;
        self.work(Step { changes: self.state.draft.changes_to(world), ..step })
    }

    fn check_sides_are_kept(&self, world: &World) -> Done {
        for player in &self.state.players {
            if world.get(player.side).is_none_or(|side| side.name != player.name) {
                reject!("{} has a player, so it keeps its name and cannot be deleted.", player.name);
            }
        }
        Ok(())
    }

    fn readers(&self, form: Typed<'_>) -> Readers {
        let sides = self.state.draft.of(&self.state.design.sides().key).map(|side| side.id);
        match form.is_ticked(Typed::EVERYONE) {
            true => Readers::Everyone,
            false => Readers::Sides(sides.filter(|side| form.is_ticked(&Typed::reader(side))).collect()),
        }
    }

    fn name_readers(&self, readers: &Readers) -> String {
        match readers {
            Readers::Everyone => "everyone".to_owned(),
            Readers::Sides(sides) if sides.is_empty() => "nobody else".to_owned(),
            Readers::Sides(sides) => {
                galaxy_engine::kit::prose::list(sides.iter().map(|id| self.state.draft.name_of(*id)), "and")
            }
        }
    }
}

/// A step that stands beside the order that its form was opened from, if any.
fn step(form: Typed<'_>, label: String) -> Step {
    Step { label, beside: Some(form.text(Typed::ORDER).to_owned()).filter(|key| !key.is_empty()), ..Step::default() }
}
