//! Notices for the likely lines of a failed run that no failure cites.

use logpleat_model::LineNo;

use super::FailedRun;
use crate::{
    analysis::{
        finding::{
            Candidate, Facts,
            evidence::{
                OutputLine,
                passage::{Passage, signature},
            },
            limits::failure::*,
        },
        message::{Message, Role, Says},
    },
    read::text::english,
};

impl FailedRun<'_, '_> {
    /// Likely lines that no failure cites, as notices.
    pub(super) fn other_trouble(&self, failures: &[Candidate]) -> Vec<Candidate> {
        if !self.verdict.is_stated {
            return Vec::new();
        }
        let mut cited: Vec<LineNo> = failures.iter().flat_map(|failure| failure.evidence.clone()).collect();
        let is_cited = |line: &&OutputLine| cited.contains(&line.line);
        let mut signatures: Vec<u64> = self.output.lines.iter().filter(is_cited).map(signature).collect();
        let is_reason =
            |line: &&OutputLine| failures.iter().any(|failure| failure.evidence.first() == Some(&line.line));
        let reasons = self.output.lines.iter().filter(is_reason).map(|line| line.text.trim_start_matches("E ").trim());
        let reasons: Vec<&str> = reasons.filter(|reason| reason.contains(' ')).collect();
        let last = self.output.steps.last().map_or(0, |step| *step.end());
        let all = self.ranked(
            self.output
                .positions(1, last)
                .filter(|&at| !self.is_in_test(self.line(at).line) && !self.line(at).has_passed())
                .filter(|&at| !self.is_under_warning(at)),
        );
        let is_in_step = |line: &OutputLine| self.output.steps.iter().any(|step| step.contains(&line.line));
        let is_likely = |line: &OutputLine| {
            line.probability >= MIN_OTHER_PROBABILITY || (line.kind == Role::Diagnostic && is_in_step(line))
        };
        let mut candidates = Vec::new();
        for &best in all.iter().filter(|&&at| is_likely(self.line(at))) {
            let line = self.line(best);
            let is_new = !cited.contains(&line.line)
                && !signatures.contains(&signature(line))
                && !self.follows_cited_diagnostic(best, &cited);
            // A runner's summary may join a class and its test in another way than its report does.
            let text = line.text.replace("::", ".");
            let names_test = || self.work.tests.iter().any(|test| text.contains(&test.named.title.replace("::", ".")));
            let repeats_reason = || reasons.iter().any(|reason| line.text.contains(reason));
            let is_clear = line.kind.is_error()
                || line.kind == Role::FailedTest
                || Message::of_text(&line.text).says(Says::Failure);
            let is_whole = english::plain_words(&line.text).nth(2).is_some();
            if candidates.len() == MAX_OTHER_TROUBLE
                || !is_new
                || !line.is_trouble()
                || !is_clear
                || !is_whole
                || names_test()
                || repeats_reason()
            {
                continue;
            }
            let passage = Passage::around(&self.output, best, 0..self.output.lines.len());
            let is_related = |&at: &usize| {
                let other = self.line(at);
                !cited.contains(&other.line)
                    && (other.line.abs_diff(line.line) <= PASSAGE_LINES || other.shape_first == line.shape_first)
            };
            let related: Vec<usize> = all.iter().copied().filter(is_related).collect();
            let evidence = self.evidence(&passage, None, &related);
            if !cited.contains(&evidence[0]) {
                let facts = Facts::OtherTrouble(passage.reason(&self.output));
                cited.extend(&evidence);
                signatures.push(signature(line));
                candidates.push(Candidate { probability: line.probability, ..Candidate::new(facts, evidence) });
            }
        }
        candidates
    }

    /// Whether the line at `at` is indented under a warning, as the code that a warning quotes is.
    fn is_under_warning(&self, at: usize) -> bool {
        let indentation = |line: &OutputLine| line.text.len() - line.text.trim_start().len();
        at.checked_sub(1).map(|above| self.line(above)).is_some_and(|above| {
            above.kind == Role::Warning
                && above.line + 1 == self.line(at).line
                && indentation(above) < indentation(self.line(at))
        })
    }

    /// Whether the line at `at` is one more error of a compiler's run, which a finding cites already.
    fn follows_cited_diagnostic(&self, at: usize, cited: &[LineNo]) -> bool {
        let is_same_run = |line: &&OutputLine| !matches!(line.kind, Role::Consequence | Role::Tally | Role::Command);
        let (before, after) = self.output.lines.split_at(at);
        let mut run = before.iter().rev().take_while(is_same_run).chain(after.iter().take_while(is_same_run));
        self.line(at).kind == Role::Diagnostic
            && run.any(|line| line.kind == Role::Diagnostic && cited.contains(&line.line))
    }
}
