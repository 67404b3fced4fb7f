//! What a card's next step allows its player, as their own view shows it.

use super::{
    Condition, Resolution,
    language::{Step, steps, targets_in},
};
use crate::{
    kit::{prose::capitalized, refusal::Refusal},
    tabletop::{Judged, Tabletop, View, moves::Choice},
};

/// One way to carry out a step.
#[derive(Clone)]
pub(super) struct Answer<'a> {
    pub order: String,
    template: &'a str,
    /// What stands for each of its targets.
    pub targets: Vec<Choice>,
}

pub(super) struct Question<'a> {
    pub answers: Vec<Answer<'a>>,
    pub can_decline: bool,
    /// Nobody else can tell how many answers there are.
    pub is_secret: bool,
}

impl<G: Tabletop> View<G> {
    /// The cards that are being resolved.
    pub fn resolutions(&self) -> &[Resolution] {
        G::EFFECTS.map_or(&[], |effects| (effects.in_hand)(&self.open))
    }

    /// The one that waits for the viewer's choice.
    pub(in crate::tabletop) fn own_resolution(&self) -> Option<&Resolution> {
        self.resolutions().iter().find(|each| Some(each.who) == self.who).filter(|each| each.owed.is_none())
    }

    /// One that cannot be read does not hold.
    pub fn holds(&self, side: &str, condition: &str) -> bool {
        condition.is_empty()
            || G::EFFECTS.is_some_and(|effects| {
                let fact = |name: &str| (effects.fact)(self, side, name);
                Condition::read(condition, effects.language).is_ok_and(|each| each.holds(effects.language, fact))
            })
    }

    fn choices_for(&self, card: &Resolution, name: &str) -> Vec<Choice> {
        let players = || self.company.seats().zip(self.players());
        match name {
            "me" => players().filter(|(seat, _)| *seat == card.who).map(|(_, choice)| choice).collect(),
            "player" => self.players(),
            "other player" => players().filter(|(seat, _)| *seat != card.who).map(|(_, choice)| choice).collect(),
            "same" => card.chosen.iter().map(|(value, label)| Choice::new(value, label)).collect(),
            _ => G::EFFECTS.map(|effects| (effects.targets)(self, &card.side, name)).unwrap_or_default(),
        }
    }

    /// Legal or not; and whether a secret went into them.
    fn fillings<'a>(&self, card: &Resolution, template: &'a str) -> (Vec<Answer<'a>>, bool) {
        let (mut answers, mut is_secret) =
            (vec![Answer { order: template.to_owned(), template, targets: vec![] }], false);
        for written in targets_in(template) {
            let target = G::EFFECTS.and_then(|effects| effects.language.target(written).ok());
            let mut choices = target.map(|target| self.choices_for(card, target.name)).unwrap_or_default();
            choices.dedup();
            is_secret |= target.is_some_and(|target| target.is_secret) && !choices.is_empty();
            let with = |answer: &Answer<'a>, choice: &Choice| {
                let targets = [&answer.targets[..], std::slice::from_ref(choice)].concat();
                Answer { order: answer.order.replacen(written, &choice.value, 1), template, targets }
            };
            answers =
                answers.iter().flat_map(|answer| choices.iter().map(move |choice| with(answer, choice))).collect();
        }
        (answers, is_secret)
    }

    pub(super) fn judge_for(&self, card: &Resolution, order: &str) -> Judged<G> {
        let line = if card.side.is_empty() { order.to_owned() } else { format!("as {}: {order}", card.side) };
        self.judge_granted(&line, &card.source)
    }

    /// None for a step that gives no order.
    pub(super) fn question_of<'a>(&self, card: &Resolution, step: &'a str) -> Option<Question<'a>> {
        let Step::Orders { is_optional, alternatives, .. } = Step::of(step) else { return None };
        let (mut answers, mut is_secret) = (Vec::new(), false);
        for (fillings, has_secret) in alternatives.into_iter().map(|template| self.fillings(card, template)) {
            answers.extend(fillings.into_iter().filter(|answer| self.judge_for(card, &answer.order).is_ok()));
            is_secret |= has_secret;
        }
        Some(Question { can_decline: is_optional || answers.is_empty(), answers, is_secret })
    }

    pub(super) fn label_of(answer: &Answer<'_>) -> String {
        let name = |at: usize, _: &_| answer.targets.get(at).map(|choice| choice.label.clone()).unwrap_or_default();
        let words = G::EFFECTS.and_then(|effects| effects.language.order_in_words(answer.template, &name).ok());
        capitalized(words.as_deref().unwrap_or(&answer.order))
    }

    /// Refuses a card whose requirement fails.
    pub fn meets(&self, side: &str, source: &str, effect: &str, rule: &'static str) -> Result<(), Refusal> {
        for step in steps(effect) {
            if let (Step::Requirement(condition), Some(effects)) = (Step::of(&step), G::EFFECTS)
                && !self.holds(side, condition)
            {
                let words = Condition::read(condition, effects.language)?.in_words(effects.language);
                return Err(Refusal::by(rule, format!("{source} can be used only if {words}.")));
            }
        }
        Ok(())
    }

    /// Also refuses one that would be wasted, since something that it must do cannot be done.
    pub fn can_use(&self, side: &str, source: &str, effect: &str, rule: &'static str) -> Result<(), Refusal> {
        self.meets(side, source, effect, rule)?;
        let card = Resolution::new(self.me()?, source, effect).for_side(side.to_owned());
        for step in card.steps.iter().filter(|step| !step.contains("[same]")) {
            let Step::Orders { condition: "", is_optional: false, alternatives } = Step::of(step) else { continue };
            let mut answers = alternatives.into_iter().flat_map(|template| self.fillings(&card, template).0);
            if !answers.any(|answer| self.judge_for(&card, &answer.order).is_ok()) {
                let words = G::EFFECTS.and_then(|effects| effects.language.in_words(step).ok()).unwrap_or_default();
                return Err(Refusal::by(
                    rule,
                    format!("{source} would be wasted, as this cannot be done now: {words}"),
                ));
            }
        }
        Ok(())
    }
}
