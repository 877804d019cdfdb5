//! Propagates failures up the tree and exemptions down it, and finds the failure to open the log at.

use logpleat_model::{Exemption, LineNo, RowKey, Section, SectionKind, Status};

use crate::{analysis::chapter::part::is_from_title, read::dialect::SectionDraft};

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

/// No tool says how a step that the models found has ended. It failed if it holds the `cause` of a failed run, and no other
/// follows it.
pub fn fail_last_steps(sections: &mut [Section], cause: LineNo) {
    let work = || sections.iter().filter(|section| section.kind != SectionKind::Surround);
    let Some(last) = work().map(|section| section.start).max().filter(|_| !work().any(Section::has_failed)) else {
        return;
    };
    let has_failed = |step: &&mut Section| {
        let is_named = step.kind == SectionKind::Heading && !is_from_title(&step.title);
        is_named && step.status.is_none() && step.contains(cause) && last <= step.end
    };
    for step in sections.iter_mut().filter(has_failed) {
        (step.status, step.failure_line) = (Some(Status::Failed), Some(cause));
    }
}

/// Marks every failure as tolerated, for a run that passed.
pub fn tolerate_failures(sections: &mut [Section]) {
    for section in sections.iter_mut().filter(|section| section.has_failed()) {
        (section.exemption, section.suggested_open) = (Some(Exemption::Tolerated), false);
    }
}
