//! A tabletop game in progress, with its calendar and clocks.

use std::{collections::BTreeMap, sync::Arc};

use jiff::civil::{Date, Weekday};
use serde::{Deserialize, Serialize};

use super::{
    Clock, Players, Referee, Report, Tabletop, View, Wait, Who,
    cards::{Files, in_file},
    game::{CLOCK, entry_fields, option_fields},
    parsed::signed,
    referee::Luck,
    shared_orders::with_parts,
    state::Event,
};
use crate::{
    game::Directive,
    kit::{
        HOUR, Moment,
        dice::{Dice, mix},
        fields::{self, Form},
        name::Name,
        notice::Topic,
        phrase::Line,
        prose::{count, list},
        refusal::Refusal,
        seat::Seat,
    },
};

/// No stage of a game takes this many defaults of one seat.
const MOST_DEFAULTS: usize = 200;

/// What a ruling really changed, which is what its reversal changes back.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Correction {
    ruling: u32,
    seat: Seat,
    counter: String,
    change: i32,
}

/// The whole state, secrets included.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Session<G: Tabletop> {
    pub company: Arc<Players>,
    pub date: Date,
    pub is_paused: bool,
    pub clocks: Vec<Clock>,
    /// Waits that their own seat interrupted, so that it cannot restart a clock by coming back to one.
    set_aside: Vec<Clock>,
    pub winners: Option<Vec<Seat>>,
    pub open: G::Open,
    pub secret: G::Secret,
    reports: u32,
    /// A report day has passed, perhaps in a pause.
    pub is_report_due: bool,
    next_settings: Option<Form>,
    corrections: Vec<Correction>,
    pub(super) mix: String,
    pub(super) uses: BTreeMap<String, u64>,
}

/// The dice, the time and the events of one order or directive.
pub struct Occasion<'a> {
    pub dice: &'a mut Dice,
    pub now: Moment,
    pub events: Vec<Event>,
}

impl<'a> Occasion<'a> {
    pub fn new(dice: &'a mut Dice, now: Moment) -> Self {
        Self { dice, now, events: Vec::new() }
    }
}

impl<G: Tabletop> Session<G> {
    /// The host's files stand among the `options`.
    pub fn start(
        date: Date,
        is_paused: bool,
        options: &Form,
        entries: &[Form],
        at: &mut Occasion<'_>,
    ) -> Result<Self, Refusal> {
        if !G::PLAYERS.contains(&entries.len()) {
            let (fewest, most) = (G::PLAYERS.start(), G::PLAYERS.end());
            return Err(Refusal::unreadable(format!("{} is for {fewest} to {most} players.", G::TITLE)));
        }
        let entries =
            entries.iter().map(|entry| fields::clean(&entry_fields(), entry)).collect::<Result<Vec<_>, _>>()?;
        let mut names: Vec<Name> = Vec::new();
        for entry in &entries {
            let name = Name::new(&entry["name"]).map_err(|error| Refusal::unreadable(error.to_string()))?;
            if names.iter().any(|other| other.key() == name.key()) {
                return Err(Refusal::unreadable(format!("Two players are called {name}.")));
            }
            names.push(name);
        }
        let settings = fields::clean(&option_fields::<G>(), options)?;
        let mut session = Self {
            company: Arc::new(Players { names, settings, ..Players::default() }),
            date,
            is_paused,
            clocks: Vec::new(),
            set_aside: Vec::new(),
            winners: None,
            open: G::Open::default(),
            secret: G::Secret::default(),
            reports: 0,
            is_report_due: false,
            next_settings: None,
            corrections: Vec::new(),
            mix: mix(entries.iter().flat_map(|entry| entry.values().map(String::as_str))),
            uses: BTreeMap::new(),
        };
        let files = Files::among(options);
        G::check_files(&files)?;
        G::set_up(&mut session.referee(at), &files)?;
        session.settle(at);
        Ok(session)
    }

    pub fn view(&self, who: Who) -> View<G> {
        View {
            who,
            company: Arc::clone(&self.company),
            clocks: self.clocks.clone(),
            is_paused: self.is_paused,
            winners: self.winners.clone(),
            open: self.open.clone(),
            seen: G::private_view(&self.open, &self.secret, who),
        }
    }

    fn referee<'a>(&'a mut self, at: &'a mut Occasion<'_>) -> Referee<'a, G> {
        let luck = Luck { dice: at.dice, mix: &self.mix, uses: &mut self.uses, events: &mut at.events };
        Referee { open: &mut self.open, secret: &mut self.secret, company: &mut self.company, luck }
    }

    /// A refused order changes nothing.
    pub fn play(&mut self, who: Who, line: &str, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        let effect = self.view(who).judge(line)?;
        if self.needs_a_second(who, line, at) {
            let order = Line::new(line)?.order().to_owned();
            let news = format!(
                "{} declares “{order}”. That would end the game, so another player must second it.",
                self.company.name(who)
            );
            Arc::make_mut(&mut self.company).proposal = Some((who, order));
            self.referee(at).announce(Topic::Campaign, news);
            return Ok(());
        }
        let is_second = with_parts(line, |parsed| parsed.verb.after("second").is_some()) == Some(true);
        let seconded = self.company.proposal.clone().filter(|_| is_second);
        let own: Vec<Clock> = self.clocks.iter().filter(|clock| clock.wait.who == who).cloned().collect();
        effect(&mut self.referee(at));
        match seconded.map(|(proposer, order)| self.view(proposer).judge(&order)) {
            Some(Ok(effect)) => effect(&mut self.referee(at)),
            Some(Err(_)) => self.referee(at).log("The declaration can no longer be carried out."),
            None => {}
        }
        self.set_aside.retain(|old| own.iter().all(|clock| clock.wait != old.wait));
        self.set_aside.extend(own);
        self.settle(at);
        Ok(())
    }

    /// Tries a declaration on a copy of the game.
    fn needs_a_second(&self, who: Who, line: &str, at: &Occasion<'_>) -> bool {
        let has_company = self.company.seats().any(|seat| Some(seat) != who && !self.company.gone.contains(&seat));
        if !G::SECONDS_ENDINGS || !has_company || with_parts(line, |parsed| parsed.reason.is_some()) != Some(true) {
            return false;
        }
        let (mut trial, mut dice) = (self.clone(), at.dice.clone());
        let mut occasion = Occasion::new(&mut dice, at.now);
        let Ok(effect) = trial.view(who).judge(line) else { return false };
        effect(&mut trial.referee(&mut occasion));
        G::settle(&mut trial.referee(&mut occasion));
        G::winners(&trial.open).is_some()
    }

    /// Gives one safe default, and returns whether there was one to give.
    fn default_for(&mut self, who: Who, at: &mut Occasion<'_>) -> bool {
        let view = self.view(who);
        let company = Arc::new(Players { gone: Vec::new(), ..(*view.company).clone() });
        let view = View { company, is_paused: false, ..view };
        let Some(Ok(effect)) = G::fallback(&view).map(|line| view.judge(&line)) else { return false };
        effect(&mut self.referee(at));
        self.step(at);
        true
    }

    pub(super) fn settle(&mut self, at: &mut Occasion<'_>) {
        self.step(at);
        for _ in 0..MOST_DEFAULTS * self.company.names.len() {
            let mut awaited = self.clocks.iter().filter_map(|clock| clock.wait.who);
            let Some(absent) = awaited.find(|seat| self.company.gone.contains(seat)) else { break };
            if !self.default_for(Some(absent), at) {
                break;
            }
        }
    }

    /// Lets the game run on, ends it if it is over, and winds the clocks.
    fn step(&mut self, at: &mut Occasion<'_>) {
        G::settle(&mut self.referee(at));
        let Players { gone, votes, .. } = &*self.company;
        let is_called_off = self.company.seats().all(|seat| gone.contains(&seat) || votes.contains(&seat));
        self.winners =
            G::winners(&self.open).map(|seats| seats.into_iter().filter(|seat| !gone.contains(seat)).collect());
        if self.winners.is_none() && is_called_off {
            self.winners = Some(Vec::new());
            self.referee(at)
                .announce(Topic::Campaign, "Nobody left in the game wishes to play on, so it ends with no winner.");
        }
        if self.winners.is_some() {
            self.clocks.clear();
            Arc::make_mut(&mut self.company).proposal = None;
            return self.report(at);
        }
        let (stage, fresh) = (G::stage(&self.open), at.now + Moment::from(self.company.number(CLOCK)) * HOUR);
        let wound = |wait: Wait| {
            let deadline_in = |clocks: &[Clock]| {
                clocks.iter().find(|clock| clock.wait == wait && clock.stage == stage).map(|clock| clock.deadline)
            };
            let resumed = deadline_in(&self.set_aside).map(|deadline| deadline.max(at.now + HOUR));
            Clock { deadline: deadline_in(&self.clocks).or(resumed).unwrap_or(fresh), wait, stage: stage.clone() }
        };
        self.clocks = G::waits(&self.open).into_iter().map(wound).collect();
        let clocks = &self.clocks;
        self.set_aside.retain(|old| {
            old.stage == stage
                && clocks.iter().any(|clock| clock.wait.who == old.wait.who)
                && clocks.iter().all(|clock| clock.wait != old.wait)
        });
    }

    fn report(&mut self, at: &mut Occasion<'_>) {
        (self.reports, self.is_report_due) = (self.reports + 1, false);
        let mut standing = G::standing(&self.view(None));
        if self.winners.is_some() && G::winners(&self.open).is_none() {
            standing.summary.insert_str(0, "The game was called off. ");
        }
        let report = Report {
            ruleset: G::ID.to_owned(),
            week: self.reports,
            date: self.date,
            standing,
            headings: G::REPORT_HEADINGS,
            chart: G::CHART,
        };
        self.referee(at).publish(report);
    }

    /// A late seat's defaults go on for as long as it is the one awaited, so that an absent player costs one wait, not
    /// one for each step.
    fn pass_deadlines(&mut self, at: &mut Occasion<'_>) {
        while let Some(Clock { wait, stage, .. }) = self.clocks.iter().find(|clock| clock.deadline <= at.now).cloned() {
            let late = self.company.name(wait.who);
            self.referee(at).announce(
                Topic::Campaign,
                format!("{late} did not {} in time, so the referee gives the safe default.", wait.what),
            );
            let is_awaited =
                |session: &Self| session.clocks.iter().any(|clock| clock.wait.who == wait.who && clock.stage == stage);
            for _ in 0..MOST_DEFAULTS {
                if !is_awaited(self) || !self.default_for(wait.who, at) {
                    break;
                }
            }
            self.clocks.retain(|clock| clock.wait.who != wait.who || clock.deadline > at.now);
            if self.winners.is_none() {
                self.settle(at);
            }
        }
    }

    fn end_day(&mut self, is_lost: bool, pause_next: bool, at: &mut Occasion<'_>) {
        self.is_report_due |= self.date.weekday() == Weekday::Friday;
        if self.is_report_due && !self.is_paused && !is_lost {
            self.report(at);
        }
        (self.date, self.is_paused) = (self.date.tomorrow().unwrap_or(self.date), pause_next);
        if let Some(settings) = self.next_settings.take() {
            Arc::make_mut(&mut self.company).settings = settings;
            self.settle(at);
        }
    }

    fn change_settings(&mut self, options: &Form) -> Result<(), Refusal> {
        let fields = option_fields::<G>();
        let settings = fields::clean(&fields, options)?;
        let is_fixed = |key: &str| key != CLOCK && !G::CHANGEABLE.contains(&key);
        let changed = fields
            .iter()
            .filter(|field| is_fixed(field.key) && settings.get(field.key) != self.company.settings.get(field.key));
        let changed: Vec<String> = changed.map(|field| format!("“{}”", field.label)).collect();
        if !changed.is_empty() {
            return Err(Refusal::unreadable(format!(
                "The game has started, so {} can no longer change.",
                list(changed, "and")
            )));
        }
        self.next_settings = Some(settings);
        Ok(())
    }

    /// With no ruling, it is the game master's.
    fn remedy(&mut self, ruling: Option<u32>, seat: Seat, terms: &Form, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        let amount = |key| i32::try_from(fields::number(terms, key)).unwrap_or_default();
        let (change, hours, name) = (amount("raise") - amount("lower"), amount("hours"), self.company.name(seat));
        let counter =
            G::COUNTERS.iter().skip(1).find(|(key, _)| terms.get("counter").is_some_and(|chosen| chosen == key));
        if counter.is_some() != (change != 0) {
            return Err(Refusal::unreadable("A correction needs both what to correct and by how much."));
        }
        if hours > 0 && self.clocks.iter().all(|clock| clock.wait.who != Some(seat)) {
            return Err(Refusal::unreadable(format!(
                "The game is not waiting for {name}, so there is no time to add."
            )));
        }
        let mut deeds = Vec::new();
        let told = at.events.len();
        if let Some(&(counter, label)) = counter {
            let change = G::correct(&mut self.referee(at), seat, counter, change);
            self.corrections.extend(ruling.map(|ruling| Correction {
                ruling,
                seat,
                counter: counter.to_owned(),
                change,
            }));
            deeds.push(format!("corrects “{label}” by {}", signed(change)));
        }
        if hours > 0 {
            let own = self.clocks.iter_mut().filter(|clock| clock.wait.who == Some(seat));
            own.for_each(|clock| clock.deadline += Moment::from(hours) * HOUR);
            deeds.push(format!("allows {} more", count(hours, "hour")));
        }
        if ruling.is_none() && deeds.is_empty() {
            return Err(Refusal::unreadable("Fill in what is given or taken."));
        }
        let by = if ruling.is_some() { format!("A ruling on {name}") } else { format!("For {name}, the game master") };
        self.referee(at).announce(Topic::Campaign, format!("{by} {}.", list(deeds, "and")));
        // A preview shows the first announcement.
        at.events[told..].rotate_right(1);
        Ok(())
    }

    fn reverse(&mut self, ruling: u32, at: &mut Occasion<'_>) {
        for undone in self.corrections.extract_if(.., |each| each.ruling == ruling).collect::<Vec<_>>() {
            let label = G::COUNTERS.iter().find(|(key, _)| *key == undone.counter).map_or("", |(_, label)| label);
            let mut referee = self.referee(at);
            let change = G::correct(&mut referee, undone.seat, &undone.counter, -undone.change);
            let news = format!(
                "The ruling on {} is reversed: “{label}” changes by {}.",
                referee.name(undone.seat),
                signed(change)
            );
            referee.announce(Topic::Campaign, news);
        }
    }

    fn rename(&mut self, seat: Seat, from: &str, to: &Name, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        let old = self.company.name(seat);
        if crate::kit::name::caseless(from) != crate::kit::name::caseless(&old) {
            return Err(Refusal::unknown(format!("Only the player’s own name, {old}, can be corrected.")));
        }
        Arc::make_mut(&mut self.company).names[seat.index()] = to.clone();
        self.referee(at).announce(Topic::Campaign, format!("The host corrects the name {old} to {to}."));
        Ok(())
    }

    fn present(&self, seat: Seat) -> Result<Seat, Refusal> {
        let is_present = seat.index() < self.company.names.len() && !self.company.gone.contains(&seat);
        is_present.then_some(seat).ok_or_else(|| Refusal::unknown("That player is not in the game."))
    }

    /// A refused directive changes nothing.
    pub fn direct(&mut self, directive: &Directive, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        if self.winners.is_some() {
            return Err(Refusal::unknown("The game is over."));
        }
        match directive {
            Directive::EndDay { lost, pause_next, .. } => self.end_day(*lost, *pause_next, at),
            Directive::PassDeadlines if self.is_paused => {}
            Directive::PassDeadlines => self.pass_deadlines(at),
            Directive::StopClocks { seconds } => {
                self.clocks.iter_mut().chain(&mut self.set_aside).for_each(|clock| clock.deadline += seconds)
            }
            Directive::TurnBack { date, seconds } => {
                self.date = *date;
                self.clocks.iter_mut().chain(&mut self.set_aside).for_each(|clock| clock.deadline -= seconds);
            }
            Directive::ChangeOptions(options) => self.change_settings(options)?,
            Directive::HostOrder(line) => self.play(None, line, at)?,
            Directive::CorrectName { seat, from, to } => self.rename(self.present(*seat)?, from, to, at)?,
            Directive::Load { seat, side, text } => {
                let layout =
                    G::OWN_FILE.ok_or_else(|| Refusal::unreadable("In this game the host supplies all the cards."))?;
                let sheet = layout.read(text).map_err(|faults| in_file(layout, faults))?;
                G::load(&self.view(Some(self.present(*seat)?)), side, &sheet)?(&mut self.referee(at));
                self.settle(at);
            }
            Directive::Expel(seat) | Directive::ExpelByRuling(seat) => {
                let seat = self.present(*seat)?;
                self.referee(at).dismiss(seat, "is expelled");
                self.settle(at);
            }
            Directive::Remedy { ruling, seat, terms } => {
                self.remedy(Some(*ruling), self.present(*seat)?, terms, at)?;
                self.settle(at);
            }
            Directive::Grant { seat, terms } => {
                self.remedy(None, self.present(*seat)?, terms, at)?;
                self.settle(at);
            }
            Directive::Roll(roll) => {
                let news = roll.announcement(at.dice);
                self.referee(at).announce(Topic::Campaign, news);
            }
            Directive::Reverse { ruling } => {
                self.reverse(*ruling, at);
                self.settle(at);
            }
            Directive::Join(_) => {
                return Err(Refusal::unreadable(
                    "The cards have been dealt, so nobody can join. The host can hand over a seat.",
                ));
            }
            _ => return Err(Refusal::unreadable(format!("That cannot be done in {}.", G::TITLE))),
        }
        Ok(())
    }
}
