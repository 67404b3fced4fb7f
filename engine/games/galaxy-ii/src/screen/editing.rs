//! What a pressed button does to the draft.

use galaxy_engine::{
    draft::{self, Edit},
    kit::{fields::Form, phrase::Line, refusal::Refusal},
};

use super::{Focus, Outlook, Spot, order_form_lines};
use crate::{
    check::check,
    language::parse,
    order::{Order, Timing},
    view::View,
};

pub(super) fn read(view: &View, line: &str) -> Result<Order, Refusal> {
    parse(view, Line::new(line)?.phrase())
}

/// Checks new lines in turn. Returns them in their tidy form, what the first does, and whether any is final.
fn vet(view: &mut View, text: &str) -> Result<(Vec<String>, String, bool), Refusal> {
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
pub fn try_order_form(outlook: &Outlook, form: &Form) -> Result<String, Refusal> {
    let line = order_form_lines(form)?;
    vet(&mut outlook.place_for(&line)?.1.clone(), &line).map(|(_, summary, _)| summary)
}

/// Applies the button that sent `form`: `add` or `play` with lines, a `slip` (an order form), `remove` with a line's
/// number, `undo` with an earlier text and `undone` with what a button made of it, `go` with a spot, or `do` with
/// `preview`, `commit` or `end`. `step` is the spot that it was sent from.
pub fn edit(view: &View, text: &str, form: &Form) -> Result<Edit, Refusal> {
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
        draft::check_size(&added)?;
        let outlook = Outlook::of(view, &lines.join("\n"));
        let (at, mut there) = outlook.place_for(draft::lines(added.trim()).first().unwrap_or(&""))?.clone();
        let (vetted, _, is_final) = vet(&mut there, &added)?;
        tidy = vetted;
        if is_final && !form.contains_key("add") {
            nothing_refused(&outlook, at)?;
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
    let spot = Spot::read(form.get("step").map_or("", String::as_str));
    let spot = match (form.get("go"), action) {
        // A commit of typed text can leave the turn anywhere, so the routine starts afresh.
        (_, Some("commit" | "end")) => Spot::default(),
        (Some(to), _) => spot.going_to(to),
        _ if action == Some("preview") || form.contains_key("remove") => Spot { focus: Focus::Orders, ..spot },
        // What came of it must be seen, and on a phone a sheet would cover that.
        _ if commit_lines.is_some() => Spot { focus: Focus::Chart, ..spot },
        _ => spot,
    };
    Ok(Edit { text, commit_lines, step: (spot != Spot::default()).then(|| spot.to_string()) })
}

/// Among the draft's first `count` lines.
fn nothing_refused(outlook: &Outlook, count: usize) -> Result<(), Refusal> {
    outlook.refused().filter(|(number, _)| *number <= count).map_or(Ok(()), |(number, _)| {
        Err(Refusal::unreadable(format!(
            "This would commit your draft, and its line {number} is refused. Mend or remove that line first."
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
