//! What is on the table, what is hidden, and what one viewer sees of that.

use std::{collections::VecDeque, sync::Arc};

use galaxy_engine::{
    kit::{
        chance::Chance,
        lookup::{Vocabulary, vocabulary},
        seat::Seat,
    },
    tabletop::{
        Who,
        cards::{Deck, Id, by_id, redeal, sorted, tally},
        effects::Resolution,
    },
};
use serde::{Deserialize, Serialize};

use super::{
    cards::{Activation, Cards, Character, Crisis, Location, Skill},
    crisis::Branch,
    settings::{BASESTARS, CENTURIONS, HEAVY_RAIDERS, RAIDERS},
};

vocabulary!(Resource, "a resource" { Food = "food", Fuel = "fuel", Morale = "morale", Population = "population" });
vocabulary!(Loyalty, "a loyalty card" { Cylon = "Cylon", NotACylon = "Not a Cylon", Sympathizer = "Sympathizer" });
vocabulary!(Damage, "a damage token" {
    Critical = "critical", Hangar = "hangar", Weapons = "weapons", Structural = "structural", Plain = "plain",
});
vocabulary!(Verdict, "a check’s result" { Pass = "pass", Partial = "partial", Fail = "fail" });

/// 1 to 6, clockwise from ahead of Galactica.
pub type Area = u8;
pub const AREAS: std::ops::RangeInclusive<Area> = 1..=6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// Before a character is picked.
    #[default]
    Nowhere,
    Location(Id),
    /// In a Viper.
    Space(Area),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Player {
    pub character: Option<Id>,
    pub place: Place,
    pub is_revealed: bool,
    /// That card made them a Cylon. One that led to the Brig counts as Not a Cylon.
    pub is_sympathizer: bool,
    #[serde(default)]
    pub has_used_ability: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Space {
    /// Unpiloted.
    pub vipers: u32,
    pub civilians: u32,
    pub raiders: u32,
    pub heavy_raiders: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Basestar {
    pub area: Area,
    pub damage: Vec<Damage>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub title: String,
    pub colours: Vec<Skill>,
    pub difficulty: i32,
    pub partial_at: Option<i32>,
    /// How many cards each player has added.
    pub added: Vec<(Seat, usize)>,
    /// Once the pile has been shown.
    pub result: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// Sorted, which hides their order as well as a shuffle does.
    pub cards: Vec<Id>,
    pub strength: i32,
    pub verdict: Verdict,
}

/// Something still to be done. Unless it names a seat, a task that needs a player needs the current one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    Pick(Seat),
    DealLoyalty,
    OpeningHands(Vec<Seat>),
    BeginTurn,
    Skills,
    Act,
    DrawCrisis,
    /// The card's values are to be typed.
    ReadCrisis,
    OpenCrisis,
    Choose(Seat),
    StartCheck,
    Contribute(Seat),
    /// Those who have yet to add, under the house rule.
    ContributeAtOnce(Vec<Seat>),
    ShowCheck,
    /// A pause for players to declare what a card does.
    Effects(Seat),
    /// Cards that the kit resolves.
    Cards(Vec<Resolution>),
    ResolveCrisis,
    ResolveLocation,
    /// This player's declaration would end the game.
    Doubt(Who),
    CrisisIcons,
    Activate(Activation),
    OrderAreas(Activation),
    /// So many ships of an area have still to act.
    Ships(Activation, Area, u32),
    /// A Raider has several pilots to choose from.
    Target(Area),
    PrepareJump,
    Jump,
    ChooseDestination,
    Thresholds,
    ResetMarker,
    Sympathizer(Seat),
    GiveSympathizer(Seat),
    DiscardTo(Seat, usize),
    /// Titles pass and the player leaves for the Resurrection Ship, with a Super Crisis or without.
    Defect(Seat, bool),
    EndTurn,
    NextTurn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    pub humans_win: bool,
    pub cause: String,
    pub cylons: Vec<Seat>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Open {
    pub cards: Arc<Cards>,
    /// 0 during set-up.
    pub turn: u32,
    pub current: Seat,
    pub agenda: VecDeque<Task>,
    pub has_moved: bool,
    pub has_acted: bool,
    pub players: Vec<Player>,
    pub president: Option<Seat>,
    pub admiral: Option<Seat>,
    pub nukes: u32,
    /// Food, fuel, morale and population.
    pub dials: [u32; 4],
    pub jump: u32,
    pub distance: u32,
    pub destinations: Vec<Id>,
    pub have_sleepers_woken: bool,
    pub areas: [Space; 6],
    pub basestars: Vec<Basestar>,
    /// Each one's space on the Boarding Party track.
    pub centurions: Vec<u32>,
    pub vipers_in_reserve: u32,
    pub vipers_damaged: u32,
    pub vipers_destroyed: u32,
    pub raptors: u32,
    pub civilians_lost: Vec<Id>,
    pub damaged: Vec<Id>,
    /// Hits on Galactica that found no token left.
    pub plain_damage: usize,
    /// The resource tokens that have been drawn.
    pub tokens_spent: Vec<Resource>,
    pub crisis: Option<Id>,
    /// The one under way, or else the latest.
    pub check: Option<Check>,
    pub ending: Option<Ending>,
    /// What was chosen on the Crisis, and how its own check went.
    #[serde(default)]
    pub branch: Option<Branch>,
    #[serde(default)]
    pub crisis_verdict: Option<Verdict>,
    #[serde(default)]
    pub last_roll: u8,
    /// The current player may bury this turn's Crisis.
    #[serde(default)]
    pub has_scouted: bool,
    /// Each dial that a declaration has emptied, with who made it and what it took.
    #[serde(default)]
    pub emptied: Vec<(Who, Resource, i32)>,
    /// Each civilian ship in space, by its letter.
    #[serde(default)]
    pub convoy: Vec<(char, Area)>,
}

impl Open {
    pub fn task(&self) -> Option<&Task> {
        self.agenda.front()
    }

    pub fn seats(&self) -> impl Iterator<Item = (Seat, &Player)> {
        (0..).map(Seat).zip(&self.players)
    }

    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    pub fn character(&self, seat: Seat) -> Option<&Character> {
        by_id(&self.cards.characters, self.player(seat).character.as_ref()?)
    }

    pub fn location_of(&self, seat: Seat) -> Option<&Location> {
        if let Place::Location(id) = &self.player(seat).place { by_id(&self.cards.locations, id) } else { None }
    }

    pub fn place_name(&self, seat: Seat) -> String {
        match self.player(seat).place {
            Place::Space(area) => format!("Viper in area {area}"),
            _ => self.location_of(seat).map(|place| place.name.to_string()).unwrap_or_default(),
        }
    }

    pub fn titles(&self, seat: Seat) -> Vec<&'static str> {
        let titles = [(self.president, "President"), (self.admiral, "Admiral")];
        titles.into_iter().filter(|(holder, _)| *holder == Some(seat)).map(|(_, title)| title).collect()
    }

    pub fn crisis(&self) -> Option<&Crisis> {
        by_id(&self.cards.crises, self.crisis.as_ref()?)
    }

    pub fn dial(&self, resource: Resource) -> u32 {
        self.dials[resource as usize]
    }

    pub fn space(&self, area: Area) -> &Space {
        &self.areas[usize::from(area) - 1]
    }

    pub(super) fn space_mut(&mut self, area: Area) -> &mut Space {
        &mut self.areas[usize::from(area) - 1]
    }

    pub fn pilots_in(&self, area: Area) -> Vec<Seat> {
        self.seats().filter(|(_, player)| player.place == Place::Space(area)).map(|(seat, _)| seat).collect()
    }

    pub fn pilots(&self) -> usize {
        self.players.iter().filter(|player| matches!(player.place, Place::Space(_))).count()
    }

    pub fn in_space(&self, count: impl Fn(&Space) -> u32) -> u32 {
        self.areas.iter().map(count).sum()
    }

    pub fn is_checking(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.result.is_none())
    }

    /// These come next, in this order.
    pub(super) fn first(&mut self, tasks: impl IntoIterator<Item = Task>) {
        self.agenda = tasks.into_iter().chain(std::mem::take(&mut self.agenda)).collect();
    }

    /// The task in hand is done, and these come next.
    pub(super) fn then(&mut self, tasks: impl IntoIterator<Item = Task>) {
        self.agenda.pop_front();
        self.first(tasks);
    }
}

/// A civilian ship in space, whose face these players have seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inspected {
    pub letter: char,
    pub face: Id,
    pub by: Vec<Seat>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hand {
    pub loyalty: Vec<Loyalty>,
    pub skills: Vec<Id>,
    pub super_crises: Vec<Id>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    pub hands: Vec<Hand>,
    /// In the order of `Skill`.
    pub skills: [Deck; 5],
    pub destiny: Vec<Id>,
    /// The face-down pile of a check. It does not record who added what.
    pub pile: Vec<Id>,
    pub loyalty: Vec<Loyalty>,
    pub crises: Deck,
    pub super_crises: Deck,
    pub quorum: Deck,
    /// The President's.
    pub quorum_hand: Vec<Id>,
    pub destinations: Vec<Id>,
    /// The Admiral's two.
    pub offered: Vec<Id>,
    pub civilians: Vec<Id>,
    /// The faces of those in space that nobody has seen.
    pub civilians_in_space: Vec<Id>,
    #[serde(default)]
    pub inspected: Vec<Inspected>,
}

impl Secret {
    pub(super) fn inventory(&self, open: &Open) -> Vec<(String, i64)> {
        let skills = self.skills.iter().flat_map(Deck::all).chain(self.hands.iter().flat_map(|hand| &hand.skills));
        let crises = self.crises.all().chain(self.super_crises.all()).chain(&open.crisis);
        let vipers =
            open.vipers_in_reserve + open.vipers_damaged + open.vipers_destroyed + open.in_space(|space| space.vipers);
        let mut counts = vec![
            ("vipers", i64::from(vipers) + open.pilots() as i64),
            (
                "civilian ships without a face",
                i64::from(open.in_space(|space| space.civilians))
                    - (self.civilians_in_space.len() + self.inspected.len()) as i64,
            ),
            ("raiders beyond the supply", open.in_space(|space| space.raiders).saturating_sub(RAIDERS).into()),
            (
                "heavy raiders beyond the supply",
                open.in_space(|space| space.heavy_raiders).saturating_sub(HEAVY_RAIDERS).into(),
            ),
            ("basestars beyond the supply", open.basestars.len().saturating_sub(BASESTARS) as i64),
            ("centurions beyond the supply", open.centurions.len().saturating_sub(CENTURIONS) as i64),
        ];
        let loyalty = || self.loyalty.iter().chain(self.hands.iter().flat_map(|hand| &hand.loyalty));
        if loyalty().next().is_some() {
            counts.extend(
                Loyalty::ALL.iter().map(|kind| (kind.label(), loyalty().filter(|card| *card == kind).count() as i64)),
            );
        }
        [
            counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect(),
            tally("skill", skills.chain(&self.destiny).chain(&self.pile)),
            tally("crisis", crises.chain(self.hands.iter().flat_map(|hand| &hand.super_crises))),
            tally("quorum", self.quorum.all().chain(&self.quorum_hand)),
            tally("destination", self.destinations.iter().chain(&self.offered).chain(&open.destinations)),
            tally(
                "civilian",
                self.civilians
                    .iter()
                    .chain(&self.civilians_in_space)
                    .chain(self.inspected.iter().map(|ship| &ship.face))
                    .chain(&open.civilians_lost),
            ),
        ]
        .concat()
    }

    pub(super) fn scramble(&mut self, open: &Open, who: Who, chance: &mut Chance) {
        let mut skills: Vec<_> =
            self.skills.iter_mut().flat_map(|deck| [&mut deck.cards, &mut deck.discards]).collect();
        let (mut loyalty, mut supers) = (vec![&mut self.loyalty], vec![&mut self.super_crises.cards]);
        for (_, hand) in (0..).map(Seat).zip(&mut self.hands).filter(|(seat, _)| Some(*seat) != who) {
            skills.push(&mut hand.skills);
            loyalty.push(&mut hand.loyalty);
            supers.push(&mut hand.super_crises);
        }
        skills.extend([&mut self.destiny, &mut self.pile]);
        let lacks = |title: Option<Seat>| who.is_none() || title != who;
        let quorum = [&mut self.quorum.cards].into_iter().chain(lacks(open.president).then_some(&mut self.quorum_hand));
        let destinations = [&mut self.destinations].into_iter().chain(lacks(open.admiral).then_some(&mut self.offered));
        let mut unseen: Vec<_> =
            self.inspected.iter_mut().filter(|ship| who.is_none_or(|me| !ship.by.contains(&me))).collect();
        let mut faces: Vec<Id> = unseen.iter().map(|ship| ship.face.clone()).collect();
        let civilians = vec![&mut self.civilians, &mut self.civilians_in_space, &mut faces];
        redeal(loyalty, chance);
        for piles in [skills, supers, quorum.collect(), destinations.collect(), civilians, vec![&mut self.crises.cards]]
        {
            redeal(piles, chance);
        }
        unseen.iter_mut().zip(faces).for_each(|(ship, face)| ship.face = face);
    }

    pub(super) fn is_sound(&self, open: &Open, players: usize) -> bool {
        let is_seat = |seat: &Seat| seat.index() < players;
        let is_task = |task: &Task| match task {
            Task::Pick(seat) | Task::Choose(seat) | Task::Contribute(seat) | Task::Effects(seat) => is_seat(seat),
            Task::Sympathizer(seat)
            | Task::GiveSympathizer(seat)
            | Task::DiscardTo(seat, _)
            | Task::Defect(seat, _) => is_seat(seat),
            Task::OpeningHands(seats) | Task::ContributeAtOnce(seats) => seats.iter().all(is_seat),
            Task::Cards(cards) => cards.iter().all(|card| is_seat(&card.who)),
            Task::Ships(_, area, _) | Task::Target(area) => AREAS.contains(area),
            _ => true,
        };
        [open.players.len(), self.hands.len()] == [players; 2]
            && [Some(open.current), open.president, open.admiral].iter().flatten().all(is_seat)
            && open.agenda.iter().all(is_task)
            && open.convoy.iter().all(|(_, area)| AREAS.contains(area))
            && open.basestars.iter().all(|basestar| AREAS.contains(&basestar.area))
            && open.players.iter().all(|player| !matches!(player.place, Place::Space(area) if !AREAS.contains(&area)))
    }
}

/// How many cards of each kind a player holds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Held {
    pub loyalty: usize,
    pub skills: usize,
    pub super_crises: usize,
    pub quorum: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct PrivateView {
    /// The viewer's own; empty for a reader.
    pub hand: Hand,
    pub quorum: Vec<Id>,
    pub destinations: Vec<Id>,
    pub held: Vec<Held>,
    /// Each deck's name and size.
    pub decks: Vec<(&'static str, usize)>,
    pub pile: usize,
    pub civilians_in_pool: usize,
    /// The civilian ships that the viewer has looked at.
    pub inspected: Vec<(char, Id)>,
}

impl PrivateView {
    pub(super) fn of(open: &Open, secret: &Secret, who: Who) -> Self {
        let own = who.and_then(|seat| secret.hands.get(seat.index())).cloned().unwrap_or_default();
        let of_title = |title: Option<Seat>, cards: &Vec<Id>| {
            if who.is_some() && title == who { cards.clone() } else { Vec::new() }
        };
        let held = |(seat, hand): (Seat, &Hand)| Held {
            loyalty: hand.loyalty.len(),
            skills: hand.skills.len(),
            super_crises: hand.super_crises.len(),
            quorum: if open.president == Some(seat) { secret.quorum_hand.len() } else { 0 },
        };
        let inspected = secret.inspected.iter().filter(|ship| who.is_some_and(|me| ship.by.contains(&me)));
        let skills = Skill::ALL.iter().zip(&secret.skills).map(|(skill, deck)| (skill.label(), deck.cards.len()));
        let others = [
            ("destiny", secret.destiny.len()),
            ("crisis", secret.crises.cards.len()),
            ("super crisis", secret.super_crises.cards.len()),
            ("quorum", secret.quorum.cards.len()),
            ("destination", secret.destinations.len()),
            ("loyalty", secret.loyalty.len()),
        ];
        Self {
            hand: Hand { skills: sorted(&own.skills), ..own },
            quorum: of_title(open.president, &secret.quorum_hand),
            destinations: of_title(open.admiral, &secret.offered),
            held: (0..).map(Seat).zip(&secret.hands).map(held).collect(),
            decks: skills.chain(others).collect(),
            pile: secret.pile.len(),
            civilians_in_pool: secret.civilians.len(),
            inspected: inspected.map(|ship| (ship.letter, ship.face.clone())).collect(),
        }
    }
}
