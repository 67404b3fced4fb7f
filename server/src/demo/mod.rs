//! The demo: the original campaign, played through the same doors as any other.

mod marches;
mod tables;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use galaxy_engine::kit::{HOUR, Moment, fields::Form, name::Name, news::Place, seat::Seat};
use galaxy_model::{
    blog::{CommentState, PostKind},
    forms::{FormState, field},
    ids::{CampaignId, UserId},
    routes::to,
};
use galaxy_site::{
    accounts::issue_link,
    blog::publishing,
    campaigns::digest,
    disputes::{clarification, open, ruling},
    markup::pictures::prepare,
    play::{self, CampaignTx, clock::advance_to, seating::admit, settle_and_commit},
    site::Site,
};
use galaxy_store::{
    Db,
    calendar::Holiday,
    campaigns::{Campaign, Stage, Station},
    comments::Comment,
    disputes::{Deed, Dispute, Ruling},
    people::{Entrant, Role},
    posts::Post,
    questions::{Answer, Question},
    tokens,
};
use jiff::{ToSpan, civil::Date};
use serde::Deserialize;

pub const SLUG: &str = "galaxy-ii";
/// Its name in the story, and its bytes.
const PICTURE: (&str, &[u8]) = ("traxon.jpg", include_bytes!("../../../content/demo/traxon.jpg"));

/// The part of a scenario that the demo uses; `galaxy play` runs the same file.
#[derive(Deserialize)]
struct Script {
    ruleset: String,
    start: Date,
    empires: Vec<Form>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Step {
    Orders {
        empire: String,
        orders: Vec<String>,
        #[serde(default)]
        dice: Vec<u8>,
    },
    Days {
        days: i32,
    },
}

#[derive(Deserialize)]
struct Story {
    title: String,
    tagline: String,
    station: Home,
    people: Vec<Person>,
    posts: Vec<Article>,
    questions: Vec<Exchange>,
    disputes: Vec<Case>,
}

#[derive(Deserialize)]
struct Home {
    name: Name,
    empire: String,
}

#[derive(Deserialize)]
struct Person {
    account: String,
    empire: String,
    roles: Vec<String>,
    lore: String,
}

#[derive(Deserialize)]
struct Article {
    day: i32,
    author: String,
    kind: String,
    title: String,
    body: String,
    pen_name: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    pinned: bool,
    #[serde(default)]
    comments: Vec<Remark>,
}

#[derive(Deserialize)]
struct Remark {
    author: String,
    text: String,
    /// It answers the comment before it.
    #[serde(default)]
    is_reply: bool,
}

#[derive(Deserialize)]
struct Exchange {
    day: i32,
    asker: String,
    rule: String,
    question: String,
    answer: String,
}

#[derive(Deserialize)]
struct Case {
    day: i32,
    title: String,
    rule: String,
    /// Accounts and what each said. The first opens it, and the ruling falls on the last.
    statements: Vec<(String, String)>,
    ruling: String,
    terms: Form,
    clarification: String,
}

pub struct Installed {
    pub slugs: Vec<String>,
    /// A description and a fresh sign-in link for each of its people.
    pub links: Vec<(String, String)>,
}

/// Adds each of the demo's campaigns unless it is there.
pub async fn install(site: &Site) -> Result<Installed> {
    let now = site.game_time().await?;
    let existing = site.store.connect().await?.campaign(SLUG).await?;
    let id = match existing {
        Some(campaign) if campaign.is_demo => campaign.id,
        Some(_) => bail!("the demo needs the address /c/{SLUG}, which another campaign has"),
        None => create(site, now).await?,
    };
    let campaigns = [
        vec![(id, SLUG.to_owned())],
        tables::install(site, now).await?,
        Vec::from_iter(marches::install(site, now).await?),
    ]
    .concat();
    let mut db = site.store.connect().await?;
    let (mut links, mut linked) = (Vec::new(), Vec::new());
    for (id, slug) in campaigns.clone() {
        let entrants = db.entrants(id).await?;
        // Anyone with a password is a real person, whom the console must not be able to become.
        for member in db.members(id).await?.into_iter().filter(|member| !member.has_password) {
            if linked.contains(&member.user_id) {
                continue;
            }
            linked.push(member.user_id);
            let entrant = entrants.iter().find(|entrant| entrant.user_id == member.user_id);
            let name = entrant.map_or(member.name.as_str(), Entrant::name);
            let roles = member.roles.iter().map(|role| role.key()).collect::<Vec<_>>().join(", ");
            let place = match slug.as_str() {
                SLUG => "",
                marches::SLUG if entrant.is_none() => " as game master of The Marches",
                marches::SLUG => " in The Marches",
                _ => " at the tabletop games",
            };
            links.push((format!("{name} ({roles}){place}"), issue_link(&mut db, Some(member.user_id), now).await?));
        }
    }
    Ok(Installed { slugs: campaigns.into_iter().map(|(_, slug)| slug).collect(), links })
}

/// One with no password, under this name or one like it. Returns its id and name.
async fn new_account(db: &mut Db, wanted: &str) -> Result<(UserId, String)> {
    let mut name = Name::new(wanted)?;
    loop {
        match db.create_user(&name, None, false).await? {
            Some(user) => return Ok((user.id, user.name)),
            None => name = Name::new(wanted)?.followed_by(&tokens::random()[..4]),
        }
    }
}

fn script() -> Result<Script> {
    Ok(serde_json::from_str(include_str!("../../../content/demo/game.json"))?)
}

/// Every die of the script, in order. Finished demos are verified against these, so they must never change.
pub fn dice() -> Result<Vec<u8>> {
    let of_step = |step| if let Step::Orders { dice, .. } = step { dice } else { Vec::new() };
    Ok(script()?.steps.into_iter().flat_map(of_step).collect())
}

async fn create(site: &Site, now: Moment) -> Result<CampaignId> {
    let mut db = site.store.begin().await?;
    let script = script()?;
    let story: Story = toml::from_str(include_str!("../../../content/demo/story.toml"))?;
    let game = db.catalog().find(&script.ruleset).cloned().context("the demo's ruleset")?;
    let mut campaign = Campaign {
        title: story.title.clone(),
        tagline: story.tagline.clone(),
        is_demo: true,
        ..Campaign::new(SLUG.to_owned(), game, script.start)
    };

    // Shifted by whole weeks, so that the script ends within the last week. The days since were a holiday.
    let today = campaign.calendar.day_of(now)?;
    let days: i32 = script.steps.iter().map(|step| if let Step::Days { days } = step { *days } else { 0 }).sum();
    let start = script.start + ((today - (script.start + days.days())).get_days().div_euclid(7)).weeks();
    campaign.calendar.start_date = start;
    let id = db.create_campaign(&campaign).await?.context("another server is adding the demo")?.id;
    if start + days.days() < today {
        db.add_holiday(
            id,
            &Holiday {
                first_day: start + days.days(),
                last_day: today.yesterday()?,
                reason: "The host’s holiday".to_owned(),
            },
        )
        .await?;
    }

    let tx = play::begin_within(site, db, id, campaign.calendar.start_of(start)?).await?;
    let mut demo = Demo { tx, story, script, accounts: BTreeMap::new() };
    demo.seat_players().await?;
    demo.play().await?;
    advance_to(&mut demo.tx, now).await?;
    settle_and_commit(demo.tx).await?;
    Ok(id)
}

struct Demo {
    tx: CampaignTx,
    story: Story,
    script: Script,
    /// Ids and names, by the story's account names.
    accounts: BTreeMap<String, (UserId, String)>,
}

impl Demo {
    fn seat(&self, empire: &str) -> Result<Seat> {
        let found = self.script.empires.iter().position(|entry| entry.get("name").is_some_and(|name| name == empire));
        Ok(Seat(found.with_context(|| format!("the demo has no {empire}"))?.try_into()?))
    }

    fn account(&self, name: &str) -> Result<(UserId, String)> {
        self.accounts.get(name).cloned().with_context(|| format!("the demo has no account {name}"))
    }

    async fn seat_players(&mut self) -> Result<()> {
        let id = self.tx.campaign.id;
        for entry in &self.script.empires {
            let person = self
                .story
                .people
                .iter()
                .find(|person| entry.get("name") == Some(&person.empire))
                .context("a demo empire has no player")?;
            let (user_id, name) = new_account(&mut self.tx.db, &person.account).await?;
            for role in &person.roles {
                self.tx.db.grant(id, user_id, Role::from_key(role).context("a demo role")?).await?;
            }
            admit(
                &mut self.tx,
                Entrant {
                    user_id: Some(user_id),
                    entry: entry.clone(),
                    lore: person.lore.clone(),
                    ..Entrant::default()
                },
            )
            .await?;
            self.accounts.insert(person.account.clone(), (user_id, name));
        }
        let home = Place { name: self.story.station.name.clone(), owner: self.seat(&self.story.station.empire)? };
        self.tx.campaign.station = Some(Station { home, is_silent: false });
        self.tx.campaign.stage = Stage::Starting;
        let start = self.tx.now;
        advance_to(&mut self.tx, start).await
    }

    async fn play(&mut self) -> Result<()> {
        const BETWEEN_TURNS: Moment = 47 * 60;
        let calendar = self.tx.campaign.calendar.clone();
        let mut day = 1;
        self.tx.now += 4 * HOUR;
        for step in std::mem::take(&mut self.script.steps) {
            match step {
                Step::Orders { empire, orders, dice } => {
                    let seat = self.seat(&empire)?;
                    self.tx.now += BETWEEN_TURNS;
                    self.tx.script_dice(&dice);
                    // Line by line, as in a scenario: one of them is the original's illegal growth, and is refused.
                    for line in &orders {
                        self.tx.play(seat, line.clone()).await?;
                    }
                    self.tx.script_dice(&[]);
                    self.tx.mark_seen(seat).await?;
                }
                Step::Days { days } => {
                    self.hear_cases(day).await?;
                    self.tell_story(day).await?;
                    day += days;
                    advance_to(&mut self.tx, calendar.start_of(calendar.start_date + (day - 1).days())?).await?;
                    self.tx.now += 4 * HOUR;
                }
            }
        }
        Ok(())
    }

    fn moderator(&self) -> Result<(UserId, String)> {
        let person =
            self.story.people.iter().find(|person| person.roles.iter().any(|role| role == Role::Moderator.key()));
        self.account(&person.context("the demo's moderator")?.account)
    }

    async fn hear_cases(&mut self, day: i32) -> Result<()> {
        let (id, moderator) = (self.tx.campaign.id, self.moderator()?);
        let by = (Some(moderator.0), moderator.1.as_str());
        let entrants = self.tx.db.entrants(id).await?;
        for case in self.story.disputes.iter().filter(|case| case.day == day) {
            let rules = vec![case.rule.clone()];
            let mut dispute = Dispute { title: case.title.clone(), rules: rules.clone(), ..Dispute::default() };
            for (account, text) in &case.statements {
                let (user, _) = self.account(account)?;
                let party =
                    entrants.iter().find(|entrant| entrant.user_id == user).context("a demo party has no empire")?;
                dispute.parties.push(party.id);
                dispute.add(self.tx.now, (Some(user), party.name()), Deed::Stated(text.clone())).party = Some(party.id);
            }
            open(&mut self.tx, &mut dispute).await?;
            let ruled = Ruling {
                text: case.ruling.clone(),
                rules,
                party: dispute.parties.last().copied(),
                terms: case.terms.clone(),
                ..Ruling::default()
            };
            ruling::hand_down(&mut self.tx, &mut dispute, ruled, by).await?;
            let mut form = FormState::with([(field::TITLE, &case.title), (field::BODY, &case.clarification)]);
            let published = clarification::publish(&mut self.tx, &dispute, moderator.clone(), &mut form).await?;
            dispute.add(
                self.tx.now,
                by,
                published.with_context(|| format!("the demo's clarification: {:?}", form.errors))?,
            );
            self.tx.db.save_dispute(id, &dispute).await?;
        }
        Ok(())
    }

    async fn tell_story(&mut self, day: i32) -> Result<()> {
        const BETWEEN_POSTS: Moment = 20 * 60;
        let id = self.tx.campaign.id;
        for article in self.story.posts.iter().filter(|article| article.day == day) {
            self.tx.now += BETWEEN_POSTS;
            let empire = self
                .tx
                .db
                .entrants(id)
                .await?
                .into_iter()
                .find(|entrant| entrant.user_id == self.accounts.get(&article.author).map(|(id, _)| *id));
            let kind = PostKind::from_key(&article.kind).context("a demo post's kind")?;
            let empire = empire.filter(|_| kind == PostKind::Dispatch);
            let mut body = article.body.clone();
            if body.contains(PICTURE.0) {
                let image = prepare(PICTURE.1).map_err(anyhow::Error::msg)?;
                body = body.replace(PICTURE.0, &to::IMAGE.with(&image.key).of(SLUG).href());
                self.tx.db.add_image(id, self.account(&article.author)?.0, self.tx.now, image).await?;
            }
            let post = Post {
                title: article.title.clone(),
                body,
                tags: article.tags.clone(),
                is_pinned: article.pinned,
                author: Some(self.account(&article.author)?),
                byline: empire.as_ref().map(|empire| empire.name().to_owned()).or(article.pen_name.clone()),
                entrant: empire.map(|empire| empire.id),
                ..Post::new(tokens::random(), kind, self.tx.now)
            };
            let post = publishing::send_out_unattended(&mut self.tx.db, &self.tx.campaign, post, self.tx.now).await?;
            let mut previous = None;
            for remark in &article.comments {
                self.tx.now += 60;
                let (user_id, name) = self.account(&remark.author)?;
                let key = tokens::random();
                let comment = Comment {
                    parent: previous.replace(key.clone()).filter(|_| remark.is_reply),
                    key,
                    user_id: Some(user_id),
                    name,
                    at: self.tx.now,
                    is_edited: false,
                    state: CommentState::Shown,
                    text: remark.text.clone(),
                };
                self.tx.db.add_comment(post.id, &comment, "").await?;
            }
        }
        let moderator = self.moderator()?;
        for exchange in self.story.questions.iter().filter(|exchange| exchange.day == day) {
            let (asker_id, _) = self.account(&exchange.asker)?;
            let question = Question {
                key: tokens::random(),
                asker_id,
                asked_at: self.tx.now,
                text: exchange.question.clone(),
                rules: vec![exchange.rule.clone()],
                answer: Some(Answer { by: moderator.clone(), text: exchange.answer.clone() }),
                ..Question::default()
            };
            self.tx.db.save_question(id, &question).await?;
        }
        if self.story.questions.iter().map(|exchange| exchange.day).max() == Some(day) {
            self.tx.now += 60;
            digest::publish(&mut self.tx, moderator).await?;
        }
        Ok(())
    }
}
