//! The ids of stored rows, each a type of its own so that one cannot be passed for another.

use std::{fmt, num::ParseIntError, str::FromStr};

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($name:ident),+) => {$(
        /// The default belongs to a record that has not been stored yet, and matches no row.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(i64);

        impl $name {
            pub fn from_stored(number: i64) -> Self {
                Self(number)
            }

            pub fn stored(self) -> i64 {
                self.0
            }

            pub fn is_unsaved(self) -> bool {
                self == Self::default()
            }
        }

        impl PartialEq<$name> for Option<$name> {
            fn eq(&self, id: &$name) -> bool {
                *self == Some(*id)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }
    )+};
}

ids!(CampaignId, UserId, EntrantId, PostId);
