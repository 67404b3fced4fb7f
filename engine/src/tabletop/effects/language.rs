//! How an effect is written in a card file, checked, and put in words.

use std::sync::OnceLock;

use super::Condition;
use crate::{
    game::Rows,
    kit::{
        lookup::{hint, stem},
        name::straight_double_quotes,
        prose::{capitalized, list},
        refusal::Refusal,
    },
};

const MOST_STEPS: usize = 20;
const MOST_ALTERNATIVES: usize = 6;
const MOST_TARGETS: usize = 2;
const MOST_WORDS: usize = 16;

/// Runs a card's script with these facts, and returns the effect that it gives.
pub type ScriptRunner = fn(source: &str, facts: &[(&str, i64)]) -> Result<String, String>;

static SCRIPTS: OnceLock<ScriptRunner> = OnceLock::new();

/// The engine is also built for the browser, so it does not hold the machine that runs scripts.
pub fn use_scripts(runner: ScriptRunner) {
    SCRIPTS.get_or_init(|| runner);
}

/// What stands in square brackets, and is filled in when the card is resolved.
pub struct Target {
    pub name: &'static str,
    /// The part of an order that it can be.
    pub slot: &'static str,
    pub words: &'static str,
    /// Only its player knows what it can be, so they are asked even if there is no choice.
    pub is_secret: bool,
}

impl Target {
    pub const fn open(name: &'static str, slot: &'static str, words: &'static str) -> Self {
        Self { name, slot, words, is_secret: false }
    }

    pub const fn secret(name: &'static str, slot: &'static str, words: &'static str) -> Self {
        Self { name, slot, words, is_secret: true }
    }
}

pub struct Fact {
    pub name: &'static str,
    pub words: &'static str,
    /// Empty for an amount.
    pub if_not: &'static str,
}

impl Fact {
    pub const fn amount(name: &'static str, words: &'static str) -> Self {
        Self { name, words, if_not: "" }
    }

    pub const fn whether(name: &'static str, words: &'static str, if_not: &'static str) -> Self {
        Self { name, words, if_not }
    }
}

pub struct Language {
    /// Each order that an effect can give, and its words. Capitals are slots, `N` is a number, and `$1` is the first.
    pub orders: &'static [(&'static str, &'static str)],
    pub targets: &'static [Target],
    pub facts: &'static [Fact],
    /// Checks what stands in a slot, and gives it in words.
    pub slot: fn(slot: &str, typed: &str) -> Result<String, Refusal>,
}

const SHARED_TARGETS: &[Target] = &[
    Target::open("me", "PLAYER", "you"),
    Target::open("player", "PLAYER", "a player of your choice"),
    Target::open("other player", "PLAYER", "another player of your choice"),
    Target::open("same", "", "the same one"),
];

pub(super) enum Step<'a> {
    /// The card cannot be used otherwise.
    Requirement(&'a str),
    Script(&'a str),
    Orders {
        condition: &'a str,
        is_optional: bool,
        alternatives: Vec<&'a str>,
    },
}

fn after<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    text.get(..opening.len()).filter(|start| start.eq_ignore_ascii_case(opening)).map(|_| text[opening.len()..].trim())
}

/// Cuts a text at a separator, except within quotes or brackets.
fn cut<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut closer) = (Vec::new(), 0, None);
    for (at, letter) in text.char_indices() {
        match (closer, letter) {
            (Some(awaited), _) => closer = closer.filter(|_| letter != awaited),
            (None, '"') => closer = Some('"'),
            (None, '[') => closer = Some(']'),
            _ if at >= start && after(&text[at..], separator).is_some() => {
                parts.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    parts.into_iter().chain([&text[start..]]).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The card is known to do nothing, which an empty cell does not say.
pub fn is_none(effect: &str) -> bool {
    ["none", "nothing", "no effect"].iter().any(|word| effect.trim().trim_end_matches('.').eq_ignore_ascii_case(word))
}

pub(super) fn steps(effect: &str) -> Vec<String> {
    let effect = straight_double_quotes(effect);
    match after(effect.trim(), "script:") {
        Some(_) => vec![effect.trim().to_owned()],
        None => {
            let steps = cut(&effect, ";").into_iter().filter(|step| !is_none(step));
            steps.map(|step| step.trim_end_matches('.').replace(['−', '–'], "-")).collect()
        }
    }
}

impl<'a> Step<'a> {
    pub fn of(step: &'a str) -> Self {
        if let Some(source) = after(step, "script:") {
            return Self::Script(source);
        }
        if let Some(condition) = after(step, "only if ") {
            return Self::Requirement(condition);
        }
        let (condition, rest) = after(step, "if ").and_then(|rest| rest.split_once(':')).unwrap_or(("", step));
        let optional = after(rest.trim(), "may ");
        Self::Orders { condition, is_optional: optional.is_some(), alternatives: cut(optional.unwrap_or(rest), " or ") }
    }
}

/// Every order that an effect could give, but for a script's.
pub fn orders_in(effect: &str) -> Vec<String> {
    let of_step = |step: &String| match Step::of(step) {
        Step::Orders { alternatives, .. } => alternatives.into_iter().map(str::to_owned).collect(),
        _ => Vec::new(),
    };
    steps(effect).iter().flat_map(of_step).collect()
}

/// Each as it is written, with its brackets.
pub(super) fn targets_in(order: &str) -> Vec<&str> {
    order.match_indices('[').filter_map(|(at, _)| Some(&order[at..=at + order[at..].find(']')?])).collect()
}

pub(super) fn run_script(source: &str, facts: &[(&str, i64)]) -> Result<String, String> {
    SCRIPTS.get().ok_or("No script can be run here.")?(source, facts)
}

/// What a target is called, by its place among its order's.
type Namer<'a> = &'a dyn Fn(usize, &Target) -> String;

impl Language {
    pub(super) fn target(&self, written: &str) -> Result<&'static Target, Refusal> {
        let (name, all) = (written.trim_matches(['[', ']']).trim(), || SHARED_TARGETS.iter().chain(self.targets));
        all().find(|target| target.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = all().map(|target| target.name).collect();
            Refusal::unreadable(format!("“{name}” is not a target.{}", hint(name, &names)))
        })
    }

    fn fill(&self, slot: &str, words: &[&str], earlier: usize, name: Namer<'_>) -> Result<String, Refusal> {
        let typed = words.join(" ");
        if let Some(sign) = slot.strip_suffix('N').filter(|sign| sign.len() < 2) {
            let digits = typed.strip_prefix(sign).or((sign == "+").then_some(&typed));
            let number = digits.filter(|digits| !digits.starts_with('+')).and_then(|digits| digits.parse::<u16>().ok());
            let number = number.filter(|number| (1..=100).contains(number));
            return number.map(|number| number.to_string()).ok_or_else(|| Refusal::unknown(String::new()));
        }
        if !typed.starts_with('[') || words.len() > 1 {
            return (self.slot)(slot, typed.trim_matches('"'));
        }
        match self.target(&typed)? {
            target if target.slot.is_empty() || target.slot == slot => Ok(name(earlier, target)),
            target => Err(Refusal::unreadable(format!("“{typed}” is {}, which does not fit there.", target.words))),
        }
    }

    /// The slots' words, if the order has this pattern. A refusal with a message is the likeliest slip.
    fn fit(&self, pattern: &[&str], words: &[&str], earlier: usize, name: Namer<'_>) -> Result<Vec<String>, Refusal> {
        let mut slip = Refusal::unknown(String::new());
        let Some((part, rest)) = pattern.split_first() else { return words.is_empty().then(Vec::new).ok_or(slip) };
        if !part.ends_with(|letter: char| letter.is_ascii_uppercase()) {
            let is_same = words.first().is_some_and(|word| stem(word) == stem(part));
            return if is_same { self.fit(rest, &words[1..], earlier, name) } else { Err(slip) };
        }
        for length in 1..=words.len() {
            let targets = words[..length].iter().filter(|word| word.starts_with('[')).count();
            let filled = self
                .fit(rest, &words[length..], earlier + targets, name)
                .and_then(|later| Ok([vec![self.fill(part, &words[..length], earlier, name)?], later].concat()));
            match filled {
                Ok(filled) => return Ok(filled),
                Err(refusal) if slip.message.is_empty() => slip = refusal,
                Err(_) => {}
            }
        }
        Err(slip)
    }

    pub(super) fn order_in_words(&self, order: &str, name: Namer<'_>) -> Result<String, Refusal> {
        let words = cut(order, " ");
        if words.len() > MOST_WORDS || targets_in(order).len() > MOST_TARGETS {
            let limits = format!("An effect’s order has at most {MOST_WORDS} words and {MOST_TARGETS} targets.");
            return Err(Refusal::unreadable(limits));
        }
        let verb = |pattern: &'static str| pattern.split(' ').next().unwrap_or_default();
        let typed = words.first().copied().unwrap_or_default();
        let alike: Vec<_> = self.orders.iter().filter(|(pattern, _)| stem(verb(pattern)) == stem(typed)).collect();
        let mut slip = String::new();
        for (pattern, meaning) in &alike {
            match self.fit(&pattern.split(' ').collect::<Vec<_>>(), &words, 0, name) {
                Ok(slots) => {
                    let with = |text: String, (slot, at): (&String, u8)| text.replace(&format!("${at}"), slot);
                    let is_one = slots.iter().any(|slot| slot == "1");
                    let meaning = slots.iter().zip(1..).fold((*meaning).to_owned(), with);
                    return Ok(meaning.replace("(s)", if is_one { "" } else { "s" }));
                }
                Err(refusal) if slip.is_empty() => slip = refusal.message,
                Err(_) => {}
            }
        }
        let advice = match alike[..] {
            [] => {
                let mut verbs: Vec<&str> = self.orders.iter().map(|(pattern, _)| verb(pattern)).collect();
                verbs.dedup();
                let mut patterns = self.orders.iter().map(|(pattern, _)| *pattern);
                let example = patterns.find(|pattern| pattern.ends_with('N')).unwrap_or_default();
                hint(typed, &verbs) + &format!(" An effect is written as an order, like “{example}”.")
            }
            _ if !slip.is_empty() => format!(" {slip}"),
            _ => format!(" Write it as {}.", list(alike.iter().map(|(pattern, _)| format!("“{pattern}”")), "or")),
        };
        Err(Refusal::unreadable(format!("“{order}” is not an effect.{advice}")))
    }

    fn step_in_words(&self, step: &str, can_be_script: bool) -> Result<String, Refusal> {
        let condition = |text| Condition::read(text, self).map(|condition| condition.in_words(self));
        match Step::of(step) {
            Step::Requirement(text) => Ok(format!("Only if {}.", condition(text)?)),
            Step::Script(source) if can_be_script => {
                let facts: Vec<_> = self.facts.iter().map(|fact| (fact.name, 0)).collect();
                let effect = run_script(source, &facts).map_err(Refusal::unreadable)?;
                Ok(format!("A script decides. With every fact at 0: {}", self.steps_in_words(&effect, false)?))
            }
            Step::Script(_) => Err(Refusal::unreadable("A script cannot give another script.")),
            Step::Orders { alternatives, .. } if !(1..=MOST_ALTERNATIVES).contains(&alternatives.len()) => {
                Err(Refusal::unreadable(format!("A step has 1 to {MOST_ALTERNATIVES} alternatives.")))
            }
            Step::Orders { condition: text, is_optional, alternatives } => {
                let words = |order: &&str| self.order_in_words(order, &|_, target| target.words.to_owned());
                let orders = alternatives.iter().map(words).collect::<Result<Vec<_>, _>>()?.join(", or ");
                let opening = if text.is_empty() { String::new() } else { format!("if {}, ", condition(text)?) };
                Ok(capitalized(format!("{opening}{}{orders}.", if is_optional { "if you wish, " } else { "" })))
            }
        }
    }

    pub(super) fn steps_in_words(&self, effect: &str, can_be_script: bool) -> Result<String, Refusal> {
        match &steps(effect)[..] {
            [] => Ok("No effect.".to_owned()),
            steps if steps.len() > MOST_STEPS => {
                Err(Refusal::unreadable(format!("An effect has at most {MOST_STEPS} steps.")))
            }
            steps => {
                let words = steps.iter().map(|step| self.step_in_words(step, can_be_script));
                Ok(words.collect::<Result<Vec<_>, _>>()?.join(" "))
            }
        }
    }

    /// Or why it is not an effect.
    pub fn in_words(&self, effect: &str) -> Result<String, String> {
        self.steps_in_words(effect, true).map_err(|refusal| refusal.message)
    }

    pub fn condition_in_words(&self, text: &str) -> Result<String, String> {
        let condition = Condition::read(text, self).map_err(|refusal| refusal.message)?;
        Ok(format!("{}.", capitalized(condition.in_words(self))))
    }

    /// For an effect that changes a sum and is never carried out: each step that applies, as its alternatives.
    pub fn applying(&self, effect: &str, fact: impl Fn(&str) -> i64) -> Vec<Vec<String>> {
        let holds = |text| Condition::read(text, self).is_ok_and(|condition| condition.holds(self, &fact));
        let mut steps = steps(effect);
        if let Some(Step::Script(source)) = steps.first().map(|step| Step::of(step)) {
            let facts: Vec<_> = self.facts.iter().map(|each| (each.name, fact(each.name))).collect();
            steps = self::steps(&run_script(source, &facts).unwrap_or_default());
        }
        let mut applying = Vec::new();
        for step in &steps {
            match Step::of(step) {
                Step::Requirement(text) if !holds(text) => break,
                Step::Orders { condition, alternatives, .. } if holds(condition) => {
                    applying.push(alternatives.into_iter().map(str::to_lowercase).collect())
                }
                _ => {}
            }
        }
        applying
    }

    /// The rulebook's tables `effects`, `targets` and `conditions`.
    pub fn table(&self, name: &str) -> Option<Rows> {
        let order = |(pattern, meaning): &(&str, &str)| {
            let slots = pattern.split(' ').filter(|part| part.ends_with(|letter: char| letter.is_ascii_uppercase()));
            let with = |text: String, (slot, at): (&str, u8)| {
                text.replace(&format!("${at}"), slot.trim_start_matches(['+', '-']))
            };
            [(*pattern).to_owned(), capitalized(slots.zip(1..).fold(meaning.replace("(s)", "s"), with))]
        };
        let (headings, rows): (_, Vec<[String; 2]>) = match name {
            "effects" => (["Order", "Means"], self.orders.iter().map(order).collect()),
            "targets" => {
                let all = SHARED_TARGETS.iter().chain(self.targets);
                (["Target", "Is"], all.map(|each| [format!("[{}]", each.name), capitalized(each.words)]).collect())
            }
            "conditions" => (
                ["Fact", "Is"],
                self.facts.iter().map(|each| [each.name.to_owned(), capitalized(each.words)]).collect(),
            ),
            _ => return None,
        };
        Some([headings.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect())
    }
}
