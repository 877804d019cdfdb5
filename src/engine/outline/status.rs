//! Carries failures up the tree and excuses down it, and finds the failure to open at.

use logpleat_model::{Exemption, RowKey, Section, SectionKind, Status};

use crate::dialect::SectionDraft;

/// In a longer section, the line that says that it failed would be off the screen.
const SHORT_SECTION_LINES: u32 = 16;

pub fn settle(drafts: &mut [SectionDraft]) {
    // By depth, the excuse that failures inside the current section have.
    let mut excuses: Vec<Option<Exemption>> = Vec::new();
    for draft in drafts.iter_mut() {
        excuses.truncate(draft.depth.into());
        let inherited = excuses.last().copied().flatten();
        draft.excuse = draft.excuse.or(inherited).filter(|_| draft.status == Some(Status::Failed));
        excuses.push(
            draft.excuse.or(inherited).or((draft.status == Some(Status::Passed)).then_some(Exemption::Tolerated)),
        );
    }
    // By depth, whether a section that lies after the current one and inside its parent has failed.
    let mut has_failed = [false; u8::MAX as usize];
    for draft in drafts.iter_mut().rev() {
        let depth = usize::from(draft.depth);
        if std::mem::take(&mut has_failed[depth + 1]) {
            draft.status = Some(Status::Failed);
        }
        draft.status = draft.status.or(draft.is_quiet.then_some(Status::Passed));
        has_failed[depth] |= draft.status == Some(Status::Failed) && draft.excuse.is_none();
    }
}

/// In the first top-level section that failed, the first failure with something to read and no other inside it.
pub fn first_failure(sections: &[Section]) -> Option<RowKey> {
    let is_innermost = |at: usize| {
        !sections[at + 1..].iter().take_while(|inner| inner.depth > sections[at].depth).any(Section::has_failed)
    };
    let failures =
        (0..sections.len()).filter(|&at| sections[at].has_failed() && is_innermost(at)).map(|at| &sections[at]);
    let first = failures.clone().next()?;
    let stage = sections.iter().rfind(|stage| stage.kind == SectionKind::Stage && stage.contains(first.start));
    let nearby = failures.take_while(|failure| stage.is_none_or(|stage| stage.contains(failure.start))).take(200);
    let telling = nearby.clone().find(|failure| failure.lines() > 2).unwrap_or(first);
    Some(
        telling.focus.filter(|&focus| focus >= telling.start + SHORT_SECTION_LINES).map_or(telling.key(), RowKey::line),
    )
}

/// A run that passed has tolerated every failure inside it.
pub fn tolerate_failures(sections: &mut [Section]) {
    for section in sections.iter_mut().filter(|section| section.has_failed()) {
        (section.excuse, section.suggested_open) = (Some(Exemption::Tolerated), false);
    }
}
