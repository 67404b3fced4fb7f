//! The one action of a turn, and the actions that need no dice.

use galaxy_engine::{
    kit::{
        prose::list,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        cards::{all_of, find, take},
        parsed::{ParsedOrder, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{CYLON_FLEET, Ship},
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
                Task::Skills | Task::Act | Task::Choose(_) | Task::StartCheck | Task::Contribute(_) | Task::Effects(_)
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

pub(super) fn use_ability(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let source = parsed.words.without(&["my"]);
    let (action, words) = if source.after("location").is_some() {
        let action = view.action(parsed)?;
        let Some(place) = view.open.location_of(action.seat) else {
            refuse!("BSG-4.3", "A pilot in space is at no location.")
        };
        view.stands_at(&action, place.name.as_str(), "BSG-4.3")?;
        if place.is(CYLON_FLEET) && view.open.player(action.seat).is_sympathizer {
            refuse!("BSG-3.6", "The Sympathizer cannot use the Cylon Fleet.");
        }
        (action, format!("uses {}", place.name))
    } else if source.after("character").is_some() {
        let action = view.human_action(parsed)?;
        let name = view.open.character(action.seat).map(|character| character.name.to_string());
        (action, format!("uses the ability of {}", name.unwrap_or_default()))
    } else {
        return Err(Refusal::unreadable("Use your “location” or your “character”. A card is used with “play”."));
    };
    effect(move |referee| referee.act(&action, &words))
}

/// A skill or Quorum card, shown and discarded for its text.
pub(super) fn play(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (action, cards) = (view.human_action(parsed)?, &view.open.cards);
    let (id, label, is_quorum) = match find(parsed.words, all_of(&cards.quorum, &view.seen.quorum), "") {
        Ok(card) => (card.id.clone(), format!("the Quorum card {}", card.name), true),
        Err(_) => {
            let card = find(parsed.words, all_of(&cards.skills, &view.seen.hand.skills), "in your hand")?;
            (card.id.clone(), card.label(), false)
        }
    };
    effect(move |referee| {
        match is_quorum {
            true => referee.secret.quorum.discards.extend(take(&mut referee.secret.quorum_hand, &id)),
            false => referee.discard_from_hand(action.seat, &[id]),
        }
        referee.act(&action, &format!("plays {label}"));
    })
}

pub(super) fn launch(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (what, place) = split(parsed.words.without(&["a"]), &["in", "into", "to"]);
    let is_piloted = what.after("myself").or(what.after("me")).is_some();
    let Some(to) = place.filter(|_| is_piloted || what.after("viper").is_some()).map(area).transpose()? else {
        return Err(Refusal::unreadable("Launch a “viper” or “myself”, and name the area."));
    };
    let action = view.human_action(parsed)?;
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
