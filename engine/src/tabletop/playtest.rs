//! A whole game of random legal play, checked after every order.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::date;
use serde_json::Value;

use super::{
    Clock, Session, TableView, Tabletop, View, Who,
    game::{CLOCK, option_fields},
    moves::{Entry, LEAVE, Move, NOW},
    plans::AHEAD,
    scenario::seed_of,
    session::Occasion,
    state::Event,
};
use crate::{
    game::{Directive, View as _},
    kit::{
        HOUR, Moment,
        chance::Chance,
        dice::Dice,
        fields::{FieldKind, Form},
        notice::Audience,
        seat::Seat,
    },
};

const MOST_ORDERS: usize = 30_000;
/// After this the host seldom gives an order unasked. One who reinstates every fallen seat keeps a game going for ever.
const ORDERS_WITH_A_BUSY_HOST: usize = 1_000;
/// Secrecy and the offered moves are dearer to check than the rest.
const ORDERS_BETWEEN_PROBES: u32 = 40;
const ORDERS_BETWEEN_TWINS: u32 = 4;

/// A seat's order, or else a directive.
pub type Step = Result<(Seat, String), Directive>;

/// A game that ended with no fault.
#[derive(Clone, Debug, Default)]
pub struct Playtest {
    pub options: Form,
    pub entries: Vec<Form>,
    /// Each order or directive, and when it was given.
    pub steps: Vec<(Moment, Step)>,
    /// The first word of every kind of order that was accepted.
    pub verbs: BTreeSet<String>,
    pub winners: Vec<Seat>,
    /// Public notices that would have read otherwise, had the hidden cards lain otherwise.
    pub revelations: BTreeSet<String>,
    /// The state after `EARLY_STEPS`, as a snapshot has it.
    pub early_state: String,
    /// The final state, as a snapshot has it.
    pub state: String,
}

impl Playtest {
    pub const EARLY_STEPS: usize = 120;

    pub fn dice(seed: u64) -> Dice {
        Dice::seeded(seed_of(seed))
    }
}

fn random_line(offer: &Move, chance: &mut Chance) -> String {
    let value = |entry: &Entry| match entry {
        Entry::One(choices) => chance.pick(choices).map(|choice| choice.value.clone()).unwrap_or_default(),
        Entry::Many(choices) => {
            let mut values: Vec<&str> = choices.iter().map(|choice| choice.value.as_str()).collect();
            chance.shuffle(&mut values);
            values.truncate(chance.index(choices.len() + 1));
            values.join(", ")
        }
        Entry::Number(first) if chance.one_in(2) => first.map(|number| number.to_string()).unwrap_or_default(),
        Entry::Number(first) => (first.unwrap_or(1) + chance.below(4) as i32 - 1).to_string(),
        Entry::Text => "\"A card\"".to_owned(),
    };
    offer.filled(&offer.blanks.iter().map(|blank| &blank.entry).map(value).collect::<Vec<_>>())
}

/// Mostly what the game waits for. None if a few tries find nothing legal.
fn random_order<G: Tabletop>(view: &View<G>, chance: &mut Chance) -> Option<String> {
    let is_pressing = view.is_awaited() && !chance.one_in(6);
    let mut offers = if !is_pressing && chance.one_in(4) { view.moves_ahead() } else { view.candidates() };
    offers.extend((!view.plans.is_empty()).then(|| Move::new(AHEAD, "Cancel", "cancel all")));
    offers.retain(|offer| offer.group != LEAVE && (offer.group == NOW) == is_pressing);
    (0..8).find_map(|_| Some(random_line(chance.pick(&offers)?, chance)).filter(|line| view.judge(line).is_ok()))
}

/// A copy of the game in which all that `who` may not know is dealt afresh must look the same to them.
fn probe<G: Tabletop>(session: &Session<G>, who: Who, chance: &mut Chance) -> Result<(), String> {
    let mut other = session.clone();
    G::scramble(&other.open, &mut other.secret, who, chance);
    other.plans.retain(|(seat, _)| Some(*seat) == who);
    let (view, twin) = (session.view(who), other.view(who));
    if view.to_json() != twin.to_json() {
        return Err(format!("the view of {who:?} depends on a secret"));
    }
    let moves = view.moves();
    let is_button = |offer: &&Move| {
        !offer.is_vouched_for
            && offer.trial.is_none()
            && offer.blanks.iter().filter(|blank| matches!(blank.entry, Entry::One(_))).count() < 2
    };
    if let Some(refused) = moves.iter().filter(is_button).map(Move::as_offered).find(|line| view.judge(line).is_err()) {
        return Err(format!("“{refused}” is offered and refused"));
    }
    if view.is_awaited() && moves.iter().all(|offer| offer.group != NOW) {
        return Err(format!("{who:?} is awaited and offered no move: {}", view.waiting()));
    }
    Ok(())
}

/// Pairs each name in `own` with the one that stands in its place in `other`.
fn counterparts(own: &Value, other: &Value, pairs: &mut BTreeMap<String, String>) {
    match (own, other) {
        (Value::String(own), Value::String(other)) => drop(pairs.entry(own.clone()).or_insert_with(|| other.clone())),
        (Value::Array(own), Value::Array(other)) => {
            own.iter().zip(other).for_each(|(own, other)| counterparts(own, other, pairs))
        }
        (Value::Object(own), _) => own.iter().for_each(|(key, own)| counterparts(own, &other[key], pairs)),
        _ => {}
    }
}

fn public_notices(events: &[Event]) -> impl Iterator<Item = &String> {
    events.iter().filter_map(|event| match event {
        Event::Told(notice) if notice.audience == Audience::Everyone => Some(&notice.text),
        _ => None,
    })
}

/// What an order has shown to everyone, by what it said and by how far the game ran on.
#[derive(Debug, PartialEq)]
struct Shown {
    notices: Vec<String>,
    clocks: Vec<Clock>,
    can_be_undone: bool,
}

impl Shown {
    fn by<G: Tabletop>(session: &Session<G>, seat: Seat, events: &[Event]) -> Self {
        let can_be_undone = session.undo_for(Some(seat)).is_some();
        Self { notices: public_notices(events).cloned().collect(), clocks: session.clocks.clone(), can_be_undone }
    }
}

/// What an order shows in a copy of the game whose hidden cards are dealt afresh. The order names
/// the cards that have taken the places of its own. None if those do not allow it.
fn told_in_a_twin<G: Tabletop>(
    session: &Session<G>,
    (seat, line): (Seat, &str),
    at: &mut Occasion<'_>,
    chance: &mut Chance,
) -> Option<Shown> {
    let (mut twin, mut pairs) = (session.clone(), BTreeMap::new());
    G::scramble(&twin.open, &mut twin.secret, chance.one_in(2).then_some(seat), chance);
    let [own, other] =
        [session, &twin].map(|each| serde_json::to_value(each.view(Some(seat)).seen).unwrap_or_default());
    counterparts(&own, &other, &mut pairs);
    let renamed = |word: &str| {
        let name = word.trim_end_matches([' ', ',']);
        pairs.get(name).map_or(name, String::as_str).to_owned() + &word[name.len()..]
    };
    // A card that it names may lie face up, and be in the hand as well.
    let is_legal = twin.view(Some(seat)).judge(line).is_ok();
    let line: String = if is_legal { line.to_owned() } else { line.split_inclusive(' ').map(renamed).collect() };
    twin.play(Some(seat), &line, at).ok()?;
    Some(Shown::by(&twin, seat, &at.events))
}

/// A move that can be undone must look the same to its player however the cards that they cannot see lie.
fn check_undo<G: Tabletop>(
    before: &Session<G>,
    after: &Session<G>,
    (seat, line): (Seat, &str),
    at: &mut Occasion<'_>,
    chance: &mut Chance,
) -> Result<(), String> {
    let mut twin = before.clone();
    G::scramble(&twin.open, &mut twin.secret, Some(seat), chance);
    twin.play(Some(seat), line, at).map_err(|refusal| refusal.message)?;
    match twin.view(Some(seat)).to_json() == after.view(Some(seat)).to_json() {
        true => Ok(()),
        false => Err(format!("“{line}” can be undone, and has shown its player a secret")),
    }
}

fn random_options<G: Tabletop>(chance: &mut Chance) -> Form {
    let choice = |field: crate::kit::fields::Field| match field.kind {
        FieldKind::Choice(choices) => Some((field.key.to_owned(), chance.pick(choices)?.0.to_owned())),
        _ => None,
    };
    option_fields::<G>().into_iter().filter_map(choice).collect()
}

struct Tester<G: Tabletop> {
    session: Session<G>,
    chance: Chance,
    dice: Dice,
    now: Moment,
    inventory: BTreeMap<String, i64>,
    result: Playtest,
}

impl<G: Tabletop> Tester<G> {
    fn next_step(&mut self) -> Result<Step, String> {
        let (session, chance) = (&self.session, &mut self.chance);
        let wait = &chance.pick(&session.clocks).ok_or("nobody is awaited, and the game is not over")?.wait;
        let awaited = wait.who;
        let present: Vec<Seat> = session.company.seats().filter(|seat| !session.company.gone.contains(seat)).collect();
        if awaited.is_some_and(|seat| !present.contains(&seat)) {
            return Err("the game waits for a seat that has left".to_owned());
        }
        if chance.one_in(100) {
            self.now += Moment::from(session.company.number(CLOCK)) * HOUR;
            return Ok(Err(Directive::PassDeadlines));
        }
        if chance.one_in(100) {
            return Ok(Err(Directive::EndDay { lost: false, pause_next: false, held: Vec::new() }));
        }
        if let Some(seat) = chance.pick(present.clone()).filter(|_| present.len() > 2 && chance.one_in(3000)) {
            return Ok(Ok((seat, "resign".to_owned())));
        }
        let host = (self.result.steps.len() < ORDERS_WITH_A_BUSY_HOST || chance.one_in(10)).then_some(None);
        let anyone = chance.pick(present.into_iter().map(Some).chain(host)).flatten();
        let aside = chance.one_in(8).then(|| random_order(&session.view(anyone), chance)).flatten();
        let (who, line) = match aside {
            Some(line) => (anyone, line),
            None => {
                let view = session.view(awaited);
                let fallback = view.fallback_for(wait).ok_or_else(|| format!("no default: {}", view.waiting()))?;
                view.judge(&fallback)
                    .map(drop)
                    .map_err(|refusal| format!("the default “{fallback}” is refused: {refusal}"))?;
                (awaited, random_order(&view, chance).unwrap_or(fallback))
            }
        };
        let verb = line.split_once(": ").filter(|_| line.starts_with("as ")).map_or(&*line, |(_, order)| order);
        self.result.verbs.extend(verb.split(' ').next().map(str::to_owned));
        Ok(who.map(|seat| (seat, line.clone())).ok_or(Directive::HostOrder(line)))
    }

    fn take_step(&mut self) -> Result<(), String> {
        let step = self.next_step()?;
        // An advance order shows what its player chose to show, and an undo names cards as they lay before.
        let is_probed = self.session.plans.is_empty() && self.chance.one_in(ORDERS_BETWEEN_TWINS);
        let order = step.as_ref().ok().filter(|(_, line)| is_probed && !["undo", "agree"].contains(&&**line));
        let before = order.map(|_| (self.session.clone(), self.dice.clone()));
        let told_otherwise = order.and_then(|(seat, line)| {
            told_in_a_twin(
                &self.session,
                (*seat, line),
                &mut Occasion::new(&mut self.dice.clone(), self.now),
                &mut self.chance,
            )
        });
        let mut at = Occasion::new(&mut self.dice, self.now);
        match &step {
            Ok((seat, line)) => self.session.play(Some(*seat), line, &mut at),
            Err(directive) => self.session.direct(directive, &mut at),
        }
        .map_err(|refusal| format!("{step:?} is refused: {refusal}"))?;
        let is_logged = public_notices(&at.events).next().is_some();
        if let (Some((seat, line)), Some((before, mut dice))) = (order, before) {
            let own = Shown::by(&self.session, *seat, &at.events);
            let is_remembered = self.session.history.keys().last() > before.history.keys().last();
            if is_remembered {
                let at = &mut Occasion::new(&mut dice, self.now);
                check_undo(&before, &self.session, (*seat, line), at, &mut self.chance)?;
            }
            if let Some(other) = told_otherwise.filter(|other| *other != own) {
                // All that follows the first difference may follow from it.
                let same = own.notices.iter().zip(&other.notices).take_while(|(own, other)| own == other).count();
                match own.notices.get(same).or(other.notices.get(same)) {
                    Some(notice) if !is_remembered => self.result.revelations.insert(notice.clone()),
                    _ => return Err(format!("“{line}” gives a secret away: {own:?}, or else {other:?}")),
                };
            }
        }
        if step.as_ref().is_ok_and(|(_, line)| !line.starts_with("plan ") && line != "cancel all") && !is_logged {
            return Err(format!("{step:?} leaves nothing in the log"));
        }
        self.session.check_inventory(&mut self.inventory).map_err(|fault| format!("after {step:?} {fault}"))?;
        if self.session.clocks.iter().any(|clock| clock.deadline <= self.now) {
            return Err(format!("after {step:?} a deadline has passed"));
        }
        self.result.steps.push((self.now, step));
        if self.result.steps.len() == Playtest::EARLY_STEPS {
            self.result.early_state = serde_json::to_string(&self.session).map_err(|error| error.to_string())?;
        }
        if self.chance.one_in(ORDERS_BETWEEN_PROBES) && self.session.winners.is_none() {
            let who = self.chance.pick(self.session.company.seats().map(Some).chain([None])).flatten();
            probe(&self.session, who, &mut self.chance)?;
        }
        Ok(())
    }
}

pub fn game<G: Tabletop>(seed: u64) -> Result<Playtest, String> {
    let (mut chance, mut dice) = (Chance::new(seed), Playtest::dice(seed));
    // Some settings do not suit some numbers of players.
    let start = |_| {
        let (options, players) = (random_options::<G>(&mut chance), chance.pick(G::PLAYERS)?);
        let entries: Vec<Form> =
            (1..=players).map(|seat| [("name".to_owned(), format!("Player {seat}"))].into()).collect();
        let session =
            Session::<G>::start(date(2008, 12, 13), false, &options, &entries, &mut Occasion::new(&mut dice, 0));
        Some((session.ok()?, Playtest { options, entries, ..Playtest::default() }))
    };
    let (session, result) = (0..50).find_map(start).ok_or("no game could start")?;
    let mut tester = Tester { session, chance, dice, now: 0, inventory: BTreeMap::new(), result };
    for step in 0..MOST_ORDERS {
        if let Some(winners) = tester.session.winners.clone() {
            let state = serde_json::to_string(&tester.session).map_err(|error| error.to_string())?;
            return Ok(Playtest { winners, state, ..tester.result });
        }
        tester.take_step().map_err(|fault| format!("{}, seed {seed}, step {step}: {fault}", G::ID))?;
    }
    Err(format!(
        "{}, seed {seed}: no end after {MOST_ORDERS} orders. {}",
        G::ID,
        tester.session.view(None).in_words().join(" ")
    ))
}
