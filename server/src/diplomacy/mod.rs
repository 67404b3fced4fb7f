//! The diplomacy page: trade by form, and public declarations.

pub mod messages;

use galaxy_app::{
    diplomacy::{Diplomacy, Stance, Thread, diplomacy},
    frame::forms::FormState,
    notices::{Item, Kind},
};

use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    limits::{DAY, MAX_DECLARATIONS_A_DAY},
    play::{
        orders::{Alone, commit_alone, stamp},
        quarters::Seated,
    },
    store::Window,
    web::{Reply, redirect},
};

const EXCERPT_CHARS: usize = 120;
const MOST_NOTICES: i64 = 20;
const TRADES_SHOWN: i64 = 4;

async fn page(at: &InCampaign, mut form: FormState) -> Reply {
    let Seated { mut db, seat, view, quarters, draft, .. } = at.seated().await?;
    let id = at.campaign.id;
    let threads = db.conversations(id, seat).await?.into_iter().map(|(circle, latest, unread)| Thread {
        href: messages::address(at, circle),
        others: circle.seats().filter(|&each| each != seat).collect(),
        latest: latest.text.chars().take(EXCERPT_CHARS).collect(),
        at: latest.at,
        unread,
    });
    let fresh = at.visit.query("fresh").and_then(|count| count.parse().ok()).unwrap_or(0);
    let mut latest = db.private_notices(id, seat, 0, Window::first(MOST_NOTICES.min(fresh).max(0))).await?;
    latest.reverse();
    form.set("key", tokens::random());
    let page = Diplomacy {
        view,
        trades: db
            .trade_notices(id, seat, TRADES_SHOWN)
            .await?
            .into_iter()
            .filter(|trade| latest.iter().all(|shown| shown.key() != trade.key()))
            .collect(),
        latest,
        threads: threads.collect(),
        declarations: db.declarations(id).await?,
        partner: at.rival(at.visit.query("with").unwrap_or(form.get("with"))),
        stamp: stamp(&at.campaign, &draft),
        form,
    };
    Ok(at.form_page(page.form.is_valid(), || diplomacy(&quarters, &page)))
}

pub async fn show(at: InCampaign) -> Reply {
    page(&at, FormState::default()).await
}

async fn refused(at: &InCampaign, key: &str, message: impl Into<String>) -> Reply {
    let mut form = at.visit.form();
    form.refuse(key, message);
    page(at, form).await
}

pub async fn deal(at: InCampaign) -> Reply {
    match commit_alone(&at).await? {
        Alone::Repeat => Ok(redirect(&at.href("/turn/diplomacy?done=repeat"))),
        // A vote is told on the wire, and brings no private notice.
        Alone::Done(0) => Ok(redirect(&at.href("/turn/diplomacy?done=voted"))),
        Alone::Done(fresh) => Ok(redirect(&at.href(&format!("/turn/diplomacy?fresh={fresh}")))),
        Alone::Refused(message) => refused(&at, "", message).await,
    }
}

pub async fn declare(at: InCampaign) -> Reply {
    let seat = at.seat()?;
    let stance = Stance::from_key(at.visit.field("stance"));
    let Some(to) = at.rival(at.visit.field("towards")) else {
        return refused(&at, "towards", "Choose another empire.").await;
    };
    if stance.is_none() && at.visit.field("stance") != "none" {
        return refused(&at, "stance", "Choose what to declare.").await;
    }
    let (made, _) = at
        .visit
        .db()
        .await?
        .count_attempt(&format!("declarations {} {}", at.campaign.id, seat.0), at.visit.now, DAY)
        .await?;
    if made > MAX_DECLARATIONS_A_DAY {
        return refused(&at, "", format!("An empire can make at most {MAX_DECLARATIONS_A_DAY} declarations a day."))
            .await;
    }
    let mut sitting = at.sit().await?;
    if sitting.db.declare(at.campaign.id, seat, to, stance, sitting.now).await? {
        let name =
            |seat| at.entrants.iter().find(|entrant| entrant.seat == Some(seat)).map_or("", |entrant| entrant.name());
        let deed = stance.map_or_else(
            || format!("takes back its declaration towards {}", name(to)),
            |stance| format!("declares {}", stance.towards(name(to))),
        );
        let news = format!("{} {deed}.", name(seat));
        sitting.call(to, Item::new(Kind::Campaign, sitting.now, &news, "/turn/diplomacy")).await?;
        sitting.announce(news).await?;
    }
    sitting.close().await?;
    Ok(redirect(&at.href("/turn/diplomacy?done=announced")))
}
