//! An edition's rows: how they are checked, kept and described, and that bots can play with them.

use galaxy_engine::{
    game::{Directive, Rules},
    kit::{chance::Chance, fields::Form, seat::Seat},
};
use galaxy_ii::{
    Event,
    bots::{Bot, Character},
    data::{Government, Rows},
    lab::{BotGame, Step, Study, Tally},
    model::State,
};

fn form(text: &str) -> Form {
    let pairs = text.split(';').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
}

fn rules() -> Box<dyn Rules> {
    galaxy_ii::game().rules
}

/// Something of every kind is added, changed and removed.
const EVERYTHING: &str = "government.Synod.added=on; government.Synod.votes=on; government.Synod.yields_science=3; \
    government.Synod.upkeep_food=4; government.Bureaucracy.removed=on; government.Utopia.every_operation=on; \
    improvement.academy.added=on; improvement.academy.as_laboratory=on; improvement.academy.as_observatory=on; \
    improvement.academy.minerals=1; improvement.laboratory.removed=on; improvement.mine.added=on; \
    improvement.mine.yields_minerals=3; improvement.mine.most=2; technology.Tanks.removed=on; \
    technology.Titans.added=on; technology.Titans.science=9; technology.Titans.attack=20; technology.Titans.needs=pearls; \
    planet_type.ocean.added=on; planet_type.ocean.roll=7; planet_type.ocean.food=on; planet_type.ice.removed=on; \
    unique.pearls.added=on; unique.pearls.roll=7; event.Flood.population=-2; event.Flood.yield_cut=1; \
    event.Gift.gain_science=30; event.Gift.copies=2; event.Gift.strikes=the smallest empire";

#[test]
fn a_faulty_row_is_refused_by_its_cell() {
    for (typed, key, words) in [
        ("government.Democrasy.combat=1", "name", "Did you mean “Democracy”?"),
        ("government.hive.added=on", "name", "already has something of that name"),
        ("government.<b>.added=on", "name", "starts with a letter"),
        ("government.The Most Serene and Eternal Republic.added=on", "name", "at most 31 letters"),
        ("improvement.eye on high.added=on", "name", "Orders use the word “on”"),
        ("unique.Tanks.added=on", "name", "already has something"),
        ("technology.B40.added=on", "name", "already has something"),
        ("governor.X.added=on", "name", "Choose from government, improvement"),
        ("government.Utopia.combatt=1", "name", "Did you mean “combat”?"),
        ("government.Utopia.combat=lots", "combat", "Utopia: “lots” is not a whole number from -100 to 100"),
        ("government.Utopia.votes=maybe", "votes", "is not on or off"),
        ("government.council.removed=on", "name", "every empire begins with it"),
        ("improvement.barracks.removed=on", "name", "raise a force"),
        ("technology.C3.removed=on", "name", "one more column"),
        ("unique.gold.removed=on", "needs", "Bombers: It needs gold, which is removed"),
        ("technology.Tanks.needs=cheese", "needs", "is not among the choices"),
        ("technology.Drones.target=Mauler", "target", "armies do not fight fleets"),
        ("technology.X.added=on; technology.Y.added=on", "level", "Y: X (B12) already has that level"),
        ("planet_type.ocean.added=on", "roll", "Choose a roll"),
        ("planet_type.ash.roll=7; planet_type.ice.roll=7", "roll", "already finds ash"),
        ("event.Flood.copies=11", "copies", "from 1 to 10"),
    ] {
        let faults = rules().clean_settings(&form(typed)).expect_err(typed);
        assert!(faults[0].key == key && faults[0].message.contains(words), "{typed}: {faults:?}");
    }
    let many: Form = (0..25).map(|at| (format!("government.G{at}.added"), "on".to_owned())).collect();
    assert!(rules().clean_settings(&many).unwrap_err()[0].message.contains("at most 24"));
}

#[test]
fn cleaning_keeps_only_what_differs_under_one_spelling() {
    let typed = "Governments.hive-mind.combat=+2; government.democracy.votes=yes; technology.b4.science=3; \
                 improvement.Trade  Port.added=true; improvement.Trade  Port.most=0; improvement.LAB.falls=yes";
    let kept = "hive_mind_combat=2; b4_science=3; improvement.trade port.added=on; improvement.laboratory.falls=on";
    assert_eq!(rules().clean_settings(&form(typed)), Ok(form(kept)));
    let cleaned = rules().clean_settings(&form(EVERYTHING)).unwrap();
    for settings in rules().editions().iter().map(|edition| edition.settings()).chain([cleaned]) {
        assert_eq!(rules().clean_settings(&settings).as_ref(), Ok(&settings));
    }
}

#[test]
fn saving_every_standard_row_as_it_stands_changes_nothing() {
    let mut settings = Form::new();
    for set in rules().row_sets(&Form::new()) {
        for (row, cell) in set.rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell))) {
            settings.insert(format!("{}.{}.{}", set.key, row.name, cell.key), cell.value.clone());
        }
    }
    assert!(settings.len() > 900);
    assert_eq!(rules().clean_settings(&settings), Ok(Form::new()));
    assert_eq!(rules().last_chapter(&Form::new()), None);
}

#[test]
fn the_books_tables_and_last_chapter_follow_the_rows() {
    let settings = rules().clean_settings(&form(EVERYTHING)).unwrap();
    let table = |name| rules().table(name, &settings).unwrap().concat().join(" | ");
    assert!(table("governments").contains("Synod | Yields 3 science a day | Operations, growth aside, are lost"));
    assert!(!table("governments").contains("Bureaucracy") && !table("army-upgrades").contains("Tanks"));
    assert!(table("army-upgrades").contains("Titans (B12) | 9 | 0 | pearls | 20 | 0 | No special"));
    assert!(table("improvements").contains("Mine | Yields 3 minerals a day; at most 2 on a planet"));
    assert!(
        table("exploration").contains("7 | Ocean planet | – | pearls | 8") && table("exploration").contains("9 | Void")
    );
    let chapter = rules().last_chapter(&settings).unwrap();
    for words in
        ["**Laboratory** is removed.", "**Utopia** (changed).", "The smallest empire gains 30 science. 2 copies"]
    {
        assert!(chapter.contains(words), "{chapter}");
    }
}

#[test]
fn text_that_names_what_the_referee_lacks_is_doubted() {
    let book = galaxy_ii::game().rulebook.into_owned();
    let section = "### Theocracy {#theocracy}\n\nThere is a new improvement, the shrine. Try `build shrine on Axis`.\n\n\
                   ```\nresearch prayer\ngovernment NAME\n```\n\n### Utopia {#G2-5.6}";
    let text = book.replace("### Utopia {#G2-5.6}", section);
    let doubts = rules().doubts(&text, &form("government.Hive Mind.removed=on"));
    let expected =
        ["“Theocracy” as a government", "“shrine” as an improvement", "a new improvement", "“prayer”", "“Hive Mind”"];
    assert!(
        doubts.len() == 5 && doubts.iter().zip(expected).all(|(doubt, words)| doubt.contains(words)),
        "{doubts:#?}"
    );
    let added = form("government.Theocracy.added=on; improvement.shrine.added=on; technology.Prayer.added=on");
    assert_eq!([rules().doubts(&text, &added), rules().doubts(&book, &Form::new())], [[""; 0]; 2]);
}

#[test]
fn bots_use_what_an_edition_adds_and_its_games_replay_from_what_is_stored() {
    let (mut replayed, mut orders, mut draws) = (State::default(), String::new(), Vec::new());
    let mut watch = |step: Step<'_>| {
        let stored: Vec<Event> = serde_json::from_str(&serde_json::to_string(step.events).unwrap()).unwrap();
        stored.iter().for_each(|event| replayed.apply(event));
        draws.extend(stored.iter().filter_map(|it| if let Event::Drew { name, .. } = it { Some(*name) } else { None }));
        orders.extend(step.order.map(|(_, line)| format!("{line}\n")));
        step.state.fault().map_or(Ok(()), Err)
    };
    let synod = Rows::from(form("government.Synod.added=on")).read::<Government>("synod").ok();
    let bots = Character::PLAYING.into_iter().chain([Character::Random]).map(|it| Bot::new(it, synod)).collect();
    let settings = form(&format!("{EVERYTHING}; victory_week=9"));
    let mut game = BotGame::start(bots, settings, Chance::new(1), &mut watch).unwrap();
    (0..42).for_each(|_| game.play_day(&mut watch).unwrap());

    // The standard edition takes over, and whoever has something of the old one keeps it.
    game.direct(&Directive::ChangeOptions(form("victory_week=9")), &mut watch).unwrap().unwrap();
    (0..8).for_each(|_| game.play_day(&mut watch).unwrap());
    let view = game.state.seats_in_play().into_iter().find_map(|seat: Seat| game.state.view_of(seat)).unwrap();
    assert!(view.regime().votes && !view.rows().offers(view.me.government));

    assert!(replayed == game.state);
    assert!(serde_json::from_str::<State>(&serde_json::to_string(&game.state).unwrap()).unwrap() == game.state);
    for words in ["government synod", "build academy", "build mine", "research titans"] {
        assert!(orders.contains(words), "no bot ordered “{words}”");
    }
    assert_eq!(draws.len(), 6);
    assert!(draws.chunks(3).all(|deck| deck.iter().filter(|name| name.as_str() == "Flood").count() == 1), "{draws:?}");
}

#[test]
fn the_lab_deals_an_editions_own_governments() {
    let study = Study { most_days: 20, is_audited: true, ..Study::new(form(EVERYTHING), 3) };
    let tally = (0..4).map(|number| study.play(number)).fold(Tally::default(), Tally::plus);
    assert_eq!(tally.faults, Default::default());
    assert!(tally.governments.contains_key("Synod") && !tally.governments.contains_key("Bureaucracy"));
    assert!(tally.technologies.contains_key("B12") && !tally.technologies.contains_key("B4"));
}

#[test]
fn a_homeworld_lacks_what_is_removed_and_nothing_points_to_it() {
    let settings = form("improvement.observatory.removed=on; improvement.capital.removed=on");
    let bots = Character::PLAYING.map(|it| Bot::new(it, Some(Government::HiveMind))).to_vec();
    let game = BotGame::start(bots, settings.clone(), Chance::new(1), &mut |_| Ok(())).unwrap();
    let view = game.state.view_of(Seat(0)).unwrap();
    let built: Vec<String> = view.me.planets[0].improvements().map(|it| it.to_string()).collect();
    assert_eq!(built, ["barracks", "starbase", "colony center"]);
    let next =
        galaxy_ii::screen::next(&galaxy_ii::screen::Outlook::of(&view, ""), galaxy_ii::screen::Step::Explore, true)
            .unwrap();
    assert!(next.skip > Some(galaxy_ii::screen::Step::Colonize), "{next:?}");
    assert_eq!(galaxy_ii::screen::goals(&view)[0].title, "Build somewhere to research");
    assert_eq!(Study { most_days: 20, ..Study::new(settings.clone(), 1) }.play(0).faulty, 0);

    let doubts = rules().doubts("## A\n\n{{improvement.gun.minerals}}\n\n## B {#b}\n\nAn observatory.", &settings);
    assert!(doubts[0].starts_with("{{improvement.gun.minerals}} is not") && doubts[1].ends_with("names it, in “B”."));
}
