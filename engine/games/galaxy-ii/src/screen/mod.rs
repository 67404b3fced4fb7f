//! The command screen as data: cards of choices, each already put through `check`.
//!
//! The page only draws this. Every button stands for lines of the order language, so buttons and typed text
//! edit one draft, by the same code in the browser and on the server.

pub mod bulk;
mod completion;
mod counsel;
pub mod dealings;
mod economy;
mod editing;
mod expansion;
mod guide;
mod inbox;
mod military;
mod order_form;
mod review;

pub use self::{
    completion::{Completion, complete},
    counsel::{Counsel, counsel},
    editing::{edit, leading_answers, try_order_form, view_at},
    guide::{Goal, goals, hints},
    military::defence,
    order_form::{OrderForm, Part, order_form_lines},
    review::{Unused, uncollected, unused},
};

use galaxy_engine::kit::{lookup::vocabulary, refusal::Refusal};

use super::{
    check::check,
    data::{ForceKind, PlanetType},
    event::Change,
    model::{Phase, Progress},
    order::Order,
    view::View,
};

vocabulary!(
    /// The four phases of G2-2.2, and a last look.
    Step, "a step" {
    Inbox = "inbox",
    Economy = "economy",
    Expansion = "expansion",
    Military = "military",
    Review = "review",
});

impl Step {
    pub fn phase(self) -> Option<Phase> {
        match self {
            Self::Economy => Some(Phase::Economy),
            Self::Expansion => Some(Phase::Expansion),
            Self::Military => Some(Phase::Military),
            Self::Inbox | Self::Review => None,
        }
    }

    /// Where a player who has just arrived should start.
    pub fn first_for(view: &View) -> Self {
        let turn = view.me.turn();
        match (turn.progress, turn.phase) {
            _ if !view.incoming.is_empty() || view.calendar.paused => Self::Inbox,
            (Progress::NotOpened, _) if !inbox::cards(view).is_empty() => Self::Inbox,
            (Progress::Ended, _) => Self::Review,
            (_, Phase::Economy) => Self::Economy,
            (_, Phase::Expansion) => Self::Expansion,
            (_, Phase::Military) => Self::Military,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screen {
    /// Choices that stand for many orders.
    pub shortcuts: Vec<Choice>,
    pub cards: Vec<Card>,
    /// Why nothing at all can be done in this step.
    pub barred: Option<Refusal>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub icon: Icon,
    pub title: String,
    pub facts: String,
    /// What it has done this turn, the draft included.
    pub done: Vec<String>,
    pub groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Planet(PlanetType),
    Force(ForceKind),
    Building,
    Letter,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// The group is folded away under this label.
    pub fold: Option<&'static str>,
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

/// One step of the turn, as the draft's earlier orders would leave it. `yesterday` is the last turn's orders.
pub fn screen(view: &View, draft: &str, step: Step, yesterday: &[String]) -> Screen {
    let view = &editing::view_at(view, draft, step);
    let gate = step.phase().and_then(|phase| super::check::phase_is_open(view, phase).err());
    let (shortcuts, cards) = match step {
        _ if gate.is_some() => return Screen { barred: gate, ..Screen::default() },
        Step::Inbox => (Vec::new(), inbox::cards(view)),
        Step::Economy => {
            (vec![bulk::collect_everywhere(view), bulk::same_as_before(view, yesterday)], economy::cards(view))
        }
        Step::Expansion => (vec![bulk::grow_all(view), bulk::explore_all(view)], expansion::cards(view)),
        Step::Military => (vec![bulk::reinforce_evenly(view)], military::cards(view)),
        Step::Review => (Vec::new(), Vec::new()),
    };
    Screen { shortcuts: shortcuts.into_iter().flatten().collect(), cards, barred: None }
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
        Self { icon, title: title.to_string(), facts: facts.into(), done: Vec::new(), groups: Vec::new() }
    }

    fn offer(
        &mut self,
        fold: Option<&'static str>,
        choices: impl IntoIterator<Item = Choice>,
        order_form: Option<OrderForm>,
    ) {
        let choices: Vec<Choice> = choices.into_iter().collect();
        if !choices.is_empty() || order_form.is_some() {
            self.groups.push(Group { fold, choices, order_form, is_immediate: false });
        }
    }

    /// An order form if orders like `sample` are legal, and otherwise the reason why they are not.
    fn offer_slip(&mut self, view: &View, fold: &'static str, sample: &Order, order_form: impl FnOnce() -> OrderForm) {
        let choice = Choice::new(view, fold.trim_end_matches('…'), sample);
        match choice.commits {
            Ok(commits) => self.offer(Some(fold), [], Some(OrderForm { commits, ..order_form() })),
            Err(_) => self.offer(Some(fold), [choice], None),
        }
    }
}
