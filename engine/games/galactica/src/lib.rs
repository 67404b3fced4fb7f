//! Battlestar Galactica: a fleet flees, and some of its crew are secretly Cylons.
//!
//! All that is still to happen stands on an agenda. `flow` works through it until a task needs a player.

mod actions;
mod bots;
pub mod cards;
mod civilians;
mod combat;
mod crisis;
mod cylons;
mod declarations;
mod effects;
mod ending;
mod flow;
mod jump;
mod loyalty;
mod moves;
mod planning;
mod report;
mod set_up;
mod settings;
pub mod state;
mod turn;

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

use self::state::{Open, PrivateView, Secret};

pub use self::report::ReportView;
pub use self::settings::{
    BOARDING_END, JUMP_END, KOBOL_DISTANCE, SLEEPER_DISTANCE, ftl_loss, is_in_the_red, is_launch_area,
};

#[derive(Clone, Copy, Debug)]
pub struct Galactica;

pub type View = tabletop::View<Galactica>;
type Judged = tabletop::Judged<Galactica>;

galaxy_engine::referee!(Galactica);

pub fn game() -> galaxy_engine::game::Game {
    tabletop::game::<Galactica>(include_str!("../../../../content/rulesets/battlestar-galactica.md"))
}

impl Tabletop for Galactica {
    const ID: &'static str = "battlestar-galactica";
    const TITLE: &'static str = "Battlestar Galactica";
    const REVISION: u32 = 3;
    const PLAYERS: RangeInclusive<usize> = 3..=6;
    const FILES: &'static [Layout] = cards::FILES;
    const SECONDS_ENDINGS: bool = true;
    const FACE_DOWN: &'static [&'static str] = &["move", "land", "discard", "contribute"];
    const EFFECTS: Option<Effects<Self>> = Some(effects::EFFECTS);
    const PLANNING: Option<Planning<Self>> = Some(planning::PLANNING);
    const SHORTHAND: &'static [(&'static str, &'static str)] = &[
        (": help ", ": the cards that help most, at most "),
        (": harm ", ": the cards that harm most, at most "),
        (": lowest", ": your lowest cards"),
    ];
    const MIND: Option<Mind<Self>> = Some(bots::MIND);
    const COUNTERS: &'static [(&'static str, &'static str)] =
        &[("", "Nothing"), ("food", "Food"), ("fuel", "Fuel"), ("morale", "Morale"), ("population", "Population")];
    const REPORT_HEADINGS: &'static [&'static str] =
        &["Week", "Player", "Character", "Place", "Titles", "Skill cards", "Side"];
    const CHART: (&'static str, &'static str) = ("fleet", "The fleet’s resources");
    const VERBS: &'static [Verb<Self>] = verbs! {
        "pick", "pick CHARACTER", set_up::pick;
        "draw", "draw 2 politics, 1 tactics", turn::draw;
        "move", "move to LOCATION discarding CARD", turn::walk;
        "land", "land at LOCATION discarding CARD", turn::land;
        "fly", "fly to 4", turn::fly;
        "end", "end", turn::end;
        "discard", "discard CARD, CARD", turn::discard;
        "use", "use location", actions::use_ability;
        "play", "play CARD", actions::play;
        "launch", "launch viper in 5", actions::launch;
        "repair", "repair LOCATION", actions::repair;
        "attack", "attack raider in 1", combat::attack;
        "nuke", "nuke basestar 1", combat::nuke;
        "jump", "jump", jump::order;
        "keep", "keep DESTINATION", jump::keep;
        "reveal", "reveal", loyalty::reveal;
        "give", "give sympathizer to PLAYER", loyalty::give;
        "caprica", "caprica crisis", crisis::caprica;
        "describe", "describe with difficulty 9, colours politics, tactics", crisis::describe;
        "choose", "choose check", crisis::choose;
        "check", "check", crisis::check;
        "contribute", "contribute CARD, CARD", crisis::contribute;
        "continue", "continue", crisis::go_on;
        "bury", "bury crisis because REASON", crisis::bury;
        "activate", "activate raiders", cylons::activate;
        "areas", "areas 4, 1", cylons::areas;
        "target", "target PLAYER", cylons::target;
        "adjust", "adjust morale -1 because REASON", declarations::adjust;
        "place", "place 2 raiders in 1 because REASON", declarations::place;
        "remove", "remove raider in 1 because REASON", declarations::remove;
        "destroy", "destroy civilian ship in 4 because REASON", declarations::destroy;
        "damage", "damage galactica because REASON", declarations::damage;
        "send", "send PLAYER to Brig because REASON", declarations::send;
        "force", "force PLAYER to discard 2 because REASON", declarations::force;
        "roll", "roll because REASON", declarations::roll;
        "shift", "shift civilian A to 5 because REASON", declarations::shift;
        "inspect", "inspect civilian A because REASON", civilians::inspect;
        "name", "name PLAYER because REASON", declarations::name;
        "scout", "scout because REASON", crisis::scout;
        "second", "second", ending::second;
        "object", "object", ending::object;
    };

    type Open = Open;
    type Secret = Secret;
    type PrivateView = PrivateView;

    fn options() -> Vec<Field> {
        settings::fields()
    }

    fn table(name: &str) -> Option<Rows> {
        settings::table(name)
    }

    fn check_files(files: &Files) -> Result<(), Refusal> {
        cards::Cards::read(files).map(drop)
    }

    fn set_up(referee: &mut tabletop::Referee<'_, Self>, files: &Files) -> Result<(), Refusal> {
        let referee = &mut Referee::of(referee);
        referee.lay_out(cards::Cards::read(files)?)
    }

    fn private_view(open: &Open, secret: &Secret, who: Who) -> PrivateView {
        PrivateView::of(open, secret, who)
    }

    fn settle(referee: &mut tabletop::Referee<'_, Self>) {
        let referee = &mut Referee::of(referee);
        referee.run_agenda();
    }

    fn stage(open: &Open) -> String {
        if open.turn == 0 { "Set-up".to_owned() } else { format!("Turn {}", open.turn) }
    }

    fn waits(open: &Open) -> Vec<Wait> {
        flow::waits(open)
    }

    fn moves(view: &View) -> Vec<Move> {
        view.who.filter(|_| view.is_awaited()).map(|me| moves::awaited(view, me)).unwrap_or_default()
    }

    fn other_moves(view: &View) -> Vec<Move> {
        moves::at_any_time(view)
    }

    fn forced(public: &View, seat: Seat) -> Option<String> {
        planning::forced(public, seat)
    }

    fn changes_the_board(order: &ParsedOrder<'_>) -> bool {
        let verbs = ["adjust", "place", "remove", "destroy", "damage", "force", "activate"];
        verbs.iter().any(|verb| order.verb.after(verb).is_some())
    }

    fn card_name(view: &View, id: &str) -> Option<String> {
        let cards = &view.open.cards;
        name_by_id(&cards.skills, id)
            .or_else(|| name_by_id(&cards.locations, id))
            .or_else(|| name_by_id(&cards.characters, id))
            .or_else(|| name_by_id(&cards.destinations, id))
            .or_else(|| name_by_id(&cards.quorum, id))
            .or_else(|| name_by_id(&cards.crises, id))
    }

    fn fallback(view: &View) -> Option<String> {
        moves::fallback(view)
    }

    fn winners(open: &Open) -> Option<Vec<Seat>> {
        let ending = open.ending.as_ref()?;
        let has_won = |seat: &Seat| ending.cylons.contains(seat) != ending.humans_win;
        Some((0..).map(Seat).take(open.players.len()).filter(has_won).collect())
    }

    fn correct(referee: &mut tabletop::Referee<'_, Self>, _: Seat, counter: &str, change: i32) -> i32 {
        let referee = &mut Referee::of(referee);
        state::Resource::find(counter).map_or(0, |resource| referee.turn_dial(resource, change))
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
