//! What a newcomer should try in each of their first turns.

use crate::View;

/// A title and its steps; none after the third day.
pub fn hints(view: &View) -> Option<(&'static str, Vec<String>)> {
    let (me, growth) = (&view.me, view.options.numbers.growth_food());
    let home = &me.planets.first()?.name;
    let finish = "In Review, press “End turn”. Then press “End day”, and the bots will play.".to_owned();
    let settle = match me.uncolonized.first() {
        Some(found) => {
            format!("In Expand, colonize {}. It counts towards victory at once, and can grow the same day.", found.name)
        }
        None => {
            "In Expand, explore again. Not quite half of all rolls find a planet; most others bring science.".to_owned()
        }
    };
    Some(match view.calendar.day.checked_sub(me.joined_on)? {
        0 => (
            "Your first turn",
            vec![
                format!(
                    "In Collect, take food from {home}. Each person who is not staffing a building yields one \
                     resource a day."
                ),
                format!(
                    "In Expand, grow {home} for {growth} food, then explore. Dice are final, so exploring commits \
                     your orders so far."
                ),
                finish,
            ],
        ),
        1 => (
            "Your second turn",
            vec![
                format!(
                    "A planet either collects or builds. In Collect, open “Build…” and add a second observatory on \
                     {home}: whoever finds planets first keeps them."
                ),
                settle,
                finish,
            ],
        ),
        2 => (
            "Your third turn",
            vec![
                "Collect from every planet, and grow every one that you can feed. You win by holding over two thirds \
                 of all colonies."
                    .to_owned(),
                "In Forces, minerals buy units. To take a planet, move an army aboard a fleet one day, and use \
                 “Attack, then invade…” the next."
                    .to_owned(),
                "Your truce with the bots lasts a few more days. When you fight, “Ask the adviser” suggests \
                 formations."
                    .to_owned(),
            ],
        ),
        _ => return None,
    })
}
