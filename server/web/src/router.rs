//! Which handler answers each route, and what stands before them all.

use std::sync::Arc;

use axum::{
    Router,
    http::HeaderMap,
    middleware,
    routing::{MethodRouter, get, post},
};
use galaxy_model::routes::{Pattern, to};
use tower_http::{CompressionLevel, compression::CompressionLayer};

use crate::{
    accounts::{address, leaving, owner, profile, reset, sessions, sign_in, sign_up},
    api,
    blog::{
        archives, comments, editor, empire, feed, images, leads, newsroom, radio_silence, reading, reports, revisions,
        search, sitemap, tips,
    },
    campaigns::{
        cards, create, desk, ending, home, invitations, join, log, members, positions, roster, seat, seat_admin,
        settings,
    },
    diplomacy::{self, messages},
    disputes::{acting, opening, showing},
    export,
    games::galaxy_ii::{lab, simulator},
    http::{WebError, assets, guard, server::Server, telemetry},
    import::upload,
    intelligence,
    notices::{calendar, choices, inbox, subscribing, webhooks},
    play::{live, orders, practice, record, table, turn},
    rules::{drafting, edition_change, library, questions},
};
use crate::{
    campaigns::game_master,
    play::{phases, script},
    referee,
    rules::history,
};

/// Every page. Tests walk this list, so a new route is checked for leaks from the day it is added.
pub fn routes() -> Vec<(String, MethodRouter)> {
    let mut routes = vec![
        (to::HOME.pattern(), get(home::show)),
        (to::RULESETS.pattern(), get(library::list)),
        (to::NEW_RULESET.pattern(), get(drafting::show_new).post(drafting::submit_new)),
        (to::RULESET.pattern(), get(library::show).post(drafting::fork)),
        (to::RULESET_EDIT.pattern(), get(drafting::show).post(drafting::submit)),
        (to::RULESET_DIFF.pattern(), get(library::difference)),
        (to::RULESET_EXPORT.pattern(), get(library::export)),
        (to::RULESET_LAB.pattern(), get(lab::show).post(lab::submit)),
        (to::PRACTICE.pattern(), get(practice::show).post(practice::start)),
        (to::ROBOTS.pattern(), get(sitemap::robots)),
        (to::SITEMAP_INDEX.pattern(), get(sitemap::of_site)),
        (to::OPEN_SIMULATOR.pattern(), get(simulator::simulate)),
        (to::SIGN_IN.pattern(), get(sign_in::show).post(sign_in::submit)),
        (to::SIGN_OUT.pattern(), post(sign_in::sign_out)),
        (to::LINK.pattern(), get(sign_in::show_link).post(sign_in::use_link)),
        (to::REGISTER.pattern(), get(sign_up::show).post(sign_up::submit)),
        (to::SETUP.pattern(), get(sign_up::show_setup).post(sign_up::submit_setup)),
        (to::INVITE.pattern(), get(invitations::show).post(invitations::accept)),
        (to::ACCOUNT.pattern(), get(profile::show)),
        (to::ACCOUNT_ZONE.pattern(), post(profile::set_zone)),
        (to::ACCOUNT_PASSWORD.pattern(), post(profile::set_password)),
        (to::ACCOUNT_ADDRESS.pattern(), get(address::show).post(address::submit)),
        (to::ACCOUNT_NOTICES.pattern(), get(choices::show).post(choices::submit)),
        (to::ACCOUNT_SESSIONS.pattern(), get(sessions::show).post(sessions::submit)),
        (to::ACCOUNT_TOKENS.pattern(), get(api::tokens::show).post(api::tokens::submit)),
        (to::ACCOUNT_DATA.pattern(), get(leaving::show).post(leaving::delete)),
        (to::ACCOUNT_EXPORT.pattern(), get(leaving::export)),
        (to::ACCOUNT_RESETS.pattern(), get(owner::show_resets).post(owner::answer_reset)),
        (to::CONFIRM.pattern(), get(address::show_link).post(address::confirm)),
        (to::FORGOT.pattern(), get(reset::show_request).post(reset::send_request)),
        (to::RESET.pattern(), get(reset::show).post(reset::submit)),
        (to::OWNER.pattern(), get(owner::show).post(owner::submit)),
        (to::INBOX.pattern(), get(inbox::show)),
        (to::CALENDAR_FEED.pattern(), get(calendar::feed)),
        (to::SUBSCRIPTION.pattern(), get(subscribing::show_link).post(subscribing::confirm)),
        (to::UNSUBSCRIBE.pattern(), get(subscribing::show_leaving).post(subscribing::leave)),
        (to::SUBSCRIBE.pattern(), get(subscribing::show).post(subscribing::submit)),
        (to::SETTINGS_NOTICES.pattern(), get(webhooks::show).post(webhooks::submit)),
        (to::NEW_CAMPAIGN.pattern(), get(create::show).post(create::submit)),
        (to::FRONT.pattern(), get(reading::front)),
        (to::POST.pattern(), get(reading::post).post(comments::submit)),
        (to::STANDING_PAGE.pattern(), get(reading::post).post(comments::submit)),
        (to::REPORTS.pattern(), get(reports::list)),
        (to::REPORTS_CSV.pattern(), get(reports::spreadsheet)),
        (to::REPORT.pattern(), get(reading::post).post(comments::submit)),
        (to::ARCHIVE.pattern(), get(archives::archive)),
        (to::MONTH.pattern(), get(archives::show)),
        (to::TAG.pattern(), get(archives::show)),
        (to::TAG_FEED.pattern(), get(feed::show)),
        (to::AUTHOR.pattern(), get(archives::show)),
        (to::AUTHOR_FEED.pattern(), get(feed::show)),
        (to::SECTION.pattern(), get(archives::show)),
        (to::SECTION_FEED.pattern(), get(feed::show)),
        (to::SEARCH.pattern(), get(search::show)),
        (to::SITEMAP.pattern(), get(sitemap::of_campaign)),
        (to::IMAGE.pattern(), get(images::serve)),
        (to::EMPIRE.pattern(), get(empire::show)),
        (to::COMMENTS.pattern(), get(comments::latest)),
        (to::WIRE.pattern(), get(reading::wire)),
        (to::FEED.pattern(), get(feed::show)),
        (to::PLAYERS.pattern(), get(roster::show)),
        (to::RULES.pattern(), get(library::of_campaign)),
        (to::EDITION.pattern(), get(edition_change::show).post(edition_change::vote)),
        (to::DISPUTES.pattern(), get(showing::list_all)),
        (to::NEW_DISPUTE.pattern(), get(opening::show).post(opening::submit)),
        (to::DISPUTE.pattern(), get(showing::show).post(acting::submit)),
        (to::LOG.pattern(), get(log::show)),
        (to::SEAT.pattern(), get(seat::show).post(seat::submit)),
        (to::QUESTIONS.pattern(), get(questions::list).post(questions::submit_list)),
        (to::QUESTION.pattern(), get(questions::show).post(questions::submit)),
        (to::SIMULATOR.pattern(), get(simulator::simulate_in_campaign)),
        (to::BATTLE.pattern(), get(intelligence::show_battle).post(intelligence::share_battle)),
        (to::RECORD.pattern(), get(record::show)),
        (to::RECORD_JSON.pattern(), get(record::download)),
        (to::JOIN.pattern(), get(join::show).post(join::submit)),
        (to::LEAVE.pattern(), post(join::leave)),
        (to::TABLE.pattern(), get(table::show).post(table::direct)),
        (to::TABLE_LIVE.pattern(), get(live::public_stream)),
        (to::CARDS.pattern(), get(cards::show)),
        (to::CARDS_CSV.pattern(), get(cards::spreadsheet)),
        (to::TURN.pattern(), get(turn::show).post(orders::submit)),
        (to::TURN_ANSWER.pattern(), post(orders::answer)),
        (to::TURN_CARDS.pattern(), get(table::show_own_cards).post(table::submit_own_cards)),
        (to::TURN_END_DAY.pattern(), post(practice::end_day)),
        (to::TURN_LIVE.pattern(), get(live::stream)),
        (to::TURN_TECHNOLOGY.pattern(), get(turn::technology)),
        (to::TURN_HISTORY.pattern(), get(turn::history)),
        (to::TURN_DIPLOMACY.pattern(), get(diplomacy::show).post(diplomacy::deal)),
        (to::TURN_DECLARE.pattern(), post(diplomacy::declare)),
        (to::TURN_MESSAGES.pattern(), post(messages::start)),
        (to::CONVERSATION.pattern(), get(messages::show).post(messages::reply)),
        (to::TURN_INTELLIGENCE.pattern(), get(intelligence::show).post(intelligence::save_notes)),
        (to::DOSSIER.pattern(), get(intelligence::show).post(intelligence::save_notes)),
        (to::TURN_LOG.pattern(), get(turn::log)),
        (to::NEWSROOM.pattern(), get(newsroom::list)),
        (to::NEWSROOM_TIPS.pattern(), get(tips::tip_box).post(tips::act)),
        (to::NEWSROOM_LEADS.pattern(), get(leads::list).post(leads::take)),
        (to::STORY_EDITOR.pattern(), get(editor::show).post(editor::submit)),
        (to::NEWSROOM_REVISIONS.pattern(), get(revisions::show)),
        (to::PRESS.pattern(), get(tips::press_office).post(tips::send)),
        (to::DISPATCH_EDITOR.pattern(), get(editor::show).post(editor::submit)),
        (to::PRESS_REVISIONS.pattern(), get(revisions::show)),
        (to::SETTINGS_BLOG.pattern(), get(radio_silence::show).post(radio_silence::submit)),
        (to::SETTINGS_IMPORT.pattern(), get(upload::show).post(upload::submit)),
        (to::SETTINGS_EXPORT.pattern(), get(export::download_zip)),
        (to::SETTINGS.pattern(), get(desk::show).post(desk::submit)),
        (to::SETTINGS_HANDICAP.pattern(), post(desk::handicap)),
        (to::SETTINGS_EXPEL.pattern(), post(desk::expel)),
        (to::SETTINGS_PEOPLE.pattern(), get(members::show).post(members::submit)),
        (to::SETTINGS_CALENDAR.pattern(), get(settings::show_calendar).post(settings::submit_calendar)),
        (to::SETTINGS_RULES.pattern(), get(settings::show_rules).post(settings::submit_rules)),
        (to::SETTINGS_CARDS.pattern(), get(cards::show_to_host).post(cards::submit)),
        (to::SETTINGS_CARD_PICTURES.pattern(), post(cards::set_picture)),
        (to::SETTINGS_EDITION.pattern(), get(edition_change::show_move).post(edition_change::submit_move)),
        (to::SETTINGS_SEATS.pattern(), get(seat_admin::show).post(seat_admin::submit)),
        (to::SETTINGS_POSITIONS.pattern(), get(positions::show).post(positions::submit)),
        (to::SETTINGS_END.pattern(), get(ending::show).post(ending::submit)),
        (to::SETTINGS_GAME_MASTER.pattern(), get(game_master::show_choice).post(game_master::submit_choice)),
        (to::GAME_MASTER.pattern(), get(game_master::show).post(game_master::vote)),
        (to::MAP.pattern(), get(phases::map)),
        (to::MAP_IN_REPORT.pattern(), get(phases::map)),
        (to::ROLLS.pattern(), get(phases::rolls)),
        (to::RULES_HISTORY.pattern(), get(history::show)),
        (to::REFEREE.pattern(), get(referee::turn::show).post(referee::turn::submit)),
        (to::REFEREE_PUBLISH.pattern(), get(referee::publish::show).post(referee::publish::submit)),
        (to::REFEREE_RECORDS.pattern(), get(referee::records::show).post(referee::records::submit)),
        (to::REFEREE_CSV.pattern(), get(referee::records::spreadsheet)),
        (to::REFEREE_MAP.pattern(), get(referee::map::show).post(referee::map::submit)),
        (to::REFEREE_DESIGN.pattern(), get(referee::design::show).post(referee::design::submit)),
        (to::REFEREE_RULEBOOK.pattern(), get(referee::rulebook::show).post(referee::rulebook::submit)),
        (to::REFEREE_SCRIPT.pattern(), get(referee::workshop::show).post(referee::workshop::submit)),
        (to::REFEREE_LAB.pattern(), get(referee::lab::show).post(referee::lab::submit)),
        (to::SCRIPT.pattern(), get(script::show).post(script::submit)),
        (to::SCRIPT_TYPES.pattern(), get(referee::workshop::types)),
        (to::REFEREE_FILE.pattern(), get(referee::file::show).post(referee::file::submit)),
        (to::REFEREE_EXPORT.pattern(), get(referee::file::export)),
        (to::SETTINGS_CAMPAIGN.pattern(), get(settings::show_identity).post(settings::submit_identity)),
    ];
    routes.extend(api::routes().into_iter().map(|(path, handlers)| (path.to_owned(), handlers)));
    routes
}

pub fn router(site: Arc<Server>) -> Router {
    // Islands need an executor even when they are only rendered. It fails only if there is one already.
    let _already_set = any_spawner::Executor::init_tokio();
    let pages = routes().into_iter().fold(Router::new(), |router, (path, handlers)| router.route(&path, handlers));
    let (for_health, for_metrics) = (Arc::clone(&site), Arc::clone(&site));
    pages
        .fallback(reading::elsewhere)
        .method_not_allowed_fallback(async || WebError::WrongMethod)
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard::guard))
        .route("/assets/{*name}", get(assets::serve))
        .route("/healthz", get(async move || telemetry::health(&for_health).await))
        .route("/metrics", get(async move |headers: HeaderMap| telemetry::show_metrics(&for_metrics, &headers).await))
        .layer(middleware::map_response(guard::security_headers))
        .layer(middleware::from_fn_with_state(site, telemetry::observe))
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(2)))
}
