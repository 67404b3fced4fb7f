//! A campaign's own paper, its preview cards, its ending and its book.

use galaxy_model::paper::Colour;

use crate::{
    harness::{Browser, Database, Page, Refereed, War, on_both_databases},
    pictures::small_png,
    secrets::{addresses, unzipped},
};

on_both_databases!(the_book_holds_secrets_only_once_the_game_is_over);

const PAPER: &str = "/c/war/settings/paper";

fn restyle(host: &Browser, lines: &str) -> Page {
    let menu = [("menu_reports", "yes"), ("menu_players", "yes"), ("menu_archive", "yes"), ("lines", lines)];
    let look = [("name", "The <Herald>"), ("look", "chronicle"), ("own_colour", "yes"), ("colour", "#ffff00")];
    host.post(PAPER, &[menu, look].concat())
}

#[test]
fn a_host_names_the_paper_and_sets_its_look_menu_and_pictures() {
    let war = War::started(Database::sqlite());
    let guest = war.server.guest();
    guest.get("/c/war").says("Galactic News Network");
    restyle(&war.red, "").is(403);
    assert_eq!(restyle(&war.host, "Chat javascript:alert(1)").is(422).value_of("name"), "The <Herald>");
    restyle(&war.host, "Our chat: https://example.org/chat\r\n\r\n").says("Saved");
    let front = guest.get("/c/war");
    let menu = front.omits("Galactic").between("aria-label=\"Campaign\"", "</nav>");
    assert!(menu.contains("https://example.org/chat") && !menu.contains("/questions"));
    assert!(
        ["data-look=\"chronicle\"", "The &lt;Herald&gt;", "/c/war/questions"].iter().all(|it| front.html.contains(it))
    );

    let upload = |slot: &str, file: &[u8]| war.host.upload(PAPER, &[("name", "The Crier"), ("target", slot)], file);
    assert_eq!(upload("logo", b"words").is(422).value_of("name"), "The Crier");
    for slot in ["logo", "banner", &war.entrant("Red")] {
        upload(slot, &small_png()).says("Saved");
    }
    guest.get("/c/war").says("The Crier");
    let logo = guest.get("/c/war").between("rel=\"icon\" href=\"", "\"");
    guest.get(&logo).is(200);
    assert_eq!(guest.get("/c/war/players").html.matches("<img").count(), 2);
    war.host.post(PAPER, &[("remove_logo", "yes")]).says("Saved");
    guest.get(&logo).is(404);
}

#[test]
fn any_accent_can_be_read_on_every_look_by_day_and_by_night() {
    let pair = |text: &str| {
        [0, 1].map(|at| {
            let digits = text.split_once("light-dark(").unwrap().1.split([',', ')']).nth(at).unwrap().trim();
            Colour::parse(&digits.replace("#fff", if digits.len() == 4 { "#ffffff" } else { "#fff" })).unwrap()
        })
    };
    let styles = [include_str!("../../../style/base/tokens.css"), include_str!("../../../style/base/looks.css")];
    let is_ground =
        |line: &&str| ["--paper:", "--panel:", "--well:", "--on-accent:"].iter().any(|it| line.contains(it));
    let grounds: Vec<_> = styles.iter().flat_map(|sheet| sheet.lines()).filter(is_ground).map(pair).collect();
    assert_eq!(grounds.len(), 16);
    for value in (0..=0xff_ffff).step_by(0x01_2345).chain([0xff_ffff, 0xff_ff00, 0xff]) {
        let accents = pair(&Colour::sheet(&Colour::of(value).sheet_name()).unwrap());
        for (accent, ground) in grounds.iter().flat_map(|ground| accents.into_iter().zip(*ground)) {
            assert!(accent.contrast(ground) >= 4.5, "{accent} on {ground}");
        }
    }
    assert!((Colour::of(0).contrast(Colour::of(0xff_ffff)) - 21.0).abs() < 0.001);
}

#[test]
fn a_groups_own_game_never_speaks_of_a_galaxy() {
    let game = Refereed::playing(Database::sqlite(), "map-campaign", 3);
    game.host.post("/owner/site", &[("name", "The Keep")]);
    game.host.publish(&[("title", "News")]);
    for address in addresses(&["1", "news", "story"]).iter().filter(|address| address.starts_with("/c/")) {
        let text = game.host.get(address).text().to_lowercase().replace("galaxy verify", "");
        assert!(!["galaxy", "galactic", "gnn"].iter().any(|word| text.contains(word)), "{address}: {text}");
    }
}

#[test]
fn a_preview_card_is_drawn_from_public_things_alone() {
    let war = War::started(Database::sqlite());
    let guest = war.server.guest();
    let post = war.host.publish(&[("title", "War & <peace>, or Война")]);
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    let card_of = |path: &str| {
        let address = guest.get(path).between("property=\"og:image\" content=\"", "\"");
        guest.get(address.trim_start_matches(&war.server.origin)).is(200).bytes.clone()
    };
    let pages = [post.path.split('?').next().unwrap(), "/c/war/reports/1", "/c/war"];
    let cards = pages.map(card_of);
    let picture = image::load_from_memory(&cards[1]).unwrap();
    assert_eq!((picture.width(), picture.height()), (1200, 630));
    assert!(cards[0] != cards[1] && cards[1] != cards[2]);

    war.red.commit("skip missed turns\ngrow Axis\nexplore\nattack Thain with Red Fleet").is(200);
    assert!(pages.map(card_of) == cards && war.red.get("/c/war/card.png").bytes == cards[2]);
    let editor = post.between("/c/war/newsroom/", "\"");
    war.host.post(&format!("/c/war/newsroom/{editor}"), &[("do", "unpublish")]);
    guest.get(&format!("/c/war/card.png?of={}", pages[0].trim_start_matches("/c/war"))).is(404);
    war.host.post("/c/war/settings/campaign", &[("title", "War"), ("visibility", "private")]);
    guest.get("/c/war/card.png").is(404);
}

fn the_book_holds_secrets_only_once_the_game_is_over(database: Database) {
    let war = War::started(database);
    let guest = war.server.guest();
    let picture = crate::pictures::add(&war.host, "Map", &small_png()).between("/c/war/images/", ")");
    let body =
        format!("One\u{A0}line  \nand [[Red]].[^1]\n\n---\n\n![Map](/c/war/images/{picture})\n\n[^1]: A <note>.");
    war.host.publish(&[("title", "First & last"), ("body", &body)]);
    war.host.write("save", "PRIVATE draft", "Text");
    war.red.commit("collect 5 food from Axis # PRIVATE\nexplore");
    war.red.post("/c/war/turn/messages", &[("to-1", "yes"), ("message", "PRIVATE")]);
    war.pass_to("2027-01-09T12:00:00Z", "Status report: week 1");
    let both = |reader: &Browser| [reader.get("/c/war/book").html, unzipped(&reader.get("/c/war/book.epub").bytes)];
    for book in [&guest, &war.red, &war.host].into_iter().flat_map(both) {
        assert!(book.contains("First &amp; last") && !book.contains("observatory") && !book.contains("PRIVATE"));
    }
    guest.get("/c/war").omits("Final edition");

    war.red.commit("vote draw");
    war.blue.commit("vote draw");
    guest
        .get("/c/war")
        .says("Final edition")
        .says("It ends with no winner")
        .says("Busiest hand. Red")
        .says("Blue: 1 planet");
    for book in [&guest, &war.host].into_iter().flat_map(both) {
        assert!(
            book.contains("Meanwhile, in secret")
                && book.contains("Your observatory rolls")
                && !book.contains("PRIVATE")
        );
    }
    let file = guest.get("/c/war/book.epub").bytes;
    assert_eq!(&file[30..58], b"mimetypeapplication/epub+zip");
    let mut epub = zip::ZipArchive::new(std::io::Cursor::new(file)).unwrap();
    let (mut pictures, mut texts) = (0, 0);
    for at in 0..epub.len() {
        let entry = epub.by_index(at).unwrap();
        let name = entry.name().unwrap().to_string();
        pictures += usize::from(name.contains("picture-"));
        if name.ends_with(".xhtml") || name.ends_with(".opf") {
            let text = std::io::read_to_string(entry).unwrap();
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            roxmltree::Document::parse_with_options(&text, options).expect(&name);
            texts += 1;
        }
    }
    assert!(pictures >= 4 && texts >= 6, "{pictures} {texts}");
    let export = unzipped(&war.host.get("/c/war/settings/export?as=site").bytes);
    assert!(export.contains("href=\"record_2027-01-09.html#day\"") && export.contains("vote draw"));
}

#[test]
fn every_page_of_the_manual_is_on_the_site_and_its_links_lead_somewhere() {
    let war = War::started(Database::sqlite());
    let guest = war.server.guest();
    let (mut queue, mut pages) = (vec!["/manual".to_owned()], std::collections::BTreeMap::new());
    queue.extend(addresses(&["1"]).iter().filter(|it| !it.ends_with("live")).filter_map(|address| {
        let page = war.host.get(address);
        page.has("Help with this page").then(|| page.between("<p class=\"help\"><a href=\"", "\""))
    }));
    assert!(queue.len() > 30);
    while let Some(link) = queue.pop() {
        let (path, anchor) = link.split_once('#').unwrap_or((&link, "main"));
        let html = pages.entry(path.to_owned()).or_insert_with(|| {
            let html = guest.get(path).is(200).html.clone();
            let links = html.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next());
            queue.extend(links.filter(|link| link.starts_with("/manual/")).map(str::to_owned));
            html
        });
        assert!(html.contains(&format!("id=\"{anchor}\"")), "{link}");
    }
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs")).unwrap();
    assert_eq!(pages.len(), files.filter(|file| file.as_ref().unwrap().path().is_file()).count());
    guest.get("/manual/..%2FREADME").is(404);
}

#[test]
fn a_campaign_with_no_game_under_way_has_a_card_and_a_book() {
    let war = War::unstarted(Database::sqlite());
    war.host.new_game("Tales").says("What do you start from?");
    for page in ["/c/war", "/c/tales"]
        .iter()
        .flat_map(|home| ["card.png", "book", "book.epub"].map(|it| format!("{home}/{it}")))
    {
        war.host.get(&page).is(200);
    }
}
