//! Typed drafts: how lines are read, what a refusal says, and how much of a faulty draft is applied.

use galaxy_engine::{
    draft::{MAX_DRAFT_LINES, Verdict},
    game::{Commit, Directive, Leniency, State},
    kit::{dice::Dice, seat::Seat},
};
use galaxy_ii::View;

const ME: Seat = Seat(0);

fn new_game() -> Box<dyn State> {
    let entry = |names: [&str; 4]| {
        ["name", "homeworld", "army", "fleet"].map(str::to_owned).into_iter().zip(names.map(str::to_owned)).collect()
    };
    let entries = vec![
        entry(["The Dominion", "Hôgdig", "Road to Ruin", "Fred’s \"No. #1\""]),
        entry(["Tharinian Republic", "Thain", "Crusaders", "High Fleet"]),
    ];
    let start =
        Directive::Start { date: jiff::civil::date(2008, 12, 13), paused: false, options: Default::default(), entries };
    let mut game = galaxy_ii::game().rules.new_state();
    game.direct(&start, &mut Dice::seeded([0; 32]), 0).expect("a start");
    game
}

fn commit(game: &mut (dyn State + 'static), draft: &str, leniency: Leniency, dice: &[u8]) -> Commit {
    game.commit(ME, draft, leniency, &mut Dice::scripted([0; 32], dice), 0).expect("JSON")
}

fn view(game: &dyn State) -> View {
    game.view(ME).expect("my seat").downcast::<View>().expect("an empire").clone()
}

fn refusal_of(line: &str) -> String {
    commit(&mut *new_game(), line, Leniency::AllOrNothing, &[])
        .refusal
        .map(|(_, refusal)| refusal.message)
        .unwrap_or_default()
}

#[test]
fn a_draft_as_people_type_it_does_what_a_clean_one_does() {
    let clean = "build capital on Hôgdig\ngrow Hôgdig\nmove \"Road to Ruin\" to \"Fred’s \"\"No. #1\"\"\"\noffer \
                 Tharinian Republic 1 minerals for 2 energy";
    let typed = "\u{FEFF}  BUILD a Capitol on ho\u{302}gdig.\r\n\r\n# then\r- Grow\u{A0}hogdig   # again\nmove road \
                 to ruin to “Fred's \"\"no. #1\"\"”\noffer the tharinian republic: 1 Mineral for 2 energies";
    let [clean, typed] = [clean, typed].map(|draft| {
        let mut game = new_game();
        let commit = commit(&mut *game, draft, Leniency::AllOrNothing, &[]);
        assert_eq!((commit.refusal, commit.entries.len()), (None, 4));
        game.snapshot().unwrap()
    });
    assert_eq!(clean, typed);
}

#[test]
fn a_misspelt_word_or_name_gets_a_suggestion() {
    for (line, suggestion) in [
        ("colect 3 food from Hôgdig", "“collect "),
        ("collect 3 fod from Hôgdig", "“food”"),
        ("grow Hogdug", "“Hôgdig”"),
        ("build obsrvatory on Hôgdig", "“observatory”"),
        ("research figters", "“Fighters”"),
        ("government utopai", "“Utopia”"),
        ("attack Thian with Road to Ruin", "“Thain”"),
        ("offer Tharinan Republic 3 food", "“Tharinian Republic”"),
    ] {
        assert!(refusal_of(line).contains(&format!("Did you mean {suggestion}")), "{line}: {}", refusal_of(line));
    }
}

#[test]
fn a_refusal_says_what_would_be_allowed() {
    assert!(refusal_of("collect 9 food from Hôgdig").contains("at most 5"));
    assert!(refusal_of("standing Road to Ruin formation 5 / 5").contains("formation 10 medics"));
    assert!(refusal_of("reinforce Road to Ruin with 99999999999999999999").contains("1 to 1000000"));
}

#[test]
fn a_faulty_draft_changes_nothing_and_names_its_line() {
    for (draft, line) in
        [("grow Hôgdig\n\ngrow Hôgdig", 3), ("explore\nfly away", 2), ("explore\ngrow Hôgdig\ngrow Hôgdig", 3)]
    {
        let mut game = new_game();
        let commit = commit(&mut *game, draft, Leniency::AllOrNothing, &[]);
        assert_eq!((commit.refusal.map(|(line, _)| line), commit.rest.as_str()), (Some(line), draft));
        assert_eq!(game.snapshot().unwrap(), new_game().snapshot().unwrap());
    }
}

#[test]
fn a_roll_stands_even_if_what_was_staked_on_it_is_refused() {
    let draft = "collect 5 food from Hôgdig\nexplore as Traxon\ngrow Hôgdig\ncolonize Traxon";
    let mut game = new_game();
    assert!(matches!(game.view(ME).unwrap().preview(draft)[3].verdict, Verdict::Unsure(_)));
    let unlucky = commit(&mut *game, draft, Leniency::AllOrNothing, &[1, 1]);
    assert_eq!((unlucky.entries.len(), unlucky.rest.as_str()), (2, "grow Hôgdig\ncolonize Traxon"));
    assert_eq!((view(&*game).me.stock.science, view(&*game).me.stock.food), (20, 10));

    let lucky = commit(&mut *new_game(), draft, Leniency::AllOrNothing, &[6, 6, 3, 4]);
    assert_eq!((lucky.entries.len(), lucky.refusal), (4, None));
}

#[test]
fn at_the_days_end_a_draft_runs_as_far_as_it_is_legal() {
    let commit = commit(&mut *new_game(), "grow Hôgdig\ngrow Hôgdig\nend", Leniency::AsFarAsLegal, &[]);
    assert_eq!((commit.entries.len(), commit.rest.as_str()), (1, "grow Hôgdig\nend"));
}

#[test]
fn oversized_input_is_refused_with_its_limit() {
    assert!(refusal_of(&"file report\n".repeat(MAX_DRAFT_LINES + 1)).contains("at most 1000 lines"));
    assert!(refusal_of(&format!("grow {}", "a".repeat(501))).contains("at most 500 characters"));
    assert!(refusal_of(&format!("explore as {}", "a".repeat(61))).contains("at most 60 characters"));
    assert!(refusal_of(&format!("attack {}", "with against formation ".repeat(20))).contains("too many ways"));
}
