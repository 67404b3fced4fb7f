//! The site's name, who can make an account, and which campaign is read at which address.

use anyhow::Result;
use galaxy_app::owner::site::{Addresses, site};
use galaxy_model::{
    accounts::Registration,
    confirmations::Done,
    forms::{Action, FormState, field},
    limits::{MAX_HOST_NAMES, MAX_PAPER_NAME_CHARS},
    routes::to,
};
use galaxy_site::fields;
use galaxy_store::{campaigns::Campaign, site_settings::Chosen};
use url::{Host, Url};

use crate::{
    context::permissions::Owner,
    http::{Reply, RequestContext, redirect},
};

async fn page(request: &RequestContext, mut form: FormState) -> Reply {
    let settings = request.site.settings();
    form.set_if_missing(field::NAME, settings.name());
    form.set_if_missing(field::REGISTRATION, settings.chosen.registration.key());
    form.set_if_missing(field::HOME, settings.front.clone().unwrap_or_default());
    let public = request.db().await?.campaigns_for(None).await?;
    let title = |id| public.iter().find(|it| it.id == id).map_or("a campaign that is not public", |it| &it.title);
    let addresses = Addresses {
        hosts: settings.chosen.hosts.iter().map(|(host, id)| (host.clone(), title(*id).to_owned())).collect(),
        campaigns: public.iter().map(|campaign| (campaign.slug.clone(), campaign.title.clone())).collect(),
    };
    Ok(request.form_page(form.is_valid(), || site(&addresses, &form)))
}

pub async fn show(Owner { request, .. }: Owner) -> Reply {
    page(&request, FormState::default()).await
}

/// As people paste it: with a scheme, a slash or capitals.
fn host_name(typed: &str) -> Option<String> {
    let bare = typed.trim().split_once("://").map_or(typed.trim(), |(_, rest)| rest).trim_end_matches(['/', '.']);
    let Ok(Host::Domain(name)) = Host::parse(bare) else { return None };
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    (name.contains('.') && name.split('.').all(is_label)).then_some(name)
}

fn add_host(
    request: &RequestContext,
    campaign: Option<&Campaign>,
    chosen: &mut Chosen,
    form: &mut FormState,
) -> Result<()> {
    // Otherwise nobody could sign in, the owner included.
    let own = [&request.origin, &request.site.setup.origin].map(|origin| Url::parse(origin).ok());
    let is_the_sites = |name: &String| own.iter().flatten().any(|url| url.host_str() == Some(name));
    match (host_name(form.get(field::ADDRESS)), campaign) {
        _ if request.site.setup.base_url.is_none() => form.refuse(
            field::WHOLE_FORM,
            "Readers are sent to the site’s own address to sign in, so start the server with --domain or --base-url.",
        ),
        (None, _) => form.refuse(field::ADDRESS, "Give a host name alone, such as news.example.org."),
        (Some(name), _) if is_the_sites(&name) => form.refuse(field::ADDRESS, "That is the site’s own name."),
        (_, None) => form.refuse(field::CAMPAIGN, "Choose a public campaign."),
        _ if chosen.hosts.len() >= MAX_HOST_NAMES => form
            .refuse(field::WHOLE_FORM, format!("A site can have {MAX_HOST_NAMES} more host names. Remove one first.")),
        (Some(name), Some(campaign)) => drop(chosen.hosts.insert(name, campaign.id)),
    }
    Ok(())
}

pub async fn submit(Owner { request, .. }: Owner) -> Reply {
    let (mut form, mut db) = (request.form(), request.site.store.begin().await?);
    let (mut chosen, public) = (db.site_settings().await?, db.campaigns_for(None).await?);
    let named = |key| public.iter().find(|campaign| campaign.slug == request.field(key));
    match request.action() {
        Action::Add => add_host(&request, named(field::CAMPAIGN), &mut chosen, &mut form)?,
        Action::Remove => drop(chosen.hosts.remove(request.field(field::KEY))),
        _ => {
            chosen.name = Some(fields::line(&mut form, field::NAME, "The site’s name", true, MAX_PAPER_NAME_CHARS));
            chosen.registration = Registration::from_key(form.get(field::REGISTRATION)).unwrap_or(chosen.registration);
            chosen.front = named(field::HOME).map(|campaign| campaign.id);
        }
    }
    if !form.is_valid() {
        drop(db);
        return page(&request, form).await;
    }
    super::save(&request, db, &chosen).await?;
    Ok(redirect(to::OWNER_SITE.done(Done::Saved)))
}
