//! Plays a scenario's steps.

use galaxy_engine::{
    draft,
    game::{Directive, ExampleLine, State as _},
    kit::{
        HOUR, Moment,
        dice::{Dice, Seed},
        fields::Form,
        lookup::hint,
        name::Name,
        notice::Audience,
        prose::count,
        refusal::Refusal,
        seat::Seat,
    },
};

use super::{Orders, Played, RefusedLine, Step, WaitingAttack, find_empire, position::position};
use crate::{Referee, event::Event, model::State, view::View};

const DAY: Moment = 24 * HOUR;

pub(super) struct Run {
    seed: Seed,
    state: State,
    dice: Dice,
    now: Moment,
    pause_next: bool,
    /// The house rules named so far.
    options: Form,
    events: Vec<Event>,
    refusals: Vec<RefusedLine>,
    transcript: Vec<ExampleLine>,
}

impl Run {
    pub fn new(seed: Seed, options: Form) -> Self {
        // Orders are given at midday, so a 24-hour deadline falls after the day's end, as in a live game.
        Self {
            seed,
            state: State::default(),
            dice: Dice::seeded(seed),
            now: DAY / 2,
            pause_next: false,
            options,
            events: Vec::new(),
            refusals: Vec::new(),
            transcript: Vec::new(),
        }
    }

    pub fn at_table<T>(&mut self, act: impl FnOnce(&mut Referee<'_>) -> T) -> T {
        let mut table = Referee::new(&mut self.state, &mut self.dice, self.now);
        let result = act(&mut table);
        self.events.extend(
            table.into_events().into_iter().filter(|event| matches!(event, Event::Told(_) | Event::Reported(_))),
        );
        result
    }

    fn direct(&mut self, directive: &Directive) -> Result<(), Refusal> {
        self.at_table(|table| table.obey(directive))
    }

    fn seat(&self, typed: &str) -> Result<Seat, String> {
        find_empire(typed, self.state.empires.iter().map(|empire| (empire.seat, &empire.name)).collect())
    }

    pub fn step(&mut self, step: &Step, number: usize) -> Result<(), String> {
        if let Some(roll) = step.dice.iter().find(|roll| !(1..=6).contains(*roll)) {
            return Err(format!("A die shows 1 to 6, not {roll}."));
        }
        let acts = [
            step.orders.is_some(),
            step.days.or(step.hours).is_some(),
            step.pause.is_some(),
            step.options.is_some(),
            step.join.is_some(),
            step.expel.is_some(),
            step.handicap.is_some(),
        ];
        if acts.into_iter().filter(|&given| given).count() != 1 || step.empire.is_some() != step.orders.is_some() {
            return Err("A step gives “empire” with “orders”, or one of “days”, “hours”, “pause”, “options”, “join”, \
                        “expel” and “handicap”."
                .to_owned());
        }
        self.dice = Dice::scripted(self.seed, &step.dice);
        let mut results = Vec::new();
        if let Some((empire, orders)) = step.empire.as_ref().zip(step.orders.as_ref()) {
            let seat = self.seat(empire)?;
            let text = match orders {
                Orders::Text(text) => text.clone(),
                Orders::Lines(lines) => lines.join("\n"),
            };
            draft::check_size(&text).map_err(|refusal| refusal.message)?;
            for line in draft::lines(&text) {
                let told = self.events.len();
                let result = self.at_table(|table| table.play(seat, line));
                let outcome = result.clone().map(|()| self.told_since(told, Some(seat)));
                let empire = Some(self.state.name_of(seat).to_string());
                self.transcript.push(ExampleLine { step: number, empire, input: line.trim().to_owned(), outcome });
                results.push(result);
            }
        } else if let Some(directive) = self.directive(step)? {
            results.push(self.direct(&directive));
        }
        for (result, line) in results.into_iter().zip(1..) {
            self.refusals.extend(result.err().map(|refusal| RefusedLine {
                step: number,
                line,
                rule: refusal.rule().map(str::to_owned),
                message: refusal.message,
            }));
        }
        self.pause_next = step.pause.unwrap_or(self.pause_next);
        let told = self.events.len();
        self.pass_time(self.now + step.hours() * HOUR).map_err(|refusal| refusal.message)?;
        if let hours @ 1.. = step.hours() {
            let input =
                format!("{} later", if hours % 24 == 0 { count(hours / 24, "day") } else { count(hours, "hour") });
            self.transcript.push(ExampleLine {
                step: number,
                empire: None,
                input,
                outcome: Ok(self.told_since(told, None)),
            });
        }
        Ok(())
    }

    /// What one seat has been told, or what anyone has.
    fn told_since(&self, start: usize, seat: Option<Seat>) -> Vec<String> {
        let mut texts = Vec::new();
        for event in &self.events[start..] {
            let text = match event {
                Event::Told(notice) if seat.is_none_or(|seat| notice.audience == Audience::Only(seat)) => {
                    notice.text.clone()
                }
                Event::Reported(report) => format!("Report for week {}: {}", report.week, report.summary()),
                _ => continue,
            };
            if texts.last() != Some(&text) {
                texts.push(text);
            }
        }
        texts
    }

    fn directive(&mut self, step: &Step) -> Result<Option<Directive>, String> {
        if let Some(terms) = &step.handicap {
            let keys: Vec<&str> = crate::referee::handicap_fields().iter().map(|field| field.key).collect();
            if let Some(key) = terms.keys().find(|key| *key != "empire" && !keys.contains(&key.as_str())) {
                return Err(format!("“{key}” is not part of a handicap.{}", hint(key, &keys)));
            }
            let seat = self.seat(terms.get("empire").and_then(|name| name.as_str()).unwrap_or_default())?;
            return Ok(Some(Directive::Handicap(
                seat,
                terms.iter().map(|(key, value)| (key.clone(), value.to_string())).collect(),
            )));
        }
        let expulsion = step.expel.as_deref().map(|name| self.seat(name)).transpose()?.map(Directive::Expel);
        self.options.extend(step.options.iter().flat_map(|given| given.form.clone()));
        let options = step.options.as_ref().map(|_| Directive::ChangeOptions(self.options.clone()));
        Ok(expulsion.or(options).or(step.join.clone().map(Directive::Join)))
    }

    /// Day ends and deadlines, in the order in which they fall.
    fn pass_time(&mut self, until: Moment) -> Result<(), Refusal> {
        while self.state.winners.is_none() {
            let day_end = (self.now / DAY + 1) * DAY;
            let deadline = self.state.status().next_deadline.filter(|&deadline| deadline < day_end);
            let next = deadline.map_or(day_end, |deadline| deadline.max(self.now));
            if next > until {
                break;
            }
            self.now = next;
            if deadline.is_some() {
                self.direct(&Directive::PassDeadlines)?;
                continue;
            }
            if self.state.calendar.paused {
                self.direct(&Directive::StopClocks { seconds: DAY })?;
            }
            self.direct(&Directive::EndDay { lost: false, pause_next: self.pause_next, held: Vec::new() })?;
        }
        self.now = until;
        Ok(())
    }

    pub fn into_played(self) -> Played {
        let state = &self.state;
        let (mut notices, mut reports) = (Vec::new(), Vec::new());
        for event in self.events {
            match event {
                Event::Told(notice) => notices.push(notice),
                Event::Reported(report) => reports.push(report),
                _ => {}
            }
        }
        let winners: Vec<Name> = state.winners.iter().flatten().map(|&seat| state.name_of(seat)).collect();
        let attacks = state.attacks.iter().map(|attack| WaitingAttack {
            empire: state.name_of(attack.force.owner),
            force: attack.force.name.clone(),
            planet: attack.plan.target.name.clone(),
            defender: attack.defender.map(|seat| state.name_of(seat)),
        });
        Played {
            refusals: self.refusals,
            transcript: self.transcript,
            empires: state.empires.iter().map(|empire| position(state, empire)).collect(),
            reports,
            winner: winners.first().filter(|_| winners.len() == 1).cloned(),
            winners,
            finished: state.winners.is_some(),
            date: state.calendar.date,
            attacks: attacks.collect(),
            wire: notices
                .iter()
                .filter(|notice| notice.audience == Audience::Everyone)
                .map(|notice| notice.text.clone())
                .collect(),
            notices,
            views: state.empires.iter().map(|empire| View::of(state, empire)).collect(),
        }
    }
}
