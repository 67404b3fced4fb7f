//! Advance orders. Only their player sees them, and the referee gives each when the game comes to wait for it.

use serde::{Deserialize, Serialize};

use super::{
    Session, Tabletop, View, Wait,
    effects::Condition,
    judging::Accepted,
    moves::{Choice, Move, NOW},
    parsed::{self, ParsedOrder},
    session::Occasion,
    shared_orders::with_parts,
};
use crate::kit::{
    chance::Chance,
    dice::Dice,
    name::caseless,
    prose::{capitalized, list},
    refusal::{Cause, Refusal},
    seat::Seat,
};

pub const AHEAD: &str = "Plan ahead";
const MOST_PLANS: usize = 20;

/// How a game takes advance orders.
pub struct Planning<G: Tabletop> {
    /// The first words of a wait, and the orders that can be planned for it.
    pub waits: &'static [(&'static str, &'static [&'static str])],
    /// Orders that can be left standing. None may be a way through a whole turn, or a game could run without end.
    pub standing: &'static [&'static str],
    /// Orders of which one answers its wait. Two such plans are alternatives, and never one for each of two waits.
    pub single: &'static [&'static str],
    /// Turns an imagined game to the start of a seat's next turn, with nothing left to draw. False if it has none.
    pub foresee: fn(&mut G::Open, &mut G::Secret, Seat) -> bool,
    /// Forms for all but that turn's moves.
    pub moves: fn(&View<G>) -> Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub order: String,
    pub condition: String,
    /// It is kept after use.
    pub is_standing: bool,
    /// If it is refused, the plans after it go on.
    pub is_optional: bool,
}

impl Plan {
    fn is_alternative_to<G: Tabletop>(&self, other: &Self) -> bool {
        let has = |plan: &Self, verb: &str| with_parts(&plan.order, |it| it.verb.after(verb).is_some()) == Some(true);
        G::PLANNING.into_iter().flat_map(|it| it.single).any(|verb| has(self, verb) && has(other, verb))
    }

    /// Whether it answers this wait.
    fn is_for<G: Tabletop>(&self, wait: &Wait) -> bool {
        let fits = |parsed: ParsedOrder<'_>| {
            let is_verb = |verb: &&str| parsed.verb.after(verb).is_some();
            let mut waits = G::PLANNING.into_iter().flat_map(|planning| planning.waits);
            parsed.side.is_none_or(|side| caseless(&wait.what).ends_with(&caseless(side.text())))
                && waits.any(|(words, verbs)| wait.what.starts_with(words) && verbs.iter().any(is_verb))
        };
        with_parts(&self.order, fits) == Some(true)
    }
}

/// The blanks that end a form for an advance order. Each of `conditions` is one, and its label.
pub fn with_terms(offer: Move, conditions: &[(&str, &str)], can_stand: bool) -> Move {
    let conditions =
        [("", "Whatever happens")].iter().chain(conditions).map(|(value, label)| Choice::new(*value, *label));
    let offer = if conditions.clone().count() > 1 { offer.one("When", "if", conditions) } else { offer };
    let times = [Choice::new("", "The next time only"), Choice::new("always", "Every time")];
    (if can_stand { offer.one("How often", "", times) } else { offer }).vouched()
}

impl<G: Tabletop> View<G> {
    /// The viewer's next turn as it looks from here, with what they have planned for it done.
    pub(super) fn foreseen(&self) -> Option<Session<G>> {
        let (me, mut dice) = (self.who?, Dice::seeded(Default::default()));
        let mut session = self.imagined(&mut Chance::new(0))?;
        (G::PLANNING?.foresee)(&mut session.open, &mut session.secret, me).then_some(())?;
        let at = &mut Occasion::imagined(&mut dice);
        session.plans = self.plans.iter().filter(|plan| !plan.is_standing).map(|plan| (me, plan.clone())).collect();
        session.step(at);
        let stage = G::stage(&session.open);
        session.settle(at);
        (G::stage(&session.open) == stage && session.view(Some(me)).is_awaited()).then_some(session)
    }

    pub(super) fn moves_ahead(&self) -> Vec<Move> {
        let Some(planning) = G::PLANNING.filter(|_| self.who.is_some()) else { return Vec::new() };
        let turn = (!self.is_awaited()).then(|| self.foreseen()).flatten().map(|session| session.view(self.who));
        let ahead = |offer: Move| {
            let terms = [Choice::new("", "Stop, and ask me"), Choice::new("if possible", "Skip it, and go on")];
            let label = format!("Next turn: {}", offer.label);
            let offer = Move { group: AHEAD, label, order: format!("plan {}", offer.order), ..offer };
            offer.one("If it cannot be done by then", "", terms).vouched()
        };
        let turn = turn.map(|view| view.awaited_moves()).unwrap_or_default();
        let turn = turn.into_iter().filter(|offer| offer.group == NOW && !offer.needs_confirmation);
        let turn = turn.filter(|offer| self.can_plan(&offer.order, false).is_ok());
        turn.map(Move::without_rare_blanks).map(ahead).chain((planning.moves)(self)).collect()
    }

    fn can_plan(&self, order: &str, is_standing: bool) -> Result<(), Refusal> {
        let planning = G::PLANNING.ok_or_else(|| Refusal::unreadable("This game takes no advance orders."))?;
        let mut verbs: Vec<&str> = match is_standing {
            true => planning.standing.to_vec(),
            false => planning.waits.iter().flat_map(|(_, verbs)| *verbs).copied().collect(),
        };
        if with_parts(order, |parsed| verbs.iter().any(|verb| parsed.verb.after(verb).is_some())) == Some(true) {
            return Ok(());
        }
        verbs.sort_unstable();
        verbs.dedup();
        let how = if is_standing { "left standing" } else { "planned" };
        Err(Refusal::unknown(format!("Only these orders can be {how}: {}.", list(verbs, "and"))))
    }

    /// "plan ORDER if CONDITION always"
    pub(super) fn judge_plan(&self, parsed: &ParsedOrder<'_>) -> Result<Accepted<G>, Refusal> {
        self.me()?;
        if parsed.reason.is_some() {
            return Err(Refusal::unknown("A declaration cannot be planned."));
        }
        if self.plans.len() >= MOST_PLANS {
            return Err(Refusal::unknown(format!("You can have at most {MOST_PLANS} advance orders.")));
        }
        let (head, last) = parsed.words.split_at(parsed.words.len().saturating_sub(1));
        let standing = parsed.words.after("always").or(last.after("always").map(|_| head));
        let words = standing.unwrap_or(parsed.words);
        let (order, condition) = words.cuts(&["if"]).last().map_or((words, ""), |(order, rest)| (order, rest.text()));
        let side = parsed.side.map(|side| format!("as {}: ", side.text())).unwrap_or_default();
        let (order, is_optional) = (side + order.text(), condition.eq_ignore_ascii_case("possible"));
        let condition = if is_optional { String::new() } else { condition.to_owned() };
        self.can_plan(&order, standing.is_some())?;
        G::EFFECTS.map(|effects| Condition::read(&condition, effects.language)).transpose()?;
        let plan = Plan { order, condition, is_standing: standing.is_some(), is_optional };
        let turn = self.foreseen().map(|session| session.view(self.who));
        let turn = turn.filter(|view| view.clocks.iter().any(|clock| plan.is_for::<G>(&clock.wait)));
        match turn.as_ref().unwrap_or(self).judge(&plan.order) {
            Err(refusal) if refusal.cause == Cause::Unreadable => Err(refusal),
            Err(refusal)
                if refusal.cause == Cause::UnknownName
                    && self.resolutions().is_empty()
                    && plan.order.split(' ').next() != Some("answer") =>
            {
                Err(refusal)
            }
            _ => Ok(Accepted::Plan(plan)),
        }
    }

    /// "cancel 2", or "cancel all"
    pub(super) fn judge_cancel(&self, parsed: &ParsedOrder<'_>) -> Result<Accepted<G>, Refusal> {
        let words = parsed.words.without(&["plan"]);
        let number = (!words.without(&["all"]).is_empty()).then(|| parsed::number(words)).transpose()?;
        match number.map(|number| number as usize) {
            _ if self.plans.is_empty() => Err(Refusal::unknown("You have no advance order.")),
            Some(number) if !(1..=self.plans.len()).contains(&number) => {
                Err(Refusal::unknown(format!("Your advance orders are numbered 1 to {}.", self.plans.len())))
            }
            number => Ok(Accepted::Cancel(number.map(|number| number - 1))),
        }
    }

    pub fn plan_in_words(&self, plan: &Plan) -> String {
        let language = G::EFFECTS.map(|effects| effects.language).filter(|_| !plan.condition.is_empty());
        let condition = language.and_then(|it| Some(Condition::read(&plan.condition, it).ok()?.in_words(it)));
        let terms = [
            condition.map(|words| format!(", if {words}")),
            plan.is_optional.then(|| ", if possible".to_owned()),
            plan.is_standing.then(|| ", every time".to_owned()),
        ];
        capitalized(self.with_names(&plan.order)) + &terms.into_iter().flatten().collect::<String>()
    }
}

impl<G: Tabletop> Session<G> {
    pub(super) fn add_plan(&mut self, seat: Seat, plan: Plan, at: &mut Occasion<'_>) {
        let words = self.view(Some(seat)).plan_in_words(&plan);
        let is_replaced = |(owner, old): &mut (Seat, Plan)| {
            let has_same_terms = (old.is_standing, &old.condition) == (plan.is_standing, &plan.condition);
            *owner == seat
                && has_same_terms
                && (old.is_alternative_to::<G>(&plan) || (plan.is_standing && *old == plan))
        };
        let has_replaced = self.plans.extract_if(.., is_replaced).count() > 0;
        let instead = if has_replaced { ", in place of the earlier one" } else { "" };
        self.referee(at).tell(seat, format!("Your advance order is noted{instead}: {words}."));
        self.plans.push((seat, plan));
    }

    pub(super) fn cancel_plans(&mut self, seat: Seat, only: Option<usize>, at: &mut Occasion<'_>) {
        let mut places = 0..;
        self.plans.retain(|(owner, _)| *owner != seat || only.is_some_and(|only| places.next() != Some(only)));
        let words = if only.is_some() { "That advance order is" } else { "Your advance orders are" };
        self.referee(at).tell(seat, format!("{words} cancelled."));
    }

    /// Gives or drops one advance order that is due, and returns whether there was one.
    pub(super) fn follow_a_plan(&mut self, at: &mut Occasion<'_>) -> bool {
        let wait_for = |(seat, plan): &(Seat, Plan)| {
            self.clocks.iter().map(|clock| &clock.wait).find(|wait| wait.who == Some(*seat) && plan.is_for::<G>(wait))
        };
        let due =
            self.plans.iter().enumerate().filter_map(|(place, it)| Some((place, it.clone(), wait_for(it)?.clone())));
        let mut due: Vec<_> = due.collect();
        due.sort_by_key(|(_, (_, plan), _)| plan.is_standing);
        for (place, (seat, plan), wait) in due {
            let view = self.view(Some(seat));
            let side = with_parts(&plan.order, |parsed| parsed.side.map(|side| side.text().to_owned())).flatten();
            let judged = view.holds(&side.unwrap_or_default(), &plan.condition).then(|| view.judge(&plan.order));
            if plan.is_standing && !matches!(judged, Some(Ok(Accepted::Move(_)))) {
                continue;
            }
            if !plan.is_standing {
                self.plans.remove(place);
            }
            // What a player had in mind has been shown.
            at.is_final = true;
            let words = view.plan_in_words(&plan);
            match judged {
                Some(Ok(Accepted::Move(effect))) => {
                    self.plans
                        .retain(|(owner, it)| *owner != seat || it.is_standing || !it.is_alternative_to::<G>(&plan));
                    effect(&mut self.referee(at));
                }
                Some(Err(refusal)) => {
                    let rest = if plan.is_optional { "" } else { " The plans after it are dropped too." };
                    self.plans.retain(|(owner, it)| {
                        plan.is_optional || *owner != seat || it.is_standing || !it.is_for::<G>(&wait)
                    });
                    self.referee(at).tell(seat, format!("“{words}” could not be done. {refusal}{rest}"));
                }
                _ => self.referee(at).tell(seat, format!("“{words}” is dropped, as that was not so.")),
            }
            return true;
        }
        false
    }
}
