//! Decides whether a run passed or failed. The run's own last verdict outranks the status of its sections.

use logpleat_model::{LineNo, Section, SectionKind, Status};

use crate::{
    analysis::message::{Message, Role, RunOutcome, Says, Verdict, VerdictScope},
    read::{index::Index, text},
};

/// A verdict is looked for in this many last lines with text, because tools print clean-up after it.
const TAIL_LINES: usize = 60;
/// A step that is open at the end has ended if one of its last lines is a verdict.
const OPEN_STEP_TAIL_LINES: usize = 5;
/// Plain output with no verdict went wrong if an error is among this many last lines.
pub const LAST_ERROR_LINES: usize = 12;
const MAX_TEXT_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunVerdict {
    pub outcome: RunOutcome,
    /// The line that states the outcome.
    pub line: Option<LineNo>,
    /// False if the outcome is only inferred from an error in the output.
    pub is_stated: bool,
    /// The index of the step that was running when the run stopped.
    pub open_step: Option<usize>,
}

struct TailLine {
    line: LineNo,
    text: String,
    verdict: Option<Verdict>,
}

impl TailLine {
    /// The role is found on demand, because few lines need it and the first call compiles many patterns.
    fn role(&self) -> Role {
        Message::of_text(&self.text).role()
    }

    fn is_error(&self) -> bool {
        Message::of_text(&self.text).ends_in_error(self.role())
    }
}

/// Returns `None` for a log that is not a run, or does not show how it ended.
pub fn decide(index: &Index, sections: &[Section]) -> Option<RunVerdict> {
    let tail = read_tail(index, index.columns.len());
    let is_step = |section: &Section| section.kind == SectionKind::Stage;
    let open_step = sections.iter().rposition(|section| is_step(section) && section.unfinished);
    let stated =
        |outcome: RunOutcome, line: Option<LineNo>| Some(RunVerdict { outcome, line, is_stated: true, open_step });

    // Of several jobs in one log, the last one's success says nothing of the others.
    let has_other_jobs = !index.files.is_empty() || has_failed_job(index);
    if let Some((outcome, line)) =
        job_verdict(&tail).filter(|verdict| verdict.0 != RunOutcome::Passed || !has_other_jobs)
    {
        // A job that failed by itself may have left an earlier step's marker unclosed.
        let open_step = if outcome == RunOutcome::Failed { None } else { open_step };
        return Some(RunVerdict { outcome, line: Some(line), is_stated: true, open_step });
    }
    if let Some(step) = sections.iter().rfind(|section| is_step(section) && section.has_failed()) {
        let (outcome, line) = job_verdict(&read_tail(index, step.end)).unzip();
        let line = line.filter(|&line| step.contains(line));
        let outcome = line.and(outcome).unwrap_or(RunOutcome::Failed);
        return Some(RunVerdict { outcome, line: line.or(step.failure_line), is_stated: true, open_step: None });
    }
    let has_failed_work = sections.iter().any(|section| {
        section.has_failed() && !matches!(section.kind, SectionKind::Phase | SectionKind::Object | SectionKind::Run)
    });
    if has_other_jobs && has_failed_work {
        return stated(RunOutcome::Failed, None);
    }
    if open_step.is_some() {
        let last = last_verdict(&tail[..tail.len().min(OPEN_STEP_TAIL_LINES)], false);
        return last.map_or(stated(RunOutcome::Unfinished, None), |(outcome, line)| stated(outcome, Some(line)));
    }
    if is_from_logger(index) && !sections.iter().any(is_step) {
        return if has_failed_work { stated(RunOutcome::Failed, None) } else { None };
    }
    let has_passed_to_the_end = sections.iter().any(|step| {
        is_step(step)
            && step.status == Some(Status::Passed)
            && tail.first().is_some_and(|last| step.contains(last.line))
    });
    if has_passed_to_the_end {
        return stated(RunOutcome::Passed, None);
    }
    match last_verdict(&tail, has_failed_work) {
        Some((outcome, line)) => stated(outcome, Some(line)),
        None if has_failed_work => stated(RunOutcome::Failed, None),
        None => has_error(index, &tail).then_some(RunVerdict {
            outcome: RunOutcome::Failed,
            line: None,
            is_stated: false,
            open_step,
        }),
    }
}

/// Whether any line says that a whole job failed.
fn has_failed_job(index: &Index) -> bool {
    let suspects =
        index.shapes.all.iter().map(|shape| &shape.example).filter(|text| {
            ["Job failed", "ERROR: Job failed", "Finished: F"].iter().any(|start| text.starts_with(start))
        });
    suspects.filter_map(|text| Message::of_text(text).verdict()).any(|verdict| verdict.scope == VerdictScope::Job)
}

/// Reads the last [`TAIL_LINES`] lines with text up to `last`, the latest first.
fn read_tail(index: &Index, last: LineNo) -> Vec<TailLine> {
    let (columns, mut reader, is_from_logger) = (&index.columns, index.reader(), is_from_logger(index));
    let read = |line: LineNo| {
        let (text, has_long_header) = reader
            .with_record(line, |record| {
                (
                    record.short_header().to_owned() + text::head(&record.plain_message(), MAX_TEXT_BYTES),
                    record.has_long_header(),
                )
            })
            .ok()?;
        let message = Message::of_text(&text);
        // What a logger says of a job is about one of the program's own jobs.
        let is_logged = is_from_logger && has_long_header && columns.level(line).is_some();
        Some(TailLine {
            line,
            verdict: message.verdict().filter(|verdict| !is_logged || verdict.scope != VerdictScope::Job),
            text,
        })
    };
    (1..=last).rev().filter(|&line| columns.shape(line).is_some()).take(TAIL_LINES).filter_map(read).collect()
}

/// Returns the last verdict on the whole job. A time-out is preferred to the plain failure that may follow it.
fn job_verdict(tail: &[TailLine]) -> Option<(RunOutcome, LineNo)> {
    let of_job = |line: &TailLine| {
        line.verdict.filter(|verdict| verdict.scope == VerdictScope::Job).map(|verdict| (verdict.outcome, line.line))
    };
    let last = tail.iter().find_map(of_job)?;
    let stopped = |outcome: RunOutcome| tail.iter().filter_map(of_job).find(|verdict| verdict.0 == outcome);
    if last.0 == RunOutcome::Passed { Some(last) } else { stopped(RunOutcome::TimedOut).or(Some(last)) }
}

/// The last verdict of a command, or the last count of failures. A success does not count if an error follows it.
fn last_verdict(tail: &[TailLine], has_failed_work: bool) -> Option<(RunOutcome, LineNo)> {
    let (mut passed_count_line, mut error_follows) = (None, false);
    for line in tail {
        match line.verdict {
            Some(Verdict { outcome: RunOutcome::Passed, .. }) if error_follows => return None,
            // A program that was told to stop has not failed.
            Some(_) if Message::of_text(&line.text).says(Says::Interrupt) => {}
            // One suite that passed says nothing of the others.
            Some(Verdict { outcome: RunOutcome::Passed, scope: VerdictScope::Tally }) => {
                passed_count_line = passed_count_line.or(Some(line.line))
            }
            Some(Verdict { outcome: RunOutcome::Passed, .. }) => return Some((RunOutcome::Passed, line.line)),
            Some(Verdict { outcome, .. }) if !matches!(line.role(), Role::Passed | Role::Command | Role::Warning) => {
                let is_summary = line.verdict.is_some_and(|verdict| verdict.scope == VerdictScope::Tally);
                if passed_count_line.is_none() || is_summary {
                    return Some((outcome, line.line));
                }
            }
            _ => error_follows |= passed_count_line.is_none() && line.is_error(),
        }
    }
    if has_failed_work { None } else { passed_count_line.map(|line| (RunOutcome::Passed, line)) }
}

/// Whether a logger wrote much of the log, with a time on each line.
fn is_from_logger(index: &Index) -> bool {
    let lines = index.columns.len();
    !index.is_stamped_output() && index.stats.headed_lines.min(index.stats.clock.timed_lines) > lines / 5
}

/// Whether a compiler reported an error, or the output ends with one.
fn has_error(index: &Index, tail: &[TailLine]) -> bool {
    // A crash or an exception with no build around it is a program's, and other detectors report it.
    let is_error =
        |line: &TailLine| line.is_error() && !matches!(line.role(), Role::Crash | Role::Exception | Role::Assertion);

    tail.iter().take(LAST_ERROR_LINES).any(is_error)
        || index.shapes.all.iter().any(|shape| Message::of(shape).says(Says::Diagnostic))
}
