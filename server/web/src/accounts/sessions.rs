//! Where an account is signed in.

use galaxy_app::accounts::own::{self, Session};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, field},
    limits::SESSION_LIFE,
    routes::to,
};
use galaxy_store::tokens;

use crate::http::{Reply, RequestContext, redirect};

/// "Firefox on Android". Only these words are kept, never the header.
pub fn device_name(request: &RequestContext) -> String {
    const BROWSERS: [(&str, &str); 7] = [
        ("Edg", "Edge"),
        ("OPR/", "Opera"),
        ("Firefox/", "Firefox"),
        ("FxiOS", "Firefox"),
        ("Chrome/", "Chrome"),
        ("CriOS", "Chrome"),
        ("Safari/", "Safari"),
    ];
    const SYSTEMS: [(&str, &str); 7] = [
        ("Android", "Android"),
        ("iPhone", "an iPhone"),
        ("iPad", "an iPad"),
        ("Windows", "Windows"),
        ("Mac OS", "a Mac"),
        ("CrOS", "ChromeOS"),
        ("Linux", "Linux"),
    ];
    let agent = request.user_agent.as_ref().and_then(|value| value.to_str().ok()).unwrap_or_default();
    let find = |names: [(&str, &'static str); 7]| {
        names.into_iter().find(|(sign, _)| agent.contains(sign)).map(|(_, name)| name)
    };
    let browser = find(BROWSERS).unwrap_or("A browser");
    find(SYSTEMS).map_or_else(|| browser.to_owned(), |system| format!("{browser} on {system}"))
}

pub async fn show(request: RequestContext) -> Reply {
    let own = tokens::digest("session", &request.token);
    let sessions = request.db().await?.sessions(request.user()?.id, request.now).await?.into_iter().map(
        |(key, device, began_at, expires_at)| Session {
            is_this_one: key == own,
            key,
            device,
            began_at,
            seen_at: expires_at - SESSION_LIFE,
        },
    );
    Ok(request.page(|| own::sessions(sessions.collect())))
}

pub async fn submit(request: RequestContext) -> Reply {
    let (user, own) = (request.user()?.id, tokens::digest("session", &request.token));
    let mut db = request.db().await?;
    for (key, ..) in db.sessions(user, request.now).await? {
        if key != own && (request.action() == Action::Others || key == request.field(field::SESSION)) {
            db.end_session(&key).await?;
        }
    }
    Ok(redirect(to::ACCOUNT_SESSIONS.done(Done::SignedOut)))
}
