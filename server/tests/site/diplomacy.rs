use crate::harness::{Database, War, on_both_databases};

on_both_databases!(
    a_message_reaches_its_circle_and_nobody_else,
    a_declaration_stands_on_the_roster_until_it_is_taken_back
);

fn a_message_reaches_its_circle_and_nobody_else(database: Database) {
    let war = War::started(database);
    let green = war.invite("player", "green");
    green.join("Green", "Drak");
    let marks = || [&war.blue, &green].map(|player| player.get("/c/war/turn/live").html);
    let before = marks();
    assert_eq!(
        war.red
            .post("/c/war/turn/messages", &[("message", "Kept")])
            .is(422)
            .says("Tick at least one")
            .typed_in("message"),
        "Kept"
    );
    let form = [
        ("key", &*war.red.get("/c/war/turn/diplomacy").value_of("key")),
        ("to-1", "yes"),
        ("message", "<b>Strike</b> at dawn"),
    ];
    for _ in 0..2 {
        war.red.post("/c/war/turn/messages", &form);
    }
    assert!(marks()[0] != before[0] && marks()[1] == before[1]);

    war.blue.get("/").says("1 new message");
    assert!(!war.blue.get("/c/war/turn/messages/0-1").says("<b>Strike</b> at dawn").html.contains("<b>"));
    war.blue.get("/").omits("new message");
    green.get("/c/war/turn/messages/0-1").is(404);
    green.post("/c/war/turn/messages/0-1", &[("message", "Me too")]).is(404);
    green.post("/c/war/turn/messages/0-1-2", &[("message", "Peace, all")]).says("With Red and Blue").omits("Strike");
    war.red.get("/c/war/turn/diplomacy").says("Blue and Green 1 new").says("Peace, all");
}

fn a_declaration_stands_on_the_roster_until_it_is_taken_back(database: Database) {
    let war = War::started(database);
    let declare = |stance, towards| war.red.post("/c/war/turn/declare", &[("stance", stance), ("towards", towards)]);
    declare("war", "0").is(422);
    for _ in 0..2 {
        declare("alliance", "1");
    }
    war.server.guest().get("/c/war/players").says("Declares alliance with Blue");
    assert_eq!(war.server.guest().get("/c/war/wire").text().matches("Red declares").count(), 1);
    war.red.commit("attack Thain with Red Fleet").is(200);
    declare("none", "1");
    war.server.guest().get("/c/war/players").omits("Declares");
}

#[test]
fn an_offer_is_countered_and_settled_by_form_and_leaves_the_draft_alone() {
    let war = War::started(Database::sqlite());
    war.red.save_draft("grow Axis");
    // The numbers are food, energy and minerals, to give and then to ask for.
    let offer = |food| {
        war.red.send_slip(
            &war.red.get("/c/war/turn/diplomacy?with=1"),
            "Make the offer",
            &[("w0002#", food), ("w0012#", "4")],
        )
    };
    assert!(offer("9").is(422).says("You would give 9 food").html.contains("name=\"w0002#\" value=\"9\""));
    offer("1").says("You offer Blue 1 food for 4 energy");

    war.blue.get("/").says("1 offer to answer");
    war.blue
        .send_slip(&war.blue.get("/c/war/turn/diplomacy"), "Decline, and offer this", &[("w0004#", "2")])
        .says("You offer Red 2 energy for 1 food");
    let page = war.red.get("/c/war/turn/diplomacy");
    page.says("Offer 2 from Blue").omits("Offer 1");
    war.red
        .post("/c/war/turn/diplomacy", &[("revision", &page.value_of("revision")), ("play", "accept 2")])
        .says("You receive 2 energy");
    assert_eq!(war.red.turn().says("Food 4 → 1 Energy 7").typed_in("orders"), "grow Axis");
    war.blue.turn().says("Food 6 Energy 3");
}
