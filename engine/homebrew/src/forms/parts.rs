//! The parts of a design, and the form for each.

use serde::{Deserialize, Serialize};

use super::{Choices, Control, Input, or_none};
use crate::{
    design::{
        Blank, Deadline, Design, Field, Holds, Kind, Named, Operation, Phase, Routine, Table, Verb, Visibility, Whose,
        keyed,
    },
    world::World,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum What {
    Kind,
    Field,
    Phase,
    Order,
    Blank,
    Effect,
    Table,
    Routine,
    Standings,
    Map,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub what: What,
    /// The key of a field's kind, or of a blank's or an effect's order.
    pub parent: String,
    /// Empty for one that is being added. An effect's is its place.
    pub key: String,
}

pub(super) const VISIBILITIES: [(Visibility, &str, &str); 4] = [
    (Visibility::Everyone, "everyone", "Everyone"),
    (Visibility::Revealed, "revealed", "Its owner, and those it is revealed to"),
    (Visibility::Owner, "owner", "Its owner"),
    (Visibility::GameMaster, "game-master", "The game master alone"),
];
pub(super) const OPERATIONS: [(Operation, &str, &str); 3] = [
    (Operation::Set, "set", "Set it to"),
    (Operation::Add, "add", "Add"),
    (Operation::Subtract, "subtract", "Take away"),
];
pub(super) const WHOSE: [(Whose, &str, &str); 3] = [
    (Whose::Any, "any", "Anyone’s"),
    (Whose::Own, "own", "The player’s own"),
    (Whose::Others, "others", "Not the player’s"),
];
pub(super) const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub(super) const CONDITION: &str = "Optional. Such as: gold > 3, or terrain = Hills, or alive and not jailed.";

fn one_of<T: PartialEq>(key: &str, label: &str, all: &[(T, &str, &str)], chosen: &T) -> Input {
    let value = all.iter().find(|(each, ..)| each == chosen).map_or("", |(_, key, _)| key);
    Input::choice(key, label, all.iter().map(|(_, key, label)| (key, label)), value)
}

pub(super) fn listed<T: Named>(parts: &[T]) -> Choices {
    parts.iter().map(|part| (part.key().to_owned(), part.name().to_owned())).collect()
}

fn holds(design: &Design, holds: &Holds, is_blank: bool) -> Input {
    let plain =
        [("number", "A number"), ("text", "A text"), ("choice", "One of a list of choices"), ("yes-no", "Yes or no")];
    let computed = (!is_blank).then_some(("computed", "A number that is worked out, such as a sum or a count"));
    let links = design
        .kinds
        .iter()
        .map(|kind| (format!("link:{}", kind.key), format!("One of the {}", kind.plural.to_lowercase())));
    let choices = plain.into_iter().chain(computed).map(|(key, label)| (key.to_owned(), label.to_owned())).chain(links);
    let value = match holds {
        Holds::Number => "number".to_owned(),
        Holds::Text => "text".to_owned(),
        Holds::YesNo => "yes-no".to_owned(),
        Holds::Choice(_) => "choice".to_owned(),
        Holds::Computed(_) => "computed".to_owned(),
        Holds::Link(kind) => format!("link:{kind}"),
    };
    Input::choice("holds", "What it holds", choices, value)
}

fn choices(holds: &Holds) -> Input {
    let choices = if let Holds::Choice(choices) = holds { choices.join(", ") } else { String::new() };
    Input::line("choices", "Its choices", &choices).hint("For a list of choices: Plains, Hills, Forest.")
}

fn kind_inputs(design: &Design, kind: Option<&Kind>) -> Vec<Input> {
    let mut inputs = vec![
        Input::line("name", "What one is called", kind.map_or("", |kind| &kind.name)).hint("Such as: Army."),
        Input::line("plural", "What several are called", kind.map_or("", |kind| &kind.plural)).hint("Such as: Armies."),
    ];
    if kind.is_none_or(|kind| kind.key != design.sides().key && !design.is_region(&kind.key)) {
        inputs.push(one_of(
            "seen_by",
            "Who knows that one exists",
            &VISIBILITIES,
            &kind.map(|it| it.seen_by).unwrap_or_default(),
        ));
    }
    if kind.is_none() {
        inputs.push(Input::tick("has_owner", "Each can have an owner", true));
        inputs.extend(
            design
                .map
                .as_ref()
                .map(|_| Input::tick("is_piece", "Each stands in a region, as a piece on the map", false)),
        );
        inputs.push(Input::tick("is_deck", "They are a deck of cards, which can be drawn into hands", false));
    }
    inputs
}

/// What a field holds is fixed once it is made, so that no value is lost.
fn field_inputs(design: &Design, field: Option<&Field>) -> Vec<Input> {
    let new = Field::new("", "", Holds::Number, Visibility::Everyone);
    let (is_new, field) = (field.is_none(), field.unwrap_or(&new));
    let formula = if let Holds::Computed(formula) = &field.holds { formula } else { "" };
    let inputs = [
        (true, Input::line("name", "Name", &field.name)),
        (is_new, holds(design, &field.holds, false)),
        (true, one_of("seen_by", "Who sees it", &VISIBILITIES, &field.seen_by)),
        (
            !matches!(field.holds, Holds::Link(_) | Holds::Computed(_)),
            Input::line("default", "First value", &World::default().text(&field.default))
                .hint("Optional. What a record has until you change it."),
        ),
        (is_new || matches!(field.holds, Holds::Choice(_)), choices(&field.holds)),
        (
            is_new || field.is_computed(),
            Input::line("formula", "Its formula", formula).hint(
                "For a number that is worked out: count(regions), or sum(regions.grain) + 2. Whoever sees the field \
                 sees the result, even if it is made from secrets.",
            ),
        ),
    ];
    inputs.into_iter().filter(|(is_shown, _)| *is_shown).map(|(_, input)| input).collect()
}

fn phase_inputs(phase: &Phase) -> Vec<Input> {
    let (deadline, days) = match phase.deadline {
        Deadline::Days(days) => ("days".to_owned(), Some(i64::from(days))),
        Deadline::Weekday(day) => (day.to_string(), None),
        Deadline::DayOfMonth(day) => ("month".to_owned(), Some(day.into())),
        Deadline::None => ("none".to_owned(), None),
    };
    let weekdays =
        (1..).zip(WEEKDAYS).map(|(number, day): (u8, _)| (number.to_string(), format!("At the end of each {day}")));
    let own = |key: &str, label: &str| (key.to_owned(), label.to_owned());
    let deadlines = [own("days", "After a number of days")].into_iter().chain(weekdays);
    let deadlines = deadlines.chain([own("month", "On one day of each month"), own("none", "Only when all are ready")]);
    let orders = [("", "Sealed, and all at once"), ("yes", "In seat order, each seeing the orders before theirs")];
    vec![
        Input::line("name", "Name", &phase.name),
        Input::choice("in_seat_order", "How orders are given", orders, if phase.in_seat_order { "yes" } else { "" }),
        Input::choice("deadline", "When orders close", deadlines, deadline)
            .hint("In seat order, each player has this long."),
        Input::number("days", "The number of days, or the day of the month", days),
        Input::number("most_orders", "Most orders for one player", phase.most_orders).hint("Optional."),
        Input::tick("ends_when_ready", "Close early when all are ready", phase.ends_when_ready),
        Input::tick("hides_who_is_ready", "Hide who is ready", phase.hides_who_is_ready),
    ]
}

fn verb_inputs(design: &Design, verb: &Verb) -> Vec<Input> {
    let mut payable = design.sides().fields.clone();
    payable.retain(|field| field.holds == Holds::Number);
    let (field, amount) = verb.cost.as_ref().map_or(("", ""), |cost| (&cost.field, &cost.amount));
    vec![
        Input::line("name", "Its verb", &verb.name).hint("Such as: march. Its blanks come next."),
        Input::line("help", "What it does", &verb.help).hint("Optional. Players see this beside it."),
        Input::choice("phase", "When it can be given", or_none("In every phase", listed(&design.phases)), &verb.phase),
        Input::number("most", "Most times in a phase", verb.most).hint("Optional."),
        Input::choice("cost_field", "What it costs", or_none("Nothing", listed(&payable)), field),
        Input::line("cost", "How much", amount).hint(match verb.blanks.is_empty() {
            true => "A number. Once you have added its blanks, come back to use them: 2 * amount.",
            false => "A number, or a formula that can use its blanks: 2 * amount.",
        }),
        Input::line("only_if", "Only for a player of whom this holds", &verb.only_if).hint(CONDITION),
    ]
}

fn blank_inputs(design: &Design, blank: Option<&Blank>) -> Vec<Input> {
    let kept = blank.map_or(&Holds::Number, |blank| &blank.holds);
    vec![
        Input::line("name", "Name", blank.map_or("", |it| &it.name)).hint("Such as: army, or destination."),
        Input::line("after", "The word before it", blank.map_or("", |it| &it.after))
            .hint("Such as: to. The first blank needs none."),
        holds(design, kept, true),
        one_of("whose", "For a record: whose it must be", &WHOSE, &blank.map(|it| it.whose).unwrap_or_default()),
        Input::number("most", "At most", blank.and_then(|it| it.most))
            .hint("Optional. For a number, its limit. For a place, how many borders from the order’s first place."),
        Input::line("only_if", "For a record: what must hold of it", blank.map_or("", |it| &it.only_if))
            .hint(CONDITION),
        choices(kept),
        Input::tick(
            "only_once",
            "A record can be given only one such order in a phase",
            blank.is_some_and(|it| it.once),
        ),
    ]
}

/// `targets` are keys and labels of what has fields, each with its kind.
pub(super) fn change_inputs<'a>(
    targets: impl Iterator<Item = (&'a str, &'a str, &'a Kind)>,
    chosen: String,
    operation: Operation,
    value: &str,
) -> Vec<Input> {
    let fields = targets.flat_map(|(key, label, kind)| {
        let stored = kind.fields.iter().filter(|field| !field.is_computed());
        stored.map(move |field| (format!("{key}.{}", field.key), format!("{label}: {}", field.name)))
    });
    vec![
        Input::choice("target", "What to change", or_none("Choose…", fields), chosen),
        one_of("operation", "How", &OPERATIONS, &operation),
        Input::line("value", "Value", value)
            .hint("A number, a name, or a formula: sum(regions.grain), or strength / 2."),
    ]
}

pub(super) fn all_kinds(design: &Design) -> impl Iterator<Item = (&str, &str, &Kind)> {
    design.kinds.iter().map(|kind| (kind.key.as_str(), kind.name.as_str(), kind))
}

fn routine_inputs(design: &Design, routine: &Routine) -> Vec<Input> {
    let when = design.phases.iter().map(|phase| (phase.key.clone(), format!("Whenever “{}” is published", phase.name)));
    let mut inputs = vec![Input::line("name", "Name", &routine.name).hint("Such as: Harvest.")];
    inputs.extend(change_inputs(
        all_kinds(design),
        format!("{}.{}", routine.kind, routine.field),
        routine.operation,
        &routine.value,
    ));
    inputs.push(Input::line("only_if", "Only where", &routine.only_if).hint(CONDITION));
    inputs.push(Input::choice(
        "phase",
        "When it runs",
        when.chain(or_none("Only when you run it", [])),
        &routine.phase,
    ));
    inputs
}

fn table_inputs(table: Option<&Table>) -> Vec<Input> {
    let row = |(low, high, text): &(i64, i64, String)| {
        if low == high { format!("{low} {text}\n") } else { format!("{low}-{high} {text}\n") }
    };
    let rows: String = table.iter().flat_map(|table| &table.rows).map(row).collect();
    vec![
        Input::line("name", "Name", table.map_or("", |table| &table.name)),
        Input::line("dice", "Dice", &table.map_or("d6".to_owned(), |table| table.dice.to_string()))
            .hint("Such as: 2d6."),
        Input::new("rows", "Rows", Control::Text, rows)
            .hint("One to a line, with its totals first: 2-5 A storm closes the passes."),
    ]
}

fn standings_inputs(design: &Design) -> Vec<Input> {
    let public: Vec<Field> =
        design.sides().fields.iter().filter(|it| it.seen_by == Visibility::Everyone).cloned().collect();
    let tick = |field: &Field| {
        Input::tick(&format!("shows-{}", field.key), &field.name, design.standings.contains(&field.key))
    };
    let first = design.standings.first().map_or("", String::as_str);
    vec![
        Input::choice("first", "Rank by", or_none("Nothing", listed(&public)), first)
            .hint("Only a field that everyone sees can stand here."),
        Input::new("shows", "Show too", Control::Ticks(public.iter().map(tick).collect()), ""),
        Input::line("in_play", "Wait for a player’s orders only while", &design.in_play).hint(CONDITION),
        Input::number("fewest", "Fewest players", design.players.map(|(fewest, _)| fewest)).hint("Optional."),
        Input::number("most", "Most players", design.players.map(|(_, most)| most)).hint("Optional."),
    ]
}

fn map_inputs(design: &Design) -> Vec<Input> {
    let ranges = [
        ("", "Only what you reveal to them"),
        ("0", "The regions that they own or stand in"),
        ("1", "Those, and the regions next to them"),
        ("2", "As far as two borders"),
    ];
    let sight = design.map.as_ref().and_then(|map| map.sight).map(|range| range.to_string()).unwrap_or_default();
    let hint = "Fog hides whatever is seen by “its owner, and those it is revealed to”. Each publication reveals what is in sight.";
    let ticks = design
        .regions()
        .iter()
        .flat_map(|kind| &kind.fields)
        .filter(|it| it.holds == Holds::YesNo)
        .cloned()
        .collect::<Vec<_>>();
    let looks = design.map.iter().filter(|_| !ticks.is_empty());
    let looks =
        looks.flat_map(|map| [("water", "Draw as water", &map.water), ("starred", "Mark with a star", &map.starred)]);
    let looks = looks.map(|(key, label, field)| Input::choice(key, label, or_none("No region", listed(&ticks)), field));
    [Input::choice("sight", "What players see through the fog", ranges, sight).hint(hint)]
        .into_iter()
        .chain(looks)
        .collect()
}

impl What {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Kind => "kind of record",
            Self::Field => "field",
            Self::Phase => "phase",
            Self::Order => "order",
            Self::Blank => "blank",
            Self::Effect => "effect",
            Self::Table => "roll table",
            Self::Routine => "routine",
            Self::Standings => "standings",
            Self::Map => "fog",
        }
    }
}

impl Part {
    pub fn new(what: What, parent: &str, key: &str) -> Self {
        Self { what, parent: parent.to_owned(), key: key.to_owned() }
    }

    /// From its address.
    pub fn parse(address: &str) -> Option<Self> {
        let [what, parent, key] = address.splitn(3, '.').collect::<Vec<_>>().try_into().ok()?;
        Some(Self::new(serde_json::from_value(what.into()).ok()?, parent, key))
    }

    pub fn address(&self) -> String {
        format!("{}.{}.{}", format!("{:?}", self.what).to_lowercase(), self.parent, self.key)
    }

    pub fn is_new(&self) -> bool {
        self.key.is_empty() && !matches!(self.what, What::Standings | What::Map)
    }

    /// None if it is gone, and none within if it is new.
    fn among<'a, T: Named>(&self, parts: &'a [T]) -> Option<Option<&'a T>> {
        if self.is_new() { Some(None) } else { keyed(parts, &self.key).map(Some) }
    }

    /// None if there is no such part.
    pub fn inputs(&self, design: &Design) -> Option<Vec<Input>> {
        let verb = keyed(&design.verbs, &self.parent);
        Some(match self.what {
            What::Kind => kind_inputs(design, self.among(&design.kinds)?),
            What::Field => field_inputs(design, self.among(&design.kind(&self.parent)?.fields)?),
            What::Phase => {
                let new = Phase { name: String::new(), ..Design::default().phases.remove(0) };
                phase_inputs(self.among(&design.phases)?.unwrap_or(&new))
            }
            What::Order => verb_inputs(design, self.among(&design.verbs)?.unwrap_or(&Verb::default())),
            What::Blank => blank_inputs(design, self.among(&verb?.blanks)?),
            What::Effect => {
                let effect = if self.is_new() {
                    Default::default()
                } else {
                    verb?.effects.get(self.key.parse::<usize>().ok()?)?.clone()
                };
                let blanks = verb?.blanks.iter().filter_map(|blank| {
                    let Holds::Link(kind) = &blank.holds else { return None };
                    Some((blank.key.as_str(), blank.name.as_str(), design.kind(kind)?))
                });
                let targets = blanks.chain([("", "The player", design.sides())]);
                let mut inputs = change_inputs(
                    targets,
                    format!("{}.{}", effect.blank, effect.field),
                    effect.operation,
                    &effect.value,
                );
                inputs[2].hint =
                    "A number, the name of one of the order’s blanks, “me” for the player, or a formula.".to_owned();
                inputs
            }
            What::Table => table_inputs(self.among(&design.tables)?),
            What::Routine => {
                let new = Routine { phase: design.phases[0].key.clone(), ..Routine::default() };
                routine_inputs(design, self.among(&design.routines)?.unwrap_or(&new))
            }
            What::Standings => standings_inputs(design),
            What::Map => map_inputs(design),
        })
    }
}
