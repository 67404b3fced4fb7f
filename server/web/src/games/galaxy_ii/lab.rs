//! The balance lab on an edition's page. A study is played a game at a time, on one core, by whichever server is free.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::{http::header, response::IntoResponse};
use galaxy_app::games::galaxy_ii::lab::{self as pages, Findings, SIZES};
use galaxy_engine::kit::Moment;
use galaxy_ii::lab::{Study, Tally};
use galaxy_model::{
    forms::{Action, FormState, field},
    limits::{DAY, MAX_STUDIES_A_DAY},
    routes::to,
};
use galaxy_site::{rulebooks::book, site::Site};
use galaxy_store::{Db, editions::Edition, studies::StoredStudy, tokens};

use crate::{
    http::{Reply, RequestContext, WebError, redirect},
    rules::{drafting, library},
};

const LOOK_EVERY: Duration = Duration::from_secs(1);
const LEASE: Moment = 5 * 60;

pub async fn run(site: Arc<Site>) {
    loop {
        let was_busy = play_one(&site).await.unwrap_or_else(|error| {
            tracing::error!("a study is held up: {error:#}");
            false
        });
        if !site.rest(if was_busy { Duration::ZERO } else { LOOK_EVERY }).await {
            return;
        }
    }
}

/// The next game, under each edition. Both get the same seats and dice, so that less of their difference is luck.
async fn play_one(site: &Site) -> Result<bool> {
    let (now, mut db) = (site.clock.now(), site.store.connect().await?);
    let Some(mut stored) = db.claim_study::<Tally>(now, now + LEASE).await? else { return Ok(false) };
    let mut studies = Vec::new();
    for (id, tally) in stored.editions.iter().zip(&stored.tallies) {
        let settings = match &tally.settings {
            Some(settings) => settings.clone(),
            None => book::find(&mut db, id).await?.context("its edition is gone")?.settings,
        };
        studies.push(Study::new(settings, stored.seed.try_into()?));
    }
    drop(db);
    let (number, so_far) = (stored.played, std::mem::take(&mut stored.tallies));
    let playing = move || {
        studies.iter().zip(so_far).map(|(study, tally)| tally.plus(study.play(number.unsigned_abs()))).collect()
    };
    (stored.tallies, stored.played) = (tokio::task::spawn_blocking(playing).await?, number + 1);
    site.store.connect().await?.advance_study(&stored, number, site.clock.now()).await.map(|()| true)
}

/// The edition in the address, and the others of its game that the visitor may read, their own drafts among them.
async fn editions(request: &RequestContext, db: &mut Db) -> Result<(Edition, Vec<Edition>), WebError> {
    let mut all = library::all(db, request.user().ok().map(|user| user.id)).await?;
    let place = all.iter().position(|edition| edition.id() == request.param("id") && edition.game.id == galaxy_ii::ID);
    let own = all.remove(place.ok_or(WebError::NotFound)?);
    all.retain(|other| other.game.id == own.game.id);
    Ok((own, all))
}

async fn page(request: &RequestContext, mut form: FormState) -> Reply {
    let mut db = request.db().await?;
    let (own, others) = editions(request, &mut db).await?;
    let can_run = drafting::author(request, &mut db).await.is_ok();
    let edition = |id: &String| others.iter().chain([&own]).find(|edition| edition.id() == id);
    let may_read = |study: &StoredStudy<Tally>| study.editions.iter().all(|id| edition(id).is_some());
    let shown = |study: StoredStudy<Tally>| {
        let titled = |(id, tally): (&String, Tally)| {
            let title = |edition: &Edition| match tally.settings.as_ref().is_some_and(|it| *it != edition.settings) {
                true => format!("{} (before its latest changes)", edition.title),
                false => edition.title.clone(),
            };
            (edition(id).map(title).unwrap_or_default(), tally)
        };
        Findings {
            key: study.key,
            at: study.at,
            seed: study.seed,
            games: study.games,
            played: study.played,
            editions: study.editions.iter().zip(study.tallies).map(titled).collect(),
        }
    };
    if let Some(key) = request.query("study") {
        let study = db
            .study(key)
            .await?
            .filter(|study| may_read(study) && study.editions.iter().any(|id| id == own.id()))
            .ok_or(WebError::NotFound)?;
        let refresh = (study.played < study.games).then_some([(header::REFRESH, "3")]);
        return Ok((refresh, request.page(|| pages::study(shown(study), can_run))).into_response());
    }
    let studies = db.studies_of(own.id()).await?.into_iter().filter(may_read).map(shown).collect();
    form.set(field::KEY, tokens::random());
    form.set_if_missing(field::OTHER, own.parent.clone().unwrap_or_default());
    let others =
        can_run.then(|| others.iter().map(|edition| (edition.id().to_owned(), edition.title.clone())).collect());
    Ok(request.form_page(form.is_valid(), || pages::lab((own.id(), &own.title), others, studies, &form)))
}

pub async fn show(request: RequestContext) -> Reply {
    page(&request, FormState::with([(field::SEED, "1")])).await
}

pub async fn submit(request: RequestContext) -> Reply {
    let mut db = request.db().await?;
    let (user, (own, others)) = (drafting::author(&request, &mut db).await?, editions(&request, &mut db).await?);
    let mut form = request.form();
    let key = tokens::given_or_new(form.get(field::KEY));
    let done = redirect(to::RULESET_LAB.with(own.id()).query("study", &key));
    if form.action() == Action::Stop {
        return db
            .stop_study(&key, user.id, user.is_owner)
            .await?
            .then_some(done)
            .ok_or(WebError::Forbidden("Only whoever began a study can stop it, or the site’s owner."));
    }
    let other = others.iter().find(|edition| edition.id() == form.get(field::OTHER));
    let games = form.get(field::GAMES).parse().ok().filter(|games| SIZES.contains(games));
    let seed = form.get(field::SEED).trim().parse::<u32>().ok();
    for (key, is_faulty, advice) in [
        (field::OTHER, other.is_none() && !form.get(field::OTHER).is_empty(), "Choose an edition from the list."),
        (field::GAMES, games.is_none(), "Choose a number of games from the list."),
        (field::SEED, seed.is_none(), "A seed is a whole number from 0 to 4294967295."),
    ] {
        if is_faulty {
            form.refuse(key, advice);
        }
    }
    if form.is_valid()
        && db.count_attempt(&format!("studies {}", user.id), request.now, DAY).await?.0 > MAX_STUDIES_A_DAY
    {
        form.refuse(
            field::WHOLE_FORM,
            format!("You can start {MAX_STUDIES_A_DAY} studies in a day. “galaxy simulate” has no limit."),
        );
    }
    let (Some(games), Some(seed), true) = (games, seed, form.is_valid()) else {
        drop(db);
        return page(&request, form).await;
    };
    let begun = |it: &Edition| (it.id().to_owned(), Tally { settings: Some(it.settings.clone()), ..Tally::default() });
    let (editions, tallies) = [&own].into_iter().chain(other).map(begun).unzip();
    db.add_study(
        user.id,
        &StoredStudy { key, at: request.now, editions, seed: seed.into(), games, played: 0, tallies },
    )
    .await?;
    Ok(done)
}
