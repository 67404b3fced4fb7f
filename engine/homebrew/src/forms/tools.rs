//! The referee's tools, and the form for each. `referee` reads them.

use galaxy_engine::kit::seat::Seat;
use serde::{Deserialize, Serialize};

use super::{
    Control, Input, Typed, or_none,
    parts::{CONDITION, all_kinds, change_inputs, listed},
};
use crate::{
    design::{Operation, Visibility},
    desk::Desk,
    rows::{BORDERS, NAME, OUTLINE},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    Grid,
    Paste,
    Change,
    Delete,
    Run,
    Generate,
    Region,
    Borders,
    Roll,
    Draw,
    Reveal,
    Tell,
    Answer,
    CarryOut,
    Enter,
    Undo,
    Close,
    Extend,
    Publish,
    Correct,
}

fn readers(desk: &Desk, label: &str) -> Input {
    let sides =
        desk.view.players.iter().map(|player| Input::tick(&Typed::reader(&player.side), player.name.as_str(), false));
    let ticks = [Input::tick(Typed::EVERYONE, "Everyone", false)].into_iter().chain(sides);
    Input::new("readers", label, Control::Ticks(ticks.collect()), "")
}

/// `for_all` says how to choose every record.
fn which(for_all: &str) -> [Input; 2] {
    [
        Input::line("names", "Which ones", "")
            .hint(&format!("Their names, with commas between. {for_all} for all of them.")),
        Input::line("only_if", "Only where", "").hint(CONDITION),
    ]
}

/// Kinds and fields that are seen by those they are revealed to.
fn revealable(desk: &Desk) -> Vec<(String, String)> {
    let mut choices = Vec::new();
    for kind in &desk.design().kinds {
        let fields: Vec<_> =
            kind.fields.iter().filter(|field| kind.visibility_of(field) == Visibility::Revealed).collect();
        choices.extend(
            (kind.seen_by == Visibility::Revealed || !fields.is_empty())
                .then(|| (kind.key.clone(), kind.plural.clone())),
        );
        choices.extend(
            fields.iter().map(|it| (format!("{}.{}", kind.key, it.key), format!("{}: only {}", kind.plural, it.name))),
        );
    }
    choices
}

impl Tool {
    pub fn key(self) -> String {
        serde_json::to_value(self).ok().and_then(|key| Some(key.as_str()?.to_owned())).unwrap_or_default()
    }

    pub fn from_key(key: &str) -> Option<Self> {
        serde_json::from_value(key.into()).ok()
    }

    /// The others can also be used while the game is being made.
    pub(crate) fn needs_a_turn(self) -> bool {
        use Tool::*;
        !matches!(self, Grid | Paste | Change | Delete | Run | Generate | Region | Borders | Undo)
    }

    /// Its heading, and its button.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::Grid => ["Records", "Save the changes"],
            Self::Paste => ["Paste or import rows", "Bring the rows in"],
            Self::Change => ["Change records", "Make the change"],
            Self::Delete => ["Delete records", "Delete them"],
            Self::Run => ["Run a routine", "Run it"],
            Self::Generate => ["Generate a map", "Generate"],
            Self::Region => ["Place a region", "Save the region"],
            Self::Borders => ["Borders", "Suggest every border afresh"],
            Self::Roll => ["Roll", "Roll the dice"],
            Self::Draw => ["Draw", "Draw the cards"],
            Self::Reveal => ["Reveal", "Reveal it"],
            Self::Tell => ["Write a result", "Keep the result"],
            Self::Answer => ["Answer", "Keep the answer"],
            Self::CarryOut => ["Carry out", "Carry out"],
            Self::Enter => ["Enter orders", "Enter the orders"],
            Self::Undo => ["Undo", "Undo"],
            Self::Close => ["Close orders", "Close orders now"],
            Self::Extend => ["Allow more time", "Allow it"],
            Self::Publish => ["Publish", "Publish"],
            Self::Correct => ["Publish a correction", "Publish the correction"],
        }
    }

    /// Whether the game has anything to use it on.
    pub fn is_useful(self, desk: &Desk) -> bool {
        match self {
            _ if self.needs_a_turn() && desk.view.turn.is_none() => false,
            Self::Draw => desk.design().kinds.iter().any(|kind| kind.is_deck),
            Self::Reveal => !revealable(desk).is_empty(),
            Self::Run => !desk.design().routines.is_empty(),
            Self::Enter => desk.view.latest.is_some(),
            _ => true,
        }
    }

    pub fn inputs(self, desk: &Desk) -> Vec<Input> {
        let design = desk.design();
        let label = || {
            Input::line("label", "What it is for", "").hint("It is recorded with this label, and cannot be taken back.")
        };
        let text = |key, label| Input::new(key, label, Control::Text, "");
        match self {
            Self::Grid | Self::Borders | Self::CarryOut | Self::Undo | Self::Close => Vec::new(),
            Self::Paste => vec![text(Typed::ROWS, "Rows").hint(
                "Copy them from a spreadsheet, with their headings. A row changes the record of its name, or adds \
                 one. A column “Copies” makes several.",
            )],
            Self::Change => {
                let routine = Input::line("name", "Keep it as a routine called", "")
                    .hint("Optional. It then runs by itself whenever this phase is published.");
                [change_inputs(all_kinds(design), String::new(), Operation::Set, ""), which("Leave it empty").into(), vec![routine]].concat()
            }
            Self::Delete => {
                let kinds = or_none("Choose…", design.kinds.iter().map(|kind| (kind.key.clone(), kind.plural.clone())));
                [vec![Input::choice(Typed::KIND, "What to delete", kinds, "")], which("Leave it empty").into()].concat()
            }
            Self::Run => vec![Input::choice("routine", "Routine", listed(&design.routines), "")],
            Self::Generate => {
                let has_regions = design.regions().is_some_and(|kind| desk.world.of(&kind.key).next().is_some());
                let mut inputs = vec![
                    Input::choice("shape", "Shape", [("regions", "Uneven regions, with names"), ("hexes", "Hexes")], ""),
                    Input::number("columns", "Across", Some(5)),
                    Input::number("down", "Down", Some(4)),
                ];
                inputs.extend(has_regions.then(|| Input::tick("replace", "Replace the regions that there are", false)));
                inputs
            }
            Self::Region => vec![
                Input::line(NAME, "Name", ""),
                Input::line(OUTLINE, "Points", "")
                    .hint("Tap the map once for a pin, or at each corner for an outline. Or type them, across and then down: 120,80."),
                Input::line(BORDERS, "Borders", "").hint("Names, with semicolons between. For a new region, leave it empty to have them suggested."),
            ],
            Self::Roll => {
                let mut inputs = vec![label(), Input::line("dice", "Dice", "").hint("Such as 2d6+1, or 4d6kh3 to keep the highest three.")];
                if !design.tables.is_empty() {
                    let tables = Input::choice("table", "Roll table", or_none("None", listed(&design.tables)), "");
                    inputs.push(tables.hint("With a table, leave the dice empty to use its own."));
                }
                inputs.extend((!desk.is_restricted).then(|| readers(desk, "Who is told, when you publish")));
                inputs
            }
            Self::Draw => {
                let decks = design.kinds.iter().filter(|kind| kind.is_deck).map(|kind| (&kind.key, &kind.plural));
                let everyone = [("players".to_owned(), "Every player".to_owned())].into_iter().chain(desk.sides());
                vec![
                    label(),
                    Input::choice(Typed::KIND, "Deck", decks, ""),
                    Input::number("cards", "How many", Some(1)),
                    Input::choice("side", "Who draws", everyone.chain(or_none("Nobody: turn them up and discard them", [])), "players"),
                ]
            }
            Self::Reveal => {
                [vec![Input::choice("what", "What to reveal", revealable(desk), "")], which("Type “all”").into(), vec![readers(desk, "To whom")]].concat()
            }
            Self::Tell => vec![text("result", "Result"), readers(desk, "For whom")],
            Self::Answer => vec![
                text("result", "Result"),
                Input::tick("carry_out", "Carry the order out too", false),
                Input::tick(Typed::EVERYONE, "Tell everyone", false),
            ],
            Self::Enter => vec![
                Input::choice("side", "Whose orders", or_none("Choose…", desk.sides()), ""),
                text("orders", "Orders").hint(match desk.is_restricted {
                    true => "One to a line. They are kept as free text, and put on the wire.",
                    false => "One to a line, as a player would type them. They are marked as entered by you.",
                }),
            ],
            Self::Extend => vec![Input::number("days", "Days", Some(1))],
            Self::Publish => {
                let winner = |(seat, player): (u8, &crate::view::PublicPlayer)| Input::tick(&Typed::winner(Seat(seat)), player.name.as_str(), false);
                // While orders are open, a publication can only be the last.
                let is_closed = desk.view.turn.as_ref().is_some_and(|turn| turn.is_closed);
                let ending = [Input::tick(Typed::ENDS, "This ends the game", !is_closed)].into_iter().chain((0..).zip(&desk.view.players).map(winner));
                let mut inputs = vec![
                    Input::line("headline", "Headline", "").hint("Optional."),
                    text("story", "Your account").hint("Optional. It opens the turn’s post, which everyone reads."),
                ];
                inputs.extend((is_closed && !desk.routines_due.is_empty()).then(|| Input::tick("skip_routines", "Skip the routines this time", false)));
                inputs.push(Input::new("ending", "The end of the game, and its winners", Control::Ticks(ending.collect()), ""));
                inputs
            }
            Self::Correct => vec![text("reason", "What is being put right").hint("Everyone reads this, on the wire and in the last turn’s post.")],
        }
    }
}
