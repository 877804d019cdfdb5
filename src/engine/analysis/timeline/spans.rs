//! Turns files, sections, phases and operations into the timeline's spans. The slowest steps get a lane each.

use std::cmp::Reverse;

use foldhash::HashSet;
use logpleat_model::{LevelClass, LineNo, Millis, Section, SectionKind, SortOn, Span, Status, sort_with};

use crate::{
    analysis::{
        chapter::{
            part::{RUNNING, SHUTDOWN, START_UP, is_from_title},
            phase::{Operation, OperationLane, Phase, PhaseLane},
        },
        message::Message,
    },
    read::index::Index,
};

const MIN_RUNS_IN_BAND: usize = 12;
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
    pub lanes: &'a [PhaseLane],
    pub operations: &'a [OperationLane],
}

pub fn spans(index: &Index, &SpanSources { sections, lanes, operations }: &SpanSources) -> Vec<Span> {
    let mut spans = super::files::spans(index);
    spans.extend(run_spans(index, sections));
    // The states of all objects have bars, though the outline has room only for those that do not interleave.
    let state_spans = || lanes.iter().flat_map(|lane| lane.phases.iter().map(|phase| state_span(phase, &lane.name)));
    let states: HashSet<LineNo> = lanes.iter().flat_map(|lane| &lane.phases).map(|phase| phase.start).collect();
    let has_states =
        sections.iter().any(|section| section.kind == SectionKind::Phase && states.contains(&section.start));
    let phases = sections.iter().filter(|section| section.kind == SectionKind::Phase && !has_states);
    let phase_span = |phase: &Section| Span { tone: tone(index, phase), ..chapter_span(phase, "Phases") };
    let mut phases = Vec::from_iter(phases.filter(|phase| has_length(phase)).map(phase_span));
    // The compact timeline shows the first lanes, so those that lead the outline come first.
    let mut outermost = sections.iter().filter(|section| section.depth == 0);
    if outermost
        .any(|section| matches!(section.kind, SectionKind::Phase | SectionKind::Run) && !is_from_title(&section.title))
    {
        spans.append(&mut phases);
    }
    spans.extend(state_spans());
    spans.extend(step_spans(index, sections));
    spans.append(&mut phases);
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

/// Alike runs are one band only if they are too many to tell apart, because a band hides their downtime.
fn run_spans(index: &Index, sections: &[Section]) -> impl Iterator<Item = Span> {
    let is_run = |section: &&Section| section.kind == SectionKind::Run;
    let outermost = (0..sections.len()).filter(move |&at| is_run(&&sections[at]) && sections[at].depth == 0);
    let drawn = outermost.flat_map(move |at| {
        let members = Vec::from_iter(inside(sections, at).filter(is_run));
        if (1..MIN_RUNS_IN_BAND).contains(&members.len()) { members } else { vec![&sections[at]] }
    });
    drawn.map(|run| {
        // A run of unknown length lasted at least as long as its lines.
        let span = chapter_span(run, "Runs");
        let own_times = run.time.filter(|_| run.duration.is_none()).and_then(|_| index.times_of(run.start..=run.end));
        Span { label: run_label(&run.title), times: own_times.or(span.times), ..span }
    })
}

/// An episode has the colour of the message that it begins with.
fn tone(index: &Index, phase: &Section) -> Option<LevelClass> {
    let message = Message::at(index, phase.start);
    let is_episode = message.is_warning_or_failure()
        && !is_from_title(&phase.title)
        && ![START_UP, RUNNING, SHUTDOWN].contains(&phase.title.as_str());
    is_episode.then(|| if message.is_failure() { LevelClass::Error } else { LevelClass::Warn })
}

/// A title without its time, which the axis gives.
fn run_label(title: &str) -> String {
    title.split(" · ").filter(|part| !is_match!(part, r"^[\w ]*\d\d:\d\d$")).collect::<Vec<_>>().join(" · ")
}

fn has_length(section: &Section) -> bool {
    section.time.is_none() || section.duration > Some(0)
}

/// A bar with exactly the section's lines and time.
fn chapter_span(section: &Section, lane: &str) -> Span {
    let Section { start, end, duration, status, .. } = *section;
    let times = section.time.map(|time| (time, time + duration.unwrap_or(0)));
    Span {
        lane: lane.to_owned(),
        label: section.title.clone(),
        start,
        end,
        times,
        duration,
        open: section.unfinished,
        status,
        tone: None,
    }
}

fn state_span(phase: &Phase, lane: &str) -> Span {
    let Phase { start, end, times, status, .. } = *phase;
    let duration = times.map(|(from, to)| to - from);
    Span {
        lane: lane.to_owned(),
        label: phase.title.clone(),
        start,
        end,
        times,
        duration,
        open: phase.unfinished,
        status,
        tone: None,
    }
}

/// The kinds of operation that took longest get a lane each, and the rest share one.
fn operation_spans(index: &Index, operations: &[OperationLane], min_duration: Millis) -> Vec<Span> {
    let span = |lane: &str, operation: &Operation| {
        let times = operation.times(index);
        Span {
            lane: lane.to_owned(),
            label: operation.label.clone(),
            start: operation.start,
            end: operation.end,
            times,
            duration: times.map(|(from, to)| to - from),
            open: false,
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
    let mut rest: Vec<Span> = lanes.drain(own..).flatten().collect();
    // A pair that has no peers to confirm it is shown only if it took a noticeable time.
    rest.retain(|span| span.duration > Some(min_duration));
    if let Some(longest) =
        rest.iter().max_by_key(|span| span.duration).filter(|longest| rest.iter().any(|span| span.lane != longest.lane))
    {
        let name = format!("{} and others", longest.lane);
        rest.iter_mut().for_each(|span| span.lane.clone_from(&name));
    }
    rest.sort_on(|span| span.start);
    lanes.into_iter().flatten().chain(rest).collect()
}

fn step_spans(index: &Index, sections: &[Section]) -> Vec<Span> {
    // The span of interleaved work runs to the end of its last segment.
    let mut ends: Vec<LineNo> = sections.iter().map(|section| section.end).collect();
    sections
        .iter()
        .filter_map(|section| Some((section.interleave_id?, section.end)))
        .for_each(|(first, end)| ends[first as usize] = end);
    let of_kinds = |kinds: &[SectionKind], lane: &str| -> Vec<Span> {
        let chosen = (0..sections.len()).filter(|&at| kinds.contains(&sections[at].kind) && !sections[at].resumes);
        // A section that holds others of its kind would only repeat them, unless most of its time is its own.
        let holds_others = |at: usize| {
            let own: Vec<&Section> = inside(sections, at).filter(|inner| inner.kind == sections[at].kind).collect();
            let their_time: Millis = own.iter().filter_map(|inner| inner.duration).sum();
            !own.is_empty() && sections[at].duration.is_none_or(|duration| duration <= 2 * their_time)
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
    let headings = sections.iter().filter(|section| section.kind == SectionKind::Heading && has_length(section));
    let headings: Vec<Span> = headings.map(|heading| chapter_span(heading, "Steps")).collect();
    let (steps, tasks) = match () {
        () if !stages.is_empty() => {
            let parts = headings.into_iter().map(|heading| Span { lane: "Parts".to_owned(), ..heading });
            (by_job(stages, sections).into_iter().chain(parts).collect(), tasks)
        }
        () if !headings.is_empty() => (headings, tasks),
        () => (waterfall(tasks), Vec::new()),
    };
    let is_crowded = tests.len() > MAX_TESTS_WITH_PARTS;
    let mut failed: Vec<Span> =
        tests.extract_if(.., |test| is_crowded && test.status == Some(Status::Failed)).collect();
    failed.iter_mut().for_each(|test| "Failed tests".clone_into(&mut test.lane));
    let mut lanes = [tasks, failed, tests, parts];
    lanes.iter_mut().for_each(|lane| lane.sort_on(|span| span.times));
    steps.into_iter().chain(lanes.into_iter().flatten()).collect()
}

fn inside(sections: &[Section], at: usize) -> impl Iterator<Item = &Section> {
    sections[at + 1..].iter().take_while(move |inner| inner.depth > sections[at].depth)
}

/// Gives each job a lane for its steps if there are several jobs, and otherwise each slow step one.
fn by_job(mut steps: Vec<Span>, sections: &[Section]) -> Vec<Span> {
    let is_stage = |section: &Section| section.kind == SectionKind::Stage;
    let outermost: Vec<usize> =
        (0..sections.len()).filter(|&at| sections[at].depth == 0 && is_stage(&sections[at])).collect();
    if outermost.len() < 2 || !outermost.iter().all(|&at| inside(sections, at).any(is_stage)) {
        return waterfall(steps);
    }
    for step in &mut steps {
        let job = outermost[..outermost.partition_point(|&at| sections[at].start <= step.start)].last();
        job.into_iter().for_each(|&at| step.lane.clone_from(&sections[at].title));
    }
    steps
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
        // A step may work on after its last line.
        Some(duration) if section.kind == SectionKind::Stage => (from, to.max(from + duration)),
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
