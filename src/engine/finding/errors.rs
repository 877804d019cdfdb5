//! Errors by message: rare ones, bursts, those that go on to the end, and retries at any level.

use foldhash::HashMap;
use logpleat_model::{FindingKind, Level, LineNo, Millis, SortOn, wording};

use super::{
    Proposal, Scene,
    scene::{facts, times},
};
use crate::{pattern::PatternId, record::Kind, text::sense};

const MAX_PATTERNS: usize = 200;
const MAX_FINDINGS: usize = 8;
const MIN_RETRIES: u32 = 3;
const MIN_BURST: u32 = 10;
/// Lines this close in time, or failing times in number, are one burst.
const BURST_GAP: (Millis, u32) = (10_000, 5);
const MAX_TOLD_BURSTS: usize = 6;
/// Errors that start within this many lines of each other, about as often, are one event.
const EVENT_LINES: u32 = 6;

struct Series {
    id: PatternId,
    count: u32,
    /// The first line of each, as far as they are told.
    bursts: Vec<LineNo>,
    last: LineNo,
    is_retry: bool,
}

fn is_retry(text: &str) -> bool {
    let retries = |word: &str| sense::is_among(word, "retry retrying retries requeuing requeue backoff back-off");
    let counts_attempts =
        text.contains("ttempt") && groups!(text, r"(?i)\b(next attempt|attempt[ :=#]+\d)").is_some_and(|[_]| true);
    (sense::wording(text).any(retries) || counts_attempts)
        && (sense::complains(text) || sense::wording(text).any(|word| sense::is_among(word, "retrying")))
}

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let mut events: Vec<Vec<Series>> = Vec::new();
    for series in series(scene) {
        let is_with = |event: &&mut Vec<Series>| {
            let other = &event[event.len() - 1];
            let is_next = series.bursts[0] <= scene.index.columns.record_end(other.bursts[0]) + EVENT_LINES;
            is_next
                && series.count <= 2 * other.count
                && other.count <= 2 * series.count
                && scene.between(other.bursts[0], series.bursts[0]).is_none_or(|time| time <= 1000)
        };
        match events.last_mut().filter(is_with) {
            Some(event) => event.push(series),
            None => events.push(vec![series]),
        }
    }
    let all_errors = scene.index.columns.total().counts.errors();
    let mut proposals: Vec<Proposal> = events.iter().map(|event| propose(scene, event, all_errors)).collect();
    // The first error of a log may be what the rest follow from.
    proposals.iter_mut().take(1).filter(|_| events.len() > 3).for_each(|first| first.weight += 20);
    proposals.sort_on(|proposal| std::cmp::Reverse(proposal.weight));
    proposals.truncate(MAX_FINDINGS);
    proposals
}

/// In order of first appearance.
fn series(scene: &Scene) -> Vec<Series> {
    let describe = |(id, pattern): (PatternId, &crate::pattern::Pattern)| {
        let (text, is_error) = (scene.example(pattern.first), pattern.level >= Some(Level::Error));
        let is_retry = pattern.count >= MIN_RETRIES && is_retry(text);
        let is_told = !scene.index.shapes.get(pattern.shape).is_overflow && (is_error || is_retry);
        is_told.then(|| (id, Series { id, count: pattern.count, bursts: Vec::new(), last: 0, is_retry }))
    };
    let mut all: HashMap<PatternId, Series> = scene.patterns.iter().filter_map(describe).take(MAX_PATTERNS).collect();
    let mut is_wanted = vec![false; scene.patterns.all.len()];
    all.keys().for_each(|&id| is_wanted[id as usize] = true);
    scene.index.columns.each(1..=if all.is_empty() { 0 } else { scene.index.columns.len() }, |line, traits, _| {
        let id = scene.patterns.of_traits(traits).filter(|&id| is_wanted[id as usize]);
        let Some(series) = id.and_then(|id| all.get_mut(&id)) else { return };
        let is_apart =
            || scene.between(series.last, line).map_or(line - series.last > BURST_GAP.1, |gap| gap > BURST_GAP.0);
        if series.bursts.len() <= MAX_TOLD_BURSTS && (series.last == 0 || is_apart()) {
            series.bursts.push(line);
        }
        series.last = line;
    });
    let mut all: Vec<Series> = all.into_values().collect();
    all.sort_on(|series| series.bursts[0]);
    all
}

fn propose(scene: &Scene, event: &[Series], all_errors: u32) -> Proposal {
    let Series { id, count, ref bursts, last, is_retry } = event[0];
    let (first, explanation) = (bursts[0], scene.explanation(bursts[0]));
    let is_bursty = bursts.len() <= MAX_TOLD_BURSTS && count >= MIN_BURST.max(3 * bursts.len() as u32);
    let is_brief = scene.between(first, last).zip(scene.times).is_none_or(|(own, (from, to))| own * 20 < to - from);
    let persists = count >= MIN_BURST && !is_brief && !(is_bursty && bursts.len() > 1) && scene.lasts_to_the_end(id);
    let rhythm = scene.courses.get(id as usize).and_then(|course| course.beats.rhythm()).map(wording::rhythm);
    let noun = if scene.patterns.get(id).level >= Some(Level::Error) { "error" } else { "failure" };
    let (kind, headline) = match count {
        _ if is_retry => (FindingKind::Retries, format!("A retry is logged {}", times(count))),
        1 => (FindingKind::Errors, format!("One error at {}", scene.when(first))),
        _ if count == all_errors => {
            (FindingKind::Errors, format!("All {} are one message", wording::count(count, noun)))
        }
        _ => (FindingKind::Errors, format!("One {noun} comes {}", times(count))),
    };
    let pace = match bursts.len() {
        _ if !is_bursty || persists || rhythm.is_some() => rhythm,
        1 => Some("in one burst".to_owned()),
        bursts => Some(format!("in {bursts} bursts")),
    };
    let is_news = |line: LineNo| {
        !matches!(scene.index.columns.kind(line), Kind::Frame | Kind::PythonFrame | Kind::Call)
            && !scene.text(first).contains(&scene.text(line))
    };
    let cause =
        explanation.last().filter(|&&line| is_news(line)).map(|&line| format!("with {}", scene.quote_line(line)));
    let detail = facts([
        Some(scene.quote_line(first)),
        cause,
        pace,
        (count > 1).then(|| format!("from {}", scene.when(first))),
        if persists { Some("to the end of the log".to_owned()) } else { scene.over(first, last) },
    ]);
    let has_trace = scene.index.columns.record_end(first) > first + 2;
    let is_last_word = scene.index.columns.record_end(event[event.len() - 1].last) + 3 >= scene.index.body().1;
    let weight = 40
        + 3 * count.ilog2().min(5)
        + 8 * u32::from(has_trace)
        + 18 * u32::from(persists || is_last_word)
        + 4 * u32::from(is_retry);
    let others = event[1..].iter().map(|series| series.bursts[0]).take(3);
    let lines =
        [first].into_iter().chain(explanation).chain(others).chain(bursts.iter().copied().take(3)).chain([last]);
    let is_problem = persists || is_last_word || has_trace || (is_bursty && bursts.len() == 1 && !is_retry);
    Proposal::new(kind, weight, headline, detail, lines)
        .problem_if(is_problem)
        .about(event.iter().map(|series| series.id))
}
