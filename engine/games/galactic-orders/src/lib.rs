//! Core Worlds: Galactic Orders. Players gather tokens on six Orders, to spend on powers or to keep for points.

mod actions;
mod bots;
pub mod cards;
mod consuls;
mod declarations;
mod effects;
mod force;
mod invasion;
mod moves;
mod planning;
mod report;
mod round;
pub mod scoring;
mod set_up;
pub mod state;

use std::ops::RangeInclusive;

use galaxy_engine::{
    game::Rows,
    kit::{chance::Chance, fields::Field, lookup::Vocabulary, refusal::Refusal, seat::Seat, sheet::Layout},
    tabletop::{
        self, Standing, Tabletop, Verb, Wait, Who,
        bots::Mind,
        cards::{Files, name_by_id},
        effects::Effects,
        moves::Move,
        parsed::ParsedOrder,
        plans::Planning,
        verbs,
    },
};

use self::state::{Open, Phase, PrivateView, Secret};

#[derive(Clone, Copy, Debug)]
pub struct GalacticOrders;

pub type View = tabletop::View<GalacticOrders>;
type Judged = tabletop::Judged<GalacticOrders>;

galaxy_engine::referee!(GalacticOrders);

pub fn game() -> galaxy_engine::game::Game {
    tabletop::game::<GalacticOrders>(include_str!("../../../../content/rulesets/galactic-orders.md"))
}

pub const ROUNDS: u32 = 10;
pub const TOKENS: u32 = 21;

impl Tabletop for GalacticOrders {
    const ID: &'static str = "galactic-orders";
    const TITLE: &'static str = "Core Worlds: Galactic Orders";
    const REVISION: u32 = 3;
    const PLAYERS: RangeInclusive<usize> = 2..=5;
    const FILES: &'static [Layout] = cards::FILES;
    const CHANGEABLE: &'static [&'static str] = &["dealer"];
    const UNSEALABLE: &'static [&'static str] = &["draw", "spend"];
    const FACE_DOWN: &'static [&'static str] = &["faction"];
    const EFFECTS: Option<Effects<Self>> = Some(effects::EFFECTS);
    const PLANNING: Option<Planning<Self>> = Some(planning::PLANNING);
    const MIND: Option<Mind<Self>> = Some(bots::MIND);
    const COUNTERS: &'static [(&'static str, &'static str)] = &[
        ("", "Nothing"),
        ("points", "Empire Points"),
        ("energy", "Energy"),
        ("ap", "Action Points"),
        ("surge", "Energy Surge Tokens"),
    ];
    const REPORT_HEADINGS: &'static [&'static str] =
        &["Week", "Player", "Faction", "Worlds", "Tokens on Orders", "From cards", "From Orders", "Projected score"];
    const CHART: (&'static str, &'static str) = ("scores", "Projected scores");
    const VERBS: &'static [Verb<Self>] = verbs! {
        "faction", "faction NAME", set_up::faction;
        "draw", "draw keeping CARD", round::draw;
        "energy", "energy discarding CARD, CARD", round::home_energy;
        "capital", "capital CARD", round::capital;
        "ready", "ready", round::ready;
        "figures", "figures with action points 3, hand size 6, central total 7", round::figures;
        "deal", "deal", round::deal;
        "trigger", "trigger", round::trigger;
        "resolve", "resolve", round::resolve;
        "draft", "draft CARD science 1", actions::draft;
        "deploy", "deploy UNIT merchant 1", actions::deploy;
        "play", "play TACTIC", actions::play;
        "spend", "spend 2 mining", actions::spend;
        "invade", "invade WORLD with UNIT, TACTIC knights 1 fleet, 1 ground bonus 2 fleet because REASON", invasion::invade;
        "retrieve", "retrieve SHIP with TACTIC", invasion::retrieve;
        "garrison", "garrison UNIT", invasion::garrison;
        "claim", "claim", consuls::claim;
        "decline", "decline", consuls::decline;
        "withdraw", "withdraw", consuls::withdraw;
        "end", "end", actions::end;
        "pass", "pass", actions::pass;
        "discard", "discard CARD, CARD", declarations::discard;
        "score", "score 3 because REASON", scoring::declare;
        "adjust", "adjust energy +2 for PLAYER because REASON", declarations::adjust;
        "move", "move CARD from warzone to discards because REASON", declarations::shift;
        "describe", "describe CARD with draft cost 3, fleet 2", declarations::describe;
    };

    type Open = Open;
    type Secret = Secret;
    type PrivateView = PrivateView;

    fn options() -> Vec<Field> {
        let surge = |key, label| Field::number(key, label, "", Some("GO-R11"), 0..=9, 0);
        vec![
            Field::choice(
                "consuls",
                "Consuls of the Empire",
                "The official variant, for the last two Rounds.",
                Some("GO-9.2"),
                &[("off", "Not played"), ("on", "Played")],
            ),
            Field::number(
                "pregame_picks",
                "Cards each in the Pregame Draft",
                "With 0 there is no draft.",
                Some("GO-2.2"),
                0..=4,
                1,
            ),
            Field::choice(
                "dealer",
                "Who deals the Central Zone",
                "The host sees no more than anyone else.",
                Some("GO-5.1"),
                &[("referee", "The referee, at once"), ("host", "The host")],
            ),
            Field::choice(
                "leftovers",
                "Cards left in the Central Zone",
                "At the end of each Round.",
                Some("GO-R2"),
                &[("cleared", "Leave the game"), ("stay", "Stay, and count towards the next quota")],
            ),
            Field::number(
                "hand_kept",
                "Cards kept in hand between Rounds",
                "When the referee plays forced moves, it discards the rest as a player draws.",
                Some("GO-R2"),
                0..=20,
                1,
            ),
            surge("surge_1", "Energy Surge Tokens of the first player"),
            surge("surge_2", "Of the second"),
            surge("surge_3", "Of the third"),
            surge("surge_4", "Of the fourth"),
            surge("surge_5", "Of the fifth"),
        ]
    }

    fn table(name: &str) -> Option<Rows> {
        let rows = cards::Order::ALL.iter().map(|order| vec![order.title().to_owned(), order.power()]);
        (name == "powers")
            .then(|| [vec!["Order".to_owned(), "Each token gives".to_owned()]].into_iter().chain(rows).collect())
    }

    fn check_files(files: &Files) -> Result<(), Refusal> {
        cards::read(files).map(drop)
    }

    fn set_up(referee: &mut tabletop::Referee<'_, Self>, files: &Files) -> Result<(), Refusal> {
        let referee = &mut Referee::of(referee);
        referee.lay_out(files)
    }

    fn private_view(open: &Open, secret: &Secret, who: Who) -> PrivateView {
        PrivateView::of(open, secret, who)
    }

    fn settle(referee: &mut tabletop::Referee<'_, Self>) {
        let referee = &mut Referee::of(referee);
        while referee.advance() {}
    }

    fn stage(open: &Open) -> String {
        match open.phase {
            Phase::Factions | Phase::Pregame => "Set-up".to_owned(),
            Phase::Action => format!("Round {}, turn {}", open.round, open.turn),
            Phase::Scoring | Phase::Over => "Final scoring".to_owned(),
            _ => format!("Round {}", open.round),
        }
    }

    fn waits(open: &Open) -> Vec<Wait> {
        round::waits(open)
    }

    fn moves(view: &View) -> Vec<Move> {
        if view.is_awaited() { moves::awaited(view) } else { Vec::new() }
    }

    fn other_moves(view: &View) -> Vec<Move> {
        moves::at_any_time(view)
    }

    fn forced(public: &View, seat: Seat) -> Option<String> {
        planning::forced(public, seat)
    }

    fn changes_the_board(order: &ParsedOrder<'_>) -> bool {
        order.verb.after("adjust").is_some() && order.words.cuts(&["for"]).next().is_some()
    }

    fn card_name(view: &View, id: &str) -> Option<String> {
        name_by_id(view.open.cards.iter(), id)
    }

    fn fallback(view: &View) -> Option<String> {
        moves::fallback(view)
    }

    fn winners(open: &Open) -> Option<Vec<Seat>> {
        (open.phase == Phase::Over).then(|| open.winners.clone())
    }

    fn correct(referee: &mut tabletop::Referee<'_, Self>, seat: Seat, counter: &str, change: i32) -> i32 {
        let referee = &mut Referee::of(referee);
        declarations::Counter::find(counter).map_or(0, |counter| referee.count(seat, counter, change, "A ruling"))
    }

    fn standing(view: &View) -> Standing {
        report::standing(view)
    }

    fn in_words(view: &View) -> Vec<String> {
        report::in_words(view)
    }

    fn inventory(open: &Open, secret: &Secret) -> Vec<(String, i64)> {
        secret.inventory(open)
    }

    fn scramble(_: &Open, secret: &mut Secret, who: Who, chance: &mut Chance) {
        secret.scramble(who, chance);
    }

    fn is_sound(open: &Open, secret: &Secret, players: usize) -> bool {
        let invader = open.invasion.iter().map(|invasion| &invasion.by);
        [open.players.len(), secret.players.len()] == [players; 2]
            && [open.destiny, open.active]
                .iter()
                .chain(&open.queue)
                .chain(invader)
                .chain(open.resolving.iter().map(|card| &card.who))
                .all(|seat| seat.index() < players)
    }
}
