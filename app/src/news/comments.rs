//! The comments under a post, and the moderators' list of the latest.

use galaxy_engine::kit::{Moment, prose::count};
use galaxy_islands::escaping::textarea_content;
use galaxy_model::{
    blog::CommentState,
    forms::{Action, FieldName, FormState, field},
    routes::to,
    text::SafeHtml,
};
use leptos::prelude::*;

use super::Headline;
use crate::{
    frame::{
        Html, Page, Paging,
        buttons::{ButtonForm, Guarded, Hidden, PostForm, Submit},
        forms::FormHtml,
        frame, here,
        parts::{Empty, PageHead, Pager, prose},
        time,
    },
    html::IntoHtml,
};

pub struct Comment {
    pub key: String,
    pub at: Moment,
    pub state: CommentState,
    pub is_edited: bool,
    /// The writer's name and the text, if the viewer may read them.
    pub words: Option<(String, SafeHtml)>,
    /// Whom a reply to a reply answers.
    pub answers: Option<String>,
    /// The Markdown, if it is the viewer's own.
    pub own_text: Option<String>,
}

pub struct Thread {
    /// The post's address.
    pub action: String,
    pub new_key: String,
    pub count: usize,
    /// Each is a comment and then its replies.
    pub conversations: Vec<Vec<Comment>>,
    pub paging: Paging,
    pub is_open: bool,
    pub is_member: bool,
    pub can_moderate: bool,
}

impl Comment {
    fn moderation(&self, action: &str, from: &str) -> Html {
        let (pressed, label) =
            if self.state == CommentState::Hidden { (Action::Show, "Show again") } else { (Action::Hide, "Hide") };
        view! {
            <ButtonForm
                action
                label
                class="link"
                fields=[pressed.pair(), (field::TARGET, self.key.clone()), (field::FROM, from.to_owned())]
            />
        }
        .into_html()
    }

    fn view(self, tools: Html) -> Html {
        let id = format!("c-{}", self.key);
        let Some((name, text)) = self.words else {
            let fate = if self.state == CommentState::Hidden {
                "A moderator has hidden this comment."
            } else {
                "This comment was deleted."
            };
            return view! {
                <div class="comment" id=id>
                    <p class="muted">{fate}</p>
                </div>
            }
            .into_html();
        };
        view! {
            <div class="comment" id=id>
                <p class="byline">
                    <strong>{name}</strong>
                    {self.answers.map(|name| format!(" to {name}"))}
                    " · "
                    {time::date_of(self.at)}
                    {self.is_edited.then_some(" · edited")}
                    {(self.state == CommentState::Hidden)
                        .then(|| {
                            view! {
                                " "
                                <span class="tag loss">"Hidden by a moderator"</span>
                            }
                        })}
                </p>
                {prose(text)}
                {tools}
            </div>
        }
        .into_html()
    }
}

impl Thread {
    /// A box that opens under one comment. `field` names the comment; the box that was refused opens with its text.
    fn small_form(
        &self,
        form: &FormState,
        (label, pressed, field): (&'static str, Action, FieldName),
        key: &str,
        text: &str,
    ) -> Html {
        let was_refused = form.get(field) == key;
        let text = if was_refused { form.get(field::COMMENT) } else { text };
        let fields = view! {
            <Hidden name=field::DO value=pressed.key() />
            <Hidden name=field value=key />
            <Hidden name=field::KEY value=self.new_key.clone() />
            {was_refused.then(|| form.summary())}
            <textarea
                name=field::COMMENT.name()
                id=was_refused.then_some("comment")
                rows="3"
                required
                aria-label=label
                inner_html=textarea_content(text)
            ></textarea>
            <Submit label=if pressed == Action::Edit { "Save" } else { "Send the reply" } />
        };
        view! {
            <details open=was_refused>
                <summary>{label}</summary>
                <PostForm action=self.action.clone()>{fields}</PostForm>
            </details>
        }
        .into_html()
    }

    fn tools(&self, comment: &Comment, form: &FormState) -> Html {
        let key = &comment.key;
        let reply = (self.is_open || form.get(field::PARENT) == key)
            .then(|| self.small_form(form, ("Reply", Action::Comment, field::PARENT), key, ""));
        let own = comment.own_text.as_ref().map(|text| {
            let delete = view! {
                <ButtonForm
                    action=self.action.clone()
                    label="Delete it"
                    class="danger"
                    fields=[Action::Delete.pair(), (field::TARGET, key.clone())]
                />
            };
            (
                (self.is_open || form.get(field::TARGET) == key)
                    .then(|| self.small_form(form, ("Edit", Action::Edit, field::TARGET), key, text)),
                view! {
                    <Guarded label="Delete" warning="It cannot be brought back.">
                        {delete}
                    </Guarded>
                }
                .into_html(),
            )
        });
        let moderation = self.can_moderate.then(|| comment.moderation(&self.action, ""));
        self.is_member.then(|| view! { <div class="comment-tools no-print">{reply}{own}{moderation}</div> }).into_html()
    }

    /// `form` is whichever comment was last refused.
    pub(super) fn view(mut self, form: &FormState) -> Html {
        let conversations = std::mem::take(&mut self.conversations);
        let is_placed = conversations.iter().flatten().any(|each| {
            each.words.is_some() && [form.get(field::PARENT), form.get(field::TARGET)].contains(&each.key.as_str())
        });
        if conversations.is_empty() && (frame().is_export || (!self.is_open && !self.can_moderate && form.is_valid())) {
            return ().into_html();
        }
        let conversation = |comments: Vec<Comment>| {
            let comments = comments.into_iter().map(|comment| {
                let tools = self.tools(&comment, form);
                comment.view(tools)
            });
            view! { <li>{comments.collect_view()}</li> }
        };
        let list = conversations.into_iter().map(conversation).collect_view();
        let blank = FormState::default();
        let own = if is_placed { &blank } else { form };
        let invitation = match (self.is_open || !own.is_valid(), self.is_member) {
            _ if frame().is_export => ().into_html(),
            (false, _) => view! { <p class="muted">"Comments are closed."</p> }.into_html(),
            (true, true) => {
                let label = own
                    .field(if is_placed { field::NEW_COMMENT } else { field::COMMENT }, "Your comment")
                    .named(field::COMMENT);
                let fields = view! {
                    <Hidden name=field::KEY value=self.new_key.clone() />
                    {own.summary()}
                    {label.required().textarea(4)}
                    <Submit label="Send the comment" />
                };
                view! {
                    <PostForm action=self.action.clone() class="no-print">
                        {fields}
                    </PostForm>
                }
                .into_html()
            }
            (true, false) if frame().user.is_some() => {
                view! { <p class="muted">"Members of the campaign can comment."</p> }.into_html()
            }
            (true, false) => view! {
                <p class="muted no-print">
                    "Members can "<a href=to::SIGN_IN.query("next", &self.action).href()>"sign in to comment"</a>"."
                </p>
            }
            .into_html(),
        };
        let (pressed, label) =
            if self.is_open { (Action::Close, "Close comments") } else { (Action::Open, "Open comments") };
        let switch = self
            .can_moderate
            .then(|| view! { <ButtonForm action=self.action.clone() label class="link" fields=[pressed.pair()] /> });
        view! {
            <section class="comments" id="comments" class:no-print=self.count == 0>
                <header>
                    <h2>{if self.count == 0 { "Comments".to_owned() } else { count(self.count, "comment") }}</h2>
                    {switch}
                </header>
                <ol>{list}</ol>
                <Pager paging=self.paging anchor="#comments" labels=["← Earlier comments", "Later comments →"] />
                {invitation}
            </section>
        }
        .into_html()
    }
}

pub fn latest(rows: Vec<(Headline, Comment)>, paging: Paging) -> Page {
    let row = |(post, comment): (Headline, Comment)| {
        let tools = view! { <div class="comment-tools">{comment.moderation(&post.href, "list")}</div> };
        view! {
            <li>
                <p>"On "<a href=format!("{}#c-{}", post.href, comment.key)>{post.title.clone()}</a></p>
                {comment.view(tools.into_html())}
            </li>
        }
    };
    let list = match rows.is_empty() {
        true => {
            view! { <Empty text="Nobody has commented yet." next=("Read the news", here(to::FRONT)) /> }.into_html()
        }
        false => view! {
            <div class="comments latest">
                <ol>{rows.into_iter().map(row).collect_view()}</ol>
            </div>
        }
        .into_html(),
    };
    let lede = "A hidden comment can be read only by its writer and by moderators, who can show it again.";
    Page::new(
        "Latest comments",
        view! {
            <div class="narrow">
                <PageHead title="Latest comments" lede />
                {list}
                <Pager paging />
            </div>
        },
    )
}
