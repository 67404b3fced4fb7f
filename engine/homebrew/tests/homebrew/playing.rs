//! Orders, deadlines, refereeing and publishing.

use galaxy_engine::{
    game::{Directive, State as _},
    kit::{dice::Expression, seat::Seat},
};
use galaxy_homebrew::forms::Tool;

use crate::table::{Table, form, holds, lacks, refused, template};

#[test]
fn an_order_is_checked_against_its_limits() {
    let mut table = Table::playing("map-campaign", 5);
    for (line, why) in [
        ("march Fell Riders to Whitcombe", "Whitcombe is more than 1 border from Fell Riders"),
        ("march White Lances to Ashford", "You know of no army called “White Lances”"),
        ("march Fell Riders to Ashfrod", "Did you mean “Ashford”?"),
        ("march Fell Riders", "Write it like this: march ‹army› to ‹destination›"),
        ("fortify Ashford", "Ashford is not yours"),
        ("recruit 4 for Fell Riders", "from 1 to 3"),
        ("recruit 3 for Fell Riders", "That costs 6 grain, and you have 4 left"),
        ("recruit 1 for Fell Riders\nrecruit 2 for Fell Riders", "That costs 4 grain, and you have 2 left"),
        ("fortify Highfell\nfortify Highfell", "at most 1 time"),
        ("march Fell Riders to Ashford\nmarch fell riders to Ravensby", "already has an order"),
        ("mrach Fell Riders to Ashford", "Did you mean “march”?"),
        ("cancel 1", "There is no order 1"),
        ("roll 2d6", "Say what a roll is for"),
    ] {
        refused(table.order(0, line), why);
    }
    assert!(table.view(0).slate.orders.is_empty());
    table
        .order(0, "MARCH fell riders to ashford\nnote He said \"no, #1 first\nrecruit 2 for Fell Riders\ncancel 1")
        .unwrap();
    holds(&table.words(0), "  2. He said \"no, #1 first\n  3. recruit 2 for Fell Riders");
}

#[test]
fn nothing_is_seen_until_it_is_published_and_then_each_sees_their_own() {
    let mut table = Table::playing("map-campaign", 5);
    table.order(0, "march Fell Riders to Ashford\nrecruit 1 for Fell Riders\nnote Poison the well").unwrap();
    let note = table.desk().orders[2].order.key();
    refused(table.tool(Tool::Answer, &[("order", &note), ("result", "No")]), "once orders are closed");
    table.ok(Tool::Close, &[]);
    refused(table.order(0, "cancel all"), "Orders are closed");
    let before = table.words(0);
    table.ok(Tool::CarryOut, &[]);
    table.ok(Tool::Answer, &[("order", &note), ("result", "The well is dry.")]);
    refused(table.tool(Tool::CarryOut, &[("order", &table.desk().orders[0].order.key())]), "has been answered");
    assert_eq!(table.words(0), before);
    let preview = table.state.preview(table.access, Some(Seat(0)), &form(&[])).unwrap();
    table.ok(Tool::Publish, &[]);
    assert_eq!(preview.results.lines, table.view(0).results.lines);
    // Grain is 4, less 2 for the recruit, and 2 and 1 from its regions.
    for line in
        ["The well is dry.", "Ash: lands 1 → 2, grain 4 → 5, gold 6 → 8.", "Ashford is now yours.", "strength 3 → 4"]
    {
        holds(&table.heard(Some(0)), line);
        lacks(&table.heard(Some(1)), line);
    }
    holds(&table.heard(None), "Ash takes Ashford.");
    table.check_replay();
}

#[test]
fn a_piece_is_seen_nearby_and_remembered_as_it_was() {
    let mut table = Table::playing("map-campaign", 5);
    let mut next_turn = |army, region| {
        table.change("army.region", "set", region, army).unwrap();
        table.ok(Tool::Close, &[]);
        table.ok(Tool::Publish, &[]);
        table.words(0)
    };
    lacks(&next_turn("White Lances", "Bramley"), "White Lances");
    holds(&next_turn("White Lances", "Ashford"), "White Lances: owner Cedar (turn 2), region Ashford (turn 2)");
    lacks(&next_turn("White Lances", "Bramley"), "White Lances");
    let side = format!("reader-{}", table.view(0).side().unwrap());
    table.ok(Tool::Reveal, &[("what", "army"), ("names", "White Lances"), (&side, "yes")]);
    table.ok(Tool::Correct, &[("reason", "A spy")]);
    table.ok(Tool::Delete, &[("kind", "army"), ("names", "White Lances")]);
    table.ok(Tool::Correct, &[("reason", "A plague")]);
    holds(&table.words(0), "region Bramley (turn 3), strength 3 (turn 3)");
    lacks(&table.words(1), "White Lances");
}

#[test]
fn orders_close_after_days_of_play_and_standing_orders_cover_an_absence() {
    let mut table = Table::playing("map-campaign", 3);
    table.order(0, "standing fortify Highfell\nstanding recruit 3 for Fell Riders").unwrap();
    table.order(1, "standing fortify Ironholt\nready").unwrap();
    // The first day is partly gone, so seven more are due. Three of the next ten are paused.
    table.end_days(3, true);
    table.end_days(7, false);
    assert!(!table.is_closed());
    table.end_days(1, false);
    assert!(table.is_closed());
    let orders: Vec<String> = table.desk().orders.iter().map(|docket| docket.order.text.clone()).collect();
    assert_eq!(orders, ["fortify Highfell"]);
    holds(&table.heard(Some(0)), "“recruit 3 for Fell Riders” could not be given. That costs 6 grain");
    table.ok(Tool::Extend, &[("days", "1")]);
    assert!(table.desk().orders.is_empty());
    table.order(0, "ready").unwrap();
    table.direct(&Directive::Expel(Seat(2))).unwrap();
    assert!(table.is_closed());
    table.check_replay();
}

#[test]
fn a_league_closes_on_its_weekday_and_has_no_map() {
    let mut table = Table::playing("league", 2);
    table.order(0, "campaign with 7\nspy on Birch").unwrap();
    // It began on a Monday.
    table.end_days(6, false);
    assert!(!table.is_closed());
    table.end_days(1, false);
    table.ok(Tool::CarryOut, &[]);
    // Spying has no effect of its own, so it waits for an answer.
    let spying = table.desk().orders[1].order.key();
    refused(table.tool(Tool::CarryOut, &[("order", &spying)]), "No such order is left");
    table.ok(Tool::Answer, &[("order", &spying), ("result", "They have 10."), ("carry_out", "yes")]);
    table.ok(Tool::Publish, &[("ends", "yes"), ("winner-0", "yes")]);
    assert_eq!([table.cell("Ash", "influence"), table.cell("Ash", "treasury")].map(Option::unwrap), ["3", "5"]);
    assert_eq!(table.state.status().winners, Some(vec![Seat(0)]));
    assert!(table.view(0).board().is_none());
}

#[test]
fn rivals_for_one_record_clash_without_a_map() {
    let mut table = Table::playing("league", 2);
    table.order(0, "bid 4 for Harbour Master\nbid 1 for Keeper of the Mint").unwrap();
    table.order(1, "bid 3 for Harbour Master").unwrap();
    assert_eq!(table.desk().orders.iter().map(|docket| docket.is_clash).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn an_order_that_can_no_longer_be_paid_for_is_not_carried_out() {
    let mut table = Table::playing("league", 2);
    (0..2).for_each(|seat| table.order(seat, "campaign with 8\nready").unwrap());
    table.change("faction.treasury", "set", "=treasury / 5", "Ash").unwrap();
    let docket = table.desk().orders.remove(0);
    assert_eq!(docket.fault.unwrap(), "It costs 8 treasury, and Ash now has 2.");
    refused(table.tool(Tool::CarryOut, &[("order", &docket.order.key())]), "cannot be paid for");
    table.ok(Tool::CarryOut, &[]);
    let cells = [("Ash", "treasury"), ("Ash", "influence"), ("Birch", "treasury"), ("Birch", "influence")];
    assert_eq!(cells.map(|(name, column)| table.cell(name, column).unwrap()), ["2", "0", "2", "4"]);
    assert!(table.desk().orders[1].fault.is_none());
}

#[test]
fn in_seat_order_each_sees_the_orders_before_theirs() {
    let mut table = Table::of(template("league"));
    table.edit("phase..scheming", &[("name", "Scheming"), ("in_seat_order", "yes"), ("days", "1")]).unwrap();
    let mut table = table.start(3, false);
    table.ok(Tool::Publish, &[]);
    refused(table.order(1, "campaign with 2"), "It is the go of Ash");
    table.order(0, "bid 4 for Harbour Master\nnote In secret").unwrap();
    assert!(table.view(1).shown.is_empty());
    table.order(0, "ready").unwrap();
    assert_eq!(table.view(1).shown.iter().map(|it| it.text.as_str()).collect::<Vec<_>>(), ["bid 4 for Harbour Master"]);
    table.end_days(2, false);
    table.order(2, "ready").unwrap();
    assert!(table.is_closed());
}

#[test]
fn hidden_roles_are_dealt_and_the_night_tells_nobody_who_acts() {
    let mut table = Table::of(template("hidden-roles")).start(5, false);
    table.ok(Tool::Draw, &[("label", "Roles"), ("kind", "role"), ("cards", "1"), ("side", "players")]);
    refused(table.undo_last(), "A draw cannot be taken back");
    refused(table.tool(Tool::Draw, &[("label", "More"), ("kind", "role"), ("cards", "1")]), "the deck has 0");
    table.ok(Tool::Publish, &[]);
    let wolves: Vec<u8> = (0..5).filter(|seat| table.words(*seat).contains("Wolf")).collect();
    let ([wolf], prey) = (wolves[..].try_into().unwrap(), (wolves[0] + 1) % 5);
    let [wolf_name, prey_name] = [wolf, prey].map(|seat: u8| crate::table::NAMES[usize::from(seat)]);
    refused(table.order(wolf, &format!("hunt {prey_name}")), "belongs to the phase “Night”");
    table.ok(Tool::Close, &[]);
    table.ok(Tool::Publish, &[]);
    refused(table.order(prey, &format!("hunt {wolf_name}")), "you do not meet its condition");
    let before = (format!("{:?}", table.view(prey)), table.heard(Some(prey)));
    table.order(wolf, &format!("hunt {prey_name}\nready")).unwrap();
    assert_eq!((format!("{:?}", table.view(prey)), table.heard(Some(prey))), before);
    table.end_days(2, false);
    table.ok(Tool::CarryOut, &[]);
    refused(table.tool(Tool::Reveal, &[("what", "role"), ("everyone", "yes")]), "Say which roles");
    refused(table.tool(Tool::Reveal, &[("what", "role"), ("names", "Ash"), ("everyone", "yes")]), "owner = \"Ash\"");
    table.ok(Tool::Reveal, &[("what", "role"), ("only_if", &format!("owner = {wolf_name}")), ("everyone", "yes")]);
    table.ok(Tool::Publish, &[]);
    holds(&table.heard(None), &format!("Revealed. Wolf: owner {wolf_name}, power Hunts."));
    holds(&table.heard(None), &format!("{prey_name} is no longer in play."));
    refused(table.order(prey, "ready"), "You are not in play");
    assert_eq!(table.view(0).turn.unwrap().title, "Turn 2, Day");
    table.check_replay();
}

#[test]
fn work_is_undone_but_a_roll_stays_in_the_record() {
    let mut table = Table::playing("map-campaign", 2);
    table.change("house.gold", "add", "5", "Ash").unwrap();
    table.change("house.gold", "set", "gold * 2", "").unwrap();
    table.ok(Tool::Roll, &[("label", "Weather"), ("table", "omens"), ("everyone", "yes")]);
    let first = table.desk().work[0].number.to_string();
    refused(table.tool(Tool::Undo, &[("step", &first)]), "A later step builds on it");
    table.undo_last().unwrap();
    table.undo_last().unwrap();
    assert_eq!(table.cell("Ash", "gold").unwrap(), "11");
    table.order(1, "secret roll d20 for a bribe\nroll 2d6 for luck").unwrap();
    assert_eq!(table.state.rolls().iter().map(|(_, roll)| roll.label.as_str()).collect::<Vec<_>>(), ["luck"]);
    table.ok(Tool::Publish, &[("ends", "yes")]);
    lacks(&table.heard(Some(0)), "Weather");
    let rolls: Vec<_> =
        table.state.rolls().into_iter().map(|(number, roll)| (number, roll.label, roll.is_discarded)).collect();
    assert_eq!(
        rolls,
        [(None, "Weather".into(), true), (None, "a bribe".into(), false), (Some(1), "luck".into(), false)]
    );
    table.check_replay();
}

#[test]
fn a_correction_is_announced_and_tells_whose_orders_it_spoils() {
    let mut table = Table::playing("map-campaign", 2);
    table.order(0, "fortify Highfell").unwrap();
    let reviewed = table.desk().version;
    table.change("house.gold", "set", "2", "Ash").unwrap();
    refused(table.tool(Tool::Correct, &[("reason", "Gold"), ("version", &reviewed)]), "has moved on");
    refused(table.tool(Tool::Publish, &[]), "Orders are still open");
    table.ok(Tool::Correct, &[("reason", "Ash had too much gold")]);
    holds(&table.heard(None), "A correction: Ash had too much gold");
    holds(&table.heard(Some(0)), "“fortify Highfell” no longer holds. That costs 3 gold, and you have 2 left");
    assert!(!table.is_closed() && table.desk().orders[0].fault.is_some());
}

#[test]
fn the_referee_gives_orders_for_others_and_clashes_are_found() {
    let mut table = Table::playing("map-campaign", 2);
    let side = |name: &str| table.desk().sides().into_iter().find(|(_, each)| each == name).unwrap().0;
    let (ash, unplayed) = (side("Ash"), side("House 5"));
    table.ok(Tool::Enter, &[("side", &ash), ("orders", "march Fell Riders to Ravensby")]);
    table.ok(Tool::Enter, &[("side", &unplayed), ("orders", "recruit 1 for Thorn Guard")]);
    refused(
        table.tool(Tool::Enter, &[("side", &ash), ("orders", "note Fine\nfortify Selby")]),
        "Line 2: Selby is not yours",
    );
    holds(&table.heard(Some(0)), "The referee, for you: march Fell Riders to Ravensby");
    table.change("army.region", "set", "Ravensby", "Iron Band").unwrap();
    table.ok(Tool::Correct, &[("reason", "It was there")]);
    assert_eq!(table.desk().orders.iter().map(|docket| docket.is_clash).collect::<Vec<_>>(), [true, false]);
    table.direct(&Directive::Join(form(&[("name", "Late")]))).unwrap();
    holds(&table.words(2), "White Lances: owner Late");
}

#[test]
fn dice_are_read_as_people_write_them() {
    for (typed, range, faces, total) in [
        ("d6", 1..=6, &[4][..], 4),
        ("2D6 + 1", 3..=13, &[3, 5], 9),
        ("d20 − d4 - 2", -5..=17, &[10, 3], 5),
        ("4d6kh3", 3..=18, &[1, 6, 2, 5], 13),
        ("2d20kl1", 1..=20, &[18, 2], 2),
        ("d%", 1..=100, &[77], 77),
    ] {
        let dice: Expression = typed.parse().unwrap();
        assert_eq!((dice.range(), dice.total(faces)), (range, total), "{typed}");
        assert_eq!(dice.to_string().parse::<Expression>().unwrap(), dice);
    }
    for typed in ["", "6", "d1", "d256", "101d6", "0d6", "2d6k3", "d6 2", "2d6+", "99999999999999999999d6"] {
        assert!(typed.parse::<Expression>().is_err(), "{typed}");
    }
}
