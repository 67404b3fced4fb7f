//! A player opens a dispute, from an event, a battle, a post or a rule.

use anyhow::Result;
use galaxy_app::disputes::opening::{self as pages, Opening};
use galaxy_model::{
    campaigns::DatedNotice,
    confirmations::Done,
    forms::{FormState, field},
    limits::{DAY, MAX_NEW_DISPUTES_A_DAY, MAX_PASSAGE_CHARS, MAX_TITLE_CHARS},
    routes::to,
};
use galaxy_site::{disputes::open, fields, play::settle_and_commit, rulebooks::cited_rules};
use galaxy_store::{
    Db,
    disputes::{Deed, Dispute},
    people::Entrant,
    tokens,
};

use super::evidence;
use crate::{
    context::{CampaignContext, permissions::can},
    http::{Reply, WebError},
};

fn complainant(ctx: &CampaignContext) -> Result<&Entrant, WebError> {
    ctx.require(can::Dispute)?;
    ctx.entrant().filter(|entrant| entrant.is_accepted).ok_or(WebError::Forbidden("Only a player can open a dispute."))
}

/// The event or battle, and the post, that the address names.
async fn subject(
    ctx: &CampaignContext,
    db: &mut Db,
) -> Result<(Option<DatedNotice>, Option<(String, String)>), WebError> {
    let id = ctx.campaign.id;
    Ok(match ["event", "battle", "post"].map(|name| ctx.request.query(name)) {
        [Some(key), ..] => (Some(evidence::notice(ctx, db, key).await?.ok_or(WebError::NotFound)?), None),
        [_, Some(key), _] => (Some(db.battle(id, key, ctx.seat().ok()).await?.pop().ok_or(WebError::NotFound)?), None),
        [.., Some(path)] => {
            let post = match path.rsplit('/').take(2).collect::<Vec<_>>()[..] {
                [week, "reports"] => db.report(id, week.parse().unwrap_or(0)).await?,
                [slug, _] => db.post_by_slug(id, slug).await?,
                _ => None,
            };
            (
                None,
                Some(
                    post.filter(|post| post.is_published())
                        .map(|post| (post.path().into(), post.title))
                        .ok_or(WebError::NotFound)?,
                ),
            )
        }
        _ => (None, None),
    })
}

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let me = complainant(ctx)?;
    let mut db = ctx.request.db().await?;
    let (event, post) = subject(ctx, &mut db).await?;
    let others = ctx
        .empires()
        .filter(|entrant| entrant.id != me.id)
        .map(|entrant| (entrant.id, entrant.name().to_owned()))
        .collect();
    let order_words = if ctx.campaign.has_started() { ctx.campaign.game.forms.unsealable.clone() } else { Vec::new() };
    let book = ctx.book(&mut db).await?;
    form.set(field::KEY, tokens::random());
    let subjects = ["event", "battle", "post"].into_iter();
    let action =
        ctx.href(subjects.fold(to::NEW_DISPUTE.link(), |link, name| link.query_if(name, ctx.request.query(name))));
    Ok(ctx.form_page(form.is_valid(), || {
        pages::opening(Opening { action, event, post, others, order_words }, &book, &form)
    }))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::with(ctx.request.query("rule").map(|rule| (field::RULE, rule)))).await
}

pub async fn submit(ctx: CampaignContext) -> Reply {
    let (me, user) = (complainant(&ctx)?, ctx.request.user()?);
    let mut form = ctx.request.form();
    let mut tx = ctx.begin().await?;
    let (event, post) = subject(&ctx, &mut tx.db).await?;
    let named =
        ctx.empires().filter(|entrant| entrant.id != me.id && !form.get(format!("party_{}", entrant.id)).is_empty());
    let mut dispute = Dispute {
        parties: [me].into_iter().chain(named).map(|entrant| entrant.id).collect(),
        post,
        ..Dispute::default()
    };
    dispute.title = fields::line(&mut form, field::TITLE, "The title", true, MAX_TITLE_CHARS);
    dispute.rules = cited_rules(&*ctx.book(&mut tx.db).await?, &mut form);
    let statement = fields::markdown(&mut form, field::STATEMENT, "Your statement", true, MAX_PASSAGE_CHARS);
    let today = tx.campaign.today(tx.now)?;
    let word = ctx.campaign.game.forms.unsealable.iter().find(|word| **word == form.get(field::WORD));
    match (
        word,
        form.get(field::DAY).trim().parse().ok().filter(|day| (ctx.campaign.calendar.start_date..=today).contains(day)),
    ) {
        (Some(word), Some(day)) => dispute.scope = Some((day, (*word).to_owned())),
        (Some(_), None) => form.refuse(
            field::DAY,
            format!("Give the day of the orders, from {} to {today}.", ctx.campaign.calendar.start_date),
        ),
        (None, _) => {}
    }
    let key =
        tokens::key_of("dispute", &format!("{} {} {statement}", user.id, tokens::given_or_new(form.get(field::KEY))));
    let disputes = tx.db.disputes(ctx.campaign.id).await?;
    if let Some(same) = disputes.iter().find(|each| each.entries.iter().any(|entry| entry.key == key)) {
        return ctx.repeated(tx, to::DISPUTE.with(same.number)).await;
    }
    if form.is_valid()
        && tx.db.count_attempt(&format!("disputes {}", me.id), tx.now, DAY).await?.0 > MAX_NEW_DISPUTES_A_DAY
    {
        form.refuse(field::WHOLE_FORM, format!("You can open at most {MAX_NEW_DISPUTES_A_DAY} disputes in a day."));
    }
    if !form.is_valid() {
        drop(tx);
        return page(&ctx, form).await;
    }
    for deed in [Deed::Stated(statement)].into_iter().chain(event.map(Deed::Showed)) {
        let entry = dispute.add(tx.now, (Some(user.id), me.name()), deed);
        (entry.party, entry.key) = (Some(me.id), key.clone());
    }
    open(&mut tx, &mut dispute).await?;
    settle_and_commit(tx).await?;
    Ok(ctx.redirect(to::DISPUTE.with(dispute.number).done(Done::Disputed)))
}
