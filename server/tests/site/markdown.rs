//! What people type reads as they meant it, in any script.

use crate::harness::{Database, Outside, War, on_both_databases};

on_both_databases!(a_korean_word_is_found_under_its_particle);

fn published(body: &str) -> String {
    let war = War::unstarted(Database::sqlite());
    let page = war.host.write("publish", "Title", body);
    page.html.split_once("<div class=\"prose\">").unwrap().1.split("</article>").next().unwrap().replace('\n', "")
}

#[track_caller]
fn gives(body: &str, pieces: &[&str]) {
    let html = published(body);
    for piece in pieces {
        assert!(html.contains(piece), "no {piece} in {html}");
    }
}

#[test]
fn an_opening_indent_is_code() {
    gives("\n    grow Axis\n    end", &["<pre><code>grow Axisend</code></pre>"]);
}

#[test]
fn a_table_is_aligned() {
    gives("| a | b |\n| :-: | --: |\n| 1 | 2 |", &["<td align=\"center\">1", "<td align=\"right\">2"]);
}

#[test]
fn a_bare_address_is_a_link() {
    gives(
        "See https://example.org/a--b_(c), or \"www.example.org\".",
        &["href=\"https://example.org/a--b_(c)\"", "href=\"https://www.example.org\""],
    );
}

#[test]
fn a_footnote_is_linked() {
    gives("Ore[^x] is dear.\n\n[^x]: Raw ore.", &["href=\"#note-1\"", "id=\"note-1\"", "Raw ore."]);
}

#[test]
fn a_link_finds_a_heading() {
    gives("[Down](#the-siege)\n\n## The siege", &["href=\"#h-the-siege\"", "id=\"h-the-siege\""]);
}

#[test]
fn only_a_place_is_a_dateline() {
    let html = published("THAIN—Ships left.\n\nTHAIN, Tharinian Republic — Ships left.\n\n**Note** - Ships left.");
    let datelines: Vec<_> =
        html.split("class=\"dateline\">").skip(1).map(|rest| rest.split('<').next().unwrap()).collect();
    assert_eq!(datelines, ["THAIN", "THAIN, Tharinian Republic"]);
}

#[test]
fn right_to_left_text_takes_its_own_direction() {
    gives("הספינות יצאו אל Axis היום!\n\nThey left.", &["<p dir=\"auto\">הספינות"]);
}

#[test]
fn a_relative_link_is_whole_in_the_feed_and_in_mail() {
    let (outside, war) = Outside::and_war(Database::sqlite());
    let (reader, fan) = (war.server.guest(), "fan@readers.test");
    reader.post("/c/war/subscribe", &[("email", fan)]);
    reader.post(&outside.smtp.mail(fan, "Confirm your subscription").link("/subscription/"), &[]);
    war.host.write("publish", "Links", "[Roster](/c/war/players) and [more](other-post)");
    for text in [outside.smtp.mail(fan, "Roster").text, reader.get("/c/war/feed.atom").html] {
        for path in ["/c/war/players", "/c/war/posts/other-post"] {
            assert!(text.contains(&format!("{}{path}", war.server.origin)), "{text}");
        }
    }
}

fn a_korean_word_is_found_under_its_particle(database: Database) {
    let war = War::unstarted(database);
    war.host.write("publish", "Departure", "함대가 새벽에 떠났다");
    war.red.get("/c/war/search?q=%ED%95%A8%EB%8C%80").says("Departure");
    war.red.get("/c/war/search?q=%EB%8C%80%ED%95%A8").omits("Departure");
}

#[test]
fn an_address_keeps_the_marks_of_other_scripts() {
    let war = War::unstarted(Database::sqlite());
    for (title, slug) in [("साम्राज्य", "साम्राज्य"), ("Война", "война"), ("Hôgdig", "hogdig")]
    {
        let path = war.host.write("publish", title, "Text").path;
        let path = percent_encoding::percent_decode_str(path.split('?').next().unwrap()).decode_utf8_lossy();
        assert_eq!(path, format!("/c/war/posts/{slug}"));
    }
}

#[test]
fn a_table_that_is_mostly_left_out_is_refused() {
    let war = War::unstarted(Database::sqlite());
    war.host.publish(&[]);
    let table = format!("{}|\n{}|\n{}", "|a".repeat(500), "|-".repeat(500), "a\n".repeat(900));
    war.red.post("/c/war/posts/title", &[("comment", &table)]).is(422).says("Its tables lack more than 1000 cells");
}
