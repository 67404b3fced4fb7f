//! Galaxy II as its blog sees it: public places, the change between reports, and facts to pass on.

use std::collections::BTreeMap;

use galaxy_engine::kit::{
    name::Name,
    news::{Chart, Fact, Lead, Place, Series},
    notice::Topic,
    prose::{count, list},
};

use super::{
    EmpireReport, ForceReport, Report, View,
    data::Government,
    intelligence::Recon,
    model::{PlanetRef, State},
};
use crate::{Detail, Notice};

pub(super) fn atlas(state: &State) -> Vec<Place> {
    let planets = state.common_knowledge.iter().filter(|thing| thing.force.is_none());
    planets.map(|planet| Place { name: planet.name.clone(), owner: planet.owner }).collect()
}

/// A planet that has changed hands in public is followed to its new owner.
pub(super) fn is_cut_off(state: &State, place: &Place) -> bool {
    let candidates = [place.clone()].into_iter().chain(atlas(state)).filter(|each| each.name == place.name);
    let mut planets = candidates.filter_map(|Place { name, owner }| {
        state.empires.get(owner.index())?;
        state.planet(&PlanetRef { owner, name })
    });
    state.winners.is_none() && planets.next().is_some_and(|planet| planet.is_blockaded())
}

/// How an empire differs from the report before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Movement {
    pub planets_gained: Vec<Name>,
    pub planets_lost: Vec<Name>,
    pub forces_gained: Vec<Name>,
    pub forces_lost: Vec<Name>,
    pub former_government: Option<Government>,
}

impl EmpireReport {
    pub fn since(&self, before: &Self) -> Movement {
        let only_in = |a: &[Name], b: &[Name]| a.iter().filter(|name| !b.contains(name)).cloned().collect();
        let [now, then] = [self, before].map(|empire| {
            empire.armies.iter().chain(&empire.fleets).map(|force| force.name.clone()).collect::<Vec<_>>()
        });
        Movement {
            planets_gained: only_in(&self.planets, &before.planets),
            planets_lost: only_in(&before.planets, &self.planets),
            forces_gained: only_in(&now, &then),
            forces_lost: only_in(&then, &now),
            former_government: Some(before.government).filter(|former| *former != self.government),
        }
    }

    fn lead(&self, headline: String, facts: String) -> Lead {
        Lead { headline, dateline: self.planets.first().map(Name::to_string), facts }
    }

    fn leads_since(&self, before: &Self, week: u32) -> Vec<Lead> {
        let (name, movement) = (&self.name, self.since(before));
        let government = movement.former_government.map(|former| {
            let now = self.government;
            self.lead(
                format!("{name} changes government"),
                format!("{name} has given up {former} for {now}, the report for week {week} shows."),
            )
        });
        let planets = [("gains", "has gained", movement.planets_gained), ("loses", "has lost", movement.planets_lost)];
        let planets = planets.into_iter().filter(|(.., names)| !names.is_empty()).map(|(verb, done, names)| {
            let facts = format!(
                "{name} {done} {}, and holds {} in the report for week {week}.",
                list(&names, "and"),
                count(self.planets.len(), "planet")
            );
            Lead {
                dateline: names.first().map(Name::to_string),
                ..self.lead(format!("{name} {verb} {}", count(names.len(), "planet")), facts)
            }
        });
        government.into_iter().chain(planets).collect()
    }
}

impl Report {
    /// The same empire in this report.
    pub fn entry_of(&self, empire: &EmpireReport) -> Option<&EmpireReport> {
        self.empires.iter().find(|each| each.seat == empire.seat)
    }

    /// G2-10.4: the planets that it would have to take from others, with nothing else changing.
    pub fn short_of_victory(&self, empire: &EmpireReport) -> usize {
        self.needed.saturating_sub(empire.planets.len())
    }

    fn sole_leader(&self) -> Option<&EmpireReport> {
        let leader = self.empires.iter().max_by_key(|empire| empire.planets.len())?;
        (self.empires.iter().filter(|empire| empire.planets.len() == leader.planets.len()).count() == 1)
            .then_some(leader)
    }

    pub(crate) fn leads(&self, previous: Option<&Self>) -> Vec<Lead> {
        let standing = self.sole_leader().map(|leader| {
            let was_leading = previous.and_then(Self::sole_leader).is_some_and(|former| former.seat == leader.seat);
            leader.lead(
                format!("{} {} the lead", leader.name, if was_leading { "keeps" } else { "takes" }),
                self.summary(),
            )
        });
        let cap = (self.cap_closed() != previous.is_some_and(Self::cap_closed)).then(|| Lead {
            headline: (if self.cap_closed() { "The galaxy is full" } else { "Room in the galaxy again" }).to_owned(),
            dateline: None,
            facts: format!(
                "The report for week {} counts {} found, with {} allowed.",
                self.week,
                count(self.total, "planet"),
                self.allowed
            ),
        });
        let movements =
            self.empires.iter().filter_map(|empire| Some(empire.leads_since(previous?.entry_of(empire)?, self.week)));
        standing.into_iter().chain(cap).chain(movements.flatten()).collect()
    }

    pub(crate) fn table(&self) -> (Vec<String>, Vec<Vec<String>>) {
        const HEADINGS: &[&str] = &[
            "week",
            "date",
            "empire",
            "government",
            "planets",
            "uncolonized",
            "armies",
            "fleets",
            "short of victory",
            "planet names",
            "army names",
            "fleet names",
            "colonized in all",
            "planets in all",
            "allowed",
            "needed to win",
        ];
        let forces = |forces: &[ForceReport]| {
            forces.iter().map(|force| format!("{} ({})", force.name, force.experience)).collect::<Vec<_>>().join("; ")
        };
        let row = |empire: &EmpireReport| {
            let counts = [
                empire.planets.len(),
                empire.uncolonized,
                empire.armies.len(),
                empire.fleets.len(),
                self.short_of_victory(empire),
            ];
            [self.week.to_string(), self.date.to_string(), empire.name.to_string(), empire.government.to_string()]
                .into_iter()
                .chain(counts.map(|count| count.to_string()))
                .chain([
                    empire.planets.iter().map(Name::as_str).collect::<Vec<_>>().join("; "),
                    forces(&empire.armies),
                    forces(&empire.fleets),
                ])
                .chain([self.colonized, self.total, self.allowed, self.needed].map(|count| count.to_string()))
                .collect()
        };
        (HEADINGS.iter().map(ToString::to_string).collect(), self.empires.iter().map(row).collect())
    }
}

pub(crate) fn charts(reports: &[&Report]) -> Vec<Chart> {
    let names: BTreeMap<_, _> =
        reports.iter().flat_map(|report| &report.empires).map(|empire| (empire.seat, &empire.name)).collect();
    let by_empire = |figure: fn(&EmpireReport) -> usize| -> Vec<Series> {
        let series = names.iter().map(|(&seat, name)| Series {
            name: name.to_string(),
            seat: Some(seat),
            is_mark: false,
            values: reports
                .iter()
                .map(|report| report.empires.iter().find(|each| each.seat == seat).map(|empire| figure(empire) as i64))
                .collect(),
        });
        series.collect()
    };
    let overall = |name: &str, is_mark, figure: fn(&Report) -> usize| Series {
        name: name.to_owned(),
        seat: None,
        is_mark,
        values: reports.iter().map(|report| Some(figure(report) as i64)).collect(),
    };
    let chart = |key: &str, title: &str, series| Chart {
        key: key.to_owned(),
        title: title.to_owned(),
        period: "Week",
        weeks: reports.iter().map(|report| report.week).collect(),
        series,
    };
    let race = [by_empire(|empire| empire.planets.len()), vec![overall("Needed to win", true, |report| report.needed)]];
    let galaxy = vec![
        overall("All planets", false, |report| report.total),
        overall("Colonized", false, |report| report.colonized),
        overall("Allowed", true, |report| report.allowed),
    ];
    vec![
        chart("planets", "Colonized planets", race.concat()),
        chart("uncolonized", "Uncolonized planets", by_empire(|empire| empire.uncolonized)),
        chart("forces", "Armies and fleets", by_empire(|empire| empire.armies.len() + empire.fleets.len())),
        chart("galaxy", "The galaxy and its cap", galaxy),
    ]
}

pub(crate) fn fact(view: &View, notice: &Notice) -> Option<Fact> {
    let rival = notice.about.map(|seat| view.name_of(seat));
    let fact =
        |text, dateline, giveaway| Fact { text, dateline, detail: None, giveaway, is_routine: notice.about.is_none() };
    Some(match (notice.detail.as_deref(), notice.topic) {
        (Some(Detail::Battle(report)), _) => {
            let rival = rival?;
            let giveaway = format!(
                "Only you and {rival} have this battle’s figures, so {rival} will know that the tip is yours. It \
                 shows both formations."
            );
            Fact {
                detail: notice.convert(Detail::to_json).detail,
                ..fact(report.headline(), Some(report.planet.to_string()), giveaway)
            }
        }
        (Some(Detail::Recon(recon)), _) => fact(
            notice.text.clone(),
            if let Recon::Planet { name, .. } = recon { Some(name.to_string()) } else { None },
            format!("{} was told that your spies looked at this, and will know that the tip is yours.", rival?),
        ),
        (None, Topic::Spies) => {
            let (rival, me) = (rival?, &view.me.name);
            let told = notice.text.strip_suffix('.')?;
            let text = match told.strip_suffix("your empire") {
                Some(start) => format!("{start}{me}, and were caught."),
                None => format!("{told} of {me}, and were caught."),
            };
            fact(
                text,
                None,
                format!(
                    "Only you and {rival} know of these spies, and the fact names you. Everyone will guess that the \
                     tip is yours."
                ),
            )
        }
        (None, Topic::War | Topic::Loss)
            if !notice.text.split(|letter: char| !letter.is_alphabetic()).any(addresses_reader) =>
        {
            fact(
                notice.text.clone(),
                None,
                "This is from your own log. Anyone who knows whom it befell can guess that the tip is yours."
                    .to_owned(),
            )
        }
        _ => return None,
    })
}

/// Such a notice would make no sense to anyone else.
fn addresses_reader(word: &str) -> bool {
    ["you", "your"].iter().any(|pronoun| word.eq_ignore_ascii_case(pronoun))
}
