//! `galaxy serve`

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result};
use clap::builder::FalseyValueParser;
use tokio::net::TcpListener;

use crate::{accounts, clock::Clock, demo, scheduler, site::Site, web};

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    storage: super::Storage,
    /// The address and port to serve on; port 0 takes a free one
    #[arg(long, env = "GALAXY_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Add the demo campaign, once, and print sign-in links for its people
    #[arg(long, env = "GALAXY_DEMO", value_parser = FalseyValueParser::new())]
    demo: bool,
    /// The address that people use, behind a proxy; with https, cookies are marked secure
    #[arg(long, env = "GALAXY_BASE_URL", value_name = "URL", value_parser = base_url)]
    base_url: Option<String>,
    /// For tests: take the time from this file, such as 2027-01-02T12:00:00Z
    #[arg(long, env = "GALAXY_CLOCK_FILE", value_name = "FILE")]
    clock_file: Option<PathBuf>,
}

fn base_url(text: &str) -> Result<String, &'static str> {
    let url = text.trim_end_matches('/');
    match url.strip_prefix("https://").or(url.strip_prefix("http://")) {
        Some(host) if !host.is_empty() && !host.contains(['/', '?', '#', ' ']) => Ok(url.to_owned()),
        _ => Err("give a scheme and a host with no path, such as https://galaxy.example.org"),
    }
}

#[tokio::main]
pub async fn run(options: Options) -> Result<()> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    let listener = TcpListener::bind(&options.listen)
        .await
        .with_context(|| format!("cannot listen on {}; choose another address with --listen", options.listen))?;
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let origin = options.base_url.clone().unwrap_or_else(|| format!("http://{address}"));
    let clock = options.clock_file.map_or(Ok(Clock::System), Clock::from_file)?;
    let site = Site::start(options.storage.open().await?, clock, options.base_url).await?;

    if options.demo {
        let links = demo::install(&site).await?;
        println!("The demo campaign is at {origin}/c/{}\nEach of these links signs you in to it, once:", demo::SLUG);
        links.iter().for_each(|(who, path)| println!("  {who}\n    {origin}{path}"));
    }
    let mut db = site.store.connect().await?;
    if !db.has_owner().await? {
        println!(
            "This site has no owner yet. This link makes one, once:\n    {origin}{}",
            accounts::issue_link(&mut db, None, site.clock.now()).await?
        );
    }
    drop(db);
    scheduler::tick(&site).await?;
    println!("Galaxy is serving at {origin}");

    let scheduler = tokio::spawn(scheduler::run(Arc::clone(&site)));
    let service = web::router(Arc::clone(&site)).into_make_service_with_connect_info::<SocketAddr>();
    let stopping = Arc::clone(&site);
    axum::serve(listener, service)
        .with_graceful_shutdown(async move {
            asked_to_stop().await;
            stopping.stop();
        })
        .await?;
    scheduler.abort();
    site.store.close().await;
    Ok(())
}

async fn asked_to_stop() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            _ = terminate.recv() => {},
            _ = tokio::signal::ctrl_c() => {},
        };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending::<()>().await;
    }
}
