//! Records as rows of text. The grid, pasted rows, CSV files, the map's tools and a game's file all come in here.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use galaxy_engine::kit::{
    dice::Dice,
    lookup::{hint, stem},
    name::{Name, caseless, tidy},
    refusal::Refusal,
    sheet::{self, Kind as Cell},
};

use crate::{
    design::{Design, Holds, Kind, Named},
    limits::{MAX_BORDERS, MAX_COORDINATE, MAX_CORNERS, MAX_NUMBER, MAX_RECORDS, MAX_REGIONS, at_most},
    world::{Area, Point, Record, RecordId, Value, World},
};

pub const NAME: &str = "name";
pub const OUTLINE: &str = "outline";
pub const BORDERS: &str = "borders";
const COPIES: &str = "copies";
pub(crate) const OWN_COLUMNS: [&str; 5] = [NAME, OUTLINE, BORDERS, COPIES, "me"];
const MOST_FAULTS: usize = 10;

/// Text by column key.
pub type Cells = BTreeMap<String, String>;

pub(crate) struct Row<'a> {
    pub kind: &'a Kind,
    /// For a fault: "Row 3".
    pub place: String,
    /// Without one, the row's name finds its record, or makes one.
    pub id: Option<RecordId>,
    pub cells: Cells,
}

/// Keys and headings.
pub fn columns(design: &Design, kind: &Kind) -> Vec<(String, String)> {
    let fields = kind.fields.iter().map(|field| (field.key.as_str(), field.name.as_str()));
    let area = [(BORDERS, "Borders"), (OUTLINE, "Outline")].into_iter().filter(|_| design.is_region(&kind.key));
    [(NAME, "Name")]
        .into_iter()
        .chain(fields)
        .chain(area)
        .map(|(key, name)| (key.to_owned(), name.to_owned()))
        .collect()
}

/// Of a record in a view. A hidden field has no cell.
pub fn cells(world: &World, record: &Record) -> Cells {
    let mut cells: Cells = record.values.iter().map(|(key, value)| (key.clone(), world.text(value))).collect();
    cells.insert(NAME.to_owned(), record.name.to_string());
    if let Some(area) = &record.area {
        let borders: Vec<&str> = area.borders.iter().map(|id| world.name_of(*id)).collect();
        cells.extend([(BORDERS.to_owned(), borders.join("; ")), (OUTLINE.to_owned(), area.points())]);
    }
    cells
}

fn cell(kind: Cell, typed: &str) -> Result<serde_json::Value, String> {
    sheet::optional("", kind).read(&tidy(typed))
}

pub(crate) fn whole_number(typed: &str, least: i64, most: i64) -> Result<i64, String> {
    Ok(cell(Cell::Number(least, most), typed)?.as_i64().unwrap_or_default())
}

fn text(typed: &str) -> Result<String, String> {
    Ok(sheet::written(&cell(Cell::Text, typed)?))
}

/// `find` gives the record of a kind that has a name.
pub(crate) fn read(holds: &Holds, typed: &str, find: impl Fn(&str, &str) -> Option<RecordId>) -> Result<Value, String> {
    match holds {
        Holds::Number | Holds::Computed(_) => {
            whole_number(typed, -MAX_NUMBER, MAX_NUMBER).map(Value::Number).map_err(|_| {
                format!("“{typed}” is not a whole number in plain digits, like 1200, of at most a million million.")
            })
        }
        Holds::YesNo => Ok(Value::YesNo(!typed.trim().is_empty() && cell(Cell::YesNo, typed)? == true)),
        _ if typed.trim().is_empty() => Ok(Value::Blank),
        Holds::Text => text(typed).map(Value::Text),
        Holds::Choice(choices) => {
            let choice = choices.iter().find(|choice| stem(choice) == stem(typed)).cloned().map(Value::Text);
            let choices: Vec<&str> = choices.iter().map(String::as_str).collect();
            choice.ok_or_else(|| format!("“{typed}” is not one of its choices.{}", hint(typed, &choices)))
        }
        Holds::Link(kind) => find(kind, &text(typed)?).map(Value::from).ok_or(format!("Nothing is called “{typed}”.")),
    }
}

pub(crate) fn outline(typed: &str) -> Result<Vec<Point>, String> {
    let numbers =
        typed.split(|letter: char| letter.is_whitespace() || ",;".contains(letter)).filter(|it| !it.is_empty());
    let numbers: Option<Vec<u16>> =
        numbers.map(|number| number.parse().ok().filter(|number| *number <= MAX_COORDINATE)).collect();
    match numbers.filter(|numbers| numbers.len() % 2 == 0 && numbers.len() != 4 && numbers.len() <= 2 * MAX_CORNERS) {
        Some(numbers) => Ok(numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect()),
        None => Err(format!(
            "Give one point for a pin, or 3 to {MAX_CORNERS} for an outline, like “120,80 200,80 160,150”. Each \
             number is from 0 to {MAX_COORDINATE}."
        )),
    }
}

/// A spreadsheet's own row of sums, which is no record.
fn is_total(row: &Row<'_>, above: &[Row<'_>]) -> bool {
    let number = |row: &Row<'_>, key: &str| whole_number(row.cells.get(key)?, -MAX_NUMBER, MAX_NUMBER).ok();
    let is_sum = |key: &String| number(row, key) == Some(above.iter().filter_map(|it| number(it, key)).sum());
    let name = row.cells.get(NAME).map(|name| caseless(name)).unwrap_or_default();
    ["total", "totals", "grand total", "sum"].contains(&name.trim_end_matches(':')) && row.cells.keys().any(is_sum)
}

/// The rows of a spreadsheet's text. Columns that are worked out are passed over, and an unknown one is refused.
pub(crate) fn from_sheet<'a>(design: &Design, kind: &'a Kind, text: &str) -> Result<Vec<Row<'a>>, Refusal> {
    let mut known = columns(design, kind);
    let names: Vec<String> = known.iter().map(|(_, name)| name.clone()).collect();
    known.extend([(NAME.to_owned(), kind.name.clone()), (COPIES.to_owned(), "Count".to_owned())]);
    let key_of = |heading: &str| {
        let heading = stem(heading);
        known.iter().find(|(key, name)| stem(name) == heading || stem(key) == heading).map(|(key, _)| key.clone())
    };
    let Some(grid) = sheet::Grid::read(text, 1, |heading| key_of(heading).is_some()).map_err(Refusal::unreadable)?
    else {
        reject!("No row names the columns. Begin with a row of headings: {}.", names.join(", "));
    };
    let keys: Vec<Option<String>> = grid.headings.iter().map(|heading| key_of(heading)).collect();
    for (at, (heading, key)) in grid.headings.iter().zip(&keys).enumerate() {
        if key.is_none() && !heading.is_empty() {
            let hint = hint(heading, &names.iter().map(String::as_str).collect::<Vec<_>>());
            reject!(
                "Row {}: there is no field “{heading}”.{hint} Add the field, or leave the column out.",
                grid.header_row
            );
        }
        if key.is_some() && keys[..at].contains(key) {
            reject!("Row {}: two columns are called “{heading}”.", grid.header_row);
        }
    }
    if !keys.contains(&Some(NAME.to_owned())) {
        reject!("Row {}: the column “Name” is missing.", grid.header_row);
    }
    let mut rows = Vec::new();
    for (number, typed) in grid.rows() {
        // Rows that are copied from a chat end in its fence.
        if typed == ["```"] {
            continue;
        }
        let place = format!("Row {number}");
        let mut cells = Cells::new();
        for (at, text) in typed.into_iter().enumerate() {
            match keys.get(at) {
                Some(Some(key)) => drop(cells.insert(key.clone(), text)),
                _ if text.is_empty() => {}
                _ => reject!(
                    "{place}: “{text}” stands under no heading. Put quotes around a cell that holds the separator."
                ),
            }
        }
        let copies =
            cells.remove(COPIES).filter(|typed| !typed.is_empty()).map_or(Ok(1), |typed| whole_number(&typed, 1, 200));
        let copies = copies.map_err(|fault| Refusal::unreadable(format!("{place}, column Copies: {fault}")))?;
        for copy in 1..=copies {
            let mut cells = cells.clone();
            cells.get_mut(NAME).filter(|_| copy > 1).into_iter().for_each(|name| *name += &format!(" {copy}"));
            rows.push(Row { kind, place: place.clone(), id: None, cells });
        }
        at_most(rows.len(), MAX_RECORDS, "records")?;
    }
    if rows.split_last().is_some_and(|(last, above)| is_total(last, above)) {
        rows.pop();
    }
    if rows.is_empty() {
        reject!("There is no row below the headings.");
    }
    Ok(rows)
}

pub(crate) fn new_id(dice: &Dice, is_taken: impl Fn(RecordId) -> bool, kind: &str, name: &Name) -> RecordId {
    let ids = (0..).map(|attempt| RecordId(dice.key(&format!("record/{kind}/{}", name.key()), attempt)));
    ids.into_iter().find(|id| !is_taken(*id)).unwrap_or(RecordId(0))
}

/// Puts rows into a world. Names are looked up only in what the writer may see.
pub(crate) struct Writer<'a> {
    design: &'a Design,
    world: World,
    /// By kind, and name without its case.
    names: HashMap<(String, String), RecordId>,
    /// The borders that rows have listed.
    listed: BTreeMap<RecordId, BTreeSet<RecordId>>,
    faults: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn write(
        design: &'a Design,
        world: &World,
        seen: &World,
        dice: &Dice,
        rows: &[Row<'_>],
    ) -> Result<World, Refusal> {
        at_most(rows.len(), MAX_RECORDS, "records")?;
        let names = seen.all().map(|record| ((record.kind.clone(), record.name.key()), record.id)).collect();
        let mut writer = Self { design, world: world.clone(), names, listed: BTreeMap::new(), faults: Vec::new() };
        // Names come first, so that a row can link to a later one.
        let (mut placed, mut written) = (Vec::new(), HashSet::new());
        for row in rows {
            match writer.name(row, dice) {
                Ok(id) if written.insert(id) => placed.push((id, row)),
                Ok(_) => writer.fault(row, "Name", "An earlier row has that name.")?,
                Err(fault) => writer.fault(row, "Name", &fault)?,
            }
        }
        at_most(writer.world.all().len(), MAX_RECORDS, "records")?;
        at_most(design.regions().map_or(0, |kind| writer.world.of(&kind.key).count()), MAX_REGIONS, "regions")?;
        for (id, row) in placed {
            for (key, typed) in row.cells.iter().filter(|(key, _)| *key != NAME) {
                if let Err(fault) = writer.cell(id, row.kind, key, typed) {
                    writer.fault(row, row.kind.field(key).map_or(key, Named::name), &fault)?;
                }
            }
        }
        writer.join_borders();
        if writer.faults.is_empty() { Ok(writer.world) } else { Err(Refusal::unreadable(writer.faults.join(" "))) }
    }

    /// Gives up once there are enough to be going on with.
    fn fault(&mut self, row: &Row<'_>, column: &str, fault: &str) -> Result<(), Refusal> {
        self.faults.push(format!("{}, column {column}: {fault}", row.place));
        if self.faults.len() == MOST_FAULTS {
            reject!("{} There may be more.", self.faults.join(" "));
        }
        Ok(())
    }

    fn name(&mut self, row: &Row<'_>, dice: &Dice) -> Result<RecordId, String> {
        let typed = match (row.id, row.cells.get(NAME)) {
            (Some(id), None) => return Ok(id),
            (_, typed) => typed.map_or("", String::as_str),
        };
        let name = Name::new(&text(typed)?).map_err(|fault| fault.to_string())?;
        if self.design.is_region(&row.kind.key) && name.as_str().contains(';') {
            return Err("A region’s name cannot hold a semicolon, which parts a list of borders.".to_owned());
        }
        let key = (row.kind.key.clone(), name.key());
        let id = match (row.id, self.names.get(&key).copied()) {
            (Some(id), Some(other)) if id != other => return Err(format!("Another is already called “{name}”.")),
            (None, Some(id)) => return Ok(id),
            (Some(id), _) => {
                self.world.edit(id).into_iter().for_each(|record| record.name = name.clone());
                id
            }
            (None, None) => {
                let id = new_id(dice, |id| self.world.get(id).is_some(), &key.0, &name);
                let mut record = Arc::new(Record::new(id, &key.0, name));
                record.conform(self.design);
                self.world.put(Arc::clone(&record));
                record.id
            }
        };
        self.names.insert(key, id);
        Ok(id)
    }

    fn area(&mut self, id: RecordId) -> Option<&mut Area> {
        Some(Arc::make_mut(self.world.edit(id)?.area.get_or_insert_default()))
    }

    fn read(&self, holds: &Holds, typed: &str) -> Result<Value, String> {
        read(holds, typed, |kind, name| self.names.get(&(kind.to_owned(), caseless(name))).copied()).map_err(|fault| {
            let Holds::Link(kind) = holds else { return fault };
            let ids = self.names.iter().filter(|((of, _), _)| of == kind).map(|(_, id)| self.world.name_of(*id));
            // The names of secret records could have changed since they were seen.
            let is_public = self.design.kind(kind).is_some_and(|kind| kind.seen_by == Default::default());
            let names: BTreeSet<&str> = ids.filter(|_| is_public).collect();
            fault + &hint(typed, &Vec::from_iter(names))
        })
    }

    fn cell(&mut self, id: RecordId, kind: &Kind, key: &str, typed: &str) -> Result<(), String> {
        match (key, kind.field(key)) {
            (_, Some(field)) if field.is_computed() || (field.holds == Holds::Number && typed.trim().is_empty()) => {}
            (_, Some(field)) => {
                let value = self.read(&field.holds, typed)?;
                self.world.set(id, key, value);
            }
            (OUTLINE, _) if self.design.is_region(&kind.key) => {
                let outline = outline(typed)?;
                self.area(id).into_iter().for_each(|area| area.outline.clone_from(&outline));
            }
            (BORDERS, _) if self.design.is_region(&kind.key) => {
                let holds = Holds::Link(kind.key.clone());
                // Commas will do, unless a name holds one.
                let is_one = typed.contains(';') || self.names.contains_key(&(kind.key.clone(), caseless(typed)));
                let names: Vec<&str> = typed.split(if is_one { ';' } else { ',' }).map(str::trim).collect();
                at_most(names.len(), MAX_BORDERS, "borders").map_err(|fault| fault.message)?;
                let links = names.iter().map(|name| self.read(&holds, name)).collect::<Result<Vec<_>, _>>()?;
                self.listed.insert(id, links.iter().filter_map(Value::link).filter(|other| *other != id).collect());
            }
            _ => return Err(format!("{} have no such field.", kind.plural)),
        }
        Ok(())
    }

    /// A border runs both ways. It stands if either side's row lists it, and goes if a row that could list it does not.
    fn join_borders(&mut self) {
        let listed = std::mem::take(&mut self.listed);
        let mut borders = BTreeMap::<RecordId, BTreeSet<RecordId>>::new();
        for region in self.world.all().filter(|record| record.area.is_some() && !listed.is_empty()) {
            let untouched = |other: &&RecordId| !listed.contains_key(other) && !listed.contains_key(&region.id);
            borders.insert(region.id, region.borders().iter().filter(untouched).copied().collect());
        }
        for (id, other) in listed.iter().flat_map(|(id, others)| others.iter().map(move |other| (*id, *other))) {
            borders.entry(id).or_default().insert(other);
            borders.entry(other).or_default().insert(id);
        }
        for (id, others) in borders {
            let mut others = Vec::from_iter(others);
            others.sort_by_key(|other| self.world.name_of(*other));
            self.area(id).into_iter().for_each(|area| area.borders.clone_from(&others));
        }
    }
}
