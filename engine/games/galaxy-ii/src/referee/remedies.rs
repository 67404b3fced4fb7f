//! A ruling's remedies, and their reversal (G2-2.4).
//!
//! Whether one is accepted, and what is announced, depend only on what everyone knows. What it really took is told to
//! its owner alone.

use std::cmp::Reverse;

use galaxy_engine::kit::{
    HOUR,
    fields::{self, Field, FieldKind, Form},
    lookup::Vocabulary,
    name::{Name, caseless},
    notice::Topic,
    prose::{count, day_name, list},
    refusal::{Refusal, refuse},
    seat::Seat,
};

use super::{Referee, host::number};
use crate::{
    data::{Stock, limits::MAX_SIZE},
    event::{Change, Event},
    model::{Force, Known, Sanction, YieldCut},
};

pub fn remedy_fields() -> galaxy_engine::game::FieldGroups {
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

/// What a reversal did to a planet or force, where `due` was wanted.
fn undoing(name: &Name, what: &str, due: i64, done: i64) -> String {
    let verb = if due > 0 { "gets back" } else { "gives back" };
    match done == due {
        true => format!("{name} {verb} {} {what}.", done.abs()),
        false => format!(
            "{name} {verb} only {} of {} {what}: it is lost, attacking, or at its limit.",
            done.abs(),
            due.abs()
        ),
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
    pub(super) fn shift_population(&mut self, seat: Seat, name: Option<&Name>, amount: i64) -> Option<(Name, i64)> {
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

    /// From today. It adds to any cut that holds already.
    pub(super) fn cut_yield(&mut self, seat: Seat, amount: u32, days: u32, ruling: Option<u32>) -> YieldCut {
        let from = self.state().calendar.day;
        let cut = YieldCut { amount, from, until: from + days, ruling, withheld: Stock::default() };
        self.change(seat, Change::YieldCuts(self.empire(seat).yield_cuts.iter().copied().chain([cut]).collect()));
        cut
    }

    /// With no ruling it is the game master's, and cannot be reversed.
    pub(super) fn remedy(&mut self, ruling: Option<u32>, seat: Seat, form: &Form) -> Result<(), Refusal> {
        let terms = self.terms(seat, form)?;
        if ruling.is_none() && terms.phrases().is_empty() {
            return Err(Refusal::unreadable("Fill in what is given or taken."));
        }
        let by = if ruling.is_some() { "A ruling" } else { "The game master" };
        let (day, me) = (self.state().calendar.day, self.empire(seat).clone());
        let first_lost = me.lost_days.iter().map(|days| days.end).fold(day + 1, u32::max);
        let sanction = Sanction {
            ruling: ruling.unwrap_or_default(),
            seat,
            taken: self.shift_stock(seat, terms.gift, terms.fine),
            given: terms.gift,
            population: self.shift_population(seat, terms.planet.as_ref(), terms.population),
            units: terms.force.as_ref().and_then(|force| self.shift_units(seat, force, terms.units)),
            yield_cut: terms.cut.map(|(amount, days)| (self.cut_yield(seat, amount, days + 1, ruling), None)),
            lost_days: (terms.lost_turns > 0).then(|| first_lost..first_lost + terms.lost_turns),
        };

        if let Some(days) = &sanction.lost_days {
            self.change(seat, Change::LostDays(me.lost_days.into_iter().chain([days.clone()]).collect()));
        }
        if terms.hours > 0 {
            self.record(Event::AnswerExtended { defender: seat, seconds: HOUR * i64::from(terms.hours) });
        }
        let phrases = list(terms.phrases(), "and");
        self.announce(format!("{by} gives {} {phrases}.", me.name));
        let moved = sanction.population.iter().map(|(name, by)| format!("{name} {by:+} population"));
        let moved = moved.chain(sanction.units.iter().map(|(name, by)| format!("{name} {by:+} units")));
        let effects: Vec<String> =
            (sanction.taken.total() > 0).then(|| format!("{} paid", sanction.taken)).into_iter().chain(moved).collect();
        let effects = if effects.is_empty() {
            String::new()
        } else {
            format!(" In your empire: {}.", effects.join("; ").replace(" -", " −"))
        };
        self.tell(seat, Topic::Campaign, format!("{by} gives you {phrases}.{effects}"));
        if ruling.is_some() {
            self.record(Event::Sanctioned(Box::new(sanction)));
        }
        Ok(())
    }

    /// Gives back what was taken and takes back what was given. Its owner is told of each part, and of any that fails.
    pub(super) fn reverse(&mut self, ruling: u32) {
        let sanctions: Vec<Sanction> =
            self.state().sanctions.iter().filter(|each| each.ruling == ruling).cloned().collect();
        self.record(Event::SanctionsLifted { ruling });
        for sanction in sanctions {
            let seat = sanction.seat;
            if self.empire(seat).out {
                self.tell(
                    seat,
                    Topic::Campaign,
                    "The ruling is reversed. Your empire is out, so nothing can be given back.".to_owned(),
                );
                continue;
            }
            let mut news = vec!["The ruling is reversed.".to_owned()];
            news.extend(self.undo_yield_cut(&sanction));
            news.extend(self.undo_stock(&sanction));
            news.extend(self.undo_population(&sanction));
            news.extend(self.undo_units(&sanction));
            news.extend(self.undo_lost_turns(&sanction));
            self.announce(format!("On appeal, the ruling’s remedies for {} are reversed.", self.empire(seat).name));
            self.tell(seat, Topic::Campaign, news.join(" "));
        }
    }

    fn undo_yield_cut(&mut self, sanction: &Sanction) -> Option<String> {
        let (given, _) = sanction.yield_cut?;
        let mut cuts = self.empire(sanction.seat).yield_cuts.clone();
        let place = cuts.iter().position(|cut| YieldCut { withheld: given.withheld, ..*cut } == given);
        let withheld = place.map(|place| cuts.remove(place).withheld).unwrap_or_default();
        self.change(sanction.seat, Change::YieldCuts(cuts));
        self.shift_stock(sanction.seat, withheld, Stock::default());
        Some(match (given.ruling, withheld.total()) {
            (None, _) => {
                "The lower yield ends. What it cost you was not recorded, and cannot be given back.".to_owned()
            }
            (_, 0) => "The lower yield ends, and had cost you nothing.".to_owned(),
            _ => format!("The lower yield ends, and you get the {withheld} that it cost you."),
        })
    }

    fn undo_stock(&mut self, &Sanction { seat, taken, given, .. }: &Sanction) -> Vec<String> {
        let returned = self.shift_stock(seat, taken, given);
        let spent = given.minus(returned);
        let parts = [
            (taken, format!("You get back {taken}.")),
            (returned, format!("You return {returned}.")),
            (spent, format!("You have spent {spent} that it gave you, which cannot be taken back.")),
        ];
        parts.into_iter().filter(|(stock, _)| stock.total() > 0).map(|(_, sentence)| sentence).collect()
    }

    fn undo_population(&mut self, sanction: &Sanction) -> Option<String> {
        let (planet, moved) = sanction.population.as_ref()?;
        // People go back to another planet if theirs has been lost.
        let home = Some(planet).filter(|planet| *moved > 0 || self.empire(sanction.seat).planet(planet).is_some());
        let (place, undone) = self.shift_population(sanction.seat, home, -moved).unwrap_or((planet.clone(), 0));
        let meanwhile = if *moved < 0 { " What they would have yielded meanwhile is not made up." } else { "" };
        Some(undoing(&place, "population", -moved, undone) + meanwhile)
    }

    fn undo_units(&mut self, sanction: &Sanction) -> Option<String> {
        let (force, moved) = sanction.units.as_ref()?;
        let undone = self.shift_units(sanction.seat, force, -moved).map_or(0, |(_, undone)| undone);
        Some(undoing(force, "units", -moved, undone))
    }

    fn undo_lost_turns(&mut self, sanction: &Sanction) -> Option<String> {
        let (seat, days) = (sanction.seat, sanction.lost_days.clone()?);
        let me = self.empire(seat).clone();
        let (back, others): (Vec<_>, Vec<_>) =
            me.lost_turns.into_iter().partition(|turn| turn.number.is_some_and(|day| days.contains(&day)));
        self.change(seat, Change::LostDays(me.lost_days.into_iter().filter(|each| *each != days).collect()));
        self.change(seat, Change::LostTurns(others));
        back.iter().for_each(|turn| self.change(seat, Change::Owed(turn.clone())));
        let mut news = "You lose no more turns to it.".to_owned();
        if !back.is_empty() {
            let dates = list(back.iter().map(|turn| day_name(turn.date)), "and");
            news += &format!(" With “catch up” you can play {dates} in full.");
        }
        let passed = days.filter(|&day| day < self.state().calendar.day).count();
        if let unrecorded @ 1.. = passed.saturating_sub(back.len()) {
            news += &format!(" No record was kept of {}, which cannot be given back.", count(unrecorded, "lost turn"));
        }
        Some(news)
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
