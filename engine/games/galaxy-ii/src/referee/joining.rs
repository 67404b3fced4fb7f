//! The start of a game, and of an empire (G2-1).

use galaxy_engine::kit::{
    dice,
    fields::{self, Field, FieldError, FieldKind, Form},
    name::Name,
    notice::Audience,
    refusal::{Refusal, refuse},
    seat::Seat,
};

use super::Referee;
use crate::{
    data::{
        limits::{MAX_EMPIRES, MIN_EMPIRES},
        *,
    },
    event::Event,
    model::{Building, Calendar, Empire, Force, Planet, PlanetRef},
};

/// G2-1.4
pub fn entry_fields() -> Vec<Field> {
    let name = |key, label, hint, required| Field { key, label, hint, rule: None, kind: FieldKind::Name { required } };
    vec![
        name("name", "Empire", "As it will stand on the roster.", true),
        name("homeworld", "Homeworld", "Your first planet.", true),
        name("army", "Army", "Your first army.", true),
        name("fleet", "Fleet", "Your first fleet.", true),
        name(
            "luck",
            "Lucky words",
            "Optional: any words. They are mixed into the dice, so that nobody can rig them in advance.",
            false,
        ),
    ]
}

/// The names that a player joins with.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Name,
    pub homeworld: Name,
    pub army: Name,
    pub fleet: Name,
    pub luck: String,
}

impl Entry {
    pub fn clean(form: &Form) -> Result<Form, Vec<FieldError>> {
        let cleaned = fields::clean(&entry_fields(), form)?;
        let key = |field: &str| cleaned.get(field).map(|name| galaxy_engine::kit::name::caseless(name));
        // G2-R9
        let clashes: Vec<FieldError> = [("army", "homeworld"), ("fleet", "homeworld"), ("fleet", "army")]
            .into_iter()
            .filter(|(field, other)| key(field) == key(other))
            .map(|(key, other)| FieldError {
                key,
                message: format!("Your {key} needs a different name from your {other}."),
            })
            .collect();
        if clashes.is_empty() { Ok(cleaned) } else { Err(clashes) }
    }

    pub fn from_form(form: &Form) -> Result<Self, Refusal> {
        let mut cleaned = Self::clean(form)?;
        let luck = cleaned.remove("luck").unwrap_or_default();
        let name = |key: &str| {
            Name::new(cleaned.get(key).map_or("", String::as_str))
                .map_err(|error| Refusal::unreadable(error.to_string()))
        };
        Ok(Self {
            name: name("name")?,
            homeworld: name("homeworld")?,
            army: name("army")?,
            fleet: name("fleet")?,
            luck,
        })
    }

    /// G2-1.1, G2-1.2, G2-1.3
    pub fn empire(&self, seat: Seat, day: u32, numbers: &Numbers) -> Empire {
        let home = PlanetRef { owner: seat, name: self.homeworld.clone() };
        let named = |kind| if kind == ForceKind::Army { self.army.clone() } else { self.fleet.clone() };
        let building = |(kind, serial)| Building { kind, serial, supports: ForceKind::raised_by(kind).map(named) };
        let offered = Improvement::ON_A_HOMEWORLD.into_iter().filter(|kind| numbers.rows.offers(*kind));
        let homeworld = Planet {
            name: self.homeworld.clone(),
            kind: PlanetType::Fertile,
            unique: None,
            population: numbers.starting_population(),
            buildings: offered.zip(0..).map(building).collect(),
            blockade: None,
        };
        let force = |kind| Force { units: numbers.starting_units(), ..Force::raised(named(kind), kind, home.clone()) };
        Empire {
            stock: numbers.starting_stock(),
            technologies: Class::ALL.map(Class::first).to_vec(),
            next_serial: homeworld.staff(),
            planets: vec![homeworld],
            forces: vec![force(ForceKind::Army), force(ForceKind::Fleet)],
            ..Empire::bare(seat, self.name.clone(), day)
        }
    }
}

impl Referee<'_> {
    /// G2-R22. `luck` is the founders' words.
    pub(crate) fn start(
        &mut self,
        calendar: Calendar,
        options: Options,
        empires: Vec<Empire>,
        luck: &[&str],
    ) -> Result<(), Refusal> {
        if !self.state().empires.is_empty() {
            refuse!("G2-R22", "The game has already started.");
        }
        if !(MIN_EMPIRES..=MAX_EMPIRES).contains(&empires.len()) {
            refuse!("G2-R22", "A game starts with {MIN_EMPIRES} to {MAX_EMPIRES} empires, not {}.", empires.len());
        }
        for (at, empire) in empires.iter().enumerate() {
            unused_name(&empires[..at], &empire.name)?;
        }
        self.record(Event::Calendar(calendar));
        self.record(Event::Options { current: Box::new(options), next: None });
        let mix = dice::mix(empires.iter().map(|empire| empire.name.as_str()).chain(luck.iter().copied()));
        let things = empires.iter().flat_map(Empire::public_names).collect();
        empires
            .into_iter()
            .for_each(|empire| self.record(Event::Joined { empire: Box::new(empire), mix: mix.clone() }));
        self.record(Event::Revealed { to: Audience::Everyone, things });
        Ok(())
    }

    /// G2-1.4
    pub(super) fn join(&mut self, entry: &Entry) -> Result<(), Refusal> {
        let state = self.state();
        let Some(seat) = u8::try_from(state.empires.len()).ok().filter(|&seat| usize::from(seat) < MAX_EMPIRES) else {
            refuse!("G2-1.4", "A game has room for {MAX_EMPIRES} empires, and this one is full.");
        };
        unused_name(&state.empires, &entry.name)?;
        let empire = Empire {
            known: state.common_knowledge.clone(),
            ..entry.empire(Seat(seat), state.calendar.day, &state.options.numbers)
        };
        let mix = dice::mix(state.luck.iter().map(|luck| luck.mix.as_str()).chain([entry.name.as_str(), &entry.luck]));
        let things = empire.public_names().collect();
        self.record(Event::Joined { empire: Box::new(empire), mix });
        self.record(Event::Revealed { to: Audience::Everyone, things });
        self.announce(format!("{} enters the galaxy, from {}.", entry.name, entry.homeworld));
        Ok(())
    }
}

/// G2-R9
pub(super) fn unused_name(empires: &[Empire], name: &Name) -> Result<(), Refusal> {
    match empires.iter().find(|empire| empire.name.key() == name.key()) {
        Some(empire) => refuse!("G2-R9", "An empire is already called {}. Choose another name.", empire.name),
        None => Ok(()),
    }
}
