//! Claiming seats, telling which of a person's seats acts, and the host's lists.

use std::sync::Arc;

use galaxy_engine::{
    kit::{
        lookup::Vocabulary,
        name::tidy,
        notice::Topic,
        phrase::Phrase,
        prose::list,
        refusal::{Refusal, refuse},
        seat::Seat,
    },
    tabletop::{cards::Files, parsed::ParsedOrder},
};

use super::{
    Judged, Referee, View,
    affiliation::{Affiliation, Role},
    cards::{MISSION_FILE, Mission},
    list::LIST_FILE,
    state::{Open, Own, Phase, Progress, Side, SideId},
};
use crate::effect;

const MOST_IN_A_SKIRMISH: usize = 4;
const MISSIONS_FOR_EACH: usize = 7;

/// "cardassian", or "cardassian bureaucracy".
pub(super) fn seat_name(phrase: Phrase<'_>) -> Result<(Affiliation, Option<Role>), Refusal> {
    let (affiliation, role) = phrase.without(&["the"]).split_at(1);
    Ok((Affiliation::read(affiliation.text())?, (!role.is_empty()).then(|| Role::read(role.text())).transpose()?))
}

impl Open {
    fn holds(&self, affiliation: Affiliation, is_bureaucracy: bool) -> Option<SideId> {
        self.sides_of(affiliation).find(|at| (self.sides[*at].role == Role::Bureaucracy) == is_bureaucracy)
    }

    pub(super) fn free_affiliations(&self) -> usize {
        Affiliation::ALL.iter().filter(|each| self.holds(**each, false).is_none()).count()
    }

    pub(super) fn seats_held(&self, person: Seat) -> usize {
        self.sides.iter().filter(|side| side.holder == person).count()
    }

    pub(super) fn everyone(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..).map(Seat).take(self.people)
    }

    fn seatless(&self) -> usize {
        self.everyone().filter(|person| self.seats_held(*person) == 0).count()
    }

    /// Militia and Bureaucracy go by their full names, and the Militia by the affiliation's alone too.
    pub(super) fn side_named(&self, phrase: Phrase<'_>) -> Result<SideId, Refusal> {
        let (affiliation, role) = seat_name(phrase)?;
        self.holds(affiliation, role == Some(Role::Bureaucracy))
            .ok_or_else(|| Refusal::unknown(format!("Nobody holds the seat “{}”.", phrase.text())))
    }
}

#[easy_ext::ext(SeatingView)]
pub impl View {
    fn my_sides(&self) -> impl Iterator<Item = SideId> {
        (0..self.open.sides.len()).filter(|at| Some(self.open.sides[*at].holder) == self.who)
    }

    /// The seat that the order names, or else the first of the speaker's that `suits`, or else their first.
    fn side(&self, parsed: &ParsedOrder<'_>, suits: impl Fn(SideId) -> bool) -> Result<SideId, Refusal> {
        let me = self.me()?;
        match parsed.side.map(|name| self.open.side_named(name)).transpose()? {
            Some(at) if self.open.sides[at].holder == me => Ok(at),
            Some(at) => refuse!(
                "GG-1.1",
                "{} is {}’s seat.",
                self.open.sides[at].name(),
                self.company.name(self.open.sides[at].holder)
            ),
            None => self
                .my_sides()
                .find(|at| suits(*at))
                .or_else(|| self.my_sides().next())
                .map_or_else(|| self.not_now("GG-1.1", "You have no seat yet."), Ok),
        }
    }

    fn is_host(&self, rule: &'static str) -> Result<(), Refusal> {
        if self.who.is_some() { refuse!(rule, "That is the host’s order.") } else { Ok(()) }
    }
}

impl Referee<'_> {
    pub(super) fn lay_out(&mut self, files: &Files) -> Result<(), Refusal> {
        self.open.people = self.company.names.len();
        self.open.is_skirmish = self.company.is("length", "skirmish");
        if self.open.is_skirmish && self.open.people > MOST_IN_A_SKIRMISH {
            refuse!(
                "GG-9.9",
                "A skirmish is for 2 to {MOST_IN_A_SKIRMISH} players. Change “The game” in the house rules."
            );
        }
        if !self.open.is_skirmish && self.open.people < Affiliation::ALL.len() && self.company.is("seats_each", "one") {
            refuse!(
                "GG-R3",
                "The game has at least 8 seats. Invite more players, or let one person hold several in the house \
                 rules."
            );
        }
        let missions: Vec<Mission> = files.cards(&MISSION_FILE)?;
        let mut placed: Vec<(u32, Mission)> =
            missions.into_iter().zip(1..).map(|(mission, row)| (mission.position.unwrap_or(row), mission)).collect();
        placed.sort_by_key(|(position, _)| *position);
        if self.open.is_skirmish {
            placed.truncate(MISSIONS_FOR_EACH * self.open.people);
            let seats = Affiliation::ALL.iter().zip(self.open.everyone());
            self.open.sides = seats.map(|(affiliation, person)| Side::new(*affiliation, Role::Whole, person)).collect();
        }
        if files.has(&LIST_FILE) {
            self.open.list = Arc::new(files.cards(&LIST_FILE)?);
        }
        self.open.progress = vec![Progress::default(); placed.len()];
        self.open.missions = Arc::new(placed.into_iter().map(|(_, mission)| mission).collect());
        self.announce(
            Topic::Campaign,
            format!(
                "The game begins, with {}. {}",
                list(self.company.names.iter(), "and"),
                if self.open.is_skirmish { "It is a skirmish." } else { "First they share out the seats." }
            ),
        );
        Ok(())
    }

    /// Returns whether every seat and every person was spoken for.
    pub(super) fn close_claims(&mut self) -> bool {
        if (self.open.free_affiliations() > 0 && !self.open.is_skirmish) || self.open.seatless() > 0 {
            return false;
        }
        self.open.sides.sort_by_key(|side| (side.affiliation, side.role));
        for affiliation in Affiliation::ALL {
            if let (Some(militia), Some(bureaucracy)) =
                (self.open.holds(*affiliation, false), self.open.holds(*affiliation, true))
            {
                self.open.sides[militia].role = Role::Militia;
                self.open.sides[bureaucracy].start = Some(affiliation.headquarters());
            }
        }
        self.secret.sides = vec![Own::default(); self.open.sides.len()];
        self.open.phase = Phase::Decks;
        self.announce(Topic::Campaign, "Every seat is taken. Each now needs its deck.");
        true
    }

    /// Logs what a seat does: "Klingon draws 1 card."
    pub(super) fn log_side(&mut self, side: SideId, effect: impl std::fmt::Display) {
        self.log(format!("{} {effect}.", self.open.sides[side].name()));
    }
}

pub(super) fn claim(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let ((affiliation, role), me, open) = (seat_name(parsed.words)?, view.me()?, &view.open);
    let is_bureaucracy = role == Some(Role::Bureaucracy);
    if open.phase != Phase::Claiming {
        refuse!("GG-1.1", "The seats have been shared out.");
    }
    if is_bureaucracy && affiliation == Affiliation::Borg {
        refuse!("GG-3.1", "The Borg cannot be split.");
    }
    if let Some(taken) = open.holds(affiliation, is_bureaucracy) {
        refuse!("GG-1.1", "{} has claimed that seat.", view.company.name(open.sides[taken].holder));
    }
    let (is_seated, may_hold_several) = (open.seats_held(me) > 0, view.company.is("seats_each", "several"));
    if is_seated && !may_hold_several {
        refuse!("GG-1.1", "Each player has one seat. Release yours to change it.");
    }
    if is_seated && open.free_affiliations() < open.seatless() + usize::from(!is_bureaucracy) {
        refuse!("GG-R3", "The seats that are left are needed for those who have none.");
    }
    if is_bureaucracy
        && open.seatless() <= open.free_affiliations()
        && (!may_hold_several || open.people > Affiliation::ALL.len())
    {
        refuse!("GG-3.1", "A Bureaucracy is for a player beyond the eighth, and an affiliation is still free.");
    }
    effect(move |referee| {
        let side = Side::new(affiliation, if is_bureaucracy { Role::Bureaucracy } else { Role::Whole }, me);
        referee.log_of(me, format!("claims the {} seat", side.name()));
        referee.open.sides.push(side);
    })
}

pub(super) fn release(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (me, at) = (view.me()?, view.open.side_named(parsed.words)?);
    if view.open.phase != Phase::Claiming || view.open.sides[at].holder != me {
        refuse!("GG-1.1", "You can release only your own seat, and only while seats are being claimed.");
    }
    effect(move |referee| {
        let side = referee.open.sides.remove(at);
        referee.log_of(me, format!("releases the {} seat", side.name()));
    })
}

fn set_ban(view: &View, parsed: &ParsedOrder<'_>, is_banned: bool) -> Judged {
    const MOST_BANS: usize = 200;
    let name = parsed.words.new_name()?;
    view.is_host("GG-R14")?;
    if view.open.bans.iter().any(|ban| ban.key() == name.key()) == is_banned {
        refuse!("GG-R14", "{name} is {} the ban list.", if is_banned { "already on" } else { "not on" });
    }
    if is_banned && view.open.bans.len() >= MOST_BANS {
        refuse!("GG-R14", "The ban list holds at most {MOST_BANS} cards.");
    }
    effect(move |referee| {
        referee.announce(
            Topic::Campaign,
            format!("The host {} {name}.", if is_banned { "bans" } else { "lifts the ban on" }),
        );
        referee.open.bans.retain(|ban| ban.key() != name.key());
        referee.open.bans.extend(is_banned.then_some(name));
    })
}

pub(super) fn ban(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    set_ban(view, parsed, true)
}

pub(super) fn unban(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    set_ban(view, parsed, false)
}

pub(super) fn scenario(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    view.is_host("GG-8.4")?;
    let text = tidy(parsed.words.text())
        + &parsed.reason.as_ref().map(|reason| format!(" because {reason}")).unwrap_or_default();
    effect(move |referee| {
        referee.announce(
            Topic::Campaign,
            if text.is_empty() {
                "The host withdraws the scenario.".to_owned()
            } else {
                format!("The host posts the scenario: “{text}”")
            },
        );
        referee.open.scenario = text;
    })
}
