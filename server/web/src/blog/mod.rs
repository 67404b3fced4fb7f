//! The blog.

pub mod archives;
pub mod comments;
pub mod editor;
pub mod embeds;
pub mod empire;
pub mod feed;
mod game_embeds;
pub mod images;
pub mod leads;
pub mod newsroom;
pub mod previews;
pub mod radio_silence;
pub mod reading;
pub mod reports;
pub mod revisions;
pub mod search;
pub mod sitemap;
pub mod tips;
pub mod victory;
