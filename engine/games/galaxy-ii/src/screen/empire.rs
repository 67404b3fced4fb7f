//! A card for each kind of building that acts for the whole empire.

use galaxy_engine::kit::{
    lookup::Vocabulary,
    prose::{count, list, with_article},
};

use super::{Card, Choice, Icon, OrderForm, Part, bulk};
use crate::{
    data::{Class, Government, Improvement, Technology, tables::terms},
    model::Known,
    order::{Order, ReconTarget},
    view::View,
};

pub(super) fn cards(view: &View) -> Vec<Card> {
    vec![observatories(view), laboratories(view), black_ops(view), capital(view)]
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

fn observatories(view: &View) -> Card {
    let mut card = building_card(view, "Observatories", Improvement::Observatory, "exploration");
    if view.calendar.cap_closed {
        card.facts += " The galaxy is full, so they find only science.";
    }
    let order = Order::Explore { from: None, name: None };
    let once = Choice::new(view, "Explore once", &order);
    let can_find_a_planet = once.commits.is_ok() && !view.calendar.cap_closed;
    let all = bulk::explore_all(view).filter(|all| all.lines.contains('\n'));
    card.offer(None, all.into_iter().chain([once]), None);
    if can_find_a_planet {
        let parts = [Part::words("explore"), Part::NewName { label: "If it finds a planet, call it", keyword: "as" }];
        card.offer_slip(view, "Name the find…", &order, || OrderForm::new("Explore", parts));
    }
    card
}

pub(super) fn research(view: &View, technology: Technology) -> Choice {
    let lack = view.lacks_for(technology).map(|unique| format!("You lack the {unique} to fit it"));
    Choice::new(view, format!("Research {technology}"), &Order::Research { technology, from: None })
        .noting(view.options.numbers.effect(technology))
        .noting(lack.unwrap_or_default())
}

fn laboratories(view: &View) -> Card {
    let mut card = building_card(view, "Laboratories", Improvement::Laboratory, "project");
    let next = Class::ALL.into_iter().filter_map(|class| view.next_in(class));
    card.offer(None, next.map(|technology| research(view, technology)), None);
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
    if let Some(flow) = view.flow().phrases().reduce(|yields, upkeep| format!("{yields}, and {upkeep}")) {
        card.facts += &format!(" Besides what you collect, your empire {flow}.");
    }
    if !view.deposits().is_empty() {
        card.facts += &format!(" Unique resources at hand: {}.", list(view.deposits(), "and"));
    }
    let change = |each: Government| {
        Choice::new(view, each.to_string(), &Order::Government(each)).noting(terms(each, &view.options.numbers))
    };
    card.offer(Some("Change government…"), view.rows().all().filter(|each| *each != now).map(change), None);
    card
}
