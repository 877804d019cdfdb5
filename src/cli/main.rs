//! The `logpleat` command runs the engine on files, folders, archives and standard input.
//!
//! `arguments` lists the subcommands, and [`run`] dispatches them. `input` turns paths into a log or a bundle, `output`
//! and `terminal` write the results, and each other module is one subcommand or a few alike. docs/command-line.md is
//! the user's reference.
//!
//! # Example
//!
//! A test in tests/cli runs this example from the root of the repository.
//!
//! ```console
//! $ logpleat compare tests/runs/unittest-good.log tests/runs/unittest-bad.log
//! …
//! New values
//!   line 2: postgres → sqlite…
//! $ logpleat lines --query level=error public/examples/stuck-operator.log
//! {"line":572,…"level":"error",…
//! ```

mod annotations;
mod arguments;
mod compare;
mod error;
mod input;
mod job_report;
mod lines;
mod mask_args;
mod output;
mod parse_args;
mod serve;
mod sharing;
mod site;
mod stats;
mod summary;
mod terminal;
mod text;
mod verdict;
mod view_args;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, error::ErrorKind};
use logpleat_model::ParseOptions;

use crate::{
    arguments::{Arguments, Command},
    error::CliError,
};

/// The exit code for `--fail-on`. 1 means that the log could not be read, and 2 bad usage.
const FOUND_TROUBLE: u8 = 3;

fn main() -> ExitCode {
    let Arguments { command, parse_args } = Arguments::parse();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut has_failed = false;
    let outcome = parse_args.into_options().map_err(CliError::Usage);
    match outcome.and_then(|options| run(command, &options, &mut out, &mut has_failed)).and_then(|()| Ok(out.flush()?))
    {
        Ok(()) => {}
        // A closed pipe means that the consumer, such as `head`, has read all that it wants.
        Err(CliError::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(CliError::Usage(advice)) => Arguments::command().error(ErrorKind::InvalidValue, advice).exit(),
        Err(error) => {
            output::note(&error.to_string());
            return ExitCode::FAILURE;
        }
    }
    if has_failed { ExitCode::from(FOUND_TROUBLE) } else { ExitCode::SUCCESS }
}

/// `has_failed` is set before any output, so that a closed pipe cannot change the exit code.
fn run(command: Command, options: &ParseOptions, out: &mut impl Write, has_failed: &mut bool) -> Result<(), CliError> {
    match command {
        Command::Summary(arguments) => summary::run(&arguments, options, out, has_failed),
        Command::Text(arguments) => text::run(&arguments, options, out),
        Command::Lines(arguments) => lines::run(&arguments, options, out),
        Command::Stats(arguments) => stats::run(&arguments, options, out),
        Command::Compare(arguments) => compare::run(&arguments, options, out),
        Command::Link(arguments) => sharing::link(&arguments, options, out),
        Command::Html(arguments) => sharing::html(&arguments, options, out),
        Command::Open(arguments) => serve::run(&arguments, options, out),
        Command::Annotations(arguments) => annotations::run(&arguments, options, out),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "logpleat", &mut script);
            Ok(out.write_all(&script)?)
        }
        Command::Man { folder: Some(folder) } => Ok(clap_mangen::generate_to(Arguments::command(), folder)?),
        Command::Man { folder: None } => Ok(clap_mangen::Man::new(Arguments::command()).render(out)?),
    }
}
