use crate::harness::{Browser, Database, Page, War, on_both_databases};

on_both_databases!(members_comment_and_reply_and_moderators_hide);

const POST: &str = "/c/war/posts/title";

/// The page, and the key of the comment that ends it.
fn comment(writer: &Browser, text: &str, parent: &str) -> (Page, String) {
    let page = writer.post(POST, &[("comment", text), ("parent", parent), ("key", &"1".repeat(40))]);
    let key = page.html.rsplit("id=\"c-").next().unwrap().split('"').next().unwrap().to_owned();
    (page, key)
}

fn members_comment_and_reply_and_moderators_hide(database: Database) {
    let war = War::unstarted(database);
    let (moderator, reader) = (war.invite("moderator", "judge"), war.server.guest());
    war.host.publish(&[]);
    comment(&war.server.register("outsider"), "Me too", "").0.is(403).says("Me too");
    comment(&war.red, "Rude <script>x</script>", "");
    let (page, first) = comment(&war.red, "Rude <script>x</script>", "");
    assert!(!page.says("1 comment").html.contains("<script>x"));
    let (_, reply) = comment(&war.blue, "Well!", &first);
    comment(&war.red, "Sorry.", &reply).0.says("red to blue");
    comment(&war.red, &"x".repeat(4001), &reply).0.is(422).says("at most 4000").says(&"x".repeat(4001));

    for deed in ["hide", "edit", "delete"] {
        war.blue.post(POST, &[("do", deed), ("target", &first), ("comment", "Forged")]).is(403);
    }
    moderator.post(POST, &[("do", "edit"), ("target", &first), ("comment", "Forged")]).is(403);
    moderator.send_slip(&moderator.get(POST), "Hide", &[]).says("Hidden by a moderator");
    war.red.post(POST, &[("do", "show"), ("target", &first)]).is(403);
    war.red.post(POST, &[("do", "edit"), ("target", &first), ("comment", "Rude again")]).says("Rude again");
    reader.get(POST).says("A moderator has hidden this comment").says("2 comments").says("Well!").omits("Rude");
    moderator.send_slip(&moderator.get("/c/war/comments"), "Show again", &[]).says("Latest comments");
    reader.get(POST).says("edited Rude again");
    war.blue.post(POST, &[("do", "delete"), ("target", &reply)]).says("This comment was deleted").omits("Well!");

    war.red.post(POST, &[("do", "close")]).is(403);
    moderator.post(POST, &[("do", "close")]);
    comment(&war.red, "Late words", "").0.is(422).says("are closed").says("Late words");
}
