//! Describes a group of errors for the ranker: what its message means, and what happened around it.
//!
//! No feature is a word of the log. The engine and the fitting tool both use this code.

use logpleat_model::{Level, LineNo};

use super::scene::{Scene, Suspect};
use crate::analysis::{
    chapter::{
        part::START_UP,
        run::{RunEnding, run_of},
    },
    finding::candidate::{Feature, magnitude},
    message::{Grade, Message, Says, Trouble},
};

/// A shutdown is announced within this many records before the errors that it brings.
const SHUTDOWN_RECORDS: usize = 30;
/// Far from the end of a run, it must be within this many.
const JUST_AFTER_RECORDS: usize = 4;
/// A run's first records, up to this many, count as its start-up if it never says that it is ready.
const START_UP_RECORDS: usize = 60;
/// Records are counted up to this many after a group.
const MAX_RECORDS_AFTER: u32 = 300;

fn flags<const COUNT: usize>(flags: [(&'static str, bool); COUNT]) -> [Feature; COUNT] {
    flags.map(|(name, holds)| (name, holds.into()))
}

impl Scene<'_, '_> {
    pub(super) fn describe(&self, suspect: &Suspect) -> Vec<Feature> {
        [self.meaning(suspect), self.extent(suspect), self.place(suspect)].concat()
    }

    fn meaning(&self, suspect: &Suspect) -> Vec<Feature> {
        let (Suspect { group, gravity, .. }, level) = (suspect, suspect.group.level);
        let grades = [
            ("amiss", gravity.at_least(Grade::Amiss)),
            ("symptom", gravity.at_least(Grade::Symptom)),
            ("failure", gravity.at_least(Grade::Failure)),
            ("fatal", gravity.at_least(Grade::Fatal).sqrt()),
            ("outbreak-gravity", self.outbreak(suspect).map(|other| other.gravity.mean()).fold(0.0, f32::max) / 4.0),
        ];
        let form = flags([
            ("incident", true),
            ("error", group.is_error()),
            ("crash", group.kind == Trouble::Crash),
            ("fatal-level", level == Some(Level::Fatal)),
            ("below-warning-level", level.is_some_and(|level| level < Level::Warn)),
            ("no-level-or-trace", level.is_none() && group.kind < Trouble::Exception),
            ("own-frame", group.trace.as_ref().is_some_and(|trace| !trace.own_frames.is_empty())),
        ]);
        [&grades[..], &form].concat()
    }

    /// How much of the log it takes up, and whether it goes on.
    fn extent(&self, suspect: &Suspect) -> Vec<Feature> {
        let (context, group, symptom) = (self.context, suspect.group, suspect.gravity.at_least(Grade::Symptom));
        let (columns, runs) = (&context.index.columns, context.runs.len() as u32);
        let own_lines = group.count as f32 * (columns.record_end(group.first) - group.first + 1) as f32;
        let (count, share) =
            (magnitude(group.count / runs, 100), magnitude(100.0 * own_lines / columns.len() as f32, 50));
        let lasted = group.gaps.times().map_or(0, |(from, to)| (to - from) / 1000);
        let rest = context.log.times.zip(group.gaps.times()).map_or(0, |(all, own)| (all.1 - own.1) / 1000);
        let is_ongoing = group.is_due_again(context.index) && group.count > runs;
        let sizes = [
            ("count", count),
            ("count-of-symptom", count * symptom),
            ("share", share),
            ("share-of-symptom", share * symptom),
            ("lasted", magnitude(lasted as f32, 3600)),
            ("quiet-after", magnitude(rest as f32, 3600)),
            ("ongoing-symptom", f32::from(is_ongoing) * symptom),
        ];
        let course = flags([
            ("replaces", suspect.replaces.is_some()),
            ("recovers", suspect.recovery.is_some()),
            ("stopped-long-ago", rest >= 60 && rest > lasted * 10 && suspect.runs_ended == 0),
        ]);
        [&sizes[..], &course].concat()
    }

    /// Where it lies in the runs.
    fn place(&self, suspect: &Suspect) -> Vec<Feature> {
        let (context, group, index) = (self.context, suspect.group, self.context.index);
        let (runs, run, lines) = (context.runs, run_of(context.runs, group.last), index.columns.len());
        let after = index.records(group.last + 1..=run.end).take(MAX_RECORDS_AFTER as usize);
        let ordinary_after = after.clone().filter(|&line| context.errors.id_of(index, line).is_none()).count();
        let near_end = 1.0 - magnitude(ordinary_after as u32, MAX_RECORDS_AFTER);
        let near_failure = near_end * f32::from(run.last_error().is_some());
        let errors_before =
            self.suspects.iter().filter(|other| other.id < suspect.id && other.group.is_error()).count();
        let runs_ended: u32 = self.outbreak(suspect).map(|other| other.runs_ended).sum();
        let last_error = runs.last().and_then(|run| run.last_error());
        let shares = [
            ("first-place", group.first as f32 / lines as f32),
            ("last-place", index.columns.record_end(group.last) as f32 / lines as f32),
            ("symptom-near-end", near_end * suspect.gravity.at_least(Grade::Symptom)),
            ("near-end-of-failed-run", near_failure),
            ("error-near-end-of-failed-run", near_failure * f32::from(group.is_error())),
            ("errors-before", magnitude(errors_before as u32, 30)),
            ("last-words-of-runs", magnitude(suspect.last_words.saturating_sub(1), 3)),
            ("runs-ended", magnitude(runs_ended, 4)),
        ];
        let order = flags([
            ("ends-the-log", self.outbreak(suspect).any(|other| Some(other.id) == last_error)),
            ("not-in-last-run", run.end < lines),
            (
                "only-in-start-ups",
                runs_ended == 0 && self.is_in_start_up(group.first) && self.is_in_start_up(group.last),
            ),
            ("ready-after", after.clone().any(|line| Message::at(index, line).says(Says::Ready))),
            ("after-shutdown", self.follows_shutdown(group.first)),
        ]);
        [&shares[..], &order].concat()
    }

    fn is_in_start_up(&self, line: LineNo) -> bool {
        let (context, run) = (self.context, run_of(self.context.runs, line));
        let later = &context.sections[context.sections.partition_point(|section| section.start < run.start)..];
        match later.iter().take_while(|section| run.contains(section.start)).find(|section| section.title == START_UP) {
            Some(phase) => line <= phase.end,
            None => {
                run.has_start
                    && context.index.records(run.start..=line).nth(START_UP_RECORDS).is_none()
                    && line - run.start < (run.end - run.start) / 2
            }
        }
    }

    fn follows_shutdown(&self, line: LineNo) -> bool {
        let (index, run) = (self.context.index, run_of(self.context.runs, line));
        let is_near_end = index.records(line..=run.end).nth(SHUTDOWN_RECORDS).is_none();
        let reach = if is_near_end { SHUTDOWN_RECORDS } else { JUST_AFTER_RECORDS };
        matches!(run.ending, Some(RunEnding::Shutdown(start)) if start < line)
            || index
                .records(run.start..=line)
                .rev()
                .take(reach)
                .any(|line| Message::at(index, line).says(Says::Shutdown))
    }
}
