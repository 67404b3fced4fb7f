//! Who is the game master. The host chooses before the start, and after it every player must agree.

use anyhow::Result;
use galaxy_homebrew::{desk::Access, referee::Act, referees_itself};
use galaxy_model::{
    confirmations::Done,
    ids::UserId,
    notices::{Item, Kind},
    routes::to,
};
use galaxy_store::polls::{Motion, ON_A_GAME_MASTER, Poll};

use crate::{
    error::refused,
    play::{CampaignTx, handover::empire_known_to, refereeing::instruct},
};

/// An id and a name; or none, for a campaign without one.
pub type Choice = Option<(UserId, String)>;

async fn check(tx: &mut CampaignTx, choice: &Choice) -> Result<()> {
    let id = tx.campaign.id;
    if tx.campaign.game_masters.current == choice.as_ref().map(|(user, _)| *user) {
        return Err(refused("That is how things stand already."));
    }
    if choice.is_none() && tx.campaign.game.has_phases() {
        tx.check_needs_no_game_master()?;
    }
    let Some((user, name)) = choice else { return Ok(()) };
    if tx.db.roles(id, *user).await?.is_empty() {
        return Err(refused(format!("{name} is no longer a member of the campaign.")));
    }
    let has_played = empire_known_to(&mut tx.db, id, *user, Default::default()).await?.is_some();
    if has_played || tx.find_entrant(|entrant| entrant.user_id == *user).await?.is_some() {
        return Err(refused(format!(
            "A game master holds no seat, and {name} has one, has had one, or has asked for one."
        )));
    }
    Ok(())
}

pub async fn propose(tx: &mut CampaignTx, choice: Choice, by: &str) -> Result<Done> {
    check(tx, &choice).await?;
    let id = tx.campaign.id;
    // To be rid of one where the site referees shows nobody anything.
    let needs_consent = tx.is_running() && (choice.is_some() || tx.campaign.game.has_phases());
    if !needs_consent || tx.find_entrant(|entrant| entrant.votes()).await?.is_none() {
        return appoint(tx, choice, by).await.map(|()| Done::Announced);
    }
    if tx.db.poll(id, ON_A_GAME_MASTER).await?.is_some() {
        return Err(refused("The players are voting on this already. Wait for the result, or call the vote off."));
    }
    let nobody = if referees_itself(&tx.campaign.options) { "that the script referee alone" } else { "open orders" };
    let what = choice.as_ref().map_or(nobody.to_owned(), |(_, name)| format!("{name} as game master"));
    tx.db.save_poll(id, &Poll::new(Motion::GameMaster(choice), tx.now)).await?;
    tx.announce(format!("The host proposes {what}. It needs every player’s consent.")).await?;
    tx.log(by, &format!("proposed {what}.")).await.map(|()| Done::Proposed)
}

pub async fn appoint(tx: &mut CampaignTx, choice: Choice, by: &str) -> Result<()> {
    check(tx, &choice).await?;
    let has_phases = tx.campaign.game.has_phases();
    if has_phases && tx.is_running() {
        instruct(tx, Access::Full, Act::NoGameMaster(choice.is_none())).await?;
    }
    let user = choice.as_ref().map(|(user, _)| *user);
    let former = std::mem::replace(&mut tx.campaign.game_masters.current, user);
    tx.campaign.game_masters.all.extend(user);
    let (news, deed) = match choice {
        Some((_, name)) => {
            (format!("{name} is the game master, and sees everything."), format!("made {name} the game master."))
        }
        None if referees_itself(&tx.campaign.options) => {
            let news = "There is no game master. The script referees, and nobody sees another’s secrets.";
            (news.to_owned(), "left the game to its script.".to_owned())
        }
        None if has_phases => {
            let news = "There is no game master. A host referees, and all orders are revealed when they close.";
            (news.to_owned(), "chose open orders.".to_owned())
        }
        None => ("There is no longer a game master.".to_owned(), "did away with the game master.".to_owned()),
    };
    tx.notify(user, Item::new(Kind::Campaign, tx.now, "You are now the game master.", to::REFEREE)).await?;
    tx.notify(former, Item::new(Kind::Campaign, tx.now, "You are no longer the game master.", to::GAME_MASTER)).await?;
    tx.announce(news).await?;
    tx.log(by, &deed).await
}
