//! Seats changing hands: the host's page, and the player's own.

use crate::frame::here;
use galaxy_engine::kit::{Moment, prose::capitalized};
use galaxy_model::routes::to;
use galaxy_model::{
    forms::{Action, FieldName, FormState, field},
    ids::{EntrantId, UserId},
};
use leptos::prelude::*;

use super::{
    desk::desk_page,
    log::{Attendance, attendance},
};
use crate::frame::has_phases;
use crate::{
    frame::{
        Html, Page,
        buttons::{ActionButton, ButtonForm, Guarded, PostForm},
        forms::FormHtml,
        frame,
        parts::PageHead,
        time, worded,
    },
    html::IntoHtml,
};

/// Values and labels.
type Choices = Vec<(String, String)>;

/// A handover that waits.
pub struct Pending {
    pub id: EntrantId,
    pub empire: String,
    /// Id and name.
    pub to: (UserId, String),
    pub until: Option<Moment>,
    pub due_at: Moment,
    pub is_accepted: bool,
}

pub struct Seats {
    pub attendance: Vec<Attendance>,
    pub pending: Vec<Pending>,
    pub empires: Choices,
    pub fallen: Choices,
    /// Those who have no empire in play.
    pub members: Choices,
    /// Empires in play that have no bot.
    pub unminded: Choices,
}

pub struct OwnSeat {
    pub empire: String,
    pub pending: Option<Pending>,
    /// Who, and until when.
    pub stand_in: Option<(String, Moment)>,
    /// By a bot; none if it cannot be.
    pub is_minded: Option<bool>,
    pub members: Choices,
}

const WHAT_GOES: &str = "The new player sees all that the seat does: its secrets, its log, its messages and its \
                         disputes. Private notes stay with their writer, and any draft is cleared.";
fn what_a_bot_does() -> &'static str {
    match has_phases() {
        _ if crate::frame::has_table() => {
            "The bot moves at once, for as long as another person is at the table. Nobody learns a secret, and the player’s next order sends it away."
        }
        true => {
            "As each day ends, the bot gives any orders that are wanted. Nobody learns a secret, and the player’s next order sends it away."
        }
        false => {
            "The bot answers attacks, and finishes each turn as the day ends. It starts no war, makes no trade and casts no vote. Nobody learns a secret, and the player’s next order sends it away."
        }
    }
}

const NOBODY_FREE: &str = "Every member already plays. The host can invite someone as a reader first.";

fn act(action: Action, label: impl Into<String>, class: &'static str, field: (FieldName, String)) -> Html {
    view! { <ButtonForm action=frame().path.clone() label class fields=[action.pair(), field] /> }.into_html()
}

fn proposal(pending: &Pending, tools: Html) -> Html {
    let (heir, when) = match (frame().user.as_ref() == Some(&pending.to.1), pending.is_accepted) {
        (true, true) => ("you", ", on "),
        (true, false) => ("you", ", once you accept, from "),
        (false, true) => (pending.to.1.as_str(), ", who has accepted, on "),
        (false, false) => (pending.to.1.as_str(), ", once they accept, from "),
    };
    let until = pending.until.map(|until| (" until ", time::moment(until)));
    view! {
        <section class="panel">
            <h2>{format!("A handover of {}", pending.empire)}</h2>
            <p>
                {format!("It goes to {heir}")}{until}{when}{time::moment(pending.due_at)}
                ". Until then its player can refuse."
            </p>
            <div class="actions">{tools}</div>
        </section>
    }
    .into_html()
}

pub fn seats(seats: Seats, form: &FormState) -> Page {
    let remind = |row: &Attendance| {
        (!row.has_played)
            .then(|| act(Action::Remind, "Remind", "quiet", (field::EMPIRE, row.id.to_string())))
            .into_html()
    };
    let pending = |pending: &Pending| {
        proposal(pending, act(Action::Cancel, "Call it off", "quiet", (field::EMPIRE, pending.id.to_string())))
    };
    let empire = |id: &str| {
        form.field(id.to_owned(), worded("Empire", "Seat"))
            .named(field::EMPIRE)
            .or_value(form.get(field::EMPIRE))
            .choose(seats.empires.clone())
    };
    let panel = |action: Action, title: &'static str, fields: Html| {
        view! {
            <details class="panel" open=form.action() == action>
                <summary>{title}</summary>
                <PostForm action=frame().path.clone()>{fields}</PostForm>
            </details>
        }
    };
    let handover = view! {
        <p>
            "Both players are asked, and everyone is told. If the new one accepts and the old one does not answer, it goes ahead in three days. "
            {WHAT_GOES}
        </p>
        {empire("handed")}
        {form
            .field(field::TO, "New player")
            .hint(
                if seats.members.is_empty() { NOBODY_FREE } else { "Never someone who plays, or has played, a rival." },
            )
            .choose(seats.members.clone())}
        {form
            .field(field::LAST_DAY, "Last day, for a stand-in")
            .hint("Leave it empty to hand the seat over for good.")
            .input("date", "off")}
        <ActionButton action=Action::Propose label="Propose the handover" />
    };
    let correction = view! {
        {empire("corrected")}
        {form
            .field(field::WRONG, "Misspelt name")
            .hint(
                worded(
                    "A publicly known planet, army or fleet. Leave it empty for the empire’s own name.",
                    "Leave it empty for the player’s name at the table.",
                ),
            )
            .input("text", "off")}
        {form.field(field::RIGHT, "Right name").required().input("text", "off")}
        <ActionButton action=Action::Correct label="Correct the name" />
    };
    let characters = crate::frame::game().map(|game| game.rivals_on_offer()).unwrap_or_default();
    let has_room =
        crate::frame::frame().campaign.as_ref().is_some_and(|it| !it.has_started || it.game.supports.late_joining);
    let bots = characters.iter().map(|bot| (bot.key.clone(), capitalized(&bot.key)));
    let natures: Vec<String> =
        characters.iter().map(|bot| format!("{}: {}", capitalized(&bot.key), bot.description)).collect();
    let new_bot = view! {
        <p>
            {match has_phases() {
                _ if crate::frame::has_table() => {
                    "A bot takes the next seat, with “(bot)” in its name. It sees only what a player would, and moves at once."
                }
                true => {
                    "A bot takes the next seat, with “(bot)” in its name. It sees only what a player would, and gives its orders as soon as a phase opens."
                }
                false => {
                    "A bot gets a new empire, with “(bot)” in its name. It sees only what a player would, plays as each day begins, and answers at once."
                }
            }}
        </p>
        {form.field(field::CHARACTER, "Bot").hint(natures.join(" ")).select(bots)}
        {crate::frame::game().and_then(|game| super::practice::strength_choice(&game, form))}
        <ActionButton action=Action::SeatBot label="Seat the bot" />
    };
    let minding = view! {
        <p>
            {if crate::frame::has_table() {
                "For a player whose time has run out."
            } else {
                worded(
                    "For an empire that is two or more turns behind.",
                    "For a player who is two or more turns behind.",
                )
            }}" It is announced. " {what_a_bot_does()}
        </p>
        {form
            .field(field::MINDED, worded("Empire", "Seat"))
            .named(field::EMPIRE)
            .or_value(form.get(field::EMPIRE))
            .choose(seats.unminded.clone())}
        <ActionButton action=Action::Mind label="Call the bot" />
    };
    let fallen = |(id, name): &(String, String)| {
        let button =
            act(Action::Afresh, format!("Let the player of {name} start afresh"), "", (field::EMPIRE, id.clone()));
        view! {
            <li>
                <strong>{name.clone()}</strong>
                <Guarded
                    label="Start afresh"
                    warning="Its player can then join with a new empire, and no longer reads the old one’s log."
                >
                    {button}
                </Guarded>
            </li>
        }
    };
    let content = view! {
        {seats.pending.iter().map(pending).collect_view()}
        {attendance(&seats.attendance, remind)}
        {panel(Action::Propose, "Hand a seat to someone else", handover.into_html())}
        {(!characters.is_empty() && has_room).then(|| panel(Action::SeatBot, "Seat a bot", new_bot.into_html()))}
        {(!seats.unminded.is_empty())
            .then(|| panel(
                Action::Mind,
                worded("Have a bot mind an absent player’s empire", "Have a bot mind an absent player’s seat"),
                minding.into_html(),
            ))}
        {(!seats.attendance.is_empty()).then(|| panel(Action::Correct, "Correct a name", correction.into_html()))}
        {(!seats.fallen.is_empty())
            .then(|| {
                view! {
                    <section class="panel">
                        <h2>"Out of the game"</h2>
                        <ul class="rows">{seats.fallen.iter().map(fallen).collect_view()}</ul>
                    </section>
                }
            })}
    };
    desk_page("Seats", form, content)
}

fn own(seat: OwnSeat, form: &FormState) -> Html {
    let pending = seat.pending.as_ref().map(|pending| {
        let to = || (field::TO, pending.to.0.to_string());
        proposal(
            pending,
            view! {
                {act(Action::Refuse, "Keep my seat", "", to())}
                <Guarded label="Agree" warning=WHAT_GOES>
                    {act(Action::Consent, "Hand it over", "danger", to())}
                </Guarded>
            }
            .into_html(),
        )
    });
    let absence = match seat.stand_in {
        Some((name, until)) => view! {
            <h2>"A stand-in is playing"</h2>
            <p>{format!("{name} plays it until ")}{time::moment(until)}"."</p>
            <ActionButton action=Action::Return label="End the absence now" />
        }.into_html(),
        None => view! {
            <h2>"Going away?"</h2>
            <p>
                "A stand-in plays from when they accept until your last day away, and cannot resign for you. You can come back early. "
                {WHAT_GOES}
            </p>
            {form
                .field(field::TO, "Stand-in")
                .hint(if seat.members.is_empty() { NOBODY_FREE } else { "They can never play against you afterwards." })
                .choose(seat.members)}
            {form.field(field::LAST_DAY, "Your last day away").required().input("date", "off")}
            <ActionButton action=Action::Away label="Ask them to stand in" />
        }
        .into_html(),
    };
    let bot = seat.is_minded.map(|is_minded| {
        let (title, button) = if is_minded {
            (
                worded("A bot is minding your empire", "A bot is minding your seat"),
                view! { <ActionButton action=Action::Unmind label="Take it back" /> }.into_html(),
            )
        } else {
            (
                "Or leave it to a bot",
                view! { <ActionButton action=Action::Mind label="Let a bot mind it" class="quiet" /> }.into_html(),
            )
        };
        view! {
            <PostForm action=frame().path.clone() class="panel">
                <h2>{title}</h2>
                <p>{what_a_bot_does()}</p>
                {button}
            </PostForm>
        }
        .into_html()
    });
    view! {
        {pending}
        <PostForm action=frame().path.clone() class="panel">
            {absence}
        </PostForm>
        {bot}
    }
    .into_html()
}

/// `offers` are the handovers to the visitor.
pub fn own_seat(seat: Option<OwnSeat>, offers: Vec<Pending>, form: &FormState) -> Page {
    let offer = |offer: &Pending| {
        let empire = || (field::EMPIRE, offer.id.to_string());
        let warning = "You will know its secrets, so you can never play against it, nor rule on its disputes.";
        proposal(
            offer,
            (
                (!offer.is_accepted).then(|| {
                    view! {
                        <Guarded label="Accept" warning>
                            {act(Action::Accept, "Take the seat", "", empire())}
                        </Guarded>
                    }
                }),
                act(Action::Decline, "Decline", "quiet", empire()),
            )
                .into_html(),
        )
    };
    let lede = match (&seat, offers.iter().find(|offer| offer.is_accepted)) {
        (Some(seat), _) => {
            format!("You play {}. If you will be away, a friend or a bot can play for you.", seat.empire)
        }
        (None, Some(offer)) => format!("You have accepted {}, and will be told when it is yours.", offer.empire),
        (None, None) => worded("You play no empire now.", "You hold no seat now.").to_owned(),
    };
    let body = view! {
        <div class="narrow">
            <PageHead title="Your seat" lede />
            {form.summary()}
            {offers.iter().map(offer).collect_view()}
            {seat.map(|seat| own(seat, form))}
            <p>
                <a href=here(to::CALLS)>"Choose how you are called when it is your move"</a>
            </p>
        </div>
    };
    Page::new("Your seat", body)
}
