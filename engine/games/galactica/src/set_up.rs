//! Laying the game out, and picking characters.

use std::sync::Arc;

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        notice::Topic,
        prose::list,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{Id, copies, find},
        parsed::ParsedOrder,
    },
};

use super::{
    Judged, Referee, View,
    cards::{Cards, HANGAR_DECK, Role, Ship, Skill},
    settings::{NUKES, RAPTORS, VIPERS},
    state::{Basestar, Hand, Place, Player, Resource, Task},
};
use crate::effect;

impl Referee<'_> {
    /// Where pilots go in a jump (BSG-R9).
    pub(super) fn landing_place(&self) -> Option<Id> {
        let name = self.company.settings.get("pilots_return_to").map(String::as_str).filter(|name| !name.is_empty());
        let place = self.open.cards.location(name.unwrap_or(HANGAR_DECK));
        place.filter(|place| place.ship == Ship::Galactica).map(|place| place.id.clone())
    }

    pub(super) fn lay_out(&mut self, cards: Cards) -> Result<(), Refusal> {
        let (players, cards) = (self.company.names.len(), Arc::new(cards));
        self.open.cards = Arc::clone(&cards);
        if cards.characters.len() < players {
            refuse!("BSG-2.3", "There are {players} players, and only {} characters.", cards.characters.len());
        }
        if self.landing_place().is_none() {
            refuse!(
                "BSG-R9",
                "Pilots need a Galactica location to land at in a jump. Add the Hangar Deck, or name another in the \
                 house rules."
            );
        }
        self.open.players = vec![Player::default(); players];
        self.secret.hands = vec![Hand::default(); players];
        for resource in Resource::ALL {
            self.open.dials[*resource as usize] = self.company.number(resource.label());
        }
        self.shuffle_decks(&cards);
        (self.open.nukes, self.open.raptors, self.open.vipers_in_reserve) = (NUKES, RAPTORS, VIPERS - 2);
        self.open.basestars.push(Basestar { area: 1, damage: Vec::new() });
        self.open.space_mut(1).raiders = 3;
        for key in ["launch_area_a", "launch_area_b"] {
            self.open.space_mut(self.company.number(key) as u8).vipers += 1;
        }
        self.place_civilians(4, 2);

        let first = Seat(self.luck.pick("first player", players) as u8);
        let round = self.company.round_from(first);
        self.open.current = first;
        self.open.agenda = round.iter().map(|seat| Task::Pick(*seat)).collect();
        self.open.agenda.extend([Task::DealLoyalty, Task::OpeningHands(round[1..].to_vec()), Task::BeginTurn]);
        let crew = list(self.company.names.iter(), "and");
        self.announce(
            Topic::Campaign,
            format!("The game begins, with {crew}. The die makes {} the first player.", self.name(first)),
        );
        Ok(())
    }

    fn shuffle_decks(&mut self, cards: &Cards) {
        for skill in Skill::ALL {
            let of_skill = cards.skills.iter().filter(|card| card.skill == *skill);
            self.secret.skills[*skill as usize].cards =
                self.shuffled(skill.label(), of_skill.flat_map(|card| copies(&card.id, card.count)));
        }
        let crises = |is_super| {
            cards
                .crises
                .iter()
                .filter(move |card| card.is_super == is_super)
                .flat_map(|card| copies(&card.id, card.count))
        };
        self.secret.crises.cards = self.shuffled("crises", crises(false));
        self.secret.super_crises.cards = self.shuffled("super crises", crises(true));
        self.secret.quorum.cards =
            self.shuffled("quorum", cards.quorum.iter().flat_map(|card| copies(&card.id, card.count)));
        self.secret.destinations =
            self.shuffled("destinations", cards.destinations.iter().flat_map(|card| copies(&card.id, card.count)));
        self.secret.civilians =
            self.shuffled("civilians", cards.civilians.iter().flat_map(|card| copies(&card.id, card.count)));
        self.build_destiny();
    }
}

pub(super) fn pick(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, open) = (view.me()?, &view.open);
    if open.task() != Some(&Task::Pick(me)) {
        return view.not_now("BSG-2.3", "It is not your pick.");
    }
    let character = find(parsed.words, &open.cards.characters, "among the characters")?;
    let is_free = |id: &Id| open.players.iter().all(|player| player.character.as_ref() != Some(id));
    if !is_free(&character.id) {
        refuse!("BSG-2.3", "{} has been picked.", character.name);
    }
    let left = |role: Role| open.cards.characters.iter().filter(|each| each.role == role && is_free(&each.id)).count();
    let leading = [Role::Political, Role::Military, Role::Pilot];
    let most = leading.map(left).into_iter().max().unwrap_or(0);
    if character.role != Role::Support && left(character.role) < most {
        let allowed = leading.into_iter().filter(|role| left(*role) == most).chain([Role::Support]);
        refuse!(
            "BSG-2.3",
            "Only a type with the most characters left can be picked. Pick a {} character.",
            list(allowed, "or")
        );
    }
    let (id, name, role) = (character.id.clone(), character.name.clone(), character.role);
    let start = open.cards.location(character.start_location.as_str()).map(|place| Place::Location(place.id.clone()));
    effect(move |referee| {
        referee.open.players[me.index()] =
            Player { character: Some(id), place: start.unwrap_or_default(), ..Player::default() };
        referee.open.then([]);
        let title = match role {
            Role::Political => Some(&mut referee.open.president),
            Role::Military => Some(&mut referee.open.admiral),
            Role::Pilot | Role::Support => None,
        };
        title.map(|holder| holder.get_or_insert(me));
        let titles: String = referee.open.titles(me).iter().map(|title| format!(", and is the {title}")).collect();
        referee.log_of(me, format!("picks {name}{titles}"));
    })
}
