//! Bots at a tabletop game: seated, minding a seat, and in practice.

use crate::harness::{Database, Server, THURSDAY, Table, eventually};

const ORDERS: &str = "galactic-orders";

#[test]
fn a_seated_bot_moves_as_soon_as_it_is_awaited() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2);
    table.host().post("/c/war/settings/seats", &[("do", "seat-bot"), ("character", "quick")]).is(200);
    let table = table.start();
    table.default_until("Round 2");
    table.server.guest().get("/c/war/table").says("(bot)").says("Round 2").omits("(bot) must");
}

#[test]
fn a_bot_minds_a_seat_only_while_somebody_is_there_to_play_with() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2).start();
    table.default_until("Round 1, turn 1");
    let (absent, present) = (table.awaited(), 1 - table.awaited());
    table.players[absent].post("/c/war/seat", &[("do", "mind")]).is(200);
    assert_eq!(table.awaited(), present);
    table.players[present].post("/c/war/seat", &[("do", "mind")]).is(200);
    table.server.guest().get("/c/war/table").says("Round 1,").omits("The game is over");
}

#[test]
fn an_absence_costs_one_wait_and_ends_with_a_tap() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2).start();
    table.default_until("Round 1, turn 1");
    let (absent, present) = (table.awaited(), 1 - table.awaited());
    table.server.set_clock("2027-01-08T13:00:00Z");
    eventually("a default", || table.players[absent].turn().has("until your next order"));
    for _ in 0..6 {
        assert_eq!(table.awaited(), present);
        table.give_default();
    }
    let absent = &table.players[absent];
    absent.get("/inbox").says("Open the table to take over again");
    absent.send_slip(&absent.turn(), "I am back", &[]).is(200).says("is back").omits("until your next order");
}

#[test]
fn the_host_calls_a_bot_only_for_a_player_who_is_away() {
    let table = Table::lobby(Database::sqlite(), ORDERS, 2).start();
    table.default_until("Round 1, turn 1");
    if table.awaited() == 0 {
        table.give_default();
    }
    let call =
        || table.host().post("/c/war/settings/seats", &[("do", "mind"), ("empire", &table.entrant(1).id.to_string())]);
    call().is(422).says("has not run out of time");
    table.server.set_clock("2027-01-08T13:00:00Z");
    eventually("a default", || table.players[1].turn().has("until your next order"));
    call().is(200);
    table.host().turn().says("A bot minds Bo").omits("Away");
}

#[test]
fn each_tabletop_game_can_be_practised_with_hints() {
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    let player = server.owner();
    for game in galaxy_catalog::built_in().games().iter().filter(|game| game.has_table()) {
        let address = format!("/practice?game={}", game.id);
        assert!(player.get("/practice").html.contains(&address));
        let table = player.post(&address, &[("empire", "Newcomer")]);
        table.is(200).says("It is your move").says("A bot would choose: ").omits("Due ");
        assert!(!table.has("ch-"));
    }
    player.get("/practice?game=nothing").is(404);
}

#[test]
fn a_minded_seat_leaves_what_is_owed_to_the_people_at_the_table() {
    let table = Table::lobby(Database::sqlite(), "battlestar-galactica", 3);
    table.load("crises", "id,name,count,jump,text\nc,Leak,9,no,Lose 2 morale.").says("Saved");
    let table = table.start();
    table.default_until("declare the card");
    let owner = table.awaited();
    let (minded, person) = (&table.players[(owner + 1) % 3], &table.players[(owner + 2) % 3]);
    minded.post("/c/war/seat", &[("do", "mind")]).is(200);
    table.players[owner].order("defer").is(200);
    person.turn().says("It is your move").says("To be declared by anyone").omits("Play goes on");
    minded.send_slip(minded.turn().says("A bot is minding your seat"), "Take it back", &[]).is(200);
    minded.turn().omits("A bot is minding your seat");
}
