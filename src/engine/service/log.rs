//! One log, from its first chunk to its finished analysis.

use logpleat_model::{Fingerprint, Opening, Overview, Progress, Reading, ShareReply, ShareRequest, Shared};

use crate::{
    analysis::{Analyser, Analysis},
    index::{self, Index, Linker, OpenError, Profile},
    share::{self, Sharing, Survey},
    source::{self, ReadError, Source},
    view::Subject,
};

/// About ten milliseconds of scanning.
const CHUNK_BYTES: usize = 2 << 20;

const LINK_STEP_LINES: u32 = 100_000;

enum Stage {
    Reading,
    /// It is read again, beside the index that serves rows meanwhile.
    Rereading(Box<Index>),
    Linking(Linker),
    Analysing(Box<Analyser>),
    Done(Box<Analysis>),
}

pub struct Log {
    pub(super) index: Index,
    pub fingerprint: Fingerprint,
    stage: Stage,
}

impl Log {
    /// Reads and analyses all of `source`.
    pub fn read(source: Box<dyn Source>) -> Result<Self, OpenError> {
        Self::read_as(source, Reading::default())
    }

    pub fn read_as(source: Box<dyn Source>, reading: Reading) -> Result<Self, OpenError> {
        Self::open(source, &Opening { packing: None, reading })?.finish(CHUNK_BYTES)
    }

    pub(crate) fn finish(self, chunk_bytes: usize) -> Result<Self, OpenError> {
        let mut log = self;
        while log.analysis().is_none() {
            log.step_by(chunk_bytes)?;
        }
        Ok(log)
    }

    pub(crate) fn open(mut source: Box<dyn Source>, opening: &Opening) -> Result<Self, OpenError> {
        let mut gaps = Vec::new();
        if let Some(packing) = opening.packing {
            let mut bytes = Vec::new();
            source.read_range(0..source.size(), &mut bytes)?;
            (bytes, gaps) = share::unpack(&bytes, packing).map_err(ReadError)?;
            source = Box::new(bytes);
        }
        let fingerprint = source::fingerprint(&*source)?;
        let text = match opening.packing {
            Some(_) => index::Text { source: source.into(), encoding: "UTF-8", steps: Vec::new() },
            None => index::unpack(source.into(), &opening.reading.encoding)?,
        };
        let profile = Profile::sniff(&*text.source, &opening.reading)?;
        Ok(Self { index: Index::new(text, profile, gaps), fingerprint, stage: Stage::Reading })
    }

    /// Makes a link, or anything else that the page's Share dialog does, in one go. The error is fit to show.
    pub fn share(&self, request: ShareRequest) -> Result<Shared, String> {
        let (mut sharing, mut survey, mut parts) = (Sharing::new(request), Survey::default(), String::new());
        loop {
            match sharing.step(self.subject(), &mut survey) {
                ShareReply::Working { .. } => {}
                ShareReply::Part(part) => parts += &part,
                ShareReply::Done(shared) => return Ok(Shared { text: parts + &shared.text, ..shared }),
                ShareReply::Failed(reason) => return Err(reason),
            }
        }
    }

    /// After an error it can go on, with what it has read.
    pub(super) fn step(&mut self) -> Result<(), ReadError> {
        self.step_by(CHUNK_BYTES)
    }

    fn step_by(&mut self, chunk_bytes: usize) -> Result<(), ReadError> {
        match &mut self.stage {
            Stage::Reading => {
                let read = self.index.read_chunk(chunk_bytes);
                if read.is_err() || self.index.is_complete() {
                    self.stop_reading();
                }
                return read;
            }
            Stage::Rereading(index) => {
                let read = index.read_chunk(chunk_bytes);
                if index.is_complete() {
                    std::mem::swap(&mut self.index, index);
                }
                if read.is_err() || index.is_complete() {
                    self.stage = Stage::Linking(Linker::new(&self.index));
                }
                return read;
            }
            Stage::Linking(linker) => {
                if linker.step(&mut self.index, LINK_STEP_LINES) {
                    self.stage = Stage::Analysing(Box::new(Analyser::new()));
                }
            }
            Stage::Analysing(analyser) => {
                if let Some(analysis) = analyser.step(&self.index)? {
                    self.stage = Stage::Done(Box::new(analysis));
                }
            }
            Stage::Done(_) => {}
        }
        Ok(())
    }

    pub(super) fn stop_reading(&mut self) {
        if self.is_reading() {
            self.stage = match self.index.corrected().filter(|_| self.index.is_complete()) {
                Some(corrected) => Stage::Rereading(Box::new(corrected)),
                None => Stage::Linking(Linker::new(&self.index)),
            };
        }
    }

    pub(super) fn is_reading(&self) -> bool {
        matches!(self.stage, Stage::Reading)
    }

    pub(crate) fn analysis(&self) -> Option<&Analysis> {
        match &self.stage {
            Stage::Done(analysis) => Some(analysis),
            _ => None,
        }
    }

    pub(crate) fn subject(&self) -> Subject<'_> {
        Subject { index: &self.index, analysis: self.analysis() }
    }

    pub fn reading(&self) -> &Reading {
        &self.index.profile.reading
    }

    /// What the page shows beside the rows.
    pub fn overview(&self) -> Overview {
        self.analysis().map(|analysis| analysis.overview.clone()).unwrap_or_default()
    }

    pub fn progress(&self) -> Progress {
        let Index { columns, text, tally, .. } = &self.index;
        let (counts, reading) = (columns.total().counts, self.is_reading());
        let (bytes_read, bytes_total) = (columns.end(), text.source.expected_size());
        Progress { bytes_read, bytes_total, counts, last_line: columns.len(), clock: tally.clock, reading }
    }
}
