//! Campaigns: who may see one, and creating, joining and hosting it.

pub mod cards;
pub mod create;
pub mod desk;
pub mod ending;
pub mod game_master;
pub mod home;
pub mod invitations;
pub mod join;
pub mod log;
pub mod members;
pub mod paper;
pub mod positions;
pub mod roster;
pub mod seat;
pub mod seat_admin;
pub mod settings;
