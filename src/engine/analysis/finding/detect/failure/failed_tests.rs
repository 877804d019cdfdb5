//! A candidate for each reason that tests and tasks failed for.

use std::ops::Range;

use logpleat_model::{LineNo, Section, SortOn};

use super::{FailedRun, work::FailedTest};
use crate::analysis::{
    finding::{
        Candidate, Facts,
        candidate::{Cause, FailureFacts, Reason, Work, first_distinct},
        evidence::{
            OutputLine,
            passage::{Passage, signature},
        },
        limits::{MAX_EVIDENCE, failure::*},
    },
    message::{Role, RunOutcome},
};

/// A failed test with the lines that explain it.
struct ExplainedTest<'t, 'a> {
    test: &'t FailedTest<'a>,
    name: LineNo,
    reason: Option<Reason>,
    evidence: Vec<LineNo>,
    probability: f32,
}

impl<'a> FailedRun<'_, 'a> {
    pub(super) fn test_candidates(&self) -> Vec<Candidate> {
        let signature = |test: &ExplainedTest| test.reason.as_ref().map(|reason| reason.signature);
        let mut groups: Vec<Vec<ExplainedTest>> = Vec::new();
        let mut tests: Vec<ExplainedTest> = self.work.tests.iter().map(|test| self.explain(test)).collect();
        // A runner may list the tests that failed alike, and report on them once under the last.
        for at in (1..tests.len()).rev() {
            let [listed, next] = [at - 1, at].map(|at| tests[at].test.fullest);
            if tests[at - 1].reason.is_none()
                && listed.start + 1 == next.start
                && is_match!(self.context.log.example(listed.start), r"^ *FAIL +\S+ > ")
            {
                let evidence =
                    tests[at].evidence.iter().take(1).chain(&tests[at - 1].evidence).chain(&tests[at].evidence);
                (tests[at - 1].evidence, tests[at - 1].reason) =
                    (evidence.copied().collect(), tests[at].reason.clone());
            }
        }
        for test in tests {
            match groups.iter_mut().find(|group| signature(&group[0]) == signature(&test)) {
                Some(group) => group.push(test),
                None => groups.push(vec![test]),
            }
        }
        let probability = |group: &[ExplainedTest]| group.iter().map(|test| test.probability).sum::<f32>();
        // Failures with no reason line go last.
        groups.sort_on(|group| (group[0].reason.is_none(), std::cmp::Reverse(probability(group).to_bits())));
        let propose = |group: &Vec<ExplainedTest>| {
            let first = &group[0];
            let facts = Facts::Failure(FailureFacts {
                work: Some(Work::of(first.test.named)),
                outcome: Some(RunOutcome::Failed),
                limit_line: None,
                cause: first.reason.clone().map_or(Cause::NoOutput, |reason| Cause::Stated { reason, alike: 0 }),
                count: group.len() as u32,
                is_count_partial: self.work.is_partial,
            });
            let others = group[1..].iter().take(2).map(|other| other.name);
            let lines =
                first_distinct(first.evidence.iter().copied(), MAX_EVIDENCE - others.len()).into_iter().chain(others);
            let probability = if first.reason.is_some() { probability(group) } else { 0.0 };
            Candidate { probability, ..Candidate::new(facts, lines) }.problem_if(true)
        };
        groups.iter().map(propose).collect()
    }

    fn explain<'t>(&self, test: &'t FailedTest<'a>) -> ExplainedTest<'t, 'a> {
        let section = test.fullest;
        let ranges = self.positions_of(section);
        let positions = || ranges.iter().flat_map(Clone::clone);
        let short_title = section.title.split(' ').next_back().unwrap_or_default();
        let near_failure =
            section.failure_line.into_iter().flat_map(|focus| self.output.positions(focus, section.end.min(focus + 4)));
        let named = positions().take(4).chain(near_failure).find(|&at| self.line(at).text.contains(short_title));
        let name = named.map(|at| self.line(at).line).or(section.failure_line).unwrap_or(section.start);
        let is_name = |at: usize| {
            let line = self.line(at);
            (section.titled_by_line && line.line == section.start)
                || (line.text.contains(short_title) && (line.kind == Role::FailedTest || !line.is_trouble()))
        };
        let mut ranked = self.ranked(positions().filter(|&at| !is_name(at)));
        self.put_report_first(section, &mut ranked);
        let passage = ranked.first().map(|&best| {
            let within = ranges.iter().find(|range| range.contains(&best)).cloned().unwrap_or(best..best + 1);
            Passage { subject: None, ..Passage::around(&self.output, best, within) }
        });
        let own = passage.as_ref().map_or(vec![name], |passage| self.evidence(passage, Some(name), &ranked));
        // A runner may report the failure twice: in its summary, and where it happened in the output.
        let repeat = passage.as_ref().and_then(|passage| {
            let message = self.line(passage.message);
            positions()
                .map(|at| self.line(at))
                .rfind(|other| other.text.trim() == message.text.trim())
                .map(|other| other.line)
        });
        let reports = test
            .announcements
            .first()
            .copied()
            .into_iter()
            .chain(repeat)
            .chain(section.failure_line)
            .chain(self.repeated_trouble(positions()))
            .chain((name == section.start + 1).then_some(section.start));
        let (lead, rest) = own.split_at(own.len().min(4));
        ExplainedTest {
            test,
            name,
            reason: passage.map(|passage| passage.reason(&self.output)),
            evidence: lead.iter().copied().chain(reports).chain(rest.iter().copied()).collect(),
            probability: positions().map(|at| self.line(at).probability).sum(),
        }
    }

    /// The first line of the trouble that a test printed most often, if any repeats.
    fn repeated_trouble(&self, positions: impl Iterator<Item = usize>) -> Option<LineNo> {
        let mut lines: Vec<(u64, LineNo)> = positions
            .map(|at| self.line(at))
            .filter(|line| line.is_trouble())
            .map(|line| (signature(line), line.line))
            .collect();
        lines.sort_unstable();
        let repeats = lines.chunk_by(|one, next| one.0 == next.0).filter(|alike| alike.len() >= MIN_TROUBLE_REPEATS);
        repeats.max_by_key(|alike| (alike.len(), std::cmp::Reverse(alike[0].1))).map(|alike| alike[0].1)
    }

    /// A runner's own report of a failure comes before what the test printed: the last block of lines that the runner
    /// marks, or the errors just after the line that says that the test failed.
    fn put_report_first(&self, test: &Section, ranked: &mut [usize]) {
        let mut marked: Vec<usize> = ranked.iter().copied().filter(|&at| self.line(at).kind == Role::Marked).collect();
        marked.sort_unstable();
        let last_marked = marked.chunk_by(|one, next| one + 2 >= *next).next_back().map(|block| block[0]);
        let failure_line = test.failure_line.unwrap_or(test.start);
        let is_reported = |line: &OutputLine| {
            line.kind == Role::Crash
                || (line.is_trouble() && (failure_line..failure_line + REPORT_LINES).contains(&line.line))
        };
        ranked.sort_on(|&at| (Some(at) != last_marked, !is_reported(self.line(at))));
    }

    /// The positions of a test's lines, in all the sections of its interleaved output.
    fn positions_of(&self, test: &Section) -> Vec<Range<usize>> {
        let positions = |section: &Section| self.output.positions(section.start, section.end);
        match test.interleave_id {
            None => vec![positions(test)],
            interleave_id => self
                .context
                .sections
                .iter()
                .filter(|section| section.interleave_id == interleave_id)
                .map(positions)
                .collect(),
        }
    }
}
