//! Bots, and the lab that they play in.

use galaxy_engine::{game::BotCall, kit::chance::Chance};
use galaxy_homebrew::{
    forms::Tool,
    workshop::{Study, Tally},
};

use crate::table::{Table, holds, shipped};

fn orders(table: &Table, seat: u8, character: &str) -> String {
    let (game, view) = (galaxy_homebrew::game(), table.view(seat));
    let call = BotCall {
        character,
        is_caretaker: false,
        motion: None,
        takes_turn: true,
        view: &view,
        findings: &[],
        leaning: 0,
    };
    game.rules.bots().unwrap().orders(call, &mut Chance::new(5))
}

#[test]
fn bots_give_legal_orders_in_games_with_no_script() {
    for id in ["map-campaign", "league", "hidden-roles"] {
        let mut table = Table::playing(id, 3);
        for (seat, character) in (0..).zip(["searching", "quick", "random"]) {
            let orders = orders(&table, seat, character);
            table.order(seat, &orders).unwrap();
        }
        assert!(table.is_closed() && !table.desk().orders.is_empty(), "{id}");
    }
    // Its standings are all that it has to go by.
    holds(&orders(&Table::playing("map-campaign", 3), 0, "searching"), "march Fell Riders to");
}

#[test]
fn a_caretaker_lets_its_players_orders_stand() {
    let mut table = Table::playing("map-campaign", 2);
    table.order(0, "fortify Highfell").unwrap();
    assert_eq!(orders(&table, 0, "searching"), "ready");
}

#[test]
fn a_bot_acts_on_what_it_knows_and_on_nothing_else() {
    let village = |wolf: &str, is_exposed: bool| {
        let mut table = Table::of(shipped("nightfall")).start(5, false);
        table.change("villager.role", "set", "Wolf", wolf).unwrap();
        if is_exposed {
            table.ok(Tool::Reveal, &[("what", "villager.role"), ("names", wolf), ("everyone", "yes")]);
        }
        table.ok(Tool::Publish, &[]);
        orders(&table, 0, "searching")
    };
    let wolves = ["Birch", "Cedar", "Elm"];
    assert_eq!(wolves.map(|wolf| village(wolf, true)), wolves.map(|wolf| format!("accuse {wolf}\nready")));
    assert_eq!(wolves.map(|wolf| village(wolf, false)), [(); 3].map(|()| village("Dogwood", false)));
}

#[test]
fn a_study_depends_on_its_seeds_alone_and_counts_seats_teams_and_orders() {
    let file = shipped("nightfall");
    let study =
        Study { players: 6, lineup: "wolves=quick,random".parse().unwrap(), is_audited: true, ..Study::of(&file) };
    let play = |seeds: Vec<u64>| {
        seeds.into_iter().filter_map(|seed| study.play(seed, None)).fold(Tally::default(), Tally::plus)
    };
    let tally = play((1..=12).collect());
    assert_eq!(tally, play((1..=12).rev().collect()));
    assert_eq!((tally.finished(), tally.faulty, tally.seats.len()), (12, 0, 6));
    assert_eq!(tally.teams["Wolves"].wins + tally.teams["Village"].wins, 12);
    assert_eq!((tally.strategies["quick"], tally.strategies["random"].seats), (tally.teams["Wolves"], 60));
    let five = Study { players: 5, ..study.clone() }.play(1, None).unwrap();
    assert!(five.unused(&file.design).contains(&"guard"));
}
