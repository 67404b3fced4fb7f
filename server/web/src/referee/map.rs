//! Making the map.

use galaxy_app::referee::map::editor;
use galaxy_homebrew::{design::Picture, referee::Act, world::RecordId};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    routes::to,
};
use galaxy_site::{error::CheckOnForm, markup::pictures::key_in};

use super::Refereeing;
use crate::{
    blog::images,
    http::{Reply, WebError},
};

async fn page(at: &Refereeing, form: &FormState) -> Reply {
    let (desk, asked) = (at.desk().await?, at.ctx.request.query("region"));
    let region = asked
        .and_then(RecordId::parse)
        .and_then(|id| desk.world.get(id))
        .filter(|it| desk.design().is_region(&it.kind));
    let tools = at.tools(&desk, form, &to::REFEREE_MAP.link().query_if("region", region.map(|region| region.id)));
    Ok(at.ctx.form_page(form.is_valid(), || editor(&tools, region.map(|region| &**region))))
}

pub async fn show(at: Refereeing) -> Reply {
    if let Some(workshop) = at.workshop_instead() {
        return workshop;
    }
    page(&at, &FormState::default()).await
}

async fn upload(at: &Refereeing, form: &mut FormState) -> Result<Option<Done>, WebError> {
    let (ctx, referee) = (&at.ctx, at.referee);
    let uploaded = images::upload(ctx, ctx.request.user()?.id).await;
    let Some(address) = form.check_field(field::FILE, uploaded)? else { return Ok(None) };
    let key = key_in(&address).unwrap_or_default().to_owned();
    at.transact(form, Done::Designed, async move |tx| {
        let ((width, height), _) = tx.db.image_size(tx.campaign.id, &key).await?.unwrap_or_default();
        let height = u16::try_from(height * i64::from(Picture::WIDTH) / width.max(1)).unwrap_or(u16::MAX).max(1);
        tx.db.put_image_in_game(tx.campaign.id, &key).await?;
        referee.act(tx, Act::SetPicture(Some(Picture { key, height }))).await
    })
    .await
}

pub async fn submit(at: Refereeing) -> Reply {
    let mut form = at.ctx.request.form();
    let done = match form.action() {
        Action::Upload => upload(&at, &mut form).await?,
        Action::Remove => at.act(&mut form, Done::Designed, Act::SetPicture(None)).await?,
        _ => at.use_tool(&mut form).await?,
    };
    match done {
        Some(done) => at.back(to::REFEREE_MAP.done(done)),
        None => page(&at, &form).await,
    }
}
