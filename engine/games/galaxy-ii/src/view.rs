//! What one player may know (G2-R8). It is built by adding, piece by piece, never by stripping the state.

use std::collections::BTreeSet;

use galaxy_engine::kit::{Moment, lookup::Vocabulary, name::Name, prose::capitalized, seat::Seat};
use serde::{Deserialize, Serialize};

use super::{
    battle::{Muster, Side},
    data::{
        Class, Experience, Flow, ForceKind, GovernmentRow, Improvement, Options, Resource, Rows, Technology, Unique,
    },
    event::Change,
    model::*,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub me: Empire,
    pub charted: Charted,
    pub calendar: Calendar,
    pub options: Options,
    /// By seat, the viewer included.
    pub roster: Vec<RosterEntry>,
    pub winners: Option<Vec<Seat>>,
    /// Other empires' fleets, above the viewer's planets and wherever the viewer has one.
    pub sightings: Vec<Sighting>,
    /// Oldest first.
    pub incoming: Vec<Incoming>,
    pub outgoing: Vec<Outgoing>,
    pub offers: Vec<OfferView>,
    pub loans: Vec<LoanView>,
    pub shown_by_me: Vec<Showing>,
    /// Oldest first, with their owners.
    pub shown_to_me: Vec<(Seat, Survey)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RosterEntry {
    pub seat: Seat,
    pub name: Name,
    pub out: bool,
    pub truce_days_left: u32,
    pub vote: Option<Vec<Seat>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    pub planet: PlanetRef,
    pub fleet: ForceRef,
    pub experience: Experience,
}

/// An attack as its defender sees it: no numbers and no formation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incoming {
    pub force: ForceRef,
    pub kind: ForceKind,
    pub experience: Experience,
    pub planet: PlanetRef,
    pub deadline: Moment,
}

impl Incoming {
    /// Tells one attack from the next.
    pub fn key(&self) -> String {
        format!("{}/{}/{}", self.force.owner.0, self.force.name, self.planet.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outgoing {
    pub force: Name,
    pub deadline: Moment,
    /// The planet, as it was named, that this attack was ordered today to go on and invade.
    pub then_invades: Option<PlanetRef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfferView {
    pub number: u32,
    pub partner: Seat,
    pub is_mine: bool,
    pub i_give: Goods,
    pub i_get: Goods,
    /// Day ends until it lapses.
    pub days_left: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoanView {
    pub partner: Seat,
    pub is_lent_by_me: bool,
    pub unique: Unique,
    pub called_off: bool,
}

impl View {
    pub(super) fn of(state: &State, me: &Empire) -> Self {
        let seat = me.seat;
        let incoming = state.attacks_on(seat).filter_map(|attack| {
            Some(Incoming {
                force: attack.force.clone(),
                kind: attack.kind,
                experience: state.force(&attack.force)?.experience,
                planet: attack.plan.target.clone(),
                deadline: attack.deadline,
            })
        });
        let outgoing = state.attacks.iter().filter(|attack| attack.force.owner == seat);
        let showings = || state.showings.iter();
        Self {
            me: me.clone(),
            charted: state.charted.get(seat.index()).cloned().unwrap_or_default(),
            calendar: state.calendar,
            options: state.options.clone(),
            roster: state.empires.iter().map(|empire| roster_entry(state, empire)).collect(),
            winners: state.winners.clone(),
            sightings: sightings(state, me),
            incoming: incoming.collect(),
            outgoing: outgoing.map(|attack| outgoing_view(state, attack)).collect(),
            offers: state.offers.iter().filter_map(|offer| offer_view(state, offer, seat)).collect(),
            loans: state.loans.iter().filter_map(|loan| loan_view(loan, seat)).collect(),
            shown_by_me: showings().filter(|showing| showing.owner == seat).cloned().collect(),
            shown_to_me: showings()
                .filter(|each| each.to == seat)
                .map(|each| (each.owner, each.survey.clone()))
                .collect(),
        }
    }

    pub(super) fn apply(&mut self, change: &Change) {
        self.shown_by_me.iter_mut().for_each(|showing| showing.apply(change));
        self.charted.apply(&self.me, change);
        self.me.apply(change);
    }

    pub fn rows(&self) -> &Rows {
        &self.options.numbers.rows
    }

    /// What the viewer's government does.
    pub fn regime(&self) -> GovernmentRow {
        self.options.numbers.government(self.me.government)
    }

    /// The viewer's buildings that do a standard improvement's work.
    pub fn buildings_as(&self, role: Improvement) -> impl Iterator<Item = (&Planet, &Building)> {
        self.me.buildings().filter(move |(_, building)| self.rows().improvement(building.kind).works_as(role))
    }

    /// By level, with any that the edition has since removed.
    pub fn known_in(&self, class: Class) -> Vec<Technology> {
        let mut known: Vec<Technology> =
            self.me.technologies.iter().copied().filter(|it| it.class() == class).collect();
        known.sort();
        known
    }

    /// The one technology of each class that can be researched now.
    pub fn next_in(&self, class: Class) -> Option<Technology> {
        self.rows().technologies(class).find(|each| !self.me.knows(*each))
    }

    /// G2-7.6: the unique resource for want of which a technology cannot be fitted.
    pub fn lacks_for(&self, technology: Technology) -> Option<Unique> {
        let needs = self.options.numbers.technology(technology).needs.filter(|_| !self.regime().needs_no_uniques);
        needs.filter(|unique| !self.deposits().contains(unique))
    }

    /// The yields and upkeep of all that the viewer has, as the day would end now.
    pub fn flow(&self) -> Flow {
        let (me, rows) = (&self.me, self.rows());
        let free = || me.planets.iter().filter(|planet| !planet.is_blockaded());
        (free().map(|planet| rows.flow(planet.kind)))
            .chain(free().flat_map(Planet::improvements).map(|each| rows.flow(each)))
            .chain(me.technologies.iter().map(|each| rows.flow(*each)))
            .chain(self.deposits().into_iter().map(|each| rows.flow(each)))
            .fold(rows.flow(me.government), Flow::plus)
    }

    pub fn name_of(&self, seat: Seat) -> &str {
        self.roster.get(seat.index()).map_or("an unknown empire", |entry| entry.name.as_str())
    }

    /// The other empires that are still in the game.
    pub fn rivals(&self) -> impl Iterator<Item = &RosterEntry> {
        self.roster.iter().filter(|entry| entry.seat != self.me.seat && !entry.out)
    }

    /// The figures of an empire's own history, by label.
    pub fn tally(&self) -> Vec<(String, u64)> {
        let me = &self.me;
        let totals = [
            ("Planets", me.planets.len() as u64),
            ("Population", me.planets.iter().map(|planet| u64::from(planet.population)).sum()),
            ("Units", me.forces.iter().map(|force| u64::from(force.units)).sum()),
            ("Technologies", me.technologies.len() as u64),
        ];
        let stock = Resource::ALL.iter().map(|&resource| (capitalized(resource), u64::from(me.stock.of(resource))));
        totals.into_iter().map(|(label, total)| (label.to_owned(), total)).chain(stock).collect()
    }

    pub fn enemy_fleet_at(&self, planet: &PlanetRef) -> Option<&Sighting> {
        self.sightings.iter().find(|sighting| sighting.planet == *planet)
    }

    /// One of the viewer's forces, with what its own planet would add in a battle there (G2-8.3, G2-R13).
    pub fn muster(&self, force: &Force, side: Side, at: &PlanetRef) -> Muster {
        let helps = at.owner == self.me.seat && (force.kind == ForceKind::Fleet || side == Side::Defender);
        let planet = self.me.planet(&at.name).filter(|_| helps);
        Muster {
            defences: planet
                .filter(|planet| !planet.is_blockaded())
                .map_or(0, |planet| planet.count_as(force.kind.defence(), self.rows())),
            population: planet.map_or(0, |planet| planet.population),
            ..Muster::of(force, self.me.government)
        }
    }

    /// G2-6.2: the viewer's own deposits that are not lent out.
    pub fn own_deposits(&self) -> Vec<Unique> {
        let mut deposits: Vec<Unique> = self.me.planets.iter().filter_map(|planet| planet.unique).collect();
        for loan in self.loans.iter().filter(|loan| loan.is_lent_by_me) {
            if let Some(lent) = deposits.iter().position(|&unique| unique == loan.unique) {
                deposits.remove(lent);
            }
        }
        deposits
    }

    /// G2-6.2: every deposit that the viewer can use, borrowed ones included.
    pub fn deposits(&self) -> Vec<Unique> {
        let borrowed = self.loans.iter().filter(|loan| !loan.is_lent_by_me).map(|loan| loan.unique);
        self.own_deposits().into_iter().chain(borrowed).collect()
    }

    /// G2-4.6, G2-R5
    pub fn research_cost(&self, technology: Technology) -> u32 {
        self.options.numbers.technology(technology).science.saturating_sub(self.research_discount())
    }

    pub fn research_discount(&self) -> u32 {
        let deposits = self.deposits();
        let discount =
            if self.options.discount_by_kinds { BTreeSet::from_iter(deposits).len() } else { deposits.len() };
        u32::try_from(discount).unwrap_or(u32::MAX)
    }

    /// G2-3.1, less any handicap.
    pub fn yield_of(&self, planet: &Planet) -> u32 {
        self.me.yield_on(planet, self.me.day_in_play(self.calendar.day))
    }
}

fn roster_entry(state: &State, empire: &Empire) -> RosterEntry {
    // G2-R11
    let truce = if empire.has_attacked { 0 } else { state.options.truce_days };
    RosterEntry {
        seat: empire.seat,
        name: empire.name.clone(),
        out: empire.out,
        truce_days_left: truce.saturating_sub(state.calendar.day - empire.joined_on),
        vote: empire.vote.clone(),
    }
}

pub(super) fn sightings(state: &State, me: &Empire) -> Vec<Sighting> {
    let can_see =
        |planet: &PlanetRef| planet.owner == me.seat || me.forces_at(ForceKind::Fleet, planet).next().is_some();
    let mut seen = Vec::new();
    for empire in state.empires.iter().filter(|empire| empire.seat != me.seat) {
        for fleet in empire.forces_of(ForceKind::Fleet) {
            if let Some(planet) = fleet.planet().filter(|planet| can_see(planet)) {
                let fleet_ref = ForceRef { owner: empire.seat, name: fleet.name.clone() };
                seen.push(Sighting { planet: planet.clone(), fleet: fleet_ref, experience: fleet.experience });
            }
        }
    }
    // By name, since the owner's own order would tell the fleets' ages.
    seen.sort_by(|a, b| (a.fleet.owner, &a.fleet.name).cmp(&(b.fleet.owner, &b.fleet.name)));
    seen
}

fn outgoing_view(state: &State, attack: &Attack) -> Outgoing {
    let is_invasion = attack.plan.then_invade.is_some() && attack.declared_on == state.calendar.day;
    let then_invades = is_invasion.then(|| attack.aimed_at.clone());
    Outgoing { force: attack.force.name.clone(), deadline: attack.deadline, then_invades }
}

fn offer_view(state: &State, offer: &Offer, seat: Seat) -> Option<OfferView> {
    let is_mine = offer.from.seat == seat;
    let (mine, theirs, i_give, i_get) = match is_mine {
        true => (offer.from, offer.to, &offer.gives, &offer.asks),
        false => (offer.to, offer.from, &offer.asks, &offer.gives),
    };
    (mine.seat == seat).then(|| OfferView {
        number: mine.number,
        partner: theirs.seat,
        is_mine,
        i_give: i_give.clone(),
        i_get: i_get.clone(),
        days_left: state.options.numbers.offer_days().saturating_sub(state.calendar.day - offer.made_on),
    })
}

fn loan_view(loan: &Loan, seat: Seat) -> Option<LoanView> {
    let is_lent_by_me = loan.source.owner == seat;
    let partner = if is_lent_by_me { loan.borrower } else { loan.source.owner };
    (is_lent_by_me || loan.borrower == seat).then_some(LoanView {
        partner,
        is_lent_by_me,
        unique: loan.unique,
        called_off: loan.called_off,
    })
}
