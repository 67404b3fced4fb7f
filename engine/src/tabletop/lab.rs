//! Many games between bots, and what they add up to.

use std::collections::BTreeMap;

use jiff::civil::date;

use super::{Session, Tabletop, Who, scenario::seed_of, session::Occasion, shared_orders::verb_of};
use crate::kit::{
    bots::{Lineup, Strength},
    chance::Chance,
    dice::Dice,
    fields::Form,
    lookup::vocabulary,
    rates::Rate,
    seat::Seat,
};

const MOST_ORDERS: u64 = 20_000;
const MOST_PLANNED: usize = 12;
const FAULTS_KEPT: usize = 10;

#[derive(Clone, Debug)]
pub struct Study {
    pub settings: Form,
    /// None for the game's usual number.
    pub players: Option<usize>,
    pub lineup: Lineup,
    pub ahead: Ahead,
}

// How far the players use advance orders. With `All`, they also plan their turns while they wait.
vocabulary!(Ahead, "a use of advance orders" { None = "none", Standing = "standing", All = "all" });

/// Whole numbers only, so that the order in which games are added makes no difference.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: u64,
    pub finished: u64,
    /// By verb.
    pub orders: BTreeMap<String, u64>,
    /// Times that play stood still for someone who had not just moved. Those awaited together count once.
    pub waits: u64,
    /// Times that play went round the table, in hundredths.
    pub rounds: u64,
    pub seats: BTreeMap<String, Rate>,
    /// A team counts once in a game.
    pub teams: BTreeMap<String, Rate>,
    pub strategies: BTreeMap<String, Rate>,
    pub faulty: u64,
    /// The first few, by seed.
    pub faults: BTreeMap<u64, String>,
}

impl Tally {
    pub fn plus(mut self, other: Self) -> Self {
        fn add<V: Default + std::ops::AddAssign>(sums: &mut BTreeMap<String, V>, more: BTreeMap<String, V>) {
            more.into_iter().for_each(|(key, value)| *sums.entry(key).or_default() += value);
        }
        self.games += other.games;
        self.finished += other.finished;
        self.waits += other.waits;
        self.rounds += other.rounds;
        self.faulty += other.faulty;
        add(&mut self.orders, other.orders);
        add(&mut self.seats, other.seats);
        add(&mut self.teams, other.teams);
        add(&mut self.strategies, other.strategies);
        self.faults.extend(other.faults);
        self.faults = self.faults.into_iter().take(FAULTS_KEPT).collect();
        self
    }
}

struct Game<'a, G: Tabletop> {
    study: &'a Study,
    seed: u64,
    session: Session<G>,
    dice: Dice,
    chance: Chance,
    inventory: BTreeMap<String, i64>,
    tally: Tally,
}

impl<G: Tabletop> Game<'_, G> {
    fn team(&self, seat: Seat) -> Option<String> {
        (G::MIND?.team)(&self.session.open, &self.session.secret, seat).map(str::to_owned)
    }

    fn strength(&self, seat: Seat) -> Strength {
        self.study.lineup.strength(seat.index(), self.session.company.names.len(), self.team(seat).as_ref(), self.seed)
    }

    fn give(&mut self, who: Who, order: &str) -> Result<(), String> {
        let played = self.session.play(who, order, &mut Occasion::imagined(&mut self.dice));
        played.map_err(|refusal| format!("“{order}” is refused: {refusal}"))?;
        *self.tally.orders.entry(verb_of(order).unwrap_or_default()).or_default() += 1;
        if self.tally.orders.values().sum::<u64>() > MOST_ORDERS {
            return Err(format!("there is no end after {MOST_ORDERS} orders"));
        }
        self.session.check_inventory(&mut self.inventory).map_err(|fault| format!("after “{order}” {fault}"))
    }

    /// What a waiting player would plan, from the table as it stands.
    fn plans(&mut self, seat: Seat) -> Vec<String> {
        let view = self.session.view(Some(seat));
        let standing = G::MIND.map(|mind| (mind.standing_orders)(&view)).unwrap_or_default();
        let mut orders: Vec<String> = standing.iter().map(|order| format!("plan {order} always")).collect();
        orders.splice(..0, (!view.plans.is_empty()).then(|| "cancel all".to_owned()));
        let unplanned = super::View { plans: Vec::new(), ..view };
        let Some(mut turn) =
            (self.study.ahead == Ahead::All && !unplanned.is_awaited()).then(|| unplanned.foreseen()).flatten()
        else {
            return orders;
        };
        let (stage, mut dice) = (G::stage(&turn.open), Dice::seeded(seed_of(self.chance.bits())));
        for _ in 0..MOST_PLANNED {
            let order = turn.view(Some(seat)).bots_order(self.strength(seat), &mut self.chance);
            let Some(order) = order.filter(|_| G::stage(&turn.open) == stage) else { break };
            let at = &mut Occasion::imagined(&mut dice);
            if turn.play(Some(seat), &order, at).is_err() {
                break;
            }
            orders.push(format!("plan {order} if possible"));
        }
        orders
    }

    /// Everyone looks at the table once. Those who are awaited play on until they are not.
    fn pass_a_wait(&mut self) -> Result<(), String> {
        let mut awaited: Vec<Who> = self.session.clocks.iter().map(|clock| clock.wait.who).collect();
        awaited.dedup();
        if awaited.is_empty() {
            return Err("nobody is awaited, and the game is not over".to_owned());
        }
        self.tally.waits += 1;
        for seat in self.session.company.seats().filter(|_| self.study.ahead != Ahead::None) {
            for order in self.plans(seat) {
                // The table may have moved on, and a plan may name what only an imagined game holds.
                if self.session.view(Some(seat)).judge(&order).is_ok() {
                    self.give(Some(seat), &order)?;
                }
            }
        }
        for who in awaited {
            while let Some(clock) = self.session.clocks.iter().find(|clock| clock.wait.who == who) {
                let view = self.session.view(who);
                let order = match who {
                    Some(seat) => view.bots_order(self.strength(seat), &mut self.chance),
                    None => view.fallback_for(&clock.wait),
                };
                self.give(who, &order.ok_or_else(|| format!("there is no move: {}", view.waiting()))?)?;
            }
        }
        Ok(())
    }

    fn play(mut self) -> Result<Tally, String> {
        while self.session.winners.is_none() {
            self.pass_a_wait()?;
        }
        for seat in self.session.company.seats() {
            let rate = Rate { wins: self.session.winners.iter().flatten().any(|it| *it == seat).into(), seats: 1 };
            self.tally.seats.insert(format!("Seat {}", seat.0 + 1), rate);
            *self.tally.strategies.entry(self.strength(seat).key().to_owned()).or_default() += rate;
            self.team(seat).map(|team| self.tally.teams.insert(team, rate));
        }
        Ok(Tally { finished: 1, rounds: G::MIND.map_or(0, |mind| (mind.rounds)(&self.session.open)), ..self.tally })
    }
}

/// One game, which depends on its seed alone. It fails if no game can start so.
pub(super) fn play<G: Tabletop>(study: &Study, seed: u64) -> Result<Tally, String> {
    let mind = G::MIND.ok_or("this game has no bots")?;
    if let Some(team) = study.lineup.teams().find(|team| !mind.teams.iter().any(|it| it.eq_ignore_ascii_case(team))) {
        return Err(format!("this game has no team “{team}”"));
    }
    let players = study.players.unwrap_or(mind.usual_players.max(study.lineup.seats()));
    let entries: Vec<Form> = (1..=players).map(|seat| [("name".to_owned(), format!("Seat {seat}"))].into()).collect();
    let mut dice = Dice::seeded(seed_of(seed));
    let start =
        Session::start(date(2008, 12, 13), false, &study.settings, &entries, &mut Occasion::imagined(&mut dice));
    let session = start.map_err(|refusal| refusal.message)?;
    let tally = Tally { games: 1, ..Tally::default() };
    let game = Game::<G> { study, seed, session, dice, chance: Chance::new(seed), inventory: BTreeMap::new(), tally };
    Ok(game.play().unwrap_or_else(|fault| Tally {
        games: 1,
        faulty: 1,
        faults: [(seed, fault)].into(),
        ..Tally::default()
    }))
}
