//! Offers and loans (G2-6, G2-R7).

use galaxy_engine::kit::{notice::Topic, seat::Seat};

use super::Referee;
use crate::{
    check::{can_give, can_receive},
    data::Unique,
    event::{Change, Event},
    model::{Goods, Loan, Offer, Party, Showing, State, Survey},
    order::Reply,
    view::View,
};

impl Referee<'_> {
    pub(super) fn offer(&mut self, from: Seat, to: Seat, gives: Goods, asks: Goods) {
        for survey in &gives.planets {
            self.record(Event::PlanetShown(Showing {
                owner: from,
                to,
                survey: survey.clone(),
                now_called: Some(survey.name.clone()),
            }));
        }
        let [from, to] =
            [from, to].map(|seat| Party { seat, number: self.empire(seat).last_offer_number.saturating_add(1) });
        let price = if asks == Goods::default() { "as a gift".to_owned() } else { format!("for {asks}") };
        self.tell(
            to.seat,
            Topic::Trade,
            format!("Offer {}: {} offers you {gives} {price}.", to.number, self.empire(from.seat).name),
        );
        self.record(Event::OfferMade(Box::new(Offer { from, to, gives, asks, made_on: self.state().calendar.day })));
    }

    pub(super) fn reply(&mut self, seat: Seat, reply: Reply, number: u32) {
        let me = Party { seat, number };
        let Some(offer) = self.state().offers.iter().find(|offer| offer.from == me || offer.to == me).cloned() else {
            return;
        };
        if reply == Reply::Accept && !self.offerer_can_honour(&offer) {
            return self.lapse(&offer);
        }
        self.record(Event::OfferClosed(offer.from));
        let (other, done) = match reply {
            Reply::Accept => (offer.from, "accepted"),
            Reply::Decline => (offer.from, "declined"),
            Reply::Cancel => (offer.to, "cancelled"),
        };
        self.tell(other.seat, Topic::Trade, format!("{} has {done} offer {}.", self.empire(seat).name, other.number));
        if reply == Reply::Accept {
            self.exchange(&offer);
        }
    }

    fn offerer_can_honour(&self, offer: &Offer) -> bool {
        let view = View::of(self.state(), self.empire(offer.from.seat));
        can_give(&view, &offer.gives, offer.to.seat).is_ok() && can_receive(&view, &offer.asks).is_ok()
    }

    /// Both sides give before either receives, so that names are free and nothing is passed straight back.
    fn exchange(&mut self, offer: &Offer) {
        let (from, to) = (offer.from.seat, offer.to.seat);
        self.hand_over(from, to, &offer.gives);
        self.hand_over(to, from, &offer.asks);
        self.receive(to, &offer.gives);
        self.receive(from, &offer.asks);
    }

    fn hand_over(&mut self, giver: Seat, receiver: Seat, goods: &Goods) {
        self.change(giver, Change::Stock(self.empire(giver).stock.minus(goods.stock)));
        for survey in &goods.planets {
            let showing = self
                .state()
                .showings
                .iter()
                .find(|each| (each.owner, each.to, &each.survey) == (giver, receiver, survey));
            if let Some(name) = showing.and_then(|showing| showing.now_called.clone()) {
                self.change(giver, Change::SurveyGone(name));
            }
        }
        for &unique in &goods.loans {
            if let Some(source) = self.state().unlent_deposit(giver, unique) {
                self.record(Event::Loan(Loan { source, borrower: receiver, unique, called_off: false }));
            }
        }
    }

    fn receive(&mut self, seat: Seat, goods: &Goods) {
        self.change(seat, Change::Stock(self.empire(seat).stock.plus(goods.stock)));
        for &technology in &goods.technologies {
            if !self.empire(seat).knows(technology) {
                self.change(seat, Change::Learned(technology));
            }
        }
        for survey in goods.planets.iter().cloned() {
            // G2-R9
            let name = self.empire(seat).free_name(&survey.name);
            if name != survey.name {
                self.tell(
                    seat,
                    Topic::Trade,
                    format!("You already use the name {}, so the new planet is {name}.", survey.name),
                );
            }
            self.change(seat, Change::Surveyed(Survey { name, ..survey }));
        }
        if *goods != Goods::default() {
            self.tell(seat, Topic::Trade, format!("You receive {goods}."));
        }
    }

    /// The same words whatever the cause, so that a lapse tells nothing.
    fn lapse(&mut self, offer: &Offer) {
        self.record(Event::OfferClosed(offer.from));
        for (party, other) in [(offer.from, offer.to), (offer.to, offer.from)] {
            let other = &self.empire(other.seat).name;
            self.tell(
                party.seat,
                Topic::Trade,
                format!("Offer {}, with {other}, has lapsed. Nothing changed hands.", party.number),
            );
        }
    }

    pub(super) fn lapse_offers(&mut self, is_over: impl Fn(&Offer) -> bool) {
        let over: Vec<Offer> = self.state().offers.iter().filter(|offer| is_over(offer)).cloned().collect();
        over.iter().for_each(|offer| self.lapse(offer));
    }

    pub(super) fn end_the_trading_day(&mut self) {
        let days_played = self.state().calendar.day + 1;
        let life = self.state().options.numbers.offer_days();
        self.lapse_offers(|offer| days_played - offer.made_on >= life);
        self.end_loans(|_, loan| loan.called_off);
    }

    pub(super) fn call_off_loan(&mut self, seat: Seat, unique: Unique, partner: Seat, is_lender: bool) {
        let parties = if is_lender { (seat, partner) } else { (partner, seat) };
        let is_it =
            |loan: &&Loan| (loan.source.owner, loan.borrower) == parties && loan.unique == unique && !loan.called_off;
        if let Some(loan) = self.state().loans.iter().find(is_it).cloned() {
            self.record(Event::Loan(Loan { called_off: true, ..loan }));
            self.tell(
                partner,
                Topic::Trade,
                format!("{} has called off the loan of {unique}. It ends with the day.", self.empire(seat).name),
            );
        }
    }

    pub(super) fn end_loans(&mut self, is_over: impl Fn(&State, &Loan) -> bool) {
        let over: Vec<Loan> = self.state().loans.iter().filter(|loan| is_over(self.state(), loan)).cloned().collect();
        for Loan { source, borrower, unique, .. } in over {
            let text = format!(
                "The loan of {unique} from {} to {} has ended.",
                self.empire(source.owner).name,
                self.empire(borrower).name
            );
            self.tell(source.owner, Topic::Trade, text.clone());
            self.tell(borrower, Topic::Trade, text);
            self.record(Event::LoanEnded { source });
        }
    }
}
