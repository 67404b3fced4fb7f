//! The library, editions, and moving a campaign between them.

use crate::harness::{Browser, Database, Page, War, eventually, on_both_databases};

on_both_databases!(
    a_running_campaign_moves_to_an_edition_at_the_days_end,
    a_text_only_ruleset_hosts_a_campaign,
    editions_with_one_title_are_published_at_once
);

const MOVE: &str = "/c/war/settings/edition";

/// The draft's editor.
pub fn fork(host: &Browser) -> String {
    format!(
        "/rulesets/{}/edit",
        host.post("/rulesets/galaxy-ii", &[]).says("The draft is yours").path.split('/').nth(2).unwrap()
    )
}

pub fn publish(host: &Browser, editor: &str, title: &str) -> Page {
    host.post(editor, &[("do", "publish"), ("title", title)])
}

pub fn lean_years(host: &Browser) -> String {
    let editor = fork(host);
    host.post(&editor, &[("do", "numbers"), ("growth_food", "4"), ("flank", "adjacent")]).says("Saved");
    publish(host, &editor, "Lean Years").says("will never change");
    editor
}

fn a_running_campaign_moves_to_an_edition_at_the_days_end(database: Database) {
    let war = War::started(database);
    war.red.commit("attack Thain with Red Fleet formation 10").is(200);
    let report = format!(
        "/c/war/battles/{}",
        war.blue.commit("defend with Blue Fleet formation 10").between("/c/war/battles/", "\"")
    );
    let battle = |page: Page| page.between("class=\"battlefield\"", "</article>");
    let before = battle(war.red.get(&report));
    let editor = lean_years(&war.host);
    war.host.post(&editor, &[("do", "numbers"), ("growth_food", "5")]).is(403).says("never changes");
    let guest = war.server.guest();
    guest.get("/rulesets").says("Lean Years");
    guest.get("/rulesets/lean-years/diff").says("G2-4.5 3 4").says("Pay 3 4 food").omits("**").omits("```");

    war.host.get(&format!("{MOVE}?to=lean-years")).says("G2-4.5 3 4");
    war.host.post(MOVE, &[("do", "move"), ("to", "lean-years")]).says("From the end of this day: Lean Years");
    guest.get("/c/war").says("New rules: Lean Years");
    let growth = || guest.get("/c/war/rules").between("id=\"G2-4.5\"", "<h3");
    assert!(growth().contains("3 food"), "{}", growth());
    war.blue.commit("grow Thain").says("Food 2");
    let outflanking = || guest.get("/c/war/simulator?kind=army&a1=10&a2=10&a3=10&a4=10&a5=10&d1=10");
    outflanking().says("Strength G2-8.3 30 10");

    war.pass_to("2027-01-08T12:00:00Z", "Friday’s turn");
    assert!(growth().contains("4 food") && !growth().contains("3 food"), "{}", growth());
    war.red.commit("grow Axis").says("Food 1");
    outflanking().says("Strength G2-8.3 20 10");
    assert_eq!(battle(war.red.get(&report)), before);
    let simulated = |page: Page| page.between("class=\"battlefield\"", "</table>").matches("Won").count();
    assert_eq!(
        simulated(guest.get(&format!("/c/war/simulator?{}", war.red.get(&report).between("/simulator?", "\"")))),
        simulated(war.red.get(&report))
    );
    guest.get("/c/war/log").says("owner moved the campaign to the edition Lean Years.");

    // A house rule on top leaves the edition's numbers alone.
    war.host.post("/c/war/settings/rules", &[("flank", "adjacent"), ("victory_week", "9")]).says("announced");
    war.pass_to("2027-01-09T12:00:00Z", "Saturday’s turn");
    assert!(growth().contains("4 food"));
}

#[test]
fn impossible_numbers_and_broken_text_are_refused_field_by_field() {
    let war = War::unstarted(Database::sqlite());
    let editor = fork(&war.host);
    let page = war.host.post(
        &editor,
        &[
            ("do", "numbers"),
            ("growth_food", "-1"),
            ("starting_units", "many"),
            ("report_day", "Caturday"),
            ("flank_bonus", "7"),
        ],
    );
    page.is(422)
        .says("“-1” is not a whole number")
        .says("“many” is not a whole number")
        .says("“Caturday” is not Monday");
    assert_eq!(page.html.matches("aria-invalid").count(), 3);
    assert_eq!(page.value_of("flank_bonus"), "7");

    let section = format!("{editor}?section=G2-4.5");
    war.host
        .post(&section, &[("body", "### Growth\n\nIt costs {{growth_fod}}.")])
        .is(422)
        .says("{#G2-4.5} is gone")
        .says("{{growth_fod}} is not a setting");
    war.host
        .post(
            &section,
            &[("body", "### Growth {#G2-4.5}\n\n<script>alert(1)</script>\n\nBabies cost {{growth_food}} food.")],
        )
        .says("Saved");
    let book = editor.trim_end_matches("/edit");
    assert!(!war.host.get(book).says("Babies cost 3 food.").html.contains("<script>alert"));
    for other in [&war.server.guest(), &war.red] {
        other.get(book).is(404);
        other.get(&format!("{book}/export")).is(404);
    }
    war.red.post("/rulesets/galaxy-ii", &[]).is(403);
}

#[test]
fn an_edition_travels_as_one_file_however_it_is_saved() {
    let war = War::unstarted(Database::sqlite());
    lean_years(&war.host);
    let file = war.server.guest().get("/rulesets/lean-years/export").html;
    assert!(file.contains("growth_food = 4"));
    let windows = format!("\u{FEFF}{}", file.replace('\n', "\r\n"));
    for bytes in [
        file.clone().into_bytes(),
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        let draft = war
            .host
            .upload("/rulesets/new", &[], &bytes)
            .says("The draft is yours")
            .path
            .split('/')
            .nth(2)
            .unwrap()
            .to_owned();
        assert_eq!(war.host.get(&format!("/rulesets/{draft}/export")).html, file);
    }
    let faulty = file.replace("growth_food = 4", "growth_food = -4\ngrowth_fod = 1");
    war.host
        .upload("/rulesets/new", &[], faulty.as_bytes())
        .is(422)
        .says("“-4” is not a whole number")
        .says("“growth_fod” is not a setting");
    war.host.upload("/rulesets/new", &[], &file.as_bytes()[..30]).is(422).says("cut short");
}

#[test]
fn the_players_vote_on_an_edition() {
    let war = War::started(Database::sqlite());
    lean_years(&war.host);
    let propose = || {
        war.host.post(MOVE, &[("do", "vote"), ("to", "lean-years")]).says("0 for and 0 against, of 2").is(200).status
    };
    let vote = |player: &Browser, poll: &str, side| player.post("/c/war/edition", &[("poll", poll), ("do", side)]);
    propose();
    let first = war.red.get("/c/war/edition").value_of("poll");
    vote(&war.host, &first, "for").is(403);
    vote(&war.red, &first, "against").says("No change is on its way");
    propose();
    vote(&war.blue, &first, "for").says("That vote has closed").says("0 for");
    vote(&war.blue, &war.blue.get("/c/war/edition").value_of("poll"), "for").says("1 for and 0 against");
    war.server.set_clock("2027-01-10T13:00:00Z");
    eventually("the vote to close", || {
        war.host.get("/c/war/log").has("The players moved the campaign to the edition Lean Years")
    });
}

fn a_text_only_ruleset_hosts_a_campaign(database: Database) {
    let server = crate::harness::Server::start(database, crate::harness::THURSDAY, &[]);
    let host = server.owner();
    let draft = host.post(
        "/rulesets/new",
        &[("body", "# Moot\n\n## Turns\n\nOne a week.\n\n### 1.2 Late turns\n\nThey are lost.")],
    );
    publish(&host, draft.path.split('?').next().unwrap(), "Moot").says("Text only");
    host.post(
        "/campaigns/new",
        &[("title", "War"), ("edition", "moot"), ("visibility", "public"), ("zone", "UTC"), ("day_end", "04:00")],
    )
    .says("no game to start");
    host.post("/c/war/join", &[("name", "Reeves")]).says("on the roster").omits("Your turn");
    host.post("/c/war/settings", &[("do", "start")]).is(422);
    let key = host
        .post("/c/war/questions", &[("question", "How late is late?"), ("rule", "rule-1.2")])
        .between("id=\"q-", "\"");
    host.post(&format!("/c/war/questions/{key}"), &[("answer", "Midnight."), ("rule", "rule-1.2")]);
    server.guest().get("/c/war/rules").says("They are lost. Answer How late is late? Midnight.");
    host.post("/c/war/disputes/new", &[("title", "Late"), ("statement", "It was 23:59."), ("rule", "rule-1.2")])
        .says("The dispute is open");
    for (route, _) in galaxy_web::router::routes() {
        assert!(host.get(&route.replace("{slug}", "war")).status < 500, "{route}");
    }
}

#[test]
fn the_book_is_searched_printed_and_worked_by_the_engine() {
    let war = War::unstarted(Database::sqlite());
    let guest = war.server.guest();
    let book = guest.get("/rulesets/galaxy-ii");
    book.says("Glossary").says("Your first turn").says("Worked by the referee").omits("{{").omits("does not run");
    guest.get(&format!("/simulator?{}", book.between("/simulator?", "\""))).is(200).says(" wins");
    assert!(guest.get("/c/war/rules?q=blockaded").html.contains("/c/war/rules#G2-9.2"));
    guest.get("/rulesets/galaxy-ii?q=zebra").says("No rule has “zebra”");
    let reference = guest.get("/rulesets/galaxy-ii?part=quick-reference").html;
    assert!(!reference.contains("<h3 id=\"G2-") && reference.contains("href=\"/rulesets/galaxy-ii#G2-3.1\""));
}

#[test]
fn leaving_a_tab_saves_it_and_publishing_shows_what_will_change() {
    let war = War::unstarted(Database::sqlite());
    let editor = fork(&war.host);
    war.host
        .post(&format!("{editor}?tab=numbers"), &[("growth_food", "4"), ("go", "Name and publish")])
        .omits("Publish for good");
    war.host.get(&editor.replace("/edit", "/diff")).says("Go on editing");
    let review = war.host.post(&editor, &[("do", "review"), ("title", "Lean Years")]);
    review.says("G2-4.5 3 4").says("Publish for good");
    war.server.guest().get("/rulesets").omits("Lean Years");
}

#[test]
fn a_fork_keeps_the_campaigns_house_rules() {
    let war = War::unstarted(Database::sqlite());
    war.host.post("/c/war/settings/rules", &[("victory_week", "9")]).says("Saved");
    assert_eq!(war.host.get(&format!("{}?tab=numbers", fork(&war.host))).value_of("victory_week"), "9");
}

#[test]
fn a_private_campaigns_edition_is_private_in_the_library_and_the_lab() {
    let war = War::lobby(Database::sqlite(), crate::harness::THURSDAY, &[("visibility", "private")]);
    lean_years(&war.host);
    war.host.post(MOVE, &[("do", "move"), ("to", "lean-years")]).is(200);
    war.red.get("/rulesets/lean-years").is(200);
    let study =
        war.host.post("/rulesets/lean-years/lab", &[("other", "galaxy-ii"), ("games", "10"), ("seed", "3")]).path;
    let key = study.rsplit('=').next().unwrap();
    war.host.post("/rulesets/lean-years/lab", &[("do", "stop"), ("key", key)]);
    let outsider = war.server.register("outsider");
    for rest in ["", "/export", "/diff", "/lab"] {
        outsider.get(&format!("/rulesets/lean-years{rest}")).is(404);
    }
    outsider.get(&format!("/rulesets/galaxy-ii/lab?study={key}")).is(404);
    for path in ["/rulesets", "/rulesets/galaxy-ii/lab", "/rulesets/galaxy-ii/diff", "/api/v1/rulesets", "/sitemap.xml"]
    {
        outsider.get(path).omits("lean-years").omits("Lean Years");
    }
}

fn editions_with_one_title_are_published_at_once(database: Database) {
    let war = War::unstarted(database);
    let editors = [(); 6].map(|()| fork(&war.host));
    let pages = std::thread::scope(|scope| {
        editors
            .each_ref()
            .map(|editor| scope.spawn(|| publish(&war.host, editor, "Twin")))
            .map(|sent| sent.join().unwrap())
    });
    let paths: std::collections::BTreeSet<_> = pages.iter().map(|page| &page.says("will never change").path).collect();
    assert_eq!(paths.len(), 6);
}

#[test]
fn a_rulebook_just_under_the_limit_is_published() {
    let war = War::unstarted(Database::sqlite());
    let mut book = "# Long\n\n".to_owned();
    book.extend((0..100).map(|number| format!("## Part {number}\n\nText.\n\n")));
    book += &"x".repeat(200_000 - book.len() - 5);
    let draft = war.host.post("/rulesets/new", &[("body", &book)]);
    publish(&war.host, draft.says("The draft is yours").path.split('?').next().unwrap(), "Long")
        .says("will never change");
}
