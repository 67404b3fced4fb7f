//! The effects of cards, characters and locations, which players declare. Each is logged with its reason.

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        prose::count,
        refusal::{Refusal, refuse},
    },
    tabletop::{
        cards::find,
        parsed::{self, ParsedOrder, change, counted, signed, split},
    },
};

use super::{
    Judged, View,
    cards::Ship,
    combat::{Named, Piece},
    settings::{BASESTARS, BOARDING_END, CENTURIONS, HEAVY_RAIDERS, NUKES, RAIDERS, RAPTORS},
    state::{Basestar, Resource, Task},
    turn::{area, clockwise},
};
use crate::{actions::ActionView, combat::CombatView, effect};

vocabulary!(Counter, "something that can be adjusted" {
    Food = "food", Fuel = "fuel", Morale = "morale", Population = "population",
    Jump = "jump" | "jump track", Distance = "distance", Nukes = "nukes", Raptors = "raptors", Centurions = "boarding" | "boarding track",
});

pub(super) fn adjust(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (what, by) = change(parsed.words)?;
    let (who, counter) = (view.who, Counter::read(what.text())?);
    if let Some(resource) = Resource::find(counter.label()) {
        let warrant = parsed.needed_warrant("BSG-R8")?;
        let is_declared = !parsed.is_granted || view.resolutions().iter().any(|card| card.is_repeated);
        return effect(move |referee| {
            let moved = referee.turn_dial(resource, by);
            if is_declared && moved < 0 && referee.open.dial(resource) == 0 {
                referee.open.emptied.retain(|(_, each, _)| *each != resource);
                referee.open.emptied.push((who, resource, -moved));
            }
            let moved = signed(moved);
            referee.log_of(who, format!("changes {resource} by {moved}, to {}{warrant}", referee.open.dial(resource)));
        });
    }
    let warrant = view.declaration(parsed)?;
    if counter == Counter::Centurions && view.open.centurions.is_empty() {
        refuse!("BSG-6.4", "No Centurion is aboard.");
    }
    effect(move |referee| {
        referee.log_of(who, format!("changes {counter} by {}{warrant}", signed(by)));
        let open = &mut *referee.open;
        match counter {
            Counter::Jump => referee.prepare_jump(by),
            Counter::Nukes => open.nukes = open.nukes.saturating_add_signed(by).min(NUKES),
            Counter::Raptors => open.raptors = open.raptors.saturating_add_signed(by).min(RAPTORS),
            Counter::Distance => {
                open.distance = open.distance.saturating_add_signed(by);
                open.first([Task::Thresholds]);
            }
            _ => {
                let end = referee.company.number(BOARDING_END);
                open.centurions.iter_mut().for_each(|space| *space = space.saturating_add_signed(by).min(end));
                if open.centurions.contains(&end) {
                    referee.finish(false, "Centurions have taken Galactica.");
                }
            }
        }
    })
}

pub(super) fn place(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (wanted, rest) = counted(parsed.words)?;
    let (Named { piece, area, .. }, who, warrant, open) =
        (Named::read(rest)?, view.who, view.declaration(parsed)?, &view.open);
    let supply = match piece {
        Piece::Raider => RAIDERS.saturating_sub(open.in_space(|space| space.raiders)),
        Piece::HeavyRaider => HEAVY_RAIDERS.saturating_sub(open.in_space(|space| space.heavy_raiders)),
        Piece::Basestar => BASESTARS.saturating_sub(open.basestars.len()) as u32,
        Piece::Centurion => CENTURIONS.saturating_sub(open.centurions.len()) as u32,
        Piece::Viper => open.vipers_in_reserve,
        Piece::Civilian => view.seen.civilians_in_pool as u32,
        Piece::Raptor | Piece::Galactica => refuse!("BSG-R8", "A {piece} is never placed in space."),
    };
    let ships = wanted.min(supply);
    if ships == 0 {
        refuse!(
            if piece == Piece::Centurion || piece == Piece::Basestar || piece == Piece::Civilian {
                "BSG-1.3"
            } else {
                "BSG-1.2"
            },
            "No {piece} is left in the supply."
        );
    }
    if piece == Piece::Centurion {
        return effect(move |referee| {
            referee.open.centurions.extend(vec![0; ships as usize]);
            referee.log_of(who, format!("puts {} aboard{warrant}", count(ships, "Centurion")));
        });
    }
    let area = area.ok_or_else(|| Refusal::unreadable("Say which area."))?;
    effect(move |referee| {
        match piece {
            Piece::Raider => referee.open.space_mut(area).raiders += ships,
            Piece::HeavyRaider => referee.open.space_mut(area).heavy_raiders += ships,
            Piece::Basestar => {
                referee.open.basestars.extend(vec![Basestar { area, damage: Vec::new() }; ships as usize])
            }
            Piece::Viper => {
                referee.open.vipers_in_reserve -= ships;
                referee.open.space_mut(area).vipers += ships;
            }
            _ => drop(referee.place_civilians(area, ships)),
        }
        referee.log_of(who, format!("places {} in area {area}{warrant}", count(ships, piece.label())));
    })
}

/// Back to the supply, the reserves or the pool, unharmed.
pub(super) fn remove(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (wanted, rest) = counted(parsed.words)?;
    let (named, who, warrant) = (Named::read(rest)?, view.who, view.declaration(parsed)?);
    let piece = named.piece;
    if piece == Piece::Centurion {
        let removed = view.open.centurions.len().min(wanted.max(1) as usize);
        if removed == 0 {
            refuse!("BSG-R8", "No Centurion is aboard.")
        }
        return effect(move |referee| {
            let aboard = &mut referee.open.centurions;
            for _ in 0..removed {
                (0..aboard.len()).max_by_key(|at| aboard[*at]).map(|at| aboard.remove(at));
            }
            let foremost = if removed == 1 { "Centurion".to_owned() } else { count(removed, "Centurion") };
            referee.log_of(who, format!("removes the foremost {foremost}{warrant}"));
        });
    }
    if piece == Piece::Basestar {
        let is_there = |at: &usize| named.area.is_none_or(|area| view.open.basestars[*at].area == area);
        let all: Vec<usize> = (0..view.open.basestars.len()).filter(is_there).rev().collect();
        let removed = if wanted > 1 && !all.is_empty() { all } else { vec![view.basestar(&named, "BSG-R8")?] };
        return effect(move |referee| {
            for at in removed {
                let area = referee.open.basestars.remove(at).area;
                referee.log_of(who, format!("removes a Basestar from area {area}{warrant}"));
            }
        });
    }
    let area = view.area_of(&named, "BSG-R8")?;
    let ships = wanted.clamp(1, view.open.pieces(piece, area));
    effect(move |referee| {
        match piece {
            Piece::Raider => referee.open.space_mut(area).raiders -= ships,
            Piece::HeavyRaider => referee.open.space_mut(area).heavy_raiders -= ships,
            Piece::Viper => {
                referee.open.space_mut(area).vipers -= ships;
                referee.open.vipers_in_reserve += ships;
            }
            _ => referee.recall_civilians(area, ships, named.letter),
        }
        referee.log_of(who, format!("removes {} from area {area}{warrant}", count(ships, piece.label())));
    })
}

/// An unpiloted Viper in an area, or else one in the reserves.
fn harm_viper(view: &View, named: &Named, warrant: String, is_destroyed: bool) -> Judged {
    let (who, area) = (view.who, named.area.map(|_| view.area_of(named, "BSG-7.9")).transpose()?);
    if area.is_none() && view.open.vipers_in_reserve == 0 {
        refuse!("BSG-7.9", "No Viper is in the reserves. For one in space, add “in” and its area.");
    }
    effect(move |referee| {
        match area {
            Some(area) => referee.open.space_mut(area).vipers -= 1,
            None => referee.open.vipers_in_reserve -= 1,
        }
        *(if is_destroyed { &mut referee.open.vipers_destroyed } else { &mut referee.open.vipers_damaged }) += 1;
        let place = area.map_or_else(|| "the reserves".to_owned(), |area| format!("area {area}"));
        referee
            .log_of(who, format!("{} a Viper in {place}{warrant}", if is_destroyed { "destroys" } else { "damages" }));
    })
}

pub(super) fn destroy(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (wanted, rest) = counted(parsed.words)?;
    let (Some(named), who) = (
        Named::read(rest).ok().filter(|named| matches!(named.piece, Piece::Viper | Piece::Raptor | Piece::Civilian)),
        view.who,
    ) else {
        return remove(view, parsed);
    };
    if wanted != 1 {
        refuse!("BSG-7.9", "Human ships are destroyed one at a time. Give the order once for each.");
    }
    let warrant = view.declaration(parsed)?;
    match named.piece {
        Piece::Viper => harm_viper(view, &named, warrant, true),
        Piece::Raptor if view.open.raptors == 0 => refuse!("BSG-7.9", "No Raptor is left."),
        Piece::Raptor => effect(move |referee| {
            referee.open.raptors -= 1;
            referee.log_of(who, format!("destroys a Raptor{warrant}"));
        }),
        _ if named.area.is_none() && named.letter.is_none() && view.seen.civilians_in_pool == 0 => {
            refuse!("BSG-7.9", "No civilian ship is in the pool. For one in space, add “in” and its area.")
        }
        _ => {
            let is_in_space = named.area.is_some() || named.letter.is_some();
            let area = is_in_space.then(|| view.area_of(&named, "BSG-7.4")).transpose()?;
            effect(move |referee| {
                let place = area.map_or_else(|| "from the pool".to_owned(), |area| format!("in area {area}"));
                referee.log_of(who, format!("destroys a civilian ship {place}{warrant}"));
                referee.destroy_civilian(area, named.letter);
            })
        }
    }
}

pub(super) fn damage(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (named, who, warrant) = (Named::read(parsed.words)?, view.who, view.declaration(parsed)?);
    match named.piece {
        Piece::Viper => harm_viper(view, &named, warrant, false),
        Piece::Galactica => effect(move |referee| {
            referee.log_of(who, format!("damages Galactica{warrant}"));
            referee.damage_galactica();
        }),
        Piece::Basestar => {
            let at = view.basestar(&named, "BSG-7.11")?;
            effect(move |referee| {
                referee.log_of(who, format!("damages a Basestar{warrant}"));
                referee.damage_basestar(at);
            })
        }
        piece => refuse!("BSG-R8", "A {piece} takes no damage. It can be destroyed."),
    }
}

pub(super) fn send(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (player, place) =
        parsed.words.cuts(&["to"]).last().ok_or_else(|| Refusal::unreadable("Say who goes where."))?;
    let (seat, who, warrant) = (view.company.seat_named(player)?, view.who, view.declaration(parsed)?);
    let place = find(place, &view.open.cards.locations, "among the locations")?.clone();
    match (view.open.player(seat).is_revealed, place.ship == Ship::Cylon) {
        (true, false) => refuse!("BSG-4.10", "A revealed Cylon cannot be sent to {}.", place.name),
        (false, true) => refuse!("BSG-4.2", "Only a revealed Cylon can go to {}.", place.name),
        _ => effect(move |referee| {
            referee.put(seat, place.id);
            referee.log_of(who, format!("sends {} to {}{warrant}", referee.name(seat), place.name));
        }),
    }
}

pub(super) fn force(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (player, cards) = split(parsed.words, &["to discard"]);
    let cards = parsed::number(cards.ok_or_else(|| Refusal::unreadable("Say who discards how many."))?)? as usize;
    let (seat, who, warrant) = (view.company.seat_named(player)?, view.who, view.declaration(parsed)?);
    if view.open.player(seat).is_revealed {
        refuse!("BSG-4.10", "A revealed Cylon cannot be forced to discard.");
    }
    let kept = view.seen.held[seat.index()].skills.saturating_sub(cards);
    effect(move |referee| {
        let deed = if who == Some(seat) { "must".to_owned() } else { format!("has {}", referee.name(seat)) };
        referee.log_of(who, format!("{deed} discard {}{warrant}", count(cards, "skill card")));
        referee.open.first([Task::DiscardTo(seat, kept)]);
    })
}

pub(super) fn roll(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["the die", "d8"])?;
    let (who, warrant) = (view.who, parsed.needed_warrant("BSG-R8")?);
    effect(move |referee| {
        let roll = referee
            .d8(&format!("rolls of {}", who.map_or_else(|| "the host".to_owned(), |seat| format!("seat {}", seat.0))));
        referee.open.last_roll = roll;
        referee.log_of(who, format!("rolls {roll}{warrant}"));
    })
}

/// Moves one ship to the next area.
pub(super) fn shift(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (ship, to) =
        parsed.words.cuts(&["to"]).last().ok_or_else(|| Refusal::unreadable("Say which ship goes where."))?;
    let (named, to, who, warrant) = (Named::read(ship)?, area(to)?, view.who, view.declaration(parsed)?);
    let (piece, from) = (named.piece, view.area_of(&named, "BSG-R8")?);
    if piece == Piece::Basestar || ![1, 5].contains(&clockwise(from, to)) {
        refuse!("BSG-R1", "That moves a ship other than a Basestar to an area next to its own.");
    }
    let letter = named.letter.or(view.open.civilians_in(from).next()).filter(|_| piece == Piece::Civilian);
    effect(move |referee| {
        for (area, change) in [(from, -1), (to, 1)] {
            let space = referee.open.space_mut(area);
            let ships = match piece {
                Piece::Raider => &mut space.raiders,
                Piece::HeavyRaider => &mut space.heavy_raiders,
                Piece::Viper => &mut space.vipers,
                _ => &mut space.civilians,
            };
            *ships = ships.saturating_add_signed(change);
        }
        referee.open.convoy.iter_mut().filter(|(each, _)| Some(*each) == letter).for_each(|(_, area)| *area = to);
        let ship = letter.map_or_else(|| format!("a {piece}"), |letter| format!("{piece} {letter}"));
        referee.log_of(who, format!("moves {ship} from area {from} to area {to}{warrant}"));
    })
}

/// For a card that goes on to do something to that player.
pub(super) fn name(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (seat, who, warrant) = (view.company.seat_named(parsed.words)?, view.who, view.declaration(parsed)?);
    if view.open.player(seat).is_revealed {
        refuse!("BSG-4.10", "A revealed Cylon cannot be the target of that.");
    }
    effect(move |referee| referee.log_of(who, format!("names {}{warrant}", referee.name(seat))))
}
