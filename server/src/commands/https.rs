//! The flags that make the site its own HTTPS server.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use galaxy_web::certificates::Authority;
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};

#[derive(Clone, clap::Args)]
pub struct Https {
    /// Serve HTTPS at this name, with a certificate from Let's Encrypt, whose terms you thereby accept
    #[arg(long, env = "GALAXY_DOMAIN", value_name = "NAME", value_parser = domain)]
    pub domain: Option<String>,
    /// With --domain: where plain HTTP is sent on to HTTPS
    #[arg(long, env = "GALAXY_REDIRECT_LISTEN", value_name = "ADDR", default_value = "[::]:80")]
    pub redirect_listen: String,
    /// With --domain: the directory of another ACME authority
    #[arg(
        long,
        env = "GALAXY_ACME_DIRECTORY",
        value_name = "URL",
        default_value = "https://acme-v02.api.letsencrypt.org/directory"
    )]
    acme_directory: String,
    /// With --domain: a PEM certificate by which to trust that authority's own server
    #[arg(long, env = "GALAXY_ACME_ROOT", value_name = "FILE")]
    acme_root: Option<PathBuf>,
}

fn domain(text: &str) -> Result<String, &'static str> {
    let name = text.trim().trim_end_matches('.').to_ascii_lowercase();
    let is_name = name.contains('.') && name.chars().all(|it| it.is_ascii_alphanumeric() || "-.".contains(it));
    is_name.then_some(name).ok_or("give a host name alone, such as galaxy.example.org")
}

#[expect(deprecated, reason = "ring is the one provider, as deny.toml explains")]
fn trusting(file: &Path) -> Result<Arc<ClientConfig>> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(file)?)?;
    Ok(Arc::new(
        ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth(),
    ))
}

impl Https {
    pub fn authority(&self, data: &Path) -> Result<Authority> {
        let trusting = self.acme_root.as_deref().map(trusting).transpose().context("--acme-root cannot be read")?;
        Ok(Authority { directory: self.acme_directory.clone(), trusting, folder: data.join("certificates") })
    }
}
