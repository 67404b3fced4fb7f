//! A tabletop game in progress, and what an order does to it.

use std::{collections::BTreeMap, sync::Arc};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{
    Clock, Effect, Players, Referee, Report, Tabletop, View, Who,
    bots::BOT,
    cards::Files,
    directives::Correction,
    effects::orders::mark_of,
    game::{entry_fields, option_fields},
    judging::Accepted,
    parsed::ParsedOrder,
    plans::Plan,
    referee::Luck,
    shared_orders::with_parts,
    state::Event,
    undo::History,
};
use crate::kit::{
    Moment,
    dice::{Dice, mix},
    fields::{self, Form},
    name::Name,
    notice::Topic,
    phrase::Line,
    refusal::Refusal,
    seat::Seat,
};

/// The whole state, secrets included.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Session<G: Tabletop> {
    pub company: Arc<Players>,
    pub date: Date,
    pub is_paused: bool,
    pub clocks: Vec<Clock>,
    /// Waits that their own seat interrupted, so that it cannot restart a clock by coming back to one.
    pub(super) set_aside: Vec<Clock>,
    pub winners: Option<Vec<Seat>>,
    pub open: G::Open,
    pub secret: G::Secret,
    reports: u32,
    /// A report day has passed, perhaps in a pause.
    pub is_report_due: bool,
    pub(super) next_settings: Option<Form>,
    pub(super) corrections: Vec<Correction>,
    pub(super) mix: String,
    pub(super) uses: BTreeMap<String, u64>,
    #[serde(default)]
    pub(super) stage: String,
    #[serde(default)]
    pub(super) plans: Vec<(Seat, Plan)>,
    #[serde(default)]
    pub(super) history: History,
}

/// The dice, the time and the events of one order or directive.
pub struct Occasion<'a> {
    pub dice: &'a mut Dice,
    pub now: Moment,
    pub events: Vec<Event>,
    /// Who gives the order; none for a directive.
    pub(super) actor: Option<Who>,
    /// Something has happened that no undo may cross.
    pub(super) is_final: bool,
    /// Nobody will undo it, so nothing is kept for that.
    is_imagined: bool,
}

impl<'a> Occasion<'a> {
    pub fn new(dice: &'a mut Dice, now: Moment) -> Self {
        Self { dice, now, events: Vec::new(), actor: None, is_final: false, is_imagined: false }
    }

    pub(super) fn imagined(dice: &'a mut Dice) -> Self {
        Self { is_imagined: true, ..Self::new(dice, 0) }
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
        let bots = (0..).map(Seat).zip(entries).filter(|(_, entry)| entry.contains_key(BOT));
        let bots = bots.map(|(seat, _)| seat).collect();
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
        let company = Arc::new(Players { names, settings, bots, ..Players::default() });
        let mut session = Self {
            date,
            is_paused,
            mix: mix(entries.iter().flat_map(|entry| entry.values().map(String::as_str))),
            ..Self::of(company, G::Open::default(), G::Secret::default())
        };
        let files = Files::among(options);
        G::check_files(&files)?;
        G::set_up(&mut session.referee(at), &files)?;
        session.settle(at);
        Ok(session)
    }

    fn of(company: Arc<Players>, open: G::Open, secret: G::Secret) -> Self {
        Self {
            company,
            date: Date::default(),
            is_paused: false,
            clocks: Vec::new(),
            set_aside: Vec::new(),
            winners: None,
            open,
            secret,
            reports: 0,
            is_report_due: false,
            next_settings: None,
            corrections: Vec::new(),
            mix: String::new(),
            uses: BTreeMap::new(),
            stage: String::new(),
            plans: Vec::new(),
            history: History::new(),
        }
    }

    /// A game with the view's table and these hidden cards, in which everyone is at their place.
    pub(super) fn around(view: &View<G>, secret: G::Secret) -> Self {
        let company = Players { away: Vec::new(), proposal: None, undo_request: None, ..(*view.company).clone() };
        Self { clocks: view.clocks.clone(), ..Self::of(Arc::new(company), view.open.clone(), secret) }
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
            plans: self.plans.iter().filter(|(seat, _)| Some(*seat) == who).map(|(_, plan)| plan.clone()).collect(),
            undo: self.undo_for(who),
        }
    }

    pub(super) fn referee<'a>(&'a mut self, at: &'a mut Occasion<'_>) -> Referee<'a, G> {
        let luck = Luck { dice: at.dice, mix: &self.mix, uses: &mut self.uses, events: &mut at.events };
        Referee { open: &mut self.open, secret: &mut self.secret, company: &mut self.company, luck }
    }

    /// A refused order changes nothing.
    pub fn play(&mut self, who: Who, line: &str, at: &mut Occasion<'_>) -> Result<(), Refusal> {
        let accepted = self.view(who).judge(line)?;
        at.actor = Some(who);
        if let Some(seat) = who.filter(|seat| self.company.away.contains(seat)) {
            Arc::make_mut(&mut self.company).away.retain(|each| *each != seat);
            self.referee(at).log_of(seat, if line == "back by bot" { "is played by a bot" } else { "is back" });
        }
        let own: Vec<Clock> = self.clocks.iter().filter(|clock| clock.wait.who == who).cloned().collect();
        self.set_aside.retain(|old| own.iter().all(|clock| clock.wait != old.wait));
        self.set_aside.extend(own);
        match accepted {
            Accepted::Move(_) if self.needs_a_second(who, line, at) => {
                self.propose(who, None, line, "That would end the game", at)?
            }
            Accepted::Move(effect) => {
                self.make_move(who, line, effect, at);
                return Ok(());
            }
            Accepted::Remark(effect) => effect(&mut self.referee(at)),
            Accepted::Second => self.second(who, at),
            Accepted::Plan(plan) => self.add_plan(who.unwrap_or_default(), plan, at),
            Accepted::Cancel(only) => self.cancel_plans(who.unwrap_or_default(), only, at),
            Accepted::Undo => self.ask_to_undo(who, at),
            Accepted::Agree => self.agree_to_undo(who, at),
        }
        at.is_final = false;
        self.settle(at);
        if at.is_final {
            self.forget_moves();
        }
        Ok(())
    }

    fn make_move(&mut self, who: Who, line: &str, effect: Effect<G>, at: &mut Occasion<'_>) {
        let parts = |parsed: ParsedOrder<'_>| {
            let is_face_down = G::FACE_DOWN.iter().any(|verb| parsed.verb.after(verb).is_some());
            let order = format!("{} {}", parsed.verb.text(), parsed.words.as_written());
            let declared =
                parsed.reason.as_deref().map(|reason| (order.trim().to_owned(), mark_of::<G>(&parsed, reason)));
            (is_face_down, declared)
        };
        let (is_face_down, declared) = with_parts(line, parts).unwrap_or_default();
        let before = (!at.is_imagined).then(|| (self.position(), self.uses.clone(), self.company.gone.len()));
        let first_event = at.events.len();
        let own = self.clocks.iter().filter(|clock| clock.wait.who == who && before.is_some());
        let clocks = own.map(|clock| Clock { deadline: clock.deadline - at.now, ..clock.clone() }).collect();
        self.drop_undo_request();
        if let Some((order, mark)) = declared {
            self.note_declaration(who, order, mark);
        }
        effect(&mut self.referee(at));
        let moved = (is_face_down && before.is_some()).then(|| self.secret.clone());
        self.settle(at);
        let Some((position, uses, gone)) = before else { return };
        let has_shown_nothing = self.secret == *moved.as_ref().unwrap_or(&position.secret) && self.uses == uses;
        if has_shown_nothing && !at.is_final && self.winners.is_none() && self.company.gone.len() == gone {
            self.remember_move(who, &position, clocks, &at.events[first_event..]);
        } else {
            self.forget_moves();
        }
    }

    /// `seat` is that of a host who plays.
    pub(super) fn propose(
        &mut self,
        who: Who,
        seat: Option<Seat>,
        line: &str,
        why: &str,
        at: &mut Occasion<'_>,
    ) -> Result<(), Refusal> {
        let order = Line::new(line)?.order().to_owned();
        let news = format!("{} declares “{order}”. {why}, so another player must second it.", self.company.name(who));
        let company = Arc::make_mut(&mut self.company);
        (company.proposal, company.proposers_seat) = (Some((who, order)), seat);
        self.referee(at).announce(Topic::Campaign, news);
        Ok(())
    }

    fn second(&mut self, who: Who, at: &mut Occasion<'_>) {
        let proposal = Arc::make_mut(&mut self.company).proposal.take();
        self.referee(at).log_of(who, "seconds the declaration");
        self.forget_moves();
        match proposal.map(|(proposer, order)| self.view(proposer).judge(&order)) {
            Some(Ok(Accepted::Move(effect))) => effect(&mut self.referee(at)),
            _ => self.referee(at).log("The declaration can no longer be carried out."),
        }
    }

    /// Tries a declaration on a copy of the game.
    fn needs_a_second(&self, who: Who, line: &str, at: &Occasion<'_>) -> bool {
        let has_company = self.company.seats().any(|seat| Some(seat) != who && !self.company.gone.contains(&seat));
        if !G::SECONDS_ENDINGS || !has_company || with_parts(line, |parsed| parsed.reason.is_some()) != Some(true) {
            return false;
        }
        let (mut trial, mut dice) = (self.clone(), at.dice.clone());
        let mut occasion = Occasion::new(&mut dice, at.now);
        let Ok(Accepted::Move(effect)) = trial.view(who).judge(line) else { return false };
        effect(&mut trial.referee(&mut occasion));
        G::settle(&mut trial.referee(&mut occasion));
        G::winners(&trial.open).is_some()
    }

    /// Fails if play has made or lost anything since `counted`, which it renews.
    pub(super) fn check_inventory(&self, counted: &mut BTreeMap<String, i64>) -> Result<(), String> {
        let mut now = BTreeMap::<String, i64>::new();
        G::inventory(&self.open, &self.secret)
            .into_iter()
            .for_each(|(name, count)| *now.entry(name).or_default() += count);
        if let Some((name, count)) = counted.iter().find(|(name, count)| now.get(*name) != Some(*count)) {
            return Err(format!("there are {:?} of {name}, not {count}", now.get(name)));
        }
        *counted = now;
        Ok(())
    }

    pub(super) fn report(&mut self, at: &mut Occasion<'_>) {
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
}
