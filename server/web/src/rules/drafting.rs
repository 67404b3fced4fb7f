//! Making an edition: forking or importing, editing the draft, and publishing it.

use anyhow::Result;
use galaxy_app::rules::drafting::{self as pages, Tab};
use galaxy_engine::kit::{fields::Form, refusal::Refusal};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FieldName, FormState, field},
    limits::{
        DAY, MAX_BOOK_CHARS, MAX_BOOK_SECTIONS, MAX_FORM_BYTES, MAX_NEW_EDITIONS_A_DAY, MAX_STANDFIRST_CHARS,
        MAX_TITLE_CHARS,
    },
    routes::to,
    rulebooks::Part,
};
use galaxy_site::{
    error::{CheckOnForm, refused},
    fields,
    markup::{article::shortened, slug},
    rulebooks::{book, comparison::comparison, file, source},
    text::tidy,
};
use galaxy_store::{Db, accounts::User, campaigns::Campaign, editions::Edition, people::Role, tokens};

use super::{library, rows};
use crate::http::{Reply, RequestContext, WebError, body::text_file, redirect};

/// Addresses that the site needs, besides those of its games.
const RESERVED: [&str; 2] = ["new", "text-only"];
const MOST_FAULTS: usize = 20;
const MAX_ANCHORED_BOOK_CHARS: usize = MAX_BOOK_CHARS + MAX_BOOK_SECTIONS * 100;

pub async fn author<'a>(request: &'a RequestContext, db: &mut Db) -> Result<&'a User, WebError> {
    let user = request.user()?;
    if user.can_create() || db.is_a_host(user.id).await? {
        Ok(user)
    } else {
        Err(WebError::Forbidden("Only a campaign’s host can make an edition."))
    }
}

/// Checks a whole text, and gives it its anchors. Faults go on `key`.
pub(crate) fn check_text(edition: &mut Edition, form: &mut FormState, key: FieldName) {
    let mut whole = FormState::with([(key, edition.text.as_str())]);
    edition.text = fields::markdown(&mut whole, key, "The rulebook", true, MAX_ANCHORED_BOOK_CHARS);
    if whole.is_valid() && edition.game.has_own_rules() {
        edition.text = source::with_anchors(&edition.text);
    }
    // Anchors are the site's addition, and do not count.
    let anchors: usize = source::cut(&edition.text).iter().map(|cut| cut.anchor().chars().count() + " {#}".len()).sum();
    if let length @ MAX_BOOK_CHARS.. = edition.text.trim().chars().count().saturating_sub(anchors + 1) {
        whole.errors.clear();
        whole.refuse(
            key,
            format!("The rulebook can have at most {MAX_BOOK_CHARS} characters; this has {}.", length + 1),
        );
    }
    if whole.is_valid() && source::cut(&edition.text).len() > MAX_BOOK_SECTIONS {
        whole.refuse(key, format!("A rulebook can have at most {MAX_BOOK_SECTIONS} sections."));
    }
    if !whole.is_valid() {
        return form.errors.extend(whole.errors);
    }
    let own = book::own_book(&edition.game).text;
    let rules: Vec<String> = source::cut(&own)
        .iter()
        .map(|cut| cut.anchor().to_owned())
        .filter(|anchor| anchor.contains(char::is_uppercase))
        .collect();
    let book = book::render(edition, &edition.settings);
    let examples = book.sections.iter().flat_map(|section| {
        section.parts.iter().filter_map(|part| {
            if let Part::Fault(fault) = part {
                Some(format!("An example in “{}” does not run. {fault}", section.title))
            } else {
                None
            }
        })
    });
    let keys = book.unknown_keys.iter().map(|key| format!("{{{{{key}}}}} is not a setting or a table."));
    for fault in source::anchor_faults(&edition.text, &rules).into_iter().chain(keys).chain(examples).take(MOST_FAULTS)
    {
        form.refuse(key, fault);
    }
}

async fn hosted(db: &mut Db, user: &User) -> Result<Vec<Campaign>> {
    let mut hosted = Vec::new();
    for campaign in db.campaigns_of(user.id).await? {
        if db.roles(campaign.id, user.id).await?.contains(&Role::Host) {
            hosted.push(campaign);
        }
    }
    Ok(hosted)
}

/// Sending a form twice makes one draft.
async fn add(request: &RequestContext, db: &mut Db, user: &User, edition: Edition) -> Result<String> {
    if db.count_attempt(&format!("editions {}", user.id), request.now, DAY).await?.0 > MAX_NEW_EDITIONS_A_DAY {
        return Err(refused(format!("You can start at most {MAX_NEW_EDITIONS_A_DAY} editions in a day.")));
    }
    let key = tokens::key_of(
        "edition",
        &format!("{} {} {}", user.id, tokens::given_or_new(request.field(field::KEY)), edition.text),
    );
    let is_private = edition.is_private || hosted(db, user).await?.iter().any(|campaign| !campaign.is_public);
    let draft = Edition {
        is_private,
        key: key.clone(),
        slug: None,
        author: Some((user.id, user.name.clone())),
        at: request.now,
        version: 0,
        ..edition
    };
    db.save_edition(&draft).await?;
    Ok(key)
}

pub async fn fork(request: RequestContext) -> Reply {
    let mut db = request.db().await?;
    let user = author(&request, &mut db).await?;
    let parent = library::visible(&request, &mut db, request.param("id")).await?;
    let title = format!("{}, {}’s edition", parent.title, user.name).chars().take(MAX_TITLE_CHARS).collect();
    // A host who forks what a campaign plays means the game as they play it.
    let mut playing = hosted(&mut db, user).await?;
    playing.retain(|campaign| campaign.edition == parent.id());
    let campaign = match playing.as_slice() {
        [only] => Some(only),
        several => several.iter().find(|campaign| campaign.slug == request.field(field::CAMPAIGN)),
    };
    let settings = campaign.map_or(&parent.settings, |campaign| &campaign.options).clone();
    let fork = Edition {
        title,
        note: String::new(),
        settings,
        parent: parent.slug.clone().or(parent.parent.clone()),
        ..parent
    };
    match add(&request, &mut db, user, fork).await {
        Err(error) if error.is::<Refusal>() => Err(WebError::Forbidden("You have started too many editions today.")),
        added => Ok(redirect(to::RULESET_EDIT.with(added?).done(Done::Drafted))),
    }
}

fn new_page(request: &RequestContext, mut form: FormState) -> Reply {
    form.set(field::KEY, tokens::random());
    Ok(request.form_page(form.is_valid(), || pages::new_ruleset(&form, MAX_FORM_BYTES)))
}

pub async fn show_new(request: RequestContext) -> Reply {
    author(&request, &mut request.db().await?).await?;
    new_page(&request, FormState::default())
}

pub async fn submit_new(request: RequestContext) -> Reply {
    let mut db = request.db().await?;
    let user = author(&request, &mut db).await?;
    let mut form = request.form();
    text_file(&request, &mut form, field::BODY);
    let read = file::read(form.get(field::BODY), &request.site.store.catalog)
        .map_err(|faults| faults.into_iter().take(MOST_FAULTS).for_each(|fault| form.refuse(field::BODY, fault)));
    if read.as_ref().is_ok_and(|read| read.own_game.is_some()) {
        form.refuse(
            field::BODY,
            "This file holds a whole game. Create a campaign with “A game of your own”, and load it there.",
        );
    }
    let Some(read) = read.ok().filter(|_| form.is_valid()) else { return new_page(&request, form) };
    if form.get(field::TITLE).trim().is_empty() {
        form.set(field::TITLE, tidy(&read.title.unwrap_or_default()));
    }
    let parent = match &read.parent {
        Some(parent) => library::visible(&request, &mut db, parent).await.ok().and_then(|parent| parent.slug),
        None => None,
    };
    let mut edition = Edition {
        key: String::new(),
        slug: None,
        title: fields::line(&mut form, field::TITLE, "The title", true, MAX_TITLE_CHARS),
        note: shortened(&tidy(&read.note).replace('\n', " "), MAX_STANDFIRST_CHARS - 1),
        parent: parent.or(read.game.is_refereed().then(|| read.game.id.clone())),
        game: read.game,
        author: None,
        at: 0,
        version: 0,
        is_private: false,
        settings: read.settings,
        text: read.text,
    };
    check_text(&mut edition, &mut form, field::BODY);
    if form.is_valid()
        && let Some(key) = form.check(add(&request, &mut db, user, edition).await)?
    {
        let was_decoded = form.has(field::FILE_ENCODING);
        return Ok(redirect(match was_decoded {
            true => to::RULESET.with(key).done(Done::Decoded),
            false => to::RULESET_EDIT.with(key).done(Done::Drafted),
        }));
    }
    new_page(&request, form)
}

/// The visitor's own draft, or an edition that has been published.
async fn draft(request: &RequestContext, db: &mut Db) -> Result<Edition, WebError> {
    author(request, db).await?;
    library::visible(request, db, request.param("id")).await
}

/// The part of the text that `section` names: an anchor, or `all`.
fn span_of(edition: &Edition, section: &str) -> Result<std::ops::Range<usize>, WebError> {
    let found = source::cut(&edition.text).into_iter().find(|cut| cut.anchor() == section).map(|cut| cut.span);
    found.or((section == "all").then_some(0..edition.text.len())).ok_or(WebError::NotFound)
}

async fn edit_page(request: &RequestContext, edition: &Edition, typed: FormState) -> Reply {
    let mut form = FormState::with([(field::TITLE, &edition.title), (field::NOTE, &edition.note)]);
    form.set(field::READERS, if edition.is_private { "campaigns" } else { "anyone" });
    form.values.extend(edition.settings.clone());
    let refused_tab = (typed.action() == Action::Numbers).then_some("numbers");
    let tab = match (request.query("tab").or(refused_tab), request.query("section")) {
        _ if let Some((set, row)) = rows::addressed(request, edition)? => {
            // A box that was unticked is not sent, so a refused form takes nothing from the saved row.
            if typed.is_valid() {
                form.values.extend(rows::as_form(&set, row.as_ref()));
            }
            Tab::Row(set, row)
        }
        (Some("rows"), _) => Tab::Rows(edition.game.rules.row_sets(&edition.settings)),
        (_, Some(section)) => {
            form.set(field::BODY, edition.text[span_of(edition, section)?].trim());
            Tab::Section(section.to_owned())
        }
        (Some("text"), _) => Tab::Contents(
            source::cut(&edition.text).iter().map(|cut| (cut.anchor().to_owned(), cut.title().to_owned())).collect(),
        ),
        (Some("numbers"), _) => {
            Tab::Numbers(edition.game.forms.options.clone(), edition.game.forms.numeric_settings.to_vec())
        }
        (Some("review"), _) => {
            let parent =
                library::visible(request, &mut request.db().await?, edition.parent.as_deref().unwrap_or_default())
                    .await;
            Tab::Review(parent.ok().map(|old| comparison((&old, &old.settings), (edition, &edition.settings))))
        }
        _ => Tab::About,
    };
    form.values.extend(typed.values);
    form.errors = typed.errors;
    form.set(field::VERSION, edition.version.to_string());
    let mut doubts = edition.game.rules.doubts(&edition.text, &edition.settings);
    doubts.truncate(MOST_FAULTS);
    Ok(request.form_page(form.is_valid(), || pages::edit(library::card(edition), tab, &doubts, &form)))
}

pub async fn show(request: RequestContext) -> Reply {
    let edition = draft(&request, &mut request.db().await?).await?;
    match &edition.slug {
        None => edit_page(&request, &edition, FormState::default()).await,
        Some(slug) => Ok(redirect(to::RULESET.with(slug))),
    }
}

async fn free_slug(db: &mut Db, title: &str) -> Result<String> {
    let stem = Some(slug::ascii(title)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "rules".to_owned());
    let (mut slug, mut numeral) = (stem.clone(), 1);
    while RESERVED.contains(&slug.as_str()) || tokens::is_well_formed(&slug) || book::find(db, &slug).await?.is_some() {
        numeral += 1;
        slug = format!("{stem}-{numeral}");
    }
    Ok(slug)
}

pub async fn submit(request: RequestContext) -> Reply {
    let mut db = request.db().await?;
    let mut form = request.form();
    let saved = draft(&request, &mut db).await?;
    match &saved.slug {
        None => {}
        Some(slug) if form.action() == Action::Publish => return Ok(redirect(to::RULESET.with(slug))),
        Some(_) => return Err(WebError::Forbidden("A published edition never changes. Fork it to make another.")),
    };
    let mut edition = Edition { version: saved.version + 1, at: request.now, ..saved.clone() };
    let action = if request.query("tab") == Some("numbers") { Action::Numbers } else { request.action() };
    let editor = || to::RULESET_EDIT.with(&saved.key);
    let next = match (action, request.query("section")) {
        (Action::Delete, _) => {
            return Ok(db
                .delete_draft_edition(&saved.key)
                .await
                .map(|()| redirect(to::RULESETS.done(Done::Removed)))?);
        }
        _ if let Some((set, row)) = rows::addressed(&request, &saved)? => {
            let typed = rows::edited(&saved, &set, row.as_ref(), &mut form);
            if form.is_valid() {
                edition.settings = form.accept(edition.game.rules.clean_settings(&typed)).unwrap_or_default();
            }
            editor().query("tab", "rows").done(if action == Action::Remove { Done::Removed } else { Done::Saved })
        }
        (_, Some(section)) => {
            edition.text.replace_range(span_of(&saved, section)?, &format!("{}\n\n", form.get(field::BODY).trim()));
            check_text(&mut edition, &mut form, field::BODY);
            editor().query("tab", "text").done(Done::Saved)
        }
        (Action::Numbers, _) => {
            let typed: Form = saved.settings.clone().into_iter().chain(form.values.clone()).collect();
            edition.settings = form.accept(edition.game.rules.clean_settings(&typed)).unwrap_or_default();
            editor().query("tab", "numbers").done(Done::Saved)
        }
        (action, _) => {
            edition.title = fields::line(&mut form, field::TITLE, "The title", true, MAX_TITLE_CHARS);
            edition.note = fields::line(&mut form, field::NOTE, "The note", false, MAX_STANDFIRST_CHARS);
            if form.has(field::READERS) {
                edition.is_private = form.get(field::READERS) != "anyone";
            }
            if action == Action::Publish || action == Action::Review {
                check_text(&mut edition, &mut form, field::WHOLE_FORM);
            }
            if action == Action::Review { editor().query("tab", "review") } else { editor().done(Done::Saved) }
        }
    };
    // A tab's button saves what is typed, and then goes there.
    let next = pages::TABS
        .iter()
        .find(|(.., label)| *label == form.get(field::GO))
        .map_or(next, |(page, tab, _)| page.with(&edition.key).query_if("tab", *tab));
    drop(db);
    let mut db = request.site.store.begin().await?;
    if action == Action::Publish && request.query("section").or(request.query("kind")).is_none() {
        db.lock_library().await?;
        edition.slug = Some(free_slug(&mut db, &edition.title).await?);
    }
    let is_stale = form.get(field::VERSION).parse().is_ok_and(|version: i64| version != saved.version);
    if form.is_valid() && (is_stale || !db.save_edition(&edition).await?) {
        form.refuse(
            field::WHOLE_FORM,
            "This draft has been changed in another tab. Nothing was saved: send this again to go ahead.",
        );
    }
    db.commit().await?;
    match &edition.slug {
        _ if !form.is_valid() => edit_page(&request, &saved, form).await,
        Some(slug) => Ok(redirect(to::RULESET.with(slug).done(Done::Edition))),
        None => Ok(redirect(next)),
    }
}
