//! Members ask, publicly or privately; a moderator or the host answers; the public answers are the FAQ.

use anyhow::Result;
use axum::response::{Html, IntoResponse};
use galaxy_app::rules::questions::{self as pages, Questions};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    ids::UserId,
    limits::{MAX_OPEN_QUESTIONS, MAX_PASSAGE_CHARS, MAX_QUESTION_CHARS},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{
    campaigns::{digest, duties::answerers_left},
    fields,
    markup::{markdown, words::Query},
    notices::notify,
    play::settle_and_commit,
    rulebooks::cited_rules,
};
use galaxy_store::{
    Db,
    people::{Member, moderators_among},
    questions::{Answer, OldAnswer, Question},
    tokens,
};

use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

const QUESTIONS_PER_PAGE: i64 = 30;
const MOST_SIMILAR: usize = 3;

fn is_asker(ctx: &CampaignContext, question: &Question) -> bool {
    ctx.request.user().is_ok_and(|user| user.id == question.asker_id)
}

/// A private question goes to those whom its form named, not to whoever holds the role later.
fn may_read(question: &Question, user: Option<UserId>, is_member: bool) -> bool {
    match &question.readers {
        Some(readers) => is_member && user.is_some_and(|user| user == question.asker_id || readers.contains(&user)),
        None => is_member || question.is_public_answer(),
    }
}

/// Those that the visitor may read, newest first.
async fn readable(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<Question>> {
    let user = ctx.request.user().ok().map(|user| user.id);
    Ok(db
        .questions(ctx.campaign.id)
        .await?
        .into_iter()
        .filter(|question| may_read(question, user, !ctx.roles.is_empty()))
        .collect())
}

fn can_withdraw(ctx: &CampaignContext, question: &Question) -> bool {
    ctx.may(can::Answer) || (is_asker(ctx, question) && !question.is_public_answer())
}

/// Those to whom the visitor could send on their private question, if nobody whom they asked can answer it now.
async fn heirs(ctx: &CampaignContext, db: &mut Db, question: &Question) -> Result<Vec<Member>> {
    let members = db.members(ctx.campaign.id).await?;
    let is_stranded = question.readers.as_ref().is_some_and(|readers| answerers_left(readers, &members).is_empty());
    Ok(if is_stranded && question.is_waiting() && is_asker(ctx, question) {
        moderators_among(members)
    } else {
        Vec::new()
    })
}

fn shown(ctx: &CampaignContext, question: &Question, all: &[Question]) -> pages::Question {
    let render = |text: &str| markdown::render(text, &ctx.href(to::RULES));
    let original = all.iter().find(|each| Some(&each.key) == question.merged_into.as_ref());
    pages::Question {
        key: question.key.clone(),
        text: question.text.clone(),
        rules: question.rules.clone(),
        asker: question.asker.clone(),
        asked_at: question.asked_at,
        is_private: question.readers.is_some(),
        answer: question.answer.as_ref().map(|answer| (answer.by.1.clone(), render(&answer.text))),
        old_answers: question
            .old_answers
            .iter()
            .rev()
            .map(|old| (old.by.clone(), old.superseded_at, render(&old.text)))
            .collect(),
        merged_into: original.map(|original| (original.key.clone(), original.text.clone())),
        can_withdraw: can_withdraw(ctx, question),
        can_make_public: question.readers.is_some() && is_asker(ctx, question),
        heirs: None,
    }
}

/// Answered questions that share the most words with what is being typed, or its rule.
fn similar(ctx: &CampaignContext, all: &[Question], typed: &str, rule: &str) -> Vec<pages::Question> {
    let query = Query::of_telling_words(typed);
    let score = |question: &Question| {
        let repeats =
            all.iter().filter(|each| each.merged_into.as_ref() == Some(&question.key)).map(|each| each.text.as_str());
        let asked = query.terms_in(&[question.text.as_str()].into_iter().chain(repeats).collect::<Vec<_>>().join(" "));
        let answered = question.answer.as_ref().map_or(0, |answer| query.terms_in(&answer.text));
        2 * asked + answered + if question.rules.iter().any(|each| each == rule) { query.0.len() + 2 } else { 0 }
    };
    let mut scored: Vec<_> =
        all.iter().filter(|question| question.is_public_answer()).map(|question| (score(question), question)).collect();
    scored.retain(|(score, _)| *score >= query.0.len().max(2));
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    scored.into_iter().take(MOST_SIMILAR).map(|(_, question)| shown(ctx, question, all)).collect()
}

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let mut db = ctx.request.db().await?;
    let all = readable(ctx, &mut db).await?;
    let mut listed: Vec<&Question> = all
        .iter()
        .filter(|question| question.merged_into.is_none() || is_asker(ctx, question) || ctx.may(can::Answer))
        .collect();
    listed.sort_by_key(|question| (!question.is_waiting(), question.merged_into.is_some()));
    let (listed, paging) = ctx.request.pages(QUESTIONS_PER_PAGE).of(listed);
    let list = Questions {
        questions: listed.into_iter().map(|question| shown(ctx, question, &all)).collect(),
        similar: similar(ctx, &all, form.get(field::QUESTION), form.get(field::RULE)),
        moderators: moderators_among(db.members(ctx.campaign.id).await?)
            .into_iter()
            .map(|member| member.name)
            .collect(),
        undigested: all.iter().filter(|question| digest::is_due(question)).count(),
        paging,
        can_ask: !ctx.roles.is_empty(),
        can_answer: ctx.may(can::Answer),
    };
    let book = ctx.book(&mut db).await?;
    form.set(field::KEY, tokens::random());
    Ok(ctx.form_page(form.is_valid(), || pages::questions(list, &book, &form)))
}

pub async fn list(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::with(ctx.request.query("rule").map(|rule| (field::RULE, rule)))).await
}

async fn ask(ctx: &CampaignContext, db: &mut Db, form: &mut FormState) -> Result<(), WebError> {
    let user = ctx.request.user()?;
    let text = fields::line(form, field::QUESTION, "The question", true, MAX_QUESTION_CHARS);
    let rules = cited_rules(&*ctx.book(db).await?, form);
    let key = tokens::key_of("question", &format!("{} {text}", tokens::given_or_new(form.get(field::KEY))));
    let all = db.questions(ctx.campaign.id).await?;
    if all.iter().filter(|each| each.asker_id == user.id && each.is_waiting()).count() >= MAX_OPEN_QUESTIONS {
        form.refuse(
            field::WHOLE_FORM,
            format!("You already have {MAX_OPEN_QUESTIONS} questions waiting for an answer."),
        );
    }
    if form.is_valid() && all.iter().all(|each| each.key != key) {
        let moderators =
            moderators_among(db.members(ctx.campaign.id).await?).into_iter().map(|member| member.user_id).collect();
        let readers = (!form.get(field::PRIVATE).is_empty()).then_some(moderators);
        db.save_question(
            ctx.campaign.id,
            &Question {
                key,
                asker_id: user.id,
                asked_at: ctx.request.now,
                text,
                rules,
                readers,
                ..Question::default()
            },
        )
        .await?;
    }
    Ok(())
}

pub async fn submit_list(Allowed { ctx, .. }: Allowed<can::Ask>) -> Reply {
    let mut form = ctx.request.form();
    match ctx.request.action() {
        Action::Check => return page(&ctx, form).await,
        // The page's script asks this as the question is typed.
        Action::Similar => {
            let found = similar(
                &ctx,
                &readable(&ctx, &mut ctx.request.db().await?).await?,
                form.get(field::QUESTION),
                form.get(field::RULE),
            );
            return Ok(Html(ctx.fragment(|| pages::similar(found))).into_response());
        }
        Action::Digest => {
            let user = ctx.require(can::Answer)?;
            let mut tx = ctx.begin().await?;
            let post = digest::publish(&mut tx, (user.id, user.name.clone())).await?;
            settle_and_commit(tx).await?;
            return Ok(ctx.redirect(
                post.map_or_else(|| to::QUESTIONS.done(Done::Repeat), |post| post.path().done(Done::Published)),
            ));
        }
        _ => ask(&ctx, &mut ctx.request.db().await?, &mut form).await?,
    }
    if form.is_valid() { Ok(ctx.redirect(to::QUESTIONS.done(Done::Question))) } else { page(&ctx, form).await }
}

fn named<'a>(ctx: &CampaignContext, all: &'a [Question]) -> Result<&'a Question, WebError> {
    all.iter().find(|question| question.key == ctx.request.param("key")).ok_or(WebError::NotFound)
}

async fn question_page(ctx: &CampaignContext, typed: FormState) -> Reply {
    let mut db = ctx.request.db().await?;
    let all = readable(ctx, &mut db).await?;
    let question = named(ctx, &all)?;
    let mut form = FormState::with([
        (field::ANSWER, question.answer.as_ref().map(|answer| answer.text.clone()).unwrap_or_default()),
        (field::RULE, question.rules.first().cloned().unwrap_or_default()),
        (field::MORE_RULES, question.rules.get(1..).unwrap_or_default().join(", ")),
    ]);
    form.values.extend(typed.values);
    form.errors = typed.errors;
    let book = ctx.book(&mut db).await?;
    let originals = all
        .iter()
        .filter(|each| each.is_public_answer() && each.key != question.key)
        .map(|each| (each.key.clone(), each.text.clone()));
    let originals = ctx.may(can::Answer).then(|| originals.collect());
    let heirs = heirs(ctx, &mut db, question).await?;
    let heirs =
        (!heirs.is_empty()).then(|| galaxy_engine::kit::prose::list(heirs.iter().map(|heir| &heir.name), "and"));
    Ok(ctx.form_page(form.is_valid(), || {
        pages::question_page(pages::Question { heirs, ..shown(ctx, question, &all) }, originals, &book, &form)
    }))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    question_page(&ctx, FormState::default()).await
}

/// Changes the question, and returns what to say of that in the public log.
async fn moderate(
    ctx: &CampaignContext,
    db: &mut Db,
    all: &[Question],
    question: &mut Question,
    form: &mut FormState,
) -> Result<&'static str, WebError> {
    let user = ctx.require(can::Answer)?;
    match ctx.request.action() {
        Action::Unmerge => {
            question.merged_into = None;
            return Ok("reopened");
        }
        Action::Merge => {
            let original = all.iter().find(|each| {
                each.key == form.get(field::ORIGINAL) && each.is_public_answer() && each.key != question.key
            });
            if original.is_none()
                || db
                    .questions(ctx.campaign.id)
                    .await?
                    .iter()
                    .any(|each| each.merged_into.as_ref() == Some(&question.key))
            {
                form.refuse(
                    field::ORIGINAL,
                    "Choose an answered question. One that others have been merged into cannot itself be merged.",
                );
            }
            question.merged_into = original.map(|original| original.key.clone());
            return Ok("merged");
        }
        _ => {}
    }
    let text = fields::markdown(form, field::ANSWER, "The answer", true, MAX_PASSAGE_CHARS);
    question.rules = cited_rules(&*ctx.book(db).await?, form);
    Ok(match question.answer.replace(Answer { by: (user.id, user.name.clone()), text: text.clone() }) {
        Some(old) if ctx.request.action() == Action::Supersede && old.text != text => {
            question.old_answers.push(OldAnswer { by: old.by.1, text: old.text, superseded_at: ctx.request.now });
            question.digest = None;
            "superseded the answer to"
        }
        Some(_) => "edited the answer to",
        None => "answered",
    })
}

pub async fn submit(Allowed { ctx, .. }: Allowed<can::FollowUpQuestions>) -> Reply {
    let id = ctx.campaign.id;
    let mut form = ctx.request.form();
    let mut db = ctx.request.site.store.begin().await?;
    db.lock_campaign(id).await?;
    let all = readable(&ctx, &mut db).await?;
    let before = named(&ctx, &all)?;
    let mut question = before.clone();
    let (deed, next) = match ctx.request.action() {
        Action::Remove if can_withdraw(&ctx, before) => {
            db.delete_question(id, &before.key).await?;
            (
                Some("removed").filter(|_| !is_asker(&ctx, before) || before.is_public_answer()),
                to::QUESTIONS.done(Done::Removed),
            )
        }
        Action::Resend if is_asker(&ctx, before) => {
            let heirs = heirs(&ctx, &mut db, before).await?;
            if !heirs.is_empty() {
                let readers = Some(heirs.iter().map(|heir| heir.user_id).collect());
                db.save_question(id, &Question { readers, ..question.clone() }).await?;
            }
            (None, to::QUESTIONS.done(Done::Question))
        }
        Action::Open if is_asker(&ctx, before) => {
            db.save_question(id, &Question { readers: None, ..question.clone() }).await?;
            (None, to::QUESTION.with(&before.key).done(Done::Saved))
        }
        _ => {
            let deed = moderate(&ctx, &mut db, &all, &mut question, &mut form).await?;
            db.save_question(id, &question).await?;
            (
                Some(deed).filter(|_| question != *before),
                to::QUESTIONS.done(Done::Saved).anchor(format!("q-{}", before.key)),
            )
        }
    };
    if !form.is_valid() {
        drop(db);
        return question_page(&ctx, form).await;
    }
    // The log is public, and a question is not until it has a public answer.
    let what = match (question.is_public_answer(), &question.readers) {
        (true, _) => format!("“{}”", question.text),
        (_, Some(_)) => "a private question.".to_owned(),
        _ => "a question.".to_owned(),
    };
    if let Some(deed) = deed {
        if !is_asker(&ctx, before) {
            let path = if deed == "removed" { to::QUESTIONS.link() } else { to::QUESTION.with(&before.key) };
            let news =
                if deed == "answered" { "Your question has an answer." } else { "There is news of your question." };
            notify(&mut db, Some(&ctx.campaign), before.asker_id, Item::new(Kind::Blog, ctx.request.now, news, path))
                .await?;
        }
        ctx.log(&mut db, &format!("{deed} {what}")).await?;
    }
    db.commit().await?;
    Ok(ctx.redirect(&next))
}
