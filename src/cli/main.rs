//! The `logpleat` command runs the engine on files and standard input.
//!
//! [`Command`] lists the subcommands, and [`run`] dispatches them. `input` opens a file as an engine source,
//! `parse_args` has the flags that override detection, `compare` prints a comparison, and `sharing` makes the masked
//! outputs. docs/command-line.md is the user's reference.
//!
//! # Example
//!
//! A test in tests/cli.rs runs this example from the root of the repository.
//!
//! ```console
//! $ logpleat compare tests/runs/unittest-good.log tests/runs/unittest-bad.log
//! …
//! New values
//!   line 2: postgres → sqlite…
//! $ logpleat lines --query level=error public/examples/stuck-operator.log
//! {"line":572,…"level":"error",…
//! ```

mod compare;
mod input;
mod parse_args;
mod sharing;
mod stats;

use std::{
    error::Error,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use logpleat_engine::Log;
use logpleat_model::{ParseOptions, Query, format, report};
use serde::Serialize;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    parse_args: parse_args::ParseArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Print what stands out, the outline, phases and repeats, as Markdown with what looks secret masked
    Summary {
        /// Print one JSON object instead of text
        #[arg(long)]
        json: bool,
        /// The log, or - for standard input
        file: PathBuf,
    },
    /// Print each line with its time, level and pattern, as JSON Lines
    Lines {
        /// Print only the records that this query finds, such as 'level>=warn -timeout'
        #[arg(long, short, allow_hyphen_values = true)]
        query: Option<String>,
        /// The log, or - for standard input
        file: PathBuf,
    },
    /// Print counts, sums and percentiles, such as 'status>=500 | count, p95(took) by route | top 10'
    Stats {
        /// Print one JSON object instead of a table
        #[arg(long)]
        json: bool,
        /// Print CSV instead of a table
        #[arg(long, conflicts_with = "json")]
        csv: bool,
        /// A query, a bar, and what to compute
        #[arg(allow_hyphen_values = true, value_parser = stats::parse_query)]
        query: stats::StatsQuery,
        /// The log, or - for standard input
        file: PathBuf,
    },
    /// Print how a bad run differs from a good one, ignoring times, ids and order
    Compare {
        /// Print one JSON object instead of text
        #[arg(long)]
        json: bool,
        /// The log of a run that went well
        good: PathBuf,
        /// The log of the run in question
        bad: PathBuf,
    },
    /// Print a link that holds the log, with what looks secret masked
    Link {
        #[command(flatten)]
        options: sharing::ShareArgs,
        /// The address where logpleat is hosted
        #[arg(long, value_name = "URL", value_parser = sharing::parse_base)]
        base: String,
        /// Keep the link under 4,000 characters, with the most telling lines
        #[arg(long, conflicts_with = "folded")]
        chat: bool,
    },
    /// Print one HTML file that holds the viewer and the log, with what looks secret masked
    Html {
        #[command(flatten)]
        options: sharing::ShareArgs,
        /// The built site [default: the dist folder of the checkout]
        #[arg(long, value_name = "FOLDER")]
        site: Option<PathBuf>,
    },
}

enum CliError {
    Read(PathBuf, String),
    Share(Box<dyn Error>),
    Write(io::Error),
}

impl From<io::Error> for CliError {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

fn main() -> ExitCode {
    let Arguments { command, parse_args } = Arguments::parse();
    let parse_options = parse_args
        .into_options()
        .unwrap_or_else(|advice| Arguments::command().error(ErrorKind::InvalidValue, advice).exit());
    let file = match &command {
        Command::Summary { file, .. }
        | Command::Stats { file, .. }
        | Command::Lines { file, .. }
        | Command::Compare { bad: file, .. } => file,
        Command::Link { options, .. } | Command::Html { options, .. } => &options.file,
    };
    let cause = match run(&command, file, parse_options) {
        Ok(()) => return ExitCode::SUCCESS,
        // A closed pipe means that the consumer, such as `head`, has read all that it wants.
        Err(CliError::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(CliError::Write(error)) => format!("cannot write the output: {error}"),
        Err(CliError::Share(cause)) => format!("cannot share {}. {cause}", input::name(file)),
        Err(CliError::Read(file, cause)) => format!("cannot read {}. {cause}", input::name(&file)),
    };
    eprintln!("logpleat: {}", format::printable(&cause));
    ExitCode::FAILURE
}

fn read(file: &Path, parse_options: ParseOptions) -> Result<Log, CliError> {
    let source = input::open(file).map_err(|error| CliError::Read(file.to_owned(), error.to_string()))?;
    Log::read_with_options(source, parse_options).map_err(|error| CliError::Read(file.to_owned(), error.to_string()))
}

fn run(command: &Command, file: &Path, parse_options: ParseOptions) -> Result<(), CliError> {
    let read_error = |error: &dyn Error| CliError::Read(file.to_owned(), error.to_string());
    let mut log = read(file, parse_options.clone())?;
    log.overview().warnings.iter().for_each(|warning| eprintln!("logpleat: {warning}"));
    let mut out = BufWriter::new(io::stdout().lock());
    match command {
        Command::Summary { json: true, .. } => write_json(&mut out, &log.summary())?,
        Command::Summary { json: false, .. } => {
            out.write_all(sharing::summary(&log, file).map_err(CliError::Share)?.as_bytes())?
        }
        Command::Compare { json, good, .. } => {
            let diff = log.compare_with(read(good, parse_options)?).map_err(|error| read_error(&error))?;
            let report = compare::CompareReport { version: report::VERSION, diff, findings: log.summary().findings };
            if *json { write_json(&mut out, &report)? } else { report.write_text(&mut out)? }
        }
        Command::Link { options, base, chat } => {
            out.write_all(sharing::link(&log, options, base, *chat).map_err(CliError::Share)?.as_bytes())?
        }
        Command::Html { options, site } => {
            out.write_all(sharing::html(&log, options, site.as_deref()).map_err(CliError::Share)?.as_bytes())?
        }
        Command::Stats { json, csv, query, .. } => {
            let mut pipeline = query.pipeline.clone();
            let mut table = log.stats(&query.filter, &pipeline).map_err(|error| read_error(&error))?;
            if pipeline.is_chart {
                stats::chart_as_table(&log, &mut table, &mut pipeline);
            }
            if *json {
                write_json(&mut out, &stats::StatsReport::new(table, &pipeline))?
            } else {
                out.write_all(if *csv { table.csv(&pipeline) } else { stats::text(&table, &pipeline) }.as_bytes())?
            }
        }
        Command::Lines { query, .. } => {
            let query = query.as_deref().unwrap_or_default();
            if let Some(error) = Query::parse(query).and_then(|query| query.error) {
                eprintln!("logpleat: {} It is searched for as plain text.", format::printable(&error));
            }
            for line in log.find(query).map_err(|error| read_error(&error))? {
                write_json(&mut out, &line.map_err(|error| read_error(&error))?)?;
            }
        }
    }
    Ok(out.flush()?)
}

fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}
