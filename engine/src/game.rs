//! A running game of any ruleset, as the server handles it.

use crate::{
    draft::{self, Verdict},
    kit::{Moment, dice::Dice, news::Place, phrase::Line, refusal::Refusal, seat::Seat},
    registry::AnyView,
    ruleset::{Directive, Publication, Ruleset, Status, Table},
    shown::SeatView,
    tabletop::Sight,
};

/// One accepted order or directive and its outcome: a row of the game's log.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Who gave the order; none for a directive.
    pub seat: Option<Seat>,
    /// The order as typed, less its comment; or the directive as JSON.
    pub input: String,
    /// The events as a JSON array. It holds secrets.
    pub events: String,
    pub publications: Vec<Publication>,
}

/// How much of a faulty draft is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leniency {
    /// Nothing, except orders up to one whose outcome has been seen and so cannot be taken back.
    AllOrNothing,
    /// Every line before the first that is refused.
    AsFarAsLegal,
}

#[derive(Clone, Debug, Default)]
pub struct Commit {
    pub entries: Vec<Entry>,
    /// The first refused line's number in the draft as sent, and why.
    pub refusal: Option<(usize, Refusal)>,
    /// The part of the draft that was not applied.
    pub rest: String,
}

pub trait Game: Send + Sync {
    fn commit(
        &mut self,
        seat: Seat,
        draft: &str,
        leniency: Leniency,
        dice: &mut Dice,
        now: Moment,
    ) -> serde_json::Result<Commit>;

    fn direct(
        &mut self,
        directive: &Directive,
        dice: &mut Dice,
        now: Moment,
    ) -> serde_json::Result<Result<Entry, Refusal>>;

    /// Applies the stored events of one entry, and returns what they told people.
    fn replay(&mut self, events: &str) -> serde_json::Result<Vec<Publication>>;

    /// Applies the stored events of one entry, and checks their rolls. Returns how many shuffles it made.
    fn audit(&mut self, _events: &str, _dice: &mut Dice) -> Result<u64, String> {
        Ok(0)
    }

    /// Whether the events so far add up to a game.
    fn is_sound(&self) -> bool {
        true
    }

    /// The whole state as JSON, to be stored and never shown.
    fn snapshot(&self) -> serde_json::Result<String>;

    fn restore(&mut self, snapshot: &str) -> serde_json::Result<()>;

    /// None in a tabletop game: `seat_view` serves every game.
    fn view(&self, seat: Seat) -> Option<AnyView>;

    fn seat_view(&self, seat: Seat) -> Option<SeatView> {
        self.view(seat).map(Into::into)
    }

    /// What any reader may know, for a game that has a table to look at.
    fn public_view(&self) -> Option<Sight> {
        None
    }

    fn status(&self) -> Status;

    /// A copy, if there is a quicker way to one than through a snapshot.
    fn quick_copy(&self) -> Option<Box<dyn Game>> {
        None
    }

    /// Each vote to end the game, with the winners that it names.
    fn votes(&self) -> Vec<(Seat, Vec<Seat>)> {
        Vec::new()
    }

    /// The places that everyone knows of.
    fn atlas(&self) -> Vec<Place> {
        Vec::new()
    }

    fn is_cut_off(&self, _place: &Place) -> bool {
        false
    }
}

pub(crate) struct Running<R: Ruleset>(pub R::State);

impl<R: Ruleset> Running<R> {
    /// The first fault that is certain: in the whole draft, or only up to its next final order.
    /// Without one, how many lines may be applied before looking again.
    fn look_ahead(&self, seat: Seat, lines: &[&str], done: usize) -> Result<usize, (usize, Refusal)> {
        let Some(mut view) = R::view(&self.0, seat) else { return Ok(lines.len()) };
        let mut safe_until = None;
        for line in draft::preview::<R>(&mut view, &lines[done..], done + 1) {
            match line.verdict {
                Verdict::Refused(refusal) => return Err((line.number, refusal)),
                Verdict::Legal(forecast) if forecast.is_final => {
                    safe_until.get_or_insert(line.number);
                    if done > 0 {
                        break;
                    }
                }
                Verdict::Legal(_) | Verdict::Unsure(_) => {}
            }
        }
        Ok(safe_until.unwrap_or(lines.len()))
    }
}

fn entry<R: Ruleset>(seat: Option<Seat>, input: String, events: &[R::Event]) -> serde_json::Result<Entry> {
    let publications = events.iter().filter_map(R::publication).collect();
    Ok(Entry { seat, input, events: serde_json::to_string(events)?, publications })
}

impl<R: Ruleset> Game for Running<R> {
    fn commit(
        &mut self,
        seat: Seat,
        text: &str,
        leniency: Leniency,
        dice: &mut Dice,
        now: Moment,
    ) -> serde_json::Result<Commit> {
        let lines = draft::lines(text);
        let mut commit =
            Commit { refusal: draft::check_size(text).err().map(|refusal| (1, refusal)), ..Commit::default() };
        let mut safe_until = if leniency == Leniency::AllOrNothing { 0 } else { lines.len() };
        let mut done = 0;
        while done < lines.len() && commit.refusal.is_none() {
            if done == safe_until {
                match self.look_ahead(seat, &lines, done) {
                    Ok(end) => safe_until = end,
                    Err(fault) => commit.refusal = Some(fault),
                }
                continue;
            }
            let mut table = Table::<R>::new(&mut self.0, dice, now);
            if let Err(refusal) = table.play(seat, lines[done]) {
                commit.refusal = Some((done + 1, refusal));
                continue;
            }
            let events = table.into_events();
            if !events.is_empty() {
                commit.entries.push(entry::<R>(
                    Some(seat),
                    Line::new(lines[done]).map(|line| line.order().to_owned()).unwrap_or_default(),
                    &events,
                )?);
            }
            done += 1;
        }
        commit.rest = lines[done..].join("\n");
        Ok(commit)
    }

    fn direct(
        &mut self,
        directive: &Directive,
        dice: &mut Dice,
        now: Moment,
    ) -> serde_json::Result<Result<Entry, Refusal>> {
        let mut table = Table::<R>::new(&mut self.0, dice, now);
        match R::direct(&mut table, directive) {
            Ok(()) => entry::<R>(None, serde_json::to_string(directive)?, &table.into_events()).map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    fn replay(&mut self, events: &str) -> serde_json::Result<Vec<Publication>> {
        let events: Vec<R::Event> = serde_json::from_str(events)?;
        events.iter().for_each(|event| R::apply(&mut self.0, event));
        Ok(events.iter().filter_map(R::publication).collect())
    }

    fn audit(&mut self, events: &str, dice: &mut Dice) -> Result<u64, String> {
        let events: Vec<R::Event> =
            serde_json::from_str(events).map_err(|error| format!("it cannot be read: {error}"))?;
        R::audit(&mut self.0, &events, dice)
    }

    fn is_sound(&self) -> bool {
        R::is_sound(&self.0)
    }

    fn snapshot(&self) -> serde_json::Result<String> {
        serde_json::to_string(&self.0)
    }

    fn restore(&mut self, snapshot: &str) -> serde_json::Result<()> {
        self.0 = serde_json::from_str(snapshot)?;
        Ok(())
    }

    fn view(&self, seat: Seat) -> Option<AnyView> {
        self.seat_view(seat)?.empire()
    }

    fn seat_view(&self, seat: Seat) -> Option<SeatView> {
        R::view(&self.0, seat).map(Into::into)
    }

    fn public_view(&self) -> Option<Sight> {
        R::public_view(&self.0)?.into().table()
    }

    fn status(&self) -> Status {
        R::status(&self.0)
    }

    fn quick_copy(&self) -> Option<Box<dyn Game>> {
        Some(Box::new(Self(self.0.clone())))
    }

    fn votes(&self) -> Vec<(Seat, Vec<Seat>)> {
        R::votes(&self.0)
    }

    fn atlas(&self) -> Vec<Place> {
        R::atlas(&self.0)
    }

    fn is_cut_off(&self, place: &Place) -> bool {
        R::is_cut_off(&self.0, place)
    }
}
