//! What the site does, with no HTTP and no pages.

pub mod accounts;
pub mod backup;
pub mod blocking;
pub mod blog;
pub mod campaigns;
pub mod changes;
pub mod clock;
pub mod delivery;
pub mod disputes;
pub mod error;
pub mod fields;
pub mod games;
pub mod import;
pub mod jobs;
pub mod json_input;
pub mod markup;
pub mod metrics;
pub mod notices;
pub mod outbound;
pub mod play;
pub mod previews;
pub mod rulebooks;
pub mod settings;
pub mod site;
pub mod text;
