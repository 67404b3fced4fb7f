//! Finding, creating, joining and hosting a campaign.

pub mod create;
pub mod desk;
pub mod ending;
pub mod game_master;
pub mod home;
pub mod join;
pub mod log;
pub mod paper;
pub mod people;
pub mod poll;
pub mod positions;
pub mod practice;
pub mod record;
pub mod roster;
pub mod seats;
pub mod settings;

use galaxy_engine::kit::{
    Moment,
    prose::{capitalized, day_name},
};
use jiff::civil::Date;
use leptos::prelude::*;

use crate::{
    frame::{Html, has_table, nouns, time},
    html::IntoHtml,
};

/// Where a campaign stands. All of it is public.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Lobby,
    /// Its rules are text only.
    Unrefereed,
    /// The host has started it, and its first day is still to come.
    Starting {
        at: Moment,
    },
    Running {
        today: Date,
        ends_at: Moment,
        is_paused: bool,
    },
    /// Its days end when its player says so.
    Practice {
        today: Date,
    },
    Finished {
        winners: Vec<String>,
    },
}

impl Standing {
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Lobby => "Gathering players",
            Self::Unrefereed => "Refereed by its players",
            Self::Starting { .. } => "About to start",
            Self::Running { is_paused: true, .. } => "Paused",
            Self::Running { .. } => "In play",
            Self::Practice { .. } => "Practice",
            Self::Finished { .. } => "Finished",
        }
    }

    pub(crate) fn sentence(&self) -> Html {
        match self {
            Self::Lobby => {
                format!("{} are gathering. The host will start the game.", capitalized(nouns().sides)).into_html()
            }
            Self::Unrefereed => "The game is played elsewhere. Its news, rules and rulings are here.".into_html(),
            Self::Starting { at } => view! {
                "The first day begins "
                {time::moment(*at)}
                "."
            }
            .into_html(),
            Self::Running { is_paused: false, .. } if crate::frame::has_phases() => {
                "The game goes on a turn at a time.".into_html()
            }
            Self::Running { is_paused: false, .. } if has_table() => "The game goes on a move at a time.".into_html(),
            Self::Running { today, ends_at, is_paused } => {
                let state = if *is_paused { " is a paused day. It ends" } else { "’s turn closes" };
                view! {
                    {format!("{}{state} ", today.strftime("%A"))}
                    {time::moment(*ends_at)}
                    "."
                }
                .into_html()
            }
            Self::Practice { .. } if crate::frame::has_table() => "The bots wait for as long as you like.".into_html(),
            Self::Practice { today } => format!("It is {}, until you end the day.", day_name(*today)).into_html(),
            Self::Finished { winners } if winners.is_empty() => "The game ended in a draw.".into_html(),
            Self::Finished { winners } => {
                format!("The game is over, won by {}.", galaxy_engine::kit::prose::list(winners, "and")).into_html()
            }
        }
    }
}
