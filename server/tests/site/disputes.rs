use crate::harness::{Browser, Database, Page, War, eventually, on_both_databases};

on_both_databases!(a_handicap_is_suffered_and_then_reversed_on_appeal);

pub const CASE: &str = "/c/war/disputes/1";
type Fields<'a> = [(&'a str, &'a str)];

/// Red, against Blue.
pub fn open(war: &War, query: &str, more: &Fields<'_>) -> Page {
    let party = format!("party_{}", war.entrant("Blue"));
    war.red.post(
        &format!("/c/war/disputes/new{query}"),
        &[&[("title", "Foul"), ("statement", "Zqx happened."), (&party, "yes")], more].concat(),
    )
}

fn send_ruling(judge: &Browser, action: &str, terms: &Fields<'_>) -> Page {
    judge.post(CASE, &[&[("do", action), ("ruling", "So be it."), ("rule", "G2-8.3")], terms].concat())
}

pub fn rule(judge: &Browser, terms: &Fields<'_>) -> Page {
    let seal = send_ruling(judge, "preview", terms).says("nothing has been done yet").value_of("previewed");
    send_ruling(judge, "rule", &[terms, &[("previewed", &seal)]].concat())
}

fn a_handicap_is_suffered_and_then_reversed_on_appeal(database: Database) {
    let war = War::started(database);
    let (judge, guest, blue) = (war.invite("moderator", "judge"), war.server.guest(), war.entrant("Blue"));
    war.red.commit("attack Thain with Red Fleet formation 10");
    let battle = war.blue.commit("defend with Blue Fleet formation 10").between("/c/war/battles/", "\"");
    open(&war, &format!("?battle={battle}"), &[]).says("The dispute is open").says("Strength G2-8.3 10 10");
    war.blue.get("/").says("1 dispute waiting for you");
    war.blue.post(CASE, &[("do", "state"), ("statement", "It did not.")]).says("Taking statements");
    for outsider in [&guest, &war.host] {
        outsider.get(CASE).says("Taking statements").omits("Zqx").omits("Foul").omits("Strength");
        outsider.get("/c/war/disputes").omits("Foul");
    }

    let terms = [("party", blue.as_str()), ("food", "4"), ("yield_cut", "2"), ("days", "3")];
    send_ruling(&judge, "rule", &terms).says("nothing has been done yet").says("A ruling gives Blue a fine of 4 food");
    war.blue.turn().says("Food 5");
    rule(&judge, &terms).says("A party can appeal");
    war.blue.commit("end");
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    war.blue.turn().says("Food 1");
    let harvest =
        |player: &Browser, planet: &str| player.save_draft(&format!("collect 5 food from {planet}")).has("Refused");
    assert!(harvest(&war.blue, "Thain") && !harvest(&war.red, "Axis"));
    war.blue.save_draft("collect 3 food from Thain").omits("Refused");

    judge
        .post(CASE, &[("do", "publish"), ("title", "Fouls"), ("body", "Blue fouled.")])
        .is(422)
        .says("This names Blue");
    judge.post(CASE, &[("do", "publish"), ("title", "Fouls"), ("body", "A player fouled.")]);
    guest.get("/c/war").says("Rule Clarification: Fouls");
    guest.get("/c/war/rules").says("Precedent Fouls A player fouled.");

    war.blue.post(CASE, &[("do", "appeal"), ("statement", "Too harsh.")]).says("Under appeal").says("Heard by owner");
    send_ruling(&judge, "preview", &[]).is(403);
    rule(&war.host, &[("verdict", "reverse")]).says("Ruled, and final");
    war.blue.save_draft("").says("Food 5");
    assert!(!harvest(&war.blue, "Thain"));
    assert_eq!(
        war.red.post(CASE, &[("do", "appeal"), ("statement", "Again.")]).is(422).typed_in("statement"),
        "Again."
    );
    guest.get("/c/war/wire").says("A ruling gives Blue a fine").says("remedies for Blue are reversed");
    guest.get("/c/war/rules").omits("A player fouled.");
    guest.get("/c/war/log").says("judge ruled on dispute 1.").says("owner ruled on the appeal in dispute 1.");
}

#[test]
fn a_moderator_who_is_a_party_is_turned_away_and_the_others_vote() {
    let war = War::started(Database::sqlite());
    let others = ["Green", "Grey"].map(|name| {
        let player = war.invite("player", &name.to_lowercase());
        player.join(name, &format!("{name} Home"));
        player
    });
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &war.member("blue")), ("moderator", "yes")]);
    open(&war, "", &[("word", "grow"), ("day", "2027-01-07")]);
    war.blue.get(CASE).says("the players who are not parties vote").omits("Give a ruling");
    for action in ["preview", "rule", "publish"] {
        send_ruling(&war.blue, action, &[]).is(403).says("You are a party");
    }
    for player in [&war.blue, &others[0]] {
        player.post(CASE, &[("do", "unseal"), ("owner", &war.entrant("Red"))]).is(403);
    }
    rule(&others[0], &[("party", &war.entrant("Blue")), ("warns", "yes"), ("pause_days", "2")])
        .says("1 for and 0 against, of 2");
    let poll = others[1].get(CASE).value_of("poll");
    war.blue.post(CASE, &[("do", "against"), ("poll", &poll)]).is(403);
    others[1].post(CASE, &[("do", "for"), ("poll", &poll)]).says("The players ruled").says("A ruling warns Blue.");
    let pause = war.host.get("/c/war/settings/calendar").value_of("holiday");
    war.host.post("/c/war/settings/calendar", &[("do", "cancel"), ("holiday", &pause)]).is(422).says("only an appeal");
    war.pass_to("2027-01-08T12:00:00Z", "Friday is a paused day");
}

#[test]
fn unsealing_opens_only_the_disputed_orders_and_is_public() {
    let war = War::started(Database::sqlite());
    let judge = war.invite("moderator", "judge");
    war.blue.commit("build barracks on Thain as Secret Legion\ngrow Thain");
    open(&war, "", &[("word", "grow"), ("day", "2027-01-07")]);
    judge.get(CASE).omits("Thain grows");
    judge.post(CASE, &[("do", "unseal"), ("owner", &war.entrant("Blue"))]).says("Thain grows").omits("Secret Legion");
    war.red.get(CASE).says("judge unsealed").omits("Thain grows");
    war.blue.get(CASE).says("Thain grows");
    war.blue.get("/c/war/turn/log").says("judge has read your “grow” orders");
    war.server.guest().get("/c/war/log").says("judge unsealed the “grow” orders of Thursday 7 January of Blue");

    // Another's event cannot be attached, even by its key.
    let log = war.blue.get("/c/war/turn/log").html;
    let key = log.split("Secret Legion").nth(1).unwrap().split("?event=").nth(1).unwrap().split('"').next().unwrap();
    war.red.post(CASE, &[("do", "show"), ("exhibit", key)]).is(422).omits("Secret Legion");
    war.blue.post(CASE, &[("do", "show"), ("exhibit", key)]);
    war.red.get(CASE).says("Secret Legion");
}

#[test]
fn a_preview_reads_the_same_whatever_the_empire_has() {
    let war = War::started(Database::sqlite());
    let (judge, blue) = (war.invite("moderator", "judge"), war.entrant("Blue"));
    open(&war, "", &[]);
    let answers = || {
        let preview = send_ruling(&judge, "preview", &[("party", &blue), ("food", "4"), ("lost_population", "9")])
            .between("Preview:", "<button");
        (
            preview,
            send_ruling(&judge, "preview", &[("party", &blue), ("lost_units", "1"), ("force", "Legion")])
                .is(422)
                .between("did not go through", "</ul>"),
        )
    };
    let before = answers();
    war.blue.commit("build barracks on Thain as Legion\ngrow Thain").says("Food 2");
    assert_eq!(answers(), before);
}

#[test]
fn lost_turns_are_lost_and_an_expulsion_waits_for_the_time_to_appeal() {
    let war = War::started(Database::sqlite());
    war.invite("player", "green").join("Green", "Drak");
    open(&war, "", &[]);
    rule(&war.host, &[("party", &war.entrant("Blue")), ("lost_turns", "1"), ("expels", "yes")]);
    war.blue.commit("end");
    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    war.blue.commit("grow Thain").is(422).says("G2-2.4");
    war.pass_to("2027-01-09T12:00:00Z", "Saturday’s turn");
    war.blue.commit("grow Thain").says("Thain grows");
    war.server.set_clock("2027-01-14T13:00:00Z");
    eventually("the expulsion", || war.host.get("/c/war/wire").has("Blue has been expelled by a ruling"));
    war.blue.post(CASE, &[("do", "appeal"), ("statement", "Late.")]).is(422).says("Ruled, and final");
}

#[test]
fn leaving_the_roster_does_not_make_a_party_its_own_judge() {
    let war = War::unstarted(Database::sqlite());
    war.host.post("/c/war/settings/people", &[("do", "roles"), ("member", &war.member("blue")), ("moderator", "yes")]);
    open(&war, "", &[]);
    war.blue.post("/c/war/leave", &[]).says("Removed");
    send_ruling(&war.blue, "preview", &[]).is(403);
}

#[test]
fn two_reversed_cuts_leave_no_cut() {
    let war = War::started(Database::sqlite());
    let blue = war.entrant("Blue");
    let decide = |case: &str, terms: &Fields<'_>| {
        let form = [&[("ruling", "So be it."), ("rule", "G2-8.3")], terms].concat();
        let seal = war.host.post(case, &[&form[..], &[("do", "preview")]].concat()).value_of("previewed");
        war.host.post(case, &[&form[..], &[("do", "rule"), ("previewed", &seal)]].concat()).says("owner ruled");
    };
    let cases = [(CASE, "2"), ("/c/war/disputes/2", "1")];
    for (case, amount) in cases {
        open(&war, "", &[]);
        decide(case, &[("party", &blue), ("yield_cut", amount), ("days", "9")]);
    }
    for (case, _) in cases {
        war.blue.save_draft("collect 5 food from Thain").says("Refused");
        war.blue.post(case, &[("do", "appeal"), ("statement", "No.")]);
        decide(case, &[("verdict", "reverse")]);
    }
    war.blue.save_draft("collect 5 food from Thain").omits("Refused");
}
