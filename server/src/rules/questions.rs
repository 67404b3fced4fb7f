//! Members ask; the moderator or the host answers; everyone reads the answers.

use galaxy_app::{
    frame::forms::FormState,
    rules::questions::{self as pages, Questions},
};

use super::book::book_of;
use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    limits::{MAX_OPEN_QUESTIONS, MAX_PASSAGE_CHARS, MAX_QUESTION_CHARS},
    news::markdown,
    store::{accounts::User, people::Role, questions::Question},
    web::{Reply, WebError, fields, redirect},
};

const QUESTIONS_PER_PAGE: i64 = 30;

fn answerer(at: &InCampaign) -> Result<&User, WebError> {
    at.require(&[Role::Moderator, Role::Host], "Only the campaign’s moderator or host can answer.")
}

fn can_withdraw(at: &InCampaign, question: &Question) -> bool {
    answerer(at).is_ok()
        || (question.answer.is_none() && at.visit.user().is_ok_and(|user| user.id == question.asker_id))
}

fn chosen_rule(at: &InCampaign, form: &mut FormState) -> Result<Option<String>, WebError> {
    let typed = form.get("rule").to_owned();
    let rule = book_of(at.campaign.ruleset)?.rules.iter().find(|(id, _)| *id == typed).map(|(id, _)| id.clone());
    if rule.is_none() && !typed.is_empty() {
        form.refuse("rule", format!("“{typed}” is not a rule. Choose one from the list."));
    }
    Ok(rule)
}

async fn page(at: &InCampaign, mut form: FormState) -> Reply {
    let is_member = !at.roles.is_empty();
    let window = at.visit.pages(QUESTIONS_PER_PAGE);
    let (questions, paging) =
        window.cut(at.visit.db().await?.questions(at.campaign.id, is_member, window.window()).await?);
    let questions = questions.into_iter().map(|question| pages::Question {
        can_withdraw: can_withdraw(at, &question),
        answer: question.answer.map(|(by, text)| (by, markdown::render(&text, &at.href("/rules")))),
        key: question.key,
        text: question.text,
        rule: question.rule,
        asker: question.asker,
        asked_at: question.asked_at,
    });
    let list =
        Questions { questions: questions.collect(), paging, can_ask: is_member, can_answer: answerer(at).is_ok() };
    let book = book_of(at.campaign.ruleset)?;
    form.set("key", tokens::random());
    Ok(at.form_page(form.is_valid(), || pages::questions(list, book, &form)))
}

pub async fn list(at: InCampaign) -> Reply {
    page(&at, FormState::default()).await
}

pub async fn ask(at: InCampaign) -> Reply {
    let user = at.visit.user()?;
    if at.roles.is_empty() {
        return Err(WebError::Forbidden("Only members of the campaign can ask."));
    }
    let mut form = at.visit.form();
    let text = fields::line(&mut form, "question", "The question", true, MAX_QUESTION_CHARS);
    let rule = chosen_rule(&at, &mut form)?;
    if at.visit.db().await?.unanswered_from(at.campaign.id, user.id).await? >= MAX_OPEN_QUESTIONS {
        form.refuse("", format!("You already have {MAX_OPEN_QUESTIONS} questions waiting for an answer."));
    }
    if !form.is_valid() {
        return page(&at, form).await;
    }
    let key = tokens::given_or_new(form.get("key"));
    at.visit
        .db()
        .await?
        .ask(
            at.campaign.id,
            &Question { key, asker_id: user.id, asked_at: at.visit.now, text, rule, ..Question::default() },
        )
        .await?;
    Ok(redirect(&at.href("/questions?done=question")))
}

async fn find(at: &InCampaign) -> Result<Question, WebError> {
    at.visit.db().await?.question(at.campaign.id, at.visit.param("key")).await?.ok_or(WebError::NotFound)
}

fn answer_page(at: &InCampaign, question: &Question, form: &FormState) -> Reply {
    let book = book_of(at.campaign.ruleset)?;
    Ok(at.form_page(form.is_valid(), || pages::answer(&question.text, book, form)))
}

pub async fn show(at: InCampaign) -> Reply {
    answerer(&at)?;
    let question = find(&at).await?;
    let answer = question.answer.clone().map(|(_, text)| text);
    answer_page(
        &at,
        &question,
        &FormState::with([("answer", answer.unwrap_or_default()), ("rule", question.rule.clone().unwrap_or_default())]),
    )
}

pub async fn submit(at: InCampaign) -> Reply {
    at.visit.user()?;
    let question = find(&at).await?;
    if at.visit.field("do") == "remove" && can_withdraw(&at, &question) {
        at.visit.db().await?.delete_question(at.campaign.id, &question.key).await?;
        return Ok(redirect(&at.href("/questions?done=removed")));
    }
    let user = answerer(&at)?;
    let mut form = at.visit.form();
    let answer = fields::markdown(&mut form, "answer", "The answer", true, MAX_PASSAGE_CHARS);
    let rule = chosen_rule(&at, &mut form)?;
    if !form.is_valid() {
        return answer_page(&at, &question, &form);
    }
    at.visit.db().await?.answer(at.campaign.id, &question.key, user.id, &answer, rule.as_deref()).await?;
    Ok(redirect(&at.href(&format!("/questions?done=published#q-{}", question.key))))
}
