//! The command line.

mod battle;
mod input;
mod play;
mod serve;

use std::{
    io::{ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{Parser, Subcommand};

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
    let (outcome, failure) = match arguments.command.unwrap_or(Command::Serve(arguments.serve)) {
        Command::Serve(options) => (serve::run(options), ExitCode::FAILURE),
        Command::Battle(options) => (battle::run(&options.file, options.json).and_then(print), UNREADABLE_INPUT.into()),
        Command::Play(options) => (play::run(&options.file, options.json).and_then(print), UNREADABLE_INPUT.into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("galaxy: {error:#}");
            failure
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A reader that stops early, such as `head`, is no fault.
fn print(output: String) -> anyhow::Result<()> {
    match std::io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
