//! Sections for the runs of a program. Alike runs in a row lie under one section that counts them.

use logpleat_model::{SectionKind, Status, format};

use crate::{
    analysis::{
        chapter::run::{Run, RunEnding},
        errors::ErrorGroups,
    },
    read::{dialect::SectionDraft, index::Index, record::time::DAY_MILLIS},
};

const MIN_ALIKE_RUNS: usize = 3;
/// Up to this many runs are listed one by one, however alike they are.
const MAX_LISTED_RUNS: usize = 5;
/// Runs are alike if they end alike, and none has more than this many times the lines of the first, or the reverse.
const SIZE_FACTOR: u32 = 3;
/// In a log with more runs than this, only the last and the first that failed start open.
const MAX_OPEN_RUNS: usize = 3;

/// Returns no sections for a log of one run.
pub fn drafts(runs: &[Run], index: &Index, errors: &ErrorGroups) -> Vec<SectionDraft> {
    if runs.len() < 2 {
        return Vec::new();
    }
    let (mut reader, mut names) = (index.reader(), foldhash::HashMap::default());
    let mut came_last = vec![0; errors.all.len()];
    runs.iter().filter_map(Run::last_error).for_each(|group| came_last[group] += 1);
    let failure_line = |run: &Run| match run.ending? {
        RunEnding::Error { line, group, is_fatal } => {
            // A runtime prints the exception that nothing caught, and gives it no header.
            let is_uncaught = errors.all[group].trace.is_some() && !index.columns.has_header(line);
            (is_fatal || is_uncaught || errors.all[group].has_ended(came_last[group])).then_some(line)
        }
        RunEnding::Shutdown(_) => None,
    };
    let mut ending = |run: &Run| match run.ending? {
        RunEnding::Error { group, .. } => Some(format!(
            "{} {}",
            if failure_line(run).is_some() { "ended in" } else { "last logged" },
            names.entry(group).or_insert_with(|| errors.all[group].short_name(&mut reader))
        )),
        RunEnding::Shutdown(_) => Some("shut down".to_owned()),
    };
    let is_one_day = index.columns.total().times.is_none_or(|(from, to)| format::same_day(from, to));
    let spans_years = index.columns.total().times.is_some_and(|(from, to)| to - from > 300 * DAY_MILLIS);
    let when = |run: &Run| {
        let (from, _) = run.times.filter(|_| !index.profile.timing.is_uptime)?;
        let day = if is_one_day { String::new() } else { index.stats.clock.date(from, spans_years) };
        Some(day + &format::clock(from)[..5])
    };
    let first_failed = runs.iter().position(|run| failure_line(run).is_some());
    let draft = |parts: [Option<String>; 3], first: usize, last: usize| SectionDraft {
        status: failure_line(&runs[last]).map(|_| Status::Failed),
        starts_open: Some(
            runs.len() <= MAX_OPEN_RUNS
                || last + 1 == runs.len()
                || first_failed.is_some_and(|at| (first..=last).contains(&at)),
        ),
        rank: 0,
        ..SectionDraft::new(
            SectionKind::Run,
            parts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            runs[first].start,
            runs[last].end,
        )
    };
    let mut drafts = Vec::new();
    let mut first = 0;
    while first < runs.len() {
        let count = runs[first..].iter().take_while(|run| are_alike(&runs[first], run)).count();
        let count = if count >= MIN_ALIKE_RUNS && runs.len() > MAX_LISTED_RUNS { count } else { 1 };
        if count > 1 {
            let name = format!("Runs {} to {}", first + 1, first + count);
            let alike = ending(&runs[first]).map(|ending| format!("all {count} {ending}"));
            drafts.push(SectionDraft {
                times: runs[first]
                    .times
                    .zip(runs[first + count - 1].times)
                    .map(|(first, last)| (first.0, last.1))
                    .filter(|(from, to)| from < to),
                is_report: true,
                ..draft([Some(name), when(&runs[first]), alike], first, first + count - 1)
            });
        }
        for (at, run) in runs.iter().enumerate().skip(first).take(count) {
            let section = draft([Some(format!("Run {}", at + 1)), when(run), ending(run)], at, at);
            drafts.push(SectionDraft {
                times: run.times.filter(|(from, to)| from < to),
                is_report: true,
                failure_line: failure_line(run),
                ..section
            });
        }
        first += count;
    }
    drafts
}

fn are_alike(one: &Run, other: &Run) -> bool {
    let [one_lines, other_lines] = [one, other].map(|run| run.end - run.start + 1);
    let ending = |run: &Run| (run.ending.is_some(), run.last_error());
    ending(one) == ending(other) && one_lines.max(other_lines) <= one_lines.min(other_lines) * SIZE_FACTOR
}
