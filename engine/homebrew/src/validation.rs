//! Whether a design holds together, and whether a referee who plays could learn a secret through it.

use std::collections::{HashMap, HashSet};

use galaxy_engine::kit::{lookup::stem, name::Name, refusal::Refusal};

use crate::{
    design::{
        Blank, DISCARDED, Deadline, Design, Effect, FOR_A_PLAYER, Field, Holds, Kind, Named, OWNER, Operation, Phase,
        Routine, Table, Verb, Visibility, Whose, keyed,
    },
    formula::{Evaluator, Formula, Scope},
    language::OWN_WORDS,
    limits::{
        MAX_BLANKS, MAX_CHOICES, MAX_COORDINATE, MAX_DEPTH, MAX_NUMBER, MAX_PARTS, MAX_SCRIPT_BYTES, MAX_SEATS,
        at_most, short_text,
    },
    rows::OWN_COLUMNS,
    script::ORDER_KEYS,
    world::{RecordId, Value, World},
};

type Checked = Result<(), Refusal>;

fn within<T>(what: &str, name: &str, result: Result<T, Refusal>) -> Result<T, Refusal> {
    result.map_err(|fault| Refusal::unreadable(format!("The {what} “{name}”: {fault}")))
}

fn plain_name(name: &str) -> Checked {
    Name::new(name).map_err(|fault| Refusal::unreadable(fault.to_string()))?;
    if stem(name).is_empty() {
        reject!("A name needs a letter or a digit.");
    }
    Ok(())
}

/// `what` is singular. `taken` are words that the kit has a use for.
fn each<T: Named>(parts: &[T], what: &str, taken: &[&str], mut check: impl FnMut(&T) -> Checked) -> Checked {
    at_most(parts.len(), MAX_PARTS, &format!("{what}s"))?;
    for (at, part) in parts.iter().enumerate() {
        within(what, part.name(), plain_name(part.name()).and(plain_name(part.key())))?;
        if !part.key().chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            reject!("The key “{}” can hold only letters, digits and underscores.", part.key());
        }
        let twin = parts[..at].iter().find(|other| other.is_called(part.name()) || other.is_called(part.key()));
        if let Some(twin) = twin {
            reject!("The {what} “{}” is, or once was, called “{}”. Choose another name.", twin.name(), part.name());
        }
        if taken.iter().any(|word| part.is_called(word)) {
            reject!("“{}” has a meaning of its own here. Call the {what} something else.", part.name());
        }
        within(what, part.name(), check(part))?;
    }
    Ok(())
}

fn flows(from: Visibility, to: Visibility) -> Checked {
    if from > to {
        reject!("With open orders, a formula cannot bring a secret to where more people would see it.");
    }
    Ok(())
}

/// A change to one field, ready to be made.
pub(crate) struct Assignment<'a> {
    pub field: &'a Field,
    pub operation: Operation,
    pub value: Formula,
}

impl<'a> Assignment<'a> {
    fn read(scope: Scope<'_>, kind: &'a Kind, field: &str, operation: Operation, value: &str) -> Result<Self, Refusal> {
        let Some(field) = kind.field(field).filter(|field| !field.is_computed()) else {
            reject!("{} have no field “{field}” that can be changed.", kind.plural);
        };
        if operation != Operation::Set && field.holds != Holds::Number {
            reject!("“{}” is not a number, so it can only be set.", field.name);
        }
        let value = match &field.holds {
            Holds::Text if !scope.blanks.iter().any(|blank| blank.is_called(value)) => {
                Formula::constant(crate::rows::read(&field.holds, value, |_, _| None).map_err(Refusal::unreadable)?)
            }
            holds => scope.value(value, holds)?,
        };
        Ok(Self { field, operation, value })
    }

    /// Every value is worked out before any is written.
    pub fn made_to(&self, design: &Design, world: &World, ids: &[RecordId]) -> World {
        let (mut changed, truth) = (world.clone(), Evaluator::of_truth(design, world));
        for record in ids.iter().filter_map(|id| world.get(*id)) {
            let value = self.applied(&truth.field(record, &self.field.key), truth.value(&self.value, record.id, &[]));
            changed.set(record.id, &self.field.key, value);
        }
        changed
    }

    pub fn applied(&self, old: &Value, value: Value) -> Value {
        let number = |number: i64| Value::Number(number.clamp(-MAX_NUMBER, MAX_NUMBER));
        match self.operation {
            Operation::Add => number(old.number() + value.number()),
            Operation::Subtract => number(old.number() - value.number()),
            Operation::Set if self.field.holds == Holds::Number => number(value.number()),
            Operation::Set if self.field.holds == Holds::YesNo => Value::YesNo(value.number() != 0),
            Operation::Set => value,
        }
    }
}

impl Design {
    pub(crate) fn known_kind(&self, key: &str) -> Result<&Kind, Refusal> {
        self.kind(key).ok_or_else(|| Refusal::unreadable(format!("There is no kind of record “{key}”.")))
    }

    pub(crate) fn scope_of<'a>(&'a self, verb: &'a Verb) -> Scope<'a> {
        Scope { design: self, kind: self.sides(), blanks: &verb.blanks }
    }

    /// The change, and the condition that picks its records.
    pub(crate) fn read_routine(&self, routine: &Routine, is_open: bool) -> Result<(Assignment<'_>, Formula), Refusal> {
        let kind = self.known_kind(&routine.kind)?;
        let scope = Scope::of(self, kind);
        let assignment = Assignment::read(scope, kind, &routine.field, routine.operation, &routine.value)?;
        let filter = scope.condition(&routine.only_if)?;
        if is_open {
            flows(assignment.value.secrecy.max(filter.secrecy), kind.visibility_of(assignment.field))?;
        }
        Ok((assignment, filter))
    }

    /// The change, and the place of the blank that names its record.
    pub(crate) fn read_effect(&self, verb: &Verb, effect: &Effect) -> Result<(Assignment<'_>, Option<usize>), Refusal> {
        let at = verb.blanks.iter().position(|blank| blank.key == effect.blank);
        let kind = match at.map(|at| &verb.blanks[at].holds) {
            Some(Holds::Link(kind)) => self.known_kind(kind)?,
            None if effect.blank.is_empty() => self.sides(),
            _ => reject!("An effect changes “{}”, and no blank names such a record.", effect.blank),
        };
        Ok((Assignment::read(self.scope_of(verb), kind, &effect.field, effect.operation, &effect.value)?, at))
    }

    /// `is_open` if whoever referees must not learn a secret.
    pub fn check(&self, is_open: bool) -> Checked {
        if self.kinds.is_empty() || self.phases.is_empty() {
            reject!("A game needs a kind of record for its sides, and at least one phase.");
        }
        each(&self.kinds, "kind", &["all"], |kind| self.check_kind(kind, is_open))?;
        self.check_computed_fields()?;
        each(&self.phases, "phase", &[], check_phase)?;
        each(&self.verbs, "order", &OWN_WORDS, |verb| self.check_verb(verb, is_open))?;
        each(&self.tables, "roll table", &[], check_table)?;
        each(&self.routines, "routine", &[], |routine| {
            self.check_phase_key(&routine.phase).and(self.read_routine(routine, is_open).map(drop))
        })?;
        let sides = self.sides();
        if sides.field(FOR_A_PLAYER).is_none_or(|field| field.holds != Holds::YesNo) || sides.field(OWNER).is_some() {
            reject!(
                "“{}” need their yes-or-no field “For a player”, with the key {FOR_A_PLAYER}, and can have no owner.",
                sides.plural
            );
        }
        for key in &self.standings {
            if sides.field(key).is_none_or(|field| field.seen_by != Visibility::Everyone) {
                reject!("The standings show “{key}”, so it must be a field of {} that everyone sees.", sides.plural);
            }
        }
        if Scope::of(self, sides).condition(&self.in_play)?.secrecy != Visibility::Everyone {
            reject!("Everyone sees who is in play, so “{}” can use only what everyone sees.", self.in_play);
        }
        if self.seats().is_empty() || *self.seats().start() == 0 || *self.seats().end() > MAX_SEATS {
            reject!("A game takes from 1 to {MAX_SEATS} “players”, and its fewest cannot be more than its most.");
        }
        self.check_script(is_open)?;
        if let Some(map) = &self.map {
            let regions = self.known_kind(&map.regions)?;
            if regions.key == sides.key || map.picture.as_ref().is_some_and(|picture| picture.height > MAX_COORDINATE) {
                reject!("The map needs a kind of record of its own, and a picture at most ten times as tall as wide.");
            }
        }
        Ok(())
    }

    /// With none, a host referees with open orders, unless the script leaves nothing to do.
    pub fn check_for(&self, has_no_game_master: bool) -> Checked {
        self.check(has_no_game_master && !self.referees_itself())
    }

    /// It runs nothing.
    fn check_script(&self, is_open: bool) -> Checked {
        let Some(script) = &self.script else { return Ok(()) };
        at_most(
            script.source().len().max(script.examples().len()),
            MAX_SCRIPT_BYTES,
            "bytes in a script or its examples",
        )?;
        if is_open {
            reject!(
                "A script sees every secret, so a host who plays cannot finish its work. Have a game master, or give \
                 the script both “resolve” and “winners”."
            );
        }
        match self.verbs.iter().flat_map(|verb| &verb.blanks).find(|blank| ORDER_KEYS.contains(&blank.key.as_str())) {
            Some(blank) => {
                reject!("A script has its own use for “{}”. Give the order a blank of another name.", blank.key)
            }
            None => Ok(()),
        }
    }

    fn check_phase_key(&self, key: &str) -> Checked {
        if !key.is_empty() && keyed(&self.phases, key).is_none() {
            reject!("It belongs to the phase “{key}”, and there would be none of that key.");
        }
        Ok(())
    }

    fn check_holds(&self, holds: &Holds) -> Checked {
        match holds {
            Holds::Link(kind) => self.known_kind(kind).map(drop),
            Holds::Choice(choices) => {
                at_most(choices.len(), MAX_CHOICES, "choices")?;
                let stems: HashSet<String> = choices.iter().map(|choice| stem(choice)).collect();
                if choices.is_empty() || stems.len() < choices.len() {
                    reject!("List its choices, each once, with commas between.");
                }
                choices.iter().try_for_each(|choice| plain_name(choice))
            }
            _ => Ok(()),
        }
    }

    fn check_kind(&self, kind: &Kind, is_open: bool) -> Checked {
        plain_name(&kind.plural)?;
        if (kind.key == self.sides().key || self.is_region(&kind.key))
            && (kind.seen_by != Visibility::Everyone || kind.is_deck)
        {
            reject!("Everyone knows which {} there are, and they are no deck. Hide their fields instead.", kind.plural);
        }
        let has_discards = kind.field(DISCARDED).is_some_and(|field| field.holds == Holds::YesNo);
        if kind.is_deck && (kind.field(OWNER).is_none() || !has_discards) {
            reject!("A deck needs its fields “Owner” and “Discarded”.");
        }
        each(&kind.fields, "field", &OWN_COLUMNS, |field| {
            self.check_holds(&field.holds)?;
            let is_wild = field.default.link().is_some() || field.default.number().unsigned_abs() > MAX_NUMBER as u64;
            if is_wild || !(field.default.is_blank() || field.holds.takes(&field.default)) {
                reject!("Its first value does not fit it.");
            }
            if field.key == OWNER && (!field.links_to(&self.sides().key) || field.seen_by == Visibility::GameMaster) {
                reject!("An owner is a link to one of the {}, who can see it.", self.sides().plural);
            }
            match &field.holds {
                Holds::Link(target) if self.known_kind(target)?.seen_by > kind.visibility_of(field) => {
                    reject!("It would name a record that is more secret than it is. Let fewer people see it.")
                }
                Holds::Computed(text) => {
                    let formula = Scope::of(self, kind).value(text, &Holds::Number)?;
                    if is_open { flows(formula.secrecy, kind.visibility_of(field)) } else { Ok(()) }
                }
                _ => Ok(()),
            }
        })
    }

    /// Fields that use no other are peeled off, layer by layer. Any that are left go round in a circle.
    fn check_computed_fields(&self) -> Checked {
        let mut left = HashMap::new();
        for (kind, field) in self.kinds.iter().flat_map(|kind| kind.fields.iter().map(move |field| (kind, field))) {
            if let Holds::Computed(text) = &field.holds {
                let uses = Scope::of(self, kind).value(text, &Holds::Number)?.uses;
                left.insert((kind.key.clone(), field.key.clone()), (&field.name, uses));
            }
        }
        for _ in 0..MAX_DEPTH {
            let waiting: HashSet<_> = left.keys().cloned().collect();
            left.retain(|_, (_, uses)| uses.iter().any(|used| waiting.contains(used)));
        }
        match left.values().map(|(name, _)| name).min() {
            Some(name) => reject!("“{name}” is worked out from itself, or through more than {MAX_DEPTH} other fields."),
            None => Ok(()),
        }
    }

    fn check_verb(&self, verb: &Verb, is_open: bool) -> Checked {
        short_text(&verb.help)?;
        self.check_phase_key(&verb.phase)?;
        at_most(verb.blanks.len().max(verb.effects.len()), MAX_BLANKS, "blanks, and as many effects")?;
        each(&verb.blanks, "blank", &["me"], |blank| self.check_blank(verb, blank))?;
        let is_plain = |text: &str| text.chars().all(|letter| !",/:#\"“”".contains(letter));
        if !is_plain(&verb.name) || !verb.blanks.iter().all(|blank| is_plain(&blank.after)) {
            reject!("An order’s own words can hold no commas, slashes, colons, quotes or #.");
        }
        let mut secrecy = Scope::of(self, self.sides()).condition(&verb.only_if)?.secrecy;
        if is_open && secrecy > Visibility::Everyone {
            reject!(
                "Open orders would show everyone who gives it, and so who meets its secret condition. Have a game \
                 master, or take the condition away."
            );
        }
        if let Some(cost) = &verb.cost {
            let Some(field) = self.sides().field(&cost.field).filter(|field| field.holds == Holds::Number) else {
                reject!("It costs “{}”, which is not a number that {} have.", cost.field, self.sides().plural);
            };
            let amount = self.scope_of(verb).value(&cost.amount, &Holds::Number)?;
            secrecy = secrecy.max(field.seen_by).max(amount.secrecy);
            if is_open {
                flows(amount.secrecy, field.seen_by)?;
            }
        }
        if secrecy == Visibility::GameMaster {
            reject!("Its cost and its condition can use only what the player can see.");
        }
        for effect in &verb.effects {
            let (assignment, _) = self.read_effect(verb, effect)?;
            if is_open {
                flows(assignment.value.secrecy, Visibility::Everyone)?;
            }
        }
        Ok(())
    }

    fn check_blank(&self, verb: &Verb, blank: &Blank) -> Checked {
        self.check_holds(&blank.holds)?;
        match (blank.after.is_empty(), verb.blanks.first() == Some(blank)) {
            (true, false) => reject!("It needs a word before it, such as “to” or “with”."),
            (false, _) => plain_name(&blank.after)?,
            (true, true) => {}
        }
        match &blank.holds {
            Holds::Computed(_) => reject!("A player cannot fill in a formula."),
            Holds::Link(kind) => {
                let kind = self.known_kind(kind)?;
                if blank.whose != Whose::Any && kind.field(OWNER).is_none() && kind.key != self.sides().key {
                    reject!("{} have no owner, so they are nobody’s.", kind.plural);
                }
                let first = self.first_place(verb).filter(|at| verb.blanks[*at] != *blank);
                if blank.most.is_some() && (first.is_none() || !self.is_place(blank)) {
                    reject!("A distance is counted from an earlier blank, and both must be regions or pieces.");
                }
                Scope::of(self, kind).condition(&blank.only_if).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn is_place(&self, blank: &Blank) -> bool {
        let kind = if let Holds::Link(kind) = &blank.holds { self.kind(kind) } else { None };
        kind.is_some_and(|kind| self.is_region(&kind.key) || self.place_field(kind).is_some())
    }

    /// The place of an order's first blank that is on the map.
    pub(crate) fn first_place(&self, verb: &Verb) -> Option<usize> {
        verb.blanks.iter().position(|blank| self.is_place(blank))
    }

    /// Whether only some could give one of the phase's orders, and that is a secret.
    pub(crate) fn has_secret_orders(&self, phase: &str) -> bool {
        let condition = |verb: &Verb| Scope::of(self, self.sides()).condition(&verb.only_if);
        self.verbs_in(phase).any(|verb| condition(verb).is_ok_and(|only| only.secrecy > Visibility::Everyone))
    }

    /// What a referee who plays may not do to a design: it would show them a secret, at once.
    pub(crate) fn check_keeps_secrets_of(&self, old: &Self) -> Checked {
        for (before, kind) in old.kinds.iter().filter_map(|before| Some((before, self.kind(&before.key)?))) {
            let is_opened = |field: &Field| {
                kind.field(&field.key).is_some_and(|now| kind.visibility_of(now) < before.visibility_of(field))
            };
            if kind.seen_by < before.seen_by || before.fields.iter().any(is_opened) {
                reject!("With open orders, what is secret cannot be opened to more people. Reveal it instead.");
            }
        }
        Ok(())
    }
}

fn check_phase(phase: &Phase) -> Checked {
    match phase.deadline {
        Deadline::Days(1..=31) | Deadline::Weekday(1..=7) | Deadline::DayOfMonth(1..=28) => Ok(()),
        Deadline::None if phase.ends_when_ready => Ok(()),
        Deadline::None => reject!("With no deadline, it must end when all are ready."),
        _ => reject!("A phase lasts 1 to 31 days, or ends on a weekday, or on a day of the month from 1 to 28."),
    }
}

fn check_table(table: &Table) -> Checked {
    at_most(table.rows.len(), MAX_CHOICES, "rows")?;
    table.rows.iter().try_for_each(|(.., text)| short_text(text).map(drop))?;
    for total in table.dice.range() {
        match table.rows.iter().filter(|(low, high, _)| (*low..=*high).contains(&total)).count() {
            0 => reject!("{} can give {total}, and no row has that.", table.dice),
            1 => {}
            _ => reject!("Two rows have {total}."),
        }
    }
    Ok(())
}
