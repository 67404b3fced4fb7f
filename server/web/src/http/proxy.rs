//! Who is really asking, and at which address, when a reverse proxy stands between.

use std::net::{IpAddr, SocketAddr};

use axum::{extract::ConnectInfo, http::request::Parts};
use galaxy_site::site::Setup;

/// The visitor's address, and the site's origin as they see it.
pub(crate) fn seen_through(setup: &Setup, parts: &Parts) -> (Option<IpAddr>, String) {
    let is_trusted = |address: &IpAddr| setup.trusted_proxies.iter().any(|network| network.contains(address));
    let values = |name| {
        parts
            .headers
            .get_all(name)
            .into_iter()
            .flat_map(|line| line.to_str().unwrap_or_default().split(','))
            .map(str::trim)
    };
    let mut address = parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip().to_canonical());
    let is_secure =
        address.as_ref().is_some_and(is_trusted) && values("x-forwarded-proto").next_back() == Some("https");
    // Each proxy adds to the right. Whatever stands left of the first stranger is the stranger's own word.
    let mut hops = values("x-forwarded-for").rev();
    while address.as_ref().is_some_and(is_trusted)
        && let Some(hop) =
            hops.next().and_then(|hop| hop.parse().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip())))
    {
        address = Some(IpAddr::to_canonical(&hop));
    }
    let origin = setup.base_url.clone().unwrap_or_else(|| {
        format!("{}://{}", if is_secure { "https" } else { "http" }, values("host").next().unwrap_or("localhost"))
    });
    (address, origin)
}
