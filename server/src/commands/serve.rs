//! `galaxy serve`

use std::{
    net::{IpAddr, Ipv4Addr},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use clap::builder::{FalseyValueParser, NonEmptyStringValueParser};
use galaxy_engine::kit::HOUR;
use galaxy_model::limits::SHUTDOWN_GRACE;
use galaxy_site::{
    accounts::issue_link,
    backup::schedule::Schedule,
    clock::Clock,
    delivery,
    jobs::{housekeeping, scheduler::Scheduler, sharing::share},
    outbound::{egress::Egress, mail::Mailer},
    site::{Setup, Site},
};
use galaxy_store::deliveries::Channels;
use galaxy_web::{
    certificates,
    games::galaxy_ii::lab,
    http::server::Server,
    listening::{self, Door},
    router::router,
};
use ipnet::IpNet;
use tokio::{net::TcpListener, task::JoinSet};
use tracing::Level;
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

use crate::demo;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub(super) storage: crate::commands::storage::Storage,
    /// The address and port to serve on; port 0 takes a free one [default: 127.0.0.1:8080, or [::]:443 with --domain]
    #[arg(long, env = "GALAXY_LISTEN", value_name = "ADDR")]
    listen: Option<String>,
    #[command(flatten)]
    pub(super) https: super::https::Https,
    /// Add a demo campaign of each game, once, and print sign-in links for their people
    #[arg(long, env = "GALAXY_DEMO", value_parser = FalseyValueParser::new())]
    demo: bool,
    /// The address that people use, for links in mail and feeds; with https, cookies are marked secure
    #[arg(long, env = "GALAXY_BASE_URL", value_name = "URL", value_parser = base_url)]
    pub(super) base_url: Option<String>,
    /// A reverse proxy whose X-Forwarded-For and X-Forwarded-Proto are believed
    #[arg(long, env = "GALAXY_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',', value_parser = network)]
    pub(super) trusted_proxy: Vec<IpNet>,
    /// The mail server: smtps://user:password@host, smtp://user:password@host?tls=required, or smtp://localhost
    #[arg(long, env = "GALAXY_SMTP", value_name = "URL", hide_env_values = true, requires = "mail_from")]
    pub(super) smtp: Option<String>,
    /// The sender of the site's mail, such as "GNN <gnn@example.org>"
    #[arg(long, env = "GALAXY_MAIL_FROM", value_name = "MAILBOX", requires = "smtp")]
    pub(super) mail_from: Option<String>,
    /// A private network that webhooks and pushes may be sent to, such as 192.168.1.0/24
    #[arg(long, env = "GALAXY_ALLOW_PRIVATE", value_name = "NETWORK", value_delimiter = ',', value_parser = network)]
    allow_private: Vec<IpNet>,
    /// Hours between automatic backups; 0 makes none
    #[arg(long, env = "GALAXY_BACKUP_EVERY", value_name = "HOURS", default_value_t = 24)]
    pub(super) backup_every: u16,
    /// How many automatic backups to keep
    #[arg(long, env = "GALAXY_BACKUPS_KEPT", value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    backups_kept: u16,
    /// Serve /metrics to requests that bring this bearer token
    #[arg(long, env = "GALAXY_METRICS_TOKEN", value_name = "TOKEN", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    metrics_token: Option<String>,
    /// Seconds that a request's head, or a form, may take to arrive
    #[arg(long, env = "GALAXY_TIMEOUT", value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// The form of the log, which goes to standard error
    #[arg(long, env = "GALAXY_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// error, warn, info, or debug, which logs each request
    #[arg(long, env = "GALAXY_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: Level,
    /// For tests: take the time from this file, such as 2027-01-02T12:00:00Z
    #[arg(long, env = "GALAXY_CLOCK_FILE", value_name = "FILE")]
    clock_file: Option<PathBuf>,
    /// For tests: resolve webhook and push hosts from this file alone, in the form of /etc/hosts
    #[arg(long, env = "GALAXY_HOSTS_FILE", value_name = "FILE")]
    hosts_file: Option<PathBuf>,
}

impl Options {
    pub(super) fn listen(&self) -> &str {
        self.listen.as_deref().unwrap_or(if self.https.domain.is_some() { "[::]:443" } else { "127.0.0.1:8080" })
    }
}

/// On a machine without IPv6, "every address" is every IPv4 one.
async fn bind(address: &str) -> std::io::Result<TcpListener> {
    match (TcpListener::bind(address).await, address.strip_prefix("[::]:")) {
        (Err(_), Some(port)) => TcpListener::bind(format!("0.0.0.0:{port}")).await,
        (bound, _) => bound,
    }
}

pub(super) fn base_url(text: &str) -> Result<String, &'static str> {
    let url = text.trim().trim_end_matches('/');
    match url.strip_prefix("https://").or(url.strip_prefix("http://")) {
        Some(host) if !host.is_empty() && !host.contains(['/', '?', '#', ' ']) => Ok(url.to_owned()),
        _ => Err("give a scheme and a host with no path, such as https://galaxy.example.org"),
    }
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .or(Err("give an address or a network, such as 127.0.0.1 or 10.0.0.0/8"))
}

fn start_log(format: LogFormat, level: Level) {
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    // A library's debugging could quote what it was given.
    let filter = Targets::new().with_default(level.min(Level::WARN)).with_target("galaxy", level);
    tracing_subscriber::registry().with(lines).with(filter).init();
}

#[tokio::main]
pub async fn run(mut options: Options) -> Result<()> {
    start_log(options.log_format, options.log_level);
    let listener = bind(options.listen())
        .await
        .with_context(|| format!("cannot listen on {}; `galaxy doctor` says what to mend", options.listen()))?;
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    if let Some(domain) = &options.https.domain {
        let port = if address.port() == 443 { String::new() } else { format!(":{}", address.port()) };
        options.base_url.get_or_insert(format!("https://{domain}{port}"));
    }
    let origin = options.base_url.clone().unwrap_or_else(|| format!("http://{address}"));
    let clock = options.clock_file.map_or(Ok(Clock::System), Clock::from_file)?;
    let mailer = options
        .smtp
        .zip(options.mail_from)
        .map(|(url, from)| Mailer::new(&url, &from, options.base_url.as_deref()).map(Arc::new))
        .transpose()?;
    if mailer.is_some() && options.base_url.is_none() {
        tracing::warn!("links in mail will lead to {origin}; give --base-url if people use another address");
    }
    let store = options.storage.open().await?;
    let _served = store.mark_served()?;
    let setup = Setup {
        base_url: options.base_url,
        origin: origin.clone(),
        trusted_proxies: options.trusted_proxy,
        mailer,
        egress: Egress::new(options.allow_private, options.hosts_file),
        backups: (options.backup_every > 0).then(|| Schedule {
            folder: options.storage.backups(&store),
            every: i64::from(options.backup_every) * HOUR,
            kept: options.backups_kept.into(),
        }),
        metrics_token: options.metrics_token,
        timeout: Duration::from_secs(options.timeout.into()),
    };
    let site = Site::start(store, clock, setup).await;
    share(&site).await?;

    if options.demo {
        let demo::Installed { slugs, links } = demo::install(&site).await?;
        println!("The demo campaign is at {origin}/c/{}", demo::SLUG);
        slugs[1..].iter().for_each(|slug| println!("Another game is at {origin}/c/{slug}"));
        println!("Each of these links signs you in, once:");
        links.iter().for_each(|(who, path)| println!("  {who}\n    {origin}{path}"));
    }
    let mut db = site.store.connect().await?;
    if !db.has_owner().await? {
        println!(
            "This site has no owner yet. This link makes one, once:\n    {origin}{}",
            issue_link(&mut db, None, site.clock.now()).await?
        );
    }
    drop(db);
    if site.store.connect().await?.are_deliveries_held().await? {
        tracing::warn!(
            "this site was restored from a backup, and sends nothing until its owner says so at {origin}/owner"
        );
    }
    let mut scheduler = Scheduler::new(Arc::clone(&site));
    scheduler.tick_or_log().await;

    let mut workers = JoinSet::new();
    workers.spawn(scheduler.run());
    workers.spawn(housekeeping::run(Arc::clone(&site)));
    workers.spawn(delivery::run(Arc::clone(&site), Channels::Mail));
    workers.spawn(delivery::run(Arc::clone(&site), Channels::Web));
    workers.spawn(lab::run(Arc::clone(&site)));
    workers.spawn(galaxy_site::jobs::backups::run(Arc::clone(&site), site.clock.now()));
    let (stopping, asked) = (Arc::clone(&site), asked_to_stop()?);
    tokio::spawn(async move {
        asked.await;
        tracing::info!("stopping");
        stopping.stop();
    });
    let server = Server::new(Arc::clone(&site), router);
    let door = match options.https.domain.clone() {
        None => Door::Http,
        Some(domain) => {
            match bind(&options.https.redirect_listen).await {
                Ok(plain) => drop(workers.spawn(listening::serve(Arc::clone(&server), plain, Door::Redirect))),
                Err(error) => tracing::warn!("plain HTTP is not sent on to HTTPS: {error}"),
            }
            Door::Https(certificates::acceptor(
                Arc::clone(&site),
                domain,
                options.https.authority(&options.storage.data)?,
            )?)
        }
    };
    tracing::info!(version = env!("CARGO_PKG_VERSION"), %address, "serving");
    println!("Galaxy is serving at {origin}");
    let workers_done = async {
        site.stopped().await;
        tokio::time::timeout(SHUTDOWN_GRACE, workers.join_all()).await
    };
    let ((), _cut_off) = tokio::join!(listening::serve(server, listener, door), workers_done);
    let _still_busy = tokio::time::timeout(SHUTDOWN_GRACE, site.store.close()).await;
    Ok(())
}

/// Listens from the moment that it is called.
#[cfg(unix)]
fn asked_to_stop() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {},
            _ = interrupt.recv() => {},
        }
    })
}

#[cfg(not(unix))]
fn asked_to_stop() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
