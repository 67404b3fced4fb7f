//! Attempts, dilemmas and annexing.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        notice::Topic,
        prose::{count, list},
        refusal::{Refusal, refuse},
    },
    tabletop::{
        cards::by_id,
        parsed::{self, ParsedOrder, optional_number, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{Mission, Pile, Terrain},
    state::{Attempt, SideId},
};
use crate::{effect, turns::TurnView};

fn described(mission: &Mission) -> Result<(Terrain, u32), Refusal> {
    match mission.kind.zip(mission.points) {
        Some(values) => Ok(values),
        None => refuse!(
            "GG-4.6",
            "The referee needs that mission’s values. First order “describe {} with kind planet, points 30”, or \
             whatever it shows.",
            mission.name
        ),
    }
}

impl Referee<'_> {
    /// What each attempt still owes. With every suitable pile empty, the rest are waived (GG-R6).
    pub(super) fn count_dilemmas(&mut self) {
        for at in 0..self.open.attempts.len() {
            let Attempt { side, mission, .. } = self.open.attempts[at];
            let (mission, piles) =
                (&self.open.missions[mission], &self.secret.sides[self.open.dealer_for(side)].dilemmas);
            let has_any = Pile::ALL
                .iter()
                .any(|pile| mission.kind.is_some_and(|kind| pile.suits(kind)) && !piles[*pile as usize].is_empty());
            let faced = self.open.sides[side].faced.get(&mission.id).copied().unwrap_or(0);
            self.open.attempts[at].owed = if has_any { mission.dilemmas().saturating_sub(faced) } else { 0 };
        }
    }

    fn put_dilemma_away(&mut self, side: SideId) {
        let dealer = self.open.dealer_for(side);
        let dilemma = self
            .open
            .attempts
            .iter_mut()
            .find(|attempt| attempt.side == side)
            .and_then(|attempt| attempt.dilemma.take());
        self.open.sides[dealer].unique.extend(dilemma);
    }

    pub(super) fn break_off(&mut self, side: SideId) {
        self.put_dilemma_away(side);
        self.open.attempts.retain(|attempt| attempt.side != side);
    }

    /// In paired play, the other seat may be attempting it too.
    fn close_attempts_on(&mut self, mission: usize) {
        let sides: Vec<SideId> = self
            .open
            .attempts
            .iter()
            .filter(|attempt| attempt.mission == mission)
            .map(|attempt| attempt.side)
            .collect();
        sides.into_iter().for_each(|side| self.break_off(side));
    }
}

#[easy_ext::ext(MissionView)]
pub(crate) impl View {
    fn attempting(&self, parsed: &ParsedOrder<'_>, suits: impl Fn(&Attempt) -> bool) -> Result<Attempt, Refusal> {
        let side = self.in_turn(parsed, |side| self.open.attempt_of(side).is_some_and(&suits))?;
        self.open.attempt_of(side).cloned().ok_or_else(|| Refusal::by("GG-4.4", "You are not attempting a mission."))
    }

    fn free_to_set_out(&self, parsed: &ParsedOrder<'_>) -> Result<SideId, Refusal> {
        let side = self.in_turn(parsed, |side| self.open.attempt_of(side).is_none())?;
        if self.open.attempt_of(side).is_some() {
            refuse!("GG-4.4", "Your attempt is still open. Complete it, or order “stop”.");
        }
        Ok(side)
    }
}

pub(super) fn attempt(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (side, at) = (view.free_to_set_out(parsed)?, view.mission(parsed.words)?);
    let mission = &view.open.missions[at];
    if view.open.progress[at].is_done() {
        refuse!("GG-4.4", "{} has been completed.", mission.name);
    }
    described(mission)?;
    view.open.can_do(side, at)?;
    let name = mission.name.clone();
    effect(move |referee| {
        let seat = &mut referee.open.sides[side];
        let there = seat.fleet.iter_mut().filter(|ship| seat.is_worked && ship.at == at && !ship.has_acted);
        let mut ships = Vec::new();
        for ship in there {
            ship.has_acted = true;
            ships.push(ship.number);
        }
        referee.open.attempts.push(Attempt { side, mission: at, dilemma: None, owed: 0, ships });
        referee.count_dilemmas();
        let (owed, dealer) = (
            referee.open.attempt_of(side).map_or(0, |attempt| attempt.owed),
            referee.open.sides[referee.open.dealer_for(side)].name(),
        );
        referee.log_side(side, format!("attempts {name}, with {} of {dealer}’s to face", count(owed, "dilemma")));
    })
}

pub(super) fn reveal(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (typed, open) = (parsed.words.without(&["from"]).text().replace("dual", "space planet"), &view.open);
    let pile = (!typed.is_empty() && !typed.eq_ignore_ascii_case("any")).then(|| Pile::read(&typed)).transpose()?;
    let named = parsed.side.map(|name| open.side_named(name)).transpose()?;
    let is_mine = |dealer: SideId| {
        named.is_none_or(|named| named == dealer)
            && view.who.map_or(open.sides[dealer].is_eliminated, |me| open.sides[dealer].holder == me)
    };
    let due = || open.attempts.iter().filter(|attempt| attempt.dilemma.is_none() && attempt.owed > 0);
    let Some(attempt) = due().find(|attempt| is_mine(open.dealer_for(attempt.side))) else {
        return match open.attempts.iter().find(|attempt| is_mine(open.dealer_for(attempt.side))) {
            Some(attempt) if attempt.dilemma.is_some() => {
                refuse!("GG-4.4", "Dilemmas are revealed one at a time, and one is face up.")
            }
            Some(_) => refuse!("GG-4.6", "That attempt has met all its dilemmas."),
            None => view.not_now("GG-4.4", "Only the seat that faces an attempt reveals its dilemmas."),
        };
    };
    let (side, dealer, mission) = (attempt.side, open.dealer_for(attempt.side), &open.missions[attempt.mission]);
    let (terrain, _) = described(mission)?;
    if pile.is_some_and(|pile| !pile.suits(terrain)) {
        let piles = list(Pile::ALL.iter().filter(|pile| pile.suits(terrain)).map(|pile| pile.title()), "or");
        refuse!(
            if terrain == Terrain::Space { "GG-4.5" } else { "GG-R6" },
            "A {terrain} mission takes the {piles} pile."
        );
    }
    let is_open = |pile: &Pile| pile.suits(terrain) && view.seen.held[dealer].dilemmas[*pile as usize] > 0;
    if let Some(pile) = pile.filter(|pile| !is_open(pile)) {
        refuse!("GG-R6", "The {} pile is empty.", pile.title());
    }
    // Nobody chooses their own dilemmas.
    let chosen = pile.filter(|_| Some(open.sides[side].holder) != view.who);
    let piles: Vec<Pile> =
        chosen.map_or_else(|| Pile::ALL.iter().copied().filter(is_open).collect(), |pile| vec![pile]);
    let (mission, by_host) = (mission.id.clone(), if view.who.is_none() { ", by the host’s hand" } else { "" });
    effect(move |referee| {
        let at = if piles.len() > 1 { referee.luck.pick(&format!("piles of side {dealer}"), piles.len()) } else { 0 };
        let Some(&pile) = piles.get(at) else { return };
        let own = &mut referee.secret.sides[dealer];
        let Some(card) = own.dilemmas[pile as usize].pop().and_then(|id| by_id(&own.list, &id).cloned()) else {
            return;
        };
        referee.show(dealer, &card);
        *referee.open.sides[side].faced.entry(mission).or_default() += 1;
        referee
            .open
            .attempts
            .iter_mut()
            .filter(|attempt| attempt.side == side)
            .for_each(|attempt| attempt.dilemma = Some(card.id.clone()));
        referee.log_side(dealer, format!("reveals {} from its {} pile{by_host}", card.name, pile.title()));
        referee.open.resolve(side, &card, &card.on_meet);
    })
}

pub(super) fn go_on(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&[])?;
    let (attempt, warrant) = (view.attempting(parsed, |attempt| attempt.dilemma.is_some())?, parsed.warrant());
    if attempt.dilemma.is_none() {
        return view.not_now("GG-4.4", "No dilemma is face up.");
    }
    effect(move |referee| {
        referee.put_dilemma_away(attempt.side);
        referee.log_side(attempt.side, format!("gets past the dilemma{warrant}"));
    })
}

pub(super) fn stop(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&[])?;
    let (attempt, warrant) = (view.attempting(parsed, |_| true)?, parsed.warrant());
    let how = match attempt.dilemma {
        Some(_) => "is stopped by the dilemma",
        None if view.open.can_do(attempt.side, attempt.mission).is_err() => "no longer has the crew for the mission",
        None => "breaks off its attempt",
    };
    effect(move |referee| {
        referee.break_off(attempt.side);
        referee.log_side(attempt.side, format!("{how}{warrant}"));
    })
}

pub(super) fn complete(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let claimed = optional_number(Some(split(parsed.words.without(&["for"]), &["point"]).0))?;
    let Attempt { side, mission: at, dilemma, owed, .. } = view.attempting(parsed, |attempt| attempt.owed == 0)?;
    let mission = &view.open.missions[at];
    if dilemma.is_some() || owed > 0 {
        refuse!(
            "GG-4.6",
            "There {} still to get past.",
            match owed + u32::from(dilemma.is_some()) {
                1 => "is 1 dilemma".to_owned(),
                more => format!("are {more} dilemmas"),
            }
        );
    }
    let (most, name) = (described(mission)?.1, mission.name.clone());
    view.open.can_do(side, at)?;
    let claimed =
        view.open.worked_points(side, at).filter(|_| mission.variable == Some(true)).map(|it| it.min(most)).or(claimed);
    let points = match (mission.variable == Some(true), claimed) {
        (true, Some(points)) if points <= most => points,
        (true, _) => refuse!("GG-4.6", "{name} is worth up to {most}. Say how many points you score."),
        (false, Some(points)) if points != most => {
            refuse!("GG-7.3", "{name} is worth {most}. Declare any bonus with “adjust points”.")
        }
        (false, _) => most,
    };
    effect(move |referee| {
        referee.close_attempts_on(at);
        referee.open.progress[at].completed_by = Some(side);
        referee.award(side, points as i32, format!("Completed {name}"));
        referee.announce(
            Topic::War,
            format!("{} completes {name}, for {points} points.", referee.open.sides[side].name()),
        );
        referee.reward(side, at);
    })
}

pub(super) fn annex(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (name, cunning) = parsed
        .words
        .cuts(&["with cunning", "cunning"])
        .last()
        .ok_or_else(|| Refusal::unreadable("Give your Cunning total."))?;
    let name = if name.split_at(name.len().saturating_sub(1)).1.after("with").is_some() {
        name.split_at(name.len() - 1).0
    } else {
        name
    };
    let (side, at, cunning, open) =
        (view.free_to_set_out(parsed)?, view.mission(name)?, parsed::number(cunning)?, &view.open);
    let (mission, affiliation) = (&open.missions[at], open.sides[side].affiliation);
    let left = open
        .missions
        .iter()
        .zip(&open.progress)
        .filter(|(mission, progress)| !progress.is_done() && mission.icons.contains(&affiliation))
        .count();
    if left > 0 {
        refuse!(
            "GG-6.2",
            "Annexing is for a seat with no missions left to score, and {} with the {affiliation} icon {} unfinished.",
            count(left, "mission"),
            if left == 1 { "is" } else { "are" }
        );
    }
    let ((terrain, points), value) = (described(mission)?, view.company.number("annex_value"));
    if value == 0 {
        refuse!("GG-R11", "The host must first enter the value of Annexation Rights, in the house rules.");
    }
    if terrain == Terrain::Space || open.progress[at].annexed_by.is_some() {
        refuse!("GG-R11", "You can annex only a planet mission that nobody has annexed yet.");
    }
    if open.sides[side].is_worked && cunning > open.team_at(side, at).cunning {
        refuse!("GG-6.3", "Your crews at that mission have a Cunning of {}.", open.team_at(side, at).cunning);
    }
    if cunning <= points {
        refuse!("GG-6.3", "Your Cunning must be greater than the mission’s {points} points.");
    }
    let name = mission.name.clone();
    effect(move |referee| {
        referee.close_attempts_on(at);
        referee.open.progress[at].annexed_by = Some(side);
        referee.award(side, value as i32, format!("Annexed {name}"));
        referee.announce(
            Topic::War,
            format!(
                "{} annexes {name} with a declared Cunning of {cunning}, for {value} points.",
                referee.open.sides[side].name()
            ),
        );
    })
}
