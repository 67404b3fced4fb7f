//! Whole games between bots and random players, upset by pauses, absences, resignations and rulings.

use std::collections::BTreeSet;

use galaxy_engine::{
    game::Directive,
    kit::{
        chance::Chance,
        fields::{FieldKind, Form},
        lookup::Vocabulary,
        seat::Seat,
    },
};
use galaxy_ii::{
    bots::{Bot, Character, Skill},
    data::{Government, Listed},
    lab::{BotGame, Step, Study, Tally, Watcher},
    model::State,
};

use super::{change_secrets, random_play, seeds};

fn upset(game: &mut BotGame, rulings: &mut u32, watch: Watcher<'_>) -> Result<(), String> {
    let Some(seat) = game.chance.pick(game.state.seats_in_play()) else { return Ok(()) };
    let numbers = galaxy_ii::game()
        .forms
        .remedies
        .into_iter()
        .flat_map(|(_, fields)| fields)
        .filter(|field| matches!(field.kind, FieldKind::Number { .. }));
    let terms: Form =
        game.chance.pick(numbers).into_iter().map(|field| (field.key.to_owned(), "2".to_owned())).collect();
    match game.chance.below(40) {
        0..10 => {
            *rulings += u32::from(game.direct(&Directive::Remedy { ruling: *rulings, seat, terms }, watch)?.is_ok())
        }
        10..14 if *rulings > 0 => drop(game.direct(&Directive::Reverse { ruling: *rulings - 1 }, watch)?),
        14 if !game.state.calendar.paused => game.give(seat, "resign", watch)?,
        15 => drop(game.direct(&Directive::ExpelByRuling(seat), watch)?),
        16 => game.bots[seat.index()].motion = Some(Vec::new()),
        17 => game.bots[seat.index()].is_caretaker = true,
        _ => {}
    }
    Ok(())
}

/// It fails if a bot's order is refused, or if a turn comes to a stand with nobody able to act.
fn play(seed: u8, days: u32, watch: Watcher<'_>) -> Result<u32, String> {
    let mut chance = Chance::new(seed.into());
    let bots = (0..6).map(|seat| {
        let character = Character::ALL[(seat + usize::from(seed)) % Character::ALL.len()];
        Bot::new(character, chance.pick(character.governments(&Default::default())))
    });
    let bots = bots.collect();
    let options = [
        ("reports", ["automatic", "filed"]),
        ("wire", ["public", "off"]),
        ("truce_days", ["0", "12"]),
        ("blockade_on_arrival", ["on", "off"]),
    ];
    let options = options.map(|(key, values)| (key.to_owned(), values[chance.index(2)].to_owned())).into();
    let mut game = BotGame::start(bots, options, chance, watch)?;
    let (mut rulings, away) = (0, u32::from(seed % 5) + 1);
    for day in 0..days {
        if game.state.winners.is_some() {
            break;
        }
        upset(&mut game, &mut rulings, watch)?;
        for seat in
            game.state.seats_in_play().into_iter().filter(|seat| *seat != Seat(0) || !(3..3 + away).contains(&day))
        {
            game.play_turn(seat, watch)?;
        }
        let pause_next = game.chance.one_in(12);
        game.end_day(pause_next, watch)?;
    }
    Ok(rulings)
}

#[test]
fn after_every_step_the_game_is_sound_replays_and_leaks_nothing() {
    let (mut steps, mut rulings, is_long) = (0, 0, seeds().len() > 10);
    for seed in seeds().take(if is_long { usize::MAX } else { 4 }) {
        let (mut replayed, mut chance) = (State::default(), random_play::Chance::new(seed));
        let mut watch = |Step { state, order, events }: Step<'_>| {
            assert_eq!(state.fault(), None, "seed {seed}, after {order:?}");
            events.iter().for_each(|event| replayed.apply(event));
            assert!(replayed == *state, "seed {seed}, after {order:?}");
            if let Some(viewer) = chance.pick(state.seats_in_play())
                && let Some(rival) = chance.pick(state.seats_in_play().into_iter().filter(|rival| *rival != viewer))
            {
                let mut other_world = state.clone();
                change_secrets(&mut other_world, rival, viewer, &mut chance);
                assert!(other_world.view_of(viewer) == state.view_of(viewer), "seed {seed}, after {order:?}");
            }
            steps += 1;
            Ok(())
        };
        rulings += play(seed, if is_long { 365 } else { 24 }, &mut watch)
            .unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    }
    assert!(steps > 3000 && rulings > 3, "{steps} steps, {rulings} rulings");
}

/// Lifting a blockade is too rare to wait for, and has a position of its own in the bots' tests.
#[test]
fn between_them_the_bots_give_every_kind_of_order() {
    const WORDS: &str = "collect build demolish explore rename colonize migrate grow research recon government \
                         reinforce upgrade move attack blockade defend withdraw standing disband offer accept \
                         decline cancel recall return file resign vote catch skip end";
    let mut unseen: BTreeSet<&str> = WORDS.split_whitespace().collect();
    for seed in 0..60 {
        let mut watch = |step: Step<'_>| {
            let is_bot = |(seat, _): &(Seat, &str)| {
                Character::ALL[(seat.index() + usize::from(seed)) % Character::ALL.len()] != Character::Random
            };
            // A resignation that the test gives comes before the bot's turn, and a bot's own comes late in the game.
            let is_own = |(_, line): &(Seat, &str)| *line != "resign" || step.state.calendar.day > 30;
            step.order
                .filter(is_bot)
                .filter(is_own)
                .inspect(|(_, line)| _ = unseen.remove(line.split(' ').next().unwrap()));
            Ok(())
        };
        play(seed, 60, &mut watch).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        if unseen.is_empty() {
            return;
        }
    }
    panic!("no bot gave {unseen:?}");
}

fn results(study: &Study, games: u64) -> Tally {
    let tally = (0..games).map(|number| study.play(number)).fold(Tally::default(), Tally::plus);
    assert_eq!(tally.faults, Default::default());
    tally
}

#[test]
fn bots_finish_their_games_under_every_government_and_with_every_technology() {
    let tally = results(&Study { is_audited: true, ..Study::new(Form::new(), 2008) }, 8);
    assert!(tally.finished() >= 7 && tally.governments.len() == Government::standard().count());
    assert_eq!(tally.technologies.iter().filter(|(_, [_, fitted])| *fitted == 0).collect::<Vec<_>>(), []);
}

#[test]
fn every_character_beats_a_random_player() {
    for character in Character::PLAYING {
        let tally = results(
            &Study {
                seats: [character, Character::Random].map(|it| (Some(it), Skill::Hard)).to_vec(),
                ..Study::new(Form::new(), 7)
            },
            100,
        );
        assert!(tally.characters[character.label()].wins >= 95, "{:?}", tally.characters);
    }
}

#[test]
fn each_strength_beats_the_one_below() {
    for [weaker, stronger] in [[Skill::Easy, Skill::Normal], [Skill::Normal, Skill::Hard]] {
        let seats = [weaker, stronger].repeat(2).into_iter().map(|skill| (Some(Character::Warlord), skill)).collect();
        let tally = results(&Study { seats, most_days: 80, ..Study::new(Form::new(), 11) }, 12);
        let weakers = tally.characters[&format!("{weaker} warlord")].wins;
        assert!(2 * weakers < tally.finished(), "{:?}", tally.characters);
    }
}
