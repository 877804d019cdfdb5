//! [`ShareJob`] makes one export, a step at a time.

use logpleat_model::{
    CHAT_LINK_LIMIT, Destination, ExportForm, ExportRequest, Fingerprint, LineNo, Origin, ShareFormat, ShareOutput,
    ShareReply, ShareScope,
};

use super::{
    cache::ShareCache,
    carrier::{Carrier, needs_digest},
    comment::Comment,
    error::ShareError,
    fitter::LengthFitter,
    mask::Masker,
    masked_view::MaskedLink,
    summary::SummaryWriter,
    text,
    writer::{ShareWriter, link_url, output_with_secrets},
};
use crate::explore::view::LogRef;

const NO_ROOM_FOR_MARKS: &str = "The link has no room for every mark and finding. Send a longer link, or the page.";

enum ShareStage {
    Starting,
    Writing(Box<ShareWriter>),
    /// The essential lines are checked at the end.
    Fitting {
        fitter: Box<LengthFitter>,
        essential: Vec<LineNo>,
        comment: Option<Comment>,
    },
}

pub struct ShareJob {
    request: ExportRequest,
    /// Identifies the log for the recipient of an excerpt.
    fingerprint: Fingerprint,
    stage: ShareStage,
    pub has_started: bool,
}

fn working(from: f64, to: f64, share: f64) -> ShareReply {
    ShareReply::Working { percent: (from + share * (to - from)).min(99.0) as u8 }
}

impl ShareJob {
    pub fn new(request: ExportRequest, fingerprint: Fingerprint) -> Self {
        Self { request, fingerprint, stage: ShareStage::Starting, has_started: false }
    }

    /// Makes a link that asks for the recipient's own copy ask for this file.
    pub fn identify_file(&mut self, fingerprint: Fingerprint) {
        if let Origin::File(wanted) = &mut self.request.link.origin {
            wanted.clone_from(&fingerprint);
        }
        self.fingerprint = fingerprint;
    }

    /// Does the next piece of work on an analysed log. The job has ended once it returns `Done` or an error.
    pub fn step(&mut self, log_ref: LogRef, cache: &mut ShareCache) -> Result<ShareReply, ShareError> {
        if !std::mem::replace(&mut self.has_started, true) {
            cache.add_given(&std::mem::take(&mut self.request.masking.values));
        }
        match (self.advance(log_ref, cache), &self.request.form) {
            (Err(ShareError::NoLineFits), &ExportForm::Comment(_, max_chars)) => {
                Err(ShareError::CommentTooShort { max_chars })
            }
            (Err(ShareError::NoLineFits), ExportForm::EditedComment(..)) => Err(ShareError::WordsTooLong),
            (outcome, _) => outcome,
        }
    }

    fn advance(&mut self, log_ref: LogRef, cache: &mut ShareCache) -> Result<ShareReply, ShareError> {
        let (index, secret_scan) = (log_ref.index, &cache.secret_scan);
        match std::mem::replace(&mut self.stage, ShareStage::Starting) {
            ShareStage::Starting => self.start(log_ref, cache),
            ShareStage::Writing(mut writer) => {
                if writer.step(index, secret_scan)? {
                    return writer.finish(index, secret_scan).map(ShareReply::Done);
                }
                let reply = writer.take_part().map_or(working(70.0, 99.0, writer.progress()), ShareReply::Part);
                self.stage = ShareStage::Writing(writer);
                Ok(reply)
            }
            ShareStage::Fitting { mut fitter, essential, comment } => {
                let Some(mut output) = fitter.step(index, secret_scan)? else {
                    self.stage = ShareStage::Fitting { fitter, essential, comment };
                    return Ok(working(70.0, 99.0, 0.5));
                };
                output.notes.extend((!fitter.has_all(&output, &essential)).then(|| NO_ROOM_FOR_MARKS.to_owned()));
                if let Some(comment) = comment {
                    (output.text, output.words) = (comment.with_link(&output.text), comment.words);
                }
                Ok(ShareReply::Done(output))
            }
        }
    }

    /// The format of the lines, and the most characters that the output may have if it is fitted to a length.
    fn format(&self) -> (ShareFormat, Option<usize>) {
        let chat = ShareFormat::Link(ShareScope::Chat);
        match self.request.form {
            ExportForm::Format(format) if format == chat => (chat, Some(CHAT_LINK_LIMIT)),
            ExportForm::Text(..) => (ShareFormat::Summary, None),
            ExportForm::Format(format) => (format, None),
            ExportForm::Comment(_, max_chars) => (chat, Some(max_chars)),
            ExportForm::EditedComment(destination, _) => (chat, Some(destination.comment_limit())),
            ExportForm::FittedLink(destination) => (chat, Some(destination.link_limit())),
            _ => (ShareFormat::Pointer, None),
        }
    }

    fn start(&mut self, log_ref: LogRef, cache: &mut ShareCache) -> Result<ShareReply, ShareError> {
        let (request, index, (format, limit)) = (&self.request, log_ref.index, self.format());
        if let Some(progress) = cache.scan_step(log_ref)? {
            return Ok(working(0.0, 40.0, progress));
        }
        let has_digest = needs_digest(log_ref, format);
        let needs_copy = has_digest || format == ShareFormat::Summary;
        if needs_copy && let Some(progress) = cache.mask_step(log_ref, &request.masking)? {
            return Ok(working(40.0, 70.0, progress));
        }
        let (secret_scan, masked_log) = (&cache.secret_scan, cache.masked(log_ref));
        let mut masker = cache.masker().filter(|_| needs_copy).map_or_else(|| Masker::new(&request.masking), Ok)?;
        if let ExportForm::Texts(texts) = &request.form {
            let texts = texts.iter().map(|text| masker.mask_text(secret_scan, text)).collect();
            return Ok(ShareReply::Done(ShareOutput { texts, ..output_with_secrets(masker, String::new()) }));
        }
        let mut masked = MaskedLink::new(&request.link, masker, secret_scan, index)?;
        if let ExportForm::Text(scope, max_chars) = request.form {
            let MaskedLink { link, mut masker, notes } = masked;
            let mask = &mut |text: &str| masker.mask_text(secret_scan, text);
            // The lines are chosen in the original, because the view's queries may name a secret.
            let (text, lines) = text::write([log_ref, masked_log], &request.link.view, &link, scope, max_chars, mask)?;
            masker.list_placeholders_in(&text);
            let is_excerpt = lines < index.columns.len();
            return Ok(ShareReply::Done(ShareOutput {
                text,
                lines,
                is_excerpt,
                notes,
                ..output_with_secrets(masker, link.name)
            }));
        }
        let Some(scope) = format.scope() else {
            return Ok(ShareReply::Done(match format {
                ShareFormat::Summary => summary(masked, masked_log, cache),
                _ => pointer(masked, &request.base, cache),
            }));
        };
        let mask = &mut |text: &str| masked.masker.mask_text(secret_scan, text);
        let comment = match &request.form {
            &ExportForm::Comment(destination, max_chars) => {
                let mut writer = SummaryWriter::new(masked_log, &masked.link, mask, destination);
                Some(Comment::write(&mut writer, destination, &self.fingerprint, max_chars))
            }
            ExportForm::EditedComment(destination, words) => {
                let words = words.split('\n').map(&mut *mask).collect::<Vec<_>>().join("\n");
                Some(Comment::new(words, *destination, &self.fingerprint))
            }
            _ => None,
        };
        let limit = limit.map(|limit| comment.as_ref().map_or(limit, |comment| comment.link_room(limit)));
        if comment.is_some() && request.link.view.selection.is_none() && !request.link.view.is_filtered() {
            // The comment is about the cause or the first finding, which is where a log opens by itself.
            masked.link.at = None;
        }
        let carrier = Carrier {
            logs: [log_ref, masked_log],
            cache,
            view: &request.link.view,
            base: &request.base,
            fingerprint: &self.fingerprint,
        };
        self.stage = match limit {
            None => ShareStage::Writing(carrier.writer(format, scope, masked)?.into()),
            Some(limit) => {
                let (fitter, essential) = carrier.fitter(masked, limit)?;
                ShareStage::Fitting { fitter: fitter.into(), essential, comment }
            }
        };
        Ok(working(70.0, 99.0, 0.0))
    }
}

fn pointer(mut masked: MaskedLink, base: &str, cache: &ShareCache) -> ShareOutput {
    let breaks_address = masked.mask_address(&cache.secret_scan);
    let MaskedLink { link, masker, notes } = masked;
    ShareOutput { text: link_url(base, &link), breaks_address, notes, ..output_with_secrets(masker, link.name) }
}

fn summary(MaskedLink { link, mut masker, .. }: MaskedLink, masked_log: LogRef, cache: &ShareCache) -> ShareOutput {
    let text = SummaryWriter::new(
        masked_log,
        &link,
        &mut |text| masker.mask_text(&cache.secret_scan, text),
        Destination::GitHub,
    )
    .full();
    masker.list_placeholders_in(&text);
    ShareOutput { text, ..output_with_secrets(masker, link.name) }
}
