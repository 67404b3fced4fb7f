//! Setting up the mail server, and trying it.

use anyhow::Result;
use galaxy_app::owner::mail::{MailDesk, Security, mail};
use galaxy_model::{
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{ATTEMPT_WINDOW, DAY, DELIVERY_TESTS, RESET_NOTICE},
    notices::{Item, Kind},
    routes::to,
};
use galaxy_site::{
    accounts::announce_in,
    fields,
    notices::notify,
    outbound::mail::{Mail, Mailer},
};
use galaxy_store::{Db, accounts::User, site_settings::MailServer, tokens};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

use crate::{
    context::permissions::Owner,
    http::{Reply, RequestContext, WebError, redirect},
};

/// The password is never shown again.
fn fill_in(form: &mut FormState, server: &MailServer) -> Result<()> {
    let url = Url::parse(&server.url)?;
    let security = match (url.scheme(), url.query()) {
        ("smtps", _) => Security::Tls,
        (_, Some(_)) => Security::StartTls,
        _ => Security::None,
    };
    form.set_if_missing(field::ADDRESS, url.host_str().unwrap_or_default());
    form.set_if_missing(field::PORT, url.port().map(|port| port.to_string()).unwrap_or_default());
    form.set_if_missing(field::KIND, security.key());
    form.set_if_missing(field::USER, percent_decode_str(url.username()).decode_utf8_lossy());
    form.set_if_missing(field::FROM, &server.from);
    Ok(())
}

async fn page(request: &RequestContext, mut form: FormState) -> Reply {
    let (site, settings) = (&request.site, request.site.settings());
    if let Some(server) = &settings.chosen.mail {
        fill_in(&mut form, server)?;
    }
    let desk = MailDesk {
        is_the_operators: site.setup.mailer.is_some(),
        resets_held_until: site.resets_held_until(request.now),
        links_lead_to: Some(site.setup.origin.clone()).filter(|origin| *origin != request.origin),
    };
    Ok(request.form_page(form.is_valid(), || mail(&desk, &form)))
}

pub async fn show(Owner { request, .. }: Owner) -> Reply {
    page(&request, FormState::default()).await
}

fn server_in(request: &RequestContext, old: Option<&MailServer>, form: &mut FormState) -> Option<MailServer> {
    let [host, port, user, from] =
        [field::ADDRESS, field::PORT, field::USER, field::FROM].map(|key| request.field(key).trim());
    let (scheme, query) = match Security::from_key(request.field(field::KIND)).unwrap_or(Security::Tls) {
        Security::Tls => ("smtps", ""),
        Security::StartTls => ("smtp", "?tls=required"),
        Security::None => ("smtp", ""),
    };
    let Some(mut url) =
        url::Host::parse(host).ok().and_then(|host| Url::parse(&format!("{scheme}://{host}{query}")).ok())
    else {
        form.refuse(field::ADDRESS, "Give the server’s name alone, such as smtp.example.org.");
        return None;
    };
    if !port.is_empty() && port.parse().map_or(true, |port| url.set_port(Some(port)).is_err()) {
        form.refuse(field::PORT, "The port is a number up to 65535, or blank for the usual one.");
    }
    let escaped = |text| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    url.set_username(&escaped(user)).ok()?;
    // A blank password keeps the old one, but only for the server and user that it was given for.
    let old = old
        .and_then(|old| Url::parse(&old.url).ok())
        .filter(|old| (old.host(), old.username()) == (url.host(), url.username()));
    let password = match request.field(field::PASSWORD) {
        "" => old.as_ref().and_then(Url::password).map(str::to_owned),
        typed => Some(escaped(typed)),
    };
    url.set_password(password.as_deref()).ok()?;
    if let Err(error) = Mailer::new(url.as_str(), from, None) {
        form.refuse(field::WHOLE_FORM, format!("{}.", galaxy_engine::kit::prose::capitalized(error)));
    }
    Some(MailServer { url: url.into(), from: from.to_owned() })
}

async fn announce_change(request: &RequestContext, db: &mut Db, owner: &User) -> Result<()> {
    let deed = format!(
        "changed the site’s mail server, as its owner. Whoever runs that server can read password resets, so none is \
         mailed for {} days. If you do not trust it, remove your address from your account.",
        RESET_NOTICE / DAY
    );
    for campaign in db.live_campaigns().await? {
        announce_in(db, &campaign, (&owner.name, &deed), request.now).await?;
    }
    let news = "The site’s mail server has changed. If you do not trust it with a password reset, remove your address.";
    for user in db.users_with_addresses().await?.into_iter().filter(|user| *user != owner.id) {
        notify(db, None, user, Item::new(Kind::Seat, request.now, news, to::ACCOUNT_ADDRESS.href())).await?;
    }
    Ok(())
}

/// Sent at once, so that the server's own answer can be shown.
async fn test(request: &RequestContext, form: &mut FormState) -> Result<(), WebError> {
    let mailer = request.site.mailer().ok_or(WebError::Forbidden("This site sends no mail."))?;
    let Some(to) = fields::address(form, field::EMAIL) else { return Ok(()) };
    if request.db().await?.count_attempt("mail tests", request.now, ATTEMPT_WINDOW).await?.0 > DELIVERY_TESTS {
        form.refuse(
            field::WHOLE_FORM,
            format!("You can send {DELIVERY_TESTS} tests in {} minutes.", ATTEMPT_WINDOW / 60),
        );
        return Ok(());
    }
    let subject = format!("A test from {}", request.site.settings().name());
    let text = format!("Mail from {} reaches this address.", request.site.setup.origin);
    if let Err(fault) =
        mailer.send(Mail { to, subject, text, html: None, unsubscribe: None }, &tokens::random()).await?
    {
        form.refuse(field::WHOLE_FORM, format!("The test was not sent. From {fault}"));
    }
    Ok(())
}

pub async fn submit(Owner { request, user: ref owner }: Owner) -> Reply {
    let mut form = request.form();
    if request.action() == Action::Test {
        test(&request, &mut form).await?;
        return if form.is_valid() {
            Ok(redirect(to::OWNER_MAIL.done(Done::MailTested)))
        } else {
            page(&request, form).await
        };
    }
    if request.site.setup.mailer.is_some() {
        return Err(WebError::Forbidden("The mail server is set where the site is started."));
    }
    let mut db = request.site.store.begin().await?;
    let mut chosen = db.site_settings().await?;
    let new =
        if request.action() == Action::Remove { None } else { server_in(&request, chosen.mail.as_ref(), &mut form) };
    if !form.is_valid() {
        drop(db);
        return page(&request, form).await;
    }
    if new.as_ref().is_some_and(|new| chosen.mail.as_ref().is_none_or(|old| old.url != new.url)) {
        chosen.mail_changed_at = Some(request.now);
        announce_change(&request, &mut db, owner).await?;
    }
    chosen.mail = new;
    super::save(&request, db, &chosen).await?;
    Ok(redirect(to::OWNER_MAIL.done(Done::Saved)))
}
