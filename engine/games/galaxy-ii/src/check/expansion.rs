//! The expansion phase (G2-4).

use galaxy_engine::kit::{
    name::Name,
    prose::{count, with_article},
    refusal::{Refusal, refuse},
};

use super::{Action, Checked, Verdict, colony, on_offer, rival, unused_name, working_colony};
use crate::{
    data::{limits::MAX_SIZE, *},
    event::Change,
    model::{Allowance, Building, Planet},
    order::ReconTarget,
    view::View,
};

/// What a building does once a turn.
struct Work {
    improvement: Improvement,
    rule: &'static str,
    verb: &'static str,
}

const EXPLORING: Work = Work { improvement: Improvement::Observatory, rule: "G2-4.1", verb: "explore" };
const COLONIZING: Work = Work { improvement: Improvement::ColonyCenter, rule: "G2-4.3", verb: "colonize" };
const RESEARCHING: Work = Work { improvement: Improvement::Laboratory, rule: "G2-4.6", verb: "research" };
const SPYING: Work = Work { improvement: Improvement::BlackOps, rule: "G2-4.7", verb: "make a recon" };

impl Work {
    /// The oldest building that is free to do it.
    fn building<'a>(&self, view: &'a View, from: Option<&Name>) -> Result<(&'a Planet, &'a Building), Refusal> {
        let Self { improvement, rule, verb } = *self;
        let me = &view.me;
        from.map(|name| colony(view, name, rule)).transpose()?;
        let place = from.map(|name| format!(" on {name}")).unwrap_or_default();
        let mut all: Vec<_> =
            view.buildings_as(improvement).filter(|(planet, _)| from.is_none_or(|name| planet.name == *name)).collect();
        if all.is_empty() {
            let needed = view.rows().serving_as(improvement).next().unwrap_or(improvement);
            refuse!(rule, "To {verb} you need {}{place}. Build one first.", needed.one());
        }
        // One that could do other work too is kept for last.
        all.sort_by_key(|(_, building)| (view.rows().improvement(building.kind).roles().count(), building.serial));
        let limit = view.regime().operations;
        let mut idle = None;
        for (planet, building) in all.into_iter().filter(|(_, building)| me.turn().uses_of(building.serial) < limit) {
            match working_colony(view, &planet.name, rule, &format!("use its {improvement}")) {
                Ok(_) => return Ok((planet, building)),
                Err(refusal) => drop(idle.get_or_insert(refusal)),
            }
        }
        let (rule, often) = match limit {
            1 => (rule, "once".to_owned()),
            2 => (me.government.rule(), "twice".to_owned()),
            _ => (me.government.rule(), format!("{limit} times")),
        };
        Err(idle.unwrap_or_else(|| {
            Refusal::by(
                rule,
                format!(
                    "Every {improvement}{place} has had its turn. Each can {verb} {often} a turn; build another for \
                     more."
                ),
            )
        }))
    }

    /// Uses a building and pays `science`, with a Bureaucracy's fee (G2-5.4) and a Democracy's roll (G2-5.2).
    fn done(
        &self,
        view: &View,
        from: Option<&Name>,
        summary: impl Fn(Improvement, &Name) -> String,
        science: u32,
    ) -> Verdict {
        let me = &view.me;
        let (planet, building) = self.building(view, from)?;
        if me.stock.science < science {
            refuse!(
                self.rule,
                "That costs {science} science, and you have {}. Exploring brings more.",
                me.stock.science
            );
        }
        let energy = view.regime().fee;
        let government = me.government;
        let fee = if energy > 0 { format!(" The {government} takes {energy} energy.") } else { String::new() };
        let mut checked =
            Checked::new(summary(building.kind, &planet.name) + &fee).using(Allowance::Building(building.serial));
        checked.put_to_vote = view.regime().votes.then(|| format!("the {} on {}", building.kind, planet.name));
        let what = format!("In {} this", with_article(government));
        checked.costing(view, Stock { energy, science, ..Stock::default() }, &what, government.rule())
    }
}

pub(super) fn explore(view: &View, from: Option<&Name>, name: Option<&Name>) -> Verdict {
    let checked = EXPLORING.done(view, from, |kind, planet| format!("The {kind} on {planet} explores."), 0)?;
    name.map(|name| unused_name(view, name)).transpose()?;
    Ok(checked.then(Action::Explore { name: name.cloned() }))
}

pub(super) fn rename(view: &View, name: &Name, to: &Name) -> Verdict {
    if view.me.survey(name).is_none() {
        refuse!("G2-R9", "{name} is colonized, and keeps its name. Only uncolonized planets can be renamed.");
    }
    if to.key() != name.key() {
        unused_name(view, to)?;
    }
    Ok(Checked::new(format!("{name} is now called {to}.")).with(Change::Renamed { from: name.clone(), to: to.clone() }))
}

pub(super) fn colonize(view: &View, name: &Name, from: Option<&Name>) -> Verdict {
    let Some(survey) = view.me.survey(name) else {
        refuse!("G2-4.3", "{name} is already colonized. Name one of your uncolonized planets.");
    };
    let checked = COLONIZING.done(view, from, |_, _| format!("{name} ({}) is colonized.", survey.description()), 0)?;
    Ok(checked.with(Change::SurveyGone(name.clone())).with(Change::Planet(Planet::settled(survey.clone()))))
}

pub(super) fn migrate(view: &View, population: u32, from: &Name, to: &Name) -> Verdict {
    let source = working_colony(view, from, "G2-4.4", "send anyone")?;
    let destination = working_colony(view, to, "G2-4.4", "take anyone in")?;
    if from == to {
        refuse!("G2-4.4", "Those people are already on {to}. Name two different planets.");
    }
    if population > source.spare_population() {
        let rule = if population > source.population { "G2-4.4" } else { "G2-3.4" };
        let (staff, spare) = (count(source.staff(), "improvement"), source.spare_population());
        refuse!(
            rule,
            "{from} has population {} and {staff} to staff, so at most {spare} can leave.",
            source.population
        );
    }
    let arrived = destination.with_population(grown(destination, population, "G2-4.4")?);
    let cost = Stock::only(Resource::Energy, population.saturating_mul(view.options.numbers.migration_energy()));
    Checked::new(format!("{population} population moves from {from} to {to}, for {cost}."))
        .with(Change::Planet(source.with_population(source.population - population)))
        .with(Change::Planet(arrived))
        .costing(view, cost, &format!("Moving {population} population"), "G2-4.4")
}

fn grown(planet: &Planet, more: u32, rule: &'static str) -> Result<u32, Refusal> {
    match planet.population.saturating_add(more) {
        population if population > MAX_SIZE => refuse!(rule, "{} can hold at most {MAX_SIZE} population.", planet.name),
        population => Ok(population),
    }
}

pub(super) fn grow(view: &View, name: &Name) -> Verdict {
    let planet = working_colony(view, name, "G2-4.5", "grow")?;
    let allowance = Allowance::Grow(name.clone());
    if view.me.turn().has_used(&allowance) {
        refuse!(certainly "G2-4.5",
            "{name} has already grown this turn. Each planet grows once a turn; you can still grow another, or migrate people to it."
        );
    }
    let population = grown(planet, 1, "G2-4.5")?;
    let cost = Stock::only(Resource::Food, view.options.numbers.growth_food());
    Checked::new(format!("{name} grows to population {population}, for {cost}."))
        .using(allowance)
        .with(Change::Planet(planet.with_population(population)))
        .costing(view, cost, "Growing", "G2-4.5")
}

pub(super) fn research(view: &View, technology: Technology, from: Option<&Name>) -> Verdict {
    let me = &view.me;
    RESEARCHING.building(view, from)?;
    on_offer(view, technology, "G2-4.6")?;
    if me.knows(technology) || view.rows().previous(technology).is_some_and(|previous| !me.knows(previous)) {
        let fault = if me.knows(technology) { "is already known" } else { "is not next in its class" };
        match view.next_in(technology.class()) {
            Some(next) => refuse!("G2-4.6", "{technology} {fault}. The next is {next}."),
            None => refuse!("G2-4.6", "{technology} {fault}, like all of its class. Research another class."),
        }
    }
    let science = view.research_cost(technology);
    let checked =
        RESEARCHING.done(view, from, |_, _| format!("You research {technology} for {science} science."), science)?;
    Ok(checked.with(Change::Learned(technology)))
}

pub(super) fn recon(view: &View, target: &ReconTarget, from: Option<&Name>) -> Verdict {
    let (owner, name) = match target {
        ReconTarget::Thing(thing) => (thing.owner, thing.name.as_str()),
        ReconTarget::Empire(seat) => (*seat, view.name_of(*seat)),
    };
    rival(view, owner, "G2-4.7", "spy on")?;
    let summary =
        |_, planet: &Name| format!("Spies from {planet} look at {name}; {} will know of it.", view.name_of(owner));
    Ok(SPYING.done(view, from, summary, 0)?.then(Action::Recon(target.clone())))
}

/// G2-4.8, G2-R6
pub(super) fn change_government(view: &View, government: Government) -> Verdict {
    let me = &view.me;
    if me.turn().has_used(&Allowance::Government) {
        refuse!(certainly "G2-R6", "Your government has already changed this turn. It can change again next turn.");
    }
    if government == me.government {
        refuse!("G2-4.8", "You are already {}. Name another government.", with_article(government));
    }
    on_offer(view, government, "G2-4.8")?;
    match me
        .planets
        .iter()
        .filter(|planet| planet.count_as(Improvement::Capital, view.rows()) > 0)
        .min_by_key(|planet| planet.is_blockaded())
    {
        Some(capital) => working_colony(view, &capital.name, "G2-4.8", "use its capital")?,
        None => refuse!("G2-4.8", "To change government you need a capital. Build one first."),
    };
    let planets = u32::try_from(me.planets.len()).unwrap_or(u32::MAX);
    let cost = Stock::only(Resource::Energy, planets.saturating_mul(view.options.numbers.revolution_energy()));
    let checked = Checked::new(format!("You become {}, for {cost}.", with_article(government)))
        .using(Allowance::Government)
        .with(Change::Government(government))
        .costing(view, cost, &format!("With {}, a change of government", count(planets, "planet")), "G2-4.8")?;
    Ok(if view.options.numbers.government(government).trades_only_resources && !view.loans.is_empty() {
        checked.then(Action::EndAllLoans)
    } else {
        checked
    })
}
