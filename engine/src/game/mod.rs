//! The game interface. A game is one value, made at run time: the site asks it what it supports, and never which game
//! it is.

mod bots;
mod directive;
mod example;
mod report;
mod state;
mod status;
mod view;

use std::{borrow::Cow, fmt, sync::Arc};

use jiff::civil::Weekday;
use serde_json::Value;

pub use self::{
    bots::{BotCall, BotCharacter, BotMessage, Bots},
    directive::{Directive, GameMastersRoll},
    example::{Example, ExampleLine, Worked},
    report::Report,
    state::{Commit, Entry, Failure, Leniency, Outcome, Publication, State},
    status::{Clock, Closing, PhaseStatus, SeatStatus, Status, Wait, Who},
    view::{Checker, View},
};
use crate::{
    kit::{
        fields::{Field, FieldError, Form},
        numeric_settings::NumericSetting,
        refusal::Refusal,
        rows::RowSet,
        sheet::Layout,
    },
    tabletop::{
        cards::Files,
        lab::{Study, Tally},
        scenario::{Played, Scenario},
    },
};

/// Rows of cells, the heading first.
pub type Rows = Vec<Vec<String>>;
/// Fields in named groups.
pub type FieldGroups = Vec<(&'static str, Vec<Field>)>;

pub struct Game {
    /// It is stored with every campaign, edition and record of the game.
    pub id: String,
    pub title: String,
    /// Raised whenever an order could resolve differently. It is stored with every order.
    pub revision: u32,
    pub nouns: Nouns,
    pub supports: Supports,
    pub forms: Forms,
    /// Markdown.
    pub rulebook: Cow<'static, str>,
    pub rules: Box<dyn Rules>,
}

impl Game {
    pub fn is_refereed(&self) -> bool {
        self.supports.play != Play::Unrefereed
    }

    pub fn has_table(&self) -> bool {
        self.supports.play == Play::Table
    }

    pub fn has_drafts(&self) -> bool {
        self.supports.play == Play::Drafts
    }

    pub fn has_phases(&self) -> bool {
        self.supports.play == Play::Phases
    }

    /// Its rulebook is its group's own, so any heading in it is a rule.
    pub fn has_own_rules(&self) -> bool {
        self.has_phases() || !self.is_refereed()
    }

    /// The bots that a host can seat.
    pub fn rivals_on_offer(&self) -> Vec<BotCharacter> {
        self.rules.bots().iter().flat_map(|bots| bots.characters()).filter(|bot| bot.plays_to_win).collect()
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.id)
    }
}

/// What the game calls that which one seat plays.
#[derive(Clone, Debug)]
pub struct Nouns {
    /// "empire"
    pub side: String,
    /// "an empire"
    pub a_side: String,
    /// "empires"
    pub sides: String,
    /// A side is "they" and not "it".
    pub is_person: bool,
}

impl Nouns {
    pub fn things(a_side: &str, sides: &str) -> Self {
        let side = a_side.split_once(' ').map_or(a_side, |(_, side)| side);
        Self { side: side.to_owned(), a_side: a_side.to_owned(), sides: sides.to_owned(), is_person: false }
    }

    pub fn players() -> Self {
        Self { is_person: true, ..Self::things("a player", "players") }
    }
}

/// How orders reach the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// They do not: the site hosts the rules, and no game ever starts.
    Unrefereed,
    /// Each seat drafts a turn a day in secret, and commits it.
    Drafts,
    /// A move at a time, each carried out as it is sent and seen by all. A seat that is left keeps its secrets.
    Table,
    /// A group's own game. Orders can be changed until a phase closes, and then a person resolves them.
    Phases,
}

#[derive(Clone, Debug)]
pub struct Supports {
    pub play: Play,
    pub late_joining: bool,
    /// A game in progress elsewhere can be brought in from its positions.
    pub moving_in: bool,
    /// The blog can be based at a place, and silenced there.
    pub radio_silence: bool,
    /// A tip can carry a fact that the referee certifies.
    pub facts: bool,
    /// It brings pages to fight battles on, and to study an edition's balance.
    pub laboratory: bool,
    pub cards: CardFiles,
    pub practice: Option<Practice>,
    /// The rule that says how votes to end the game are counted.
    pub ending_rule: Option<&'static str>,
    /// The rule by which a long outage pauses a day.
    pub outage_rule: Option<&'static str>,
}

impl Supports {
    pub fn only(play: Play) -> Self {
        Self {
            play,
            late_joining: false,
            moving_in: false,
            radio_silence: false,
            facts: false,
            laboratory: false,
            cards: CardFiles::default(),
            practice: None,
            ending_rule: None,
            outage_rule: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CardFiles {
    /// Those that the host can supply.
    pub hosts: &'static [Layout],
    /// The one that each player supplies, in secret.
    pub own: Option<&'static Layout>,
}

/// A private game against the game's bots.
#[derive(Clone, Debug)]
pub struct Practice {
    pub settings: Form,
    /// The player's, with the name that they are offered.
    pub entry: Form,
    /// None for one of each that is on offer.
    pub rivals: Option<Vec<BotCharacter>>,
}

/// An edition that comes with a game, and has the game's own text.
#[derive(Clone, Copy, Debug)]
pub struct ShippedEdition {
    pub id: &'static str,
    pub title: &'static str,
    pub note: &'static str,
    /// As `Rules::clean_settings` leaves them.
    pub settings: &'static [(&'static str, &'static str)],
}

impl ShippedEdition {
    pub fn settings(&self) -> Form {
        self.settings.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect()
    }
}

/// What the site asks people on the game's behalf.
#[derive(Clone, Debug, Default)]
pub struct Forms {
    /// House rules.
    pub options: Vec<Field>,
    /// The keys of the house rules that can change during play; none if all can.
    pub changeable: Option<Vec<String>>,
    /// The numbers that an edition can change.
    pub numeric_settings: Cow<'static, [NumericSetting]>,
    /// What a player gives on joining. The field `name` is the name of their side.
    pub entry: Vec<Field>,
    /// The field of an entry that names the side's first place.
    pub home: Option<&'static str>,
    pub handicap: Vec<Field>,
    /// The terms of a ruling.
    pub remedies: FieldGroups,
    /// The first word of each kind of order whose private outcome a moderator may unseal.
    pub unsealable: Vec<String>,
    pub min_seats: usize,
    pub max_seats: usize,
}

impl Forms {
    pub fn can_change_in_play(&self, setting: &str) -> bool {
        self.changeable.as_ref().is_none_or(|keys| keys.iter().any(|key| key == setting))
    }
}

/// Settings are a game's house rules, its numbers and its rows, in one form.
pub trait Rules: Send + Sync {
    /// A game that has not started.
    fn new_state(&self) -> Box<dyn State>;

    /// The entry, tidied; or every fault.
    fn clean_entry(&self, entry: &Form) -> Result<Form, Vec<FieldError>>;

    /// Only the settings that are not standard, tidied; or every fault.
    fn clean_settings(&self, _settings: &Form) -> Result<Form, Vec<FieldError>> {
        Ok(Form::new())
    }

    /// The things that an edition can add, change or remove, as these settings have them.
    fn row_sets(&self, _settings: &Form) -> Vec<RowSet> {
        Vec::new()
    }

    /// Markdown that ends every book with these settings, whatever its author wrote.
    fn last_chapter(&self, _settings: &Form) -> Option<String> {
        None
    }

    /// What a book's text seems to name that the referee lacks under these settings.
    fn doubts(&self, _text: &str, _settings: &Form) -> Vec<String> {
        Vec::new()
    }

    fn editions(&self) -> &'static [ShippedEdition] {
        &[]
    }

    /// The game as a campaign with these settings has it, if they change how it is described.
    fn variant(&self, _settings: &Form) -> Option<Game> {
        None
    }

    /// A table of the rulebook, drawn from the game's data.
    fn table(&self, _name: &str, _settings: &Form) -> Option<Rows> {
        None
    }

    /// Runs a fenced block of a rulebook, by its kind and text; none if it is not an example.
    fn example(&self, _kind: &str, _text: &str, _settings: &Form) -> Option<Worked> {
        None
    }

    fn report_day(&self, _settings: &Form) -> Weekday {
        Weekday::Friday
    }

    fn read_report(&self, _stored: &str) -> Option<Arc<dyn Report>> {
        None
    }

    /// The word that says what kind of order this is.
    fn verb_of(&self, order: &str) -> Option<String> {
        order.split_whitespace().next().map(str::to_owned)
    }

    /// A notice's detail in one sentence with no numbers, if it is a battle. Only those have a page, and can be shared.
    fn battle_headline(&self, _detail: &Value) -> Option<String> {
        None
    }

    /// Whether the host's card files fit each other.
    fn check_files(&self, _files: &Files) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether a file of positions can be read, for a game that is moving in.
    fn check_positions(&self, _positions: &Value) -> Result<(), String> {
        Ok(())
    }

    fn play_scenario(&self, _scenario: &Scenario) -> Result<Played, String> {
        Err("this game is not played from a table’s scenario".to_owned())
    }

    /// One game between a table's bots, or why none can start.
    fn study_table(&self, _study: &Study, _seed: u64) -> Result<Tally, String> {
        Err("this game is not played at a table".to_owned())
    }

    fn bots(&self) -> Option<&dyn Bots> {
        None
    }
}
