//! Making the map: generated, or drawn and pinned on a picture.

use galaxy_homebrew::{
    board::Board,
    forms::{Part, Tool, Typed, What},
    rows,
    world::{Record, RecordId},
};
use galaxy_model::{
    forms::{Action, field},
    limits::MAX_IMAGE_BYTES,
    routes::to,
};
use leptos::prelude::*;

use super::Tools;
use crate::{
    frame::{
        Page,
        buttons::{ActionButton, ButtonForm, Guarded, UploadForm},
        forms::FormHtml,
        here,
    },
    homebrew::map::{Marks, map},
    turn::player_nav::referee_page,
};

/// `region` is the one that is being changed.
pub fn editor(tools: &Tools<'_>, region: Option<&Record>) -> Page {
    let desk = tools.desk;
    let board = desk.board().unwrap_or(Board { sides: Vec::new(), regions: Vec::new(), picture: None });
    let link = |id: RecordId| {
        let place = desk.world.get(id).and_then(|record| record.place(desk.design())).unwrap_or(id);
        here(to::REFEREE_MAP.query("region", place).anchor("map"))
    };
    let picked: Vec<RecordId> = region.iter().map(|region| region.id).collect();
    let lit = region.iter().flat_map(|region| region.borders()).copied().collect();
    let (mut inputs, cells) =
        (Tool::Region.inputs(desk), region.map(|it| rows::cells(&desk.world, it)).unwrap_or_default());
    inputs.iter_mut().for_each(|input| input.value = cells.get(&input.key).cloned().unwrap_or_default());
    let id = region.map(|region| region.id.to_string()).unwrap_or_default();
    let deletion = region.map(|region| {
        let fields = [(Typed::KIND, region.kind.as_str()), ("names", &format!("{};", region.name))];
        view! {
            <p class="hint">"Its neighbours are outlined."</p>
            <div class="actions">
                {tools.button(Tool::Delete, "Delete this region", "danger", &fields)}
                <a href=here(to::REFEREE_MAP)>"Add another instead"</a>
            </div>
        }
    });
    let form = view! {
        <section class="panel" data-region-form>
            <h2>{region.map_or("Add a region".to_owned(), |region| region.name.to_string())}</h2>
            {tools.form_with(Tool::Region, &inputs, &[(Typed::RECORD, &id)])}
            {deletion}
        </section>
    };
    let generate = view! {
        <details
            class="panel"
            open=(board.regions.is_empty() && board.picture.is_none()) || tools.typed(Tool::Generate, "").is_some()
        >
            <summary>{Tool::Generate.names()[0]}</summary>
            {tools.form_with(Tool::Generate, &Tool::Generate.inputs(desk), &[])}
        </details>
    };
    let removal = board.picture.is_some().then(|| {
        view! { <ButtonForm action=&tools.address label="Take the picture away" class="link" fields=[Action::Remove.pair()] /> }
    });
    let others = (!board.regions.is_empty()).then(|| {
        let kind = desk.design().regions().map_or("", |kind| &kind.key);
        view! {
            <section class="panel">
                <h2>"Owners, borders and fog"</h2>
                <p>
                    <a href=here(to::REFEREE_RECORDS.query("kind", kind))>"Give regions their owners"</a>
                    " · "
                    <a href=here(
                        to::REFEREE_DESIGN.query("part", Part::new(What::Map, "", "").address()),
                    )>"Choose how far players see"</a>
                </p>
                <Guarded
                    label="Suggest borders"
                    warning="This replaces the borders of every region, those that you corrected too. You can undo it."
                >
                    {tools.button(Tool::Borders, Tool::Borders.names()[1], "quiet", &[])}
                </Guarded>
            </section>
        }
    });
    let body = view! {
        {tools.form.summary()}
        <div class="play">
            <div id="map">
                {map(
                    &board,
                    &Marks {
                        link: Some(&link),
                        picked: &picked,
                        lit,
                        arrows: Vec::new(),
                    },
                    (),
                )}
            </div>
            <div>
                {generate} {form} <details class="panel" open=tools.form.action() == Action::Upload>
                    <summary>"Use a picture"</summary>
                    <UploadForm action=&tools
                        .address>
                        {tools
                            .form
                            .field(field::FILE, "The map’s picture")
                            .hint("Everyone sees it, so it should show nothing secret.")
                            .required()
                            .file("image/*", MAX_IMAGE_BYTES)} <ActionButton action=Action::Upload label="Upload it" />
                    </UploadForm>
                    {removal}
                </details> {others} {tools.work()}
            </div>
        </div>
    };
    Page { script: Some("map-editor.js"), ..referee_page("Map", None, body) }
}
