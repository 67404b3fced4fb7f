//! Players that are programs. A bot is given its own view and its own findings, and answers with typed orders.
//!
//! It keeps nothing between calls: where it is in its turn, it reads from the view.

mod dealing;
mod economy;
mod expansion;
mod military;
mod random;
mod rivals;
mod talk;
mod temper;

use galaxy_engine::{
    game::BotMessage,
    kit::{chance::Chance, seat::Seat},
};

use super::{
    View,
    check::check,
    data::Government,
    findings::Findings,
    model::{Phase, Progress},
    order::Order,
};

use self::temper::Temper;
pub use self::temper::{Character, Skill};

#[derive(Clone, Debug, PartialEq)]
pub struct Bot {
    pub character: Character,
    pub skill: Skill,
    /// The one that it changes to, and keeps; none to keep what it has.
    pub government: Option<Government>,
    /// It is minding someone else's empire, so it makes no trade, starts no war, and never resigns.
    pub is_caretaker: bool,
    /// A vote to end the game that it is to join.
    pub motion: Option<Vec<Seat>>,
}

/// Orders so far, and the view as they will leave it.
struct Plan<'a> {
    bot: &'a Bot,
    view: View,
    findings: &'a Findings,
    chance: &'a mut Chance,
    lines: Vec<String>,
    /// An order has been given whose outcome must be seen before the next.
    must_look: bool,
}

impl Plan<'_> {
    /// Gives the order if it is legal.
    fn give(&mut self, order: &Order) -> bool {
        let Some(checked) = (!self.must_look).then(|| check(&self.view, order).ok()).flatten() else { return false };
        self.lines.push(order.line(&self.view));
        checked.apply_to(&mut self.view);
        // What these bring cannot make a later order illegal.
        let is_harmless = matches!(order, Order::Offer { .. })
            || (matches!(order, Order::Explore { .. }) && checked.put_to_vote.is_none());
        self.must_look = checked.is_final() && !is_harmless;
        true
    }

    fn take_turn(&mut self) {
        self.give_if(self.view.me.report_unfiled, &Order::FileReport);
        self.shed_excess();
        if self.view.me.turn().progress == Progress::NotOpened && !self.view.me.owed.is_empty() {
            // A few days are worth catching up. More would keep the table waiting, but are not a caretaker's to give
            // up.
            self.give(if self.view.me.owed.len() <= 3 || self.bot.is_caretaker {
                &Order::CatchUp
            } else {
                &Order::SkipMissedTurns
            });
        }
        if self.bot.character == Character::Random {
            return self.play_at_random();
        }
        if self.view.me.turn().progress == Progress::NotOpened {
            self.tidy_up();
            self.deal();
        }
        if self.view.me.turn().phase == Phase::Economy {
            self.work_the_planets();
        }
        if self.view.me.turn().phase <= Phase::Expansion {
            self.expand();
        }
        self.wage_war();
        self.give(&Order::End);
    }

    fn temper(&self) -> Temper {
        self.bot.character.temper(self.bot.skill)
    }

    /// Days since it joined.
    fn age(&self) -> u32 {
        self.view.calendar.day - self.view.me.joined_on
    }

    fn give_if(&mut self, is_wanted: bool, order: &Order) -> bool {
        is_wanted && self.give(order)
    }
}

impl Bot {
    pub fn new(character: Character, government: Option<Government>) -> Self {
        Self { character, skill: Skill::default(), government, is_caretaker: false, motion: None }
    }

    /// Most pressing first.
    pub fn messages(&self, view: View, to: Seat) -> Vec<BotMessage> {
        let (findings, chance) = (&Findings::default(), &mut Chance::new(0));
        Plan { bot: self, view, findings, chance, lines: Vec::new(), must_look: false }.messages(to)
    }

    /// Its next orders, each sure to be legal. Ask again once they are carried out, until there are none.
    /// Without `takes_turn` it only answers attacks, offers and votes.
    pub fn orders(&self, view: View, findings: &Findings, takes_turn: bool, chance: &mut Chance) -> Vec<String> {
        let mut plan = Plan { bot: self, view, findings, chance, lines: Vec::new(), must_look: false };
        plan.answer_attack();
        plan.answer_offers();
        plan.give_if(self.motion.is_some() && plan.view.me.vote != self.motion, &Order::Vote(self.motion.clone()));
        let me = &plan.view.me;
        if takes_turn
            && !plan.view.calendar.paused
            && me.turn().progress != Progress::Ended
            && !me.has_lost(plan.view.calendar.day)
        {
            plan.take_turn();
        }
        plan.lines
    }
}
