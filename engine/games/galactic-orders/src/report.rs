//! The game in words: its status report, and a view for the command line.

use galaxy_engine::{
    kit::{lookup::Vocabulary, prose::list, seat::Seat},
    tabletop::{Mark, Standing, cards::names_of},
};

use super::{
    ROUNDS, View,
    cards::{Order, Type},
    state::Phase,
};

pub(super) fn standing(view: &View) -> Standing {
    let (open, company) = (&view.open, &view.company);
    let total = |seat: Seat| open.score(&view.seen, seat).total();
    let best = company.seats().map(total).max().unwrap_or(0);
    let leaders = |seats: Vec<Seat>| list(seats.into_iter().map(|seat| company.name(seat)), "and");
    let summary = match open.phase {
        Phase::Over => format!("The game is over. The win goes to {}.", leaders(open.winners.clone())),
        _ if open.round == 0 => "The factions are being set up.".to_owned(),
        _ => format!(
            "In Round {} of {ROUNDS}, the best projected score is {best}: {}.",
            open.round,
            leaders(company.seats().filter(|seat| total(*seat) == best).collect())
        ),
    };
    let holders = |order: &Order| {
        let held = open.seats().filter(|(_, player)| player.on(*order) > 0);
        let held: Vec<String> =
            held.map(|(seat, player)| format!("{} {}", company.name(seat), player.on(*order))).collect();
        (order.title().to_owned(), if held.is_empty() { "No tokens".to_owned() } else { held.join(", ") })
    };
    let event = open.event().map(|event| ("Event".to_owned(), event.name.to_string()));
    let row = |seat: Seat| {
        let (player, score) = (open.player(seat), open.score(&view.seen, seat));
        let names = [company.name(seat), player.faction.as_ref().map(ToString::to_string).unwrap_or_default()];
        let numbers = [
            open.in_warzone(seat, Type::World).count() as u32,
            player.tokens.iter().sum(),
            score.cards + score.consul,
            score.orders,
        ];
        (
            seat,
            names
                .into_iter()
                .chain(numbers.map(|number| number.to_string()))
                .chain([score.total().to_string()])
                .collect(),
        )
    };
    Standing {
        summary,
        figures: [("Phase".to_owned(), open.phase_name().to_owned())]
            .into_iter()
            .chain(event)
            .chain(Order::ALL.iter().map(holders))
            .collect(),
        rows: company.seats().map(row).collect(),
        marks: company
            .seats()
            .map(|seat| Mark { name: company.name(seat), seat: Some(seat), value: total(seat) })
            .collect(),
    }
}

pub(super) fn in_words(view: &View) -> Vec<String> {
    let open = &view.open;
    let empires = open.seats().map(|(seat, player)| {
        let warzone = names_of(&open.cards, &player.warzone);
        format!("{} has {} AP and {} Energy. Warzone: {warzone}", view.company.name(seat), player.ap, player.energy)
    });
    let hand = view.who.map(|_| format!("Your hand: {}", names_of(&open.cards, &view.seen.hand)));
    [format!("Central Zone: {}", names_of(&open.cards, &open.central))].into_iter().chain(empires).chain(hand).collect()
}
