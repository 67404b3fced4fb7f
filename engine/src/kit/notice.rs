use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::seat::Seat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    Everyone,
    Only(Seat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    /// What came of the reader's own order.
    Order,
    War,
    Spies,
    Trade,
    Loss,
    /// The calendar, the roster and the host's decisions.
    Campaign,
}

/// Something that happened, in words that its audience may read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice<Detail = Value> {
    pub audience: Audience,
    pub topic: Topic,
    pub text: String,
    /// The rival in whose dossier it belongs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Seat>,
    /// The working behind it, which only its game reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl<Detail> Notice<Detail> {
    /// With its detail in another form, or without it.
    pub fn convert<T>(&self, convert: impl FnOnce(&Detail) -> Option<T>) -> Notice<T> {
        let detail = self.detail.as_deref().and_then(convert).map(Box::new);
        Notice { audience: self.audience, topic: self.topic, text: self.text.clone(), about: self.about, detail }
    }

    pub fn new(audience: Audience, topic: Topic, text: impl Into<String>) -> Self {
        Self { audience, topic, text: text.into(), about: None, detail: None }
    }

    pub fn about(self, rival: Seat) -> Self {
        Self { about: Some(rival), ..self }
    }

    pub fn with(self, detail: Detail) -> Self {
        Self { detail: Some(Box::new(detail)), ..self }
    }
}
