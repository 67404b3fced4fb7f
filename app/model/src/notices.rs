//! Notices to a user, and their choices about them.

use std::collections::{BTreeMap, BTreeSet};

use galaxy_engine::kit::{Moment, fields::Form};
use serde::{Deserialize, Serialize};

use crate::{
    forms::{FieldName, FormState, field},
    keyed,
};

keyed! {
    Kind {
        Attack = "attack",
        Turn = "turn",
        Offer = "offer",
        Message = "message",
        Report = "report",
        Ruling = "ruling",
        Vote = "vote",
        Campaign = "campaign",
        Desk = "desk",
        Blog = "blog",
        Seat = "seat",
    }
}

impl Kind {
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::Attack => ["War", "An attack, or other news of the war"],
            Self::Turn => ["Turn", "Your move at a table, or the day ending with no turn taken"],
            Self::Offer => ["Trade", "An offer, or news of a trade"],
            Self::Message => ["Message", "A message"],
            Self::Report => ["Report", "A status report"],
            Self::Ruling => ["Dispute", "A ruling, or news of your dispute"],
            Self::Vote => ["Vote", "A vote that you have a say in"],
            Self::Campaign => ["Campaign", "The game’s start and end, or something done to your seat"],
            Self::Desk => ["Desk", "A request, a question or a tip that waits for you"],
            Self::Blog => ["Blog", "An answer, a reply, or news of your post"],
            Self::Seat => ["Account", "A handover, or a reset of your password"],
        }
    }

    /// Everyone knows when one of these is sent.
    pub fn is_public(self) -> bool {
        matches!(self, Self::Report | Self::Seat)
    }

    /// A digest would come after the day had ended.
    pub fn paces(self) -> &'static [Pace] {
        if self == Self::Turn { &[Pace::Now, Pace::Never] } else { &Pace::ALL }
    }
}

keyed! {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    Pace {
        Now = "now",
        Digest = "digest",
        Never = "never",
    }
}

#[derive(Clone, Debug)]
pub struct Item {
    pub id: i64,
    /// Its title.
    pub campaign: Option<String>,
    pub campaign_zone: Option<String>,
    pub kind: Kind,
    pub at: Moment,
    pub text: String,
    pub path: String,
    pub deadline: Option<Moment>,
    pub is_read: bool,
}

impl Item {
    pub fn new(kind: Kind, at: Moment, text: impl Into<String>, path: impl Into<String>) -> Self {
        Self {
            id: 0,
            campaign: None,
            campaign_zone: None,
            kind,
            at,
            text: text.into(),
            path: path.into(),
            deadline: None,
            is_read: false,
        }
    }

    pub fn source<'a>(&'a self, site_name: &'a str) -> &'a str {
        self.campaign.as_deref().unwrap_or(site_name)
    }

    pub fn has_lapsed(&self, now: Moment) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= now)
    }
}

pub const REMINDER_HOURS: [i8; 6] = [1, 2, 4, 6, 8, 12];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// By kind. One that is missing is mailed at once.
    mail: BTreeMap<String, Pace>,
    no_push: BTreeSet<String>,
    /// From one hour of the day until another.
    pub quiet: Option<(i8, i8)>,
    pub attacks_break_quiet: bool,
    pub digest_hour: i8,
    /// Before the day's end.
    pub reminder_hours: i8,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            mail: BTreeMap::new(),
            no_push: BTreeSet::new(),
            quiet: None,
            attacks_break_quiet: false,
            digest_hour: 8,
            reminder_hours: 6,
        }
    }
}

impl Preferences {
    /// Someone who has turned all mail off gets none of a kind that is newer than their choice.
    pub fn mail_pace(&self, kind: Kind) -> Pace {
        let takes_none = self.mail.len() > 1
            && self.mail.values().all(|pace| *pace == Pace::Never)
            && self.mail.contains_key(Kind::Seat.key());
        self.mail.get(kind.key()).copied().unwrap_or(if takes_none { Pace::Never } else { Pace::Now })
    }

    pub fn takes_push(&self, kind: Kind) -> bool {
        !self.no_push.contains(kind.key())
    }

    pub fn without_mail(self) -> Self {
        Self { mail: Kind::ALL.map(|kind| (kind.key().to_owned(), Pace::Never)).into(), ..self }
    }

    pub fn as_form(&self) -> Form {
        let tick = |is_on: bool| (if is_on { "yes" } else { "" }).to_owned();
        let (from, until) = self.quiet.map(|(from, until)| (from.to_string(), until.to_string())).unwrap_or_default();
        let hours = [
            (field::QUIET_FROM, from),
            (field::QUIET_UNTIL, until),
            (field::ATTACKS_BREAK_QUIET, tick(self.attacks_break_quiet)),
            (field::DIGEST_HOUR, self.digest_hour.to_string()),
            (field::REMINDER_HOURS, self.reminder_hours.to_string()),
        ];
        let kinds = Kind::ALL.into_iter().flat_map(|kind| {
            [
                (format!("mail_{}", kind.key()), self.mail_pace(kind).key().to_owned()),
                (format!("push_{}", kind.key()), tick(self.takes_push(kind))),
            ]
        });
        kinds.chain(hours.map(|(key, value)| (key.name().to_owned(), value))).collect()
    }

    /// None if the form is refused.
    pub fn read(form: &mut FormState) -> Option<Self> {
        let number = |key: FieldName, is_allowed: fn(&i8) -> bool| form.get(key).parse().ok().filter(is_allowed);
        let [from, until, digest] = [field::QUIET_FROM, field::QUIET_UNTIL, field::DIGEST_HOUR]
            .map(|key| number(key, |hour| (0..24).contains(hour)));
        let reminder = number(field::REMINDER_HOURS, |hours| REMINDER_HOURS.contains(hours));
        let pace = |kind: Kind| {
            Some((
                kind.key().to_owned(),
                Pace::from_key(form.get(format!("mail_{}", kind.key()))).filter(|pace| kind.paces().contains(pace))?,
            ))
        };
        let no_push = Kind::ALL.into_iter().filter(|kind| form.get(format!("push_{}", kind.key())).is_empty());
        let preferences = Self {
            mail: Kind::ALL.into_iter().filter_map(pace).collect(),
            no_push: no_push.map(|kind| kind.key().to_owned()).collect(),
            quiet: from.zip(until),
            attacks_break_quiet: !form.get(field::ATTACKS_BREAK_QUIET).is_empty(),
            digest_hour: digest.unwrap_or(Self::default().digest_hour),
            reminder_hours: reminder.unwrap_or(Self::default().reminder_hours),
        };
        if from.is_some() != until.is_some() || (from.is_some() && from == until) {
            form.refuse(field::QUIET_UNTIL, "Quiet hours need a start and a different end, or neither.");
        }
        form.is_valid().then_some(preferences)
    }
}

keyed! {
    Format {
        Discord = "discord",
        Slack = "slack",
        Signed = "signed",
    }
}

impl Format {
    /// Whether this is a user's id in that service. Nothing else is ever written into a mention.
    pub fn has_handle(self, handle: &str) -> bool {
        match self {
            Self::Discord => (17..=20).contains(&handle.len()) && handle.bytes().all(|byte| byte.is_ascii_digit()),
            Self::Slack => {
                let is_plain = handle.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
                handle.starts_with(['U', 'W']) && (9..=20).contains(&handle.len()) && is_plain
            }
            Self::Signed => false,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Discord => "Discord",
            Self::Slack => "Slack",
            Self::Signed => "Signed JSON",
        }
    }
}
