//! What a game must provide to be hosted.
//!
//! Nothing here assumes one turn a day or open information. A game with seats in turn order says
//! whose move it is through `Status` and refuses the rest in `check`; decks and hands are state
//! that `view` leaves out, shuffled with `Table::dice` and recorded as events.

use jiff::civil::Date;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    kit::{
        Moment,
        dice::Dice,
        fields::{Field, FieldError, Form},
        name::Name,
        news::Place,
        notice::Notice,
        phrase::Phrase,
        refusal::Refusal,
        seat::Seat,
    },
    registry::{AnyReport, Editions},
    shown::SeatView,
    tabletop,
};

pub trait Ruleset: Sized + 'static {
    const ID: &'static str;
    const TITLE: &'static str;
    /// Raised whenever an order could resolve differently. It is stored with every order.
    const REVISION: u32;

    /// What an edition can change, and what a ruling can do.
    const EDITIONS: Editions = Editions::NONE;

    /// Everything about a game, secrets included. It leaves the engine only to be stored.
    type State: Clone + Default + Send + Sync + Serialize + DeserializeOwned;
    /// A recorded outcome.
    type Event: Clone + Serialize + DeserializeOwned;
    /// What one seat may know.
    type View: Clone + Into<SeatView>;
    /// An order that has been read, and its names resolved.
    type Order;
    /// An order that has been found legal. Only `check` can make one.
    type Checked;

    fn forms() -> Forms;

    /// A table of the rulebook, drawn from the game's data: rows of cells, the heading first.
    fn rulebook_table(name: &str) -> Option<Vec<Vec<String>>>;

    fn parse(view: &Self::View, line: Phrase<'_>) -> Result<Self::Order, Refusal>;

    /// Needs only the player's own view, so a refusal cannot leak a secret.
    fn check(view: &Self::View, order: &Self::Order) -> Result<Self::Checked, Refusal>;

    /// Applies to the view whatever the player can know of an order's outcome beforehand.
    fn foresee(view: &mut Self::View, order: &Self::Checked) -> Forecast;

    /// Holds the rules: works out what happens, and records it on the table as events.
    fn resolve(table: &mut Table<'_, Self>, seat: Seat, order: Self::Checked);

    /// Carries out what the calendar or the host asks. A refused directive records nothing.
    fn direct(table: &mut Table<'_, Self>, directive: &Directive) -> Result<(), Refusal>;

    /// Holds no rules, so that stored events mean the same in every later revision.
    fn apply(state: &mut Self::State, event: &Self::Event);

    fn view(state: &Self::State, seat: Seat) -> Option<Self::View>;

    /// What any reader may know, for a game that has a table to look at.
    fn public_view(_state: &Self::State) -> Option<Self::View> {
        None
    }

    fn status(state: &Self::State) -> Status;

    /// What an event tells people, if anything.
    fn publication(event: &Self::Event) -> Option<Publication>;

    /// Whether the events that have been applied add up to a game.
    fn is_sound(_state: &Self::State) -> bool {
        true
    }

    /// Applies one step's recorded events with no rules, and checks each roll among them against `dice`.
    /// Returns how many shuffles the step made.
    fn audit(state: &mut Self::State, events: &[Self::Event], dice: &mut Dice) -> Result<u64, String>;

    /// Public: each vote to end the game, with the winners that it names.
    fn votes(_state: &Self::State) -> Vec<(Seat, Vec<Seat>)> {
        Vec::new()
    }

    /// The places that everyone knows of, with their owners as last made public.
    fn atlas(_state: &Self::State) -> Vec<Place> {
        Vec::new()
    }

    /// Whether news cannot leave a place. This may be a secret until the site announces it.
    fn is_cut_off(_state: &Self::State, _place: &Place) -> bool {
        false
    }
}

/// The forms of a game that the site shows.
#[derive(Clone, Debug)]
pub struct Forms {
    /// House rules.
    pub options: Vec<Field>,
    /// What a player gives on joining. The field `name` is the name of their side.
    pub entry: Vec<Field>,
    /// Checks an entry beyond its single fields, and returns it tidied.
    pub clean_entry: fn(&Form) -> Result<Form, Vec<FieldError>>,
    pub handicap: Vec<Field>,
    pub min_seats: usize,
    pub max_seats: usize,
}

/// What a legal order would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub summary: String,
    /// It rolls dice, reveals something or touches another seat, so it can never be taken back.
    pub is_final: bool,
    /// It ends the player's game, so it must be confirmed, and is never committed for them.
    pub is_grave: bool,
}

/// An act of the calendar or the host, as opposed to a player's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Directive {
    Start {
        date: Date,
        paused: bool,
        options: Form,
        entries: Vec<Form>,
    },
    Join(Form),
    EndDay {
        /// The site was down so long that the day counts as paused.
        lost: bool,
        pause_next: bool,
        /// Seats whose draft is barred for now, and will run later as this day's turn.
        held: Vec<Seat>,
    },
    /// Acts for every seat whose time to answer has run out.
    PassDeadlines,
    /// Moves every deadline later, for a pause or an outage.
    StopClocks {
        seconds: Moment,
    },
    /// Takes effect at the day's end.
    ChangeOptions(Form),
    Handicap(Seat, Form),
    Expel(Seat),
    /// Starts a game that is in progress elsewhere. `positions` is a scenario with no steps.
    MoveIn {
        date: Date,
        paused: bool,
        options: Form,
        positions: String,
    },
    /// `ruling` is any number by which `Reverse` can name it.
    Remedy {
        ruling: u32,
        seat: Seat,
        terms: Form,
    },
    Reverse {
        ruling: u32,
    },
    ExpelByRuling(Seat),
    CorrectName {
        seat: Seat,
        from: String,
        to: Name,
    },
    /// The site's clock ran ahead and has been corrected. Today takes this date, and deadlines come so much sooner.
    TurnBack {
        date: Date,
        seconds: Moment,
    },
    /// The seat's next orders belong to its held turn, until `CloseHeldTurn`.
    OpenHeldTurn(Seat),
    CloseHeldTurn(Seat),
    /// An order that a tabletop game's rules give to the host.
    HostOrder(String),
    /// A player's own card file, for one of their sides. It is a secret.
    Load {
        seat: Seat,
        side: String,
        text: String,
    },
}

/// What the scheduler needs to know of a game. Only the fields marked so are public.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// Public: the day being played, once the game has started.
    pub date: Option<Date>,
    /// Public.
    pub paused: bool,
    /// Public: a report day has passed in a pause, so the next day that is played ends with a report.
    pub is_report_due: bool,
    /// Public: the winners once the game is over; none in a draw.
    pub winners: Option<Vec<Seat>>,
    pub next_deadline: Option<Moment>,
    pub seats: Vec<SeatStatus>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeatStatus {
    /// Public.
    pub name: Name,
    /// Public.
    pub out: bool,
    /// The seat must answer something before it may do anything else.
    pub must_answer: bool,
    pub has_turn_to_take: bool,
    /// Today's turn is begun or, at a table, nothing is due.
    pub has_played: bool,
    pub has_held_turn: bool,
    pub missed_turns: usize,
    pub offers_to_answer: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Publication {
    Notice(Notice),
    Report(AnyReport),
    TableReport(tabletop::Report),
}

/// Where a ruleset resolves an order. The state can be read, but changed only by recording events.
pub struct Table<'a, R: Ruleset> {
    state: &'a mut R::State,
    events: Vec<R::Event>,
    pub dice: &'a mut Dice,
    pub now: Moment,
}

impl<'a, R: Ruleset> Table<'a, R> {
    pub fn new(state: &'a mut R::State, dice: &'a mut Dice, now: Moment) -> Self {
        Self { state, events: Vec::new(), dice, now }
    }

    pub fn state(&self) -> &R::State {
        self.state
    }

    pub fn record(&mut self, event: R::Event) {
        R::apply(self.state, &event);
        self.events.push(event);
    }

    /// Reads, checks and resolves one typed line. A blank line does nothing.
    pub fn play(&mut self, seat: Seat, line: &str) -> Result<(), Refusal> {
        let view = R::view(self.state, seat).ok_or_else(|| Refusal::unknown("Nobody has that seat."))?;
        if let Some(order) = crate::draft::check_line::<R>(&view, line)? {
            R::resolve(self, seat, order);
        }
        Ok(())
    }

    pub fn into_events(self) -> Vec<R::Event> {
        self.events
    }
}
