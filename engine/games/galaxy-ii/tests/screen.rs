//! The next step, the chart, shortcuts and completion, on one mid-game empire.

use galaxy_engine::kit::fields::Form;
use galaxy_ii::{
    View,
    data::{Listed, Technology},
    scenario::Scenario,
    screen::{
        Action, Choice, Focus, Hearsay, Outlook, Sheet, Spot, Step,
        chart::{Mark, SPACING, chart},
        complete, edit, goals, next, sheet, standing, tips,
    },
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

fn opened(view: &View, draft: &str, focus: &str, yesterday: &[String]) -> Sheet {
    sheet(&Outlook::of(view, draft), &Spot::read(focus).focus, &Hearsay::default(), yesterday).expect(focus)
}

fn shortcut(view: &View, draft: &str, label: &str, yesterday: &[String]) -> Choice {
    opened(view, draft, "planets", yesterday).shortcuts.into_iter().find(|choice| choice.label == label).expect(label)
}

fn action(view: &View, draft: &str, from: Step) -> Action {
    next(&Outlook::of(view, draft), from, false).expect("a next step").action
}

fn proposed(view: &View, draft: &str, from: Step) -> Choice {
    let Action::Give(choice) = action(view, draft, from) else { panic!("no choice is put forward") };
    choice
}

fn add(view: &View, draft: &str, lines: &str) -> String {
    edit(view, draft, &Form::from([("add".to_owned(), lines.to_owned())])).expect(lines).text
}

#[test]
fn the_next_step_goes_through_the_routine_and_warns_before_dice() {
    let view = view_after(json!([]));
    let collect = proposed(&view, "", Step::default());
    assert_eq!(collect.lines, "collect 4 food from Hôgdig\ncollect 3 food, 3 minerals from Axis");
    let grow = proposed(&view, &collect.lines, Step::default());
    assert_eq!(grow.lines, "grow Axis\ngrow Hôgdig");
    let draft = add(&view, &collect.lines, &grow.lines);
    let explore = proposed(&view, &draft, Step::default());
    assert_eq!((explore.lines.as_str(), explore.commits), ("explore\nexplore", Ok(true)));

    let warning = |draft, from| next(&Outlook::of(&view, draft), from, false).unwrap().warning;
    assert_eq!(warning("", Step::Collect), None);
    assert_eq!(
        warning(&draft, Step::Explore).unwrap(),
        "This cannot be undone. It also carries out your draft up to itself."
    );
    assert!(warning("", Step::Explore).unwrap().ends_with("2 planets can still collect: Axis and Hôgdig."));
    assert_eq!(action(&view, &draft, Step::End), Action::EndTurn("End turn"));
    assert!(matches!(action(&view, "grow Nowhere", Step::End), Action::Open(_, Spot { focus: Focus::Orders, .. })));
    assert_eq!(action(&view_after(json!([{"empire": "Red", "orders": "end"}])), "", Step::default()), Action::Wait);
}

#[test]
fn a_planets_buttons_each_write_into_their_own_phase() {
    let view = view_after(json!([]));
    let mut draft = "reinforce Axis Guard with 1\nend".to_owned();
    for (planet, label) in [("0.Hôgdig", "Collect 4 food"), ("0.Dune", "Grow"), ("0.Axis", "Collect 6 energy")] {
        let card = opened(&view, &draft, planet, &[]).cards.remove(0);
        let choice = card.groups.iter().flat_map(|group| &group.choices).find(|it| it.label == label).expect(label);
        draft = add(&view, &draft, &choice.lines);
    }
    let expected =
        "collect 4 food from Hôgdig\ncollect 6 energy from Axis\ngrow Dune\nreinforce Axis Guard with 1\nend";
    assert_eq!(draft, expected);
}

#[test]
fn a_spot_is_read_as_it_is_written_whatever_the_name() {
    for text in ["grow~0.Axis", "end~force.Mr. Smith's ~ Own", "build~12.end~chart", "collect~rival.3", "end~unused"] {
        assert_eq!(Spot::read(text).to_string(), text);
    }
    assert_eq!(Spot::read("grow~chart").going_to("0.A~b").to_string(), "grow~0.A~b");
    assert_eq!(Spot::read("999.Axis"), Spot::default());
}

#[test]
fn the_standing_counts_known_colonies_and_tips_lead_somewhere() {
    let view = view_after(json!([]));
    assert_eq!(standing(&view), "You hold 3 of the 4 colonies that you know of. You lead. It takes 3 to win.");
    let tips = tips(&view);
    assert_eq!(tips.len(), 2);
    assert!(tips.iter().all(|tip| opened(&view, "", &tip.link.1.to_string(), &[]).cards.len() == 1));
}

fn place_of<'a>(marks: &'a [Mark], focus: &str) -> Option<&'a Mark> {
    marks.iter().find(|mark| mark.focus.to_string() == focus)
}

#[test]
fn planets_keep_their_places_as_others_are_found_settled_and_lost() {
    let play = |steps: Value| {
        let scenario = json!({"start": "2008-12-13", "options": {"victory_week": 9, "truce_days": 0}, "steps": steps, "empires": [
            {"name": "Red", "homeworld": "Axis", "army": "Guard", "fleet": "Squadron"},
            {"name": "Blue", "army": "Host", "fleet": "Armada", "planets": [
                {"name": "Thain", "population": 10, "improvements": ["barracks", "starbase", "observatory", "colony center"]},
                {"name": "Floe", "population": 1}, {"name": "Moor", "population": 1}]}]});
        let played = serde_json::from_value::<Scenario>(scenario).unwrap().play().unwrap();
        assert_eq!(played.refusals, []);
        [0, 1].map(|seat| chart(&played.views[seat], &Hearsay::default()))
    };
    let steps = [
        json!({"empire": "Blue", "orders": ["explore as Abyss", "colonize Abyss", "end"], "dice": [6, 6, 3, 4]}),
        json!({"empire": "Red", "orders": ["move Guard to Squadron", "end"]}),
        json!({"days": 1}),
        json!({"empire": "Red", "orders": ["attack Floe with Squadron then invade"]}),
        json!({"days": 7}),
    ];
    let (before, unreported, after) = (play(json!([])), play(json!(steps[..4])), play(json!(steps)));
    assert!(place_of(&unreported[0], "1.Abyss").is_none() && place_of(&unreported[1], "1.Abyss").is_some());
    for (before, after) in before.iter().zip(&after) {
        for planet in ["0.Axis", "1.Thain", "1.Moor"] {
            assert_eq!(place_of(before, planet).unwrap().place, place_of(after, planet).unwrap().place, "{planet}");
        }
        assert!(place_of(after, "1.Floe").is_none() && place_of(after, "0.Floe").is_some());
        assert!(place_of(after, "1.Abyss").is_some());
    }
}

#[test]
fn no_two_marks_crowd_each_other_whatever_the_number_of_empires() {
    for seats in [2, 3, 6, 12] {
        let empire = |seat| {
            let planets: Vec<Value> =
                (0..30).map(|at| json!({"name": format!("P{seat} {at}"), "population": 3})).collect();
            json!({"name": format!("E{seat}"), "planets": planets, "armies": [], "fleets": []})
        };
        let scenario =
            json!({"start": "2008-12-13", "steps": [], "empires": (0..seats).map(empire).collect::<Vec<_>>()});
        let played = serde_json::from_value::<Scenario>(scenario).unwrap().play().unwrap();
        let point = |mark: &Mark| {
            let (sin, cos) = f64::from(mark.place.degrees).to_radians().sin_cos();
            (f64::from(mark.place.radius) * sin, f64::from(mark.place.radius) * cos)
        };
        let points: Vec<_> = chart(&played.views[1], &Hearsay::default()).iter().map(point).collect();
        assert_eq!(points.len(), 31 * seats - 1);
        let gaps = points
            .iter()
            .enumerate()
            .flat_map(|(at, a)| points[..at].iter().map(move |b| (a.0 - b.0).hypot(a.1 - b.1)));
        let least = gaps.fold(f64::MAX, f64::min);
        assert!(least > 0.8 * f64::from(SPACING), "{least} among {seats}");
    }
}

#[test]
fn same_as_yesterday_repeats_the_routine_at_todays_yields() {
    let yesterday =
        ["collect 3 food, 3 minerals from Axis", "explore as Char", "grow Axis", "move Axis Guard to Dune", "end"]
            .map(str::to_owned);
    let view = view_after(json!([{"empire": "Red", "orders": yesterday, "dice": [3, 4]}, {"days": 1}]));
    let again = shortcut(&view, "", "Same as yesterday", &yesterday);
    assert_eq!(
        (again.lines.as_str(), again.commits),
        ("collect 3 food, 4 minerals from Axis\nexplore\ngrow Axis", Ok(false))
    );
}

#[test]
fn one_choice_catches_up_every_missed_turn() {
    let view = view_after(json!([{"days": 3}]));
    let lines = proposed(&view, "", Step::End).lines;
    let after = view_after(json!([{"days": 3}, {"empire": "Red", "orders": lines, "dice": vec![1; 12]}]));
    assert_eq!((after.me.owed.len(), after.me.stock.science), (0, 90));
    assert_eq!(proposed(&after, "", Step::default()).label, "Collect everywhere");
}

#[test]
fn the_review_lists_what_is_unused() {
    let view = view_after(json!([]));
    let unused = opened(&view, "collect 6 food from Axis\nexplore\nreinforce Axis Guard with 4", "unused", &[]);
    let texts: Vec<String> = unused.cards.into_iter().map(|each| each.title).collect();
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
    let press = Form::from([("play".to_owned(), "explore".to_owned())]);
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
    let cards = opened(&view, "", "empire", &[]).cards;
    let mut choices = cards.iter().flat_map(|card| &card.groups).flat_map(|group| &group.choices);
    let fighters = choices.find(|choice| choice.label.starts_with("Research Fighters")).unwrap();
    assert!(fighters.note.contains("in attack") && fighters.note.ends_with("You lack the titanium to fit it"));
    let advice = &goals(&view)[2].advice;
    let named = view.rows().all().find(|each: &Technology| advice.contains(each.label())).unwrap();
    assert_eq!((named.level(), view.lacks_for(named)), (2, None));
}
