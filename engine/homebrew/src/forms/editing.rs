//! Reads a part's form into a new design. The design as a whole is checked afterwards.

use galaxy_engine::kit::{dice::Expression, name::tidy, prose::count, refusal::Refusal};

use super::{
    Part, Typed, What,
    parts::{OPERATIONS, VISIBILITIES, WHOSE},
};
use crate::{
    design::{
        Blank, Cost, DISCARDED, Deadline, Design, Effect, Field, Holds, Kind, Named, OWNER, Phase, Routine, Table,
        Verb, Visibility, new_key,
    },
    rows,
    world::Value,
};

/// The new design, and what was changed in it: "the field “Gold”".
type Edited = Result<(Design, String), Refusal>;

fn gone() -> Refusal {
    Refusal::unreadable("That has been removed since this page was loaded.")
}

fn chosen<T: Copy + Default>(all: &[(T, &str, &str)], typed: &str) -> T {
    all.iter().find(|(_, key, _)| *key == typed).map(|(value, ..)| *value).unwrap_or_default()
}

fn holds_in(form: Typed<'_>, kind: &str) -> Holds {
    match (kind, kind.strip_prefix("link:")) {
        (_, Some(kind)) => Holds::Link(kind.to_owned()),
        ("text", _) => Holds::Text,
        ("yes-no", _) => Holds::YesNo,
        ("choice", _) => {
            Holds::Choice(form.text("choices").split([',', ';']).map(tidy).filter(|it| !it.is_empty()).collect())
        }
        ("computed", _) => Holds::Computed(form.text("formula").to_owned()),
        _ => Holds::Number,
    }
}

/// Its key is still to be given.
pub(crate) fn routine_in(form: Typed<'_>) -> Result<Routine, Refusal> {
    let Some((kind, field)) = form.text("target").split_once('.') else { reject!("Choose what to change.") };
    let [name, phase, value, only_if] = ["name", "phase", "value", "only_if"].map(|key| tidy(form.text(key)));
    let (kind, field, operation) = (kind.to_owned(), field.to_owned(), chosen(&OPERATIONS, form.text("operation")));
    Ok(Routine { key: String::new(), name, phase, kind, field, operation, value, only_if })
}

fn kind_in(design: &Design, form: Typed<'_>, key: String, name: String, old: Option<&Kind>) -> Kind {
    let plural =
        Some(tidy(form.text("plural"))).filter(|it| !it.is_empty()).unwrap_or_else(|| count(0, &name)[2..].to_owned());
    let seen_by = chosen(&VISIBILITIES, form.text("seen_by"));
    if let Some(old) = old {
        return Kind { name, plural, seen_by, ..old.clone() };
    }
    let (is_deck, open) = (form.is_ticked("is_deck"), Visibility::Everyone);
    let owner = (is_deck || form.is_ticked("has_owner"))
        .then(|| Field::new(OWNER, "Owner", Holds::Link(design.sides().key.clone()), open));
    let regions = design.regions().filter(|_| form.is_ticked("is_piece"));
    let place = regions.map(|regions| Field::new(&regions.key, &regions.name, Holds::Link(regions.key.clone()), open));
    let discarded = is_deck.then(|| Field::new(DISCARDED, "Discarded", Holds::YesNo, open));
    Kind { key, name, plural, seen_by, is_deck, fields: [owner, place, discarded].into_iter().flatten().collect() }
}

fn field_in(form: Typed<'_>, key: String, name: String, old: Option<&Field>) -> Result<Field, Refusal> {
    let holds = match old.map(|old| &old.holds) {
        None => holds_in(form, form.text("holds")),
        Some(Holds::Choice(_)) => holds_in(form, "choice"),
        Some(Holds::Computed(_)) => holds_in(form, "computed"),
        Some(fixed) => fixed.clone(),
    };
    for (key, label, is_used) in [
        ("choices", "choices", matches!(holds, Holds::Choice(_))),
        ("formula", "a formula", matches!(holds, Holds::Computed(_))),
    ] {
        if form.is_ticked(key) && !is_used {
            reject!(
                "You have given {label}, which such a field has no use for. Change “What it holds”, or clear that."
            );
        }
    }
    let default = match (&holds, form.text("default")) {
        (_, "") => Value::Blank,
        (Holds::Link(_) | Holds::Computed(_), _) => reject!("Such a field has no first value. Clear that."),
        (holds, typed) => {
            rows::read(holds, typed, |_, _| None).map_err(|it| Refusal::unreadable(format!("First value: {it}")))?
        }
    };
    Ok(Field { key, name, holds, seen_by: chosen(&VISIBILITIES, form.text("seen_by")), default })
}

fn phase_in(form: Typed<'_>, key: String, name: String) -> Result<Phase, Refusal> {
    let deadline = match (form.text("deadline"), form.text("deadline").parse()) {
        (_, Ok(weekday)) => Deadline::Weekday(weekday),
        ("none", _) => Deadline::None,
        ("month", _) => Deadline::DayOfMonth(form.number("days", "The day of the month", 1, 28)? as i8),
        _ => Deadline::Days(form.number("days", "The number of days", 1, 31)? as u8),
    };
    Ok(Phase {
        key,
        name,
        deadline,
        in_seat_order: form.is_ticked("in_seat_order"),
        ends_when_ready: form.is_ticked("ends_when_ready") || deadline == Deadline::None,
        hides_who_is_ready: form.is_ticked("hides_who_is_ready"),
        most_orders: form.limit("most_orders", "Most orders")?,
    })
}

fn verb_in(form: Typed<'_>, key: String, name: String, old: Option<&Verb>) -> Result<Verb, Refusal> {
    let cost = match (form.text("cost_field"), form.text("cost")) {
        ("", "") => None,
        ("", _) | (_, "") => reject!("Give both what it costs and how much, or neither."),
        (field, amount) => Some(Cost { field: field.to_owned(), amount: amount.to_owned() }),
    };
    let [help, phase, only_if] = ["help", "phase", "only_if"].map(|key| tidy(form.text(key)));
    Ok(Verb {
        key,
        name,
        help,
        phase,
        only_if,
        cost,
        most: form.limit("most", "Most times")?,
        ..old.cloned().unwrap_or_default()
    })
}

/// A whole number at the start of a text, and the rest.
fn leading_number(text: &str) -> Option<(i64, &str)> {
    let text = text.trim_start();
    let sign = usize::from(text.starts_with('-'));
    let length = text[sign..].find(|letter: char| !letter.is_ascii_digit()).map_or(text.len(), |at| at + sign);
    Some((text[..length].parse().ok()?, text[length..].trim_start()))
}

fn table_in(form: Typed<'_>, key: String, name: String) -> Result<Table, Refusal> {
    let dice: Expression = form.text("dice").parse()?;
    let row = |line: &str| {
        let line = tidy(&line.replace(['–', '—', '−'], "-"));
        let (low, rest) = leading_number(&line)?;
        let after = |words: [&str; 2]| words.into_iter().find_map(|word| rest.strip_prefix(word));
        let (high, text) = after(["-", "to "])
            .and_then(leading_number)
            .or_else(|| Some((low.max(*dice.range().end()), after(["+", "or more"])?)))
            .unwrap_or((low, rest));
        let text = text.trim_start_matches([' ', '.', ':', ',', ')', '-']);
        (!text.is_empty()).then(|| (low, high, text.to_owned()))
    };
    let lines = form.text("rows").lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let rows = lines.map(|(line, number)| {
        row(line).ok_or_else(|| {
            Refusal::unreadable(format!("Line {number} of the rows needs its totals and then its text: 2-5 A storm."))
        })
    });
    Ok(Table { key, name, rows: rows.collect::<Result<_, _>>()?, dice })
}

/// A list of a design, whatever it holds.
trait List {
    fn place(&self, key: &str) -> Option<(usize, String)>;
    fn take_out(&mut self, at: usize);
    fn exchange(&mut self, a: usize, b: usize);
}

macro_rules! lists {
    ($($part:ty),+; $place:expr) => {$(
        impl List for Vec<$part> {
            fn place(&self, key: &str) -> Option<(usize, String)> {
                let place: fn(&Self, &str) -> Option<(usize, String)> = $place;
                place(self, key)
            }

            fn take_out(&mut self, at: usize) {
                self.remove(at);
            }

            fn exchange(&mut self, a: usize, b: usize) {
                self.swap(a, b);
            }
        }
    )+};
}
lists!(Kind, Field, Phase, Verb, Blank, Table, Routine; |list, key| {
    list.iter().position(|part| part.key == key).map(|at| (at, list[at].name.clone()))
});
lists!(Effect; |list, key| key.parse().ok().and_then(|at: usize| Some((at, list.get(at)?.field.clone()))));

impl Part {
    /// Adds the part to its list, or replaces it. `read` is given its key, its name, and what it was.
    fn put<T: Named>(
        &self,
        parts: &mut Vec<T>,
        form: Typed<'_>,
        read: impl FnOnce(String, String, Option<&T>) -> Result<T, Refusal>,
    ) -> Result<String, Refusal> {
        let name = tidy(&form.required("name", "Name")?);
        if self.is_new() {
            parts.push(read(new_key(parts, &name), name.clone(), None)?);
        } else {
            let old = parts.iter_mut().find(|part| part.key() == self.key).ok_or_else(gone)?;
            *old = read(self.key.clone(), name.clone(), Some(old))?;
        }
        Ok(name)
    }

    fn parent_in<'a, T: Named>(&self, parts: &'a mut [T]) -> Result<&'a mut T, Refusal> {
        parts.iter_mut().find(|part| part.key() == self.parent).ok_or_else(gone)
    }

    fn called(&self, design: &Design, name: &str) -> String {
        let parents = design.kinds.iter().filter(|_| self.what == What::Field).map(|kind| (&kind.key, &kind.plural));
        let mut parents = parents.chain(design.verbs.iter().map(|verb| (&verb.key, &verb.name)));
        let parent = parents.find(|(key, _)| **key == self.parent).map(|(_, name)| format!(" of “{name}”"));
        let name = if name.is_empty() { String::new() } else { format!(" “{name}”") };
        format!("the {}{name}{}", self.what.noun(), parent.unwrap_or_default())
    }

    pub(crate) fn edit(&self, old: &Design, form: Typed<'_>) -> Edited {
        let mut design = old.clone();
        let name = match self.what {
            What::Kind => {
                self.put(&mut design.kinds, form, |key, name, kind| Ok(kind_in(old, form, key, name, kind)))?
            }
            What::Field => self.put(&mut self.parent_in(&mut design.kinds)?.fields, form, |key, name, it| {
                field_in(form, key, name, it)
            })?,
            What::Phase => self.put(&mut design.phases, form, |key, name, _| phase_in(form, key, name))?,
            What::Order => self.put(&mut design.verbs, form, |key, name, verb| verb_in(form, key, name, verb))?,
            What::Blank => self.put(&mut self.parent_in(&mut design.verbs)?.blanks, form, |key, name, _| {
                let [after, only_if] = ["after", "only_if"].map(|key| tidy(form.text(key)));
                let (holds, whose) = (holds_in(form, form.text("holds")), chosen(&WHOSE, form.text("whose")));
                Ok(Blank {
                    key,
                    name,
                    after,
                    holds,
                    whose,
                    only_if,
                    most: form.limit("most", "At most")?,
                    once: form.is_ticked("only_once"),
                })
            })?,
            What::Effect => {
                let Routine { kind: blank, field, operation, value, .. } = routine_in(form)?;
                let (effects, effect) =
                    (&mut self.parent_in(&mut design.verbs)?.effects, Effect { blank, field, operation, value });
                match effects.place(&self.key) {
                    Some((at, _)) => effects[at] = effect,
                    None if self.is_new() => effects.push(effect),
                    None => return Err(gone()),
                }
                String::new()
            }
            What::Table => self.put(&mut design.tables, form, |key, name, _| table_in(form, key, name))?,
            What::Routine => {
                self.put(&mut design.routines, form, |key, _, _| Ok(Routine { key, ..routine_in(form)? }))?
            }
            What::Standings => {
                let (first, keys) = (form.text("first"), old.sides().fields.iter().map(|field| field.key.as_str()));
                let others = keys.filter(|key| *key != first && form.is_ticked(&format!("shows-{key}")));
                design.standings =
                    [first].into_iter().chain(others).filter(|key| !key.is_empty()).map(str::to_owned).collect();
                design.in_play = tidy(form.text("in_play"));
                design.players = match (form.limit("fewest", "Fewest players")?, form.limit("most", "Most players")?) {
                    (None, None) => None,
                    (fewest, most) => {
                        Some((fewest.unwrap_or(1) as usize, most.map_or(crate::limits::MAX_SEATS, |it| it as usize)))
                    }
                };
                String::new()
            }
            What::Map => {
                let map = design.map.as_mut().ok_or_else(gone)?;
                map.sight = form.text("sight").parse().ok();
                (map.water, map.starred) = (form.text("water").to_owned(), form.text("starred").to_owned());
                String::new()
            }
        };
        let called = self.called(&design, &name);
        Ok((design, called))
    }

    fn rearrange(&self, old: &Design, change: impl FnOnce(&mut dyn List, usize) -> Result<(), Refusal>) -> Edited {
        let mut design = old.clone();
        let list: &mut dyn List = match self.what {
            What::Kind => &mut design.kinds,
            What::Field => &mut self.parent_in(&mut design.kinds)?.fields,
            What::Phase => &mut design.phases,
            What::Order => &mut design.verbs,
            What::Blank => &mut self.parent_in(&mut design.verbs)?.blanks,
            What::Effect => &mut self.parent_in(&mut design.verbs)?.effects,
            What::Table => &mut design.tables,
            What::Routine => &mut design.routines,
            What::Standings | What::Map => return Err(gone()),
        };
        let (at, name) = list.place(&self.key).ok_or_else(gone)?;
        change(list, at)?;
        if design.kinds.first().map(Named::key) != Some(&old.sides().key) {
            reject!("{} are what the players play, so they stay, and come first.", old.sides().plural);
        }
        Ok((design, self.called(old, &name)))
    }

    pub(crate) fn remove(&self, old: &Design) -> Edited {
        let (mut design, called) = self.rearrange(old, |list, at| {
            list.take_out(at);
            Ok(())
        })?;
        design.standings.retain(|key| design.kinds[0].field(key).is_some());
        design.map.take_if(|map| self.what == What::Kind && map.regions == self.key);
        design.check(false).map_err(|fault| Refusal::unreadable(format!("Something still needs {called}. {fault}")))?;
        Ok((design, called))
    }

    pub(crate) fn raise(&self, old: &Design) -> Edited {
        self.rearrange(old, |list, at| {
            list.exchange(at, at.saturating_sub(1));
            Ok(())
        })
    }
}
