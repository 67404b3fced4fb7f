//! Whether an order is legal, judged from its player's view alone, and what it does to their own empire.

mod attack;
mod economy;
mod expansion;
mod forces;
mod trade;
mod turn;

use std::borrow::Cow;

use galaxy_engine::{
    draft::Forecast,
    kit::{
        name::Name,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
};

use super::{
    battle::Formation,
    data::{Kind, Stock, Unique},
    event::Change,
    model::{Allowance, BattlePlan, Goods, Planet},
    order::{Order, ReconTarget, Reply},
    view::View,
};

pub(super) use self::{
    forces::ready,
    trade::{can_give, can_receive},
    turn::{phase_is_open, still_playing},
};

type Verdict = Result<Checked, Refusal>;

/// A legal order. Only `check` makes one.
#[derive(Clone, Debug)]
pub struct Checked {
    pub(super) summary: String,
    /// Opening the turn and using allowances: these stand even if a Democracy votes the order down.
    pub(super) opening: Vec<Change>,
    /// Who loses its turn if the vote is lost (G2-5.2).
    pub(super) put_to_vote: Option<String>,
    pub(super) effects: Vec<Change>,
    pub(super) action: Option<Action>,
    pub(super) touches_others: bool,
}

/// The part of an order that needs dice or another empire's secrets.
#[derive(Clone, Debug)]
pub(super) enum Action {
    Explore { name: Option<Name> },
    Recon(ReconTarget),
    EndAllLoans,
    Attack { force: Name, plan: Box<BattlePlan> },
    Blockade { fleet: Name },
    Defend { force: Name, formation: Formation, retreat: Option<Name> },
    Withdraw { to: Option<Name> },
    Offer { to: Seat, gives: Goods, asks: Goods },
    Reply { reply: Reply, number: u32 },
    CallOffLoan { unique: Unique, partner: Seat, is_lent_by_me: bool },
    Resign,
    AnnounceVote,
}

impl Checked {
    fn new(summary: String) -> Self {
        Self {
            summary,
            opening: Vec::new(),
            put_to_vote: None,
            effects: Vec::new(),
            action: None,
            touches_others: false,
        }
    }

    fn using(mut self, allowance: Allowance) -> Self {
        self.opening.push(Change::Used(allowance));
        self
    }

    fn with(mut self, change: Change) -> Self {
        self.effects.push(change);
        self
    }

    fn then(self, action: Action) -> Self {
        Self { action: Some(action), ..self }
    }

    /// Refuses by `rule` if the player cannot afford `what`.
    fn costing(self, view: &View, cost: Stock, what: &str, rule: &'static str) -> Verdict {
        let stock = view.me.stock;
        if let Some((resource, _)) = cost.minus(stock).amounts().next() {
            refuse!(rule, "{what} costs {cost}, and you have {} {resource}.", stock.of(resource));
        }
        Ok(if cost.total() == 0 { self } else { self.with(Change::Stock(stock.minus(cost))) })
    }

    pub(super) fn is_final(&self) -> bool {
        self.touches_others || self.put_to_vote.is_some() || self.action.is_some()
    }

    pub(super) fn apply_to(&self, view: &mut View) {
        self.opening.iter().chain(&self.effects).for_each(|change| view.apply(change));
        match self.action {
            Some(Action::Defend { .. } | Action::Withdraw { .. }) if !view.incoming.is_empty() => {
                drop(view.incoming.remove(0))
            }
            _ => {}
        }
    }

    pub(super) fn foresee(&self, view: &mut View) -> Forecast {
        let rolls = match view.regime().veto {
            6 => "6".to_owned(),
            veto => format!("{veto} or more"),
        };
        self.apply_to(view);
        let vote = self.put_to_vote.as_ref().map(|who| format!(" On a roll of {rolls}, {who} loses its turn instead."));
        Forecast {
            summary: format!("{}{}", self.summary, vote.unwrap_or_default()),
            is_final: self.is_final(),
            needs_confirmation: matches!(self.action, Some(Action::Resign)),
        }
    }
}

pub(super) fn check(view: &View, order: &Order) -> Verdict {
    let mut opening = turn::admit(view, order)?;
    // Forces that wake or are reborn as the turn opens can take its very first order.
    let mut view = Cow::Borrowed(view);
    for change in opening.iter().filter(|change| matches!(change, Change::Force(_))) {
        view.to_mut().apply(change);
    }
    let mut checked = check_admitted(&view, order)?;
    opening.append(&mut checked.opening);
    Ok(Checked { opening, ..checked })
}

fn check_admitted(view: &View, order: &Order) -> Verdict {
    match order {
        Order::Collect { planet, stock } => economy::collect(view, planet, *stock),
        Order::Build { planet, improvement, garrison } => economy::build(view, planet, *improvement, garrison),
        Order::Demolish { improvement, which } => economy::demolish(view, *improvement, which),
        Order::Explore { from, name } => expansion::explore(view, from.as_ref(), name.as_ref()),
        Order::Rename { planet, to } => expansion::rename(view, planet, to),
        Order::Colonize { planet, from } => expansion::colonize(view, planet, from.as_ref()),
        Order::Migrate { population, from, to } => expansion::migrate(view, *population, from, to),
        Order::Grow { planet } => expansion::grow(view, planet),
        Order::Research { technology, from } => expansion::research(view, *technology, from.as_ref()),
        Order::Recon { target, from } => expansion::recon(view, target, from.as_ref()),
        Order::Government(government) => expansion::change_government(view, *government),
        Order::Reinforce { force, units } => forces::reinforce(view, force, *units),
        Order::Upgrade { force, technology } => forces::upgrade(view, force, *technology),
        Order::Move { force, to } => forces::relocate(view, force, to),
        Order::Standing { force, formation } => forces::standing(view, force, formation.as_deref()),
        Order::Disband { force } => forces::disband(view, force),
        Order::Attack(order) => attack::attack(view, order),
        Order::Blockade { fleet } => attack::blockade(view, fleet),
        Order::Lift { fleet } => attack::lift(view, fleet),
        Order::Defend { force, formation, retreat } => attack::defend(view, force, formation, retreat.as_ref()),
        Order::Withdraw { to } => attack::withdraw(view, to.as_ref()),
        Order::Offer { to, gives, asks } => trade::offer(view, *to, gives, asks),
        Order::Reply { reply, offer } => trade::reply(view, *reply, *offer),
        Order::CallOffLoan { unique, partner, is_lent_by_me } => {
            trade::call_off(view, *unique, *partner, *is_lent_by_me)
        }
        Order::FileReport => Ok(turn::file_report(view)),
        Order::Resign => Ok(Checked::new("You resign: your planets and forces leave the game for good.".to_owned())
            .then(Action::Resign)),
        Order::Vote(vote) => turn::vote(view, vote.as_deref()),
        Order::CatchUp => turn::catch_up(view),
        Order::SkipMissedTurns => Ok(turn::skip_missed_turns(view)),
        Order::End => Ok(turn::end(view)),
    }
}

/// One of the player's colonized planets.
fn colony<'a>(view: &'a View, name: &Name, rule: &'static str) -> Result<&'a Planet, Refusal> {
    match (view.me.planet(name), view.me.survey(name)) {
        (Some(planet), _) => Ok(planet),
        (None, Some(_)) => refuse!(rule, "{name} is not colonized yet. First: colonize {}", name.typed()),
        (None, None) => Err(Refusal::unknown(format!("You have no planet called “{name}”."))),
    }
}

/// A colony that can work this turn. `doing` completes "it cannot …".
fn working_colony<'a>(view: &'a View, name: &Name, rule: &'static str, doing: &str) -> Result<&'a Planet, Refusal> {
    let planet = colony(view, name, rule)?;
    if planet.is_blockaded() {
        refuse!("G2-9.2", "{name} is blockaded, so it cannot {doing}. Attack the blockading fleet to free it.");
    }
    if let Some(late) = view.me.catching_up.as_ref().filter(|late| !late.day.planets.contains(name)) {
        refuse!(
            "G2-R3",
            "{name} was blockaded or not yet yours when {} ended, so this missed turn cannot use it.",
            galaxy_engine::kit::prose::day_name(late.day.date)
        );
    }
    Ok(planet)
}

/// Refuses a thing that the edition has removed.
fn on_offer(view: &View, thing: impl Kind, rule: &'static str) -> Result<(), Refusal> {
    if !view.rows().offers(thing) {
        refuse!(rule, "This edition has removed “{thing}”. Choose something else.");
    }
    Ok(())
}

/// G2-R9
fn unused_name(view: &View, name: &Name) -> Result<(), Refusal> {
    match view.me.name_in_use(name) {
        Some(taken) => refuse!("G2-R9", "You already have a planet or force called {taken}. Choose another name."),
        None => Ok(()),
    }
}

/// Another empire that is still in the game. `doing` completes "You cannot … yourself".
fn rival(view: &View, seat: Seat, rule: &'static str, doing: &str) -> Result<(), Refusal> {
    if seat == view.me.seat {
        refuse!(rule, "You cannot {doing} your own empire. Name another.");
    }
    still_in(view, seat)
}

fn still_in(view: &View, seat: Seat) -> Result<(), Refusal> {
    if view.roster.get(seat.index()).is_none_or(|entry| entry.out) {
        refuse!("G2-10.3", "{} is out of the game. Name an empire that is still in it.", view.name_of(seat));
    }
    Ok(())
}
