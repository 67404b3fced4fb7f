//! The script's part in refereeing. What it does becomes steps of work, as a person's would be.

use std::sync::Arc;

use galaxy_engine::{
    game::Closing,
    kit::{prose::list, refusal::Refusal, seat::Seat},
};

use super::{Done, Referee};
use crate::{
    design::{Design, keyed},
    events::Event,
    orders::{Judge, Order},
    script::{Deed, Fault, Hook, Powers, Scene, Script},
    sight::Viewer,
    state::{State, Step},
    world::World,
};

impl State {
    /// For a script: the whole truth, as the work so far leaves it.
    pub(crate) fn scene(&self, orders: Vec<Order>) -> Scene {
        let turn = self.turn.as_ref();
        Scene {
            design: Arc::clone(&self.design),
            world: Arc::clone(&self.draft),
            turn: self.turn_number(),
            phase: turn.map(|turn| turn.phase.key.clone()).unwrap_or_default(),
            players: self.players.iter().filter(|player| !player.is_out).map(|player| player.side).collect(),
            orders,
            powers: None,
            is_truth: true,
            memory: Default::default(),
        }
    }

    pub(crate) fn failure(&self, fault: &Fault) -> Refusal {
        fault.refusal(self.is_a_trial)
    }
}

impl Referee<'_> {
    pub(super) fn change_script(&mut self, script: Option<Arc<Script>>) -> Done {
        if self.has_started() && self.access != crate::desk::Access::Full {
            reject!("With no game master, the players vote on a change of script.");
        }
        let deed = match (&self.state.design.script, &script) {
            (old, new) if old == new => reject!("That script is in force already."),
            (_, None) => "The game no longer has a script.",
            (None, _) => "The game now has a script. Anyone can read it, under Game.",
            _ => "A new edition of the script is in force. Its changes are under Game.",
        };
        let design = Design { script, ..Design::clone(&self.state.design) };
        design.check_for(self.state.has_no_game_master)?;
        if self.state.is_unattended() && !design.referees_itself() {
            reject!("With no game master, the script must keep both “resolve” and “winners”.");
        }
        self.record(Event::Designed(Arc::new(design)));
        if self.has_started() {
            self.announce(deed);
        }
        if self.state.fault.is_some() { self.resume() } else { Ok(()) }
    }

    pub(super) fn halt(&mut self, fault: &str) -> Done {
        if self.state.fault.is_some() {
            reject!("The clock has stopped already.");
        }
        self.record(Event::Halted(Some(fault.to_owned())));
        self.announce(format!("{fault} Nothing has changed, and the clock has stopped until it is mended."));
        Ok(())
    }

    /// Orders that are still open get a day more, since some could not be given.
    pub(super) fn resume(&mut self) -> Done {
        if self.state.fault.is_none() {
            reject!("The clock is running.");
        }
        let mut turn = self.turn()?;
        turn.closes = turn.closes.map(|closes| Closing { days: closes.days + 1, ..closes });
        self.record(Event::Halted(None));
        self.announce(if turn.closes.is_some() {
            "The clock runs again, with a day more for orders."
        } else {
            "Play goes on."
        });
        self.record(Event::Turn(turn));
        Ok(())
    }

    pub(super) fn resolve(&mut self) -> Done {
        let (Some(script), true) = (self.state.design.script.clone(), self.state.is_script_due()) else {
            reject!("The script has nothing to do now.")
        };
        if !self.state.has_script_run {
            self.run_script(&script)?;
        }
        if self.state.is_unattended() {
            self.run_routines()?;
            let winners = self.named_winners(&script)?;
            return self.conclude("", "", winners);
        }
        // A game master's routines run only as they publish.
        let mut ahead = Referee::new(self.state.clone(), self.dice, self.now);
        ahead.run_routines()?;
        let Some(winners) = ahead.named_winners(&script)? else { return Ok(()) };
        let names = list(winners.iter().map(|seat| &self.state.players[seat.index()].name), "and");
        let result = if winners.is_empty() { "with no winner".to_owned() } else { format!("won by {names}") };
        let label = format!("The game is over, {result}. To confirm that, tick it when you publish.");
        self.add(Step { label, winners: Some(winners), ..Step::default() })
    }

    fn named_winners(&self, script: &Script) -> Result<Option<Vec<Seat>>, Refusal> {
        if self.state.turn_number() == 0 {
            return Ok(None);
        }
        let sides = script.winners(self.state.scene(Vec::new())).map_err(|fault| self.state.failure(&fault))?;
        let seats =
            |sides: Vec<_>| self.state.seats().filter(|(_, it)| sides.contains(&it.side)).map(|it| it.0).collect();
        Ok(sides.map(seats))
    }

    /// Nobody who plays reads these steps, so none goes on the wire.
    fn add(&mut self, step: Step) -> Done {
        let label = format!("Script: {}", step.label);
        self.record(Event::Worked(Arc::new(Step { number: self.state.edits, label, ..step })));
        Ok(())
    }

    /// The unanswered orders that hold, by side. Standing orders, those that a person entered, and those from before a
    /// correction or a new script have not met `check`, so all are judged again.
    fn sound_orders(&mut self, script: &Script) -> Result<Vec<Order>, Refusal> {
        let (design, phase, mut sound) = (Arc::clone(&self.state.design), self.turn()?.phase, Vec::new());
        for side in self.state.world.of(&design.sides().key).map(|side| side.id).collect::<Vec<_>>() {
            let orders = self.state.orders_of(side);
            if orders.is_empty() {
                continue;
            }
            let seen = self.state.seen_by(Viewer::Side(side));
            let (judge, scene) = (Judge::new(&design, &seen, side), self.state.scene(Vec::new()));
            let scene = Scene { world: Arc::clone(&seen), is_truth: false, ..scene };
            let verdicts =
                script.vet(scene, &Vec::from_iter(&orders), |order, earlier| judge.check(order, &phase, earlier));
            for (order, verdict) in orders.into_iter().zip(verdicts.map_err(|fault| self.state.failure(&fault))?) {
                let fault = match verdict {
                    _ if self.state.is_settled(&order.key()) => continue,
                    Ok(()) if order.names_only_what_is_in(&self.state.draft) => {
                        sound.push(order);
                        continue;
                    }
                    Ok(()) => "what it names is gone, so it has no effect.".to_owned(),
                    Err(refusal) => format!("it does not hold. {}", refusal.cited()),
                };
                self.add_answer(&order, Some(&fault))?;
            }
        }
        Ok(sound)
    }

    fn add_answer(&mut self, order: &Order, result: Option<&str>) -> Done {
        let mut step = self.answering(order, "Answers", result.unwrap_or_default());
        step.results.retain(|_| result.is_some());
        step.label += &result.map_or(".".to_owned(), |result| format!(": {result}"));
        self.add(step)
    }

    fn run_script(&mut self, script: &Script) -> Done {
        let hook = if self.state.turn_number() == 0 { Hook::Setup } else { Hook::Resolve };
        let scene = self.sound_orders(script).map(|orders| self.state.scene(orders))?;
        let powers = Powers::new(self.dice.clone(), &self.state.mix, &self.state.uses);
        let Scene { world, orders, powers, .. } =
            script.act(hook, scene, powers).map_err(|fault| self.state.failure(&fault))?;
        self.record(Event::ScriptRan);
        let Some(Powers { dice, deeds, .. }) = powers else { return Ok(()) };
        *self.dice = dice;
        let changes = self.state.draft.changes_to(&world);
        if changes.ids().next().is_some() {
            self.add(Step { label: changes_in_words(&self.state.draft, &world), changes, ..Step::default() })?;
        }
        deeds.into_iter().try_for_each(|deed| self.add_deed(deed, &orders))
    }

    fn add_deed(&mut self, deed: Deed, orders: &[Order]) -> Done {
        let labelled = |label: String| Step { label, ..Step::default() };
        let step = match deed {
            Deed::Answer(at, result) => return self.add_answer(&orders[at], result.as_deref()),
            Deed::Note(text) => labelled(text),
            Deed::Roll { label, source, faces, result } => {
                let (at, sentence) = self.record_roll(None, label, source, faces, result);
                Step { roll: Some(at), ..labelled(format!("Rolls for {sentence}.")) }
            }
            Deed::Tell(readers, text) => {
                let label = format!("Tells {}: {text}", self.name_readers(&readers));
                Step { results: vec![(readers, text)], ..labelled(label) }
            }
            Deed::Reveal(reveal) => {
                let names = first_few(reveal.records.iter().map(|id| self.state.draft.name_of(*id).to_owned()), ", ");
                let part = reveal.field.as_ref().map(|field| format!("the {field} of ")).unwrap_or_default();
                let label = format!("Reveals {part}{names} to {}.", self.name_readers(&reveal.to));
                Step { reveal: Some(reveal), ..labelled(label) }
            }
            Deed::GoTo(next) => {
                let name = keyed(&self.state.design.phases, &next.phase).map_or("", |phase| &phase.name);
                Step { next: Some(next), ..labelled(format!("Goes on to {name}.")) }
            }
        };
        self.add(step)
    }
}

fn first_few(items: impl Iterator<Item = String>, separator: &str) -> String {
    const MOST_LISTED: usize = 40;
    let mut items: Vec<String> = items.take(MOST_LISTED + 1).collect();
    items.get_mut(MOST_LISTED).into_iter().for_each(|last| *last = "and more".to_owned());
    items.join(separator)
}

fn changes_in_words(before: &World, after: &World) -> String {
    let changed = after.all().filter_map(|new| {
        let Some(old) = before.get(new.id) else { return Some(format!("{} is added", new.name)) };
        let values = new.values.iter().filter(|(key, value)| old.values.get(*key) != Some(value));
        let values = values.map(|(key, value)| {
            format!("{key} {:.40}", if value.is_blank() { "none".to_owned() } else { after.text(value) })
        });
        let name = (old.name != new.name).then(|| format!("name {}", new.name));
        (old != new).then(|| format!("{}: {}", old.name, name.into_iter().chain(values).collect::<Vec<_>>().join(", ")))
    });
    let removed = before.all().filter(|old| after.get(old.id).is_none()).map(|old| format!("{} is removed", old.name));
    format!("Changes records. {}.", first_few(changed.chain(removed), "; "))
}
