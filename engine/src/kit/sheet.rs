//! Card data from a spreadsheet, however it was saved: checked against its columns, with each fault placed.

use std::{collections::HashSet, fmt};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    lackey,
    lookup::{hint, nearest, stem},
    name::{Name, caseless, tidy},
    prose::list,
};

pub const MAX_SHEET_BYTES: usize = 256 * 1024;
pub const MAX_ROWS: usize = 1000;
/// Copies included.
pub const MAX_CARDS: i64 = 2000;
pub const MAX_TEXT_CHARS: usize = 2000;
const MAX_FAULTS: usize = 50;
const LATEST_HEADER: usize = 20;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Name,
    Text,
    Number(i64, i64),
    YesNo,
    Word(&'static [&'static str]),
    Words(&'static [&'static str]),
    /// A list of anything.
    Names,
    /// A text in a language of the game's, with what checks it and puts it in words.
    Effect(fn(&str) -> Result<String, String>),
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub name: &'static str,
    pub kind: Kind,
    pub is_required: bool,
}

pub const fn required(name: &'static str, kind: Kind) -> Column {
    Column { name, kind, is_required: true }
}

pub const fn optional(name: &'static str, kind: Kind) -> Column {
    Column { name, kind, is_required: false }
}

pub const ID: Column = required("id", Kind::Name);
pub const NAME: Column = required("name", Kind::Name);
pub const COUNT: Column = optional("count", Kind::Number(1, 200));
pub const TEXT: Column = optional("text", Kind::Text);

/// One kind of file. Its first column names each row, so no two rows share a value there.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Without `.csv`.
    pub name: &'static str,
    pub about: &'static str,
    pub columns: &'static [Column],
    /// A host who brings the game's other files need not bring this one.
    pub is_optional: bool,
    /// Our own cards, which are also the template.
    pub practice: &'static str,
    /// What single cells cannot show.
    pub check: fn(&Sheet) -> Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// As a spreadsheet numbers it; none for a fault of the whole file.
    pub row: Option<usize>,
    pub column: Option<String>,
    pub message: String,
}

impl Fault {
    pub fn of_file(message: impl Into<String>) -> Self {
        Self { row: None, column: None, message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.row, &self.column) {
            (Some(row), Some(column)) => write!(f, "Row {row}, column {column}: {}", self.message),
            (Some(row), None) => write!(f, "Row {row}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub number: usize,
    /// By column. Blank cells are left out.
    pub cells: Map<String, Value>,
}

impl Row {
    /// As a clean file has it.
    pub fn text(&self, column: &str) -> String {
        self.cells.get(column).map(written).unwrap_or_default()
    }

    pub fn number(&self, column: &str) -> Option<i64> {
        self.cells.get(column)?.as_i64()
    }

    pub fn has(&self, column: &str) -> bool {
        self.cells.contains_key(column)
    }

    pub fn fault(&self, column: &str, message: impl Into<String>) -> Fault {
        Fault { row: Some(self.number), column: Some(column.to_owned()), message: message.into() }
    }
}

pub fn written(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(is_yes) => (if *is_yes { "yes" } else { "no" }).to_owned(),
        Value::Array(items) => items.iter().map(written).collect::<Vec<_>>().join(";"),
        other => other.to_string(),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub rows: Vec<Row>,
    /// Headings that the game has no use for.
    pub ignored: Vec<String>,
}

impl Sheet {
    pub fn cards<T: DeserializeOwned>(&self) -> Result<Vec<T>, Fault> {
        let card = |row: &Row| {
            serde_json::from_value(Value::Object(row.cells.clone())).map_err(|error| Fault {
                row: Some(row.number),
                column: None,
                message: error.to_string(),
            })
        };
        self.rows.iter().map(card).collect()
    }

    pub fn copies(&self) -> i64 {
        self.rows.iter().map(|row| row.number("count").unwrap_or(1)).sum()
    }
}

fn whole_number(typed: &str) -> Option<i64> {
    let typed = typed.replace(['−', '–'], "-");
    // Three zeros after the mark could be thousands.
    let is_zero = |decimals: &str| ["0", "00"].contains(&decimals);
    let whole =
        typed.split_once(['.', ',']).filter(|(_, decimals)| is_zero(decimals)).map_or(&*typed, |(whole, _)| whole);
    whole.trim_start_matches('\'').parse().ok()
}

/// The word that was meant: the one spelt so, else the only one that starts or is started so, as "Political Leader"
/// does.
fn word(typed: &str, words: &'static [&'static str]) -> Result<Value, String> {
    let wanted = stem(&whole_number(typed).map_or_else(|| typed.to_owned(), |number| number.to_string()));
    let longer = |word: &&&str| {
        word.len() > 3
            && caseless(typed).strip_prefix(**word).is_some_and(|rest| {
                !rest.is_empty() && rest.starts_with(' ') && !words.iter().any(|other| rest.contains(other))
            })
    };
    let found = words.iter().find(|word| stem(word) == wanted).or_else(|| words.iter().find(longer));
    found.map(|word| (*word).into()).ok_or_else(|| format!("“{typed}” is not known here.{}", hint(typed, words)))
}

impl Column {
    /// `typed` is tidy, and not empty.
    pub fn read(&self, typed: &str) -> Result<Value, String> {
        // The site's own downloads mark a text that would pass for a formula.
        let typed = typed.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(typed);
        let items = || typed.split([';', ',']).map(str::trim).filter(|item| !item.is_empty());
        let name = |text: &str| Name::new(text).map(|name| name.as_str().into()).map_err(|error| error.to_string());
        match self.kind {
            Kind::Name => name(typed),
            Kind::Text | Kind::Effect(_) if typed.chars().count() > MAX_TEXT_CHARS => {
                Err(format!("A text can have at most {MAX_TEXT_CHARS} characters."))
            }
            Kind::Text => Ok(typed.replace(char::is_control, "").into()),
            Kind::Effect(in_words) => in_words(typed).map(|_| typed.into()),
            Kind::Number(least, most) => whole_number(typed)
                .filter(|number| (least..=most).contains(number))
                .map(Value::from)
                .ok_or_else(|| format!("“{typed}” is not a whole number from {least} to {most}.")),
            Kind::YesNo => match caseless(typed).as_str() {
                "yes" | "y" | "true" | "1" | "x" => Ok(true.into()),
                "no" | "n" | "false" | "0" => Ok(false.into()),
                _ => Err(format!("“{typed}” is not yes or no.")),
            },
            Kind::Word(words) => word(typed, words),
            Kind::Words(words) => {
                let mut found = Vec::new();
                for item in items().flat_map(|item| item.split('/')) {
                    found.extend(Some(word(item.trim(), words)?).filter(|word| !found.contains(word)));
                }
                Ok(found.into())
            }
            Kind::Names => items().map(name).collect(),
        }
    }

    pub fn is_called(&self, heading: &str) -> bool {
        stem(&caseless(heading).replace("color", "colour")) == stem(self.name)
    }

    /// What its cells hold, for the template's legend.
    pub fn takes(&self) -> String {
        match self.kind {
            Kind::Name => "a name".to_owned(),
            Kind::Text => "any text".to_owned(),
            Kind::Number(least, most) => format!("{least} to {most}"),
            Kind::YesNo => "yes or no".to_owned(),
            Kind::Word(words) => list(words, "or"),
            Kind::Words(words) => format!("any of {}", list(words, "and")),
            Kind::Effect(_) => "an effect or a condition, written as orders. The practice set’s file has examples, and the rulebook lists them all".to_owned(),
            Kind::Names => "a list of names".to_owned(),
        }
    }
}

/// The line of the first quotation mark that opens a cell and does not close it. The reader would drop such marks, or
/// take the rows after them for part of the cell.
fn stray_quote(text: &str, delimiter: u8) -> Option<usize> {
    let (ends, mut rest) = ([char::from(delimiter), '\n'], text);
    while !rest.is_empty() {
        let Some(inside) = rest.strip_prefix('"') else {
            rest = rest.split_once(ends).map_or("", |(_, next)| next);
            continue;
        };
        let mut marks = inside.match_indices('"').map(|(at, _)| at).peekable();
        let mut close = None;
        while let (None, Some(at)) = (close, marks.next()) {
            close = marks.next_if_eq(&(at + 1)).is_none().then_some(at);
        }
        // Between tabs, a cell that holds both a tab and a line break is rows.
        let holds_rows = |cell: &str| delimiter == b'\t' && cell.contains('\t') && cell.contains('\n');
        match close.filter(|&at| !holds_rows(&inside[..at])).map(|at| inside[at + 1..].trim_start_matches(' ')) {
            Some(after) if after.is_empty() || after.starts_with(ends) => rest = after,
            _ => return Some(text[..text.len() - rest.len()].matches('\n').count() + 1),
        }
    }
    None
}

/// Each record's cells, with its row. A quoted line break does not begin a row, and a blank line does.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    // Spreadsheets quote between tabs, and most other programs do not.
    let is_quoted = delimiter != b'\t' || stray_quote(text, delimiter).is_none();
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).flexible(true).quoting(is_quoted).delimiter(delimiter).from_reader(text.as_bytes());
    let mut breaks_in_cells = 0;
    reader.into_records().map_while(Result::ok).map(move |record| {
        // A record's position is before any blank lines that were skipped to reach it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let skipped = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        let row = line + skipped - breaks_in_cells;
        breaks_in_cells += record.as_slice().matches('\n').count();
        let bare = |cell: &str| {
            // After "a, " the reader does not see the quotes as quotes.
            let quoted = cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'));
            tidy(&quoted.map_or_else(|| cell.to_owned(), |inner| inner.replace("\"\"", "\"")))
        };
        (row, record.iter().map(bare).collect())
    })
}

/// A spreadsheet's text, with its headings found.
pub struct Grid {
    text: String,
    delimiter: u8,
    pub header_row: usize,
    pub headings: Vec<String>,
}

impl Grid {
    /// Takes the delimiter and row under which most headings are known. None if no row has `fewest`.
    pub fn read(text: &str, fewest: usize, is_known: impl Fn(&str) -> bool) -> Result<Option<Self>, String> {
        let text =
            text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n");
        let candidates = b",;\t|".iter().flat_map(|&delimiter| {
            let rows = records(&text, delimiter).filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
            rows.take(LATEST_HEADER).map(move |(row, cells)| (delimiter, row, cells))
        });
        let known = |cells: &[String]| cells.iter().filter(|cell| is_known(cell)).count();
        let header = candidates.filter(|(_, _, cells)| known(cells) >= fewest);
        let Some((delimiter, header_row, headings)) =
            header.min_by_key(|(_, _, cells)| std::cmp::Reverse(known(cells)))
        else {
            return Ok(None);
        };
        match stray_quote(&text, delimiter).filter(|_| delimiter != b'\t') {
            Some(line) => Err(format!(
                "On line {line}, a quotation mark opens a cell and does not close it. Put the whole cell in quotation \
                 marks, and double any inside it."
            )),
            None => Ok(Some(Self { text, delimiter, header_row, headings })),
        }
    }

    /// Those below the headings that hold anything, each with its number.
    pub fn rows(&self) -> impl Iterator<Item = (usize, Vec<String>)> {
        records(&self.text, self.delimiter).filter(|(row, cells)| {
            *row > self.header_row && *cells != self.headings && cells.iter().any(|cell| !cell.is_empty())
        })
    }
}

impl Layout {
    fn column(&self, heading: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.is_called(heading))
    }

    /// Where one heading is a column's very name, others that only resemble it are blanked.
    fn without_lookalikes(&self, headings: &[String]) -> Vec<String> {
        let is_exact = |column: &Column, heading: &str| caseless(heading).replace(' ', "_") == column.name;
        let is_lookalike = |heading: &str| {
            self.column(heading).is_some_and(|column| {
                !is_exact(column, heading) && headings.iter().any(|other| is_exact(column, other))
            })
        };
        headings.iter().map(|heading| if is_lookalike(heading) { String::new() } else { heading.clone() }).collect()
    }

    /// In a file with no ids, as LackeyCCG's are, each card's name is its id.
    fn needs(&self, column: &Column) -> bool {
        column.is_required && column.name != ID.name
    }

    fn header_faults(&self, row: usize, headings: &[String]) -> Vec<Fault> {
        let fault = |message| Fault { row: Some(row), column: None, message };
        let unknown: Vec<&String> =
            headings.iter().filter(|each| !each.is_empty() && self.column(each).is_none()).collect();
        let judge = |column: &Column| match headings.iter().filter(|heading| column.is_called(heading)).count() {
            0 => match unknown.iter().find(|each| {
                each.len().abs_diff(column.name.len()) < 3
                    && column.name.len() > 3
                    && nearest(each, [column.name]).is_some()
            }) {
                Some(slip) => Some(fault(format!("There is no column “{slip}”. Did you mean “{}”?", column.name))),
                None => self.needs(column).then(|| fault(format!("The column “{}” is missing.", column.name))),
            },
            1 => None,
            _ => Some(fault(format!("Two columns are called “{}”.", column.name))),
        };
        self.columns.iter().filter_map(judge).collect()
    }

    fn row(&self, number: usize, headings: &[String], cells: &[String], faults: &mut Vec<Fault>) -> Row {
        let mut row = Row { number, cells: Map::new() };
        if let Some(extra) = cells.iter().skip(headings.len()).find(|cell| !cell.is_empty()) {
            let message =
                format!("“{extra}” stands beyond the last column. Put quotes around a cell that holds the separator.");
            faults.push(Fault { row: Some(number), column: None, message });
            return row;
        }
        for column in self.columns {
            let typed =
                headings.iter().zip(cells).find(|(heading, cell)| column.is_called(heading) && !cell.is_empty());
            if column.name == ID.name && !headings.iter().any(|heading| column.is_called(heading)) {
                continue;
            }
            match typed.map(|(_, cell)| column.read(cell)) {
                Some(Ok(value)) => drop(row.cells.insert(column.name.to_owned(), value)),
                Some(Err(message)) => faults.push(row.fault(column.name, message)),
                None if column.is_required => faults.push(row.fault(column.name, "This cell cannot be empty.")),
                None => {}
            }
        }
        if let Some(name) = row.cells.get(NAME.name).filter(|_| self.columns[0].name == ID.name).cloned() {
            row.cells.entry(ID.name).or_insert(name);
        }
        row
    }

    pub fn read(&self, text: &str) -> Result<Sheet, Vec<Fault>> {
        let sheet = self.rows(text)?;
        let faults: Vec<Fault> = (self.check)(&sheet).into_iter().take(MAX_FAULTS).collect();
        if faults.is_empty() { Ok(sheet) } else { Err(faults) }
    }

    /// Without the layout's own check, which a file that is only shown need not pass.
    pub fn rows(&self, text: &str) -> Result<Sheet, Vec<Fault>> {
        let refuse = |message: String| vec![Fault::of_file(message)];
        if text.len() > MAX_SHEET_BYTES {
            return Err(refuse(format!("The file is larger than the limit of {} KiB.", MAX_SHEET_BYTES >> 10)));
        }
        if let Some(deck) = lackey::as_rows(text) {
            let (rows, unused) =
                deck.map_err(|line| refuse(format!("Line {line} is not a count, a tab and a name.")))?;
            // The file has no row of headings.
            let placed = |fault: Fault| Fault { row: fault.row.map(|row| row - 1).filter(|row| *row > 0), ..fault };
            let mut sheet = self.rows(&rows).map_err(|faults| faults.into_iter().map(placed).collect::<Vec<_>>())?;
            sheet.rows.iter_mut().for_each(|row| row.number -= 1);
            return Ok(Sheet { ignored: unused, ..sheet });
        }
        let grid = Grid::read(text, 2, |heading| self.column(heading).is_some()).map_err(refuse)?.ok_or_else(|| {
            let names = list(self.columns.iter().map(|column| column.name), "and");
            refuse(format!("No row names the columns. {}.csv has {names}.", self.name))
        })?;
        let headings = self.without_lookalikes(&grid.headings);
        let mut faults = self.header_faults(grid.header_row, &headings);
        if !faults.is_empty() {
            return Err(faults);
        }
        let (mut rows, mut keys) = (Vec::new(), HashSet::new());
        for (number, cells) in grid.rows() {
            if rows.len() == MAX_ROWS {
                return Err(refuse(format!("A file can have at most {MAX_ROWS} rows.")));
            }
            let row = self.row(number, &headings, &cells, &mut faults);
            let first = self.columns[0].name;
            if row.has(first) && !keys.insert(caseless(&row.text(first))) {
                faults.push(row.fault(first, format!("An earlier row already has “{}”.", row.text(first))));
            }
            rows.push(row);
        }
        let unused = grid
            .headings
            .into_iter()
            .zip(headings)
            .filter(|(typed, used)| !typed.is_empty() && self.column(used).is_none());
        let ignored = unused.map(|(typed, _)| typed).collect();
        let sheet = Sheet { rows, ignored };
        if sheet.rows.is_empty() {
            faults.push(Fault::of_file("There is no row below the header."));
        } else if sheet.copies() > MAX_CARDS {
            faults.push(Fault::of_file(format!("A file can have at most {MAX_CARDS} cards, copies included.")));
        }
        faults.truncate(MAX_FAULTS);
        if faults.is_empty() { Ok(sheet) } else { Err(faults) }
    }
}
