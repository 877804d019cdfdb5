//! A failed run: each failed test, task and step, with the lines that say why.

mod failed_steps;
mod failed_tests;
mod other_trouble;
mod work;

use logpleat_model::{LineNo, Section, SortOn};

use self::work::FailedWork;
use crate::analysis::{
    chapter::outline::RunVerdict,
    finding::{
        Candidate, FindingContext,
        candidate::first_distinct,
        evidence::{BuildOutput, OutputLine, passage::Passage},
        limits::{MAX_EVIDENCE, failure::*},
    },
    message::RunOutcome,
};

/// The lines that the line model chooses among. Returns `None` unless the run failed.
#[cfg(feature = "fitting")]
pub fn read_output(context: &FindingContext) -> Option<BuildOutput> {
    FailedRun::read(context).map(|run| run.output)
}

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let Some(mut run) = FailedRun::read(context) else { return Vec::new() };
    context.line_model.score(&mut run.output);
    let mut candidates = run.test_candidates();
    // A step's summary, and then any further tests, follow the likeliest failures.
    let mut tiers: Vec<u8> = (0..candidates.len()).map(|at| if at < BEFORE_STEP_SUMMARY { 0 } else { 2 }).collect();
    for step in 0..run.output.steps.len() {
        if let Some((candidate, is_summary)) = run.step_candidate(step, &candidates) {
            candidates.push(candidate);
            tiers.push(is_summary.into());
        }
    }
    let mut ordered: Vec<(u8, Candidate)> = tiers.into_iter().zip(candidates).collect();
    ordered.sort_on(|(tier, candidate)| (*tier, -(candidate.probability * 1e4) as i64, candidate.line()));
    let mut candidates: Vec<Candidate> = ordered.into_iter().map(|(_, candidate)| candidate).collect();
    run.add_verdict_lines(&mut candidates);
    let other_trouble = run.other_trouble(&candidates);
    candidates.extend(other_trouble);
    candidates
}

struct FailedRun<'c, 'a> {
    context: &'c FindingContext<'a>,
    verdict: RunVerdict,
    work: FailedWork<'a>,
    output: BuildOutput,
}

impl<'c, 'a> FailedRun<'c, 'a> {
    fn read(context: &'c FindingContext<'a>) -> Option<Self> {
        let verdict = context.verdict.filter(|verdict| verdict.outcome != RunOutcome::Passed)?;
        let work = FailedWork::of(context);
        let mut steps: Vec<_> = work.steps.iter().map(|step| step.start..=step.end).collect();
        if steps.is_empty() {
            steps.push(1..=context.index.columns.len());
        }
        let tests: Vec<&Section> = work.tests.iter().map(|test| test.fullest).collect();
        Some(Self { output: BuildOutput::read(context, steps, &tests), context, verdict, work })
    }

    fn line(&self, at: usize) -> &OutputLine {
        &self.output.lines[at]
    }

    fn is_same_passage(&self, one: usize, other: usize) -> bool {
        self.line(one).line.abs_diff(self.line(other).line) <= PASSAGE_LINES
    }

    /// The candidates among `positions`, the likeliest first.
    fn ranked(&self, positions: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut ranked: Vec<usize> = positions.filter(|&at| self.line(at).probability > 0.0).collect();
        let merit = |line: &OutputLine| line.probability * if line.is_trouble() { 1.0 } else { PLAIN_LINE_FACTOR };
        ranked.sort_on(|&at| std::cmp::Reverse(merit(self.line(at)).to_bits()));
        ranked
    }

    /// The evidence for a passage, best first: its message and subject, the likeliest line elsewhere, what finishes the
    /// message, and other likely or nearby lines.
    fn evidence(&self, passage: &Passage, name: Option<LineNo>, ranked: &[usize]) -> Vec<LineNo> {
        let line = |at: usize| self.line(at).line;
        let floor = self.line(ranked[0]).probability * MIN_EVIDENCE_RATIO;
        let likely = || ranked.iter().copied().filter(|&at| self.line(at).probability >= floor).map(line);
        let lead = [line(passage.message)].into_iter().chain(passage.subject.map(line)).chain(name);
        let rest = passage.continuation.iter().copied().chain(passage.place).map(line);
        let is_elsewhere = |&at: &usize| {
            line(at).abs_diff(line(passage.message)) > NEIGHBOUR_LINES && self.line(at).probability >= floor
        };
        let elsewhere = self.ranked(ranked.iter().copied().filter(is_elsewhere)).first().copied().map(line);
        let lead = first_distinct(lead.chain(likely()), 2).into_iter().chain(elsewhere).chain(likely().take(3));
        let is_near = |&other: &LineNo| other.abs_diff(line(passage.message)) <= PASSAGE_LINES;
        // Around a vague message, any line may help.
        let is_vague = !self.line(passage.message).kind.is_error();
        let near =
            ranked.iter().copied().filter(|&at| is_vague || self.line(at).is_trouble()).map(line).filter(is_near);
        first_distinct(
            first_distinct(lead, 3)
                .into_iter()
                .chain(rest)
                .chain(likely())
                .chain(near)
                .chain(passage.context.map(line)),
            MAX_EVIDENCE,
        )
    }

    /// Whether the line belongs to a failed test or task.
    fn is_in_test(&self, line: LineNo) -> bool {
        let tests = &self.work.tests;
        tests[..tests.partition_point(|test| test.fullest.start <= line)]
            .last()
            .is_some_and(|test| test.fullest.contains(line))
    }
}
