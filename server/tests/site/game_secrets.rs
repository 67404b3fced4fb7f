//! The secrets of a group's own game, over every route. The engine's own test does this for thousands of views.

use galaxy_engine::kit::chance::Chance;

use crate::{
    harness::{Browser, Database, Page, Refereed},
    secrets::{addresses, unzipped},
};

const HIDDEN: [&str; 3] = ["revealed", "owner", "game-master"];

/// Without what differs between any two requests.
fn content(page: &Page) -> String {
    let whole = Some(unzipped(&page.bytes)).filter(|files| !files.is_empty()).unwrap_or_else(|| page.html.clone());
    let tokens = ["once", "csrf", "key"].map(|name| format!("name=\"{name}\" value=\""));
    let bare = tokens.iter().fold(whole, |text, token| {
        let mut parts = text.split(token);
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |kept, part| kept + part.split_once('"').unwrap().1)
    });
    format!("{} {bare}", page.status)
}

fn everything(viewer: &Browser, addresses: &[String]) -> Vec<String> {
    let pages = addresses.iter().map(|address| viewer.get(address));
    let probes = ["march Iron Band to Wyndale", "march Ghost to Wyndale"].map(|order| viewer.give(order));
    pages.chain(probes).inspect(|page| assert!(page.status < 500, "{}", page.path)).map(|it| content(&it)).collect()
}

#[test]
fn changing_what_a_viewer_may_not_see_changes_nothing_that_they_are_sent() {
    let mut chance = Chance::new(15);
    let game = Refereed::lobby(Database::sqlite(), "map-campaign", 2);
    let kinds = [("house", "Birch"), ("region", "Ironholt"), ("army", "Iron Band")];
    let mut secrets = Vec::new();
    for at in 0..6 {
        let ((kind, record), name) = (kinds[chance.index(3)], format!("omen{at}"));
        let fields = [("name", name.as_str()), ("holds", "text"), ("seen_by", HIDDEN[chance.index(3)])];
        game.design(&format!("field.{kind}."), &fields).is(200);
        secrets.push((format!("{kind}.{name}"), record));
    }
    let game = game.seat();
    let set = |word: &str| secrets.iter().for_each(|(target, record)| game.change(target, word, record));
    set("ZQX first");
    game.work("publish", &[]);
    let mut addresses = addresses(&["1", "2", "0-1", "1-62"]);
    addresses.retain(|address| address.contains("/war"));
    addresses.extend(["/c/war/search?q=zqx", "/c/war/referee/records.csv?kind=army"].map(str::to_owned));
    let viewers = [game.server.guest(), game.players[0].clone(), game.invite("reporter", "scribe")];
    let sent = || viewers.each_ref().map(|viewer| everything(viewer, &addresses));
    // The first reading marks things as seen.
    let (_, before) = (everything(&viewers[1], &addresses), sent());

    set("ZQX second");
    game.work("paste", &[("kind", "army"), ("rows", "Name,Owner,Region\nGhost,Birch,Ironholt")]);
    game.work("roll", &[("label", "ZQX"), ("dice", "d6")]);
    game.players[1].give("march Iron Band to Oakridge\nnote ZQX\nsecret roll d6 for ZQX\nstanding note ZQX").is(200);
    game.players[1].post("/c/war/turn/messages", &[("to-62", "yes"), ("message", "ZQX")]).says("ZQX");
    for (before, after) in before.iter().zip(sent()) {
        for (at, (before, after)) in before.iter().zip(after).enumerate() {
            assert_eq!(*before, after, "{:?}", addresses.get(at));
        }
    }

    game.finish_turn();
    assert!(everything(&game.host, &addresses).iter().any(|page| page.contains("ZQX second")));
    for page in sent().iter().flatten() {
        assert!(!page.contains("ZQX"), "{page}");
    }
}

#[test]
fn only_the_referee_can_use_the_referees_pages() {
    let game = Refereed::playing(Database::sqlite(), "league", 2);
    let others = [
        game.server.guest(),
        game.players[0].clone(),
        game.invite("moderator", "judge"),
        game.invite("host", "second"),
    ];
    let routes: Vec<String> = addresses(&["1"]).into_iter().filter(|it| it.starts_with("/c/war/referee")).collect();
    assert!(routes.len() >= 9);
    for address in &routes {
        game.host.get(address).is(200);
        for page in others.iter().flat_map(|other| [other.get(address), other.post(address, &[("tool", "close")])]) {
            assert!([403, 405].contains(&page.status) || page.path.starts_with("/sign-in"), "{address}");
        }
    }
}
