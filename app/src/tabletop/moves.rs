//! Legal moves as plain forms.

use galaxy_engine::tabletop::{
    TableView,
    moves::{Blank, DECLARE, Entry, Move, NOW, UNDO},
    plans::AHEAD,
};
use galaxy_model::{
    forms::{FormState, field},
    routes::{InCampaign, Route, to},
};
use leptos::prelude::*;

use super::{live_key, taps::Sheet};
use crate::{
    frame::{
        Html,
        buttons::{Csrf, Hidden, Submit},
        forms::FormHtml,
        here,
    },
    html::IntoHtml,
};

/// With more moves than this to choose from, each form is folded behind its name.
const MOST_UNFOLDED: usize = 2;

/// One viewer's moves.
pub(super) struct Offers<'a> {
    table_view: &'a dyn TableView,
    pub moves: Vec<Move>,
    path: Route<InCampaign>,
    stamp: &'a [(String, String)],
    /// A refused form, to be shown again as it was sent.
    sent: &'a FormState,
}

fn named(name: String, value: String) -> Html {
    view! { <input type="hidden" name=name value=value /> }.into_html()
}

fn blank(id: &str, at: usize, blank: &Blank, sent: Option<&FormState>) -> Html {
    let control = |name: String, first: String| {
        let value = sent.map_or(first, |sent| sent.get(&name).to_owned());
        FormState::default().field(format!("{id}-{at}"), &blank.label).named(&name).or_value(&value)
    };
    let value = format!("value-{at}");
    let entry = match &blank.entry {
        Entry::One(choices) => {
            control(value, String::new()).select(choices.iter().map(|choice| (&choice.value, &choice.label)))
        }
        // A phone's number pad has no minus sign.
        Entry::Number(first) => {
            control(value, first.map(|number| number.to_string()).unwrap_or_default()).input("number", "off")
        }
        Entry::Text => control(format!("text-{at}"), blank.suggestion.clone()).input("text", "off"),
        Entry::Many(choices) if choices.is_empty() => ().into_html(),
        Entry::Many(choices) => {
            let ticks = choices.iter().enumerate().map(|(place, choice)| {
                let name = format!("{value}-{place:03}");
                let is_ticked = sent.is_some_and(|sent| sent.get(&name) == choice.value);
                view! {
                    <label class="check">
                        <input type="checkbox" name=name value=choice.value.clone() checked=is_ticked />
                        {choice.label.clone()}
                    </label>
                }
            });
            view! {
                <fieldset>
                    <legend>{blank.label.clone()}</legend>
                    {ticks.collect_view()}
                </fieldset>
            }
            .into_html()
        }
    };
    (named(format!("lead-{at}"), blank.lead.clone()), entry).into_html()
}

impl<'a> Offers<'a> {
    pub fn new(
        table_view: &'a dyn TableView,
        path: Route<InCampaign>,
        stamp: &'a [(String, String)],
        sent: &'a FormState,
    ) -> Self {
        Self { table_view, moves: table_view.moves(), path, stamp, sent }
    }

    /// The same for a move on every page, so that a refusal finds its form again.
    fn id(&self, offer: &Move) -> String {
        format!("m{}", live_key((&*self.path.link(), offer.group, &offer.label, &offer.order)))
    }

    fn was_sent(&self, id: &str) -> bool {
        self.sent.get(field::MOVE) == id
    }

    fn form(&self, id: &str, class: &'static str, content: impl IntoHtml) -> Html {
        let stamp = self.stamp.iter().map(|(name, value)| named(name.clone(), value.clone())).collect_view();
        view! {
            <form method="post" action=here(self.path) class=class id=id.to_owned()>
                <Csrf />
                {stamp}
                <Hidden name=field::MOVE value=id />
                {content.into_html()}
            </form>
        }
        .into_html()
    }

    fn offer(&self, offer: &Move, is_folded: bool) -> Html {
        self.offer_as(self.id(offer), offer, is_folded)
    }

    fn offer_as(&self, id: String, offer: &Move, is_folded: bool) -> Html {
        let sent = self.was_sent(&id).then_some(self.sent);
        let mut usual: Vec<Html> =
            offer.blanks.iter().enumerate().map(|(at, each)| blank(&id, at, each, sent)).collect();
        let rare = offer.rare_from.filter(|from| *from < usual.len()).map(|from| {
            view! {
                <details class="rare" open=sent.is_some()>
                    <summary>"More"</summary>
                    <div class="blanks">{usual.split_off(from)}</div>
                </details>
            }
        });
        let is_button = offer.blanks.is_empty() && !offer.needs_confirmation;
        let class = match (offer.needs_confirmation, is_button && is_folded) {
            (true, _) => "danger",
            (_, true) => "quiet",
            _ => "",
        };
        let content = view! {
            <Hidden name=field::ORDER value=offer.order.clone() />
            {self
                .table_view
                .question()
                .filter(|_| offer.group == NOW)
                .map(|question| view! { <Hidden name=field::QUESTION value=question /> })}
            {offer
                .needs_confirmation
                .then(|| {
                    view! {
                        <Hidden name=field::SURE value="yes" />
                        <p>"This cannot be taken back."</p>
                    }
                })}
            {offer.needs_a_tick.then(|| view! { <Hidden name=field::NEEDS_A_TICK value="yes" /> })}
            {(!usual.is_empty()).then(|| view! { <div class="blanks">{usual}</div> })}
            {rare}
            <button type="submit" class=class>
                {offer.label.clone()}
            </button>
        };
        match (is_button, is_folded || offer.needs_confirmation) {
            (true, _) => self.form(&id, "inline", content),
            (false, false) => self.form(&id, "move", content),
            (false, true) => view! {
                <details class="move" open=sent.is_some()>
                    <summary>{offer.label.clone()}</summary>
                    {self.form(&id, "", content)}
                </details>
            }
            .into_html(),
        }
    }

    fn in_group(&self, group: &'static str) -> impl Iterator<Item = &Move> + Clone {
        self.moves.iter().filter(move |offer| offer.group == group)
    }

    fn group(&self, group: &'static str) -> Html {
        // What a card says is to be declared first, so "It has no effect" must not be the brightest button.
        let is_folded = group != NOW || self.in_group(group).count() > MOST_UNFOLDED || self.has_yet_to_declare();
        // Beside a form to fill in, a lone button is the lesser choice.
        let has_form = self.in_group(group).any(|offer| !offer.blanks.is_empty());
        let offer = |offer: &Move| self.offer(offer, is_folded || (has_form && offer.blanks.is_empty()));
        view! { <div class="moves">{self.in_group(group).map(offer).collect_view()}</div> }.into_html()
    }

    /// What is half filled in survives any news that leaves these moves as they are.
    fn key(&self, is_now: bool) -> String {
        let moves: Vec<&Move> =
            self.moves.iter().filter(|offer| [NOW, UNDO].contains(&offer.group) == is_now).collect();
        let revision = self.stamp.iter().find(|(name, _)| name == "revision");
        live_key((
            format!("{moves:?}"),
            self.table_view.question().filter(|_| is_now),
            self.is_asked_to_declare(),
            self.table_view.plans(),
            self.table_view.undo().map(|undo| (&undo.told, undo.later_moves)).filter(|_| is_now),
            revision,
        ))
    }

    pub fn sheets(&self, sheets: Vec<Sheet>) -> Html {
        let sheet = |Sheet { id, title, moves }| {
            let offer = |offer| self.offer_as(format!("{id}-{}", self.id(offer)), offer, moves.len() > MOST_UNFOLDED);
            let offers = moves.iter().map(offer).collect_view();
            view! {
                <div class="tapped" id=id.clone() popover="auto" role="dialog" aria-label=title.clone()>
                    <h2>{title.clone()}</h2>
                    <div class="moves">{offers}</div>
                    <button type="button" class="link" popovertarget=id.clone() popovertargetaction="hide">
                        "Close"
                    </button>
                </div>
            }
        };
        view! {
            <div id="sheets" data-live=live_key((self.key(true), self.key(false)))>
                {sheets.into_iter().map(sheet).collect_view()}
            </div>
        }
        .into_html()
    }

    /// None once the game is over.
    pub fn talk(&self) -> Option<Html> {
        let offer = Move::new("", "Say it", "say").text("Say something to the table", "");
        (!self.moves.is_empty()).then(|| view! { <div class="talk">{self.offer(&offer, false)}</div> }.into_html())
    }

    fn undo(&self) -> Option<Html> {
        let (offer, undo) = (self.in_group(UNDO).next()?, self.table_view.undo()?);
        let undo =
            view! { <div class="undo">{self.offer(offer, true)}<span class="hint">{undo.told.clone()}</span></div> };
        Some(undo.into_html())
    }

    fn plans(&self) -> Html {
        let plan = |(words, number): (String, u32)| {
            let cancel = Move::new(AHEAD, "Cancel", format!("cancel {number}"));
            view! {
                <li>
                    <span>{words}</span>
                    {self.offer(&cancel, true)}
                </li>
            }
        };
        let plans: Vec<_> = self.table_view.plans().into_iter().zip(1..).map(plan).collect();
        (!plans.is_empty())
            .then(|| {
                view! {
                    <h3>"Your advance orders, which nobody else sees"</h3>
                    <ol class="rows plans">{plans}</ol>
                }
            })
            .into_html()
    }

    /// In practice, a bot's advice stands in place of the default.
    fn now(&self, is_practice: bool) -> Html {
        let files = (!self.table_view.sides_to_load().is_empty()).then(|| {
            view! {
                <p>
                    <a class="button quiet" href=here(to::TURN_CARDS)>
                        "Bring your own cards"
                    </a>
                </p>
            }
        });
        let table_view = self.table_view;
        let fallback = match is_practice {
            true => table_view.hint().map(|hint| format!("A bot would choose: {hint}")),
            false => table_view
                .fallback()
                .filter(|_| !table_view.is_paused())
                .map(|order| format!("If the time runs out, the referee chooses: {}", table_view.as_a_move(&order))),
        };
        let fallback = fallback.map(|text| view! { <p class="hint default">{text}</p> });
        let (class, label) = match self.has_yet_to_declare() {
            true => ("button", "Declare what the card does"),
            false => ("", "Declare another effect"),
        };
        let pointer = self.is_asked_to_declare().then(|| {
            view! {
                <p class="to-declare">
                    <a class=class href="#other-moves">
                        {label}
                    </a>
                </p>
            }
        });
        (pointer, self.group(NOW), files, fallback, self.undo()).into_html()
    }

    pub fn awaited(&self, is_practice: bool) -> Html {
        view! {
            <div id="moves" data-live=self.key(true) data-asks=self.table_view.question()>
                {self.now(is_practice)}
                {self.question_for_typing()}
            </div>
        }
        .into_html()
    }

    fn typing_id(&self) -> String {
        format!("typed{}", self.path.link().replace('/', "-"))
    }

    /// It stands among the awaited moves, so that news renews it and leaves what is half typed.
    fn question_for_typing(&self) -> Html {
        let question = self.table_view.question().unwrap_or_default();
        view! { <input type="hidden" form=self.typing_id() name=field::QUESTION.name() value=question /> }.into_html()
    }

    fn is_asked_to_declare(&self) -> bool {
        self.table_view.own_clock().is_some_and(|clock| clock.wait.what.starts_with("declare"))
    }

    fn has_yet_to_declare(&self) -> bool {
        self.in_group(NOW).any(|offer| offer.order == "continue with none")
    }

    fn folded_groups(&self) -> Html {
        let mut groups: Vec<&'static str> = Vec::new();
        for offer in self.moves.iter().filter(|offer| ![NOW, UNDO].contains(&offer.group)) {
            if !groups.contains(&offer.group) {
                groups.push(offer.group);
            }
        }
        groups.sort_by_key(|group| *group != AHEAD);
        let folded = |group: &'static str| {
            let is_open = (group == DECLARE && self.is_asked_to_declare())
                || (group == AHEAD && self.table_view.plans().iter().any(|plan| !plan.ends_with("every time")))
                || self.in_group(group).any(|offer| self.was_sent(&self.id(offer)));
            view! {
                <details class="group" open=is_open>
                    <summary>{group}</summary>
                    {(group == DECLARE)
                        .then(|| {
                            view! {
                                <p class="hint">
                                    "It is carried out at once, and logged for all to see and to dispute."
                                </p>
                            }
                        })}
                    {self.group(group)}
                </details>
            }
        };
        (groups.into_iter().map(folded).collect_view(), self.typing()).into_html()
    }

    fn typing(&self) -> Html {
        let id = self.typing_id();
        let sent = if self.was_sent(&id) { self.sent.clone() } else { FormState::default() };
        let is_doubted = sent.errors.iter().any(|(key, _)| key == "sure");
        let usages = self.table_view.usages().into_iter().map(|usage| {
            view! {
                <li>
                    <code>{usage}</code>
                </li>
            }
        });
        let content = view! {
            {sent
                .field(format!("{id}-orders"), "Orders, one to a line")
                .named(field::ORDERS)
                .or_value(sent.get(field::ORDERS))
                .required()
                .textarea(2)}
            {is_doubted.then(|| sent.field(field::SURE, "I leave the game for good").checkbox())}
            <p>
                <Submit label="Send" />
            </p>
            <details class="rare">
                <summary>"How orders are written"</summary>
                <ul class="usages">{usages.collect_view()}</ul>
            </details>
        };
        view! {
            <details class="group" open=self.was_sent(&id)>
                <summary>"Type an order"</summary>
                {self.form(&id, "", content)}
            </details>
        }
        .into_html()
    }

    pub fn others(&self, is_practice: bool) -> Html {
        let panel = (!self.moves.is_empty()).then(|| {
            view! {
                <section class="panel">
                    <h2>"At any time"</h2>
                    {self.plans()}
                    {self.folded_groups()}
                    {(!is_practice)
                        .then(|| {
                            view! {
                                <p class="hint">
                                    "Going away? "<a href=here(to::SEAT)>"Let a bot or a friend mind your seat"</a>
                                </p>
                            }
                        })}
                </section>
            }
        });
        view! {
            <div id="other-moves" data-live=self.key(false)>
                {panel}
            </div>
        }
        .into_html()
    }

    pub fn awaited_for_host(&self) -> Html {
        let panel = self.in_group(NOW).chain(self.in_group(UNDO)).next().map(|_| {
            view! {
                <section class="panel">
                    <h2>"The host’s move"</h2>
                    {self.now(false)}
                </section>
            }
        });
        view! {
            <div id="host-moves" data-live=self.key(true)>
                {panel}
                {self.question_for_typing()}
            </div>
        }
        .into_html()
    }

    pub fn others_for_host(&self) -> Html {
        let panel = (!self.moves.is_empty()).then(|| {
            view! {
                <section class="panel">
                    <h2>"As the host"</h2>
                    <p class="hint">"The host sees no more than any reader."</p>
                    {self.folded_groups()}
                </section>
            }
        });
        view! {
            <div id="other-host-moves" data-live=self.key(false)>
                {panel}
            </div>
        }
        .into_html()
    }
}
