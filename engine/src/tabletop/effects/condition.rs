//! "not piloting and cards at least 2": what a card's step, or an advance order, depends on.

use super::Language;
use crate::kit::{
    lookup::{hint, stem},
    name::caseless,
    prose::list,
    refusal::Refusal,
};

#[derive(Clone, Copy, Debug)]
enum Test {
    Holds,
    Fails,
    AtLeast(i64),
    AtMost(i64),
}

/// Every part must hold. Each is a place among the language's facts, and a test.
#[derive(Clone, Debug, Default)]
pub struct Condition(Vec<(usize, Test)>);

impl Condition {
    pub fn read(text: &str, language: &Language) -> Result<Self, Refusal> {
        let part = |part: &str| {
            let number = |typed: &str| {
                typed.trim().parse().map_err(|_| Refusal::unreadable(format!("“{}” is not a number.", typed.trim())))
            };
            let (name, test) = if let Some((name, least)) = part.split_once(" at least ") {
                (name, Test::AtLeast(number(least)?))
            } else if let Some((name, most)) = part.split_once(" at most ") {
                (name, Test::AtMost(number(most)?))
            } else {
                part.trim().strip_prefix("not ").map_or((part, Test::Holds), |name| (name, Test::Fails))
            };
            let (name, facts) = (name.trim(), language.facts);
            let exact = facts.iter().position(|fact| fact.name == name);
            let found = exact.or_else(|| facts.iter().position(|fact| stem(fact.name) == stem(name)));
            found.map(|at| (at, test)).ok_or_else(|| {
                let names: Vec<&str> = facts.iter().map(|fact| fact.name).collect();
                Refusal::unreadable(format!("“{name}” is not a condition.{}", hint(name, &names)))
            })
        };
        caseless(text)
            .split(" and ")
            .filter(|part| !part.trim().is_empty())
            .map(part)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn holds(&self, language: &Language, fact: impl Fn(&str) -> i64) -> bool {
        self.0.iter().all(|(at, test)| match (fact(language.facts[*at].name), *test) {
            (value, Test::Holds) => value > 0,
            (value, Test::Fails) => value <= 0,
            (value, Test::AtLeast(least)) => value >= least,
            (value, Test::AtMost(most)) => value <= most,
        })
    }

    pub fn in_words(&self, language: &Language) -> String {
        let part = |(at, test): &(usize, Test)| {
            let fact = &language.facts[*at];
            let amount = if fact.if_not.is_empty() { fact.words } else { fact.name };
            match *test {
                Test::Holds if fact.if_not.is_empty() => format!("{amount} is above 0"),
                Test::Fails if fact.if_not.is_empty() => format!("{amount} is 0"),
                Test::Holds => fact.words.to_owned(),
                Test::Fails => fact.if_not.to_owned(),
                Test::AtLeast(least) => format!("{amount} is at least {least}"),
                Test::AtMost(most) => format!("{amount} is at most {most}"),
            }
        };
        list(self.0.iter().map(part), "and")
    }
}
