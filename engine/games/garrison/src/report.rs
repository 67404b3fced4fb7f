//! The game in words: its status report, and a view for the command line.

use galaxy_engine::{
    kit::prose::{count, list},
    tabletop::{
        Mark, Standing,
        cards::{name_of, names_of},
    },
};

use super::{
    View,
    state::{Phase, SideId},
};

#[easy_ext::ext(ReportView)]
pub impl View {
    /// In paired play, who keeps an eye on each active seat (GG-8.3).
    fn watchers(&self) -> Vec<String> {
        let active =
            self.open.active.iter().filter(|_| self.open.phase == Phase::Play && self.company.is("paired", "on"));
        let hint = |at: &SideId| {
            let mut neighbours = self.open.sides[*at].affiliation.neighbours();
            neighbours.sort();
            format!("{} watch {}.", list(neighbours, "and"), self.open.sides[*at].name())
        };
        active.map(hint).collect()
    }
}

pub(super) fn standing(view: &View) -> Standing {
    let (open, all) = (&view.open, || 0..view.open.sides.len());
    let missions = open.missions.len();
    let names = |sides: Vec<SideId>| list(sides.into_iter().map(|at| open.sides[at].name()), "and");
    let best = all().map(|at| open.total(at)).max().unwrap_or(0);
    let summary = match &open.winners {
        Some(winners) if winners.is_empty() => "The game is over, with no winner.".to_owned(),
        Some(winners) => format!("The game is over. The win goes to {}.", names(winners.clone())),
        None if open.phase != Phase::Play => "The seats and decks are being set up.".to_owned(),
        None => format!(
            "{} of {missions} missions completed, with {} left. {}",
            open.completed(),
            count(open.standing().len(), "affiliation"),
            if best > 0 {
                format!("The highest total is {best}: {}.", names(all().filter(|at| open.total(*at) == best).collect()))
            } else {
                "Nobody has scored.".to_owned()
            }
        ),
    };
    let alliances: Vec<String> = open
        .treaties()
        .into_iter()
        .filter(|(_, _, is_active)| *is_active)
        .map(|(a, b, _)| format!("{a} and {b}"))
        .collect();
    let figures = [
        ("Turn", open.turn.to_string()),
        ("Missions completed", format!("{} of {missions}", open.completed())),
        ("Annexed", open.progress.iter().filter(|each| each.annexed_by.is_some()).count().to_string()),
        ("Affiliations left", open.standing().len().to_string()),
        ("Treaties", if alliances.is_empty() { "None".to_owned() } else { alliances.join("; ") }),
    ];
    let row = |at: SideId| {
        let side = &open.sides[at];
        let missions =
            open.progress.iter().filter(|each| [each.completed_by, each.annexed_by].contains(&Some(at))).count();
        let cells = [
            side.name(),
            view.company.name(side.holder),
            (if side.is_eliminated { "Eliminated" } else { "In play" }).to_owned(),
            missions.to_string(),
            side.eliminations.to_string(),
            open.total(at).to_string(),
            match (view.company.gone.contains(&side.holder), open.may_win(at)) {
                (true, _) => "No",
                (false, false) => "Not yet",
                (false, true) => "Yes",
            }
            .to_owned(),
        ];
        (side.holder, cells.to_vec())
    };
    Standing {
        summary,
        figures: figures.map(|(label, value)| (label.to_owned(), value)).into(),
        rows: all().map(row).collect(),
        marks: all()
            .map(|at| Mark { name: open.sides[at].name(), seat: Some(open.sides[at].holder), value: open.total(at) })
            .collect(),
    }
}

pub(super) fn in_words(view: &View) -> Vec<String> {
    let open = &view.open;
    let attempts = open.attempts.iter().map(|attempt| {
        let dilemma = attempt
            .dilemma
            .as_ref()
            .map(|id| format!(" Face up: {}.", name_of(&open.sides[open.dealer_for(attempt.side)].shown, id)));
        let (side, mission) = (open.sides[attempt.side].name(), &open.missions[attempt.mission].name);
        format!(
            "{side} is attempting {mission}, with {} to come.{}",
            count(attempt.owed, "more dilemma"),
            dilemma.unwrap_or_default()
        )
    });
    let in_play = open
        .sides
        .iter()
        .filter(|side| !side.in_play.is_empty())
        .map(|side| format!("{} has in play: {}", side.name(), names_of(&side.shown, &side.in_play)));
    let hands = open.sides.iter().zip(&view.seen.own).filter_map(|(side, own)| {
        own.as_ref().map(|own| format!("Your hand as {}: {}", side.name(), names_of(&own.list, &own.hand)))
    });
    let ships = open.sides.iter().flat_map(|side| {
        side.fleet.iter().map(|ship| {
            let (place, aboard) = (&open.missions[ship.at].name, names_of(&side.shown, &ship.aboard));
            format!("{}’s {} is at {place}, with {aboard} aboard.", side.name(), ship.label())
        })
    });
    view.watchers().into_iter().chain(attempts).chain(in_play).chain(ships).chain(hands).collect()
}
