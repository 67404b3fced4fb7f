//! The press office, where a player sends tips, and the newsroom's tip box.

use anyhow::Result;
use galaxy_app::news::tips::{self as pages, OfferedFact, PressOffice};
use galaxy_engine::kit::news::Lead;
use galaxy_model::{
    blog::{Tip, TipState},
    confirmations::Done,
    forms::{Action, FormState, field},
    ids::UserId,
    limits::{DAY, MAX_TIP_CHARS, MAX_TIPS_A_DAY},
    routes::to,
};
use galaxy_site::{
    fields,
    markup::{article, markdown},
};
use galaxy_store::{
    Window,
    people::{Member, Role},
    tokens,
};

use super::{
    leads,
    newsroom::{ROWS_PER_PAGE, rows, spokesperson},
};
use crate::{
    context::{
        CampaignContext,
        permissions::{Allowed, can},
    },
    http::{Reply, WebError},
};

const NOTICES_SEARCHED: i64 = 200;
const FACTS_OFFERED: usize = 20;
const TIPS_SHOWN_TO_SENDER: i64 = 20;
const HEADLINE_CHARS: usize = 70;

/// The reporters, or the hosts while there is none.
async fn readers(ctx: &CampaignContext) -> Result<Vec<Member>> {
    let mut members = ctx.request.db().await?.members(ctx.campaign.id).await?;
    let role =
        if members.iter().any(|member| member.roles.contains(&Role::Reporter)) { Role::Reporter } else { Role::Host };
    members.retain(|member| member.roles.contains(&role));
    Ok(members)
}

/// What the engine would certify for the visitor's own seat, newest first.
async fn facts(ctx: &CampaignContext) -> Result<Vec<OfferedFact>, WebError> {
    if ctx.seat().is_err() {
        return Ok(Vec::new());
    }
    let mut seated = ctx.seated().await?;
    // At a table, all that could be certified is public already.
    let view = seated.view;
    let notices = seated.db.newsworthy_notices(ctx.campaign.id, seated.seat, NOTICES_SEARCHED).await?;
    let mut offered: Vec<_> = notices
        .into_iter()
        .filter_map(|found| {
            let fact = view.fact(&found.notice)?;
            Some(OfferedFact {
                key: tokens::key_of("fact", &format!("{} {}", found.at, fact.text)),
                day: found.day,
                fact,
                battle_key: found.battle_key,
            })
        })
        .collect();
    offered.dedup_by(|a, b| a.key == b.key);
    // Battles and spies make the best tips, and must not be crowded out.
    offered.sort_by_key(|each| each.fact.is_routine);
    offered.truncate(FACTS_OFFERED);
    Ok(offered)
}

async fn page(ctx: &CampaignContext, mut form: FormState) -> Reply {
    let (user, id) = (spokesperson(ctx)?, ctx.campaign.id);
    let describe = |member: Member| match ctx.empires().find(|empire| empire.user_id == member.user_id) {
        Some(empire) => format!("{}, who also plays {}", member.name, empire.name()),
        None => member.name,
    };
    let (readers, facts) = (readers(ctx).await?.into_iter().map(describe).collect(), facts(ctx).await?);
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(ROWS_PER_PAGE);
    let (dispatches, paging) = pages.cut(db.dispatches_by(id, user.id, pages.window()).await?);
    let office = PressOffice {
        empire: ctx.entrant().map(|entrant| entrant.name().to_owned()).unwrap_or_default(),
        readers,
        facts,
        sent: db.tips_from(id, user.id, Window::first(TIPS_SHOWN_TO_SENDER)).await?,
        stranded: db
            .stranded_tips(id)
            .await?
            .into_iter()
            .filter(|(_, sender)| *sender == user.id)
            .map(|(key, _)| key)
            .collect(),
        dispatches: rows(ctx, &mut db, &dispatches).await?,
        paging,
    };
    form.set(field::KEY, tokens::given_or_new(form.get(field::KEY)));
    Ok(ctx.form_page(form.is_valid(), || pages::press_office(office, &form)))
}

pub async fn press_office(ctx: CampaignContext) -> Reply {
    page(&ctx, FormState::default()).await
}

pub async fn send(ctx: CampaignContext) -> Reply {
    let (user, id) = (spokesperson(&ctx)?, ctx.campaign.id);
    let mut form = ctx.request.form();
    if form.action() == Action::Resend {
        for reader in readers(&ctx).await? {
            ctx.request.db().await?.send_tip_on(id, user.id, form.get(field::KEY), reader.user_id).await?;
        }
        return Ok(ctx.redirect(to::PRESS.done(Done::Tipped)));
    }
    if form.action() == Action::Withdraw {
        if ctx.request.db().await?.withdraw_tip(id, user.id, form.get(field::KEY)).await? {
            return Ok(ctx.redirect(to::PRESS.done(Done::Withdrawn)));
        }
        let mut form = FormState::default();
        form.refuse(field::WHOLE_FORM, "That tip has already been taken up or withdrawn.");
        return page(&ctx, form).await;
    }
    let chosen = facts(&ctx).await?.into_iter().find(|offered| offered.key == form.get(field::FACT));
    if chosen.is_none() && !form.get(field::FACT).is_empty() {
        form.refuse(field::FACT, "The referee cannot certify that for you. Choose a fact from the list.");
    }
    let text = fields::text(&mut form, field::TIP, "The tip", chosen.is_none(), MAX_TIP_CHARS);
    let is_signed = form.get(field::SIGNED) == "yes";
    if let Some(offered) = chosen.as_ref().filter(|offered| !is_signed && form.get(field::WARNED) != offered.key) {
        form.refuse(
            field::FACT,
            format!("This fact would give you away. {} Choose another, or send the tip anyway.", offered.fact.giveaway),
        );
        form.set(field::WARNED, offered.key.clone());
    }
    let readers: Vec<UserId> = readers(&ctx).await?.iter().map(|member| member.user_id).collect();
    let mut db = ctx.request.site.store.begin().await?;
    if form.is_valid() && db.count_attempt(&format!("tips {}", user.id), ctx.request.now, DAY).await?.0 > MAX_TIPS_A_DAY
    {
        form.refuse(field::WHOLE_FORM, format!("You can send at most {MAX_TIPS_A_DAY} tips in a day."));
    }
    if !form.is_valid() {
        drop(db);
        return page(&ctx, form).await;
    }
    let (fact, battle_key) = chosen.map(|offered| (offered.fact, offered.battle_key)).unzip();
    let tip = Tip {
        // A form that is sent again is one tip, unless it was changed first.
        key: tokens::key_of(
            "tip",
            &format!("{} {} {is_signed} {text}", tokens::given_or_new(form.get(field::KEY)), form.get(field::FACT)),
        ),
        signature: ctx.entrant().filter(|_| is_signed).map(|entrant| entrant.name().to_owned()),
        day: ctx.campaign.today(ctx.request.now)?,
        text,
        fact,
        battle_key: battle_key.flatten(),
        state: TipState::New,
    };
    db.send_tip(id, user.id, &tip, &readers).await?;
    db.commit().await?;
    Ok(ctx.redirect(to::PRESS.done(Done::Tipped)))
}

pub async fn tip_box(Allowed { ctx, ref user, .. }: Allowed<can::Write>) -> Reply {
    let mut db = ctx.request.db().await?;
    let pages = ctx.request.pages(ROWS_PER_PAGE);
    let (tips, paging) = pages.cut(db.tips_to(ctx.campaign.id, user.id, pages.window()).await?);
    let new_tips = db.count_new_tips(ctx.campaign.id, user.id).await?;
    Ok(ctx.page(|| pages::tip_box(tips, paging, new_tips)))
}

pub async fn act(Allowed { ctx, ref user, .. }: Allowed<can::Write>) -> Reply {
    let id = ctx.campaign.id;
    let mut db = ctx.request.site.store.begin().await?;
    let tip = db.tip_to(id, user.id, ctx.request.field(field::TIP)).await?.ok_or(WebError::NotFound)?;
    let state = match ctx.request.action() {
        Action::Draft => TipState::Used,
        // A story may rest on it, so its sender cannot take it back.
        _ if tip.state == TipState::Used => TipState::Used,
        Action::Spike => TipState::Spiked,
        _ => TipState::New,
    };
    db.mark_tip(id, user.id, &tip.key, state).await?;
    if ctx.request.action() != Action::Draft {
        db.commit().await?;
        return Ok(ctx.redirect(to::NEWSROOM_TIPS.done(Done::Saved)));
    }
    let words = tip.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let source = tip.signature.as_ref().map_or_else(|| "An unnamed source".to_owned(), Clone::clone);
    let told = format!("{source} has written to the newsroom.");
    let lead = Lead {
        headline: article::shortened(
            tip.fact.as_ref().map_or(&words, |fact| &fact.text).trim_end_matches('.'),
            HEADLINE_CHARS,
        ),
        dateline: tip.fact.as_ref().and_then(|fact| fact.dateline.clone()),
        facts: tip.fact.as_ref().map_or(told.clone(), |fact| fact.text.clone()),
    };
    let quote = (!words.is_empty()).then(|| {
        let lines =
            tip.text.lines().map(|line| format!("> {}", markdown::escape(line.trim()))).collect::<Vec<_>>().join("\n");
        if tip.fact.is_some() { format!("{}\n\n{lines}", markdown::escape(&told)) } else { lines }
    });
    let clues = format!("{} {words}", lead.facts);
    leads::start_draft(&ctx, db, &tip.key, lead, &clues, quote.into_iter().chain(tip.embed()).collect()).await
}
