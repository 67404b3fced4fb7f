use std::thread;

use serde_json::json;

use crate::harness::{Database, Program, THURSDAY, War, on_both_databases, run};

on_both_databases!(a_turn_is_checked_and_committed_once, a_post_is_written_once_and_read_in_pages);

fn a_turn_is_checked_and_committed_once(database: Database) {
    let war = War::started(database);
    let red = war.red.program(&war.server, &[("play", "yes")]);
    assert_eq!(red.get("/view").json(200)["state"]["position"]["resources"]["food"], 5);
    let twice = json!({"orders": "collect 5 food from Axis\r\ngrow Axis\ngrow Axis"});
    let checked = red.post("/orders/check", twice.clone(), None).json(200);
    assert_eq!((&checked["is_legal"], &checked["lines"][2]["rule"]), (&json!(false), &json!("G2-4.5")));
    let refused = red.post("/orders", twice, None).json(422);
    assert_eq!((&refused["type"], &refused["refusal"]["line"]), (&json!("urn:galaxy:problem:refused"), &json!(3)));

    let stale_page = war.red.turn().value_of("revision");
    let orders = json!({"orders": "collect 5 food from Axis\ngrow Axis"});
    let answers: Vec<_> = thread::scope(|scope| {
        let sends: Vec<_> =
            (0..6).map(|_| scope.spawn(|| red.post("/orders", orders.clone(), Some("monday")))).collect();
        sends.into_iter().map(|send| send.join().unwrap()).collect()
    });
    assert!(answers.iter().all(|answer| answer.json(200) == answers[0].json(200)));
    assert_eq!(answers.iter().filter(|answer| !answer.headers.contains_key("idempotent-replayed")).count(), 1);
    assert_eq!(red.get("/view").json(200)["state"]["position"]["resources"]["food"], 7);
    assert!(red.get("/log").html.contains("Axis grows"));
    assert_eq!(
        red.post("/orders", json!({"orders": "end"}), Some("monday")).json(422)["type"],
        "urn:galaxy:problem:key-reused"
    );
    red.post("/orders", json!({"orders": "end", "revision": 0}), None).json(409);
    war.red
        .post("/c/war/turn", &[("revision", &stale_page), ("orders", "end"), ("do", "commit")])
        .says("Orders were committed after this page");
    assert!(
        red.post("/orders", json!({"orders": "resign"}), None).json(422)["detail"]
            .as_str()
            .unwrap()
            .contains("must be confirmed")
    );
    red.post("/orders", json!({"orders": "resign", "confirm": true}), None).json(200);
    assert_eq!(red.get("").json(200)["winners"], json!(["Blue"]));
}

fn a_post_is_written_once_and_read_in_pages(database: Database) {
    let war = War::started(database);
    let (host, red) =
        (war.host.program(&war.server, &[("post", "yes")]), war.red.program(&war.server, &[("post", "yes")]));
    for title in ["One", "Two", "Three", "Three"] {
        host.post("/posts", json!({"title": title, "body": "**Hôgdig** <script>", "kind": "story", "tags": ["War"], "pen_name": "Ghost", "publish": true}), Some(title)).json(201);
    }
    assert_eq!(host.post("/posts", json!({"title": "Draft", "body": ""}), None).json(201)["state"], "draft");
    assert_eq!(
        host.post("/posts", json!({"title": "Soon", "body": "x", "publish_at": "2027-01-09T13:00:00+01:00"}), None)
            .json(201)["state"],
        "scheduled"
    );
    assert_eq!(
        host.post("/posts", json!({"title": " ", "body": "x", "publish": true}), None).json(422)["errors"][0]["pointer"],
        "#/title"
    );
    red.post("/posts", json!({"title": "Mine", "body": "x", "kind": "story"}), None).json(403);

    let read = |path: &str| war.server.guest().get(&format!("/api/v1/campaigns/war{path}"));
    let (first, second) = (read("/posts?per_page=2&tag=war").json(200), read("/posts?per_page=2&page=2").json(200));
    assert_eq!((&first["items"][0]["title"], &first["next_page"]), (&json!("Three"), &json!(2)));
    assert_eq!((second["items"].as_array().unwrap().len(), &second["next_page"]), (1, &json!(null)));
    assert_eq!(read("/posts?q=hogdig").json(200)["items"][0]["author"], "Ghost");
    assert!(
        read("/posts/one").omits("owner").json(200)["html"]
            .as_str()
            .unwrap()
            .contains("<strong>Hôgdig</strong> &lt;script&gt;")
    );
    read("/posts?per_page=101").json(400);
    assert_eq!(
        red.post("/posts", json!({"title": "Mine", "body": "x", "publish": true}), None).json(201)["author"],
        "Red"
    );
    war.pass_to("2027-01-09T12:00:00Z", "Soon");
    assert_eq!(read("/reports/1").json(200)["figures"]["colonized"], 2);
    assert!(
        read("/rules").json(200)["sections"].as_array().unwrap().iter().any(|section| section["anchor"] == "G2-4.5")
    );
}

#[test]
fn a_token_does_only_what_it_was_made_for() {
    let war = War::started(Database::sqlite());
    let other = [
        ("title", "Other"),
        ("visibility", "private"),
        ("zone", "UTC"),
        ("day_end", "04:00"),
        ("start_date", &THURSDAY[..10]),
    ];
    war.host.post("/campaigns/new", &other).says("Your campaign is ready");
    let asks = |program: &Program| {
        let orders = json!({"orders": "standing Red Fleet withdraw"});
        let post = program.post("/posts", json!({"title": "T", "body": "B"}), None);
        [
            program.get(""),
            program.get("/view"),
            program.post("/orders/check", orders.clone(), None),
            program.post("/orders", orders, None),
            post,
        ]
        .map(|page| page.status)
    };
    for (scope, expected) in [
        ("none", [200, 403, 403, 403, 403]),
        ("view", [200, 200, 200, 403, 403]),
        ("play", [200, 200, 200, 200, 403]),
        ("post", [200, 403, 403, 403, 201]),
    ] {
        assert_eq!(asks(&war.red.program(&war.server, &[(scope, "yes")])), expected, "{scope}");
    }
    for (only, status) in [("", 200), ("other", 200), ("war", 404)] {
        let program = war.host.program(&war.server, &[("campaign", only)]);
        program.send("/api/v1/campaigns/other", None, &[]).json(status);
        assert_eq!(program.send("/api/v1/campaigns", None, &[]).html.contains("Other"), status == 200);
    }
    // A cookie opens no part of the API, and a token no page.
    war.red.get("/api/v1/campaigns/war/view").json(401);
    let blue = war.blue.program(&war.server, &[("play", "yes")]);
    blue.send("/c/war/turn", None, &[]).is(303);
    for (body, cause) in [
        ("", "JSON object"),
        ("{\"orders\": 3}", "orders: invalid type"),
        ("{\"order\": \"end\"}", "unknown field"),
        ("{\"orders\": \"end\"} x", "trailing"),
    ] {
        assert!(
            blue.send("/api/v1/campaigns/war/orders", Some(body.to_owned()), &[]).json(400)["detail"]
                .as_str()
                .unwrap()
                .contains(cause),
            "{body}"
        );
    }
    blue.send("/api/v1/nowhere", None, &[]).json(404);
    blue.get("/orders").json(405);
    let page = war.blue.get("/account/tokens");
    war.blue.post("/account/tokens", &[("do", "revoke"), ("token", &page.omits(&blue.token).value_of("token"))]);
    blue.get("").json(401);
    let brief = war.blue.program(&war.server, &[("days", "30")]);
    war.server.set_clock("2027-02-06T12:00:00Z");
    brief.get("").json(401);
}

#[test]
fn the_openapi_document_has_every_route() {
    let war = War::unstarted(Database::sqlite());
    let document = war.server.guest().get("/api/v1/openapi.json").json(200);
    let mut routes: Vec<_> = galaxy_web::router::routes()
        .into_iter()
        .map(|(path, _)| path)
        .filter(|path| path.starts_with("/api/") && !path.ends_with(".json"))
        .collect();
    routes.sort_unstable();
    assert_eq!(document["paths"].as_object().unwrap().keys().cloned().collect::<Vec<_>>(), routes);
    for reference in document.to_string().split("\"$ref\":\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(document.pointer(reference).is_some(), "{reference}");
    }
}

#[test]
fn galaxy_turn_plays_from_a_terminal() {
    let war = War::started(Database::sqlite());
    let token = war.red.program(&war.server, &[("play", "yes")]).token;
    let turn =
        |more: &[&str], input| run(&[&["turn", "--site", &war.server.origin, "--token", &token], more].concat(), input);
    turn(&[], "").exits(0, "Planet Axis (fertile): population 10");
    turn(&["--check", "-"], "grow Axis\n").exits(0, "legal");
    turn(&["-"], "grow Axis\ngrow Axis\n").exits(1, "(G2-4.5)\nNothing was committed");
    turn(&["-"], "\u{FEFF}grow Axis\r\nend\r\n").exits(0, "Axis grows");
    war.blue.commit("offer Red 1 food");
    turn(&[], "").exits(0, "Blue offers you 1 food");
    assert!(!turn(&[], "").text.contains("Axis grows"));
    turn(&["--json"], "").exits(0, "\"has_turn_to_take\":false");
    run(&["turn", "--site", &war.server.origin, "--token", "galaxy_wrong"], "").exits(2, "expired or revoked");
}
