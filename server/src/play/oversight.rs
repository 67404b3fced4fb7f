//! The little that a host or a moderator may learn from the game.

use anyhow::Result;
use galaxy_app::{campaigns::log::Attendance, frame::notices::DatedNotice};
use galaxy_engine::{
    game::{Directive, Publication},
    kit::{dice::Dice, lookup::stem, notice::Audience, prose::list, refusal::Refusal, seat::Seat},
};
use jiff::civil::Date;

use super::CampaignTx;
use crate::{
    campaigns::{CampaignContext, empire_names},
    store::{Db, campaigns::Stage},
};

impl CampaignContext {
    /// Empty unless the game is running.
    pub async fn attendance(&self, db: &mut Db) -> Result<Vec<Attendance>> {
        let Stage::Running(_) = self.campaign.stage else { return Ok(Vec::new()) };
        let seats = super::load(db, &self.campaign).await?.0.status().seats;

        let rows = self.entrants.iter().filter(|entrant| entrant.has_a_voice()).filter_map(|entrant| {
            Some(Attendance {
                id: entrant.id,
                empire: entrant.name().to_owned(),
                player: entrant.played_by(),
                is_stand_in: entrant.absence.is_some(),
                has_played: seats.get(entrant.seat?.index())?.has_played,
                missed: seats.get(entrant.seat?.index())?.missed_turns,
            })
        });
        Ok(rows.collect())
    }

    /// Whether a report is owed for a day that was not played. A game that cannot be read owes none.
    pub async fn is_report_due(&self, db: &mut Db) -> bool {
        super::load(db, &self.campaign).await.is_ok_and(|(game, _)| game.status().is_report_due)
    }

    /// Each vote to end the game, in words.
    pub async fn votes_to_end(&self, db: &mut Db) -> Result<Vec<String>> {
        let names = empire_names(&self.entrants);
        let name = |seat: &Seat| names.get(seat.index()).map_or("", String::as_str);
        let sentence = |(voter, winners): &(Seat, Vec<Seat>)| match winners.is_empty() {
            true => format!("{} votes for a draw.", name(voter)),
            false => format!("{} votes for a win by {}.", name(voter), list(winners.iter().map(name), "and")),
        };
        Ok(super::load(db, &self.campaign).await?.0.status().votes.iter().map(sentence).collect())
    }
}

impl CampaignTx {
    /// Tries a directive on a copy of the game, and returns how it would be announced. What follows from it could depend on a secret, and is left out.
    pub fn rehearse(&self, directive: &Directive) -> Result<Result<String, Refusal>> {
        let mut copy = self.state.copy();
        let public = |publication| match publication {
            Publication::Notice(notice) if notice.audience == Audience::Everyone => Some(notice.text),
            _ => None,
        };
        let entry = super::split(copy.direct(directive, &mut Dice::seeded(self.campaign.seed), self.now))?;
        Ok(entry.map(|entry| entry.publications.into_iter().find_map(public).unwrap_or_default()))
    }

    /// As the attendance shows it. A paused day is not missed.
    pub fn missed_turns(&self, seat: Seat) -> usize {
        self.state.status().seats.get(seat.index()).map_or(0, |status| status.missed_turns)
    }

    /// A seat's orders of one kind on one day, and what it was told of them. These are secrets: the caller makes the reading public.
    pub async fn unseal(&mut self, seat: Seat, day: Date, word: &str) -> Result<(Vec<String>, Vec<DatedNotice>)> {
        let (mut orders, mut notices) = (Vec::new(), Vec::new());
        let mut game = self.campaign.game.rules.new_state();
        let spelt = |word: &str| stem(word).replace("ise", "ize");
        for row in self.db.log_of_seat(self.campaign.id, seat, day).await? {
            if self.campaign.game.rules.verb_of(&row.input).map(|verb| spelt(&verb)) != Some(spelt(word)) {
                continue;
            }
            // What a step told people is in its own events, so no earlier step is needed.
            let publications = super::loading::replay(&self.campaign, &mut *game, &row)?;
            orders.push(row.input);
            notices.extend(publications.into_iter().filter_map(|publication| match publication {
                Publication::Notice(notice) if notice.audience == Audience::Only(seat) => {
                    Some(DatedNotice { at: row.when.at, day, notice, battle_key: None })
                }
                _ => None,
            }));
        }
        Ok((orders, notices))
    }
}
