//! The review before one press publishes a turn, or a correction.

use galaxy_engine::kit::{
    prose::{count, list},
    seat::Seat,
};
use galaxy_homebrew::{forms::Tool, view::View};
use galaxy_model::routes::to;
use leptos::prelude::*;

use super::Tools;
use crate::{
    frame::{Html, Page, forms::FormHtml, here, parts::Empty},
    homebrew::{
        map::{Marks, map},
        play::results,
        records, whole_report,
    },
    html::IntoHtml,
    turn::player_nav::referee_page,
};

fn preview(view: &View) -> Html {
    let board = view.board().filter(|board| !board.regions.is_empty()).map(|board| map(&board, &Marks::default(), ()));
    let own = view.seat.map(|_| (records::sheet(view), results(view), records::holdings(view, None)));
    let post = view.latest.as_deref().filter(|_| view.seat.is_none()).map(whole_report);
    (own, post, board, records::everything(view, None, false)).into_html()
}

/// `shown` is what `seat`, or a reader, would see; or why that cannot be worked out.
pub fn publish(tools: &Tools<'_>, seat: Option<Seat>, shown: &Result<View, String>) -> Page {
    let desk = tools.desk;
    let Some(turn) = desk.view.turn.as_ref().filter(|_| desk.view.winners.is_none()) else {
        let empty = view! { <Empty text="The game is not running, so there is nothing to publish." /> };
        return referee_page("Publish", None, view! { <div class="narrow">{tools.form.summary()}{empty}</div> });
    };
    let players = (0..).map(|seat| Some(Seat(seat))).zip(desk.view.players.iter().map(|player| player.name.as_str()));
    let viewers =
        [(None, "A reader")].into_iter().chain(players.filter(|_| !desk.is_restricted)).map(|(each, name)| {
            let link = to::REFEREE_PUBLISH.link().query_if("as", each.map(|seat: Seat| seat.0)).anchor("preview");
            view! {
                <li>
                    <a href=here(link) aria-current=(each == seat).then_some("true")>
                        {name.to_owned()}
                    </a>
                </li>
            }
        });
    let unanswered = Some(desk.orders.iter().filter(|it| !it.is_answered).count())
        .filter(|it| *it > 0 && turn.is_closed)
        .map(|it| {
            view! {
                <p class="banner wary">
                    {format!(
                        "{} no answer. Such an order has no effect, and its player is told nothing of it. ",
                        if it == 1 { "1 order has".to_owned() } else { format!("{} have", count(it, "order")) },
                    )} <a href=here(to::REFEREE)>"Back to the orders"</a>
                </p>
            }
        });
    let routines = (turn.is_closed && !desk.routines_due.is_empty())
        .then(|| view! { <p>{format!("Publishing also runs {}. The preview includes that.", list(&desk.routines_due, "and"))}</p> });
    let form = |tool: Tool| tools.form_with(tool, &tool.inputs(desk), &[]);
    let main = match turn.is_closed {
        true => view! {
            <section class="panel">
                <h2>{format!("Publish: {}", turn.title)}</h2>
                <p>
                    "Each player gets their results, everyone gets the map, the standings and a post, and the next orders open. It cannot be undone, only corrected."
                </p>
                {routines}
                {form(Tool::Publish)}
                {(turn.number > 0).then(|| tools.fold(Tool::Correct))}
            </section>
        }
        .into_html(),
        false => view! {
            <section class="panel">
                <h2>"Publish a correction"</h2>
                <p>"Orders are open. A correction publishes your work now, and leaves them open."</p>
                {form(Tool::Correct)}
                <details class="tool" open=tools.typed(Tool::Publish, "").is_some()>
                    <summary>"End the game now"</summary>
                    <p>
                        "This publishes your work, and ends the game for good. Open orders lapse, and no routine runs."
                    </p>
                    {tools.form_labelled(Tool::Publish, "End the game", &Tool::Publish.inputs(desk), &[])}
                </details>
            </section>
        }
        .into_html(),
    };
    let body = view! {
        {tools.form.summary()}
        {unanswered}
        <div class="play">
            <div>
                <section class="panel">
                    <h2>"Your work"</h2>
                    {desk.work.is_empty().then(|| view! { <p class="muted">"You have changed nothing."</p> })}
                    {tools.steps(desk.work.iter())}
                </section>
                {main}
            </div>
            <section id="preview">
                <h2>"Preview as"</h2>
                <ul class="chips">{viewers.collect_view()}</ul>
                {shown.as_ref().map_or_else(|why| view! { <p class="warning">{why.clone()}</p> }.into_html(), preview)}
            </section>
        </div>
    };
    referee_page("Publish", None, body)
}
