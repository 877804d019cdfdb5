//! Gathers a long run of tests or tasks that did not fail under one row.

use logpleat_model::{SectionKind, Status, wording};

use super::Node;
use crate::dialect::Draft;

const MIN_TESTS: usize = 6;
const MIN_TASKS: usize = 30;
/// More lines than this between two are worth seeing.
const MAX_LINES_BETWEEN: u32 = 12;

pub fn gather(nodes: Vec<Node>) -> Vec<Node> {
    let is_calm = |node: &Node| {
        matches!(node.draft.kind, SectionKind::Test | SectionKind::Task)
            && matches!(node.draft.status, Some(Status::Passed | Status::Skipped))
    };
    let (mut batches, mut at) = (Vec::new(), 0);
    while let Some(first) = nodes.get(at) {
        let (mut members, mut next) = (Vec::<&Draft>::new(), at);
        let joins = |node: &&Node, last: Option<&&Draft>| {
            is_calm(node)
                && (node.depth, node.draft.kind) == (first.depth, first.draft.kind)
                && last.is_none_or(|last| node.draft.start <= last.end + 1 + MAX_LINES_BETWEEN)
        };
        while let Some(member) = nodes.get(next).filter(|node| joins(node, members.last())) {
            members.push(&member.draft);
            next += 1 + nodes[next + 1..].iter().take_while(|inner| inner.depth > first.depth).count();
        }
        let is_batch = members.len() >= if first.draft.kind == SectionKind::Test { MIN_TESTS } else { MIN_TASKS };
        batches.extend(is_batch.then(|| (at..next, Node { draft: batch(&members), depth: first.depth })));
        at = if is_batch { next } else { at + 1 };
    }

    let mut gathered = Vec::with_capacity(nodes.len() + batches.len());
    let (mut batches, mut inside_until) = (batches.into_iter().peekable(), 0);
    for (at, node) in nodes.into_iter().enumerate() {
        if let Some((range, batch)) = batches.next_if(|batch| batch.0.start == at) {
            gathered.push(batch);
            inside_until = range.end;
        }
        gathered.push(Node { depth: node.depth + u8::from(at < inside_until), ..node });
    }
    gathered
}

fn batch(members: &[&Draft]) -> Draft {
    let (first, last) = (members[0], members[members.len() - 1]);
    let noun = if first.kind == SectionKind::Test { "test" } else { "task" };
    let mut counted = foldhash::HashSet::default();
    let distinct: Vec<&&Draft> =
        members.iter().filter(|member| member.strand.is_none_or(|strand| counted.insert(strand))).collect();
    let skipped = distinct.iter().filter(|member| member.status == Some(Status::Skipped)).count() as u32;
    let (passed, count) = (distinct.len() as u32 - skipped, |count: u32| wording::count(count, noun));
    let title = match (passed, skipped) {
        (_, 0) => format!("{} passed", count(passed)),
        (0, _) => format!("{} skipped", count(skipped)),
        _ => format!("{} passed, {} skipped", count(passed), wording::number(skipped)),
    };
    Draft {
        status: Some(if passed > 0 { Status::Passed } else { Status::Skipped }),
        ..Draft::new(SectionKind::Batch, title, first.start, last.end)
    }
}
