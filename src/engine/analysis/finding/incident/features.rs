//! Describes an incident by a few named yes-or-no features. The engine and the fitting tool both use this code.
//!
//! There are few labelled logs, so no feature is a word of the log, and a scale is a series of thresholds.

use logpleat_model::{Level, LineNo};

use super::Incident;
use crate::analysis::{
    chapter::{
        part::START_UP,
        run::{RunEnding, run_of},
    },
    errors::ErrorGroup,
    finding::FindingContext,
    message::{Message, Says, Trouble},
};

/// A shutdown is announced within this many records before the errors that it brings.
const SHUTDOWN_RECORDS: usize = 30;
/// Far from the end of a run, it must be within this many.
const JUST_AFTER_RECORDS: usize = 4;
/// A run's first records, up to this many, count as its start-up if it never says that it is ready.
const START_UP_RECORDS: usize = 60;
/// An error is shortly before a crash if at most this many lines lie between.
const CRASH_LEAD_LINES: LineNo = 100;

/// `all` has every incident of the log, in order.
pub fn describe(incident: &Incident, all: &[Incident], context: &FindingContext) -> Vec<&'static str> {
    let (index, lead) = (context.index, incident.lead);
    let lines = u64::from(index.columns.len());
    let own_lines: u64 = incident
        .groups
        .iter()
        .map(|(_, group)| u64::from(group.count) * u64::from(index.columns.record_end(group.first) - group.first + 1))
        .sum();
    let percent = |line: LineNo| u64::from(line) * 100 / lines;
    let last = incident.groups.iter().map(|(_, group)| index.columns.record_end(group.last)).max().unwrap_or(lead.last);
    let lasted = lead.gaps.times().map(|(from, to)| to - from);
    let is_only_in_start_ups =
        incident.runs_ended == 0 && is_in_start_up(context, lead.first) && is_in_start_up(context, lead.last);
    let is_ongoing = lead.is_due_again(index) && !is_only_in_start_ups;
    let telling_lines =
        || [lead.first, lead.cause()].into_iter().chain(incident.groups.iter().take(4).map(|group| group.1.first));
    let says = |what: Says| telling_lines().any(|line| Message::at(index, line).says(what));
    let peers = || all.iter().filter(|other| other.lead.is_error() == lead.is_error());

    let is_crash =
        |other: &&Incident| other.groups.iter().any(|(_, group)| group.kind == Trouble::Crash) || other.ends_last_run;
    let runs = context.runs.len() as u32;
    let rest = context.log.times.zip(lead.gaps.times()).map(|(all, own)| all.1 - own.1);
    let has_stopped =
        rest.zip(lasted).is_some_and(|(rest, lasted)| rest >= 60_000 && rest > lasted * 10) && incident.runs_ended == 0;
    let features = [
        ("incident", true),
        ("complaint", lead.kind >= Trouble::Complaint),
        ("error", lead.is_error()),
        ("exception", lead.kind >= Trouble::Exception),
        ("crash", incident.groups.iter().any(|(_, group)| group.kind == Trouble::Crash)),
        ("fatal-level", lead.level == Some(Level::Fatal)),
        ("below-error-level", lead.level.is_some_and(|level| level < Level::Error)),
        ("below-warning-level", lead.level.is_some_and(|level| level < Level::Warn)),
        ("own-frame", lead.trace.as_ref().is_some_and(|trace| !trace.own_frames.is_empty())),
        ("several-messages", incident.groups.len() > 1 && lead.is_error()),
        ("count-2", lead.count >= 2 && lead.count > runs),
        ("count-8", lead.count >= 8 && lead.count > runs),
        ("count-30", lead.count >= 30 && lead.count > runs),
        ("share-2%", own_lines * 50 >= lines && own_lines > 3),
        ("share-15%", own_lines * 100 >= lines * 15),
        ("over-a-minute", lead.count > 2 && lasted.is_some_and(|lasted| lasted >= 60_000)),
        ("ongoing", is_ongoing),
        ("ongoing-from-the-start", is_ongoing && percent(lead.first) < 5),
        ("in-last-tenth", percent(last) >= 90),
        ("only-in-first-half", percent(last) < 50),
        ("ends-a-run", incident.runs_ended > 0),
        ("ends-several-runs", incident.runs_ended > 1),
        ("last-words-of-runs", incident.last_words > 1),
        ("ends-the-log", incident.ends_last_run),
        ("not-in-last-run", run_of(context.runs, last).end < index.columns.len()),
        ("only-in-start-ups", is_only_in_start_ups),
        ("after-shutdown", follows_shutdown(context, lead)),
        (
            "before-crash",
            lead.is_error()
                && all
                    .iter()
                    .filter(is_crash)
                    .any(|crash| (last + 1..=last + CRASH_LEAD_LINES).contains(&crash.first())),
        ),
        ("commonest", lead.count > 1 && peers().all(|other| other.lead.count <= lead.count)),
        ("beside-stronger", all.iter().any(|other| other.lead.kind > lead.kind && other.lead.is_error())),
        ("among-many", peers().nth(10).is_some()),
        ("says-unavailable", says(Says::Failure)),
        ("says-gives-up", says(Says::GivesUp)),
        ("says-harmless", says(Says::Retry)),
        ("says-retry", says(Says::Retry)),
        ("once-a-run", runs > 2 && lead.count <= runs && lead.count * 2 > runs && incident.runs_ended == 0),
        ("stopped-long-ago", has_stopped),
        ("log-ends-in-shutdown", matches!(context.runs[runs as usize - 1].ending, Some(RunEnding::Shutdown(_)))),
        ("harmless-and-handled", says(Says::Retry) && !incident.ends_last_run && lead.kind < Trouble::Crash),
        ("lone", lead.count == 1 && incident.groups.len() == 1 && incident.runs_ended == 0),
        (
            "brief",
            lasted.is_some_and(|lasted| lasted < 5000)
                && rest.is_some_and(|rest| rest >= 60_000)
                && incident.runs_ended == 0,
        ),
        ("mild", !lead.is_error() && !says(Says::Failure) && !says(Says::GivesUp)),
        ("unlevelled-complaint", lead.level.is_none() && !lead.is_error()),
    ];
    features.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}

fn is_in_start_up(context: &FindingContext, line: LineNo) -> bool {
    let run = run_of(context.runs, line);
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

pub(super) fn follows_shutdown(context: &FindingContext, group: &ErrorGroup) -> bool {
    let run = run_of(context.runs, group.first);

    let is_near_end = context.index.records(group.first..=run.end).nth(SHUTDOWN_RECORDS).is_none();
    matches!(run.ending, Some(RunEnding::Shutdown(line)) if line < group.first)
        || context
            .index
            .records(run.start..=group.first)
            .rev()
            .take(if is_near_end { SHUTDOWN_RECORDS } else { JUST_AFTER_RECORDS })
            .any(|line| Message::at(context.index, line).says(Says::Shutdown))
}
