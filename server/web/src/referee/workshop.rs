//! The workshop: a script's draft, and a sandbox of it. Every button saves the draft.

use std::time::{Duration, Instant};

use anyhow::Result;
use galaxy_app::referee::workshop::{self as pages, Workshop};
use galaxy_engine::kit::seat::Seat;
use galaxy_homebrew::{
    file::GameFile,
    limits::MAX_SCRIPT_BYTES,
    script::{TYPES, TYPES_FILE},
    workshop::{Playtest, Press, Sandbox, Trial, trial, usual_players},
};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::MAX_TITLE_CHARS,
    routes::to,
};
use galaxy_site::{
    blocking::aside,
    campaigns::script_change::{propose, script_of, text_of},
    error::CheckOnForm,
    fields,
};
use galaxy_store::{script_drafts::ScriptText, tokens};
use tokio::sync::Semaphore;

use super::Refereeing;
use crate::http::{Reply, WebError, download};

static BENCHES: Semaphore = Semaphore::const_new(2);
/// How many playtests, and for how long at most: when a draft is checked, and before it is published.
const QUICK_TRIAL: (u64, Duration) = (3, Duration::from_secs(5));
const FULL_TRIAL: (u64, Duration) = (20, Duration::from_secs(15));

/// The game as its file has it, and its script as the workshop does.
pub(super) struct Draft {
    pub file: GameFile,
    pub text: ScriptText,
    fault: Option<String>,
}

impl Draft {
    pub async fn load(at: &Refereeing) -> Result<Self, WebError> {
        let game = at.game().await?;
        let (file, fault) = (game.file()?, game.desk()?.view.fault.clone());
        let saved = at.ctx.request.db().await?.script_draft(at.ctx.campaign.id).await?;
        Ok(Self { text: saved.unwrap_or_else(|| text_of(file.design.script.as_deref())), file, fault })
    }

    pub fn game(&self) -> GameFile {
        let mut file = self.file.clone();
        file.design.script = script_of(&self.text);
        file
    }

    pub fn is_in_force(&self) -> bool {
        script_of(&self.text) == self.file.design.script
    }
}

fn version(text: &ScriptText) -> String {
    tokens::digest("script", &format!("{}\0{}", text.source.trim_end(), text.examples.trim_end()))
}

fn fill(form: &mut FormState, text: &ScriptText) {
    form.set(field::SOURCE, &text.source);
    form.set(field::EXAMPLES, &text.examples);
    form.set(field::VERSION, version(text));
}

/// A page that has changed nothing takes up whatever has been saved since it was loaded.
async fn save(at: &Refereeing, draft: &mut Draft, form: &mut FormState) -> Result<(), WebError> {
    let typed =
        ScriptText { source: form.get(field::SOURCE).to_owned(), examples: form.get(field::EXAMPLES).to_owned() };
    if typed.source.len().max(typed.examples.len()) > MAX_SCRIPT_BYTES {
        form.refuse(
            field::SOURCE,
            format!("A script, and again its examples, can be at most {} KB.", MAX_SCRIPT_BYTES / 1000),
        );
        return Ok(());
    }
    if version(&typed) != form.get(field::VERSION) {
        let mut db = at.ctx.request.site.store.begin().await?;
        db.lock_campaign(at.ctx.campaign.id).await?;
        let saved = db.script_draft(at.ctx.campaign.id).await?.unwrap_or_else(|| draft.text.clone());
        if ![form.get(field::VERSION), &version(&typed)].contains(&version(&saved).as_str()) {
            form.set(field::VERSION, version(&saved));
            form.refuse(field::WHOLE_FORM, "The draft has been saved elsewhere since this page was loaded. Open the workshop in another tab to see that, or press again to replace it with this.");
            return Ok(());
        }
        db.save_script_draft(at.ctx.campaign.id, &typed).await?;
        db.commit().await?;
        draft.text = typed;
    }
    fill(form, &draft.text);
    Ok(())
}

fn press(form: &mut FormState, viewer: Option<Seat>, file: &GameFile) -> Press {
    let order = [field::MOVE, field::ORDER].into_iter().map(|key| form.get(key).trim()).find(|it| !it.is_empty());
    match (form.action(), viewer) {
        _ if !form.is_valid() => Press::Look,
        (Action::Give, Some(seat)) => Press::Order(seat, order.unwrap_or_default().to_owned()),
        (Action::Roll, _) => Press::Dice(form.get(field::DICE).to_owned()),
        (Action::Mind, _) => Press::Bots,
        (Action::Resolve, _) => Press::Resolve,
        (Action::Return, _) => Press::StepBack,
        (Action::Afresh, _) => match (form.get(field::SEED).trim().parse(), form.get(field::PLAYERS).trim().parse()) {
            (Ok(seed), Ok(players)) if file.design.seats().contains(&players) => {
                Press::Restart(Playtest { seed, players })
            }
            _ => {
                let (fewest, most) = file.design.seats().into_inner();
                form.refuse(
                    field::PLAYERS,
                    format!("Give {fewest} to {most} players, and a whole number as the seed."),
                );
                Press::Look
            }
        },
        _ => Press::Look,
    }
}

async fn sandbox(draft: &Draft, form: &FormState, press: Press, viewer: Option<Seat>) -> Result<Sandbox> {
    let (file, lines) = (draft.game(), form.get(field::LINES).to_owned());
    aside(&BENCHES, move || Sandbox::press(&file, &lines, press, viewer)).await
}

async fn tried(draft: &Draft, (playtests, time): (u64, Duration)) -> Result<Trial> {
    let file = draft.game();
    aside(&BENCHES, move || trial(&file, playtests, Some(Instant::now() + time))).await
}

fn page(at: &Refereeing, draft: &Draft, mut form: FormState, sandbox: Sandbox, trial: Option<Trial>) -> Reply {
    form.set(field::LINES, &sandbox.text);
    form.set_if_missing(field::PLAYERS, usual_players(&draft.file).to_string());
    form.set_if_missing(field::SEED, "1");
    if sandbox.refusal.is_none() {
        [field::MOVE, field::ORDER, field::DICE].into_iter().for_each(|key| form.set(key, ""));
    }
    let needs_a_vote = at.ctx.campaign.has_started() && !at.referee.is_game_master();
    let page = Workshop {
        design: &draft.file.design,
        is_in_force: draft.is_in_force(),
        needs_a_vote,
        fault: draft.fault.clone(),
        sandbox,
        trial,
        form,
    };
    Ok(at.ctx.form_page(page.form.is_valid(), || pages::workshop(&page)))
}

/// With `?playtest=`, the sandbox opens on that game.
pub async fn show(at: Refereeing) -> Reply {
    let (draft, mut form) = (Draft::load(&at).await?, FormState::default());
    fill(&mut form, &draft.text);
    let replay = at.ctx.request.query("playtest").and_then(pages::read_playtest);
    let replay = replay.filter(|(playtest, _)| draft.file.design.seats().contains(&playtest.players));
    let viewer = replay.is_none().then_some(Seat(0));
    let press = replay.map_or(Press::Look, |(playtest, bots)| Press::Replay(playtest, bots));
    let sandbox = sandbox(&draft, &form, press, viewer).await?;
    page(&at, &draft, form, sandbox, None)
}

/// Adds the sandbox's moment to the examples.
async fn keep(at: &Refereeing, draft: &mut Draft, form: &mut FormState, sandbox: &Sandbox) -> Result<(), WebError> {
    let title = fields::line(form, field::TITLE, "What it shows", true, MAX_TITLE_CHARS);
    let Some(example) = form.check_field(field::TITLE, sandbox.as_example(&title).map_err(Into::into))? else {
        return Ok(());
    };
    if draft.text.source.trim().is_empty() {
        form.refuse(field::TITLE, "Examples belong to a script. Write one first.");
    }
    if form.is_valid() && !draft.text.examples.contains(example.trim_end()) {
        form.set(field::EXAMPLES, format!("{}\n\n{example}", draft.text.examples.trim_end()).trim_start());
        form.set(field::TITLE, "");
        save(at, draft, form).await?;
    }
    Ok(())
}

pub async fn submit(at: Refereeing) -> Reply {
    let (mut draft, mut form) = (Draft::load(&at).await?, at.ctx.request.form());
    if form.action() == Action::Discard {
        at.ctx.request.db().await?.delete_script_draft(at.ctx.campaign.id).await?;
        return at.back(to::REFEREE_SCRIPT.done(Done::DraftDropped));
    }
    save(&at, &mut draft, &mut form).await?;
    let viewer = form.value(field::SHOW).or(form.value(field::VIEWER)).and_then(|seat| seat.parse().ok()).map(Seat);
    let press = press(&mut form, viewer, &draft.file);
    let sandbox = sandbox(&draft, &form, press, viewer).await?;
    if form.action() == Action::Keep && form.is_valid() {
        keep(&at, &mut draft, &mut form, &sandbox).await?;
    }
    let trial = match form.action() {
        Action::Save | Action::Keep if form.is_valid() => Some(tried(&draft, QUICK_TRIAL).await?),
        Action::Publish if form.is_valid() => Some(tried(&draft, FULL_TRIAL).await?),
        _ => None,
    };
    if form.action() == Action::Publish && trial.as_ref().is_some_and(|trial| !trial.problems.is_empty()) {
        form.refuse(field::WHOLE_FORM, "The draft is saved, but it is not published. Mend its problems first.");
    } else if form.action() == Action::Publish {
        let (text, by) = (draft.text.clone(), at.ctx.request.user()?.name.clone());
        if let Some(done) = at.transact_as(&mut form, async move |tx| propose(tx, text, &by).await).await? {
            return at.back(to::SCRIPT.done(done));
        }
    }
    page(&at, &draft, form, sandbox, trial)
}

pub async fn types() -> Reply {
    Ok(download(TYPES_FILE, "text/plain; charset=utf-8", TYPES.as_bytes().to_vec()))
}
