//! Seeded games between players who type plausible orders, legal or not.

use galaxy_engine::{
    game::Directive,
    kit::{HOUR, Moment, dice::Dice, fields::Form, refusal::Refusal, seat::Seat},
};
use galaxy_ii::{
    Event, Referee, View,
    data::{ForceKind, Government, Improvement, Listed, Stock, Technology, Unique},
    model::PlanetRef,
    model::{Known, Planet, State},
    screen::{Focus, Hearsay, Outlook, sheet},
};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

pub struct Chance(TestRng);

impl Chance {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        let at = self.0.next_u32() as usize % items.len().max(1);
        items.into_iter().nth(at)
    }

    fn word<T: ToString>(&mut self, items: impl IntoIterator<Item = T>) -> String {
        self.pick(items).map_or_else(|| "Nowhere".to_owned(), |item| item.to_string())
    }

    /// A line that this view's player might type.
    pub fn order(&mut self, view: &View) -> String {
        let me = &view.me;
        let planet = self.word(me.planets.iter().map(|planet| planet.name.typed()));
        let other = self.word(me.planets.iter().map(|planet| planet.name.typed()));
        let rock = self.word(me.uncolonized.iter().map(|survey| survey.name.typed()));
        let force = self.word(me.forces.iter().map(|force| force.name.typed()));
        let fleet = self.word(me.forces_of(ForceKind::Fleet).map(|force| force.name.typed()));
        let army = self.word(me.forces_of(ForceKind::Army).map(|force| force.name.typed()));
        let rival = self.word(view.roster.iter().map(|entry| entry.name.typed()));
        let full_name = |thing: &Known| format!("{}: {}", view.name_of(thing.owner), thing.name);
        let target = self.word(me.known.iter().filter(|thing| thing.force.is_none()).map(full_name));
        let thing = self.word(me.known.iter().map(full_name));
        let improvement = self.word(Improvement::standard());
        let technology = self.word(Technology::standard().filter(|each| each.level() < 4).map(Technology::code));
        let unique = self.word(Unique::standard().take(3));
        // Empires share these names, so that captures and trades make clashes.
        let name = format!("Rock {}", self.below(12));
        let number = [1, 2, 3, 5, 12, 1_000_000][self.below(6) as usize];
        if let Some(attack) = view.incoming.first().filter(|_| self.below(4) > 0) {
            let defender = self.word(me.forces_at(attack.kind, &attack.planet).map(|force| force.name.typed()));
            return self.word([
                format!("defend with {defender}"),
                format!("defend with {defender} retreat to {planet}"),
                "withdraw".to_owned(),
            ]);
        }
        match self.below(40) {
            0..6 => {
                let planets = me.planets.iter().map(|it| &it.name).chain(me.uncolonized.iter().map(|it| &it.name));
                let planets = planets.map(|name| Focus::Planet(PlanetRef { owner: me.seat, name: name.clone() }));
                let forces = me.forces.iter().map(|force| Focus::Force(force.name.clone()));
                let focus = self.pick([Focus::Waiting, Focus::Empire].into_iter().chain(planets).chain(forces));
                let groups = sheet(&Outlook::of(view, ""), &focus.unwrap_or_default(), &Hearsay::default(), &[])
                    .unwrap_or_default()
                    .cards
                    .into_iter()
                    .flat_map(|card| card.groups)
                    .filter(|group| group.fold.is_none());
                self.word(
                    groups
                        .flat_map(|group| group.choices)
                        .filter(|choice| choice.commits.is_ok() && !choice.lines.contains('\n'))
                        .map(|choice| choice.lines),
                )
            }
            6 => format!("collect {number} food from {planet}"),
            7 => format!("build {improvement} on {planet}"),
            8 => format!("build starbase on {planet} as {name}"),
            9 => format!("demolish {improvement} on {planet}"),
            10 => format!("explore as {name}"),
            11 => format!("colonize {rock}"),
            12 => format!("rename {rock} to {name}"),
            13 => format!("migrate {number} from {planet} to {other}"),
            14 => format!("research {technology}"),
            15 => format!("recon {thing}"),
            16 => format!("government {}", self.word(Government::standard())),
            17 => format!("reinforce {force} with {number}"),
            18 => format!("upgrade {force} with {technology}"),
            19 => format!("move {force} to {planet}"),
            20 | 21 => format!("move {army} to {fleet}"),
            22 => format!("attack {target} with {force}"),
            23 => format!("attack {planet} with {fleet} against {rival}"),
            24 | 25 => format!("attack {target} with {fleet} then blockade"),
            26 | 27 => format!("attack {target} with {fleet} then blockade then invade"),
            28 => self.word([format!("blockade with {fleet}"), format!("lift blockade with {fleet}")]),
            29 => self.word([format!("standing {fleet} withdraw"), format!("standing {force} formation {number}")]),
            30 => self.word([format!("disband {force}"), format!("build barracks on {planet} for {army}")]),
            31 => format!("offer {rival} {number} food, planet {rock} for {number} energy"),
            32 => self.word([format!("offer {rival} {unique}"), format!("offer {rival} {technology} for {unique}")]),
            33 | 34 => format!("accept {}", self.word(view.offers.iter().map(|offer| offer.number))),
            35 => self.word([
                format!("recall {unique} from {rival}"),
                format!("decline from {rival}"),
                format!("cancel to {rival}"),
            ]),
            36 => "catch up".to_owned(),
            37 => "file report".to_owned(),
            38 if self.below(60) == 0 => "resign".to_owned(),
            _ => "skip missed turns".to_owned(),
        }
    }
}

pub struct Match {
    pub state: State,
    pub opening: State,
    pub events: Vec<Event>,
    pub chance: Chance,
    dice: Dice,
    now: Moment,
}

fn entry(name: &str) -> Form {
    [("name", ""), ("homeworld", " Prime"), ("army", " Army"), ("fleet", " Fleet")]
        .map(|(key, more)| (key.to_owned(), format!("{name}{more}")))
        .into()
}

impl Match {
    /// Four rich empires, under house rules that vary with the seed.
    pub fn new(seed: u8) -> Self {
        let mut game = Self {
            state: State::default(),
            opening: State::default(),
            events: Vec::new(),
            chance: Chance::new(seed),
            dice: Dice::seeded([seed; 32]),
            now: 0,
        };
        let options = [
            ("wire", ["public", "off"]),
            ("answer_hours", ["24", "60"]),
            ("catch_up_days", ["7", "1"]),
            ("reports", ["automatic", "filed"]),
            ("victory_week", ["3", "9"]),
        ];
        let options = options.map(|(key, values)| (key.to_owned(), game.chance.word(values))).into();
        let entries = ["Red", "Blue", "Green", "Gold"].map(entry).to_vec();
        game.direct(&Directive::Start { date: jiff::civil::date(2008, 12, 13), paused: false, options, entries });
        for (empire, at) in game.state.empires.iter_mut().zip(0..) {
            empire.stock = Stock::from_fn(|_| 80);
            empire.planets[0].unique = Unique::standard().nth(at % 3);
            for colony in 0..3 {
                let survey =
                    serde_json::json!({"name": format!("Rock {colony}"), "unique": Unique::standard().nth(colony)});
                let planet = Planet::settled(serde_json::from_value(survey).expect("a survey"));
                empire.planets.push(planet.with_population(game.chance.below(4)));
            }
        }
        game.opening = game.state.clone();
        game.events.clear();
        game
    }

    fn direct(&mut self, directive: &Directive) {
        let mut table = Referee::new(&mut self.state, &mut self.dice, self.now);
        let result = table.obey(directive);
        self.events.extend(table.into_events());
        assert!(result.is_ok() || self.state.winners.is_some(), "{directive:?}: {result:?}");
    }

    pub fn view(&self, seat: Seat) -> View {
        self.state.view_of(seat).expect("a seat of this game")
    }

    pub fn give(&mut self, seat: Seat, line: &str) -> Result<(), Refusal> {
        let mut table = Referee::new(&mut self.state, &mut self.dice, self.now);
        let result = table.play(seat, line);
        self.events.extend(table.into_events());
        result
    }

    /// Plays for some weeks. `step` gives each order, and checks what it likes around it.
    pub fn play(&mut self, mut step: impl FnMut(&mut Self, Seat, &str)) {
        for day in 0..24 {
            for _ in 0..30 {
                let Some(seat) = self.chance.pick(self.state.seats_in_play()).filter(|_| self.state.winners.is_none())
                else {
                    return;
                };
                let line = self.chance.order(&self.state.view_of(seat).expect("a seat in play"));
                step(self, seat, &line);
            }
            if day == 5 {
                self.direct(&Directive::Join(entry("Silver")));
            }
            self.now += 24 * HOUR;
            let (lost, pause_next) = (self.chance.below(20) == 0, self.chance.below(12) == 0);
            self.direct(&Directive::EndDay { lost, pause_next, held: Vec::new() });
        }
    }
}
