//! The star chart as data. Each empire has a wedge, filled outwards in the order in which its planets became known,
//! so a colony never moves. The viewer's uncolonized planets ring its own. The game has no distances, and the places mean nothing.

use galaxy_engine::kit::{name::Name, seat::Seat};
use serde::{Deserialize, Serialize};

use super::Focus;
use crate::{
    View,
    data::{ForceKind, PlanetType},
    model::{Allowance, Force, Location, PlanetRef, Survey},
};

/// Between neighbours, in the chart's units.
pub const SPACING: i32 = 72;
/// The viewer's own wedge, in degrees. It points down.
const OWN_WEDGE: i32 = 150;
const HOME_RING: i32 = 2 * SPACING / 3;
const DEGREES_IN_A_RADIAN: i32 = 57;

/// What the player has learnt of planets from their notices, which a view does not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hearsay {
    /// Newest first: a planet's type, and a sentence on what was seen.
    pub seen: Vec<(PlanetRef, PlanetType, String)>,
    /// What has happened at a planet since the player's last commit.
    pub news: Vec<(PlanetRef, String)>,
}

impl Hearsay {
    pub fn kind_of(&self, view: &View, planet: &PlanetRef) -> Option<PlanetType> {
        let seen = self.seen.iter().find(|(each, ..)| each == planet).map(|(_, kind, _)| *kind);
        seen.or_else(|| view.me.captures.iter().find(|(each, _)| each == planet).map(|(_, kind)| *kind))
    }

    pub fn news_of<'a>(&'a self, planet: &'a PlanetRef) -> impl Iterator<Item = &'a String> {
        self.news.iter().filter(move |(each, _)| each == planet).map(|(_, text)| text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Clockwise from straight down.
    pub degrees: i32,
    pub radius: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    Colony(PlanetType),
    Uncolonized(PlanetType),
    /// A rival's planet that has only been heard of.
    Unseen,
    /// The rival itself.
    Empire,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub focus: Focus,
    pub owner: Seat,
    pub name: Name,
    pub place: Place,
    pub body: Body,
    /// Of the viewer's own.
    pub population: Option<u32>,
    /// It has collected or built this turn.
    pub has_worked: bool,
    pub is_blockaded: bool,
    /// An attack on it waits for an answer, or something has happened there.
    pub has_news: bool,
    /// The viewer's, with their units.
    pub forces: Vec<(ForceKind, Name, u32)>,
    pub rival_fleets: Vec<Seat>,
}

/// The middle of a seat's wedge, and its width.
fn wedge(view: &View, seat: Seat) -> (i32, i32) {
    let (seats, me) = (view.roster.len().max(2) as i32, view.me.seat.index() as i32);
    let width = (360 - OWN_WEDGE) / (seats - 1);
    match (seat.index() as i32 - me).rem_euclid(seats) {
        0 => (0, OWN_WEDGE),
        turn => (OWN_WEDGE / 2 + (2 * turn - 1) * (360 - OWN_WEDGE) / (2 * (seats - 1)), width),
    }
}

/// The innermost ring of a rival's wedge, which is where that is wide enough.
fn first_ring(width: i32) -> i32 {
    SPACING.max(SPACING * DEGREES_IN_A_RADIAN / width.max(1) + 1)
}

/// Counted from the ring at `radius`. Each is filled from its middle.
fn place((middle, width): (i32, i32), mut radius: i32, mut index: i32) -> Place {
    loop {
        let room = (radius * width / DEGREES_IN_A_RADIAN / SPACING).max(1);
        if index < room {
            let halves = if room % 2 == 1 { (index + 1) / 2 * 2 } else { index / 2 * 2 + 1 };
            let side = if index % 2 == 0 { 1 } else { -1 };
            return Place { degrees: middle + side * halves * width / (2 * room), radius };
        }
        (index, radius) = (index - room, radius + SPACING);
    }
}

/// Where a force is drawn: an army with its fleet, and an attacking fleet at its target.
fn is_shown_at(view: &View, force: &Force, planet: &PlanetRef) -> bool {
    match &view.me.carrier_of(force).unwrap_or(force).location {
        Location::At(at) => at == planet,
        Location::InTransit(target) => {
            *target == planet.name && (planet.owner != view.me.seat || view.enemy_fleet_at(planet).is_some())
        }
        Location::Aboard(_) => false,
    }
}

impl View {
    pub(super) fn forces_shown_at<'a>(&'a self, planet: &'a PlanetRef) -> impl Iterator<Item = &'a Force> {
        self.me.forces.iter().filter(|force| is_shown_at(self, force, planet))
    }

    pub(super) fn knows_of(&self, planet: &PlanetRef) -> bool {
        self.me.known.contains(&planet.into()) || self.me.forces.iter().any(|force| force.planet() == Some(planet))
    }
}

fn mark(view: &View, hearsay: &Hearsay, at: &PlanetRef, place: Place) -> Option<Mark> {
    let (me, name) = (&view.me, &at.name);
    let own = me.planet(name).filter(|_| at.owner == me.seat);
    let body = match own {
        Some(planet) => Body::Colony(planet.kind),
        None if at.owner != me.seat && view.knows_of(at) => {
            hearsay.kind_of(view, at).map_or(Body::Unseen, Body::Colony)
        }
        None => return None,
    };
    let work = [Allowance::Collect(name.clone()), Allowance::Build(name.clone())];
    Some(Mark {
        population: own.map(|planet| planet.population),
        has_worked: own.is_some() && work.iter().any(|each| me.turn().has_used(each)),
        is_blockaded: own.is_some_and(|it| it.is_blockaded()) || view.forces_shown_at(at).any(|it| it.blockading),
        has_news: hearsay.news_of(at).next().is_some() || view.incoming.iter().any(|attack| attack.planet == *at),
        forces: view.forces_shown_at(at).map(|force| (force.kind, force.name.clone(), force.units)).collect(),
        rival_fleets: view.sightings.iter().filter(|seen| seen.planet == *at).map(|seen| seen.fleet.owner).collect(),
        ..Mark::bare(Focus::Planet(at.clone()), at.owner, name, place, body)
    })
}

impl Mark {
    fn bare(focus: Focus, owner: Seat, name: &Name, place: Place, body: Body) -> Self {
        Self {
            focus,
            owner,
            name: name.clone(),
            place,
            body,
            population: None,
            has_worked: false,
            is_blockaded: false,
            has_news: false,
            forces: Vec::new(),
            rival_fleets: Vec::new(),
        }
    }
}

pub fn chart(view: &View, hearsay: &Hearsay) -> Vec<Mark> {
    // A fleet can stand above a planet that has changed hands unreported.
    let mut charted = view.charted.clone();
    view.me.forces.iter().filter_map(Force::planet).for_each(|planet| charted.add(planet.clone()));

    let me = view.me.seat;
    // A rival's name has the first place in its wedge.
    let place_of = |owner: Seat, index: i32| match wedge(view, owner) {
        own if owner == me => place(own, HOME_RING, index),
        wedge => place(wedge, first_ring(wedge.1), index + 1),
    };
    let empire = |seat, name| Mark::bare(Focus::Rival(seat), seat, name, place_of(seat, -1), Body::Empire);
    let mut marks: Vec<Mark> = view.rivals().map(|rival| empire(rival.seat, &rival.name)).collect();
    let mut taken = vec![0; view.roster.len()];
    for colony in charted.colonies() {
        let Some(taken) = taken.get_mut(colony.owner.index()) else { continue };
        marks.extend(mark(view, hearsay, colony, place_of(colony.owner, *taken)));
        *taken += 1;
    }
    let frontier = place_of(me, taken.get(me.index()).map_or(0, |taken| taken - 1).max(0)).radius + SPACING;
    let finds = charted.finds().iter().zip(0..).filter_map(|(name, index)| {
        let Survey { name, kind, .. } = view.me.survey(name.as_ref()?)?;
        let focus = Focus::Planet(PlanetRef { owner: me, name: name.clone() });
        Some(Mark::bare(focus, me, name, place(wedge(view, me), frontier, index), Body::Uncolonized(*kind)))
    });
    marks.extend(finds);
    marks
}
