//! Crashes, fatal errors and out-of-memory kills in a build that did not fail.

use logpleat_model::{Level, LineNo, SortOn, Status};

use crate::{
    analysis::{
        errors::ErrorGroup,
        finding::{Candidate, Facts, FindingContext, limits::crash::*},
        message::{CrashKind, Message, RunOutcome, Trouble},
    },
    read::record::LineKind,
};

pub fn find<'a>(context: &FindingContext<'a>) -> Vec<Candidate> {
    let index = context.index;
    let outcome = context.verdict.map(|verdict| verdict.outcome);
    // In a failed build, the line model weighs crashes beside every other line.
    if outcome.is_some_and(|outcome| outcome != RunOutcome::Passed) {
        return Vec::new();
    }
    // A crash inside a test that has a status is left to that status: a test that passed meant to have it.
    let is_judged = |line: LineNo| {
        let before = &context.sections[..context.sections.partition_point(|section| section.start <= line)];
        before
            .iter()
            .rev()
            .any(|section| section.contains(line) && (section.status.is_some() || section.exemption.is_some()))
    };
    let has_passed = outcome == Some(RunOutcome::Passed)
        || context.sections.iter().any(|section| section.status == Some(Status::Passed));
    let unjudged = |(id, group): (usize, &'a ErrorGroup)| {
        let members =
            index.records(group.first..=group.last).filter(|&line| context.errors.id_of(index, line) == Some(id));
        let lines: Vec<LineNo> = members.skip_while(|&line| is_judged(line)).take(3).collect();
        Some((Message::at(index, *lines.first()?).crash()?, group, lines))
    };
    let mut groups: Vec<(usize, &ErrorGroup)> = context.errors.all.iter().enumerate().collect();
    groups.retain(|(_, group)| group.kind == Trouble::Crash || group.level == Some(Level::Fatal));
    // In a log full of fatal errors, true crashes come first, and then the commonest messages.
    groups.sort_on(|(_, group)| (group.kind != Trouble::Crash, std::cmp::Reverse(group.count)));
    let propose = |(kind, group, lines): (CrashKind, &ErrorGroup, Vec<LineNo>)| {
        let first = lines[0];
        let facts = Facts::Crash { kind, first, count: group.count };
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
        Candidate::new(facts, evidence).problem_if(!has_passed).covering(context.pattern(first))
    };
    groups.into_iter().filter_map(unjudged).take(MAX_FINDINGS).map(propose).collect()
}
