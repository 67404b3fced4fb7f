//! Users' text and pictures, made safe for a page.
pub mod anchors;
pub mod article;
pub mod difference;
pub mod embed;
pub mod html;
pub mod html_tables;
pub mod manual;
pub mod markdown;
pub mod pasted;
pub mod pictures;
pub mod slug;
pub mod words;
