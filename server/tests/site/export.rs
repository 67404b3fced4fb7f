use std::{collections::BTreeMap, io::Read};

use crate::{
    commands::run,
    harness::{Database, THURSDAY, War},
    pictures,
};

fn blog() -> War {
    let war = War::lobby(Database::sqlite(), THURSDAY, &[("visibility", "private")]).start();
    let picture = pictures::add(&war.host, "A map", &pictures::small_png()).typed_in("body");
    let body = format!("{picture}\n[[Red]] typed ` href=\"/c/war/rules\"` and [a dead link](/c/war/posts/none).");
    war.host.publish(&[("title", "戦争: \"one\""), ("body", &body), ("tags", "../Up, A"), ("pen_name", "Vera")]);
    war.red.post("/c/war/posts/%E6%88%A6%E4%BA%89-one", &[("comment", "Well said")]).says("1 comment");
    war.host.write("save", "Mine", "A draft");
    war.invite("reporter", "scribe").write("save", "ZQX-771", "ZQX-771");
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    war
}

fn download(war: &War, shape: &str) -> BTreeMap<String, String> {
    let zip = war.host.get(&format!("/c/war/settings/export?as={shape}")).bytes;
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap();
    let places = 0..zip.len();
    let read = |at| {
        let (mut file, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().split_once('/').unwrap().1.to_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    let files: BTreeMap<String, String> = places.map(read).collect();
    assert!(files.iter().all(|(name, text)| !name.contains("..") && !text.contains("ZQX-771")));
    files
}

#[test]
fn the_markdown_export_has_posts_pictures_comments_and_only_ones_own_drafts() {
    let war = blog();
    let files = download(&war, "markdown");
    let post = &files["posts/2027-01-07-戦争-one.md"];
    assert!(
        post.starts_with("---\ntitle: \"戦争: \\\"one\\\"\"\ndate: \"2027-01-07T12:00:00Z\"\nauthor: \"Vera\"\n"),
        "{post}"
    );
    assert!(files.contains_key(post.split_once("](../").unwrap().1.split(')').next().unwrap()));
    assert!(files["comments/posts/2027-01-07-戦争-one.md"].contains("Well said"));
    assert!(files["reports/week-1.md"].contains("| Red |"));
    assert_eq!(files.keys().filter(|name| name.starts_with("drafts/")).count(), 1);
}

#[test]
fn every_link_of_the_static_site_leads_to_one_of_its_files() {
    let war = blog();
    let files = download(&war, "site");
    let story = &files["posts/戦争-one.html"];
    for part in ["Well said", "<code> href=\"/c/war/rules\"</code>", "<img src=\"../images/"] {
        assert!(story.contains(part), "{part}: {story}");
    }
    let mut links = 0;
    for (name, html) in files.iter().filter(|(name, _)| name.ends_with(".html")) {
        assert!(!html.contains("<form") && !html.contains("Sign in"), "{name}");
        let page = url::Url::parse("file:///site/").unwrap().join(name).unwrap();
        for link in html
            .split(" href=\"")
            .skip(1)
            .filter(|rest| !rest.starts_with("/c/war/rules\""))
            .chain(html.split(" src=\"").skip(1))
        {
            let target = page.join(link.split('"').next().unwrap()).unwrap().to_file_path().unwrap();
            assert!(
                files.contains_key(target.strip_prefix("/site").unwrap().to_str().unwrap()),
                "{name}: {}",
                target.display()
            );
            links += 1;
        }
    }
    assert!(
        links > 200
            && files.contains_key("assets/fonts/newsreader-normal.woff2")
            && files.contains_key("reports/week-1.csv")
    );

    let folder = tempfile::TempDir::new().unwrap();
    let export = || {
        run(
            &[
                "export",
                "--database",
                &war.server.database.url,
                "--campaign",
                "war",
                "--as",
                "site",
                folder.path().to_str().unwrap(),
            ],
            "",
        )
    };
    assert_eq!(export().1, format!("Wrote {} files to {}.\n", files.len(), folder.path().display()));
    assert!(export().2.contains("exists already"));
}
