//! What a pressed button does to the draft.

use galaxy_engine::{
    draft::{self, Edit, Verdict},
    kit::{fields::Form, lookup::Vocabulary, phrase::Line, refusal::Refusal},
};

use super::{Step, order_form_lines};
use crate::{
    check::check,
    language::parse,
    order::{Order, Timing},
    view::View,
};

pub(super) fn read(view: &View, line: &str) -> Result<Order, Refusal> {
    parse(view, Line::new(line)?.phrase())
}

/// Where a step's orders go: before those of later phases, and before the `end` of the turn in play.
/// Returns that line's index, and the view as the lines above it leave it.
fn place_of(view: &View, lines: &[&str], step: Step) -> (usize, View) {
    let mut view = view.clone();
    let mut place: Option<(usize, View)> = None;
    if !view.incoming.is_empty() {
        return (0, view);
    }
    for (at, line) in lines.iter().enumerate() {
        let Ok(order) = read(&view, line) else { continue };
        let ends_a_missed_turn = order == Order::End && view.me.catching_up.is_some();
        let is_later = match (order.timing(), step) {
            _ if order == Order::End => true,
            (Timing::InPhase(_) | Timing::InTurn, Step::Inbox) => true,
            (Timing::InPhase(phase), _) => step.phase().is_some_and(|now| phase > now),
            _ => false,
        };
        if ends_a_missed_turn {
            place = None;
        } else if is_later && place.is_none() {
            place = Some((at, view.clone()));
        }
        if let Ok(checked) = check(&view, &order) {
            checked.foresee(&mut view);
        }
    }
    place.unwrap_or((lines.len(), view))
}

/// The view as the draft's orders before this step would leave it.
pub fn view_at(view: &View, draft: &str, step: Step) -> View {
    place_of(view, &draft::lines(draft), step).1
}

fn step_in(form: &Form, key: &str) -> Option<Step> {
    Step::find(form.get(key)?)
}

/// Checks new lines in turn. Returns them in their tidy form, what the first does, and whether any is final.
fn vet(view: &mut View, text: &str) -> Result<(Vec<String>, String, bool), Refusal> {
    draft::check_size(text)?;
    let (mut lines, mut summary, mut is_final) = (Vec::new(), None, false);
    for line in draft::lines(text).into_iter().filter(|line| !line.trim().is_empty()) {
        let order = read(view, line)?;
        lines.push(order.line(view));
        let forecast = check(view, &order)?.foresee(view);
        summary.get_or_insert(forecast.summary);
        is_final |= forecast.is_final;
    }
    Ok((lines, summary.unwrap_or_default(), is_final))
}

/// What an order form would do as it is filled in now.
pub fn try_order_form(view: &View, draft: &str, form: &Form) -> Result<String, Refusal> {
    let mut view = view_at(view, draft, step_in(form, "step").unwrap_or(Step::Inbox));
    vet(&mut view, &order_form_lines(form)?).map(|(_, summary, _)| summary)
}

/// Applies the button that sent `form`: `add` or `play` with lines, a `slip` (an order form), `remove` with a line's
/// number, `undo` with an earlier text and `undone` with what a button made of it, `go` with a step, or `do` with
/// `commit` or `end`.
pub fn edit(view: &View, text: &str, form: &Form) -> Result<Edit, Refusal> {
    let step = step_in(form, "step").unwrap_or(Step::Review);
    let mut lines = match form.get("undo") {
        Some(before) => draft::take_back(text, before, form.get("undone").map_or(text, String::as_str)),
        None => draft::lines(text.trim_end()),
    };
    let mut commit_lines = None;
    let added = match (form.get("add").or(form.get("play")), form.contains_key("slip")) {
        (Some(lines), _) => Some(lines.clone()),
        (None, true) => Some(order_form_lines(form)?),
        (None, false) => None,
    };
    let tidy;
    if let Some(added) = added {
        let (at, mut there) = place_of(view, &lines, step);
        let (vetted, _, is_final) = vet(&mut there, &added)?;
        tidy = vetted;
        if is_final && !form.contains_key("add") {
            nothing_refused(view, &lines[..at])?;
            commit_lines = Some(at + tidy.len());
        }
        lines.splice(at..at, tidy.iter().map(String::as_str));
    }
    if let Some(number) =
        form.get("remove").and_then(|number| number.parse().ok()).filter(|number| (1..=lines.len()).contains(number))
    {
        lines.remove(number - 1);
    }
    let action = form.get("do").map(String::as_str);
    if action == Some("end") && lines.last().is_none_or(|last| read(view, last) != Ok(Order::End)) {
        lines.push("end");
    }
    if matches!(action, Some("commit" | "end")) {
        commit_lines = Some(lines.len());
    }
    let text = lines.join("\n");
    draft::check_size(&text)?;
    // A commit of typed text can leave the turn anywhere, so the page chooses its step afresh.
    let step = step_in(form, "go").or(step_in(form, "step")).filter(|_| !matches!(action, Some("commit" | "end")));
    Ok(Edit { text, commit_lines, step: step.map(Step::label) })
}

fn nothing_refused(view: &View, lines: &[&str]) -> Result<(), Refusal> {
    let refused = view.clone().rehearse(lines, 1).find(|line| matches!(line.verdict, Verdict::Refused(_)));
    refused.map_or(Ok(()), |line| {
        Err(Refusal::unreadable(format!(
            "This would commit your draft, and its line {} is refused. Mend or remove that line first.",
            line.number
        )))
    })
}

/// How many of a draft's first lines are answers to attacks.
pub fn leading_answers(view: &View, draft: &str) -> usize {
    let lines = draft::lines(draft);
    let is_blank = |line: &str| Line::new(line).is_ok_and(|line| line.phrase().is_empty());
    let is_answer = |line: &&str| read(view, line).is_ok_and(|order| order.timing() == Timing::Answer);
    let opening = lines.iter().take_while(|line| is_blank(line) || is_answer(line)).count();
    lines[..opening].iter().rposition(is_answer).map_or(0, |last| last + 1)
}
