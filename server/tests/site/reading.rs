//! Finding things in the blog: search, shelves, feeds and empires.

use crate::harness::{Browser, Database, THURSDAY, War, on_both_databases};

on_both_databases!(search_finds_words_however_they_are_typed, shelves_and_their_feeds_hold_the_right_posts);

fn found(reader: &Browser, query: &str) -> Vec<String> {
    let page = reader.get(&format!("/c/war/search?q={}", galaxy_web::http::encoded(query)));
    page.is(200)
        .html
        .split("href=\"/c/war/posts/")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().to_owned())
        .collect()
}

fn search_finds_words_however_they_are_typed(database: Database) {
    let war = War::unstarted(database);
    let reader = war.server.guest();
    let filler = "Nothing else happened. ".repeat(30);
    war.host.write("publish", "Hôgdig", "Spies were seen.");
    war.host.write(
        "publish",
        "Siege",
        &format!("{filler}The fleet blockaded Ho\u{302}gdig at dawn, 銀河戦争, <b>Война</b>. {filler}"),
    );
    let editor = war.host.write("publish", "Gone", "Hôgdig").between("/c/war/newsroom/", "\"");
    war.host.post(&format!("/c/war/newsroom/{editor}"), &[("do", "unpublish")]);
    war.host.write("save", "Draft", "Hôgdig");

    for query in ["hogdig", "HÔGDIG", " hogdi "] {
        assert_eq!(found(&reader, query), ["hogdig", "siege"], "{query}");
    }
    for query in ["blockades dawn", "\"fleet blockaded\"", "戦争", "война"] {
        assert_eq!(found(&reader, query), ["siege"], "{query}");
    }
    assert_eq!(found(&reader, "spy"), ["hogdig"]);
    for query in
        ["", "\"blockaded fleet\"", "hogdig nowhere", "争戦", "' OR 1=1 --", "a:* & !(\"", "NEAR(x", "\\", "\0", "⚔️"]
    {
        assert_eq!(found(&reader, query), [""; 0], "{query}");
    }
    let results = reader.get("/c/war/search?q=dawn");
    results.says("… ").says("<b>Война</b>");
    assert!(results.html.contains("<mark>dawn</mark>") && !results.html.contains("<b>"));
    reader.get(&format!("/c/war/search?q={}", "x".repeat(201))).is(422).says("at most 200");
    reader.get("/c/war/search?q=thain").says("Empire Blue");
}

fn shelves_and_their_feeds_hold_the_right_posts(database: Database) {
    // It is already February in this zone.
    let war = War::lobby(database, "2027-01-31T22:00:00Z", &[("zone", "Pacific/Auckland")]);
    let reader = war.server.guest();
    war.host.publish(&[
        ("title", "A & B <c>"),
        ("tags", "Hôgdig, a/b & c, hogdig"),
        ("pen_name", "Vera / Parsec"),
        ("body", "]]> &#7; [[Red]]"),
    ]);
    war.host.publish(&[("title", "Second"), ("kind", "guide"), ("tags", "HOGDIG"), ("pinned", "yes")]);
    war.host.publish(&[("title", "About us"), ("kind", "page")]);
    war.red.edit("/c/war/press/new", "publish", &[("title", "We speak")]).says("From Red");

    reader.get("/c/war").says("Pinned Second").says("About About us");
    reader.get("/c/war/archive").says("3 posts").says("2027 February 3").says("Vera / Parsec 1").omits("January");
    reader.get("/c/war/archive/2027-02").says("We speak");
    reader.get("/c/war/archive/2027-01").says("There is nothing here");
    for nowhere in ["archive/2027-13", "tags/none", "authors/nobody", "sections/none", "empires/3", "empires/0"] {
        reader.get(&format!("/c/war/{nowhere}")).is(404);
    }
    let shelves: [(&str, &[&str]); 6] = [
        ("", &["We speak", "Second", "A & B <c>"]),
        ("/tags/hogdig", &["Second", "A & B <c>"]),
        ("/tags/a%2Fb-%26-c", &["A & B <c>"]),
        ("/authors/Vera%20%2F%20Parsec", &["A & B <c>"]),
        ("/authors/owner", &["Second"]),
        ("/sections/dispatch", &["We speak"]),
    ];
    for (shelf, titles) in shelves {
        let xml = reader.get(&format!("/c/war{shelf}/feed.atom")).html;
        roxmltree::Document::parse(&xml).unwrap();
        let feed = feed_rs::parser::parse(xml.as_bytes()).unwrap();
        let listed: Vec<&str> =
            feed.entries.iter().map(|entry| entry.title.as_ref().unwrap().content.as_str()).collect();
        assert_eq!(listed, titles);
        for (entry, title) in feed.entries.iter().zip(titles) {
            reader.get(entry.links[0].href.strip_prefix(&war.server.origin).unwrap()).says(title);
            reader.get(&format!("/c/war{shelf}")).says(title);
        }
    }
    let signed = reader.get("/c/war/tags/a%2Fb-%26-c/feed.atom");
    assert!(signed.omits("owner").html.contains(&format!("{}/c/war/empires/1", war.server.origin)));

    assert!(reader.get("/sitemap.xml").html.contains("/c/war/sitemap.xml"));
    let sitemap = reader.get("/c/war/sitemap.xml").html;
    let sitemap = roxmltree::Document::parse(&sitemap).unwrap();
    let addresses: Vec<&str> =
        sitemap.descendants().filter(|node| node.has_tag_name("loc")).map(|node| node.text().unwrap()).collect();
    assert!(addresses.iter().any(|address| address.ends_with("/pages/about-us")));
    for address in addresses {
        reader.get(address.strip_prefix(&war.server.origin).unwrap()).is(200);
    }
}

#[test]
fn a_link_preview_has_the_title_and_the_standfirst() {
    let war = War::unstarted(Database::sqlite());
    let post = war.host.publish(&[("title", "A \"B\""), ("standfirst", "In brief.")]);
    assert_eq!(post.between("property=\"og:title\" content=\"", "\""), "A \"B\"");
    assert_eq!(post.between("property=\"og:description\" content=\"", "\""), "In brief.");
    assert_eq!(post.between("property=\"og:url\" content=\"", "\""), format!("{}/c/war/posts/a-b", war.server.origin));
}

#[test]
fn an_empire_has_a_page_of_its_stories_dispatches_and_reports() {
    let war = War::lobby(Database::sqlite(), THURSDAY, &[]).start();
    war.host.write("publish", "Trouble", "All is not well on Thain.");
    war.host.write("publish", "Rumour", "[[Blue]] denies it.");
    war.host.write("publish", "Elsewhere", "Axis is quiet.");
    let editor = war.blue.edit("/c/war/press/new", "publish", &[("title", "Denial")]).between("/c/war/press/", "\"");
    war.red.post("/c/war/turn/declare", &[("towards", "1"), ("stance", "war")]);
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    let page = war.server.guest().get("/c/war/empires/2");
    page.says("Trouble")
        .says("Rumour")
        .says("In its own words Dispatch Denial")
        .says("Week 1 1 0 1 1")
        .omits("Elsewhere");
    page.says("Red declares war on it");

    // The host may take a dispatch down, but not put words in it.
    let editor = format!("/c/war/press/{editor}");
    war.red.edit(&editor, "publish", &[]).is(404);
    war.red.post(&editor, &[("do", "unpublish")]).is(404);
    war.host.edit(&editor.replace("press", "newsroom"), "publish", &[]).is(404);
    war.host.post(&editor, &[("do", "unpublish")]).says("Denial Allow it again");
    war.server.guest().get("/c/war/posts/denial").is(404);
}
