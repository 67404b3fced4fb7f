//! The command line.

mod backup;
pub(crate) mod battle;
mod check;
mod client;
mod doctor;
mod export;
mod game_file;
mod https;
mod import;
mod play;
mod reset;
mod serve;
mod simulate;
mod storage;
mod study;
mod table_study;
mod turn;
pub(crate) mod verify;

use std::{
    io::{ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};

/// A home for slow strategy campaigns among friends. With no command, it serves.
#[derive(Parser)]
#[command(name = "galaxy", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the site
    Serve(Box<serve::Options>),
    /// Check what `serve` would be given, and say what to mend; exits with 1 if something must be
    Doctor(Box<serve::Options>),
    /// Work battles: one JSON object, or one to a line
    Battle(FileOptions),
    /// Play a scenario, with no server or database
    Play(FileOptions),
    /// Import a Blogger or WordPress export into a campaign's blog
    Import(import::Options),
    /// Export a campaign's blog as Markdown files, or as a site that reads from disk
    Export(export::Options),
    /// Recompute every roll and event of a finished game's record; exits with 1 if any was tampered with
    Verify {
        #[command(flatten)]
        options: FileOptions,
        /// The commitment that was published at the start, to hold the record to
        #[arg(long, value_name = "HASH")]
        commitment: Option<String>,
    },
    /// Check a game or an edition, and run its examples; exits with 1 if it has a fault
    Check(check::Options),
    /// Have bots play whole games, and report who wins; exits with 1 if a game has a fault
    Simulate(simulate::Options),
    /// Take your turn on a site, from a terminal; exits with 1 if an order is refused
    Turn(turn::Options),
    /// Write the whole site to one file, even while it is being served
    Backup(backup::BackupOptions),
    /// Verify a backup, and put it into a SQLite or PostgreSQL database
    Restore(backup::RestoreOptions),
    /// Print a link that sets an account's password, and announce it in that account's campaigns
    ResetLink(reset::Options),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
struct FileOptions {
    /// Print JSON, not text
    #[arg(long)]
    json: bool,
    /// The file to read; - is standard input
    file: PathBuf,
}

const UNREADABLE_INPUT: u8 = 2;

pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    // It fails only if there is one already.
    #[allow(
        deprecated,
        reason = "sqlx and lettre use ring too, and the alternative is a second, much larger, C library"
    )]
    let _already_set = rustls::crypto::ring::default_provider().install_default();
    let command = arguments.command.unwrap_or(Command::Serve(arguments.serve.into()));
    let failure = if matches!(command, Command::Serve(_)) { ExitCode::FAILURE } else { UNREADABLE_INPUT.into() };
    let succeed = |output| (output, ExitCode::SUCCESS);
    let outcome = match command {
        Command::Serve(options) => serve::run(*options).map(|()| succeed(String::new())),
        Command::Doctor(options) => doctor::run(*options),
        Command::Battle(options) => battle::run(&options.file, options.json).map(succeed),
        Command::Play(options) => play::run(&options.file, options.json).map(succeed),
        Command::Import(options) => import::run(options).map(succeed),
        Command::Export(options) => export::run(options).map(succeed),
        Command::Check(options) => check::run(&options),
        Command::Simulate(options) => simulate::run(options),
        Command::Turn(options) => turn::run(options).map(|code| (String::new(), code)),
        Command::Backup(options) => backup::back_up(options).map(succeed),
        Command::Restore(options) => backup::restore(options).map(succeed),
        Command::ResetLink(options) => reset::run(options).map(succeed),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "galaxy", &mut script);
            Ok(succeed(String::from_utf8_lossy(&script).into_owned()))
        }
        Command::Verify { options, commitment } => verify::run(&options.file, commitment.as_deref(), options.json),
    };
    outcome.and_then(|(output, code)| print(&output).map(|()| code)).unwrap_or_else(|error| {
        eprintln!("galaxy: {error:#}");
        failure
    })
}

/// A reader that stops early, such as `head`, is no fault.
fn print(output: &str) -> anyhow::Result<()> {
    match std::io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
