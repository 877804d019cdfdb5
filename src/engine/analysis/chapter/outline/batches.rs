//! Groups a long run of passed or skipped tests or tasks under one section.

use logpleat_model::{SectionKind, SortOn, Status, format};

use crate::read::dialect::SectionDraft;

const MIN_TESTS: usize = 6;
const MIN_TASKS: usize = 30;
/// More lines than this between two sections end a batch, so that those lines stay visible.
const MAX_LINES_BETWEEN: u32 = 12;

/// `drafts` must be nested and in reading order. They still are afterwards.
pub fn add_batches(drafts: &mut Vec<SectionDraft>) {
    let is_passed_or_skipped = |draft: &SectionDraft| {
        matches!(draft.kind, SectionKind::Test | SectionKind::Task)
            && matches!(draft.status, Some(Status::Passed | Status::Skipped))
    };
    let (mut batches, mut at) = (Vec::new(), 0);
    while let Some(first) = drafts.get(at) {
        let (mut members, mut next) = (Vec::<&SectionDraft>::new(), at);
        let joins = |draft: &&SectionDraft, last: Option<&&SectionDraft>| {
            is_passed_or_skipped(draft)
                && (draft.depth, draft.kind) == (first.depth, first.kind)
                && last.is_none_or(|last| draft.start <= last.end + 1 + MAX_LINES_BETWEEN)
        };
        while let Some(member) = drafts.get(next).filter(|draft| joins(draft, members.last())) {
            members.push(member);
            next += 1 + drafts[next + 1..].iter().take_while(|inner| inner.depth > first.depth).count();
        }
        if members.len() >= if first.kind == SectionKind::Test { MIN_TESTS } else { MIN_TASKS } {
            batches.push(batch(&members));
            drafts[at..next].iter_mut().for_each(|inside| inside.depth += 1);
            at = next;
        } else {
            at += 1;
        }
    }
    drafts.append(&mut batches);
    drafts.sort_on(|draft| (draft.start, draft.depth));
}

fn batch(members: &[&SectionDraft]) -> SectionDraft {
    let (first, last) = (members[0], members[members.len() - 1]);
    let noun = if first.kind == SectionKind::Test { "test" } else { "task" };
    let mut counted = foldhash::HashSet::default();
    let distinct: Vec<&&SectionDraft> = members
        .iter()
        .filter(|member| member.interleave_id.is_none_or(|interleave_id| counted.insert(interleave_id)))
        .collect();
    let skipped = distinct.iter().filter(|member| member.status == Some(Status::Skipped)).count() as u32;
    let (passed, count) = (distinct.len() as u32 - skipped, |count: u32| format::count(count, noun));
    let title = match (passed, skipped) {
        (_, 0) => format!("{} passed", count(passed)),
        (0, _) => format!("{} skipped", count(skipped)),
        _ => format!("{} passed, {} skipped", count(passed), format::number(skipped)),
    };
    SectionDraft {
        status: Some(if passed > 0 { Status::Passed } else { Status::Skipped }),
        depth: first.depth,
        ..SectionDraft::new(SectionKind::Batch, title, first.start, last.end)
    }
}
