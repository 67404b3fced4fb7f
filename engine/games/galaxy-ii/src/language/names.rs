//! Names resolve only among the things that the player knows of, with one message for unknown
//! and nonexistent (G2-R8).

use galaxy_engine::kit::{
    lookup::{Slack, hint, matches},
    name::{Name, caseless},
    phrase::Phrase,
    prose::list,
    refusal::{Refusal, refuse},
    seat::Seat,
};

use super::Reader;
use crate::{
    data::ForceKind,
    model::{Known, PlanetRef},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Colonized,
    Uncolonized,
    Force(ForceKind),
}

impl Sort {
    fn of(thing: &Known) -> Self {
        thing.force.map_or(Self::Colonized, Self::Force)
    }

    fn label(self) -> &'static str {
        match self {
            Self::Colonized => "a planet",
            Self::Uncolonized => "an uncolonized planet",
            Self::Force(ForceKind::Army) => "an army",
            Self::Force(ForceKind::Fleet) => "a fleet",
        }
    }
}

/// What an order needs a name to be. The first sort is the one to suggest.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    noun: &'static str,
    sorts: &'static [Sort],
}

const ARMY: Sort = Sort::Force(ForceKind::Army);
const FLEET: Sort = Sort::Force(ForceKind::Fleet);

impl Wanted {
    pub const PLANET: Self = Self { noun: "planet", sorts: &[Sort::Colonized, Sort::Uncolonized] };
    pub const UNCOLONIZED: Self = Self { noun: "planet", sorts: &[Sort::Uncolonized, Sort::Colonized] };
    pub const FORCE: Self = Self { noun: "army or fleet", sorts: &[ARMY, FLEET] };
    pub const ARMY: Self = Self { noun: "army", sorts: &[ARMY] };
    pub const FLEET: Self = Self { noun: "fleet", sorts: &[FLEET] };
    pub const DESTINATION: Self = Self { noun: "planet or fleet", sorts: &[Sort::Colonized, FLEET, Sort::Uncolonized] };
    pub const ANYTHING: Self = Self { noun: "planet, force or empire", sorts: &[Sort::Colonized, ARMY, FLEET] };
}

#[derive(Clone)]
struct Thing {
    owner: Seat,
    name: Name,
    sort: Sort,
}

fn find(typed: &str, things: Vec<Thing>) -> Vec<Thing> {
    let found = matches(typed, things.clone(), |thing| &thing.name, Slack::None);
    if !found.is_empty() {
        return found;
    }
    // Not for planets: "Axi" is more likely an order form than a singular.
    let forces = things.into_iter().filter(|thing| matches!(thing.sort, Sort::Force(_))).collect();
    matches(typed, forces, |thing| &thing.name, Slack::Plural)
}

impl Reader<'_> {
    fn my_things(&self) -> Vec<Thing> {
        let me = &self.view.me;
        let planets = me.planets.iter().map(|planet| (&planet.name, Sort::Colonized));
        let surveys = me.uncolonized.iter().map(|survey| (&survey.name, Sort::Uncolonized));
        let forces = me.forces.iter().map(|force| (&force.name, force.kind)).chain(me.awaiting_rebirth());
        let all = planets.chain(surveys).chain(forces.map(|(name, kind)| (name, Sort::Force(kind))));
        all.map(|(name, sort)| Thing { owner: me.seat, name: name.clone(), sort }).collect()
    }

    fn their_things(&self) -> Vec<Thing> {
        let thing = |known: &Known| Thing { owner: known.owner, name: known.name.clone(), sort: Sort::of(known) };
        self.view.me.known.iter().map(thing).collect()
    }

    /// Matches `Name`, or else `Empire: Name`.
    fn find_among(&self, phrase: Phrase<'_>, things: &[Thing]) -> Vec<Thing> {
        let found = find(phrase.text(), things.to_vec());
        let qualified = |(empire, name): (Phrase<'_>, Phrase<'_>)| {
            let owner = self.empire(empire).ok()?;
            let theirs = things.iter().filter(|thing| thing.owner == owner).cloned().collect();
            Some(find(name.text(), theirs)).filter(|found| !found.is_empty())
        };
        // A loose match ignores the colon, so it must not beat "Empire: Name".
        let is_spelt_out = found.iter().any(|thing| thing.name.key() == caseless(phrase.text()));
        if is_spelt_out { found } else { phrase.cuts(&[":"]).take(3).find_map(qualified).unwrap_or(found) }
    }

    fn the_one(
        &self,
        phrase: Phrase<'_>,
        found: Vec<Thing>,
        wanted: Wanted,
        suggestible: &[Thing],
    ) -> Result<Thing, Refusal> {
        let typed = phrase.text();
        match found.as_slice() {
            [only] => Ok(only.clone()),
            [] => {
                let is_likely = |thing: &&Thing| {
                    thing.sort == wanted.sorts[0]
                        || (thing.sort != Sort::Uncolonized
                            && thing.sort != Sort::Colonized
                            && wanted.sorts.contains(&thing.sort))
                };
                let names: Vec<&str> = suggestible.iter().filter(is_likely).map(|thing| thing.name.as_str()).collect();
                Err(Refusal::unknown(format!(
                    "You know of no {} called “{typed}”.{}",
                    wanted.noun,
                    hint(typed, &names)
                )))
            }
            several => {
                let full = |thing: &Thing| format!("“{}: {}”", self.view.name_of(thing.owner), thing.name);
                Err(Refusal::unknown(format!(
                    "“{typed}” could mean several things. Write {}.",
                    list(several.iter().map(full), "or")
                )))
            }
        }
    }

    /// One of the player's own things. Naming another's, or one of the wrong sort, breaks `rule`.
    pub(super) fn mine(&self, phrase: Phrase<'_>, wanted: Wanted, rule: &'static str) -> Result<Name, Refusal> {
        let mine = self.my_things();
        let found = self.find_among(self.some(phrase)?, &mine);
        if found.is_empty()
            && let Some(theirs) = self.find_among(phrase, &self.their_things()).first()
        {
            let owner = self.view.name_of(theirs.owner);
            refuse!(rule, "{} belongs to {owner}. This order needs your own {}.", theirs.name, wanted.noun);
        }
        let thing = self.the_one(phrase, found, wanted, &mine)?;
        if !wanted.sorts.contains(&thing.sort) {
            refuse!(rule, "{} is {}. This order needs your own {}.", thing.name, thing.sort.label(), wanted.noun);
        }
        Ok(thing.name)
    }

    pub(super) fn maybe_mine(
        &self,
        phrase: Option<Phrase<'_>>,
        wanted: Wanted,
        rule: &'static str,
    ) -> Result<Option<Name>, Refusal> {
        phrase.map(|phrase| self.mine(phrase, wanted, rule)).transpose()
    }

    /// Anyone's thing; another empire's where it shares its name with the player's own.
    pub(super) fn target(&self, phrase: Phrase<'_>, wanted: Wanted, rule: &'static str) -> Result<Known, Refusal> {
        let (fitting, others): (Vec<Thing>, Vec<Thing>) = self
            .their_things()
            .into_iter()
            .chain(self.my_things())
            .partition(|thing| wanted.sorts.contains(&thing.sort));
        let mut found = self.find_among(self.some(phrase)?, &fitting);
        if found.iter().any(|thing| thing.owner != self.view.me.seat) {
            found.retain(|thing| thing.owner != self.view.me.seat);
        }
        if found.is_empty()
            && let Some(other) = self.find_among(phrase, &others).first()
        {
            refuse!(
                rule,
                "{} is {}. This order needs another empire's {}.",
                other.name,
                other.sort.label(),
                wanted.noun
            );
        }
        let Thing { owner, name, sort } = self.the_one(phrase, found, wanted, &fitting)?;
        Ok(Known { owner, name, force: if let Sort::Force(kind) = sort { Some(kind) } else { None } })
    }

    pub(super) fn target_planet(&self, phrase: Phrase<'_>, rule: &'static str) -> Result<PlanetRef, Refusal> {
        self.target(phrase, Wanted::PLANET, rule).map(|Known { owner, name, .. }| PlanetRef { owner, name })
    }

    pub(super) fn empire(&self, phrase: Phrase<'_>) -> Result<Seat, Refusal> {
        let typed = self.some(phrase)?.text();
        match matches(typed, self.view.roster.iter().collect(), |entry| &entry.name, Slack::Article).as_slice() {
            [only] => Ok(only.seat),
            _ => {
                let rivals = self.view.roster.iter().filter(|entry| entry.seat != self.view.me.seat);
                let names: Vec<&str> = rivals.map(|entry| entry.name.as_str()).collect();
                Err(Refusal::unknown(format!("No empire is called “{typed}”.{}", hint(typed, &names))))
            }
        }
    }
}
