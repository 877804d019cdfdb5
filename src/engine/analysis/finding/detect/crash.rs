//! Crashes, fatal errors and out-of-memory kills in a build that did not fail.

use logpleat_model::{Level, LineNo, SortOn, Status};

use crate::{
    analysis::{
        finding::{
            Candidate, Facts, FindingContext,
            weights::{Feature, crash::*},
        },
        message::{CrashKind, RunOutcome, crash_kind},
    },
    read::{
        index::{Shape, ShapeId},
        record::LineKind,
    },
};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let index = context.index;
    let outcome = context.verdict.map(|verdict| verdict.outcome);
    // In a failed build, the line model weighs crashes beside every other line.
    if outcome.is_some_and(|outcome| outcome != RunOutcome::Passed) {
        return Vec::new();
    }
    let kind = |shape: &Shape| {
        let is_fatal = shape.level == Some(Level::Fatal) && shape.count > 0;
        crash_kind(&shape.example).or(is_fatal.then_some(CrashKind::Fatal))
    };
    let kinds: Vec<Option<CrashKind>> = index.shapes.all.iter().map(kind).collect();
    // A crash inside a test that has a status is left to that status: a test that passed meant to have it.
    let is_judged = |line: LineNo| {
        let before = &context.sections[..context.sections.partition_point(|section| section.start <= line)];
        before
            .iter()
            .rev()
            .any(|section| section.contains(line) && (section.status.is_some() || section.excuse.is_some()))
    };
    let mut crashes: Vec<(ShapeId, Vec<LineNo>, u32)> = Vec::new();
    let has_passed = outcome == Some(RunOutcome::Passed)
        || context.sections.iter().any(|section| section.status == Some(Status::Passed));
    for line in 1..=if kinds.iter().any(Option::is_some) { index.columns.len() } else { 0 } {
        let Some(shape) = index.columns.shape(line).filter(|&shape| kinds[shape as usize].is_some()) else { continue };
        let same = |known: ShapeId| {
            known == shape
                || (index.columns.record_shape(line).is_some()
                    && context.patterns.of_shape(known) == context.patterns.of_shape(shape)
                    && index.shapes.get(known).count > 0)
        };
        let has_room = crashes.len() < MAX_MESSAGES;
        match crashes.iter_mut().find(|crash| same(crash.0)) {
            Some(crash) => {
                crash.2 += 1;
                if crash.1.len() < 3 {
                    crash.1.push(line);
                }
            }
            None if has_room && !is_judged(line) => crashes.push((shape, vec![line], 1)),
            None => {}
        }
    }
    // In a log full of fatal errors, true crashes come first, and then the commonest messages.
    crashes.sort_on(|crash| (crash_kind(&index.shapes.get(crash.0).example).is_none(), std::cmp::Reverse(crash.2)));
    let propose = |(shape, lines, count): &(ShapeId, Vec<LineNo>, u32)| {
        let first = lines[0];
        let facts = Facts::Crash { kind: kinds[*shape as usize].unwrap_or(CrashKind::Crash), first, count: *count };
        let before = if index.columns.kind(first) == LineKind::Crash {
            (1..first).rev().take(5).find(|&line| index.columns.record_shape(line).is_some())
        } else {
            None
        };
        let is_severe = |&line: &LineNo| {
            index.columns.level(line) >= Some(Level::Error) && index.columns.time(line) == index.columns.time(first)
        };
        let after = (first + 1..=index.columns.len()).take(3).take_while(is_severe);
        let evidence = [first]
            .into_iter()
            .chain(context.explanation(first))
            .chain(after)
            .chain(before)
            .chain(lines.iter().copied());
        Candidate::new(facts, Feature::Crash, evidence).problem_if(!has_passed).covering(context.pattern(first))
    };
    crashes.iter().take(MAX_FINDINGS).map(propose).collect()
}
