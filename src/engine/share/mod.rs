//! Exports a log as a link, the data of an HTML file, Markdown or plain text, with secrets masked.
//!
//! The main type is [`ShareJob`], which makes one export a step at a time. It first runs a [`SecretScan`] over the
//! whole log, and then passes the chosen lines through a `Masker` to a `ShareWriter`.

mod edited_source;
mod error;
mod markdown;
mod mask;
mod masked_log;
mod packed;
mod secret_scan;
mod secrets;
mod summary;
mod writer;

use logpleat_model::{CHAT_LINK_LIMIT, LineNo, ShareFormat, ShareOutput, ShareReply, ShareRequest, ShareScope};

pub use error::ShareError;
pub use packed::unpack;
pub use secret_scan::SecretScan;

use self::{mask::Masker, masked_log::MaskedLog, writer::ShareWriter};
use crate::view::{LogRef, PickedLines};

/// GitHub takes 65,536 characters in a comment.
const MARKDOWN_LIMIT: usize = 60_000;
/// No more lines than this are tried for a chat link or for Markdown.
const MAX_FITTED_LINES: usize = 2000;

enum ShareStage {
    FindingSecrets,
    Summarising(Box<MaskedLog>),
    Writing(Box<ShareWriter>),
    /// Searching for the number of lines that fits a length limit.
    Fitting(Box<LengthFitter>),
}

/// One export in progress.
pub struct ShareJob {
    request: ShareRequest,
    stage: ShareStage,
}

impl ShareJob {
    pub fn new(request: ShareRequest) -> Self {
        Self { request, stage: ShareStage::FindingSecrets }
    }

    /// Returns whether the log must be read and scanned for secrets first. A pointer link with no search, note or other
    /// typed text does not need that.
    pub fn needs_log(&self) -> bool {
        let link = &self.request.link;
        let view = &link.view;
        let notes = view.marks.iter().map(|mark| &mark.note);
        let mut texts = [&view.search, &link.reading.layout]
            .into_iter()
            .chain(&view.filter.queries)
            .chain(&view.highlights)
            .chain(notes);
        self.request.product != ShareFormat::Pointer || texts.any(|text| !text.is_empty())
    }

    /// Does the next piece of work. The job has ended once it returns `Done` or `Failed`.
    ///
    /// `secret_scan` can be reused for later exports of the same log.
    pub fn step(&mut self, log_ref: LogRef, secret_scan: &mut SecretScan) -> ShareReply {
        self.try_step(log_ref, secret_scan).unwrap_or_else(|error| ShareReply::Failed(error.to_string()))
    }

    /// Like `step`, but returns a failure as an error and never as `Failed`.
    pub fn try_step(&mut self, log_ref: LogRef, secret_scan: &mut SecretScan) -> Result<ShareReply, ShareError> {
        let (index, request) = (log_ref.index, &self.request);
        let working = |from: f64, share: f64| ShareReply::Working { percent: (from + share * 50.0).min(99.0) as u8 };
        if self.needs_log() && secret_scan.finder.is_none() {
            secret_scan.step(index)?;
            return Ok(working(0.0, secret_scan.progress(index)));
        }
        self.stage = match std::mem::replace(&mut self.stage, ShareStage::FindingSecrets) {
            ShareStage::FindingSecrets => {
                let masker = Masker::new(&request.masking)?;
                if request.product == ShareFormat::Summary {
                    self.stage = ShareStage::Summarising(Box::new(MaskedLog::new(index, masker, secret_scan)));
                    return Ok(working(50.0, 0.0));
                }
                let Some(scope) = request.product.scope() else {
                    return Ok(ShareReply::Done(writer::pointer_link(masker, secret_scan, request)));
                };
                let picked = PickedLines::new(log_ref, &request.link.view, scope)?;
                match request.product {
                    ShareFormat::Link(ShareScope::Chat) => {
                        LengthFitter::start(log_ref, request, picked, masker, CHAT_LINK_LIMIT)
                    }
                    ShareFormat::Markdown(_) => LengthFitter::start(log_ref, request, picked, masker, MARKDOWN_LIMIT),
                    share_format => ShareStage::Writing(ShareWriter::new(index, picked, share_format, masker)?.into()),
                }
            }
            ShareStage::Summarising(mut masked) => {
                if masked.step(index, secret_scan)? {
                    return writer::summary(log_ref, *masked, secret_scan, request).map(ShareReply::Done);
                }
                ShareStage::Summarising(masked)
            }
            ShareStage::Writing(mut writer) => {
                if writer.step(index, secret_scan)? {
                    return writer.finish(index, secret_scan, request).map(ShareReply::Done);
                }
                ShareStage::Writing(writer)
            }
            ShareStage::Fitting(mut fitter) => match fitter.step(log_ref, secret_scan, request)? {
                Some(output) => return Ok(ShareReply::Done(output)),
                None => ShareStage::Fitting(fitter),
            },
        };
        Ok(match &mut self.stage {
            ShareStage::Writing(writer) => {
                writer.take_part().map_or(working(50.0, writer.progress()), ShareReply::Part)
            }
            ShareStage::Summarising(masked) => working(50.0, masked.progress(index)),
            _ => working(50.0, 0.5),
        })
    }
}

/// Finds by binary search the most lines that keep the output within a length limit.
struct LengthFitter {
    picked: PickedLines,
    ranked: Vec<LineNo>,
    masker: Masker,
    limit: usize,
    /// A number of lines that is known to fit, and one that is known not to.
    bounds: (usize, usize),
    best: Option<ShareOutput>,
}

impl LengthFitter {
    fn start(log_ref: LogRef, request: &ShareRequest, picked: PickedLines, masker: Masker, limit: usize) -> ShareStage {
        let anchor =
            request.link.at.or(log_ref.analysis.and_then(|analysis| analysis.overview.failure)).map_or(1, |at| at.line);
        let ranked = picked.ranked(log_ref, &request.link.view, anchor, MAX_FITTED_LINES);
        ShareStage::Fitting(Box::new(Self { bounds: (0, ranked.len() + 1), picked, ranked, masker, limit, best: None }))
    }

    fn step(
        &mut self,
        log_ref: LogRef,
        secret_scan: &SecretScan,
        request: &ShareRequest,
    ) -> Result<Option<ShareOutput>, ShareError> {
        // The count grows from a small start, because the cost of a try is proportional to its size.
        let count = self.bounds.0.midpoint(self.bounds.1).min(self.bounds.0 * 2 + 64);
        let picked = self.picked.with_lines(&self.ranked[..count]);
        let mut writer = ShareWriter::new(log_ref.index, picked, request.product, self.masker.clone())?;
        while !writer.step(log_ref.index, secret_scan)? {}
        let output = writer.finish(log_ref.index, secret_scan, request)?;
        if output.text.len() <= self.limit {
            (self.bounds.0, self.best) = (count, Some(output));
        } else {
            self.bounds.1 = count;
        }
        if self.bounds.0 + 1 < self.bounds.1 {
            return Ok(None);
        }

        self.best.take().map(Some).ok_or(ShareError::NoLineFits)
    }
}
