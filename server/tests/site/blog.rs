use std::collections::BTreeSet;

use crate::harness::{Database, THURSDAY, War, on_both_databases};

on_both_databases!(a_post_is_drafted_published_edited_and_withdrawn, a_question_is_asked_and_answered);

fn lobby() -> War {
    War::unstarted(Database::sqlite())
}

fn a_post_is_drafted_published_edited_and_withdrawn(database: Database) {
    let war = War::lobby(database, THURSDAY, &[]);
    let (reporter, reader) = (war.invite("reporter", "scribe"), war.server.guest());
    war.red.write("publish", "Forged", "News").is(403);
    assert_eq!(
        reporter.write("publish", "", "Kept text").is(422).says("The headline cannot be empty").typed_in("body"),
        "Kept text"
    );

    let editor = reporter.write("save", "First light", "See G2-4.5").path.replace("?done=unpublished", "");
    war.host.get(&editor).is(404);
    reader.get("/c/war").omits("First light");
    let send = |action, title| {
        reporter.post(&editor, &[("do", action), ("kind", "story"), ("title", title), ("body", "See G2-4.5")])
    };
    for _ in 0..2 {
        send("publish", "First light").says("By scribe");
    }
    assert_eq!(reader.get("/c/war").text().matches("First light").count(), 1);
    send("publish", "Second thoughts");
    assert!(
        reader.get("/c/war/posts/first-light").says("Second thoughts").html.contains("href=\"/c/war/rules#G2-4.5\"")
    );
    send("save", "An older tab").is(422).says("has been published since");
    send("unpublish", "");
    reader.get("/c/war/posts/first-light").is(404);
    reporter.post(&editor, &[("do", "delete")]).says("Nothing is written yet");
}

fn a_question_is_asked_and_answered(database: Database) {
    let war = War::lobby(database, THURSDAY, &[]);
    let (moderator, reader) = (war.invite("moderator", "judge"), war.server.guest());
    war.server.register("outsider").post("/c/war/questions", &[("question", "Me too?")]).is(403);
    war.red
        .post("/c/war/questions", &[("question", "Can I grow twice?"), ("rule", "G2-4.5")])
        .says("Waiting for an answer");
    reader.get("/c/war/questions").omits("grow twice");
    let address = format!("/c/war/questions/{}", moderator.get("/c/war/questions").between("id=\"q-", "\""));
    war.blue.post(&address, &[("answer", "Yes.")]).is(403);
    war.blue.post(&address, &[("do", "remove")]).is(403);
    moderator.post(&address, &[("answer", "**No.** Once a turn."), ("rule", "G2-4.5")]);
    reader.get("/c/war/questions").says("Can I grow twice?").says("No. Once a turn.").says("Answered by judge");
}

#[test]
fn script_in_markdown_never_runs() {
    let war = lobby();
    let body = "<script>alert(1)</script>\n\n<img src=x onerror=alert(1)> [a](javascript:alert(1)) ![b](https://example.org/b.png) **bold**";
    let article = war.host.write("publish", "</title><script>x</script>", body);
    article.says("<script>alert(1)</script>");
    for markup in ["<script>alert", "<script>x", "<img", "javascript:"] {
        assert!(!article.html.contains(markup), "{markup}");
    }
    assert!(article.html.contains("<strong>bold</strong>"));
    war.host.write("publish", "Deep", &format!("Fine\n\n{} x", ">".repeat(40_000))).is(422).says("Line 3 nests");
    war.host.write("publish", "Long", &"x".repeat(50_001)).is(422).says("at most 50000 characters");
}

#[test]
fn names_are_shown_as_typed() {
    let war = lobby();
    let name = "*Star* <b>_1_";
    war.red.join(name, "=1+1");
    let war = war.start();
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    for path in ["", "/players", "/reports/1", "/wire", "/turn"] {
        assert!(!war.red.get(&format!("/c/war{path}")).says(name).html.contains("<b>"), "{path}");
    }
    war.red.get("/c/war/reports/1").says("=1+1");
    war.red.get("/c/war/empires/1").says(name).says("=1+1");

    let feed = feed_rs::parser::parse(&war.red.get("/c/war/feed.atom").bytes[..]).unwrap();
    assert!(feed.entries[0].content.as_ref().unwrap().body.as_ref().unwrap().contains("*Star* &lt;b&gt;_1_: =1+1"));
    let csv = war.red.get("/c/war/reports.csv?week=1").bytes;
    let row = csv::Reader::from_reader(&csv[..]).records().next().unwrap().unwrap();
    assert_eq!([&row[2], &row[9]], [name, "'=1+1"]);

    let leads = war.host.get("/c/war/newsroom/leads");
    let draft = war.host.send_slip(&leads, "Start a draft", &[]);
    assert!(draft.between("id=\"preview\"", "</section>").contains(&format!("with {name} and Blue")));
}

#[test]
fn titles_in_any_script_get_distinct_working_addresses() {
    let war = lobby();
    let titles = ["Война", "戦争", "⚔️", "Hôgdig", "Война"];
    let paths: BTreeSet<String> =
        titles.iter().map(|title| war.host.write("publish", title, "Text").is(200).says(title).path.clone()).collect();
    assert_eq!(paths.len(), 5);
    assert!(paths.contains("/c/war/posts/hogdig?done=published"));
}

#[test]
fn no_character_breaks_the_feed() {
    let war = lobby();
    war.host.write("publish", "A & B <c>", "bell\u{7} &#7; feed\u{C} ]]> end");
    let xml = war.server.guest().get("/c/war/feed.atom").html;
    let feed = roxmltree::Document::parse(&xml).unwrap();
    let text = |tag: &str| {
        feed.descendants().rfind(|node| node.has_tag_name(tag)).and_then(|node| node.text()).unwrap().to_owned()
    };
    assert_eq!(text("title"), "A & B <c>");
    assert!(text("summary").ends_with("]]> end"));
}

#[test]
fn the_front_page_is_paged() {
    let war = lobby();
    for number in 1..=11 {
        war.host.write("publish", &format!("Bulletin {number}."), "Text");
    }
    war.red.get("/c/war").says("Bulletin 11.").says("Older").omits("Bulletin 1.");
    war.red.get("/c/war?page=2").says("Bulletin 1.").says("Newer").omits("Older");
}

#[test]
fn the_rulebook_has_an_anchor_for_every_rule_that_it_cites_and_no_table_missing() {
    let book = lobby().server.guest().get("/rulesets/galaxy-ii");
    book.says("Mauler (D11) 50 10 omega 15 0").omits("{{");
    assert_eq!(book.html.matches("<h3 id=\"G2-").count(), 81);
    for link in book.html.split("href=\"#").skip(1) {
        let anchor = link.split('"').next().unwrap();
        assert!(book.html.contains(&format!("id=\"{anchor}\"")), "{anchor}");
    }
}
