//! The card of one of the viewer's own planets.

use std::cmp::Reverse;

use galaxy_engine::kit::{
    lookup::Vocabulary,
    name::Name,
    prose::{capitalized, count, list},
};

use super::{Card, Choice, Icon, OrderForm, Outlook, Part, bulk::balanced, forces};
use crate::{
    check::phase_is_open,
    data::{ForceKind, Resource, Stock, tables::purpose},
    model::{Allowance, Phase, Planet, Survey},
    order::{Garrison, Order, Which},
    view::View,
};

pub(super) fn head(view: &View, planet: &Planet) -> Card {
    let mut facts =
        format!("{}, population {}. {}", capitalized(planet.description()), planet.population, view.output_of(planet));
    let mut kinds = Vec::new();
    for kind in planet.improvements() {
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    let improvements = kinds.into_iter().map(|kind| match planet.count(kind) {
        1 => kind.to_string(),
        copies => format!("{kind} ×{copies}"),
    });
    if !planet.buildings.is_empty() {
        facts += &format!(" {}.", capitalized(list(improvements, "and")));
    }
    let mut card = Card::new(Icon::Planet(planet.kind), &planet.name, facts);
    let has = |allowance: fn(Name) -> Allowance| view.me.turn().has_used(&allowance(planet.name.clone()));
    let built = planet.buildings.last().filter(|_| has(Allowance::Build));
    let done = [
        has(Allowance::Collect).then(|| "Collected".to_owned()),
        built.map(|newest| format!("Built {}", newest.kind.one())),
        has(Allowance::Grow).then(|| "Grown".to_owned()),
    ];
    let warnings = [
        planet.is_blockaded().then(|| "Blockaded.".to_owned()),
        (planet.excess() > 0).then(|| format!("{} too many.", count(planet.excess(), "improvement"))),
        view.me.burden_on(planet).map(|force| format!("Cannot collect: {} has no building.", force.name)),
    ];
    card.done.extend(done.into_iter().flatten());
    card.warnings.extend(warnings.into_iter().flatten());
    card
}

pub(super) fn head_of_find(found: &Survey) -> Card {
    Card::new(Icon::Planet(found.kind), &found.name, format!("{}. Uncolonized.", capitalized(found.description())))
}

fn find(view: &View, found: &Survey) -> Card {
    let mut card = head_of_find(found);
    card.offer(
        None,
        [Choice::new(view, "Colonize", &Order::Colonize { planet: found.name.clone(), from: None })],
        None,
    );
    let parts =
        [Part::words(format!("rename {}", found.name.typed())), Part::NewName { label: "New name", keyword: "to" }];
    let sample = Order::Rename { planet: found.name.clone(), to: view.me.free_name(&found.name) };
    card.offer_slip(view, "Rename…", &sample, || OrderForm::new("Rename it", parts));
    card
}

/// Each choice is checked where the draft would have it.
pub(super) fn card(outlook: &Outlook, name: &Name) -> Option<Card> {
    let (after, [economy, expansion, military]) = (&outlook.after, Phase::ALL.map(|phase| outlook.during(phase)));
    let Some(planet) = after.me.planet(name) else { return Some(find(expansion, after.me.survey(name)?)) };
    let mut card = head(after, planet);
    let early = economy.me.planet(name);
    if let Some(planet) = early.filter(|_| phase_is_open(economy, Phase::Economy).is_ok()) {
        working(&mut card, economy, planet);
    }
    if !expansion.me.turn().has_used(&Allowance::Grow(name.clone())) {
        card.offer(None, [Choice::new(expansion, "Grow", &Order::Grow { planet: name.clone() })], None);
    }
    bringing_people(&mut card, expansion, name);
    if military.enemy_fleet_at(&after.me.refer_to(planet)).is_some() {
        forces::attacks_on(&mut card, military, &after.me.refer_to(planet));
    }
    card.offer(Some("Demolish…"), early.into_iter().flat_map(|planet| demolitions(economy, planet)), None);
    Some(card)
}

fn working(card: &mut Card, view: &View, planet: &Planet) {
    let has = |allowance: fn(Name) -> Allowance| view.me.turn().has_used(&allowance(planet.name.clone()));
    let (has_collected, has_built) = (has(Allowance::Collect), has(Allowance::Build));
    let does_both = view.regime().builds_and_collects;
    if !has_collected && (does_both || !has_built) && view.yield_of(planet) > 0 {
        collecting(card, view, planet);
    }
    if !has_built && (does_both || !has_collected) && !view.me.is_in_a_short_turn() {
        building(card, view, planet);
    }
}

fn bringing_people(card: &mut Card, view: &View, to: &Name) {
    let can_spare = |planet: &&Planet| planet.name != *to && !planet.is_blockaded() && planet.spare_population() > 0;
    let sources = || view.me.planets.iter().filter(can_spare);
    let Some(fullest) = sources().min_by_key(|planet| Reverse(planet.spare_population())) else { return };
    let option =
        |planet: &Planet| (planet.name.typed(), format!("{} ({} spare)", planet.name, planet.spare_population()));
    let sample = Order::Migrate { population: 1, from: fullest.name.clone(), to: to.clone() };
    card.offer_slip(view, "Bring people…", &sample, || {
        let options = [fullest].into_iter().chain(sources().filter(|it| it.name != fullest.name)).map(option).collect();
        let each = format!("People, at {} energy each", view.options.numbers.migration_energy());
        let (from, to) = (Part::Pick { label: "From", options }, Part::words(format!("to {}", to.typed())));
        OrderForm::new("Bring them", [Part::words("migrate"), Part::number(each, 1), Part::words("from"), from, to])
    });
}

fn collecting(card: &mut Card, view: &View, planet: &Planet) {
    let (most, yields) = (view.yield_of(planet), planet.yields(view.rows()));
    let collect =
        |label: String, stock| Choice::new(view, label, &Order::Collect { planet: planet.name.clone(), stock });
    // One that can yield nothing still says why.
    let sample = collect("Collect".to_owned(), Stock::only(yields.first().copied().unwrap_or(Resource::Food), 1));
    if sample.commits.is_err() {
        return card.offer(None, [sample], None);
    }
    let all_of = yields.iter().map(|&resource| Stock::only(resource, most));
    card.offer(None, all_of.map(|stock| collect(format!("Collect {stock}"), stock)), None);
    if yields.len() > 1 {
        let mix = balanced(view, planet);
        let amounts = yields.iter().flat_map(|&resource| {
            [Part::number(capitalized(resource), mix.of(resource)), Part::words(resource.label())]
        });
        let parts = [Part::words("collect")]
            .into_iter()
            .chain(amounts)
            .chain([Part::words(format!("from {}", planet.name.typed()))]);
        card.offer(Some("Mix…"), [], Some(OrderForm::new("Collect this mix", parts)));
    }
}

fn building(card: &mut Card, view: &View, planet: &Planet) {
    let me = &view.me;
    let build = |label: String, improvement, garrison| {
        Choice::new(view, label, &Order::Build { planet: planet.name.clone(), improvement, garrison })
    };
    let homeless = me.forces.iter().filter(|force| me.support_of(&force.name).is_none());
    let mut choices: Vec<Choice> = homeless
        .map(|force| {
            build(
                format!("{} for {}", capitalized(force.kind.building()), force.name),
                force.kind.building(),
                Garrison::Existing(force.name.clone()),
            )
        })
        .collect();
    choices.extend(
        view.rows()
            .all()
            .map(|each| build(capitalized(each), each, Garrison::Unnamed).noting(purpose(each, &view.options.numbers))),
    );
    let kinds = ForceKind::ALL
        .iter()
        .map(|kind| (kind.building().to_string(), format!("{}, with {}", capitalized(kind), kind.building().one())));
    let parts = [
        Part::words("build"),
        Part::Pick { label: "Or raise a named force", options: kinds.collect() },
        Part::words(format!("on {}", planet.name.typed())),
        Part::NewName { label: "Its name", keyword: "as" },
    ];
    let order_form = choices.iter().any(|choice| choice.commits.is_ok()).then(|| OrderForm::new("Raise it", parts));
    card.offer(Some("Build…"), choices, order_form);
}

pub(super) fn demolitions(view: &View, planet: &Planet) -> Vec<Choice> {
    let mut choices: Vec<Choice> = Vec::new();
    for building in &planet.buildings {
        let label = format!(
            "Demolish {}{}",
            building.kind,
            building.supports.as_ref().map(|force| format!(" of {force}")).unwrap_or_default()
        );
        let which = building.supports.clone().map_or_else(|| Which::On(planet.name.clone()), Which::Of);
        if choices.iter().all(|choice| choice.label != label) {
            choices.push(Choice::new(view, label, &Order::Demolish { improvement: building.kind, which }));
        }
    }
    choices
}

impl View {
    /// "Yields 5 of food, energy or minerals."
    pub fn output_of(&self, planet: &Planet) -> String {
        match planet.yields(self.rows()).as_slice() {
            [] => "Yields nothing.".to_owned(),
            [only] => format!(
                "Yields {}.",
                if self.yield_of(planet) == 0 {
                    format!("0 {only}")
                } else {
                    Stock::only(*only, self.yield_of(planet)).to_string()
                }
            ),
            yields => format!("Yields {} of {}.", self.yield_of(planet), list(yields, "or")),
        }
    }
}
