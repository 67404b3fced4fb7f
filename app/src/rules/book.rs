use leptos::prelude::*;

use crate::{
    frame::{Page, SafeHtml, heading, here, prose},
    rule_links::rule_link,
};

#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    pub html: SafeHtml,
    /// Anchors and titles, as are the rules.
    pub chapters: Vec<(String, String)>,
    pub rules: Vec<(String, String)>,
}

/// A house rule that differs from the book's default.
pub struct HouseRule {
    pub label: &'static str,
    pub value: String,
    pub rule: Option<&'static str>,
}

/// `house_rules` is given inside a campaign.
pub fn rulebook(game: &str, book: &Rulebook, house_rules: Option<Vec<HouseRule>>, changed_today: bool) -> Page {
    let pending = changed_today.then(|| view! { <p class="caution">"The house rules were changed today. The changes start when this day ends; "<a href=here("/wire")>"the wire"</a>" lists them."</p> });
    let chapter =
        |(anchor, title): &(String, String)| view! { <li><a href=format!("#{anchor}")>{title.clone()}</a></li> };
    let house_rule = |each: HouseRule| view! { <li>{format!("{}: {} ", each.label, each.value)}{each.rule.map(|id| rule_link("", id))}</li> };
    let house_rules = house_rules.map(|rules| match rules.is_empty() {
        true => view! { <p class="muted">"This campaign plays every house rule at its default."</p> }.into_any(),
        false => view! { <section class="panel"><h2>"This campaign’s house rules"</h2><ul>{rules.into_iter().map(house_rule).collect_view()}</ul></section> }.into_any(),
    });
    let title = format!("The rules of {game}");
    let body = view! {
        <div class="book">
            {heading(title.clone(), "")}
            <nav class="contents" aria-label="Contents"><h2>"Contents"</h2><ol>{book.chapters.iter().map(chapter).collect_view()}</ol></nav>
            <div class="book-text">{pending}{house_rules}{prose(book.html.clone())}</div>
        </div>
    };
    Page::new(title, body)
}
