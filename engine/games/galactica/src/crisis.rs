//! Crises and skill checks.

use std::sync::Arc;

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        notice::Topic,
        phrase::Phrase,
        prose::{count, list},
        refusal::{Refusal, refuse},
    },
    tabletop::{
        cards::{self, Id, all_of, find, find_each, take},
        effects::Resolution,
        parsed::{self, ParsedOrder, several, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{CAPRICA, CRISIS_VALUES, Chooser, Skill, SkillCard, check_fault},
    state::{Check, Outcome, Task, Verdict},
};
use crate::{actions::ActionView, effect};

vocabulary!(Branch, "a choice on a Crisis card" {
    Check = "check" | "the check", Alternative = "alternative" | "the alternative", First = "first", Second = "second",
});

const DESTINY_OF_EACH_SKILL: usize = 2;
const DESTINY_IN_A_CHECK: usize = 2;

impl Check {
    /// "difficulty 9 in politics and leadership, with a partial pass at 6"
    pub fn terms(&self) -> String {
        let partial = self.partial_at.map(|partial| format!(", with a partial pass at {partial}")).unwrap_or_default();
        format!("difficulty {} in {}{partial}", self.difficulty, list(&self.colours, "and"))
    }

    pub fn worth(&self, card: &SkillCard) -> i32 {
        if self.colours.contains(&card.skill) { card.value } else { -card.value }
    }
}

impl Referee<'_> {
    pub(super) fn build_destiny(&mut self) {
        let cards: Vec<Id> = Skill::ALL
            .iter()
            .flat_map(|skill| [*skill; DESTINY_OF_EACH_SKILL])
            .filter_map(|skill| self.draw_skill(skill))
            .collect();
        self.secret.destiny = self.shuffled("destiny", cards);
    }

    pub(super) fn draw_crisis(&mut self) {
        let deck = &mut self.secret.crises;
        if let Some(card) = self.luck.draw("crises", &mut deck.cards, &mut deck.discards) {
            self.face(card);
        }
    }

    fn face(&mut self, card: Id) {
        self.open.crisis = Some(card);
        let Some(crisis) = self.open.crisis().cloned() else { return };
        let kind = if crisis.is_super { "Super Crisis" } else { "Crisis" };
        self.announce(Topic::War, format!("{kind}: {}. {}", crisis.name, crisis.text).trim_end());
        self.open.first(crisis.is_blank().then_some(Task::ReadCrisis).into_iter().chain([Task::OpenCrisis]));
    }

    pub(super) fn open_crisis(&mut self) {
        let Some(crisis) = self.open.crisis() else { return };
        let chooser = crisis.chooser.map(|role| match role {
            Chooser::Current => self.open.current,
            Chooser::Admiral => self.open.admiral.unwrap_or(self.open.current),
            Chooser::President => self.open.president.unwrap_or(self.open.current),
        });
        let opening = chooser.map(Task::Choose).or(crisis.difficulty.map(|_| Task::StartCheck));
        let scouted = (self.open.has_scouted && !crisis.is_super)
            .then(|| Task::Cards(vec![Resolution::new(self.open.current, &crisis.name, "may bury crisis")]));
        let effects = if self.company.is_automatic() { Task::ResolveCrisis } else { Task::Effects(self.open.current) };
        (self.open.has_scouted, self.open.branch, self.open.crisis_verdict) = (false, None, None);
        self.open.first(scouted.into_iter().chain(opening).chain([effects, Task::CrisisIcons]));
    }

    /// A choice that is still to be made goes with its title.
    pub(super) fn update_chooser(&mut self) {
        let holder = match self.open.crisis().and_then(|crisis| crisis.chooser) {
            Some(Chooser::Admiral) => self.open.admiral,
            Some(Chooser::President) => self.open.president,
            _ => None,
        };
        for task in &mut self.open.agenda {
            if let Task::Choose(seat) = task {
                *seat = holder.unwrap_or(*seat);
            }
        }
    }

    fn open_check(&mut self, check: Check) {
        for _ in 0..DESTINY_IN_A_CHECK {
            if self.secret.destiny.is_empty() {
                self.build_destiny();
            }
            self.secret.pile.extend(self.secret.destiny.pop());
        }
        self.log(format!(
            "A skill check begins: {}, {}. Destiny adds {}.",
            check.title,
            check.terms(),
            count(self.secret.pile.len(), "card")
        ));
        self.open.check = Some(check);
        let round = self.company.round_from(self.company.left_of(self.open.current));
        let adding = match self.company.is("checks", "at_once") {
            true => vec![Task::ContributeAtOnce(round)],
            false => round.into_iter().map(Task::Contribute).collect(),
        };
        self.open.first(adding.into_iter().chain([Task::ShowCheck]));
    }

    pub(super) fn show_check(&mut self) {
        let (Some(mut check), catalogue) = (self.open.check.take(), Arc::clone(&self.open.cards)) else { return };
        let pile = std::mem::take(&mut self.secret.pile);
        let mut cards: Vec<&SkillCard> = all_of(&catalogue.skills, &pile).collect();
        cards.sort_by_key(|card| (-check.worth(card), card.skill, &card.id));
        let strength: i32 = cards.iter().map(|card| check.worth(card)).sum();
        let (verdict, words) = match check.partial_at {
            _ if strength >= check.difficulty => (Verdict::Pass, "is passed"),
            Some(partial) if strength >= partial => (Verdict::Partial, "is partly passed"),
            _ => (Verdict::Fail, "is failed"),
        };
        let shown = list(cards.iter().map(|card| format!("{} {}", card.skill, card.value)), "and");
        let total = format!("strength {} against {}", strength.to_string().replace('-', "−"), check.difficulty);
        self.announce(
            Topic::War,
            format!("The check for {} {words}, with {total}. The pile held {shown}.", check.title),
        );
        let cards: Vec<Id> = cards.into_iter().map(|card| card.id.clone()).collect();
        cards.iter().for_each(|card| self.discard_skill(card.clone()));
        if self.open.task() == Some(&Task::ResolveCrisis) {
            self.open.crisis_verdict = Some(verdict);
        }
        check.result = Some(Outcome { cards, strength, verdict });
        self.open.check = Some(check);
    }

    pub(super) fn follow_icons(&mut self) {
        let Some(crisis) = self.open.crisis().cloned() else { return };
        let deck = if crisis.is_super { &mut self.secret.super_crises } else { &mut self.secret.crises };
        deck.discards.extend(self.open.crisis.take());
        self.open.first(
            crisis
                .activation
                .map(Task::Activate)
                .into_iter()
                .chain((crisis.jump == Some(true)).then_some(Task::PrepareJump)),
        );
    }
}

pub(super) fn caprica(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let action = view.action(parsed)?;
    if !view.open.player(action.seat).is_revealed {
        refuse!("BSG-4.9", "Only a revealed Cylon uses Caprica.");
    }
    view.stands_at(&action, CAPRICA, "BSG-4.9")?;
    let is_free = view.open.task() == Some(&Task::Act) || (parsed.is_granted && view.open.crisis.is_none());
    if !is_free || view.open.current != action.seat {
        return view.not_now("BSG-4.9", "Caprica is used in your own turn, for one Crisis at a time.");
    }
    let held = all_of(&view.open.cards.crises, &view.seen.hand.super_crises);
    let is_ordinary = parsed.words.len() <= 1 && parsed.words.without(&["crisis"]).is_empty();
    let card = (!is_ordinary)
        .then(|| find(parsed.words, held, "among your Super Crises").map(|card| card.id.clone()))
        .transpose()?;
    effect(move |referee| {
        referee.act(&action, "uses Caprica");
        match card.and_then(|card| take(&mut referee.secret.hands[action.seat.index()].super_crises, &card)) {
            Some(card) => referee.face(card),
            None => referee.draw_crisis(),
        }
    })
}

pub(super) fn describe(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.me()?;
    let Some(crisis) =
        view.open.crisis().filter(|_| view.open.task() == Some(&Task::ReadCrisis) && view.open.current == me)
    else {
        return view.not_now("BSG-5.1", "You have no Crisis card to describe.");
    };
    let (crisis, words) =
        cards::describe(crisis, &CRISIS_VALUES, split(parsed.words, &["with"]).1.unwrap_or(parsed.words), "BSG-5.1")?;
    if let Some((_, why)) = check_fault(&crisis) {
        refuse!("BSG-5.3", "{why}");
    }
    effect(move |referee| {
        referee.log_of(me, format!("describes {}: {words}", crisis.name));
        cards::replace(&mut Arc::make_mut(&mut referee.open.cards).crises, crisis);
        referee.open.then([]);
    })
}

pub(super) fn choose(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, branch) = (view.me()?, Branch::read(parsed.words.text())?);
    if view.open.task() != Some(&Task::Choose(me)) {
        return view.not_now("BSG-5.1", "That choice is not yours to make.");
    }
    let has_check = view.open.crisis().is_some_and(|crisis| crisis.difficulty.is_some());
    match (has_check, branch) {
        (true, Branch::First | Branch::Second) => refuse!("BSG-5.1", "Choose the “check” or the “alternative”."),
        (false, Branch::Check | Branch::Alternative) => {
            refuse!("BSG-5.1", "This card has no check. Choose its “first” or “second” option.")
        }
        _ => {}
    }
    if let Some(crisis) = view.open.crisis().filter(|_| view.company.is_automatic()) {
        let is_met = |branch| view.meets("", "That option", crisis.effect_of(branch), "BSG-5.1");
        // Something must be chosen.
        if has_check || [Branch::First, Branch::Second].into_iter().any(|each| is_met(each).is_ok()) {
            is_met(branch)?;
        }
    }
    effect(move |referee| {
        referee.open.branch = Some(branch);
        referee.log_of(me, format!("chooses the {branch}{}", if has_check { "" } else { " option" }));
        referee.open.then((branch == Branch::Check).then_some(Task::StartCheck));
    })
}

/// "check politics, tactics difficulty 7 partial 4 because …": one that a location or a card calls for.
fn declared_check(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (who, warrant) = (view.who, view.declaration(parsed)?);
    let (colours, numbers) = split(parsed.words, &["difficulty"]);
    let (difficulty, partial) = split(
        numbers.ok_or_else(|| Refusal::unreadable("Give the colours, then “difficulty” and its number."))?,
        &["partial at", "partial"],
    );
    let mut colours: Vec<Skill> = several(colours)?;
    colours.dedup();
    let (difficulty, partial_at) =
        (parsed::number(difficulty)? as i32, parsed::optional_number(partial)?.map(|partial| partial as i32));
    if colours.is_empty() || partial_at.is_some_and(|partial| partial >= difficulty) {
        refuse!("BSG-5.3", "A check has at least one colour, and a partial pass is below its difficulty.");
    }
    if view.open.is_checking() {
        return view.not_now("BSG-5.2", "One check is already under way.");
    }
    let check = Check {
        title: parsed.reason.clone().unwrap_or_default(),
        colours,
        difficulty,
        partial_at,
        added: Vec::new(),
        result: None,
    };
    effect(move |referee| {
        referee.log_of(who, format!("calls a skill check{warrant}"));
        referee.open_check(check);
    })
}

pub(super) fn check(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    if !parsed.words.is_empty() {
        return declared_check(view, parsed);
    }
    let is_due = view.open.task() == Some(&Task::StartCheck) && view.who == Some(view.open.current);
    let Some(crisis) = view.open.crisis().filter(|_| is_due) else {
        return view.not_now("BSG-5.1", "You have no check to start.");
    };
    let check = Check {
        title: crisis.name.to_string(),
        colours: crisis.colours.clone(),
        difficulty: crisis.difficulty.unwrap_or(0),
        partial_at: crisis.partial_at,
        added: Vec::new(),
        result: None,
    };
    effect(move |referee| {
        referee.open.then([]);
        referee.open_check(check);
    })
}

/// "help 2" is the two best cards of the check's colours, and "harm 2" the two best of the others.
fn contribution(view: &View, words: Phrase<'_>) -> Result<Vec<Id>, Refusal> {
    let (cards, hand) = (&view.open.cards.skills, &view.seen.hand.skills);
    let way = [("help", 1), ("harm", -1)].into_iter().find_map(|(word, sign)| Some((words.after(word)?, sign)));
    let Some((most, sign)) = way.filter(|(most, _)| most.starts_with_digit()) else {
        return find_each(words, cards, hand, "in your hand");
    };
    let is_revealed = view.who.is_some_and(|me| view.open.player(me).is_revealed);
    let most = parsed::number(most)?.min(if is_revealed { 1 } else { u32::MAX });
    let worth = |card: &SkillCard| view.open.check.as_ref().map_or(0, |check| sign * check.worth(card));
    let mut best: Vec<&SkillCard> = all_of(cards, hand).filter(|card| worth(card) > 0).collect();
    best.sort_by_key(|card| -worth(card));
    Ok(best.into_iter().take(most as usize).map(|card| card.id.clone()).collect())
}

pub(super) fn contribute(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = view.me()?;
    let is_due = match view.open.task() {
        Some(Task::ContributeAtOnce(seats)) => seats.contains(&me),
        task => task == Some(&Task::Contribute(me)),
    };
    if !is_due {
        return view.not_now("BSG-5.2", "It is not your turn to add to a check. “Plan ahead” lets you commit now.");
    }
    let cards = contribution(view, parsed.words)?;
    if cards.len() > 1 && view.open.player(me).is_revealed {
        refuse!("BSG-5.2", "A revealed Cylon adds 1 card at most.");
    }
    effect(move |referee| {
        referee
            .secret
            .pile
            .extend(cards.iter().filter_map(|card| take(&mut referee.secret.hands[me.index()].skills, card)));
        referee.open.check.iter_mut().for_each(|check| check.added.push((me, cards.len())));
        referee.log_of(
            me,
            format!(
                "adds {} to the check",
                if cards.is_empty() { "nothing".to_owned() } else { count(cards.len(), "card") }
            ),
        );
        match referee.open.agenda.front_mut() {
            Some(Task::ContributeAtOnce(seats)) => seats.retain(|seat| *seat != me),
            _ => referee.open.then([]),
        }
    })
}

pub(super) fn go_on(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&[])?;
    let me = view.me()?;
    let words = match view.open.task() {
        Some(Task::Effects(seat)) if *seat == me => "has no more effects to declare",
        Some(Task::ReadCrisis) if view.open.current == me => "gives the card no values",
        _ => return view.not_now("BSG-4.4", "The game is not waiting for you to continue."),
    };
    effect(move |referee| {
        referee.log_of(me, words);
        referee.open.then([]);
    })
}

/// The one effect on a Crisis card that needs the referee: it goes under the deck, and the next is drawn.
pub(super) fn bury(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["crisis", "the crisis"])?;
    let (who, warrant) = (view.who, view.declaration(parsed)?);
    let is_unbegun = match view.open.task() {
        Some(Task::Choose(_) | Task::StartCheck) => true,
        _ if parsed.is_granted => view.open.agenda.contains(&Task::ResolveCrisis) && !view.open.is_checking(),
        _ => {
            view.open.crisis().is_some_and(|crisis| crisis.difficulty.is_none())
                && view.open.agenda.get(1) == Some(&Task::CrisisIcons)
        }
    };
    let Some(crisis) = view.open.crisis().filter(|_| is_unbegun) else {
        return view.not_now("BSG-4.4", "No Crisis is waiting to be resolved.");
    };
    if crisis.is_super {
        refuse!("BSG-4.9", "A Super Crisis ignores abilities that affect Crisis cards.");
    }
    let name = crisis.name.clone();
    effect(move |referee| {
        referee.log_of(who, format!("puts {name} under the deck{warrant}"));
        while referee.open.agenda.pop_front().is_some_and(|task| task != Task::CrisisIcons) {}
        referee.secret.crises.cards.splice(..0, referee.open.crisis.take());
        referee.open.first([Task::DrawCrisis]);
    })
}

pub(super) fn scout(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&[])?;
    let (me, warrant) = (view.me()?, view.declaration(parsed)?);
    if view.open.current != me || view.open.crisis.is_some() || !view.company.is_automatic() {
        refuse!("BSG-4.4", "That is for a card that the referee plays, in your own turn and before its Crisis.");
    }
    effect(move |referee| {
        referee.open.has_scouted = true;
        referee.log_of(me, format!("may bury this turn’s Crisis{warrant}"));
    })
}
