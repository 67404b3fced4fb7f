//! A design in words, part by part.

use galaxy_engine::kit::prose::{capitalized, count, list};

use super::{
    Part, What,
    parts::{VISIBILITIES, WEEKDAYS},
};
use crate::design::{Blank, Deadline, Design, Field, Holds, Named, Operation, Phase, Verb, Visibility, Whose, keyed};

#[derive(Clone, Debug)]
pub struct Entry {
    pub part: Part,
    pub title: String,
    pub summary: String,
    pub children: Vec<Entry>,
    /// The parts that can be added to it.
    pub additions: Vec<Part>,
}

fn entry(what: What, parent: &str, part: &impl Named, facts: impl IntoIterator<Item = Option<String>>) -> Entry {
    let (part, title) = (Part::new(what, parent, part.key()), part.name().to_owned());
    Entry { part, title, summary: sentences(facts), children: Vec::new(), additions: Vec::new() }
}

fn sentences(facts: impl IntoIterator<Item = Option<String>>) -> String {
    facts.into_iter().flatten().map(|fact| capitalized(fact.trim_end_matches('.')) + ".").collect::<Vec<_>>().join(" ")
}

fn when(text: &str, words: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!("{words}{text}"))
}

fn seen_by(visibility: Visibility) -> Option<String> {
    VISIBILITIES
        .iter()
        .find(|(each, ..)| *each == visibility)
        .map(|(.., label)| format!("seen by {}", label.to_lowercase()))
}

fn holding(design: &Design, holds: &Holds) -> Option<String> {
    Some(match holds {
        Holds::Number => "a number".to_owned(),
        Holds::Text => "a text".to_owned(),
        Holds::YesNo => "yes or no".to_owned(),
        Holds::Choice(choices) => list(choices, "or"),
        Holds::Link(kind) => format!("one of the {}", design.kind(kind)?.plural.to_lowercase()),
        Holds::Computed(formula) => format!("worked out as {formula}"),
    })
}

pub(crate) fn change_in_words(operation: Operation, field: &str, value: &str, which: &str) -> String {
    let (field, value) = (field.to_lowercase(), if value.is_empty() { "nothing" } else { value });
    match operation {
        Operation::Set => format!("Sets the {field} of {which} to {value}"),
        Operation::Add => format!("Adds {value} to the {field} of {which}"),
        Operation::Subtract => format!("Takes {value} from the {field} of {which}"),
    }
}

/// How often an order can be given, and what it costs.
pub fn limits_in_words(design: &Design, verb: &Verb) -> String {
    let cost = verb.cost.as_ref().and_then(|cost| Some((&cost.amount, &design.sides().field(&cost.field)?.name)));
    sentences([
        when(&verb.help, ""),
        cost.map(|(amount, field)| format!("costs {amount} in {}", field.to_lowercase())),
        verb.most.map(|most| {
            if most == 1 { "once in a phase".to_owned() } else { format!("at most {most} times in a phase") }
        }),
    ])
}

fn phase(design: &Design, phase: &Phase) -> Entry {
    let deadline = match phase.deadline {
        Deadline::Days(days) => format!("orders close after {}", count(days, "day")),
        Deadline::Weekday(day) => format!("orders close as {} ends", WEEKDAYS[(day - 1) as usize % 7]),
        Deadline::DayOfMonth(day) => format!("orders close as day {day} of the month ends"),
        Deadline::None => "there is no deadline".to_owned(),
    };
    let is_hidden = !phase.in_seat_order && (phase.hides_who_is_ready || design.has_secret_orders(&phase.key));
    let facts = [
        Some(if phase.in_seat_order { "in seat order" } else { "sealed" }.to_owned()),
        Some(deadline),
        phase.ends_when_ready.then(|| "it ends when all are ready".to_owned()),
        is_hidden.then(|| "players do not see who is ready".to_owned()),
        phase.most_orders.map(|most| format!("at most {} each", count(most, "order"))),
    ];
    entry(What::Phase, "", phase, facts)
}

fn verb(design: &Design, verb: &Verb) -> Entry {
    let blank = |blank: &Blank| {
        let whose = match blank.whose {
            Whose::Any => None,
            Whose::Own => Some("the player’s own".to_owned()),
            Whose::Others => Some("not the player’s own".to_owned()),
        };
        let most = blank.most.map(|most| match blank.holds {
            Holds::Link(_) => format!("within {}", count(most, "border")),
            _ => format!("at most {most}"),
        });
        let once = blank.once.then(|| "once in a phase".to_owned());
        entry(
            What::Blank,
            &verb.key,
            blank,
            [holding(design, &blank.holds), whose, most, when(&blank.only_if, "only where "), once],
        )
    };
    let effects = verb.effects.iter().enumerate().map(|(at, effect)| {
        let which = keyed(&verb.blanks, &effect.blank)
            .map_or("the player".to_owned(), |it| format!("the {}", it.name.to_lowercase()));
        let field = design.read_effect(verb, effect).map_or(&effect.field, |(assignment, _)| &assignment.field.name);
        Entry {
            part: Part::new(What::Effect, &verb.key, &at.to_string()),
            title: "When carried out".to_owned(),
            summary: change_in_words(effect.operation, field, &effect.value, &which) + ".",
            children: Vec::new(),
            additions: Vec::new(),
        }
    });
    let phase = keyed(&design.phases, &verb.phase).map(|phase| format!("only in “{}”", phase.name));
    Entry {
        title: capitalized(verb.usage()),
        children: verb.blanks.iter().map(blank).chain(effects).collect(),
        additions: [What::Blank, What::Effect].map(|what| Part::new(what, &verb.key, "")).into(),
        ..entry(
            What::Order,
            "",
            verb,
            [when(&limits_in_words(design, verb), ""), phase, when(&verb.only_if, "only if ")],
        )
    }
}

impl Design {
    /// The parts of one sort: kinds, phases, orders, tables, routines or the standings.
    pub fn outline(&self, what: What) -> Vec<Entry> {
        match what {
            What::Kind => (self.kinds.iter())
                .map(|kind| {
                    let field = |it: &Field| {
                        entry(What::Field, &kind.key, it, [holding(self, &it.holds), seen_by(kind.visibility_of(it))])
                    };
                    let roles = [
                        (kind.key == self.sides().key, "each player is one"),
                        (self.is_region(&kind.key), "they make up the map"),
                        (self.place_field(kind).is_some(), "they are pieces on the map"),
                        (kind.is_deck, "they are a deck"),
                    ];
                    let roles = roles.map(|(holds, role)| holds.then(|| role.to_owned()));
                    Entry {
                        title: kind.plural.clone(),
                        children: kind.fields.iter().map(field).collect(),
                        additions: vec![Part::new(What::Field, &kind.key, "")],
                        ..entry(what, "", kind, roles.into_iter().chain([seen_by(kind.seen_by)]))
                    }
                })
                .collect(),
            What::Phase => self.phases.iter().map(|each| phase(self, each)).collect(),
            What::Order => self.verbs.iter().map(|each| verb(self, each)).collect(),
            What::Table => (self.tables.iter())
                .map(|table| {
                    let rows = table.rows.iter().map(|(low, high, text)| {
                        Some(if low == high { format!("{low}: {text}") } else { format!("{low} to {high}: {text}") })
                    });
                    entry(what, "", table, [Some(format!("roll {}", table.dice))].into_iter().chain(rows))
                })
                .collect(),
            What::Routine => (self.routines.iter())
                .filter_map(|routine| {
                    let kind = self.kind(&routine.kind)?;
                    let which = format!(
                        "every {}{}",
                        kind.name.to_lowercase(),
                        when(&routine.only_if, " where ").unwrap_or_default()
                    );
                    let change =
                        change_in_words(routine.operation, &kind.field(&routine.field)?.name, &routine.value, &which);
                    let phase = keyed(&self.phases, &routine.phase)
                        .map(|phase| format!("it runs when “{}” is published", phase.name));
                    Some(entry(what, "", routine, [Some(change), phase]))
                })
                .collect(),
            _ => {
                let names: Vec<&String> =
                    self.standings.iter().filter_map(|key| Some(&self.sides().field(key)?.name)).collect();
                let facts = [
                    Some(format!("they show {}", list(names, "and"))),
                    when(&self.in_play, "a player is waited for while "),
                    self.players.map(|(fewest, most)| format!("the game takes {fewest} to {most} players")),
                ];
                let (part, title) = (Part::new(What::Standings, "", ""), "The standings".to_owned());
                vec![Entry { part, title, summary: sentences(facts), children: Vec::new(), additions: Vec::new() }]
            }
        }
    }
}
