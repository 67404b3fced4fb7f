//! Collecting, building and demolishing (G2-3).

use galaxy_engine::kit::{
    lookup::Vocabulary,
    name::Name,
    prose::{capitalized, count, list, with_article},
    refusal::{Refusal, refuse},
};

use super::{Checked, Verdict, colony, forces, on_offer, unused_name, working_colony};
use crate::{
    data::{ForceKind, Improvement, Resource, Stock},
    event::Change,
    model::{Allowance, Building, Force, Planet},
    order::{Garrison, Which},
    view::View,
};

pub(super) fn collect(view: &View, name: &Name, stock: Stock) -> Verdict {
    let me = &view.me;
    let planet = working_colony(view, name, "G2-3.1", "collect")?;
    if me.turn().has_used(&Allowance::Collect(name.clone())) {
        refuse!(certainly "G2-3.1", "{name} has already collected this turn. Name all that it yields in one order.");
    }
    // G2-5.6
    if me.turn().has_used(&Allowance::Build(name.clone())) && !view.regime().builds_and_collects {
        refuse!(certainly "G2-3.3", "{name} built this turn, which takes the place of collecting. It can collect next turn.");
    }
    if let Some(force) = me.burden_on(planet) {
        let building = force.kind.building();
        refuse!(
            "G2-7.2",
            "{} has no {building} and lives off {name}, which cannot collect. Build it one, or disband it.",
            force.name
        );
    }
    let yields = planet.yields(view.rows());
    if let Some((resource, _)) = stock.amounts().find(|(resource, _)| !yields.contains(resource)) {
        let remedy = match Improvement::allowing(resource).and_then(|role| view.rows().serving_as(role).next()) {
            Some(improvement) => format!("{} would allow {resource}.", capitalized(improvement.one())),
            None if resource == Resource::Science => "Science comes from exploring.".to_owned(),
            None => "No improvement would allow it.".to_owned(),
        };
        refuse!("G2-3.2", "{name} yields {}, not {resource}. {remedy}", list(yields, "or"));
    }
    let most = view.yield_of(planet);
    if stock.total() > u64::from(most) {
        let (rule, cut) = if stock.total() > u64::from(planet.spare_population()) {
            ("G2-3.1", "")
        } else {
            ("G2-2.4", ", less a cut in your yield")
        };
        let staff = count(planet.staff(), "improvement");
        refuse!(
            rule,
            "{name} yields at most {most} in all (population {}, less {staff}{cut}), not {}.",
            planet.population,
            stock.total()
        );
    }
    let mut checked = Checked::new(format!("{name} yields {stock}."));
    // A player who takes less than is allowed loses nothing by a cut.
    let chief = stock.amounts().max_by_key(|(_, amount)| *amount).filter(|_| stock.total() == u64::from(most));
    if let Some(cuts) = me.withholding(chief.map(|(resource, _)| (planet, resource)), me.day_in_play(view.calendar.day))
    {
        checked = checked.with(Change::YieldCuts(cuts));
    }
    Ok(checked.using(Allowance::Collect(name.clone())).with(Change::Stock(me.stock.plus(stock))))
}

pub(super) fn build(view: &View, name: &Name, improvement: Improvement, garrison: &Garrison) -> Verdict {
    let me = &view.me;
    let planet = working_colony(view, name, "G2-3.3", "build")?;
    if me.turn().has_used(&Allowance::Build(name.clone())) {
        refuse!(certainly "G2-3.3", "{name} has already built this turn. A planet builds one improvement a turn.");
    }
    // G2-5.6
    if me.turn().has_used(&Allowance::Collect(name.clone())) && !view.regime().builds_and_collects {
        refuse!(certainly "G2-3.3",
            "{name} collected this turn, and a planet builds instead of collecting. It can build next turn."
        );
    }
    if planet.spare_population() == 0 {
        let staff = count(planet.staff(), "improvement");
        refuse!(
            "G2-3.4",
            "{name} has population {} and {staff}, so nobody is free to staff another. Grow it, migrate people to it, \
             or demolish something.",
            planet.population
        );
    }
    on_offer(view, improvement, "G2-3.5")?;
    let row = view.rows().improvement(improvement);
    if let Some(most) = row.most.filter(|most| planet.count(improvement) >= *most) {
        refuse!("G2-3.5", "{name} has no room for another {improvement}: a planet can have at most {most}.");
    }
    let force = garrisoned(view, planet, improvement, garrison)?;
    let mut built = planet.clone();
    built.buildings.push(Building {
        kind: improvement,
        serial: me.next_serial,
        supports: force.as_ref().map(|force| force.name.clone()),
    });

    let widens_yield = Resource::ALL.iter().any(|resource| row.allows(*resource));
    let levy = if widens_yield { view.regime().building_minerals } else { 0 };
    let cost = Stock::only(Resource::Minerals, row.minerals + levy);
    let extra = match (&force, garrison) {
        (Some(force), Garrison::Existing(_)) => format!(" for {}", force.name),
        (Some(force), _) => format!(", which raises {}", force.name),
        (None, _) => String::new(),
    };
    let extra = match cost.total() {
        0 => extra,
        _ => format!("{extra}{} for {cost}", if extra.is_empty() { "" } else { "," }),
    };
    let mut checked = Checked::new(format!("{name} builds {}{extra}.", improvement.one()))
        .using(Allowance::Build(name.clone()))
        .with(Change::Planet(built));
    checked.effects.extend(force.map(Change::Force));
    let (what, rule) = match levy {
        0 => (capitalized(improvement.one()), "G2-3.5"),
        _ => (format!("In {}, {}", with_article(me.government), improvement.one()), me.government.rule()),
    };
    checked.costing(view, cost, &what, rule)
}

/// The force that a new building supports: a new one (G2-7.1), or one that had no building (G2-7.2).
fn garrisoned(
    view: &View,
    planet: &Planet,
    improvement: Improvement,
    garrison: &Garrison,
) -> Result<Option<Force>, Refusal> {
    let me = &view.me;
    let Some(kind) = ForceKind::raised_by(improvement) else {
        if *garrison != Garrison::Unnamed {
            refuse!("G2-7.1", "Only a barracks or a starbase has a force. Leave out the name.");
        }
        return Ok(None);
    };
    let name = match garrison {
        Garrison::Unnamed => {
            me.free_name(&planet.name.followed_by(if kind == ForceKind::Army { "Guard" } else { "Fleet" }))
        }
        Garrison::New(name) => unused_name(view, name).map(|()| name.clone())?,
        Garrison::Existing(name) => {
            if let Some((home, building)) = me.support_of(name) {
                refuse!(
                    "G2-7.2",
                    "{name} already has its {} on {}. Use “as” to raise a new force.",
                    building.kind,
                    home.name
                );
            }
            let force = forces::existing(view, name)?;
            if force.kind != kind {
                refuse!("G2-7.2", "{name} needs {}, not {}.", force.kind.building().one(), improvement.one());
            }
            return Ok(Some(Force { homeworld: planet.name.clone(), ..force.clone() }));
        }
    };
    Ok(Some(Force::raised(name, kind, me.refer_to(planet))))
}

pub(super) fn demolish(view: &View, improvement: Improvement, which: &Which) -> Verdict {
    let me = &view.me;
    let (planet, building) = match which {
        Which::Of(force) => match me.support_of(force) {
            Some(found) if found.1.kind == improvement => found,
            Some((_, building)) => refuse!("G2-R23", "{force} has {}, not {}.", building.kind.one(), improvement.one()),
            None => refuse!("G2-R23", "{force} has no building to demolish."),
        },
        Which::On(name) => {
            let planet = colony(view, name, "G2-3.4")?;
            // G2-R23: a spare building first, then the newest force's. Of others, one that has had its turn.
            let expendability = |building: &&Building| {
                let age = me.forces.iter().position(|force| Some(&force.name) == building.supports.as_ref());
                (building.supports.is_none(), age.unwrap_or(usize::MAX), me.turn().uses_of(building.serial))
            };
            match planet.buildings.iter().filter(|building| building.kind == improvement).max_by_key(expendability) {
                Some(building) => (planet, building),
                None => {
                    refuse!("G2-3.4", "{name} has no {improvement}. It has {}.", list(planet.improvements(), "and"))
                }
            }
        }
    };
    let mut cleared = planet.clone();
    cleared.buildings.retain(|each| each.serial != building.serial);
    let orphan = building.supports.as_ref().map(|force| format!(", which leaves {force} without a building"));
    let summary = format!("{} demolishes {}{}.", planet.name, improvement.one(), orphan.unwrap_or_default());
    Ok(Checked::new(summary).with(Change::Planet(cleared)))
}
