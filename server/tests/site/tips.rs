use crate::harness::{Browser, Database, Page, War, on_both_databases};

on_both_databases!(an_anonymous_tip_with_a_battle_becomes_a_story);

const PRESS: &str = "/c/war/press";
const TIPS: &str = "/c/war/newsroom/tips";

/// The key of the offered fact that has these words.
fn fact(player: &Browser, words: &str) -> String {
    let page = player.get(PRESS);
    let option = page
        .html
        .split("name=\"fact\" value=\"")
        .find(|option| option.split("</label>").next().unwrap().contains(words));
    option.expect(words).split('"').next().unwrap().to_owned()
}

fn publish_draft(reporter: &Browser, draft: &Page) -> Page {
    reporter.edit(&draft.path, "publish", &[("body", &draft.typed_in("body"))])
}

fn an_anonymous_tip_with_a_battle_becomes_a_story(database: Database) {
    let war = War::started(database);
    let (reporter, reader) = (war.invite("reporter", "scribe"), war.server.guest());
    let green = war.invite("player", "green");
    green.join("Green", "Drak");
    war.red.commit("attack Thain with Red Fleet formation 10 frigate");
    let battle = war.blue.commit("defend with Blue Fleet formation 10").between("/c/war/battles/", "\"");
    let key = fact(&war.red, "repels");
    green.post(PRESS, &[("fact", &key), ("warned", &key), ("tip", "Hearsay")]).is(422).says("cannot certify");
    reporter.write("preview", "Guess", &format!("{{{{battle {battle}}}}}")).omits("repels");

    let tip = [("fact", key.as_str()), ("tip", "It was *close*."), ("key", "1111111111111111111111111111111111111111")];
    let warned = war.red.post(PRESS, &tip);
    assert_eq!(warned.is(422).says("Blue will know that the tip is yours").typed_in("tip"), "It was *close*.");
    reporter.get(TIPS).says("No tips yet");
    for _ in 0..2 {
        war.red
            .post(PRESS, &[&tip[..], &[("warned", &warned.value_of("warned"))]].concat())
            .says("is with the newsroom");
    }
    war.host.get(TIPS).says("No tips yet");
    war.host.post(TIPS, &[("do", "draft"), ("tip", &battle)]).is(404);
    let editor =
        format!("/c/war/newsroom/{}", reporter.write("publish", "Other", "Text").between("/c/war/newsroom/", "\""));
    war.host.edit(&editor, "preview", &[("body", &format!("{{{{battle {battle}}}}}"))]).is(422).omits("repels");
    reporter.get("/").says("1 new tip");

    let tips = reporter.get(TIPS);
    tips.says("Anonymous · Thursday 7 January").omits("12:00").omits(">red<");
    let sent = war.red.get(PRESS);
    let draft = reporter.send_slip(&tips, "Start a draft", &[]);
    assert_eq!(reporter.send_slip(&tips, "Start a draft", &[]).path, draft.path);
    assert!(draft.typed_in("body").starts_with("**THAIN** — Blue Fleet of Blue repels Red Fleet of Red at Thain."));
    reader.get(&format!("/c/war/battles/{battle}")).is(404);
    war.red.send_slip(&sent, "Withdraw", &[]).is(422).says("already been taken up");

    publish_draft(&reporter, &draft);
    reader.get("/c/war/posts/title").says("An unnamed source").says("It was *close*.").says("Strength G2-8.3 10 10");
    reader.get("/c/war/wire").omits("shares a battle");
}

#[test]
fn a_caught_spy_is_certified_and_a_tip_can_be_spiked_or_withdrawn() {
    let war = War::started(Database::sqlite());
    war.red.commit("build black ops on Axis\nrecon empire Blue");
    war.blue.get(PRESS).says("It goes to owner");
    war.blue.post(PRESS, &[]).is(422).says("cannot be empty");
    war.blue.post(PRESS, &[("fact", &fact(&war.blue, "Spies of Red")), ("signed", "yes")]).says("is with the newsroom");
    let draft = war.host.send_slip(war.host.get(TIPS).says("From Blue"), "Start a draft", &[]);
    publish_draft(&war.host, &draft)
        .says("Certified by the referee Spies of Red have looked at Blue, and were caught.");

    war.red.post(PRESS, &[("tip", "A regret")]);
    let spiked = war.host.send_slip(&war.host.get(TIPS), "Discard it", &[]);
    war.host.send_slip(spiked.says("Discarded"), "Bring it back", &[]).says("(1 new)");
    war.red.send_slip(&war.red.get(PRESS), "Withdraw", &[]).says("Withdrawn");
    war.host.get(TIPS).omits("A regret");
}

#[test]
fn a_lead_from_the_wire_is_datelined_where_it_happened() {
    let war = War::started(Database::sqlite());
    war.red.commit("attack Thain with Red Fleet formation 10 frigate");
    war.blue.commit("defend with Blue Fleet formation 10");
    let leads = war.host.get("/c/war/newsroom/leads");
    let page = Page { html: leads.html.split_once(">War</span>").unwrap().1.to_owned(), ..leads };
    let draft = war.host.send_slip(&page, "Start a draft", &[]);
    assert!(draft.typed_in("body").starts_with("**THAIN** — "), "{}", draft.typed_in("body"));
    war.host.get("/c/war/newsroom/leads").says("Open your draft");
}
