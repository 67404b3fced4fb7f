//! An import or a paste keeps every word and figure in its place, or lists what it could not keep.

use std::io::Write;

use galaxy_engine::kit::chance::Chance;
use serde_json::Value;

use crate::harness::{Browser, Database, Page, Server, THURSDAY, War, run};

/// A WordPress post, at `/posts/post-N` whatever its title.
fn item(number: usize, html: &str, more: &str) -> String {
    format!(
        "<item>{more}<title>Post {number}</title><link>http://old.example/post-{number}</link>\
         <guid>http://old.example/?p={number}</guid><content:encoded><![CDATA[{html}]]></content:encoded>\
         <wp:post_id>{number}</wp:post_id><wp:post_date_gmt>2009-01-01 12:00:00</wp:post_date_gmt>\
         <wp:post_name>post-{number}</wp:post_name><wp:status>publish</wp:status><wp:post_type>post</wp:post_type></item>"
    )
}

fn export(items: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
           xmlns:wp="http://wordpress.org/export/1.2/"><channel><title>Old</title><link>http://old.example</link>
           <wp:wxr_version>1.2</wp:wxr_version>{items}</channel></rss>"#
    )
}

fn import(database: &Database, file: impl AsRef<[u8]>) -> Value {
    let mut saved = tempfile::NamedTempFile::new().unwrap();
    saved.write_all(file.as_ref()).unwrap();
    let path = saved.path().to_str().unwrap();
    let output = run(&["import", "--database", &database.url, "--campaign", "war", "--json", path], "");
    serde_json::from_str(output.exits(0, "").text.lines().next().unwrap()).unwrap()
}

fn imported(items: &str) -> (War, Value) {
    let war = War::unstarted(Database::sqlite());
    let summary = import(&war.server.database, export(items));
    (war, summary)
}

fn post(reader: &Browser, number: usize) -> Page {
    let page = reader.get(&format!("/c/war/posts/post-{number}"));
    page.is(200);
    page
}

/// Each row of the page's tables, with a bar between cells.
fn rows(page: &Page) -> Vec<String> {
    let text = |cell: &str| Page { html: format!("<{cell}"), ..page.clone() }.text();
    let row =
        |html: &str| html.split("</tr>").next().unwrap().split("<t").skip(1).map(text).collect::<Vec<_>>().join("|");
    page.html.split("<tr").skip(1).map(row).collect()
}

#[test]
fn a_tables_figures_stay_under_their_headings() {
    let cases: [(&str, &[&str]); 4] = [
        ("<tr><th>Empire<th>Food<tr><th>Red<td>5<tr><th>Blue<td>7", &["Empire|Food", "Red|5", "Blue|7"]),
        (
            "<tr><th>Empire<th>Planet<th>People<tr><td rowspan=2>Red<td>Axis<td>10<tr><td>Rho<td>1",
            &["Empire|Planet|People", "Red|Axis|10", "Red|Rho|1"],
        ),
        (
            "<caption>Zqx</caption><tr><th colspan=2>Week 3<tr><th>Empire<th>Food<tr><td>Red<td>5",
            &["Empire|Food", "Red|5"],
        ),
        ("<tr><th>Food<td>5<tr><th>Energy<td>a|b", &["|", "Food|5", "Energy|a|b"]),
    ];
    let items: String =
        cases.iter().zip(1..).map(|((html, _), number)| item(number, &format!("<table>{html}</table>"), "")).collect();
    let (war, summary) = imported(&items);
    for ((_, expected), number) in cases.iter().zip(1..) {
        assert_eq!(&rows(&post(&war.red, number)), expected);
    }
    post(&war.red, 3).says("Zqx Week 3 Empire");
    assert_eq!(summary["skipped"], serde_json::json!([]));
}

#[test]
fn the_sites_own_table_pastes_as_it_is() {
    let war = War::started(Database::sqlite());
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    let html = war.host.get("/c/war/reports/1").html;
    let table = html.split("<table").find(|table| table.contains("scope=\"row\"")).unwrap();
    let table = format!("<table{}</table>", table.split("</table>").next().unwrap());
    let pasted = war.host.edit("/c/war/newsroom/new", "paste", &[("html", &table)]);
    let markdown = serde_json::from_str::<Value>(&pasted.html).unwrap()["markdown"].take();
    let source = Page { html: table.replace("<thead>", "").replace("<tbody>", ""), ..pasted };
    // Markdown gives a table with no heading row an empty one.
    let squeezed = |page: &Page| rows(page).join("\n").replace(' ', "").trim_start_matches(['|', '\n']).to_owned();
    assert_eq!(squeezed(&war.host.write("publish", "Copy", markdown.as_str().unwrap())), squeezed(&source));
}

#[test]
fn footnotes_and_powers_keep_their_sense() {
    let note = r##"Ore<sup data-fn="a1" class="fn"><a href="#a1">1</a></sup> costs 10<sup>3</sup> of H<sub>2</sub>O, or 2<sup>k+1</sup>."##;
    let meta = r#"<wp:postmeta><wp:meta_key>footnotes</wp:meta_key>
        <wp:meta_value><![CDATA[[{"id":"a1","content":"Raw <em>ore</em> only."}]]]></wp:meta_value></wp:postmeta>"#;
    let (war, _) = imported(&item(1, note, meta));
    let page = post(&war.red, 1);
    assert!(page.says("costs 10³ of H₂O, or 2^(k+1).").says("Raw ore only.").html.contains("href=\"#note-1\""));
}

#[test]
fn videos_galleries_and_featured_pictures_keep_their_links() {
    let html = r#"<object><param name="movie" value="http://v.example/1"><embed src="http://v.example/1"></object>
        <embed src="//v.example/2"><video><source src="http://v.example/3"></video>
        <figure><div class="wp-block-embed__wrapper">
        http://v.example/4
        </div></figure> [youtube=http://v.example/5] [gallery ids="8"]"#;
    let attachment = |number| {
        format!(
            "<item><title>Picture</title><wp:post_id>{number}</wp:post_id><wp:post_type>attachment</wp:post_type>\
             <wp:attachment_url>http://v.example/{number}</wp:attachment_url></item>"
        )
    };
    let featured =
        "<wp:postmeta><wp:meta_key>_thumbnail_id</wp:meta_key><wp:meta_value>9</wp:meta_value></wp:postmeta>";
    let (war, _) = imported(&(item(1, html, featured) + &attachment(8) + &attachment(9)));
    let page = post(&war.red, 1);
    for number in [1, 2, 3, 4, 5, 8, 9] {
        assert!(page.html.contains(&format!("://v.example/{number}\"")), "{number}: {}", page.text());
    }
}

#[test]
fn a_title_shows_no_markup() {
    let titled = |number, title: &str| item(number, "Text", "").replace(&format!("Post {number}"), title);
    let (war, _) = imported(&(titled(1, "&lt;em&gt;Hush&lt;/em&gt; falls") + &titled(2, "When x &lt; y &gt; z")));
    war.red.get("/c/war").says("Hush falls").omits("<em>").says("When x < y > z");
}

#[test]
fn closed_comments_stay_closed() {
    let (war, _) = imported(&item(1, "Text", "<wp:comment_status>closed</wp:comment_status>"));
    war.red.post("/c/war/posts/post-1", &[("comment", "Late")]).is(422).says("are closed");
}

#[test]
fn two_posts_with_one_id_are_two_posts() {
    let items = item(1, "First", "") + &item(2, "Second", "").replace("?p=2", "?p=1").replace("id>2<", "id>1<");
    let (war, summary) = imported(&items);
    assert_eq!(summary["posts"], 2);
    assert_eq!(import(&war.server.database, export(&items))["posts"], 0);
}

#[test]
fn old_feed_addresses_lead_to_the_feed() {
    let (war, _) = imported(&item(1, "Text", ""));
    for path in ["/feed/", "/?feed=rss2", "/c/war/feeds/posts/default", "/c/war/atom.xml"] {
        assert_eq!(war.server.guest().get(path).is(200).path, "/c/war/feed.atom");
    }
}

#[test]
fn importing_again_repairs_what_nobody_has_edited() {
    let items = item(1, "10<sup>3</sup> ships", "") + &item(2, "10<sup>4</sup> ships", "");
    let (war, _) = imported(&items);
    // As an earlier release stored them.
    war.server.database.execute("UPDATE posts SET body = '103 ships' WHERE slug LIKE 'post-%'");
    let editor = post(&war.host, 2).between("/c/war/newsroom/", "\"");
    war.host.edit(&format!("/c/war/newsroom/{editor}"), "publish", &[("title", "Post 2"), ("body", "My own words")]);
    assert_eq!(import(&war.server.database, export(&items))["repaired"], 1);
    post(&war.red, 1).says("10³ ships");
    post(&war.red, 2).says("My own words");
    assert_eq!(import(&war.server.database, export(&items))["repaired"], 0);
}

#[test]
fn a_file_in_an_older_encoding_is_read_and_named() {
    let texts = [
        (encoding_rs::WINDOWS_1251, "Флот вышел на рассвете, и никто в городе не пришёл его проводить."),
        (encoding_rs::BIG5, "艦隊在黎明時分出發，城裡沒有一個人前來送行，大家都還在睡覺。"),
        (encoding_rs::WINDOWS_1252, "La flotte est partie à l’aube, et personne n’était là."),
    ];
    let war = War::unstarted(Database::sqlite());
    for (number, (encoding, text)) in (1..).zip(texts) {
        let summary = import(&war.server.database, encoding.encode(&export(&item(number, text, ""))).0);
        post(&war.red, number).says(text);
        assert_eq!(summary["encoding"], encoding.name());
    }
}

#[test]
fn an_import_to_a_new_address_is_private_and_says_so() {
    let database = Database::sqlite();
    assert_eq!(import(&database, export(&item(1, "Text", "")))["created_private_campaign"], true);
    let server = Server::start(database, THURSDAY, &[]);
    server.guest().get("/c/war/posts/post-1").is(404);
    post(&server.owner(), 1);
}

/// HTML in which every text and link is unique, and is noted in `marks`.
fn random_html(chance: &mut Chance, depth: u32, marks: &mut Vec<String>) -> String {
    #[rustfmt::skip]
    const SHAPES: [&str; 30] = [
        "<p>@</p>@", "<b>@</b>", "<i>@ </i>@", "<h2>@</h2>", "<blockquote>@</blockquote>", "<ul><li>@<li>@</ul>",
        "<ol>@<li>@</ol>", "<dl><dt>@<dd>@</dl>", "<pre>@</pre>", "<code>@</code>", "@<sup>@</sup>", "@<sub>@</sub>",
        "<a href=\"&\">@</a>", "<img src=\"&\">", "<iframe src=\"&\"></iframe>", "<embed src=\"&\">",
        "<video src=\"&\"></video>", "<figure>@<figcaption>@</figcaption></figure>", "<details><summary>@</summary>@</details>",
        "<table><tr><th>@<th>@<tr><th>@<td>@</table>", "<table><caption>@</caption><tr><td rowspan=2>@<td>@<tr><td>@</table>",
        "<table><tr><td colspan=2>@<tr><td>@<td>@<td>@</table>", "<center>@<br>@</center>", "<aside>@</aside>",
        "<svg><text>#</text></svg>", "<textarea>#</textarea>", "<select><option>#</select>", "<button>@</button>",
        "<ruby>@<rt>@</rt></ruby>", "<span style=\"font-weight:bold\">@</span>",
    ];
    let shape = if depth == 0 { "#" } else { chance.pick(SHAPES).unwrap() };
    let mut html = String::new();
    for letter in shape.chars() {
        let mark = format!("zq{}x", marks.len());
        match letter {
            '@' => {
                let depth = chance.below(depth);
                html += &random_html(chance, depth, marks);
            }
            '#' => html += &format!(" {mark} "),
            '&' => html += &format!("https://links.example/{mark}"),
            _ => html.push(letter),
        }
        marks.extend("#&".contains(letter).then_some(mark));
    }
    html
}

#[test]
fn every_text_and_link_is_in_the_post_or_in_the_summary() {
    let (mut chance, mut marks, mut posts) = (Chance::new(13), Vec::new(), Vec::new());
    for _ in 0..200 {
        let first = marks.len();
        posts.push((random_html(&mut chance, 3, &mut marks), first..marks.len()));
    }
    let (war, summary) =
        imported(&posts.iter().zip(1..).map(|((html, _), number)| item(number, html, "")).collect::<String>());
    let (reader, listed) = (war.server.guest(), summary["skipped"].to_string());
    let mut kept = 0;
    for ((html, own), number) in posts.into_iter().zip(1..) {
        let page = reader.get(&format!("/c/war/posts/post-{number}")).html;
        for mark in &marks[own] {
            assert!(page.contains(mark) || listed.contains(mark), "{mark} is lost from {html}");
            kept += usize::from(page.contains(mark));
        }
    }
    assert!(kept * 10 > marks.len() * 9, "only {kept} of {} are kept", marks.len());
}
