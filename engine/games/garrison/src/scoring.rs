//! The ledger, eliminations, and who wins.

use galaxy_engine::{
    kit::{
        notice::Topic,
        prose::list,
        refusal::{Refusal, refuse},
    },
    tabletop::parsed::{ParsedOrder, change, signed, split},
};

use super::{
    Judged, Referee, View,
    affiliation::Affiliation,
    state::{Entry, Open, Phase, SideId},
};
use crate::{effect, seating::SeatingView};

const BROKEN_TREATY: i32 = -50;

impl Open {
    /// GG-7.5. A game that ends by its rounds may see no elimination, and then the seats that stand compete (GG-9.8).
    pub fn may_win(&self, at: SideId) -> bool {
        let is_open = self.is_skirmish || (self.is_timed() && self.sides.iter().all(|side| side.eliminations == 0));
        self.sides[at].eliminations > 0 || (is_open && !self.sides[at].is_eliminated)
    }
}

impl Referee<'_> {
    pub(super) fn award(&mut self, side: SideId, points: i32, reason: String) -> i32 {
        self.open.ledger.push(Entry { side, points, reason });
        points
    }

    /// The fallen side's card leaves play, so the treaty does not come back if its seat does.
    fn end_treaty(&mut self, fallen: Affiliation, partner: Affiliation) {
        let open = &*self.open;
        let stands = |at: &SideId| !open.sides[*at].is_eliminated;
        let payer = open.signatory(partner, fallen).filter(stands).or_else(|| open.sides_of(partner).find(stands));
        if let Some(payer) = payer {
            self.award(payer, BROKEN_TREATY, format!("Its treaty partner, {fallen}, was eliminated"));
            self.announce(
                Topic::Loss,
                format!(
                    "{} loses {} points for its treaty with {fallen}, which ends.",
                    self.open.sides[payer].name(),
                    -BROKEN_TREATY
                ),
            );
        }
        for side in self.open.sides_of(fallen).collect::<Vec<_>>() {
            for card in self.open.sides[side]
                .cards_in_play()
                .filter(|card| card.is_treaty_of(fallen, partner))
                .cloned()
                .collect::<Vec<_>>()
            {
                galaxy_engine::tabletop::cards::take(&mut self.open.sides[side].in_play, &card.id);
                self.route(side, &card);
            }
        }
    }

    pub(super) fn knock_out(&mut self, victim: SideId, credited: Option<SideId>) {
        let (affiliation, treaties) = (self.open.sides[victim].affiliation, self.open.treaties());
        self.open.sides[victim].is_eliminated = true;
        self.open.accusations.retain(|(accused, _)| *accused != victim);
        let name = self.open.sides[victim].name().to_lowercase();
        self.open.resolving.retain(|card| card.side != name);
        self.leave_turn(victim);
        let mut news = format!("{} is eliminated", self.open.sides[victim].name());
        let has_fallen = !self.open.stands(affiliation);
        if let Some(credited) = credited {
            self.open.sides[credited].eliminations += 1;
            news += &format!(" by {}", self.open.sides[credited].name());
            if has_fallen && !self.open.paid.contains(&affiliation) {
                self.open.paid.push(affiliation);
                news += &format!(
                    ", which earns {} Victory Points",
                    self.award(credited, affiliation.victory_points(), format!("Wiped out {affiliation}"))
                );
            }
        }
        self.announce(Topic::Loss, news + ".");
        for (a, b, _) in
            treaties.into_iter().filter(|(a, b, is_active)| has_fallen && *is_active && [*a, *b].contains(&affiliation))
        {
            self.end_treaty(affiliation, if a == affiliation { b } else { a });
        }
    }

    /// GG-7.5 and GG-R13.
    pub(super) fn finish(&mut self) {
        let open = &*self.open;
        let eligible = || {
            (0..open.sides.len()).filter(|at| open.may_win(*at) && !self.company.gone.contains(&open.sides[*at].holder))
        };
        let rank = |at: SideId| (open.total(at), !open.sides[at].is_eliminated);
        let best = eligible().map(rank).max();
        let winners: Vec<SideId> = eligible().filter(|at| Some(rank(*at)) == best).collect();
        let names = list(
            winners.iter().map(|at| format!("{} ({})", open.sides[*at].name(), self.name(open.sides[*at].holder))),
            "and",
        );
        let news = best.map_or_else(
            || "A winner must have eliminated an opponent and not have left the game, so nobody wins.".to_owned(),
            |(total, _)| format!("The win goes to {names}, with {total} points."),
        );
        self.announce(Topic::Campaign, format!("The game is over. {news}"));
        self.open.winners = Some(winners);
    }
}

#[easy_ext::ext(ScoringView)]
pub(crate) impl View {
    fn in_play(&self, rule: &'static str) -> Result<(), Refusal> {
        if self.open.phase == Phase::Play { Ok(()) } else { self.not_now(rule, "Play has not begun.") }
    }

    /// The victim answers for itself, and the host for anyone.
    fn accusation(&self, parsed: &ParsedOrder<'_>) -> Result<(SideId, SideId), Refusal> {
        let named = Some(parsed.words)
            .filter(|words| !words.is_empty())
            .or(parsed.side)
            .map(|name| self.open.side_named(name))
            .transpose()?;
        let is_mine = |victim: SideId| {
            named.is_none_or(|named| named == victim) && self.who.is_none_or(|me| self.open.sides[victim].holder == me)
        };
        let found = self.open.accusations.iter().find(|(victim, _)| is_mine(*victim)).copied();
        found.ok_or_else(|| {
            Refusal::by("GG-R10", "No elimination waits for your word. The victim or the host answers one.")
        })
    }
}

pub(super) fn eliminate(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (victim, credited) = split(parsed.words, &["by", "credited to"]);
    view.in_play("GG-R10")?;
    let (open, who) = (&view.open, view.who);
    let victim = open.side_named(victim)?;
    let credited = credited.map_or_else(
        || view.side(parsed, |at| at != victim && open.active.contains(&at)),
        |name| open.side_named(name),
    )?;
    if let Some(out) = [victim, credited].into_iter().find(|at| open.sides[*at].is_eliminated) {
        refuse!("GG-R10", "{} has been eliminated.", open.sides[out].name());
    }
    if victim == credited {
        refuse!("GG-R10", "An elimination is credited to another seat. To leave the game, resign.");
    }
    if open.sides[victim].affiliation == open.sides[credited].affiliation {
        refuse!(
            "GG-7.5",
            "The two seats of one affiliation are not opponents, so neither can be credited with the other."
        );
    }
    if open.sides[victim].holder == open.sides[credited].holder {
        refuse!("GG-7.5", "Two seats of one person are not opponents, so neither can be credited with the other.");
    }
    if open.sides[victim].is_worked && open.sides[credited].is_worked {
        refuse!("GG-9.6", "Under the base game, a seat is eliminated when its outpost falls.");
    }
    if open.accusations.iter().any(|(accused, _)| *accused == victim) {
        refuse!("GG-R10", "That elimination already waits to be confirmed.");
    }
    effect(move |referee| {
        referee.open.accusations.push((victim, credited));
        let [victim, credited] = [victim, credited].map(|at| referee.open.sides[at].name());
        referee.log_of(
            who,
            format!("declares that {credited} has eliminated {victim}, for {victim} or the host to confirm"),
        );
    })
}

pub(super) fn confirm(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let ((victim, credited), who) = (view.accusation(parsed)?, view.who);
    if view.open.sides[victim].holder == view.open.sides[credited].holder {
        refuse!("GG-7.5", "Two seats of one person are not opponents, so neither can be credited with the other.");
    }
    effect(move |referee| {
        referee.log_of(who, "confirms the elimination");
        referee.knock_out(victim, Some(credited));
    })
}

pub(super) fn deny(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let ((victim, _), who) = (view.accusation(parsed)?, view.who);
    effect(move |referee| {
        referee.open.accusations.retain(|(accused, _)| *accused != victim);
        referee.log_of(who, format!("does not confirm that {} is eliminated", referee.open.sides[victim].name()));
    })
}

pub(super) fn adjust(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    let (what, whose) = split(parsed.words, &["for"]);
    let (what, by) = change(what)?;
    galaxy_engine::tabletop::parsed::nothing_in(what.without(&["points", "score"]))?;
    let (warrant, who) = (parsed.needed_warrant("GG-7.3")?, view.who);
    view.in_play("GG-7.3")?;
    let side = whose
        .map_or_else(|| view.side(parsed, |at| view.open.active.contains(&at)), |name| view.open.side_named(name))?;
    let reason = parsed.reason.clone().unwrap_or_default();
    effect(move |referee| {
        referee.award(side, by, reason);
        referee.log_of(who, format!("changes {}’s points by {}{warrant}", referee.open.sides[side].name(), signed(by)));
    })
}

pub(super) fn reinstate(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    view.is_host("GG-R14")?;
    let at = view.open.side_named(parsed.words)?;
    let side = &view.open.sides[at];
    if !side.is_eliminated || view.company.gone.contains(&side.holder) {
        refuse!("GG-R14", "Only an eliminated seat whose player is still in the game can be reinstated.");
    }
    effect(move |referee| {
        referee.announce(
            Topic::Campaign,
            format!("The host reinstates {}. Every score stands.", referee.open.sides[at].name()),
        );
        referee.minding_treaties(|referee| {
            (referee.open.sides[at].is_eliminated, referee.open.sides[at].outpost_hits) = (false, 0)
        });
    })
}

pub(super) fn close(view: &View, parsed: &ParsedOrder<'_>) -> Judged {
    parsed.is_bare(&["game", "the game"])?;
    view.is_host("GG-R12")?;
    if view.open.phase != Phase::Play || !view.open.has_no_rivals() {
        refuse!("GG-R12", "The host can close the game only when one affiliation is left.");
    }
    effect(|referee| {
        referee.log_of(None, "closes the game");
        referee.finish();
    })
}
