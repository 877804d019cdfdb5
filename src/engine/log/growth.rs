//! Lets a [`Log`] take in the lines of a source that is still being written.

use std::rc::Rc;

use logpleat_model::{OpenParams, ParseOptions};

use super::{CHUNK_BYTES, Log, LogStage};
use crate::{
    analysis::Analyser,
    read::{
        index::{OpenError, RecordLinker},
        source::{self, GrowingSource, ReadError, Slice, Source},
    },
};

/// What the source holds now.
fn snapshot(source: &Rc<GrowingSource>) -> Slice {
    Slice::new(source.clone(), 0..source.size(), source.truncation_reason())
}

impl Log {
    /// Returns the error that opening `source` would give, at the cost of reading only a sample.
    pub fn check(source: Box<dyn Source>) -> Result<(), OpenError> {
        Self::open(source, &OpenParams::default()).map(drop)
    }

    /// Starts to read what the source holds now. Without `is_growing`, this equals opening a file with those bytes.
    pub(crate) fn open_snapshot(
        source: &Rc<GrowingSource>,
        options: &ParseOptions,
        is_growing: bool,
    ) -> Result<Self, OpenError> {
        let mut log =
            Self::open(Box::new(snapshot(source)), &OpenParams { packing: None, parse_options: options.clone() })?;
        log.index.is_growing = is_growing;
        Ok(log)
    }

    /// Whether the source has lines that `extend` can add. Text that needs converting can only be read anew.
    pub(crate) fn can_extend(&self, source: &GrowingSource) -> bool {
        let end = self.index.columns.end();
        self.index.text.is_unconverted && end < source.size() && source.can_go_on_from(end)
    }

    /// Makes the log say why it has only a part of its input.
    pub(crate) fn set_truncation_reason(&mut self, reason: String) {
        let text = &mut self.index.text;
        text.source = Rc::new(Slice::new(text.source.clone(), 0..text.source.size(), Some(reason)));
        self.share_cache.take();
    }

    /// Indexes the next new lines, at a cost that does not depend on the earlier ones. They are in no section or fold.
    pub(crate) fn extend(&mut self, source: &Rc<GrowingSource>) -> Result<(), ReadError> {
        self.set_comparison(None);
        self.share_cache.take();
        let first = self.index.columns.len() + 1;
        self.index.text.source = source.clone();
        self.index.read_chunk(CHUNK_BYTES)?;
        RecordLinker::link_tail(&mut self.index, first);
        if let LogStage::Done(analysis) = &mut self.stage {
            analysis.patterns.add_new_shapes(&self.index.shapes);
        }
        Ok(())
    }

    /// Starts to analyse a copy of the index, which needs no reading. The log must have all of the source's lines.
    pub(crate) fn reanalyse(&self, source: &Rc<GrowingSource>) -> Result<Self, ReadError> {
        let mut index = self.index.clone();
        index.text.source = Rc::new(snapshot(source));
        let (fingerprint, _) = source::fingerprint(&*index.text.source)?;
        Ok(Self::new(index, fingerprint, LogStage::Analysing(Box::new(Analyser::new()))))
    }
}
