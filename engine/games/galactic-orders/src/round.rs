//! A Round, from its Draw Phase to its clean-up.

use galaxy_engine::{
    kit::{notice::Topic, prose::count, refusal::refuse, seat::Seat},
    tabletop::{
        Wait,
        cards::{Id, all_of, describe, find, find_each, names_of, sorted, take},
        effects::Resolution,
        parsed::{self, ParsedOrder, split},
    },
};

use super::{
    Judged, ROUNDS, Referee, View,
    cards::{FIGURE_VALUES, Figures, Special, Timing, Type},
    state::{Open, Phase, Player},
};
use crate::{declarations::DeclarationView, effect};

pub(super) const WORLDS_FOR_THE_CAPITAL: usize = 3;
const CARDS_FOR_ENERGY: usize = 2;

pub(super) fn waits(open: &Open) -> Vec<Wait> {
    let each = |what: fn(&Player) -> Option<&'static str>| {
        open.seats().filter_map(|(seat, player)| Some(Wait::on(seat, what(player)?))).collect()
    };
    let next = |what: &str| open.queue.first().map(|seat| Wait::on(*seat, what)).into_iter().collect();
    match open.phase {
        Phase::Factions => each(|player| player.faction.is_none().then_some("choose a faction")),
        Phase::Pregame => next("pick a card in the Pregame Draft"),
        Phase::Figures => vec![Wait::on(None, "give the Round’s figures")],
        Phase::Draw => each(|player| (!player.is_ready).then_some("draw and finish the Energy Phase")),
        Phase::Galactic => vec![Wait::on(None, "deal the Central Zone and trigger the Event")],
        Phase::Event => next("resolve the Event"),
        Phase::Action if open.offer.is_some() => next("claim the Core World or decline"),
        Phase::Action if open.invasion.is_some() => vec![Wait::on(open.active, "finish the Invasion")],
        Phase::Action => vec![Wait::on(open.active, "take a turn or pass")],
        Phase::Scoring => each(|player| (!player.is_ready).then_some("declare any bonus points")),
        Phase::Over => Vec::new(),
    }
}

impl Referee<'_> {
    /// Takes one step that needs nobody, and returns whether there was one.
    pub(super) fn advance(&mut self) -> bool {
        let (open, is_idle) = (&*self.open, waits(self.open).is_empty());
        match open.phase {
            _ if !open.resolving.is_empty() => return false,
            Phase::Factions if is_idle => self.begin_pregame(),
            Phase::Pregame if is_idle || open.central.is_empty() => {
                self.end_pregame();
                self.begin_round();
            }
            Phase::Figures if open.figures.is_whole() => self.open.phase = Phase::Draw,
            Phase::Draw if is_idle => (self.open.phase, self.open.is_dealt) = (Phase::Galactic, false),
            Phase::Galactic if self.company.is("dealer", "referee") => {
                if !self.open.is_dealt {
                    self.deal_central(None);
                }
                self.trigger_event();
            }
            Phase::Event if is_idle => {
                (self.open.phase, self.open.active, self.open.turn, self.open.has_acted) =
                    (Phase::Action, open.destiny, 1, false);
                self.log(format!("The Action Phase begins, with {}.", self.name(self.open.active)));
            }
            Phase::Action if open.offer.is_some() && is_idle => self.open.offer = None,
            Phase::Action if open.players.iter().all(|player| player.has_passed) => self.end_round(),
            Phase::Scoring if is_idle => self.finish(),
            _ => return false,
        }
        true
    }

    fn begin_round(&mut self) {
        let open = &mut *self.open;
        open.round += 1;
        let given = open.rounds.iter().find(|figures| figures.round == open.round).copied();
        (open.figures, open.phase) =
            (given.unwrap_or(Figures { round: open.round, ..Figures::default() }), Phase::Figures);
        for player in &mut open.players {
            (player.has_drawn, player.has_used_home, player.has_used_capital, player.has_passed) =
                (false, false, false, false);
            (player.conquests, player.drafts, player.deploys, player.credit) = (0, 0, 0, 0);
        }
        self.announce(
            Topic::Campaign,
            format!(
                "Round {} of {ROUNDS} begins. {} holds the Destiny Marker.",
                self.open.round,
                self.name(self.open.destiny)
            ),
        );
    }

    fn end_round(&mut self) {
        self.open.players.iter_mut().for_each(|player| (player.ap, player.energy, player.is_ready) = (0, 0, false));
        if self.open.round >= ROUNDS {
            self.open.phase = Phase::Scoring;
            return self.announce(Topic::Campaign, "The last Round is over. Each player declares their bonus points.");
        }
        if self.company.is("leftovers", "cleared") {
            self.open.removed.append(&mut self.open.central);
        }
        self.open.destiny = self.company.left_of(self.open.destiny);
        self.begin_round();
    }

    /// Returns how many there were to draw.
    pub(super) fn draw_cards(&mut self, seat: Seat, cards: u32) -> usize {
        let (own, discards) = (&mut self.secret.players[seat.index()], &mut self.open.players[seat.index()].discards);
        let purpose = format!("deck of seat {}", seat.0);
        // The Units of an open Invasion only lie among the discards, and are not shuffled with them.
        let invaders = self.open.invasion.iter().filter(|invasion| invasion.by == seat);
        let aside: Vec<Id> =
            invaders.flat_map(|invasion| &invasion.units).filter_map(|unit| take(discards, unit)).collect();
        let drawn: Vec<Id> = (0..cards).map_while(|_| self.luck.draw(&purpose, &mut own.deck, discards)).collect();
        discards.extend(aside);
        own.hand.extend_from_slice(&drawn);
        if !drawn.is_empty() {
            self.tell(seat, format!("You draw {}.", names_of(&self.open.cards, &sorted(&drawn))));
        }
        drawn.len()
    }

    pub(super) fn discard_from_hand(&mut self, seat: Seat, cards: &[Id]) {
        let hand = &mut self.secret.players[seat.index()].hand;
        self.open.players[seat.index()].discards.extend(cards.iter().filter_map(|card| take(hand, card)));
    }

    /// Up to the quotas, or else so many more cards. Events count towards neither (GO-5.2).
    fn deal_central(&mut self, extra: Option<u32>) {
        let Figures { deck, central_total, central_min_worlds, central_min_other, .. } = self.open.figures;
        let sector = deck.unwrap_or(self.open.round.div_ceil(2) as usize).min(5);
        let is_short = |open: &Open, dealt: usize| {
            let worlds = all_of(&open.cards, &open.central).filter(|card| card.is(Type::World)).count();
            let quotas = [
                (open.central.len(), central_total),
                (worlds, central_min_worlds),
                (open.central.len() - worlds, central_min_other),
            ];
            extra.map_or_else(
                || quotas.iter().any(|(held, quota)| *held < quota.unwrap_or(0) as usize),
                |extra| dealt < extra as usize,
            )
        };
        let (mut dealt, mut events) = (Vec::new(), Vec::new());
        while is_short(self.open, dealt.len())
            && let Some(id) = self.secret.decks[sector].pop()
        {
            let is_event = self.open.card(&id).is_some_and(|card| card.is(Type::Event));
            (if is_event { &mut self.open.events } else { &mut self.open.central }).push(id.clone());
            (if is_event { &mut events } else { &mut dealt }).push(id);
        }
        self.open.is_dealt = true;
        let stacked = if events.is_empty() {
            String::new()
        } else {
            format!(" On the Event Stack: {}.", names_of(&self.open.cards, &events))
        };
        self.log(format!("Deck {sector} deals {} to the Central Zone.{stacked}", names_of(&self.open.cards, &dealt)));
    }

    fn trigger_event(&mut self) {
        self.open.phase = Phase::Event;
        let Some(event) = self.open.event().cloned() else { return };
        let lasts = event.event_timing == Some(Timing::Round);
        let round = self.company.round_from(self.open.destiny);
        if self.company.is_automatic() {
            let due = round.into_iter().filter(|_| !event.on_play.is_empty() || !(lasts || event.has_effects()));
            self.open
                .resolving
                .extend(due.map(|seat| Resolution::of_card(seat, &event.name, &event.on_play, &event.text)));
        } else if !lasts {
            self.open.queue = round;
        }
        let timing = if lasts { "holds for this Round" } else { "acts at once" };
        self.announce(Topic::War, format!("The Event {} {timing}. {}", event.name, event.text).trim_end());
    }
}

pub(super) fn draw(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, open) = (view.me()?, &view.open);
    if parsed.reason.is_some() {
        let (cards, warrant) = (parsed::optional_number(Some(parsed.words))?.unwrap_or(1), view.declaration(parsed)?);
        return effect(move |referee| {
            let drawn = count(referee.draw_cards(me, cards), "card");
            referee.log_of(me, format!("draws {drawn}{warrant}"));
        });
    }
    let named = parsed.words.after("keeping").filter(|_| view.company.is_automatic());
    if named.is_none() {
        parsed.is_bare(&[])?;
    }
    if open.phase != Phase::Draw || open.player(me).has_drawn {
        return view.not_now(
            "GO-R2",
            "You draw once, in the Draw Phase. A draw that a card allows ends with “because” and its name.",
        );
    }
    let has_extra = open.in_warzone(me, Type::World).count() > open.in_warzone(me, Type::Unit).count();
    let most = if view.company.is_automatic() { view.company.number("hand_kept") as usize } else { usize::MAX };
    let kept = match named {
        Some(cards) => find_each(cards, &open.cards, &view.seen.hand, "in your hand")?,
        None => Some(view.seen.hand.clone()).filter(|hand| hand.len() <= most).unwrap_or_default(),
    };
    if kept.len() > most {
        refuse!("GO-R2", "You can keep at most {}.", count(most, "card"));
    }
    let mut discarded = view.seen.hand.clone();
    kept.iter().for_each(|card| drop(take(&mut discarded, card)));
    let cards = open.figures.hand_size.unwrap_or(0).saturating_sub(kept.len() as u32) + u32::from(has_extra);
    let income: u32 = open.in_warzone(me, Type::World).filter_map(|world| world.energy).sum();
    effect(move |referee| {
        if !discarded.is_empty() {
            referee.discard_from_hand(me, &discarded);
            referee.log_of(me, format!("discards {}", names_of(&referee.open.cards, &discarded)));
        }
        let (drawn, ap) =
            (count(referee.draw_cards(me, cards), "card"), referee.open.figures.action_points.unwrap_or(0));
        let player = referee.open.player_mut(me);
        (player.has_drawn, player.energy, player.ap) = (true, player.energy + income, player.ap + ap);
        let extra = if has_extra { ", with the Home World’s extra card" } else { "" };
        referee.log_of(me, format!("draws {drawn}{extra}, and gains {income} Energy"));
    })
}

fn in_energy_phase(view: &View, rule: &'static str) -> Result<Seat, galaxy_engine::kit::refusal::Refusal> {
    let me = view.me()?;
    let player = view.open.player(me);
    let is_due = view.open.phase == Phase::Draw && player.has_drawn && !player.is_ready;
    if is_due { Ok(me) } else { view.not_now(rule, "That belongs to your Energy Phase, which follows your draw.") }
}

pub(super) fn home_energy(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let me = in_energy_phase(view, "GO-6.2")?;
    if view.open.player(me).has_used_home {
        refuse!("GO-6.2", "Your Home World gives its extra Energy once in a Round.");
    }
    let cards =
        find_each(parsed.words.without(&["discarding", "from"]), &view.open.cards, &view.seen.hand, "in your hand")?;
    if cards.len() != CARDS_FOR_ENERGY {
        refuse!("GO-6.2", "That takes exactly {CARDS_FOR_ENERGY} cards from your hand.");
    }
    effect(move |referee| {
        referee.discard_from_hand(me, &cards);
        let player = referee.open.player_mut(me);
        (player.has_used_home, player.energy) = (true, player.energy + 1);
        referee.log_of(me, format!("discards {} for 1 Energy", names_of(&referee.open.cards, &cards)));
    })
}

pub(super) fn capital(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, open) = (in_energy_phase(view, "GO-6.3")?, &view.open);
    if !all_of(&open.cards, &open.player(me).warzone)
        .any(|card| card.deck == "advancement" || card.special == Some(Special::CapitalCity))
    {
        refuse!("GO-6.7", "Your Capital City is no longer attached to a World.");
    }
    let worlds = open.in_warzone(me, Type::World).count();
    if worlds < WORLDS_FOR_THE_CAPITAL {
        refuse!(
            "GO-6.3",
            "The Capital City needs {WORLDS_FOR_THE_CAPITAL} Worlds in your Empire, and you have {worlds}."
        );
    }
    if open.player(me).has_used_capital {
        refuse!("GO-R7", "The Capital City takes one card in a Round.");
    }
    let card = find(parsed.words, all_of(&open.cards, &view.seen.hand), "in your hand")?.clone();
    if !card.is(Type::Unit) && !card.is(Type::Tactic) {
        refuse!("GO-6.3", "Only a Unit or a Tactic goes under the Capital City.");
    }
    effect(move |referee| {
        let player = &mut referee.open.players[me.index()];
        player.has_used_capital = true;
        player.under_capital.extend(take(&mut referee.secret.players[me.index()].hand, &card.id));
        referee.log_of(me, format!("puts {} under the Capital City", card.name));
    })
}

pub(super) fn ready(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&[])?;
    let me = in_energy_phase(view, "GO-R2")?;
    effect(move |referee| {
        referee.open.player_mut(me).is_ready = true;
        referee.log_of(me, format!("is ready, with {} Energy", referee.open.player(me).energy));
    })
}

fn host_in(view: &View, phase: Phase, rule: &'static str) -> Result<(), galaxy_engine::kit::refusal::Refusal> {
    match view.who {
        Some(_) => refuse!(rule, "That is the host’s order."),
        None if view.open.phase == phase => Ok(()),
        None => view.not_now(rule, "It is not the time for that."),
    }
}

pub(super) fn figures(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    host_in(view, Phase::Figures, "GO-R1")?;
    let (figures, words) = describe(
        &view.open.figures,
        &FIGURE_VALUES,
        split(parsed.words, &["with"]).1.unwrap_or(parsed.words),
        "GO-R1",
    )?;
    if !figures.is_whole() {
        refuse!("GO-R1", "A Round needs its action points, its hand size and its central total.");
    }
    effect(move |referee| {
        referee.open.rounds.retain(|earlier| earlier.round != figures.round);
        referee.open.rounds.push(figures);
        referee.open.figures = figures;
        referee.log_of(None, format!("gives the Round’s figures: {words}"));
    })
}

pub(super) fn deal(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let extra = parsed::optional_number(Some(parsed.words))?;
    host_in(view, Phase::Galactic, "GO-5.1")?;
    if extra.is_some() != view.open.is_dealt {
        refuse!("GO-5.1", "“deal” fills the quotas, once. After that, “deal 1” adds a card.");
    }
    effect(move |referee| referee.deal_central(extra))
}

pub(super) fn trigger(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["event", "the event"])?;
    host_in(view, Phase::Galactic, "GO-5.3")?;
    if !view.open.is_dealt {
        refuse!("GO-5.3", "The Event triggers once the Central Zone has been dealt.");
    }
    effect(|referee| referee.trigger_event())
}

pub(super) fn resolve(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["event", "the event"])?;
    let me = view.me()?;
    if view.open.phase != Phase::Event || view.open.queue.first() != Some(&me) {
        return view.not_now("GO-5.4", "It is not your turn to answer an Event.");
    }
    effect(move |referee| {
        referee.open.queue.remove(0);
        referee.log_of(me, "has resolved the Event");
    })
}
