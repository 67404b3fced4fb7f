//! Certificates from an ACME authority, by the TLS-ALPN-01 challenge: one for the site, and one for each campaign's
//! host name, so that a name which leads nowhere spoils no other. Each is renewed with a third of its life left.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Result;
use futures_util::StreamExt;
use galaxy_site::{blocking::locked, site::Site};
use rustls_acme::{AcmeConfig, EventOk, ResolvesServerCertAcme, acme::ACME_TLS_ALPN_NAME, caches::DirCache};
use tokio::task::AbortHandle;
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ClientConfig, ServerConfig,
        crypto::ring,
        server::{ClientHello, ResolvesServerCert},
        sign::CertifiedKey,
    },
};

pub struct Authority {
    pub directory: String,
    /// For one that the usual roots do not vouch for.
    pub trusting: Option<Arc<ClientConfig>>,
    /// Where keys and certificates are kept.
    pub folder: PathBuf,
}

#[derive(Debug)]
pub struct Certificates {
    domain: String,
    by_name: Mutex<BTreeMap<String, (Arc<ResolvesServerCertAcme>, AbortHandle)>>,
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let name = hello.server_name().unwrap_or(&self.domain).to_ascii_lowercase();
        let resolver = Arc::clone(&locked(&self.by_name).get(&name)?.0);
        resolver.resolve(hello)
    }
}

fn keep_certificate(name: String, authority: &Authority) -> (Arc<ResolvesServerCertAcme>, AbortHandle) {
    let config = match &authority.trusting {
        Some(client) => AcmeConfig::new_with_client_config([&name], Arc::clone(client)),
        None => AcmeConfig::new([&name]),
    };
    let mut state = config.directory(&authority.directory).cache(DirCache::new(authority.folder.clone())).state();
    let resolver = state.resolver();
    let task = tokio::spawn(async move {
        while let Some(event) = state.next().await {
            match event {
                Ok(EventOk::DeployedNewCert) => tracing::info!(name, "a new certificate is in use"),
                Ok(_) => {}
                Err(error) => tracing::warn!(name, "no certificate yet, and it will be tried again: {error}"),
            }
        }
    });
    (resolver, task.abort_handle())
}

/// Keeps a certificate for the domain and for each host name that the owner adds, until the site stops.
#[expect(deprecated, reason = "ring is the one provider, as deny.toml explains")]
pub fn acceptor(site: Arc<Site>, domain: String, authority: Authority) -> Result<TlsAcceptor> {
    galaxy_store::create_private(&authority.folder)?;
    let certificates = Arc::new(Certificates { domain, by_name: Mutex::default() });
    let mut config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_cert_resolver(Arc::clone(&certificates) as _);
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec(), ACME_TLS_ALPN_NAME.to_vec()];
    let follow = move |site: &Site| {
        let (settings, mut by_name) = (site.settings(), locked(&certificates.by_name));
        let gone = by_name.extract_if(.., |name, _| *name != certificates.domain && !settings.hosts.contains_key(name));
        gone.for_each(|(_, (_, task))| task.abort());
        for name in settings.hosts.keys().chain([&certificates.domain]) {
            by_name.entry(name.clone()).or_insert_with(|| keep_certificate(name.clone(), &authority));
        }
    };
    tokio::spawn(async move {
        follow(&site);
        while site.rest(Duration::from_secs(1)).await {
            follow(&site);
        }
    });
    Ok(TlsAcceptor::from(Arc::new(config)))
}
