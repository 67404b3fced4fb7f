//! The owner's desk. The owner may be a rival.

use crate::{
    commands::run,
    harness::{Browser, Database, Mock, PASSWORD, Page, Server, THURSDAY, War, eventually, on_both_databases},
};

on_both_databases!(suspension_costs_a_player_no_turn_and_removal_takes_no_seat);

fn save_site(owner: &Browser, registration: &str, home: &str) -> Page {
    owner.post("/owner/site", &[("name", "The <Keep>"), ("registration", registration), ("home", home)])
}

fn act_on(war: &War, action: &str, name: &str) -> Page {
    let id = war.host.get(&format!("/owner/accounts?q={name}")).value_of("user");
    war.host.post("/owner/accounts", &[("do", action), ("user", &id)])
}

#[test]
fn only_the_owner_has_the_desk() {
    let war = War::started(Database::sqlite());
    for page in ["/owner", "/owner/site", "/owner/accounts", "/owner/passwords", "/owner/mail"] {
        war.host.get(page).is(200);
        war.red.get(page).is(403);
        war.red.post(page, &[("name", "Mine")]).is(403);
    }
}

#[test]
fn the_site_is_named_and_registration_is_open_by_invitation_or_closed() {
    let war = War::unstarted(Database::sqlite());
    let register = |path: &str, name: &str| war.server.guest().post(path, &[("name", name), ("password", PASSWORD)]);
    let invitation = || {
        let made = war.host.post("/c/war/settings/people", &[("do", "invite"), ("role", "player")]);
        format!("/invite/{}", made.between("/invite/", "\""))
    };
    let has_account = |name: &str| war.host.get(&format!("/owner/accounts?q={name}")).html.contains("name=\"user\"");
    for (mode, walks_in, is_invited_in) in
        [("open", true, true), ("by-invitation", false, true), ("closed", false, false)]
    {
        save_site(&war.host, mode, "").says("Saved");
        register("/register", &format!("walker{mode}"));
        register(&invitation(), &format!("guest-{mode}"));
        assert_eq!(
            [has_account(&format!("walker{mode}")), has_account(&format!("guest-{mode}"))],
            [walks_in, is_invited_in],
            "{mode}"
        );
    }
    let guest = war.server.guest();
    assert!(guest.get("/").html.contains("<title>The &lt;Keep&gt;</title>"));
    assert!(guest.get("/assets/site.webmanifest").html.contains("\"name\": \"The <Keep>\""));
}

#[test]
fn the_owner_lets_someone_create_campaigns() {
    let war = War::unstarted(Database::sqlite());
    war.red.get("/campaigns/new").is(403);
    act_on(&war, "allow", "red").says("Saved");
    war.red.get("/inbox").says("You can now create campaigns");
    war.red.get("/campaigns/new").is(200);
    act_on(&war, "revoke", "red");
    war.red.get("/campaigns/new").is(403);
}

fn suspension_costs_a_player_no_turn_and_removal_takes_no_seat(database: Database) {
    let war = War::started(database);
    let (judge, reader) = (war.invite("moderator", "judge"), war.server.register("reader"));
    for name in ["red", "judge", "reader"] {
        act_on(&war, "pause", name).says("Saved");
    }
    war.blue.get("/c/war/log").says("suspended the account of red").says("suspended the account of judge");
    war.red.commit("grow Axis").is(200).says("population 11");
    war.red.post("/c/war/press/new", &[("do", "publish"), ("title", "Spam"), ("body", "Spam")]).is(403);
    judge.get("/account").says("Your account is suspended");
    assert!(reader.get("/account").path.starts_with("/sign-in"));
    reader.post("/sign-in", &[("name", "reader"), ("password", PASSWORD)]).says("suspended");

    act_on(&war, "remove", "red").says("has a part in a game that is not over");
    act_on(&war, "remove", "reader").omits("reader");
    act_on(&war, "resume", "red");
    war.red.get("/c/war").omits("Your account is suspended");
}

#[test]
fn a_new_mail_server_works_at_once_is_announced_and_holds_resets_for_three_days() {
    let (war, smtp) = (War::started(Database::sqlite()), Mock::smtp());
    let port = smtp.port.to_string();
    let server = [("address", "127.0.0.1"), ("port", &port), ("kind", "none"), ("from", "Keep <keep@example.org>")];
    war.host.post("/owner/mail", &[("port", "many"), server[0], server[3]]).is(422).says("The port is a number");
    war.host.post("/owner/mail", &server).says("Saved");
    war.host.post("/owner/mail", &[("do", "test"), ("email", "owner@example.org")]).is(200);
    smtp.mail("owner@example.org", "reaches this address");
    war.blue.get("/c/war/log").says("changed the site’s mail server");

    war.red.post("/account/address", &[("email", "red@example.org"), ("current_password", PASSWORD)]);
    war.red.post(&smtp.mail("red@example.org", "Confirm your address").link("/confirm/"), &[]);
    war.server.guest().post("/sign-in", &[("name", "Red@Example.org"), ("password", PASSWORD)]).says("Sign out");
    war.server.guest().post("/forgot", &[("name", "red")]).says("no reset is mailed for three days");
    war.server.set_clock("2027-01-10T12:01:00Z");
    war.server.guest().post("/forgot", &[("name", "red")]).is(200);
    smtp.mail("red@example.org", "Choose a new password");
    assert_eq!(smtp.count("red@example.org", "Choose a new password"), 1);
}

#[test]
fn a_campaign_is_the_front_page_or_is_read_as_a_guest_at_its_own_name() {
    let mut war = War::started(Database::sqlite());
    let origin = war.server.origin.clone();
    war.server.restart_with(&["--base-url", &origin]);
    war.host.publish(&[("title", "Big news")]);
    war.red.save_draft("# ZQX-771").says("ZQX-771");
    war.server.guest().get("/").omits("Big news");
    save_site(&war.host, "open", "war");
    war.server.guest().get("/").says("Big news");
    war.server.guest().get("/campaigns").says("Read the news");

    war.host
        .post("/owner/site", &[("do", "add"), ("address", "https://News.Example.org/"), ("campaign", "war")])
        .says("news.example.org");
    let there = |path: &str| war.red.send(path, None, &[("host", "news.example.org")]).unwrap();
    there("/").is(200).says("Big news").omits("Sign out");
    for address in crate::secrets::addresses(&["1", "0"]) {
        let page = there(&address);
        assert!(page.status < 500 && !page.headers.contains_key("set-cookie"), "{address}");
        page.omits("ZQX-771").omits("Sign out");
    }
    assert_eq!(there("/sign-in").headers["location"], format!("{origin}/sign-in"));
    war.host.post("/c/war/settings/campaign", &[("title", "War"), ("visibility", "private")]).is(200);
    eventually("it is private there too", || !there("/").has("Big news") && !there("/c/war").has("Big news"));
}

#[test]
fn one_link_lets_in_a_group_up_to_its_limit_and_until_it_expires() {
    let war = War::unstarted(Database::sqlite());
    let invite = |role, uses| {
        war.host.post("/c/war/settings/people", &[("do", "invite"), ("role", role), ("uses", uses), ("days", "1")])
    };
    invite("host", "2").says("lets in one person");
    let made = invite("player", "2");
    assert!(made.html.contains("The link as a QR code"));
    let link = format!("/invite/{}", made.between("/invite/", "\""));
    let accept = |link: &str, name: &str| war.server.guest().post(link, &[("name", name), ("password", PASSWORD)]);
    // A member who opens it uses no place.
    war.red.post(&link, &[]);
    accept(&link, "first").says("Welcome");
    accept(&link, "second").says("Welcome");
    accept(&link, "third").omits("Welcome");

    let link = format!("/invite/{}", invite("player", "5").between("/invite/", "\""));
    war.server.set_clock("2027-01-08T12:01:00Z");
    accept(&link, "late").omits("Welcome");
}

#[test]
fn the_doctor_says_what_to_mend() {
    let server = Server::start(Database::sqlite(), THURSDAY, &[]);
    let folder = tempfile::tempdir().unwrap();
    let flags = [
        "doctor",
        "--data",
        folder.path().to_str().unwrap(),
        "--database",
        &server.database.url,
        "--listen",
        "127.0.0.1:0",
    ];
    let (code, said, _) = run(&flags, "");
    assert!(code == 1 && said.contains("MEND  The site has no owner"), "{said}");
    server.owner();
    let (_, said, _) = run(&flags, "");
    assert!(said.contains("ok    The database opens") && !said.contains("no owner"), "{said}");
}
