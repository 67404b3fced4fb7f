//! `galaxy import` and the host's upload page.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    commands::run,
    harness::{Database, Server, THURSDAY, War, eventually, on_both_databases},
};

on_both_databases!(every_format_comes_in_once_with_nothing_private_made_public, the_host_previews_and_imports);

const CLASSIC: &str = include_str!("../data/blogs/blogger-classic.xml");
const TAKEOUT: &str = include_str!("../data/blogs/blogger-takeout.atom");
const WORDPRESS: &str = include_str!("../data/blogs/wordpress-1.2.xml");
const OLD_WORDPRESS: &str = include_str!("../data/blogs/wordpress-1.1.xml");

fn try_import(database: &Database, slug: &str, file: &[u8]) -> (i32, String, String) {
    let mut saved = tempfile::NamedTempFile::new().unwrap();
    saved.write_all(file).unwrap();
    run(&["import", "--database", &database.url, "--campaign", slug, "--json", saved.path().to_str().unwrap()], "")
}

fn import(database: &Database, slug: &str, file: impl AsRef<[u8]>) -> Value {
    let (code, output, errors) = try_import(database, slug, file.as_ref());
    assert_eq!(code, 0, "{errors}");
    serde_json::from_str(&output).unwrap()
}

fn counts(result: &Value) -> [u64; 4] {
    ["posts", "drafts", "pages", "comments"].map(|key| result[key].as_u64().unwrap())
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn every_format_comes_in_once_with_nothing_private_made_public(database: Database) {
    let takeout = zipped(&[
        ("Takeout/Blogger/Blogs/Rim/feed.atom", TAKEOUT.as_bytes()),
        ("Takeout/Blogger/Blogs/Rim/theme-layouts.xml", b"<html/>"),
        ("Takeout/Blogger/Comments/Rim/feed.atom", b"<feed/>"),
    ]);
    let blogs = [
        ("classic", CLASSIC.as_bytes(), [4, 2, 1, 3], 3),
        ("takeout", &takeout, [3, 2, 1, 3], 5),
        ("wordpress", WORDPRESS.as_bytes(), [3, 4, 1, 3], 5),
        ("old", OLD_WORDPRESS.as_bytes(), [2, 1, 0, 1], 3),
    ];
    for (slug, file, added, skipped) in blogs {
        let result = import(&database, slug, file);
        assert_eq!((counts(&result), result["skipped"].as_array().unwrap().len()), (added, skipped), "{result}");
        assert!(result["remote_images"][0].as_str().unwrap().contains("example.org/"));
        assert!(!result.to_string().contains("owner@example.org"));
        let again = import(&database, slug, file);
        assert_eq!((counts(&again), &again["skipped"][0]["why"]), ([0; 4], &Value::from("already imported")));
    }

    database.execute("UPDATE campaigns SET is_public = 1");
    let server = Server::start(database, THURSDAY, &[]);
    let reader = server.guest();
    for (slug, _, [posts, _, pages, _], _) in blogs {
        let sitemap = reader.get(&format!("/c/{slug}/sitemap.xml")).html;
        let paths: Vec<&str> =
            sitemap.split(&server.origin).skip(1).map(|rest| rest.split('<').next().unwrap()).collect();
        assert_eq!(
            paths.iter().filter(|path| path.contains("/posts/") || path.contains("/pages/")).count() as u64,
            posts + pages
        );
        for path in paths
            .into_iter()
            .map(str::to_owned)
            .chain(["feed.atom", "search?q=zqx"].map(|rest| format!("/c/{slug}/{rest}")))
        {
            let page = reader.get(&path);
            page.is(200).omits("ZQX-771").omits("owner@example.org");
            for markup in ["<script>", "onerror", "javascript:", "<iframe", "<img"] {
                assert!(!page.html.contains(markup), "{path} has {markup}");
            }
        }
    }

    let untitled = reader.get("/c/wordpress/2009/01/13/");
    assert!(
        untitled.says("One Two Three By Hôgdig · 3 January 2009").html.contains("<p>One</p>\n<p>Two<br>\nThree</p>")
    );
    assert!(
        reader.get("/c/wordpress?p=12").says("a[b[0]]>1").html.contains("href=\"/c/wordpress/posts/one-two-three\"")
    );
    reader.get("/c/wordpress/tags/ore-%26-fuel").says("Smoke & mirrors");
    reader.get("/2008/12/hogdigs-star-%E2%98%85").says("Hôgdig’s star ★");
    let moved = reader.send("/c/classic/2008/12/first-light.html?m=1", None, &[]).unwrap();
    assert_eq!(moved.is(301).headers["location"], "/c/classic/posts/first-light");
    assert_eq!(reader.get(&moved.path).says("3 comments").between("<ol>", "</ol>").matches("<li>").count(), 2);
    let links = reader.get("/c/takeout/2008/12/ore-guilds-price.html").html;
    assert!(
        links.contains("href=\"/c/takeout/posts/landfall\"")
            && links.contains("href=\"https://example.org/2008/12/landfall.html\"")
    );

    // The campaigns had no host until now.
    server.owner().get("/c/wordpress/newsroom").says("ZQX-771 Allies only").omits("Angry letter");
}

#[test]
fn the_encoding_of_an_export_does_not_matter() {
    let database = Database::sqlite();
    let latin = OLD_WORDPRESS.replace("UTF-8", "windows-1252");
    let russian = OLD_WORDPRESS.replace("UTF-8", "koi8-r").replace("Hôgdig", "Война").replace('’', "'");
    let files: [(Vec<u8>, &str); 6] = [
        (format!("\u{FEFF}\r\n{}", OLD_WORDPRESS.replace('\n', "\r\n")).into(), "Hôgdig"),
        (format!("\u{FEFF}{OLD_WORDPRESS}").encode_utf16().flat_map(u16::to_le_bytes).collect(), "Hôgdig"),
        (encoding_rs::WINDOWS_1252.encode(OLD_WORDPRESS).0.into(), "Hôgdig"),
        (encoding_rs::WINDOWS_1252.encode(&latin).0.into(), "Hôgdig"),
        (encoding_rs::KOI8_R.encode(&russian).0.into(), "Война"),
        (OLD_WORDPRESS.replace("Tolls", "To\0\u{1C}lls").into(), "Hôgdig"),
    ];
    for (number, (file, _)) in files.iter().enumerate() {
        assert_eq!(counts(&import(&database, &format!("blog-{number}"), file)), [2, 1, 0, 1]);
    }
    let reprefixed =
        CLASSIC.replace("app:", "ns1:").replacen("<feed ", "<feed xmlns:ns1='http://purl.org/atom/app#' ", 1);
    assert_eq!(counts(&import(&database, "prefixes", reprefixed)), [4, 2, 1, 3]);
    database.execute("UPDATE campaigns SET is_public = 1");
    let server = Server::start(database, THURSDAY, &[]);
    for (number, (_, author)) in files.iter().enumerate() {
        server.guest().get(&format!("/c/blog-{number}?p=21")).says(&format!("By {author}")).says("Tolls rose again.");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_leaves_nothing() {
    let database = Database::sqlite();
    let whole_zip = zipped(&[("feed.atom", TAKEOUT.as_bytes())]);
    let laughs = "<?xml version='1.0'?><!DOCTYPE rss [<!ENTITY a 'ha'><!ENTITY b '&a;&a;&a;'>]><rss>&b;</rss>";
    let cases: [(Vec<u8>, &str); 13] = [
        (OLD_WORDPRESS.encode_utf16().flat_map(u16::to_be_bytes).collect(), "UTF-16 with no byte-order mark"),
        (WORDPRESS.as_bytes()[..WORDPRESS.len() * 3 / 4].into(), "cut short"),
        (WORDPRESS.replace("</rss>", "").into(), "cut short"),
        (WORDPRESS.replacen("</title>", "</tite>", 1).into(), "the XML is broken"),
        (whole_zip[..whole_zip.len() / 2].into(), "cut short"),
        (Vec::new(), "it is empty"),
        (b"\x89PNG\r\n".into(), "not a Blogger or WordPress export"),
        (b"<!DOCTYPE html><html><br></html>".into(), "it starts with <html>"),
        (b"<rss><channel><item/></channel></rss>".into(), "an ordinary RSS feed"),
        (laughs.into(), "entity bomb"),
        (format!("<feed>{}", "<a>".repeat(100_000)).into(), "nests more than"),
        (zipped(&[("feed.atom", &vec![b' '; 4 << 20])]), "zip bomb"),
        (zipped(&[("A/feed.atom", TAKEOUT.as_bytes()), ("B/feed.atom", TAKEOUT.as_bytes())]), "holds 2 blogs"),
    ];
    for (file, cause) in cases {
        let (code, output, errors) = try_import(&database, "blog", &file);
        assert!(code == 2 && output.is_empty() && errors.contains(cause), "{cause}: {errors}");
    }
    let vast = tempfile::NamedTempFile::new().unwrap();
    vast.as_file().set_len(129 << 20).unwrap();
    assert!(
        run(&["import", "--database", &database.url, "--campaign", "blog", vast.path().to_str().unwrap()], "")
            .2
            .contains("limit of 128 MiB")
    );
    assert!(database.with_store(async |store| store.connect().await?.campaign("blog").await).is_none());
}

fn the_host_previews_and_imports(database: Database) {
    const IMPORT: &str = "/c/war/settings/import";
    let war = War::unstarted(database);
    war.red.upload(IMPORT, &[], CLASSIC.as_bytes()).is(403);
    war.host.upload(IMPORT, &[], &CLASSIC.as_bytes()[..3000]).is(422).says("cut short");
    war.host.write("publish", "First light", "Ours");
    let preview = war.host.upload(IMPORT, &[], CLASSIC.as_bytes());
    preview
        .says("This will add 4 posts, 2 drafts, 1 page and 3 comments")
        .says("never imported")
        .says("img/s320/map.png");
    war.red.get("/c/war").omits("treaty");
    for _ in 0..2 {
        war.host.send_slip(&preview, "Import it", &[]).is(200);
    }
    eventually("the import is done", || war.host.get(IMPORT).has("It added 4 posts"));
    war.red.get("/c/war/archive").says("5 posts");
    assert_eq!(war.red.get("/c/war/2008/12/first-light.html").path, "/c/war/posts/first-light-2");
    war.invite("reporter", "scribe").get("/c/war/newsroom").omits("ZQX-771");
}
