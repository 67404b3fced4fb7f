//! The host's import page: upload, preview, then the import itself, which goes on in the background.

use std::{io::Cursor, sync::Arc};

use anyhow::Result;
use axum::{body::Bytes, http::header, response::IntoResponse};
use galaxy_app::news::import::{ImportStage, import_page};
use galaxy_engine::kit::refusal::Refusal;
use galaxy_model::{
    forms::{Action, FormState, field},
    limits::MAX_IMPORT_BYTES,
    routes::to,
};
use galaxy_site::{
    error::refused,
    import::{
        Blog,
        plan::{self, Plan, Present, Progress},
        storing,
    },
};
use galaxy_store::{campaigns::Campaign, imports::Upload, tokens};

use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{
        Reply,
        server::{Run, Server},
    },
};

/// An export takes several times its size in memory, so the site works on one at a time.
static TURNS: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(1);

/// A fault of the file is a refusal.
async fn plan_of(site: &Server, campaign: &Campaign, file: Bytes, progress: Arc<Progress>) -> Result<Plan> {
    let read = tokio::task::spawn_blocking(|| Blog::read(Cursor::new(file))).await?;
    let blog = read.map_err(|fault| refused(format!("{fault:#}")))?;
    let present = Present::in_campaign(&mut site.store.connect().await?, campaign.id).await?;
    plan::plan_aside(blog, present, to::FRONT.of(&campaign.slug).href(), site.clock.now(), progress).await
}

async fn run(site: &Server, campaign: &Campaign, key: String, progress: Arc<Progress>) -> Result<()> {
    let _turn = TURNS.acquire().await?;
    let file = storing::read_file(&site.store, campaign.id, &key).await?;
    let plan = plan_of(site, campaign, file.into(), Arc::clone(&progress)).await?;
    let summary = storing::carry_out(&site.store, campaign.id, plan, site.clock.now(), &progress).await?;
    let done = Upload { key, is_done: true, summary };
    site.store.connect().await?.save_upload(campaign.id, site.clock.now(), &done).await?;
    storing::clear_files(&site.store, &done.key, 0).await
}

fn start(ctx: &CampaignContext, key: String) {
    let (site, campaign) = (Arc::clone(&ctx.request.site), ctx.campaign.clone());
    let progress = Arc::<Progress>::default();
    {
        let mut runs = site.imports.runs();
        if matches!(runs.get(&campaign.id), Some(Run::Working(_))) {
            return;
        }
        runs.insert(campaign.id, Run::Working(Arc::clone(&progress)));
    }
    tokio::spawn(async move {
        match run(&site, &campaign, key, progress).await {
            Ok(()) => {
                site.changes.announce(&campaign.slug);
                site.imports.runs().remove(&campaign.id)
            }
            Err(error) => site.imports.runs().insert(campaign.id, Run::Failed(format!("{error:#}"))),
        }
    });
}

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let run = ctx.request.site.imports.runs().get(&ctx.campaign.id).cloned();
    let stage = match (&run, ctx.request.db().await?.upload(ctx.campaign.id).await?) {
        (Some(Run::Working(progress)), _) => ImportStage::Working { percent: progress.percent() },
        (_, Some(upload)) if upload.is_done => ImportStage::Done(upload.summary),
        (_, Some(upload)) => ImportStage::Preview { key: upload.key, summary: upload.summary },
        (_, None) => ImportStage::Empty,
    };
    if let Some(Run::Failed(cause)) = &run {
        form.refuse(field::WHOLE_FORM, format!("The import failed, and nothing was added: {cause}."));
    }
    let refresh = matches!(run, Some(Run::Working(_))).then_some([(header::REFRESH, "1")]);
    Ok((refresh, ctx.form_page(form.is_valid(), || import_page(stage, MAX_IMPORT_BYTES, &form))).into_response())
}

pub async fn show(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    page(&ctx, FormState::default()).await
}

pub async fn submit(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let (site, id) = (&ctx.request.site, ctx.campaign.id);
    let again = ctx.redirect(to::SETTINGS_IMPORT);
    site.imports.runs().retain(|campaign, run| *campaign != id || matches!(run, Run::Working(_)));
    if site.imports.runs().contains_key(&id) {
        return Ok(again);
    }
    let waiting = ctx
        .request
        .db()
        .await?
        .upload(id)
        .await?
        .filter(|upload| !upload.is_done && upload.key == ctx.request.field(field::KEY));
    match (ctx.request.action(), waiting) {
        (Action::Import, Some(upload)) => {
            ctx.log(&mut ctx.request.db().await?, "began to import a blog.").await?;
            start(&ctx, upload.key);
        }
        (Action::Cancel, Some(upload)) => {
            ctx.request.db().await?.delete_upload(id).await?;
            storing::clear_files(&site.store, &upload.key, 0).await?;
        }
        (Action::Import | Action::Cancel, None) => {}
        _ => {
            let _turn = TURNS.acquire().await.map_err(anyhow::Error::from)?;
            let planned = match ctx.request.file() {
                Some(file) => match plan_of(site, &ctx.campaign, file.clone(), Arc::default()).await {
                    Ok(plan) => Ok((plan, file)),
                    Err(error) => Err(format!("That file cannot be imported: {}.", error.downcast::<Refusal>()?)),
                },
                None => Err("Choose an export file first.".to_owned()),
            };
            let mut form = FormState::default();
            let Ok((plan, file)) = planned.map_err(|refusal| form.refuse(field::EXPORT, refusal)) else {
                return page(&ctx, form).await;
            };
            let upload = Upload { key: tokens::random(), is_done: false, summary: plan.summary };
            storing::save_file(&site.store, id, &upload.key, &file, ctx.request.now).await?;
            let earlier = ctx.request.db().await?.upload(id).await?;
            ctx.request.db().await?.save_upload(id, ctx.request.now, &upload).await?;
            if let Some(earlier) = earlier {
                storing::clear_files(&site.store, &earlier.key, 0).await?;
            }
        }
    }
    Ok(again)
}
