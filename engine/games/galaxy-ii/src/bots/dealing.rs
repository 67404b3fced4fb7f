//! A bot's trades, standing orders, and giving up.

use super::{Character, Plan};
use crate::{
    battle::Formation,
    check::{can_give, can_receive},
    data::{Class, ForceKind, Resource, Stock},
    model::Goods,
    order::{Order, Reply, WhichOffer},
    view::OfferView,
};

/// In minerals, on a fertile world's scale: one that yields nothing still counts towards victory.
const PLANET: u32 = 30;
const PLANET_FOR_EACH_YIELD: u32 = 10;
/// For the discount on research, and for an upgrade that it unlocks.
const LOAN: u32 = 3;
const NEEDED_LOAN: u32 = 12;

impl Plan<'_> {
    /// In minerals. What the day's growth and fees need is worth double, and a heap of food or energy half.
    fn price(&self, resource: Resource, amount: u32, is_given: bool) -> u32 {
        let needed = match resource {
            Resource::Food => self.food_for_a_day(),
            Resource::Energy => self.fees(),
            Resource::Minerals | Resource::Science => return amount,
        };
        let held = self.view.me.stock.of(resource);
        let low = if is_given { held.saturating_sub(amount) } else { held };
        let (scarce, heaped) =
            (needed.saturating_sub(low).min(amount), (low + amount).saturating_sub(needed + 30).min(amount));
        amount + scarce - heaped / 2
    }

    fn worth(&self, goods: &Goods, is_given: bool) -> u32 {
        let (view, numbers) = (&self.view, &self.view.options.numbers);
        let stock = goods.stock.amounts().map(|(resource, amount)| self.price(resource, amount, is_given));
        // The giver keeps a technology, and loses only a lead.
        let technologies = goods.technologies.iter().map(|each| match is_given {
            true => numbers.technology(*each).science / 3,
            false if view.me.knows(*each) => 0,
            false => view.research_cost(*each),
        });
        let planets = goods.planets.iter().map(|survey| {
            let yields = view.rows().planet_type(survey.kind).resources().count() as u32;
            PLANET + PLANET_FOR_EACH_YIELD * yields + survey.unique.map_or(0, |_| NEEDED_LOAN)
        });
        let loans = goods.loans.iter().map(|unique| {
            let is_only = view.deposits().iter().filter(|each| *each == unique).count() == usize::from(is_given);
            let is_used = view.me.technologies.iter().any(|each| numbers.technology(*each).needs == Some(*unique));
            if is_only && is_used && !view.regime().needs_no_uniques { NEEDED_LOAN } else { LOAN }
        });
        stock.chain(technologies).chain(planets).chain(loans).fold(0, u32::saturating_add)
    }

    /// The minerals that an offer lacks, for it to be worth taking. The common enemy pays treble.
    pub(super) fn shortfall(&self, offer: &OfferView) -> u32 {
        let markup = if self.common_enemy() == Some(offer.partner) { 3 } else { 1 };
        let price = self.worth(&offer.i_give, true).saturating_mul(markup).saturating_add(1);
        price.saturating_sub(self.worth(&offer.i_get, false))
    }

    pub(super) fn can_settle(&self, offer: &OfferView) -> bool {
        can_receive(&self.view, &offer.i_get).and(can_give(&self.view, &offer.i_give, offer.partner)).is_ok()
    }

    pub(super) fn answer_offers(&mut self) {
        let Some(offer) = self.view.offers.iter().find(|offer| !offer.is_mine && !self.bot.is_caretaker).cloned()
        else {
            return;
        };
        let is_good = match self.bot.character {
            Character::Random => self.chance.one_in(2),
            _ => self.shortfall(&offer) == 0,
        };
        self.give(&Order::Reply {
            reply: if is_good && self.can_settle(&offer) { Reply::Accept } else { Reply::Decline },
            offer: WhichOffer::Number(offer.number),
        });
    }

    /// Once a day, before its turn opens.
    pub(super) fn deal(&mut self) {
        if self.bot.is_caretaker {
            return;
        }
        let (me, prey) = (&self.view.me, self.prey());
        let rivals_planets = me.known.iter().filter(|known| known.force.is_none()).count();
        let is_hopeless = me.planets.len() == 1
            && rivals_planets > 20
            && me.forces.iter().all(|force| force.units < 3)
            && me.stock.minerals < 10
            && self.view.calendar.day > 30;
        let stale = self.view.offers.iter().find(|offer| offer.is_mine && offer.days_left <= 1);
        let unwanted =
            self.view.loans.iter().find(|loan| !loan.called_off && Some(loan.partner) == prey && me.has_attacked);
        // It does not starve an empire that it has a loan with.
        let is_partner = |seat| Some(seat) != prey && self.view.loans.iter().any(|loan| loan.partner == seat);
        let unfriendly = me
            .forces
            .iter()
            .find(|fleet| fleet.blockading && fleet.planet().is_some_and(|planet| is_partner(planet.owner)));
        let unready = me.forces.iter().find(|force| force.standing.is_none() && force.columns() > 1);
        let orders = [
            is_hopeless.then_some(Order::Resign),
            stale.map(|offer| Order::Reply { reply: Reply::Cancel, offer: WhichOffer::Number(offer.number) }),
            unwanted.map(|loan| Order::CallOffLoan {
                unique: loan.unique,
                partner: loan.partner,
                is_lent_by_me: loan.is_lent_by_me,
            }),
            unfriendly.map(|fleet| Order::Lift { fleet: fleet.name.clone() }),
            unready.map(|force| Order::Standing {
                force: force.name.clone(),
                formation: (force.kind == ForceKind::Army || force.units > 20)
                    .then(|| Formation::even(force).columns().to_vec()),
            }),
        ];
        orders.iter().flatten().for_each(|order| _ = self.give(order));
        if self.bot.character == Character::Trader && self.view.offers.is_empty() && self.chance.one_in(2) {
            self.make_an_offer();
        }
    }

    /// A technology, a loan or spare stock, for minerals.
    fn make_an_offer(&mut self) {
        let prey = self.prey().filter(|_| self.view.me.has_attacked);
        let Some(to) = self.chance.pick(self.view.rivals().map(|rival| rival.seat).filter(|seat| Some(*seat) != prey))
        else {
            return;
        };
        let me = &self.view.me;
        let newest = self
            .chance
            .pick(Class::ALL)
            .and_then(|class| self.view.rows().technologies(class).skip(1).filter(|each| me.knows(*each)).last());
        let gives = match self.chance.below(if self.view.regime().trades_only_resources { 1 } else { 3 }) {
            0 => Goods { stock: Stock::only(Resource::Energy, (me.stock.energy / 3).min(20)), ..Goods::default() },
            1 => Goods { technologies: newest.into_iter().collect(), ..Goods::default() },
            _ => Goods { loans: self.chance.pick(self.view.own_deposits()).into_iter().collect(), ..Goods::default() },
        };
        let price = self.worth(&gives, true) * 5 / 4;
        self.give_if(
            price > 0,
            &Order::Offer {
                to,
                gives,
                asks: Goods { stock: Stock::only(Resource::Minerals, price), ..Goods::default() },
            },
        );
    }
}
