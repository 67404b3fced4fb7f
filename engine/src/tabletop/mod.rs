//! What card and board games share: seats that act in order, hidden piles, declarations, clocks and safe defaults.
//!
//! A game is a `Tabletop`. Its state is in two parts, and `private_view` is the only way from the secret part to a
//! view. `game` makes it a value that the site can run.

pub mod bots;
pub mod cards;
mod clocks;
mod directives;
pub mod effects;
mod game;
mod judging;
pub mod lab;
pub mod moves;
pub mod parsed;
mod patch;
pub mod plans;
pub mod playtest;
mod referee;
mod report;
pub mod scenario;
mod session;
mod shared_orders;
mod state;
mod table_view;
mod undo;
mod view;

use std::{fmt::Debug, ops::RangeInclusive};

use serde::{Serialize, de::DeserializeOwned};

use self::{bots::Mind, cards::Files, effects::Effects, moves::Move, parsed::ParsedOrder, plans::Planning};
use crate::{
    game::Rows,
    kit::{
        chance::Chance,
        fields::Field,
        refusal::Refusal,
        seat::Seat,
        sheet::{Layout, Sheet},
    },
};

pub use self::{
    clocks::ANYONE_SECONDS,
    game::game,
    referee::{Luck, Referee},
    report::{Mark, Report, Standing},
    session::Session,
    table_view::TableView,
    undo::Undo,
    view::{Players, View},
};
pub use crate::game::{Clock, Wait, Who};

/// What a legal order will do. It is made from a view, so whether there is one never depends on a secret.
pub type Effect<G> = Box<dyn FnOnce(&mut Referee<'_, G>)>;
pub type Judged<G> = Result<Effect<G>, Refusal>;

pub fn effect<G: Tabletop>(act: impl FnOnce(&mut Referee<'_, G>) + 'static) -> Judged<G> {
    Ok(Box::new(act))
}

/// An order's first word.
pub struct Verb<G: Tabletop> {
    pub word: &'static str,
    /// An example of it.
    pub usage: &'static str,
    pub judge: fn(&View<G>, &ParsedOrder<'_>) -> Judged<G>,
}

/// Builds a game's list of verbs from rows of word, example and function.
#[macro_export]
macro_rules! verbs {
    ($($word:literal, $usage:literal, $judge:expr;)+) => {
        &[$($crate::tabletop::Verb { word: $word, usage: $usage, judge: $judge }),+]
    };
}
pub use verbs;

pub trait Tabletop: Sized + Clone + Debug + 'static {
    const ID: &'static str;
    const TITLE: &'static str;
    /// Raised whenever an order could resolve differently.
    const REVISION: u32;
    /// How many people can play.
    const PLAYERS: RangeInclusive<usize>;
    /// The files that the host can supply.
    const FILES: &'static [Layout];
    /// The file that each player supplies, in secret.
    const OWN_FILE: Option<&'static Layout> = None;
    const VERBS: &'static [Verb<Self>];
    /// Settings that the host may change during play.
    const CHANGEABLE: &'static [&'static str] = &[];
    /// Orders whose private outcome a moderator may unseal.
    const UNSEALABLE: &'static [&'static str] = &[];
    /// A declaration that would end the game waits for another player to second it, since no ruling can undo an ending.
    const SECONDS_ENDINGS: bool = false;
    /// The host's orders that wait for a second if the host also plays.
    const PARTIAL: &'static [&'static str] = &[];
    /// Orders that move only their player's own cards, and face down. They can be undone, though a secret changes.
    const FACE_DOWN: &'static [&'static str] = &[];
    const EFFECTS: Option<Effects<Self>> = None;
    const PLANNING: Option<Planning<Self>> = None;
    /// Words that an order can have in place of cards, each after ": ", and what they mean.
    const SHORTHAND: &'static [(&'static str, &'static str)] = &[];
    const MIND: Option<Mind<Self>> = None;
    /// Counters that a ruling can correct, with their labels. The first is none.
    const COUNTERS: &'static [(&'static str, &'static str)];
    const REPORT_HEADINGS: &'static [&'static str];
    /// The key and title of the reports' chart.
    const CHART: (&'static str, &'static str);

    /// What everyone may know. Its field names are a stored format: a new field needs a default.
    type Open: Clone + Debug + Default + Send + Sync + Serialize + DeserializeOwned;
    /// All the rest, likewise stored.
    type Secret: Clone + Default + PartialEq + Send + Sync + Serialize + DeserializeOwned;
    /// What one viewer may know of the secret part: the sizes of piles, and their own cards.
    type PrivateView: Clone + Debug + Send + Sync + Serialize;

    fn options() -> Vec<Field>;

    /// A table of the rulebook.
    fn table(name: &str) -> Option<Rows>;

    /// Whether the files fit each other.
    fn check_files(files: &Files) -> Result<(), Refusal>;

    fn set_up(referee: &mut Referee<'_, Self>, files: &Files) -> Result<(), Refusal>;

    /// Takes a player's own file, for their side called `side`.
    fn load(_view: &View<Self>, _side: &str, _sheet: &Sheet) -> Judged<Self> {
        Err(Refusal::unreadable("In this game the host supplies all the cards."))
    }

    /// The viewer's sides that still want a file of their own.
    fn sides_to_load(_view: &View<Self>) -> Vec<String> {
        Vec::new()
    }

    fn private_view(open: &Self::Open, secret: &Self::Secret, who: Who) -> Self::PrivateView;

    /// Does all that needs nobody's decision. It follows every order.
    fn settle(referee: &mut Referee<'_, Self>);

    /// Where the game has got to, such as "Turn 3". A seat's clock restarts when this changes.
    fn stage(open: &Self::Open) -> String;

    /// Never empty until the game is over.
    fn waits(open: &Self::Open) -> Vec<Wait>;

    /// Candidates for what the game waits for, the likeliest first. Those that the rules refuse are never shown.
    fn moves(view: &View<Self>) -> Vec<Move>;

    /// Likewise, for what can be done at any time.
    fn other_moves(_view: &View<Self>) -> Vec<Move> {
        Vec::new()
    }

    /// The one order that an awaited seat can give, as far as a reader can tell.
    fn forced(_public: &View<Self>, _seat: Seat) -> Option<String> {
        None
    }

    /// Whether a declaration does the same whoever makes it, so that two players must not both make it.
    fn changes_the_board(_order: &ParsedOrder<'_>) -> bool {
        false
    }

    /// The name of the card with this id, if the viewer knows one.
    fn card_name(_view: &View<Self>, _id: &str) -> Option<String> {
        None
    }

    /// The order given for an awaited viewer whose time has run out.
    fn fallback(view: &View<Self>) -> Option<String>;

    fn winners(open: &Self::Open) -> Option<Vec<Seat>>;

    /// Refuses a ruling that does not say clearly what it corrects.
    fn check_correction(_open: &Self::Open, _seat: Seat, _counter: &str) -> Result<(), Refusal> {
        Ok(())
    }

    /// Changes one of `COUNTERS`, and returns by how much it really did.
    fn correct(referee: &mut Referee<'_, Self>, seat: Seat, counter: &str, change: i32) -> i32;

    /// From a reader's view.
    fn standing(view: &View<Self>) -> Standing;

    /// What `standing` leaves out, the viewer's own cards included.
    fn in_words(view: &View<Self>) -> Vec<String>;

    /// Counts of things that play never makes or loses, by name.
    fn inventory(open: &Self::Open, secret: &Self::Secret) -> Vec<(String, i64)>;

    /// Deals afresh all that `who` may not know, so that a playtest can show that their view does not change.
    fn scramble(open: &Self::Open, secret: &mut Self::Secret, who: Who, chance: &mut Chance);

    /// Whether every seat and place that a state refers to exists. A scenario can set any value.
    fn is_sound(open: &Self::Open, secret: &Self::Secret, players: usize) -> bool;
}
