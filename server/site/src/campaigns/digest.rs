//! "Rules Q&A No. N": the answers since the last one, as a post.

use anyhow::Result;
use galaxy_model::{blog::PostKind, ids::UserId};
use galaxy_store::{posts::Post, questions::Question, tokens};

use crate::{blog::publishing, markup::markdown::escape, play::CampaignTx};

pub fn is_due(question: &Question) -> bool {
    question.is_public_answer() && question.digest.is_none()
}

/// None if there is nothing new.
pub async fn publish(tx: &mut CampaignTx, author: (UserId, String)) -> Result<Option<Post>> {
    let id = tx.campaign.id;
    let due: Vec<Question> = tx.db.questions(id).await?.into_iter().rev().filter(is_due).collect();
    if due.is_empty() {
        return Ok(None);
    }
    let number = tx.db.next_digest_number(id).await?;
    let mut body = String::new();
    for question in due {
        let rules: Vec<String> = question.rules.iter().map(|rule| format!("[[{rule}]]")).collect();
        let see = if rules.is_empty() { String::new() } else { format!("See {}. ", rules.join(", ")) };
        let note = if question.old_answers.is_empty() { "" } else { "*This supersedes an earlier answer.* " };
        let answer = question.answer.as_ref().map_or("", |answer| &answer.text);
        let link = format!("[In the FAQ](/c/{}/questions/{})", tx.campaign.slug, question.key);
        body += &format!("## {}\n\n{answer}\n\n{note}{see}{link}\n\n", escape(&question.text));
        tx.db.save_question(id, &Question { digest: Some(number), ..question }).await?;
    }
    let title = format!("Rules Q&A No. {number}");
    tx.log(&author.1, &format!("published {title}.")).await?;
    let post = Post { title, body, author: Some(author), ..Post::new(tokens::random(), PostKind::Answers, tx.now) };
    publishing::send_out_unattended(&mut tx.db, &tx.campaign, post, tx.now).await.map(Some)
}
