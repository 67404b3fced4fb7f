//! The command line.

mod battle;
mod export;
mod import;
pub(crate) mod input;
mod play;
mod serve;
mod verify;

use std::{
    io::{ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::store::Store;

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
    Serve(serve::Options),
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
}

#[derive(Clone, Debug, clap::Args)]
struct Storage {
    /// The folder for the SQLite database
    #[arg(long, env = "GALAXY_DATA", value_name = "DIR", default_value = "data")]
    data: PathBuf,
    /// A postgres:// or sqlite: URL, used in place of the data folder
    #[arg(long, env = "GALAXY_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
}

impl Storage {
    async fn open(&self) -> anyhow::Result<Store> {
        Store::open(self.database.as_deref(), &self.data).await
    }

    /// A mistyped folder must not become a new, empty site.
    async fn open_existing(&self) -> anyhow::Result<Store> {
        let is_there = self.database.is_some() || Store::file_in(&self.data).exists();
        anyhow::ensure!(is_there, "{} holds no site; name its folder with --data", self.data.display());
        self.open().await
    }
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
    let command = arguments.command.unwrap_or(Command::Serve(arguments.serve));
    let failure = if matches!(command, Command::Serve(_)) { ExitCode::FAILURE } else { UNREADABLE_INPUT.into() };
    let succeed = |output| (output, ExitCode::SUCCESS);
    let outcome = match command {
        Command::Serve(options) => serve::run(options).map(|()| succeed(String::new())),
        Command::Battle(options) => battle::run(&options.file, options.json).map(succeed),
        Command::Play(options) => play::run(&options.file, options.json).map(succeed),
        Command::Import(options) => import::run(options).map(succeed),
        Command::Export(options) => export::run(options).map(succeed),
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
