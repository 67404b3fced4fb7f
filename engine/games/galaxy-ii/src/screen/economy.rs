//! A card for each planet: collect, or build.

use galaxy_engine::kit::{
    lookup::Vocabulary,
    prose::{capitalized, list},
};

use super::{Card, Choice, Icon, OrderForm, Part, bulk::balanced};
use crate::{
    data::{ForceKind, Resource, Stock, tables::purpose},
    model::{Allowance, Planet},
    order::{Garrison, Order, Which},
    view::View,
};

pub(super) fn cards(view: &View) -> Vec<Card> {
    view.me.planets.iter().map(|planet| card(view, planet)).collect()
}

fn card(view: &View, planet: &Planet) -> Card {
    let (name, turn) = (&planet.name, view.me.turn());
    let mut card = Card::new(
        Icon::Planet(planet.kind),
        name,
        format!("Population {}. {}", planet.population, view.output_of(planet)),
    );
    let (has_collected, has_built) =
        (turn.has_used(&Allowance::Collect(name.clone())), turn.has_used(&Allowance::Build(name.clone())));
    card.done.extend(has_collected.then(|| "Collected".to_owned()));
    card.done
        .extend(planet.buildings.last().filter(|_| has_built).map(|newest| format!("Built {}", newest.kind.one())));
    let does_both = view.regime().builds_and_collects;
    if !has_collected && (does_both || !has_built) {
        collecting(&mut card, view, planet);
    }
    if !has_built && (does_both || !has_collected) && !view.me.is_in_a_short_turn() {
        building(&mut card, view, planet);
    }
    card.offer(Some("Demolish…"), demolitions(view, planet), None);
    card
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
