use crate::harness::{Browser, Database, War, on_both_databases};

on_both_databases!(answers_reach_the_rule_the_faq_and_one_digest);

const LIST: &str = "/c/war/questions";

/// The question's address.
fn ask(asker: &Browser, text: &str, more: &[(&str, &str)]) -> String {
    let page = asker.post(LIST, &[&[("question", text)], more].concat());
    let article = page.html.split("id=\"q-").skip(1).find(|article| article.contains(text)).unwrap();
    format!("{LIST}/{}", article.split('"').next().unwrap())
}

fn answers_reach_the_rule_the_faq_and_one_digest(database: Database) {
    let war = War::started(database);
    let (judge, guest) = (war.invite("moderator", "judge"), war.server.guest());
    assert!(war.red.save_draft("grow Axis\ngrow Axis").html.contains("/c/war/questions?rule=G2-4.5"));
    let question = ask(&war.red, "Can a planet grow twice?", &[("rule", "G2-4.5")]);
    judge
        .post(&question, &[("answer", "Only once."), ("rule", "G2-4.5"), ("more_rules", "g2-4.4, G2-99")])
        .is(422)
        .says("“G2-99” is not a rule")
        .says("Only once.");
    judge.post(&question, &[("answer", "Only once."), ("rule", "G2-4.5"), ("more_rules", "g2-4.4")]);
    for rule in ["G2-4.4", "G2-4.5"] {
        assert!(guest.get("/c/war/rules").between(&format!("id=\"{rule}\""), "<h3").contains("Only once."));
    }
    war.blue
        .post(LIST, &[("do", "similar"), ("question", "may I grow my planets two times")])
        .says("Can a planet grow twice?");
    war.blue.post(LIST, &[("do", "similar"), ("question", "how do blockades work")]).omits("grow twice");

    let repeat = ask(&war.blue, "Two growths in a turn?", &[]);
    judge.post(&repeat, &[("do", "merge"), ("original", question.rsplit('/').next().unwrap())]);
    war.blue.get(&repeat).says("Already answered: Can a planet grow twice?");
    judge.post(LIST, &[("do", "digest")]).says("Rules Q&A No. 1").says("Only once.").omits("Two growths");
    judge.post(LIST, &[("do", "digest")]).omits("No. 2");
    judge.post(&question, &[("do", "supersede"), ("answer", "Once per planet."), ("rule", "G2-4.5")]);
    guest.get(LIST).says("Once per planet.").says("superseded on").says("Only once.");
    judge.post(LIST, &[("do", "digest")]).says("Rules Q&A No. 2").says("supersedes an earlier answer");
}

#[test]
fn a_private_question_stays_with_those_it_was_put_to() {
    let war = War::started(Database::sqlite());
    let judge = war.invite("moderator", "judge");
    let question = ask(&war.red, "Can I invade Zqx?", &[("private", "yes"), ("rule", "G2-4.5")]);
    judge.post(&question, &[("answer", "Zqx is yours."), ("rule", "G2-4.5")]).says("Zqx is yours.");
    judge.post(LIST, &[("do", "digest")]);
    let later = war.invite("moderator", "later");
    for other in [&war.server.guest(), &war.blue, &war.host, &later] {
        for path in [LIST, &question, "/c/war", "/c/war/rules", "/c/war/log", "/c/war/search?q=invade"] {
            other.get(path).omits("Zqx");
        }
        other.post(LIST, &[("do", "similar"), ("question", "invade"), ("rule", "G2-4.5")]).omits("Zqx");
    }
    judge.post(&question, &[("do", "open")]);
    war.blue.get(LIST).omits("Zqx");
    war.red.post(&question, &[("do", "open")]);
    war.blue.get(LIST).says("Zqx is yours.");
}
