//! A ruling's remedies, and their reversal (G2-2.4).
//!
//! Whether one is accepted, and what is announced, depend only on what everyone knows. What it really took is told to its owner alone.

use std::cmp::Reverse;

use jiff::ToSpan;

use super::{Referee, host::number};
use crate::{
    galaxy_ii::{
        data::{Stock, limits::MAX_SIZE},
        event::{Change, Event},
        model::{Force, Known, MissedDay, Sanction, YieldCut},
    },
    kit::{
        HOUR,
        fields::{self, Field, FieldKind, Form},
        lookup::Vocabulary,
        name::{Name, caseless},
        notice::Topic,
        prose::{count, list},
        refusal::{Refusal, refuse},
        seat::Seat,
    },
};

pub fn remedy_fields() -> crate::registry::FieldGroups {
    let name = |key, label, hint| Field { key, label, hint, rule: None, kind: FieldKind::Name { required: false } };
    let mut handicap = super::handicap_fields();
    handicap.retain(|field| field.key != "days");
    handicap.extend([
        number("days", "Days of lower yield", "After the rest of today.", 365),
        number("lost_population", "Population lost", "", MAX_SIZE),
        number("lost_turns", "Turns lost", "From tomorrow.", 7),
    ]);
    let correction = vec![
        number("give_food", "Food given", "", MAX_SIZE),
        number("give_energy", "Energy given", "", MAX_SIZE),
        number("give_minerals", "Minerals given", "", MAX_SIZE),
        number("give_science", "Science given", "", MAX_SIZE),
        number("give_population", "Population given", "", MAX_SIZE),
        number("give_units", "Units given", "", MAX_SIZE),
        number("lost_units", "Units taken", "", MAX_SIZE),
        number("hours", "More hours to answer", "For attacks now waiting on it.", 720),
    ];
    let subjects = vec![
        name("planet", "Planet", "For population: a publicly known one. Otherwise its most populous."),
        name("force", "Army or fleet", "For units: a publicly known one."),
    ];
    vec![("Handicap", handicap), ("Correction and time", correction), ("Where", subjects)]
}

struct Terms {
    fine: Stock,
    gift: Stock,
    population: i64,
    planet: Option<Name>,
    units: i64,
    force: Option<Name>,
    cut: Option<(u32, u32)>,
    lost_turns: u32,
    hours: u32,
}

impl Terms {
    fn phrases(&self) -> Vec<String> {
        let moved = |amount: i64, what: String, place: String| {
            format!("{} {what} {place}", if amount > 0 { "a gain of" } else { "a loss of" })
        };
        let planet = format!("on {}", self.planet.as_ref().map_or("its most populous planet", Name::as_str));
        let phrases = [
            (self.fine.total() > 0).then(|| format!("a fine of {}", self.fine)),
            (self.gift.total() > 0).then(|| format!("a correction of {} in its favour", self.gift)),
            (self.population != 0)
                .then(|| moved(self.population, format!("{} population", self.population.abs()), planet)),
            self.force
                .as_ref()
                .filter(|_| self.units != 0)
                .map(|force| moved(self.units, count(self.units.abs(), "unit"), format!("in {force}"))),
            self.cut.map(|(amount, days)| {
                format!("{amount} less from each planet for the rest of today and {} more", count(days, "day"))
            }),
            (self.lost_turns > 0).then(|| format!("the loss of its next {}", count(self.lost_turns, "turn"))),
            (self.hours > 0).then(|| format!("{} more to answer any attack now waiting", count(self.hours, "hour"))),
        ];
        phrases.into_iter().flatten().collect()
    }
}

impl Referee<'_> {
    /// A planet, or a force, that everyone believes this empire to have.
    pub(super) fn publicly_known(
        &self,
        seat: Seat,
        typed: &str,
        is_wanted: impl Fn(&Known) -> bool,
    ) -> Result<Known, Refusal> {
        let known: Vec<&Known> =
            self.state().common_knowledge.iter().filter(|thing| thing.owner == seat && is_wanted(thing)).collect();
        known.iter().find(|thing| thing.name.key() == caseless(typed)).map(|thing| (*thing).clone()).ok_or_else(|| {
            let names = list(known.iter().map(|thing| &thing.name), "or");
            Refusal::unknown(format!(
                "“{typed}” is not publicly known to belong to {}. Choose from {names}.",
                self.empire(seat).name
            ))
        })
    }

    fn terms(&self, seat: Seat, form: &Form) -> Result<Terms, Refusal> {
        let form =
            fields::clean(&remedy_fields().into_iter().flat_map(|(_, fields)| fields).collect::<Vec<_>>(), form)?;
        let number = |key: &str| fields::number(&form, key);
        let named = |key: &str, is_force: bool| {
            let typed = form.get(key).filter(|typed| !typed.is_empty());
            typed
                .map(|typed| {
                    self.publicly_known(seat, typed, |thing| thing.force.is_some() == is_force).map(|thing| thing.name)
                })
                .transpose()
        };
        let terms = Terms {
            fine: Stock::from_fn(|resource| number(resource.label())),
            gift: Stock::from_fn(|resource| number(&format!("give_{resource}"))),
            population: i64::from(number("give_population")) - i64::from(number("lost_population")),
            planet: named("planet", false)?,
            units: i64::from(number("give_units")) - i64::from(number("lost_units")),
            force: named("force", true)?,
            cut: Some((number("yield_cut"), number("days"))).filter(|&cut| cut != (0, 0)),
            lost_turns: number("lost_turns"),
            hours: number("hours"),
        };
        if terms.cut.is_some_and(|(amount, days)| amount == 0 || days == 0) {
            refuse!("G2-2.4", "A lower yield needs both its amount and its number of days.");
        }
        if terms.units != 0 && terms.force.is_none() {
            refuse!("G2-2.4", "Name the army or fleet whose units change.");
        }
        if terms.phrases().is_empty() {
            refuse!(
                "G2-2.4",
                "The remedy for {} changes nothing. Give an amount, or clear it.",
                self.empire(seat).name
            );
        }
        Ok(terms)
    }

    /// Each of these three returns what it could really do.
    fn shift_stock(&mut self, seat: Seat, given: Stock, taken: Stock) -> Stock {
        let with_gift = self.empire(seat).stock.plus(given);
        if given.total() + taken.total() > 0 {
            self.change(seat, Change::Stock(with_gift.minus(taken)));
        }
        with_gift.minus(with_gift.minus(taken))
    }

    /// Nobody who staffs an improvement is taken, so that a reversal has no building to put back.
    fn shift_population(&mut self, seat: Seat, name: Option<&Name>, amount: i64) -> Option<(Name, i64)> {
        let me = self.empire(seat);
        let planet = name
            .map_or_else(|| me.planets.iter().min_by_key(|planet| Reverse(planet.population)), |name| me.planet(name))?
            .clone();
        let moved =
            amount.clamp(-i64::from(planet.spare_population()), i64::from(MAX_SIZE.saturating_sub(planet.population)));
        let population = u32::try_from(i64::from(planet.population) + moved).ok().filter(|_| moved != 0)?;
        self.change(seat, Change::Planet(planet.with_population(population)));
        Some((planet.name, moved))
    }

    /// A force that is attacking has its formation fixed, and is left as it is.
    fn shift_units(&mut self, seat: Seat, name: &Name, amount: i64) -> Option<(Name, i64)> {
        let force = self.empire(seat).force(name)?.clone();
        let carrier = self.empire(seat).carrier_of(&force).map(|fleet| &fleet.name);
        let is_attacking = self.state().attacks.iter().any(|attack| {
            attack.force.owner == seat && (attack.force.name == *name || Some(&attack.force.name) == carrier)
        });
        let moved = amount.clamp(1 - i64::from(force.units), i64::from(MAX_SIZE.saturating_sub(force.units)));
        let units = u32::try_from(i64::from(force.units) + moved).ok().filter(|_| moved != 0 && !is_attacking)?;
        self.change(seat, Change::Force(Force { units, ..force }));
        Some((name.clone(), moved))
    }

    pub(super) fn remedy(&mut self, ruling: u32, seat: Seat, form: &Form) -> Result<(), Refusal> {
        let terms = self.terms(seat, form)?;
        let (day, me) = (self.state().calendar.day, self.empire(seat).clone());
        let first_lost = me.lost_days.iter().map(|days| days.end).fold(day + 1, u32::max);
        let sanction = Sanction {
            ruling,
            seat,
            taken: self.shift_stock(seat, terms.gift, terms.fine),
            given: terms.gift,
            population: self.shift_population(seat, terms.planet.as_ref(), terms.population),
            units: terms.force.as_ref().and_then(|force| self.shift_units(seat, force, terms.units)),
            yield_cut: terms.cut.map(|(amount, days)| (YieldCut { amount, until: day + 1 + days }, me.yield_cut)),
            lost_days: (terms.lost_turns > 0).then(|| first_lost..first_lost + terms.lost_turns),
        };
        if let Some((cut, _)) = sanction.yield_cut {
            self.change(seat, Change::YieldCut(Some(cut)));
        }
        if let Some(days) = &sanction.lost_days {
            self.change(seat, Change::LostDays(me.lost_days.into_iter().chain([days.clone()]).collect()));
        }
        if terms.hours > 0 {
            self.record(Event::AnswerExtended { defender: seat, seconds: HOUR * i64::from(terms.hours) });
        }
        let phrases = list(terms.phrases(), "and");
        self.announce(format!("A ruling gives {} {phrases}.", me.name));
        let moved = sanction.population.iter().map(|(name, by)| format!("{name} {by:+} population"));
        let moved = moved.chain(sanction.units.iter().map(|(name, by)| format!("{name} {by:+} units")));
        let effects: Vec<String> =
            (sanction.taken.total() > 0).then(|| format!("{} paid", sanction.taken)).into_iter().chain(moved).collect();
        let effects = if effects.is_empty() {
            String::new()
        } else {
            format!(" In your empire: {}.", effects.join("; ").replace(" -", " −"))
        };
        self.tell(seat, Topic::Campaign, format!("A ruling gives you {phrases}.{effects}"));
        self.record(Event::Sanctioned(Box::new(sanction)));
        Ok(())
    }

    /// Gives back what was taken and takes back what was given, as far as the empire still has it.
    pub(super) fn reverse(&mut self, ruling: u32) {
        let sanctions: Vec<Sanction> =
            self.state().sanctions.iter().filter(|each| each.ruling == ruling).cloned().collect();
        self.record(Event::SanctionsLifted { ruling });
        for Sanction { seat, taken, given, population, units, yield_cut, lost_days, .. } in sanctions {
            let me = self.empire(seat).clone();
            if me.out {
                continue;
            }
            self.shift_stock(seat, taken, given);
            if let Some((planet, moved)) = population {
                // People go back to another planet if theirs has been lost.
                self.shift_population(
                    seat,
                    Some(&planet).filter(|planet| moved > 0 || me.planet(planet).is_some()),
                    -moved,
                );
            }
            if let Some((force, moved)) = units {
                self.shift_units(seat, &force, -moved);
            }
            // A later ruling that replaced this cut must not bring it back when it is reversed in its turn.
            if let Some((cut, earlier)) = yield_cut
                && let Some(later) = self
                    .state()
                    .sanctions
                    .iter()
                    .find(|each| each.seat == seat && each.yield_cut.is_some_and(|(_, replaced)| replaced == Some(cut)))
                    .cloned()
            {
                self.record(Event::SanctionsLifted { ruling: later.ruling });
                self.record(Event::Sanctioned(Box::new(Sanction {
                    yield_cut: later.yield_cut.map(|(own, _)| (own, earlier)),
                    ..later
                })));
            }
            if let Some((_, earlier)) = yield_cut.filter(|(cut, _)| me.yield_cut == Some(*cut)) {
                self.change(seat, Change::YieldCut(earlier));
            }
            if let Some(days) = lost_days {
                self.change(
                    seat,
                    Change::LostDays(me.lost_days.iter().filter(|each| **each != days).cloned().collect()),
                );
                let today = self.state().calendar;
                for day in days.filter(|&day| day < today.day) {
                    let planets = me
                        .planets
                        .iter()
                        .filter(|planet| !planet.is_blockaded())
                        .map(|planet| planet.name.clone())
                        .collect();
                    self.change(
                        seat,
                        Change::Owed(MissedDay {
                            date: today.date.saturating_sub(i64::from(today.day - day).days()),
                            planets,
                        }),
                    );
                }
            }
            self.announce(format!("On appeal, the ruling’s remedies for {} are reversed.", me.name));
            let news = "The ruling is reversed: what it took or gave is restored, any lower yield ends, and turns lost to it can be caught up.";
            self.tell(seat, Topic::Campaign, news.to_owned());
        }
    }

    /// Corrects the name of an empire, or of a planet or force that everyone knows of.
    pub(super) fn correct_name(&mut self, seat: Seat, from: &str, to: &Name) -> Result<(), Refusal> {
        let me = self.empire(seat).clone();
        if caseless(from) == me.name.key() {
            let others: Vec<_> = self.state().empires.iter().filter(|other| other.seat != seat).cloned().collect();
            super::joining::unused_name(&others, to)?;
            self.record(Event::NameCorrected { seat, from: None, to: to.clone() });
            self.announce(format!("The host corrects a name: {} is {to}.", me.name));
            return Ok(());
        }
        let from = self.publicly_known(seat, from, |_| true)?.name;
        let is_public = |name: &Name| {
            self.state().common_knowledge.iter().any(|thing| thing.owner == seat && thing.name.key() == name.key())
        };
        if from.key() != to.key() && is_public(to) {
            refuse!("G2-R9", "{} already has something called {to}. Choose another name.", me.name);
        }
        // A refusal would betray a secret name, so the secret one gives way.
        if let Some(hidden) = me.name_in_use(to).filter(|hidden| **hidden != from).cloned() {
            let other = me.free_name(&hidden);
            self.tell(
                seat,
                Topic::Campaign,
                format!("Your {hidden} is now called {other}, since the host has given its name to {from}."),
            );
            self.record(Event::NameCorrected { seat, from: Some(hidden), to: other });
        }
        self.announce(format!("The host corrects a name: {from}, of {}, is {to}.", me.name));
        self.record(Event::NameCorrected { seat, from: Some(from), to: to.clone() });
        Ok(())
    }
}
