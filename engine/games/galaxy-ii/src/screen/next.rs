//! The one step that the screen puts forward: the first of the routine that has something legal to do.

use galaxy_engine::kit::{lookup::Vocabulary, prose::count};

use super::{Choice, Focus, Outlook, Spot, Step, bulk, empire::research, guide, review, waiting};
use crate::{
    check::check,
    model::{Phase, Progress},
    order::Order,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Give(Choice),
    /// It needs a choice that only the player can make.
    Open(String, Spot),
    /// With its label.
    EndTurn(&'static str),
    /// In practice: ends the turn, if there is one, and the day with it.
    EndDay,
    Wait,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Next {
    pub action: Action,
    pub why: String,
    /// If it cannot be undone.
    pub warning: Option<String>,
    /// Where the player can choose for themselves.
    pub other: Option<(&'static str, Focus)>,
    /// Where skipping it leads.
    pub skip: Option<Step>,
}

impl Next {
    pub(super) fn new(action: Action, why: impl Into<String>) -> Self {
        Self { action, why: why.into(), warning: None, other: None, skip: None }
    }

    fn or(self, label: &'static str, focus: Focus) -> Self {
        Self { other: Some((label, focus)), ..self }
    }
}

/// What a button that commits does besides its own order, as the end of a sentence.
pub(super) fn side_effects(outlook: &Outlook) -> Option<String> {
    match (outlook.lines.is_empty(), review::uncollected(outlook)) {
        (true, None) => None,
        (false, None) => Some("also carries out your draft up to itself.".to_owned()),
        (true, Some(planets)) => Some(format!("can also end today’s collecting. {planets}")),
        (false, Some(planets)) => {
            Some(format!("also carries out your draft up to itself, and can end today’s collecting. {planets}"))
        }
    }
}

fn routine(outlook: &Outlook, step: Step, is_guided: bool) -> Option<Next> {
    let give = |choice: Option<Choice>, why: &str| {
        Some(Next::new(Action::Give(choice.filter(|choice| choice.commits.is_ok())?), why))
    };
    let [economy, expansion, military] = Phase::ALL.map(|phase| outlook.during(phase));
    match step {
        Step::Build | Step::Prepare | Step::Attack if !is_guided => None,
        Step::Build => guide::build(economy),
        Step::Collect => {
            let why = "Takes what you have least of. To choose, or to build, tap a planet.";
            Some(give(bulk::collect_everywhere(economy), why)?.or("Other ways", Focus::Planets))
        }
        Step::Grow => give(bulk::grow_all(expansion), "More people yield more, and staff more buildings."),
        Step::Explore if expansion.calendar.cap_closed => {
            give(bulk::explore_all(expansion), "The galaxy is full, so the dice can bring only science.")
        }
        Step::Explore => give(bulk::explore_all(expansion), "The dice may find a planet, or science."),
        Step::Colonize => {
            let why = "A colony counts towards victory at once.";
            Some(give(bulk::colonize_best(expansion), why)?.or("Choose another", Focus::Planets))
        }
        Step::Research => {
            let cheapest = guide::worth_researching(expansion).map(|technology| research(expansion, technology));
            Some(give(cheapest, "The cheapest that you could use.")?.or("Choose another", Focus::Empire))
        }
        Step::Prepare => guide::prepare(military),
        Step::Attack => guide::attack(military),
        Step::Reinforce => {
            let why = "Spends all your minerals on units. Skip it to save them for building.";
            Some(give(bulk::reinforce_evenly(military), why)?.or("Choose forces", Focus::Forces))
        }
        Step::End => None,
    }
}

fn ending(outlook: &Outlook, is_practice: bool) -> Next {
    let view = outlook.during(Phase::Military);
    let action = match view.me.catching_up {
        Some(_) => Action::EndTurn("End this missed turn"),
        None if is_practice => Action::EndDay,
        None => Action::EndTurn("End turn"),
    };
    let carried = match outlook.lines.len() {
        0 => String::new(),
        orders => format!(" It carries out the {} in your draft.", count(orders, "order")),
    };
    let warning = Some(format!("This cannot be undone.{carried}"));
    match review::unused(outlook).as_slice() {
        [] => Next { warning, ..Next::new(action, "Nothing is left unused.") },
        [first, ..] => Next { warning, ..Next::new(action, &first.text).or("See what is unused", Focus::Unused) },
    }
}

/// None while an attack waits for its answer, which has the screen to itself.
pub fn next(outlook: &Outlook, from: Step, is_practice: bool) -> Option<Next> {
    let (start, view) = (outlook.before_the_turn(), outlook.during(Phase::Military));
    if !start.incoming.is_empty() {
        return None;
    }
    let open = |label: &str, focus| Action::Open(label.to_owned(), Spot { step: from, focus });
    if let Some(card) = waiting::cards(start).into_iter().next() {
        let why = format!("{}. {}", card.title, card.facts);
        let first = card.groups.into_iter().flat_map(|group| group.choices).find(|choice| choice.commits.is_ok());
        return Some(match first.filter(|_| start.me.planets.iter().all(|planet| planet.excess() == 0)) {
            Some(choice) => warned(outlook, Next::new(Action::Give(choice), why).or("Other ways", Focus::Waiting)),
            None => Next::new(open("Choose", Focus::Waiting), why),
        });
    }
    if let Err(refusal) = check(view, &Order::End) {
        return Some(match (view.me.turn().progress == Progress::Ended, is_practice) {
            (true, true) => Next::new(Action::EndDay, "Your turn is done. End the day, and the bots will play."),
            (true, false) => Next::new(Action::Wait, "Your turn is done. The next one starts when the day ends."),
            (false, true) => Next::new(Action::EndDay, refusal.message),
            (false, false) => Next::new(Action::Wait, refusal.message),
        });
    }
    if let Some((number, refusal)) = outlook.refused() {
        let why = format!("Line {number} of your draft is refused. {}", refusal.message);
        return Some(Next::new(open("Mend your orders", Focus::Orders), why));
    }
    let mut steps = Step::ALL.iter().copied().filter(|step| *step >= from);
    let found = steps.find_map(|step| Some(Next { skip: step.following(), ..routine(outlook, step, is_practice)? }));
    Some(found.map_or_else(|| ending(outlook, is_practice), |next| warned(outlook, next)))
}

fn warned(outlook: &Outlook, next: Next) -> Next {
    let commits = matches!(&next.action, Action::Give(choice) if choice.commits == Ok(true));
    let warning = || match side_effects(outlook) {
        Some(effects) => format!("This cannot be undone. It {effects}"),
        None => "This cannot be undone.".to_owned(),
    };
    Next { warning: commits.then(warning), ..next }
}
