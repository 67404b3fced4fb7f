//! The one action of a turn, and the actions that need no dice.

use galaxy_engine::{
    kit::{
        name::Name,
        prose::list,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{all_of, find, take},
        effects::{Resolution, is_none},
        parsed::{ParsedOrder, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{ARMORY, CAPRICA, CYLON_FLEET, FTL_CONTROL, Location, Ship, WEAPONS_CONTROL},
    settings::{PILOTS, is_launch_area},
    state::{AREAS, Place, Task},
    turn::area,
};
use crate::effect;

pub(super) struct Action {
    pub seat: Seat,
    /// Empty for the turn's one action; otherwise the declared effect that allows it.
    pub warrant: String,
}

#[easy_ext::ext(ActionView)]
pub(crate) impl View {
    /// The warrant of a declared effect. None can cut into set-up, or into ships and cards that are being moved.
    fn declaration(&self, parsed: &ParsedOrder<'_>) -> Result<String, Refusal> {
        let warrant = parsed.needed_warrant("BSG-R8")?;
        let is_pause = matches!(
            self.open.task(),
            Some(
                Task::Skills
                    | Task::Act
                    | Task::Choose(_)
                    | Task::StartCheck
                    | Task::Contribute(_)
                    | Task::ContributeAtOnce(_)
                    | Task::Effects(_)
                    | Task::Cards(_)
            )
        );
        if is_pause { Ok(warrant) } else { self.not_now("BSG-R8", "That effect must wait.") }
    }

    fn action(&self, parsed: &ParsedOrder<'_>) -> Result<Action, Refusal> {
        let seat = self.me()?;
        if parsed.reason.is_some() {
            return Ok(Action { seat, warrant: self.declaration(parsed)? });
        }
        if self.open.task() != Some(&Task::Act) || self.open.current != seat {
            return self.not_now("BSG-4.3", "You cannot act now.");
        }
        if self.open.has_acted {
            refuse!(
                "BSG-4.3",
                "You have had this turn’s action. If a card gives you another, end the order with “because” and its \
                 name."
            );
        }
        Ok(Action { seat, warrant: String::new() })
    }

    fn human_action(&self, parsed: &ParsedOrder<'_>) -> Result<Action, Refusal> {
        let action = self.action(parsed)?;
        if self.open.player(action.seat).is_revealed {
            refuse!("BSG-4.3", "A revealed Cylon’s only action is that of their location.");
        }
        Ok(action)
    }

    /// Only a card, a character or a location lets a player launch, repair or command a Viper.
    fn needs_leave(&self, action: &Action) -> Result<(), Refusal> {
        if action.warrant.is_empty() && self.company.is_automatic() {
            refuse!("BSG-4.3", "That takes a location, a character or a card that allows it. Use or play that.");
        }
        Ok(())
    }

    /// What the referee then resolves. A card that would do nothing is refused, unless another card has called for it.
    fn use_of(
        &self,
        parsed: &ParsedOrder<'_>,
        name: &Name,
        effect: &str,
        text: &str,
    ) -> Result<Option<Resolution>, Refusal> {
        if !self.company.is_automatic() {
            return Ok(None);
        }
        match parsed.is_granted {
            _ if is_none(effect) => refuse!("BSG-4.3", "{name} offers no action."),
            true => self.meets("", name.as_str(), effect, "BSG-4.3")?,
            false => self.can_use("", name.as_str(), effect, "BSG-4.3")?,
        }
        Ok(Some(Resolution::of_card(self.me()?, name, effect, text).checked()))
    }

    /// An action that belongs to a location needs the player there, unless an effect allows it.
    fn stands_at(&self, action: &Action, name: &str, rule: &'static str) -> Result<(), Refusal> {
        match self.open.location_of(action.seat).filter(|place| place.is(name)) {
            _ if !action.warrant.is_empty() => Ok(()),
            None => refuse!(rule, "That is the action of {name}, and you are not there."),
            Some(place) if self.open.damaged.contains(&place.id) => {
                refuse!("BSG-7.10", "{name} is damaged, and cannot be used until it is repaired.")
            }
            Some(_) => Ok(()),
        }
    }
}

impl Referee<'_> {
    pub(super) fn spend(&mut self, action: &Action) {
        self.open.has_acted |= action.warrant.is_empty();
    }

    pub(super) fn act(&mut self, action: &Action, words: &str) {
        self.spend(action);
        self.log_of(action.seat, format!("{words}{}", action.warrant));
    }
}

impl Location {
    /// The order that is its action, if the rules know it.
    pub(super) fn own_order(&self) -> Option<&'static str> {
        let known = [
            (FTL_CONTROL, "jump"),
            (WEAPONS_CONTROL, "attack"),
            (ARMORY, "attack"),
            (CAPRICA, "caprica"),
            (CYLON_FLEET, "activate"),
        ];
        known.into_iter().find(|(name, _)| self.is(name)).map(|(_, order)| order)
    }
}

pub(super) fn use_ability(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let source = parsed.words.without(&["my"]);
    let is_character = source.after("character").is_some();
    let (action, words, card) = if source.after("location").is_some() {
        let action = view.action(parsed)?;
        let Some(place) = view.open.location_of(action.seat) else {
            refuse!("BSG-4.3", "A pilot in space is at no location.")
        };
        view.stands_at(&action, place.name.as_str(), "BSG-4.3")?;
        if place.is(CYLON_FLEET) && view.open.player(action.seat).is_sympathizer {
            refuse!("BSG-3.6", "The Sympathizer cannot use the Cylon Fleet.");
        }
        if let Some(order) = place.own_order().filter(|_| place.on_use.is_empty() && view.company.is_automatic()) {
            refuse!("BSG-4.3", "The action of {} is the order “{order}”.", place.name);
        }
        (action, format!("uses {}", place.name), view.use_of(parsed, &place.name, &place.on_use, &place.text)?)
    } else if is_character {
        let action = view.human_action(parsed)?;
        let Some(own) = view.open.character(action.seat) else { refuse!("BSG-4.3", "You have no character.") };
        (action, format!("uses the ability of {}", own.name), view.use_of(parsed, &own.name, &own.on_use, &own.text)?)
    } else {
        return Err(Refusal::unreadable("Use your “location” or your “character”. A card is used with “play”."));
    };
    effect(move |referee| {
        referee.open.players[action.seat.index()].has_used_ability |= is_character;
        referee.act(&action, &words);
        card.into_iter().for_each(|card| referee.open.resolve(card));
    })
}

/// A skill or Quorum card, shown and discarded for its text.
pub(super) fn play(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (action, cards) = (view.human_action(parsed)?, &view.open.cards);
    let (id, label, is_quorum, used) = match find(parsed.words, all_of(&cards.quorum, &view.seen.quorum), "") {
        Ok(card) => {
            let used = view.use_of(parsed, &card.name, &card.on_use, &card.text)?;
            (card.id.clone(), format!("the Quorum card {}", card.name), true, used)
        }
        Err(_) => {
            let card = find(parsed.words, all_of(&cards.skills, &view.seen.hand.skills), "in your hand")?;
            (card.id.clone(), card.label(), false, view.use_of(parsed, &card.name, &card.on_use, &card.text)?)
        }
    };
    effect(move |referee| {
        match is_quorum {
            true => referee.secret.quorum.discards.extend(take(&mut referee.secret.quorum_hand, &id)),
            false => referee.discard_from_hand(action.seat, &[id]),
        }
        referee.act(&action, &format!("plays {label}"));
        used.into_iter().for_each(|card| referee.open.resolve(card));
    })
}

pub(super) fn launch(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (what, place) = split(parsed.words.without(&["a"]), &["in", "into", "to"]);
    let is_piloted = what.after("myself").or(what.after("me")).is_some();
    let Some(to) = place.filter(|_| is_piloted || what.after("viper").is_some()).map(area).transpose()? else {
        return Err(Refusal::unreadable("Launch a “viper” or “myself”, and name the area."));
    };
    let action = view.human_action(parsed)?;
    view.needs_leave(&action)?;
    if !is_launch_area(&view.company, to) {
        refuse!(
            "BSG-R1",
            "Vipers launch into area {}.",
            list(AREAS.filter(|area| is_launch_area(&view.company, *area)), "or")
        );
    }
    if view.open.vipers_in_reserve == 0 {
        refuse!("BSG-7.9", "No Viper is ready in the reserves. A damaged one must be repaired first.");
    }
    let place = view.open.location_of(action.seat);
    if is_piloted && place.is_none_or(|place| place.ship != Ship::Galactica || place.is(super::cards::BRIG)) {
        refuse!("BSG-4.7", "A pilot launches from Galactica, and not from its Brig.");
    }
    if is_piloted && view.open.pilots() >= PILOTS {
        refuse!("BSG-1.3", "All {PILOTS} pilot tokens are in use.");
    }
    effect(move |referee| {
        referee.open.vipers_in_reserve -= 1;
        match is_piloted {
            true => referee.open.players[action.seat.index()].place = Place::Space(to),
            false => referee.open.space_mut(to).vipers += 1,
        }
        referee.act(
            &action,
            &format!("launches {} into area {to}", if is_piloted { "in a Viper" } else { "an unpiloted Viper" }),
        );
    })
}

pub(super) fn repair(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (action, what) = (view.human_action(parsed)?, parsed.words.without(&["a"]));
    view.needs_leave(&action)?;
    if what.len() == 1 && what.after("viper").is_some() {
        if view.open.vipers_damaged == 0 {
            refuse!("BSG-7.9", "No Viper is damaged. A destroyed one has left the game.");
        }
        return effect(move |referee| {
            referee.open.vipers_damaged -= 1;
            referee.open.vipers_in_reserve += 1;
            referee.act(&action, "repairs a Viper");
        });
    }
    let place = find(parsed.words, &view.open.cards.locations, "among the locations")?.clone();
    if !view.open.damaged.contains(&place.id) {
        refuse!("BSG-7.10", "{} is not damaged.", place.name);
    }
    effect(move |referee| {
        take(&mut referee.open.damaged, &place.id);
        referee.act(&action, &format!("repairs {}", place.name));
    })
}
