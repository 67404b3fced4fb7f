//! What a bot has to say to a rival: it bargains, warns and boasts, from its own view alone.

use galaxy_engine::{
    game::BotMessage,
    kit::{prose::count, seat::Seat},
};

use super::{Character, Plan};

/// It warns its prey this long before its first raid.
const DAYS_OF_WARNING: u32 = 1;

/// The occasion, and the words.
type Remark = Option<(String, String)>;

impl Plan<'_> {
    /// The Expander's words, the Warlord's and the Trader's.
    fn in_character<T>(&self, [expander, warlord, trader]: [T; 3]) -> T {
        match self.bot.character {
            Character::Expander | Character::Random => expander,
            Character::Warlord => warlord,
            Character::Trader => trader,
        }
    }

    fn bargaining(&self, to: Seat) -> Remark {
        let offer = self.view.offers.iter().filter(|offer| offer.partner == to).min_by_key(|offer| offer.is_mine)?;
        let text = match self.shortfall(offer) {
            _ if offer.is_mine => {
                format!("I can spare {}, for {}. The offer will not keep.", offer.i_give, offer.i_get)
            }
            _ if !self.can_settle(offer) => "I could not keep my side of that bargain today.".to_owned(),
            0 => self
                .in_character(["That suits us. Agreed.", "Agreed. It buys you nothing else.", "Done, and gladly."])
                .to_owned(),
            more => format!("Not at that price. Add {}, and ask me again today.", count(more, "mineral")),
        };
        Some((format!("offer {}", offer.number), text))
    }

    fn protest(&self, to: Seat) -> Remark {
        let lost = self.view.me.captures.iter().find(|(planet, _)| planet.owner == to);
        if let Some((planet, _)) = lost {
            let vow = self.in_character([
                "We will settle two for it.",
                "I am coming for it.",
                "It will cost you more than it is worth.",
            ]);
            return Some(("loss".to_owned(), format!("{} was mine. {vow}", planet.name)));
        }
        let seen =
            self.view.sightings.iter().find(|it| it.fleet.owner == to && it.planet.owner == self.view.me.seat)?;
        Some(("trespass".to_owned(), format!("Your {} is above {}. Take it home.", seen.fleet.name, seen.planet.name)))
    }

    fn on_the_leader(&self, to: Seat) -> Remark {
        let leader = self.common_enemy()?;
        let colonies = count(self.view.known_planets(leader).count(), "planet");
        let text = match leader == to {
            true => format!("You hold {colonies}, and that is too many. From now on my fleets are for you alone."),
            false => format!(
                "{} holds {colonies}, and will win if we quarrel. I am turning on it. Will you?",
                self.view.name_of(leader)
            ),
        };
        Some((format!("leader {}", leader.0), text))
    }

    fn warning(&self, to: Seat) -> Remark {
        let text = self.in_character([
            "We have run out of room, and you have some. Put an army on whatever you mean to keep.",
            "My fleets are ready, and you are the smallest. A colony with no army on it is mine for the asking.",
            "I would rather trade, but your colonies are unguarded capital. Garrison them, or I shall collect.",
        ]);
        let is_due = self.age() + DAYS_OF_WARNING >= self.temper().war_from && self.prey() == Some(to);
        is_due.then(|| ("warning".to_owned(), text.to_owned()))
    }

    fn boast(&self) -> Remark {
        let (view, me) = (&self.view, &self.view.me);
        let (planet, _) =
            me.captures.iter().find(|(planet, _)| planet.owner == me.seat && me.planet(&planet.name).is_some())?;
        let moral =
            self.in_character(["It had room to spare.", "It will not be the last.", "It was cheaper than buying it."]);
        (view.winners.is_none())
            .then(|| ("conquest".to_owned(), format!("My flag flies over {}. {moral}", planet.name)))
    }

    fn on_leading(&self) -> Remark {
        let own = self.view.me.planets.len();
        let leads =
            self.view.calendar.week > 0 && self.view.rivals().all(|it| self.view.known_planets(it.seat).count() < own);
        leads.then(|| {
            (
                "lead".to_owned(),
                format!("I hold {} today. None of you could show as many in the last report.", count(own, "planet")),
            )
        })
    }

    /// On different days, so that a newcomer's first turn is left in peace.
    fn greeting(&self) -> Remark {
        let text = self.in_character([
            "Greetings. We want only room to grow, and we are finding it quickly. Are you?",
            "Enjoy the truce. I am spending it on ships.",
            "Good day, neighbour. Short of anything? Make me an offer under Diplomacy, and I will name my price.",
        ]);
        (self.age() >= u32::from(self.view.me.seat.0) && self.view.days_of_peace() > 0)
            .then(|| ("greeting".to_owned(), text.to_owned()))
    }

    pub(super) fn messages(&self, to: Seat) -> Vec<BotMessage> {
        let remarks = [
            self.bargaining(to),
            self.protest(to),
            self.on_the_leader(to),
            self.warning(to),
            self.boast(),
            self.greeting(),
            self.on_leading(),
        ];
        remarks.into_iter().flatten().map(|(occasion, text)| BotMessage { occasion, text }).collect()
    }
}
