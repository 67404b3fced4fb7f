//! Cards for rivals and their planets, as far as the viewer knows them.

use galaxy_engine::kit::{
    prose::{count, list},
    seat::Seat,
};

use super::{Card, Choice, Focus, Hearsay, Icon, Outlook, forces};
use crate::{
    View,
    data::ForceKind,
    model::{Known, Phase, PlanetRef},
    order::{Order, ReconTarget},
    view::RosterEntry,
};

pub(super) fn head(view: &View, rival: &RosterEntry) -> Card {
    let mut facts = format!("{} that you know of.", count(view.known_planets(rival.seat).count(), "planet"));
    if rival.truce_days_left > 0 {
        facts += &format!(" Its truce lasts {} more.", count(rival.truce_days_left, "day"));
    }
    Card::new(Icon::Empire(rival.seat), &rival.name, facts)
}

fn spying(view: &View, label: String, target: ReconTarget) -> Choice {
    Choice::new(view, label, &Order::Recon { target, from: None })
}

pub(super) fn card(outlook: &Outlook, seat: Seat) -> Option<Card> {
    let view = outlook.during(Phase::Expansion);
    let mut card = head(view, view.rivals().find(|rival| rival.seat == seat)?);
    let forces = || view.me.known.iter().filter(|thing| thing.owner == seat && thing.force.is_some());
    for (kind, label) in [(ForceKind::Army, "Armies"), (ForceKind::Fleet, "Fleets")] {
        let names: Vec<_> = forces().filter(|thing| thing.force == Some(kind)).map(|thing| &thing.name).collect();
        if !names.is_empty() {
            card.facts += &format!(" {label}: {}.", list(names, "and"));
        }
    }
    card.links = view.known_planets(seat).map(|planet| (planet.name.to_string(), Focus::Planet(planet))).collect();
    let on_force = |force: &Known| spying(view, format!("Spy on {}", force.name), ReconTarget::Thing(force.clone()));
    let whole = spying(view, "Spy on the whole empire".to_owned(), ReconTarget::Empire(seat));
    card.offer(Some("Send spies…"), [whole].into_iter().chain(forces().map(on_force)), None);
    Some(card)
}

pub(super) fn planet(outlook: &Outlook, hearsay: &Hearsay, at: &PlanetRef) -> Option<Card> {
    let view = Some(&outlook.after).filter(|view| view.knows_of(at))?;
    let kind = hearsay.kind_of(view, at);
    let seen = match (hearsay.seen.iter().find(|(each, ..)| each == at), kind) {
        (Some((.., seen)), _) => seen.clone(),
        (None, Some(kind)) => format!("You once held it. It is {kind}."),
        (None, None) => "Your spies have not seen it.".to_owned(),
    };
    let owner = view.name_of(at.owner);
    let mut card =
        Card::new(kind.map_or(Icon::Empire(at.owner), Icon::Planet), &at.name, format!("Held by {owner}. {seen}"));
    card.links.push((owner.to_owned(), Focus::Rival(at.owner)));
    forces::attacks_on(&mut card, outlook.during(Phase::Military), at);
    let spies = spying(outlook.during(Phase::Expansion), "Spy on it".to_owned(), ReconTarget::Thing(at.into()));
    card.offer(Some("Send spies…"), [spies], None);
    Some(card)
}
