//! `galaxy doctor`: checks what `galaxy serve` would be given, and changes nothing.

use std::{
    io::ErrorKind,
    net::{TcpListener, ToSocketAddrs},
    process::ExitCode,
};

use anyhow::Result;
use galaxy_engine::kit::{HOUR, prose::count};
use galaxy_site::{backup::schedule::Schedule, clock::Clock, outbound::mail::Mailer};
use galaxy_store::{Store, schema};

use super::serve::Options;

/// Below this, one backup could fill the disk.
const LITTLE_ROOM: u64 = 1 << 30;

enum Finding {
    Fine(String),
    /// It works, and could be better.
    Note(String),
    /// With what to do about it.
    Fault(String),
}

use Finding::{Fault, Fine, Note};

fn listening(address: &str) -> Finding {
    match TcpListener::bind(address).map_err(|error| (error.kind(), error)) {
        Ok(_) => Fine(format!("{address} is free to listen on.")),
        Err((ErrorKind::AddrInUse, _)) => Note(format!("{address} is in use. That is right if the site is running.")),
        Err((ErrorKind::PermissionDenied, _)) => Fault(format!(
            "This user may not listen on {address}. Use the packaged service, or run: setcap cap_net_bind_service=+ep \
             $(command -v galaxy)"
        )),
        Err((_, error)) => Fault(format!("Cannot listen on {address}: {error}. Choose another address with --listen.")),
    }
}

fn address(options: &Options) -> Finding {
    match (&options.https.domain, &options.base_url) {
        (Some(name), _) => match (name.as_str(), 443).to_socket_addrs().ok().and_then(|mut found| found.next()) {
            Some(found) => {
                Fine(format!("{name} leads to {}, where ports 443 and 80 must reach this server.", found.ip()))
            }
            None => Fault(format!("{name} leads nowhere, so it can get no certificate. Give it an A or AAAA record.")),
        },
        (_, Some(url)) if url.starts_with("http:") => {
            Note(format!("{url} is not encrypted, so passwords can be overheard. Use --domain, or a proxy with HTTPS."))
        }
        (_, Some(_)) if options.trusted_proxy.is_empty() => {
            Note("Every visitor will seem to come from the proxy. Name it with --trusted-proxy.".to_owned())
        }
        (_, Some(url)) => Fine(format!("People reach the site at {url}.")),
        (None, None) => Note("The site has no public address. Give it one with --domain or --base-url.".to_owned()),
    }
}

fn disk(options: &Options) -> Finding {
    let data = &options.storage.data;
    let folder = data.ancestors().find(|it| it.exists()).unwrap_or(".".as_ref());
    let probe = folder.join(format!(".doctor-{}", std::process::id()));
    if let Err(error) = std::fs::write(&probe, "").and_then(|()| std::fs::remove_file(&probe)) {
        return Fault(format!(
            "{} cannot be written: {error}. Run as its owner, or name another with --data.",
            folder.display()
        ));
    }
    match fs4::available_space(folder) {
        Ok(free) if free >= LITTLE_ROOM => Fine(format!("The disk has {} GB free.", free / 1_000_000_000)),
        Ok(free) => {
            Fault(format!("The disk has only {} MB free. Make room, or lower --backups-kept.", free / 1_000_000))
        }
        Err(error) => Note(format!("The disk's free space cannot be read: {error}.")),
    }
}

fn mail(server: Option<(String, String)>, base_url: Option<&str>) -> Finding {
    let Some((url, from)) = server else {
        return Note("The site sends no mail. Set that up at the owner's desk, or with --smtp.".to_owned());
    };
    match Mailer::new(&url, &from, base_url).and_then(|mailer| mailer.greet()) {
        Ok(()) => Fine("The mail server answers, and takes the site's sign-in.".to_owned()),
        Err(error) => Fault(format!("Mail cannot be sent: {error}. Check the server's name, port and password.")),
    }
}

fn backups(options: &Options, store: &Store) -> Finding {
    let every = i64::from(options.backup_every) * HOUR;
    let schedule = Schedule { folder: options.storage.backups(store), every, kept: 1 };
    match schedule.made().last().map(|(at, _)| Clock::System.now() - at) {
        _ if every == 0 => Note("Automatic backups are off. Run `galaxy backup` yourself.".to_owned()),
        None => Note("No automatic backup has been made. The first comes ten minutes after the start.".to_owned()),
        Some(age) if age > 2 * every => Fault(format!(
            "The latest backup is {} old. See that the site is running, and can write to {}.",
            count(age / HOUR, "hour"),
            schedule.folder.display()
        )),
        Some(age) => Fine(format!("The latest backup is {} old.", count(age / HOUR, "hour"))),
    }
}

/// Also returns the mail server that the owner has set.
async fn site(options: &Options) -> Result<(Vec<Finding>, Option<(String, String)>)> {
    if options.storage.existing().is_err() {
        return Ok((vec![Note("There is no site here yet. `galaxy serve` makes one.".to_owned())], None));
    }
    let store = options.storage.as_it_is().await?;
    if store.known_schema().await? < schema::latest() {
        return Ok((vec![Note("The database will be backed up and upgraded when the site starts.".to_owned())], None));
    }
    let mut db = store.connect().await?;
    let (_, given_up) = db.count_deliveries().await?;
    let faults = [
        (!db.has_owner().await?)
            .then(|| Fault("The site has no owner. Open the link that `galaxy serve` prints.".to_owned())),
        db.are_deliveries_held()
            .await?
            .then(|| Fault("Since a restore, nothing is sent. Turn sending on at /owner.".to_owned())),
        (given_up > 0).then(|| Note(format!("{} could not be delivered. See /owner.", count(given_up, "notice")))),
    ];
    let findings = [Fine("The database opens, and is up to date.".to_owned()), backups(options, &store)];
    let mail = db.site_settings().await?.mail.map(|server| (server.url, server.from));
    Ok((findings.into_iter().chain(faults.into_iter().flatten()).collect(), mail))
}

#[tokio::main]
pub async fn run(options: Options) -> Result<(String, ExitCode)> {
    let (of_site, owners_mail) = site(&options).await.unwrap_or_else(|error| {
        (vec![Fault(format!("The database cannot be used: {error:#}. Check --data or --database."))], None)
    });
    let mut findings = vec![disk(&options), listening(options.listen()), address(&options)];
    findings.extend(options.https.domain.as_ref().map(|_| listening(&options.https.redirect_listen)));
    findings.extend(of_site);
    findings
        .push(mail(options.smtp.clone().zip(options.mail_from.clone()).or(owners_mail), options.base_url.as_deref()));
    let line = |finding: &Finding| match finding {
        Fine(text) => format!("ok    {text}\n"),
        Note(text) => format!("note  {text}\n"),
        Fault(text) => format!("MEND  {text}\n"),
    };
    let has_faults = findings.iter().any(|finding| matches!(finding, Fault(_)));
    Ok((findings.iter().map(line).collect(), if has_faults { ExitCode::FAILURE } else { ExitCode::SUCCESS }))
}
