//! One press makes the referee's work the game: each player's results, the map, the standings and the turn's post.

use std::{cmp::Reverse, collections::HashMap, sync::Arc};

use galaxy_engine::kit::{
    fields::Form,
    notice::{Audience, Topic},
    prose::list,
    refusal::Refusal,
    seat::Seat,
};

use super::{Done, Referee};
use crate::{
    ID,
    board::Board,
    design::{Design, OWNER, Visibility},
    events::Event,
    forms::Typed,
    formula::Evaluator,
    limits::{at_most, short_text},
    report::{Column, Report, Standing},
    sight::{Sighting, Viewer, glimpse, look_around, project},
    state::{Readers, Results},
    view::in_words,
    world::{Record, RecordId, Value, World},
};

const MAX_HEADLINE_CHARS: usize = 100;
const MAX_STORY_CHARS: usize = 20_000;

/// What a publication tells people.
#[derive(Default)]
struct News {
    public: Vec<String>,
    private: HashMap<RecordId, Vec<String>>,
    conquests: Vec<String>,
}

impl News {
    fn add(&mut self, readers: &Readers, text: &str) {
        match readers {
            Readers::Everyone => self.public.push(text.to_owned()),
            Readers::Sides(sides) => {
                sides.iter().for_each(|side| self.private.entry(*side).or_default().push(text.to_owned()))
            }
        }
    }

    /// Tells each owner what has become of what they own. Both worlds are the whole truth, computed fields included.
    fn add_changes(&mut self, design: &Design, before: &World, after: &World) {
        let owner = |record: &Record| {
            record
                .owner(design)
                .filter(|_| design.kind(&record.kind).is_some_and(|it| it.seen_by < Visibility::GameMaster))
        };
        for old in before.all() {
            if let Some(side) = owner(old).filter(|side| after.get(old.id).and_then(|new| owner(new)) != Some(*side)) {
                self.private.entry(side).or_default().push(format!("{} is no longer yours.", old.name));
            }
        }
        for (new, side) in after.all().filter_map(|new| Some((new, owner(new)?))) {
            let Some(old) = before.get(new.id).filter(|old| owner(old) == Some(side)) else {
                self.private.entry(side).or_default().push(format!("{} is now yours.", new.name));
                continue;
            };
            let fields = design.kind(&new.kind).into_iter().flat_map(|kind| &kind.fields);
            let changes = fields.filter(|field| field.seen_by < Visibility::GameMaster).filter_map(|field| {
                let [from, to] = [(before, old), (after, new)]
                    .map(|(world, it)| told(design, world, it.values.get(&field.key), Some(side)));
                (from != to).then(|| format!("{} {from} → {to}", field.name.to_lowercase()))
            });
            let changes = changes.collect::<Vec<_>>().join(", ");
            self.private
                .entry(side)
                .or_default()
                .extend((!changes.is_empty()).then(|| format!("{}: {changes}.", new.name)));
        }
        let is_public =
            |kind: &&crate::design::Kind| kind.field(OWNER).is_some_and(|it| it.seen_by == Visibility::Everyone);
        for new in design.regions().filter(is_public).into_iter().flat_map(|kind| after.of(&kind.key)) {
            let was = before.get(new.id).and_then(|old| old.link(OWNER));
            self.conquests.extend(match (was, new.link(OWNER)) {
                (was, is) if was == is => None,
                (Some(was), Some(is)) => {
                    Some(format!("{} takes {} from {}.", after.name_of(is), new.name, before.name_of(was)))
                }
                (None, is) => is.map(|is| format!("{} takes {}.", after.name_of(is), new.name)),
                (Some(was), None) => Some(format!("{} loses {}.", before.name_of(was), new.name)),
            });
        }
    }
}

/// A link names its record only to those who can see that.
fn told(design: &Design, truth: &World, value: Option<&Value>, side: Option<RecordId>) -> String {
    let is_seen = |record: &Arc<Record>| {
        design.kind(&record.kind).is_some_and(|it| it.seen_by == Visibility::Everyone)
            || (side.is_some() && record.owner(design) == side)
    };
    match value {
        None | Some(Value::Blank) => "none".to_owned(),
        Some(Value::Link { link }) if !truth.get(*link).is_some_and(is_seen) => "something unseen".to_owned(),
        Some(value) => truth.text(value),
    }
}

impl Referee<'_> {
    /// Makes the work the game, and returns what people are to be told.
    fn publish_work(&mut self, turn: u32) -> News {
        let (design, draft, mut news) =
            (Arc::clone(&self.state.design), Arc::clone(&self.state.draft), News::default());
        let (truth, mut sightings) =
            (Evaluator::of_truth(&design, &draft), look_around(&design, &draft, &self.state.sightings, turn));
        let public = project(&design, &draft, &Default::default(), Viewer::Reader);
        for step in self.state.work.clone() {
            step.results.iter().for_each(|(readers, text)| news.add(readers, text));
            let is_for_all = step.results.iter().any(|(readers, _)| *readers == Readers::Everyone);
            if let Some(at) = step.roll.filter(|at| is_for_all && !self.state.public_rolls.contains(at)) {
                self.record(Event::RollShown(at));
            }
            let Some(reveal) = &step.reveal else { continue };
            let records = reveal.records.iter().filter_map(|id| draft.get(*id));
            for seen in records.filter_map(|record| glimpse(&design, &truth, record, reveal.field.as_deref(), turn)) {
                let undated = Record { seen: Default::default(), ..seen.clone() };
                news.add(&reveal.to, &format!("Revealed. {}.", in_words(&design, &public, &undated)));
                match &reveal.to {
                    Readers::Everyone => sightings.push(Sighting::Saw(None, seen)),
                    Readers::Sides(sides) => {
                        sightings.extend(sides.iter().map(|side| Sighting::Saw(Some(*side), seen.clone())))
                    }
                }
            }
        }
        let (before, were_in_play) = (self.state.seen_by(Viewer::GameMaster), self.in_play());
        self.record(Event::Published(sightings));
        // Nobody has seen the set-up, so nothing in it is a change.
        if self.state.turn_number() > 0 {
            news.add_changes(&design, &before, &self.state.seen_by(Viewer::GameMaster));
            let in_play = self.in_play();
            let gone = self.state.seats().filter(|(seat, _)| were_in_play.contains(seat) && !in_play.contains(seat));
            news.public.extend(gone.map(|(_, player)| format!("{} is no longer in play.", player.name)));
        }
        news
    }

    /// A correction's lines are added to the results that it mends.
    fn tell_players(&mut self, title: &str, news: &mut News, is_correction: bool) {
        for (seat, player) in (0..).map(Seat).zip(self.state.players.clone()) {
            let lines = news.private.remove(&player.side).unwrap_or_default();
            if !lines.is_empty() {
                self.say(Audience::Only(seat), Topic::Campaign, format!("{title}:\n{}", lines.join("\n")));
            }
            let results = match is_correction {
                false => Results { title: title.to_owned(), lines },
                true if lines.is_empty() => continue,
                true => {
                    let added = lines.iter().map(|line| format!("Correction. {line}"));
                    Results {
                        title: player.results.title.clone(),
                        lines: player.results.lines.iter().cloned().chain(added).collect(),
                    }
                }
            };
            self.record(Event::Results(seat, Arc::new(results)));
        }
    }

    /// With the standings and the map as any reader now sees them.
    fn report(&mut self, base: Report) {
        let (state, design) = (&self.state, &*self.state.design);
        let world = project(design, &state.world, &state.sightings, Viewer::Reader);
        let fields: Vec<_> = design.standings.iter().filter_map(|key| design.sides().field(key)).collect();
        let value =
            |side: RecordId, key: &str| world.get(side).and_then(|it| it.values.get(key)).cloned().unwrap_or_default();
        let mut seats: Vec<_> = state.seats().collect();
        seats.sort_by_cached_key(|(_, it)| {
            Reverse(fields.iter().map(|field| value(it.side, &field.key).number()).collect::<Vec<_>>())
        });
        let standings = seats.into_iter().map(|(seat, player)| Standing {
            seat,
            name: player.name.clone(),
            cells: fields.iter().map(|field| world.text(&value(player.side, &field.key))).collect(),
        });
        let columns =
            fields.iter().map(|it| Column { key: it.key.clone(), name: it.name.clone(), is_number: it.is_number() });
        let board = Board::of(design, &world, &state.seated()).filter(|board| !board.regions.is_empty());
        let report = Report {
            noun: design.sides().name.clone(),
            columns: columns.collect(),
            standings: standings.collect(),
            map: board.and_then(|board| serde_json::value::to_raw_value(&board).ok()),
            ..base
        };
        self.record(Event::Reported(Arc::new(report)));
    }

    fn winners(&self, form: Typed<'_>) -> Result<Option<Vec<Seat>>, Refusal> {
        let winners: Vec<Seat> =
            self.state.seats().map(|(seat, _)| seat).filter(|it| form.is_ticked(&Typed::winner(*it))).collect();
        if !winners.is_empty() && !form.is_ticked(Typed::ENDS) {
            reject!("You have named a winner. Tick “This ends the game” too, or take the tick away.");
        }
        Ok(form.is_ticked(Typed::ENDS).then_some(winners))
    }

    pub(super) fn publish(&mut self, form: Typed<'_>) -> Done {
        let (turn, winners) = (self.turn()?, self.winners(form)?);
        if !turn.is_closed && winners.is_none() {
            reject!("Orders are still open. Close them first, publish a correction, or tick “This ends the game”.");
        }
        let (headline, story) = (form.text("headline"), form.text("story"));
        at_most(headline.chars().count(), MAX_HEADLINE_CHARS, "characters in a headline")?;
        at_most(story.chars().count(), MAX_STORY_CHARS, "characters in an account")?;
        if turn.is_closed && !form.is_ticked("skip_routines") {
            self.run_routines()?;
        }
        self.conclude(headline, story, winners)
    }

    pub(super) fn run_routines(&mut self) -> Done {
        self.state.routines_due().iter().try_for_each(|routine| {
            self.run_routine(routine).map_err(|it| Refusal::unreadable(format!("The routine “{}”: {it}", routine.name)))
        })
    }

    /// Publishes the phase, and opens the next unless there are winners.
    pub(super) fn conclude(&mut self, headline: &str, story: &str, winners: Option<Vec<Seat>>) -> Done {
        let (turn, next) = (self.turn()?, self.state.work.iter().rev().find_map(|step| step.next.clone()));
        let mut news = self.publish_work(turn.number);
        self.tell_players(&turn.title, &mut news, false);
        let names = winners
            .as_ref()
            .map(|seats| seats.iter().map(|it| self.state.players[it.index()].name.clone()).collect::<Vec<_>>());
        self.announce(match &names {
            Some(names) if names.is_empty() => "The game is over, and no player has won.".to_owned(),
            Some(names) => format!("The game is over, won by {}.", list(names, "and")),
            None => format!("{} is published.", turn.title),
        });
        self.report(Report {
            ruleset: ID.to_owned(),
            number: self.state.reports() + 1,
            turn: turn.number,
            date: self.state.calendar.map(|calendar| calendar.date).unwrap_or_default(),
            title: turn.title,
            headline: headline.to_owned(),
            story: story.to_owned(),
            news: news.public,
            conquests: news.conquests,
            corrections: Vec::new(),
            noun: String::new(),
            columns: Vec::new(),
            standings: Vec::new(),
            winners: names,
            map: None,
        });
        match winners {
            Some(winners) => {
                self.record(Event::Won(winners));
                Ok(())
            }
            None => self.open_next_phase(next),
        }
    }

    /// Publishes the work so far, and leaves the phase and its orders as they are.
    pub(super) fn correct(&mut self, form: Typed<'_>) -> Done {
        let reason = short_text(&form.required("reason", "What is being put right")?)?;
        let Some(latest) = self.state.latest.clone() else {
            reject!("Nothing has been published yet, so there is nothing to correct.")
        };
        if self.state.work.iter().any(|step| step.next.is_some()) {
            reject!("The script has chosen the next phase, which a correction would lose. Publish the turn first.");
        }
        let faults = |referee: &Self| -> Vec<_> {
            referee.state.seats().map(|(it, _)| referee.state.view_of(Some(it)).faults()).collect()
        };
        let (before, mut news) = (faults(self), self.publish_work(latest.turn));
        for ((player, before), after) in self.state.players.iter().zip(before).zip(faults(self)) {
            for ((order, before), after) in self.state.orders_of(player.side).iter().zip(before).zip(after) {
                if let (None, Some(fault), false) = (before, after, self.state.is_settled(&order.key())) {
                    news.add(&Readers::Sides(vec![player.side]), &format!("“{}” no longer holds. {fault}", order.text));
                }
            }
        }
        self.announce(format!("A correction: {reason}"));
        self.tell_players("A correction", &mut news, true);
        let mut report = Report::clone(&latest);
        report.corrections.push(reason);
        report.news.extend(news.public);
        report.conquests.extend(news.conquests);
        self.report(report);
        self.review_turn()
    }

    /// As the next publication would be: a correction while orders are open.
    pub fn rehearse(&mut self, form: &Form) -> Done {
        match self.turn()?.is_closed {
            true => self.publish(Typed(form)),
            false => self.correct(Typed(&[("reason".to_owned(), "(your reason)".to_owned())].into())),
        }
    }
}
