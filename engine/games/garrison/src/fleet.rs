//! Where ships and crews are. A seat under the base game is held to its limits, and any other moves on trust.

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        name::Name,
        phrase::Phrase,
        prose::count,
        refusal::{Refusal, refuse},
    },
    tabletop::{
        cards::{Id, all_of, by_id, find, take},
        parsed::{self, ParsedOrder, split},
    },
};
use serde::{Deserialize, Serialize};

use super::{
    Judged, Referee, View,
    affiliation::Affiliation,
    cards::{Card, Type},
    state::{Open, Side, SideId},
};
use crate::{effect, piles::PileView, turns::TurnView};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ship {
    /// No other ship of its seat has it.
    pub number: u32,
    /// None for the Launch that an outpost lends.
    pub card: Option<Id>,
    pub name: Name,
    pub range: u32,
    pub capacity: u32,
    pub weapons: u32,
    /// A place on the spaceline.
    pub at: usize,
    /// Personnel and equipment.
    pub aboard: Vec<Id>,
    /// In this turn.
    pub range_left: u32,
    pub has_acted: bool,
    pub is_damaged: bool,
    /// It cannot fly in its next turn.
    pub is_held: bool,
}

impl Ship {
    pub fn label(&self) -> String {
        format!("{} (ship {})", self.name, self.number)
    }
}

impl Side {
    pub fn ship(&self, number: u32) -> Option<&Ship> {
        self.fleet.iter().find(|ship| ship.number == number)
    }

    pub(super) fn change_ship(&mut self, number: u32, change: impl FnOnce(&mut Ship)) {
        self.fleet.iter_mut().find(|ship| ship.number == number).map(change);
    }

    pub fn cards_aboard<'a>(&'a self, ship: &'a Ship) -> impl Iterator<Item = &'a Card> {
        all_of(&self.shown, &ship.aboard)
    }

    pub fn personnel_on(&self, ship: &Ship) -> u32 {
        self.cards_aboard(ship).filter(|card| card.kind == Some(Type::Personnel)).count() as u32
    }

    /// Personnel and equipment that are at the outpost.
    pub fn ashore(&self) -> Vec<Id> {
        let mut ashore: Vec<Id> =
            self.cards_in_play().filter(|card| card.travels()).map(|card| card.id.clone()).collect();
        self.fleet.iter().flat_map(|ship| &ship.aboard).for_each(|card| drop(take(&mut ashore, card)));
        ashore
    }

    /// With no card, it is a Launch. Returns its number.
    pub(super) fn commission(&mut self, card: Option<&Card>, at: usize) -> u32 {
        let number = (1..).find(|number| self.ship(*number).is_none()).unwrap_or_default();
        let values =
            card.map(|card| [card.base_range, card.base_capacity, card.base_weapons].map(Option::unwrap_or_default));
        let [range, capacity, weapons] = values.unwrap_or([3, 4, 1]);
        self.fleet.push(Ship {
            number,
            card: card.map(|card| card.id.clone()),
            name: card.map_or_else(|| Name::coined("Launch".to_owned()), |card| card.name.clone()),
            range,
            capacity,
            weapons,
            at,
            aboard: Vec::new(),
            range_left: range,
            has_acted: false,
            is_damaged: false,
            is_held: false,
        });
        number
    }

    pub(super) fn has_room(&self, ship: &Ship, card: &Card) -> Result<(), Refusal> {
        if self.is_worked && card.kind == Some(Type::Personnel) && self.personnel_on(ship) >= ship.capacity {
            refuse!("GG-9.3", "{} is full: it carries {} personnel.", ship.label(), ship.capacity);
        }
        Ok(())
    }
}

impl Open {
    /// The mission at which a seat's outpost stands: the middle of its sector, unless it has chosen another.
    pub fn home(&self, side: SideId) -> usize {
        let (side, length) = (&self.sides[side], self.missions.len());
        side.home.unwrap_or_else(|| {
            let sector: Vec<usize> =
                (0..length).filter(|at| self.missions[*at].is_in_sector_of(side.affiliation)).collect();
            let seats = if self.is_skirmish { self.sides.len() } else { Affiliation::ALL.len() };
            sector.get(sector.len() / 2).copied().unwrap_or((2 * side.affiliation as usize + 1) * length / (2 * seats))
        })
    }

    /// The line's two ends are joined.
    pub fn distance(&self, from: usize, to: usize) -> u32 {
        from.abs_diff(to).min(self.missions.len() - from.abs_diff(to)) as u32
    }

    /// Brings every fleet into line with the cards that are in play.
    pub(super) fn muster(&mut self) {
        for at in 0..self.sides.len() {
            let away: Vec<u32> = self.attempt_of(at).map(|attempt| attempt.ships.clone()).unwrap_or_default();
            let side = &mut self.sides[at];
            let mut left = side.in_play.clone();
            side.fleet.retain(|ship| ship.card.as_ref().is_none_or(|card| take(&mut left, card).is_some()));
            // Of two like cards, the one that a dilemma takes is the one that met it.
            let (met, others): (Vec<_>, Vec<_>) = side.fleet.iter_mut().partition(|ship| away.contains(&ship.number));
            others.into_iter().chain(met).for_each(|ship| ship.aboard.retain(|card| take(&mut left, card).is_some()));
            let new: Vec<Card> =
                all_of(&side.shown, &left).filter(|card| card.kind == Some(Type::Ship)).cloned().collect();
            for card in new {
                let home = self.home(at);
                self.sides[at].commission(Some(&card), home);
            }
        }
    }

    /// "ship 2", or a name that only one of the seat's ships has.
    pub(super) fn ship_named(&self, side: SideId, phrase: Phrase<'_>) -> Result<&Ship, Refusal> {
        let side = &self.sides[side];
        let found: Vec<&Ship> = match phrase.after("ship").filter(|rest| rest.starts_with_digit()) {
            Some(number) => side.ship(parsed::number(number)?).into_iter().collect(),
            None if phrase.is_empty() => side.fleet.iter().collect(),
            None => side
                .fleet
                .iter()
                .filter(|ship| ship.name.key() == galaxy_engine::kit::name::caseless(phrase.text()))
                .collect(),
        };
        match found[..] {
            [only] => Ok(only),
            [] => Err(Refusal::unknown(format!("{} has no such ship.", side.name()))),
            _ => Err(Refusal::unknown("Say which ship, by its number: “ship 2”.")),
        }
    }

    /// "klingon ship 2", or "klingon outpost" for no ship.
    pub(super) fn target_named(&self, phrase: Phrase<'_>) -> Result<(SideId, Option<&Ship>), Refusal> {
        let unreadable = || Refusal::unreadable("Name the seat, and then “ship” and its number, or “outpost”.");
        let (name, _) = phrase.cuts(&["ship", "outpost"]).next().ok_or_else(unreadable)?;
        let (side, what) = (self.side_named(name)?, phrase.split_at(name.len()).1);
        Ok((side, what.after("outpost").is_none().then(|| self.ship_named(side, what)).transpose()?))
    }
}

impl Referee<'_> {
    pub(super) fn discard_from_play(&mut self, side: SideId, id: &Id) {
        let seat = &mut self.open.sides[side];
        if let Some(card) = take(&mut seat.in_play, id).and_then(|id| by_id(&seat.shown, &id).cloned()) {
            self.route(side, &card);
        }
    }
}

pub(super) fn fly(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (ship, to) = split(parsed.words, &["to"]);
    let (side, to) =
        (view.with_leave(parsed, |_| true)?, view.mission(to.ok_or_else(|| Refusal::unreadable("Say where to."))?)?);
    let (open, ship) = (&view.open, view.open.ship_named(side, ship)?);
    let (distance, is_checked) = (open.distance(ship.at, to), open.sides[side].is_worked && parsed.reason.is_none());
    if distance == 0 {
        refuse!("GG-9.4", "{} is already there.", ship.label());
    }
    if is_checked && ship.has_acted {
        refuse!("GG-9.4", "{} has had its task, and stays where it is this turn.", ship.label());
    }
    if is_checked && ship.range_left == 0 {
        refuse!("GG-9.4", "{} can fly no further this turn.", ship.label());
    }
    if is_checked && distance > ship.range_left {
        refuse!(
            "GG-9.4",
            "That is {distance} away, and {} can fly {} more.",
            ship.label(),
            count(ship.range_left, "mission")
        );
    }
    let (number, news) =
        (ship.number, format!("flies {} to {}{}", ship.label(), open.missions[to].name, parsed.warrant()));
    effect(move |referee| {
        let spent = if is_checked { distance } else { 0 };
        referee.open.sides[side].change_ship(number, |ship| (ship.at, ship.range_left) = (to, ship.range_left - spent));
        referee.log_side(side, news);
    })
}

/// From the outpost or another ship, at the same mission.
pub(super) fn transfer(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (name, ship) =
        parsed.words.cuts(&["to"]).last().ok_or_else(|| Refusal::unreadable("Say who goes aboard which ship."))?;
    let at = view.with_leave(parsed, |_| true)?;
    let (open, side, to) = (&view.open, &view.open.sides[at], view.open.ship_named(at, ship)?);
    let card =
        find(name, side.cards_in_play().filter(|card| card.travels()), "among your personnel and equipment in play")?;
    let is_checked = side.is_worked && parsed.reason.is_none();
    let is_near = |ship: &&Ship| !is_checked || (ship.at == to.at && !ship.has_acted);
    let from =
        side.fleet.iter().filter(is_near).find(|ship| ship.number != to.number && ship.aboard.contains(&card.id));
    let is_ashore = side.ashore().contains(&card.id) && (!is_checked || open.home(at) == to.at);
    if (from.is_none() && !is_ashore) || (is_checked && to.has_acted) {
        refuse!(
            "GG-9.3",
            "{} must be at the same mission as {}, and neither ship may have had its task.",
            card.name,
            to.label()
        );
    }
    side.has_room(to, card)?;
    let (from, number, id) = (from.filter(|_| !is_ashore).map(|ship| ship.number), to.number, card.id.clone());
    let news = format!("moves {} aboard {}{}", card.name, to.label(), parsed.warrant());
    effect(move |referee| {
        let side = &mut referee.open.sides[at];
        from.into_iter().for_each(|from| side.change_ship(from, |ship| drop(take(&mut ship.aboard, &id))));
        side.change_ship(number, |ship| ship.aboard.push(id));
        referee.log_side(at, news);
    })
}

/// What a card does to one ship.
fn alter(
    view: &View,
    parsed: &ParsedOrder<'_>,
    (side, ship): (SideId, &Ship),
    words: &str,
    change: impl FnOnce(&mut Ship) + 'static,
) -> Judged {
    let (actor, number) = (view.at_any_time(parsed, |_| true)?, ship.number);
    let whose = if side == actor { String::new() } else { format!("{}’s ", view.open.sides[side].name()) };
    let news = words.replace("SHIP", &format!("{whose}{}", ship.label())) + &parsed.needed_warrant("GG-9.7")?;
    effect(move |referee| {
        referee.open.sides[side].change_ship(number, change);
        referee.log_side(actor, news);
    })
}

pub(super) fn boost(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (ship, by) = split(parsed.words, &["by"]);
    let (side, by) = (
        view.at_any_time(parsed, |_| true)?,
        parsed::number(by.ok_or_else(|| Refusal::unreadable("Say by how much."))?)?,
    );
    let words = format!("lets SHIP fly {by} further");
    alter(view, parsed, (side, view.open.ship_named(side, ship)?), &words, move |ship| ship.range_left += by)
}

pub(super) fn ready(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let side = view.at_any_time(parsed, |_| true)?;
    let ship = view.open.ship_named(side, parsed.words)?;
    if !ship.has_acted {
        refuse!("GG-9.7", "{} has not had its task.", ship.label());
    }
    alter(view, parsed, (side, ship), "gives SHIP another task", |ship| ship.has_acted = false)
}

pub(super) fn hold(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (side, Some(ship)) = view.open.target_named(parsed.words)? else {
        refuse!("GG-9.7", "An outpost never moves.")
    };
    alter(view, parsed, (side, ship), "keeps SHIP from flying in its next turn", |ship| ship.is_held = true)
}
