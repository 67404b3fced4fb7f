//! What the referee may know: everything if they are a game master, and otherwise no more than their own seat.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, PoisonError},
};

use galaxy_engine::kit::{dice::Dice, fields::Form, refusal::Refusal, seat::Seat};
use serde::{Deserialize, Serialize};

use crate::{
    board::Board,
    design::{Design, Visibility, keyed},
    orders::{Judge, Order},
    referee::Referee,
    sight::{Viewer, project},
    state::{Roll, State},
    view::View,
    world::{RecordId, Value, World},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Full,
    /// That of a seat, or of any reader.
    Own(Option<Seat>),
}

/// An order, as the referee needs it.
#[derive(Clone, Debug)]
pub struct Docket {
    pub order: Order,
    pub is_answered: bool,
    pub has_effects: bool,
    pub has_cost: bool,
    /// Why it no longer holds.
    pub fault: Option<String>,
    /// The last region that it concerns.
    pub place: Option<RecordId>,
    /// That region, or else the last record that it names.
    pub aim: Option<RecordId>,
    /// Another side has the same aim, or is in that region.
    pub is_clash: bool,
}

impl Docket {
    /// It needs no judgement.
    pub fn is_plain(&self) -> bool {
        self.has_effects && !self.is_answered && !self.is_clash && self.fault.is_none()
    }
}

#[derive(Clone, Debug)]
pub struct WorkItem {
    pub number: u32,
    pub label: String,
    pub beside: Option<String>,
    /// Its dice stay in the record even if it is set aside.
    pub is_roll: bool,
    pub is_draw: bool,
}

#[derive(Clone, Debug)]
pub struct Desk {
    /// A reader's, but for who is ready.
    pub view: View,
    /// The records as the work so far leaves them.
    pub world: World,
    /// As the players last saw them.
    pub published: Arc<World>,
    pub is_restricted: bool,
    pub is_designed: bool,
    pub orders: Vec<Docket>,
    pub work: Vec<WorkItem>,
    /// The names of the routines that publishing will run.
    pub routines_due: Vec<String>,
    /// Changes with every act of the referee's.
    pub version: String,
}

impl Desk {
    pub fn design(&self) -> &Design {
        &self.view.design
    }

    pub fn board(&self) -> Option<Board> {
        Board::of(self.design(), &self.world, &self.view.players.iter().map(|player| player.side).collect::<Vec<_>>())
    }

    pub fn sides(&self) -> Vec<(String, String)> {
        self.world.of(&self.design().sides().key).map(|side| (side.id.to_string(), side.name.to_string())).collect()
    }
}

impl State {
    pub(crate) fn is_restricted(&self, access: Access) -> bool {
        access != Access::Full || (self.has_no_game_master && self.winners.is_none())
    }

    pub(crate) fn version(&self) -> String {
        format!("{}-{}", self.turn.as_ref().map_or(0, |turn| turn.serial), self.edits)
    }

    fn published_for(&self, access: Access) -> Arc<World> {
        self.seen_by(match access {
            _ if !self.is_restricted(access) => Viewer::GameMaster,
            Access::Own(Some(seat)) => {
                self.players.get(seat.index()).map_or(Viewer::Reader, |it| Viewer::Side(it.side))
            }
            Access::Own(None) | Access::Full => Viewer::Reader,
        })
    }

    /// Whoever is restricted sees their work on what is public, and their own secrets as they were last published.
    /// So no edit, such as a change of owner, shows them anything new.
    pub(crate) fn working_view(&self, access: Access) -> World {
        if !self.is_restricted(access) {
            return project(&self.design, &self.draft, &self.sightings, Viewer::GameMaster);
        }
        let mut view = project(&self.design, &self.draft, &self.sightings, Viewer::Reader);
        for own in self.published_for(access).all() {
            let Some(kind) = self.design.kind(&own.kind) else { continue };
            if kind.seen_by != Visibility::Everyone {
                view.put(Arc::clone(own));
            } else if let Some(record) = view.edit(own.id) {
                let secrets = kind.fields.iter().filter(|field| field.seen_by != Visibility::Everyone);
                let secrets = secrets.filter_map(|field| own.values.get_key_value(&field.key));
                record.values.extend(secrets.map(|(key, value)| (key.clone(), value.clone())));
                record.seen.clone_from(&own.seen);
            }
        }
        view
    }

    /// Why an order cannot be paid for after the work so far. Whoever is restricted could measure a secret by this, so
    /// for them a secret purse always pays, and can go below zero.
    pub(crate) fn shortfall(&self, order: &Order, access: Access) -> Option<String> {
        let (verb, seen) = (keyed(&self.design.verbs, order.verb.as_ref()?)?, self.seen_by(Viewer::Side(order.side)));
        let (key, amount) = Judge::new(&self.design, &seen, order.side).cost(verb, &order.values)?;
        let (field, side) = (self.design.sides().field(key)?, self.draft.get(order.side)?);
        let (held, is_known) =
            (side.values.get(key)?.number(), field.seen_by == Visibility::Everyone || !self.is_restricted(access));
        (is_known && amount > held.max(0))
            .then(|| format!("It costs {amount} {}, and {} now has {held}.", field.name.to_lowercase(), side.name))
    }

    pub(crate) fn dockets(&self, access: Access) -> Vec<Docket> {
        let (design, world, is_restricted) = (&*self.design, self.published_for(access), self.is_restricted(access));
        let orders =
            if is_restricted { self.shown_orders() } else { self.orders.iter().map(|it| (**it).clone()).collect() };
        let mut faults = HashMap::new();
        for side in orders.iter().map(|order| order.side).collect::<BTreeSet<_>>() {
            let Some(turn) = self.turn.as_ref().filter(|_| !is_restricted) else { break };
            let (own, seen) = (self.orders_of(side), self.seen_by(Viewer::Side(side)));
            faults.extend(own.iter().map(Order::key).zip(Judge::new(design, &seen, side).faults(&own, &turn.phase)));
        }
        let mut present = HashMap::<RecordId, BTreeSet<RecordId>>::new();
        let holders = world.all().filter_map(|record| record.place(design).zip(record.owner(design)));
        let place = |order: &Order| order.places(design, &world).pop();
        let aim = |order: &Order| place(order).or_else(|| order.values.iter().rev().find_map(Value::link));
        let comers = orders.iter().filter_map(|order| Some((aim(order)?, order.side)));
        holders.chain(comers).for_each(|(place, side)| _ = present.entry(place).or_default().insert(side));
        let docket = |order: Order| {
            let verb = order.verb.as_ref().and_then(|it| keyed(&design.verbs, it));
            let is_answered = self.is_settled(&order.key());
            let shortfall = || self.shortfall(&order, access).filter(|_| !is_answered);
            Docket {
                is_answered,
                has_effects: verb.is_some_and(|verb| !verb.effects.is_empty()),
                has_cost: verb.is_some_and(|verb| verb.cost.is_some()),
                fault: faults.remove(&order.key()).flatten().or_else(shortfall),
                is_clash: aim(&order).and_then(|aim| present.get(&aim)).is_some_and(|sides| sides.len() > 1),
                place: place(&order),
                aim: aim(&order),
                order,
            }
        };
        orders.into_iter().map(docket).collect()
    }

    pub fn desk(&self, access: Access) -> Arc<Desk> {
        let mut desks = self.desks.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(desks.entry(access).or_insert_with(|| Arc::new(self.new_desk(access))))
    }

    fn new_desk(&self, access: Access) -> Desk {
        let (is_restricted, mut view) = (self.is_restricted(access), self.reader_view());
        for (shown, player) in view.players.iter_mut().zip(&self.players).filter(|_| !is_restricted) {
            shown.is_ready = Some(player.is_ready);
        }
        let work = self.work.iter().map(|step| WorkItem {
            number: step.number,
            label: match is_restricted && !step.is_logged {
                true => "Work that was done in secret".to_owned(),
                false => step.label.clone(),
            },
            beside: step.beside.clone(),
            is_roll: step.roll.is_some(),
            is_draw: self.is_draw(step),
        });
        Desk {
            view,
            world: self.working_view(access),
            published: self.published_for(access),
            is_restricted,
            is_designed: self.is_designed,
            orders: self.dockets(access),
            work: work.collect(),
            routines_due: self.routines_due().iter().map(|routine| routine.name.clone()).collect(),
            version: self.version(),
        }
    }

    pub fn rolls_for(&self, access: Access) -> Vec<(Option<usize>, Roll)> {
        if self.is_restricted(access) { self.rolls() } else { self.all_rolls() }
    }

    /// What a player, or a reader, would see if the work were published now. Whoever is restricted sees only a
    /// reader's part, and nothing that is to be revealed.
    pub fn preview(&self, access: Access, seat: Option<Seat>, form: &Form) -> Result<View, Refusal> {
        let (mut state, mut dice) = (self.clone(), Dice::seeded([0; 32]));
        if self.is_restricted(access) {
            if seat.is_some() {
                reject!("With open orders, you can preview only what a reader will see.");
            }
            state.work.iter_mut().for_each(|step| Arc::make_mut(step).reveal = None);
        }
        if state.is_unattended() {
            reject!("The script publishes each turn by itself.");
        }
        let mut referee = Referee::new(state, &mut dice, self.calendar.and_then(|it| it.began_at).unwrap_or(0));
        referee.access = access;
        referee.rehearse(form)?;
        Ok(referee.finish().0.view_of(seat.filter(|seat| seat.index() < self.players.len())))
    }
}
