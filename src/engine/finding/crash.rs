//! Crashes, kills for want of memory, and restarts in quick succession.

use logpleat_model::{FindingKind, Level, LineNo, Millis, Section, SortOn, Status};

use super::{
    Proposal, Scene,
    scene::{facts, times},
};
use crate::{index::ShapeId, outline::breaks::RESTART_TITLE, record::Kind};

const MAX_CRASHES: usize = 3;
const MAX_KINDS: usize = 50;
const MIN_RESTARTS: usize = 3;
/// A run that ends sooner than this, in an error, did not get going.
const SHORT_RUN: Millis = 120_000;

/// These are the words of kernels, runtimes and schedulers.
pub fn crash_name(text: &str) -> Option<&'static str> {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let starts = |words: &[&str]| words.iter().any(|word| text.trim_start().starts_with(word));
    Some(match () {
        () if has(&[
            "OOMKilled",
            "Out of memory: Kill",
            "OutOfMemoryError:",
            "heap out of memory",
            "runtime: out of memory",
            "invoked oom-killer",
        ]) =>
        {
            "Out of memory"
        }
        () if has(&[
            "Segmentation fault",
            "segfault at",
            "SIGSEGV:",
            "(core dumped)",
            "Kernel panic",
            "FATAL EXCEPTION",
            "Fatal signal ",
        ]) =>
        {
            "A crash"
        }
        () if starts(&["panic: ", "fatal error: ", "Exception in thread ", "Unhandled exception"]) => "A crash",
        () if text.contains(" panicked at ") => "A crash",
        () if text.contains("CrashLoopBackOff") => "A container in a crash loop",
        () => return None,
    })
}

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let (index, has_verdicts) = (scene.index, scene.has_verdicts());
    let name = |shape: &crate::index::Shape| {
        crash_name(&shape.example).or((shape.level == Some(Level::Fatal) && shape.count > 0).then_some("A fatal error"))
    };
    let names: Vec<Option<&str>> = index.shapes.all.iter().map(name).collect();
    // A failure tells of the crash inside it, and a test that passed meant to have one.
    let is_judged = |line: LineNo| {
        let before = &scene.sections[..scene.sections.partition_point(|section| section.start <= line)];
        has_verdicts
            && before
                .iter()
                .rev()
                .any(|section| section.contains(line) && (section.status.is_some() || section.excuse.is_some()))
    };
    let mut crashes: Vec<(ShapeId, Vec<LineNo>, u32)> = Vec::new();
    let has_passed = scene.sections.iter().any(|section| section.status == Some(Status::Passed)) && has_verdicts;
    for line in 1..=if names.iter().any(Option::is_some) { index.columns.len() } else { 0 } {
        let Some(shape) = index.columns.shape(line).filter(|&shape| names[shape as usize].is_some()) else { continue };
        let same = |known: ShapeId| {
            known == shape
                || (index.columns.record_shape(line).is_some()
                    && scene.patterns.of_shape(known) == scene.patterns.of_shape(shape)
                    && index.shapes.get(known).count > 0)
        };
        let has_room = crashes.len() < MAX_KINDS;
        match crashes.iter_mut().find(|crash| same(crash.0)) {
            Some(crash) => {
                crash.2 += 1;
                crash.1.extend((crash.1.len() < 3).then_some(line));
            }
            None if has_room && !is_judged(line) => crashes.push((shape, vec![line], 1)),
            None => {}
        }
    }
    // Of a log that is full of fatal errors, the true crashes and the commonest say most.
    crashes.sort_on(|crash| (crash_name(&index.shapes.get(crash.0).example).is_none(), std::cmp::Reverse(crash.2)));
    let propose = |(shape, lines, count): &(ShapeId, Vec<LineNo>, u32)| {
        let (first, name) = (lines[0], names[*shape as usize].unwrap_or_default());
        let headline = if *count == 1 {
            format!("{name} at {}", scene.when(first))
        } else {
            format!("{name}, {} from {}", times(*count), scene.when(first))
        };
        let before = (1..first)
            .rev()
            .take(5)
            .find(|&line| index.columns.record_shape(line).is_some())
            .filter(|_| index.columns.kind(first) == Kind::Crash);
        let is_severe = |&line: &LineNo| {
            index.columns.level(line) >= Some(Level::Error) && index.columns.time(line) == index.columns.time(first)
        };
        let after = (first + 1..=index.columns.len()).take(3).take_while(is_severe);
        let evidence =
            [first].into_iter().chain(scene.explanation(first)).chain(after).chain(before).chain(lines.iter().copied());
        Proposal::new(FindingKind::Crash, 92, headline, scene.quote_line(first), evidence)
            .problem_if(!has_passed || scene.sections.iter().any(|section| section.unfinished))
            .about(scene.pattern(first))
    };
    crashes.iter().take(MAX_CRASHES).map(propose).collect()
}

pub fn restarts(scene: &Scene) -> Vec<Proposal> {
    let runs: Vec<&Section> = scene.sections.iter().filter(|section| section.depth == 0).collect();
    let is_cut_short = |pair: &[&Section]| {
        pair[1].title.starts_with(RESTART_TITLE)
            && scene.between(pair[0].start, pair[1].start).is_some_and(|lasted| lasted < SHORT_RUN)
    };
    let short: Vec<bool> = runs.windows(2).map(is_cut_short).collect();
    let (mut longest, mut at) = (0..0, 0);
    for same in short.chunk_by(|one, next| one == next) {
        longest = if same[0] && same.len() > longest.len() { at..at + same.len() } else { longest };
        at += same.len();
    }
    if longest.len() < MIN_RESTARTS {
        return Vec::new();
    }
    let (first, last) = (runs[longest.start], runs[longest.end]);
    let error_in =
        |run: &Section| (run.start..=run.end).find(|&line| scene.index.columns.level(line) >= Some(Level::Error));
    let errors: Vec<LineNo> = runs[longest.clone()].iter().filter_map(|run| error_in(run)).collect();
    let is_failing = errors.len() * 2 > longest.len();
    let told = errors
        .first()
        .filter(|_| is_failing)
        .map(|&line| format!("{} of them after an error such as {}", errors.len(), scene.quote_line(line)));
    let detail = facts([Some(format!("from {}", scene.when(first.start))), scene.over(first.start, last.start), told]);
    let why =
        errors.iter().take(usize::from(is_failing)).flat_map(|&line| [line].into_iter().chain(scene.explanation(line)));
    let evidence = why.chain(runs[longest.start + 1..=longest.end].iter().map(|run| run.start));
    let headline = format!("The program restarted {} in a row", times(longest.len() as u32));
    vec![
        Proposal::new(FindingKind::Restarts, if is_failing { 94 } else { 40 }, headline, detail, evidence)
            .problem_if(is_failing),
    ]
}
