//! The formation adviser's answer, in a slip and in the simulator.

use galaxy_engine::{
    galaxy_ii::{battle::Advice, data::Technology, screen::Counsel},
    kit::fields::Form,
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::html::IntoHtml;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counselling {
    /// Of the formation that was asked about.
    pub key: String,
    pub assumption: String,
    pub options: Vec<Suggestion>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    formation: String,
    /// How often, the odds, and both sides' losses.
    figures: String,
    /// An address that fights it; or else the slip's fields for it, as JSON.
    way: Result<String, String>,
    is_drawn: bool,
}

impl Suggestion {
    pub(crate) fn new(advice: &Advice, way: Result<String, String>, is_drawn: bool) -> Self {
        let [share, odds, losses, killed] =
            [100.0 * advice.share, 100.0 * advice.odds, advice.losses, advice.enemy_losses]
                .map(|figure| figure.round() as u32);
        let how_often = if share < 100 { format!(" Choose it {share}% of the time.") } else { String::new() };
        let figures = format!("Wins {odds}%. Expect to lose {losses}, and they {killed}.{how_often}");
        Self { formation: advice.formation.to_string(), figures, way, is_drawn }
    }
}

impl Counselling {
    /// Also fills the drawn formation in to the slip's fields.
    pub fn for_slip(slip: &mut Form, counsel: Counsel, drawn: Option<&Advice>) -> Self {
        let key = slip.get("advise").cloned().unwrap_or_default();
        let fields = |advice: &Advice| -> Form {
            let columns = advice.formation.columns().iter().zip(1..);
            columns
                .flat_map(|(column, place)| {
                    [
                        (format!("{key}.{place}b#"), column.units.to_string()),
                        (format!("{key}.{place}c"), column.upgrade.map(Technology::code).unwrap_or_default()),
                    ]
                })
                .collect()
        };
        slip.extend(drawn.map(fields).unwrap_or_default());
        let option = |advice| {
            Suggestion::new(
                advice,
                Err(serde_json::to_string(&fields(advice)).unwrap_or_default()),
                Some(advice) == drawn,
            )
        };
        Self { options: counsel.advice.iter().map(option).collect(), assumption: counsel.assumption, key }
    }

    pub(crate) fn view(&self) -> AnyView {
        let option = |option: &Suggestion| {
            let action = match option.way.clone() {
                Ok(href) => view! { <a class="button quiet" href=href>"Fight it"</a> }.into_html(),
                Err(fields) => view! { <button type="button" class="quiet scripted" data-fields=fields data-drawn=option.is_drawn.then_some("yes")>"Use it"</button> }.into_html(),
            };
            let drawn = (option.is_drawn && self.options.len() > 1)
                .then(|| (" ", view! { <span class="tag done">"Drawn for you"</span> }));
            view! { <li><span><strong>{option.formation.clone()}</strong>{drawn}<br />{option.figures.clone()}</span>{action}</li> }
        };
        let note = match self.options.len() {
            1 => "Column 1 is first. No other formation that was tried does better.",
            _ => {
                "Column 1 is first. Any one formation can be beaten by a rival who expects it, so vary yours by these shares."
            }
        };
        view! { <div class="advice"><p>{self.assumption.clone()}</p><ul class="rows">{self.options.iter().map(option).collect_view()}</ul><p class="hint">{note}</p></div> }.into_html()
    }
}
