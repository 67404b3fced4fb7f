//! The referee's tools for the map.

use std::sync::Arc;

use galaxy_engine::kit::{chance::Chance, name::caseless, prose::count, refusal::Refusal};

use super::{Done, Referee, step};
use crate::{
    design::{Design, Field, Holds, Kind, Map, Named, OWNER, Picture, Visibility},
    drawing,
    forms::Typed,
    limits::{MAX_REGIONS, at_most},
    rows::{self, BORDERS, Cells, NAME, OUTLINE, Row},
    state::Step,
    world::{Area, Point, Record, RecordId},
};

/// With a map, and a kind for its regions.
fn with_map(design: &Design) -> Design {
    let mut design = design.clone();
    if design.map.is_none() {
        if !design.kinds.iter().any(|kind| kind.is_called("region")) {
            let owner = Field::new(OWNER, "Owner", Holds::Link(design.sides().key.clone()), Visibility::Everyone);
            design.kinds.push(Kind { fields: vec![owner], ..Kind::new("region", "Region", "Regions") });
        }
        let regions = design.kinds.iter().find(|kind| kind.is_called("region")).map(|kind| kind.key.clone());
        design.map = regions.map(|regions| Map { regions, sight: Some(1), ..Map::default() });
    }
    design
}

fn cells<const N: usize>(cells: [(&str, String); N]) -> Cells {
    cells.map(|(key, text)| (key.to_owned(), text)).into()
}

impl Referee<'_> {
    fn regions(&mut self) -> Result<Kind, Refusal> {
        self.redesign(with_map(&self.state.design), "adds a map")?;
        self.state.design.regions().cloned().ok_or_else(|| Refusal::unreadable("The game has no map."))
    }

    fn write_regions(&mut self, rows: &[Row<'_>], step: Step) -> Done {
        let world = self.with_rows(&self.state.working_view(self.access), rows)?;
        self.work_on(&world, step)
    }

    /// Suggests borders for any area among the regions as they are.
    fn adviser(&self, kind: &Kind) -> impl Fn(Option<RecordId>, &Area) -> String + use<> {
        let drawn = |record: &Arc<Record>| Some((record.area.as_ref()?.centre()?, Arc::clone(record)));
        let regions: Vec<(Point, Arc<Record>)> = self.state.draft.of(&kind.key).filter_map(drawn).collect();
        move |own, area| {
            let others: Vec<_> = regions.iter().filter(|(_, region)| Some(region.id) != own).collect();
            let areas: Vec<_> = others.iter().filter_map(|(centre, it)| Some((*centre, it.area.as_deref()?))).collect();
            drawing::suggest_borders(area, &areas).into_iter().map(|at| format!("{};", others[at].1.name)).collect()
        }
    }

    pub(super) fn set_picture(&mut self, picture: Option<Picture>) -> Done {
        let mut design = with_map(&self.state.design);
        design.map.iter_mut().for_each(|map| map.picture.clone_from(&picture));
        self.redesign(design, "changes the map’s picture")
    }

    pub(super) fn generate(&mut self, form: Typed<'_>) -> Done {
        let (columns, rows) =
            (form.number("columns", "Across", 1, 90)? as usize, form.number("down", "Down", 1, 90)? as usize);
        at_most(columns * rows, MAX_REGIONS, "regions")?;
        let kind = self.regions()?;
        if self.state.draft.of(&kind.key).next().is_some() {
            if !form.is_ticked("replace") {
                reject!("The map has regions already. Tick the box to replace them all.");
            }
            let mut world = crate::world::World::clone(&self.state.draft);
            world.remove(&self.state.draft.of(&kind.key).map(|region| region.id).collect());
            self.work_on(&world, step(form, "Deletes every region.".to_owned()))?;
        }
        let drawn = match form.text("shape") {
            "hexes" => drawing::hexes(columns, rows),
            _ => {
                drawing::regions(columns, rows, &mut Chance::new(self.dice.key("map", self.state.edits.into()).into()))
            }
        };
        let row = |region: &drawing::Drawn| {
            let outline = Area { outline: region.outline.clone(), borders: Vec::new() }.points();
            let borders = region.borders.iter().map(|at| format!("{};", drawn[*at].name)).collect();
            let cells = cells([(NAME, region.name.clone()), (OUTLINE, outline), (BORDERS, borders)]);
            Row { kind: &kind, place: region.name.clone(), id: None, cells }
        };
        let label = format!("Makes a map of {}.", count(drawn.len(), "region"));
        self.write_regions(&drawn.iter().map(row).collect::<Vec<_>>(), step(form, label))
    }

    pub(super) fn place_region(&mut self, form: Typed<'_>) -> Done {
        let (kind, name, id) = (self.regions()?, form.text(NAME), RecordId::parse(form.text(Typed::RECORD)));
        if id.is_some_and(|id| self.state.draft.get(id).is_none_or(|region| region.kind != kind.key)) {
            reject!("That region has been deleted since this page was loaded.");
        }
        if id.is_none() && self.state.draft.of(&kind.key).any(|region| region.name.key() == caseless(name)) {
            reject!("Another is already called “{name}”.");
        }
        let area =
            Area { outline: rows::outline(form.text(OUTLINE)).map_err(Refusal::unreadable)?, borders: Vec::new() };
        if area.outline.is_empty() {
            reject!("Tap the map where the region is, or type its points.");
        }
        let is_suggested = id.is_none() && form.text(BORDERS).is_empty();
        let borders = if is_suggested { self.adviser(&kind)(id, &area) } else { form.text(BORDERS).to_owned() };
        let listed =
            Some(borders.trim_end_matches(';').replace("; ", ";").replace(';', ", ")).filter(|it| !it.is_empty());
        let label = format!("Places {name}, which borders {}.", listed.as_deref().unwrap_or("nothing"));
        let cells = cells([(NAME, name.to_owned()), (OUTLINE, area.points()), (BORDERS, borders)]);
        self.write_regions(&[Row { kind: &kind, place: "The region".to_owned(), id, cells }], step(form, label))
    }

    pub(super) fn suggest_all_borders(&mut self) -> Done {
        let kind = self.regions()?;
        let suggest = self.adviser(&kind);
        let row = |region: &Arc<Record>| {
            let borders = suggest(Some(region.id), region.area.as_deref().filter(|area| !area.outline.is_empty())?);
            Some(Row {
                kind: &kind,
                place: region.name.to_string(),
                id: Some(region.id),
                cells: cells([(BORDERS, borders)]),
            })
        };
        let rows: Vec<Row<'_>> = self.state.draft.of(&kind.key).filter_map(row).collect();
        self.write_regions(
            &rows,
            Step { label: "Takes the suggested borders for every region.".to_owned(), ..Step::default() },
        )
    }
}
