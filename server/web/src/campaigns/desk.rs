//! The host's acts on the game. None of them shows a secret.

use anyhow::Result;
use galaxy_app::campaigns::desk::{Applicant, Desk, desk};
use galaxy_engine::{
    game::Directive,
    kit::{fields, prose::list, seat::Seat},
};
use galaxy_model::{
    blog::PostKind,
    confirmations::Done,
    forms::{Action, FieldName, FormState, field},
    limits::DAY,
    notices::{Item, Kind},
    paper::Paper,
    routes::{CampaignLink, to},
};
use galaxy_site::{
    error::{CheckOnForm, refusal_in, refused},
    markup::markdown,
    play::{
        CampaignTx,
        clock::advance_to,
        seating::{admit, rehearse_start},
        settle_and_commit,
    },
};
use galaxy_store::{
    Db,
    campaigns::Stage,
    people::{Entrant, Role},
    tokens,
};

use super::roster::facts;
use crate::{
    context::{
        CampaignContext, OVERTAKEN,
        permissions::{Allowed, can},
    },
    http::Reply,
};

async fn checklist(ctx: &CampaignContext) -> Result<Vec<(bool, &'static str, CampaignLink)>> {
    let (campaign, mut db) = (&ctx.campaign, ctx.request.db().await?);
    let written = db.stubs(campaign.id).await?.iter().any(|post| post.kind != PostKind::Report);
    let has_referee = campaign.game_masters.current.is_some() || ctx.is_unattended() || campaign.has_started();
    let steps = [
        campaign.game.has_phases().then(|| (has_referee, "Choose who referees", to::SETTINGS_GAME_MASTER.link())),
        Some((campaign.paper != Paper::default(), "Name the paper and choose its look", to::SETTINGS_PAPER.link())),
        Some((
            ctx.empires().count() >= campaign.game.forms.min_seats.max(2),
            "Bring your friends in",
            to::SETTINGS_PEOPLE.link(),
        )),
        Some((written, "Write a welcome", to::STORY_EDITOR.with("new"))),
        Some((
            !db.webhooks(campaign.id).await?.is_empty(),
            "Connect Discord or Slack, if you use one",
            to::SETTINGS_NOTICES.link(),
        )),
    ];
    Ok(steps.into_iter().flatten().collect())
}

async fn page(ctx: &CampaignContext, form: &FormState) -> Reply {
    let gaps_in_cards = gaps_in_cards(ctx, &mut ctx.request.db().await?).await?;
    let mut form = form.clone();
    form.set(field::KEY, tokens::random());
    let applicant = |entrant: &Entrant| Applicant {
        id: entrant.id,
        name: entrant.name().to_owned(),
        player: entrant.player.clone(),
        facts: facts(ctx, entrant),
        lore: markdown::render(&entrant.lore, &ctx.href(to::RULES)),
    };
    let forms = &ctx.campaign.game.forms;
    let page = Desk {
        standing: ctx.standing()?,
        min_empires: forms.min_seats,
        pause_is_ordered: ctx.campaign.calendar.pause_is_ordered,
        requests: ctx.entrants.iter().filter(|entrant| !entrant.is_accepted).map(applicant).collect(),
        empires: ctx.entrants.iter().filter(|entrant| entrant.is_accepted && !entrant.is_out).map(applicant).collect(),
        handicap_fields: forms.handicap.clone(),
        gaps_in_cards,
        checklist: checklist(ctx).await?,
    };
    Ok(ctx.form_page(form.is_valid(), || desk(page, &form)))
}

pub async fn show(ctx: CampaignContext) -> Reply {
    // A player's settings are their empire's.
    if !ctx.is(Role::Host) && ctx.entrant().is_some() {
        return Ok(ctx.redirect(to::JOIN));
    }
    ctx.require(can::Host)?;
    page(&ctx, &FormState::default()).await
}

pub async fn submit(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut tx = ctx.begin().await?;
    let mut form = FormState::default();
    let Some(done) = form.check(act(&ctx, &mut tx).await)? else {
        drop(tx);
        return page(&ctx, &form).await;
    };
    settle_and_commit(tx).await?;
    let next = if done == Done::AllSeated && ctx.referee().is_ok() { to::REFEREE } else { to::SETTINGS };
    Ok(ctx.redirect(next.done(done)))
}

/// The files that the practice set would supply to a game that has some of the host's own.
async fn gaps_in_cards(ctx: &CampaignContext, db: &mut Db) -> Result<Vec<String>> {
    let files = db.card_files(ctx.campaign.id).await?;
    let wanted = ctx.campaign.game.supports.cards.hosts.iter().filter(|layout| !layout.is_optional);
    let (brought, gaps): (Vec<String>, _) =
        wanted.map(|layout| format!("{}.csv", layout.name)).partition(|name| files.contains_key(name));
    Ok(if brought.is_empty() { Vec::new() } else { gaps })
}

async fn act(ctx: &CampaignContext, tx: &mut CampaignTx) -> Result<Done> {
    let id = ctx.campaign.id;
    let entrants = tx.db.entrants(id).await?;
    let unseated = entrants
        .iter()
        .find(|entrant| entrant.id.to_string() == ctx.request.field(field::EMPIRE) && entrant.seat.is_none());
    let fewest = ctx.campaign.game.forms.min_seats;
    Ok(match (ctx.request.action(), &tx.campaign.stage, unseated) {
        (Action::Start, Stage::Lobby, _) if entrants.iter().filter(|entrant| entrant.is_accepted).count() < fewest => {
            return Err(refused(format!(
                "The game needs at least {fewest} {} to start.",
                ctx.campaign.game.nouns.sides
            )));
        }
        (Action::Start, Stage::Lobby, _) if ctx.campaign.game.is_refereed() => {
            let gaps = gaps_in_cards(ctx, &mut tx.db).await?;
            if !gaps.is_empty() && ctx.request.field(field::PRACTICE_CARDS).is_empty() {
                let gaps = list(gaps, "and");
                return Err(refused(format!(
                    "You have loaded cards of your own, but no {gaps}. Load those too, or tick the box to start \
                     without them."
                )));
            }
            if let Some(refusal) = refusal_in(rehearse_start(tx).await)? {
                return Err(refused(format!("The game cannot start. {}", refusal.cited())));
            }
            ctx.log(&mut tx.db, "started the game.").await?;
            tx.campaign.stage = Stage::Starting;
            advance_to(tx, tx.now).await?;
            match (tx.is_running(), tx.campaign.game.has_phases() && !ctx.is_unattended()) {
                (true, true) => Done::AllSeated,
                (true, false) => Done::Started,
                (false, _) => Done::Waiting,
            }
        }
        (Action::Postpone, Stage::Starting, _) => {
            tx.campaign.stage = Stage::Lobby;
            ctx.log(&mut tx.db, "put off the start.").await?;
            Done::Saved
        }
        (wish @ (Action::Pause | Action::Resume), Stage::Running(_), _) => {
            let pause = wish == Action::Pause;
            if std::mem::replace(&mut tx.campaign.calendar.pause_is_ordered, pause) != pause {
                let news = if pause {
                    "The host pauses the game, from the end of this day."
                } else {
                    "The host lifts the pause, from the end of this day."
                };
                tx.announce(news).await?;
                ctx.log(&mut tx.db, if pause { "paused the game." } else { "lifted the pause." }).await?;
            }
            Done::Announced
        }
        (Action::Approve, _, Some(entrant)) => {
            ctx.log(&mut tx.db, &format!("let {} join.", entrant.name())).await?;
            tx.notify(entrant.user_id, Item::new(Kind::Campaign, tx.now, "The host has let you join.", to::TURN))
                .await?;
            admit(tx, entrant.clone()).await?;
            Done::Approved
        }
        (Action::Remove, _, Some(entrant)) => {
            let deed = if entrant.is_accepted {
                format!("removed {} from the roster.", entrant.name())
            } else {
                "declined a request to join.".to_owned()
            };
            ctx.log(&mut tx.db, &deed).await?;
            let news = if entrant.is_accepted {
                "The host has taken you off the roster."
            } else {
                "The host has declined your request to join."
            };
            tx.notify(entrant.user_id, Item::new(Kind::Campaign, tx.now, news, to::PLAYERS)).await?;
            tx.db.delete_entrant(id, entrant.user_id).await?;
            tx.db.revoke(id, entrant.user_id, Role::Player).await?;
            Done::Removed
        }
        _ => return Err(refused(OVERTAKEN)),
    })
}

fn chosen_seat(ctx: &CampaignContext, form: &mut FormState, key: FieldName) -> Option<Seat> {
    let seat =
        ctx.entrants.iter().find(|entrant| entrant.id.to_string() == form.get(key)).and_then(|entrant| entrant.seat);
    if seat.is_none() {
        form.refuse(key, "Choose one from the list.");
    }
    seat
}

async fn decree(ctx: &CampaignContext, mut form: FormState, directive: Option<Directive>) -> Reply {
    if let Some(directive) = directive.filter(|_| form.is_valid()) {
        let mut tx = ctx.begin().await?;
        // A fine cannot be undone, so a double click must not levy it twice.
        let key = tokens::digest("decree", &format!("{} {directive:?}", tokens::given_or_new(form.get(field::KEY))));
        if tx.db.count_attempt(&key, tx.now, DAY).await?.0 > 1 {
            return ctx.repeated(tx, to::SETTINGS).await;
        }
        let announcement = tx.rehearse(&directive).unwrap_or_default();
        ctx.log(&mut tx.db, &format!("used the host’s powers. {announcement}")).await?;
        if let Directive::Handicap(seat, _) | Directive::Expel(seat) = directive {
            tx.call(seat, Item::new(Kind::Campaign, tx.now, announcement, to::WIRE)).await?;
        }
        if form.check(tx.direct(&directive).await)?.is_some() {
            settle_and_commit(tx).await?;
            return Ok(ctx.redirect(to::SETTINGS.done(Done::Announced)));
        }
    }
    page(ctx, &form).await
}

pub async fn handicap(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut form = ctx.request.form();
    let seat = chosen_seat(&ctx, &mut form, field::HANDICAPPED);
    let cleaned = fields::clean(&ctx.campaign.game.forms.handicap.clone(), &form.values);
    let terms = form.accept(cleaned);
    decree(&ctx, form, seat.zip(terms).map(|(seat, terms)| Directive::Handicap(seat, terms))).await
}

pub async fn expel(Allowed { ctx, .. }: Allowed<can::Host>) -> Reply {
    let mut form = ctx.request.form();
    let seat = chosen_seat(&ctx, &mut form, field::EXPELLED);
    if form.get(field::SURE).is_empty() {
        form.refuse(field::SURE, "Tick the box to confirm the expulsion.");
    }
    decree(&ctx, form, seat.map(Directive::Expel)).await
}
