//! Writing: scheduling, revisions, two editors, pasted text, links and radio silence.

use serde_json::Value;

use crate::harness::{Browser, Database, Fields, THURSDAY, War, eventually, on_both_databases};

on_both_databases!(
    a_scheduled_post_goes_out_on_time_in_the_campaigns_zone,
    revisions_are_compared_and_restored,
    stories_wait_out_radio_silence
);

const EDITOR: &str = "/c/war/newsroom/0123456789012345678901234567890123456789";

fn ask(writer: &Browser, action: &str, fields: &Fields<'_>) -> Value {
    serde_json::from_str(&writer.edit(EDITOR, action, fields).is(200).html).unwrap()
}

/// The article's HTML.
fn rendered(war: &War, body: &str) -> String {
    let page = war.host.edit(EDITOR, "preview", &[("body", body)]);
    page.html.split_once("<div class=\"prose\">").unwrap().1.split_once("</div>").unwrap().0.replace('\n', "")
}

fn a_scheduled_post_goes_out_on_time_in_the_campaigns_zone(database: Database) {
    let mut war = War::lobby(database, THURSDAY, &[("zone", "Europe/Berlin")]);
    let schedule =
        |when| war.host.edit(EDITOR, "schedule", &[("title", "Embargoed"), ("body", "Kept"), ("when", when)]);
    for (when, fault) in [
        ("2027-01-07T12:59", "has passed"),
        ("2027-03-28T02:30", "skip that time"),
        ("soon", "not a date"),
        ("", "Choose the date"),
    ] {
        assert_eq!(schedule(when).is(422).says(fault).typed_in("body"), "Kept");
    }
    war.host.edit(EDITOR, "publish", &[("when", "2027-01-07T18:00")]).is(422).says("You have set a time");
    schedule("2027-01-07 18:00").says("Scheduled");
    assert_eq!(ask(&war.host, "autosave", &[("title", "Half typed")])["kept"], "aside");

    // The server does all that is due before it says that it is serving.
    war.server.set_clock("2027-01-07T16:59:59Z");
    war.server.restart();
    let reader = war.server.guest();
    for path in ["", "/feed.atom", "/search?q=kept", "/sitemap.xml"] {
        reader.get(&format!("/c/war{path}")).omits("mbargoed");
    }
    war.pass_to("2027-01-07T17:00:00Z", "Embargoed");
    reader.get("/c/war/search?q=kept").says("Embargoed");
    assert!(reader.get("/c/war/feed.atom").html.contains("<published>2027-01-07T17:00:00+00:00</published>"));
}

fn revisions_are_compared_and_restored(database: Database) {
    let war = War::unstarted(database);
    let reporter = war.invite("reporter", "penman");
    let revisions = format!("{EDITOR}/revisions");
    for body in ["The ZQX-771", "The ZQX-771 fleet has sailed far away"] {
        let answer = ask(&reporter, "autosave", &[("body", body)]);
        assert!(answer["preview"].as_str().unwrap().contains(body));
    }
    ask(&reporter, "autosave", &[("body", "T")]);
    assert_eq!(reporter.get(&revisions).html.matches("?show=").count(), 2);
    reporter.send_slip(&reporter.get(&format!("{revisions}?show=1")), "Restore this revision", &[]).says("is restored");
    assert_eq!(reporter.get(EDITOR).typed_in("body"), "The ZQX-771 fleet has sailed far away");

    reporter.edit(EDITOR, "publish", &[("body", "The fleet has sailed"), ("pen_name", "Vera")]);
    ask(&reporter, "autosave", &[("body", "ZQX-771 again")]);
    assert_eq!(reporter.get(EDITOR).says("does not have yet").typed_in("body"), "ZQX-771 again");
    war.server.guest().get("/c/war/posts/title").says("The fleet has sailed");

    // The host edits what was published, and learns neither what was cut from the draft nor who wrote it.
    war.host.edit(EDITOR, "publish", &[("body", "The fleet has sunk")]).says("By Vera");
    let history = war.host.get(&revisions);
    assert!(history.says("Published by Vera").html.contains("<del>sailed</del><ins>sunk</ins>"));
    for page in ["", "/revisions", "/revisions?show=1", "/revisions?show=3", "/revisions?show=5"] {
        war.host.get(&format!("{EDITOR}{page}")).omits("ZQX-771").omits("penman");
    }
    war.host.post(EDITOR, &[("do", "restore"), ("revision", "1")]).is(404);
    assert_eq!(reporter.post(EDITOR, &[("do", "discard")]).typed_in("body"), "The fleet has sunk");
}

#[test]
fn two_editors_are_warned_and_neither_loses_a_word() {
    let war = War::unstarted(Database::sqlite());
    let reporter = war.invite("reporter", "scribe");
    let opened = reporter.edit(EDITOR, "save", &[("body", "First"), ("shared", "yes")]);
    let hosts = war.host.get(EDITOR);
    hosts.says("Also open in the editor of scribe");
    let (version, [writer, hosts_writer]) =
        (opened.value_of("version"), [&opened, &hosts].map(|page| page.value_of("writer")));
    war.host.edit(EDITOR, "save", &[("body", "The host’s"), ("version", &version), ("writer", &hosts_writer)]).is(200);

    let stale = [("body", "The reporter’s"), ("version", &version), ("writer", &writer), ("shared", "yes")];
    assert_eq!(ask(&reporter, "autosave", &stale)["clash"], true);
    let refused = reporter.edit(EDITOR, "save", &stale);
    assert_eq!(
        refused.is(422).says("has saved this post since").says("host’s reporter’s").typed_in("body"),
        "The reporter’s"
    );
    assert_eq!(war.host.get(EDITOR).typed_in("body"), "The host’s");
    reporter.edit(EDITOR, "save", &[&stale[..], &[("version", &refused.value_of("version"))]].concat()).is(200);
    assert_eq!(war.host.get(EDITOR).typed_in("body"), "The reporter’s");

    // A stale tab must not drop a pen name, even if its text is the same.
    let version = reporter.get(EDITOR).value_of("version");
    reporter.edit(EDITOR, "save", &[("pen_name", "Vera"), ("shared", "yes")]);
    reporter.edit(EDITOR, "publish", &[("version", &version), ("shared", "yes")]).is(422);

    reporter.edit(EDITOR, "publish", &[("shared", "yes")]);
    for round in 0..10 {
        for writer in [&reporter, &war.host] {
            ask(writer, "autosave", &[("body", &format!("Round {round}"))]);
        }
    }
    assert_eq!(war.host.get(&format!("{EDITOR}/revisions")).text().matches("not yet applied").count(), 2);

    war.server.set_clock("2027-01-07T12:05:00Z");
    war.host.get(EDITOR).omits("Also open");
    reporter.edit(EDITOR, "save", &[("pen_name", "Blue")]).is(422).says("name of a member or an empire");
}

#[test]
fn pasted_text_keeps_its_paragraphs_and_bullets() {
    let war = War::unstarted(Database::sqlite());
    let wrapped =
        "The fleet left at dawn, and although the whole city had been told of\nAdmiral Benbow’s plans, nobody waved.";
    let cases = [
        (
            "One.\r\n\tTwo.\r\n•\tFood\r\n•\tEnergy\r\nThree.",
            "<p>One.</p><p>Two.</p><ul><li>Food</li><li>Energy</li></ul><p>Three.</p>".to_owned(),
        ),
        (
            "We need:\n\u{F0B7}\tFood\no\tGrain",
            "<p>We need:</p><ul><li>Food<ul><li>Grain</li></ul></li></ul>".to_owned(),
        ),
        ("*We came.\nWe saw.*", "<p><em>We came.We saw.</em></p>".to_owned()),
        ("- on to\nThain\n- home", "<ul><li>on toThain</li><li>home</li></ul>".to_owned()),
        ("1. a\n   • b\n2. c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>".to_owned()),
        (
            "USA - 3 points\n\n\tSELECT 1\n\n· · ·",
            "<p>USA - 3 points</p><pre><code>SELECT 1</code></pre><p>· · ·</p>".to_owned(),
        ),
        ("Yours\nFred", "<p>Yours<br>Fred</p>".to_owned()),
        (wrapped, format!("<p>{}</p>", wrapped.replace('\n', ""))),
        ("```\n• One.\nTWO — Three\n```", "<pre><code>• One.TWO — Three</code></pre>".to_owned()),
        (
            "THAIN (GNN) -- One.\n\n**Axis** — Two.",
            "<p><strong class=\"dateline\">THAIN (GNN)</strong> — One.</p><p><strong class=\"dateline\">Axis</strong> \
             — Two.</p>"
                .to_owned(),
        ),
    ];
    for (typed, html) in cases {
        assert_eq!(rendered(&war, typed), html);
    }
    let pastes = [
        include_str!("../data/pastes/word.html"),
        include_str!("../data/pastes/google-docs.html"),
        include_str!("../data/pastes/gmail.html"),
    ];
    for html in pastes {
        let markdown = ask(&war.host, "paste", &[("html", html)])["markdown"].as_str().unwrap().to_owned();
        assert_eq!(
            rendered(&war, &markdown).replace("<li><p>", "<li>").replace("</p></li>", "</li>"),
            "<p>The fleet left at <strong>dawn</strong>.</p><p>Nobody \
             waved.</p><ul><li>Food</li><li>Energy</li><li>Minerals</li></ul><ol><li>Explore</li><li>Colonize</li></\
             ol>",
            "{markdown}"
        );
    }
    for tag in
        ["<div>", "<b>", "<blockquote>", "<table><tr><td>", "<li><dd>", "<div><!--</div>-->", "<div title='</div>'>"]
    {
        assert!(
            ask(&war.host, "paste", &[("html", &tag.repeat(10_000))])["faults"][0]
                .as_str()
                .unwrap()
                .contains("nests more than")
        );
    }
    war.host.write("publish", "Deep", &format!("•{}", ">".repeat(20_000))).is(422).says("nests");
    let converted = [
        ("One<br><br>&nbsp; &nbsp; &nbsp;Two", "One\n\nTwo"),
        ("<b>Note:</b>text", "**Note**:text"),
        ("<b><ol><li>a</li></ol></b>", "1. **a**"),
        ("<pre>a  b\n c</pre>", "```\na  b\n c\n```"),
        ("<table><tr><td>a<td>b<tr><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
    ];
    for (html, markdown) in converted {
        assert_eq!(ask(&war.host, "paste", &[("html", html)])["markdown"], markdown);
    }
    assert_eq!(ask(&war.host, "paste", &[("html", &format!("{}deep", "<span>".repeat(190)))])["markdown"], "deep");
}

#[test]
fn names_link_only_to_what_is_public() {
    let war = War::started(Database::sqlite());
    let link = |path, label| format!("<a href=\"/c/war/{path}\" rel=\"noopener noreferrer\">{label}</a>");
    assert_eq!(
        rendered(&war, "[[the red]] [[THAIN|home]] [[G2-4.5]] [[Atlantis]] [[javascript:alert(1)]]"),
        format!(
            "<p>{} {} {} Atlantis javascript:alert(1)</p>",
            link("empires/1", "the red"),
            link("empires/2#planet-thain", "home"),
            link("rules#G2-4.5", "G2-4.5")
        )
    );
    let body = "[[Atlantis]]\n{{report 1}}\n{{chart planets}}\n{{battle 0}}\n{{chart}}";
    let preview = war.host.edit(EDITOR, "preview", &[("body", body)]);
    for warning in
        ["“Atlantis” is not", "no report for week 1", "Charts begin with", "No battle 0", "{{chart}} cannot be read"]
    {
        preview.says(warning);
    }
    war.host.write("publish", "Early", body).omits("Colonized planets");
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    war.server
        .guest()
        .get("/c/war/posts/early")
        .says("The full report for week 1")
        .says("Week Red Blue Needed to win 1 1 1 2");
}

fn stories_wait_out_radio_silence(database: Database) {
    let war = War::started(database);
    let (reporter, reader) = (war.invite("reporter", "scribe"), war.server.guest());
    war.host.post("/c/war/settings/blog", &[("home", "1 Atlantis")]).is(422);
    war.host.post("/c/war/settings/blog", &[("home", "1 Thain")]).says("announced");
    war.host.post("/c/war/settings/blog", &[("home", "0 Axis")]).is(422).says("once in 7 days");
    reporter.edit(EDITOR, "schedule", &[("title", "Planned"), ("when", "2027-01-08T13:00")]);
    war.red.commit("reinforce Red Fleet with 5");
    war.server.set_clock("2027-01-08T12:00:00Z");
    war.red.commit("attack Thain with Red Fleet formation 15 frigate then blockade");
    war.blue.commit("defend with Blue Fleet formation 10");
    reader.get("/c/war").says("Radio silence.");

    reporter.write("publish", "Besieged", "Help").says("marked as delayed");
    war.host.publish(&[("title", "Notice"), ("kind", "announcement")]).says("Published");
    war.server.set_clock("2027-01-08T14:00:00Z");
    eventually("the scheduled story is queued", || {
        reporter.get("/c/war/newsroom").text().matches("Queued").count() == 2
    });
    for path in ["", "/feed.atom", "/search?q=help"] {
        reader.get(&format!("/c/war{path}")).omits("Besieged").omits("Planned");
    }
    war.server.set_clock("2027-01-09T12:00:00Z");
    war.red.commit("lift blockade with Red Fleet");
    reader
        .get("/c/war")
        .says("Delayed Besieged")
        .says("Delayed Planned")
        .says("back on the air")
        .omits("Radio silence.");
    reader.get("/c/war/posts/besieged").says("9 January 2027").says("filed Fri 8 Jan, 12:00 UTC");
}
