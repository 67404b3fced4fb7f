//! A card for each kind of building, and one for the empire's people.

use std::cmp::Reverse;

use galaxy_engine::kit::{
    lookup::Vocabulary,
    prose::{count, with_article},
};

use super::{Card, Choice, Icon, OrderForm, Part};
use crate::{
    data::{Class, Government, Improvement, tables::terms},
    model::{Allowance, Known, Planet, Survey},
    order::{Order, ReconTarget},
    view::View,
};

/// More would push the next card off a phone's screen.
const MOST_UNFOLDED: usize = 3;
const MOST_GROWTH_UNFOLDED: usize = 10;

pub(super) fn cards(view: &View) -> Vec<Card> {
    match view.me.is_in_a_short_turn() {
        true => vec![people(view), observatories(view)],
        false => vec![
            people(view),
            observatories(view),
            colony_centers(view),
            laboratories(view),
            black_ops(view),
            capital(view),
        ],
    }
}

impl View {
    /// Operations left this turn in buildings of one kind.
    pub(super) fn operations_left(&self, kind: Improvement) -> usize {
        let working = self.buildings_as(kind).filter(|(planet, _)| !planet.is_blockaded());
        working
            .map(|(_, building)| self.regime().operations.saturating_sub(self.me.turn().uses_of(building.serial)))
            .sum()
    }
}

fn building_card(view: &View, title: &str, kind: Improvement, operation: &str) -> Card {
    Card::new(Icon::Building, title, format!("{} left this turn.", count(view.operations_left(kind), operation)))
}

fn people(view: &View) -> Card {
    let me = &view.me;
    let mut card = Card::new(
        Icon::Building,
        "Population",
        format!(
            "Each planet can grow once. Moving people costs {} energy each.",
            view.options.numbers.migration_energy()
        ),
    );
    let (grown, waiting): (Vec<&Planet>, Vec<&Planet>) =
        me.planets.iter().partition(|planet| me.turn().has_used(&Allowance::Grow(planet.name.clone())));
    card.done.extend((!grown.is_empty()).then(|| format!("{} grown", count(grown.len(), "planet"))));
    let grow = |planet: &&Planet| {
        Choice::new(view, format!("Grow {}", planet.name), &Order::Grow { planet: planet.name.clone() })
    };
    card.offer((waiting.len() > MOST_GROWTH_UNFOLDED).then_some("Grow one…"), waiting.iter().map(grow), None);

    let mut free: Vec<&Planet> = me.planets.iter().filter(|planet| !planet.is_blockaded()).collect();
    free.sort_by_key(|planet| Reverse(planet.spare_population()));
    if let [fullest, .., emptiest] = free[..] {
        let option =
            |planet: &&Planet| (planet.name.typed(), format!("{} ({} spare)", planet.name, planet.spare_population()));
        let sample = Order::Migrate { population: 1, from: fullest.name.clone(), to: emptiest.name.clone() };
        card.offer_slip(view, "Move people…", &sample, || {
            OrderForm::new(
                "Move them",
                [
                    Part::words("migrate"),
                    Part::number("How many", 1),
                    Part::words("from"),
                    Part::Pick {
                        label: "From",
                        options: free.iter().filter(|planet| planet.spare_population() > 0).map(option).collect(),
                    },
                    Part::words("to"),
                    Part::Pick { label: "To", options: free.iter().rev().map(option).collect() },
                ],
            )
        });
    }
    card
}

fn observatories(view: &View) -> Card {
    let mut card = building_card(view, "Observatories", Improvement::Observatory, "exploration");
    if view.calendar.cap_closed {
        card.facts += " The galaxy is full, so they find only science.";
    }
    let order = Order::Explore { from: None, name: None };
    let once = Choice::new(view, "Explore once", &order);
    let can_find_a_planet = once.commits.is_ok() && !view.calendar.cap_closed;
    card.offer(None, [once], None);
    if can_find_a_planet {
        let parts = [Part::words("explore"), Part::NewName { label: "If it finds a planet, call it", keyword: "as" }];
        card.offer_slip(view, "Name the find…", &order, || OrderForm::new("Explore", parts));
    }
    card
}

fn colony_centers(view: &View) -> Card {
    let mut card = building_card(view, "Colony centers", Improvement::ColonyCenter, "colonization");
    let mut surveys: Vec<&Survey> = view.me.uncolonized.iter().collect();
    surveys.sort_by_key(|survey| {
        Reverse((view.rows().planet_type(survey.kind).resources().count(), survey.unique.is_some()))
    });
    if surveys.is_empty() {
        card.facts += " You know of no planet to settle: explore first.";
        return card;
    }
    let colonize = |survey: &&Survey| {
        Choice::new(
            view,
            format!("Colonize {}", survey.name),
            &Order::Colonize { planet: survey.name.clone(), from: None },
        )
        .noting(survey.description())
    };
    let mut best: Vec<Choice> = surveys.iter().map(colonize).collect();
    let others = best.split_off(best.len().min(MOST_UNFOLDED));
    card.offer(None, best, None);
    card.offer(Some("Another planet…"), others.into_iter().filter(|choice| choice.commits.is_ok()), None);
    let names = Part::pick_name("Planet", surveys.iter().map(|survey| &survey.name));
    card.offer(
        Some("Rename…"),
        [],
        Some(OrderForm::new(
            "Rename it",
            [Part::words("rename"), names, Part::NewName { label: "New name", keyword: "to" }],
        )),
    );
    card
}

fn laboratories(view: &View) -> Card {
    let mut card = building_card(view, "Laboratories", Improvement::Laboratory, "project");
    let next = Class::ALL.into_iter().filter_map(|class| view.next_in(class));
    let research = |technology| {
        let lack = view.lacks_for(technology).map(|unique| format!("You lack the {unique} to fit it"));
        Choice::new(view, format!("Research {technology}"), &Order::Research { technology, from: None })
            .noting(view.options.numbers.effect(technology))
            .noting(lack.unwrap_or_default())
    };
    card.offer(None, next.map(research), None);
    card
}

fn black_ops(view: &View) -> Card {
    let mut card = building_card(view, "Black ops", Improvement::BlackOps, "recon");
    let recon = |target| Order::Recon { target, from: None };
    let mut targets = Vec::new();
    for rival in view.rivals() {
        targets.push((recon(ReconTarget::Empire(rival.seat)), format!("{}: the whole empire", rival.name)));
        let label = |thing: &Known| {
            format!("{}: {} ({})", rival.name, thing.name, thing.force.map_or("planet", Vocabulary::label))
        };
        let things = view.me.known.iter().filter(|thing| thing.owner == rival.seat);
        targets.extend(things.map(|thing| (recon(ReconTarget::Thing(thing.clone())), label(thing))));
    }
    if let Some((sample, _)) = targets.first() {
        let options = || targets.iter().map(|(order, label)| (order.line(view), label.clone())).collect();
        card.offer_slip(view, "Send spies…", sample, || {
            OrderForm::new("Send them", [Part::Pick { label: "Target", options: options() }])
        });
    }
    card
}

fn capital(view: &View) -> Card {
    let now = view.me.government;
    let mut card = Card::new(Icon::Building, "Capital", format!("You are {}.", with_article(now)));
    let change = |each: Government| {
        Choice::new(view, each.to_string(), &Order::Government(each)).noting(terms(each, &view.options.numbers))
    };
    card.offer(Some("Change government…"), view.rows().all().filter(|each| *each != now).map(change), None);
    card
}
