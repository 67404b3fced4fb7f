//! A vote of the players.

use galaxy_engine::kit::Moment;
use galaxy_model::forms::{Action, field};
use leptos::prelude::*;

use crate::{
    frame::{
        Html,
        buttons::{ActionButton, Hidden, PostForm},
        frame, time,
    },
    html::IntoHtml,
};

pub struct Ballot {
    pub key: String,
    pub closes_at: Moment,
    pub voters: usize,
    pub ayes: usize,
    pub noes: usize,
    pub needs_all: bool,
    /// For a voter: how they have voted, if they have.
    pub mine: Option<Option<bool>>,
}

impl Ballot {
    pub(crate) fn view(self) -> Html {
        let rule = if self.needs_all {
            "It needs every vote, by "
        } else {
            "A majority decides at once. Otherwise the votes cast decide, on "
        };
        let buttons = self.mine.map(|mine| {
            let said = mine.map(|is_for| view! { <p>{format!("You voted {}. You can change that.", if is_for { "for" } else { "against" })}</p> });
            view! {
                <PostForm action=frame()
                    .path
                    .clone()>
                    {said}<Hidden name=field::POLL value=self.key /><div class="actions">
                        <ActionButton action=Action::For label="Vote for" class="quiet" />
                        <ActionButton action=Action::Against label="Vote against" class="quiet" />
                    </div>
                </PostForm>
            }.into_html()
        });
        view! {
            <p>
                <strong>{format!("{} for and {} against, of {}. ", self.ayes, self.noes, self.voters)}</strong>
                {rule}
                {time::moment(self.closes_at)}
                "."
            </p>
            {buttons}
        }
        .into_html()
    }
}
