//! Sets up the writers of an export that carries lines: which lines, and what is said of the rest.

use std::rc::Rc;

use logpleat_model::{BROWSER_LINK_LIMIT, Fingerprint, LineNo, ShareFormat, ShareScope, View};

use super::{
    cache::ShareCache,
    digest::{self, WholeDigest},
    error::ShareError,
    excerpt::KeyLines,
    fitter::{LengthFitter, MAX_COMPRESSION_RATIO},
    masked_view::MaskedLink,
    sent_view::SentView,
    writer::{ShareWriter, WriterSetup},
};
use crate::{
    explore::view::{LogRef, PickedLines, ViewLines},
    read::index::Digest,
};

/// A breakdown in a fitted link has one row for this many characters. In any other it has the most.
const CHARS_PER_TABLE_ROW: usize = 300;
const MAX_TABLE_ROWS: usize = 1000;

pub struct Carrier<'a> {
    /// The log, and its masked copy.
    pub logs: [LogRef<'a>; 2],
    pub cache: &'a ShareCache,
    /// The sender's view, which is not masked.
    pub view: &'a View,
    pub base: &'a str,
    pub fingerprint: &'a Fingerprint,
}

impl Carrier<'_> {
    /// Returns a writer of all the lines in `scope`.
    pub fn writer(
        &self,
        format: ShareFormat,
        scope: ShareScope,
        mut masked: MaskedLink,
    ) -> Result<ShareWriter, ShareError> {
        let log_ref = self.logs[0];
        if scope == ShareScope::Whole && log_ref.index.gaps.is_empty() {
            return self.whole_writer(format, masked, None);
        }
        let lines = ViewLines::new(log_ref, self.view)?;
        let Some(digest) = self.digest(format, &mut masked) else {
            return ShareWriter::new(
                log_ref.index,
                PickedLines::new(log_ref, &lines, scope),
                self.setup(format, masked, None),
            );
        };
        let picked = KeyLines::new(&digest, self.view, lines.shown.len()).pick(log_ref, &lines, scope);
        let digest = self.with_view(digest, lines, &mut masked, MAX_TABLE_ROWS)?;
        ShareWriter::new(log_ref.index, picked, self.setup(format, masked, Some(digest)))
    }

    /// Returns the search for the fullest link of `limit` characters, and the lines that the link should not lack.
    pub fn fitter(&self, mut masked: MaskedLink, limit: usize) -> Result<(LengthFitter, Vec<LineNo>), ShareError> {
        let (log_ref, format, limit) =
            (self.logs[0], ShareFormat::Link(ShareScope::Chat), limit.min(BROWSER_LINK_LIMIT));
        let may_fit =
            log_ref.index.gaps.is_empty() && log_ref.index.columns.end() <= limit as u64 * MAX_COMPRESSION_RATIO;
        let whole =
            may_fit.then(|| self.whole_writer(ShareFormat::Link(ShareScope::Whole), masked.clone(), Some(limit)));
        let (lines, digest) = (ViewLines::new(log_ref, self.view)?, self.digest(format, &mut masked));
        let keys = KeyLines::new(digest.as_ref().unwrap_or(&Digest::default()), self.view, lines.shown.len());
        let candidates = keys.rank(log_ref, &lines, masked.link.at, limit)?;
        let digest = digest.map(|digest| self.with_view(digest, lines, &mut masked, limit / CHARS_PER_TABLE_ROW));
        let setup = self.setup(format, masked, digest.transpose()?);
        Ok((LengthFitter::new(log_ref.index, whole.transpose()?, setup, candidates, limit), keys.essential))
    }

    fn whole_writer(
        &self,
        format: ShareFormat,
        mut masked: MaskedLink,
        max_chars: Option<usize>,
    ) -> Result<ShareWriter, ShareError> {
        let mut digest = self.digest(format, &mut masked);
        // With every other byte in hand, the file's hash would let anyone test guesses at a masked value.
        digest.iter_mut().filter(|_| self.cache.has_masked()).for_each(|digest| digest.file = Default::default());
        let digest = digest.map(|digest| WholeDigest { digest, view: None });
        let (index, setup) = (self.logs[0].index, WriterSetup { max_chars, ..self.setup(format, masked, digest) });
        ShareWriter::new(index, PickedLines::all(index), setup)
    }

    fn digest(&self, format: ShareFormat, MaskedLink { link, masker, .. }: &mut MaskedLink) -> Option<Digest> {
        let mask = &mut |text: &str| masker.mask_text(&self.cache.secret_scan, text);
        needs_digest(self.logs[0], format).then(|| digest::of_log(self.logs[1], self.fingerprint, &link.view, mask))
    }

    fn with_view(
        &self,
        digest: Digest,
        lines: ViewLines,
        masked: &mut MaskedLink,
        max_rows: usize,
    ) -> Result<WholeDigest, ShareError> {
        let mask = &mut |text: &str| masked.masker.mask_text(&self.cache.secret_scan, text);
        Ok(WholeDigest { digest, view: SentView::new(self.logs, lines, &masked.link.view, max_rows, mask)? })
    }

    fn setup(&self, format: ShareFormat, masked: MaskedLink, digest: Option<WholeDigest>) -> WriterSetup {
        WriterSetup { format, masked, digest: digest.map(Rc::new), base: self.base.to_owned(), max_chars: None }
    }
}

/// Whether the recipient's page could not work out from the lines alone what the sender's shows.
pub fn needs_digest(log_ref: LogRef, format: ShareFormat) -> bool {
    let (ShareFormat::Link(scope) | ShareFormat::Page(scope)) = format else { return false };
    let index = log_ref.index;
    // An excerpt from a release that wrote no digest knows nothing of its whole log.
    (index.gaps.is_empty() || index.digest.is_some())
        && (scope != ShareScope::Whole
            || index.digest.is_some()
            || log_ref.run_diff.is_some()
            || index.text.source.truncation_reason().is_some())
}
