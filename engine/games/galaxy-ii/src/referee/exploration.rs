//! G2-4.1, G2-4.2

use galaxy_engine::kit::{
    name::Name,
    notice::{Audience, Topic},
    prose::with_article,
    seat::Seat,
};

use super::Referee;
use crate::{
    Detail, Notice,
    data::{Find, Resource, Stock},
    event::{Change, Event},
    intelligence::Exploration,
    model::{Empire, Purpose, Survey},
};

impl Referee<'_> {
    pub(super) fn explore(&mut self, seat: Seat, name: Option<Name>) {
        let [first, second] = self.two_dice(seat);
        let mut exploration = Exploration { dice: vec![first, second], planet: None };
        let found = match self.state().options.numbers.find(first + second) {
            Find::Void => "only void".to_owned(),
            Find::Planet(_) if self.state().calendar.cap_closed => {
                "only void, since the galaxy is full (G2-4.2)".to_owned()
            }
            Find::Phenomenon { name, science } => {
                let stock = self.empire(seat).stock.plus(Stock::only(Resource::Science, science));
                self.change(seat, Change::Stock(stock));
                format!("{}, worth {science} science", with_article(name))
            }
            Find::Planet(kind) => {
                let [third, fourth] = self.two_dice(seat);
                let name = name.unwrap_or_else(|| made_up_name(self.empire(seat)));
                let survey = Survey { name, kind, unique: self.state().options.numbers.unique(third + fourth) };
                let found =
                    format!("a planet, {}: {} (second roll {third} + {fourth})", survey.name, survey.description());
                exploration.dice.extend([third, fourth]);
                exploration.planet = Some(survey.clone());
                self.change(seat, Change::Surveyed(survey));
                found
            }
        };
        let notice = Notice::new(
            Audience::Only(seat),
            Topic::Order,
            format!("Your observatory rolls {first} + {second} and finds {found}."),
        );
        self.record(Event::Told(notice.with(Detail::Exploration(exploration))));
    }

    fn two_dice(&mut self, seat: Seat) -> [u8; 2] {
        [(); 2].map(|()| self.roll(seat, Purpose::Exploration))
    }
}

/// Drawn from the empire's name and the day, which are public, so that it tells rivals nothing when reported.
fn made_up_name(empire: &Empire) -> Name {
    const STARTS: [&str; 17] = [
        "Al", "Bel", "Cor", "Dun", "Esk", "Fen", "Gal", "Hal", "Ist", "Kel", "Lor", "Mar", "Nor", "Os", "Pel", "Tor",
        "Vel",
    ];
    const MIDDLES: [&str; 7] = ["a", "e", "i", "o", "u", "ae", "y"];
    const ENDS: [&str; 13] = ["ra", "nis", "don", "via", "mar", "th", "ris", "lon", "xa", "ne", "sk", "dor", "mis"];
    // The three lengths share no factor, so successive numbers run through every combination.
    let first = empire.name.as_str().bytes().map(usize::from).sum::<usize>() + 97 * empire.last_turn_on as usize;
    let name =
        |n: usize| Name::coined([STARTS[n % STARTS.len()], MIDDLES[n % MIDDLES.len()], ENDS[n % ENDS.len()]].concat());
    let mut candidates = (first..first + STARTS.len() * MIDDLES.len() * ENDS.len()).map(name);
    candidates.find(|name| empire.name_in_use(name).is_none()).unwrap_or_else(|| empire.free_name(&name(first)))
}
