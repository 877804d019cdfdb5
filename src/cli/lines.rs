//! `logpleat lines`, which prints as a pipe delivers.

use std::{
    io::{self, Read, Write},
    path::PathBuf,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use clap::Args;
use logpleat_engine::{LineStream, Log};
use logpleat_model::{ParseOptions, Query};

use crate::{
    error::CliError,
    input::{
        self, InputArgs, NamedLog,
        file::{self, FileSource},
    },
    mask_args::MaskArgs,
    output,
};

/// A pipe that ends within this time of its first bytes is read as a file is.
const WHOLE_INPUT_TIME: Duration = Duration::from_millis(300);
const READ_BYTES: usize = 256 << 10;
const QUEUED_READS: usize = 16;

#[derive(Args)]
pub struct LinesArgs {
    /// Print only the records that this query finds, such as 'level>=warn -timeout'
    #[arg(long, short, allow_hyphen_values = true)]
    query: Option<String>,
    /// Read a pipe to its end before printing, so that patterns are numbered as in the summary
    #[arg(long)]
    whole: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    masking: MaskArgs,
}

pub fn run(arguments: &LinesArgs, options: &ParseOptions, out: &mut impl Write) -> Result<(), CliError> {
    let query = arguments.query.as_deref().unwrap_or_default();
    if let Some(error) = Query::parse(query).and_then(|query| query.error) {
        output::note(&format!("{error} It is searched for as plain text."));
    }
    // A later line may show that an earlier one holds a secret, and keys such as `$1` need the analysis.
    let needs_end = arguments.whole
        || arguments.masking.is_asked_for()
        || Query::parse(query).is_some_and(|query| query.needs_analysis());
    if let Some(pipe) = open_pipe(&arguments.input.files).filter(|_| !needs_end) {
        return stream(pipe, &file::name(&arguments.input.files[0]), query, options, out);
    }
    let [NamedLog { log, name, .. }] = arguments.masking.mask_if_asked([NamedLog::read(
        &arguments.input.files,
        options,
        arguments.masking.purpose(),
    )?])?;
    print_all(&log, &name, query, out)
}

fn print_all(log: &Log, name: &str, query: &str, out: &mut impl Write) -> Result<(), CliError> {
    log.unit_note(query).iter().for_each(|note| output::note(note));
    for line in log.find(query).map_err(CliError::reading(name))? {
        output::write_json(out, &line.map_err(CliError::reading(name))?)?;
    }
    Ok(())
}

/// Returns standard input unless it is a regular file, whose end is known.
fn open_pipe(files: &[PathBuf]) -> Option<io::Stdin> {
    let is_file = || {
        same_file::Handle::stdin().and_then(|stdin| stdin.as_file().metadata()).is_ok_and(|metadata| metadata.is_file())
    };
    matches!(files, [only] if file::is_stdin(only) && !is_file()).then(io::stdin)
}

fn read_in_background(mut pipe: io::Stdin) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(QUEUED_READS);
    thread::spawn(move || {
        let mut buffer = vec![0; READ_BYTES];
        let reads = std::iter::from_fn(|| Some(pipe.read(&mut buffer).map(|read| buffer[..read].to_vec())));
        _ = reads.take_while(|read| !read.as_ref().is_ok_and(Vec::is_empty)).try_for_each(|read| sender.send(read));
    });
    receiver
}

fn stream(
    pipe: io::Stdin,
    name: &str,
    query: &str,
    options: &ParseOptions,
    out: &mut impl Write,
) -> Result<(), CliError> {
    exit_when_output_closes();
    let (reads, mut first) = (read_in_background(pipe), FileSource::temporary().map_err(CliError::reading(name))?);
    let describe = |error: io::Error| CliError::reading(name)(file::describe_error(error));
    let (mut next, start) = (reads.recv().map_err(RecvTimeoutError::from), Instant::now());
    while let Ok(bytes) = next {
        logpleat_engine::Spool::append(&mut first, &bytes.map_err(describe)?).map_err(CliError::reading(name))?;
        next = WHOLE_INPUT_TIME
            .checked_sub(start.elapsed())
            .map_or(Err(RecvTimeoutError::Timeout), |left| reads.recv_timeout(left));
    }
    if matches!(next, Err(RecvTimeoutError::Disconnected)) {
        return print_all(
            &input::Input::of_source(first, name.to_owned(), "log".to_owned(), options, input::Purpose::Raw)?
                .into_log()?
                .log,
            name,
            query,
            out,
        );
    }
    let mut stream = LineStream::new(Box::new(first), options.clone(), query).map_err(CliError::reading(name))?;
    let mut has_ended = false;
    loop {
        while let Some(lines) = stream.next_lines().map_err(CliError::reading(name))? {
            lines.iter().try_for_each(|line| output::write_json(out, line))?;
        }
        out.flush()?;
        match reads.recv() {
            _ if has_ended => return Ok(()),
            Ok(bytes) => {
                for bytes in [bytes].into_iter().chain(reads.try_iter().take(QUEUED_READS)) {
                    stream.append(&bytes.map_err(describe)?).map_err(CliError::reading(name))?;
                }
            }
            Err(_) => match stream.end().map_err(CliError::reading(name))? {
                Some(log) => {
                    log.overview().warnings.iter().for_each(|warning| output::note(warning));
                    return print_all(&log, name, query, out);
                }
                None => has_ended = true,
            },
        }
    }
}

/// A quiet pipe would otherwise keep the command waiting after its reader, such as `head`, has gone.
#[cfg(unix)]
fn exit_when_output_closes() {
    use rustix::event::{PollFd, PollFlags, poll};

    thread::spawn(|| {
        let stdout = io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        if poll(&mut watched, None).is_ok() && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            std::process::exit(0);
        }
    });
}

#[cfg(not(unix))]
fn exit_when_output_closes() {}
