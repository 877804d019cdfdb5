//! Turns files, sections, phases and operations into the timeline's spans. The slowest steps get a lane each.

use std::cmp::Reverse;

use logpleat_model::{LevelClass, LineNo, Millis, Section, SectionKind, SortOn, Span, Status, sort_with};

use crate::{
    analysis::chapter::{
        phase::{Operation, OperationLane, Phase, PhaseLane},
        run::Run,
    },
    read::index::Index,
};

const MAX_WATERFALL_LANES: usize = 6;
/// A step with less than one part in this many of the time shares a lane with the other quick steps.
const QUICK_DIVISOR: Millis = 50;
const MAX_OPERATION_LANES: usize = 2;
const MIN_OPERATIONS_IN_LANE: usize = 3;
const MAX_TESTS_WITH_PARTS: usize = 50;
/// Operations that together took less than this are not worth a lane, unless the log is as short.
const MIN_LANE_DURATION: Millis = 1000;

/// What a log's bars are made from.
pub struct SpanSources<'a> {
    pub sections: &'a [Section],
    pub runs: &'a [Run],
    pub phases: &'a [Phase],
    pub lanes: &'a [PhaseLane],
    pub operations: &'a [OperationLane],
}

pub fn spans(index: &Index, &SpanSources { sections, runs, phases, lanes, operations }: &SpanSources) -> Vec<Span> {
    let mut spans = super::files::spans(index);
    spans.extend(run_spans(runs));
    spans.extend(section_spans(index, sections));
    let own = PhaseLane {
        name: "Phases".to_owned(),
        object: None,
        phases: phases.iter().filter(|phase| phase.times.is_some()).cloned().collect(),
    };
    // The states that a log names say more than the phases that are read from its messages.
    for lane in lanes.iter().chain(lanes.is_empty().then_some(&own)) {
        spans.extend(lane.phases.iter().map(|phase| Span {
            lane: lane.name.clone(),
            label: phase.title.clone(),
            start: phase.start,
            end: phase.end,
            times: phase.times,
            duration: phase.times.map(|(from, to)| to - from),
            open: phase.unfinished,
            status: phase.status,
            // With several lanes, the lines of a phase are other objects' too.
            tone: (lanes.len() <= 1).then(|| tone(index, phase.start, phase.end)).flatten(),
        }));
    }
    // If there are steps or tests, a lane of operations is shown only if it took a fair part of the time.
    let log_duration = index.columns.total().times.map_or(0, |(from, to)| to - from);
    let has_steps = sections
        .iter()
        .any(|section| !matches!(section.kind, SectionKind::Object | SectionKind::Run) && section.status.is_some());
    let min_duration =
        if has_steps { log_duration / QUICK_DIVISOR } else { MIN_LANE_DURATION.min(log_duration / QUICK_DIVISOR) };
    spans.extend(operation_spans(index, operations, min_duration));
    spans
}

fn run_spans(runs: &[Run]) -> Vec<Span> {
    let span = |(number, run): (u32, &Run)| Span {
        lane: "Runs".to_owned(),
        label: format!("Run {number}"),
        start: run.start,
        end: run.end,
        times: run.times,
        duration: run.times.map(|(from, to)| to - from).filter(|&duration| duration > 0),
        open: false,
        status: run.last_error().map(|_| Status::Failed),
        tone: None,
    };
    if runs.len() > 1 { (1..).zip(runs).map(span).collect() } else { Vec::new() }
}

/// The kinds of operation that took longest get a lane each, and the rest share one.
fn operation_spans(index: &Index, operations: &[OperationLane], min_duration: Millis) -> Vec<Span> {
    let latest = index.times().map(|times| times.1);
    let span = |lane: &str, operation: &Operation| {
        let times = operation.times(index, latest);
        Span {
            lane: lane.to_owned(),
            label: operation.label.clone(),
            start: operation.start,
            end: operation.end.unwrap_or(index.columns.len()),
            times,
            duration: times.map(|(from, to)| to - from),
            open: operation.end.is_none(),
            status: None,
            tone: operation.has_failed.then_some(LevelClass::Error),
        }
    };
    let mut lanes: Vec<Vec<Span>> =
        operations.iter().map(|lane| lane.all.iter().map(|operation| span(&lane.name, operation)).collect()).collect();
    let total = |lane: &Vec<Span>| lane.iter().filter_map(|span| span.duration).sum::<Millis>();
    lanes.retain(|lane| total(lane) > min_duration);
    lanes.sort_on(|lane| Reverse((lane.len() >= MIN_OPERATIONS_IN_LANE, total(lane))));
    let own = lanes.iter().take(MAX_OPERATION_LANES).take_while(|lane| lane.len() >= MIN_OPERATIONS_IN_LANE).count();
    let mut rest: Vec<Span> =
        lanes.drain(own..).flatten().map(|span| Span { lane: "Operations".to_owned(), ..span }).collect();
    // A pair that has no peers to confirm it is shown only if it took a noticeable time.
    rest.retain(|span| span.duration > Some(min_duration));
    rest.sort_on(|span| span.start);
    lanes.into_iter().flatten().chain(rest).collect()
}

fn section_spans(index: &Index, sections: &[Section]) -> Vec<Span> {
    // The span of interleaved work runs to the end of its last segment.
    let mut ends: Vec<LineNo> = sections.iter().map(|section| section.end).collect();
    sections
        .iter()
        .filter_map(|section| Some((section.interleave_id?, section.end)))
        .for_each(|(first, end)| ends[first as usize] = end);
    let of_kinds = |kinds: &[SectionKind], lane: &str| -> Vec<Span> {
        let chosen = (0..sections.len()).filter(|&at| kinds.contains(&sections[at].kind) && !sections[at].resumes);
        // A section that holds others of its kind, as a job holds steps, would only repeat them.
        let holds_others = |at: usize| {
            sections[at + 1..]
                .iter()
                .take_while(|inner| inner.depth > sections[at].depth)
                .any(|inner| inner.kind == sections[at].kind)
        };
        let chosen = chosen.filter(|&at| sections[at].kind == SectionKind::Test || !holds_others(at));
        chosen
            .map(|at| span(index, &sections[at], ends[at], lane))
            .filter(|span| span.status.is_some() || span.times.is_none_or(|(from, to)| from < to))
            .collect()
    };
    let (stages, tasks) = (of_kinds(&[SectionKind::Stage], "Steps"), of_kinds(&[SectionKind::Task], "Tasks"));
    let mut tests = of_kinds(&[SectionKind::Test], "Tests");
    let mut parts = of_kinds(&[SectionKind::Body, SectionKind::Fixture], "Parts");
    parts.retain(|part| part.times.is_some() && tests.len() <= MAX_TESTS_WITH_PARTS && stages.is_empty());
    let headings = if stages.is_empty() && tasks.is_empty() && tests.is_empty() {
        of_kinds(&[SectionKind::Heading], "Parts").into_iter().filter(|part| part.duration.is_some()).collect()
    } else {
        Vec::new()
    };
    let (steps, tasks) = if stages.is_empty() { (tasks, Vec::new()) } else { (stages, tasks) };
    let is_crowded = tests.len() > MAX_TESTS_WITH_PARTS;
    let mut failed: Vec<Span> =
        tests.extract_if(.., |test| is_crowded && test.status == Some(Status::Failed)).collect();
    failed.iter_mut().for_each(|test| "Failed tests".clone_into(&mut test.lane));
    let mut lanes = [tasks, failed, tests, parts, headings];
    lanes.iter_mut().for_each(|lane| lane.sort_on(|span| span.times));
    waterfall(steps).into_iter().chain(lanes.into_iter().flatten()).collect()
}

fn span(index: &Index, section: &Section, end: LineNo, lane: &str) -> Span {
    let Section { start, unfinished, exemption, .. } = *section;
    let times_to = |end: LineNo| section.time.and_then(|_| index.times_of(start..=end));
    let own = times_to(section.end);
    let whole = if end == section.end { own } else { times_to(end) };
    let length = |times: Option<(Millis, Millis)>| times.map(|(from, to)| to - from);
    // Interleaved work that states no duration lasts to the end of its last segment.
    let is_measured = section.time.is_some()
        && (section.duration == length(own) || (section.duration.is_none() && section.kind != SectionKind::Test));
    let duration = if is_measured && end != section.end { length(whole) } else { section.duration };
    let times = section.time.zip(whole).map(|(time, (from, to))| match duration {
        // The work ran before its lines were printed.
        Some(duration) if time != from => (time, time + duration),
        // A result on one line is printed when the work ends.
        Some(duration) if start == end => (from - duration, to),
        Some(_) => (from, to),
        None => (from, from),
    });
    let (status, tone) = if exemption.is_some() { (None, Some(LevelClass::Warn)) } else { (section.status, None) };
    Span {
        lane: lane.to_owned(),
        label: section.title.clone(),
        start,
        end,
        times,
        duration,
        open: unfinished,
        status,
        tone,
    }
}

/// Gives each of the slowest steps a lane of its own.
fn waterfall(steps: Vec<Span>) -> Vec<Span> {
    let is_timed = steps.iter().any(|step| step.duration.is_some());
    let size = |step: &Span| if is_timed { step.duration.unwrap_or(0) } else { (step.end - step.start).into() };
    let mut sizes: Vec<(Reverse<Millis>, LineNo)> =
        steps.iter().map(|step| (Reverse(size(step)), step.start)).collect();
    let total: Millis = steps.iter().map(size).sum();
    sort_with(&mut sizes, Ord::cmp);
    sizes.truncate(MAX_WATERFALL_LANES);
    let (mut slow, mut quick): (Vec<Span>, Vec<Span>) = steps
        .into_iter()
        .partition(|step| sizes.contains(&(Reverse(size(step)), step.start)) && size(step) * QUICK_DIVISOR > total);
    slow.iter_mut().for_each(|step| step.lane.clone_from(&step.label));
    if !slow.is_empty() {
        quick.iter_mut().for_each(|step| step.lane = format!("Other {}", step.lane.to_lowercase()));
    }
    slow.append(&mut quick);
    slow
}

/// Returns the level to colour a phase with: error or warning, if over a third of its records have that level.
fn tone(index: &Index, start: LineNo, end: LineNo) -> Option<LevelClass> {
    let counts = index.columns.stats(start..=end).counts;
    [LevelClass::Error, LevelClass::Warn].into_iter().find(|&class| counts.get(class) > counts.records() / 3)
}
