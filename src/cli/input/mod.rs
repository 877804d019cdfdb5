//! Turns the paths on the command line into one log, or a bundle of several.

pub mod file;
pub mod paths;

use std::{num::NonZero, path::PathBuf, thread};

use clap::Args;
use logpleat_engine::{Bundle, BundleOutput, Log, OpenError, Source, Spool, ThreadOptions};
use logpleat_model::{BundleRequest, Member, MemberState, ParseOptions, SortOn, View, format};

use self::file::FileSource;
use crate::{error::CliError, output, terminal::Progress};

#[derive(Args)]
pub struct InputArgs {
    /// Logs, folders, globs, zips or tars, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Merge several logs into one by time. Only summary and open do otherwise.
    #[arg(long)]
    pub merge: bool,
}

/// How a log will be printed.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Raw,
    Masked,
}

/// What the paths hold. `name` is for messages, and `title` for other people.
pub struct Input {
    pub name: String,
    pub title: String,
    pub content: Content,
}

pub enum Content {
    Log(Box<Log>),
    Bundle(Box<Bundle>),
}

impl Content {
    fn bundle(files: Vec<(String, FileSource)>, options: &ParseOptions, purpose: Purpose) -> Self {
        let mut bundle =
            Bundle::new(files.into_iter().map(|(path, source)| (path, Box::new(source) as Box<dyn Source>)).collect());
        bundle.set_parse_options(options.clone());
        if purpose == Purpose::Masked {
            bundle.collect_secrets();
        }
        Self::Bundle(bundle.into())
    }
}

impl Input {
    pub fn open(arguments: &[PathBuf], options: &ParseOptions, purpose: Purpose) -> Result<Self, CliError> {
        let files = paths::expand(arguments)?;
        let (name, title) = match arguments {
            [only] => {
                let title =
                    only.file_name().filter(|name| *name != "-").map_or("log".into(), |name| name.to_string_lossy());
                (file::name(only), title.into_owned())
            }
            _ => (format::count(files.len() as u32, "file"), format::count(files.len() as u32, "file")),
        };
        match &files[..] {
            [only] => Self::of_source(
                FileSource::open(only).map_err(CliError::reading(&name))?,
                name,
                title,
                options,
                purpose,
            ),
            _ => Ok(Self { name, title, content: Content::bundle(paths::open_all(&files)?, options, purpose) }),
        }
    }

    pub fn of_source(
        source: FileSource,
        name: String,
        title: String,
        options: &ParseOptions,
        purpose: Purpose,
    ) -> Result<Self, CliError> {
        let content = match read(&source, options, purpose) {
            Err(OpenError::NotText(kind)) if kind.is_bundle() => {
                Content::bundle(vec![(title.clone(), source)], options, purpose)
            }
            log => Content::Log(log.map_err(CliError::reading(&name))?.into()),
        };
        Ok(Self { name, title, content })
    }

    /// Returns the one log, or else the merge of all.
    pub fn into_log(self) -> Result<NamedLog, CliError> {
        let (log, secrets) = match self.content {
            Content::Log(log) => (*log, Vec::new()),
            Content::Bundle(mut bundle) => {
                read_bundle(&mut bundle, &self.name)?;
                (merged_log(&mut bundle, &self.name)?, bundle.secrets())
            }
        };
        log.overview().warnings.iter().for_each(|warning| output::note(warning));
        Ok(NamedLog { log, name: self.name, title: self.title, secrets, view: View::default() })
    }
}

pub struct NamedLog {
    pub log: Log,
    pub name: String,
    pub title: String,
    /// What the other files of its bundle show to be secret.
    pub secrets: Vec<String>,
    /// The view that the log has been corrected with.
    pub view: View,
}

impl NamedLog {
    pub fn read(arguments: &[PathBuf], options: &ParseOptions, purpose: Purpose) -> Result<Self, CliError> {
        Input::open(arguments, options, purpose)?.into_log()
    }
}

/// Reads one log on every core.
fn read(source: &FileSource, options: &ParseOptions, purpose: Purpose) -> Result<Log, OpenError> {
    let (threads, mut bar) = (thread::available_parallelism().map_or(1, NonZero::get), Progress::start());
    let threads = ThreadOptions { threads, will_mask: purpose == Purpose::Masked };
    Log::read_on_threads(&|| Box::new(source.clone()), options.clone(), threads, &mut |progress| {
        bar.show(if progress.reading { "Reading" } else { "Analysing" }, progress.bytes_read, progress.bytes_total)
    })
}

/// Reads every member, and reports those that could not be read in full. Fails if none is text.
pub fn read_bundle(bundle: &mut Bundle, name: &str) -> Result<(), CliError> {
    if bundle.members().iter().all(|member| member.state != MemberState::Unread) {
        return Ok(());
    }
    let (mut bar, mut done) = (Progress::start(), 0);
    bundle.read_all(&mut |left| {
        done += 1;
        bar.show("Reading files", done, done + left as u64);
    });
    drop(bar);
    let mut faults = bundle.members().iter().filter_map(|member| Some((&member.path, fault(member)?)));
    if done == 0 {
        let cause = faults.next().map_or("There is no text file in it.", |(_, cause)| cause);
        return Err(CliError::Read(name.to_owned(), cause.to_owned()));
    }
    faults.for_each(|(path, cause)| output::note(&format!("{path}: {cause}")));
    Ok(())
}

/// Why a member is missing, in whole or in part.
pub fn fault(member: &Member) -> Option<&str> {
    if let MemberState::Faulty(cause) = &member.state {
        Some(cause)
    } else {
        member.summary()?.truncation_reason.as_deref()
    }
}

/// The members to merge, rotated parts oldest first. Configuration is left out, unless there is nothing else.
pub fn logs_of(bundle: &Bundle) -> Vec<u32> {
    let member = |at: &u32| &bundle.members()[*at as usize];
    let mut logs: Vec<u32> = (0..bundle.members().len() as u32).filter(|at| member(at).summary().is_some()).collect();
    if !logs.iter().all(|at| member(at).is_configuration()) {
        logs.retain(|at| !member(at).is_configuration());
    }
    logs.sort_on(|at| member(at).unrotated());
    logs
}

/// Writes the merge of a bundle that has been read to a temporary file.
pub fn merge(bundle: &mut Bundle, name: &str) -> Result<FileSource, CliError> {
    bundle.handle(BundleRequest::Compose(logs_of(bundle).into_iter().map(|at| (at, 0)).collect()));
    let (mut merged, mut bar) = (FileSource::temporary().map_err(CliError::reading(name))?, Progress::start());
    loop {
        match bundle.step() {
            BundleOutput::Bytes(bytes) => merged.append(&bytes).map_err(CliError::reading(name))?,
            BundleOutput::Composed(Err(cause)) => return Err(CliError::Read(name.to_owned(), cause)),
            _ => return Ok(merged),
        }
        bar.show("Merging", bundle.update().composed.unwrap_or(0).into(), 100);
    }
}

pub fn merged_log(bundle: &mut Bundle, name: &str) -> Result<Log, CliError> {
    match logs_of(bundle)[..] {
        [only] => bundle.read_member(only),
        // Each line of a merge states its own time and level, so the user's options have been applied.
        _ => read(&merge(bundle, name)?, &ParseOptions::default(), Purpose::Raw),
    }
    .map_err(CliError::reading(name))
}
