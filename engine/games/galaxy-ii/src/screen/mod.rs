//! The command screen as data: cards of choices, each already put through `check`.
//!
//! The page only draws this. Every button stands for lines of the order language, so buttons and typed text
//! edit one draft, by the same code in the browser and on the server.

pub mod bulk;
pub mod chart;
mod completion;
mod counsel;
pub mod dealings;
mod editing;
mod empire;
mod forces;
mod guide;
mod next;
mod order_form;
mod outlook;
mod planets;
mod review;
mod rivals;
mod spot;
mod standing;
mod waiting;

pub use self::{
    chart::Hearsay,
    completion::{Completion, complete},
    counsel::{Counsel, counsel},
    editing::{edit, leading_answers, try_order_form},
    forces::defence,
    guide::{Goal, goals},
    next::{Action, Next, next},
    order_form::{OrderForm, Part, Upgrade, order_form_lines},
    outlook::Outlook,
    spot::{Focus, Spot, Step},
    standing::{Tip, standing, tips},
};

use galaxy_engine::kit::{name::Name, refusal::Refusal, seat::Seat};

use super::{
    check::check,
    data::{ForceKind, PlanetType},
    event::Change,
    model::{Force, Phase, PlanetRef},
    order::Order,
    view::View,
};

/// What opens beside the chart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// Empty for a single thing, which its card names.
    pub title: &'static str,
    /// What else an order that cannot be undone would do, if one is offered.
    pub caution: Option<String>,
    /// Choices that stand for many orders.
    pub shortcuts: Vec<Choice>,
    pub cards: Vec<Card>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub icon: Icon,
    pub title: String,
    pub facts: String,
    /// What it has done this turn, the draft included.
    pub done: Vec<String>,
    pub warnings: Vec<String>,
    /// Things that belong with it, by name.
    pub links: Vec<(String, Focus)>,
    /// It is a row in a list, and leads to this.
    pub opens: Option<Focus>,
    pub groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Planet(PlanetType),
    Force(ForceKind),
    Empire(Seat),
    Building,
    Letter,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// The group is folded away under this label.
    pub fold: Option<String>,
    pub choices: Vec<Choice>,
    pub order_form: Option<OrderForm>,
    /// Its orders are committed at once and by themselves, since in a draft they would come too late.
    pub is_immediate: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub label: String,
    /// Its cost, or what it is for.
    pub note: String,
    pub lines: String,
    /// Whether pressing it commits the draft up to itself; or why it is not available.
    pub commits: Result<bool, Refusal>,
}

/// A row for each of the viewer's planets, those that it has only found coming last.
pub fn planet_rows(view: &View) -> Vec<Card> {
    let own = |name: &Name| Focus::Planet(PlanetRef { owner: view.me.seat, name: name.clone() });
    let colonies = view.me.planets.iter().map(|planet| planets::head(view, planet).opening(own(&planet.name)));
    let finds = view.me.uncolonized.iter().map(|found| planets::head_of_find(found).opening(own(&found.name)));
    colonies.chain(finds).collect()
}

pub fn force_rows(view: &View) -> Vec<Card> {
    let row = |force: &Force| forces::head(view, force).opening(Focus::Force(force.name.clone()));
    let rebirth = "Destroyed. It is reborn when a turn starts and you have a safe planet.";
    let destroyed = view.me.awaiting_rebirth().map(|(name, kind)| Card::new(Icon::Force(kind), name, rebirth));
    view.me.forces.iter().map(row).chain(destroyed).collect()
}

fn planet(outlook: &Outlook, hearsay: &Hearsay, at: &PlanetRef) -> Option<Card> {
    let view = &outlook.after;
    let mut card = match at.owner == view.me.seat {
        true => planets::card(outlook, &at.name)?,
        false => rivals::planet(outlook, hearsay, at)?,
    };
    let seen = view.sightings.iter().filter(|seen| seen.planet == *at).map(|seen| {
        format!("{} of {} ({}) is above it.", seen.fleet.name, view.name_of(seen.fleet.owner), seen.experience)
    });
    card.warnings.extend(seen.chain(hearsay.news_of(at).cloned()));
    let link = |force: &Force| (format!("{} ({})", force.name, force.units), Focus::Force(force.name.clone()));
    card.links.extend(view.forces_shown_at(at).map(link));
    Some(card)
}

/// None if nothing is open, or the thing has gone. `yesterday` is the last turn's orders.
pub fn sheet(outlook: &Outlook, focus: &Focus, hearsay: &Hearsay, yesterday: &[String]) -> Option<Sheet> {
    let (view, [economy, expansion, military]) = (&outlook.after, Phase::ALL.map(|phase| outlook.during(phase)));
    let (title, shortcuts, cards) = match focus {
        Focus::Chart | Focus::Orders => return None,
        Focus::Waiting => ("Before your turn", Vec::new(), waiting::cards(outlook.before_the_turn())),
        Focus::Planets => {
            let again = bulk::same_as_before(economy, yesterday);
            ("Planets", vec![bulk::collect_everywhere(economy), bulk::grow_all(expansion), again], planet_rows(view))
        }
        Focus::Forces => ("Forces", vec![bulk::reinforce_evenly(military)], force_rows(view)),
        Focus::Empire => ("Empire", Vec::new(), empire::cards(expansion)),
        Focus::Rivals => {
            let rows = view.rivals().map(|rival| rivals::head(view, rival).opening(Focus::Rival(rival.seat)));
            ("Rivals", Vec::new(), rows.collect())
        }
        Focus::Unused => {
            let row = |left: review::Unused| Card::new(Icon::Letter, left.text, "").opening(left.focus);
            ("Still unused", Vec::new(), review::unused(outlook).into_iter().map(row).collect())
        }
        Focus::Planet(at) => ("", Vec::new(), vec![planet(outlook, hearsay, at)?]),
        Focus::Force(name) => ("", Vec::new(), vec![forces::card(military, military.me.force(name)?)]),
        Focus::Rival(seat) => ("", Vec::new(), vec![rivals::card(outlook, *seat)?]),
    };
    let commits = |group: &Group| {
        let is_final = group.choices.iter().any(|choice| choice.commits == Ok(true));
        !group.is_immediate && (is_final || group.order_form.as_ref().is_some_and(|form| form.commits))
    };
    let caution =
        cards.iter().flat_map(|card| &card.groups).any(commits).then(|| next::side_effects(outlook)).flatten();
    let caution = caution.map(|effects| format!("An order that cannot be undone {effects}"));
    let sheet = Sheet { title, caution, shortcuts: shortcuts.into_iter().flatten().collect(), cards };
    Some(sheet).filter(|sheet| !sheet.cards.is_empty())
}

impl Choice {
    /// Its note is what it costs.
    pub fn new(view: &View, label: impl Into<String>, order: &Order) -> Self {
        let checked = check(view, order);
        let stock_after = checked.iter().flat_map(|checked| &checked.effects).find_map(|change| match change {
            Change::Stock(stock) => Some(*stock),
            _ => None,
        });
        let cost = stock_after.map(|after| view.me.stock.minus(after)).filter(|cost| cost.total() > 0);
        let note = cost.map(|cost| cost.to_string()).unwrap_or_default();
        Self { label: label.into(), note, lines: order.line(view), commits: checked.map(|checked| checked.is_final()) }
    }

    fn noting(self, more: impl AsRef<str>) -> Self {
        let note = [self.note.as_str(), more.as_ref()]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" · ");
        Self { note, ..self }
    }
}

impl Card {
    fn new(icon: Icon, title: impl ToString, facts: impl Into<String>) -> Self {
        Self {
            icon,
            title: title.to_string(),
            facts: facts.into(),
            done: Vec::new(),
            warnings: Vec::new(),
            links: Vec::new(),
            opens: None,
            groups: Vec::new(),
        }
    }

    fn opening(self, focus: Focus) -> Self {
        Self { opens: Some(focus), ..self }
    }

    fn offer(&mut self, fold: Option<&str>, choices: impl IntoIterator<Item = Choice>, order_form: Option<OrderForm>) {
        let choices: Vec<Choice> = choices.into_iter().collect();
        if !choices.is_empty() || order_form.is_some() {
            self.groups.push(Group { fold: fold.map(str::to_owned), choices, order_form, is_immediate: false });
        }
    }

    /// An order form if orders like `sample` are legal, and otherwise the reason why they are not.
    fn offer_slip(&mut self, view: &View, fold: &str, sample: &Order, order_form: impl FnOnce() -> OrderForm) {
        let choice = Choice::new(view, fold.trim_end_matches('…'), sample);
        match choice.commits {
            Ok(commits) => self.offer(Some(fold), [], Some(OrderForm { commits, ..order_form() })),
            Err(_) => self.offer(Some(fold), [choice], None),
        }
    }
}
