//! A host who referees and plays.

use galaxy_engine::kit::seat::Seat;
use galaxy_homebrew::{forms::Tool, referee::Act};

use crate::table::{Table, form, holds, lacks, refused, template};

fn open_game() -> Table {
    let mut table = Table::of(template("map-campaign")).start(3, true);
    table.ok(Tool::Publish, &[]);
    table
}

#[test]
fn orders_are_sealed_from_the_host_too_and_then_revealed_to_all() {
    let mut table = open_game();
    table.order(1, "recruit 1 for Iron Band\nnote A plot").unwrap();
    assert!(table.desk().orders.is_empty());
    table.ok(Tool::Close, &[]);
    holds(&table.heard(None), "The orders of Birch:\nrecruit 1 for Iron Band\nA plot");
    refused(table.tool(Tool::Extend, &[("days", "1")]), "still sealed");
    table.ok(Tool::CarryOut, &[]);
    holds(&table.heard(None), "not yet published: Carries out “recruit 1 for Iron Band” of Birch.");
    assert_eq!((table.cell("Birch", "grain"), table.cell("Iron Band", "strength")), (None, None));
    table.ok(Tool::Publish, &[]);
    holds(&table.words(1), "strength 4");
    holds(&table.words(1), "grain 4, gold 7");
}

#[test]
fn a_game_whose_orders_would_betray_a_role_cannot_have_open_orders() {
    refused(Table::of(template("hidden-roles")).act(Act::NoGameMaster(true)), "who meets its secret condition");
    refused(open_game().edit("order..", &[("name", "boast"), ("only_if", "gold > 9")]), "secret condition");
}

#[test]
fn no_tool_carries_a_secret_to_the_host() {
    let mut table = open_game();
    let why = "cannot bring a secret";
    refused(table.change("house.renown", "set", "gold", ""), why);
    refused(table.change("house.gold", "set", "sum(all houses.gold)", "Ash"), why);
    refused(table.change("region.walls", "set", "sum(armies.strength)", ""), why);
    refused(table.change("region.walls", "set", "owner.gold", ""), why);
    refused(table.tool(Tool::Change, &[("target", "house.renown"), ("value", "1"), ("only_if", "gold > 5")]), why);
    refused(table.edit("field.house.", &[("name", "Peek"), ("holds", "computed"), ("formula", "gold")]), why);
    refused(table.edit("field.house.gold", &[("name", "Gold"), ("seen_by", "everyone")]), "cannot be opened");
    refused(table.tool(Tool::Delete, &[("kind", "region"), ("only_if", "walls > 0")]), "a secret cannot decide");
    assert!(table.state.preview(table.access, Some(Seat(1)), &form(&[])).is_err());

    table.change("army.owner", "set", "Ash", "Iron Band").unwrap();
    table.change("house.gold", "set", "sum(armies.strength)", "").unwrap();
    assert_eq!((table.cell("Ash", "gold").unwrap().as_str(), table.cell("Iron Band", "strength")), ("6", None));
    refused(table.change("army.owner", "set", "Birch", "Iron Band"), "change owners before");
    table.ok(Tool::Reveal, &[("what", "army"), ("names", "all"), ("everyone", "yes")]);
    lacks(&format!("{:?}", table.state.preview(table.access, None, &form(&[])).unwrap()), "White Lances");
    table.undo_last().unwrap();
    holds(&table.heard(None), "The referee takes back: Reveals every army to everyone.");
}
