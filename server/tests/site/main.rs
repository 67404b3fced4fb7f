//! The site from outside: the real binary, real databases, and plain HTTP.

// A helper that cannot do its job should stop its test.
#![allow(clippy::unwrap_used)]

mod accounts;
mod api;
mod backups;
mod blog;
mod bots;
mod campaigns;
mod cards;
mod clock;
mod commands;
mod comments;
mod crash;
mod damage;
mod demo;
mod diplomacy;
mod disputes;
mod edition_rows;
mod editions;
mod editor;
mod export;
mod fairness;
mod game_files;
mod game_masters;
mod game_secrets;
mod harness;
mod import;
mod intelligence;
mod keeping;
mod markdown;
mod moderation;
mod notices;
mod own_game;
mod pictures;
mod questions;
mod reading;
mod record;
mod recovery;
mod refereeing;
mod roles;
mod running;
mod scripts;
mod seats;
mod secrets;
mod services;
mod stale;
mod store;
mod table_bots;
mod table_pages;
mod tables;
mod tips;
mod told;
mod turns;
mod upgrade;
mod webhooks;
