//! A candidate for each failed step, or for the whole run if it has no steps.

use std::ops::Range;

use logpleat_model::{LineNo, SortOn};

use super::FailedRun;
use crate::analysis::{
    chapter::outline::run_verdict::LAST_ERROR_LINES,
    finding::{
        Candidate, Facts,
        candidate::{Cause, FailureFacts, Work, magnitude},
        evidence::{
            OutputLine,
            passage::{Passage, signature},
        },
        limits::{MAX_EVIDENCE, failure::*},
    },
    message::{Grade, Gravity, Role, RunOutcome},
};

impl FailedRun<'_, '_> {
    /// Returns a candidate for a failed step's output outside its failed tests, and whether it only sums those up.
    /// `earlier` are the candidates so far.
    pub(super) fn step_candidate(&self, step: usize, earlier: &[Candidate]) -> Option<(Candidate, bool)> {
        let (lines, section) = (&self.output.steps[step], self.work.steps.get(step).copied());
        let within = self.output.positions(*lines.start(), *lines.end());
        let is_free = |&at: &usize| {
            let line = self.line(at).line;
            !self.is_in_test(line) && !earlier.iter().any(|candidate| candidate.evidence.contains(&line))
        };
        let mut ranked = self.ranked(within.clone().filter(is_free));
        if !self.verdict.is_stated {
            // The errors that the failure was inferred from come first.
            let tail = self.output.lines.len().saturating_sub(LAST_ERROR_LINES);
            ranked.retain(|&at| self.line(at).is_trouble());
            ranked.sort_on(|&at| at < tail && self.line(at).kind != Role::Diagnostic);
            ranked.first()?;
        }
        let ends_run =
            section.is_none_or(|step| step.unfinished || self.verdict.line.is_some_and(|line| step.contains(line)));
        let outcome = if ends_run { self.verdict.outcome } else { RunOutcome::Failed };
        let was_stopped = matches!(outcome, RunOutcome::Cancelled | RunOutcome::TimedOut);
        let is_summary = !was_stopped && self.is_explained_by_tests(step, &ranked, earlier);
        let is_tally = |&at: &usize| self.line(at).kind == Role::Tally && !self.line(at).has_passed();
        let tally = within.clone().filter(is_tally).rfind(is_free);
        if is_summary {
            // Beside its failed tests, only a step's count of them speaks for it.
            let tally = section.and(tally)?;
            ranked.retain(|&at| self.line(at).is_trouble() && self.is_same_passage(at, tally));
            ranked.insert(0, tally);
        }
        // Plain output after a count of errors is not what was counted.
        if let Some(tally) = tally
            && ranked.first().is_some_and(|&best| best > tally)
            && ranked.iter().all(|&at| at == tally || !self.line(at).is_trouble())
        {
            ranked.sort_on(|&at| at != tally);
        }
        let has_reason = match outcome {
            RunOutcome::Failed => ranked.iter().any(|&at| self.line(at).is_trouble()),
            RunOutcome::Unfinished => ranked.first().is_some_and(|&best| self.line(best).is_trouble()),
            _ => false,
        };
        if !has_reason && section.is_none() && outcome == RunOutcome::Failed && !earlier.is_empty() {
            // The failed tests already say that the run failed.
            return None;
        }
        let (cause, mut evidence) =
            if has_reason { self.stated_cause(&ranked, within) } else { self.last_output(within, &ranked) };
        if let Some(tally) = tally {
            evidence.insert(evidence.len().min(MAX_EVIDENCE - 3), self.line(tally).line);
        }
        evidence.extend(section.map(|step| step.start));
        if ends_run {
            evidence.extend(self.verdict.line);
        }
        let facts = Facts::Failure(FailureFacts {
            work: section.map(Work::of),
            outcome: self.verdict.is_stated.then_some(outcome),
            limit_line: if outcome == RunOutcome::TimedOut { self.verdict.line } else { None },
            cause,
            count: 1,
            is_count_partial: false,
        });
        let probability = if was_stopped { 1.0 } else { self.best_passage_probability(&ranked) };
        let candidate = Candidate { probability, ..Candidate::new(facts, evidence) }.problem_if(true);
        Some((if self.verdict.is_stated { candidate } else { self.describe_doubt(candidate, ranked[0]) }, is_summary))
    }

    /// With no verdict, the ranker decides whether the error at `best` is a failure.
    fn describe_doubt(&self, candidate: Candidate, best: usize) -> Candidate {
        let (context, line) = (self.context, self.line(best));
        let has_own_times = context.has_clock && !context.index.is_stamped_output();
        let lines_after = self.output.lines.len() - best;
        candidate
            .with("output-error", true)
            .with("output-of-a-tool", !has_own_times && context.runs.len() == 1)
            .with("output-diagnostic", line.kind == Role::Diagnostic)
            .with("output-states-error", line.kind.is_error())
            .with("output-ends-there", 1.0 - magnitude(lines_after as u32, 100))
            .with("output-gravity", Gravity::of(&line.text).at_least(Grade::Symptom))
    }

    fn best_passage_probability(&self, ranked: &[usize]) -> f32 {
        ranked.iter().filter(|&&at| self.is_same_passage(at, ranked[0])).map(|&at| self.line(at).probability).sum()
    }

    /// Whether the failed tests in a step say more than its other lines, which are `ranked`.
    fn is_explained_by_tests(&self, step: usize, ranked: &[usize], tests: &[Candidate]) -> bool {
        let lines = &self.output.steps[step];
        let has_reason =
            |test: &Candidate| matches!(test.facts, Facts::Failure(FailureFacts { cause: Cause::Stated { .. }, .. }));
        let Some(&best) = ranked.first() else { return tests.iter().any(|test| lines.contains(&test.line())) };
        let in_tests = self.output.lines.iter().filter(|line| lines.contains(&line.line) && self.is_in_test(line.line));
        let repeats_tests = matches!(self.line(best).kind, Role::Tally | Role::FailedTest);
        // Past the tests that were examined, the step's lines belong to other failed tests.
        tests.iter().any(|test| has_reason(test) && lines.contains(&test.line()))
            && (repeats_tests
                || self.work.is_partial
                || self.best_passage_probability(ranked) <= in_tests.map(|line| line.probability).sum())
    }

    fn stated_cause(&self, ranked: &[usize], within: Range<usize>) -> (Cause, Vec<LineNo>) {
        let passage = Passage::around(&self.output, ranked[0], within.clone());
        let (message, reason) = (self.line(passage.message), passage.reason(&self.output));
        let is_alike = |&at: &usize| {
            let other = self.line(at);
            other.kind == Role::Diagnostic && other.text != message.text && signature(other) == signature(message)
        };
        let mut alike: Vec<&str> = within.clone().filter(is_alike).map(|at| self.line(at).text.as_str()).collect();
        alike.sort_on(|text| *text);
        alike.dedup();
        // The first of many errors may have led to the rest, however little the model makes of it.
        let first = within.map(|at| self.line(at)).find(|first| message.kind.is_error() && first.kind == message.kind);
        let mut evidence = self.evidence(&passage, None, ranked);
        evidence.insert(evidence.len().min(MAX_EVIDENCE / 2), first.map_or(message.line, |first| first.line));
        (Cause::Stated { reason, alike: alike.len() as u32 }, evidence)
    }

    fn last_output(&self, within: Range<usize>, ranked: &[usize]) -> (Cause, Vec<LineNo>) {
        let end = self.verdict.line.filter(|end| within.clone().any(|at| self.line(at).line == *end));
        let is_output = |line: &&OutputLine| {
            !matches!(line.kind, Role::Consequence | Role::Advice | Role::Command)
                && end.is_none_or(|end| line.line < end)
        };
        let latest_first = || self.output.lines[within.clone()].iter().rev();
        let mut last_lines = latest_first().filter(is_output).map(|line| line.line);
        let Some(line) = last_lines.next() else {
            // The script is all there is to show.
            let step_start = latest_first().next_back().map(|first| first.line);
            return (Cause::NoOutput, step_start.into_iter().chain(latest_first().map(|line| line.line)).collect());
        };
        let silence =
            end.and_then(|end| self.context.log.time_between(line, end)).filter(|&silence| silence >= MIN_SILENCE);
        let has_failed = matches!(self.verdict.outcome, RunOutcome::Failed | RunOutcome::Unfinished);
        let likeliest = ranked.iter().take(if has_failed { 1 } else { 0 }).map(|&at| self.line(at).line);
        let evidence = [line].into_iter().chain(likeliest).chain(end).chain(last_lines.take(3));
        (Cause::LastOutput { line, silence }, evidence.collect())
    }

    /// Cites each failed step's command and exit code with its lowest finding on the first screen.
    pub(super) fn add_verdict_lines(&self, candidates: &mut [Candidate]) {
        for (step, lines) in self.output.steps.iter().enumerate() {
            let within = self.output.positions(*lines.start(), *lines.end());
            let exit =
                self.output.lines[within].iter().rfind(|line| line.kind == Role::Consequence).map(|line| line.line);
            let ending: Vec<LineNo> =
                self.work.steps.get(step).map(|step| step.start).into_iter().chain(exit).collect();
            let mut shown = candidates.iter_mut().take(logpleat_model::FIRST_FINDINGS);
            if let Some(Candidate { evidence, .. }) =
                shown.rfind(|candidate| candidate.evidence.first().is_some_and(|line| lines.contains(line)))
            {
                let first = evidence[0];
                evidence.retain(|line| *line == first || !ending.contains(line));
                evidence.truncate(MAX_EVIDENCE - ending.len());
                evidence.extend(ending.into_iter().filter(|&line| line != first));
            }
        }
    }
}
