//! A game that no crate of the site has heard of, made while the test runs.

use std::{ops::RangeInclusive, sync::Arc};

use galaxy_engine::{
    catalog::Catalog,
    game::{Game, Nouns, Rows},
    kit::{chance::Chance, fields::Field, refusal::Refusal, seat::Seat, sheet::Layout},
    tabletop::{
        self, Judged, Mark, Referee, Standing, Tabletop, Verb, View, Wait, Who,
        cards::Files,
        effect,
        moves::Move,
        parsed::{self, ParsedOrder},
        verbs,
    },
};
use galaxy_site::{
    accounts::issue_link,
    clock::Clock,
    site::{Setup, Site},
};
use galaxy_store::Store;
use galaxy_web::{http::server::Server, listening, router::router};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::harness::{Browser, PASSWORD};

/// Two clans take one or two pebbles in turn, and whoever takes the last wins. Each has a secret charm.
#[derive(Clone, Debug)]
struct Pebbles;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Heap {
    left: u32,
    to_move: Seat,
}

fn take(view: &View<Pebbles>, order: &ParsedOrder<'_>) -> Judged<Pebbles> {
    let (me, taken) = (view.me()?, parsed::number(order.words)?);
    if view.open.to_move != me {
        return view.not_now("P-1", "It is not your move.");
    }
    if !(1..=view.open.left.min(2)).contains(&taken) {
        return Err(Refusal::by("P-2", "Take one pebble or two."));
    }
    effect(move |referee: &mut Referee<'_, Pebbles>| {
        *referee.open = Heap { left: referee.open.left - taken, to_move: referee.company.left_of(me) };
        referee.log_of(me, format!("takes {taken}"));
    })
}

impl Tabletop for Pebbles {
    const ID: &'static str = "pebbles";
    const TITLE: &'static str = "Pebbles";
    const REVISION: u32 = 1;
    const PLAYERS: RangeInclusive<usize> = 2..=2;
    const FILES: &'static [Layout] = &[];
    const VERBS: &'static [Verb<Self>] = verbs! { "take", "take 2", take; };
    const COUNTERS: &'static [(&'static str, &'static str)] = &[("", "Nothing")];
    const REPORT_HEADINGS: &'static [&'static str] = &["Week", "Clan"];
    const CHART: (&'static str, &'static str) = ("heap", "The heap");

    type Open = Heap;
    type Secret = Vec<String>;
    type PrivateView = Option<String>;

    fn options() -> Vec<Field> {
        vec![Field::number("pebbles", "Pebbles in the heap", "", None, 1..=20, 5)]
    }

    fn table(_: &str) -> Option<Rows> {
        None
    }

    fn check_files(_: &Files) -> Result<(), Refusal> {
        Ok(())
    }

    fn set_up(referee: &mut Referee<'_, Self>, _: &Files) -> Result<(), Refusal> {
        referee.open.left = referee.company.number("pebbles");
        *referee.secret = vec!["an acorn".to_owned(), "a feather".to_owned()];
        Ok(())
    }

    fn private_view(_: &Heap, charms: &Vec<String>, who: Who) -> Option<String> {
        charms.get(who?.index()).cloned()
    }

    fn settle(_: &mut Referee<'_, Self>) {}

    fn stage(heap: &Heap) -> String {
        format!("{} left", heap.left)
    }

    fn waits(heap: &Heap) -> Vec<Wait> {
        vec![Wait::on(heap.to_move, "take pebbles")]
    }

    fn moves(_: &View<Self>) -> Vec<Move> {
        vec![Move::new("Pebbles", "Take one", "take 1"), Move::new("Pebbles", "Take two", "take 2")]
    }

    fn fallback(_: &View<Self>) -> Option<String> {
        Some("take 1".to_owned())
    }

    fn winners(heap: &Heap) -> Option<Vec<Seat>> {
        (heap.left == 0).then(|| vec![Seat(1 - heap.to_move.0)])
    }

    fn correct(_: &mut Referee<'_, Self>, _: Seat, _: &str, _: i32) -> i32 {
        0
    }

    fn standing(view: &View<Self>) -> Standing {
        Standing {
            summary: format!("The heap holds {}.", view.open.left),
            figures: Vec::new(),
            rows: view.company.seats().map(|seat| (seat, vec![view.company.name(seat)])).collect(),
            marks: vec![Mark { name: "Pebbles".to_owned(), seat: None, value: view.open.left.into() }],
        }
    }

    fn in_words(view: &View<Self>) -> Vec<String> {
        view.seen.iter().map(|charm| format!("Your charm is {charm}.")).collect()
    }

    fn inventory(_: &Heap, _: &Vec<String>) -> Vec<(String, i64)> {
        Vec::new()
    }

    fn scramble(_: &Heap, _: &mut Vec<String>, _: Who, _: &mut Chance) {}

    fn is_sound(heap: &Heap, _: &Vec<String>, players: usize) -> bool {
        heap.to_move.index() < players
    }
}

#[test]
fn a_game_made_at_run_time_is_played_through_the_pages_and_the_api() {
    let rulebook = format!("## P-2 Taking\n\nThe heap starts with {}.", "{{pebbles}}");
    let game = Game { nouns: Nouns::things("a clan", "clans"), ..tabletop::game::<Pebbles>(rulebook) };
    let (folder, runtime) = (tempfile::TempDir::new().unwrap(), tokio::runtime::Runtime::new().unwrap());
    let (origin, setup_link) = runtime.block_on(async {
        let store = Store::unmigrated(None, folder.path(), Catalog::new([game])).await.unwrap();
        store.migrate().await.unwrap();
        let site = Site::start(store, Clock::System, Setup::default()).await;
        let link = issue_link(&mut site.store.connect().await.unwrap(), None, site.clock.now()).await.unwrap();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(listening::serve(Server::new(Arc::clone(&site), router), listener, listening::Door::Http));
        (origin, link)
    });
    let [ann, bo, guest] = [(); 3].map(|()| Browser::new(&origin));
    ann.post(&setup_link, &[("name", "ann"), ("password", PASSWORD)]).says("You own this site");
    guest.get("/rulesets/pebbles").says("The heap starts with 5.");
    let campaign = [("title", "War"), ("visibility", "public"), ("zone", "UTC"), ("day_end", "04:00")];
    ann.post("/campaigns/new", &campaign).says("Your campaign is ready");
    let invited = ann.post("/c/war/settings/people", &[("do", "invite"), ("role", "player")]);
    bo.post(&format!("/invite/{}", invited.between("/invite/", "\"")), &[("name", "bo"), ("password", PASSWORD)]);
    ann.post("/c/war/join", &[("name", "Otters")]).says("on the roster");
    ann.get("/c/war/players").says("The clans");
    bo.post("/c/war/join", &[("name", "Otters")]).says("A clan is already called Otters");
    bo.post("/c/war/join", &[("name", "Herons")]).says("on the roster");
    bo.get("/c/war/players").says("Herons");
    ann.post("/c/war/settings", &[("do", "start")]).says("The game is under way");
    let program = bo.program_through(Browser::new(&origin), &[("play", "yes")]);

    ann.turn().says("It is your move").says("Take two").says("an acorn").omits("a feather");
    guest.get("/c/war/table").says("The heap holds 5.").omits("an acorn").omits("a feather");
    ann.order("take 3").is(422).says("Take one pebble or two.");
    ann.order("take 1").says("Otters takes 1.");
    let state = program.get("/view").json(200)["state"].take();
    assert_eq!((&state["table"]["left"], &state["cards"]), (&json!(4), &json!("a feather")));
    program.post("/orders", json!({"orders": "take 1"}), None).json(200);
    assert_eq!(program.post("/orders", json!({"orders": "take 1"}), None).json(422)["refusal"]["rule"], "P-1");
    ann.order("take 1").says("The heap holds 2.");
    program.post("/orders", json!({"orders": "take 2"}), None).json(200);

    ann.turn().says("The game is won by Herons.");
    guest.get("/c/war/reports/1").says("The heap holds 0.");
    guest.get("/c/war/record").says("take 2");
}
