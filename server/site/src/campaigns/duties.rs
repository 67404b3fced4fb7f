//! What waits for whom in a campaign, outside the game. The home page lists these, and each is told to its person
//! when it first appears, so a feature that adds one here needs no notice of its own.

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::{
    disputes::State,
    ids::{CampaignId, EntrantId, UserId},
    notices::{Item, Kind},
    routes::{CampaignLink, to},
};
use galaxy_store::{
    Db,
    campaigns::Campaign,
    people::{Entrant, Member, Role, moderators_among},
};

use crate::{disputes::bench::Bench, notices::notify, site::Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    AnswerRequest,
    AnswerQuestion,
    ResendQuestion,
    HearDispute,
    StateCase,
    Vote,
    AnswerSeatOffer,
    FillSeat,
    FindGameMaster,
    ReadTip,
    ResendTip,
}

impl Task {
    /// A notice passes through other people's servers, so it holds nobody's words.
    fn notice(self) -> Option<(Kind, &'static str)> {
        Some(match self {
            // A party is told of every step of its dispute.
            Self::StateCase => return None,
            Self::AnswerRequest => (Kind::Desk, "Someone asks to join."),
            Self::AnswerQuestion => (Kind::Desk, "A question waits for your answer."),
            Self::ResendQuestion => (Kind::Blog, "Your private question has lost its reader. You can send it on."),
            Self::HearDispute => (Kind::Ruling, "A dispute waits for you."),
            Self::Vote => (Kind::Vote, "A vote is open, and you have a say."),
            Self::AnswerSeatOffer => (Kind::Seat, "You are offered a seat."),
            Self::FillSeat => (Kind::Desk, "A player has deleted their account. You can hand their seat on."),
            Self::FindGameMaster => (Kind::Desk, "The game master has left. Propose another, or open orders."),
            Self::ReadTip => (Kind::Desk, "There is a new tip for you."),
            Self::ResendTip => (Kind::Blog, "Your tip has lost its reader. You can send it on."),
        })
    }
}

pub struct Duty {
    pub user: UserId,
    pub task: Task,
    /// Within the campaign.
    pub path: CampaignLink,
    /// Tells it from others of its task.
    subject: String,
    deadline: Option<Moment>,
}

impl Duty {
    fn new(user: UserId, task: Task, subject: impl ToString, path: impl Into<CampaignLink>) -> Self {
        Self { user, task, path: path.into(), subject: subject.to_string(), deadline: None }
    }

    fn key(&self) -> (UserId, String) {
        (self.user, format!("{:?} {}", self.task, self.subject))
    }
}

fn holders(members: &[Member], roles: &[Role]) -> Vec<UserId> {
    let holds = |member: &&Member| roles.iter().any(|role| member.roles.contains(role));
    members.iter().filter(holds).map(|member| member.user_id).collect()
}

/// Of those to whom a private question was put, the ones who can still answer.
pub fn answerers_left(readers: &[UserId], members: &[Member]) -> Vec<UserId> {
    holders(members, &[Role::Moderator, Role::Host]).into_iter().filter(|user| readers.contains(user)).collect()
}

async fn of_questions(db: &mut Db, campaign: CampaignId, members: &[Member]) -> Result<Vec<Duty>> {
    let moderators: Vec<UserId> = moderators_among(members.to_vec()).iter().map(|member| member.user_id).collect();
    let mut duties = Vec::new();
    for question in db.questions(campaign).await?.iter().filter(|question| question.is_waiting()) {
        let duty = |user, task| Duty::new(user, task, &question.key, to::QUESTION.with(&question.key));
        let users = question.readers.as_ref().map_or_else(|| moderators.clone(), |each| answerers_left(each, members));
        duties.extend(users.is_empty().then(|| duty(question.asker_id, Task::ResendQuestion)));
        duties.extend(users.into_iter().map(|user| duty(user, Task::AnswerQuestion)));
    }
    Ok(duties)
}

async fn of_tips(db: &mut Db, campaign: CampaignId, members: &[Member]) -> Result<Vec<Duty>> {
    let staff = holders(members, &[Role::Reporter, Role::Host]);
    let unread = db.new_tips(campaign).await?.into_iter().filter(|(_, reader)| staff.contains(reader));
    let stranded = db.stranded_tips(campaign).await?.into_iter();
    Ok(unread
        .map(|(key, reader)| Duty::new(reader, Task::ReadTip, key, to::NEWSROOM_TIPS))
        .chain(stranded.map(|(key, sender)| Duty::new(sender, Task::ResendTip, key, to::PRESS)))
        .collect())
}

async fn of_disputes_and_votes(db: &mut Db, campaign: CampaignId, entrants: &[Entrant]) -> Result<Vec<Duty>> {
    let player = |id: &EntrantId| entrants.iter().find(|entrant| entrant.id == *id).and_then(|entrant| entrant.user_id);
    let polls = db.polls(campaign).await?;
    let votes = |subject: u32, voters: &[EntrantId], path: &CampaignLink| -> Vec<Duty> {
        let Some(poll) = polls.iter().find(|poll| poll.subject() == subject) else { return Vec::new() };
        let duty = |user| Duty { deadline: Some(poll.closes_at), ..Duty::new(user, Task::Vote, &poll.key, path) };
        voters.iter().filter(|voter| !poll.has_heard_from(**voter)).filter_map(player).map(duty).collect()
    };
    let players: Vec<EntrantId> = entrants.iter().filter(|entrant| entrant.votes()).map(|entrant| entrant.id).collect();
    let mut duties = votes(0, &players, &to::EDITION.link());
    duties.extend(votes(galaxy_store::polls::ON_A_GAME_MASTER, &players, &to::GAME_MASTER.link()));
    duties.extend(votes(galaxy_store::polls::ON_A_SCRIPT, &players, &to::SCRIPT.link()));
    for dispute in db.disputes(campaign).await?.iter().filter(|dispute| dispute.state().is_being_heard()) {
        let (bench, path) = (Bench::of(db, campaign, dispute).await?, to::DISPUTE.with(dispute.number));
        duties.extend(votes(dispute.number, &bench.voters, &path));
        let has_poll = polls.iter().any(|poll| poll.subject() == dispute.number);
        let silent = dispute.parties.iter().filter(|id| dispute.entries.iter().all(|entry| entry.party != Some(**id)));
        let awaited = bench.voters.iter().filter(|_| !has_poll).filter_map(player);
        let subject = format!("{} {}", dispute.number, dispute.state() == State::Appealed);
        let users = bench.moderators.iter().map(|(user, _)| *user).chain(awaited);
        let users: Vec<UserId> = users.collect();
        duties.extend(users.iter().map(|user| Duty::new(*user, Task::HearDispute, &subject, &path)));
        let silent = silent.filter_map(player).filter(|user| !users.contains(user));
        duties.extend(silent.map(|user| Duty::new(user, Task::StateCase, &subject, &path)));
    }
    Ok(duties)
}

pub async fn all(db: &mut Db, campaign: &Campaign) -> Result<Vec<Duty>> {
    if campaign.is_archived || campaign.is_practice {
        return Ok(Vec::new());
    }
    let (id, mut duties) = (campaign.id, Vec::new());
    let (members, entrants) = (db.members(id).await?, db.entrants(id).await?);
    for request in entrants.iter().filter(|entrant| !entrant.is_accepted) {
        let hosts = holders(&members, &[Role::Host]).into_iter();
        duties.extend(hosts.map(|host| Duty::new(host, Task::AnswerRequest, request.id, to::SETTINGS)));
    }
    let handovers = db.handovers(id).await?;
    let is_empty = |entrant: &&Entrant| {
        entrant.is_abandoned
            && entrant.has_a_voice()
            && entrant.bot.is_none()
            && handovers.iter().all(|each| each.entrant != entrant.id)
    };
    for seat in entrants.iter().filter(is_empty).filter(|_| campaign.day_ends_at().is_some()) {
        let hosts = holders(&members, &[Role::Host]).into_iter();
        duties.extend(hosts.map(|host| Duty::new(host, Task::FillSeat, seat.id, to::SETTINGS_SEATS)));
    }
    let lost = campaign.game_masters.current.filter(|user| members.iter().all(|member| member.user_id != *user));
    if let Some(user) = lost.filter(|_| campaign.game.has_phases() && campaign.revealed_seed().is_none()) {
        let hosts = holders(&members, &[Role::Host]).into_iter();
        duties.extend(hosts.map(|host| Duty::new(host, Task::FindGameMaster, user, to::SETTINGS_GAME_MASTER)));
    }
    for offer in handovers.iter().filter(|handover| !handover.is_accepted) {
        duties.push(Duty::new(offer.to.0, Task::AnswerSeatOffer, offer.entrant, to::SEAT));
    }
    duties.extend(of_questions(db, id, &members).await?);
    duties.extend(of_tips(db, id, &members).await?);
    duties.extend(of_disputes_and_votes(db, id, &entrants).await?);
    duties.retain(|duty| members.iter().any(|member| member.user_id == duty.user));
    duties.sort_by_cached_key(Duty::key);
    duties.dedup_by_key(|duty| duty.key());
    Ok(duties)
}

/// The duties that nobody has been told of, and the keys of those that are done.
async fn news(db: &mut Db, campaign: &Campaign) -> Result<(Vec<Duty>, Vec<(UserId, String)>)> {
    let mut done: std::collections::BTreeSet<_> = db.duties_told(campaign.id).await?.into_iter().collect();
    let mut new = all(db, campaign).await?;
    new.retain(|duty| !done.remove(&duty.key()));
    Ok((new, done.into_iter().collect()))
}

async fn call(site: &Site, slug: &str, actor: Option<UserId>) -> Result<()> {
    let mut db = site.store.connect().await?;
    let Some(campaign) = db.campaign(slug).await? else { return Ok(()) };
    // Most forms change nothing here, and need no lock.
    let (new, done) = news(&mut db, &campaign).await?;
    drop(db);
    if new.is_empty() && done.is_empty() {
        return Ok(());
    }
    let mut db = site.store.begin().await?;
    let campaign = db.lock_campaign(campaign.id).await?;
    let (new, done) = news(&mut db, &campaign).await?;
    for (user, key) in done {
        db.forget_duty(campaign.id, user, &key).await?;
    }
    for duty in new {
        db.mark_duty_told(campaign.id, duty.user, &duty.key().1).await?;
        if let Some((kind, text)) = duty.task.notice().filter(|_| Some(duty.user) != actor) {
            let item = Item { deadline: duty.deadline, ..Item::new(kind, site.clock.now(), text, duty.path) };
            notify(&mut db, Some(&campaign), duty.user, item).await?;
        }
    }
    db.commit().await
}

/// `actor` has just sent a form, and needs no word of what it did. After a failure or a crash, the campaign's next
/// form or job finds the same duties again.
pub async fn call_or_log(site: &Site, slug: &str, actor: Option<UserId>) {
    if let Err(error) = call(site, slug, actor).await {
        tracing::error!(slug, "people could not be told what waits for them: {error:#}");
    }
}
