//! Handles several files and the archives among them.
//!
//! The main type is [`Bundle`]. It lists zips and tars, reads each file for a summary, searches all files, and builds
//! one log from the chosen ones. It works a step at a time, and building a log comes first because the user is waiting
//! for it.

mod assemble;
mod content;
mod merge;
mod summary;
mod tar;
mod zip;

use std::{
    collections::{BTreeSet, VecDeque},
    rc::Rc,
};

use logpleat_model::{
    BundleRequest, BundleUpdate, Member, MemberState, Millis, OpenParams, ParseOptions, View, format,
};

use self::{
    assemble::{ChosenMember, LogAssembler},
    content::{ArchiveEntry, MemberContent, OpenedMember},
    tar::{TarEntry, TarReader},
};
use crate::{
    Log, OpenError, ReadError, Source,
    explore::query::count_hits,
    read::{
        source::Slice,
        text::{content::NotText, shorten},
    },
    share::SecretScan,
};

const MAX_MEMBERS: usize = 50_000;
/// How many archives may enclose a file.
const MAX_DEPTH: u8 = 4;
const MAX_PATH_BYTES: usize = 1000;

/// A set of files and archives, which are listed, summarised and searched a step at a time.
///
/// Call [`Bundle::step`] until it returns [`BundleOutput::Idle`], and [`Bundle::update`] for what has changed.
#[derive(Default)]
pub struct Bundle {
    members: Vec<Member>,
    /// For each member, its bytes and how many archives enclose it. `None` if the archive could not supply them.
    contents: Vec<Option<(MemberContent, u8)>>,
    changed: BTreeSet<u32>,
    /// The members to read or search. Those that are named like archives go first.
    queue: VecDeque<usize>,
    /// The tar that is being listed, with its member index.
    tar_reader: Option<(usize, TarReader)>,
    /// The log that is being read, with its member index.
    current_log: Option<(usize, Box<Log>)>,
    query: String,
    is_paused: bool,
    options: ParseOptions,
    /// Corrects the findings of each member.
    view: View,
    assembler: Option<Result<LogAssembler, String>>,
    truncation_reason: Option<String>,
    /// The secrets of the members that have been read, unless nothing of the bundle will be masked.
    secret_scan: Option<SecretScan>,
    /// How many of them [`Bundle::update`] has reported.
    reported_secrets: u32,
}

/// The result of [`Bundle::step`].
pub enum BundleOutput {
    /// There is nothing to do, or the bundle is paused.
    Idle,
    /// Some listing, reading or searching was done.
    Worked,
    /// The next bytes of the log that is being composed. They may be empty.
    Bytes(Vec<u8>),
    /// Composing has ended. The error is a message for the user.
    Composed(Result<(), String>),
}

impl Bundle {
    /// Creates a bundle from named files, which become the first members in this order.
    pub fn new(files: Vec<(String, Box<dyn Source>)>) -> Self {
        let mut bundle = Self::default();
        for (name, file) in files {
            let size = file.size();
            bundle
                .add(None, ArchiveEntry { name, size, content: Ok(MemberContent::Stored(file.into(), 0..size, None)) });
        }
        bundle
    }

    /// Accepts a request. The work happens in later calls to [`Bundle::step`].
    pub fn handle(&mut self, request: BundleRequest) {
        match request {
            BundleRequest::Pause(is_paused) => self.is_paused = is_paused,
            BundleRequest::Search(query) => {
                (self.query, self.is_paused, self.current_log) = (query.trim().to_owned(), false, None);
                let hit = (0..).zip(&mut self.members).filter_map(|(at, member)| member.hits.take().map(|_| at));
                self.changed.extend(hit);
                self.queue.clear();
                (0..self.members.len()).for_each(|at| self.enqueue(at));
            }
            BundleRequest::Compose(picks) => {
                let chosen = |&(at, offset): &(u32, Millis)| {
                    let (content, _) = self.contents.get(at as usize)?.clone()?;
                    Some(ChosenMember {
                        path: self.members[at as usize].path.clone(),
                        content,
                        offset,
                        options: self.options.clone(),
                    })
                };
                let chosen: Vec<ChosenMember> = picks.iter().filter_map(chosen).collect();
                self.assembler = (!chosen.is_empty()).then(|| LogAssembler::new(chosen));
            }
        }
    }

    /// Does the next piece of work. Unpacking or searching one member takes a single step, however large it is.
    pub fn step(&mut self) -> BundleOutput {
        if let Some(assembler) = &mut self.assembler {
            return match assembler.as_mut().map_err(|error| error.clone()).and_then(LogAssembler::step) {
                Ok(Some(bytes)) => BundleOutput::Bytes(bytes),
                ended => {
                    self.truncation_reason =
                        self.assembler.take().and_then(|assembler| assembler.ok()?.truncation_reason());
                    BundleOutput::Composed(ended.map(drop))
                }
            };
        }
        let (at, stepped) = match (self.tar_reader.take(), self.current_log.take()) {
            (tar_reader, current_log) if self.is_paused => {
                (self.tar_reader, self.current_log) = (tar_reader, current_log);
                return BundleOutput::Idle;
            }
            (Some((at, tar_reader)), _) => (at, self.step_tar(at, tar_reader).map_err(OpenError::from)),
            (_, Some((at, log))) => (at, self.step_log(at, log).map_err(OpenError::from)),
            _ => match self.queue.pop_front() {
                Some(at) => (at, self.open(at)),
                None => return BundleOutput::Idle,
            },
        };
        match stepped {
            Ok(()) => {}
            Err(OpenError::NotText(NotText::Empty)) => self.set_state(at, MemberState::Skipped("empty".to_owned())),
            Err(OpenError::NotText(NotText::Binary)) => self.set_state(at, MemberState::Skipped("binary".to_owned())),
            Err(error) => self.set_state(at, MemberState::Faulty(error.to_string())),
        }
        BundleOutput::Worked
    }

    /// Overrides what is detected in each member. Call it before the first step.
    pub fn set_parse_options(&mut self, options: ParseOptions) {
        self.options = options;
    }

    /// Applies [`Log::correct`] to each member. Call it before the first step.
    pub fn correct(&mut self, view: View) {
        self.view = view;
    }

    /// Makes the bundle look for the secrets of each member that it reads. Call it before the first step.
    pub fn collect_secrets(&mut self) {
        self.secret_scan = Some(SecretScan::default());
    }

    /// Returns the values that must be masked in every member, because one of them shows that they are secret.
    pub fn secrets(&self) -> Vec<String> {
        self.secret_scan.iter().flat_map(|scan| scan.searched_values(0)).collect()
    }

    /// Returns all members that are known so far.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Lists and reads all members in one call. After each log, `on_log` gets how many members are left.
    pub fn read_all(&mut self, on_log: &mut dyn FnMut(usize)) {
        while !matches!(self.step(), BundleOutput::Idle) {
            if self.current_log.as_ref().is_some_and(|(_, log)| log.analysis().is_some()) {
                on_log(self.queue.len());
            }
        }
    }

    /// Reads and analyses the member with this index again.
    pub fn read_member(&self, member: u32) -> Result<Log, OpenError> {
        let missing = || ReadError("The bundle has no such file.".to_owned());
        let (content, _) = self.contents.get(member as usize).and_then(Option::as_ref).ok_or_else(missing)?;
        let mut log = Log::read_with_options(Box::new(content.file()?), self.options.clone())?;
        log.correct(&self.view);
        Ok(log)
    }

    /// Returns why part of the most recently composed log is missing, if it is.
    pub fn truncation_reason(&self) -> Option<&str> {
        self.truncation_reason.as_deref()
    }

    /// Returns the changes since the previous call.
    pub fn update(&mut self) -> BundleUpdate {
        let known = self.secret_scan.as_ref().map_or(0, |scan| scan.known.ids().end);
        let reported = std::mem::replace(&mut self.reported_secrets, known);
        BundleUpdate {
            secrets: self.secret_scan.iter().flat_map(|scan| scan.searched_values(reported)).collect(),
            changed: std::mem::take(&mut self.changed)
                .into_iter()
                .map(|at| (at, self.members[at as usize].clone()))
                .collect(),
            left: self.queue.len() as u32 + u32::from(self.tar_reader.is_some() || self.current_log.is_some()),
            composed: self.assembler.as_ref().map(|assembler| assembler.as_ref().map_or(0, LogAssembler::percent)),
        }
    }

    fn set_state(&mut self, at: usize, state: MemberState) {
        self.members[at].state = state;
        self.changed.insert(at as u32);
    }

    fn add(&mut self, archive: Option<usize>, ArchiveEntry { name, size, content }: ArchiveEntry) {
        if archive.is_some() && is_macos_metadata(&name) {
            return;
        }
        let archive_path = archive.map(|at| self.members[at].path.as_str());
        let parts: Vec<&str> =
            archive_path.into_iter().chain(name.split('/').filter(|part| !["", "."].contains(part))).collect();
        let depth = archive.and_then(|at| self.contents[at].as_ref()).map_or(0, |(_, depth)| depth + 1);
        let state = content.as_ref().map_or_else(|error| MemberState::Faulty(error.clone()), |_| MemberState::Unread);
        self.members.push(Member { path: shorten(&parts.join("/"), MAX_PATH_BYTES), size, state, hits: None });
        self.contents.push(content.ok().map(|content| (content, depth)));
        self.changed.insert(self.members.len() as u32 - 1);
        self.enqueue(self.members.len() - 1);
    }

    fn enqueue(&mut self, at: usize) {
        let Member { path, state, .. } = &self.members[at];
        let is_archive =
            [".zip", ".tar", ".tgz", ".txz"].iter().any(|end| path.rsplit('/').take(1).any(|name| name.contains(end)));
        match state {
            MemberState::Unread if is_archive => self.queue.push_front(at),
            MemberState::Unread => self.queue.push_back(at),
            MemberState::Log(_) if !self.query.is_empty() => self.queue.push_back(at),
            _ => {}
        }
    }

    fn check_member_limit(&self) -> Result<(), ReadError> {
        let full = || {
            format!(
                "Only the first {} are listed. Unpack it, then open a part.",
                format::count(MAX_MEMBERS as u32, "file")
            )
        };
        if self.members.len() <= MAX_MEMBERS { Ok(()) } else { Err(ReadError(full())) }
    }

    fn open(&mut self, at: usize) -> Result<(), OpenError> {
        let Some((content, depth)) = self.contents[at].clone() else { return Ok(()) };
        match content.open()? {
            OpenedMember::File(file) => {
                self.current_log = Some((
                    at,
                    Box::new(Log::open(
                        Box::new(file),
                        &OpenParams { packing: None, parse_options: self.options.clone() },
                    )?),
                ))
            }
            _ if depth >= MAX_DEPTH => Err(ReadError(format!(
                "It is an archive inside {MAX_DEPTH} others, which is too deep. Unpack it, then open that."
            )))?,
            OpenedMember::Tar(source) => {
                self.set_state(at, MemberState::Archive);
                self.tar_reader = Some((at, TarReader::new(source)));
            }
            OpenedMember::Zip(source) => {
                self.set_state(at, MemberState::Archive);
                let (entries, error) = zip::list(source.clone(), MAX_MEMBERS.saturating_sub(self.members.len()));
                source.release_memory();
                entries.into_iter().for_each(|entry| self.add(Some(at), entry));
                error.map_or_else(|| self.check_member_limit(), |error| Err(ReadError(error)))?;
            }
        }
        Ok(())
    }

    fn step_tar(&mut self, at: usize, mut tar_reader: TarReader) -> Result<(), ReadError> {
        match self.check_member_limit().and_then(|()| tar_reader.step()) {
            Ok(TarEntry::File(entry)) => self.add(Some(at), entry),
            Ok(TarEntry::Other) => {}
            ended => {
                tar_reader.release_memory();
                return ended.map(drop);
            }
        }
        self.tar_reader = Some((at, tar_reader));
        Ok(())
    }

    fn step_log(&mut self, at: usize, mut log: Box<Log>) -> Result<(), ReadError> {
        // A member that already has a summary is only being searched, which needs the index but no analysis.
        if log.analysis().is_none() && !(self.members[at].summary().is_some() && log.is_indexed()) {
            log.step_in_background()?;
            self.current_log = Some((at, log));
            return Ok(());
        }
        if !self.query.is_empty() {
            self.members[at].hits = Some(count_hits(&self.query, &log.index, log.analysis())?);
            self.changed.insert(at as u32);
        }
        log.correct(&self.view);
        if let Some(analysis) = log.analysis() {
            if let Some(scan) = &mut self.secret_scan {
                scan.scan_log(&log.index, &Default::default())?;
            }
            let summary = summary::of(&self.members[at].path, &log.index, analysis);
            self.set_state(at, MemberState::Log(summary));
        }
        Ok(())
    }
}

/// Opens a log, or the one log of an archive.
pub(crate) fn open_one_log(source: Box<dyn Source>) -> Result<Log, OpenError> {
    let source: Rc<dyn Source> = source.into();
    let whole = || Box::new(Slice::new(source.clone(), 0..source.size(), source.truncation_reason()));
    match Log::open(whole(), &OpenParams::default()) {
        Err(OpenError::NotText(kind)) if kind.is_bundle() => {}
        opened => return opened,
    }
    let mut bundle = Bundle::new(vec![(String::new(), whole())]);
    bundle.open(0)?;
    while let Some((at, tar_reader)) = bundle.tar_reader.take() {
        bundle.step_tar(at, tar_reader)?;
    }
    match &bundle.contents[..] {
        [_, Some((only, _))] => Log::open(Box::new(only.file()?), &OpenParams::default()),
        files => Err(ReadError(format!(
            "It is an archive of {}. Open it, and choose one with “Use as the good run”.",
            format::count(files.len() as u32 - 1, "file")
        )))?,
    }
}

/// macOS stores each file's attributes as a second file named `._NAME`, which Finder's zips put under `__MACOSX`.
fn is_macos_metadata(path: &str) -> bool {
    path.split('/').any(|part| part == "__MACOSX") || path.rsplit('/').next().is_some_and(|name| name.starts_with("._"))
}
