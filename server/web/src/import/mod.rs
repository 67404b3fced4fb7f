//! Uploading a blog, and answering at its old addresses.
pub mod addresses;
pub mod upload;
