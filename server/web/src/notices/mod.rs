//! The inbox, choices about notices, subscriptions, webhooks and the calendar feed.
pub mod calendar;
pub mod calls;
pub mod choices;
pub mod inbox;
pub mod subscribing;
pub mod webhooks;
