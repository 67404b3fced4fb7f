//! Several servers, proxies, logs, metrics, timeouts and stopping.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    time::Duration,
};

use crate::harness::{Browser, Database, Outside, PASSWORD, Server, THURSDAY, War, eventually, run};

fn connect(server: &Server, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.origin.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

fn rest(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

fn listen(server: &Server, browser: &Browser) -> TcpStream {
    let cookie = browser.cookie.lock().unwrap();
    connect(
        server,
        &format!("GET /c/war/turn/live HTTP/1.1\r\nhost: x\r\naccept: text/event-stream\r\ncookie: {cookie}\r\n\r\n"),
    )
}

#[test]
fn two_servers_share_sessions_jobs_and_live_news() {
    let (outside, war) = Outside::and_war(Database::postgres());
    let second = war.server.beside();
    outside.add_webhook(&war.host, "signed");
    let lines = BufReader::new(listen(&second, &war.blue)).lines().map(Result::unwrap);
    let mut lines = lines.filter(|line| line.starts_with("data:") || line.starts_with(':'));
    let first = lines.next().unwrap();
    war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "Hello")]);
    // Without word from the other server, a keep-alive would come first.
    let next = lines.next().unwrap();
    assert!(next.starts_with("data:") && next != first, "{next}");

    second.guest().get("/c/war").omits("Breaking");
    war.host.publish(&[("title", "Breaking")]);
    eventually("the other server shows it", || second.guest().get("/c/war").has("Breaking"));
    [&war.server, &second].into_iter().for_each(|server| server.set_clock("2027-01-09T05:00:00Z"));
    outside.web.request("/signed", "week 1");
    war.host.publish(&[("title", "Last")]);
    outside.web.request("/signed", "Last");
    let count = |words| outside.web.all().iter().filter(|request| request.text().contains(words)).count();
    assert_eq!((count("Breaking"), count("week 1")), (1, 1));
}

#[test]
fn a_kept_page_is_only_ever_a_guests_and_goes_when_its_campaign_changes() {
    let war =
        War::on(Server::start(Database::sqlite(), THURSDAY, &["--metrics-token", "sesame"]), THURSDAY, &[]).start();
    let metrics = || war.server.guest().send("/metrics", None, &[("authorization", "Bearer sesame")]).unwrap().html;
    eventually("a page is served from the cache", || {
        war.red.get("/c/war").says("Your turn");
        war.server.guest().get("/c/war").says("Sign in").omits("Your turn");
        !metrics().contains("galaxy_page_cache_hits_total 0")
    });
    war.host.publish(&[("title", "Fresh")]);
    war.server.guest().get("/c/war").says("Fresh");
    war.host.post("/c/war/settings/campaign", &[("title", "War"), ("visibility", "private")]).is(200);
    war.server.guest().get("/c/war").is(404);

    war.server.guest().get("/metrics").is(401);
    assert!(
        metrics().contains("galaxy_requests_total{method=\"GET\",route=\"/c/{slug}\",status=\"404\"} 1")
            && metrics().contains("galaxy_database_up 1")
    );
}

#[test]
fn forwarding_headers_count_only_from_a_trusted_proxy() {
    let mut server = Server::start(Database::sqlite(), THURSDAY, &[]);
    // Asking for mail is limited to ten times from one address.
    let asks = |server: &Server, name: &str, chain: &dyn Fn(u8) -> String| {
        let guest = server.guest();
        let csrf = guest.csrf();
        let ask = |number| {
            guest
                .send(
                    "/forgot",
                    Some(&[("name", &format!("{name}{number}")), ("csrf", &csrf)]),
                    &[("x-forwarded-for", &chain(number))],
                )
                .unwrap()
                .status
        };
        (0..12).map(ask).filter(|status| *status == 303).count()
    };
    let is_secure = |server: &Server| {
        server.guest().send("/sign-in", None, &[("x-forwarded-proto", "https")]).unwrap().headers["set-cookie"]
            .to_str()
            .unwrap()
            .contains("Secure")
    };
    assert_eq!((asks(&server, "a", &|number| format!("203.0.113.{number}")), is_secure(&server)), (10, true));
    server.restart_with(&["--trusted-proxy", "127.0.0.1,192.0.2.0/24"]);
    assert_eq!(
        (asks(&server, "b", &|number| format!("203.0.113.{number}, 192.0.2.1")), is_secure(&server)),
        (12, true)
    );
    assert_eq!(asks(&server, "c", &|number| format!("203.0.113.{number}, 198.51.100.1")), 10);
}

#[test]
fn a_slow_request_is_dropped_and_stopping_waits_for_one_under_way() {
    let mut war = War::on(
        Server::start(
            Database::sqlite(),
            THURSDAY,
            &["--timeout", "2", "--log-format", "json", "--log-level", "debug"],
        ),
        THURSDAY,
        &[],
    )
    .start();
    let head = |length: usize| {
        format!(
            "POST /c/war/turn HTTP/1.1\r\nhost: x\r\ncookie: {}\r\ncontent-length: {length}\r\nexpect: \
             100-continue\r\n\r\n",
            war.red.cookie.lock().unwrap()
        )
    };
    let (headless, bodiless) = (connect(&war.server, "GET / HTTP/1.1\r\n"), connect(&war.server, &head(9)));
    assert!(!rest(headless).contains("200 OK"));
    assert!(rest(bodiless).contains("408"));

    let form = format!("csrf={}&revision=0&do=commit&orders=grow+Axis", war.red.csrf());
    let head = head(form.len());
    war.server.restart_with(&["--log-format", "json", "--log-level", "debug"]);
    let (mut live, mut under_way) = (listen(&war.server, &war.blue), connect(&war.server, &head));
    live.read_exact(&mut [0; 12]).unwrap();
    under_way.read_exact(&mut [0; 12]).unwrap();
    war.server.ask_to_stop();
    eventually("it is stopping", || war.server.log().contains("stopping"));
    under_way.write_all(form.as_bytes()).unwrap();
    assert!(rest(under_way).contains("303 See Other"));
    rest(live);
    assert!(war.server.wait().success());

    let log = war.server.log();
    assert!(log.lines().all(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["level"].is_string()));
    assert!(log.contains("\"route\":\"/invite/{token}\"") && !log.contains(PASSWORD) && !log.contains("Axis"));
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        run(&["completions", shell], "").exits(0, "reset-link");
    }
}
