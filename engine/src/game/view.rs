//! What one seat may know. A view is built by adding to nothing, never by stripping the state.

use std::{any::Any, fmt::Debug, sync::Arc};

use crate::{
    draft::{self, Advice, Edit, Forecast, PreviewLine, Verdict},
    kit::{Moment, chance::Chance, fields::Form, news::Fact, notice::Notice, refusal::Refusal, seat::Seat},
    tabletop::TableView,
};

/// Judges one line after another, each as those before it would leave the view. A blank line gives none.
pub type Checker<'a> = Box<dyn FnMut(&str) -> Result<Option<Forecast>, Refusal> + 'a>;

pub trait View: Any + Debug + Send + Sync {
    /// It needs only the view, so a refusal cannot leak a secret.
    fn checker(&self) -> Checker<'_>;

    /// The whole view as lines of text.
    fn in_words(&self) -> Vec<String>;

    /// The whole view in the API's form.
    fn for_programs(&self) -> serde_json::Value;

    /// The figures of the seat's own history, by label.
    fn tally(&self) -> Vec<(String, u64)>;

    /// Names what the seat is being asked, so that a late answer cannot be taken for the next one.
    fn question(&self) -> Option<String>;

    /// When the seat must have answered or moved by.
    fn deadline(&self) -> Option<Moment>;

    /// The order that votes to end the game with these winners.
    fn vote_for(&self, winners: &[Seat]) -> String;

    /// The number of the first line that must be confirmed before it is committed.
    fn line_to_confirm(&self, draft: &str) -> Option<usize> {
        let needs_confirmation =
            |line: &PreviewLine| matches!(&line.verdict, Verdict::Legal(forecast) if forecast.needs_confirmation);
        self.preview(draft).into_iter().find(needs_confirmation).map(|line| line.number)
    }

    fn preview(&self, text: &str) -> Vec<PreviewLine> {
        draft::preview(self.checker(), &draft::lines(text), 1).collect()
    }

    fn into_table(self: Arc<Self>) -> Option<Arc<dyn TableView>> {
        None
    }

    /// What the button that sent `form` does to a draft.
    fn edit(&self, _draft: &str, _form: &Form) -> Result<Edit, Refusal> {
        Err(Refusal::unreadable("This game has no drafts."))
    }

    /// How many of a draft's first lines answer a question, and so belong to no turn.
    fn leading_answers(&self, _draft: &str) -> usize {
        0
    }

    /// Whether any of an earlier day's orders is worth offering again.
    fn has_routine(&self, _orders: &[String]) -> bool {
        false
    }

    /// Changes whenever the seat's turn moves on, as it does not with a trade or a vote. None without drafts.
    fn turn_mark(&self) -> Option<String> {
        None
    }

    /// Suggestions for the part of an order's `form` that was asked about. `findings` are as a bot gets them.
    fn advise(
        &self,
        _draft: &str,
        _form: &Form,
        _findings: &[Notice],
        _chance: &mut Chance,
    ) -> Result<Advice, Refusal> {
        Err(Refusal::unreadable("This game has no adviser."))
    }

    /// One of the seat's own notices as the referee would certify it to a third party, if it is news.
    fn fact(&self, _notice: &Notice) -> Option<Fact> {
        None
    }
}

impl dyn View {
    /// For the game's own code.
    pub fn downcast<T: View>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}
