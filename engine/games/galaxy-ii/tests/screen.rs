//! Shortcuts, the review and completion, on one mid-game empire.

use galaxy_ii::{
    View,
    data::{Listed, Technology},
    scenario::Scenario,
    screen::{Choice, Step, complete, edit, goals, screen, unused},
};
use serde_json::{Value, json};

fn view_after(steps: Value) -> View {
    let scenario = json!({"start": "2008-12-13", "options": {"victory_week": 9}, "steps": steps, "empires": [
        {"name": "Red", "army": "Axis Guard", "fleet": "Axis Squadron", "resources": {"food": 0, "energy": 20, "minerals": 4}, "planets": [
            {"name": "Axis", "population": 10, "improvements": ["barracks", "starbase", "observatory", "observatory"]},
            {"name": "Hôgdig", "type": "jungle", "population": 4},
            {"name": "Dune", "type": "desert", "population": 2}]},
        {"name": "The Blue", "homeworld": "Thain", "army": "Blue Army", "fleet": "Blue Fleet", "uncolonized": [{"name": "Axolotl"}]}]});
    let played = serde_json::from_value::<Scenario>(scenario).expect("a scenario").play().expect("a game");
    assert_eq!(played.refusals, []);
    played.views[0].clone()
}

fn shortcut(view: &View, draft: &str, step: Step, label: &str, yesterday: &[String]) -> Choice {
    screen(view, draft, step, yesterday).shortcuts.into_iter().find(|choice| choice.label == label).expect(label)
}

#[test]
fn shortcuts_do_all_that_is_legal_and_no_more() {
    let view = view_after(json!([]));
    let collect = shortcut(&view, "", Step::Economy, "Collect everywhere", &[]);
    assert_eq!(collect.lines, "collect 4 food from Hôgdig\ncollect 3 food, 3 minerals from Axis");
    assert_eq!(shortcut(&view, &collect.lines, Step::Expansion, "Grow all", &[]).lines, "grow Axis\ngrow Hôgdig");
    let explore = shortcut(&view, "", Step::Expansion, "Explore all", &[]);
    assert_eq!((explore.lines.as_str(), explore.commits), ("explore\nexplore", Ok(true)));
}

#[test]
fn same_as_yesterday_repeats_the_routine_at_todays_yields() {
    let yesterday =
        ["collect 3 food, 3 minerals from Axis", "explore as Char", "grow Axis", "move Axis Guard to Dune", "end"]
            .map(str::to_owned);
    let view = view_after(json!([{"empire": "Red", "orders": yesterday, "dice": [3, 4]}, {"days": 1}]));
    let again = shortcut(&view, "", Step::Economy, "Same as yesterday", &yesterday);
    assert_eq!(
        (again.lines.as_str(), again.commits),
        ("collect 3 food, 4 minerals from Axis\nexplore\ngrow Axis", Ok(false))
    );
}

#[test]
fn one_choice_catches_up_every_missed_turn() {
    let view = view_after(json!([{"days": 3}]));
    assert_eq!(Step::first_for(&view), Step::Inbox);
    let lines = &screen(&view, "", Step::Inbox, &[]).cards[0].groups[0].choices[0].lines;
    let after = view_after(json!([{"days": 3}, {"empire": "Red", "orders": lines, "dice": vec![1; 12]}]));
    assert_eq!((after.me.owed.len(), after.me.stock.science, Step::first_for(&after)), (0, 90, Step::Economy));
}

#[test]
fn the_review_lists_what_is_unused() {
    let view = view_after(json!([]));
    let texts: Vec<String> = unused(&view, "collect 6 food from Axis\nexplore\nreinforce Axis Guard with 4")
        .into_iter()
        .map(|each| each.text)
        .collect();
    assert_eq!(
        texts,
        [
            "1 planet can still collect or build: Hôgdig.",
            "1 planet can still build: Dune.",
            "3 planets can still grow: Axis, Hôgdig and Dune.",
            "1 exploration left.",
            "1 force can still act: Axis Squadron.",
        ]
    );
}

#[test]
fn a_final_button_will_not_commit_a_refused_line() {
    let press =
        [("step", "expansion"), ("play", "explore")].map(|(key, value)| (key.to_owned(), value.to_owned())).into();
    let refusal = edit(&view_after(json!([])), "collect 99 food from Axis", &press).unwrap_err();
    assert!(refusal.message.contains("line 1 is refused"));
}

#[test]
fn completion_knows_only_what_the_player_does() {
    let view = view_after(json!([]));
    let texts = |line| {
        complete(&view, line).into_iter().map(|each| format!("{}>{}", each.typed, each.text)).collect::<Vec<_>>()
    };
    assert_eq!(texts("col"), ["col>collect", "col>colonize"]);
    assert_eq!(texts("grow hog"), ["hog>Hôgdig"]);
    assert_eq!(texts("attack Thain with axis sq"), ["axis sq>Axis Squadron"]);
    assert_eq!(texts("offer blu")[2], "blu>The Blue");
    assert!(texts("recon planet Axo").is_empty());
}

#[test]
fn goals_tick_off_and_both_sides_remember_a_captured_planet() {
    let scenario = json!({"start": "2008-12-13", "options": {"victory_week": 9, "truce_days": 0}, "empires": [
        {"name": "Red", "homeworld": "Axis", "army": "Guard", "fleet": "Squadron"},
        {"name": "Blue", "army": "Host", "fleet": "Armada", "planets": [
            {"name": "Thain", "population": 10, "improvements": ["barracks", "starbase"]},
            {"name": "Floe", "type": "ice", "population": 1}]}],
        "steps": [
            {"empire": "Red", "orders": ["move Guard to Squadron", "end"]},
            {"days": 1},
            {"empire": "Red", "orders": ["attack Floe with Squadron then invade"]}]});
    let played = serde_json::from_value::<Scenario>(scenario).unwrap().play().unwrap();
    assert_eq!(played.refusals, []);
    let met = |seat: usize| goals(&played.views[seat]).iter().map(|goal| goal.is_met).collect::<Vec<_>>();
    assert_eq!(met(0), [true, false, false, false, true, true, true]);
    assert_eq!(met(1), [false; 7]);
    let (planet, kind) = played.views[1].me.captures.first().unwrap();
    assert_eq!((planet.name.as_str(), kind.to_string().as_str()), ("Floe", "ice"));
}

#[test]
fn research_says_what_fitting_needs_and_the_guide_avoids_what_cannot_be_fitted() {
    let view = view_after(json!([{"empire": "Red", "orders": ["build laboratory on Axis"]}]));
    let cards = screen(&view, "", Step::Expansion, &[]).cards;
    let mut choices = cards.iter().flat_map(|card| &card.groups).flat_map(|group| &group.choices);
    let fighters = choices.find(|choice| choice.label.starts_with("Research Fighters")).unwrap();
    assert!(fighters.note.contains("in attack") && fighters.note.ends_with("You lack the titanium to fit it"));
    let advice = &goals(&view)[2].advice;
    let named = view.rows().all().find(|each: &Technology| advice.contains(each.label())).unwrap();
    assert_eq!((named.level(), view.lacks_for(named)), (2, None));
}
