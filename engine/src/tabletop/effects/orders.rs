//! The orders by which players answer a card, and settle what one owes.

use std::sync::Arc;

use super::{Owed, Resolution, answers::Answer};
use crate::{
    kit::{lookup::stem, name::caseless, notice::Topic, prose::list, refusal::Refusal},
    tabletop::{
        Judged, Referee, Tabletop, View, effect,
        moves::{Choice, Move, NOW},
        parsed::{ParsedOrder, items, quoted, typed},
        shared_orders::with_parts,
    },
};

const DEBTS: &str = "Effects still owed";
/// With more answers than this, they are a list and not buttons.
const MOST_BUTTONS: usize = 6;
const MOST_PRECEDENTS: usize = 200;
const MOST_DEBTS: usize = 50;

/// What tells a change to the board from any other, if the order is one that nobody should make twice.
pub fn mark_of<G: Tabletop>(parsed: &ParsedOrder<'_>, reason: &str) -> Option<String> {
    let plain = |text: &str| caseless(text).replace(['"', '+'], "").replace(['−', '–'], "-");
    let words = || format!("{} {} / {}", stem(parsed.verb.text()), plain(parsed.words.text()), stem(reason));
    G::changes_the_board(parsed).then(words)
}

impl<G: Tabletop> View<G> {
    pub(super) fn carry_out(&self, place: usize, card: &Resolution, answer: &Answer<'_>) -> Judged<G> {
        let act = self.judge_for(card, &answer.order)?;
        let mark = with_parts(&answer.order, |parsed| mark_of::<G>(&parsed, &card.source)).flatten();
        let chosen = answer.targets.first().map(|choice| (choice.value.clone(), choice.label.clone()));
        let by = card.is_repeated.then_some(Some(card.who));
        effect(move |referee| {
            referee.take_step(place, chosen);
            if let Some(mark) = mark {
                Arc::make_mut(referee.company).ledger.applied.push((by, mark));
            }
            act(referee);
        })
    }

    /// Refuses a declaration that someone else has just made, or that a card has made by itself.
    pub(in crate::tabletop) fn is_not_applied(&self, parsed: &ParsedOrder<'_>) -> Result<(), Refusal> {
        let mark = parsed.reason.as_deref().and_then(|reason| mark_of::<G>(parsed, reason));
        let applied = &self.company.ledger.applied;
        match applied.iter().find(|(by, each)| Some(each) == mark.as_ref() && *by != Some(self.who)) {
            None => Ok(()),
            Some((by, _)) => Err(Refusal::unknown(format!(
                "{} has already applied that. If it really happens twice, give another reason.",
                by.map_or_else(|| "The referee".to_owned(), |who| self.company.name(who))
            ))),
        }
    }

    pub(in crate::tabletop) fn as_an_effect(&self, order: &str) -> String {
        let words = G::EFFECTS.and_then(|effects| effects.language.in_words(order).ok());
        words.map_or_else(|| self.with_names(order), |words| words.trim_end_matches('.').to_owned())
    }

    /// The effect that the viewer can close, with its place.
    fn owed(&self) -> Option<(usize, &Resolution, &Owed)> {
        let all = self.resolutions().iter().enumerate().filter_map(|(at, card)| Some((at, card, card.owed.as_ref()?)));
        all.filter(|(_, card, owed)| self.who.is_some_and(|me| me == card.who || owed.asks_everyone))
            .min_by_key(|(_, card, _)| Some(card.who) != self.who)
    }

    fn precedent(&self, owed: &Owed) -> Option<&Vec<String>> {
        let found = self.company.ledger.precedents.iter().find(|(title, _)| *title == owed.title);
        found.map(|(_, orders)| orders).filter(|_| owed.declared.is_empty())
    }

    pub(in crate::tabletop) fn moves_for_cards(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        if let Some(card) = self.own_resolution()
            && let Some(question) = card.steps.first().and_then(|step| self.question_of(card, step))
        {
            let choices = question.answers.iter().map(|answer| Choice::new(&answer.order, Self::label_of(answer)));
            match question.answers.len() {
                ..=MOST_BUTTONS => {
                    moves.extend(choices.map(|it| Move::new(NOW, it.label, format!("answer {}", it.value))))
                }
                _ => moves.push(Move::new(NOW, "Choose", "answer").one(&card.source, "", choices)),
            }
            moves.extend(question.can_decline.then(|| Move::new(NOW, "Do nothing", "answer nothing")));
        }
        if let Some((_, _, owed)) = self.owed() {
            let again = self.precedent(owed).map(|orders| list(orders.iter().map(|it| self.as_an_effect(it)), "and"));
            moves.extend(again.map(|orders| Move::new(NOW, format!("As last time: {orders}"), "repeat")));
            moves.push(match owed.declared.is_empty() {
                true => Move::new(NOW, "It has no effect", "continue with none"),
                false => Move::new(NOW, "Continue", "continue"),
            });
        }
        let debts =
            self.company.ledger.debts.iter().filter_map(|card| card.owed.as_ref()).filter(|_| self.who.is_some());
        let settle = |owed: &Owed| {
            Move::new(DEBTS, format!("{} is settled", owed.title), format!("settle {}", quoted(&owed.title)))
        };
        moves.into_iter().chain(debts.map(settle)).map(Move::vouched).collect()
    }

    pub(in crate::tabletop) fn fallback_for_cards(&self) -> Option<String> {
        if let Some(card) = self.own_resolution() {
            let question = self.question_of(card, card.steps.first()?)?;
            let first = question.answers.first().filter(|_| !question.can_decline);
            return Some(format!("answer {}", first.map_or("nothing", |answer| &answer.order)));
        }
        self.owed().map(|(_, _, owed)| (if owed.declared.is_empty() { "defer" } else { "continue" }).to_owned())
    }
}

pub fn answer<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let me = view.me()?;
    let asked = view.own_resolution().and_then(|card| Some((card, view.question_of(card, card.steps.first()?)?)));
    let (Some((card, question)), Some(place)) = (asked, view.resolutions().iter().position(|card| card.who == me))
    else {
        return Err(Refusal::unknown(format!("No card waits for your choice. {}", view.waiting())));
    };
    if question.can_decline && items(parsed.words).is_empty() {
        let source = card.source.clone();
        return effect(move |referee| {
            referee.take_step(place, None);
            referee.log_of(me, format!("passes over a part of {source}"));
        });
    }
    let typed = parsed.words.text();
    let is_meant = |answer: &&Answer<'_>| answer.order == typed;
    let is_alike = |answer: &&Answer<'_>| {
        let plain = |text: &str| caseless(text).replace('"', "");
        [plain(&answer.order), plain(&view.with_names(&answer.order))].contains(&plain(typed))
    };
    match question.answers.iter().find(is_meant).or_else(|| question.answers.iter().find(is_alike)) {
        Some(answer) => view.carry_out(place, card, answer),
        None => {
            let allowed = question.answers.iter().take(MOST_BUTTONS).map(|answer| view.with_names(&answer.order));
            let allowed = allowed.chain(question.can_decline.then(|| "nothing".to_owned()));
            let allowed = list(allowed.map(|order| format!("“{order}”")), "or");
            Err(Refusal::unknown(format!("{} does not allow that. You can answer {allowed}.", card.source)))
        }
    }
}

fn nothing_owed<T, G: Tabletop>(view: &View<G>) -> Result<T, Refusal> {
    Err(Refusal::unknown(format!("No card’s effects wait for your word. {}", view.waiting())))
}

/// The `continue` of a game that has none of its own.
pub fn nothing_to_close<G: Tabletop>(view: &View<G>, _: &ParsedOrder<'_>) -> Judged<G> {
    nothing_owed(view)
}

impl<G: Tabletop> Referee<'_, G> {
    fn remember(&mut self, title: &str, orders: Vec<String>) {
        let precedents = &mut Arc::make_mut(self.company).ledger.precedents;
        precedents.retain(|(earlier, _)| earlier != title);
        if !orders.is_empty() && precedents.len() < MOST_PRECEDENTS {
            precedents.push((title.to_owned(), orders));
        }
    }
}

/// The `continue` of a card whose effects are owed. None if there is no such card, so that the game's own is meant.
pub fn go_on<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Option<Judged<G>> {
    let ((place, card, owed), who) = (view.owed()?, view.who);
    let has_none = !parsed.words.is_empty() && items(parsed.words.without(&["with"])).is_empty();
    if owed.declared.is_empty() && !has_none {
        let advice = "Declare them, or say that there are none: “continue with none”.";
        return Some(Err(Refusal::unknown(format!("The effects of {} are still owed. {advice}", owed.title))));
    }
    // The next time, another player will be the one who meets the card.
    let name = &view.company.names[card.who.index()];
    let general = |order: &String| {
        let (order, bare) = (format!("{order} "), format!(" {name} "));
        order.replace(&format!(" {} ", typed(name)), " [me] ").replace(&bare, " [me] ").trim_end().to_owned()
    };
    let (title, orders) = (owed.title.clone(), owed.declared.iter().map(general).collect::<Vec<_>>());
    Some(effect(move |referee| {
        referee.close_resolution(place);
        match orders.is_empty() {
            true => referee.log_of(who, format!("says that there is no effect from {title}")),
            false => referee.log_of(who, "has no more effects to declare"),
        }
        referee.remember(&title, orders);
    }))
}

pub fn repeat<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    parsed.is_bare(&[])?;
    let Some((place, _, owed)) = view.owed() else { return nothing_owed(view) };
    let missing = || Refusal::unknown(format!("There is no earlier declaration to repeat for {}.", owed.title));
    let (steps, title, who) = (view.precedent(owed).cloned().ok_or_else(missing)?, owed.title.clone(), view.who);
    effect(move |referee| {
        referee.log_of(who, format!("declares the same as last time for {title}"));
        referee.change_resolution(place, |card| (card.steps, card.owed, card.is_repeated) = (steps, None, true));
    })
}

/// The default. It passes the question to the others, and from them to the list of debts.
pub fn defer<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    parsed.is_bare(&[])?;
    let Some((place, _, owed)) = view.owed() else { return nothing_owed(view) };
    let Owed { title, asks_everyone, .. } = owed.clone();
    effect(move |referee| {
        if !asks_everyone {
            referee.change_resolution(place, |card| card.owed.iter_mut().for_each(|owed| owed.asks_everyone = true));
            return referee
                .announce(Topic::Campaign, format!("The others are asked to declare the effects of {title}."));
        }
        let debt = referee.close_resolution(place);
        let debts = &mut Arc::make_mut(referee.company).ledger.debts;
        debts.extend(debt.filter(|_| debts.len() < MOST_DEBTS));
        referee.announce(Topic::Campaign, format!("Play goes on, and the effects of {title} are still owed."));
    })
}

pub fn settle<G: Tabletop>(view: &View<G>, parsed: &ParsedOrder<'_>) -> Judged<G> {
    let (me, typed, debts) = (view.me()?, stem(parsed.words.text()), &view.company.ledger.debts);
    let title = |card: &Resolution| card.owed.as_ref().map(|owed| owed.title.clone()).unwrap_or_default();
    let Some(at) = debts.iter().position(|card| [stem(&title(card)), stem(&card.source)].contains(&typed)) else {
        let owed = list(debts.iter().map(|card| format!("“{}”", title(card))), "and");
        let fault =
            if debts.is_empty() { "Nothing is owed.".to_owned() } else { format!("That is not owed, only {owed}.") };
        return Err(Refusal::unknown(fault));
    };
    let title = title(&debts[at]);
    effect(move |referee| {
        Arc::make_mut(referee.company).ledger.debts.remove(at);
        referee.log_of(me, format!("says that the effects of {title} are settled"));
    })
}
