//! Every role against every act that a role can allow.

use crate::{
    disputes::{self, CASE},
    harness::{Database, War},
};

#[test]
fn every_role_against_every_action() {
    let war = War::started(Database::sqlite());
    let [reader, reporter, moderator, bystander] =
        [("reader", "reader"), ("reporter", "scribe"), ("moderator", "judge"), ("player", "green")]
            .map(|(role, name)| war.invite(role, name));
    bystander.join("Green", "Drak");
    let (guest, outsider) = (war.server.guest(), war.server.register("outsider"));
    disputes::open(&war, "", &[]);
    let question = format!(
        "/c/war/questions/{}",
        war.red.post("/c/war/questions", &[("question", "Why?")]).between("id=\"q-", "\"")
    );
    war.host.publish(&[("title", "News")]);
    let everyone = [
        ("guest", &guest),
        ("outsider", &outsider),
        ("reader", &reader),
        ("reporter", &reporter),
        ("bystander", &bystander),
        ("accused", &war.blue),
        ("opener", &war.red),
        ("moderator", &moderator),
        ("host", &war.host),
    ];
    const MEMBERS: &str = "reader reporter bystander accused opener moderator host";
    const PLAYERS: &str = "bystander accused opener";
    let table = [
        ("/campaigns/new", "", "host"),
        ("/rulesets/new", "", "host"),
        ("/rulesets/galaxy-ii", "", "host"),
        ("/c/war/turn", "preview", PLAYERS),
        ("/c/war/press", "", PLAYERS),
        ("/c/war/newsroom/new", "preview", "reporter host"),
        ("/c/war/posts/news", "", MEMBERS),
        ("/c/war/posts/news", "open", "moderator host"),
        ("/c/war/questions", "ask similar check", MEMBERS),
        ("/c/war/questions", "digest", "moderator host"),
        (&question, "answer supersede merge unmerge", "moderator host"),
        ("/c/war/edition", "for against", PLAYERS),
        ("/c/war/disputes/new", "", PLAYERS),
        (CASE, "state", "accused opener moderator"),
        (CASE, "show appeal", "accused opener"),
        (CASE, "preview rule unseal publish", "moderator"),
        (CASE, "for against", ""),
        (CASE, "withdraw", "opener"),
        ("/c/war/seat", "consent refuse away return", PLAYERS),
        ("/c/war/seat", "accept decline", MEMBERS),
        ("/c/war/settings", "start approve remove pause resume", "host"),
        ("/c/war/settings/handicap", "", "host"),
        ("/c/war/settings/expel", "", "host"),
        ("/c/war/settings/people", "invite revoke roles remove", "host"),
        ("/c/war/settings/calendar", "week cancel", "host"),
        ("/c/war/settings/rules", "", "host"),
        ("/c/war/settings/edition", "move vote cancel", "host"),
        ("/c/war/settings/seats", "remind propose cancel correct afresh", "host"),
        ("/c/war/settings/positions", "check start", "host"),
        ("/c/war/settings/end", "vote archive restore rematch delete", "host"),
    ];
    for (path, actions, allowed) in table {
        for action in actions.split(' ') {
            for (role, browser) in everyone {
                let page = browser.post(path, &[("do", action), ("to", "galaxy-ii")]);
                let is_turned_away = page.status == 403 || page.path.starts_with("/sign-in");
                assert!([200, 403, 422].contains(&page.status), "{role}, {action} at {path}: {}", page.status);
                assert_eq!(!is_turned_away, allowed.split(' ').any(|each| each == role), "{role}, {action} at {path}");
            }
        }
    }
    let log = guest.get("/c/war/log");
    for act in [
        "owner started the game",
        "owner made an invitation for a moderator",
        "owner paused the game",
        "judge opened the comments",
    ] {
        log.says(act);
    }
}
