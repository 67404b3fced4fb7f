//! Attacks and damage.

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        notice::Topic,
        phrase::Phrase,
        prose::count,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::parsed::{self, ParsedOrder, split},
};

use super::{
    Judged, Referee, View,
    cards::{ARMORY, SICKBAY, WEAPONS_CONTROL},
    settings::{FATAL_DAMAGE, hits},
    state::{AREAS, Area, Damage, Place, Resource},
    turn::area,
};
use crate::{actions::ActionView, effect};

vocabulary!(Piece, "a ship or a Centurion" {
    Raider = "Raider", HeavyRaider = "Heavy Raider", Basestar = "Basestar", Centurion = "Centurion",
    Viper = "Viper", Civilian = "civilian ship" | "civilian", Raptor = "Raptor", Galactica = "Galactica",
});

const BASESTAR_HULL: usize = 3;
const RAIDERS_IN_A_BLAST: u32 = 3;

/// A piece, as "basestar 2" or "raider in 4" names it.
pub(super) struct Named {
    pub piece: Piece,
    pub number: Option<u32>,
    pub area: Option<Area>,
    /// A civilian ship's.
    pub letter: Option<char>,
}

impl Named {
    pub fn read(phrase: Phrase<'_>) -> Result<Self, Refusal> {
        let (what, place) = split(phrase.without(&["a", "the"]), &["in", "from"]);
        let (head, last) = what.split_at(what.len().saturating_sub(1));
        let (what, number) = if last.starts_with_digit() { (head, Some(parsed::number(last)?)) } else { (what, None) };
        let letter =
            last.text().to_uppercase().parse().ok().filter(|it: &char| it.is_ascii_alphabetic() && !head.is_empty());
        let what = if letter.is_some() { head } else { what };
        Ok(Self { piece: Piece::read(what.text())?, number, area: place.map(area).transpose()?, letter })
    }
}

#[easy_ext::ext(CombatView)]
pub(crate) impl View {
    /// The place in the list of the one Basestar that fits.
    fn basestar(&self, named: &Named, rule: &'static str) -> Result<usize, Refusal> {
        let fits = |at: &usize| {
            named.number.is_none_or(|number| number as usize == at + 1)
                && named.area.is_none_or(|area| self.open.basestars[*at].area == area)
        };
        match (0..self.open.basestars.len()).filter(fits).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => refuse!(
                rule,
                "There is no such Basestar{}.",
                named.area.map(|area| format!(" in area {area}")).unwrap_or_default()
            ),
            _ => refuse!(rule, "There are two Basestars. Say which: “basestar 1” or “basestar 2”."),
        }
    }

    /// The one area that fits and holds such a ship.
    fn area_of(&self, named: &Named, rule: &'static str) -> Result<Area, Refusal> {
        let holds = |area: &Area| {
            self.open.pieces(named.piece, *area) > 0
                && named.area.is_none_or(|wanted| wanted == *area)
                && named.letter.is_none_or(|letter| self.open.convoy.contains(&(letter, *area)))
        };
        match AREAS.filter(holds).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => refuse!(
                rule,
                "There is no {}{} {}.",
                named.piece,
                named.letter.map(|letter| format!(" {letter}")).unwrap_or_default(),
                named.area.map_or("in space".to_owned(), |area| format!("in area {area}"))
            ),
            _ => refuse!(rule, "Say which area: add “in” and its number."),
        }
    }
}

impl super::state::Open {
    /// Of Vipers, only the unpiloted.
    pub(super) fn pieces(&self, piece: Piece, area: Area) -> u32 {
        let space = self.space(area);
        match piece {
            Piece::Raider => space.raiders,
            Piece::HeavyRaider => space.heavy_raiders,
            Piece::Viper => space.vipers,
            Piece::Civilian => space.civilians,
            Piece::Basestar => self.basestars.iter().filter(|basestar| basestar.area == area).count() as u32,
            Piece::Centurion | Piece::Raptor | Piece::Galactica => 0,
        }
    }
}

impl Referee<'_> {
    pub(super) fn d8(&mut self, purpose: &str) -> u8 {
        self.luck.roll(purpose, 8)
    }

    /// With Structural damage's bonus, and in words.
    fn roll_against_basestar(&mut self, at: usize, purpose: &str) -> (u8, String) {
        let roll = self.d8(purpose);
        match self.open.basestars[at].damage.contains(&Damage::Structural) {
            true => ((roll + 2).min(8), format!("rolls {roll}, which structural damage makes {}", (roll + 2).min(8))),
            false => (roll, format!("rolls {roll}")),
        }
    }

    /// Returns whether it is still there.
    pub(super) fn damage_basestar(&mut self, at: usize) -> bool {
        let is_free = |token: &Damage| {
            *token != Damage::Plain && self.open.basestars.iter().all(|each| !each.damage.contains(token))
        };
        let pool: Vec<Damage> = Damage::ALL.iter().copied().filter(is_free).collect();
        let token = if pool.is_empty() { Damage::Plain } else { pool[self.luck.pick("basestar damage", pool.len())] };
        let basestar = &mut self.open.basestars[at];
        basestar.damage.push(token);
        let (area, damage) =
            (basestar.area, basestar.damage.len() + usize::from(basestar.damage.contains(&Damage::Critical)));
        let fate = if damage >= BASESTAR_HULL { ", and is destroyed" } else { "" };
        self.announce(Topic::War, format!("The Basestar in area {area} takes {token} damage{fate}."));
        if damage >= BASESTAR_HULL {
            self.open.basestars.remove(at);
        }
        damage < BASESTAR_HULL
    }

    pub(super) fn damage_galactica(&mut self) {
        let cards = std::sync::Arc::clone(&self.open.cards);
        let places: Vec<_> =
            cards.locations.iter().filter(|place| place.damageable && !self.open.damaged.contains(&place.id)).collect();
        let stores: Vec<_> = [Resource::Food, Resource::Fuel]
            .into_iter()
            .filter(|each| !self.open.tokens_spent.contains(each))
            .collect();
        let pool = places.len() + stores.len();
        let harm = match (pool > 0).then(|| self.luck.pick("galactica damage", pool)) {
            None => {
                self.open.plain_damage += 1;
                "no token is left, so it counts as one more damaged location".to_owned()
            }
            Some(at) if at < places.len() => {
                self.open.damaged.push(places[at].id.clone());
                let mut harm = format!("{} is damaged", places[at].name);
                for seat in self.company.seats() {
                    let player = self.open.player(seat);
                    if !player.is_revealed && player.place == Place::Location(places[at].id.clone()) {
                        self.put_at(seat, SICKBAY);
                        harm += &format!(", and {} goes to Sickbay", self.name(seat));
                    }
                }
                harm
            }
            Some(at) => {
                let resource = stores[at - places.len()];
                self.open.tokens_spent.push(resource);
                format!("{} {resource} is lost", -self.turn_dial(resource, -(self.company.number("token_loss") as i32)))
            }
        };
        self.announce(Topic::Loss, format!("Galactica is hit: {harm}."));
        if self.open.damaged.len() + self.open.plain_damage >= FATAL_DAMAGE {
            self.finish(false, "Galactica has been shot to pieces.");
        }
    }

    /// A pilot goes to Sickbay. Returns what happened, in words.
    pub(super) fn lose_viper(&mut self, area: Area, pilot: Option<Seat>, is_destroyed: bool) -> String {
        match pilot {
            Some(pilot) => {
                self.put_at(pilot, SICKBAY);
                self.open.vipers_in_reserve -= 1;
            }
            None => self.open.space_mut(area).vipers -= 1,
        }
        *(if is_destroyed { &mut self.open.vipers_destroyed } else { &mut self.open.vipers_damaged }) += 1;
        let sickbay = pilot.map(|pilot| format!(", and {} goes to Sickbay", self.name(pilot))).unwrap_or_default();
        format!("the Viper is {}{sickbay}", if is_destroyed { "destroyed" } else { "damaged" })
    }
}

fn attack_centurion(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let action = view.human_action(parsed)?;
    view.stands_at(&action, ARMORY, "BSG-7.2")?;
    let Some(foremost) = view.open.centurions.iter().max().copied() else {
        refuse!("BSG-7.2", "No Centurion is aboard.")
    };
    effect(move |referee| {
        let roll = referee.d8(&format!("attacks of seat {}", action.seat.0));
        if let Some(at) =
            referee.open.centurions.iter().position(|space| *space == foremost).filter(|_| roll >= hits::HEAVY_RAIDER)
        {
            referee.open.centurions.remove(at);
        }
        let result = if roll >= hits::HEAVY_RAIDER { "destroys it" } else { "misses" };
        referee.act(&action, &format!("attacks the foremost Centurion, rolls {roll} and {result}"));
    })
}

pub(super) fn attack(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (target, weapon) = split(parsed.words, &["with"]);
    let mut named = Named::read(target)?;
    let weapon = weapon.map(|weapon| Named::read(weapon.without(&["unpiloted", "an unpiloted"]))).transpose()?;
    match named.piece {
        Piece::Centurion => return attack_centurion(view, parsed),
        Piece::Viper | Piece::Civilian | Piece::Raptor | Piece::Galactica => {
            refuse!("BSG-7.8", "Vipers and Weapons Control cannot fire on human ships.")
        }
        _ => {}
    }
    let action = view.human_action(parsed)?;
    let (by_viper, with) = match (weapon.as_ref().map(|weapon| weapon.piece), &view.open.player(action.seat).place) {
        (None, &Place::Space(area)) if named.area.is_some_and(|wanted| wanted != area) => {
            refuse!("BSG-R11", "A Viper attacks only in its own area, which is {area}.")
        }
        (None, &Place::Space(area)) => {
            named.area = Some(area);
            (true, "")
        }
        (Some(Piece::Viper), _) => view.needs_leave(&action).map(|()| (true, " with an unpiloted Viper"))?,
        (None | Some(Piece::Galactica), _) => {
            view.stands_at(&action, WEAPONS_CONTROL, "BSG-4.3").map(|()| (false, " with Galactica’s guns"))?
        }
        _ => return Err(Refusal::unreadable("An attack is made with a “viper” or with “galactica”.")),
    };
    let basestar = (named.piece == Piece::Basestar).then(|| view.basestar(&named, "BSG-R11")).transpose()?;
    let area = basestar.map_or_else(|| view.area_of(&named, "BSG-R11"), |at| Ok(view.open.basestars[at].area))?;
    if weapon.is_some_and(|weapon| {
        by_viper && (view.open.space(area).vipers == 0 || weapon.area.is_some_and(|own| own != area))
    }) {
        refuse!("BSG-R11", "A Viper attacks only in its own area, and it takes an unpiloted one in area {area}.");
    }
    let piece = named.piece;
    effect(move |referee| {
        let (purpose, opening) =
            (format!("attacks of seat {}", action.seat.0), format!("attacks a {piece} in area {area}{with}"));
        if let Some(at) = basestar {
            let (roll, rolled) = referee.roll_against_basestar(at, &purpose);
            let is_hit = roll >= if by_viper { hits::BASESTAR_BY_VIPER } else { hits::BASESTAR_BY_GALACTICA };
            referee.act(&action, &format!("{opening}, {rolled}, and {}", if is_hit { "hits" } else { "misses" }));
            if is_hit {
                referee.damage_basestar(at);
            }
            return;
        }
        let (roll, space) = (referee.d8(&purpose), referee.open.space_mut(area));
        let (ships, needed) = if piece == Piece::Raider {
            (&mut space.raiders, hits::RAIDER)
        } else {
            (&mut space.heavy_raiders, hits::HEAVY_RAIDER)
        };
        *ships -= u32::from(roll >= needed);
        referee.act(
            &action,
            &format!("{opening}, rolls {roll} and {}", if roll >= needed { "destroys it" } else { "misses" }),
        );
    })
}

pub(super) fn nuke(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let named = if parsed.words.is_empty() {
        Named { piece: Piece::Basestar, number: None, area: None, letter: None }
    } else {
        Named::read(parsed.words)?
    };
    let action = view.human_action(parsed)?;
    if view.open.admiral != Some(action.seat) {
        refuse!("BSG-R11", "Only the Admiral fires a nuke.");
    }
    if view.open.nukes == 0 {
        refuse!("BSG-R11", "No nuke is left.");
    }
    if named.piece != Piece::Basestar {
        refuse!("BSG-7.8", "A nuke needs a Basestar as its target.");
    }
    let at = view.basestar(&named, "BSG-7.8")?;
    effect(move |referee| {
        referee.open.nukes -= 1;
        let area = referee.open.basestars[at].area;
        let (roll, rolled) = referee.roll_against_basestar(at, "nukes");
        referee.act(&action, &format!("fires a nuke at the Basestar in area {area}, and {rolled}"));
        if roll < hits::NUKE_DESTROYS {
            if referee.damage_basestar(at) {
                referee.damage_basestar(at);
            }
            return;
        }
        referee.open.basestars.remove(at);
        let raiders =
            if roll >= hits::NUKE_TAKES_RAIDERS { referee.open.space(area).raiders.min(RAIDERS_IN_A_BLAST) } else { 0 };
        referee.open.space_mut(area).raiders -= raiders;
        let escort = if raiders > 0 { format!(", and {}", count(raiders, "Raider")) } else { String::new() };
        referee.announce(Topic::War, format!("A nuke destroys the Basestar in area {area}{escort}."));
    })
}
