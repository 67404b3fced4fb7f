//! The adviser's answer for a formation in an order form.

use galaxy_engine::kit::{
    chance::Chance,
    fields::Form,
    prose::{count, list},
    refusal::Refusal,
};

use super::{Outlook, editing::read, order_form_lines};
use crate::{
    View,
    battle::{Advice, Formation, MAX_COLUMNS, Muster, Prospect, Side},
    data::{Government, Listed, limits::MAX_SIZE},
    findings::Findings,
    model::Phase,
    order::Order,
};

pub struct Counsel {
    /// The enemy that it assumed, and why, as a sentence.
    pub assumption: String,
    pub advice: Vec<Advice>,
    /// The form's own formation against the same enemy, if it is a legal one.
    pub as_it_stands: Option<Advice>,
}

/// `advise` in the form is the formation's key. `enemy-units-KEY` and `enemy-columns-KEY` may say what to assume.
pub fn counsel(
    view: &View,
    draft: &str,
    form: &Form,
    findings: &Findings,
    chance: &mut Chance,
) -> Result<Counsel, Refusal> {
    let no_formation = || Refusal::unreadable("The adviser needs an attack, a defence or a standing order.");
    let key = form.get("advise").ok_or_else(no_formation)?;
    let outlook = Outlook::of(view, draft);
    let view = outlook.during(Phase::Military);
    let is_landing = form.keys().any(|other| other.ends_with(".1b#") && other < key);
    let (me, order) = (&view.me, read(view, &order_form_lines(form)?)?);
    let (force, side, planet, known) = match &order {
        Order::Attack(attack) => {
            let force = if is_landing { me.cargo_of(&attack.force) } else { me.force(&attack.force) }
                .ok_or_else(no_formation)?;
            let seen = view
                .enemy_fleet_at(&attack.target)
                .and_then(|seen| findings.force(seen.fleet.owner, force.kind, &seen.fleet.name));
            let known = seen
                .or(findings.guard(&attack.target, force.kind))
                .or(findings.typical(attack.against.unwrap_or(attack.target.owner), force.kind));
            (force, Side::Attacker, Some(attack.target.clone()), known)
        }
        Order::Defend { force, .. } => {
            let (force, attack) = me.force(force).zip(view.incoming.first()).ok_or_else(no_formation)?;
            let known = findings
                .force(attack.force.owner, force.kind, &attack.force.name)
                .or(findings.typical(attack.force.owner, force.kind));
            (force, Side::Defender, Some(attack.planet.clone()), known)
        }
        Order::Standing { force, .. } => {
            let force = me.force(force).ok_or_else(no_formation)?;
            (force, Side::Defender, force.planet().cloned(), None)
        }
        _ => return Err(no_formation()),
    };
    let own =
        planet.as_ref().map_or_else(|| Muster::of(force, me.government), |planet| view.muster(force, side, planet));
    let mut enemy = known.cloned().unwrap_or_else(|| Muster::of(force, Government::default()));
    enemy.population = planet.and_then(|planet| findings.population(&planet)).unwrap_or(0);
    let given = |name: &str, most: u32| {
        let Some(typed) =
            form.get(&format!("enemy-{name}-{key}")).map(|typed| typed.trim()).filter(|typed| !typed.is_empty())
        else {
            return Ok(None);
        };
        let number = typed.parse().ok().filter(|number| (1..=most).contains(number));
        number.map(Some).ok_or_else(|| {
            Refusal::unreadable(format!("The enemy’s {name} must be a whole number from 1 to {most}, not “{typed}”."))
        })
    };
    let (units, columns) = (given("units", MAX_SIZE)?, given("columns", MAX_COLUMNS as u32)?);
    enemy.units = units.unwrap_or(enemy.units);
    enemy.columns = columns.map_or(enemy.columns, |columns| columns as usize).min(enemy.units as usize);
    let source = match (known, units.or(columns)) {
        (Some(_), None) => "as your spies or battles last showed",
        (Some(_), Some(_)) => "partly as you say, and partly as last seen",
        (None, None) => "like your own force, since you know nothing of theirs",
        (None, Some(_)) => "partly as you say, and partly like your own force",
    };
    let assumption = format!(
        "Against {} in {}, {}, with {}: {source}.",
        count(enemy.units, "unit"),
        count(enemy.columns, "column"),
        enemy.experience,
        if enemy.upgrades.is_empty() {
            "no upgrades".to_owned()
        } else {
            list(enemy.upgrades.iter().map(Listed::label), "and")
        }
    );
    let columns = match &order {
        Order::Attack(attack) if is_landing => attack.then_invade.clone().flatten(),
        Order::Attack(attack) => attack.formation.clone(),
        Order::Defend { formation, .. } => formation.clone(),
        _ => None,
    };
    let chosen = columns.and_then(|columns| Formation::of(force, columns).ok());
    let prospect = Prospect { kind: force.kind, side, own: &own, enemy: &enemy, options: &view.options };
    let (advice, as_it_stands) = prospect.advise_beside(chosen, chance);
    Ok(Counsel { assumption, advice, as_it_stands })
}
