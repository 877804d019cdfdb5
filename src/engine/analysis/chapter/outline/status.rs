//! Propagates failures up the tree and exemptions down it, and finds the failure to open the log at.

use logpleat_model::{Exemption, LineNo, RowKey, Section, SectionKind, Status};

use super::{RunVerdict, run_verdict::LAST_ERROR_LINES};
use crate::{
    analysis::message::{Message, RunOutcome},
    read::{dialect::SectionDraft, index::Index},
};

/// The error that failed a step is among its last lines, this many.
const ERROR_LINES: usize = 200;
/// A log opens at a section's header if its failure line is within this many lines, and otherwise at that line.
const SHORT_SECTION_LINES: u32 = 16;

/// `drafts` must be nested and in reading order.
pub fn propagate(drafts: &mut [SectionDraft]) {
    // For each depth, the exemption that applies to failures inside the current section.
    let mut exemptions: Vec<Option<Exemption>> = Vec::new();
    for draft in drafts.iter_mut() {
        exemptions.truncate(draft.depth.into());
        let inherited = exemptions.last().copied().flatten();
        draft.exemption = if draft.status == Some(Status::Failed) { draft.exemption.or(inherited) } else { None };
        exemptions.push(
            draft.exemption.or(inherited).or((draft.status == Some(Status::Passed)).then_some(Exemption::Tolerated)),
        );
    }
    // For each depth, whether a section after the current one, and inside the same parent, has failed.
    let mut has_failed = [false; u8::MAX as usize];
    for draft in drafts.iter_mut().rev() {
        let depth = usize::from(draft.depth);
        if std::mem::take(&mut has_failed[depth + 1]) {
            draft.status = Some(Status::Failed);
        }
        draft.status = draft.status.or(draft.ended_cleanly.then_some(Status::Passed));
        has_failed[depth] |= draft.status == Some(Status::Failed) && draft.exemption.is_none();
    }
}

/// No tool says how a step that the models found has ended. The last step of a failed run has failed if it ends with an error.
pub fn fail_last_step(drafts: &mut [SectionDraft], verdict: RunVerdict, index: &Index) {
    if verdict.outcome != RunOutcome::Failed || drafts.iter().any(|draft| draft.status == Some(Status::Failed)) {
        return;
    }
    let end = verdict.line.unwrap_or(index.columns.len());
    let is_error = |&line: &LineNo| line != end && Message::at(index, line).is_failure();
    let last = drafts.iter_mut().filter(|draft| draft.start <= end).max_by_key(|draft| draft.start);
    let is_step = |draft: &&mut SectionDraft| {
        draft.kind == SectionKind::Heading && draft.status.is_none() && !draft.title.starts_with("From “")
    };
    if let Some(step) = last.filter(is_step).filter(|step| end <= step.end + LAST_ERROR_LINES as LineNo)
        && let Some(error) = (step.start + 1..=step.end.min(end)).rev().take(ERROR_LINES).find(is_error)
    {
        (step.status, step.failure_line) = (Some(Status::Failed), Some(error));
    }
}

/// Returns the row of the first innermost failure. Within the same step, one with output is preferred.
pub fn first_failure(sections: &[Section]) -> Option<RowKey> {
    let is_innermost = |at: usize| {
        !sections[at + 1..].iter().take_while(|inner| inner.depth > sections[at].depth).any(Section::has_failed)
    };
    let failures =
        (0..sections.len()).filter(|&at| sections[at].has_failed() && is_innermost(at)).map(|at| &sections[at]);
    let first = failures.clone().next()?;
    let stage = sections.iter().rfind(|stage| stage.kind == SectionKind::Stage && stage.contains(first.start));
    let nearby = failures.take_while(|failure| stage.is_none_or(|stage| stage.contains(failure.start))).take(200);
    let chosen = nearby.clone().find(|failure| failure.lines() > 2).unwrap_or(first);
    Some(
        chosen
            .failure_line
            .filter(|&line| line >= chosen.start + SHORT_SECTION_LINES)
            .map_or(chosen.key(), RowKey::line),
    )
}

/// Marks every failure as tolerated, for a run that passed.
pub fn tolerate_failures(sections: &mut [Section]) {
    for section in sections.iter_mut().filter(|section| section.has_failed()) {
        (section.exemption, section.suggested_open) = (Some(Exemption::Tolerated), false);
    }
}
