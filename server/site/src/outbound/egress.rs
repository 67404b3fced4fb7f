//! Requests to addresses that users have given. They must not reach the network that the server stands in.

use std::{
    fs,
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use anyhow::Result;
use galaxy_engine::kit::Moment;
use galaxy_model::limits::{DELIVERY_TIMEOUT, MAX_URL_CHARS};
use ipnet::IpNet;
use ureq::{
    Agent,
    config::Config,
    http::{Request, Uri},
    unversioned::{
        resolver::{ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};
use url::{Host, Url};

use super::{Fault, Outcome};
use crate::error::refused;

/// What ureq's list of addresses holds.
const MOST_ADDRESSES: usize = 16;

pub fn is_public(address: IpAddr) -> bool {
    /// IANA's special-purpose ranges, and multicast.
    static SPECIAL: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
        "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 \
         192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 2001::/23 \
         2001:db8::/32 2002::/16 3fff::/20"
            .split_whitespace()
            .flat_map(str::parse)
            .collect()
    });
    match address.to_canonical() {
        // NAT64 leads to the IPv4 address in its last 32 bits.
        IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            is_public(Ipv4Addr::from_bits(v6.to_bits() as u32).into())
        }
        IpAddr::V6(v6) if v6.segments()[0] >> 13 != 1 => false,
        address => !SPECIAL.iter().any(|network| network.contains(&address)),
    }
}

#[derive(Clone, Debug)]
pub struct Egress {
    allowed: Arc<[IpNet]>,
    /// Stands in for the system's resolver.
    hosts_file: Option<PathBuf>,
}

/// Connects to the addresses that were checked, so that a second look-up cannot give others.
#[derive(Debug)]
struct Pinned(Vec<SocketAddr>);

impl Resolver for Pinned {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        self.0.iter().take(MOST_ADDRESSES).for_each(|address| addresses.push(*address));
        Ok(addresses)
    }
}

impl Egress {
    pub fn new(allowed: Vec<IpNet>, hosts_file: Option<PathBuf>) -> Self {
        Self { allowed: allowed.into(), hosts_file }
    }

    fn look_up(&self, name: &str) -> Vec<IpAddr> {
        let Some(file) = &self.hosts_file else {
            return (name, 0).to_socket_addrs().into_iter().flatten().map(|found| found.ip()).collect();
        };
        let hosts = fs::read_to_string(file).unwrap_or_default();
        let lines = hosts.lines().filter(|line| line.split_whitespace().skip(1).any(|each| each == name));
        lines.filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect()
    }

    fn resolve(&self, typed: &str) -> Result<(Url, Vec<SocketAddr>), Fault> {
        let refused = |why: &str| Fault::Lasting(why.to_owned());
        let url = Url::parse(typed).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or_else(|| refused("it must start with https://"))?;
        if url.as_str().len() > MAX_URL_CHARS || url.as_str().parse::<Uri>().is_err() {
            return Err(refused("it is too long, or holds characters that an address cannot"));
        }
        let addresses = match url.host() {
            Some(Host::Domain(name)) => self.look_up(name),
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.into()],
            None => Vec::new(),
        };
        let is_allowed =
            |address: &IpAddr| self.allowed.iter().any(|network| network.contains(&address.to_canonical()));
        if addresses.is_empty() {
            return Err(Fault::Passing("its host name cannot be found".to_owned(), None));
        }
        if !addresses.iter().all(|address| is_public(*address) || is_allowed(address)) {
            return Err(refused("it leads to a private network, which the site’s operator has not allowed"));
        }
        if url.scheme() == "http" && !addresses.iter().all(is_allowed) {
            return Err(refused("it must start with https://"));
        }
        let port = url.port_or_known_default().unwrap_or_default();
        Ok((url, addresses.into_iter().map(|address| SocketAddr::new(address, port)).collect()))
    }

    /// For a form. It is checked again at each delivery, since a name can be pointed elsewhere.
    pub async fn check(&self, typed: &str) -> Result<Url> {
        let (egress, typed) = (self.clone(), typed.to_owned());
        let resolved = tokio::task::spawn_blocking(move || egress.resolve(&typed)).await?;
        resolved
            .map(|(url, _)| url)
            .map_err(|(Fault::Passing(why, _) | Fault::Lasting(why) | Fault::Gone(why))| refused(why))
    }

    /// Follows no redirect, and reads nothing of the answer but its status and `Retry-After`.
    pub async fn post(
        &self,
        url: &str,
        headers: Vec<(&'static str, String)>,
        body: Vec<u8>,
        now: Moment,
    ) -> Result<Outcome> {
        let (egress, url) = (self.clone(), url.to_owned());
        let posting = move || {
            let (url, addresses) = egress.resolve(&url)?;
            let config = Agent::config_builder()
                .http_status_as_error(false)
                .max_redirects(0)
                .proxy(None)
                .timeout_global(Some(DELIVERY_TIMEOUT))
                .user_agent(concat!("Galaxy/", env!("CARGO_PKG_VERSION")));
            let agent = Agent::with_parts(config.build(), DefaultConnector::new(), Pinned(addresses));
            let request = headers
                .into_iter()
                .fold(Request::post(url.as_str()), |request, (name, value)| request.header(name, value));
            let request = request.body(body).map_err(|_| Fault::Lasting("it is not a usable address".to_owned()))?;
            let response = agent.run(request).map_err(|error| Fault::Passing(unreachable(&error).to_owned(), None))?;
            let (status, asked) =
                (response.status(), response.headers().get("retry-after").and_then(|value| value.to_str().ok()));
            let answer = format!("the server answered {status}");
            match status.as_u16() {
                200..300 => Ok(()),
                404 | 410 => Err(Fault::Gone(answer)),
                408 | 425 | 429 | 500.. => Err(Fault::Passing(answer, asked.and_then(|asked| retry_after(asked, now)))),
                _ => Err(Fault::Lasting(answer)),
            }
        };
        Ok(tokio::task::spawn_blocking(posting).await?)
    }
}

/// The error's own words can quote the address.
fn unreachable(error: &ureq::Error) -> &'static str {
    match error {
        ureq::Error::Timeout(_) => "the server did not answer in time",
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => "no secure connection could be made",
        ureq::Error::Io(error) if error.kind() == std::io::ErrorKind::InvalidData => {
            "no secure connection could be made"
        }
        _ => "the server could not be reached",
    }
}

/// Seconds, which Discord gives with a fraction, or a date.
fn retry_after(value: &str, now: Moment) -> Option<Moment> {
    match value.trim().parse::<f64>() {
        Ok(seconds) => Some(seconds.ceil() as Moment),
        Err(_) => Some(jiff::fmt::rfc2822::parse(value).ok()?.timestamp().as_second() - now),
    }
}

#[cfg(test)]
mod tests {
    use super::is_public;

    #[test]
    fn only_global_addresses_are_public() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.31.255.255 192.168.0.1 198.19.0.1 \
                       224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 \
                       2001::1 2002:a00:1:: fc00::1 fe80::1 fec0::1 ff02::1";
        for address in private.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in ["11.0.0.1", "172.32.0.1", "100.128.0.1", "::ffff:11.0.0.1", "64:ff9b::b00:1", "2600::1"] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }
}
