//! Loyalty cards, the Sympathizer, revealing, and titles.
//!
//! No notice names a loyalty card, not even to its holder, who could show it as proof.

use galaxy_engine::{
    kit::{
        lookup::{Vocabulary, vocabulary},
        notice::Topic,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{
        effects::Resolution,
        parsed::{ParsedOrder, split},
    },
};

use super::{
    Judged, Referee, View,
    cards::{BRIG, Character, Deal, RESURRECTION_SHIP},
    settings::{LOYALTY, is_in_the_red},
    state::{Loyalty, Resource, Task},
};
use crate::{actions::ActionView, effect};

vocabulary!(Title, "a title" { President = "President" | "presidency", Admiral = "Admiral" | "admiralty" });

/// Skill cards that a Cylon keeps on being revealed.
const KEPT_ON_REVEALING: usize = 3;

impl Referee<'_> {
    fn extra_cards(&self, seat: Seat, deal: Deal) -> usize {
        usize::from(self.open.character(seat).and_then(Character::extra_loyalty) == Some(deal))
    }

    /// Returns who got the Sympathizer.
    pub(super) fn deal_round(&mut self, deal: Deal) -> Option<Seat> {
        let mut sympathizer = None;
        for seat in self.company.round_from(self.open.current) {
            for _ in 0..=self.extra_cards(seat, deal) {
                let card = self.secret.loyalty.pop();
                sympathizer = sympathizer.or((card == Some(Loyalty::Sympathizer)).then_some(seat));
                self.secret.hands[seat.index()].loyalty.extend(card);
            }
        }
        sympathizer
    }

    pub(super) fn deal_loyalty(&mut self) {
        for title in Title::ALL {
            if self.holder(*title).is_none() {
                self.pass_title(*title, self.company.round_from(self.open.current));
            }
        }
        self.draw_quorum(1);
        let [_, cylons, humans, sympathizers] =
            LOYALTY.into_iter().find(|row| row[0] == self.open.players.len()).unwrap_or_default();
        let extra: usize = self
            .company
            .seats()
            .map(|seat| self.extra_cards(seat, Deal::Start) + self.extra_cards(seat, Deal::Sleeper))
            .sum();
        self.secret.loyalty = [vec![Loyalty::Cylon; cylons], vec![Loyalty::NotACylon; humans + extra]].concat();
        self.luck.shuffle("loyalty", &mut self.secret.loyalty);
        self.deal_round(Deal::Start);
        self.secret.loyalty.extend(vec![Loyalty::Sympathizer; sympathizers]);
        self.luck.shuffle("loyalty", &mut self.secret.loyalty);
        self.announce(Topic::Spies, "Loyalty cards are dealt. Each player finds their own on their table.");
    }

    fn holder(&mut self, title: Title) -> &mut Option<Seat> {
        match title {
            Title::President => &mut self.open.president,
            Title::Admiral => &mut self.open.admiral,
        }
    }

    /// By rank, else to the first ordinary player of `round` (BSG-R6).
    fn pass_title(&mut self, title: Title, mut round: Vec<Seat>) {
        round.retain(|seat| !self.open.player(*seat).is_revealed);
        let rank = |seat: &Seat| {
            let character = self.open.character(*seat);
            character
                .and_then(|each| if title == Title::President { each.president_rank } else { each.admiral_rank })
                .unwrap_or(u32::MAX)
        };
        let heir = round.into_iter().min_by_key(rank);
        *self.holder(title) = heir;
        self.update_chooser();
        if let Some(heir) = heir {
            self.announce(Topic::Campaign, format!("{} becomes {title}.", self.name(heir)));
        }
    }

    pub(super) fn resolve_sympathizer(&mut self, seat: Seat) {
        let name = self.name(seat);
        if self.open.player(seat).is_revealed {
            self.announce(
                Topic::Spies,
                format!("{name} shows the Sympathizer card and, as a revealed Cylon, must hand it on."),
            );
            return self.open.first([Task::GiveSympathizer(seat)]);
        }
        if Resource::ALL.iter().any(|resource| is_in_the_red(self.company, *resource, self.open.dial(*resource))) {
            self.put_at(seat, BRIG);
            self.announce(
                Topic::Spies,
                format!("{name} shows the Sympathizer card. A resource is in the red, so they go to the Brig."),
            );
        } else {
            self.open.players[seat.index()].is_revealed = true;
            self.open.players[seat.index()].is_sympathizer = true;
            self.announce(
                Topic::Spies,
                format!("{name} shows the Sympathizer card. No resource is in the red, so they join the Cylons."),
            );
            self.open.first([Task::DiscardTo(seat, KEPT_ON_REVEALING), Task::Defect(seat, false)]);
        }
    }

    pub(super) fn defect(&mut self, seat: Seat, takes_super_crisis: bool) {
        for title in Title::ALL {
            if *self.holder(*title) == Some(seat) {
                self.pass_title(*title, self.company.round_from(seat));
            }
        }
        self.put_at(seat, RESURRECTION_SHIP);
        let has_drawn = takes_super_crisis && self.draw_super_crisis(seat);
        self.log_of(
            seat,
            format!("goes to the Resurrection Ship{}", if has_drawn { ", and takes a Super Crisis" } else { "" }),
        );
    }

    pub(super) fn draw_super_crisis(&mut self, seat: Seat) -> bool {
        let deck = &mut self.secret.super_crises;
        let card = self.luck.draw("super crises", &mut deck.cards, &mut deck.discards);
        self.secret.hands[seat.index()].super_crises.extend(card.clone());
        card.is_some()
    }

    /// Returns how many there were.
    pub(super) fn draw_quorum(&mut self, cards: u32) -> usize {
        let deck = &mut self.secret.quorum;
        let drawn: Vec<_> =
            (0..cards).map_while(|_| self.luck.draw("quorum", &mut deck.cards, &mut deck.discards)).collect();
        self.secret.quorum_hand.extend_from_slice(&drawn);
        drawn.len()
    }
}

pub(super) fn reveal(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["myself", "cylon"])?;
    let action = view.human_action(parsed)?;
    if !view.seen.hand.loyalty.contains(&Loyalty::Cylon) {
        refuse!("BSG-4.8", "Revealing is the action on a Cylon card, and you hold none.");
    }
    effect(move |referee| {
        let me = action.seat;
        referee.open.players[me.index()].is_revealed = true;
        referee.announce(Topic::Spies, format!("{} is revealed as a Cylon{}.", referee.name(me), action.warrant));
        if me == referee.open.current {
            referee.open.agenda.retain(|task| !matches!(task, Task::Skills | Task::ResolveLocation | Task::Act));
        }
        // The referee's Cylon cards do nothing more. Those of a set whose effects are declared may.
        let effects = match referee.open.character(me).is_some_and(|it| it.on_use.is_empty()) {
            _ if !referee.company.is_automatic() => Some(Task::Effects(me)),
            is_declared => is_declared.then(|| Task::Cards(vec![Resolution::owed(me, "the Cylon card", "", "")])),
        };
        referee.open.first(effects.into_iter().chain([Task::DiscardTo(me, KEPT_ON_REVEALING), Task::Defect(me, true)]));
    })
}

pub(super) fn give(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (what, to) = split(parsed.words.without(&["the"]), &["to"]);
    let to = view.company.seat_named(to.ok_or_else(|| Refusal::unreadable("Say who gets it."))?)?;
    let (who, is_ordinary) = (view.who, !view.open.player(to).is_revealed);
    if Loyalty::find(&what.text().replace("ise", "ize")) == Some(Loyalty::Sympathizer) {
        let me = view.me()?;
        if view.open.task() != Some(&Task::GiveSympathizer(me)) {
            return view.not_now("BSG-3.5", "You have no Sympathizer to hand on.");
        }
        if !is_ordinary {
            refuse!("BSG-3.5", "The Sympathizer must go to a player who is not a revealed Cylon.");
        }
        return effect(move |referee| {
            referee.secret.hands[me.index()].loyalty.retain(|card| *card != Loyalty::Sympathizer);
            referee.secret.hands[to.index()].loyalty.push(Loyalty::Sympathizer);
            referee.log_of(me, format!("hands the Sympathizer to {}", referee.name(to)));
            referee.open.then([Task::Sympathizer(to)]);
        });
    }
    let (title, warrant) = (Title::read(what.text())?, view.declaration(parsed)?);
    if !is_ordinary {
        refuse!("BSG-4.10", "A revealed Cylon cannot hold a title.");
    }
    if view.open.titles(to).contains(&title.label()) {
        refuse!("BSG-R6", "{} is already the {title}.", view.company.name(to));
    }
    effect(move |referee| {
        *referee.holder(title) = Some(to);
        referee.update_chooser();
        referee.announce(
            Topic::Campaign,
            format!("{} makes {} the {title}{warrant}.", referee.name(who), referee.name(to)),
        );
    })
}
