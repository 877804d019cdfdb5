//! The `logpleat` command: the page's engine on files and standard input.

mod input;
mod summary_text;

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand};
use logpleat_engine::Log;
use serde::Serialize;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the log's outline, phases and repeats
    Summary {
        /// Print one JSON object instead of text
        #[arg(long)]
        json: bool,
        /// The log, or - for standard input
        file: PathBuf,
    },
    /// Print each line with its time, level and pattern, as JSON Lines
    Lines {
        /// The log, or - for standard input
        file: PathBuf,
    },
}

enum Failure {
    Read(String),
    Write(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let (Command::Summary { file, .. } | Command::Lines { file }) = &command;
    let cause = match run(&command, file) {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Write(error)) => format!("cannot write the output: {error}"),
        Err(Failure::Read(cause)) => format!("cannot read {}. {cause}", input::name(file)),
    };
    eprintln!("logpleat: {}", summary_text::printable(&cause));
    ExitCode::FAILURE
}

fn run(command: &Command, file: &Path) -> Result<(), Failure> {
    let unread = |error: &dyn std::error::Error| Failure::Read(error.to_string());
    let source = input::open(file).map_err(|error| unread(&error))?;
    let log = Log::read(source).map_err(|error| unread(&error))?;
    let mut out = BufWriter::new(io::stdout().lock());
    match command {
        Command::Summary { json: true, .. } => write_json(&mut out, &log.summary())?,
        Command::Summary { json: false, .. } => summary_text::write(&mut out, &input::name(file), &log)?,
        Command::Lines { .. } => {
            for line in log.lines() {
                write_json(&mut out, &line.map_err(|error| unread(&error))?)?;
            }
        }
    }
    Ok(out.flush()?)
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}
