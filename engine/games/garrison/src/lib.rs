//! Star Trek: Galaxy Garrison, a fan-made free-for-all for eight affiliations on one spaceline.
//!
//! A `Side` is one of the rules' seats. A person at the table may hold several.

pub mod affiliation;
mod base_game;
mod battles;
mod bots;
pub mod cards;
mod decks;
mod effects;
pub mod fleet;
mod list;
mod missions;
mod moves;
mod piles;
mod planning;
mod report;
mod scoring;
mod seating;
pub mod state;
mod turns;

use std::ops::RangeInclusive;

use galaxy_engine::{
    game::Rows,
    kit::{
        chance::Chance,
        fields::Field,
        refusal::Refusal,
        seat::Seat,
        sheet::{Layout, Sheet},
    },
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

pub use self::report::ReportView;
pub use self::seating::SeatingView;
pub use self::{base_game::PLAYS_IN_A_TURN, battles::OUTPOST_HITS};

#[derive(Clone, Copy, Debug)]
pub struct Garrison;

pub type View = tabletop::View<Garrison>;
type Judged = tabletop::Judged<Garrison>;

galaxy_engine::referee!(Garrison);

pub fn game() -> galaxy_engine::game::Game {
    tabletop::game::<Garrison>(include_str!("../../../../content/rulesets/galaxy-garrison.md"))
}

pub const MISSIONS: usize = 54;

impl Tabletop for Garrison {
    const ID: &'static str = "galaxy-garrison";
    const TITLE: &'static str = "Star Trek: Galaxy Garrison";
    const REVISION: u32 = 3;
    const PLAYERS: RangeInclusive<usize> = 2..=15;
    const FILES: &'static [Layout] = &[cards::MISSION_FILE, list::LIST_FILE];
    const OWN_FILE: Option<&'static Layout> = Some(&cards::DECK_FILE);
    const CHANGEABLE: &'static [&'static str] = &["end", "annex_value"];
    const UNSEALABLE: &'static [&'static str] = &["draw", "seed", "take", "describe"];
    const PARTIAL: &'static [&'static str] = &["confirm", "reinstate", "close"];
    const EFFECTS: Option<Effects<Self>> = Some(effects::EFFECTS);
    const PLANNING: Option<Planning<Self>> = Some(planning::PLANNING);
    const SHORTHAND: &'static [(&'static str, &'static str)] = &[(": any", ": any one")];
    const MIND: Option<Mind<Self>> = Some(bots::MIND);
    const COUNTERS: &'static [(&'static str, &'static str)] = &[
        ("", "Nothing"),
        ("points", "Points"),
        ("federation", "Points of Federation"),
        ("borg", "Points of Borg"),
        ("klingon", "Points of Klingon"),
        ("romulan", "Points of Romulan"),
        ("ferengi", "Points of Ferengi"),
        ("bajoran", "Points of Bajoran"),
        ("dominion", "Points of Dominion"),
        ("cardassian", "Points of Cardassian"),
        ("federation bureaucracy", "Points of the Federation Bureaucracy"),
        ("klingon bureaucracy", "Points of the Klingon Bureaucracy"),
        ("romulan bureaucracy", "Points of the Romulan Bureaucracy"),
        ("ferengi bureaucracy", "Points of the Ferengi Bureaucracy"),
        ("bajoran bureaucracy", "Points of the Bajoran Bureaucracy"),
        ("dominion bureaucracy", "Points of the Dominion Bureaucracy"),
        ("cardassian bureaucracy", "Points of the Cardassian Bureaucracy"),
    ];
    const REPORT_HEADINGS: &'static [&'static str] =
        &["Week", "Seat", "Player", "State", "Missions", "Eliminations", "Points", "May win"];
    const CHART: (&'static str, &'static str) = ("points", "Points");
    const VERBS: &'static [Verb<Self>] = verbs! {
        "claim", "claim cardassian bureaucracy", seating::claim;
        "release", "release cardassian", seating::release;
        "deck", "deck practice", decks::choose;
        "direction", "direction clockwise", turns::direction;
        "seed", "seed CARD under MISSION", turns::seed;
        "outpost", "outpost at MISSION", turns::outpost;
        "finish", "finish", turns::finish_seeding;
        "draw", "as klingon: draw 2", piles::draw;
        "play", "play CARD aboard ship 1", piles::play;
        "discard", "discard CARD from hand", piles::discard;
        "retrieve", "retrieve CARD using CARD", piles::retrieve;
        "take", "take CARD from tent because REASON", piles::take_card;
        "describe", "describe CARD with name NAME, type ship, universal yes", piles::describe;
        "fly", "fly ship 1 to MISSION", fleet::fly;
        "transfer", "transfer CARD to ship 2", fleet::transfer;
        "attack", "attack klingon ship 1 with ship 2", battles::attack;
        "boost", "boost ship 1 by 3 because REASON", fleet::boost;
        "ready", "ready ship 1 because REASON", fleet::ready;
        "hold", "hold klingon ship 1 because REASON", fleet::hold;
        "inspire", "inspire 4 because REASON", base_game::inspire;
        "end", "end", turns::end;
        "attempt", "attempt MISSION", missions::attempt;
        "reveal", "reveal space", missions::reveal;
        "continue", "continue", missions::go_on;
        "stop", "stop", missions::stop;
        "complete", "complete 35", missions::complete;
        "annex", "annex MISSION cunning 36", missions::annex;
        "eliminate", "eliminate romulan by klingon", scoring::eliminate;
        "confirm", "confirm romulan", scoring::confirm;
        "deny", "deny romulan", scoring::deny;
        "adjust", "adjust points +5 for klingon because REASON", scoring::adjust;
        "reinstate", "reinstate romulan", scoring::reinstate;
        "close", "close", scoring::close;
        "ban", "ban CARD", seating::ban;
        "unban", "unban CARD", seating::unban;
        "scenario", "scenario TEXT", seating::scenario;
    };

    type Open = Open;
    type Secret = Secret;
    type PrivateView = PrivateView;

    fn options() -> Vec<Field> {
        vec![
            Field::choice(
                "length",
                "The game",
                "The skirmish gives each of two to four people one seat, on a short spaceline.",
                Some("GG-9.9"),
                &[("full", "All eight affiliations"), ("skirmish", "A short skirmish")],
            ),
            Field::number(
                "rounds",
                "Rounds",
                "For a skirmish, or when every deck plays by our base game.",
                Some("GG-9.8"),
                1..=99,
                10,
            ),
            Field::number("skirmish_points", "Points that end a skirmish", "", Some("GG-9.9"), 10..=1000, 200),
            Field::choice(
                "seats_each",
                "Seats to a person",
                "With one each, the game needs at least 8 people.",
                Some("GG-R3"),
                &[("several", "One person may hold several"), ("one", "One each")],
            ),
            Field::choice(
                "paired",
                "Paired play",
                "Facing seats take their turns together, which about halves the time.",
                Some("GG-8.1"),
                &[("off", "One seat at a time"), ("on", "In pairs")],
            ),
            Field::choice(
                "end",
                "The game ends",
                "",
                Some("GG-R12"),
                &[
                    ("both", "With one affiliation left and every mission completed"),
                    ("last_standing", "With one affiliation left"),
                ],
            ),
            Field::number("opening_hand", "Cards in the opening hand", "", Some("GG-R4"), 0..=20, 7),
            Field::number(
                "annex_value",
                "Points for annexing",
                "The value on your Annexation Rights card. While it is 0, nobody can annex.",
                Some("GG-R11"),
                0..=200,
                0,
            ),
        ]
    }

    fn table(name: &str) -> Option<Rows> {
        (name == "seats").then(affiliation::table)
    }

    fn check_files(files: &Files) -> Result<(), Refusal> {
        Self::FILES.iter().try_for_each(|layout| files.sheet(layout).map(drop))
    }

    fn set_up(referee: &mut tabletop::Referee<'_, Self>, files: &Files) -> Result<(), Refusal> {
        let referee = &mut Referee::of(referee);
        referee.lay_out(files)
    }

    fn load(view: &View, side: &str, sheet: &Sheet) -> Judged {
        decks::load(view, side, sheet)
    }

    fn sides_to_load(view: &View) -> Vec<String> {
        let wanting = view.my_sides().filter(|at| view.open.phase == Phase::Decks && !view.open.sides[*at].has_deck);
        wanting.map(|at| view.open.sides[at].name()).collect()
    }

    fn private_view(open: &Open, secret: &Secret, who: Who) -> PrivateView {
        PrivateView::of(open, secret, who)
    }

    fn settle(referee: &mut tabletop::Referee<'_, Self>) {
        let referee = &mut Referee::of(referee);
        referee.open.muster();
        if referee.open.resolving.is_empty() {
            referee.open.sides.iter_mut().for_each(|side| side.last_mission = None);
        }
        while referee.advance() {}
    }

    fn stage(open: &Open) -> String {
        if open.turn == 0 { "Set-up".to_owned() } else { format!("Turn {}", open.turn) }
    }

    fn waits(open: &Open) -> Vec<Wait> {
        turns::waits(open)
    }

    fn moves(view: &View) -> Vec<Move> {
        moves::awaited(view)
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
        let own =
            view.my_sides().min_by_key(|at| !view.open.active.contains(at)).and_then(|at| view.seen.own[at].as_ref());
        name_by_id(view.open.missions.iter(), id).or_else(|| name_by_id(own?.list.iter(), id))
    }

    fn fallback(view: &View) -> Option<String> {
        moves::fallback(view)
    }

    fn winners(open: &Open) -> Option<Vec<Seat>> {
        let mut seats: Vec<Seat> = open.winners.as_ref()?.iter().map(|at| open.sides[*at].holder).collect();
        seats.sort();
        seats.dedup();
        Some(seats)
    }

    fn check_correction(open: &Open, seat: Seat, counter: &str) -> Result<(), Refusal> {
        match open.corrected(seat, counter).count() {
            1 => Ok(()),
            0 => Err(Refusal::unknown("That player does not hold that seat.")),
            _ => Err(Refusal::unknown("That player holds several seats. Choose the points of the one that is meant.")),
        }
    }

    fn correct(referee: &mut tabletop::Referee<'_, Self>, seat: Seat, counter: &str, change: i32) -> i32 {
        let referee = &mut Referee::of(referee);
        let side = referee.open.corrected(seat, counter).next();
        side.map_or(0, |side| referee.award(side, change, "A ruling".to_owned()))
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

    fn scramble(open: &Open, secret: &mut Secret, who: Who, chance: &mut Chance) {
        secret.scramble(open, who, chance);
    }

    fn is_sound(open: &Open, secret: &Secret, players: usize) -> bool {
        secret.is_sound(open, players)
    }
}
