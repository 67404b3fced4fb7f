//! A dispute as it is stored: what it is about, and all that was done in it. Entries are only ever added.

pub mod queries;

use galaxy_engine::kit::{Moment, fields::Form};
use galaxy_model::{
    campaigns::DatedNotice,
    disputes::State,
    ids::{EntrantId, UserId},
    limits::APPEAL_TIME,
};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dispute {
    pub number: u32,
    pub title: String,
    pub opened_at: Moment,
    /// Entrants, so that a dispute goes with a seat. The first opened it.
    pub parties: Vec<EntrantId>,
    /// Who played the parties when it was opened. Leaving the roster does not make one of them an outsider.
    pub users: Vec<UserId>,
    /// The path and title of the post that it is about.
    pub post: Option<(String, String)>,
    pub rules: Vec<String>,
    /// All that can be unsealed: the parties' orders of this day that start with this word.
    pub scope: Option<(Date, String)>,
    pub entries: Vec<Entry>,
    /// Added to the time to appeal, since the site was down for so long.
    #[serde(default)]
    pub respite: Moment,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Of the form that made it, so that sending one twice adds nothing.
    pub key: String,
    pub at: Moment,
    pub by: String,
    pub user: Option<UserId>,
    pub party: Option<EntrantId>,
    pub deed: Deed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Deed {
    Stated(String),
    Showed(DatedNotice),
    /// Only the moderator who opened them, and their owner, read the orders and notices.
    Unsealed {
        owner: EntrantId,
        orders: Vec<String>,
        notices: Vec<DatedNotice>,
    },
    /// With its remedies as they were announced.
    Ruled(Ruling, Vec<String>),
    Appealed(String),
    /// With the name of the one who became a party.
    Added(String),
    Withdrew,
    BecameFinal,
    Published {
        path: String,
        title: String,
        text: String,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ruling {
    pub text: String,
    pub rules: Vec<String>,
    /// On appeal: the first ruling's remedies are undone.
    pub reverses: bool,
    /// The party that the terms, the warning and the expulsion fall on.
    pub party: Option<EntrantId>,
    /// For the engine.
    pub terms: Form,
    pub warns: bool,
    pub expels: bool,
    pub pause_days: u32,
}

impl Dispute {
    pub fn add(&mut self, at: Moment, (user, by): (Option<UserId>, &str), deed: Deed) -> &mut Entry {
        let place = self.entries.len();
        self.entries.push(Entry { key: String::new(), at, by: by.to_owned(), user, party: None, deed });
        &mut self.entries[place]
    }

    pub fn state(&self) -> State {
        self.entries.iter().fold(State::Open, |state, entry| match (&entry.deed, state) {
            (Deed::Stated(_), State::Open) if entry.party != self.parties.first().copied() => State::Statements,
            (Deed::Ruled(..), State::Appealed) | (Deed::BecameFinal, _) => State::Final,
            (Deed::Withdrew, State::Appealed) => State::Ruled,
            (Deed::Ruled(..), _) => State::Ruled,
            (Deed::Appealed(_), _) => State::Appealed,
            (Deed::Withdrew, _) => State::Withdrawn,
            _ => state,
        })
    }

    pub fn rulings(&self) -> impl DoubleEndedIterator<Item = (&Entry, &Ruling)> {
        self.entries
            .iter()
            .filter_map(|entry| if let Deed::Ruled(ruling, _) = &entry.deed { Some((entry, ruling)) } else { None })
    }

    /// Those that have not been reversed, first to last.
    pub fn standing_rulings(&self) -> impl Iterator<Item = &Ruling> {
        let is_reversed = self.rulings().any(|(_, ruling)| ruling.reverses);
        self.rulings().skip(usize::from(is_reversed)).map(|(_, ruling)| ruling)
    }

    /// When the time to appeal runs out. It stands still while another party's appeal is open.
    pub fn final_at(&self) -> Option<Moment> {
        let (first, _) = self.rulings().next().filter(|_| self.state() == State::Ruled)?;
        let stood_still = self.entries.iter().map(|entry| match entry.deed {
            Deed::Appealed(_) => -entry.at,
            Deed::Withdrew => entry.at,
            _ => 0,
        });
        Some(first.at + APPEAL_TIME + self.respite + stood_still.sum::<Moment>())
    }

    /// Each party may appeal once.
    pub fn has_appealed(&self, party: EntrantId) -> bool {
        self.entries.iter().any(|entry| matches!(entry.deed, Deed::Appealed(_)) && entry.party == Some(party))
    }

    /// The party that opened it, or that appealed last.
    pub fn mover(&self) -> Option<EntrantId> {
        let appeal = self.entries.iter().rfind(|entry| matches!(entry.deed, Deed::Appealed(_)));
        appeal.map_or(self.parties.first().copied(), |entry| entry.party)
    }

    /// Its clarification's path, title and text, unless an appeal has since reversed the ruling.
    pub fn clarification(&self) -> Option<(&str, &str, &str)> {
        let since = self
            .entries
            .iter()
            .rev()
            .take_while(|entry| !matches!(&entry.deed, Deed::Ruled(ruling, _) if ruling.reverses));
        since.into_iter().find_map(|entry| {
            if let Deed::Published { path, title, text } = &entry.deed {
                Some((path.as_str(), title.as_str(), text.as_str()))
            } else {
                None
            }
        })
    }
}
