//! Errors by message: rare ones, bursts, those that go on to the end, and retries at any level.

use foldhash::HashMap;
use logpleat_model::{Level, LineNo, SortOn};

use crate::{
    finding::{
        Candidate, Facts, FindingContext,
        candidate::{ErrorFacts, MessageSeries},
        weights::{Feature, errors::*},
    },
    lexicon,
    pattern::PatternId,
    record::LineKind,
};

struct ErrorSeries {
    id: PatternId,
    count: u32,
    /// The first line of each burst, as far as they are counted.
    bursts: Vec<LineNo>,
    last: LineNo,
    is_retry: bool,
}

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let mut events: Vec<Vec<ErrorSeries>> = Vec::new();
    for series in series(context) {
        let is_with = |event: &&mut Vec<ErrorSeries>| {
            let other = &event[event.len() - 1];
            let is_next = series.bursts[0] <= context.index.columns.record_end(other.bursts[0]) + EVENT_LINES;
            is_next
                && series.count <= 2 * other.count
                && other.count <= 2 * series.count
                && context.log.between(other.bursts[0], series.bursts[0]).is_none_or(|time| time <= EVENT_TIME)
        };
        match events.last_mut().filter(is_with) {
            Some(event) => event.push(series),
            None => events.push(vec![series]),
        }
    }
    let all_errors = context.index.columns.total().counts.errors();
    let mut candidates: Vec<Candidate> = events.iter().map(|event| propose(context, event, all_errors)).collect();
    if events.len() > MANY_EVENTS {
        candidates[0].features.push((Feature::FirstOfManyErrors, 1.0));
    }
    candidates.sort_on(|candidate| -candidate.score() as i64);
    candidates.truncate(MAX_FINDINGS);
    candidates
}

/// Returns the series of each error or retry message, in order of first appearance.
fn series(context: &FindingContext) -> Vec<ErrorSeries> {
    let describe = |(id, pattern): (PatternId, &crate::pattern::PatternEntry)| {
        let (text, is_error) = (context.log.example(pattern.first), pattern.level >= Some(Level::Error));
        let is_retry = pattern.count >= MIN_RETRIES && lexicon::mentions_retry(text);
        let is_wanted = !context.index.shapes.get(pattern.shape).is_overflow && (is_error || is_retry);
        is_wanted.then(|| (id, ErrorSeries { id, count: pattern.count, bursts: Vec::new(), last: 0, is_retry }))
    };
    let mut all: HashMap<PatternId, ErrorSeries> =
        context.patterns.iter().filter_map(describe).take(MAX_PATTERNS).collect();
    let mut is_wanted = vec![false; context.patterns.all.len()];
    all.keys().for_each(|&id| is_wanted[id as usize] = true);
    context.index.columns.for_each_line(
        1..=if all.is_empty() { 0 } else { context.index.columns.len() },
        |line, meta, _| {
            let id = context.patterns.of_meta(meta).filter(|&id| is_wanted[id as usize]);
            let Some(series) = id.and_then(|id| all.get_mut(&id)) else { return };
            let is_apart = || {
                context
                    .log
                    .between(series.last, line)
                    .map_or(line - series.last > BURST_GAP_LINES, |gap| gap > BURST_GAP_TIME)
            };
            if series.bursts.len() <= MAX_COUNTED_BURSTS && (series.last == 0 || is_apart()) {
                series.bursts.push(line);
            }
            series.last = line;
        },
    );
    let mut all: Vec<ErrorSeries> = all.into_values().collect();
    all.sort_on(|series| series.bursts[0]);
    all
}

fn propose(context: &FindingContext, event: &[ErrorSeries], all_errors: u32) -> Candidate {
    let ErrorSeries { id, count, ref bursts, last, is_retry } = event[0];
    let (first, explanation) = (bursts[0], context.explanation(bursts[0]));
    let is_bursty = bursts.len() <= MAX_COUNTED_BURSTS && count >= MIN_BURST.max(3 * bursts.len() as u32);
    let is_brief = context
        .log
        .between(first, last)
        .zip(context.log.times)
        .is_none_or(|(own, (from, to))| own * BRIEF_FRACTION < to - from);
    let persists = count >= MIN_BURST && !is_brief && !(is_bursty && bursts.len() > 1) && context.lasts_to_the_end(id);
    let rhythm = context.pattern_series.get(id as usize).and_then(|series| series.gaps.rhythm());
    let adds_information = |line: LineNo| {
        !matches!(context.index.columns.kind(line), LineKind::Frame | LineKind::PythonFrame | LineKind::Call)
            && !context.log.text(first).contains(&context.log.text(line))
    };
    let facts = Facts::Errors(ErrorFacts {
        series: MessageSeries { count, first, last, rhythm, lasts_to_the_end: persists },
        is_retry,
        is_error_level: context.patterns.get(id).level >= Some(Level::Error),
        is_every_error: count == all_errors,
        bursts: (is_bursty && !persists && rhythm.is_none()).then_some(bursts.len() as u32),
        cause: explanation.last().copied().filter(|&line| adds_information(line)),
    });
    let has_trace = context.index.columns.record_end(first) > first + 2;
    let ends_log = context.index.columns.record_end(event[event.len() - 1].last) + 3 >= context.index.body().1;
    let others = event[1..].iter().map(|series| series.bursts[0]).take(3);
    let lines =
        [first].into_iter().chain(explanation).chain(others).chain(bursts.iter().copied().take(3)).chain([last]);
    let is_problem = persists || ends_log || has_trace || (is_bursty && bursts.len() == 1 && !is_retry);
    Candidate::new(facts, Feature::Errors, lines)
        .with(Feature::CountDoublings, count.ilog2().min(MAX_COUNT_DOUBLINGS) as f32)
        .with(Feature::HasTrace, has_trace)
        .with(Feature::ReachesEndOfLog, persists || ends_log)
        .with(Feature::Retry, is_retry)
        .problem_if(is_problem)
        .covering(event.iter().map(|series| series.id))
}
