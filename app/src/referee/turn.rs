//! One screen for the turn: every order, the map with its arrows, and the tools to answer them.

use galaxy_engine::kit::{
    Moment,
    prose::{capitalized, count},
};
use galaxy_homebrew::{
    desk::Docket,
    forms::{Tool, Typed},
    orders::Origin,
    world::RecordId,
};
use galaxy_model::{campaigns::DatedNotice, routes::to};
use leptos::prelude::*;

use super::Tools;
use crate::{
    frame::{Html, Page, buttons::Guarded, forms::FormHtml, here, notices::notice_list, parts::Empty},
    homebrew::{
        map::{Marks, map},
        play::arrows,
        public::{phase_line, readiness},
    },
    html::IntoHtml,
    turn::player_nav::{PlayerNav, referee_page},
};

const BESIDE_AN_ORDER: [Tool; 6] = [Tool::Answer, Tool::Roll, Tool::Draw, Tool::Change, Tool::Reveal, Tool::Tell];
const FOR_THE_TURN: [Tool; 8] =
    [Tool::Roll, Tool::Draw, Tool::Change, Tool::Run, Tool::Reveal, Tool::Tell, Tool::Delete, Tool::Enter];

pub struct Turn<'a> {
    pub tools: Tools<'a>,
    pub closes_at: Option<Moment>,
    pub is_by_region: bool,
    /// A tool that is open beside an order, with that order's key.
    pub open: Option<(Tool, String)>,
    /// The game master's own: who has changed their orders, and secret rolls. Newest first.
    pub log: Vec<DatedNotice>,
}

impl Turn<'_> {
    fn order(&self, docket: &Docket, names_side: bool) -> Html {
        let (tools, desk, key) = (&self.tools, self.tools.desk, docket.order.key());
        let is_closed =
            desk.view.turn.as_ref().is_some_and(|turn| turn.is_closed) || desk.view.shown.contains(&docket.order);
        let tags = [
            (docket.order.origin == Origin::Standing, "Standing", "tag"),
            (docket.order.origin == Origin::Referee, "Entered by the referee", "tag"),
            (docket.order.verb.is_none(), "Free text", "tag"),
            (docket.is_clash, "Clash", "tag loss"),
            (docket.is_answered, "Answered", "tag done"),
        ];
        let tags = tags.into_iter().filter(|(is_on, ..)| *is_on).map(|(_, label, class)| {
            view! {
                " "
                <span class=class>{label}</span>
            }
        });
        let link = |tool: Tool| {
            let address =
                to::REFEREE.query("by", if self.is_by_region { "region" } else { "player" }).query("order", &key);
            view! { <a href=here(address.query("tool", tool.key()).anchor(format!("order-{key}")))>{tool.names()[0]}</a> }
        };
        let offered =
            BESIDE_AN_ORDER.into_iter().filter(|it| it.is_useful(desk) && !(*it == Tool::Answer && docket.is_answered));
        let carry_out = (docket.has_effects && !docket.is_answered)
            .then(|| tools.button(Tool::CarryOut, "Carry out", "quiet", &[(Typed::ORDER, &key)]));
        let open = self.open.as_ref().filter(|(tool, order)| *order == key && BESIDE_AN_ORDER.contains(tool)).map(
            |(tool, _)| {
                let mut inputs = tool.inputs(desk);
                inputs.retain(|input| input.key != "carry_out" || docket.has_effects || docket.has_cost);
                for input in inputs.iter_mut().filter(|input| input.key == "carry_out" && !docket.has_effects) {
                    (input.label, input.value) = ("Charge its cost".to_owned(), "yes".to_owned());
                }
                for input in inputs.iter_mut().filter(|input| input.key == "label") {
                    input.value = docket.order.text.chars().take(80).collect();
                }
                view! {
                    <div class="beside">
                        <h4>{tool.names()[0]}</h4>
                        {tools.form_with(*tool, &inputs, &[(Typed::ORDER, &key)])}
                    </div>
                }
            },
        );
        let side =
            names_side.then(|| view! { <strong>{desk.published.name_of(docket.order.side).to_owned()}": "</strong> });
        view! {
            <li id=format!("order-{key}") class:answered=docket.is_answered>
                <p>
                    {side}{format!("{}. {}", docket.order.number, capitalized(&docket.order.text))}{tags.collect_view()}
                </p>
                {docket
                    .fault
                    .clone()
                    .map(|fault| view! { <p class="warning">{format!("It no longer holds. {fault}")}</p> })}
                {tools.steps(desk.work.iter().filter(|step| step.beside.as_ref() == Some(&key)))}
                {is_closed.then(|| view! { <div class="actions">{carry_out}{offered.map(link).collect_view()}</div> })}
                {open}
            </li>
        }
        .into_html()
    }

    /// Clashes come first, each together.
    fn orders(&self) -> Html {
        let desk = self.tools.desk;
        let group = |docket: &Docket| -> (bool, Option<RecordId>) {
            match docket.is_clash || self.is_by_region {
                true => (true, if docket.is_clash { docket.aim } else { docket.place }),
                false => (false, Some(docket.order.side)),
            }
        };
        let name = |id: Option<RecordId>| id.map_or("No region", |id| desk.published.name_of(id));
        let mut dockets: Vec<&Docket> = desk.orders.iter().collect();
        dockets.sort_by_key(|it| {
            (!it.is_clash, group(it).1.is_none(), name(group(it).1), desk.published.name_of(it.order.side))
        });
        let section = |alike: &[&Docket]| {
            let (is_place, id) = group(alike[0]);
            let title = match (alike[0].is_clash, alike[0].place) {
                (true, Some(_)) => format!("A clash in {}", name(id)),
                (true, None) => format!("A clash over {}", name(id)),
                (false, _) => name(id).to_owned(),
            };
            let holders =
                desk.published.all().filter(|it| alike[0].is_clash && it.place(desk.design()).or(Some(it.id)) == id);
            let holders = holders
                .map(|it| view! { <li>{galaxy_homebrew::view::in_words(desk.design(), &desk.published, it)}</li> });
            view! {
                <section class="panel">
                    <h3>{title}</h3>
                    <ul class="results muted">{holders.collect_view()}</ul>
                    <ul class="dockets">{alike.iter().map(|docket| self.order(docket, is_place)).collect_view()}</ul>
                </section>
            }
        };
        dockets.chunk_by(|a, b| group(a) == group(b)).map(section).collect_view().into_html()
    }

    fn summary(&self) -> Html {
        let (tools, desk) = (&self.tools, self.tools.desk);
        let Some(turn) = desk.view.turn.as_ref().filter(|_| desk.view.winners.is_none()) else { return ().into_html() };
        let unanswered = desk.orders.iter().filter(|docket| !docket.is_answered).count();
        let players = (0..).zip(&desk.view.players).filter(|(seat, _)| turn.awaited.iter().any(|it| it.0 == *seat));
        let silent: Vec<&str> = players
            .filter(|(_, it)| desk.orders.iter().all(|docket| docket.order.side != it.side))
            .map(|(_, it)| it.name.as_str())
            .collect();
        let text = match (turn.number, turn.is_closed) {
            (0, _) => "The players are seated. Deal cards or set secrets if the game needs it. Publishing opens the first turn.".to_owned(),
            (_, false) if desk.is_restricted => "Orders stay sealed from you too, until they close.".to_owned(),
            (_, false) => format!("{} so far. They can still change, so they are answered once they close.", count(desk.orders.len(), "order")),
            _ if silent.is_empty() => format!("{}, {unanswered} unanswered.", count(desk.orders.len(), "order")),
            _ => format!("{}, {unanswered} unanswered. None from {}.", count(desk.orders.len(), "order"), galaxy_engine::kit::prose::list(silent, "or")),
        };
        let is_plain = |it: &&Docket| turn.is_closed && it.is_plain();
        let plain = Some(desk.orders.iter().filter(is_plain).count()).filter(|plain| *plain > 0);
        let grouping = (desk.design().map.is_some() && !desk.orders.is_empty()).then(|| {
            let (by, label) =
                if self.is_by_region { ("player", "Group by player") } else { ("region", "Group by region") };
            view! { <a href=here(to::REFEREE.query("by", by))>{label}</a> }
        });
        view! {
            <p>{text}</p>
            <div class="actions spaced">
                {plain
                    .map(|plain| {
                        tools
                            .button(
                                Tool::CarryOut,
                                format!("Carry out the {} with no clash", count(plain, "order")),
                                "quiet",
                                &[],
                            )
                    })}
                {turn
                    .is_closed
                    .then(|| {
                        view! {
                            <a class="button" href=here(to::REFEREE_PUBLISH)>
                                "Review and publish"
                            </a>
                        }
                    })} {grouping}
            </div>
            {(!turn.is_closed)
                .then(|| {
                    view! {
                        <div class="spaced">
                            <Guarded
                                label="Close orders"
                                warning="Those who have given none get their standing orders. Everyone is told."
                            >
                                {tools.button(Tool::Close, Tool::Close.names()[1], "danger", &[])}
                            </Guarded>
                        </div>
                    }
                })}
        }
        .into_html()
    }
}

/// `nav` is a game master's, whose page follows the orders as they come.
pub fn turn(nav: Option<&PlayerNav>, page: &Turn<'_>) -> Page {
    let (tools, desk) = (&page.tools, page.tools.desk);
    let Some(turn) = &desk.view.turn else {
        let text = "The game has not started. Make it in the other tabs, invite your players, and start it from the host’s desk.";
        let next = if desk.is_designed {
            ("Go to the host’s desk", here(to::SETTINGS))
        } else {
            ("Choose what to start from", here(to::REFEREE_FILE))
        };
        return referee_page(
            "Turn",
            None,
            view! { <div class="narrow">{tools.form.summary()}<Empty text next /></div> },
        );
    };
    let board = desk.board().filter(|board| !board.regions.is_empty()).map(|board| {
        let orders = desk.orders.iter().filter(|docket| !docket.is_answered).map(|docket| &docket.order);
        map(&board, &Marks { arrows: arrows(&board, desk.design(), &desk.published, orders), ..Marks::default() }, ())
    });
    let is_running = desk.view.winners.is_none();
    let folds = FOR_THE_TURN.into_iter().chain((turn.number > 0).then_some(Tool::Extend)).map(|tool| tools.fold(tool));
    let mark = nav.map(|nav| nav.mark.clone()).unwrap_or_default();
    let body = view! {
        {tools.form.summary()}
        <div id="desk" data-live=mark>
            {phase_line(&desk.view, page.closes_at)}
            <div class="play">
                <div>
                    <h2>"Orders"</h2>
                    {page.summary()}
                    {readiness(&desk.view)}
                    {page.orders()}
                </div>
                <div>
                    {board}
                    {is_running
                        .then(|| {
                            view! {
                                <section class="panel" id="tools">
                                    <h2>"Tools"</h2>
                                    {folds.collect_view()}
                                </section>
                                {tools.work()}
                            }
                        })}
                    {(!page.log.is_empty())
                        .then(|| {
                            view! {
                                <section>
                                    <h2>"For you alone"</h2>
                                    {notice_list(&page.log)}
                                </section>
                            }
                        })} <p>
                        <a href=here(to::ROLLS)>"Rolls and draws"</a>
                    </p>
                </div>
            </div>
        </div>
    };
    referee_page("Turn", nav, body)
}
