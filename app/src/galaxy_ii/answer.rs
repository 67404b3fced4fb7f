//! The answer to an attack, as a form that becomes a `defend` or `withdraw` order.

use galaxy_engine::{
    galaxy_ii::{
        View,
        battle::{Column, Formation},
        data::{ForceKind, Technology},
        model::{Force, Planet},
        view::Incoming,
    },
    kit::prose::{count, with_article},
};
use leptos::prelude::*;

use crate::{
    frame::{
        Html,
        forms::{FormState, hidden, post_form, submit},
        here, time,
    },
    rule_links::with_rule_links,
};

/// Tells one attack from the next, so that a late answer cannot land on the wrong one.
fn attack_key(attack: &Incoming) -> String {
    format!("{}/{}/{}", attack.force.owner.0, attack.force.name, attack.planet.name)
}

fn havens<'a>(view: &'a View, attack: &'a Incoming) -> impl Iterator<Item = &'a Planet> {
    view.me.planets.iter().filter(|planet| view.me.is_haven(planet, Some(&attack.planet)))
}

fn haven_choice(view: &View, attack: &Incoming, form: &FormState, key: String, label: &'static str) -> Html {
    let planets = havens(view, attack).map(|planet| (planet.name.to_string(), planet.name.to_string()));
    form.field(key, label)
        .select([(String::new(), "Home, or the largest safe planet".to_owned())].into_iter().chain(planets))
}

fn defence(view: &View, attack: &Incoming, form: &FormState, revision: i64, (at, force): (usize, &Force)) -> Html {
    let mut upgrades: Vec<Technology> = force.upgrades.clone();
    upgrades.sort();
    upgrades.dedup();
    let even = Formation::even(force);
    let column = |(column, number): (&Column, usize)| {
        let choices = [("none".to_owned(), "None".to_owned())]
            .into_iter()
            .chain(upgrades.iter().map(|each| (each.code(), each.name().to_owned())));
        view! {
            <fieldset>
                <legend>{format!("Column {number}")}</legend>
                {form.field(format!("units-{at}-{number}"), "Units").or(column.units.to_string()).number()}
                {form.field(format!("upgrade-{at}-{number}"), "Upgrade").or(column.upgrade.map_or_else(|| "none".to_owned(), Technology::code)).select(choices)}
            </fieldset>
        }
    };
    let content = view! {
        {hidden("revision", revision.to_string())}
        {hidden("attack", attack_key(attack))}
        {hidden("force", at.to_string())}
        <h3>{format!("Fight with {}", force.name)}</h3>
        <p class="hint">{format!("{}, {}. Place every unit.", count(force.units, "unit"), force.experience)}</p>
        <div class="columns">{even.columns().iter().zip(1..).map(column).collect_view()}</div>
        {havens(view, attack).next().map(|_| haven_choice(view, attack, form, format!("retreat-{at}"), "If beaten, fall back to"))}
        {submit(format!("Defend with {}", force.name))}
    };
    post_form(here("/turn/answer"), "option", content)
}

fn withdrawal(view: &View, attack: &Incoming, form: &FormState, revision: i64) -> Html {
    if havens(view, attack).next().is_none() {
        let text = "You have no other safe planet to withdraw to, so you must fight. A beaten force with nowhere to go is destroyed (G2-R17).";
        return view! { <p class="hint">{with_rule_links(&here("/rules"), text)}</p> }.into_any();
    }
    if attack.kind == ForceKind::Army {
        return ().into_any();
    }
    let content = view! {
        {hidden("revision", revision.to_string())}
        {hidden("attack", attack_key(attack))}
        <h3>"Or withdraw"</h3>
        <p class="hint">"All your fleets there leave without a fight, and you learn nothing of the attacker’s formation."</p>
        {haven_choice(view, attack, form, "withdraw-to".to_owned(), "Withdraw to")}
        <button type="submit" class="quiet">"Withdraw"</button>
    };
    post_form(here("/turn/answer"), "option", content)
}

pub fn answer(view: &View, form: &FormState, revision: i64) -> Html {
    let Some(attack) = view.incoming.first() else { return ().into_any() };
    let attacker = format!(
        "{}, {} {} of {}, attacks {}.",
        attack.force.name,
        with_article(attack.experience),
        attack.kind,
        view.name_of(attack.force.owner),
        attack.planet.name
    );
    let defenders = view.me.forces_at(attack.kind, &attack.planet).enumerate();
    let later = (view.incoming.len() > 1)
        .then(|| view! { <p>{format!("After this one: {}.", count(view.incoming.len() - 1, "more attack"))}</p> });
    let deadline = match view.calendar.paused {
        true => view! { "The clock is stopped while the game is paused. Otherwise" }.into_any(),
        false => view! { "Answer by "<strong>{time::moment(attack.deadline)}</strong>". After that" }.into_any(),
    };
    view! {
        <section class="panel alarm" id="answer">
            <h2>"You are under attack"</h2>
            <p class="lede">{attacker}</p>
            <p>{deadline}{with_rule_links(&here("/rules"), " your largest force there follows its standing order. Until then your other orders wait (G2-R11).")}</p>
            {later}
            {defenders.map(|each| defence(view, attack, form, revision, each)).collect_view()}
            {withdrawal(view, attack, form, revision)}
        </section>
    }
    .into_any()
}

pub fn answer_order(view: &View, form: &FormState) -> Result<String, String> {
    let settled = || "That attack has been settled already. See what happened below.".to_owned();
    let attack = view.incoming.first().filter(|attack| attack_key(attack) == form.get("attack")).ok_or_else(settled)?;
    let place = |key: &str, words: &str| {
        let planet = view.me.planets.iter().find(|planet| planet.name.as_str() == form.get(key));
        planet.map(|planet| format!(" {words} {}", planet.name.typed())).unwrap_or_default()
    };
    if !form.values.contains_key("force") {
        return Ok(format!("withdraw{}", place("withdraw-to", "to")));
    }
    let at = form.get("force");
    let force =
        at.parse().ok().and_then(|at| view.me.forces_at(attack.kind, &attack.planet).nth(at)).ok_or_else(settled)?;
    let column = |number: usize| {
        let typed = form.get(&format!("units-{at}-{number}")).trim();
        let units: u32 =
            typed.parse().map_err(|_| format!("Column {number} needs a whole number of units, not “{typed}”."))?;
        let upgrade = Technology::find(form.get(&format!("upgrade-{at}-{number}")));
        Ok(upgrade.map_or_else(|| units.to_string(), |upgrade| format!("{units} {}", upgrade.code())))
    };
    let columns = (1..=force.columns()).map(column).collect::<Result<Vec<_>, String>>()?;
    Ok(format!(
        "defend with {} formation {}{}",
        force.name.typed(),
        columns.join(" / "),
        place(&format!("retreat-{at}"), "retreat to")
    ))
}
