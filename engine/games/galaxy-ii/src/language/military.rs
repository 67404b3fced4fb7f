//! The orders that forces take.

use galaxy_engine::kit::{name::Name, phrase::Phrase, refusal::Refusal};

use super::{Parsed, Reader, economy::technology, names::Wanted};
use crate::{
    battle::Column,
    order::{AttackOrder, Columns, Order},
};

pub(super) fn reinforce(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["with"], |clauses| {
        let (units, after) = reader.clause(clauses.get("with"), "with")?.amount()?;
        reader.nothing(after.without(&["units", "battalions", "squadrons", "minerals"]))?;
        Ok(Order::Reinforce { force: reader.mine(clauses.head, Wanted::FORCE, "G2-7.5")?, units })
    })
}

pub(super) fn upgrade(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["with"], |clauses| {
        let technology = technology(reader, reader.clause(clauses.get("with"), "with")?)?;
        Ok(Order::Upgrade { force: reader.mine(clauses.head, Wanted::FORCE, "G2-7.6")?, technology })
    })
}

pub(super) fn relocate(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["to"], |clauses| {
        let to = reader.clause(clauses.get("to"), "to")?;
        let force = reader.mine(clauses.head, Wanted::FORCE, "G2-7.7")?;
        Ok(Order::Move { force, to: reader.mine(to, Wanted::DESTINATION, "G2-7.7")? })
    })
}

/// "9 frigate / 6", column 1 first.
fn columns(reader: &Reader<'_>, phrase: Phrase<'_>) -> Result<Vec<Column>, Refusal> {
    let column = |part: Phrase<'_>| {
        let (units, rest) = reader.some(part)?.number()?;
        let rest = rest.without(&["+", "with"]);
        if let Some((upgrade, _)) = rest.cuts(&["then", "retreat", "against"]).next() {
            let stray = rest.split_at(upgrade.len()).1.text();
            return Err(Refusal::unreadable(format!(
                "“{stray}” cannot follow a formation. These can: against EMPIRE, retreat to PLANET, then blockade, \
                 then invade."
            )));
        }
        Ok(Column { units, upgrade: (!rest.is_empty()).then(|| technology(reader, rest)).transpose()? })
    };
    let parts = reader.some(phrase.without(&[":"]))?.parts(&["/", ","]);
    // A comma may stand before the next clause.
    let trailing = usize::from(phrase.text().ends_with(','));
    parts[..parts.len() - trailing].iter().copied().map(column).collect()
}

fn maybe_columns(reader: &Reader<'_>, phrase: Option<Phrase<'_>>) -> Result<Columns, Refusal> {
    phrase.map(|phrase| columns(reader, phrase)).transpose()
}

fn retreat(reader: &Reader<'_>, phrase: Option<Phrase<'_>>) -> Result<Option<Name>, Refusal> {
    reader.maybe_mine(phrase, Wanted::PLANET, "G2-R17")
}

pub(super) fn attack(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    const KEYWORDS: [&str; 7] =
        ["with", "formation", "against", "retreat to", "then blockade", "then invade", "then invade formation"];
    rest.read(&KEYWORDS, |clauses| {
        let force = reader.clause(clauses.get("with"), "with")?;
        let flag =
            |keyword| clauses.get(keyword).map(|rest| reader.nothing(rest)).transpose().map(|found| found.is_some());
        let then_invade = match maybe_columns(reader, clauses.get("then invade formation"))? {
            Some(columns) => Some(Some(columns)),
            None => flag("then invade")?.then_some(None),
        };
        let formation = maybe_columns(reader, clauses.get("formation"))?;
        Ok(Order::Attack(Box::new(AttackOrder {
            formation,
            then_blockade: flag("then blockade")?,
            then_invade,
            target: reader.target_planet(clauses.head, "G2-7.8")?,
            force: reader.mine(force, Wanted::FORCE, "G2-7.8")?,
            against: clauses.get("against").map(|empire| reader.empire(empire)).transpose()?,
            retreat: retreat(reader, clauses.get("retreat to"))?,
        })))
    })
}

/// For orders whose planet goes without saying: it is where the attack or the fleet is.
fn after_with<'a>(reader: &Reader<'_>, rest: Phrase<'a>) -> Result<Phrase<'a>, Refusal> {
    let (before, after) = rest.cuts(&["with"]).next().unzip();
    before.map(|before| reader.nothing(before)).transpose()?;
    reader.clause(after, "with")
}

pub(super) fn defend(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    after_with(reader, rest)?.read(&["formation", "retreat to"], |clauses| {
        let formation = maybe_columns(reader, clauses.get("formation"))?;
        let force = reader.mine(clauses.head, Wanted::FORCE, "G2-7.8")?;
        Ok(Order::Defend { force, formation, retreat: retreat(reader, clauses.get("retreat to"))? })
    })
}

pub(super) fn withdraw(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    match rest.after("to") {
        Some(planet) => Ok(Order::Withdraw { to: retreat(reader, Some(planet))? }),
        None => reader.bare(rest, Order::Withdraw { to: None }),
    }
}

pub(super) fn blockade(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    Ok(Order::Blockade { fleet: reader.mine(after_with(reader, rest)?, Wanted::FLEET, "G2-9.1")? })
}

pub(super) fn lift(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    Ok(Order::Lift { fleet: reader.mine(after_with(reader, rest)?, Wanted::FLEET, "G2-R19")? })
}

pub(super) fn standing(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["formation", "withdraw"], |clauses| {
        let formation = match (clauses.get("formation"), clauses.get("withdraw")) {
            (None, Some(rest)) => reader.nothing(rest).map(|()| None)?,
            (Some(_), Some(_)) => return Err(reader.misread("Give a formation or “withdraw”, not both.")),
            (formation, None) => Some(columns(reader, reader.clause(formation, "formation")?)?),
        };
        Ok(Order::Standing { force: reader.mine(clauses.head, Wanted::FORCE, "G2-R11")?, formation })
    })
}

pub(super) fn disband(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    Ok(Order::Disband { force: reader.mine(rest, Wanted::FORCE, "G2-7.2")? })
}
