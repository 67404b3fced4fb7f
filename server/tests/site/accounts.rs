use crate::harness::{Browser, Database, PASSWORD, Server, THURSDAY, on_both_databases};

on_both_databases!(the_owner_link_works_once, sign_in_is_rate_limited_across_restarts);

fn server() -> Server {
    Server::start(Database::sqlite(), THURSDAY, &[])
}

fn the_owner_link_works_once(database: Database) {
    let mut server = Server::start(database, THURSDAY, &[]);
    let link = server.link_after("no owner yet");
    let refused = server.guest().post(&link, &[("name", "Keeper"), ("password", "short")]);
    refused.is(422).says("at least 10 characters").omits("value=\"short\"");
    assert_eq!(refused.value_of("name"), "Keeper");
    server.owner().get("/campaigns/new").is(200);
    server.guest().post(&link, &[("name", "second"), ("password", PASSWORD)]).is(404).says("no longer works");
    server.register("visitor").get("/campaigns/new").is(403);
    server.restart();
    assert!(!server.console.contains("/setup/"));
    let stored = server.database.with_store(async |store| store.connect().await?.user_named("owner").await);
    assert!(stored.unwrap().password_hash.unwrap().starts_with("$argon2id$v=19$m=19456,t=2,p=1$"));
}

fn sign_in_is_rate_limited_across_restarts(database: Database) {
    let mut server = Server::start(database, THURSDAY, &[]);
    server.register("Keeper");
    let guest = server.guest();
    let sign_in = |password| guest.post("/sign-in", &[("name", " keeper "), ("password", password)]);
    for _ in 0..10 {
        sign_in("not the password").is(422).says("do not match");
    }
    server.restart();
    sign_in(PASSWORD).is(429).says("Try again in 60 seconds");
    server.set_clock("2027-01-07T12:01:00Z");
    sign_in(PASSWORD).says("Sign out");
}

fn guess_wrong(server: &Server, name: &str, times: usize) {
    let stranger = server.guest();
    (0..times).for_each(|_| drop(stranger.post("/sign-in", &[("name", name), ("password", "not the password")])));
}

#[test]
fn a_strangers_guesses_do_not_keep_a_known_browser_out() {
    let server = server();
    let keeper = server.register("keeper");
    keeper.post("/sign-out", &[]);
    guess_wrong(&server, "keeper", 11);
    keeper.post("/sign-in", &[("name", "keeper"), ("password", PASSWORD)]).says("Sign out");
}

#[test]
fn a_reset_lifts_the_wait() {
    // The command reads the real clock.
    let server = Server::start(Database::sqlite(), &jiff::Timestamp::now().to_string(), &[]);
    server.register("keeper");
    guess_wrong(&server, "keeper", 11);
    let printed = crate::harness::run(&["reset-link", "--database", &server.database.url, "keeper"], "").text;
    let token = printed.split("/reset/").nth(1).unwrap().split_whitespace().next().unwrap();
    server.guest().post(&format!("/reset/{token}"), &[("password", PASSWORD)]).says("Your password is set");
    server.sign_in("keeper");
}

#[test]
fn behind_a_proxy_one_stranger_shuts_nobody_out() {
    let server = server();
    server.register("keeper");
    (0..51).for_each(|number| guess_wrong(&server, &format!("nobody{number}"), 1));
    server.sign_in("keeper");
}

#[test]
fn a_session_ends_on_the_server() {
    let server = server();
    let user = server.register("keeper");
    let thief = server.guest();
    let steal = |from: &Browser| thief.cookie.lock().unwrap().clone_from(&from.cookie.lock().unwrap());
    steal(&user);
    thief.get("/account").says("Signed in as keeper");
    user.post("/sign-out", &[]);
    assert!(thief.get("/account").path.starts_with("/sign-in"));

    // A cookie from before signing in is worth nothing after it.
    user.csrf();
    steal(&user);
    user.post("/sign-in", &[("name", "keeper"), ("password", PASSWORD)]).says("Sign out");
    assert!(thief.get("/account").path.starts_with("/sign-in"));

    steal(&user);
    user.post("/account/password", &[("current_password", "not the password"), ("password", "a new long password")])
        .is(422);
    user.post("/account/password", &[("current_password", PASSWORD), ("password", "a new long password")])
        .says("Your password is set");
    assert!(thief.get("/account").path.starts_with("/sign-in"));

    server.set_clock("2027-02-07T12:00:00Z");
    assert!(user.get("/account").path.starts_with("/sign-in"));
}

#[test]
fn every_form_needs_its_token_and_keeps_what_was_typed() {
    let server = server();
    let owner = server.owner();
    let (own, foreign) = (owner.csrf(), server.guest().csrf());
    // The API reads no cookie, and a link to unsubscribe is its own proof. Each has its own tests.
    for (route, _) in galaxy_web::router::routes()
        .into_iter()
        .filter(|(route, _)| !route.starts_with("/api/") && *route != "/unsubscribe/{token}")
    {
        let path = route.replace(['{', '}'], "");
        for (token, site) in [("", "same-origin"), (foreign.as_str(), "same-origin"), (own.as_str(), "cross-site")] {
            let page = owner
                .send(&path, Some(&[("csrf", token), ("body", "An hour’s work")]), &[("sec-fetch-site", site)])
                .unwrap();
            page.is(403).says("This form has expired").says("An hour’s work");
        }
    }
    owner.get("/account").says("Signed in as owner");
}

#[test]
fn signing_in_leads_only_to_this_site() {
    let server = server();
    server.register("keeper");
    for (next, expected) in
        [("/account", "/account"), ("//example.org", "/"), ("/\\example.org", "/"), ("https://example.org", "/")]
    {
        let guest = server.guest();
        let form = [("csrf", &*guest.csrf()), ("name", "keeper"), ("password", PASSWORD), ("next", next)];
        assert_eq!(guest.send("/sign-in", Some(&form), &[]).unwrap().headers["location"], expected);
    }
}

#[test]
fn pages_are_locked_down_and_readers_get_no_cookie() {
    let server = server();
    let page = server.guest().get("/");
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'")
            && !policy.contains("unsafe-inline")
            && policy.contains("frame-ancestors 'none'")
    );
    assert!(!page.headers.contains_key("set-cookie"));
    let cookie = server.guest().get("/sign-in").headers["set-cookie"].to_str().unwrap().to_owned();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"));
    server.guest().get("/healthz").is(200);
    server.guest().get("/assets/..%2F..%2FCargo.toml").is(404);
    server.guest().get("/no/such/page").is(404).says("Nothing but void");
}
