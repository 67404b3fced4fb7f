//! Addresses, forgotten passwords, sessions, and leaving.

use crate::harness::{Browser, Database, Outside, PASSWORD, War, on_both_databases, run};

on_both_databases!(
    a_mailed_link_sets_a_password_once,
    an_owners_link_is_announced_and_waits_for_consent_or_notice,
    a_deleted_account_leaves_its_empire_and_no_name
);

const NEW: &str = "a brand new password";

fn a_mailed_link_sets_a_password_once(database: Database) {
    let (outside, war) = Outside::and_war(database);
    let (email, guest) = ("red@players.test", war.server.guest());
    war.red
        .post("/account/address", &[("email", email), ("current_password", "wrong")])
        .is(422)
        .says("not your current password");
    outside.confirm_address(&war.red, email);
    let program = war.red.program(&war.server, &[("play", "yes")]);
    // A forged Host must not become the link's.
    let form = [("name", "RED"), ("csrf", &guest.csrf())];
    guest.send("/forgot", Some(&form), &[("host", "evil.test")]).unwrap().is(303);
    let mail = outside.smtp.mail(email, "Choose a new password");
    assert!(mail.text.contains(&format!("{}/reset/", war.server.origin)));
    assert_eq!(guest.post("/forgot", &[("name", "nobody")]).text(), guest.post("/forgot", &[("name", "blue")]).text());

    let link = mail.link("/reset/");
    guest.post(&link, &[("password", "short")]).is(422);
    guest.post(&link, &[("password", NEW)]).says("Your password is set");
    guest.turn().is(200).says("Axis");
    assert!(war.red.turn().path.starts_with("/sign-in"));
    program.get("/view").json(401);
    war.server.guest().post(&link, &[("password", PASSWORD)]).is(404);

    guest.post("/forgot", &[("name", email)]);
    let second = outside
        .smtp
        .wait_for("a second link", |mail| mail.text.contains("/reset/") && !mail.text.contains(&link))
        .link("/reset/");
    war.server.set_clock("2027-01-07T13:00:00Z");
    guest.get(&second).is(404);

    war.blue.post("/account/address", &[("email", email), ("current_password", PASSWORD)]);
    war.blue
        .post(&outside.smtp.mail(email, "account blue").link("/confirm/"), &[])
        .is(403)
        .says("Another account has this address");
    assert!(!war.server.log().contains(&link[7..]));
}

fn an_owners_link_is_announced_and_waits_for_consent_or_notice(database: Database) {
    let war = War::started(database);
    let (friend, red) = (war.invite("reader", "friend"), war.member("red"));
    war.server.guest().get("/forgot").says("This site sends no mail").says("ask the site’s owner");
    war.red.get("/owner/passwords").is(403);
    let owner = |action| war.host.post("/owner/passwords", &[("do", action), ("name", "red"), ("user", &red)]);
    let answer = |browser: &Browser, action| browser.post("/account/resets", &[("do", action), ("user", &red)]);
    owner("propose").says("you can see the link from Sun 10 Jan");
    war.server.guest().get("/c/war/wire").says("resets the password of red");
    war.red.get("/inbox").says("You can refuse");
    owner("show").is(422).omits("/reset/");
    // No other account can hurry it, whoever holds that account.
    answer(&friend, "consent").is(422);
    answer(&war.red, "refuse").says("No reset is waiting");

    owner("propose");
    answer(&war.red, "consent");
    war.host.get("/inbox").says("red agrees to the reset");
    owner("cancel");

    owner("propose");
    war.server.set_clock("2027-01-10T12:00:00Z");
    answer(&friend, "show").is(422).omits("/reset/");
    // A second tap must not land on “Call it off”.
    owner("show").says("Show a new link Call it off");
    let link = format!("/reset/{}", owner("show").between("/reset/", "\""));
    war.blue.get("/c/war/log").says("has been shown the link");
    war.red.get("/inbox").says("has been shown the link");
    war.server.guest().post(&link, &[("password", NEW)]).says("Your password is set");
    war.blue.get("/c/war/log").says("red had their password set anew");

    let output = run(&["reset-link", "--database", &war.server.database.url, "Owner"], "");
    assert!(output.text.contains("/reset/"), "{}", output.text);
    war.blue.get("/c/war/log").says("The server’s operator made a link");
}

#[test]
fn a_session_is_signed_out_from_another() {
    let war = War::started(Database::sqlite());
    let [phone, tablet] = ["Mozilla/5.0 (Android 14) Firefox/130.0", "Mozilla/5.0 (iPad) Safari/605"].map(|agent| {
        let browser = war.server.guest();
        let form = [("name", "red"), ("password", PASSWORD), ("csrf", &browser.csrf())];
        browser.send("/sign-in", Some(&form), &[("user-agent", agent)]).unwrap().is(303);
        browser
    });
    let page = war.red.get("/account/sessions");
    let key = page
        .says("Safari on an iPad")
        .between("Firefox on Android", "</form>")
        .split("name=\"session\" value=\"")
        .nth(1)
        .unwrap()[..64]
        .to_owned();
    war.blue.post("/account/sessions", &[("session", &key)]);
    phone.get("/").says("Sign out");
    war.red.post("/account/sessions", &[("session", &key)]).omits("Firefox");
    phone.get("/").says("Sign in");
    tablet.get("/").says("Sign out");
    war.red.post("/account/sessions", &[("do", "others")]).says("This one");
    tablet.get("/").says("Sign in");
}

fn a_deleted_account_leaves_its_empire_and_no_name(database: Database) {
    let war = War::started(database);
    let leaver = war.invite("player", "wilhelmina");
    war.host
        .post("/c/war/settings/people", &[("do", "roles"), ("member", &war.member("wilhelmina")), ("reporter", "yes")]);
    leaver.join("Green", "Drak");
    leaver.commit("grow Drak");
    leaver.post("/c/war/turn/intelligence", &[("notes", "My notes")]);
    leaver.post("/c/war/turn/messages", &[("to-0", "yes"), ("message", "My message")]);
    war.red.post("/c/war/turn/intelligence", &[("notes", "Red notes")]);
    leaver.publish(&[("title", "Farewell")]);
    leaver.write("save", "Unsent", "Text");
    let export = leaver.get("/account/export").json(200);
    let found = ["/account/name", "/orders/0/text", "/notes/0/text", "/messages/0/text", "/posts/1/title"]
        .map(|place| export.pointer(place).unwrap().as_str().unwrap());
    assert_eq!(found, ["wilhelmina", "grow Drak", "My notes", "My message", "Unsent"]);
    assert!(!export.to_string().contains("Red notes") && !export.to_string().contains("argon2"));

    war.host
        .post("/account/data", &[("name", "owner"), ("current_password", PASSWORD)])
        .is(422)
        .says("only host of War");
    leaver.post("/account/data", &[("name", "wilhelmina"), ("current_password", "wrong")]).is(422);
    leaver
        .post("/account/data", &[("name", "wilhelmina"), ("current_password", PASSWORD)])
        .says("Your account is deleted")
        .says("Sign in");
    let guest = war.server.guest();
    guest.get("/c/war/players").says("Green").says("Former player").omits("wilhelmina");
    guest.get("/c/war/posts/farewell").says("By Former player");
    guest.get("/c/war/search?q=wilhelmina").omits("Farewell");
    guest.get("/c/war/wire").says("Green stays in the game");
    guest.post("/sign-in", &[("name", "wilhelmina"), ("password", PASSWORD)]).is(422);

    // The seat can be handed on, with its history.
    let (heir, empire) = (war.invite("reader", "heir"), war.entrant("Green"));
    war.host
        .post("/c/war/settings/seats", &[("do", "propose"), ("empire", &empire), ("to", &war.member("heir"))])
        .is(200);
    heir.post("/c/war/seat", &[("do", "accept"), ("empire", &empire)]).is(200);
    war.pass_to("2027-01-10T12:00:00Z", "to heir");
    heir.get("/c/war/turn/log").says("Drak grows");
    war.host.get("/c/war/settings/people").omits("Former player");
}
