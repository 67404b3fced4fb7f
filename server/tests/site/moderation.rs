//! What is taken down stays down, and what waits to go out can be seen and stopped.

use crate::harness::{Database, Page, War};

fn editor_of(post: &Page, room: &str) -> String {
    format!("/c/war/{room}/{}", post.between(&format!("/c/war/{room}/"), "\""))
}

#[test]
fn an_edit_that_waits_keeps_every_field_and_is_shown() {
    let war = War::unstarted(Database::sqlite());
    let editor = editor_of(&war.host.publish(&[]), "newsroom");
    war.host.edit(&editor, "autosave", &[("standfirst", "In short"), ("tags", "war, ore"), ("pen_name", "Vera")]);
    let page = war.host.get(&editor);
    assert_eq!([page.value_of("tags"), page.value_of("pen_name")], ["war, ore", "Vera"]);
    assert!(page.html.contains("In short"));
    war.host.get("/c/war/newsroom").says("Edit waiting");
    war.red.get("/c/war/posts/title").omits("In short");
}

#[test]
fn a_former_reporters_scheduled_story_stays_in() {
    let war = War::unstarted(Database::sqlite());
    let reporter = war.invite("reporter", "scribe");
    reporter.edit("/c/war/newsroom/new", "schedule", &[("title", "Parting shot"), ("when", "2027-01-07T13:00")]);
    war.host.edit("/c/war/newsroom/new", "schedule", &[("title", "Later"), ("when", "2027-01-07T14:00")]);
    war.host.post("/c/war/settings/people", &[("do", "remove"), ("member", &war.member("scribe"))]);
    war.pass_to("2027-01-07T15:00:00Z", "Later");
    war.host.get("/c/war").omits("Parting shot");
}

#[test]
fn a_story_that_is_taken_down_stays_in_the_hosts_sight() {
    let war = War::unstarted(Database::sqlite());
    let reporter = war.invite("reporter", "scribe");
    let editor = editor_of(&reporter.publish(&[("title", "Libel")]), "newsroom");
    war.host.post(&editor, &[("do", "unpublish")]);
    war.host.get("/c/war/newsroom").says("Taken down").says("Libel");
    reporter.get(&editor).says("The host has taken this post down");
    reporter.get("/inbox").says("The host has taken a post of yours down");
}

#[test]
fn a_dispatch_that_is_taken_down_needs_the_hosts_leave() {
    let war = War::started(Database::sqlite());
    let editor = editor_of(&war.red.edit("/c/war/press/new", "publish", &[("title", "Libel")]), "press");
    war.host.post(&editor.replace("press", "newsroom"), &[("do", "unpublish")]);
    war.red.edit(&editor, "publish", &[("title", "Libel")]).is(422).says("only when the host allows");
    war.host.send_slip(&war.host.get("/c/war/newsroom"), "Allow it again", &[]);
    war.red.edit(&editor, "publish", &[("title", "Apology")]).says("Published");
}

#[test]
fn comments_that_a_moderator_closed_are_neither_edited_nor_reopened() {
    const POST: &str = "/c/war/posts/title";
    let war = War::unstarted(Database::sqlite());
    let reporter = war.invite("reporter", "scribe");
    let editor = editor_of(&reporter.publish(&[]), "newsroom");
    let comment = war.red.post(POST, &[("comment", "Mild")]).between("id=\"c-", "\"");
    war.host.post(POST, &[("do", "close")]);
    war.red.post(POST, &[("do", "edit"), ("target", &comment), ("comment", "Rude")]).is(422);
    reporter.edit(&editor, "publish", &[]).is(422).says("only a moderator can open them");
    war.blue.get(POST).says("Mild").omits("Rude");
}
