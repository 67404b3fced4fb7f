//! The orders of the collect-or-build and expansion phases.

use galaxy_engine::kit::{
    lookup::{Vocabulary, nearest},
    phrase::Phrase,
    refusal::Refusal,
};

use super::{Parsed, Reader, names::Wanted};
use crate::{
    data::{Improvement, Resource, Stock, Technology},
    order::{Garrison, Order, ReconTarget, Which},
};

pub(super) fn collect(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["from"], |clauses| {
        let planet = reader.clause(clauses.get("from"), "from")?;
        let stock = stock(reader.some(clauses.head)?)?;
        Ok(Order::Collect { planet: reader.mine(planet, Wanted::PLANET, "G2-3.1")?, stock })
    })
}

/// "3 food, 2 minerals and 1 energy". A 0 beside other amounts is harmless.
fn stock(phrase: Phrase<'_>) -> Result<Stock, Refusal> {
    let mut stock = Stock::default();
    let mut rest = phrase;
    while !rest.is_empty() {
        let (amount, after_number) = rest.number()?;
        let (word, after_word) = after_number.split_at(1);
        stock = stock.plus(Stock::only(Resource::read(word.text())?, amount));
        rest = after_word.without(&[","]).without(&["and", "&", "+"]);
    }
    if stock.total() == 0 { Err(Refusal::unreadable("An amount must be at least 1.")) } else { Ok(stock) }
}

fn improvement(reader: &Reader<'_>, phrase: Phrase<'_>) -> Result<Improvement, Refusal> {
    reader.view.rows().read(reader.some(phrase.without(&["a", "an", "the"]))?.text())
}

pub(super) fn build(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["on", "as", "for"], |clauses| {
        let planet = reader.clause(clauses.get("on"), "on")?;
        let improvement = improvement(reader, clauses.head)?;
        let planet = reader.mine(planet, Wanted::PLANET, "G2-3.3")?;
        let garrison = match (clauses.get("as"), clauses.get("for")) {
            (None, None) => Garrison::Unnamed,
            (Some(name), None) => Garrison::New(name.new_name()?),
            (None, Some(force)) => Garrison::Existing(reader.mine(force, Wanted::FORCE, "G2-7.2")?),
            (Some(_), Some(_)) => {
                return Err(reader.misread("Give “as” for a new force or “for” for an old one, not both."));
            }
        };
        Ok(Order::Build { planet, improvement, garrison })
    })
}

pub(super) fn demolish(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["on", "of"], |clauses| {
        let which = match (clauses.get("on"), clauses.get("of")) {
            (None, Some(force)) => Which::Of(reader.mine(force, Wanted::FORCE, "G2-R23")?),
            (Some(_), Some(_)) => return Err(reader.misread("Give “on” a planet or “of” a force, not both.")),
            (planet, None) => Which::On(reader.mine(reader.clause(planet, "on")?, Wanted::PLANET, "G2-3.4")?),
        };
        Ok(Order::Demolish { improvement: improvement(reader, clauses.head)?, which })
    })
}

pub(super) fn explore(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    // Only a known planet, or nearly one, turns "from" into a keyword inside a new name, as in "as Far from Home".
    rest.read(&["from", "as"], |clauses| {
        reader.nothing(clauses.head)?;
        let from = reader.maybe_mine(clauses.get("from"), Wanted::PLANET, "G2-4.1")?;
        let planets = || reader.view.me.planets.iter().map(|planet| planet.name.as_str());
        let mut tails = clauses.get("as").into_iter().flat_map(|name| name.cuts(&["from"]));
        if let Some((_, misspelt)) = tails.find(|(_, tail)| from.is_none() && nearest(tail.text(), planets()).is_some())
        {
            reader.mine(misspelt, Wanted::PLANET, "G2-4.1")?;
        }
        Ok(Order::Explore { from, name: clauses.get("as").map(Phrase::new_name).transpose()? })
    })
}

pub(super) fn rename(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["to"], |clauses| {
        let to = reader.clause(clauses.get("to"), "to")?.new_name()?;
        Ok(Order::Rename { planet: reader.mine(clauses.head, Wanted::UNCOLONIZED, "G2-R9")?, to })
    })
}

pub(super) fn colonize(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["from"], |clauses| {
        let planet = reader.mine(clauses.head, Wanted::UNCOLONIZED, "G2-4.3")?;
        Ok(Order::Colonize { planet, from: reader.maybe_mine(clauses.get("from"), Wanted::PLANET, "G2-4.3")? })
    })
}

pub(super) fn migrate(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    let (population, rest) = reader.some(rest)?.amount()?;
    rest.without(&["population", "pop", "people"]).read(&["from", "to"], |clauses| {
        let planet = |keyword| reader.mine(reader.clause(clauses.get(keyword), keyword)?, Wanted::PLANET, "G2-4.4");
        reader.nothing(clauses.head)?;
        Ok(Order::Migrate { population, from: planet("from")?, to: planet("to")? })
    })
}

pub(super) fn grow(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    Ok(Order::Grow { planet: reader.mine(rest, Wanted::PLANET, "G2-4.5")? })
}

pub(super) fn technology(reader: &Reader<'_>, phrase: Phrase<'_>) -> Result<Technology, Refusal> {
    reader.view.rows().read(reader.some(phrase.without(&["technology", "tech"]))?.text())
}

pub(super) fn research(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["from"], |clauses| {
        let technology = technology(reader, clauses.head)?;
        Ok(Order::Research { technology, from: reader.maybe_mine(clauses.get("from"), Wanted::PLANET, "G2-4.6")? })
    })
}

pub(super) fn recon(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    rest.read(&["from"], |clauses| {
        let target = recon_target(reader, reader.some(clauses.head)?)?;
        Ok(Order::Recon { target, from: reader.maybe_mine(clauses.get("from"), Wanted::PLANET, "G2-4.7")? })
    })
}

fn recon_target(reader: &Reader<'_>, phrase: Phrase<'_>) -> Result<ReconTarget, Refusal> {
    let thing = |name, wanted| reader.target(name, wanted, "G2-4.7").map(ReconTarget::Thing);
    let sorts =
        [("planet", Wanted::PLANET), ("army", Wanted::ARMY), ("fleet", Wanted::FLEET), ("force", Wanted::FORCE)];
    if let Some((name, wanted)) = sorts.into_iter().find_map(|(word, wanted)| Some((phrase.after(word)?, wanted))) {
        return thing(name, wanted);
    }
    match phrase.after("empire") {
        Some(name) => reader.empire(name).map(ReconTarget::Empire),
        None => thing(phrase, Wanted::ANYTHING).or_else(|refusal| {
            let is_empire =
                nearest(phrase.text(), reader.view.roster.iter().map(|entry| entry.name.as_str())).is_some();
            reader
                .empire(phrase)
                .map(ReconTarget::Empire)
                .map_err(|no_empire| if is_empire { no_empire } else { refusal })
        }),
    }
}
