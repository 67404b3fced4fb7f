//! Which handler answers each route, and what stands before them all.

use std::sync::Arc;

use axum::{
    Router,
    http::HeaderMap,
    middleware,
    routing::{MethodRouter, get, post},
};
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
    http::{WebError, assets, guard, telemetry},
    import::upload,
    intelligence,
    notices::{calendar, choices, inbox, subscribing, webhooks},
    play::{live, orders, practice, record, table, turn},
    rules::{drafting, edition_change, library, questions},
    server::Server,
};

/// Every page. Tests walk this list, so a new route is checked for leaks from the day it is added.
pub fn routes() -> Vec<(&'static str, MethodRouter)> {
    let mut routes = vec![
        ("/", get(home::show)),
        ("/rulesets", get(library::list)),
        ("/rulesets/new", get(drafting::show_new).post(drafting::submit_new)),
        ("/rulesets/{id}", get(library::show).post(drafting::fork)),
        ("/rulesets/{id}/edit", get(drafting::show).post(drafting::submit)),
        ("/rulesets/{id}/diff", get(library::difference)),
        ("/rulesets/{id}/export", get(library::export)),
        ("/rulesets/{id}/lab", get(lab::show).post(lab::submit)),
        ("/practice", get(practice::show).post(practice::start)),
        ("/robots.txt", get(sitemap::robots)),
        ("/sitemap.xml", get(sitemap::of_site)),
        ("/simulator", get(simulator::simulate)),
        ("/sign-in", get(sign_in::show).post(sign_in::submit)),
        ("/sign-out", post(sign_in::sign_out)),
        ("/link/{token}", get(sign_in::show_link).post(sign_in::use_link)),
        ("/register", get(sign_up::show).post(sign_up::submit)),
        ("/setup/{token}", get(sign_up::show_setup).post(sign_up::submit_setup)),
        ("/invite/{token}", get(invitations::show).post(invitations::accept)),
        ("/account", get(profile::show)),
        ("/account/zone", post(profile::set_zone)),
        ("/account/password", post(profile::set_password)),
        ("/account/address", get(address::show).post(address::submit)),
        ("/account/notices", get(choices::show).post(choices::submit)),
        ("/account/sessions", get(sessions::show).post(sessions::submit)),
        ("/account/tokens", get(api::tokens::show).post(api::tokens::submit)),
        ("/account/data", get(leaving::show).post(leaving::delete)),
        ("/account/export", get(leaving::export)),
        ("/account/resets", get(owner::show_resets).post(owner::answer_reset)),
        ("/confirm/{token}", get(address::show_link).post(address::confirm)),
        ("/forgot", get(reset::show_request).post(reset::send_request)),
        ("/reset/{token}", get(reset::show).post(reset::submit)),
        ("/owner", get(owner::show).post(owner::submit)),
        ("/inbox", get(inbox::show)),
        ("/calendar/{token}/galaxy.ics", get(calendar::feed)),
        ("/subscription/{token}", get(subscribing::show_link).post(subscribing::confirm)),
        ("/unsubscribe/{token}", get(subscribing::show_leaving).post(subscribing::leave)),
        ("/c/{slug}/subscribe", get(subscribing::show).post(subscribing::submit)),
        ("/c/{slug}/settings/notices", get(webhooks::show).post(webhooks::submit)),
        ("/campaigns/new", get(create::show).post(create::submit)),
        ("/c/{slug}", get(reading::front)),
        ("/c/{slug}/posts/{post}", get(reading::post).post(comments::submit)),
        ("/c/{slug}/pages/{post}", get(reading::post).post(comments::submit)),
        ("/c/{slug}/reports", get(reports::list)),
        ("/c/{slug}/reports.csv", get(reports::spreadsheet)),
        ("/c/{slug}/reports/{week}", get(reading::post).post(comments::submit)),
        ("/c/{slug}/archive", get(archives::archive)),
        ("/c/{slug}/archive/{month}", get(archives::show)),
        ("/c/{slug}/tags/{tag}", get(archives::show)),
        ("/c/{slug}/tags/{tag}/feed.atom", get(feed::show)),
        ("/c/{slug}/authors/{author}", get(archives::show)),
        ("/c/{slug}/authors/{author}/feed.atom", get(feed::show)),
        ("/c/{slug}/sections/{kind}", get(archives::show)),
        ("/c/{slug}/sections/{kind}/feed.atom", get(feed::show)),
        ("/c/{slug}/search", get(search::show)),
        ("/c/{slug}/sitemap.xml", get(sitemap::of_campaign)),
        ("/c/{slug}/images/{key}", get(images::serve)),
        ("/c/{slug}/empires/{number}", get(empire::show)),
        ("/c/{slug}/comments", get(comments::latest)),
        ("/c/{slug}/wire", get(reading::wire)),
        ("/c/{slug}/feed.atom", get(feed::show)),
        ("/c/{slug}/players", get(roster::show)),
        ("/c/{slug}/rules", get(library::of_campaign)),
        ("/c/{slug}/edition", get(edition_change::show).post(edition_change::vote)),
        ("/c/{slug}/disputes", get(showing::list_all)),
        ("/c/{slug}/disputes/new", get(opening::show).post(opening::submit)),
        ("/c/{slug}/disputes/{number}", get(showing::show).post(acting::submit)),
        ("/c/{slug}/log", get(log::show)),
        ("/c/{slug}/seat", get(seat::show).post(seat::submit)),
        ("/c/{slug}/questions", get(questions::list).post(questions::submit_list)),
        ("/c/{slug}/questions/{key}", get(questions::show).post(questions::submit)),
        ("/c/{slug}/simulator", get(simulator::simulate_in_campaign)),
        ("/c/{slug}/battles/{key}", get(intelligence::show_battle).post(intelligence::share_battle)),
        ("/c/{slug}/record", get(record::show)),
        ("/c/{slug}/record.json", get(record::download)),
        ("/c/{slug}/join", get(join::show).post(join::submit)),
        ("/c/{slug}/leave", post(join::leave)),
        ("/c/{slug}/table", get(table::show).post(table::direct)),
        ("/c/{slug}/cards", get(cards::show)),
        ("/c/{slug}/cards.csv", get(cards::spreadsheet)),
        ("/c/{slug}/turn", get(turn::show).post(orders::submit)),
        ("/c/{slug}/turn/answer", post(orders::answer)),
        ("/c/{slug}/turn/cards", get(table::show_own_cards).post(table::submit_own_cards)),
        ("/c/{slug}/turn/end-day", post(practice::end_day)),
        ("/c/{slug}/turn/live", get(live::stream)),
        ("/c/{slug}/turn/technology", get(turn::technology)),
        ("/c/{slug}/turn/history", get(turn::history)),
        ("/c/{slug}/turn/diplomacy", get(diplomacy::show).post(diplomacy::deal)),
        ("/c/{slug}/turn/declare", post(diplomacy::declare)),
        ("/c/{slug}/turn/messages", post(messages::start)),
        ("/c/{slug}/turn/messages/{circle}", get(messages::show).post(messages::reply)),
        ("/c/{slug}/turn/intelligence", get(intelligence::show).post(intelligence::save_notes)),
        ("/c/{slug}/turn/intelligence/{seat}", get(intelligence::show).post(intelligence::save_notes)),
        ("/c/{slug}/turn/log", get(turn::log)),
        ("/c/{slug}/newsroom", get(newsroom::list)),
        ("/c/{slug}/newsroom/tips", get(tips::tip_box).post(tips::act)),
        ("/c/{slug}/newsroom/leads", get(leads::list).post(leads::take)),
        ("/c/{slug}/newsroom/{key}", get(editor::show).post(editor::submit)),
        ("/c/{slug}/newsroom/{key}/revisions", get(revisions::show)),
        ("/c/{slug}/press", get(tips::press_office).post(tips::send)),
        ("/c/{slug}/press/{key}", get(editor::show).post(editor::submit)),
        ("/c/{slug}/press/{key}/revisions", get(revisions::show)),
        ("/c/{slug}/settings/blog", get(radio_silence::show).post(radio_silence::submit)),
        ("/c/{slug}/settings/import", get(upload::show).post(upload::submit)),
        ("/c/{slug}/settings/export", get(export::download_zip)),
        ("/c/{slug}/settings", get(desk::show).post(desk::submit)),
        ("/c/{slug}/settings/handicap", post(desk::handicap)),
        ("/c/{slug}/settings/expel", post(desk::expel)),
        ("/c/{slug}/settings/people", get(members::show).post(members::submit)),
        ("/c/{slug}/settings/calendar", get(settings::show_calendar).post(settings::submit_calendar)),
        ("/c/{slug}/settings/rules", get(settings::show_rules).post(settings::submit_rules)),
        ("/c/{slug}/settings/cards", get(cards::show_to_host).post(cards::submit)),
        ("/c/{slug}/settings/edition", get(edition_change::show_move).post(edition_change::submit_move)),
        ("/c/{slug}/settings/seats", get(seat_admin::show).post(seat_admin::submit)),
        ("/c/{slug}/settings/positions", get(positions::show).post(positions::submit)),
        ("/c/{slug}/settings/end", get(ending::show).post(ending::submit)),
        ("/c/{slug}/settings/campaign", get(settings::show_identity).post(settings::submit_identity)),
    ];
    routes.extend(api::routes());
    routes
}

pub fn router(site: Arc<Server>) -> Router {
    // Islands need an executor even when they are only rendered. It fails only if there is one already.
    let _already_set = any_spawner::Executor::init_tokio();
    let pages = routes().into_iter().fold(Router::new(), |router, (path, handlers)| router.route(path, handlers));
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
