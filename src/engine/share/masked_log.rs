//! Builds a masked copy of the log, and indexes and analyses it again.
//!
//! Titles, templates and quotes are shortened, and the masker cannot recognise part of a secret. Summaries and
//! excerpts therefore take them from this copy, which has no secrets left to cut in two. Its findings are the
//! original's, because placeholders may group differently from the values that they stand for.

use std::{borrow::Cow, rc::Rc};

use logpleat_model::LineNo;

use super::{edited_source::EditedSource, mask::Masker, secret::SecretScan};
use crate::{
    analysis::{
        Analyser, Analysis,
        finding::{Candidate, LogText, render},
        message,
    },
    explore::view::LogRef,
    read::{
        index::{DecodedText, Gap, Index, IndexFinisher, StepStatus},
        source::ReadError,
        text,
    },
};

const STEP_BYTES: usize = 1 << 20;

type AnalysedCopy = (Box<Index>, Box<Analysis>);

pub struct MaskedLog {
    pub masker: Masker,
    stage: MaskingStage,
}

enum MaskingStage {
    /// The edits so far, and the number of lines that have been masked.
    Masking(EditedSource, LineNo),
    Reading(Box<Index>),
    Finishing(Box<Index>, IndexFinisher),
    Analysing(Box<Index>, Box<Analyser>),
    /// `None` if the log has nothing to mask.
    Done(Option<AnalysedCopy>),
}

impl MaskedLog {
    pub fn new(index: &Index, masker: Masker, secret_scan: &SecretScan) -> Self {
        let source = EditedSource::new(index.text.source.clone());
        let stage =
            if masker.may_mask(secret_scan) { MaskingStage::Masking(source, 0) } else { MaskingStage::Done(None) };
        Self { masker, stage }
    }

    /// Returns whether the copy is finished. `log_ref` must have the index that was passed to `new`.
    pub fn step(&mut self, log_ref: LogRef, secret_scan: &SecretScan) -> Result<bool, ReadError> {
        let original = log_ref.index;
        self.stage = match std::mem::replace(&mut self.stage, MaskingStage::Done(None)) {
            MaskingStage::Masking(mut source, done) if done < original.columns.len() => {
                let done = mask_lines(&mut source, original, done, &mut self.masker, secret_scan)?;
                MaskingStage::Masking(source, done)
            }
            MaskingStage::Masking(source, _) if source.is_unchanged() => MaskingStage::Done(None),
            MaskingStage::Masking(source, _) => {
                let move_gap = |gap: &Gap| Gap { offset: source.edited_offset(gap.offset), ..gap.clone() };
                let gaps = original.gaps.iter().map(move_gap).collect();
                let text = DecodedText { source: Rc::new(source), is_unconverted: false, ..original.text.clone() };
                let mut index = Index::new(text, original.profile.clone(), gaps);
                index.digest.clone_from(&original.digest);
                MaskingStage::Reading(index.into())
            }
            MaskingStage::Reading(index) if index.is_complete() => {
                MaskingStage::Finishing(index, IndexFinisher::new(message::urgency))
            }
            MaskingStage::Reading(mut index) => {
                index.read_chunk(STEP_BYTES)?;
                MaskingStage::Reading(index)
            }
            MaskingStage::Finishing(mut index, mut finisher) => match finisher.step(&mut index)? {
                StepStatus::Ended => MaskingStage::Analysing(index, Box::new(Analyser::new())),
                _ => MaskingStage::Finishing(index, finisher),
            },
            MaskingStage::Analysing(index, mut analyser) => match analyser.step(&index)? {
                StepStatus::Ended => {
                    let mut copy = (index, analyser.take());
                    adopt_findings(&mut copy, log_ref, &mut self.masker, secret_scan);
                    MaskingStage::Done(Some(copy))
                }
                _ => MaskingStage::Analysing(index, analyser),
            },
            done @ MaskingStage::Done(_) => done,
        };
        Ok(matches!(self.stage, MaskingStage::Done(_)))
    }

    /// Returns the progress from 0 to 1.
    pub fn progress(&self, original: &Index) -> f64 {
        let share = |lines: LineNo| f64::from(lines) / f64::from(original.columns.len().max(1));
        match &self.stage {
            MaskingStage::Masking(_, done) => 0.4 * share(*done),
            MaskingStage::Reading(index) => 0.4 + 0.4 * share(index.columns.len()),
            _ => 0.9,
        }
    }

    /// Returns the finished copy, unless the log has nothing to mask.
    pub fn copy(&self) -> Option<&AnalysedCopy> {
        if let MaskingStage::Done(copy) = &self.stage { copy.as_ref() } else { None }
    }

    /// Returns the masker, and the copy unless the log has nothing to mask.
    pub fn finish(self) -> (Masker, Option<AnalysedCopy>) {
        (self.masker, if let MaskingStage::Done(copy) = self.stage { copy } else { None })
    }
}

/// Gives the copy the findings of the original. They quote lines by number, and so quote the copy's.
fn adopt_findings(
    (index, analysis): &mut AnalysedCopy,
    original: LogRef,
    masker: &mut Masker,
    secret_scan: &SecretScan,
) {
    let Some(Analysis { candidates, patterns, split, set_aside, overview, .. }) = original.analysis else { return };
    let log = LogText::new(index);
    let adopt = |candidate: &Candidate| {
        let lines = candidate.evidence.iter().filter_map(|&line| log.read(line, |record| record.body.to_owned()));
        let around =
            analysis.sections().iter().filter(|section| candidate.evidence.iter().any(|&line| section.contains(line)));
        let shown = lines.chain(around.map(|section| section.title.clone())).collect::<Vec<_>>().join("\n");
        let mut adopted = candidate.clone();
        adopted.facts.texts_mut().into_iter().for_each(|text| *text = masker.mask_extract(secret_scan, text, &shown));
        let own_pattern = |&id| analysis.patterns.of_line(index, patterns.get(id).first);
        adopted.covering(candidate.patterns.iter().filter_map(own_pattern))
    };
    analysis.candidates = candidates.iter().map(adopt).collect();
    analysis.set_aside.clone_from(set_aside);
    analysis.overview.causes = overview.causes.iter().map(|cause| render::evidence(cause.line, &log)).collect();
    analysis.show_findings(index, None);
    if !split.is_empty() {
        analysis.set_split(index, &masker.mask_text(secret_scan, split));
    }
}

/// Masks some lines after line `done`, and returns the last of them.
fn mask_lines(
    source: &mut EditedSource,
    index: &Index,
    mut done: LineNo,
    masker: &mut Masker,
    secret_scan: &SecretScan,
) -> Result<LineNo, ReadError> {
    let (columns, mut reader) = (&index.columns, index.reader());
    let stop = columns.offset(done + 1) + STEP_BYTES as u64;
    while done < columns.len() && columns.offset(done + 1) < stop {
        done += 1;
        let range = columns.bytes(done);
        let bytes = text::trim_line_end(reader.bytes(range.clone())?, index.profile.terminator);
        if let Cow::Owned(masked) = masker.mask(secret_scan, bytes, Some(done)) {
            source.replace(range.start, bytes, &masked);
        }
    }
    Ok(done)
}
