//! Events into state. No rule is decided here.

use galaxy_engine::kit::{notice::Audience, seat::Seat};

use super::{
    data::{ForceKind, Options},
    event::{Change, Event},
    model::*,
};

impl State {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Calendar(calendar) => self.calendar = *calendar,
            Event::Options { current, next } => {
                (self.options, self.next_options) = (Options::clone(current), next.as_deref().cloned())
            }
            Event::Joined { empire, mix } => {
                let fleets = empire.forces_of(ForceKind::Fleet);
                self.arrivals.extend(fleets.map(|fleet| ForceRef { owner: empire.seat, name: fleet.name.clone() }));
                self.empires.push(Empire::clone(empire));
                self.luck.push(Luck { mix: mix.clone(), rolled: [0; 2] });
                self.chart_all();
            }
            Event::Changed(seat, change) => self.apply_change(*seat, change),
            Event::Rolled { seat, purpose, .. } => {
                if let Some(luck) = self.luck.get_mut(seat.index()) {
                    luck.rolled[*purpose as usize] += 1;
                }
            }
            Event::Drew { name, is_fresh, .. } => {
                self.deck.drawn.retain(|_| !is_fresh);
                self.deck.drawn.push(*name);
                self.deck.draws += 1;
            }

            Event::Revealed { to, things } => self.edit_knowledge(*to, &[], things),
            Event::Forgotten { by, things } => self.edit_knowledge(*by, things, &[]),
            Event::Census(things) => {
                self.common_knowledge.clear();
                self.empires.iter_mut().for_each(|empire| empire.known.clear());
                self.edit_knowledge(Audience::Everyone, &[], things);
            }

            Event::AttackDeclared(attack) => self.attacks.push(Attack::clone(attack)),
            Event::AttackEngaged { force, defender } => {
                for attack in self.attacks.iter_mut().filter(|attack| attack.force == *force) {
                    attack.defender = Some(*defender);
                }
            }
            Event::AttackClosed(force) => self.attacks.retain(|attack| attack.force != *force),
            Event::ClocksStopped { seconds } => {
                self.attacks.iter_mut().for_each(|attack| attack.deadline = attack.deadline.saturating_add(*seconds));
            }
            Event::PlanetPassed { from, to } => {
                let capture = self.planet(to).map(|planet| (to.clone(), planet.kind));
                for empire in self.empires.iter_mut().filter(|it| [from.owner, to.owner].contains(&it.seat)) {
                    empire.captures.extend(capture.clone());
                }
                self.redirect(from, to);
            }
            Event::PlanetVanished(planet) => {
                for attack in &mut self.attacks {
                    attack.origin.take_if(|origin| origin == planet);
                }
            }

            Event::PlanetShown(showing) => {
                self.showings
                    .retain(|old| (old.owner, old.to, &old.survey) != (showing.owner, showing.to, &showing.survey));
                self.showings.push(showing.clone());
            }
            Event::OfferMade(offer) => {
                for party in [offer.from, offer.to] {
                    if let Some(empire) = self.empires.get_mut(party.seat.index()) {
                        empire.last_offer_number = party.number;
                    }
                }
                self.offers.push(Offer::clone(offer));
            }
            Event::OfferClosed(from) => self.offers.retain(|offer| offer.from != *from),
            Event::Loan(loan) => put(&mut self.loans, loan, |each| each.source == loan.source),
            Event::LoanEnded { source } => self.loans.retain(|loan| loan.source != *source),

            Event::Sanctioned(sanction) => self.sanctions.push(Sanction::clone(sanction)),
            Event::SanctionsLifted { ruling } => self.sanctions.retain(|sanction| sanction.ruling != *ruling),
            Event::AnswerExtended { defender, seconds } => {
                let waiting = self.attacks.iter_mut().filter(|attack| attack.defender == Some(*defender));
                waiting.for_each(|attack| attack.deadline = attack.deadline.saturating_add(*seconds));
            }
            Event::NameCorrected { seat, from: Some(from), to } => self.rename(*seat, from, to),
            Event::NameCorrected { seat, from: None, to } => {
                self.empires.get_mut(seat.index()).into_iter().for_each(|empire| empire.name.clone_from(to));
            }

            Event::Told(_) | Event::Reported(_) => {}
            Event::Ended { winners } => self.winners = Some(winners.clone()),
        }
    }

    fn apply_change(&mut self, seat: Seat, change: &Change) {
        let Some(empire) = self.empires.get_mut(seat.index()) else { return };
        match change {
            Change::Force(fleet)
                if fleet.kind == ForceKind::Fleet
                    && empire.force(&fleet.name).is_none_or(|old| old.location != fleet.location) =>
            {
                let arrival = ForceRef { owner: seat, name: fleet.name.clone() };
                self.arrivals.retain(|each| *each != arrival);
                self.arrivals.push(arrival);
            }
            Change::ForceLost(name) => self.arrivals.retain(|each| each.owner != seat || each.name != *name),
            _ => {}
        }
        self.showings.iter_mut().filter(|showing| showing.owner == seat).for_each(|showing| showing.apply(change));
        self.charted.get_mut(seat.index()).into_iter().for_each(|charted| charted.apply(empire, change));
        empire.apply(change);
    }

    fn chart_all(&mut self) {
        self.charted.resize_with(self.empires.len(), Charted::default);
        self.charted.iter_mut().zip(&self.empires).for_each(|(charted, empire)| charted.add_all(empire));
    }

    fn edit_knowledge(&mut self, audience: Audience, forgotten: &[Known], learned: &[Known]) {
        if audience == Audience::Everyone {
            self.common_knowledge.retain(|thing| !forgotten.contains(thing));
            self.common_knowledge.extend(learned.iter().cloned());
        }
        for empire in &mut self.empires {
            if audience == Audience::Everyone || audience == Audience::Only(empire.seat) {
                empire.known.retain(|thing| !forgotten.contains(thing));
                empire.known.extend(learned.iter().filter(|thing| thing.owner != empire.seat).cloned());
            }
        }
        let mut planets = learned.iter().filter(|thing| thing.force.is_none());
        let lacks = |planet: &Known, seat: Seat| {
            let charted = self.charted.get(seat.index()).map(Charted::colonies).unwrap_or_default();
            !charted.iter().any(|each| each.owner == planet.owner && each.name == planet.name)
        };
        if planets.any(|planet| self.empires.iter().any(|it| it.known.contains(planet) && lacks(planet, it.seat))) {
            self.chart_all();
        }
    }

    fn redirect(&mut self, from: &PlanetRef, to: &PlanetRef) {
        let locations = self.empires.iter_mut().flat_map(|empire| &mut empire.forces).filter_map(|force| {
            match &mut force.location {
                Location::At(planet) => Some(planet),
                Location::Aboard(_) | Location::InTransit(_) => None,
            }
        });
        let routes =
            self.attacks.iter_mut().flat_map(|attack| attack.origin.iter_mut().chain([&mut attack.plan.target]));
        locations.chain(routes).filter(|planet| *planet == from).for_each(|planet| planet.clone_from(to));
    }
}

impl Showing {
    pub(super) fn apply(&mut self, change: &Change) {
        match change {
            Change::Renamed { from, to } if self.now_called.as_ref() == Some(from) => {
                self.now_called = Some(to.clone())
            }
            Change::SurveyGone(name) if self.now_called.as_ref() == Some(name) => self.now_called = None,
            Change::Surveyed(survey) if self.now_called.is_none() && *survey == self.survey => {
                self.now_called = Some(survey.name.clone())
            }
            _ => {}
        }
    }
}

impl Empire {
    pub(super) fn apply(&mut self, change: &Change) {
        match change {
            Change::Stock(stock) => self.stock = *stock,
            Change::Government(government) => self.government = *government,
            Change::Learned(technology) => self.technologies.push(*technology),
            Change::Planet(planet) => {
                let serials = planet.buildings.iter().map(|building| building.serial.saturating_add(1));
                self.next_serial = serials.fold(self.next_serial, u32::max);
                put(&mut self.planets, planet, |each| each.name == planet.name);
            }
            Change::PlanetLost(name) => self.planets.retain(|planet| planet.name != *name),
            Change::Surveyed(survey) => self.uncolonized.push(survey.clone()),
            Change::Renamed { from, to } => {
                self.uncolonized
                    .iter_mut()
                    .filter(|survey| survey.name == *from)
                    .for_each(|survey| survey.name = to.clone());
            }
            Change::SurveyGone(name) => self.uncolonized.retain(|survey| survey.name != *name),
            Change::Force(force) => put(&mut self.forces, force, |each| each.name == force.name),
            Change::ForceLost(name) => self.forces.retain(|force| force.name != *name),

            Change::OrderCounted => self.orders_today = self.orders_today.saturating_add(1),
            Change::TurnOpened { day } => {
                self.turn_mut().progress = Progress::Open;
                self.last_turn_on = *day;
            }
            Change::PhaseEntered(phase) => self.turn_mut().phase = *phase,
            Change::Used(allowance) => self.turn_mut().used.push(allowance.clone()),
            Change::TurnEnded => {
                if self.catching_up.take().is_none() {
                    self.turn_mut().progress = Progress::Ended;
                }
            }
            Change::CatchUpBegan => {
                self.catching_up =
                    (!self.owed.is_empty()).then(|| LateTurn { day: self.owed.remove(0), turn: Turn::default() });
            }
            Change::Owed(day) => self.owed.insert(self.owed.partition_point(|each| each.date <= day.date), day.clone()),
            Change::OwedLapsed(days) => drop(self.owed.drain(..self.owed.len().min(*days))),
            Change::MissedLapsed(days) => self.owed.extract_if(.., |day| !day.is_whole).take(*days).for_each(drop),
            Change::TurnHeld(day) => self.held = Some(LateTurn { day: day.clone(), turn: self.today.clone() }),
            Change::HeldTurnResumed => self.playing_held = true,
            Change::HeldTurnDropped => (self.held, self.playing_held) = (None, false),
            Change::NewDay => (self.today, self.catching_up, self.orders_today) = (Turn::default(), None, 0),

            Change::Attacked => self.has_attacked = true,
            Change::ReportUnfiled(unfiled) => self.report_unfiled = *unfiled,
            Change::YieldCut(cut) => self.yield_cuts = Vec::from_iter(*cut),
            Change::YieldCuts(cuts) => self.yield_cuts.clone_from(cuts),
            Change::LostTurns(turns) => self.lost_turns.clone_from(turns),
            Change::LostDays(days) => self.lost_days.clone_from(days),
            Change::Voted(vote) => self.vote.clone_from(vote),
            Change::Out => self.out = true,
        }
    }

    fn turn_mut(&mut self) -> &mut Turn {
        let held = self.held.as_mut().filter(|_| self.playing_held);
        self.catching_up.as_mut().or(held).map_or(&mut self.today, |late| &mut late.turn)
    }
}

fn put<T: Clone>(items: &mut Vec<T>, item: &T, is_same: impl Fn(&T) -> bool) {
    match items.iter_mut().find(|each| is_same(each)) {
        Some(old) => old.clone_from(item),
        None => items.push(item.clone()),
    }
}
