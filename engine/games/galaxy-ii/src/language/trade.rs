//! The orders that pass between empires: offers, loans and votes.

use galaxy_engine::kit::{
    lookup::{Slack, Vocabulary, hint, matches, nearest},
    phrase::Phrase,
    refusal::{Refusal, refuse},
    seat::Seat,
};

use super::{Parsed, Reader, economy::technology, names::Wanted};
use crate::{
    data::{Listed, Resource, Stock, Technology, Unique},
    model::{Goods, Survey},
    order::{Order, Reply, WhichOffer},
};

const SEPARATORS: [&str; 3] = [", and", ",", "and"];

/// A list whose items may themselves hold commas or "and". Each item is the longest run of words
/// that `read` accepts; if none is, the shortest's refusal stands.
fn items<T>(phrase: Phrase<'_>, read: impl Fn(Phrase<'_>) -> Result<T, Refusal>) -> Result<Vec<T>, Refusal> {
    const MOST_PARTS_IN_A_NAME: usize = 4;
    let mut found = Vec::new();
    let mut rest = phrase;
    while !rest.is_empty() {
        let runs: Vec<_> =
            rest.cuts(&SEPARATORS).chain([rest.split_at(rest.len())]).take(MOST_PARTS_IN_A_NAME).collect();
        let mut readings = runs.into_iter().map(|(run, after)| read(run).map(|item| (item, after)));
        let Some(shortest) = readings.next() else { break };
        let (item, after) = readings.rfind(Result::is_ok).unwrap_or(shortest)?;
        found.push(item);
        rest = after;
    }
    Ok(found)
}

enum Item {
    Stock(Stock),
    Technology(Technology),
    Planet(Survey),
    Loan(Unique),
}

/// `giver` is the other empire, for what is asked of it.
fn item(reader: &Reader<'_>, phrase: Phrase<'_>, giver: Option<Seat>) -> Result<Item, Refusal> {
    if let Some(name) = reader.some(phrase)?.after("planet") {
        return giver
            .map_or_else(|| own_planet(reader, name), |giver| shown_planet(reader, name, giver))
            .map(Item::Planet);
    }
    if phrase.after("technology").or(phrase.after("tech")).is_some() {
        return technology(reader, phrase).map(Item::Technology);
    }
    if phrase.starts_with_digit() {
        // A form sends a 0 for whatever is not wanted.
        let (amount, resource) = phrase.number()?;
        return Ok(Item::Stock(Stock::only(Resource::read(reader.some(resource)?.text())?, amount)));
    }
    match (reader.view.rows().find(phrase.text()), Resource::find(phrase.text())) {
        (Some(technology), _) => Ok(Item::Technology(technology)),
        (_, Some(resource)) => Err(reader.misread(&format!("Say how much {resource}."))),
        _ => reader.view.rows().find(phrase.text()).map(Item::Loan).ok_or_else(|| not_an_item(reader, phrase.text())),
    }
}

fn not_an_item(reader: &Reader<'_>, typed: &str) -> Refusal {
    let surveys = reader.view.me.uncolonized.iter().chain(reader.view.shown_to_me.iter().map(|(_, survey)| survey));
    let (uniques, technologies): (Vec<Unique>, Vec<Technology>) =
        (reader.view.rows().all().collect(), reader.view.rows().all().collect());
    let words = uniques.iter().map(Listed::label).chain(technologies.iter().map(Listed::label));
    let planet = nearest(typed, surveys.map(|survey| survey.name.as_str())).map(|name| format!("planet {name}"));
    let advice = match planet.or_else(|| nearest(typed, words).map(str::to_owned)) {
        Some(meant) => format!("Did you mean “{meant}”?"),
        None => "List items like these: 3 food, technology B2, planet NAME, gold.".to_owned(),
    };
    Refusal::unreadable(format!("“{typed}” is not something to trade. {advice}"))
}

fn own_planet(reader: &Reader<'_>, phrase: Phrase<'_>) -> Result<Survey, Refusal> {
    let name = reader.mine(phrase, Wanted::UNCOLONIZED, "G2-6.1")?;
    match reader.view.me.survey(&name) {
        Some(survey) => Ok(survey.clone()),
        None => refuse!("G2-6.1", "{name} is colonized. Only uncolonized planets can be traded."),
    }
}

/// G2-R7: only a planet once shown can be asked for.
fn shown_planet(reader: &Reader<'_>, phrase: Phrase<'_>, giver: Seat) -> Result<Survey, Refusal> {
    let typed = reader.some(phrase)?.text();
    let shown: Vec<&Survey> =
        reader.view.shown_to_me.iter().filter(|(owner, _)| *owner == giver).map(|(_, survey)| survey).collect();
    if let Some(&latest) = matches(typed, shown.clone(), |survey| &survey.name, Slack::None).last() {
        return Ok(latest.clone());
    }
    if let Ok(planet) =
        reader.target_planet(phrase, "G2-6.1").map(|planet| Some(planet).filter(|planet| planet.owner == giver))
        && let Some(planet) = planet
    {
        refuse!("G2-6.1", "{} is colonized. Only uncolonized planets can be traded.", planet.name);
    }
    let names: Vec<&str> = shown.iter().map(|survey| survey.name.as_str()).collect();
    Err(Refusal::unknown(format!(
        "{} has shown you no planet called “{typed}”. You can ask only for one that they have offered you before.{}",
        reader.view.name_of(giver),
        hint(typed, &names)
    )))
}

fn goods(reader: &Reader<'_>, phrase: Phrase<'_>, giver: Option<Seat>) -> Result<Goods, Refusal> {
    let mut goods = Goods::default();
    if phrase.after("nothing").is_some_and(Phrase::is_empty) {
        return Ok(goods);
    }
    for item in items(reader.some(phrase)?, |run| item(reader, run, giver))? {
        match item {
            Item::Stock(stock) => goods.stock = goods.stock.plus(stock),
            Item::Technology(technology) => goods.technologies.push(technology),
            Item::Planet(survey) if goods.planets.contains(&survey) => {}
            Item::Planet(survey) => goods.planets.push(survey),
            Item::Loan(unique) => goods.loans.push(unique),
        }
    }
    goods.technologies.sort();
    goods.technologies.dedup();
    Ok(goods)
}

pub(super) fn offer(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    const MOST_WORDS_IN_A_NAME: usize = 32;
    let mut first_refusal = None;
    // No keyword ends the empire's name, so try each empire that the line opens with, longest name first.
    let openings = (1..=rest.len().min(MOST_WORDS_IN_A_NAME)).map(|words| rest.split_at(words));
    let mut partners: Vec<_> = openings.filter_map(|(name, deal)| Some((reader.empire(name).ok()?, deal))).collect();
    partners.reverse();
    partners.dedup_by_key(|(seat, _)| *seat);
    for (to, deal) in partners {
        let order = deal.without(&[":", ","]).read(&["for"], |clauses| {
            let gives = goods(reader, clauses.head, None)?;
            let asks = clauses.get("for").map(|asked| goods(reader, asked, Some(to))).transpose()?;
            Ok(Order::Offer { to, gives, asks: asks.unwrap_or_default() })
        });
        match order {
            Ok(order) => return Ok(order),
            Err(refusal) => drop(first_refusal.get_or_insert(refusal)),
        }
    }
    Err(first_refusal.unwrap_or_else(|| {
        let starts_item = |words: &usize| {
            let next = rest.split_at(*words).1;
            next.starts_with_digit()
                || next.after("planet").or(next.after("technology")).is_some()
                || reader.view.rows().find::<Unique>(next.split_at(1).0.text()).is_some()
        };
        let name = rest.split_at((0..rest.len()).find(starts_item).unwrap_or(rest.len())).0;
        reader.empire(name).err().unwrap_or_else(|| reader.misread("Part of the order is missing."))
    }))
}

pub(super) fn reply(reader: &Reader<'_>, rest: Phrase<'_>, reply: Reply) -> Parsed {
    let rest = reader.some(rest.without(&["offer"]))?;
    let offer = if rest.starts_with_digit() {
        let (number, after) = rest.number()?;
        reader.nothing(after).map(|()| WhichOffer::Number(number))?
    } else {
        WhichOffer::NewestWith(reader.empire(rest.without(&["from", "to"]))?)
    };
    Ok(Order::Reply { reply, offer })
}

pub(super) fn call_off(reader: &Reader<'_>, rest: Phrase<'_>, is_lent_by_me: bool) -> Parsed {
    let keyword = if is_lent_by_me { "from" } else { "to" };
    rest.read(&[keyword], |clauses| {
        let partner = reader.clause(clauses.get(keyword), keyword)?;
        let unique = reader.view.rows().read(reader.some(clauses.head)?.text())?;
        Ok(Order::CallOffLoan { unique, partner: reader.empire(partner)?, is_lent_by_me })
    })
}

pub(super) fn vote(reader: &Reader<'_>, rest: Phrase<'_>) -> Parsed {
    if let Some(after) = rest.after("draw") {
        return reader.bare(after, Order::Vote(Some(Vec::new())));
    }
    if let Some(after) = rest.after("continue") {
        return reader.bare(after, Order::Vote(None));
    }
    let named = rest
        .after("for")
        .ok_or_else(|| Refusal::unreadable("Write “vote draw”, “vote for EMPIRE” or “vote continue”."))?;
    let mut winners = items(reader.some(named)?, |name| reader.empire(name))?;
    winners.sort();
    winners.dedup();
    Ok(Order::Vote(Some(winners)))
}
