//! What is on the table, what is hidden, and what one viewer sees of that.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use galaxy_engine::{
    kit::{
        chance::Chance,
        lookup::{Vocabulary, vocabulary},
        name::Name,
        seat::Seat,
    },
    tabletop::{
        Who,
        cards::{Id, all_of, redeal, sorted, tally},
        effects::Resolution,
    },
};
use serde::{Deserialize, Serialize};

use super::{
    affiliation::{Affiliation, Role},
    cards::{Card, Mission},
    fleet::Ship,
    list::Listed,
};

vocabulary!(#[derive(Default)] Phase, "a phase" {
    #[default] Claiming = "claiming", Decks = "decks", Direction = "direction", Seeding = "seeding", Play = "play",
});

/// A place in `Open::sides`, which is fixed once every seat is claimed.
pub type SideId = usize;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    pub affiliation: Affiliation,
    pub role: Role,
    pub holder: Seat,
    pub has_deck: bool,
    /// Its deck has numbered cards or blank types, so it could not be fully checked.
    pub is_on_trust: bool,
    /// Where a Bureaucracy or a Militia begins.
    pub start: Option<String>,
    /// Its cards that have been face up.
    pub shown: Arc<Vec<Card>>,
    pub in_play: Vec<Id>,
    pub recycle: Vec<Id>,
    pub unique: Vec<Id>,
    /// By mission.
    pub faced: BTreeMap<Id, u32>,
    pub is_eliminated: bool,
    pub eliminations: u32,
    /// Its deck has values for the base game, so the referee works its turns.
    #[serde(default)]
    pub is_worked: bool,
    #[serde(default)]
    pub home: Option<usize>,
    #[serde(default)]
    pub fleet: Vec<Ship>,
    #[serde(default)]
    pub outpost_hits: u32,
    #[serde(default)]
    pub turns: u32,
    /// Cards played in this turn, and the Cunning that they have added.
    #[serde(default)]
    pub plays: u32,
    #[serde(default)]
    pub inspiration: u32,
    /// The one that it has completed, while cards do their part for that.
    #[serde(default)]
    pub last_mission: Option<usize>,
}

impl Side {
    pub(super) fn new(affiliation: Affiliation, role: Role, holder: Seat) -> Self {
        Self {
            affiliation,
            role,
            holder,
            has_deck: false,
            is_on_trust: false,
            start: None,
            shown: Arc::default(),
            in_play: Vec::new(),
            recycle: Vec::new(),
            unique: Vec::new(),
            faced: BTreeMap::new(),
            is_eliminated: false,
            eliminations: 0,
            is_worked: false,
            home: None,
            fleet: Vec::new(),
            outpost_hits: 0,
            turns: 0,
            plays: 0,
            inspiration: 0,
            last_mission: None,
        }
    }

    pub fn name(&self) -> String {
        if self.role == Role::Whole {
            self.affiliation.to_string()
        } else {
            format!("{} {}", self.affiliation, self.role)
        }
    }

    pub fn cards_in_play(&self) -> impl Iterator<Item = &Card> {
        all_of(&self.shown, &self.in_play)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub completed_by: Option<SideId>,
    pub annexed_by: Option<SideId>,
    /// The owner of each card that is seeded face down under it.
    pub seeded: Vec<SideId>,
}

impl Progress {
    pub fn is_done(&self) -> bool {
        self.completed_by.is_some() || self.annexed_by.is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub side: SideId,
    /// A place on the spaceline, from 0.
    pub mission: usize,
    /// The facing seat's dilemma that is face up.
    pub dilemma: Option<Id>,
    /// Dilemmas still to be revealed. It is 0 once the suitable piles are empty.
    pub owed: u32,
    /// The numbers of the ships whose crews make it, under the base game.
    #[serde(default)]
    pub ships: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub side: SideId,
    pub points: i32,
    pub reason: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Open {
    pub phase: Phase,
    pub people: usize,
    pub missions: Arc<Vec<Mission>>,
    pub progress: Vec<Progress>,
    pub sides: Vec<Side>,
    pub is_clockwise: bool,
    pub turn: u32,
    /// The affiliation, from 0, whose turn it is; in paired play, the first of the pair.
    pub position: usize,
    /// In seeding, all those who have still to seed, in order.
    pub active: Vec<SideId>,
    pub attempts: Vec<Attempt>,
    /// Eliminations that wait to be confirmed: the victim, and the seat to be credited.
    pub accusations: Vec<(SideId, SideId)>,
    /// Affiliations whose Victory Points have been paid.
    pub paid: Vec<Affiliation>,
    pub ledger: Vec<Entry>,
    pub bans: Vec<Name>,
    pub scenario: String,
    pub winners: Option<Vec<SideId>>,
    #[serde(default)]
    pub is_skirmish: bool,
    /// The host's list, until every deck has been brought.
    #[serde(default)]
    pub list: Arc<Vec<Listed>>,
    #[serde(default)]
    pub resolving: Vec<Resolution>,
}

impl Open {
    /// The Militia first.
    pub fn sides_of(&self, affiliation: Affiliation) -> impl Iterator<Item = SideId> {
        (0..self.sides.len()).filter(move |at| self.sides[*at].affiliation == affiliation)
    }

    pub fn stands(&self, affiliation: Affiliation) -> bool {
        self.sides_of(affiliation).any(|at| !self.sides[at].is_eliminated)
    }

    pub fn standing(&self) -> Vec<Affiliation> {
        Affiliation::ALL.iter().copied().filter(|each| self.stands(*each)).collect()
    }

    /// One affiliation is left, or one person holds all that are, so nobody can be eliminated any more.
    pub(super) fn has_no_rivals(&self) -> bool {
        let holders: BTreeSet<Seat> = self.sides.iter().filter(|it| !it.is_eliminated).map(|it| it.holder).collect();
        self.standing().len() == 1 || holders.len() == 1
    }

    /// The seat whose dilemmas this one meets (GG-4.4, R8).
    pub fn dealer_for(&self, side: SideId) -> SideId {
        let across = (side + self.sides.len() / 2) % self.sides.len();
        self.sides_of(self.sides[side].affiliation.facing()).next().unwrap_or(across)
    }

    /// The seats of a person's that a ruling's counter could mean.
    pub(super) fn corrected(&self, person: Seat, counter: &str) -> impl Iterator<Item = SideId> {
        let is_meant = move |side: &Side| match side.role {
            _ if counter == "points" => true,
            Role::Bureaucracy => side.name().eq_ignore_ascii_case(counter),
            _ => side.affiliation.label().eq_ignore_ascii_case(counter),
        };
        let sides = 0..if self.phase == Phase::Claiming { 0 } else { self.sides.len() };
        sides.filter(move |at| self.sides[*at].holder == person && is_meant(&self.sides[*at]))
    }

    pub fn attempt_of(&self, side: SideId) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.side == side)
    }

    pub fn total(&self, side: SideId) -> i64 {
        self.ledger.iter().filter(|entry| entry.side == side).map(|entry| i64::from(entry.points)).sum()
    }

    pub fn completed(&self) -> usize {
        self.progress.iter().filter(|progress| progress.is_done()).count()
    }

    /// The seat of `own` that has their Treaty card in play.
    pub fn signatory(&self, own: Affiliation, other: Affiliation) -> Option<SideId> {
        self.sides_of(own).find(|at| self.sides[*at].cards_in_play().any(|card| card.is_treaty_of(own, other)))
    }

    /// Each Treaty card in play, as its affiliation, the other, and whether that one has played it too.
    pub fn treaties(&self) -> Vec<(Affiliation, Affiliation, bool)> {
        let offered = self.sides.iter().flat_map(|side| {
            side.cards_in_play()
                .filter(|card| card.treaty.contains(&side.affiliation))
                .flat_map(|card| &card.treaty)
                .filter(|other| **other != side.affiliation)
                .map(|other| (side.affiliation, *other))
        });
        let mut treaties: Vec<_> = offered
            .map(|(own, other)| {
                (own, other, self.stands(own) && self.stands(other) && self.signatory(other, own).is_some())
            })
            .collect();
        treaties.retain(|(own, other, is_active)| !is_active || own < other);
        treaties.sort();
        treaties.dedup();
        treaties
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Own {
    pub list: Arc<Vec<Card>>,
    /// The top last, as in each dilemma pile.
    pub deck: Vec<Id>,
    pub dilemmas: [Vec<Id>; 3],
    pub hand: Vec<Id>,
    pub tent: Vec<Id>,
    pub unseeded: Vec<Id>,
    /// Each with its mission's place on the spaceline.
    pub seeded: Vec<(usize, Id)>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    /// By side. It is empty while seats are being claimed.
    pub sides: Vec<Own>,
}

impl Secret {
    pub(super) fn inventory(&self, open: &Open) -> Vec<(String, i64)> {
        let of_side = |(at, own): (SideId, &Own)| {
            let side = &open.sides[at];
            let piles = [&own.deck, &own.hand, &own.tent, &own.unseeded, &side.in_play, &side.recycle, &side.unique]
                .into_iter()
                .chain(&own.dilemmas);
            let face_up = open
                .attempts
                .iter()
                .filter(|attempt| open.dealer_for(attempt.side) == at)
                .filter_map(|attempt| attempt.dilemma.as_ref());
            tally(&side.name(), piles.flatten().chain(own.seeded.iter().map(|(_, id)| id)).chain(face_up))
        };
        let face_down = self.sides.iter().map(|own| own.seeded.len() as i64).sum::<i64>()
            - open.progress.iter().map(|each| each.seeded.len() as i64).sum::<i64>();
        let fixed =
            [("missions".to_owned(), open.progress.len() as i64), ("seeded cards with no mark".to_owned(), face_down)];
        self.sides.iter().enumerate().flat_map(of_side).chain(fixed).collect()
    }

    pub(super) fn scramble(&mut self, open: &Open, who: Who, chance: &mut Chance) {
        for (side, own) in open.sides.iter().zip(&mut self.sides) {
            if Some(side.holder) == who {
                own.dilemmas.iter_mut().chain([&mut own.deck]).for_each(|pile| chance.shuffle(pile));
                continue;
            }
            own.list = Arc::default();
            let mut seeded: Vec<Id> = own.seeded.iter().map(|(_, id)| id.clone()).collect();
            redeal(
                [&mut own.deck, &mut own.hand, &mut own.tent, &mut own.unseeded, &mut seeded]
                    .into_iter()
                    .chain(&mut own.dilemmas)
                    .collect(),
                chance,
            );
            own.seeded.iter_mut().zip(seeded).for_each(|((_, id), other)| *id = other);
        }
    }

    pub(super) fn is_sound(&self, open: &Open, players: usize) -> bool {
        let marks =
            open.progress.iter().flat_map(|each| each.completed_by.iter().chain(&each.annexed_by).chain(&each.seeded));
        let accused = open.accusations.iter().flat_map(|(victim, credited)| [victim, credited]);
        let others = open
            .attempts
            .iter()
            .map(|attempt| &attempt.side)
            .chain(open.ledger.iter().map(|entry| &entry.side))
            .chain(open.winners.iter().flatten());
        let mut places = open
            .attempts
            .iter()
            .map(|attempt| attempt.mission)
            .chain(self.sides.iter().flat_map(|own| &own.seeded).map(|(at, _)| *at))
            .chain(
                open.sides
                    .iter()
                    .flat_map(|side| side.fleet.iter().map(|ship| ship.at).chain(side.home).chain(side.last_mission)),
            );
        open.people == players
            && (self.sides.len() == open.sides.len() || open.phase == Phase::Claiming)
            && open.missions.len() == open.progress.len()
            && !open.missions.is_empty()
            && open.resolving.iter().all(|card| card.who.index() < players)
            && open.sides.iter().all(|side| side.holder.index() < players)
            && open.active.iter().chain(marks).chain(accused).chain(others).all(|side| *side < open.sides.len())
            && places.all(|at| at < open.missions.len())
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Held {
    pub deck: usize,
    pub hand: usize,
    pub tent: usize,
    pub dilemmas: [usize; 3],
}

#[derive(Clone, Debug, Serialize)]
pub struct PrivateView {
    /// By side: the viewer's own, with the deck and the dilemma piles sorted.
    pub own: Vec<Option<Own>>,
    pub held: Vec<Held>,
}

impl PrivateView {
    pub(super) fn of(open: &Open, secret: &Secret, who: Who) -> Self {
        let unordered = |own: &Own| Own {
            deck: sorted(&own.deck),
            dilemmas: own.dilemmas.each_ref().map(|pile| sorted(pile)),
            hand: sorted(&own.hand),
            ..own.clone()
        };
        let held = |own: &Own| Held {
            deck: own.deck.len(),
            hand: own.hand.len(),
            tent: own.tent.len(),
            dilemmas: own.dilemmas.each_ref().map(Vec::len),
        };
        let sides = || open.sides.iter().enumerate().map(|(at, side)| (side, secret.sides.get(at)));
        Self {
            own: sides().map(|(side, own)| own.filter(|_| Some(side.holder) == who).map(unordered)).collect(),
            held: sides().map(|(_, own)| own.map(held).unwrap_or_default()).collect(),
        }
    }
}
