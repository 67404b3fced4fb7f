//! Civilian ships. Each in space has a letter, and is given its face when someone first sees it.

use galaxy_engine::{
    kit::{notice::Topic, refusal::refuse},
    tabletop::{
        cards::{Id, by_id, name_of},
        parsed::ParsedOrder,
    },
};

use super::{
    Judged, Referee, View,
    combat::{CombatView, Named, Piece},
    state::{AREAS, Area, Inspected, Open},
};
use crate::{actions::ActionView, effect};

impl Open {
    pub fn civilians_in(&self, area: Area) -> impl Iterator<Item = char> {
        self.convoy.iter().filter(move |(_, each)| *each == area).map(|(letter, _)| *letter)
    }

    /// Gives a letter to each ship that lacks one.
    pub(super) fn letter_civilians(&mut self) {
        for area in AREAS {
            let (ships, mut kept) = (self.space(area).civilians as usize, 0..);
            self.convoy.retain(|(_, each)| *each != area || kept.next() < Some(ships));
            for _ in self.civilians_in(area).count()..ships {
                let free = ('A'..='Z').find(|letter| self.convoy.iter().all(|(taken, _)| taken != letter));
                self.convoy.extend(free.map(|letter| (letter, area)));
            }
        }
    }
}

impl Referee<'_> {
    /// Returns how many there were to place.
    pub(super) fn place_civilians(&mut self, area: Area, ships: u32) -> u32 {
        let placed = self.secret.civilians.split_off(self.secret.civilians.len().saturating_sub(ships as usize));
        self.open.space_mut(area).civilians += placed.len() as u32;
        self.secret.civilians_in_space.extend_from_slice(&placed);
        self.open.letter_civilians();
        placed.len() as u32
    }

    /// Takes that ship out of space, or else the area's first, and returns its face.
    fn lift_civilian(&mut self, area: Area, letter: Option<char>) -> Option<Id> {
        let letter = letter.or(self.open.civilians_in(area).next());
        self.open.space_mut(area).civilians -= 1;
        self.open.convoy.retain(|(each, _)| Some(*each) != letter);
        let seen = self.secret.inspected.extract_if(.., |ship| Some(ship.letter) == letter).next();
        seen.map(|ship| ship.face).or_else(|| self.secret.civilians_in_space.pop())
    }

    /// They go back unseen.
    pub(super) fn recall_civilians(&mut self, area: Area, ships: u32, mut letter: Option<char>) {
        let faces: Vec<Id> = (0..ships).filter_map(|_| self.lift_civilian(area, letter.take())).collect();
        self.secret.civilians.extend(faces.into_iter().rev());
        self.luck.shuffle("civilians", &mut self.secret.civilians);
    }

    /// From an area, or else from the pool.
    pub(super) fn destroy_civilian(&mut self, area: Option<Area>, letter: Option<char>) {
        let face = if let Some(area) = area { self.lift_civilian(area, letter) } else { self.secret.civilians.pop() };
        let Some(id) = face else { return };
        let changes = by_id(&self.open.cards.civilians, &id).map(|ship| ship.changes()).unwrap_or_default();
        let (name, losses) = (name_of(&self.open.cards.civilians, &id), self.turn_dials(changes));
        self.open.civilians_lost.push(id);
        self.announce(Topic::Loss, format!("The civilian ship {name} is destroyed: {losses}."));
    }
}

pub(super) fn inspect(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (named, me, warrant) = (Named::read(parsed.words)?, view.me()?, view.declaration(parsed)?);
    let area = view.area_of(&named, "BSG-R18")?;
    let letter = named.letter.or(view.open.civilians_in(area).next()).filter(|_| named.piece == Piece::Civilian);
    let Some(letter) = letter else { refuse!("BSG-R18", "Only a civilian ship has a face to look at.") };
    effect(move |referee| {
        let secret = &mut *referee.secret;
        match secret.inspected.iter_mut().find(|ship| ship.letter == letter) {
            Some(ship) => ship.by.push(me),
            None => secret.inspected.extend(secret.civilians_in_space.pop().map(|face| Inspected {
                letter,
                face,
                by: vec![me],
            })),
        }
        referee.log_of(me, format!("looks at civilian ship {letter}{warrant}"));
    })
}
