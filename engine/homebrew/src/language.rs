//! What a player can type: the game's own verbs, and the few words that every game has.

use galaxy_engine::kit::{
    dice::Expression,
    lookup::{Slack, hint, matches},
    name::Name,
    phrase::{Line, Phrase},
    refusal::Refusal,
};

use crate::{
    design::{Blank, Design, Holds, Verb, Whose},
    limits::short_text,
    orders::{Judge, Order, Origin},
    rows,
    world::Value,
};

pub(crate) const OWN_WORDS: [&str; 8] =
    ["note", "cancel", "ready", "not ready", "standing", "roll", "secret roll", "resign"];
/// How many ways of cutting a line are tried.
const MOST_READINGS: usize = 64;

#[derive(Debug)]
pub(crate) enum Command {
    Give(Order),
    Stand(Order),
    Cancel(Which),
    CancelStanding(Which),
    Ready(bool),
    Roll { dice: Expression, label: String, is_secret: bool },
    Resign,
}

impl Command {
    pub fn summary(&self) -> String {
        let which = |which: &Which, what: &str| match which {
            Which::Number(number) => format!("{what} {number} is cancelled."),
            Which::Notes => "Free text is cleared.".to_owned(),
            Which::All => format!("Every {} is cancelled.", what.to_lowercase()),
        };
        match self {
            Self::Give(order) => format!("Order {}: {}", order.number, order.text),
            Self::Stand(order) => format!("Standing order {}: {}", order.number, order.text),
            Self::Cancel(picked) => which(picked, "Order"),
            Self::CancelStanding(picked) => which(picked, "Standing order"),
            Self::Ready(is_ready) => READINESS[usize::from(*is_ready)].to_owned(),
            Self::Roll { dice, label, .. } => format!("Rolls {dice} for {label}."),
            Self::Resign => "You leave the game for good.".to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Which {
    Number(u32),
    Notes,
    All,
}

impl Which {
    fn read(phrase: Phrase<'_>) -> Result<Self, Refusal> {
        match (phrase.text().to_lowercase().as_str(), phrase.text().parse()) {
            ("all", _) => Ok(Self::All),
            ("notes", _) => Ok(Self::Notes),
            (_, Ok(number)) => Ok(Self::Number(number)),
            _ => reject!("Write “cancel” and an order’s number, or “cancel notes”, or “cancel all”."),
        }
    }

    pub fn remove_from(self, orders: &mut Vec<Order>) -> Result<(), Refusal> {
        if let Self::Number(number) = self
            && !orders.iter().any(|order| self.picks(order))
        {
            reject!("There is no order {number} to cancel.");
        }
        orders.retain(|order| !self.picks(order));
        Ok(())
    }

    pub fn picks(self, order: &Order) -> bool {
        match self {
            Self::Number(number) => order.number == number,
            Self::Notes => order.verb.is_none(),
            Self::All => true,
        }
    }
}

/// The rest of a line that starts with this word. Free text may hold quotes and #, so it is not cut into words.
fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = line.trim().split_once([' ', ':', '\t']).unwrap_or((line.trim(), ""));
    first.eq_ignore_ascii_case(word).then(|| rest.trim())
}

/// Whether a line begins as any order does.
pub(crate) fn has_a_verb(design: &Design, line: &str) -> bool {
    let mut verbs = design.verbs.iter().map(|verb| verb.name.as_str()).chain(OWN_WORDS);
    Line::new(line).is_ok_and(|words| verbs.any(|verb| words.phrase().after(verb).is_some()))
}

/// As it must be typed to be read whole.
pub fn quoted(text: &str) -> String {
    Name::coined(text.trim().to_owned()).typed()
}

impl Judge<'_> {
    pub(crate) fn note(&self, text: &str) -> Result<Order, Refusal> {
        if text.is_empty() {
            reject!("Write your words after “note”.");
        }
        let text = short_text(text)?;
        Ok(Order { side: self.side, number: 0, text, verb: None, values: Vec::new(), origin: Origin::Player })
    }

    /// None for a blank line. An order has no number yet, and has not been checked against its limits.
    pub(crate) fn read(&self, line: &str) -> Result<Option<Command>, Refusal> {
        if let Some(order) = after_word(line, "standing") {
            return self.read_order(order).map(|order| Some(Command::Stand(order)));
        }
        if after_word(line, "note").is_some() {
            return self.read_order(line).map(|order| Some(Command::Give(order)));
        }
        let words = Line::new(line)?;
        let phrase = words.phrase();
        let is = |word: &str| phrase.after(word).is_some_and(Phrase::is_empty);
        Ok(Some(if phrase.is_empty() {
            return Ok(None);
        } else if is("ready") || is("not ready") {
            Command::Ready(is("ready"))
        } else if is("resign") {
            Command::Resign
        } else if let Some(rest) = phrase.after("cancel standing") {
            Command::CancelStanding(Which::read(rest)?)
        } else if let Some(rest) = phrase.after("cancel") {
            Command::Cancel(Which::read(rest)?)
        } else if let Some(rest) = phrase.without(&["secret"]).after("roll") {
            let Some((dice, label)) = rest.cuts(&["for"]).next().filter(|(_, label)| !label.is_empty()) else {
                reject!("Say what a roll is for before you see it: roll 2d6 for scouting.");
            };
            let is_secret = phrase.after("secret").is_some();
            Command::Roll { dice: dice.text().parse()?, label: label.text().to_owned(), is_secret }
        } else {
            Command::Give(self.read_order(line)?)
        }))
    }

    fn read_order(&self, line: &str) -> Result<Order, Refusal> {
        if let Some(text) = after_word(line, "note") {
            return self.note(text);
        }
        let words = Line::new(line)?;
        let verbs = self.design.verbs.iter().filter_map(|verb| Some((verb, words.phrase().after(&verb.name)?)));
        let Some((verb, rest)) = verbs.min_by_key(|(_, rest)| rest.len()) else {
            let (typed, names) =
                (words.phrase().split_at(1).0.text(), self.design.verbs.iter().map(|it| it.name.as_str()));
            let hint = hint(typed, &names.chain(OWN_WORDS).collect::<Vec<_>>());
            reject!("“{typed}” is not an order.{hint} For free text, begin the line with “note”.");
        };
        let rest = verb.blanks.first().map_or(rest, |first| rest.without(&[&first.after]));
        let values = self.read_blanks(verb, &verb.blanks, rest, &mut { MOST_READINGS })?;
        let text = verb.spelt(values.iter().map(|value| self.world.text(value)));
        Ok(Order { side: self.side, number: 0, text, verb: Some(verb.key.clone()), values, origin: Origin::Player })
    }

    /// A name may hold the word that follows it, so each cut is tried.
    fn read_blanks(
        &self,
        verb: &Verb,
        blanks: &[Blank],
        phrase: Phrase<'_>,
        tries: &mut usize,
    ) -> Result<Vec<Value>, Refusal> {
        let usage = || Refusal::unreadable(format!("Write it like this: {}.", verb.usage()));
        let (blank, next) = match blanks {
            [] if phrase.is_empty() => return Ok(Vec::new()),
            [last] if !phrase.is_empty() => return Ok(vec![self.read_blank(last, phrase)?]),
            [blank, next, ..] => (blank, [next.after.as_str()]),
            _ => return Err(usage()),
        };
        let mut fault = None;
        for (words, rest) in phrase.cuts(&next).filter(|(words, _)| !words.is_empty()) {
            let Some(left) = tries.checked_sub(1) else {
                reject!("This line can be read in too many ways. Put quotes around the names.");
            };
            *tries = left;
            match self.read_blank(blank, words).map(|value| (value, self.read_blanks(verb, &blanks[1..], rest, tries)))
            {
                Ok((value, Ok(later))) => return Ok([vec![value], later].concat()),
                Ok((_, Err(later))) => fault = Some(later),
                Err(own) => fault = fault.or(Some(own)),
            }
        }
        Err(fault.unwrap_or_else(usage))
    }

    fn read_blank(&self, blank: &Blank, phrase: Phrase<'_>) -> Result<Value, Refusal> {
        let typed = phrase.text();
        let kind = match &blank.holds {
            Holds::Link(kind) => self.design.known_kind(kind)?,
            _ if typed.trim().is_empty() => reject!("Fill in “{}”.", blank.name),
            Holds::Number => {
                let most = blank.most.unwrap_or(galaxy_engine::kit::phrase::MAX_NUMBER);
                return rows::whole_number(typed, 1, most.into()).map(Value::Number).map_err(Refusal::unreadable);
            }
            holds => return rows::read(holds, typed, |_, _| None).map_err(Refusal::unreadable),
        };
        let found = matches(typed, self.world.of(&kind.key).collect(), |record| &record.name, Slack::Article);
        let is_own = |record: &crate::world::Record| record.owner(self.design) == Some(self.side);
        if found.iter().any(|record| record.name != found[0].name) {
            reject!("“{typed}” could be {} or {}. Spell it exactly.", found[0].name, found[found.len() - 1].name);
        }
        match found.iter().min_by_key(|record| is_own(record) != (blank.whose != Whose::Others)) {
            Some(record) => Ok(record.id.into()),
            None => {
                let names: Vec<&str> = self.world.of(&kind.key).map(|record| record.name.as_str()).collect();
                reject!("You know of no {} called “{typed}”.{}", kind.name.to_lowercase(), hint(typed, &names))
            }
        }
    }
}

/// What a player is told on taking readiness back, and on giving it.
pub const READINESS: [&str; 2] = ["You are no longer ready.", "You are ready."];
