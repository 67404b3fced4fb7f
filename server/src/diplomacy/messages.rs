//! Private messages. A conversation is its circle of empires, which never changes.

use galaxy_app::{
    diplomacy::conversation::{Message, conversation},
    frame::forms::FormState,
    notices::{Item, Kind},
};
use galaxy_engine::kit::seat::Seat;

use crate::{
    accounts::tokens,
    campaigns::InCampaign,
    limits::{DAY, MAX_MESSAGE_CHARS, MAX_MESSAGES_A_DAY},
    notices,
    play::quarters::Seated,
    store::diplomacy::Circle,
    web::{Reply, WebError, fields, redirect},
};

const MESSAGES_PER_PAGE: i64 = 50;

pub(super) fn address(at: &InCampaign, circle: Circle) -> String {
    at.href(&format!("/turn/messages/{}", circle.seats().map(|seat| seat.0.to_string()).collect::<Vec<_>>().join("-")))
}

/// The other seats that the address names. It must name the visitor's own too.
fn others_in_address(at: &InCampaign) -> Result<Vec<Seat>, WebError> {
    let me = at.seat()?.0.to_string();
    let (mine, theirs): (Vec<&str>, Vec<&str>) = at.visit.param("circle").split('-').partition(|seat| *seat == me);
    let others: Option<Vec<Seat>> = theirs.into_iter().map(|seat| at.rival(seat)).collect();
    others.filter(|others| !others.is_empty() && !mine.is_empty()).ok_or(WebError::NotFound)
}

async fn page(at: &InCampaign, mut form: FormState) -> Reply {
    let (seat, others) = (at.seat()?, others_in_address(at)?);
    let pages = at.visit.pages(MESSAGES_PER_PAGE);
    let circle = Circle::of(others.iter().copied().chain([seat]));
    // Read first, so that the page's alerts do not count these messages as new.
    let (messages, paging) =
        pages.cut(at.visit.db().await?.read_messages(at.campaign.id, seat, circle, pages.window()).await?);
    let Seated { quarters, .. } = at.seated().await?;
    form.set("key", tokens::random());
    Ok(at.form_page(form.is_valid(), || conversation(&quarters, &others, &messages, paging, &form)))
}

pub async fn show(at: InCampaign) -> Reply {
    page(&at, FormState::default()).await
}

/// The conversation's address if the message went; otherwise the form says why not.
async fn send(at: &InCampaign, others: Vec<Seat>, form: &mut FormState) -> Result<Option<String>, WebError> {
    let (seat, now) = (at.seat()?, at.visit.now);
    let text = fields::text(form, "message", "The message", true, MAX_MESSAGE_CHARS);
    let mut db = at.visit.site.store.begin().await?;
    if db.messages_sent_since(at.campaign.id, seat, now - DAY).await? >= MAX_MESSAGES_A_DAY {
        form.refuse("", format!("A player can send at most {MAX_MESSAGES_A_DAY} messages in 24 hours."));
    }
    if !form.is_valid() {
        return Ok(None);
    }
    let circle = Circle::of(others.iter().copied().chain([seat]));
    db.send_message(
        at.campaign.id,
        &tokens::given_or_new(form.get("key")),
        circle,
        &Message { from: seat, at: now, text },
    )
    .await?;
    for reader in at.entrants.iter().filter(|entrant| entrant.seat.is_some_and(|seat| others.contains(&seat))) {
        let item = Item::new(Kind::Message, now, "You have a new message.", "/turn/diplomacy");
        notices::notify(&mut db, Some(&at.campaign), reader.user_id, item).await?;
    }
    db.commit().await?;
    Ok(Some(address(at, circle)))
}

pub async fn start(at: InCampaign) -> Reply {
    let mut form = at.visit.form();
    let others: Vec<Seat> = form.values.keys().filter_map(|key| at.rival(key.strip_prefix("to-")?)).collect();
    if others.is_empty() {
        form.refuse("to", "Tick at least one player to write to.");
    }
    match send(&at, others, &mut form).await? {
        Some(address) => Ok(redirect(&address)),
        None => super::page(&at, form).await,
    }
}

pub async fn reply(at: InCampaign) -> Reply {
    let mut form = at.visit.form();
    match send(&at, others_in_address(&at)?, &mut form).await? {
        Some(address) => Ok(redirect(&address)),
        None => page(&at, form).await,
    }
}
